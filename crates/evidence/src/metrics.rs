//! How good a set of log likelihood ratios is (Brümmer and du Preez 2006).

use std::f64::consts::{LN_2, LN_10};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::hull::{Hull, detection_cost};
use crate::sigmoid::with_softplus;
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

/// The sum of a function of fixed shards, so that its bits do not depend on the threads.
fn sum<T: Sync>(items: &[T], of_shard: impl Fn(&[T]) -> f64 + Sync + Send) -> f64 {
    items.par_chunks(1 << 16).map(of_shard).collect::<Vec<_>>().iter().sum()
}

fn weight(values: &[Weighted]) -> f64 {
    sum(values, |shard| shard.iter().map(|x| x.weight).sum())
}

/// The weighted sum of ln(1 + e^logit).
fn cost<T: Copy + Into<Weighted> + Sync>(values: &[T], logit: impl Fn(f64) -> f64 + Sync + Send) -> f64 {
    sum(values, |shard| {
        let mut total = 0.0;
        with_softplus(shard, |&x| logit(x.into().value), |&x, cost| total += x.into().weight * cost);
        total
    })
}

/// The Cllr of natural-log likelihood ratios, which need no order. Both classes must be there.
pub fn cllr(log_lrs: &Classes<Vec<f64>>) -> f64 {
    let same = cost(&log_lrs.same, |x| -x) / log_lrs.same.len() as f64;
    (same + cost(&log_lrs.different, |x| x) / log_lrs.different.len() as f64) / (2.0 * LN_2)
}

/// Natural-log likelihood ratios of both classes, in order.
pub struct Ranked {
    pub sorted: Classes<Vec<Weighted>>,
    pub hull: Hull,
    totals: Classes<f64>,
}

impl Ranked {
    pub fn new(mut sorted: Classes<Vec<Weighted>>) -> Result<Self> {
        sorted.check()?;
        sorted.sort();
        Ok(Ranked { hull: Hull::of(&sorted), totals: sorted.weights(), sorted })
    }

    /// With the `hull` of the trials that its values stand for.
    pub fn with_hull(self, hull: Hull) -> Self {
        Ranked { hull, ..self }
    }

    /// The share of the same-speaker trials that are `low`.
    fn same(&self, low: impl Fn(f64) -> bool) -> f64 {
        let values = &self.sorted.same;
        weight(&values[..values.partition_point(|x| low(x.value))]) / self.totals.same + 0.0
    }

    /// The share of the different-speaker trials that are `high`.
    fn different(&self, high: impl Fn(f64) -> bool) -> f64 {
        let values = &self.sorted.different;
        weight(&values[values.partition_point(|x| !high(x.value))..]) / self.totals.different + 0.0
    }

    /// The empirical cross-entropy, in bits. At a prior of ½ it is the Cllr.
    pub fn cross_entropy(&self, prior: f64) -> f64 {
        let odds = (prior / (1.0 - prior)).ln();
        let same = cost(&self.sorted.same, |x| -x - odds) / self.totals.same;
        (prior * same + (1.0 - prior) * cost(&self.sorted.different, |x| x + odds) / self.totals.different) / LN_2
    }

    /// The normalised detection cost at the threshold that the prior asks of calibrated ratios.
    pub fn actual_dcf(&self, prior: f64) -> f64 {
        let threshold = ((1.0 - prior) / prior).ln();
        detection_cost(prior, self.same(|x| x < threshold), self.different(|x| x >= threshold))
    }

    pub fn metrics(&self) -> Metrics {
        Metrics {
            eer: self.hull.eer(),
            cllr: self.cross_entropy(0.5),
            min_cllr: self.hull.cross_entropy(0.5) + 0.0,
            same_below_1: self.same(|x| x < 0.0),
            same_at_most_tenth: self.same(|x| x <= -LN_10),
            different_above_1: self.different(|x| x > 0.0),
            different_at_least_10: self.different(|x| x >= LN_10),
            different_at_least_100: self.different(|x| x >= 2.0 * LN_10),
        }
    }
}

impl Metrics {
    /// The figures of natural-log likelihood ratios.
    pub fn of(log_lrs: Classes<Vec<Weighted>>) -> Result<Self> {
        Ranked::new(log_lrs).map(|ranked| ranked.metrics())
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
