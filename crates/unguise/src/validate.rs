//! How well a system does on a population, by the same path as a case's calibration.

use serde::Serialize;
use unguise_report::{Calibrated, PopulationFacts, Refusal, SystemFacts};

use crate::compare::Method;
use crate::population::Subjects;
use crate::speech::{Condition, Wanted};
use crate::{Context, Result};

#[derive(Debug, Serialize)]
pub struct Validity {
    pub system: SystemFacts,
    pub population: PopulationFacts,
    #[serde(flatten)]
    pub calibrated: Calibrated,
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
    let conditions = population.conditions(conditions);
    let representations = population.represent(&conditions.into(), Wanted::default(), system, context)?;
    let panel = population.panel(conditions, &Subjects::default(), &representations, system, allowances)?;
    Ok(Ok(Validity { system: system.facts(), population: population.facts(), calibrated: panel.facts }))
}
