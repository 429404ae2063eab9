//! Every component's weighted log-likelihood of a block of frames, as one matrix product.
//!
//! ln w_c N(x | μ_c, σ²_c) is linear in (z, z²), where z = (x - m) / s. With the whole mixture's mean and deviation as
//! m and s, all those inputs are of one size, so rounding them moves a log-likelihood by only about 0.002.

use fearless_simd::{f32x8, prelude::*};

use crate::kernel::{GROUP, Packed, Precision, RowMap, Rows};

/// The components are padded to a multiple of this with impossible ones.
pub const WORD: usize = 64;

/// From x to z and z², each padded with zeros to whole vectors.
struct Powers {
    means: Vec<f32>,
    /// 1 / s.
    scales: Vec<f32>,
}

impl RowMap for Powers {
    #[inline(always)]
    fn apply_to_row<S: Simd>(&self, simd: S, row: &[f32], out: &mut [f32]) -> f32 {
        let (firsts, seconds) = out.split_at_mut(out.len() / 2);
        for (z, (x, (mean, scale))) in firsts.iter_mut().zip(row.iter().zip(self.means.iter().zip(&self.scales))) {
            *z = (x - mean) * scale;
        }
        let mut squares = f32x8::splat(simd, 0.0);
        for (first, second) in firsts.as_chunks::<8>().0.iter().zip(seconds.as_chunks_mut::<8>().0) {
            let z = f32x8::from_slice(simd, first);
            let square = z * z;
            square.store_slice(second);
            squares += square.mul_add(square, square);
        }
        squares.reduce_sum()
    }
}

pub struct Likelihoods {
    powers: Powers,
    packed: Packed,
    /// The numbers that a frame gets.
    pub width: usize,
}

impl Likelihoods {
    /// Of C `weights`, and C × D `means` and `variances`.
    pub fn new(weights: &[f32], means: &[f32], variances: &[f32]) -> Self {
        let count = weights.len();
        let dim = means.len() / count;
        let total: f64 = weights.iter().map(|&weight| f64::from(weight)).sum();
        let mean = |c: usize, d: usize| f64::from(means[c * dim + d]);
        let variance = |c: usize, d: usize| f64::from(variances[c * dim + d]);
        let average =
            |term: &dyn Fn(usize) -> f64| (0..count).map(|c| f64::from(weights[c]) * term(c)).sum::<f64>() / total;
        let centre = Vec::from_iter((0..dim).map(|d| average(&|c| mean(c, d)) as f32));
        let offset = |c: usize, d: usize| mean(c, d) - f64::from(centre[d]);
        let deviations = Vec::from_iter((0..dim).map(|d| average(&|c| variance(c, d) + offset(c, d).powi(2)).sqrt()));

        let half = dim.next_multiple_of(GROUP / 2);
        let coefficient = |input: usize, c: usize| match input % half {
            d if c >= count || d >= dim => 0.0,
            d if input < half => (deviations[d] * offset(c, d) / variance(c, d)) as f32,
            d => (-0.5 * deviations[d].powi(2) / variance(c, d)) as f32,
        };
        let constant = |c: usize| {
            let term = |d| (std::f64::consts::TAU * variance(c, d)).ln() + offset(c, d).powi(2) / variance(c, d);
            (f64::from(weights[c]).ln() - 0.5 * (0..dim).map(term).sum::<f64>()) as f32
        };
        let width = count.next_multiple_of(WORD);
        let mut constants = Vec::from_iter((0..count).map(constant));
        constants.resize(width, f32::NEG_INFINITY);
        let packed = Packed::new(2 * half, coefficient, &constants, Precision::FASTEST);
        let scales = deviations.iter().map(|deviation| deviation.recip() as f32).collect();
        Likelihoods { powers: Powers { means: centre, scales }, packed, width }
    }

    /// Into the start of `out`.
    pub fn of(&self, frames: &[f32], out: &mut [f32]) {
        let dim = self.powers.means.len();
        let rows = Rows { values: frames, count: frames.len() / dim, stride: dim };
        self.packed.multiply_mapped(&self.powers, rows, out, self.width, false);
    }
}
