//! Pool-adjacent-violators, and all that follows from it.
//!
//! It groups sorted values into runs whose share of same-speaker trials rises. The runs are the segments of the
//! ROC's convex hull, which give the EER and the least cost, and their shares are the best monotone calibration.

use crate::{Classes, Weighted};

/// The trials whose values lie from `low` to `high`.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub low: f64,
    pub high: f64,
    /// Of each class's weight.
    pub shares: Classes<f64>,
}

/// The runs, lowest values first. Ties always share a run.
pub struct Hull(pub Vec<Run>);

/// The costs of a miss and of a false alarm at a prior, in units of the cost of deciding without evidence.
pub(crate) fn detection_cost(prior: f64, miss: f64, false_alarm: f64) -> f64 {
    (prior * miss + (1.0 - prior) * false_alarm) / prior.min(1.0 - prior)
}

/// Takes the values at the start that pass `test`, and gives their weight and the last of them.
fn take(values: &mut &[Weighted], test: impl Fn(f64) -> bool) -> (f64, Option<f64>) {
    let (taken, rest) = values.split_at(values.iter().take_while(|x| test(x.value)).count());
    *values = rest;
    (taken.iter().map(|x| x.weight).sum(), taken.last().map(|last| last.value))
}

impl Hull {
    /// `sorted` must hold no NaN.
    pub fn of(sorted: &Classes<Vec<Weighted>>) -> Self {
        let (mut same, mut different, mut runs) = (&sorted.same[..], &sorted.different[..], Vec::<Run>::new());
        while let Some(low) = same.first().into_iter().chain(different.first()).map(|next| next.value).reduce(f64::min)
        {
            // Neighbours of one class would be pooled anyway, so they go in together.
            let [next_same, next_different] = [same, different].map(|values| values.first().map(|first| first.value));
            let inside = |other: Option<f64>| move |value: f64| value == low || other.is_none_or(|other| value < other);
            let (ours, theirs) = (take(&mut same, inside(next_different)), take(&mut different, inside(next_same)));
            let mut run = Run {
                low,
                high: ours.1.or(theirs.1).unwrap_or(low),
                shares: Classes { same: ours.0, different: theirs.0 },
            };
            if ours.0 + theirs.0 == 0.0 {
                continue;
            }
            while let Some(last) =
                runs.pop_if(|last| last.shares.same * run.shares.different >= run.shares.same * last.shares.different)
            {
                run.low = last.low;
                run.shares = Classes {
                    same: run.shares.same + last.shares.same,
                    different: run.shares.different + last.shares.different,
                };
            }
            runs.push(run);
        }
        let [same, different] =
            [true, false].map(|class| runs.iter_mut().map(|run| *run.shares.of_mut(class)).sum::<f64>());
        runs.iter_mut().for_each(|run| {
            run.shares = Classes { same: run.shares.same / same, different: run.shares.different / different }
        });
        Hull(runs)
    }

    /// The rates of misses and of false alarms at each corner, as the threshold rises.
    pub fn corners(&self) -> impl Iterator<Item = (f64, f64)> {
        let after = self.0.iter().scan((0.0, 1.0), |rates, run| {
            *rates = (rates.0 + run.shares.same, (rates.1 - run.shares.different).max(0.0));
            Some(*rates)
        });
        [(0.0, 1.0)].into_iter().chain(after)
    }

    pub fn eer(&self) -> f64 {
        let crossing = self.corners().zip(&self.0).take_while(|((miss, false_alarm), _)| miss < false_alarm).last();
        crossing.map_or(0.0, |((miss, false_alarm), Run { shares, .. })| {
            miss + shares.same * (false_alarm - miss) / (shares.same + shares.different)
        })
    }

    /// The empirical cross-entropy, in bits, of the best monotone calibration. At a prior of ½ it is the minimum Cllr.
    pub fn cross_entropy(&self, prior: f64) -> f64 {
        let term = |run: &Run| {
            let (same, different) = (prior * run.shares.same, (1.0 - prior) * run.shares.different);
            if same > 0.0 && different > 0.0 {
                same * (different / same).ln_1p() + different * (same / different).ln_1p()
            } else {
                0.0
            }
        };
        self.0.iter().map(term).sum::<f64>() / std::f64::consts::LN_2
    }

    /// The normalised detection cost at the best threshold.
    pub fn min_dcf(&self, prior: f64) -> f64 {
        self.corners().map(|(miss, false_alarm)| detection_cost(prior, miss, false_alarm)).fold(f64::MAX, f64::min)
    }
}
