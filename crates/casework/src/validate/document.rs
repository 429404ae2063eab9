//! A validation document: every condition of a plan, held against its criteria.

use std::collections::BTreeSet;

use unguise_corpus::{Backgrounds, Context, Error, Result};
use unguise_report::{Cover, Refusal, ValidationDocument};

use super::condition::condition;
use super::{Plan, Scenario};
use crate::findings::with_a_share;
use crate::reference::CellId;
use crate::{Method, Population, PopulationChoice, Setting, Sides, SystemChoice};

/// Fails unless the `test` set's speakers and speech are others than the population's, as far as that can be seen.
fn check_apart(test: &Population, method: &Method) -> Result<()> {
    if test.people.is_empty() {
        return Err(Error::input(&test.name, "has no speaker with enough speech"));
    }
    let names = BTreeSet::from_iter(method.population.recordings().filter_map(|one| one.label("speaker")));
    for clip in test.clips() {
        if let Some(&copy) = method.in_population.of(clip).first() {
            let copy = method.population.clips()[copy].recording.id();
            let cause = format!("holds the same speech as \"{copy}\" of the population\n  test on other speakers");
            return Err(clip.recording.error(cause));
        }
        if let Some(name) = clip.recording.label("speaker").filter(|name| names.contains(name)) {
            let remedy = "test on other speakers, and give different people different names";
            return Err(clip
                .recording
                .error(format!("is of speaker \"{name}\", who is in the population too\n  {remedy}")));
        }
    }
    Ok(())
}

/// The cell for a `scenario`. As in a case, the narrower band of the two sets holds for both.
fn cell(
    scenario: &Scenario,
    backgrounds: &mut Backgrounds,
    method: &Method,
    test: Option<&Method>,
    context: &Context,
) -> Result<CellId> {
    let settings = scenario.sides.map(|side| {
        let own = side.setting(backgrounds, method, context)?;
        let Some(test) = test else { return Ok(own) };
        let theirs = side.setting(backgrounds, test, context)?;
        Ok::<_, Error>(Setting { line: own.line.max(theirs.line), speech_s: own.speech_s.or(theirs.speech_s), ..own })
    });
    Ok(CellId { settings: settings.transpose()?, same_day: scenario.same_day })
}

/// The document, or why the population can give none.
pub fn document(
    population: &PopulationChoice,
    system: &SystemChoice,
    plan: &Plan,
    cover: Cover,
    context: &Context,
) -> Result<std::result::Result<ValidationDocument, Refusal>> {
    plan.check()?;
    let lists = Sides { questioned: ("questioned", &plan.questioned), known: ("known", &plan.known) };
    for (table, sides) in lists.iter() {
        for (side, number) in sides.iter().zip(1..) {
            side.check().map_err(|cause| plan.error(&format!("[[{table}]] number {number}"), cause))?;
        }
    }
    let filters = if plan.test.filters.is_empty() { &population.filters } else { &plan.test.filters };
    let test = plan.has_test_set().then(|| PopulationChoice { filters: filters.clone(), ..plan.test.clone() });
    let description = plan.population_description.clone().or(population.description.clone());
    let (population, system) = &PopulationChoice { description, ..population.clone() }.open(system, context)?;
    if let Some(refusal) = population.refusal() {
        return Ok(Err(refusal));
    }
    let method = &Method::standard(system, population)?;
    let test_set = test.map(|test| test.open(&SystemChoice::Loaded(system.clone()), context)).transpose()?;
    let test_set = test_set.map(|(test_set, _)| test_set);
    test_set.iter().try_for_each(|test_set| check_apart(test_set, method))?;
    let test = test_set.as_ref().map(|test_set| Method::standard(system, test_set)).transpose()?;

    let mut backgrounds = Backgrounds::new();
    let scenarios = plan.scenarios();
    let cells = scenarios.iter().map(|scenario| cell(scenario, &mut backgrounds, method, test.as_ref(), context));
    let cells: Vec<CellId> = cells.collect::<Result<_>>()?;
    let conditions = cells.into_iter().map(|id| condition(id, &backgrounds, method, test.as_ref(), plan, context));
    let mut conditions = conditions.collect::<Result<Vec<_>>>()?;

    let mut calibrations = Vec::from_iter(conditions.iter().map(|condition| condition.calibration.clone()));
    let members = with_a_share(&method.members(true), &mut calibrations);
    conditions.iter_mut().zip(calibrations).for_each(|(condition, calibration)| condition.calibration = calibration);
    Ok(Ok(ValidationDocument {
        format: ValidationDocument::FORMAT,
        version: env!("CARGO_PKG_VERSION").into(),
        cover,
        plan: plan.file.clone(),
        system: method.system_facts(&members),
        policy: method.policy.record(),
        allowances: method.allowances.clone(),
        population: population.facts(),
        test_set: test_set.as_ref().map(Population::facts),
        passed: conditions.iter().all(|condition| condition.passed),
        conditions,
    }))
}
