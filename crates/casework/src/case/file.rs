//! `CASE.toml`, whose paths are relative to itself.

use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize};
use unguise_corpus::recording::{list, resolve};
use unguise_corpus::{Context, Error, Recording, Result, format};
use unguise_evidence::VerbalScale;
use unguise_formats::annotation::{Annotation, Tier, Turn};
use unguise_formats::text::read_toml;
use unguise_report::{Details, Estimator, Propositions};

use super::{Case, PopulationChoice, SystemChoice};
use crate::{DisguiseChoice, Request, stationery};

/// The version of the case file. Every earlier version must stay readable.
const FORMAT: u32 = 1;

/// Dates and session numbers may be written with or without quotes.
pub fn text<'a, D: Deserializer<'a>>(deserializer: D) -> std::result::Result<Option<String>, D::Error> {
    Ok(Option::<toml::Value>::deserialize(deserializer)?.map(|value| match value {
        toml::Value::String(text) => text,
        toml::Value::Datetime(date) => date.to_string(),
        other => other.to_string(),
    }))
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// One exhibit, or a folder or manifest of several.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Item {
    pub path: String,
    pub channel: Option<usize>,
    pub start: Option<f64>,
    pub end: Option<f64>,
    /// The label of the speaker to take, from the `annotation` file or from the `turns`.
    pub label: Option<String>,
    pub annotation: Option<String>,
    pub tier: Option<String>,
    pub speaker: Option<String>,
    #[serde(default, deserialize_with = "text")]
    pub session: Option<String>,
    pub sex: Option<String>,
    pub language: Option<String>,
    pub device: Option<String>,
    pub description: Option<String>,
    /// The range in which F0 is looked for, in hertz.
    pub f0_floor: Option<f64>,
    pub f0_ceiling: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub turns: Vec<Turn>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CaseFile {
    pub format: Option<u32>,
    pub reference: Option<String>,
    pub examiner: Option<String>,
    pub reviewer: Option<String>,
    #[serde(deserialize_with = "text")]
    pub date: Option<String>,
    pub notes: Option<String>,
    pub examiner_findings: Option<String>,
    /// A built-in language's code, or a folder of messages.
    pub report_language: Option<String>,
    /// The laboratory's file.
    pub letterhead: Option<String>,
    pub system: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub disguise: DisguiseChoice,
    #[serde(skip_serializing_if = "is_default")]
    pub suspect_disguise: DisguiseChoice,
    #[serde(skip_serializing_if = "is_default")]
    pub estimator: Estimator,
    #[serde(skip_serializing_if = "is_default")]
    pub one_speaker: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub clone_possible: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub series: bool,
    pub propositions: Propositions,
    pub questioned: Vec<Item>,
    pub known: Vec<Item>,
    pub population: PopulationChoice,
    #[serde(skip_serializing_if = "is_default")]
    pub scale: VerbalScale,
}

/// A verbal scale from a file of its own.
pub fn read_scale(path: &Path) -> Result<VerbalScale> {
    let scale: VerbalScale = read_toml(path)?;
    scale.check().map_err(|cause| Error::input(path.display(), cause)).map(|()| scale)
}

impl Item {
    /// The recordings at its path, with whatever it says of them put first. `origin` names the item in errors.
    pub fn recordings(&self, origin: &str, folder: &Path, context: &Context) -> Result<Vec<Recording>> {
        let path = resolve(folder, &self.path);
        context.permit(&path)?;
        path.metadata().map_err(|cause| Error::input(origin, format!("\"{}\" cannot be read: {cause}", self.path)))?;
        let labels = [
            ("speaker", &self.speaker),
            ("session", &self.session),
            ("sex", &self.sex),
            ("language", &self.language),
            ("device", &self.device),
            ("description", &self.description),
            ("f0_floor", &self.f0_floor.map(|hz| hz.to_string())),
            ("f0_ceiling", &self.f0_ceiling.map(|hz| hz.to_string())),
            ("label", &self.label),
            ("tier", &self.tier),
        ];
        let mut recordings = list(std::slice::from_ref(&path), context)?;
        for recording in &mut recordings {
            if recording.path == path && !recording.keyed {
                recording.name = self.path.clone();
            }
            recording.origin.get_or_insert(origin.into());
            recording.channel = self.channel.or(recording.channel);
            recording.start_s = self.start.or(recording.start_s);
            recording.end_s = self.end.or(recording.end_s);
            for (column, value) in labels {
                recording.set_label(column, value.as_deref().unwrap_or_default());
            }
            match (&self.annotation, &self.turns[..]) {
                (Some(name), []) => {
                    recording.annotate(&resolve(folder, name), context).map_err(|cause| Error::input(origin, cause))?
                }
                (Some(_), _) => {
                    return Err(Error::input(origin, "has both `annotation` and `turns`\n  keep one of them"));
                }
                (None, []) if self.label.is_some() && recording.annotation.is_none() => {
                    return Err(Error::input(origin, "has a `label`, but no `annotation` or `turns` to take it from"));
                }
                (None, []) => {}
                (None, turns) => {
                    let tier = Tier::of(turns).map_err(|cause| Error::input(origin, cause))?;
                    recording.regions_s =
                        Annotation::of(Path::new(origin), tier).select(None, self.label.as_deref())?;
                }
            }
        }
        Ok(recordings)
    }
}

/// The recordings of the `items` in one `table` of the case file at `path`.
fn listed(table: &str, items: &[Item], path: &Path, context: &Context) -> Result<Vec<Recording>> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let place = |index: usize| format!("{}, [[{table}]] number {}", path.display(), index + 1);
    items.first().ok_or_else(|| Error::input(path.display(), format!("has no [[{table}]] recording")))?;
    let lists = items.iter().enumerate().map(|(index, item)| item.recordings(&place(index), folder, context));
    lists.collect::<Result<Vec<_>>>().map(|lists| lists.concat())
}

impl CaseFile {
    pub fn read(path: &Path) -> Result<Self> {
        format::check_toml(path, FORMAT)?;
        let file: CaseFile = read_toml(path)?;
        file.scale.check().map_err(|cause| Error::input(path.display(), cause))?;
        Ok(CaseFile { format: Some(FORMAT), ..file })
    }

    /// Its population, for the file at `path`.
    pub fn population(&self, path: &Path) -> PopulationChoice {
        let place =
            |name: &std::path::PathBuf| resolve(path.parent().unwrap_or(Path::new("")), &name.to_string_lossy());
        PopulationChoice {
            path: self.population.path.as_ref().map(place),
            name: self.population.path.as_ref().map(|name| name.display().to_string()),
            ..self.population.clone()
        }
    }

    /// What goes around its result. The files that it names are looked for from `folder`.
    pub fn details(&self, folder: &Path, context: &Context) -> Result<Details> {
        let CaseFile { reference, examiner, reviewer, date, notes, examiner_findings, propositions, .. } = self.clone();
        let (language, letterhead) =
            stationery::named(self.report_language.as_deref(), self.letterhead.as_deref(), folder, context)?;
        Ok(Details {
            reference,
            examiner,
            reviewer,
            date,
            notes,
            examiner_findings,
            propositions,
            language,
            letterhead,
        })
    }

    /// Its options, for these recordings.
    pub fn request(&self, questioned: Vec<Recording>, known: Vec<Recording>, details: Details) -> Request {
        let CaseFile { scale, disguise, suspect_disguise, estimator, one_speaker, clone_possible, series, .. } =
            self.clone();
        Request {
            questioned,
            known,
            disguise,
            suspect_disguise,
            estimator,
            one_speaker,
            clone_possible,
            without_detector: false,
            series,
            details,
            scale,
        }
    }

    /// Its system, for the file at `path`.
    pub fn system(&self, path: &Path) -> SystemChoice {
        let beside = |name: &String| {
            Some(path.parent().unwrap_or(Path::new("")).join(name))
                .filter(|file| file.is_file())
                .map_or(name.clone(), |file| file.display().to_string())
        };
        self.system.as_ref().map(beside).into()
    }

    /// Its questioned recordings, for the file at `path`.
    pub fn questioned(&self, path: &Path, context: &Context) -> Result<Vec<Recording>> {
        listed("questioned", &self.questioned, path, context)
    }

    /// The case that it states, as the file at `path`.
    pub fn case(&self, path: &Path, context: &Context) -> Result<Case> {
        let folder = path.parent().unwrap_or(Path::new(""));
        if let Some(fault) = self.propositions.fault() {
            return Err(Error::input(format!("{}, [propositions]", path.display()), fault));
        }
        let details = self.details(folder, context)?;
        Ok(Case {
            request: self.request(
                self.questioned(path, context)?,
                listed("known", &self.known, path, context)?,
                details,
            ),
            population: self.population(path),
            system: self.system(path),
        })
    }
}
