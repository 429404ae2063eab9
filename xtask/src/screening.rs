//! Trains the disguise screening on simulation and on acted emotion, and measures it on other speakers.

use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use unguise_audio::{Line, Signal, reverberate};
use unguise_corpus::{Context, Digest, Recording};
use unguise_features::{Alteration, Degradation, degrade};
use unguise_systems::System;
use unguise_systems::screening::{Cues, STRAINED, Screener, VOICES, voice, voice_name};

use crate::corpora::{
    RAISED, SESSION, UNEMOTIONAL, adults, by_speaker, emotion_pieces, first_of_each, is_woman, read, split_crema,
};

/// Cues, whether they are a woman's, and the index of the voice.
type Example = (Cues, bool, usize);

/// The times that each piece of a raised voice is used, so that the two corpora count about alike.
const EMODB_COPIES: usize = 4;
const CREMA_COPIES: usize = 1;

fn draw(seed: u64, salt: u8, choices: u64) -> usize {
    (Digest::of(&(seed, salt)).seed() % choices) as usize
}

/// The cues of a signal through a room, a line and noise drawn from the `seed`.
fn heard(mut signal: Signal, seed: u64, system: &System) -> Option<Cues> {
    let draw = |salt, choices| draw(seed, salt, choices);
    if draw(1, 5) == 0 {
        signal = reverberate(&signal, 0.2 + 0.1 * draw(2, 4) as f32, 3.0 + draw(3, 10) as f32, seed);
    }
    let line = [None, Some(Line::G711), Some(Line::Gsm), Some(Line::Gsm)][draw(4, 4)];
    let degradation =
        Degradation { line, snr_db: Some(12.0 + draw(5, 30) as f32), noise_slope_db: draw(6, 7) as f32, seed };
    Cues::of(&degrade(signal, &degradation, &system.detector), system)
}

/// A normal voice in each simulated one, at a length drawn for each.
///
/// The normal voice is there twice: as it is, and through the vocoder with nothing changed. So the vocoder's own
/// colouring cannot pass for a disguise.
fn simulated(signal: &Signal, name: &str, woman: bool, system: &System) -> Vec<Example> {
    let example = |variant: usize| {
        let (index, seed) = (variant % VOICES, Digest::of(&(name, variant)).seed());
        let mut signal = signal.region(0.0, signal.duration_s().min(6.0 + draw(seed, 0, 7) as f64)).ok()?;
        if variant > 0 {
            signal = voice(index)
                .map_or(Alteration::default(), |voice| voice.draw(draw(seed, 7, 3) == 0, seed))
                .apply(&signal, seed);
        }
        Some((heard(signal, seed, system)?, woman, index))
    };
    (0..=VOICES).filter_map(example).collect()
}

fn all_simulated(recordings: &[Recording], system: &System, context: &Context) -> Result<Vec<Example>> {
    let examples = |one: &Recording| Ok(simulated(&one.signal(context)?, &one.name, is_woman(one), system));
    Ok(recordings.par_iter().map(examples).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// So many `copies` of each piece of one actor's `emotion`, as examples of a strained voice.
fn copies_of(
    own: &[Recording],
    emotion: &str,
    copies: usize,
    system: &System,
    context: &Context,
) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for (index, piece) in emotion_pieces(own, emotion, context)?.iter().enumerate() {
        let name = format!("{} {emotion} {index}", own[0].name);
        let copy = |copy| heard(piece.clone(), Digest::of(&(&name, copy)).seed(), system);
        examples.extend((0..copies).filter_map(copy).map(|cues| (cues, is_woman(&own[0]), STRAINED)));
    }
    Ok(examples)
}

/// One actor's raised voice. The normal one is there in every simulated voice, so that the room and the language
/// cannot pass for strain.
fn acted(own: &[Recording], copies: usize, system: &System, context: &Context) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for emotion in RAISED {
        examples.extend(copies_of(own, emotion, copies, system, context)?);
    }
    for emotion in UNEMOTIONAL {
        for (index, piece) in emotion_pieces(own, emotion, context)?.iter().enumerate() {
            examples.extend(simulated(piece, &format!("{} {emotion} {index}", own[0].name), is_woman(&own[0]), system));
        }
    }
    Ok(examples)
}

/// The model's bytes, from the adults of declared sex.
pub fn train(data: &Path, background: &[Recording], system: &System, context: &Context) -> Result<Vec<u8>> {
    context.monitor.note("simulating disguises for the screening");
    let mut examples = all_simulated(&first_of_each(&adults(background), &["speaker"], 2), system, context)?;
    for (actors, copies) in
        [(read(data, "emodb", context)?, EMODB_COPIES), (split_crema(data, context)?.0, CREMA_COPIES)]
    {
        examples.extend(by_speaker(&actors, |own| acted(own, copies, system, context))?);
    }
    Ok(Screener::train(&examples)?)
}

/// Trains it for the built-in system as that is, and writes it.
pub fn remake(data: &Path, context: &Context) -> Result<()> {
    let training = crate::corpora::split_background(data, context)?.0;
    let bytes = train(data, &training, &unguise_systems::builtin::system()?, context)?;
    Ok(unguise_corpus::output::write_files([(crate::places::builtin("systems", "screening.model"), bytes)])?)
}

/// The percentage of some `examples` in which each voice is found most probable.
fn print_row<'a>(name: &str, examples: impl Iterator<Item = &'a Example>, screener: &Screener) {
    let rules = unguise_casework::Policy::default().screening();
    let mut counts = [0.0; VOICES];
    for (cues, woman, _) in examples {
        let (probabilities, _) =
            screener.probabilities(cues, rules.women([Some(if *woman { "f" } else { "m" })]), &rules);
        counts[(0..VOICES).max_by(|&a, &b| probabilities[a].total_cmp(&probabilities[b])).unwrap_or(0)] += 1.0;
    }
    println!(
        "{name:13}{}",
        counts.map(|count| format!("{:13.0}", 100.0 * count / counts.iter().sum::<f64>())).concat()
    );
}

/// Prints a row for each simulated voice, and for each emotion of the actors that were left out.
pub fn print_confusion(data: &Path, context: &Context) -> Result<()> {
    let screener = &unguise_systems::builtin::screener()?;
    let held_out = crate::corpora::split_background(data, context)?.1;
    let recordings = &[held_out, first_of_each(&read(data, "reference", context)?, SESSION, 1)].concat();
    let examples = all_simulated(&first_of_each(recordings, &["speaker"], 2), &screener.system, context)?;
    println!("{:13}{}", "", (0..VOICES).map(|index| format!("{:>13}", voice_name(voice(index)))).collect::<String>());
    for index in 0..VOICES {
        print_row(voice_name(voice(index)), examples.iter().filter(|example| example.2 == index), screener);
    }
    let actors = split_crema(data, context)?.1;
    for emotion in ["neutral", "anger", "fear", "happiness", "sadness", "disgust"] {
        let examples = by_speaker(&actors, |own| copies_of(own, emotion, 1, &screener.system, context))?;
        print_row(emotion, examples.iter(), screener);
    }
    Ok(())
}
