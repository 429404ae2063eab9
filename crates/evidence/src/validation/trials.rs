//! Calibration trials, and the weights that count each speaker and each pair of speakers once.

use std::collections::HashMap;

use crate::allowance::{Allowances, Change};
use crate::{Classes, Moments, Score, Weighted};

/// Speakers are dealt into this many folds, and a trial is scored and validated without the folds of its speakers.
pub const FOLDS: usize = 8;

pub fn fold(speaker: usize) -> usize {
    speaker % FOLDS
}

/// Every unordered pair of folds, each fold with itself included.
pub fn fold_pairs() -> Vec<[usize; 2]> {
    (0..FOLDS).flat_map(|high| (0..=high).map(move |low| [low, high])).collect()
}

/// How two recordings in a trial are related.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    DifferentSpeakers,
    DifferentDays,
    SameDay,
    SameRecording,
}

/// What comparing a questioned recording with a speaker gives, in a case and in a calibration trial alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Observation {
    pub score: Score,
    /// How much further the two lie from the population than its own recordings do, in deviations.
    pub atypicality: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trial {
    pub observation: Observation,
    /// Numbered from zero.
    pub speakers: [usize; 2],
    pub relation: Relation,
}

impl Trial {
    pub fn same(&self) -> bool {
        self.relation != Relation::DifferentSpeakers
    }

    /// The index of its folds in [`fold_pairs`].
    pub(crate) fn fold_pair(&self) -> usize {
        let [a, b] = self.speakers.map(fold);
        a.max(b) * (a.max(b) + 1) / 2 + a.min(b)
    }

    fn pair(&self) -> [usize; 2] {
        [self.speakers[0].min(self.speakers[1]), self.speakers[0].max(self.speakers[1])]
    }
}

/// One value for each weighted trial, sorted into its class.
pub(super) fn collect(trials: &[(Trial, f64)], value: impl Fn(&Trial) -> f64) -> Classes<Vec<Weighted>> {
    let mut classes = Classes::<Vec<Weighted>>::default();
    trials
        .iter()
        .for_each(|&(trial, weight)| classes.of_mut(trial.same()).push(Weighted { value: value(&trial), weight }));
    classes
}

/// Passes `share` of each trial's weight through the change, if any, that `change` gives for it.
fn spread(weighted: Vec<(Trial, f64)>, share: f64, change: impl Fn(&Trial) -> Option<Change>) -> Vec<(Trial, f64)> {
    let moments =
        collect(&weighted, |trial| trial.observation.score.0).map(|scores| Moments::of(scores.iter().copied()));
    let mut spread = Vec::with_capacity(weighted.len());
    for (trial, weight) in weighted {
        let Some(change) = change(&trial) else {
            spread.push((trial, weight));
            continue;
        };
        let scores = change.apply(trial.observation.score, &moments);
        let moved = |score| Trial { observation: Observation { score, ..trial.observation }, ..trial };
        spread.extend(scores.map(|score| (moved(score), share * weight / scores.len() as f64)));
        spread.extend((share < 1.0).then_some((trial, (1.0 - share) * weight)));
    }
    spread
}

/// Gives each pair of speakers a total weight of 1, spreads trials within one day over other days, and treats
/// `real_share` of each same-speaker trial as a person's own change of voice rather than a simulated one.
pub(super) fn weigh(trials: &[Trial], allowances: &Allowances, real_share: f64) -> Vec<(Trial, f64)> {
    let mut counts: HashMap<[usize; 2], f64> = HashMap::new();
    trials.iter().for_each(|trial| *counts.entry(trial.pair()).or_default() += 1.0);
    let weighted = trials.iter().map(|&trial| (trial, 1.0 / counts[&trial.pair()])).collect();
    let across_days = spread(weighted, 1.0, |trial| match trial.relation {
        Relation::SameDay => Some(allowances.same_day),
        Relation::SameRecording => Some(allowances.same_recording),
        Relation::DifferentSpeakers | Relation::DifferentDays => None,
    });
    spread(across_days, real_share, |trial| (trial.same() && real_share > 0.0).then_some(allowances.real_voice))
}
