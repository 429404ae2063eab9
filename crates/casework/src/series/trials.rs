//! The population's speakers as callers: each makes every call of the series, in that call's conditions and voice.
//!
//! A speaker's calls are different takes as far as one day has any, and else one take in several conditions. That makes
//! them more alike than a case's calls, so the gain from pooling is understated rather than overstated.

use unguise_corpus::Take;
use unguise_evidence::validation::{Observation, Relation, Trial};

use super::pooling::{Supposed, of_call, of_calls};
use crate::Sides;
use crate::calibrate::Host;
use crate::reference::{CellId, Mixture, trials, units};
use crate::weigh::Weighing;

/// A trial of a single call.
struct Single<'a> {
    trial: Trial,
    /// The first take of each side.
    takes: Sides<&'a Take>,
    observation: Observation,
}

/// The trials that are truly in the voices of one cell, screened and weighed as the call is, by their speakers.
fn singles<'a>(truth: CellId, call: &Mixture, weighing: &Weighing<'a>) -> Vec<Single<'a>> {
    let method = weighing.reference.method;
    let units = units(truth, method);
    let hosts = Host::all(call, truth, &units, &weighing.calibrations.cells, weighing.reference);
    let (trials, pairs) = trials(units.map(Vec::as_slice), truth.same_day, method.population);
    let single = |(trial, pair): (Trial, Sides<usize>)| {
        let voices = hosts.iter().filter_map(|host| {
            let (probability, observation) = host.observe(pair)?;
            Some(Supposed { probability, observed: Some((&host.calibration.validated, observation)) })
        });
        let observation = of_call(&Vec::from_iter(voices), Some(trial.speakers), &method.policy);
        Single { trial, takes: Sides::from_fn(|role| &units[role][pair[role]].takes[0]), observation }
    };
    let mut singles = Vec::from_iter(trials.into_iter().zip(pairs).map(single));
    singles.sort_by_key(|single| single.trial.speakers);
    singles
}

/// One call's trials in each voice that it may truly be in, with that voice's share.
struct Call<'a>(Vec<(f64, Vec<Single<'a>>)>);

impl<'a> Call<'a> {
    fn of(call: &Mixture, weighing: &Weighing<'a>) -> Self {
        // In this order, one draw gives the suspect the same voice against every call.
        let mut truths = Vec::from_iter(call.truths());
        truths.sort_by_key(|(cell, _)| cell.settings.known);
        Call(truths.into_iter().map(|(truth, share)| (share, singles(truth, call, weighing))).collect())
    }

    /// Its trial in the series that begins with the trial `first`, in which it has this `place`.
    fn joining(&self, first: &Single, place: usize) -> Option<&Single<'a>> {
        let mut draw = (first.takes.questioned.key.seed() % 1_000) as f64 / 1e3;
        let (_, singles) = self.0.iter().find(|(share, _)| {
            draw -= share;
            draw < 0.0
        })?;
        let start = singles.partition_point(|single| single.trial.speakers < first.trial.speakers);
        let own = singles[start..].iter().take_while(|single| single.trial.speakers == first.trial.speakers);
        // Real disguises are other takes than the first call's, and may be of other days.
        let likeness = |single: &Single| {
            let Sides { questioned, known } = single.takes;
            (known.key == first.takes.known.key, questioned.session == first.takes.questioned.session)
        };
        let best = own.clone().map(likeness).max()?;
        let own = Vec::from_iter(own.filter(|single| likeness(single) == best));
        let first_place = own.iter().position(|single| single.takes.questioned.key == first.takes.questioned.key);
        Some(own[(first_place.unwrap_or(0) + place) % own.len()])
    }
}

/// The trials of a series of `calls`, and what is observed in each.
pub fn pooled(calls: &[Mixture], weighing: &Weighing) -> (Vec<Trial>, Vec<Observation>) {
    // Calls in the same conditions and voices have the same trials.
    let alike = Vec::from_iter(calls.chunk_by(|a, b| a == b).map(|alike| (Call::of(&alike[0], weighing), alike.len())));
    let series = |first: &Single| {
        let calls = alike.iter().flat_map(|(call, count)| std::iter::repeat_n(call, *count));
        let singles: Vec<&Single> =
            calls.enumerate().map(|(place, call)| call.joining(first, place)).collect::<Option<_>>()?;
        // If any call needs an allowance for the change between days, all get it.
        let allowed = singles.iter().map(|single| single.trial).find(|trial| trial.relation != Relation::SameSpeaker);
        let observations = Vec::from_iter(singles.iter().map(|single| single.observation));
        Some((allowed.unwrap_or(singles[0].trial), of_calls(&observations)))
    };
    let (_, firsts) = &alike[0].0.0[0];
    firsts.iter().filter_map(series).unzip()
}
