//! Trains the disguise screening on simulation, and measures it on other speakers.

use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use unguise::screening::{Cues, Screener, VOICES, voice, voice_name, women};
use unguise::{Context, Digest, Recording, System};
use unguise_audio::{Line, reverberate};
use unguise_features::{Alteration, Degradation, degrade};

use crate::corpora::{SESSION, first_of_each, label, read, such_that};

/// The cues of a recording in each voice, through a line, noise and length drawn for each.
///
/// The normal voice is there twice: as it is, and through the vocoder with nothing changed. So the vocoder's own
/// colouring cannot pass for a disguise.
fn examples(recording: &Recording, system: &System, context: &Context) -> Result<Vec<(Cues, bool, usize)>> {
    let signal = recording.signal(context)?;
    let example = |variant: usize| {
        let (index, seed) = (variant % VOICES, Digest::of(&(&recording.name, variant)).seed());
        let draw = |salt: u8, choices: u64| (Digest::of(&(seed, salt)).seed() % choices) as usize;
        let mut signal = signal.region(0.0, signal.duration_s().min(6.0 + draw(0, 7) as f64)).ok()?;
        if variant > 0 {
            signal = voice(index)
                .map_or(Alteration::default(), |voice| voice.draw(draw(7, 3) == 0, seed))
                .apply(&signal, seed);
        }
        if draw(1, 5) == 0 {
            signal = reverberate(&signal, 0.2 + 0.1 * draw(2, 4) as f32, 3.0 + draw(3, 10) as f32, seed);
        }
        let line = [None, Some(Line::G711), Some(Line::Gsm), Some(Line::Gsm)][draw(4, 4)];
        let degradation =
            Degradation { line, snr_db: Some(12.0 + draw(5, 30) as f32), noise_slope_db: draw(6, 7) as f32, seed };
        Some((
            Cues::of(&degrade(signal, &degradation, system.detector()), system)?,
            label(recording, "sex") == "f",
            index,
        ))
    };
    Ok((0..=VOICES).filter_map(example).collect())
}

fn all_examples(recordings: &[Recording], system: &System, context: &Context) -> Result<Vec<(Cues, bool, usize)>> {
    let each: Vec<Vec<_>> =
        recordings.par_iter().map(|recording| examples(recording, system, context)).collect::<Result<_>>()?;
    Ok(each.into_iter().flatten().collect())
}

/// The model's bytes, from the adults of declared sex.
pub fn train(background: &[Recording], system: &System, context: &Context) -> Result<Vec<u8>> {
    context.monitor.note("simulating disguises for the screening");
    let adults = such_that(background, |one| {
        !label(one, "sex").is_empty() && label(one, "age").parse().map_or(true, |age: u32| age >= 18)
    });
    Ok(Screener::train(&all_examples(&first_of_each(&adults, &["speaker"], 2), system, context)?)?)
}

/// Prints, for each true voice, the percentage of recordings in which each voice was found most probable.
pub fn print_confusion(data: &Path, context: &Context) -> Result<()> {
    let (screener, held_out) = (unguise::builtin::screener()?, crate::builtin::split_background(data, context)?.1);
    let recordings = &[held_out, first_of_each(&read(data, "reference", context)?, SESSION, 1)].concat();
    let mut counts = [[0.0; VOICES]; VOICES];
    for (cues, woman, truth) in all_examples(&first_of_each(recordings, &["speaker"], 2), &screener.system, context)? {
        let probabilities = screener.probabilities(&cues, women([Some(if woman { "f" } else { "m" })]));
        counts[truth][(0..VOICES).max_by(|&a, &b| probabilities[a].total_cmp(&probabilities[b])).unwrap_or(0)] += 1.0;
    }
    println!("{:13}{}", "", (0..VOICES).map(|index| format!("{:>13}", voice_name(voice(index)))).collect::<String>());
    for (index, row) in counts.iter().enumerate() {
        println!(
            "{:13}{}",
            voice_name(voice(index)),
            row.map(|count| format!("{:13.0}", 100.0 * count / row.iter().sum::<f64>())).concat()
        );
    }
    Ok(())
}
