//! What a validation document states of some ratios whose answers are known.
//!
//! The interval of the Cllr is a bootstrap over speakers, since trials that share a speaker are not independent. A draw
//! takes speaker i m_i times, so his same-speaker trials count m_i times, and those against speaker j m_i · m_j times.
//! The ratios are held as they are: it shows the effect of who was tested, not of who was calibrated on.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::{LN_2, LN_10};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::Serialize;

use super::performance::{Judged, classes};
use crate::curves::{CrossEntropy, cross_entropies, quantiles};
use crate::metrics::{Metrics, Ranked};
use crate::resampling::MIN_UNITS;
use crate::sigmoid::softplus;
use crate::{Classes, Weighted};

const DRAWS: usize = 1_000;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// Unlike a calibration's, its `eer` and `min_cllr` too are of the ratios as they are reported.
    #[serde(flatten)]
    pub metrics: Metrics,
    /// The middle 95 % of the draws.
    pub cllr_interval: [f64; 2],
    /// Quantiles of the log10 ratios.
    pub tippett: Classes<Vec<f64>>,
    pub cross_entropies: Vec<CrossEntropy>,
}

/// The weight of the trials of each pair of speakers, and their cost in all as its value. Speakers are numbered anew.
struct Costs {
    speakers: usize,
    pairs: Vec<([usize; 2], Weighted)>,
}

impl Costs {
    fn of(judged: &[Judged]) -> Self {
        let speakers = Vec::from_iter(BTreeSet::from_iter(judged.iter().flat_map(|one| one.trial.speakers)));
        let mut pairs = BTreeMap::new();
        for one in judged {
            let pair = one.trial.speakers.map(|speaker| speakers.partition_point(|&other| other < speaker));
            let sum = pairs.entry(pair).or_insert(Weighted { value: 0.0, weight: 0.0 });
            sum.value += one.weight * softplus(if one.trial.same() { -one.ratio.ln() } else { one.ratio.ln() });
            sum.weight += one.weight;
        }
        Costs { speakers: speakers.len(), pairs: Vec::from_iter(pairs) }
    }

    /// The Cllr of one draw of the speakers, if it has trials of both kinds.
    fn draw(&self, seed: usize) -> Option<f64> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed as u64);
        let mut times = vec![0.0; self.speakers];
        (0..self.speakers).for_each(|_| times[rng.random_range(0..self.speakers)] += 1.0);
        let mut costs = Classes::<f64>::default();
        let mut weights = Classes::<f64>::default();
        for &([a, b], sum) in &self.pairs {
            let times = if a == b { times[a] } else { times[a] * times[b] };
            *costs.of_mut(a == b) += times * sum.value;
            *weights.of_mut(a == b) += times * sum.weight;
        }
        let cllr = (costs.same / weights.same + costs.different / weights.different) / (2.0 * LN_2);
        cllr.is_finite().then_some(cllr)
    }

    fn interval(&self) -> Option<[f64; 2]> {
        let mut draws: Vec<f64> = (0..DRAWS).into_par_iter().filter_map(|seed| self.draw(seed)).collect();
        draws.sort_by(f64::total_cmp);
        let tail = draws.len() / 40;
        Some([*draws.get(tail)?, draws[draws.len() - 1 - tail]])
    }
}

/// How many speakers have same-speaker trials.
pub fn speakers_tried(judged: &[Judged]) -> usize {
    BTreeSet::from_iter(judged.iter().filter(|one| one.trial.same()).map(|one| one.trial.speakers[0])).len()
}

impl Summary {
    /// `None` if too few speakers have same-speaker trials to show anything, or there are no others.
    pub fn of(judged: &[Judged]) -> Option<Self> {
        let ranked = Ranked::new(classes(judged.iter(), |one| one.ratio)).ok();
        let ranked = ranked.filter(|_| speakers_tried(judged) >= MIN_UNITS)?;
        Some(Summary {
            metrics: ranked.metrics(),
            cllr_interval: Costs::of(judged).interval()?,
            tippett: quantiles(&ranked.sorted).map(|values| values.iter().map(|value| value / LN_10).collect()),
            cross_entropies: cross_entropies(&ranked),
        })
    }
}
