//! How well a system does on a population, by the same path as a case's calibration.

use serde::Serialize;
use unguise_report::{Calibrated, Estimator, PopulationFacts, Refusal, SystemFacts};

use crate::compare::{Method, PopulationChoice};
use crate::population::{Means, Subjects, enrolment};
use crate::speech::{Condition, Wanted};
use crate::{Context, Error, Result};

#[derive(Debug, Serialize)]
pub struct Validity {
    pub system: SystemFacts,
    pub population: PopulationFacts,
    #[serde(flatten)]
    pub calibrated: Calibrated,
}

/// As [`validate`], for a population and a `system` by their names, with the known side as it was recorded.
pub fn validate_choice(
    choice: &PopulationChoice,
    system: Option<&str>,
    questioned: Condition,
    context: &Context,
) -> Result<std::result::Result<Validity, Refusal>> {
    let (population, system) = &choice.open(system, context)?;
    Method::standard(system, population, |method| validate(method, [questioned, Condition::default()], context))
}

/// Validates with the population in the `conditions` of the questioned side and of the known side.
pub fn validate(
    method: &Method,
    conditions: [Condition; 2],
    context: &Context,
) -> Result<std::result::Result<Validity, Refusal>> {
    let Method { system, population, allowances, .. } = *method;
    if let Some(refusal) = population.refusal() {
        return Ok(Err(refusal));
    }
    let in_range = |side: &Condition| {
        side.snr_db.is_none_or(|db| (6..=60).contains(&db)) && side.speech_s.is_none_or(|speech_s| speech_s >= 3)
    };
    if !conditions.iter().all(in_range) {
        return Err(Error::Request(
            "a validation needs a signal-to-noise ratio of 6 to 60 dB, and at least 3 s".into(),
        ));
    }
    if !population.can_voice(conditions[0].voice) {
        return Err(Error::Request("the population has no audio that could be put in a disguise".into()));
    }
    let (conditions, estimator) = (population.conditions(conditions), Estimator::Logistic);
    let trusted = &population.trusted(system, estimator);
    let all = enrolment(conditions, trusted, estimator).into_iter().chain([conditions[0]]).collect();
    let representations = population.represent(&all, Wanted::default(), trusted, context)?;
    let panel = population.panel(
        conditions,
        &Subjects::default(),
        Means { system: trusted, representations: &representations, allowances, estimator },
    )?;
    Ok(Ok(Validity { system: system.facts(), population: population.facts(), calibrated: panel.facts }))
}
