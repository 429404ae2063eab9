//! Which of the population's takes stand in for questioned recordings (rows) and for suspects (columns).

use rayon::prelude::*;
use unguise_evidence::validation::{Observation, Relation, Trial, fold, fold_pairs};

use super::board::Block;
use super::{Person, Population};
use crate::speech::{Condition, Take};

/// Takes of one day are enrolled together until they reach this share of the suspect's duration.
const ENOUGH_SHARE: f64 = 0.8;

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
pub struct Layout<'a> {
    people: &'a [Person],
    spans_days: bool,
    pub rows: Vec<(usize, &'a Take)>,
    pub columns: Vec<(usize, &'a [Take])>,
}

impl<'a> Layout<'a> {
    pub fn new(population: &'a Population, [questioned, known]: [Condition; 2]) -> Self {
        let columns = population
            .people
            .iter()
            .enumerate()
            .flat_map(|(speaker, person)| enrolments(person, known).into_iter().map(move |takes| (speaker, takes)));
        Layout {
            people: &population.people,
            spans_days: population.spans_days(),
            rows: population.takes_in(questioned.voice),
            columns: columns.collect(),
        }
    }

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

    pub fn block(&self, speakers: impl Fn(usize) -> bool) -> Block {
        Block {
            rows: (0..self.rows.len()).filter(|&row| speakers(self.rows[row].0)).collect(),
            columns: (0..self.columns.len()).filter(|&column| speakers(self.columns[column].0)).collect(),
        }
    }

    /// Every trial, observed with a cohort that lacks the folds of its two speakers.
    pub fn trials(&self, observe: impl Fn(&Block, &Block) -> Vec<Observation> + Sync) -> Vec<Trial> {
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
            places.zip(observe(&block, &cohort)).filter_map(trial).collect::<Vec<_>>()
        };
        fold_pairs().into_par_iter().flat_map_iter(of_folds).collect()
    }
}
