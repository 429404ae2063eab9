//! What validated ratios show: how often they mislead, and how far they may go.

use serde::{Deserialize, Serialize};

use super::trials::{FOLDS, Trial, fold, fold_pair, fold_pairs};
use crate::calibration::Bounds;
use crate::curves::quantiles;
use crate::metrics::Metrics;
use crate::{Classes, LogLr, Result, Weighted};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Performance {
    /// Of the ratios as they would be reported, except that `eer` and `min_cllr` are of the unbounded ones.
    #[serde(flatten)]
    pub metrics: Metrics,
    pub bounds: Bounds,
    /// Quantiles of the reported log10 LRs.
    pub tippett: Classes<Vec<f64>>,
}

/// The ratio that a trial gets as a case, before any bounds, from a calibration without its speakers.
#[derive(Clone, Copy)]
pub struct Judged {
    pub trial: Trial,
    pub weight: f64,
    pub ratio: LogLr,
}

/// The bounds of some validated ratios.
#[derive(Clone)]
pub struct Limits {
    pub bounds: Bounds,
    /// Without each of the [`fold_pairs`].
    held_out: Vec<Bounds>,
}

pub(super) fn classes<'a>(
    judged: impl Iterator<Item = &'a Judged>,
    ratio: impl Fn(&Judged) -> LogLr,
) -> Classes<Vec<Weighted>> {
    let mut classes = Classes::<Vec<Weighted>>::default();
    judged
        .for_each(|one| classes.of_mut(one.trial.same()).push(Weighted { value: ratio(one).ln(), weight: one.weight }));
    classes
}

impl Limits {
    /// The bounds for a trial of these `speakers`, found without them.
    pub(super) fn without(&self, speakers: [usize; 2]) -> Bounds {
        self.held_out[fold_pair(speakers)]
    }

    /// The bounds for a case, had the population lacked each fold.
    pub fn without_each_fold(&self) -> [Bounds; FOLDS] {
        std::array::from_fn(|fold| self.held_out[fold_pair([fold; 2])])
    }
}

impl Performance {
    /// `finish` is what is done to a ratio after its bounds. A trial's own bounds are found without its speakers.
    pub fn of(mut judged: Vec<Judged>, finish: impl Fn(LogLr) -> LogLr) -> Result<(Self, Limits)> {
        judged.sort_by(|a, b| a.ratio.0.total_cmp(&b.ratio.0));
        let without = |folds: &[usize]| {
            let kept =
                judged.iter().filter(|one| !one.trial.speakers.iter().any(|&speaker| folds.contains(&fold(speaker))));
            Bounds::of_sorted(classes(kept, |one| one.ratio))
        };
        let limits =
            Limits { bounds: without(&[]), held_out: fold_pairs().iter().map(|folds| without(folds)).collect() };
        let ranked = Metrics::of(classes(judged.iter(), |one| one.ratio))?;
        let mut reported = classes(judged.iter(), |one| finish(limits.without(one.trial.speakers).apply(one.ratio)));
        reported.sort();
        let tippett =
            quantiles(&reported).map(|values| values.iter().map(|value| value / std::f64::consts::LN_10).collect());
        let metrics = Metrics { eer: ranked.eer, min_cllr: ranked.min_cllr, ..Metrics::of(reported)? };
        Ok((Performance { metrics, bounds: limits.bounds, tippett }, limits))
    }
}
