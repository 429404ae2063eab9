//! Gaussian mixtures with diagonal covariances: C components over D feature dimensions.
//!
//! Every component's likelihood is computed. Only the few components that matter to a frame go on from there.

mod adapt;
mod likelihoods;
mod train;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use crate::kernel::exp_in_place;
use crate::{Error, Result, Tensors};
pub use adapt::GmmUbm;
use likelihoods::{Likelihoods, WORD};
pub use train::Accumulator;

const BLOCK_FRAMES: usize = 48;
/// Components this far below a frame's best, in natural log, have posteriors under 0.001 and are dropped.
const BEAM: f32 = 7.0;

pub struct Gmm {
    dim: usize,
    /// C.
    weights: Vec<f32>,
    /// C × D.
    means: Vec<f32>,
    /// C × D.
    variances: Vec<f32>,
    likelihoods: Likelihoods,
}

/// One frame's share among the components.
pub(crate) struct Alignment<'a> {
    /// x, then x², each D.
    pub powers: &'a [f32],
    pub components: &'a [u32],
    pub posteriors: &'a [f32],
    pub log_likelihood: f32,
}

/// Zeroth- and first-order statistics of some frames.
pub(crate) struct Statistics {
    /// Soft frame count of each component, C.
    pub occupancy: Vec<f32>,
    /// Posterior-weighted sum of (x - μ) / σ, C × D.
    pub deviations: Vec<f32>,
}

/// sums += weight · terms.
#[inline(always)]
fn add_scaled(sums: &mut [f32], weight: f32, terms: &[f32]) {
    let ((sums, sums_left), (terms, terms_left)) = (sums.as_chunks_mut::<8>(), terms.as_chunks::<8>());
    for (sums, terms) in sums.iter_mut().zip(terms) {
        *sums = std::array::from_fn(|i| sums[i] + weight * terms[i]);
    }
    sums_left.iter_mut().zip(terms_left).for_each(|(sum, term)| *sum += weight * term);
}

impl Gmm {
    pub(crate) fn new(weights: Vec<f32>, means: Vec<f32>, variances: Vec<f32>) -> Self {
        let dim = means.len() / weights.len();
        let likelihoods = Likelihoods::new(&weights, &means, &variances);
        Gmm { dim, weights, means, variances, likelihoods }
    }

    pub fn components(&self) -> usize {
        self.weights.len()
    }

    pub fn dim(&self) -> usize {
        self.dim
    }

    pub fn store(&self, tensors: &mut Tensors) {
        tensors.put("ubm.weights", 1, &self.weights);
        tensors.put("ubm.means", self.dim, &self.means);
        tensors.put("ubm.variances", self.dim, &self.variances);
    }

    pub fn load(tensors: &Tensors, dim: usize) -> Result<Self> {
        let [count, _] = tensors.shape("ubm.weights")?;
        let (weights, variances) =
            (tensors.get("ubm.weights", [count, 1])?, tensors.get("ubm.variances", [count, dim])?);
        if count == 0 || weights.iter().chain(&variances).any(|&value| value <= 0.0) {
            return Err(Error::Model("the mixture's weights and variances are not all positive".into()));
        }
        Ok(Gmm::new(weights, tensors.get("ubm.means", [count, dim])?, variances))
    }

    /// Calls `visit` with each of `frames` in turn. It runs with SIMD enabled, so it should be inlined.
    #[inline(always)]
    pub(crate) fn align(&self, frames: &[f32], mut visit: impl FnMut(Alignment)) {
        let (dim, padded) = (self.dim, self.likelihoods.width);
        let (mut powers, mut likelihoods) = (vec![0.0; BLOCK_FRAMES * 2 * dim], vec![0.0; BLOCK_FRAMES * padded]);
        let (mut components, mut posteriors, mut ends) = (Vec::new(), Vec::new(), Vec::new());
        for block in frames.chunks(BLOCK_FRAMES * dim) {
            let powers = &mut powers[..2 * block.len()];
            for (frame, row) in block.chunks_exact(dim).zip(powers.chunks_exact_mut(2 * dim)) {
                row[..dim].copy_from_slice(frame);
                row[dim..].iter_mut().zip(frame).for_each(|(square, x)| *square = x * x);
            }
            self.likelihoods.of(block, &mut likelihoods);
            components.clear();
            posteriors.clear();
            ends.clear();
            dispatch!(Level::new(), simd => {
                for row in likelihoods.chunks_exact(padded).take(block.len() / dim) {
                    let best = select(simd, row, &mut components, &mut posteriors);
                    ends.push((components.len(), best));
                }
                exp_in_place(&mut posteriors);
                let mut start = 0;
                for (&(end, best), powers) in ends.iter().zip(powers.chunks_exact(2 * dim)) {
                    let posteriors = &mut posteriors[start..end];
                    let total: f32 = posteriors.iter().sum();
                    posteriors.iter_mut().for_each(|posterior| *posterior /= total);
                    visit(Alignment { powers, components: &components[start..end], posteriors, log_likelihood: best + total.ln() });
                    start = end;
                }
            });
        }
    }

    pub(crate) fn statistics(&self, frames: &[f32]) -> Statistics {
        let dim = self.dim;
        let (mut occupancy, mut sums) = (vec![0.0; self.components()], vec![0.0; self.means.len()]);
        self.align(
            frames,
            #[inline(always)]
            |frame| {
                for (&c, &posterior) in frame.components.iter().zip(frame.posteriors) {
                    occupancy[c as usize] += posterior;
                    add_scaled(&mut sums[c as usize * dim..][..dim], posterior, &frame.powers[..dim]);
                }
            },
        );
        let parameters = self.means.chunks_exact(dim).zip(self.variances.chunks_exact(dim));
        for ((sums, n), (means, variances)) in sums.chunks_exact_mut(dim).zip(&occupancy).zip(parameters) {
            for ((sum, mean), variance) in sums.iter_mut().zip(means).zip(variances) {
                *sum = (*sum - n * mean) / variance.sqrt();
            }
        }
        Statistics { occupancy, deviations: sums }
    }
}

/// Appends the components within the beam and their log-likelihoods less the best, which it returns.
#[inline(always)]
fn select<S: Simd>(simd: S, likelihoods: &[f32], components: &mut Vec<u32>, relative: &mut Vec<f32>) -> f32 {
    let mut best = f32x16::splat(simd, f32::MIN);
    for group in likelihoods.as_chunks::<16>().0 {
        best = best.max(f32x16::from_slice(simd, group));
    }
    let best = best.reduce_max();
    for (word, groups) in likelihoods.as_chunks::<WORD>().0.iter().enumerate() {
        let mut bits = 0;
        for (index, group) in groups.as_chunks::<16>().0.iter().enumerate() {
            bits |= f32x16::from_slice(simd, group).simd_ge(best - BEAM).to_bitmask() << (16 * index);
        }
        while bits != 0 {
            components.push((WORD * word) as u32 + bits.trailing_zeros());
            relative.push(groups[bits.trailing_zeros() as usize] - best);
            bits &= bits - 1;
        }
    }
    best
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use crate::testing::normals;

    pub fn random_gmm(count: usize, dim: usize) -> Gmm {
        let variances = normals(2, count * dim).iter().map(|x| (0.3 * x).exp()).collect();
        Gmm::new(vec![1.0 / count as f32; count], normals(1, count * dim), variances)
    }

    /// ln w_c N(x | means_c, σ²_c) for each component, the plain way.
    pub fn plain_likelihoods(gmm: &Gmm, means: &[f32], frame: &[f32]) -> Vec<f64> {
        let term = |i: usize| {
            let variance = f64::from(gmm.variances[i]);
            -0.5 * ((std::f64::consts::TAU * variance).ln()
                + f64::from(frame[i % gmm.dim] - means[i]).powi(2) / variance)
        };
        (0..gmm.components())
            .map(|c| f64::from(gmm.weights[c]).ln() + (c * gmm.dim..(c + 1) * gmm.dim).map(term).sum::<f64>())
            .collect()
    }

    #[test]
    fn alignment_matches_the_plain_posteriors() {
        let (gmm, frames, mut seen) = (random_gmm(70, 11), normals(3, 11 * 100), 0);
        gmm.align(&frames, |frame| {
            let plain = plain_likelihoods(&gmm, &gmm.means, &frames[11 * seen..][..11]);
            let total: f64 = plain.iter().map(|x| x.exp()).sum();
            assert!((f64::from(frame.log_likelihood) - total.ln()).abs() < 0.01);
            for (&c, &posterior) in frame.components.iter().zip(frame.posteriors) {
                assert!((f64::from(posterior) - plain[c as usize].exp() / total).abs() < 0.01);
            }
            seen += 1;
        });
        assert_eq!(seen, 100);
    }
}
