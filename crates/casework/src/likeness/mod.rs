//! Whether recordings have one voice or two, judged by a set of named people alone. It finds mistakes in lists, and
//! gives no evidence.
//!
//! Two takes are scored by an engine that is adapted to the other people, less the mean of both takes' levels against
//! those. Each person's own takes, split in two, show how one voice can differ from itself, and the scores between
//! people show how two voices do. Each is a Gaussian through its quartiles, which a few mistakes hardly move.

mod hearing;
mod linkage;

use std::collections::BTreeSet;

use rayon::prelude::*;
use unguise_corpus::{Context, Result};
use unguise_engines::{Cohort, Disguised, Representation, Scorer, Speaker};
use unguise_evidence::allowance::Change;
use unguise_evidence::cohort::nearness;
use unguise_evidence::validation::{FOLDS, fold};
use unguise_evidence::{Classes, Moments};
use unguise_systems::Member;

use crate::Policy;
pub use hearing::Hearing;
pub use linkage::Square;

/// The cohort has no more people than this, nor more takes of each. More would only cost time.
const COHORT_PEOPLE: usize = 200;
const COHORT_TAKES: usize = 12;
/// Takes scored in one product.
const BLOCK: usize = 512;
/// Quartiles are taken of no more scores than about this.
const SAMPLE: usize = 500_000;

/// One person's takes.
pub type Heard<'a> = Vec<&'a Representation>;

pub struct Likeness<'a> {
    member: &'a Member,
    policy: &'a Policy,
    people: Vec<Heard<'a>>,
    /// Some of their takes, each with its person.
    cohort: Vec<(usize, &'a Representation)>,
    enrolled: Vec<Speaker>,
    /// Without each fold of the people, then with them all.
    scorers: Vec<Option<Box<dyn Scorer + 'a>>>,
    /// Of each take, person by person.
    levels: Vec<Vec<f32>>,
    /// One person's widest split, and a take against another person. Absent if nobody has two takes.
    moments: Option<Classes<Moments>>,
}

/// The quartiles of a Gaussian lie 1.349 deviations apart.
fn through_quartiles(scores: impl Iterator<Item = f32>) -> Option<Moments> {
    let mut scores = Vec::from_iter(scores.map(f64::from));
    scores.sort_unstable_by(f64::total_cmp);
    let [low, middle, high] = [1, 2, 3].map(|quarters| scores.get(quarters * scores.len() / 4).copied());
    Some(Moments { mean: middle?, deviation: (high? - low?) / 1.349 }).filter(|moments| moments.deviation > 0.0)
}

/// The score at which one voice becomes `ratio` times as probable a source as two, going from the mean of two voices
/// toward that of one and as far again. `None` if it never does.
fn threshold(Classes { same, different }: Classes<Moments>, ratio: f64) -> Option<f64> {
    let log_density = |gaussian: Moments, x: f64| -0.5 * gaussian.standardise(x).powi(2) - gaussian.deviation.ln();
    let mut candidates = (0..=400).map(|step| different.mean + f64::from(step) / 200.0 * (same.mean - different.mean));
    let passes = |&score: &f64| log_density(same, score) - log_density(different, score) > ratio.ln();
    candidates.find(passes).filter(|&score| score > different.mean)
}

/// The groups with one voice, from the scores `between` some people and those of the `same` person before a `change`.
///
/// Two of N are joined where one voice is N times as probable a source as two, which makes it the more probable if
/// each person has about one double.
pub fn doubles(between: Square, same: Moments, change: Change) -> Vec<Vec<usize>> {
    let count = between.count();
    let different = through_quartiles(between.pairs().step_by((count * count / 2).div_ceil(SAMPLE)));
    let least = different.and_then(|different| threshold(change.apply(Classes { same, different }), count as f64));
    let groups = least.map_or(Vec::new(), |least| between.link(least, |_| 1.0).groups);
    groups.into_iter().filter(|group| group.len() > 1).collect()
}

fn mean(scores: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = scores.fold((0.0, 0.0), |(sum, count), score| (sum + score, count + 1.0));
    sum / count
}

impl<'a> Likeness<'a> {
    /// There must be at least three `people`, in an order that their content sets.
    pub fn among(people: Vec<Heard<'a>>, member: &'a Member, policy: &'a Policy) -> Self {
        // The step is odd, so that every fold has some.
        let chosen = (0..people.len()).step_by(people.len().div_ceil(COHORT_PEOPLE) | 1);
        let cohort = Vec::from_iter(
            chosen.flat_map(|person| people[person].iter().take(COHORT_TAKES).map(move |&take| (person, take))),
        );
        let enrolled = Vec::from_iter(cohort.iter().map(|&(_, take)| member.engine.enrol(&[take])));
        let adapted = |without: usize| {
            let kept = Vec::from_iter((0..cohort.len()).filter(|&index| fold(cohort[index].0) != without));
            let owners = Vec::from_iter(kept.iter().map(|&index| cohort[index].0));
            // Each take beyond a person's first shows once more how a voice varies.
            let repeats = (owners.len() - BTreeSet::from_iter(&owners).len()) as f64;
            member.engine.adapt(&Cohort {
                speakers: kept.iter().map(|&index| &enrolled[index]).collect(),
                recordings: kept.iter().map(|&index| cohort[index].1).collect(),
                people: owners.repeat(2),
                disguised: Disguised::Alike,
                weight: policy.covariance_weight(repeats),
            })
        };
        let scorers = (0..=FOLDS).into_par_iter().map(adapted).collect();
        let mut likeness =
            Likeness { member, policy, people, cohort, enrolled, scorers, levels: Vec::new(), moments: None };
        let everyone = Vec::from_iter(0..likeness.people.len());
        let against = likeness.by_blocks(&everyone, &likeness.enrolled, |person, scores| {
            let rows = scores.chunks(likeness.cohort.len());
            Vec::from_iter(rows.map(|row| likeness.level(row, Some(person))))
        });
        likeness.levels = against;
        likeness.moments = likeness.moments();
        likeness
    }

    /// Row by row, by the engine that was adapted without a `person`, if it is one of the people.
    fn scores(&self, person: Option<usize>, takes: &[&Representation], enrolled: &[Speaker]) -> Vec<f32> {
        let enrolled = Vec::from_iter(enrolled);
        match &self.scorers[person.map_or(FOLDS, fold)] {
            Some(scorer) => scorer.score(&enrolled, takes),
            None => self.member.engine.score(&enrolled, takes),
        }
    }

    /// What `each` makes of the scores of each of some `people` against the `enrolled`.
    fn by_blocks<T: Send>(
        &self,
        people: &[usize],
        enrolled: &[Speaker],
        each: impl Fn(usize, &[f32]) -> T + Sync,
    ) -> Vec<T> {
        let mut people = people.to_vec();
        people.sort_by_key(|&person| fold(person));
        let takes: usize = people.iter().map(|&person| self.people[person].len()).sum();
        let size = (BLOCK * people.len()).div_ceil(takes);
        let blocks = Vec::from_iter(people.chunk_by(|&a, &b| fold(a) == fold(b)).flat_map(|own| own.chunks(size)));
        let of_block = |block: &[usize]| {
            let takes = Vec::from_iter(block.iter().flat_map(|&person| self.people[person].iter().copied()));
            let scores = self.scores(Some(block[0]), &takes, enrolled);
            let mut rest = &scores[..];
            Vec::from_iter(block.iter().map(|&person| {
                let own = rest.split_off(..self.people[person].len() * enrolled.len()).expect("it was scored");
                (person, each(person, own))
            }))
        };
        let mut all: Vec<(usize, T)> = blocks.into_par_iter().flat_map_iter(of_block).collect();
        all.sort_by_key(|one| one.0);
        all.into_iter().map(|one| one.1).collect()
    }

    /// How high a take of a `person` scores against the nearest of the others, from its `row` against the cohort.
    fn level(&self, row: &[f32], person: Option<usize>) -> f32 {
        let others = row.iter().zip(&self.cohort).filter(|(_, (owner, _))| Some(*owner) != person);
        nearness(others.map(|(&score, _)| score), self.policy.level_share) as f32
    }

    fn enrol(&self, takes: impl Iterator<Item = &'a Representation>) -> Vec<Speaker> {
        takes.map(|take| self.member.engine.enrol(&[take])).collect()
    }

    fn square(&self, person: Option<usize>, takes: &[&'a Representation], levels: &[f32]) -> Square {
        let mut scores = self.scores(person, takes, &self.enrol(takes.iter().copied()));
        for (row, level) in scores.chunks_mut(takes.len()).zip(levels) {
            row.iter_mut().for_each(|score| *score -= level);
        }
        Square::new(takes.len(), scores)
    }

    /// The takes of one of the people against each other.
    pub fn within(&self, person: usize) -> Square {
        self.square(Some(person), &self.people[person], &self.levels[person])
    }

    /// The `takes` of someone else against each other.
    pub fn within_outsider(&self, takes: &[&'a Representation]) -> Square {
        let against = self.scores(None, takes, &self.enrolled);
        self.square(None, takes, &Vec::from_iter(against.chunks(self.cohort.len()).map(|row| self.level(row, None))))
    }

    fn moments(&self) -> Option<Classes<Moments>> {
        let widest = |person: usize| self.within(person).link(f64::MIN, |_| 1.0).last.map(|score| score as f32);
        let splits: Vec<f32> = (0..self.people.len()).into_par_iter().filter_map(widest).collect();
        let owners = Vec::from_iter(self.cohort.chunk_by(|a, b| a.0 == b.0).map(|own| (own[0].0, own.len())));
        let against_others = |person: usize, scores: &[f32]| {
            let mut means = Vec::new();
            for (mut row, level) in scores.chunks(self.cohort.len()).zip(&self.levels[person]).take(COHORT_TAKES) {
                for &(owner, count) in &owners {
                    let theirs = row.split_off(..count).expect("it was scored").iter().zip(&self.levels[owner]);
                    let score = mean(theirs.map(|(score, theirs)| score - (level + theirs) / 2.0));
                    means.extend((owner != person).then_some(score));
                }
            }
            means
        };
        let people = Vec::from_iter(owners.iter().map(|owner| owner.0));
        let different = self.by_blocks(&people, &self.enrolled, against_others).into_iter().flatten();
        Some(Classes { same: through_quartiles(splits.into_iter())?, different: through_quartiles(different)? })
    }

    /// The takes of one name, as they are `within` it, in one group for each voice, the largest first. They are parted
    /// only where two voices are more probable by the `odds`, when one voice may `change` more than the people's do.
    pub fn voices(&self, within: Square, change: Change, odds: f64) -> Vec<Vec<usize>> {
        let least = self.moments.and_then(|moments| threshold(change.apply(moments), 1.0 / odds));
        let mut groups = within.link(least.unwrap_or(f64::MIN), |_| 1.0).groups;
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        groups
    }

    /// Each group of the people that has one voice, which may `change` more between them than it does within them.
    pub fn doubles(&self, change: Change, context: &Context) -> Result<Vec<Vec<usize>>> {
        let count = self.people.len();
        let enrolled = self.enrol(self.people.iter().flatten().copied());
        let levels = Vec::from_iter(self.levels.iter().map(|own| mean(own.iter().copied())));
        let against_all = |person: usize, scores: &[f32]| {
            context.check()?;
            let mut means = vec![-levels[person]; count];
            for mut row in scores.chunks(enrolled.len()) {
                for (sum, other) in means.iter_mut().zip(&self.people) {
                    let theirs = row.split_off(..other.len()).expect("it was scored");
                    *sum += mean(theirs.iter().copied()) / self.people[person].len() as f32;
                }
            }
            Ok(means)
        };
        let mut values = Vec::with_capacity(count * count);
        for row in self.by_blocks(&Vec::from_iter(0..count), &enrolled, against_all) {
            values.extend((row as Result<Vec<f32>>)?);
        }
        // The takes of one session lie together, so halves are of different sessions where there are any.
        let halves: Vec<f32> =
            (0..count).into_par_iter().filter_map(|person| self.within(person).between_halves()).collect();
        let same = through_quartiles(halves.into_iter());
        Ok(same.map_or(Vec::new(), |same| doubles(Square::new(count, values), same, change)))
    }
}
