//! EM for the total-variability matrix, with a minimum-divergence step (Kenny et al. 2008).
//!
//! The E step sums A_c = Σ n_c E[wwᵀ], B = Σ f E[w]ᵀ and H = Σ E[wwᵀ] over segments. The M step solves
//! T_c = B_c A_c⁻¹, then multiplies T by the Cholesky factor of the mean H so that the prior stays N(0, I).

use faer::dyn_stack::MemStack;
use faer::linalg::cholesky::llt;
use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Factor, TotalVariability, pack, packed_len};
use crate::Result;
use crate::gmm::Gmm;
use crate::kernel::Weights;
use crate::shards::{Merge, Source, add, over_shards};

const BATCH_SEGMENTS: usize = 192;
const MAX_SHARD_SEGMENTS: usize = 5 * BATCH_SEGMENTS;
/// Keeps the solution defined for a component that saw almost nothing.
const RIDGE: f32 = 0.01;

/// The sums of one EM pass.
#[derive(Serialize, Deserialize)]
pub struct Accumulator {
    segments: usize,
    /// A, C × P.
    second: Vec<f32>,
    /// B, CD × R.
    first: Vec<f32>,
    /// H, P.
    prior: Vec<f32>,
    log_likelihood: f64,
}

impl Merge for Accumulator {
    fn merge(&mut self, other: Self) {
        self.segments += other.segments;
        add(&mut self.second, &other.second);
        add(&mut self.first, &other.first);
        add(&mut self.prior, &other.prior);
        self.log_likelihood += other.log_likelihood;
    }
}

/// sums += leftᵀ · right, where `left` and `right` have one row for each of `rows` segments.
fn add_outer(sums: &mut [f32], left: &[f32], right: &[f32], rows: usize) {
    let (left, right) = (
        MatRef::from_row_major_slice(left, rows, left.len() / rows),
        MatRef::from_row_major_slice(right, rows, right.len() / rows),
    );
    let sums = MatMut::from_column_major_slice_mut(sums, right.ncols(), left.ncols());
    matmul(sums, Accum::Add, right.transpose(), left, 1.0, Par::Seq);
}

impl Accumulator {
    /// The segments in each shard of a `count`. There is a power of two of equal shards, so that threads end together.
    pub fn shard_segments(count: usize) -> usize {
        count.div_ceil(count.div_ceil(MAX_SHARD_SEGMENTS).next_power_of_two()).max(1)
    }

    /// The E step, over each segment's [`statistics`](super::statistics).
    pub fn gather(model: &TotalVariability, statistics: &dyn Source) -> Result<Self> {
        let (rank, packed) = (model.rank, packed_len(model.rank));
        over_shards(statistics.count(), Self::shard_segments(statistics.count()), |shard| {
            let mut sums = Accumulator {
                segments: shard.len(),
                second: vec![0.0; model.components * packed],
                first: vec![0.0; model.loadings.len()],
                prior: vec![0.0; packed],
                log_likelihood: 0.0,
            };
            let (mut factor, mut moment) = (Factor::new(rank), Mat::zeros(rank, rank));
            let (mut counts, mut deviations, mut moments) = (Vec::new(), Vec::new(), Vec::new());
            for start in shard.clone().step_by(BATCH_SEGMENTS) {
                let batch = start..shard.end.min(start + BATCH_SEGMENTS);
                counts.clear();
                deviations.clear();
                for index in batch.clone() {
                    model.gather(&statistics.read(index)?, &mut counts, &mut deviations);
                }
                // Each packed precision is overwritten by its E[wwᵀ].
                moments.resize(batch.len() * packed, 0.0);
                model.quadratic.apply_into(&counts, &mut moments);
                let mut vectors = model.linear.apply(&deviations);
                for (entry, vector) in moments.chunks_exact_mut(packed).zip(vectors.chunks_exact_mut(rank)) {
                    let linear = vector.to_vec();
                    factor.set(entry, 1.0)?;
                    factor.solve(vector);
                    let fit = |r: usize| f64::from(0.5 * linear[r] * vector[r] - factor.lower[(r, r)].ln());
                    sums.log_likelihood += (0..rank).map(fit).sum::<f64>();
                    llt::inverse::inverse(
                        moment.as_mut(),
                        factor.lower.as_ref(),
                        Par::Seq,
                        MemStack::new(&mut factor.scratch),
                    );
                    for (column, &w) in vector.iter().enumerate() {
                        let part = &mut moment.col_as_slice_mut(column)[column..];
                        part.iter_mut().zip(&vector[column..]).for_each(|(entry, v)| *entry += w * v);
                    }
                    pack(&moment, entry);
                    add(&mut sums.prior, entry);
                }
                add_outer(&mut sums.second, &counts, &moments, batch.len());
                add_outer(&mut sums.first, &deviations, &vectors, batch.len());
            }
            Ok(sums)
        })
    }

    /// The objective: a segment's mean gain in log-likelihood over the background model.
    pub fn objective(&self) -> f64 {
        self.log_likelihood / self.segments as f64
    }

    /// The M step.
    pub fn update(mut self, model: &TotalVariability) -> Result<TotalVariability> {
        let (rank, block) = (model.rank, model.loadings.len() / model.components);
        let mut prior = Factor::new(rank);
        prior.set(&self.prior.iter().map(|sum| sum / self.segments as f32).collect::<Vec<_>>(), 0.0)?;
        let rescale =
            Weights::new(rank, rank, |row, column| if row >= column { prior.lower[(row, column)] } else { 0.0 });
        let blocks = self.first.par_chunks_exact_mut(block).zip(self.second.par_chunks_exact(packed_len(rank)));
        blocks.try_for_each_init(
            || Factor::new(rank),
            |factor, (loadings, second)| -> Result<()> {
                factor.set(second, RIDGE)?;
                factor.solve(loadings);
                let rescaled = rescale.apply(loadings);
                loadings.copy_from_slice(&rescaled);
                Ok(())
            },
        )?;
        Ok(TotalVariability::new(model.components, rank, self.first))
    }
}

impl TotalVariability {
    /// Where training starts: small seeded noise, so that the first passes act as power iterations.
    pub fn seed(ubm: &Gmm, rank: usize) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(rank as u64);
        let loadings = (0..ubm.components() * ubm.dim() * rank).map(|_| 0.02 * rng.sample::<f32, _>(StandardNormal));
        Self::new(ubm.components(), rank, loadings.collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Measurement;
    use crate::gmm::tests::random_gmm;
    use crate::testing::normals;

    /// Statistics of 20 frames for each of 4 components in 3 dimensions, drawn with the rank-2 `loadings`.
    fn draw(loadings: &[f32], seed: u64) -> Vec<f32> {
        let (w, noise) = (normals(seed, 2), normals(!seed, 12));
        let sums =
            (0..12).map(|i| 20.0 * (loadings[2 * i] * w[0] + loadings[2 * i + 1] * w[1]) + 20f32.sqrt() * noise[i]);
        [20.0; 4].into_iter().chain(sums).collect()
    }

    #[test]
    fn em_rises_and_recovers_the_covariance_of_the_means() {
        let truth = normals(7, 24);
        let statistics: Vec<Vec<f32>> = (0..6_000).map(|seed| draw(&truth, seed)).collect();
        let (mut model, mut objective) = (TotalVariability::seed(&random_gmm(4, 3), 2), f64::MIN);
        for _ in 0..10 {
            let sums = Accumulator::gather(&model, &statistics).unwrap();
            assert!(sums.objective() > objective - 1e-2);
            (objective, model) = (sums.objective(), sums.update(&model).unwrap());
        }
        let covariance = |t: &[f32], i: usize, j: usize| t[2 * i] * t[2 * j] + t[2 * i + 1] * t[2 * j + 1];
        for (i, j) in (0..144).map(|k| (k / 12, k % 12)) {
            let scale = (covariance(&truth, i, i) * covariance(&truth, j, j)).sqrt();
            assert!((covariance(&model.loadings, i, j) - covariance(&truth, i, j)).abs() < 0.06 * scale + 0.02);
        }
    }

    #[test]
    fn extraction_matches_the_plain_formula_in_any_batch() {
        let t = normals(7, 24);
        let model = TotalVariability::new(4, 2, t.clone());
        let batch = model.extract(&(0..60).map(|seed| Measurement(draw(&t, seed))).collect::<Vec<_>>()).unwrap();
        let statistics = draw(&t, 53);
        assert_eq!(model.extract(&[Measurement(statistics.clone())]).unwrap()[0], batch[53]);
        let precision = |a: usize, b: usize| {
            f64::from(a == b) + (0..12).map(|i| 20.0 * f64::from(t[2 * i + a] * t[2 * i + b])).sum::<f64>()
        };
        for r in 0..2 {
            let linear: f64 = (0..12).map(|i| f64::from(t[2 * i + r] * statistics[4 + i])).sum();
            let reached = precision(r, 0) * f64::from(batch[53][0]) + precision(r, 1) * f64::from(batch[53][1]);
            assert!((reached - linear).abs() < 1e-3);
        }
    }
}
