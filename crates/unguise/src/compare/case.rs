//! A case as an examiner states it, on the command line or in a TOML file whose paths are relative to itself.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use unguise_evidence::VerbalScale;
use unguise_report::{Details, Findings, Propositions};

use super::{Method, Request, compare};
use crate::recording::{Filter, canonical, list};
use crate::screening::DisguiseChoice;
use crate::text::read_toml;
use crate::{Context, Error, Population, Recording, Result, System, builtin, systems};

/// The version of the case file. Every earlier version must stay readable.
const FORMAT: u32 = 1;

/// Which reference speakers to use.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PopulationChoice {
    /// The generic population if absent.
    pub path: Option<PathBuf>,
    #[serde(rename = "where")]
    pub filters: Vec<Filter>,
    pub description: Option<String>,
}

impl PopulationChoice {
    pub fn open(&self, system: &System, context: &Context) -> Result<Population> {
        let mut population = match &self.path {
            Some(path) => {
                let recordings = list(std::slice::from_ref(path), context)?;
                Population::read(&path.display().to_string(), recordings, &self.filters, system, context)?
            }
            None => builtin::population()?.narrowed(&self.filters)?,
        };
        population.description = self.description.clone().or(population.description.take());
        Ok(population)
    }
}

#[derive(Clone, Default)]
pub struct Case {
    pub request: Request,
    pub population: PopulationChoice,
    /// A system's name or file; the best one for the job if absent.
    pub system: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Item {
    path: String,
    channel: Option<usize>,
    start: Option<f64>,
    end: Option<f64>,
    speaker: Option<String>,
    session: Option<toml::Value>,
    sex: Option<String>,
    language: Option<String>,
    device: Option<String>,
    description: Option<String>,
}

#[derive(Deserialize)]
struct Version {
    format: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CaseFile {
    #[serde(rename = "format")]
    _format: Option<u32>,
    reference: Option<String>,
    examiner: Option<String>,
    date: Option<toml::Value>,
    notes: Option<String>,
    system: Option<String>,
    #[serde(default)]
    disguise: DisguiseChoice,
    #[serde(default)]
    propositions: Propositions,
    questioned: Vec<Item>,
    known: Vec<Item>,
    #[serde(default)]
    population: PopulationChoice,
    #[serde(default)]
    scale: VerbalScale,
}

/// A verbal scale from a file of its own.
pub fn read_scale(path: &Path) -> Result<VerbalScale> {
    let scale: VerbalScale = read_toml(path)?;
    scale.check().map_err(|cause| Error::input(path.display(), cause)).map(|()| scale)
}

/// Dates and session numbers may be written with or without quotes.
fn text(value: toml::Value) -> String {
    match value {
        toml::Value::String(text) => text,
        toml::Value::Datetime(date) => date.to_string(),
        other => other.to_string(),
    }
}

impl Item {
    /// The recordings at its path, with whatever it says of them put first.
    fn recordings(self, origin: String, folder: &Path, context: &Context) -> Result<Vec<Recording>> {
        let path = folder.join(self.path.replace('\\', "/"));
        path.metadata().map_err(|cause| Error::input(&origin, format!("\"{}\" cannot be read: {cause}", self.path)))?;
        let labels = [
            ("speaker", self.speaker),
            ("session", self.session.map(text)),
            ("sex", self.sex.map(|sex| canonical("sex", &sex))),
            ("language", self.language),
            ("device", self.device),
            ("description", self.description),
        ];
        let mut recordings = list(std::slice::from_ref(&path), context)?;
        for recording in &mut recordings {
            if recording.path == path {
                recording.name = self.path.clone();
            }
            recording.origin.get_or_insert(origin.clone());
            recording.channel = self.channel.or(recording.channel);
            (recording.start_s, recording.end_s) = (self.start.or(recording.start_s), self.end.or(recording.end_s));
            recording
                .labels
                .extend(labels.iter().filter_map(|(column, value)| Some(((*column).into(), value.clone()?))));
        }
        Ok(recordings)
    }
}

impl Case {
    pub fn read(path: &Path, context: &Context) -> Result<Self> {
        // The version comes first, since a newer file may have keys that are unknown here.
        if let Some(format) = read_toml::<Version>(path)?.format.filter(|format| !(1..=FORMAT).contains(format)) {
            return Err(Error::input(
                path.display(),
                format!("has format {format}, and this program reads up to {FORMAT}\n  update unguise"),
            ));
        }
        let (file, folder): (CaseFile, _) = (read_toml(path)?, path.parent().unwrap_or(Path::new("")));
        file.scale.check().map_err(|cause| Error::input(path.display(), cause))?;
        let recordings = |table: &str, items: Vec<Item>| {
            let place = |index: usize| format!("{}, [[{table}]] number {}", path.display(), index + 1);
            let lists =
                items.into_iter().enumerate().map(|(index, item)| item.recordings(place(index), folder, context));
            lists.collect::<Result<Vec<_>>>().map(|lists| lists.concat())
        };
        let CaseFile { reference, examiner, date, notes, propositions, scale, .. } = file;
        let details = Details { reference, examiner, date: date.map(text), notes, propositions };
        let beside = |name: String| {
            Some(folder.join(&name)).filter(|file| file.is_file()).map_or(name, |file| file.display().to_string())
        };
        Ok(Case {
            request: Request {
                questioned: recordings("questioned", file.questioned)?,
                known: recordings("known", file.known)?,
                disguise: file.disguise,
                details,
                scale,
            },
            population: PopulationChoice {
                path: file.population.path.map(|path| folder.join(path)),
                ..file.population
            },
            system: file.system.map(beside),
        })
    }

    /// Opens the system and the population, and compares.
    pub fn run(&self, context: &Context) -> Result<Findings> {
        // Only the built-in system knows the generic population.
        let name = self.system.as_deref().or(self.population.path.is_none().then_some(builtin::NAME));
        if self.system.is_none() && !systems::has_campplus(context) {
            context.monitor.note(systems::CAMPPLUS_HINT);
        }
        let system = systems::find_for_evidence(name, context)?;
        let population = self.population.open(&system, context)?;
        compare(
            &self.request,
            &Method {
                system: &system,
                population: &population,
                allowances: &builtin::allowances(),
                screener: &builtin::screener()?,
            },
            context,
        )
    }
}
