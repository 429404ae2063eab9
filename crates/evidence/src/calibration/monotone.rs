//! Calibrations that may bend: PAV (Brümmer and du Preez 2006) and bi-Gaussianised (Morrison 2024).

use std::f64::consts::{LN_2, LN_10, TAU};

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal};

use crate::hull::Hull;
use crate::metrics::softplus;
use crate::{Classes, LogLr, Score, Weighted};

/// Straight lines between rising points of score and natural-log ratio, level beyond the first and the last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve(Vec<(f64, f64)>);

/// Where a rising function passes zero.
fn root(mut low: f64, mut high: f64, function: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..48 {
        let middle = (low + high) / 2.0;
        *(if function(middle) < 0.0 { &mut low } else { &mut high }) = middle;
    }
    low
}

/// The Cllr of perfectly calibrated Gaussian log ratios, which are N(±σ²/2, σ²).
fn gaussian_cllr(deviation: f64) -> f64 {
    let term = |z: f64| softplus(-deviation * (deviation / 2.0 + z)) * (-z * z / 2.0).exp();
    (-200..=200).map(|step| term(0.05 * f64::from(step))).sum::<f64>() * 0.05 / TAU.sqrt() / LN_2
}

impl Curve {
    /// The best monotone fit. One more trial of each class at either end keeps every ratio finite.
    pub fn pav(sorted: &Classes<Vec<Weighted>>) -> Self {
        let ends =
            [f64::min, f64::max].map(|pick| Weighted::from(sorted.iter().map(|x| x.value).reduce(pick).unwrap_or(0.0)));
        let runs = Hull::of(&sorted.map(|values| [&ends[..1], values, &ends[1..]].concat())).0;
        Curve(
            runs.iter()
                .flat_map(|run| [run.low, run.high].map(|score| (score, (run.shares.same / run.shares.different).ln())))
                .collect(),
        )
    }

    /// Moves each score to its own quantile of a perfectly calibrated pair of Gaussians with this `cllr`.
    pub fn bi_gaussianised(sorted: &Classes<Vec<Weighted>>, cllr: f64) -> Self {
        let (deviation, normal, totals) =
            (root(1e-3, 12.0, |deviation| cllr - gaussian_cllr(deviation)), Normal::standard(), sorted.weights());
        let same = sorted.same.iter().map(|x| (x.value, x.weight / totals.same / 2.0));
        let mut all: Vec<_> =
            same.chain(sorted.different.iter().map(|x| (x.value, x.weight / totals.different / 2.0))).collect();
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        let point = |below: &mut f64, ties: &[(f64, f64)]| {
            let share: f64 = ties.iter().map(|tie| tie.1).sum();
            let rank = std::mem::replace(below, *below + share) + share / 2.0;
            let excess = |z: f64| (normal.cdf(z - deviation / 2.0) + normal.cdf(z + deviation / 2.0)) / 2.0 - rank;
            Some((ties[0].0, deviation * root(-20.0, 20.0, excess)))
        };
        Curve(all.chunk_by(|a, b| a.0 == b.0).scan(0.0, point).collect())
    }

    pub fn is_rising(&self) -> bool {
        !self.0.is_empty() && self.0.is_sorted_by(|a, b| a.0 <= b.0 && a.1 <= b.1)
    }

    pub fn apply(&self, score: Score) -> LogLr {
        let above = self.0.partition_point(|point| point.0 <= score.0);
        let ((x0, y0), (x1, y1)) = (self.0[above.max(1) - 1], self.0[above.min(self.0.len() - 1)]);
        LogLr(if x1 > x0 { y0 + (y1 - y0) * (score.0 - x0) / (x1 - x0) } else { y0 } / LN_10)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{classes, gaussian_scores};

    #[test]
    fn both_recover_the_true_ratio_of_gaussian_scores() {
        let mut scores = gaussian_scores(2.0, 20_000);
        scores.sort();
        for (curve, tolerance) in [
            (Curve::pav(&scores), 0.25),
            (Curve::bi_gaussianised(&crate::curves::thinned(&scores), gaussian_cllr(2.0)), 0.06),
        ] {
            assert!(curve.is_rising());
            for score in [-0.5, 0.5, 1.0, 2.5] {
                assert!((curve.apply(Score(score)).ln() - 2.0 * (score - 1.0)).abs() < tolerance, "{score}");
            }
        }
    }

    #[test]
    fn separable_scores_give_ratios_that_their_number_supports() {
        let curve = Curve::pav(&classes(&[5.0, 6.0, 7.0], &[0.0, 1.0, 2.0]));
        assert!((curve.apply(Score(1e9)).ln() - 4f64.ln()).abs() < 1e-12);
        assert!((curve.apply(Score(f64::NEG_INFINITY)).ln() + 4f64.ln()).abs() < 1e-12);
    }
}
