//! The population and the system that a case names.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use unguise_corpus::recording::{Filter, list};
use unguise_corpus::{Context, Recording, Result};
use unguise_systems::{System, installed};

use crate::{Policy, Population};

#[derive(Clone, Default)]
pub enum SystemChoice {
    /// The best one for the job.
    #[default]
    Best,
    /// An installed system's name, or a file.
    Named(String),
    Loaded(System),
}

impl SystemChoice {
    /// The system for some `recordings`.
    pub(crate) fn open(&self, recordings: &[Recording], context: &Context) -> Result<System> {
        match self {
            SystemChoice::Loaded(system) => Ok(system.clone()),
            SystemChoice::Named(name) => installed::find(Some(name), context),
            SystemChoice::Best => installed::find_for(recordings, None, context),
        }
    }
}

impl From<Option<String>> for SystemChoice {
    fn from(name: Option<String>) -> Self {
        name.map_or(SystemChoice::Best, SystemChoice::Named)
    }
}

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

    /// All its recordings, before the filters.
    pub fn list(&self, context: &Context) -> Result<Vec<Recording>> {
        match &self.path {
            _ if self.is_generic() => Ok(Population::generic(&[], &Policy::default())?.recordings().cloned().collect()),
            path if self.recordings.is_empty() => list(path.as_slice(), context),
            _ => Ok(self.recordings.clone()),
        }
    }

    /// The population, and the chosen `system`.
    pub fn open(&self, system: &SystemChoice, context: &Context) -> Result<(Population, System)> {
        let recordings = if self.is_generic() { Vec::new() } else { self.list(context)? };
        let system = match system {
            // Only the built-in system knows the generic population.
            SystemChoice::Best if self.is_generic() => unguise_systems::builtin::system()?,
            chosen => chosen.open(&recordings, context)?,
        };
        let policy = &Policy::default();
        let name = self.name.clone().or(self.path.as_ref().map(|path| path.display().to_string()));
        let mut population = match self.is_generic() {
            true => Population::generic(&self.filters, policy)?,
            false => Population::read(
                name.as_deref().unwrap_or("as given"),
                recordings,
                &self.filters,
                &system,
                policy,
                context,
            )?,
        };
        population.path = self.path.clone();
        population.description = self.description.clone().or(population.description.take());
        Ok((population, system))
    }
}
