//! The population in the conditions of a case: its calibration trials, and the case observed beside them.

use rayon::prelude::*;
use unguise_evidence::allowance::Allowances;
use unguise_evidence::fusion::fuse;
use unguise_evidence::validation::{Doubts, Observation, Relation, Trial, Validated, fold, fold_pairs};
use unguise_report::{Calibrated, Side};

use super::board::{Block, Board};
use super::{Person, Population};
use crate::screening::voice_name;
use crate::speech::{Condition, Representations, Take};
use crate::system::Member;
use crate::{Digest, Error, Result, System};

/// The chance that a population does not fit a case, before the case is looked at: one that an examiner chose,
/// and the generic one.
const CHOSEN_PRIOR: f64 = 0.25;
const GENERIC_PRIOR: f64 = 0.95;
/// The chance that a disguise which people can make themselves was made so, and not by software.
const REAL_VOICE_PRIOR: f64 = 0.5;
/// The chance that what passes for a voice changer is, or hides, a person's own change of voice.
const REAL_BEHIND_CHANGER_PRIOR: f64 = 0.1;
/// The allowance for real voices rests on ten actors, so the next person may be the one in eleven who is unlike all.
const UNKNOWN_CHANGE_PRIOR: f64 = 1.0 / 11.0;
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
    /// The shift that gave each observation under the first engine, in half semitones.
    pub restorations: Vec<i8>,
}

/// One engine's trials and case observations.
struct Observed {
    trials: Vec<Trial>,
    observations: Vec<Observation>,
    restorations: Vec<i8>,
}

impl Observed {
    /// The higher score of two restorations, pair by pair. An impostor gets the same second chance as a suspect.
    fn best(mut self, other: Observed) -> Observed {
        for (own, other) in self
            .trials
            .iter_mut()
            .zip(other.trials)
            .filter(|(own, other)| other.observation.score > own.observation.score)
        {
            *own = other;
        }
        for (place, (own, observation)) in self.observations.iter_mut().zip(other.observations).enumerate() {
            if observation.score > own.score {
                (*own, self.restorations[place]) = (observation, other.restorations[place]);
            }
        }
        self
    }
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
        if take.clips[0].disguise().is_some() {
            let session = |take: &Take| take.clips[0].recording.label("session").map(str::to_lowercase);
            let same_day = session(take).is_some() && session(take) == session(&enrolled[0]);
            return Some(if same_day { Relation::SameDay } else { Relation::DifferentDays });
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
    /// whose takes go through those conditions' lines and restorations only.
    pub(crate) fn panel(
        &self,
        conditions: [Condition; 2],
        subjects: &Subjects,
        representations: &Representations,
        system: &System,
        allowances: &Allowances,
    ) -> Result<Panel> {
        let [questioned, known] = conditions;
        let layout = Layout {
            people: &self.people,
            spans_days: self.spans_days(),
            rows: self.takes_in(questioned.voice),
            columns: (self.people.iter().enumerate())
                .flat_map(|(speaker, person)| enrolments(person, known).into_iter().map(move |takes| (speaker, takes)))
                .collect(),
        };
        let row_owners: Vec<usize> = layout.rows.iter().map(|row| row.0).collect();
        let column_owners: Vec<usize> = layout.columns.iter().map(|column| column.0).collect();
        let case = Block {
            rows: (layout.rows.len()..).take(subjects.questioned.len()).collect(),
            columns: (layout.columns.len()..).take(subjects.suspects.len()).collect(),
        };
        let observe = |member: &Member, questioned: Condition| {
            let rows = layout.rows.iter().map(|row| representations.get(member, row.1, questioned));
            let rows = rows
                .chain(subjects.questioned.iter().map(|take| representations.get(member, take, questioned.for_case())));
            let enrol = |takes: &[Take], condition| {
                member
                    .engine
                    .enrol(&takes.iter().map(|take| representations.get(member, take, condition)).collect::<Vec<_>>())
            };
            let columns = layout.columns.iter().map(|column| enrol(column.1, known));
            let columns = columns.chain(subjects.suspects.iter().map(|takes| enrol(takes, known.for_case())));
            let board = Board::new(
                member,
                rows.collect(),
                columns.collect(),
                [&row_owners, &column_owners],
                questioned.voice.is_some(),
            );
            let observations = board.observe(&case, &layout.block(|_| true));
            Observed {
                trials: layout.trials(&board),
                restorations: vec![questioned.restoration; observations.len()],
                observations,
            }
        };
        let search = |member| {
            questioned
                .searched()
                .into_iter()
                .map(|one| observe(member, one))
                .reduce(Observed::best)
                .expect("there is a condition")
        };
        // Within one sitting, an engine that hears the room seems to help. Only other days can show that it does.
        let trusted = if self.has_dated_days() { &system.members[..] } else { &system.members[..1] };
        let mut engines: Vec<Observed> = trusted.iter().map(search).collect();
        let restorations = std::mem::take(&mut engines[0].restorations);
        let (trials, observations) = engines.into_iter().map(|engine| (engine.trials, engine.observations)).unzip();
        let (fused, simulated) = (fuse(trials, observations), layout.rows[0].1.treatment(questioned).voice);
        let (real_voice, unknown_change) = match simulated {
            None => (0.0, 0.0),
            Some(voice) if voice.is_electronic() => (REAL_BEHIND_CHANGER_PRIOR, 0.0),
            Some(_) => (REAL_VOICE_PRIOR, UNKNOWN_CHANGE_PRIOR),
        };
        let mismatch = if self.is_generic() { GENERIC_PRIOR } else { CHOSEN_PRIOR };
        let doubts = Doubts { mismatch, real_voice, unknown_change };
        let seed = Digest::of(&self.takes().map(Take::key).collect::<Vec<_>>()).seed();
        let validated = Validated::new(&fused.trials, allowances, doubts, seed)
            .map_err(|cause| Error::input(&self.name, format!("cannot calibrate {}: {cause}", system.name)))?;
        let side = |condition: Condition, units: Vec<&[Take]>| Side {
            condition: condition.to_string(),
            mean_speech_s: units.iter().copied().flatten().map(|take| take.speech_in(condition)).sum::<f64>()
                / units.len() as f64,
        };
        let facts = Calibrated {
            disguise: voice_name(questioned.voice).into(),
            simulated: simulated.is_some(),
            questioned: side(
                Condition { voice: simulated, ..questioned },
                layout.rows.iter().map(|row| std::slice::from_ref(row.1)).collect(),
            ),
            known: side(known, layout.columns.iter().map(|column| column.1).collect()),
            engine_weights: fused
                .weights
                .into_iter()
                .chain(std::iter::repeat(0.0))
                .take(system.members.len())
                .collect(),
            validation: validated.validation.clone(),
        };
        Ok(Panel { validated, facts, observations: fused.observations, restorations })
    }
}
