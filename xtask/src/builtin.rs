//! Remakes the four files that are compiled in.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use unguise::compare::Method;
use unguise::screening::{Screener, voice_name};
use unguise::{Context, Population, Recipe, Recording, System};
use unguise_evidence::allowance::Allowances;

use unguise_features::Disguise;

use crate::corpora::{SESSION, first_of_each, label, read, speakers, such_that};

const MAX_BYTES: usize = 8_000_000;
/// Adults of each sex that are kept out of training, to measure with.
const HELD_OUT: usize = 25;
const GENERIC: &str = "Forty adults reading English audiobooks at home, from LibriSpeech test-clean (Panayotov et al. 2015, \
    CC BY 4.0). Each chapter counts as one session.";

/// The background corpus as its training part and its held-out part.
pub fn split_background(data: &Path, context: &Context) -> Result<(Vec<Recording>, Vec<Recording>)> {
    let background = read(data, "background", context)?;
    let mut held_out = Vec::new();
    for sex in ["m", "f"] {
        let adult = |recording: &Recording| {
            label(recording, "age").parse().is_ok_and(|age: u32| age >= 18) && label(recording, "sex") == sex
        };
        held_out
            .extend(speakers(&such_that(&background, adult)).into_iter().step_by(2).take(HELD_OUT).map(String::from));
    }
    Ok(background
        .into_iter()
        .partition(|recording| !held_out.iter().any(|speaker| speaker == label(recording, "speaker"))))
}

pub fn folder() -> PathBuf {
    crate::root().join("crates/unguise/builtin")
}

pub fn run(data: &Path, context: &Context) -> Result<()> {
    let (training, held_out) = split_background(data, context)?;
    let trained = unguise::train::train(&training, &Recipe::find("builtin")?, context)?;
    let system = System::decode(unguise::builtin::NAME, &trained.bytes)?;

    let reference = read(data, "reference", context)?;
    // What fits: the two shortest recordings of each chapter, and at most five of a speaker.
    let mut by_size = reference.clone();
    by_size.sort_by_cached_key(|recording| recording.path.metadata().map(|metadata| metadata.len()).ok());
    let mut recordings = first_of_each(&first_of_each(&by_size, SESSION, 2), &["speaker"], 5);
    recordings.iter_mut().for_each(|recording| drop(recording.labels.insert("language".into(), "en".into())));
    let mut generic = Population::read("generic", recordings, &[], &system, context)?;
    generic.description = Some(GENERIC.into());
    let generic = generic.encode_generic(&system, context)?;
    let emodb = &read(data, "emodb", context)?;
    let screening = crate::screening::train(&training, emodb, &system, context)?;
    let screener = &Screener::decode(&screening, system.clone())?;
    let bytes = trained.bytes.len() + generic.len() + screening.len();
    ensure!(bytes <= MAX_BYTES, "the system and its population take {bytes} bytes, over {MAX_BYTES}");

    let allowances = crate::allowances::measure(&reference, &held_out, emodb, screener, context)?;
    println!("{bytes} bytes. Keep the new files only if these held-out figures are better than the old ones:");
    for (name, recordings) in [("reference", reference), ("held-out background", held_out)] {
        for (age, system) in [("new", Some(&system)), ("old", unguise::builtin::system().ok().as_ref())] {
            let Some(system) = system else { continue };
            let population = Population::read(name, recordings.clone(), &[], system, context)?;
            let method = Method { system, population: &population, allowances: &Allowances::none(), screener };
            for voice in [None, Some(Disguise::High), Some(Disguise::Low), Some(Disguise::Whisper)] {
                let metrics = crate::allowances::validation(&method, voice, context)?.metrics;
                let (voice, eer) = (voice_name(voice), 100.0 * metrics.eer);
                println!("{name}, {voice}, {age}: EER {eer:.2} %, minimum Cllr {:.3}", metrics.min_cllr);
            }
        }
    }
    let allowances = (serde_json::to_string_pretty(&allowances)? + "\n").into_bytes();
    let files = [
        ("builtin.system", trained.bytes),
        ("generic.population", generic),
        ("screening.model", screening),
        ("allowances.json", allowances),
    ];
    Ok(unguise::output::write_files(files.map(|(name, bytes)| (folder().join(name), bytes)))?)
}
