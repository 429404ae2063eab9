//! Logistic calibration: ln LR = slope · score + offset, fitted with the two classes weighted equally.
//!
//! The regularisation follows Morrison and Poh (2018): every trial also counts, with a small weight, for the other
//! class. That keeps the fit finite when the classes are separable, and involves no unit of the scores.

use std::f64::consts::LN_10;

use serde::{Deserialize, Serialize};

use crate::{Classes, Error, LogLr, Moments, Result, Score, Weighted};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// Never negative: a higher score cannot be weaker evidence.
    pub slope: f64,
    pub offset: f64,
}

/// A standardised score, with its weight and the share of that weight that is same-speaker.
struct Point {
    x: f64,
    weight: f64,
    target: f64,
}

/// The loss at `[slope, offset]`, and the Newton step from there.
fn newton(points: &[Point], [slope, offset]: [f64; 2]) -> (f64, [f64; 2]) {
    let (mut loss, mut gradient, mut hessian) = (0.0, [0.0; 2], [1e-12, 0.0, 1e-12]);
    for &Point { x, weight, target } in points {
        let logit = slope * x + offset;
        let small = (-logit.abs()).exp();
        let posterior = if logit >= 0.0 { 1.0 } else { small } / (1.0 + small);
        loss += weight * (logit.max(0.0) + small.ln_1p() - target * logit);
        let (error, curvature) = (weight * (posterior - target), weight * posterior * (1.0 - posterior));
        gradient = [gradient[0] + error * x, gradient[1] + error];
        hessian = [hessian[0] + curvature * x * x, hessian[1] + curvature * x, hessian[2] + curvature];
    }
    let determinant = hessian[0] * hessian[2] - hessian[1] * hessian[1];
    let step =
        [hessian[1] * gradient[1] - hessian[2] * gradient[0], hessian[1] * gradient[0] - hessian[0] * gradient[1]];
    (loss, step.map(|part| part / determinant))
}

impl Calibration {
    /// Fits `scores`, with the share `doubt` of each trial's weight given to the other class.
    pub fn fit(scores: &Classes<Vec<Weighted>>, doubt: f64) -> Result<Self> {
        scores.check()?;
        let totals = scores.weights();
        let balanced = |values: &[Weighted], total: f64, target: f64| {
            let present = values.iter().filter(|x| x.weight > 0.0);
            present.map(|x| Point { x: x.value, weight: x.weight / total, target }).collect::<Vec<_>>()
        };
        let mut points = balanced(&scores.same, totals.same, 1.0 - doubt);
        points.extend(balanced(&scores.different, totals.different, doubt));
        let spread = Moments::of(points.iter().map(|point| Weighted { value: point.x, weight: point.weight }));
        if !(spread.deviation.is_finite() && spread.deviation > 1e-12 * spread.mean.abs()) {
            return Err(Error::Constant);
        }
        points.iter_mut().for_each(|point| point.x = spread.standardise(point.x));
        let mut line = [0.0; 2];
        let (mut loss, mut step) = newton(&points, line);
        for _ in 0..200 {
            let trial = [line[0] + step[0], line[1] + step[1]];
            if step[0].abs() + step[1].abs() < 1e-6 {
                line = trial;
                break;
            }
            match newton(&points, trial) {
                (lower, next) if lower <= loss => (line, loss, step) = (trial, lower, next),
                _ => step = step.map(|part| part / 2.0),
            }
        }
        let slope = line[0] / spread.deviation;
        Ok(if slope > 0.0 {
            Calibration { slope, offset: line[1] - slope * spread.mean }
        } else {
            Calibration { slope: 0.0, offset: 0.0 }
        })
    }

    pub fn apply(&self, score: Score) -> LogLr {
        LogLr((self.slope * score.0 + self.offset) / LN_10)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{classes, gaussian_scores};

    #[test]
    fn recovers_the_true_line_whatever_the_class_sizes() {
        let mut scores = gaussian_scores(2.0, 40_000);
        scores.same.truncate(10_000);
        let fitted = Calibration::fit(&scores, 0.0).unwrap();
        assert!((fitted.slope - 2.0).abs() < 0.06 && (fitted.offset + 2.0).abs() < 0.06, "{fitted:?}");
    }

    #[test]
    fn the_scores_units_change_nothing() {
        let scores = gaussian_scores(3.0, 200);
        let want = Calibration::fit(&scores, 0.01).unwrap().apply(Score(2.5)).log10();
        for (scale, shift) in [(1e-6, 0.0), (1e6, -3e7), (0.01, 500.0)] {
            let moved = scores.map(|scores| scores.iter().map(|s| (scale * s.value + shift).into()).collect());
            assert!(
                (Calibration::fit(&moved, 0.01).unwrap().apply(Score(scale * 2.5 + shift)).log10() - want).abs() < 1e-6
            );
        }
    }

    #[test]
    fn separable_reversed_and_constant_scores_give_no_wild_ratio() {
        let separable = Calibration::fit(&classes(&[1.0], &[-1.0]), 0.01).unwrap();
        assert!((separable.apply(Score(1.0)).log10() - 99f64.log10()).abs() < 1e-6);
        assert_eq!(Calibration::fit(&classes(&[-1.0], &[1.0]), 0.01).unwrap().apply(Score(9.0)), LogLr::NEUTRAL);
        assert_eq!(Calibration::fit(&classes(&[0.3], &[0.3]), 0.01), Err(Error::Constant));
    }
}
