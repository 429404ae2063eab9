//! A file's sound, to be seen and heard.

use std::sync::Arc;

use axum::Json;
use ebur128::{EbuR128, Mode};
use serde::Deserialize;
use unguise_audio::{Line, Signal};
use unguise_corpus::recording::resolve;
use unguise_corpus::simulate::Simulation;
use unguise_corpus::{Context, Error, Result};
use unguise_features::restore;

use crate::bench::{Bench, CasePath};
use crate::reply::Reply;
use crate::view::{Extent, View};

/// The loudness of longer speech is measured on this many stretches of it, each cut to this length.
const MAX_STRETCHES: usize = 40;
const MAX_STRETCH_S: f64 = 5.0;

#[derive(Deserialize)]
pub struct File {
    case: CasePath,
    path: String,
    /// Whether it is wanted past 8 kHz.
    #[serde(default)]
    wide: bool,
}

impl File {
    fn view(&self, bench: &Bench, context: &Context) -> Result<Arc<View>> {
        bench.views.get(&resolve(self.case.folder(context)?, &self.path), self.wide, context)
    }
}

pub fn view(bench: &Bench, file: File, context: &Context) -> Reply<Json<Extent>> {
    Ok(Json(file.view(bench, context)?.extent()))
}

#[derive(Deserialize)]
pub struct Tile {
    #[serde(flatten)]
    file: File,
    channel: usize,
    start: f64,
    step: f64,
    #[serde(default)]
    formants: bool,
}

pub fn tile(bench: &Bench, tile: Tile, context: &Context) -> Reply<Vec<u8>> {
    Ok(tile.file.view(bench, context)?.tile(tile.channel, tile.start, tile.step, tile.formants)?)
}

#[derive(Deserialize)]
pub struct Sound {
    #[serde(flatten)]
    file: File,
    channel: usize,
    start: f64,
    end: f64,
    #[serde(default)]
    semitones: f64,
    line: Option<Line>,
}

/// As a WAV file.
pub fn sound(bench: &Bench, asked: Sound, context: &Context) -> Reply<Vec<u8>> {
    let mut sound = asked.file.view(bench, context)?.sound(asked.channel, asked.start, asked.end)?;
    let half_semitones = (2.0 * asked.semitones.clamp(-12.0, 12.0)) as i8;
    if half_semitones != 0 && !sound.samples.is_empty() {
        sound = restore(&sound, half_semitones);
    }
    Ok(through(asked.line, sound).to_wav())
}

fn through(line: Option<Line>, sound: Signal) -> Signal {
    if line.is_none() || sound.samples.is_empty() {
        return sound;
    }
    Simulation { line, ..Default::default() }.apply(sound)
}

#[derive(Deserialize)]
pub struct Speech {
    #[serde(flatten)]
    file: File,
    channel: usize,
    stretches: Vec<(f64, f64)>,
    line: Option<Line>,
}

/// The integrated loudness of ITU-R BS.1770, in LUFS.
pub fn loudness(bench: &Bench, asked: Speech, context: &Context) -> Reply<Json<f64>> {
    let view = asked.file.view(bench, context)?;
    let mut speech = Signal { rate_hz: view.extent().rate_hz, samples: Vec::new() };
    for &(start_s, end_s) in asked.stretches.iter().step_by(asked.stretches.len().div_ceil(MAX_STRETCHES).max(1)) {
        speech.samples.extend(view.sound(asked.channel, start_s, end_s.min(start_s + MAX_STRETCH_S))?.samples);
    }
    let speech = through(asked.line, speech);
    let measured = EbuR128::new(1, speech.rate_hz, Mode::I).and_then(|mut meter| {
        meter.add_frames_f32(&speech.samples)?;
        meter.loudness_global()
    });
    let too_little = || Error::input(&asked.file.path, "has too little speech for its loudness to be measured");
    Ok(Json(measured.ok().filter(|lufs| lufs.is_finite()).ok_or_else(too_little)?))
}
