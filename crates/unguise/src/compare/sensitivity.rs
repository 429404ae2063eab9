//! How far each ratio moves with the population, the calibration method and the part of the questioned speech.

use unguise_report::{Comparison, Sensitivity};

use super::party::{Party, Reference};
use super::weighing::Weighing;
use super::{Method, Request};
use crate::speech::{Clip, halve};
use crate::{Context, Recording, Result};

/// Each half of a questioned recording's speech as a party in the same voices, if it has enough for two.
fn halves(party: &Party, reference: &Reference, method: &Method, context: &Context) -> Result<Vec<Party>> {
    let halves = party.takes.first().filter(|_| party.refusal.is_none()).and_then(halve);
    let of_half = |take: crate::speech::Take| {
        let whole = &take.clips[0].recording;
        let recording = Recording { regions_s: whole.regions().locate(take.region_s.as_slice()), ..whole.clone() };
        let half = Party::new(
            "the half",
            Vec::new(),
            &[Clip::of(&recording, method.system.detector(), context)?],
            Vec::new(),
            reference,
        );
        Ok(Party { voices: party.voices.clone(), extreme: party.extreme, ..half })
    };
    halves.into_iter().flatten().map(of_half).collect()
}

/// Adds its sensitivity to each of the `comparisons` that was weighed.
pub fn add(
    comparisons: &mut [Comparison],
    weighing: &Weighing,
    reference: &Reference,
    request: &Request,
    context: &Context,
) -> Result<()> {
    let (mut parties, mut rows) = (Vec::new(), Vec::new());
    for party in weighing.questioned {
        let start = parties.len();
        parties.extend(halves(party, reference, weighing.method, context)?);
        rows.push(start..parties.len());
    }
    let by_halves = Weighing::new(&parties, weighing.suspects, weighing.method, request.estimator, context)?;
    for pair in comparisons.iter_mut().filter(|pair| pair.weighed().is_some()) {
        let (row, column) = (pair.questioned, pair.suspect);
        pair.sensitivity = Some(Sensitivity {
            population_halves: weighing
                .alternatives(row, column, |validated, observation| validated.by_halves(observation)),
            methods: weighing.alternatives(row, column, |validated, observation| validated.by_methods(observation)),
            speech_halves: rows[row]
                .clone()
                .map(|half| by_halves.outcome(half, column, &request.scale).log10_lr())
                .collect(),
        });
    }
    Ok(())
}
