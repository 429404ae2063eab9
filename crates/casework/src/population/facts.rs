//! What findings say of a population. They leave the laboratory, so they name no volunteer and no file of one.

use std::collections::BTreeMap;

use unguise_corpus::{Context, Digest, Recording, Result};
use unguise_report::{Phrase, PopulationFacts, phrase};

use super::Population;

/// Stands for a recording of a population, with the labels that can move a ratio.
pub fn hash(recording: &Recording, context: &Context) -> Result<Digest> {
    let labels =
        ["speaker", "session", "sex", "language", "condition", "generator"].map(|column| recording.label(column));
    Ok(Digest::of(&(recording.key(context)?, labels)))
}

impl Population {
    /// How its same-speaker trials are made.
    fn days(&self) -> Vec<Phrase> {
        let dated = self.people.iter().filter(|person| person.has_days()).count();
        let single = self.people.iter().filter(|person| person.takes.len() > 1).count() - dated;
        let lines = [
            (dated, phrase!("days-several", count = dated)),
            (single, phrase!("days-one", count = single, trials = if self.spans_days() { "apart" } else { "lowered" })),
        ];
        lines.into_iter().filter(|line| line.0 > 0).map(|line| line.1).collect()
    }

    fn notes(&self) -> Vec<Phrase> {
        let lines = [
            (self.left_out.len(), phrase!("note-population-left-out", count = self.left_out.len())),
            (self.unknown, phrase!("note-unknown-condition", count = self.unknown)),
            (self.trained_on, phrase!("note-population-trained-on", count = self.trained_on)),
            (self.doubles, phrase!("note-population-doubles", count = self.doubles)),
        ];
        lines.into_iter().filter(|line| line.0 > 0).map(|line| line.1).collect()
    }

    pub fn facts(&self) -> PopulationFacts {
        let mut sexes = BTreeMap::new();
        self.sexes().for_each(|sex| *sexes.entry(sex.unwrap_or("not given").into()).or_default() += 1);
        let mut filters = Vec::from_iter(
            self.filters.iter().map(|one| if self.is_generic() { one.clone().into() } else { one.public() }),
        );
        filters.dedup();
        PopulationFacts {
            name: self.name.clone(),
            path: self.path.as_ref().map(|path| path.display().to_string()),
            description: self.description.clone(),
            generic: self.is_generic(),
            filters,
            speakers: self.people.len(),
            sexes,
            speech_s: self.takes().filter(|take| take.clips[0].recording.is_audio()).map(|take| take.speech_s).sum(),
            days: self.days(),
            notes: self.notes(),
            sha256: Digest::of(&self.hashes).to_string(),
            hashes: self.hashes.iter().map(Digest::to_string).collect(),
            recordings: Vec::new(),
        }
    }
}
