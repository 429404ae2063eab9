//! One engine's scores of questioned recordings (rows) against speakers (columns), normalised by a cohort.
//!
//! The population comes first on both axes and the case after it. [`Board::observe`] is the one path from
//! representations to an observation, so a case and a calibration trial cannot be treated differently.

use unguise_engines::{Cohort, Disguised, Representation, Speaker};
use unguise_evidence::Moments;
use unguise_evidence::cohort::nearness;
use unguise_evidence::validation::Observation;

use crate::system::Member;

/// Some rows and some columns.
pub struct Block {
    pub rows: Vec<usize>,
    pub columns: Vec<usize>,
}

/// A full matrix of likenesses, and how near the population's own rows and columns are to its other speakers.
struct View {
    values: Vec<f32>,
    rows: Moments,
    columns: Moments,
}

pub struct Board<'a> {
    member: &'a Member,
    rows: Vec<&'a Representation>,
    columns: Vec<Speaker>,
    /// The speaker of each of the population's rows, and of each of its columns.
    owners: [&'a [usize]; 2],
    disguised: Disguised,
    /// The engine's unadapted scores, then its second view if it has one.
    views: Vec<View>,
}

impl<'a> Board<'a> {
    pub fn new(
        member: &'a Member,
        rows: Vec<&'a Representation>,
        columns: Vec<Speaker>,
        owners: [&'a [usize]; 2],
        disguised: Disguised,
    ) -> Self {
        let (speakers, width) = (columns.iter().collect::<Vec<_>>(), columns.len());
        let view = |values: Vec<f32>| {
            let side = |own: &[usize], other: &[usize], at: &dyn Fn(usize, usize) -> usize| {
                let near =
                    |i: usize| nearness((0..other.len()).filter(|&j| other[j] != own[i]).map(|j| values[at(i, j)]));
                Moments::of((0..own.len()).map(near).collect::<Vec<_>>().into_iter())
            };
            let rows = side(owners[0], owners[1], &|row, column| row * width + column);
            let columns = side(owners[1], owners[0], &|column, row| row * width + column);
            View { values, rows, columns }
        };
        let matrices = [Some(member.engine.score(&speakers, &rows)), member.engine.likeness(&speakers, &rows)];
        let views = matrices.into_iter().flatten().map(view).collect();
        Board { member, rows, columns, owners, disguised, views }
    }

    fn pick(&self, rows: &[usize], columns: &[usize]) -> (Vec<&Speaker>, Vec<&Representation>) {
        (
            columns.iter().map(|&column| &self.columns[column]).collect(),
            rows.iter().map(|&row| self.rows[row]).collect(),
        )
    }

    /// Observes every pair in `block`, row by row, with everything adapted to and normalised by `cohort`.
    pub fn observe(&self, block: &Block, cohort: &Block) -> Vec<Observation> {
        let (width, normalisation) = (self.columns.len(), self.member.design.normalisation());
        let (speakers, recordings) = self.pick(&cohort.rows, &cohort.columns);
        let people = cohort
            .columns
            .iter()
            .map(|&column| self.owners[1][column])
            .chain(cohort.rows.iter().map(|&row| self.owners[0][row]));
        let adapted = self.member.engine.adapt(&Cohort {
            speakers,
            recordings,
            people: people.collect(),
            disguised: self.disguised,
        });
        let score = |rows: &[usize], columns: &[usize]| match &adapted {
            Some(scorer) => {
                let (speakers, recordings) = self.pick(rows, columns);
                scorer.score(&speakers, &recordings)
            }
            None => rows
                .iter()
                .flat_map(|row| columns.iter().map(move |column| self.views[0].values[row * width + column]))
                .collect(),
        };
        let (across, down) =
            (score(&block.rows, &[&block.columns[..], &cohort.columns].concat()), score(&cohort.rows, &block.columns));
        let atypicality = |standardised: &dyn Fn(&View) -> f64| {
            -self.views.iter().map(standardised).sum::<f64>() / self.views.len() as f64
        };
        let column = |(place, &column): (usize, &usize)| {
            let near = |view: &View| {
                view.columns.standardise(nearness(cohort.rows.iter().map(|row| view.values[row * width + column])))
            };
            (normalisation.moments(down[place..].iter().step_by(block.columns.len()).copied()), atypicality(&near))
        };
        let columns: Vec<(Moments, f64)> = block.columns.iter().enumerate().map(column).collect();
        let mut observations = Vec::with_capacity(block.rows.len() * columns.len());
        for (row, scores) in block.rows.iter().zip(across.chunks_exact(columns.len() + cohort.columns.len())) {
            let near = |view: &View| {
                view.rows.standardise(nearness(cohort.columns.iter().map(|column| view.values[row * width + column])))
            };
            let (moments, own) = (normalisation.moments(scores[columns.len()..].iter().copied()), atypicality(&near));
            observations.extend(scores.iter().zip(&columns).map(|(&raw, (speaker, theirs))| Observation {
                score: normalisation.apply(raw, speaker, &moments),
                atypicality: (own + theirs) / 2.0,
            }));
        }
        observations
    }
}
