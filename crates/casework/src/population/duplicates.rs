//! Finds the files that name no speaker and are one person's, so that nobody counts twice.
//!
//! Each such person's own takes, mostly the halves of a file, show how one voice scores, and the middle of all other
//! scores shows how two do. Halves are too alike to adapt an engine to, so its own scores are used.

use unguise_corpus::{Context, Result, Treatment};
use unguise_evidence::Moments;
use unguise_evidence::allowance::Change;
use unguise_systems::System;
use unguise_systems::represent::{Representations, Wanted};

use super::Person;
use crate::likeness::{self, Square};

/// Each pair of people's mean score, row by row, less each one's mean against everybody.
fn scores(people: &[&Person], system: &System, context: &Context) -> Result<Vec<f64>> {
    let takes = Vec::from_iter(
        people.iter().enumerate().flat_map(|(index, person)| person.takes.iter().map(move |take| (index, take))),
    );
    let count = people.len();
    let mut sums = vec![(0.0, 0.0); count * count];
    for member in &system.members {
        let mut wanted = Wanted::default();
        takes.iter().for_each(|(_, take)| wanted.add(member, take, Treatment::default()));
        let mut representations = Representations::default();
        representations.make(wanted, &Default::default(), &system.detector, context)?;
        let recordings =
            Vec::from_iter(takes.iter().map(|(_, take)| representations.get(member, take, Treatment::default())));
        let enrolled = Vec::from_iter(recordings.iter().map(|recording| member.engine.enrol(&[recording])));
        for (place, score) in member.engine.score(&Vec::from_iter(&enrolled), &recordings).into_iter().enumerate() {
            let [row, column] = [place / takes.len(), place % takes.len()];
            for [a, b] in [[row, column], [column, row]].into_iter().filter(|_| row != column) {
                let sum = &mut sums[takes[a].0 * count + takes[b].0];
                *sum = (sum.0 + f64::from(score), sum.1 + 1.0);
            }
        }
    }
    let raw = Vec::from_iter(sums.into_iter().map(|(sum, count)| sum / count));
    let others = |person: usize| (0..count).filter(move |&other| other != person);
    let means = Vec::from_iter(
        (0..count).map(|person| Moments::of(others(person).map(|other| raw[person * count + other])).mean),
    );
    Ok((0..count * count).map(|place| raw[place] - means[place / count] - means[place % count]).collect())
}

/// For each of the `people`, the index of the first who has the same voice. Files may be from different days.
pub fn doubles(people: &[&Person], across_days: Change, system: &System, context: &Context) -> Result<Vec<usize>> {
    let count = people.len();
    let mut firsts = Vec::from_iter(0..count);
    if count < 3 {
        return Ok(firsts);
    }
    let scores = scores(people, system, context)?;
    let same = Moments::of(scores.iter().step_by(count + 1).copied().filter(|score| score.is_finite()));
    let between = Square::new(count, scores.into_iter().map(|score| score as f32).collect());
    for group in likeness::doubles(between, same, across_days) {
        group.iter().for_each(|&person| firsts[person] = group[0]);
    }
    Ok(firsts)
}
