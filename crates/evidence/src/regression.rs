//! Logistic regression by Newton's method, with plain and with clustered standard errors (Liang and Zeger 1986).
//!
//! N rows, K coefficients with the intercept first. Where a predictor separates the outcomes, its coefficient has no
//! finite estimate, and Newton's steps for it never shrink: that is how separation is found.

use std::ops::Range;

use faer::linalg::solvers::DenseSolveCore;
use faer::{Col, ColRef, Mat, MatRef, Side};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal};

use crate::sigmoid::{BLOCK, dot, logistic};
use crate::{Error, Moments, Result, Weighted};

/// A separated coefficient moves by about one logit a step, so its curvature is still above rounding after these.
const MAX_STEPS: usize = 26;
const SAMPLE_ROWS: usize = 1 << 16;
const SETTLED: f64 = 1e-7;
const MOVING: f64 = 1e-3;

pub struct Data<'a> {
    /// One column for each coefficient after the intercept.
    pub predictors: &'a [Vec<f64>],
    pub rows: usize,
    /// A row's outcome, from 0 to 1, and its weight.
    pub outcome: &'a (dyn Fn(usize) -> Weighted + Sync),
}

pub struct Fit {
    pub coefficients: Vec<f64>,
    separated: Vec<bool>,
    /// The fit is made on standardised predictors. This maps its coefficients to the given predictors'.
    back: Mat<f64>,
    scales: Vec<Moments>,
    standard: Col<f64>,
    covariance: Mat<f64>,
}

/// A standard error and its two-sided p-value.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Uncertainty {
    pub error: f64,
    pub p: f64,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Estimate {
    pub coefficient: f64,
    pub plain: Uncertainty,
    /// Absent with too few clusters to show how they vary.
    pub clustered: Option<Uncertainty>,
}

/// The loss at some coefficients, its downhill gradient, and the lower half of its curvature, row by row.
struct Sums {
    /// Of the rows.
    weight: f64,
    loss: f64,
    gradient: Vec<f64>,
    curvature: Vec<f64>,
}

impl Sums {
    fn zero(count: usize) -> Self {
        Sums { weight: 0.0, loss: 0.0, gradient: vec![0.0; count], curvature: vec![0.0; count * count] }
    }

    fn plus(mut self, other: Sums) -> Self {
        self.weight += other.weight;
        self.loss += other.loss;
        let own = self.gradient.iter_mut().chain(&mut self.curvature);
        own.zip(other.gradient.iter().chain(&other.curvature)).for_each(|(sum, part)| *sum += part);
        self
    }

    fn curvature(&self) -> MatRef<'_, f64> {
        MatRef::from_row_major_slice(&self.curvature, self.gradient.len(), self.gradient.len())
    }
}

impl Data<'_> {
    /// Sets `x` to a row's standardised predictors, and gives its logit.
    fn row(&self, row: usize, scales: &[Moments], coefficients: &Col<f64>, x: &mut [f64]) -> f64 {
        x[0] = 1.0;
        for ((x, column), scale) in x[1..].iter_mut().zip(self.predictors).zip(scales) {
            *x = scale.standardise(column[row]);
        }
        x.iter().zip(coefficients.iter()).map(|(x, coefficient)| x * coefficient).sum()
    }

    /// Adds at most a block of `rows` to the `sums`. `x` has room for each column of them, and ones in the first.
    #[inline(always)]
    fn add_block(
        &self,
        rows: Range<usize>,
        scales: &[Moments],
        coefficients: &Col<f64>,
        x: &mut [[f64; BLOCK]],
        sums: &mut Sums,
    ) {
        let length = rows.len().min(BLOCK);
        let mut logits = [coefficients[0]; BLOCK];
        for (k, (column, scale)) in self.predictors.iter().zip(scales).enumerate() {
            let coefficient = coefficients[k + 1];
            for ((x, logit), &value) in x[k + 1].iter_mut().zip(&mut logits).zip(&column[rows.clone()]) {
                *x = scale.standardise(value);
                *logit += coefficient * *x;
            }
        }
        let [mut outcomes, mut weights, mut losses, mut residuals, mut variances, mut terms] = [[0.0; BLOCK]; 6];
        for i in 0..length {
            Weighted { value: outcomes[i], weight: weights[i] } = (self.outcome)(rows.start + i);
        }
        for i in 0..length {
            let (p, softplus) = logistic(logits[i]);
            losses[i] = softplus - outcomes[i] * logits[i];
            residuals[i] = weights[i] * (outcomes[i] - p);
            variances[i] = weights[i] * p * (1.0 - p);
        }
        sums.weight += dot(&weights[..length], &x[0][..length]);
        sums.loss += dot(&weights[..length], &losses[..length]);
        for (k, curvatures) in sums.curvature.chunks_exact_mut(x.len()).enumerate() {
            sums.gradient[k] += dot(&residuals[..length], &x[k][..length]);
            for i in 0..length {
                terms[i] = variances[i] * x[k][i];
            }
            for (sum, other) in curvatures[..=k].iter_mut().zip(x.iter()) {
                *sum += dot(&terms[..length], &other[..length]);
            }
        }
    }

    fn sums(&self, scales: &[Moments], coefficients: &Col<f64>) -> Sums {
        const SHARD: usize = 1 << 15;
        let count = coefficients.nrows();
        let shard = |start: usize| {
            let mut sums = Sums::zero(count);
            let mut x = vec![[1.0; BLOCK]; count];
            let end = self.rows.min(start + SHARD);
            dispatch!(Level::new(), _simd => {
                for first in (start..end).step_by(BLOCK) {
                    self.add_block(first..end.min(first + BLOCK), scales, coefficients, &mut x, &mut sums);
                }
            });
            sums
        };
        if self.rows <= SHARD {
            return shard(0);
        }
        let shards: Vec<Sums> = (0..self.rows).into_par_iter().step_by(SHARD).map(shard).collect();
        shards.into_iter().fold(Sums::zero(count), Sums::plus)
    }

    /// For very many rows, the standardised coefficients of a sample, which save most of the steps.
    fn rough(&self, scales: &[Moments]) -> Option<Col<f64>> {
        let stride = Some(self.rows / SAMPLE_ROWS).filter(|&stride| stride > 2)?;
        // Lists often repeat with some period, so the place within each stride varies.
        let pick = |row: usize| row * stride + (row.wrapping_mul(0x9E37_79B9) >> 8) % stride;
        let column = |(column, scale): (&Vec<f64>, &Moments)| {
            Vec::from_iter((0..SAMPLE_ROWS).map(|row| scale.standardise(column[pick(row)])))
        };
        let predictors = Vec::from_iter(self.predictors.iter().zip(scales).map(column));
        let fit = Data { predictors: &predictors, rows: SAMPLE_ROWS, outcome: &|row| (self.outcome)(pick(row)) }
            .fit()
            .ok()?;
        (!fit.separated.contains(&true)).then(|| Col::from_fn(fit.coefficients.len(), |k| fit.coefficients[k]))
    }

    /// The standardised coefficients that the steps start from, after their sums.
    fn start(&self, scales: &[Moments]) -> Result<(Sums, Col<f64>)> {
        // With no coefficient, each row loses ln 2. Where a sample is not collinear, nor is the whole.
        let rough = self.rough(scales).map(|rough| (self.sums(scales, &rough), rough));
        if let Some(rough) = rough.filter(|rough| rough.0.loss < rough.0.weight * std::f64::consts::LN_2) {
            return Ok(rough);
        }
        let zero = Col::zeros(scales.len() + 1);
        let sums = self.sums(scales, &zero);
        let spectrum = sums.curvature().self_adjoint_eigenvalues(Side::Lower).map_err(|_| Error::Collinear)?;
        let is_sound = spectrum.iter().all(|value| *value > 1e-10 * spectrum[scales.len()]);
        if is_sound { Ok((sums, zero)) } else { Err(Error::Collinear) }
    }

    pub fn fit(&self) -> Result<Fit> {
        let scales: Vec<Moments> = self.predictors.iter().map(|column| Moments::of(column.iter().copied())).collect();
        let count = scales.len() + 1;
        if !scales.iter().all(|scale| scale.deviation.is_finite() && scale.deviation > 1e-12 * scale.mean.abs()) {
            return Err(Error::Collinear);
        }
        let (mut sums, mut standard) = self.start(&scales)?;
        let mut covariance = Mat::zeros(count, count);
        let mut step = Col::zeros(count);
        for _ in 0..MAX_STEPS {
            let Ok(factor) = sums.curvature().llt(Side::Lower) else { break };
            covariance = factor.inverse();
            step = &covariance * ColRef::from_slice(&sums.gradient);
            if step.norm_max() < SETTLED {
                standard += &step;
                break;
            }
            let tries = (0..20).map(|halvings| &standard + &step * 0.5f64.powi(halvings));
            let mut tries = tries.map(|next| (self.sums(&scales, &next), next));
            let Some(next) = tries.find(|next| next.0.loss <= sums.loss * (1.0 + 1e-12)) else { break };
            (sums, standard) = next;
        }
        let back = Mat::from_fn(count, count, |i, j| match (i, j) {
            (0, 0) => 1.0,
            (0, j) => -scales[j - 1].mean / scales[j - 1].deviation,
            (i, j) if i == j => scales[j - 1].deviation.recip(),
            _ => 0.0,
        });
        let moves = |k: usize| if k == 0 { (&back * &step)[0] } else { step[k] }.abs() > MOVING;
        let (coefficients, separated) =
            ((&back * &standard).iter().copied().collect(), (0..count).map(moves).collect());
        Ok(Fit { coefficients, separated, back, scales, standard, covariance })
    }

    /// Each coefficient, or `None` where it is separated. `clusters` numbers each row's cluster, from zero and with
    /// none empty. The clustered covariance has the usual correction G/(G - 1) · (N - 1)/(N - K).
    pub fn estimates(&self, clusters: &[usize]) -> Result<Vec<Option<Estimate>>> {
        let (fit, groups) = (self.fit()?, clusters.iter().max().map_or(0, |last| last + 1));
        let count = fit.coefficients.len();
        let (mut sums, mut x) = (Mat::<f64>::zeros(count, groups), vec![0.0; count]);
        for (row, &cluster) in clusters.iter().enumerate() {
            let (p, _) = logistic(self.row(row, &fit.scales, &fit.standard, &mut x));
            let outcome = (self.outcome)(row);
            (0..count).for_each(|k| sums[(k, cluster)] += outcome.weight * (outcome.value - p) * x[k]);
        }
        let (plain, influence) =
            (&fit.back * &fit.covariance * fit.back.transpose(), &fit.back * &fit.covariance * sums);
        let correction =
            groups as f64 / (groups as f64 - 1.0) * (self.rows as f64 - 1.0) / (self.rows as f64 - count as f64);
        let estimate = |k: usize| {
            let coefficient = fit.coefficients[k];
            let uncertainty = |variance: f64| Uncertainty {
                error: variance.sqrt(),
                p: 2.0 * Normal::standard().sf(coefficient.abs() / variance.sqrt()),
            };
            let clustered = correction * influence.row(k).squared_norm_l2();
            let clustered = (groups > count && clustered > 1e-9 * plain[(k, k)]).then(|| uncertainty(clustered));
            (!fit.separated[k]).then(|| Estimate { coefficient, plain: uncertainty(plain[(k, k)]), clustered })
        };
        Ok((0..count).map(estimate).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn estimates(predictors: &[Vec<f64>], outcome: impl Fn(usize) -> bool + Sync) -> Result<Vec<Option<Estimate>>> {
        let clusters: Vec<usize> = (0..120).map(|row| row / 10).collect();
        Data { predictors, rows: 120, outcome: &|row| f64::from(outcome(row)).into() }.estimates(&clusters)
    }

    fn column(value: impl Fn(usize) -> usize) -> Vec<f64> {
        (0..120).map(|row| value(row) as f64).collect()
    }

    #[test]
    fn very_many_rows_give_the_true_coefficients() {
        let predictors = [Vec::from_iter((0..4 * SAMPLE_ROWS).map(|row| (row % 100) as f64))];
        let outcome = |row: usize| (1.0 / (1.0 + (4.0 - 0.1 * predictors[0][row]).exp())).into();
        let fit = Data { predictors: &predictors, rows: 4 * SAMPLE_ROWS, outcome: &outcome }.fit().unwrap();
        assert!((fit.coefficients[0] + 4.0).abs() < 1e-8 && (fit.coefficients[1] - 0.1).abs() < 1e-8);
    }

    #[test]
    fn estimates_are_those_of_statsmodels() {
        let predictors = [column(|row| 20 + 7 * (row / 10) % 40), column(|row| row % 2)];
        let found = estimates(&predictors, |row| row * row % 17 + 3 * (row % 2) + row / 30 > 10).unwrap();
        // Coefficient, then error and p-value, plain and clustered, from `Logit(...).fit()`.
        let wanted: [[f64; 5]; 3] = [
            [-0.10868263, 0.64665324, 0.86652867, 0.56462855, 0.84736217],
            [-0.0041492603, 0.015403685, 0.78764649, 0.015037301, 0.78260092],
            [0.60510784, 0.36950633, 0.10150274, 0.27307548, 0.02669838],
        ];
        for (found, wanted) in found.into_iter().map(Option::unwrap).zip(wanted) {
            let clustered = found.clustered.unwrap();
            let found = [found.coefficient, found.plain.error, found.plain.p, clustered.error, clustered.p];
            assert!(found.iter().zip(wanted).all(|(found, wanted)| (found / wanted - 1.0).abs() < 1e-6), "{found:?}");
        }
    }

    #[test]
    fn separation_and_collinearity_give_no_number() {
        assert!(estimates(&[column(|row| row)], |row| row >= 60).unwrap().iter().all(Option::is_none));
        // One level always succeeds, and the other coefficients stay estimable.
        let partial =
            estimates(&[column(|row| usize::from(row < 20)), column(|row| row % 2)], |row| row < 20 || row % 3 == 0)
                .unwrap();
        assert_eq!(partial.iter().map(Option::is_some).collect::<Vec<_>>(), [true, false, true]);
        for twin in [column(|row| 2 * row + 1), column(|_| 4)] {
            assert_eq!(estimates(&[column(|row| row), twin], |row| row % 3 == 0).unwrap_err(), Error::Collinear);
        }
    }
}
