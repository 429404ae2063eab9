//! Simplified PLDA (Garcia-Romero and Espy-Wilson 2011): x = m + V y + e, with y ~ N(0, I) of rank Q and
//! e ~ N(0, Σ) of full rank.
//!
//! In the basis where Σ = I and VVᵀ = diag ψ, the log-likelihood ratio of two vectors a and b is the sum over
//! dimensions of ψ/(1 + 2ψ) ab - ψ²/(2(1 + ψ)(1 + 2ψ)) (a² + b²) + ln(1 + ψ) - ½ ln(1 + 2ψ).

use faer::linalg::solvers::DenseSolveCore;
use faer::{Mat, Side};

use super::scatter::{Scatter, diagonalise, shrink};
use super::{BackendOptions, Linear, singular};
use crate::{Error, Result, Tensors};

const ITERATIONS: usize = 10;

pub struct Plda {
    mean: Vec<f32>,
    basis: Linear,
    /// ψ, Q.
    between: Vec<f32>,
}

/// The model during training, in its diagonal basis.
struct Estimate {
    /// All D rows.
    basis: Mat<f64>,
    /// ψ, Q.
    between: Vec<f64>,
}

impl Estimate {
    fn new(within: &Mat<f64>, between: &Mat<f64>, rank: usize, shrinkage: f64) -> Result<Self> {
        let within = shrink(within.as_ref(), shrinkage);
        let (basis, mut between) =
            diagonalise(within.as_ref(), between.as_ref()).ok_or_else(|| singular("within-speaker"))?;
        between.truncate(rank);
        Ok(Estimate { basis, between })
    }

    /// One EM pass with minimum divergence. A speaker with n vectors that sum to s has, in each dimension, a
    /// posterior of y with precision 1 + nψ and mean √ψ s / (1 + nψ).
    fn improve(&self, scatter: &Scatter, shrinkage: f64) -> Result<Self> {
        let (rank, speakers, psi) = (self.between.len(), scatter.counts.len(), &self.between);
        let variance = |s: usize, q: usize| 1.0 / (1.0 + scatter.counts[s] * psi[q]);
        let sums = &scatter.sums * self.basis.subrows(0, rank).transpose();
        let means = Mat::from_fn(speakers, rank, |s, q| psi[q].sqrt() * sums[(s, q)] * variance(s, q));
        let second_moment = |weight: &dyn Fn(usize) -> f64| {
            let mut moment = Mat::from_fn(rank, speakers, |q, s| weight(s) * means[(s, q)]) * &means;
            (0..rank).for_each(|q| moment[(q, q)] += (0..speakers).map(|s| weight(s) * variance(s, q)).sum::<f64>());
            moment
        };
        let cross = scatter.sums.transpose() * &means;
        let loadings =
            &cross * second_moment(&|s| scatter.counts[s]).llt(Side::Lower).map_err(|_| singular("speaker"))?.inverse();
        let within = &scatter.total - &loadings * cross.transpose() / scatter.vectors();
        let between = &loadings * second_moment(&|_| 1.0 / speakers as f64) * loadings.transpose();
        Estimate::new(&within, &between, rank, shrinkage)
    }
}

impl Plda {
    pub fn train(scatter: &Scatter, options: &BackendOptions) -> Result<Self> {
        let rank = if options.plda_rank == 0 { scatter.mean.len() } else { options.plda_rank };
        let between = scatter.between();
        let mut estimate = Estimate::new(&(&scatter.total - &between), &between, rank, options.shrinkage)?;
        for _ in 0..ITERATIONS {
            estimate = estimate.improve(scatter, options.shrinkage)?;
        }
        let single = |values: &[f64]| values.iter().map(|&x| x as f32).collect();
        let basis = Linear::from_rows(estimate.basis.subrows(0, estimate.between.len()));
        Ok(Plda { mean: single(&scatter.mean), basis, between: single(&estimate.between) })
    }

    pub fn store(&self, tensors: &mut Tensors) {
        tensors.put("plda.mean", 1, &self.mean);
        tensors.put("plda.basis", self.mean.len(), &self.basis.matrix);
        tensors.put("plda.between", 1, &self.between);
    }

    pub fn load(tensors: &Tensors, dim: usize) -> Result<Self> {
        let basis = Linear::load(tensors, "plda.basis", dim)?;
        let between = tensors.get("plda.between", [basis.outputs(), 1])?;
        if between.iter().any(|&psi| psi < 0.0) {
            return Err(Error::Model("PLDA has a negative variance".into()));
        }
        Ok(Plda { mean: tensors.get("plda.mean", [dim, 1])?, basis, between })
    }

    /// `before`, then the map in which the dot product of two vectors is the cross term of their score.
    pub fn discriminant(&self, before: &Linear) -> Linear {
        let (basis, weight) =
            (self.basis.rows(), |q: usize| f64::from(self.between[q] / (1.0 + 2.0 * self.between[q])).sqrt());
        Linear::from_rows(
            (Mat::from_fn(basis.nrows(), basis.ncols(), |q, d| weight(q) * basis[(q, d)]) * before.rows()).as_ref(),
        )
    }

    /// Q + 2 numbers for each vector, such that a `left` one dotted with a right one is their log-likelihood ratio.
    pub fn factors(&self, vectors: &[f32], left: bool) -> Vec<f32> {
        let mut centred = vectors.to_vec();
        centred
            .chunks_exact_mut(self.mean.len())
            .for_each(|vector| vector.iter_mut().zip(&self.mean).for_each(|(x, mean)| *x -= mean));
        let cross: Vec<f32> = self.between.iter().map(|psi| (psi / (1.0 + 2.0 * psi)).sqrt()).collect();
        let square: Vec<f32> =
            self.between.iter().map(|psi| psi * psi / (2.0 * (1.0 + psi) * (1.0 + 2.0 * psi))).collect();
        let constant: f32 = self.between.iter().map(|psi| psi.ln_1p() - 0.5 * (2.0 * psi).ln_1p()).sum();
        let mut factors = Vec::new();
        for vector in self.basis.weights.apply(&centred).chunks_exact(self.between.len()) {
            let own = 0.5 * constant - vector.iter().zip(&square).map(|(x, weight)| weight * x * x).sum::<f32>();
            factors.extend(vector.iter().zip(&cross).map(|(x, weight)| x * weight));
            factors.extend(if left { [own, 1.0] } else { [1.0, own] });
        }
        factors
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::tests::labelled;

    fn scatter() -> Scatter {
        let (vectors, speakers) = labelled(3_000);
        Scatter::of(&vectors.concat(), &speakers).unwrap()
    }

    /// The log-likelihood of the training vectors, up to a constant.
    fn objective(estimate: &Estimate, scatter: &Scatter) -> f64 {
        let (sums, total) =
            (&scatter.sums * estimate.basis.transpose(), &estimate.basis * &scatter.total * estimate.basis.transpose());
        let within = estimate.basis.determinant().abs().ln() - 0.5 * (0..4).map(|d| total[(d, d)]).sum::<f64>();
        let speaker = |s: usize| {
            let term = |(q, psi): (usize, &f64)| psi * sums[(s, q)].powi(2) / (1.0 + 6.0 * psi) - (6.0 * psi).ln_1p();
            0.5 * estimate.between.iter().enumerate().map(term).sum::<f64>()
        };
        within + (0..scatter.counts.len()).map(speaker).sum::<f64>() / scatter.vectors()
    }

    #[test]
    fn em_rises_and_recovers_the_speaker_variances() {
        let scatter = scatter();
        let mut estimate = Estimate::new(&scatter.total, &scatter.between(), 2, 0.0).unwrap();
        for _ in 0..ITERATIONS {
            let next = estimate.improve(&scatter, 0.0).unwrap();
            assert!(objective(&next, &scatter) > objective(&estimate, &scatter) - 1e-12);
            estimate = next;
        }
        assert!(
            (estimate.between[0] - 9.0).abs() < 0.6 && (estimate.between[1] - 1.0).abs() < 0.1,
            "{:?}",
            estimate.between
        );
    }

    #[test]
    fn a_score_is_the_ratio_of_two_gaussian_densities() {
        let plda = Plda { mean: vec![1.0], basis: Linear::new(1, vec![1.0]), between: vec![4.0] };
        let score: f32 = plda.factors(&[3.0], true).iter().zip(plda.factors(&[2.5], false)).map(|(a, b)| a * b).sum();
        let density = |covariance: f32| {
            let determinant = 25.0 - covariance * covariance;
            -0.5 * (determinant.ln() + (5.0 * (4.0 + 2.25) - 2.0 * covariance * 3.0) / determinant)
        };
        assert!((score - (density(4.0) - density(0.0))).abs() < 1e-5);
    }
}
