//! The population in the conditions of a case: its calibration trials, and the case observed beside them.

use rayon::prelude::*;
use unguise_evidence::allowance::Allowances;
use unguise_evidence::fusion::fuse;
use unguise_evidence::validation::{Observation, Relation, Trial, Validated, fold, fold_pairs};
use unguise_report::{Calibrated, Side};

use super::board::{Block, Board};
use super::{Person, Population};
use crate::speech::{Condition, Representations, Take};
use crate::system::Member;
use crate::{Digest, Error, Result, System};

/// The chance that a population does not fit a case, before the case is looked at: one that an examiner chose,
/// and the generic one.
const CHOSEN_PRIOR: f64 = 0.25;
const GENERIC_PRIOR: f64 = 0.95;
/// Takes of one day are enrolled together until they reach this share of the suspect's duration.
const ENOUGH_SHARE: f64 = 0.8;

/// The case's side of a panel: questioned takes, and each suspect's takes.
#[derive(Default)]
pub struct Subjects<'a> {
    pub questioned: Vec<&'a Take>,
    pub suspects: Vec<&'a [Take]>,
}

/// A calibration, and the observation of each questioned take against each suspect, row by row.
pub struct Panel {
    pub validated: Validated,
    pub facts: Calibrated,
    pub observations: Vec<Observation>,
}

/// The groups of a person's takes that stand in for a suspect's recordings.
fn enrolments(person: &Person, known: Condition) -> Vec<&[Take]> {
    // With one day, every other take is needed as a questioned recording.
    let wanted_s =
        known.speech_s.filter(|_| person.has_days()).map_or(0.0, |speech_s| ENOUGH_SHARE * f64::from(speech_s));
    let mut groups = Vec::new();
    for day in person.takes.chunk_by(|a, b| a.day == b.day) {
        let (mut start, mut speech_s) = (0, 0.0);
        for (index, take) in day.iter().enumerate() {
            speech_s += take.speech_in(known);
            if speech_s >= wanted_s || (start == 0 && index + 1 == day.len()) {
                groups.push(&day[start..=index]);
                (start, speech_s) = (index + 1, 0.0);
            }
        }
    }
    groups
}

/// The population's rows and columns, each with its speaker's number.
struct Layout<'a> {
    people: &'a [Person],
    spans_days: bool,
    rows: Vec<(usize, &'a Take)>,
    columns: Vec<(usize, &'a [Take])>,
}

impl Layout<'_> {
    /// The kind of trial that a row and a column make, if any.
    fn relation(&self, row: usize, column: usize) -> Option<Relation> {
        let ((speaker, take), (other, enrolled)) = (self.rows[row], self.columns[column]);
        let person = &self.people[speaker];
        if speaker != other {
            // Nobody would mistake a man for a woman, so such pairs would only flatter the validation.
            let sexes = person.sex.as_ref().zip(self.people[other].sex.as_ref());
            return sexes.is_none_or(|(a, b)| a == b).then_some(Relation::DifferentSpeakers);
        }
        if take.day != enrolled[0].day {
            return Some(Relation::DifferentDays);
        }
        let usable = !self.spans_days && !person.has_days() && !std::ptr::eq(take, &enrolled[0]);
        usable.then_some(if take.region_s.is_some() { Relation::SameRecording } else { Relation::SameDay })
    }

    fn block(&self, speakers: impl Fn(usize) -> bool) -> Block {
        Block {
            rows: (0..self.rows.len()).filter(|&row| speakers(self.rows[row].0)).collect(),
            columns: (0..self.columns.len()).filter(|&column| speakers(self.columns[column].0)).collect(),
        }
    }

    /// Every trial, observed with a cohort that lacks the folds of its two speakers.
    fn trials(&self, board: &Board) -> Vec<Trial> {
        let of_folds = |folds: [usize; 2]| {
            let (block, cohort) = (
                self.block(|speaker| folds.contains(&fold(speaker))),
                self.block(|speaker| !folds.contains(&fold(speaker))),
            );
            let places = block.rows.iter().flat_map(|&row| block.columns.iter().map(move |&column| (row, column)));
            let trial = |((row, column), observation): ((usize, usize), Observation)| {
                let speakers = [self.rows[row].0, self.columns[column].0];
                let relation = self
                    .relation(row, column)
                    .filter(|_| folds[0] == folds[1] || fold(speakers[0]) != fold(speakers[1]))?;
                Some(Trial { observation, speakers, relation })
            };
            places.zip(board.observe(&block, &cohort)).filter_map(trial).collect::<Vec<_>>()
        };
        fold_pairs().into_par_iter().flat_map_iter(of_folds).collect()
    }
}

impl Population {
    /// Calibrates with the population's takes in `conditions`, questioned then known, and observes the `subjects`,
    /// whose takes go through those conditions' lines only.
    pub(crate) fn panel(
        &self,
        conditions: [Condition; 2],
        subjects: &Subjects,
        representations: &Representations,
        system: &System,
        allowances: &Allowances,
    ) -> Result<Panel> {
        let [questioned, known] = conditions;
        let people = || self.people.iter().enumerate();
        let layout = Layout {
            people: &self.people,
            spans_days: self.spans_days(),
            rows: people().flat_map(|(speaker, person)| person.takes.iter().map(move |take| (speaker, take))).collect(),
            columns: people()
                .flat_map(|(speaker, person)| enrolments(person, known).into_iter().map(move |takes| (speaker, takes)))
                .collect(),
        };
        let row_owners: Vec<usize> = layout.rows.iter().map(|row| row.0).collect();
        let column_owners: Vec<usize> = layout.columns.iter().map(|column| column.0).collect();
        let case = Block {
            rows: (layout.rows.len()..).take(subjects.questioned.len()).collect(),
            columns: (layout.columns.len()..).take(subjects.suspects.len()).collect(),
        };
        let run = |member: &Member| {
            let rows = layout.rows.iter().map(|row| representations.get(member, row.1, questioned));
            let rows = rows.chain(
                subjects.questioned.iter().map(|take| representations.get(member, take, questioned.line_only())),
            );
            let enrol = |takes: &[Take], condition| {
                member
                    .engine
                    .enrol(&takes.iter().map(|take| representations.get(member, take, condition)).collect::<Vec<_>>())
            };
            let columns = layout.columns.iter().map(|column| enrol(column.1, known));
            let columns = columns.chain(subjects.suspects.iter().map(|takes| enrol(takes, known.line_only())));
            let board = Board::new(member, rows.collect(), columns.collect(), [&row_owners, &column_owners]);
            (layout.trials(&board), board.observe(&case, &layout.block(|_| true)))
        };
        let (trials, observations): (Vec<_>, Vec<_>) = system.members.iter().map(run).unzip();
        let fused = fuse(trials, observations);
        let prior = if self.is_generic() { GENERIC_PRIOR } else { CHOSEN_PRIOR };
        let seed = Digest::of(&self.takes().map(Take::key).collect::<Vec<_>>()).seed();
        let validated = Validated::new(&fused.trials, allowances, prior, seed)
            .map_err(|cause| Error::input(&self.name, format!("cannot calibrate {}: {cause}", system.name)))?;
        let side = |condition: Condition, units: Vec<&[Take]>| Side {
            condition: condition.to_string(),
            mean_speech_s: units.iter().copied().flatten().map(|take| take.speech_in(condition)).sum::<f64>()
                / units.len() as f64,
        };
        let facts = Calibrated {
            questioned: side(questioned, layout.rows.iter().map(|row| std::slice::from_ref(row.1)).collect()),
            known: side(known, layout.columns.iter().map(|column| column.1).collect()),
            engine_weights: fused.weights,
            validation: validated.validation.clone(),
        };
        Ok(Panel { validated, facts, observations: fused.observations })
    }
}
