//! A case as an examiner states it: the recordings, the population and the system.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use unguise_report::Findings;

use super::{Method, Request, compare};
use crate::recording::{Filter, list};
use crate::{Context, Population, Recording, Result, System, builtin, systems};

/// Which reference speakers to use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PopulationChoice {
    pub path: Option<PathBuf>,
    /// What a report calls it, if not by its path.
    #[serde(skip)]
    pub name: Option<String>,
    /// In place of a path. With neither, the generic population is used.
    #[serde(skip)]
    pub recordings: Vec<Recording>,
    #[serde(rename = "where", skip_serializing_if = "Vec::is_empty")]
    pub filters: Vec<Filter>,
    pub description: Option<String>,
}

impl PopulationChoice {
    pub fn is_generic(&self) -> bool {
        self.path.is_none() && self.recordings.is_empty()
    }

    /// All its recordings, before the filters. The generic population has none.
    pub fn list(&self, context: &Context) -> Result<Vec<Recording>> {
        if self.recordings.is_empty() { list(self.path.as_slice(), context) } else { Ok(self.recordings.clone()) }
    }

    /// The population, and the system called `name`, or else the best one for it.
    pub fn open(&self, name: Option<&str>, context: &Context) -> Result<(Population, System)> {
        let recordings = self.list(context)?;
        // Only the built-in system knows the generic population.
        let system = systems::for_evidence(systems::find_for(
            &recordings,
            name.or(self.is_generic().then_some(builtin::NAME)),
            context,
        )?)?;
        let mut population = match &self.path {
            _ if self.is_generic() => builtin::population()?.narrowed(&self.filters)?,
            path => Population::read(
                &self
                    .name
                    .clone()
                    .or(path.as_ref().map(|path| path.display().to_string()))
                    .unwrap_or("as given".into()),
                recordings,
                &self.filters,
                &system,
                context,
            )?,
        };
        population.description = self.description.clone().or(population.description.take());
        Ok((population, system))
    }
}

#[derive(Clone, Default)]
pub struct Case {
    pub request: Request,
    pub population: PopulationChoice,
    /// A system's name or file; the best one for the job if absent.
    pub system: Option<String>,
}

impl Case {
    /// Opens the system and the population, and compares.
    pub fn run(&self, context: &Context) -> Result<Findings> {
        let (population, system) = self.population.open(self.system.as_deref(), context)?;
        if self.system.is_none() && system.takes_audio() && !systems::has_campplus(context) {
            context.monitor.note(systems::CAMPPLUS_HINT);
        }
        Method::standard(&system, &population, |method| compare(&self.request, method, context))
    }
}
