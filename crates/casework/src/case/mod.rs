//! A case as an examiner states it: the recordings, the population and the system.

mod choices;
mod edit;
mod file;
mod screened;

use unguise_corpus::{Context, Error, Result};
use unguise_report::Findings;
use unguise_systems::installed;

use crate::{Checks, Method, Request, compare};
pub use choices::{PopulationChoice, SystemChoice};
pub(crate) use file::text;
pub use file::{CaseFile, Item, read_scale};
pub use screened::Screened;

#[derive(Clone, Default)]
pub struct Case {
    pub request: Request,
    pub population: PopulationChoice,
    pub system: SystemChoice,
}

impl Case {
    /// Opens the system and the population, and compares.
    pub fn run(&self, context: &Context) -> Result<Findings> {
        self.request.details.propositions.fault().map_or(Ok(()), |fault| Err(Error::Request(fault)))?;
        let (population, system) = self.population.open(&self.system, context)?;
        if matches!(self.system, SystemChoice::Best)
            && system.takes_audio()
            && installed::best(context) == unguise_systems::builtin::NAME
        {
            context.monitor.note(installed::CAMPPLUS_HINT);
        }
        compare(&self.request, &Method::standard(&system, &population)?, Checks::CASEWORK, context)
    }
}
