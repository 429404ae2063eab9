//! The calibrations that a batch of pairs needs, and each pair's evidence from them.
//!
//! A pair is weighed once for each voice v that the questioned recording may be in, with the population in that
//! voice. The ratio is Σ P(v | questioned recording) · LR_v. A voice that cannot be weighed counts as a ratio of 1.

use std::collections::{BTreeMap, BTreeSet};

use unguise_evidence::VerbalScale;
use unguise_evidence::validation::Evidence;
use unguise_features::Disguise;
use unguise_report::{Calibrated, Hypothesis, Outcome, Refusal};

use super::Method;
use super::party::Party;
use crate::population::{Panel, Subjects};
use crate::screening::voice_name;
use crate::speech::{Condition, Wanted};
use crate::{Context, Result};

/// A pair that lies further than this from the population, in its deviations, is outside what it can speak for.
const MAX_ATYPICALITY: f64 = 4.5;
/// A pair is refused unless voices of at least this probability can be weighed.
const MIN_WEIGHED: f64 = 0.1;

/// The questioned recordings and suspects that share one pair of conditions.
struct Cell {
    conditions: [Condition; 2],
    rows: Vec<usize>,
    columns: Vec<usize>,
}

/// A pair's evidence under one voice, its calibration, and the shift that undid the voice in half semitones.
type Found = (Evidence, usize, i8);

pub struct Weighing<'a> {
    method: &'a Method<'a>,
    questioned: &'a [Party],
    suspects: &'a [Party],
    cells: Vec<Cell>,
    panels: Vec<Panel>,
}

fn cells(questioned: &[Party], suspects: &[Party], method: &Method) -> Vec<Cell> {
    let by_condition = |parties: &[Party]| {
        let mut groups: BTreeMap<Condition, Vec<usize>> = BTreeMap::new();
        for (index, party) in parties.iter().enumerate().filter(|(_, party)| party.refusal.is_none()) {
            let voices = party.voices.iter().filter(|(voice, _)| method.population.can_voice(*voice));
            voices.for_each(|(voice, _)| groups.entry(party.condition.in_voice(*voice)).or_default().push(index));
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
        .map(|(conditions, [rows, columns])| Cell {
            conditions,
            rows: Vec::from_iter(rows),
            columns: Vec::from_iter(columns),
        })
        .collect()
}

impl<'a> Weighing<'a> {
    pub fn new(questioned: &'a [Party], suspects: &'a [Party], method: &'a Method, context: &Context) -> Result<Self> {
        let (cells, mut wanted) = (cells(questioned, suspects, method), Wanted::default());
        for Cell { conditions, rows, columns } in &cells {
            for (condition, parties, members) in [(conditions[0], questioned, rows), (conditions[1], suspects, columns)]
            {
                let takes = members.iter().flat_map(|&index| &parties[index].takes);
                takes.for_each(|take| wanted.add(take, condition.searched().into_iter().map(Condition::for_case)));
            }
        }
        let conditions = cells.iter().flat_map(|cell| cell.conditions).collect();
        let representations = method.population.represent(&conditions, wanted, method.system, context)?;
        let panels = context.map("calibrating", &cells, |cell| {
            let subjects = Subjects {
                questioned: cell.rows.iter().map(|&row| &questioned[row].takes[0]).collect(),
                suspects: cell.columns.iter().map(|&column| &suspects[column].takes[..]).collect(),
            };
            method.population.panel(cell.conditions, &subjects, &representations, method.system, method.allowances)
        })?;
        Ok(Weighing { method, questioned, suspects, cells, panels })
    }

    /// The pair's evidence if the questioned recording is in `voice`.
    fn in_voice(&self, row: usize, column: usize, voice: Option<Disguise>) -> Option<Found> {
        let conditions = self
            .method
            .population
            .conditions([self.questioned[row].condition.in_voice(voice), self.suspects[column].condition]);
        let index = self.cells.binary_search_by_key(&conditions, |cell| cell.conditions).ok()?;
        let (cell, panel) = (&self.cells[index], &self.panels[index]);
        let place =
            cell.rows.binary_search(&row).ok()? * cell.columns.len() + cell.columns.binary_search(&column).ok()?;
        let observation =
            Some(panel.observations[place]).filter(|observation| observation.atypicality <= MAX_ATYPICALITY)?;
        Some((panel.validated.weigh(observation).ok()?, index, panel.restorations[place]))
    }

    pub fn outcome(&self, row: usize, column: usize, scale: &VerbalScale) -> Outcome {
        let voices = &self.questioned[row].voices;
        let found: Vec<_> = voices.iter().map(|&(voice, _)| self.in_voice(row, column, voice)).collect();
        let parts: Vec<(f64, Option<Evidence>)> =
            voices.iter().zip(&found).map(|(voice, found)| (voice.1, found.map(|found| found.0))).collect();
        let weighed: f64 = parts.iter().filter(|part| part.1.is_some()).map(|part| part.0).sum();
        let Some((evidence, first)) =
            Evidence::mixture(&parts).zip(found.iter().flatten().next()).filter(|_| weighed >= MIN_WEIGHED)
        else {
            let (reason, remedy) = if self.method.population.can_voice(voices[0].0) {
                (
                    "the voices or the recordings are unlike any in the population".into(),
                    "give a population of the same sex, language and kind of recording",
                )
            } else {
                let reason = format!(
                    "the questioned voice seems disguised ({}), and the generic population is not",
                    voice_name(voices[0].0)
                );
                (reason, "give --population, whose recordings can be disguised alike")
            };
            return Outcome::Refused { refusal: Refusal { reason, remedy: remedy.into() } };
        };
        let hypothesis = |(&(voice, probability), found): (&(Option<Disguise>, f64), &Option<Found>)| Hypothesis {
            disguise: voice_name(voice).into(),
            probability,
            log10_lr: found.map(|found| found.0.log10_lr),
            calibration: found.map(|found| found.1),
            score: found.map(|found| found.0.score),
            restored_semitones: found.map(|found| f64::from(found.2) / 2.0).filter(|semitones| *semitones != 0.0),
        };
        let hypotheses = voices.iter().zip(&found).map(hypothesis).collect();
        Outcome::Weighed { verbal: scale.describe(evidence.log10_lr), evidence, calibration: first.1, hypotheses }
    }

    pub fn into_calibrations(self) -> Vec<Calibrated> {
        self.panels.into_iter().map(|panel| panel.facts).collect()
    }
}
