//! Fuses the normalised scores of several engines, where the population's trials show that it helps.
//!
//! The measure is the separation d′ = (μ_same - μ_different) / √((σ²_same + σ²_different) / 2). Like any other
//! adaptive choice, the weights for a calibration trial are chosen without that trial's speakers.

use crate::validation::{Observation, Trial, fold, fold_pairs};
use crate::{Classes, Moments, Score};

/// The shares that an engine after the first may get.
const SHARES: [f64; 3] = [0.15, 0.3, 0.45];
/// An engine joins only if it raises the separation by this factor, which chance rarely does.
const MIN_GAIN: f64 = 1.03;

pub struct Fused {
    /// Of each engine, summing to 1.
    pub weights: Vec<f64>,
    pub trials: Vec<Trial>,
    pub observations: Vec<Observation>,
}

/// Keeps the spread of independent unit-variance scores at 1, so that all weights share one calibration.
fn combine(weights: &[f64], observation: impl Fn(usize) -> Observation) -> Observation {
    let sum = |part: fn(Observation) -> f64| {
        weights.iter().enumerate().map(|(engine, weight)| weight * part(observation(engine))).sum::<f64>()
    };
    let norm = weights.iter().map(|weight| weight * weight).sum::<f64>().sqrt();
    Observation { score: Score(sum(|one| one.score.0) / norm), atypicality: sum(|one| one.atypicality) }
}

/// The weights that the trials of the speakers outside `left_out` folds support.
fn choose(trials: &[Vec<Trial>], left_out: &[usize]) -> Vec<f64> {
    let separation = |weights: &[f64]| {
        let mut scores = Classes::<Vec<f64>>::default();
        for (index, trial) in trials[0]
            .iter()
            .enumerate()
            .filter(|(_, trial)| !trial.speakers.iter().any(|&s| left_out.contains(&fold(s))))
        {
            scores.of_mut(trial.same()).push(combine(weights, |engine| trials[engine][index].observation).score.0);
        }
        let Classes { same, different } = scores.map(|scores| Moments::of(scores.iter().copied()));
        (same.mean - different.mean) / same.deviation.hypot(different.deviation)
    };
    let mut weights = vec![1.0];
    for _ in 1..trials.len() {
        let with_share =
            |share: f64| weights.iter().map(|weight| weight * (1.0 - share)).chain([share]).collect::<Vec<_>>();
        let alone = (with_share(0.0), MIN_GAIN * separation(&weights).abs());
        let candidates = SHARES.map(with_share).map(|weights| (weights.clone(), separation(&weights)));
        weights = candidates.into_iter().fold(alone, |best, next| if next.1 > best.1 { next } else { best }).0;
    }
    weights
}

/// Each engine gives the same `trials` and the same case `observations`, in the same order.
///
/// Every engine's scores are first put in deviations of its own different-speaker trials.
pub fn fuse(mut trials: Vec<Vec<Trial>>, mut observations: Vec<Vec<Observation>>) -> Fused {
    for (trials, observations) in trials.iter_mut().zip(&mut observations) {
        let unit = Moments::of(trials.iter().filter(|trial| !trial.same()).map(|trial| trial.observation.score.0));
        let all = trials.iter_mut().map(|trial| &mut trial.observation).chain(observations);
        all.for_each(|observation| observation.score = Score(unit.standardise(observation.score.0)));
    }
    let (weights, held_out): (_, Vec<_>) =
        (choose(&trials, &[]), fold_pairs().iter().map(|folds| choose(&trials, folds)).collect());
    let trial = |(index, trial): (usize, &Trial)| Trial {
        observation: combine(&held_out[trial.fold_pair()], |engine| trials[engine][index].observation),
        ..*trial
    };
    Fused {
        trials: trials[0].iter().enumerate().map(trial).collect(),
        observations: (0..observations[0].len())
            .map(|index| combine(&weights, |engine| observations[engine][index]))
            .collect(),
        weights,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::trials;
    use crate::validation::Relation;

    #[test]
    fn a_second_engine_joins_only_if_it_helps() {
        let weights = |separation| {
            let engines =
                vec![trials(1, 100, 4.0, Relation::DifferentDays), trials(2, 100, separation, Relation::DifferentDays)];
            fuse(engines, vec![Vec::new(); 2]).weights
        };
        assert_eq!(weights(0.0), [1.0, 0.0]);
        assert_eq!(weights(3.5), [0.55, 0.45]);
    }
}
