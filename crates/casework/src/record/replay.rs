//! Checks a comparison's outputs and inputs, runs it again from the audio, and says whether it agrees.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;
use unguise_corpus::recording::{Filter, list};
use unguise_corpus::{Context, Digest, Error, Recording, Result, cache};
use unguise_report::{Exhibit, FORMAT, Findings};
use unguise_systems::installed::clone_detector;
use unguise_systems::{System, installed};

use super::difference::first_difference;
use super::finder::Finder;
use super::read::read_findings;
use super::{files, seal};
use crate::{Case, Policy, PopulationChoice, Request, SystemChoice, population};

#[derive(Debug, Default, Serialize)]
pub struct Replay {
    /// Absent if the run agrees.
    pub difference: Option<String>,
    /// Inputs whose hashes were found unchanged.
    pub files: usize,
    /// The outputs that no longer lie beside the findings, and so were not checked.
    pub absent: Vec<String>,
    pub pairs: usize,
    /// The largest difference between two numbers that agree; 0 if all have the same bits.
    pub rounding: f64,
    /// The version that made the findings.
    pub made_by: String,
}

/// Why a replay ends early.
enum Stop {
    Differs(String),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Stop::Failed(error)
    }
}

type Step<T = ()> = std::result::Result<T, Stop>;

fn unchanged(what: &str, was: &str, is: Digest) -> Step {
    let difference = || Stop::Differs(format!("{what} has changed: its SHA-256 was {was}, and is now {is}"));
    if is.to_string() == was { Ok(()) } else { Err(difference()) }
}

/// The findings, if their file is as it was written. Those of an earlier format have no seal.
fn open(path: &Path) -> Step<Findings> {
    let bytes = std::fs::read(path).map_err(Error::io(path))?;
    let is_unsealed = |value: Value| {
        value.get("seal").is_none() && value["format"].as_u64().is_some_and(|format| format != u64::from(FORMAT))
    };
    if seal::is_intact(&bytes) || serde_json::from_slice(&bytes).is_ok_and(is_unsealed) {
        return Ok(read_findings(path)?);
    }
    Err(Stop::Differs(format!("{} is not as it was written: it does not match its seal", path.display())))
}

fn check_method(old: &Findings) -> Step {
    if old.format == FORMAT && old.policy == Policy::default().record() {
        return Ok(());
    }
    let cause = "the findings were made by an earlier method, which gave other ratios than this one does";
    Err(Stop::Differs(format!("{cause}; replay them with unguise {}", old.version)))
}

/// Holds each output in `folder` against what the findings make of it, and gives the names of those that are gone.
fn check_outputs(old: &Findings, folder: &Path) -> Step<Vec<String>> {
    let made = [("report.html", unguise_report::render(old).into_bytes()), ("lrs.csv", files::table(old))];
    let made = made.map(|(name, bytes)| (name.to_owned(), Digest::of_bytes(&bytes).to_string()));
    let mut absent = Vec::new();
    for (name, sha256) in made.into_iter().chain(old.audio.clone()) {
        let path = folder.join(&name);
        if path.exists() {
            unchanged(&name, &sha256, Digest::of_file(&path).map_err(Error::io(&path))?)?;
        } else {
            absent.push(name);
        }
    }
    Ok(absent)
}

fn system(old: &Findings, finder: &Finder, context: &Context) -> Step<System> {
    let sha256 = old.system.models.get("file").map_or("", String::as_str);
    let names = [installed::superseded(&old.system.name, sha256), old.system.name.clone()];
    let system = match names.iter().find(|name| installed::is_named(name, context)) {
        Some(name) => System { name: old.system.name.clone(), ..installed::find(Some(name), context)? },
        None => installed::find(Some(&finder.find(&old.system.name, sha256, context)?.display().to_string()), context)?,
    };
    unchanged(&format!("the system {}", old.system.name), sha256, system.sha256).map(|()| system)
}

fn check_detector(old: &Findings, context: &Context) -> Step {
    let Some(was) = &old.clones.detector else { return Ok(()) };
    let missing = || {
        let remedy = format!("import the one with SHA-256 {was} as `{}`", clone_detector::NAME);
        Error::Request(format!("the findings were made with a detector of clones, and none is installed\n  {remedy}"))
    };
    unchanged("the detector of clones", was, clone_detector::find(context)?.ok_or_else(missing)?.sha256)
}

/// The recordings that the findings' hashes stand for, from the population's own list or from the `given` ones.
fn population(old: &Findings, given: &[PathBuf], finder: &Finder, context: &Context) -> Step<PopulationChoice> {
    let facts = &old.population;
    let choice = PopulationChoice {
        name: Some(facts.name.clone()),
        description: facts.description.clone(),
        ..Default::default()
    };
    if facts.generic {
        let filters: std::result::Result<Vec<Filter>, String> =
            facts.filters.iter().map(|filter| filter.parse()).collect();
        return Ok(PopulationChoice { filters: filters.map_err(Error::Request)?, ..choice });
    }
    let wanted = BTreeSet::from_iter(&facts.hashes);
    let picked = |paths: &[PathBuf]| {
        let all = list(paths, context)?;
        let hashes = context.map("checking hashes", &all, |one| Ok(population::hash(one, context)?.to_string()))?;
        let lacking = wanted.difference(&BTreeSet::from_iter(&hashes)).count();
        let recordings = all.into_iter().zip(&hashes).filter(|(_, hash)| wanted.contains(hash)).map(|(one, _)| one);
        Ok::<_, Error>((Vec::from_iter(recordings), lacking))
    };
    let paths = match &facts.path {
        _ if !given.is_empty() => given.into(),
        Some(path) => vec![finder.find_by(path, |other| picked(&[other.into()]).is_ok_and(|found| found.1 == 0))?],
        None => {
            return Err(Error::Request(
                "the population was no manifest or folder\n  give its recordings with --population".into(),
            )
            .into());
        }
    };
    match picked(&paths)? {
        (recordings, 0) => Ok(PopulationChoice { recordings, ..choice }),
        (_, lacking) => Err(Stop::Differs(format!(
            "the population has changed: {lacking} of its recordings are gone, altered or labelled otherwise"
        ))),
    }
}

fn request(old: &Findings, finder: &Finder, context: &Context) -> Result<Request> {
    let recording = |exhibit: &Exhibit| finder.recording(exhibit, context);
    Ok(Request {
        questioned: old.questioned.iter().map(recording).collect::<Result<_>>()?,
        known: old.suspects.iter().flat_map(|suspect| &suspect.recordings).map(recording).collect::<Result<_>>()?,
        disguise: old.disguise.clone().try_into().map_err(Error::Request)?,
        suspect_disguise: old.suspect_disguise.clone().try_into().map_err(Error::Request)?,
        estimator: old.estimator,
        one_speaker: old.one_speaker,
        clone_possible: old.clones.possible,
        without_detector: old.clones.detector.is_none(),
        series: old.series.is_some(),
        details: old.details.clone(),
        scale: old.scale.clone(),
    })
}

impl Replay {
    fn run(&mut self, path: &Path, from: &[PathBuf], given: &[PathBuf], context: &Context) -> Step {
        let old = &open(path)?;
        self.made_by = old.version.clone();
        check_method(old)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        self.absent = check_outputs(old, folder)?;

        let finder = &Finder::new(old, folder, from);
        let files = Vec::from_iter(BTreeSet::from_iter(old.files()));
        let hash =
            |&(path, sha256): &(&str, &str)| Recording::file(&finder.find(path, sha256, context)?).sha256(context);
        for ((path, was), is) in files.iter().zip(context.map("checking hashes", &files, hash)?) {
            unchanged(&format!("{path:?}"), was, is)?;
        }
        let system = SystemChoice::Loaded(system(old, finder, context)?);
        check_detector(old, context)?;
        let population = population(old, given, finder, context)?;
        self.files = files.len() + population.recordings.len();

        let new = Case { request: request(old, finder, context)?, population, system }.run(context)?;
        self.pairs = new.comparisons.len();
        let [was, is] = [old, &new].map(|findings| serde_json::to_value(findings).expect("keys are strings"));
        first_difference(&was, &is, &mut self.rounding).map_or(Ok(()), |difference| Err(Stop::Differs(difference)))
    }
}

/// `path` is `findings.json` or its folder. Files that have moved apart from it are looked for in the folders `from`.
/// A `population` replaces the list that the findings name.
pub fn replay(path: &Path, from: &[PathBuf], population: &[PathBuf], context: &Context) -> Result<Replay> {
    let path = if path.is_dir() { path.join("findings.json") } else { path.into() };
    // Nothing that an earlier run left in the cache is trusted.
    let voices = cache::folder(context, "voices").unwrap_or_else(|_| std::env::temp_dir());
    let scratch = tempfile::tempdir_in(&voices).map_err(Error::io(&voices))?;
    let context = Context {
        cache: scratch.path().into(),
        systems: context.systems.clone(),
        within: context.within.clone(),
        ..Context::under(PathBuf::new(), context.monitor)
    };
    let mut replay = Replay::default();
    match replay.run(&path, from, population, &context) {
        Ok(()) => Ok(replay),
        Err(Stop::Differs(difference)) => Ok(Replay { difference: Some(difference), ..replay }),
        Err(Stop::Failed(error)) => Err(error),
    }
}
