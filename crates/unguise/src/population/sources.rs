//! The scores that the 2004 paper's estimator needs, for every pair of a panel.
//!
//! The reference models and the Z-norm cohort are the population's questioned side, so both are in its disguise.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use unguise_engines::{Engine, Representation, Speaker};
use unguise_evidence::allowance::{Allowances, Change};
use unguise_evidence::sources::{Between, Within};
use unguise_evidence::validation::{FOLDS, fold};
use unguise_evidence::{Moments, Score};

const DRAWS: u64 = 8;

/// One speaker's speech, as the quarters of each take of each session.
pub type Sessions<'a> = Vec<Vec<&'a Representation>>;

/// What a panel holds. The population's rows and columns come first, and only those have `owners`.
pub struct Material<'a> {
    pub engine: &'a dyn Engine,
    pub rows: &'a [&'a Representation],
    pub columns: &'a [Speaker],
    pub owners: [&'a [usize]; 2],
    /// Of each column.
    pub sessions: Vec<Sessions<'a>>,
}

pub struct Sources {
    width: usize,
    /// Z-normalised, row by row.
    evidence: Vec<f64>,
    /// For each row: without each fold, so that a trial's suspect is not among its references, and then with all.
    between: Vec<Vec<Between>>,
    within: Vec<(Within, usize)>,
}

/// The moments of each of `speakers` against the `cohort`'s recordings of other people.
fn impostors(scores: &[f32], speakers: usize, owners: &[usize], cohort: &[usize]) -> Vec<Moments> {
    let of = |column: usize| {
        Moments::of(
            (0..cohort.len())
                .filter(|&row| owners.get(column) != Some(&cohort[row]))
                .map(|row| f64::from(scores[row * speakers + column])),
        )
    };
    (0..speakers).map(of).collect()
}

/// The scores of the parts that each bootstrapped model left out. With several sessions, whole sessions are drawn.
fn bootstrap(engine: &dyn Engine, sessions: &Sessions) -> Vec<f32> {
    let parts: Vec<&[&Representation]> = if let [only] = &sessions[..] {
        only.chunks(1).collect()
    } else {
        sessions.iter().map(Vec::as_slice).collect()
    };
    let draw = |seed: u64| {
        // One part is held out in turn, so that every model has something to be tested on.
        let (mut rng, held) = (ChaCha8Rng::seed_from_u64(seed), seed as usize % parts.len());
        let drawn: Vec<usize> = parts.iter().map(|_| (held + rng.random_range(1..parts.len())) % parts.len()).collect();
        let model = engine.enrol(&drawn.iter().flat_map(|&part| parts[part]).copied().collect::<Vec<_>>());
        engine.score(
            &[&model],
            &(0..parts.len())
                .filter(|part| !drawn.contains(part))
                .flat_map(|part| parts[part])
                .copied()
                .collect::<Vec<_>>(),
        )
    };
    (0..DRAWS).flat_map(draw).collect()
}

impl Sources {
    pub fn new(
        Material { engine, rows, columns, owners: [row_owners, column_owners], sessions }: Material,
        allowances: &Allowances,
    ) -> Self {
        let (width, columns) = (columns.len(), Vec::from_iter(columns));
        let raw = engine.score(&columns, rows);
        let moments = impostors(&raw, width, column_owners, row_owners);
        let evidence =
            raw.iter().enumerate().map(|(place, &raw)| moments[place % width].standardise(raw.into())).collect();

        let people = Vec::from_iter(row_owners.iter().copied().zip(rows.iter().copied()));
        let enrol =
            |own: &[(usize, &Representation)]| (own[0].0, engine.enrol(&Vec::from_iter(own.iter().map(|row| row.1))));
        let (people, models): (Vec<usize>, Vec<Speaker>) = people.par_chunk_by(|a, b| a.0 == b.0).map(enrol).unzip();
        let raw = engine.score(&Vec::from_iter(&models), rows);
        let moments = impostors(&raw, models.len(), &people, row_owners);
        let between = |(row, raw): (usize, &[f32])| {
            let without = |left_out: usize| {
                let others = (0..people.len())
                    .filter(|&model| fold(people[model]) != left_out && row_owners.get(row) != Some(&people[model]));
                Between::fit(others.map(|model| moments[model].standardise(raw[model].into())).collect())
            };
            (0..=FOLDS).map(without).collect()
        };

        // The suspect's own speech is in the normal voice and in quarters, so its cohort is too.
        let cohort: Vec<&Representation> =
            sessions[..column_owners.len()].iter().map(|sessions| sessions[0][0]).collect();
        let own = impostors(&engine.score(&columns, &cohort), width, column_owners, column_owners);
        let within = |(column, sessions): (usize, &Sessions)| {
            let scores: Vec<f64> =
                bootstrap(engine, sessions).into_iter().map(|raw| own[column].standardise(raw.into())).collect();
            let degradation = if sessions.len() == 1 {
                allowances.same_recording
            } else {
                Change { loss: 0.0, ..allowances.same_day }
            };
            (Within::fit(&scores, degradation), column_owners.get(column).map_or(FOLDS, |&owner| fold(owner)))
        };
        Sources {
            width,
            evidence,
            between: raw.par_chunks(models.len()).enumerate().map(between).collect(),
            within: sessions.par_iter().enumerate().map(within).collect(),
        }
    }

    /// A pair's natural-log ratio.
    pub fn ratio(&self, row: usize, column: usize) -> Score {
        let (within, left_out) = &self.within[column];
        within.against(&self.between[row][*left_out], self.evidence[row * self.width + column])
    }
}
