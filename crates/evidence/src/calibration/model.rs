//! Any systems' scores of one trial to its likelihood ratio: a logistic fusion, then perhaps a curve.

use std::f64::consts::LN_10;

use serde::{Deserialize, Serialize};

use super::Curve;
use crate::metrics::Ranked;
use crate::regression::Data;
use crate::{Classes, Error, LogLr, Result, Score, Weighted};

/// The regularisation is worth this share of one trial of the rarer class.
const DOUBT_TRIALS: f64 = 0.05;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    #[default]
    Logistic,
    Pav,
    BiGaussian,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    pub method: Kind,
    /// The natural-log ratio before any curve is `offset` plus each system's score times its weight.
    pub weights: Vec<f64>,
    pub offset: f64,
    pub curve: Option<Curve>,
}

impl Model {
    /// `scores` holds one column for each system. The classes are weighted as at `prior`.
    pub fn fit(scores: &[Vec<f64>], same: &[bool], method: Kind, prior: f64) -> Result<Self> {
        let targets = same.iter().filter(|&&same| same).count();
        let counts = [same.len() - targets, targets].map(|count| count as f64);
        if let Some(class) = counts.iter().position(|&count| count == 0.0) {
            return Err(Error::OneSided(["different", "same"][class]));
        }
        if !scores.iter().flatten().all(|score| score.is_finite()) {
            return Err(Error::Infinite);
        }
        if scores.iter().any(|column| column.iter().all(|score| *score == column[0])) {
            return Err(Error::Constant);
        }
        // Each trial also counts a little for the other class, which keeps a fit to separable scores finite.
        let (doubt, priors) = (DOUBT_TRIALS / counts[0].min(counts[1]), [1.0 - prior, prior]);
        let cases = [0, 1].map(|class| {
            let [own, other] = [(1.0 - doubt) * priors[class], doubt * priors[1 - class]];
            Weighted { value: [other, own][class] / (own + other), weight: (own + other) / counts[class] }
        });
        let fit = Data { predictors: scores, rows: same.len(), outcome: &|row| cases[usize::from(same[row])] }.fit()?;
        let offset = fit.coefficients[0] - (prior / (1.0 - prior)).ln();
        let mut model = Model { method, weights: fit.coefficients[1..].into(), offset, curve: None };
        if method != Kind::Logistic {
            let mut fused = Classes::<Vec<Weighted>>::default();
            (0..same.len()).for_each(|row| fused.of_mut(same[row]).push(model.apply(scores, row).ln().into()));
            let ranked = Ranked::new(fused)?;
            model.curve = Some(match method {
                Kind::Pav => Curve::pav(&ranked.sorted),
                _ => Curve::bi_gaussianised(&ranked.sorted, ranked.cross_entropy(0.5)),
            });
        }
        Ok(model)
    }

    /// The ratio of one row of `scores`.
    #[inline]
    pub fn apply(&self, scores: &[Vec<f64>], row: usize) -> LogLr {
        let fused =
            self.offset + self.weights.iter().zip(scores).map(|(weight, column)| weight * column[row]).sum::<f64>();
        self.curve.as_ref().map_or(LogLr(fused / LN_10), |curve| curve.apply(Score(fused)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::normals;

    #[test]
    fn independent_systems_are_fused_by_their_true_ratios_at_any_prior() {
        let same: Vec<bool> = (0..60_000).map(|row| row % 3 == 0).collect();
        let system = |seed, separation: f64| {
            normals(seed, same.len()).iter().zip(&same).map(|(x, &same)| x + separation * f64::from(same)).collect()
        };
        for prior in [0.5, 0.05] {
            let model = Model::fit(&[system(1, 2.0), system(2, 1.0)], &same, Kind::Logistic, prior).unwrap();
            let errors = [model.weights[0] - 2.0, model.weights[1] - 1.0, model.offset + 2.5];
            assert!(errors.iter().all(|error| error.abs() < 0.06), "{model:?}");
        }
        assert_eq!(Model::fit(&[system(1, 2.0), system(1, 2.0)], &same, Kind::Pav, 0.5), Err(Error::Collinear));
    }
}
