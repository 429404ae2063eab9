//! Maximum-likelihood training of a mixture by EM, growing from one component by splitting.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::{Gmm, add_scaled};
use crate::shards::{Merge, Source, add, over_shards};
use crate::{Error, Result};

/// What a mean must have seen to move halfway to a task's.
const TASK_RELEVANCE: f64 = 16.0;
/// No variance falls below this share of the data's own.
const VARIANCE_FLOOR: f64 = 0.005;
/// A component with fewer frames is replaced by half of the heaviest.
const MIN_OCCUPANCY: f64 = 10.0;
/// The halves of a split start this many deviations from its mean, in every dimension.
const SPLIT_OFFSET: f32 = 0.2;

/// The sums of one EM pass.
#[derive(Serialize, Deserialize)]
pub struct Accumulator {
    /// C.
    occupancy: Vec<f64>,
    /// Posterior-weighted sums of x and x², C × 2D.
    moments: Vec<f64>,
    log_likelihood: f64,
}

impl Merge for Accumulator {
    fn merge(&mut self, other: Self) {
        add(&mut self.occupancy, &other.occupancy);
        add(&mut self.moments, &other.moments);
        self.log_likelihood += other.log_likelihood;
    }
}

impl Accumulator {
    pub const SHARD_SEGMENTS: usize = 64;

    /// One segment out of every `stride`. Its place wanders, so that no regular order of the segments can bias the sample.
    pub fn sample(count: usize, stride: usize) -> Vec<usize> {
        (0..count.div_ceil(stride))
            .map(|index| (index * stride + (index.wrapping_mul(0x9e37_79b9) >> 16) % stride).min(count - 1))
            .collect()
    }

    /// The E step, over one segment out of every `stride`.
    pub fn gather(gmm: &Gmm, segments: &dyn Source, stride: usize) -> Result<Self> {
        let (count, width) = (gmm.components(), 2 * gmm.dim);
        let sample = Self::sample(segments.count(), stride);
        over_shards(sample.len(), Self::SHARD_SEGMENTS, |shard| {
            let (mut occupancy, mut moments, mut log_likelihood) = (vec![0.0; count], vec![0.0f32; count * width], 0.0);
            let mut totals = vec![0.0; count * width];
            let mut pending = 0;
            for index in shard.clone() {
                let frames = segments.read(sample[index])?;
                gmm.align(
                    &frames,
                    #[inline(always)]
                    |frame| {
                        log_likelihood += f64::from(frame.log_likelihood);
                        for (&c, &posterior) in frame.components.iter().zip(frame.posteriors) {
                            occupancy[c as usize] += f64::from(posterior);
                            add_scaled(&mut moments[c as usize * width..][..width], posterior, frame.powers);
                        }
                    },
                );
                // Single precision holds about this many frames a component before it rounds badly.
                pending += frames.len() / gmm.dim;
                if pending > 64 * count || index + 1 == shard.end {
                    totals
                        .iter_mut()
                        .zip(&mut moments)
                        .for_each(|(total, moment)| *total += f64::from(std::mem::take(moment)));
                    pending = 0;
                }
            }
            Ok(Accumulator { occupancy, moments: totals, log_likelihood })
        })
    }

    pub fn frames(&self) -> f64 {
        self.occupancy.iter().sum()
    }

    /// The objective: mean log-likelihood of a frame under the mixture that was gathered with.
    pub fn objective(&self) -> f64 {
        self.log_likelihood / self.frames()
    }

    /// The mixture that was gathered with, with its means moved toward these frames by MAP adaptation.
    pub fn adapt(&self, gmm: &Gmm) -> Gmm {
        let mean = |(index, &mean): (usize, &f32)| {
            let (c, d) = (index / gmm.dim, index % gmm.dim);
            ((self.moments[2 * c * gmm.dim + d] + TASK_RELEVANCE * f64::from(mean))
                / (self.occupancy[c] + TASK_RELEVANCE)) as f32
        };
        Gmm::new(gmm.weights.clone(), gmm.means.iter().enumerate().map(mean).collect(), gmm.variances.clone())
    }

    /// The M step, followed by splits of the heaviest components until there are `components`.
    pub fn update(&self, components: usize) -> Result<Gmm> {
        let (frames, width) = (self.frames(), self.moments.len() / self.occupancy.len());
        let dim = width / 2;
        if frames < 2.0 * MIN_OCCUPANCY * components as f64 {
            return Err(Error::Training(format!(
                "{frames:.0} frames of speech are too few for {components} Gaussians"
            )));
        }
        let overall = |d: usize| self.moments[d..].iter().step_by(width).sum::<f64>() / frames;
        let floors: Vec<f64> =
            (0..dim).map(|d| (VARIANCE_FLOOR * (overall(dim + d) - overall(d).powi(2))).max(1e-8)).collect();
        let (mut weights, mut means, mut variances) = (Vec::new(), Vec::new(), Vec::new());
        for (&n, moments) in
            self.occupancy.iter().zip(self.moments.chunks_exact(width)).filter(|(n, _)| **n >= MIN_OCCUPANCY)
        {
            weights.push((n / frames) as f32);
            means.extend(moments[..dim].iter().map(|sum| (sum / n) as f32));
            variances.extend((0..dim).map(|d| (moments[dim + d] / n - (moments[d] / n).powi(2)).max(floors[d]) as f32));
        }
        let mut rng = ChaCha8Rng::seed_from_u64(components as u64);
        while weights.len() < components {
            let heaviest =
                (0..weights.len()).max_by(|&a, &b| weights[a].total_cmp(&weights[b])).expect("one has enough frames");
            weights[heaviest] /= 2.0;
            weights.push(weights[heaviest]);
            for i in heaviest * dim..(heaviest + 1) * dim {
                let offset = if rng.random() { SPLIT_OFFSET } else { -SPLIT_OFFSET } * variances[i].sqrt();
                means.push(means[i] + offset);
                means[i] -= offset;
                variances.push(variances[i]);
            }
        }
        Ok(Gmm::new(weights, means, variances))
    }
}

impl Gmm {
    /// Where training starts: one standard Gaussian, which the first update moves onto the data.
    pub fn seed(dim: usize) -> Self {
        Gmm::new(vec![1.0], vec![0.0; dim], vec![1.0; dim])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::normals;

    #[test]
    fn em_rises_and_recovers_a_known_mixture() {
        // A quarter of the frames lie around (4, -4) with deviation 0.5, the rest around the origin.
        let segment = |seed: u64| {
            let shift = |(i, x): (usize, &f32)| if seed.is_multiple_of(4) { 0.5 * x + [4.0, -4.0][i % 2] } else { *x };
            normals(seed, 200).iter().enumerate().map(shift).collect()
        };
        let segments: Vec<Vec<f32>> = (0..200).map(segment).collect();
        let mut gmm = Accumulator::gather(&Gmm::seed(2), &segments, 1).unwrap().update(2).unwrap();
        let mut objective = f64::MIN;
        for _ in 0..40 {
            let sums = Accumulator::gather(&gmm, &segments, 1).unwrap();
            // The likelihoods are rounded.
            assert!(sums.objective() > objective - 1e-3);
            (objective, gmm) = (sums.objective(), sums.update(2).unwrap());
        }
        let small = usize::from(gmm.weights[1] < gmm.weights[0]);
        let found = [gmm.weights[small], gmm.means[2 * small], gmm.means[2 * small + 1], gmm.variances[2 * small]];
        for (found, truth) in found.iter().zip([0.25, 4.0, -4.0, 0.25]) {
            assert!((found - truth).abs() < 0.03, "{found} for {truth}");
        }
    }

    #[test]
    fn too_little_speech_is_an_error() {
        assert!(Accumulator::gather(&Gmm::seed(2), &vec![normals(1, 200)], 1).unwrap().update(64).is_err());
    }
}
