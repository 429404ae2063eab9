//! A population's clones: machines' imitations of its speakers.

use std::collections::{BTreeMap, HashMap};

use unguise_corpus::{Clip, Recording, Result};
use unguise_report::{Phrase, phrase};

use super::Population;
use super::condition::generator;

/// Puts the `clones` after the real `clips`, each sound once. What is left out goes into the `notes`.
///
/// A conversion keeps the timing of the speech that it was made from, so only the very same sound counts as a copy.
pub fn add(mut clones: Vec<Clip>, clips: &mut Vec<Clip>, notes: &mut Vec<Phrase>) -> Result<()> {
    let labels = |one: &Recording| one.is_clone().then(|| (one.declared("speaker"), generator(one)));
    let mut places: HashMap<_, usize> = clips.iter().map(|clip| clip.survey.content).zip(0..).collect();
    clones.sort_by_cached_key(|clip| (clip.survey.content, clip.recording.id()));
    for clone in clones {
        let place = *places.entry(clone.survey.content).or_insert(clips.len());
        match clips.get(place).map(|first| &first.recording) {
            None => clips.push(clone),
            Some(first) if labels(first) == labels(&clone.recording) => {
                notes.push(phrase!("note-copy", name = clone.recording.id(), original = first.id()));
            }
            Some(first) => {
                let cause = format!("is listed as a clone, and is the same sound as \"{}\"", first.id());
                return Err(clone
                    .recording
                    .error(format!("{cause}, which is labelled otherwise\n  remove one of them")));
            }
        }
    }
    Ok(())
}

impl Population {
    pub(crate) fn cloned_speakers(&self) -> usize {
        self.people.iter().filter(|person| !person.clones.is_empty()).count()
    }

    /// Whether enough speakers were cloned for that alternative to be weighed.
    pub(crate) fn has_clones(&self) -> bool {
        self.cloned_speakers() >= self.min_speakers
    }

    /// How many speakers each generator cloned.
    pub(crate) fn generators(&self) -> BTreeMap<String, usize> {
        let mut counts = BTreeMap::new();
        for name in self.people.iter().flat_map(|person| person.clones.keys()) {
            *counts.entry(name.clone()).or_default() += 1;
        }
        counts
    }

    /// The clips of its normal speech, and then those of each generator.
    pub(crate) fn classes(&self) -> Vec<Vec<&Clip>> {
        let of_generator = |name: String| {
            let takes = self.people.iter().filter_map(|person| person.clones.get(&name)).flatten();
            takes.flat_map(|take| &take.clips).collect()
        };
        let real = self.takes().flat_map(|take| &take.clips).collect();
        [real].into_iter().chain(self.generators().into_keys().map(of_generator)).collect()
    }
}
