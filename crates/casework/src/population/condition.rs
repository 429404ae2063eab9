//! What a population's `condition` column says of a recording.

use std::collections::BTreeSet;

use unguise_corpus::recording::NORMAL_CONDITIONS;
use unguise_corpus::{Error, Recording, Result, some_of};
use unguise_features::Disguise;

/// Each generator is validated apart, so the work grows with the square of this.
const MAX_GENERATORS: usize = 24;

/// The service that made a clone.
pub fn generator(clone: &Recording) -> String {
    clone.declared("generator").unwrap_or_else(|| "unnamed".into())
}

fn is_known(recording: &Recording) -> bool {
    let is_disguise = |name: String| Disguise::named(&name).is_some();
    recording.is_normal() || recording.is_clone() || recording.declared("condition").is_some_and(is_disguise)
}

fn check_clones(name: &str, recordings: &[Recording]) -> Result<()> {
    let clones = recordings.iter().filter(|recording| recording.is_clone());
    if let Some(clone) = clones.clone().find(|clone| clone.label("speaker").is_none()) {
        return Err(clone.error("is a clone, and has no `speaker`\n  name the volunteer whom it imitates"));
    }
    let names_a_machine =
        |name: String| name.contains(char::is_alphanumeric) && !NORMAL_CONDITIONS.contains(&name.as_str());
    let is_unclear =
        |one: &&Recording| one.label("condition").is_none() && one.declared("generator").is_some_and(names_a_machine);
    if let Some(unclear) = recordings.iter().find(is_unclear) {
        return Err(unclear.error("has a `generator` and no `condition`\n  write `clone` or `normal` there"));
    }
    match BTreeSet::from_iter(clones.map(generator)).len() {
        0..=MAX_GENERATORS => Ok(()),
        count => Err(Error::input(
            name,
            format!("names {count} generators, and at most {MAX_GENERATORS} are used\n  give one name to each service"),
        )),
    }
}

/// A population's recordings, by whether their condition is known. No other may pass for normal speech.
pub struct Sorted {
    pub known: Vec<Recording>,
    pub unknown: Vec<Recording>,
}

impl Sorted {
    pub fn of(name: &str, recordings: Vec<Recording>) -> Result<Self> {
        let (known, unknown) = recordings.into_iter().partition(is_known);
        let sorted = Sorted { known, unknown };
        if let Some(note) = sorted.note().filter(|_| sorted.known.iter().all(Recording::is_clone)) {
            return Err(Error::input(name, format!("has no normal speech: {note}")));
        }
        check_clones(name, &sorted.known).map(|()| sorted)
    }

    /// What was left out, if anything, and the remedy.
    pub fn note(&self) -> Option<String> {
        let first = self.unknown.first()?.id();
        let count = self.unknown.len();
        let values = some_of(BTreeSet::from_iter(self.unknown.iter().filter_map(|one| one.declared("condition"))));
        let disguises = Disguise::ALL.map(Disguise::name).join(", ");
        Some(format!(
            "{count} recording(s), such as {first}, were left out for an unknown `condition` ({values})\n  \
             leave it empty or write `normal` for a normal voice; the others known are clone, {disguises}"
        ))
    }
}
