//! One condition of a validation document: the population's own trials, and a test set's.
//!
//! The test set takes the place of a case. It is brought to the condition as the population is, but has no part in the
//! cohort, the calibration or the bounds.

use unguise_corpus::{Backgrounds, Context, Error, Result};
use unguise_evidence::allowance::Allowances;
use unguise_evidence::resampling::MIN_UNITS;
use unguise_evidence::validation::{Judged, Relation, Summary, Variant, Variants, speakers_tried};
use unguise_evidence::{Classes, LogLr};
use unguise_report::{TrialSet, ValidatedCondition, checks};

use super::Plan;
use super::groups::groups;
use crate::calibrate::{Calibration, calibrate};
use crate::estimator::Logistic;
use crate::reference::{Cell, CellId, Layout, Reference, trials};
use crate::sides::Role;
use crate::{Method, Sides};

/// A test set with more pairs of recordings than this is refused: their scores would not fit in memory.
const MAX_PAIRS: usize = 4_000_000;

/// Trials with the ratios that would be reported for them.
struct Tried {
    judged: Vec<Judged>,
    trials: Classes<usize>,
    refused: usize,
}

/// Each trial of the population, by the calibration and the bounds that lack its speakers.
fn cross_validated(layout: &Layout, calibration: &Calibration) -> Tried {
    let Calibration { validated, observations, real_share, .. } = calibration;
    let (trials, pairs) = trials(layout.own_units(), layout.id.same_day, layout.method.population);
    let variants = Variants::of(&trials, &layout.method.allowances, *real_share);
    let judge = |variant: &Variant| {
        let observation = observations.at(pairs[variant.index]);
        Judged { trial: variant.trial, weight: variant.weight, ratio: validated.held_out(variant, observation) }
    };
    Tried { judged: variants.all.iter().map(judge).collect(), trials: variants.trials, refused: 0 }
}

/// Each trial of a test set as a case, with its score as it was observed.
fn tested(layout: &Layout, calibration: &Calibration) -> Tried {
    let units = layout.own_units();
    let (trials, pairs) = trials(units, layout.id.same_day, layout.method.population);
    let weigh = |pair: &Sides<usize>| {
        let observed = &calibration.observations.case[pair.questioned * units.known.len() + pair.known];
        let is_typical = observed.whole.atypicality <= layout.method.policy.max_atypicality;
        calibration.validated.weigh(observed).ok().filter(|_| is_typical).map(|estimate| estimate.evidence.log10_lr)
    };
    let ratios = Vec::from_iter(pairs.iter().map(weigh));
    let variants = Variants::of(&trials, &Allowances::none(), 0.0);
    let judge = |variant: &Variant| Judged {
        trial: variant.trial,
        weight: variant.weight,
        ratio: ratios[variant.index].unwrap_or(LogLr::NEUTRAL),
    };
    let refused = ratios.iter().filter(|ratio| ratio.is_none()).count();
    Tried { judged: variants.all.iter().map(judge).collect(), trials: variants.trials, refused }
}

impl Tried {
    /// `layout` is that of the speakers who were tried.
    fn facts(self, layout: &Layout, plan: &Plan) -> Result<TrialSet> {
        let Tried { judged, trials, refused } = self;
        let population = layout.method.population;
        let speakers = speakers_tried(&judged);
        let too_few = || {
            let cause =
                format!("has {speakers} speakers with same-speaker trials, and {MIN_UNITS} of one sex are needed");
            Error::input(&population.name, cause)
        };
        Ok(TrialSet {
            summary: Summary::of(&judged).ok_or_else(too_few)?,
            questioned: layout.matched(Role::Questioned),
            known: layout.matched(Role::Known),
            simulated: layout.simulated().next().is_some(),
            within_days: judged
                .iter()
                .any(|one| matches!(one.trial.relation, Relation::SameDay | Relation::SameRecording)),
            trials,
            speakers,
            refused,
            groups: groups(&judged, &population.people, plan.age_bands()),
        })
    }
}

/// `test` is the `method` with the test set for its population.
pub fn condition(
    id: CellId,
    backgrounds: &Backgrounds,
    method: &Method,
    test: Option<&Method>,
    plan: &Plan,
    context: &Context,
) -> Result<ValidatedCondition> {
    let test = test.map(|test| Layout::new(&Cell::alone(id), test, &Logistic));
    let mut cell = Cell { simulates_sides: true, ..Cell::alone(id) };
    if let Some(test) = &test {
        cell.sides = test.units.map(|units| units.iter().map(|unit| unit.takes).enumerate().collect());
        let pairs = cell.sides.questioned.len() * cell.sides.known.len();
        if pairs > MAX_PAIRS {
            let cause = format!("makes {pairs} pairs, and a test set may make at most {MAX_PAIRS}");
            return Err(Error::input(&test.method.population.name, cause));
        }
    }
    let reference = Reference::new(vec![cell], Vec::new(), backgrounds.clone(), method, &Logistic, context)?;
    let calibration = calibrate(&reference, context)?.cells.remove(0);
    let layout = reference.layout(&reference.cells[0]);
    let cross_validation = cross_validated(&layout, &calibration).facts(&layout, plan)?;
    let test = test.map(|test| tested(&test, &calibration).facts(&test, plan)).transpose()?;
    let judged = test.as_ref().unwrap_or(&cross_validation);
    let of_groups = Vec::from_iter(judged.groups.iter().flat_map(|group| &group.summary));
    let checks = checks(&plan.criteria, &judged.summary, &of_groups);
    let passed = checks.iter().all(|check| check.passed);
    let clones = crate::clones::validate(&reference, context)?;
    Ok(ValidatedCondition { calibration: calibration.facts, cross_validation, test, clones, checks, passed })
}
