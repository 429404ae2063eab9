//! The pooled score. A case and a calibration trial both pass through [`of_call`] and [`of_calls`].

use unguise_evidence::validation::{Observation, Observed, Validated};
use unguise_evidence::{LogLr, Score};

use crate::reference::suppositions;
use crate::weigh::Weighing;
use crate::{Policy, Sides};

/// A call under one supposition about the two voices.
#[derive(Clone, Copy)]
pub struct Supposed<'a> {
    pub probability: f64,
    /// Absent if the population cannot be brought to those voices.
    pub observed: Option<(&'a Validated, Observation)>,
}

/// One call on the scale that all calls share, by calibrations `without` the folds of some speakers.
pub fn of_call(voices: &[Supposed], without: Option<[usize; 2]>, policy: &Policy) -> Observation {
    let total: f64 = voices.iter().map(|voice| voice.probability).sum();
    let ratio = |voice: &Supposed| {
        let typical = voice.observed.filter(|(_, observation)| observation.atypicality <= policy.max_atypicality);
        let ratio = typical.map(|(validated, observation)| validated.plain(observation.score, without));
        (voice.probability / total, ratio.unwrap_or(LogLr::NEUTRAL))
    };
    let observed = voices.iter().filter_map(|voice| Some((voice.probability, voice.observed?.1)));
    let likeliest = observed.max_by(|a, b| a.0.total_cmp(&b.0));
    Observation {
        score: Score(LogLr::mixture(voices.iter().map(ratio)).ln()),
        atypicality: likeliest.map_or(0.0, |(_, observation)| observation.atypicality),
    }
}

pub fn of_calls(calls: &[Observation]) -> Observation {
    let mean = |figure: fn(&Observation) -> f64| calls.iter().map(figure).sum::<f64>() / calls.len() as f64;
    Observation { score: Score(mean(|call| call.score.0)), atypicality: mean(|call| call.atypicality) }
}

/// Some `pairs` of a call and one suspect, with the whole population and without each fold of it.
pub fn of_case(pairs: &[Sides<usize>], weighing: &Weighing) -> Observed {
    let policy = &weighing.reference.method.policy;
    let call = |pair: Sides<usize>, fold: Option<usize>| {
        let observe = |cell| {
            let index = weighing.reference.find(cell);
            let observed = weighing.observed(pair, index);
            let observation = fold.map_or(observed.whole, |fold| observed.without_fold[fold]);
            (&weighing.calibrations.cells[index].validated, observation)
        };
        let voices = suppositions(weighing.described(pair), policy).into_iter();
        let voices = voices.map(|one| Supposed { probability: one.probability, observed: one.cell.map(observe) });
        of_call(&Vec::from_iter(voices), fold.map(|fold| [fold; 2]), policy)
    };
    let without = |fold| of_calls(&Vec::from_iter(pairs.iter().map(|&pair| call(pair, fold))));
    Observed { whole: without(None), without_fold: std::array::from_fn(|fold| without(Some(fold))) }
}
