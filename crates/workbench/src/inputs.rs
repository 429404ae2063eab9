//! Everything that a result follows from, as hashes. A result is current for as long as they stay the same.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use unguise_casework::{CaseFile, Policy, SystemChoice};
use unguise_corpus::recording::Filter;
use unguise_corpus::{Context, Digest, Recording, Result};
use unguise_systems::installed;

use crate::stamp::Stamp;

const PROGRAM: &str = "the program";
const CASE: &str = "the case";
const RECORDINGS: &str = "the recordings";

/// Each part by the name that the page shows. One that cannot be read has no hash.
#[derive(Clone, Serialize, Deserialize)]
pub struct Inputs(BTreeMap<String, Option<Digest>>);

impl Inputs {
    /// For a result from a version that recorded none.
    pub fn unknown() -> Self {
        Inputs([(PROGRAM.into(), None)].into())
    }

    /// For work on the population alone.
    pub fn without_the_case(&self) -> Self {
        let mut inputs = self.clone();
        inputs.0.retain(|name, _| ![CASE, RECORDINGS].contains(&name.as_str()));
        inputs
    }

    /// The names of the parts that are different `now`.
    pub fn changed(&self, now: &Inputs) -> Vec<String> {
        let differs = |name: &&String| now.0.get(*name).is_some_and(|now| now.is_none() || *now != self.0[*name]);
        self.0.keys().filter(differs).cloned().collect()
    }
}

/// Remembers the hashes of files, since the page asks after every change and a population is large.
#[derive(Default)]
pub struct Hashes(Mutex<HashMap<Stamp, Digest>>);

impl Hashes {
    fn of_content(&self, recording: &Recording, context: &Context) -> Result<Digest> {
        if !recording.is_audio() {
            return recording.sha256(context);
        }
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let stamp = Stamp::of(&recording.path)?;
        if let Some(&digest) = known().get(&stamp) {
            return Ok(digest);
        }
        let digest = recording.sha256(context)?;
        known().insert(stamp, digest);
        Ok(digest)
    }

    /// Paths are left out, so that a case can be moved.
    fn of_recordings(&self, recordings: &[Recording], context: &Context) -> Result<Digest> {
        let digests = context.map("hashing", recordings, |recording| {
            let annotation = recording.annotation.as_ref().map(|file| &file.sha256);
            let part = (recording.channel, recording.start_s, recording.end_s, &recording.regions_s);
            Ok(Digest::of(&(self.of_content(recording, context)?, part, annotation, &recording.labels)))
        })?;
        Ok(Digest::of(&digests))
    }

    fn of_population(&self, file: &CaseFile, path: &Path, context: &Context) -> Result<Digest> {
        let choice = file.population(path);
        if choice.is_generic() {
            return Ok(Digest::of(&choice.filters));
        }
        self.of_recordings(&Filter::apply(&choice.filters, choice.list(context)?, |one| one)?, context)
    }

    /// Of the case `file` at `path`.
    pub fn inputs(&self, file: &CaseFile, path: &Path, context: &Context) -> Inputs {
        let program = (env!("CARGO_PKG_VERSION"), unguise_systems::SOURCE_DIGEST, Policy::default());
        let case = file.case(path, context).ok();
        let recordings = case.as_ref().map(|case| [&case.request.questioned[..], &case.request.known].concat());
        let parts = [
            (CASE, Some(Digest::of(file))),
            (RECORDINGS, recordings.and_then(|recordings| self.of_recordings(&recordings, context).ok())),
            ("the population", self.of_population(file, path, context).ok()),
            ("the system", of_system(file, path, context).ok()),
            (PROGRAM, Some(Digest::of(&program))),
        ];
        Inputs(parts.into_iter().map(|(name, digest)| (name.into(), digest)).collect())
    }
}

fn of_system(file: &CaseFile, path: &Path, context: &Context) -> Result<Digest> {
    let system = match file.system(path) {
        SystemChoice::Loaded(system) => system,
        SystemChoice::Named(name) => installed::find(Some(&name), context)?,
        SystemChoice::Best if file.population.is_generic() => unguise_systems::builtin::system()?,
        SystemChoice::Best => installed::find(None, context)?,
    };
    Ok(system.sha256)
}
