//! The trials of the second ratio: a speaker's real speech, and clones of that speaker, against the same enrolments.

use std::collections::{BTreeMap, BTreeSet};

use unguise_evidence::allowance::Allowances;
use unguise_evidence::metrics::Metrics;
use unguise_evidence::validation::{Observation, Relation, Trial, Variants};
use unguise_evidence::{Classes, LogLr, Moments, Score, Weighted};

use super::rows::Row;
use crate::Sides;
use crate::calibrate::Calibration;
use crate::reference::{Layout, trials};

#[derive(Clone, Copy)]
pub struct CloneTrial {
    pub speaker: usize,
    /// Of its questioned recording, and of its enrolment.
    pub row: usize,
    column: usize,
    /// Absent for real speech.
    pub generator: Option<usize>,
    /// Its part of its speaker's trials by that generator, or of its speaker's real ones.
    pub weight: f64,
    /// With the allowances of the first ratio for real speech, and with none for a clone.
    pub speaker_score: Observation,
}

impl CloneTrial {
    pub fn trial(&self) -> Trial {
        let relation = if self.generator.is_none() { Relation::SameSpeaker } else { Relation::DifferentSpeakers };
        Trial { speakers: [self.speaker; 2], relation }
    }
}

/// The `rows` are those of the `layout`, whose first ratio has this `calibration`.
pub fn clone_trials(rows: &[Row], layout: &Layout, calibration: &Calibration) -> Vec<CloneTrial> {
    let method = layout.method;
    let observations = &calibration.observations;
    let (own, pairs) = trials(layout.own_units(), layout.id.same_day, method.population);
    let variants = Variants::of(&own, &method.allowances, calibration.real_share).all;
    let observation = |index: usize| observations.at(pairs[index]);
    let mut scores = Classes::<Vec<Weighted>>::default();
    for one in &variants {
        scores.of_mut(one.trial.same()).push(Weighted { value: observation(one.index).score.0, weight: one.weight });
    }
    let moments = scores.map(|scores| Moments::of(scores.iter().copied()));
    let mut all = Vec::from_iter(variants.iter().filter(|one| one.trial.same()).map(|one| {
        let observation = observation(one.index);
        CloneTrial {
            speaker: one.trial.speakers[0],
            row: pairs[one.index].questioned,
            column: pairs[one.index].known,
            generator: None,
            weight: one.weight,
            speaker_score: Observation { score: one.score(observation.score, &moments), ..observation },
        }
    }));
    let mut cloned = BTreeMap::<_, Vec<_>>::new();
    for (row, Row { unit, generator }) in rows.iter().enumerate().filter(|(_, row)| row.generator.is_some()) {
        for (column, known) in layout.own_units().known.iter().enumerate() {
            if let Some(speaker) = known.speaker.filter(|_| known.speaker == unit.speaker) {
                cloned.entry((speaker, *generator)).or_default().push((row, column));
            }
        }
    }
    for ((speaker, generator), own) in cloned {
        let weight = 1.0 / own.len() as f64;
        all.extend(own.into_iter().map(|(row, column)| CloneTrial {
            speaker,
            row,
            column,
            generator,
            weight,
            speaker_score: observations.at(Sides { questioned: row, known: column }),
        }));
    }
    all
}

/// The `trials` as validation takes them. Each speaker counts once as real and once as cloned.
pub fn variants(trials: &[CloneTrial]) -> Variants {
    let class = |one: &CloneTrial| (one.speaker, one.generator.is_none());
    let mut totals = BTreeMap::<_, f64>::new();
    trials.iter().for_each(|one| *totals.entry(class(one)).or_default() += one.weight);
    let mut variants = Variants::of(&Vec::from_iter(trials.iter().map(CloneTrial::trial)), &Allowances::none(), 0.0);
    variants.all.iter_mut().zip(trials).for_each(|(variant, one)| variant.weight = one.weight / totals[&class(one)]);
    // An allowance spreads one real trial over several.
    let real = trials.iter().filter(|one| one.generator.is_none());
    variants.trials.same = BTreeSet::from_iter(real.map(|one| (one.row, one.column))).len();
    variants
}

/// The share of some `trials` whose ratio is 10 or more. `ratio` is given each one's index.
pub fn share_at_least_10(trials: &[CloneTrial], ratio: impl Fn(usize) -> LogLr) -> f64 {
    let reaches = |(index, one): (usize, &CloneTrial)| Weighted {
        value: f64::from(ratio(index).log10() >= 1.0),
        weight: one.weight,
    };
    Moments::of(Vec::from_iter(trials.iter().enumerate().map(reaches)).into_iter()).mean
}

/// The equal error rate of the speaker score, between real speech and one generator's clones.
pub fn speaker_eer(trials: &[CloneTrial], generator: usize) -> f64 {
    let mut scores = Classes::<Vec<Weighted>>::default();
    for one in trials.iter().filter(|one| one.generator.is_none_or(|own| own == generator)) {
        let Score(value) = one.speaker_score.score;
        scores.of_mut(one.generator.is_none()).push(Weighted { value, weight: one.weight });
    }
    Metrics::of(scores).map_or(0.5, |metrics| metrics.eer)
}
