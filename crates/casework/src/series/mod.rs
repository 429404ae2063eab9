//! Several calls that are taken to be one person's, to one ratio for each suspect.
//!
//! Call c may be in the voices v, each with a probability P and a calibration of its own. The pooled score is
//!
//! ```text
//! s = mean over c of  ln Σ_v P(v | c) · LR_v(score of c under v)
//! ```
//!
//! with each LR_v as its calibration gives it before any bound, so that a call counts by what its conditions can show.
//! The calls share a speaker, a suspect's recording and a population, so their errors go together, and s is a score
//! and no ratio. It is calibrated and validated like any other, on the population's speakers pooled in the same way.

mod calibration;
mod pooling;
mod trials;

use std::collections::{BTreeMap, BTreeSet};

use unguise_corpus::{Clip, Context, Error, Result, without_copies};
use unguise_evidence::validation::{Validated, Validation};
use unguise_report::{Caller, Comparison, Estimator, Outcome, Pooled, Refusal, Series, phrase};

use crate::describe::Described;
use crate::weigh::Weighing;
use crate::{Method, Request, Sides};
use calibration::Plan;

/// Fails if a `request` for a series cannot be met.
pub fn check(request: &Request, method: &Method) -> Result<()> {
    if request.series && (request.clone_possible || method.population.has_clones()) {
        let cause = "a series is not weighed against a clone of the suspect";
        return Err(Error::Request(format!("{cause}\n  compare the calls singly, or leave the clones out")));
    }
    if request.series && request.estimator != Estimator::Logistic {
        let cause = "the 2004 estimator cannot pool a series of calls\n  use the logistic estimator";
        return Err(Error::Request(cause.into()));
    }
    let grouped = request.questioned.iter().any(|call| call.label("group").is_some());
    match request.questioned.iter().find(|call| call.label("group").is_none()).filter(|_| request.series && grouped) {
        Some(call) => Err(call.error("has no `group`, though other calls have\n  give every call its group, or none")),
        None => Ok(()),
    }
}

/// All the calls are one person's, unless they are divided by their `group`.
fn callers(request: &Request) -> Vec<Caller> {
    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    for (index, call) in request.questioned.iter().enumerate() {
        groups.entry(call.label("group")).or_default().push(index);
    }
    let mut callers =
        Vec::from_iter(groups.into_iter().map(|(group, calls)| Caller { group: group.map(String::from), calls }));
    callers.sort_by_key(|caller| caller.calls[0]);
    callers
}

/// A caller's admitted calls with each utterance once, in an order set by their content.
fn distinct(caller: &Caller, described: &[Described]) -> Result<Vec<usize>> {
    let admitted = Vec::from_iter(caller.calls.iter().copied().filter(|&call| described[call].side.refusal.is_none()));
    let clip = |call: usize| &described[call].side.clips[0];
    let (kept, _) = without_copies(admitted.iter().map(|&call| clip(call).clone()).collect(), |_| String::new())?;
    let call = |kept: &Clip| admitted.iter().copied().find(|&call| clip(call).recording == kept.recording);
    Ok(kept.iter().filter_map(call).collect())
}

/// One caller against one suspect.
struct Pooling<'a> {
    caller: usize,
    suspect: usize,
    /// The single comparisons that are pooled. If none could be weighed, there are none.
    singles: Vec<&'a Comparison>,
}

fn pair(single: &Comparison) -> Sides<usize> {
    Sides { questioned: single.questioned, known: single.suspect }
}

impl Pooling<'_> {
    /// A mean would let a call that is the suspect's carry one that is not, so calls must not contradict each other.
    fn discord(&self, weighing: &Weighing) -> Option<Refusal> {
        let least = weighing.reference.method.policy.discord_ratio.log10();
        let furthest = |sign: f64| {
            let ratios = self.singles.iter().filter_map(|one| Some((one.questioned, one.outcome.log10_lr()?)));
            let (call, ratio) = ratios.max_by(|a, b| (sign * a.1.log10()).total_cmp(&(sign * b.1.log10())))?;
            (sign * ratio.log10() >= least).then(|| weighing.sides.questioned[call].side.name.clone())
        };
        let reason = phrase!("series-discord", supporting = furthest(1.0)?, opposing = furthest(-1.0)?);
        Some(Refusal::new(reason, phrase!("series-discord-remedy")))
    }

    fn outcome(&self, validated: &Validated, calibration: usize, weighing: &Weighing) -> Result<Outcome> {
        let observed = pooling::of_case(&Vec::from_iter(self.singles.iter().map(|one| pair(one))), weighing);
        let estimate =
            validated.weigh(&observed).map_err(|cause| crate::calibrate::failure(cause, weighing.reference.method))?;
        let evidence = estimate.finish(validated.validation.performance.bounds);
        let verbal = weighing.scale.describe(evidence.log10_lr);
        Ok(Outcome::Weighed { evidence, verbal, calibration, hypotheses: Vec::new() })
    }
}

/// Pools the calls, if the `request` asks for that. `singles` has every call against every suspect, row by row.
pub fn pool(
    request: &Request,
    singles: &[Comparison],
    weighing: &Weighing,
    context: &Context,
) -> Result<Option<Series>> {
    if !request.series {
        return Ok(None);
    }
    let callers = callers(request);
    let suspects = weighing.sides.known.len();
    let mut poolings = Vec::new();
    for (index, caller) in callers.iter().enumerate() {
        let calls = distinct(caller, &weighing.sides.questioned)?;
        poolings.extend((0..suspects).map(|suspect| {
            let own = calls.iter().map(|call| &singles[call * suspects + suspect]);
            Pooling { caller: index, suspect, singles: own.filter(|one| one.weighed().is_some()).collect() }
        }));
    }
    let plan = |pooling: &Pooling| Plan::of(pooling.singles.iter().map(|one| pair(one)), weighing);
    let plans = Vec::from_iter(BTreeSet::from_iter(poolings.iter().filter(|one| one.singles.len() > 1).map(plan)));
    let validated = context.map("calibrating the series", &plans, |plan| plan.validated(weighing))?;
    let mut validations = Vec::from_iter(validated.iter().map(|one| one.validation.clone()));
    let mut comparisons = Vec::new();
    for pooling in &poolings {
        let outcome = match (&pooling.singles[..], pooling.discord(weighing)) {
            (_, Some(refusal)) => Outcome::Refused { refusal },
            ([], _) => singles[callers[pooling.caller].calls[0] * suspects + pooling.suspect].outcome.clone(),
            ([only], _) => alone(only, &mut validations, weighing),
            _ => {
                let index = plans.binary_search(&plan(pooling)).expect("it was planned");
                pooling.outcome(&validated[index], index, weighing)?
            }
        };
        let mut calls = Vec::from_iter(pooling.singles.iter().map(|one| one.questioned));
        calls.sort_unstable();
        let comparison =
            Comparison { questioned: pooling.caller, outcome, sensitivity: None, ..singles[pooling.suspect].clone() };
        comparisons.push(Pooled { comparison, calls });
    }
    Ok(Some(Series { callers, validations, comparisons }))
}

/// A series of one call has that call's ratio and validation.
fn alone(single: &Comparison, validations: &mut Vec<Validation>, weighing: &Weighing) -> Outcome {
    let mut outcome = single.outcome.clone();
    if let Outcome::Weighed { calibration, hypotheses, .. } = &mut outcome {
        let cells = weighing.calibrations.cells.iter().map(|cell| &cell.facts);
        let mut all = cells.chain(weighing.calibrations.mixtures.iter().map(|mixture| &mixture.facts));
        let own = &all.nth(*calibration).expect("the call was weighed by it").validation;
        *calibration = validations.iter().position(|one| one == own).unwrap_or_else(|| {
            validations.push(own.clone());
            validations.len() - 1
        });
        hypotheses.clear();
    }
    outcome
}
