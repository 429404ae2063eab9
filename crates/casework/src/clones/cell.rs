//! The second ratio in one cell: its guard, its calibration, and the spoofed trials' figures.

use rayon::prelude::*;
use unguise_corpus::{Context, Result};
use unguise_evidence::validation::{Evidence, Observed};
use unguise_evidence::{LogLr, Score};
use unguise_report::{CloneCalibrated, Guard, Spoofed};
use unguise_systems::installed::clone_detector::CloneDetector;

use super::hearing::Hearing;
use super::model::Model;
use super::rows::{Row, clones, equal_error_rate};
use super::trials::{CloneTrial, clone_trials, share_at_least_10, speaker_eer, variants};
use crate::calibrate::{Calibration, failure};
use crate::estimator::Logistic;
use crate::reference::{Cell, Reference};
use crate::{Policy, Sides};

pub struct CloneCell {
    pub facts: CloneCalibrated,
    /// Of each questioned side of the cell against each suspect, row by row.
    pub evidence: Vec<Evidence>,
}

/// A ratio of 1, which is all that a population supports when its guard fails.
fn held(observed: &Observed) -> Evidence {
    Evidence {
        log10_lr: LogLr::NEUTRAL,
        log10_lr_unbounded: LogLr::NEUTRAL,
        interval: None,
        bounded: false,
        score: Score(0.0),
        atypicality: observed.whole.atypicality,
        mismatch_chance: 0.0,
    }
}

/// Whether the voice tells a generator's clones from real speech, and clearly better than their pauses do.
fn is_distinct(spoofed: &Spoofed, policy: &Policy) -> bool {
    spoofed.realness_eer.is_some_and(|eer| eer < policy.distinct_share * spoofed.pause_eer.unwrap_or(0.5))
}

fn of_generator(trials: &[CloneTrial], generator: usize) -> Vec<CloneTrial> {
    trials.iter().copied().filter(|one| one.generator == Some(generator)).collect()
}

/// What each generator's clones do to the first ratio, whose calibration this is.
fn spoofed(trials: &[CloneTrial], first: &Calibration, hearing: &Hearing, reference: &Reference) -> Vec<Spoofed> {
    let describe = |(index, (generator, speakers))| {
        let own = of_generator(trials, index);
        let variants = variants(&own).all;
        let ratio = |trial: usize| first.validated.of_trial(&variants[trial], own[trial].speaker_score);
        Spoofed {
            generator,
            speakers,
            trials: own.len(),
            speaker_eer: speaker_eer(trials, index),
            pause_eer: hearing.pause_eers.get(index).copied(),
            first_at_least_10: share_at_least_10(&own, ratio),
            ..Default::default()
        }
    };
    reference.method.population.generators().into_iter().enumerate().map(describe).collect()
}

impl CloneCell {
    /// For the cell of the `first` ratio's reference that has the index `beside`.
    pub fn of(beside: usize, first: &Reference, detector: Option<&CloneDetector>, context: &Context) -> Result<Self> {
        let method = first.method;
        let Cell { id, sides, simulates_sides, .. } = &first.cells[beside];
        // A test set is no case, and gets no second ratio.
        let sides = if *simulates_sides { &Sides::default() } else { sides };
        let clones = clones(method.population, id.settings.questioned);
        let guests = Sides { questioned: clones.iter().map(|row| row.unit).collect(), known: Vec::new() };
        let cell = Cell { sides: sides.clone(), guests, ..Cell::alone(*id) };
        let reference = &Reference::new(vec![cell], Vec::new(), first.backgrounds.clone(), method, &Logistic, context)?;
        let calibration = &Calibration::of(&reference.cells[0], reference)?;
        let layout = &reference.layout(&reference.cells[0]);
        let mut rows = Vec::from_iter(layout.units.questioned.iter().map(|&unit| Row { unit, generator: None }));
        let first_clone = layout.own_units().questioned.len();
        let first_of_case = first_clone + clones.len();
        rows[first_clone..first_of_case].copy_from_slice(&clones);
        let trials = &clone_trials(&rows, layout, calibration);

        let hearing = Hearing::of(*id, reference, context)?;
        let mut cell = CloneCell {
            facts: CloneCalibrated {
                beside,
                floor_db: method.population.has_audio().then_some(hearing.chain.floor_db),
                guard: Guard::Pauses,
                spoofed: spoofed(trials, calibration, &hearing, reference),
                weights: None,
                validation: None,
            },
            evidence: calibration.observations.case.iter().map(held).collect(),
        };
        if hearing.pauses_tell() {
            return Ok(cell);
        }
        let voices = &hearing.voices(&rows, detector, context)?;
        let facts = &mut cell.facts;
        for (generator, spoofed) in facts.spoofed.iter_mut().enumerate() {
            let listeners = voices.own.iter().chain(&voices.detector);
            spoofed.realness_eer = listeners.map(|heard| equal_error_rate(&rows, heard, generator)).reduce(f64::min);
        }
        if !facts.spoofed.iter().any(|one| is_distinct(one, &method.policy)) {
            facts.guard = Guard::Indistinct;
            return Ok(cell);
        }

        let fit = |without| Model::fit(&rows, voices, trials, without, method);
        let model = fit(None).map_err(|cause| failure(cause, method))?;
        let has_others = facts.spoofed.len() > 1;
        facts.spoofed.par_iter_mut().enumerate().for_each(|(generator, spoofed)| {
            let own = of_generator(trials, generator);
            let unseen = has_others.then(|| fit(Some(generator)).ok()).flatten();
            spoofed.second_at_least_10 = Some(model.share_at_least_10(&own));
            spoofed.unseen_at_least_10 = unseen.map(|model| model.share_at_least_10(&own));
        });
        facts.guard = if method.population.has_audio() { Guard::Passed } else { Guard::Unchecked };
        facts.weights = Some(model.weights(detector.is_some()));
        facts.validation = Some(model.validated.validation.clone());
        let weigh = |(place, observed)| model.weigh(first_of_case + place / sides.known.len(), observed);
        let evidence = calibration.observations.case.par_iter().enumerate().map(weigh);
        cell.evidence = evidence.collect::<std::result::Result<_, _>>().map_err(|cause| failure(cause, method))?;
        Ok(cell)
    }
}
