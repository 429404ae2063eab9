//! Remakes the four files that are compiled in.

use std::path::Path;

use anyhow::{Result, ensure};
use unguise_casework::{Method, Policy, Population};
use unguise_corpus::Context;
use unguise_evidence::allowance::Allowances;
use unguise_systems::screening::{Screener, voice_name};
use unguise_systems::{Recipe, System};

use unguise_features::Disguise;

use crate::corpora::{SESSION, first_of_each, read, split_background};
use crate::places::builtin;

const MAX_BYTES: usize = 8_000_000;
const GENERIC: &str = "Forty adults reading English audiobooks at home, from LibriSpeech test-clean (Panayotov et al. 2015, \
    CC BY 4.0). Each chapter counts as one session.";

pub fn run(data: &Path, context: &Context) -> Result<()> {
    let policy = &Policy::default();
    let (training, held_out) = split_background(data, context)?;
    let trained = unguise_systems::train::train(&training, &Recipe::find("builtin")?, context)?;
    let system = System::decode(unguise_systems::builtin::NAME, &trained.bytes)?;

    let reference = read(data, "reference", context)?;
    // What fits: the two shortest recordings of each chapter, and at most five of a speaker.
    let mut by_size = reference.clone();
    by_size.sort_by_cached_key(|recording| recording.path.metadata().map(|metadata| metadata.len()).ok());
    let mut recordings = first_of_each(&first_of_each(&by_size, SESSION, 2), &["speaker"], 5);
    recordings.iter_mut().for_each(|recording| drop(recording.labels.insert("language".into(), "en".into())));
    let mut generic = Population::read("generic", recordings, &[], &system, policy, context)?;
    generic.description = Some(GENERIC.into());
    let generic = generic.encode_generic(&system, policy, context)?;
    let emodb = &read(data, "emodb", context)?;
    let screening = crate::screening::train(data, &training, &system, context)?;
    let screener = &Screener::decode(&screening, system.clone())?;
    let bytes = trained.bytes.len() + generic.len() + screening.len();
    ensure!(bytes <= MAX_BYTES, "the system and its population take {bytes} bytes, over {MAX_BYTES}");

    let allowances = crate::allowances::measure(data, &reference, &held_out, emodb, screener, context)?;
    println!("{bytes} bytes. Keep the new files only if these held-out figures are better than the old ones:");
    for (name, recordings) in [("reference", reference), ("held-out background", held_out)] {
        for (age, system) in [("new", Some(&system)), ("old", unguise_systems::builtin::system().ok().as_ref())] {
            let Some(system) = system else { continue };
            let population = Population::read(name, recordings.clone(), &[], system, policy, context)?;
            let method = Method::with(system, &population, Allowances::none(), screener.clone());
            for voice in [None, Some(Disguise::High), Some(Disguise::Low), Some(Disguise::Whisper)] {
                let metrics = crate::allowances::validation(&method, voice, context)?.performance.metrics;
                let (voice, eer) = (voice_name(voice), 100.0 * metrics.eer);
                println!("{name}, {voice}, {age}: EER {eer:.2} %, minimum Cllr {:.3}", metrics.min_cllr);
            }
        }
    }
    let allowances = (serde_json::to_string_pretty(&allowances)? + "\n").into_bytes();
    let files = [
        (builtin("systems", "builtin.system"), trained.bytes),
        (builtin("casework", "generic.population"), generic),
        (builtin("systems", "screening.model"), screening),
        (builtin("casework", "allowances.json"), allowances),
    ];
    Ok(unguise_corpus::output::write_files(files)?)
}
