//! The main job: questioned recordings against suspects, each pair to a likelihood ratio or a reasoned refusal.

mod case;
mod files;
mod party;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use unguise_evidence::VerbalScale;
use unguise_evidence::allowance::Allowances;
use unguise_evidence::validation::Observation;
use unguise_report::{Comparison, Details, FORMAT, Findings, Outcome, Refusal, Suspect};

use crate::population::{Panel, Subjects};
use crate::recording::speakers;
use crate::speech::{Clip, Condition, Copies, Wanted, survey, without_copies};
use crate::{Context, Error, Population, Recording, Result, System};
pub use case::{Case, PopulationChoice, read_scale};
pub use files::write;
use party::Party;

/// More pairs than this are refused: their findings would not fit in memory.
pub const MAX_PAIRS: usize = 2_000_000;
/// A pair that lies further than this from the population, in its deviations, is outside what it can speak for.
const MAX_ATYPICALITY: f64 = 4.5;

/// What evidence is weighed with.
pub struct Method<'a> {
    pub system: &'a System,
    pub population: &'a Population,
    pub allowances: &'a Allowances,
}

/// The recordings of a case, and the words that go around its result.
#[derive(Clone, Default)]
pub struct Request {
    pub questioned: Vec<Recording>,
    /// Those with no `speaker` are one person, named `suspect`.
    pub known: Vec<Recording>,
    pub details: Details,
    pub scale: VerbalScale,
}

/// The questioned recordings and suspects that share one pair of conditions.
type Cell = ([Condition; 2], Vec<usize>, Vec<usize>);

fn cells(questioned: &[Party], suspects: &[Party], method: &Method) -> Vec<Cell> {
    let by_condition = |parties: &[Party]| {
        let mut groups: BTreeMap<Condition, Vec<usize>> = BTreeMap::new();
        for (index, party) in parties.iter().enumerate().filter(|(_, party)| party.refusal.is_none()) {
            groups.entry(party.condition).or_default().push(index);
        }
        groups
    };
    let (rows, columns, mut cells) =
        (by_condition(questioned), by_condition(suspects), BTreeMap::<_, [BTreeSet<usize>; 2]>::new());
    for (row, column) in rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column))) {
        let cell = cells.entry(method.population.conditions([*row.0, *column.0])).or_default();
        cell[0].extend(row.1);
        cell[1].extend(column.1);
    }
    cells
        .into_iter()
        .map(|(conditions, [rows, columns])| (conditions, Vec::from_iter(rows), Vec::from_iter(columns)))
        .collect()
}

fn panels(
    cells: &[Cell],
    questioned: &[Party],
    suspects: &[Party],
    method: &Method,
    context: &Context,
) -> Result<Vec<Panel>> {
    let mut wanted = Wanted::default();
    for (conditions, rows, columns) in cells {
        for (condition, parties, members) in [(conditions[0], questioned, rows), (conditions[1], suspects, columns)] {
            members
                .iter()
                .flat_map(|&index| &parties[index].takes)
                .for_each(|take| wanted.add(take, [condition.line_only()]));
        }
    }
    let conditions = cells.iter().flat_map(|cell| cell.0).collect();
    let representations = method.population.represent(&conditions, wanted, method.system, context)?;
    context.map("calibrating", cells, |(conditions, rows, columns)| {
        let subjects = Subjects {
            questioned: rows.iter().map(|&row| &questioned[row].takes[0]).collect(),
            suspects: columns.iter().map(|&column| &suspects[column].takes[..]).collect(),
        };
        method.population.panel(*conditions, &subjects, &representations, method.system, method.allowances)
    })
}

fn weigh(observation: Observation, panel: &Panel, calibration: usize, scale: &VerbalScale) -> Outcome {
    let refuse = |reason: String, remedy: &str| Outcome::Refused { refusal: Refusal { reason, remedy: remedy.into() } };
    if observation.atypicality > MAX_ATYPICALITY {
        let reason = "the voices or the recordings are unlike any in the population".into();
        return refuse(reason, "give a population of the same sex, language and kind of recording");
    }
    match panel.validated.weigh(observation) {
        Ok(evidence) => Outcome::Weighed { verbal: scale.describe(evidence.log10_lr), evidence, calibration },
        Err(cause) => refuse(cause.to_string(), "check the recordings with `unguise inspect`"),
    }
}

/// Compares every questioned recording with every suspect. No pair's result depends on the other pairs.
pub fn compare(request: &Request, method: &Method, context: &Context) -> Result<Findings> {
    request.scale.check().map_err(|cause| Error::Request(cause.to_string()))?;
    let people = speakers(&request.known, |_| "suspect".into());
    match request.questioned.len() * people.len() {
        0 => return Err(Error::Request("a comparison needs a questioned recording and a suspect's recording".into())),
        1..=MAX_PAIRS => {}
        pairs => {
            return Err(Error::Request(format!("{pairs} pairs are more than the {MAX_PAIRS} that one run compares")));
        }
    }
    let clips = survey(
        "reading the case",
        &[&request.questioned[..], &request.known].concat(),
        method.system.detector(),
        context,
    )?;
    let (questioned_clips, known_clips) = clips.split_at(request.questioned.len());
    let (in_population, in_known) =
        rayon::join(|| Copies::among(method.population.clips()), || Copies::among(known_clips));
    let party = |role: &str, clips: Vec<Clip>| {
        let exhibits = clips.iter().map(Clip::exhibit).collect();
        let (clips, notes) = without_copies(clips, |_| String::new())?;
        Ok(Party::new(role, exhibits, &clips, notes, method.population, &in_population))
    };
    let questioned = questioned_clips.par_iter().map(|clip| party("the questioned recording", vec![clip.clone()]));
    let questioned: Vec<Party> = questioned.collect::<Result<_>>()?;
    let suspects = people
        .par_iter()
        .map(|(_, own)| party("the suspect", own.iter().map(|&index| known_clips[index].clone()).collect()));
    let suspects: Vec<Party> = suspects.collect::<Result<_>>()?;

    let cells = cells(&questioned, &suspects, method);
    let panels = panels(&cells, &questioned, &suspects, method, context)?;
    let compare_row = |(row, one): (usize, &Party)| {
        let copies = in_known.of(&questioned_clips[row]);
        let compare_pair = |(column, other): (usize, &Party)| {
            let copy = copies.iter().find(|copy| people[column].1.contains(copy)).map(|&copy| &known_clips[copy]);
            let outcome = match one.refusal_with(other, copy) {
                Some(refusal) => Outcome::Refused { refusal },
                None => {
                    let conditions = method.population.conditions([one.condition, other.condition]);
                    let cell =
                        cells.binary_search_by_key(&conditions, |cell| cell.0).expect("every usable pair has a cell");
                    let place = |members: &[usize], index| members.binary_search(&index).expect("its cell lists it");
                    let place = place(&cells[cell].1, row) * cells[cell].2.len() + place(&cells[cell].2, column);
                    weigh(panels[cell].observations[place], &panels[cell], cell, &request.scale)
                }
            };
            Comparison { questioned: row, suspect: column, outcome }
        };
        suspects.iter().enumerate().map(compare_pair).collect::<Vec<_>>()
    };
    let comparisons = questioned.par_iter().enumerate().flat_map_iter(compare_row).collect();
    Ok(Findings {
        format: FORMAT,
        version: env!("CARGO_PKG_VERSION").into(),
        details: request.details.clone(),
        scale: request.scale.clone(),
        system: method.system.facts(),
        allowances: method.allowances.clone(),
        population: method.population.facts(),
        questioned: questioned.into_iter().flat_map(|party| party.exhibits).collect(),
        suspects: (people.into_iter().zip(suspects))
            .map(|((name, _), party)| Suspect { name, recordings: party.exhibits, notes: party.notes })
            .collect(),
        calibrations: panels.into_iter().map(|panel| panel.facts).collect(),
        comparisons,
    })
}
