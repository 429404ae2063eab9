//! Recordings: where each one is, what is known about it, and its samples when they are needed.

mod census;
mod filter;
mod folder;
mod kaldi;
mod labels;
mod manifest;
mod read;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use unguise_audio::{Regions, Signal};
use unguise_formats::annotation::Annotation;
use unguise_report::Hashed;

use crate::{Context, Digest, Error, Result};
pub use census::{Census, census};
pub use filter::Filter;
pub use labels::{Labels, NORMAL_CONDITIONS, canonical};
pub use manifest::resolve;
pub use read::Reading;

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
    /// Several stretches in order, which are joined. If there are none, it is one stretch.
    #[serde(default)]
    pub regions_s: Vec<(f64, f64)>,
    /// The file that gave the stretches.
    pub annotation: Option<Hashed>,
    /// Whether its name is a key, which tells it from all others as it stands.
    #[serde(default)]
    pub keyed: bool,
    #[serde(skip)]
    pub content: Content,
    pub labels: Labels,
}

/// Where a recording's sound is.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Content {
    #[default]
    File,
    Samples(Arc<Signal>),
    /// Only another toolkit's embedding of it is at hand.
    Embedding(Arc<[f32]>),
}

impl Recording {
    pub fn file(path: &Path) -> Self {
        Recording { name: path.display().to_string(), path: path.into(), ..Default::default() }
    }

    /// The name, with the channel and region where they are given, so that parts of one file differ.
    pub fn id(&self) -> String {
        let channel = self.channel.map(|channel| format!("#{channel}")).unwrap_or_default();
        let time = |time_s: Option<f64>| time_s.map(|time_s| time_s.to_string()).unwrap_or_default();
        let stretches = match (self.label("label"), &self.regions_s[..]) {
            (_, []) => String::new(),
            (Some(label), _) => format!("[{label}]"),
            (None, regions_s) => format!("[{}…{}]", regions_s[0].0, regions_s[regions_s.len() - 1].1),
        };
        match (self.start_s, self.end_s) {
            _ if self.keyed => self.name.clone(),
            (None, None) => format!("{}{channel}{stretches}", self.name),
            (start_s, end_s) => format!("{}{channel}{stretches}@{}-{}", self.name, time(start_s), time(end_s)),
        }
    }

    /// An error about this recording. `cause` continues a sentence that starts with its name.
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        match &self.origin {
            Some(origin) => Error::input(origin, format!("\"{}\" {cause}", self.name)),
            None => Error::Request(format!("\"{}\" {cause}", self.name)),
        }
    }

    pub fn is_audio(&self) -> bool {
        !matches!(self.content, Content::Embedding(_))
    }

    /// Whether one speaker's stretches have been marked in it. A start or an end says nothing of who speaks between.
    pub fn has_regions(&self) -> bool {
        !self.regions_s.is_empty()
    }

    /// What is taken of the file: its stretches, as far as they lie between its start and its end.
    pub fn regions(&self) -> Regions {
        let (start_s, end_s) = (self.start_s.unwrap_or(0.0), self.end_s.unwrap_or(f64::INFINITY));
        let inside = self
            .regions_s
            .iter()
            .map(|region| (region.0.max(start_s), region.1.min(end_s)))
            .filter(|region| region.0 < region.1);
        let regions: Vec<_> = inside.collect();
        Regions(match (regions.is_empty(), self.regions_s.is_empty()) {
            (false, _) => regions,
            (true, true) => vec![(start_s, end_s)],
            // Nothing is left, which reading reports.
            (true, false) => vec![(start_s, start_s)],
        })
    }

    /// Keeps what an `annotation` says of this recording, and takes the channel that it names.
    pub(crate) fn narrow(&mut self, annotation: &mut Annotation, context: &Context) -> Result<()> {
        let listed_as = self.label("tier").or(self.keyed.then_some(&self.name));
        if let Some(note) = annotation.keep_recording(&self.path, listed_as)? {
            context.monitor.note(&note);
        }
        // In a mix of the channels, everyone is heard.
        if annotation.has_channels() && self.channel_count(context)? > 1 {
            self.channel = Some(annotation.keep_channel(self.channel, self.label("label"))?);
        }
        Ok(())
    }

    /// Takes the stretches in which its `label` speaks alone, by the annotation at `path` and its `tier`.
    pub fn annotate(&mut self, path: &Path, context: &Context) -> Result<()> {
        context.permit(path)?;
        let bytes = unguise_formats::text::read_bytes(path)?;
        let mut annotation = Annotation::parse(path, &bytes)?;
        self.narrow(&mut annotation, context)?;
        self.regions_s = annotation.select(self.label("tier"), self.label("label"))?;
        self.annotation =
            Some(Hashed { path: path.display().to_string(), sha256: Digest::of_bytes(&bytes).to_string() });
        Ok(())
    }
}

/// The recordings of audio files, folders, manifests and Kaldi's lists. A folder's subfolders, or a column, give `speaker`.
pub fn list(paths: &[PathBuf], context: &Context) -> Result<Vec<Recording>> {
    let mut recordings = Vec::new();
    for path in paths {
        context.permit(path)?;
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let found = match extension.to_str() {
            _ if path.metadata().map_err(Error::io(path))?.is_dir() => folder::list(path, context)?,
            _ if path.ends_with("wav.scp") => kaldi::list(path, context)?,
            Some("csv" | "tsv" | "txt" | "xlsx" | "xlsm" | "xlsb" | "xls" | "ods") => manifest::list(path, context)?,
            Some("ark" | "scp") => kaldi::embeddings(path, context)?,
            _ => vec![Recording::file(path)],
        };
        if found.is_empty() {
            return Err(Error::input(path.display(), "holds no recordings"));
        }
        recordings.extend(found);
    }
    let mut seen = HashSet::new();
    for recording in &recordings {
        context.permit(&recording.path)?;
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

/// Whose speech a recording of a population is. One with no `speaker` is the one speaker of its file.
pub fn speaker_of(recording: &Recording) -> String {
    let own = || if recording.content == Content::File { recording.path.display().to_string() } else { recording.id() };
    recording.label("speaker").map_or_else(own, String::from)
}
