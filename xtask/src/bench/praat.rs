//! F0 against Praat, at 75-600 Hz, on the reference corpus as it is and through a noisy GSM line.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use unguise_audio::Line;
use unguise_corpus::Context;
use unguise_corpus::simulate::Simulation;
use unguise_features::PitchTracker;

use super::timing::{print_row, processor_timed, run_peer};
use crate::corpora::{first_of_each, read};

pub fn run(data: &Path, python: &Path, folder: &Path, context: &Context) -> Result<()> {
    let recordings = first_of_each(&read(data, "reference", context)?, &["speaker"], 1);
    let telephone = Simulation { line: Some(Line::Gsm), snr_db: Some(18.0), ..Default::default() };
    for (name, simulation) in [("as recorded", Simulation::default()), ("telephone", telephone)] {
        let (mut paths, mut tracks, mut ours_s) = (Vec::new(), Vec::new(), 0.0);
        for (index, recording) in recordings.iter().enumerate() {
            let (signal, path) = (simulation.apply(recording.signal(context)?), folder.join(format!("{index}.wav")));
            std::fs::write(&path, signal.to_wav())?;
            let (time_s, track) =
                processor_timed(|| Ok(PitchTracker { floor_hz: 75.0, ceiling_hz: 600.0 }.track(&signal)))?;
            ours_s += time_s;
            paths.push(path);
            tracks.push(track);
        }
        let theirs_s =
            run_peer(Command::new(python).arg(crate::places::root().join("xtask/peers/praat_pitch.py")).args(&paths))?;
        print_row(&format!("F0, {name}"), ours_s, theirs_s.0.trim().parse()?);
        let mut pairs = Vec::new();
        for (path, track) in paths.iter().zip(&tracks) {
            let numbers = std::fs::read_to_string(path.with_extension("f0"))?
                .split_whitespace()
                .map(str::parse)
                .collect::<Result<Vec<f64>, _>>()?;
            pairs.extend(numbers.as_chunks::<2>().0.iter().map(|row| (f64::from(track.at(row[0]).0), row[1])));
        }
        let count = |test: &dyn Fn(f64, f64) -> bool| pairs.iter().filter(|pair| test(pair.0, pair.1)).count() as f64;
        let voicing = count(&|ours, theirs| (ours > 0.0) == (theirs > 0.0)) / pairs.len() as f64;
        let close =
            count(&|ours, theirs| (ours / theirs - 1.0).abs() <= 0.05) / count(&|ours, theirs| ours * theirs > 0.0);
        println!("  voicing agrees in {:.2} %, and F0 within 5 % in {:.2} %", 100.0 * voicing, 100.0 * close);
        ensure!(voicing >= 0.95 && close >= 0.98, "the tracks disagree");
    }
    Ok(())
}
