//! One engine's scores of questioned recordings (rows) against speakers (columns), normalised by a cohort.
//!
//! The population comes first on both axes and the case after it. [`ScoreMatrix::observe`] is the one path from
//! representations to an observation, so a case and a calibration trial cannot be treated differently.

use std::collections::BTreeSet;

use unguise_engines::{Cohort, Disguised, Representation, Scorer, Speaker};
use unguise_evidence::Moments;
use unguise_evidence::cohort::nearness;
use unguise_evidence::validation::Observation;
use unguise_systems::Member;

use crate::sides::Role;
use crate::{Policy, Sides};

/// Some rows and some columns.
pub type Block = Sides<Vec<usize>>;

/// A likeness of every row to every column.
struct Likenesses {
    values: Vec<f32>,
    width: usize,
    /// How near the population's own rows and columns are to its other speakers.
    usual: Sides<Moments>,
}

impl Likenesses {
    fn new(values: Vec<f32>, width: usize, speakers: &Sides<Vec<usize>>, policy: &Policy) -> Self {
        let mut likenesses = Likenesses { values, width, usual: Sides::default() };
        likenesses.usual = Sides::from_fn(|role| {
            let theirs = &speakers[role.other()];
            let near = |(index, own): (usize, &usize)| {
                likenesses.nearness(role, index, (0..theirs.len()).filter(|&other| theirs[other] != *own), policy)
            };
            Moments::of(Vec::from_iter(speakers[role].iter().enumerate().map(near)).into_iter())
        });
        likenesses
    }

    /// How near one row or column is to the nearest of some `others` on the other side.
    fn nearness(&self, role: Role, index: usize, others: impl Iterator<Item = usize>, policy: &Policy) -> f64 {
        let place =
            |other| if role == Role::Questioned { index * self.width + other } else { other * self.width + index };
        nearness(others.map(|other| self.values[place(other)]), policy.nearest_share)
    }
}

pub struct ScoreMatrix<'a> {
    member: &'a Member,
    policy: &'a Policy,
    pub rows: Vec<&'a Representation>,
    pub columns: Vec<Speaker>,
    /// The speaker of each of the first rows and columns, which are the population's in the cell's setting.
    pub speakers: Sides<Vec<usize>>,
    disguised: Disguised,
    /// The engine's unadapted scores, then its second view if it has one.
    likenesses: Vec<Likenesses>,
}

impl<'a> ScoreMatrix<'a> {
    pub fn new(
        member: &'a Member,
        rows: Vec<&'a Representation>,
        columns: Vec<Speaker>,
        speakers: Sides<Vec<usize>>,
        disguised: Disguised,
        policy: &'a Policy,
    ) -> Self {
        let enrolled = Vec::from_iter(&columns);
        let matrices = [Some(member.engine.score(&enrolled, &rows)), member.engine.likeness(&enrolled, &rows)];
        let likenesses = matrices
            .into_iter()
            .flatten()
            .map(|values| Likenesses::new(values, columns.len(), &speakers, policy))
            .collect();
        ScoreMatrix { member, policy, rows, columns, speakers, disguised, likenesses }
    }

    /// The rows and columns of the population in the cell's setting whose speakers pass a test.
    pub fn cohort(&self, test: impl Fn(usize) -> bool) -> Block {
        self.speakers.map(|speakers| (0..speakers.len()).filter(|&index| test(speakers[index])).collect())
    }

    fn recordings(&self, rows: &[usize]) -> Vec<&Representation> {
        rows.iter().map(|&row| self.rows[row]).collect()
    }

    fn enrolled(&self, columns: &[usize]) -> Vec<&Speaker> {
        columns.iter().map(|&column| &self.columns[column]).collect()
    }

    fn adapted(&self, cohort: &Block) -> Option<Box<dyn Scorer + '_>> {
        let of_side = |role: Role| cohort[role].iter().map(move |&index| self.speakers[role][index]);
        let people = Vec::from_iter(of_side(Role::Known).chain(of_side(Role::Questioned)));
        let count = BTreeSet::from_iter(&people).len() as f64;
        self.member.engine.adapt(&Cohort {
            speakers: self.enrolled(&cohort.known),
            recordings: self.recordings(&cohort.questioned),
            people,
            disguised: self.disguised,
            weight: self.policy.covariance_weight(count),
        })
    }

    /// Row by row, by the `adapted` scorer if there is one.
    fn scores(&self, adapted: Option<&dyn Scorer>, rows: &[usize], columns: &[usize]) -> Vec<f32> {
        let Some(scorer) = adapted else {
            let Likenesses { values, width, .. } = &self.likenesses[0];
            return rows
                .iter()
                .flat_map(|row| columns.iter().map(move |column| values[row * width + column]))
                .collect();
        };
        scorer.score(&self.enrolled(columns), &self.recordings(rows))
    }

    /// How much further a row or a column lies from the `cohort` than the population's own do, in deviations.
    fn atypicality(&self, role: Role, index: usize, cohort: &Block) -> f64 {
        let standardised = |likenesses: &Likenesses| {
            likenesses.usual[role].standardise(likenesses.nearness(
                role,
                index,
                cohort[role.other()].iter().copied(),
                self.policy,
            ))
        };
        -self.likenesses.iter().map(standardised).sum::<f64>() / self.likenesses.len() as f64
    }

    /// Observes every pair in each of the `blocks`, row by row, with all adapted to and normalised by `cohort`.
    pub fn observe(&self, blocks: &[&Block], cohort: &Block) -> Vec<Vec<Observation>> {
        let adapted = self.adapted(cohort);
        blocks.iter().map(|block| self.observe_block(block, cohort, adapted.as_deref())).collect()
    }

    fn observe_block(&self, block: &Block, cohort: &Block, adapted: Option<&dyn Scorer>) -> Vec<Observation> {
        let normalisation = self.member.design.normalisation();
        let across = self.scores(adapted, &block.questioned, &[&block.known[..], &cohort.known].concat());
        let down = self.scores(adapted, &cohort.questioned, &block.known);
        let width = block.known.len();
        let of_column = |(place, &column): (usize, &usize)| {
            let moments = normalisation.moments(down[place..].iter().step_by(width).copied());
            (moments, self.atypicality(Role::Known, column, cohort))
        };
        let columns: Vec<(Moments, f64)> = block.known.iter().enumerate().map(of_column).collect();
        let mut observations = Vec::with_capacity(block.questioned.len() * width);
        for (&row, scores) in block.questioned.iter().zip(across.chunks_exact(width + cohort.known.len())) {
            let moments = normalisation.moments(scores[width..].iter().copied());
            let own = self.atypicality(Role::Questioned, row, cohort);
            observations.extend(scores.iter().zip(&columns).map(|(&raw, (speaker, theirs))| Observation {
                score: normalisation.apply(raw, speaker, &moments),
                atypicality: (own + theirs) / 2.0,
            }));
        }
        observations
    }
}
