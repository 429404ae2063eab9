//! Recordings: where each one is, what is known about it, and its samples when they are needed.

mod filter;
mod folder;
mod manifest;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use unguise_audio::Error::AmbiguousChannels;
use unguise_audio::{Choice, Decoded, Line, Signal, choose_channel, decode};

use crate::{Context, Digest, Error, Result};
pub use filter::Filter;

/// Columns of a manifest, by lower-case name. Empty cells are left out.
pub type Labels = BTreeMap<String, String>;

/// Part or all of one channel of a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// The path as the user gave it.
    pub name: String,
    pub path: PathBuf,
    /// The manifest and row that list it.
    #[serde(skip)]
    pub origin: Option<String>,
    /// Counted from 1.
    pub channel: Option<usize>,
    pub start_s: Option<f64>,
    pub end_s: Option<f64>,
    pub labels: Labels,
}

/// A recording's samples, and what reading them found.
pub struct Audio {
    pub signal: Signal,
    pub source: Source,
}

/// The facts about a file that a report states.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub sha256: Digest,
    pub format: String,
    /// The telephone codec that the file itself is coded in.
    pub codec: Option<Line>,
    pub rate_hz: u32,
    pub channels: usize,
    /// The channel analysed, counted from 1.
    pub channel: usize,
    /// The length of the part analysed.
    pub duration_s: f64,
    pub repairs: Vec<String>,
}

impl Recording {
    pub fn file(path: &Path) -> Self {
        Recording { name: path.display().to_string(), path: path.into(), ..Default::default() }
    }

    pub fn label(&self, column: &str) -> Option<&str> {
        self.labels.get(column).map(String::as_str)
    }

    /// The name, with the channel and region where they are given, so that parts of one file differ.
    pub fn id(&self) -> String {
        let channel = self.channel.map(|channel| format!("#{channel}")).unwrap_or_default();
        let time = |time_s: Option<f64>| time_s.map(|time_s| time_s.to_string()).unwrap_or_default();
        match (self.start_s, self.end_s) {
            (None, None) => format!("{}{channel}", self.name),
            (start_s, end_s) => format!("{}{channel}@{}-{}", self.name, time(start_s), time(end_s)),
        }
    }

    /// An error about this recording. `cause` continues a sentence that starts with its name.
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        match &self.origin {
            Some(origin) => Error::input(origin, format!("\"{}\" {cause}", self.name)),
            None => Error::Request(format!("\"{}\" {cause}", self.name)),
        }
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        std::fs::read(&self.path).map_err(|cause| self.error(format!("cannot be read: {cause}")))
    }

    /// Reads and decodes the file, and takes the recording's channel and region.
    pub fn load(&self) -> Result<Audio> {
        self.decode(&self.bytes()?)
    }

    /// As [`load`](Self::load), from the file's bytes.
    pub(crate) fn decode(&self, bytes: &[u8]) -> Result<Audio> {
        let mut decoded = decode(bytes).map_err(|cause| self.error(cause))?;
        let choice = choose_channel(&decoded.channels, self.channel).map_err(|cause| {
            let way = if self.origin.is_some() {
                "say which in a `channel` column or key"
            } else {
                "say which with --channel"
            };
            self.error(format!("{cause}\n  {way}; `unguise inspect` shows the speech in each"))
        })?;
        self.take(&mut decoded, choice, Digest::of_bytes(bytes))
    }

    /// As [`load`](Self::load), but gives every channel of a file whose channels differ.
    pub fn load_channels(&self) -> Result<Vec<Audio>> {
        let bytes = self.bytes()?;
        let mut decoded = decode(&bytes).map_err(|cause| self.error(cause))?;
        let choices = match choose_channel(&decoded.channels, self.channel) {
            Err(AmbiguousChannels(_)) => {
                (1..=decoded.channels.len()).map(|channel| Choice { channel, note: None }).collect()
            }
            choice => vec![choice.map_err(|cause| self.error(cause))?],
        };
        let sha256 = Digest::of_bytes(&bytes);
        choices.into_iter().map(|choice| self.take(&mut decoded, choice, sha256)).collect()
    }

    /// Moves the chosen channel's region out of a decoded file.
    fn take(&self, decoded: &mut Decoded, choice: Choice, sha256: Digest) -> Result<Audio> {
        let mut signal =
            Signal { rate_hz: decoded.rate_hz, samples: std::mem::take(&mut decoded.channels[choice.channel - 1]) };
        if self.start_s.is_some() || self.end_s.is_some() {
            let (start_s, end_s) = (self.start_s.unwrap_or(0.0), self.end_s.unwrap_or(signal.duration_s()));
            signal = signal.region(start_s, end_s).map_err(|cause| self.error(cause))?;
        }
        let source = Source {
            sha256,
            format: decoded.format.clone(),
            codec: decoded.line,
            rate_hz: decoded.rate_hz,
            channels: decoded.channels.len(),
            channel: choice.channel,
            duration_s: signal.duration_s(),
            repairs: decoded.repairs.iter().cloned().chain(choice.note).collect(),
        };
        Ok(Audio { signal, source })
    }

    /// The samples alone, for workflows that write no report: repairs become notes.
    pub fn signal(&self, context: &Context) -> Result<Signal> {
        let audio = self.load()?;
        audio.source.repairs.iter().for_each(|repair| context.monitor.note(&format!("{}: {repair}", self.id())));
        Ok(audio.signal)
    }
}

/// The recordings of audio files, folders and manifests. A folder's subfolders, or a column, give `speaker`.
pub fn list(paths: &[PathBuf], context: &Context) -> Result<Vec<Recording>> {
    let mut recordings = Vec::new();
    for path in paths {
        let is_table = |extension: &std::ffi::OsStr| {
            ["csv", "tsv", "txt"].iter().any(|table| extension.eq_ignore_ascii_case(table))
        };
        let found = if path.metadata().map_err(Error::io(path))?.is_dir() {
            folder::list(path, context)?
        } else if path.extension().is_some_and(is_table) {
            manifest::list(path)?
        } else {
            vec![Recording::file(path)]
        };
        if found.is_empty() {
            return Err(Error::input(path.display(), "holds no recordings"));
        }
        recordings.extend(found);
    }
    let mut seen = HashSet::new();
    for recording in &recordings {
        recording.path.metadata().map_err(|cause| recording.error(format!("cannot be read: {cause}")))?;
        if !seen.insert((&recording.path, recording.id())) {
            return Err(recording.error("is listed twice"));
        }
    }
    Ok(recordings)
}

/// Each speaker's name and recordings, in order of appearance. One with no `speaker` takes `unnamed`'s answer.
pub fn speakers<'a>(
    recordings: impl IntoIterator<Item = &'a Recording>,
    unnamed: impl Fn(&Recording) -> String,
) -> Vec<(String, Vec<usize>)> {
    let (mut numbers, mut speakers) = (BTreeMap::new(), Vec::<(String, Vec<usize>)>::new());
    for (index, recording) in recordings.into_iter().enumerate() {
        let name = recording.label("speaker").map_or_else(|| unnamed(recording), String::from);
        let number = *numbers.entry(name.clone()).or_insert_with(|| {
            speakers.push((name, Vec::new()));
            speakers.len() - 1
        });
        speakers[number].1.push(index);
    }
    speakers
}

/// A label's value in the one spelling that comparisons use: lower case, `m` or `f` for a sex, `en` for English.
pub fn canonical(column: &str, value: &str) -> String {
    match (column, value.trim().to_lowercase().as_str()) {
        ("sex", "male" | "man") => "m".into(),
        ("sex", "female" | "woman") => "f".into(),
        ("language", "english" | "eng") => "en".into(),
        ("language", tag) if tag.starts_with("en-") || tag.starts_with("en_") => "en".into(),
        (_, other) => other.into(),
    }
}
