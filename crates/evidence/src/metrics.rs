//! How good a set of log likelihood ratios is (Brümmer and du Preez 2006).
//!
//! Pool-adjacent-violators groups the sorted values into runs whose share of same-speaker trials rises. The runs are
//! the segments of the ROC's convex hull, which give the EER, and their shares are the best monotone calibration,
//! which gives the minimum Cllr.

use std::f64::consts::{LN_2, LN_10};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Classes, Result, Weighted};

/// Rates are fractions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Metrics {
    /// Equal error rate on the ROC's convex hull.
    pub eer: f64,
    pub cllr: f64,
    pub min_cllr: f64,
    /// Same-speaker trials with an LR under 1, and at most 1/10.
    pub same_below_1: f64,
    pub same_at_most_tenth: f64,
    /// Different-speaker trials with an LR over 1, at least 10, and at least 100.
    pub different_above_1: f64,
    pub different_at_least_10: f64,
    pub different_at_least_100: f64,
}

/// ln(1 + e^x), for any x.
fn softplus(x: f64) -> f64 {
    x.max(0.0) + (-x.abs()).exp().ln_1p()
}

/// The weights of each class in each run of the hull, lowest values first. Ties always share a run.
fn hull(sorted: &Classes<Vec<Weighted>>) -> Vec<Classes<f64>> {
    let (mut same, mut different) = (sorted.same.iter().peekable(), sorted.different.iter().peekable());
    let mut runs: Vec<Classes<f64>> = Vec::new();
    while let Some(value) = same.peek().into_iter().chain(different.peek()).map(|next| next.value).reduce(f64::min) {
        let mut run = Classes {
            same: std::iter::from_fn(|| same.next_if(|next| next.value == value)).map(|tie| tie.weight).sum::<f64>(),
            different: std::iter::from_fn(|| different.next_if(|next| next.value == value))
                .map(|tie| tie.weight)
                .sum::<f64>(),
        };
        while let Some(last) = runs.pop_if(|last| last.same * run.different >= run.same * last.different) {
            run = Classes { same: run.same + last.same, different: run.different + last.different };
        }
        runs.push(run);
    }
    runs
}

impl Metrics {
    /// The figures of natural-log likelihood ratios.
    pub fn of(mut log_lrs: Classes<Vec<Weighted>>) -> Result<Self> {
        log_lrs.check()?;
        log_lrs.sort();
        let totals = log_lrs.weights();
        let (mut eer, mut min_cllr, mut miss, mut false_alarm) = (0.0, 0.0, 0.0, 1.0);
        for run in hull(&log_lrs) {
            let (same, different) = (run.same / totals.same, run.different / totals.different);
            if miss < false_alarm {
                eer = miss + same * (false_alarm - miss) / (same + different);
            }
            (miss, false_alarm) = (miss + same, false_alarm - different);
            if same > 0.0 && different > 0.0 {
                min_cllr += (same * (different / same).ln_1p() + different * (same / different).ln_1p()) / (2.0 * LN_2);
            }
        }
        let sum = |values: &[Weighted], term: &(dyn Fn(f64) -> f64 + Sync)| {
            let parts =
                values.par_chunks(1 << 16).map(|part| part.iter().map(|x| x.weight * term(x.value)).sum::<f64>());
            parts.collect::<Vec<_>>().iter().sum::<f64>()
        };
        let same = |term: &(dyn Fn(f64) -> f64 + Sync)| sum(&log_lrs.same, term) / totals.same;
        let different = |term: &(dyn Fn(f64) -> f64 + Sync)| sum(&log_lrs.different, term) / totals.different;
        Ok(Metrics {
            eer,
            cllr: (same(&|x| softplus(-x)) + different(&softplus)) / (2.0 * LN_2),
            min_cllr,
            same_below_1: same(&|x| f64::from(x < 0.0)),
            same_at_most_tenth: same(&|x| f64::from(x <= -LN_10)),
            different_above_1: different(&|x| f64::from(x > 0.0)),
            different_at_least_10: different(&|x| f64::from(x >= LN_10)),
            different_at_least_100: different(&|x| f64::from(x >= 2.0 * LN_10)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;
    use crate::testing::{classes, gaussian_scores};

    fn figures(same: &[f64], different: &[f64]) -> [f64; 3] {
        let metrics = Metrics::of(classes(same, different)).unwrap();
        [metrics.eer, metrics.cllr, metrics.min_cllr]
    }

    #[test]
    fn ties_and_infinities_have_their_exact_figures() {
        assert_eq!(figures(&[0.0, -0.0], &[0.0]), [0.5, 1.0, 1.0]);
        assert_eq!(figures(&[f64::INFINITY], &[f64::NEG_INFINITY]), [0.0, 0.0, 0.0]);
        assert_eq!(figures(&[f64::NEG_INFINITY], &[0.0]), [0.5, f64::INFINITY, 1.0]);
        // The middle pair is pooled, so the hull joins (0, ½) to (½, 0).
        let [eer, _, min_cllr] = figures(&[1.0, 3.0], &[0.0, 2.0]);
        assert_eq!([eer, min_cllr], [0.25, 0.5]);
    }

    #[test]
    fn true_log_lrs_of_gaussians_reach_their_known_figures() {
        let log_lrs =
            gaussian_scores(2.0, 50_000).map(|scores| scores.iter().map(|s| (2.0 * (s.value - 1.0)).into()).collect());
        let metrics = Metrics::of(log_lrs).unwrap();
        assert!((metrics.eer - 0.1587).abs() < 0.004 && (metrics.cllr - 0.514).abs() < 0.008, "{metrics:?}");
        assert!((0.0..0.003).contains(&(metrics.cllr - metrics.min_cllr)));
    }

    #[test]
    fn one_sided_and_undefined_sets_are_refused() {
        assert_eq!(Metrics::of(classes(&[1.0], &[])), Err(Error::OneSided("different")));
        assert_eq!(Metrics::of(classes(&[f64::NAN], &[0.0])), Err(Error::NotANumber));
    }
}
