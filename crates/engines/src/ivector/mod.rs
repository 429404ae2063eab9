//! Total-variability i-vectors (Dehak et al. 2011).
//!
//! C components, D feature dimensions, rank R, and P = R(R + 1)/2 entries in a packed lower triangle. In units of
//! the background deviations, a recording's means lie T w from the background's, with w ~ N(0, I). Given counts n
//! and centred sums f, the posterior of w has precision L = I + Σ n_c T_cᵀT_c and mean L⁻¹ Tᵀf: the i-vector.
//! For a batch, all the precisions are one product of the counts with the C × P matrix of packed T_cᵀT_c.

mod train;

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt;
use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::{Accum, Mat, MatMut, MatRef, Par};
use rayon::prelude::*;
use unguise_features::{FrontEnd, Speech};

use crate::gmm::Gmm;
use crate::kernel::Weights;
use crate::{Embedder, Error, Measurement, Result, Tensors};
pub use train::Accumulator;

/// Components whose T_cᵀT_c are made together, and stay in the cache until they are packed.
const GRAMS_AT_ONCE: usize = 32;

/// The matrix T, ready for extraction. Statistics are C counts followed by C × D centred sums.
pub struct TotalVariability {
    components: usize,
    rank: usize,
    /// T, CD × R.
    loadings: Vec<f32>,
    /// From sums to Tᵀf.
    linear: Weights,
    /// From counts to packed L - I.
    quadratic: Weights,
}

fn packed_len(rank: usize) -> usize {
    rank * (rank + 1) / 2
}

/// Copies the lower triangle out, column by column.
fn pack(matrix: &Mat<f32>, mut packed: &mut [f32]) {
    for column in 0..matrix.ncols() {
        let part = &matrix.col_as_slice(column)[column..];
        packed.split_off_mut(..part.len()).expect("room for a triangle").copy_from_slice(part);
    }
}

/// The Cholesky factor of one symmetric matrix after another, without allocation.
struct Factor {
    lower: Mat<f32>,
    scratch: MemBuffer,
}

impl Factor {
    fn new(rank: usize) -> Self {
        let factoring = llt::factor::cholesky_in_place_scratch::<f32>(rank, Par::Seq, Default::default());
        let scratch = MemBuffer::new(factoring.or(llt::inverse::inverse_scratch::<f32>(rank, Par::Seq)));
        Factor { lower: Mat::zeros(rank, rank), scratch }
    }

    /// Factors the `packed` matrix plus `ridge` times the identity.
    fn set(&mut self, mut packed: &[f32], ridge: f32) -> Result<()> {
        for column in 0..self.lower.ncols() {
            let part = &mut self.lower.col_as_slice_mut(column)[column..];
            part.copy_from_slice(packed.split_off(..part.len()).expect("a whole triangle"));
            part[0] += ridge;
        }
        let stack = MemStack::new(&mut self.scratch);
        llt::factor::cholesky_in_place(self.lower.as_mut(), Default::default(), Par::Seq, stack, Default::default())
            .map(drop)
            .map_err(|_| Error::Speech("its statistics give no valid i-vector".into()))
    }

    /// Multiplies each run of R numbers by the matrix's inverse.
    fn solve(&mut self, vectors: &mut [f32]) {
        let (rank, stack) = (self.lower.nrows(), MemStack::new(&mut self.scratch));
        // faer's rounding can depend on where a vector lies in memory, so it gets a freshly aligned copy.
        let mut target = MatMut::from_column_major_slice_mut(vectors, rank, vectors.len() / rank);
        let mut aligned = target.to_owned();
        llt::solve::solve_in_place(self.lower.as_ref(), aligned.as_mut(), Par::Seq, stack);
        target.copy_from(&aligned);
    }
}

impl TotalVariability {
    fn new(components: usize, rank: usize, loadings: Vec<f32>) -> Self {
        let rows = loadings.len() / rank;
        let linear = || {
            let mut linear = Weights::zeros(rows, rank);
            linear.set_rows(0, &Vec::from_iter(loadings.chunks_exact(rank)));
            linear
        };
        let dim = rows / components;
        let packed_gram = |gram: &mut Mat<f32>, block: &[f32]| {
            let block = MatRef::from_row_major_slice(block, dim, rank);
            let full = BlockStructure::Rectangular;
            let lower = BlockStructure::TriangularLower;
            matmul(&mut *gram, lower, Accum::Replace, block.transpose(), full, block, full, 1.0, Par::Seq);
            let mut packed = vec![0.0; packed_len(rank)];
            pack(gram, &mut packed);
            packed
        };
        let quadratic = || {
            let mut quadratic = Weights::zeros(components, packed_len(rank));
            for (group, blocks) in loadings.chunks(GRAMS_AT_ONCE * dim * rank).enumerate() {
                let grams = blocks.par_chunks_exact(dim * rank).map_init(|| Mat::zeros(rank, rank), packed_gram);
                quadratic.set_rows(group * GRAMS_AT_ONCE, &grams.collect::<Vec<_>>());
            }
            quadratic
        };
        let (linear, quadratic) = rayon::join(linear, quadratic);
        TotalVariability { components, rank, loadings, linear, quadratic }
    }

    pub fn rank(&self) -> usize {
        self.rank
    }

    /// Stores T, in one byte a number if `quantise`.
    pub fn store(&self, tensors: &mut Tensors, quantise: bool) {
        let put = if quantise { Tensors::put_quantised } else { Tensors::put };
        put(tensors, "loadings", self.rank, &self.loadings);
    }

    pub fn load(tensors: &Tensors, ubm: &Gmm, rank: usize) -> Result<Self> {
        Ok(Self::new(ubm.components(), rank, tensors.get("loadings", [ubm.components() * ubm.dim(), rank])?))
    }

    /// Appends the counts and the sums of one recording's `statistics` to a batch.
    fn gather(&self, statistics: &[f32], counts: &mut Vec<f32>, sums: &mut Vec<f32>) {
        counts.extend(&statistics[..self.components]);
        sums.extend(&statistics[self.components..]);
    }

    /// One i-vector for each recording's statistics.
    pub fn extract(&self, statistics: &[Measurement]) -> Result<Vec<Vec<f32>>> {
        const BATCH: usize = 48;
        let batch = |(factor, precisions): &mut (Factor, Vec<f32>), batch: &[Measurement]| {
            let (mut counts, mut sums) = (Vec::new(), Vec::with_capacity(batch.len() * batch[0].0.len()));
            batch.iter().for_each(|statistics| self.gather(&statistics.0, &mut counts, &mut sums));
            precisions.resize(batch.len() * packed_len(self.rank), 0.0);
            self.quadratic.apply_into(&counts, precisions);
            let mut vectors = self.linear.apply(&sums);
            for (precision, vector) in
                precisions.chunks_exact(packed_len(self.rank)).zip(vectors.chunks_exact_mut(self.rank))
            {
                factor.set(precision, 1.0)?;
                factor.solve(vector);
            }
            Ok(vectors)
        };
        let batches: Result<Vec<_>> =
            statistics.par_chunks(BATCH).map_init(|| (Factor::new(self.rank), Vec::new()), batch).collect();
        Ok(batches?.concat().chunks_exact(self.rank).map(<[f32]>::to_vec).collect())
    }
}

/// The statistics of some frames, each counted as `frame_weight` of an independent observation.
pub fn statistics(ubm: &Gmm, frames: &[f32], frame_weight: f32) -> Vec<f32> {
    let statistics = ubm.statistics(frames);
    statistics.occupancy.iter().chain(&statistics.deviations).map(|value| value * frame_weight).collect()
}

/// Speech to i-vectors.
pub struct IvectorExtractor {
    pub front_end: FrontEnd,
    pub ubm: Gmm,
    pub frame_weight: f32,
    pub variability: TotalVariability,
}

impl Embedder for IvectorExtractor {
    fn dim(&self) -> usize {
        self.variability.rank
    }

    fn measure(&self, speech: &Speech) -> Result<Measurement> {
        let frames = self.front_end.extract(speech);
        if frames.is_empty() {
            return Err(Error::Speech("it holds no frame of speech".into()));
        }
        Ok(Measurement(statistics(&self.ubm, &frames.values, self.frame_weight)))
    }

    fn ivectors(&self) -> Option<&IvectorExtractor> {
        Some(self)
    }

    fn embed(&self, measurements: Vec<Measurement>) -> Result<Vec<Vec<f32>>> {
        self.variability.extract(&measurements)
    }
}
