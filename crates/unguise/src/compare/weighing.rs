//! The calibrations that a batch of pairs needs, and each pair's evidence from them.
//!
//! A pair is weighed once for each voice v that the questioned recording may be in, with the population in that
//! voice. The ratio is Σ P(v | questioned recording) · LR_v. A voice that cannot be weighed counts as a ratio of 1.

use std::collections::{BTreeMap, BTreeSet};

use unguise_evidence::validation::{Evidence, Observation, Validated};
use unguise_evidence::{LogLr, VerbalScale};
use unguise_features::Disguise;
use unguise_report::{Calibrated, Estimator, Hypothesis, Outcome, Refusal};

use super::Method;
use super::party::Party;
use crate::population::{Means, Panel, Subjects, enrolment};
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

/// A pair under one voice.
#[derive(Clone, Copy)]
struct Found {
    evidence: Evidence,
    observation: Observation,
    /// The index of its panel.
    calibration: usize,
    /// The shift that undid the voice, in half semitones.
    restoration: i8,
}

pub struct Weighing<'a> {
    pub method: &'a Method<'a>,
    pub questioned: &'a [Party],
    pub suspects: &'a [Party],
    /// Pairs more atypical than this are not weighed.
    pub max_atypicality: f64,
    cells: Vec<Cell>,
    panels: Vec<Panel>,
}

fn cells(questioned: &[Party], suspects: &[Party], method: &Method) -> Vec<Cell> {
    let by_condition = |parties: &[Party]| {
        let mut groups: BTreeMap<Condition, Vec<usize>> = BTreeMap::new();
        for (index, party) in parties.iter().enumerate().filter(|(_, party)| party.refusal.is_none()) {
            let voices = party.voices.iter().filter(|(voice, _)| method.population.can_voice(*voice));
            voices.for_each(|(voice, _)| {
                groups.entry(party.condition.in_voice(*voice, party.extreme)).or_default().push(index)
            });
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
    pub fn new(
        questioned: &'a [Party],
        suspects: &'a [Party],
        method: &'a Method,
        estimator: Estimator,
        context: &Context,
    ) -> Result<Self> {
        let (cells, mut wanted) = (cells(questioned, suspects, method), Wanted::default());
        let mut conditions = BTreeSet::new();
        for cell in &cells {
            let enrolled = enrolment(cell.conditions, method.system, estimator);
            for (side, parties, members) in
                [(&cell.conditions[..1], questioned, &cell.rows), (&enrolled, suspects, &cell.columns)]
            {
                let own =
                    Vec::from_iter(side.iter().flat_map(|condition| condition.searched()).map(Condition::for_case));
                members.iter().flat_map(|&index| &parties[index].takes).for_each(|take| wanted.add(take, own.clone()));
                conditions.extend(side);
            }
        }
        for Cell { conditions: [_, known], columns, .. } in cells.iter().filter(|_| estimator == Estimator::Sources) {
            conditions.extend(known.quarters());
            columns
                .iter()
                .flat_map(|&column| &suspects[column].takes)
                .for_each(|take| wanted.add(take, known.for_case().quarters()));
        }
        let system = &method.population.trusted(method.system, estimator);
        let representations = &method.population.represent(&conditions, wanted, system, context)?;
        let panels = context.map("calibrating", &cells, |cell| {
            let subjects = Subjects {
                questioned: cell.rows.iter().map(|&row| &questioned[row].takes[0]).collect(),
                suspects: cell.columns.iter().map(|&column| &suspects[column].takes[..]).collect(),
            };
            method.population.panel(
                cell.conditions,
                &subjects,
                Means { system, representations, allowances: method.allowances, estimator },
            )
        })?;
        Ok(Weighing { method, questioned, suspects, max_atypicality: MAX_ATYPICALITY, cells, panels })
    }

    /// The pair's evidence if the questioned recording is in `voice`.
    fn in_voice(&self, row: usize, column: usize, voice: Option<Disguise>) -> Option<Found> {
        let conditions = self.method.population.conditions([
            self.questioned[row].condition.in_voice(voice, self.questioned[row].extreme),
            self.suspects[column].condition,
        ]);
        let index = self.cells.binary_search_by_key(&conditions, |cell| cell.conditions).ok()?;
        let (cell, panel) = (&self.cells[index], &self.panels[index]);
        let place =
            cell.rows.binary_search(&row).ok()? * cell.columns.len() + cell.columns.binary_search(&column).ok()?;
        let observation =
            Some(panel.observations[place]).filter(|observation| observation.atypicality <= self.max_atypicality)?;
        Some(Found {
            evidence: panel.validated.weigh(observation).ok()?,
            observation,
            calibration: index,
            restoration: panel.restorations[place],
        })
    }

    /// The pair's ratio under each of some `alternatives` to its calibrations.
    pub fn alternatives(
        &self,
        row: usize,
        column: usize,
        alternatives: impl Fn(&Validated, Observation) -> Vec<LogLr>,
    ) -> Vec<LogLr> {
        let of_voice = |&(voice, probability): &(Option<Disguise>, f64)| {
            (
                probability,
                self.in_voice(row, column, voice)
                    .map(|found| alternatives(&self.panels[found.calibration].validated, found.observation)),
            )
        };
        let voices: Vec<_> = self.questioned[row].voices.iter().map(of_voice).collect();
        let count = voices.iter().filter_map(|voice| voice.1.as_ref().map(Vec::len)).min().unwrap_or(0);
        let mix = |index: usize| {
            LogLr::mixture(voices.iter().map(|(probability, ratios)| {
                (*probability, ratios.as_ref().map_or(LogLr::NEUTRAL, |ratios| ratios[index]))
            }))
        };
        (0..count).map(mix).collect()
    }

    pub fn outcome(&self, row: usize, column: usize, scale: &VerbalScale) -> Outcome {
        let voices = &self.questioned[row].voices;
        let found: Vec<_> = voices.iter().map(|&(voice, _)| self.in_voice(row, column, voice)).collect();
        let parts: Vec<(f64, Option<Evidence>)> =
            voices.iter().zip(&found).map(|(voice, found)| (voice.1, found.map(|found| found.evidence))).collect();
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
                    "the questioned voice seems disguised ({}), and the population has no audio to disguise",
                    voice_name(voices[0].0)
                );
                (reason, "give --population, whose recordings can be disguised alike")
            };
            return Outcome::Refused { refusal: Refusal { reason, remedy: remedy.into() } };
        };
        let hypothesis = |(&(voice, probability), found): (&(Option<Disguise>, f64), &Option<Found>)| Hypothesis {
            disguise: voice_name(voice).into(),
            probability,
            log10_lr: found.map(|found| found.evidence.log10_lr),
            calibration: found.map(|found| found.calibration),
            score: found.map(|found| found.evidence.score),
            restored_semitones: found
                .map(|found| f64::from(found.restoration) / 2.0)
                .filter(|semitones| *semitones != 0.0),
        };
        let hypotheses = voices.iter().zip(&found).map(hypothesis).collect();
        Outcome::Weighed {
            verbal: scale.describe(evidence.log10_lr),
            evidence,
            calibration: first.calibration,
            hypotheses,
        }
    }

    pub fn into_calibrations(self) -> Vec<Calibrated> {
        self.panels.into_iter().map(|panel| panel.facts).collect()
    }
}
