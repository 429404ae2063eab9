//! The second alternative: that a machine imitated the suspect.
//!
//! It is weighed with a population in the same disguise, the volunteers' own clones. A pair gets this second ratio in
//! the cell of its most probable voices, and the lower of its two ratios becomes its own.

mod cell;
mod chain;
mod hearing;
mod listener;
mod model;
mod rows;
mod texture;
mod trials;

use std::collections::BTreeSet;

use unguise_corpus::{Context, Result};
use unguise_report::{BothRatios, Clones, Comparison, Outcome, Refusal, phrase};
use unguise_systems::installed::clone_detector::{self, CloneDetector};

use crate::admit::Side;
use crate::reference::Reference;
use crate::{Method, Population, Request, Sides};
use cell::CloneCell;

/// Why a population cannot weigh a clone, if it cannot.
fn lack(population: &Population, needed: usize) -> Option<Refusal> {
    let reason = phrase!("refusal-no-clones", speakers = population.cloned_speakers(), needed = needed);
    (!population.has_clones()).then(|| Refusal::new(reason, phrase!("remedy-add-clones")))
}

/// Refuses a case that declares a clone possible where none can be weighed, and a suspect who is known by one.
pub fn check(sides: &mut Sides<Vec<Side>>, request: &Request, method: &Method) {
    let lack = lack(method.population, method.policy.min_speakers).filter(|_| request.clone_possible);
    for side in &mut sides.questioned {
        side.refusal = side.refusal.take().or(lack.clone());
    }
    for side in &mut sides.known {
        if let Some(clone) = side.clips.iter().find(|clip| clip.recording.is_clone()) {
            let reason = phrase!("refusal-known-clone", name = clone.recording.id());
            side.refusal.get_or_insert(Refusal::new(reason, phrase!("remedy-own-speech")));
        }
    }
}

/// The index of the cell of a pair's most probable voices, of those that were weighed.
fn leading_cell(pair: &Comparison) -> Option<usize> {
    pair.hypotheses().iter().find_map(|hypothesis| hypothesis.calibration)
}

fn add_ratio(pair: &mut Comparison, cells: &[CloneCell], reference: &Reference, request: &Request) -> Option<()> {
    let beside = leading_cell(pair)?;
    let calibration = cells.iter().position(|cell| cell.facts.beside == beside)?;
    let place = reference.cells[beside].place(Sides { questioned: pair.questioned, known: pair.suspect });
    let Outcome::Weighed { evidence, verbal, .. } = &mut pair.outcome else { return None };
    let clone = cells[calibration].evidence[place];
    let clone_is_lower = clone.log10_lr < evidence.log10_lr;
    let both = BothRatios { person: *evidence, clone, clone_is_lower, calibration };
    if clone_is_lower {
        *evidence = clone;
        *verbal = request.scale.describe_against(evidence.log10_lr, "clone");
    }
    pair.ratios = Some(both.into());
    Some(())
}

/// The second ratio's calibration beside each of the `cells` of a `reference`, if its population has clones enough.
fn calibrate(
    cells: BTreeSet<usize>,
    reference: &Reference,
    uses_detector: bool,
    context: &Context,
) -> Result<(Clones, Vec<CloneCell>)> {
    let population = reference.method.population;
    let mut facts =
        Clones { speakers: population.cloned_speakers(), generators: population.generators(), ..Default::default() };
    if !population.has_clones() {
        return Ok((facts, Vec::new()));
    }
    let detector: Option<CloneDetector> =
        if uses_detector && population.has_audio() { clone_detector::find(context)? } else { None };
    let cell = |beside| CloneCell::of(beside, reference, detector.as_ref(), context);
    let cells: Vec<CloneCell> = cells.into_iter().map(cell).collect::<Result<_>>()?;
    facts.proposition = Some(phrase!("stock-clone").to_string());
    facts.detector = detector.map(|detector| detector.sha256.to_string());
    facts.calibrations = cells.iter().map(|cell| cell.facts.clone()).collect();
    Ok((facts, cells))
}

/// Gives each of the `comparisons` that was weighed its second ratio, if the population has clones enough.
pub fn weigh(
    comparisons: &mut [Comparison],
    reference: &Reference,
    request: &Request,
    context: &Context,
) -> Result<Clones> {
    let leading = comparisons.iter().filter_map(leading_cell).collect();
    let (facts, cells) = calibrate(leading, reference, !request.without_detector, context)?;
    for pair in comparisons {
        add_ratio(pair, &cells, reference, request);
    }
    Ok(Clones { possible: request.clone_possible, ..facts })
}

/// The spoofed trials of each cell of a `reference`, apart from its own.
pub fn validate(reference: &Reference, context: &Context) -> Result<Clones> {
    Ok(calibrate((0..reference.cells.len()).collect(), reference, true, context)?.0)
}
