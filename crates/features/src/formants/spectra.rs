//! A recording's short-time spectra: which frames have formants, the noise under them, and each one's envelope.

use std::ops::Range;

use unguise_audio::Signal;

use super::around;
use super::poles::POINTS;
use crate::bands::quantile;
use crate::spectrum::{Analyser, Window, sum};
use crate::{Frames, Pitch, STEPS_PER_S, log_floored};

const RATE_HZ: u32 = 16_000;
/// Frames of 32 ms.
const WINDOW: usize = 512;
const BINS: usize = WINDOW / 2;
const BIN_HZ: f32 = RATE_HZ as f32 / WINDOW as f32;
/// The bins of 300 to 3,000 Hz, which every line passes.
const CORE: Range<usize> = 10..96;
/// The quietest share of all frames is taken for noise, but for those that are voiced.
const NOISE_SHARE: f64 = 0.1;
/// Frames so near to a voiced one overlap it, and are no pause.
const OVERLAP: usize = 3;
/// A harmonic that the noise hides is given this share of the noise's power.
const HIDDEN: f32 = 0.05;
/// Beyond the recording's band, the spectrum is this far (25 dB) below its core.
const EMPTY_RATIO: f32 = 0.003;
/// The envelope is made to rise from here up, which undoes the slope of the source.
const EMPHASIS_HZ: f32 = 100.0;
/// A whisper's source is level further up.
const WHISPER_EMPHASIS_HZ: f32 = 400.0;
/// A whisper is this many times as strong as the noise (12 dB), and within this ratio (20 dB) of the loud frames.
const WHISPER_RISE: f32 = 16.0;
const WHISPER_RANGE: f32 = 100.0;
/// Such frames are whispered vowels and no consonants if under this share of those within so many frames are voiced.
const WHISPER_VOICED_SHARE: f32 = 0.15;
const WHISPER_REACH: usize = 150;
/// A whisper has no harmonics, and is averaged over bands of this width.
const WHISPER_SPACING_HZ: f32 = 120.0;

pub struct Spectra {
    /// Frame k is centred on k × 10 ms.
    powers: Frames,
    /// The spacing of each frame's harmonics, or zero if it has no formants to measure.
    pub spacings_hz: Vec<f32>,
    voiced: Vec<bool>,
    noise: [f32; BINS],
    /// Where the recording's band ends.
    pub top_hz: f32,
}

/// The logarithm of the power in each harmonic, and of the noise's.
pub struct Harmonics {
    spacing_hz: f32,
    emphasis_hz: f32,
    levels: Vec<f32>,
    noise: Vec<f32>,
}

fn mean<'a>(rows: impl Iterator<Item = &'a [f32]>) -> [f32; BINS] {
    let mut sums = [0.0; BINS];
    let count = rows.map(|row| sums.iter_mut().zip(row).for_each(|(sum, power)| *sum += power)).count();
    sums.map(|sum| sum / count.max(1) as f32)
}

fn powers(signal: &Signal) -> Frames {
    let shift = RATE_HZ as usize / STEPS_PER_S;
    let mut samples = vec![0.0; WINDOW / 2];
    signal.stream_at_rate(RATE_HZ, |block| samples.extend_from_slice(block));
    samples.extend([0.0; WINDOW / 2 - 1]);
    let mut values = Vec::with_capacity(samples.len() / shift * BINS);
    let analyser = Analyser::new(WINDOW, shift, Window::Hann, 0.0);
    analyser.analyse(&Signal { rate_hz: RATE_HZ, samples }, RATE_HZ, |spectra, _| values.extend_from_slice(spectra));
    Frames { dim: BINS, values }
}

/// Gives a spacing to the `loud` frames that have hardly any voicing near them.
fn mark_whispers(spacings_hz: &mut [f32], loud: &[usize]) {
    let mut voiced_before = vec![0];
    for (index, &frame) in loud.iter().enumerate() {
        voiced_before.push(voiced_before[index] + usize::from(spacings_hz[frame] > 0.0));
    }
    for &frame in loud {
        let first = loud.partition_point(|&other| other + WHISPER_REACH < frame);
        let end = loud.partition_point(|&other| other <= frame + WHISPER_REACH);
        if ((voiced_before[end] - voiced_before[first]) as f32) < WHISPER_VOICED_SHARE * (end - first) as f32 {
            spacings_hz[frame] = WHISPER_SPACING_HZ;
        }
    }
}

/// Where a `mean` spectrum, once it is made to rise by 6 dB an octave, falls far below its core for good.
fn top_hz(mean: &[f32; BINS]) -> f32 {
    let emphasised = |bin: usize| mean[bin] * (bin * bin) as f32;
    let floor = EMPTY_RATIO * CORE.map(emphasised).sum::<f32>() / CORE.len() as f32;
    (CORE.end..BINS).rev().find(|&bin| emphasised(bin) > floor).unwrap_or(CORE.end) as f32 * BIN_HZ
}

/// The power within half a `spacing` of each of its multiples, both in bins.
fn harmonic_powers(powers: &[f32; BINS], spacing: f32) -> Vec<f32> {
    // Sums from the top down keep the weak high bins exact.
    let mut above = [0.0f64; BINS + 1];
    (0..BINS).rev().for_each(|bin| above[bin] = above[bin + 1] + f64::from(powers[bin]));
    let edge = |harmonic: usize| {
        let place = (harmonic as f32 + 0.5) * spacing + 0.5;
        above[place as usize] - f64::from(place.fract() * powers[place as usize])
    };
    let count = ((BINS - 1) as f32 / spacing - 0.5) as usize;
    (0..count).map(|harmonic| (edge(harmonic) - edge(harmonic + 1)) as f32).collect()
}

impl Spectra {
    pub fn of(signal: &Signal, pitch: &Pitch) -> Self {
        let powers = powers(signal);
        let levels = Vec::from_iter(powers.rows().map(|row| sum(&row[CORE], |power| power)));
        let f0_hz =
            |frame: usize| if levels[frame] > 0.0 { pitch.at(frame as f64 / STEPS_PER_S as f64).0 } else { 0.0 };
        let mut spacings_hz = Vec::from_iter((0..levels.len()).map(f0_hz));
        let voiced = Vec::from_iter(spacings_hz.iter().map(|&hz| hz > 0.0));
        let level_at = |share| if levels.is_empty() { 0.0 } else { quantile(&mut levels.clone(), share) };
        let quiet = level_at(NOISE_SHARE);
        let frames = || 0..levels.len();
        let is_pause =
            |&frame: &usize| levels[frame] <= quiet && !voiced[around(frame, OVERLAP, levels.len())].contains(&true);
        let pauses = frames().filter(is_pause);
        let noise = mean(pauses.map(|frame| powers.row(frame)));
        let least = (WHISPER_RISE * quiet).max(level_at(0.99) / WHISPER_RANGE);
        mark_whispers(&mut spacings_hz, &Vec::from_iter(frames().filter(|&frame| levels[frame] > least)));
        let top_hz = top_hz(&mean(frames().filter(|&frame| spacings_hz[frame] > 0.0).map(|frame| powers.row(frame))));
        Spectra { powers, spacings_hz, voiced, noise, top_hz }
    }

    /// Of a frame that has a spacing, averaged with its neighbours.
    pub fn harmonics(&self, frame: usize) -> Harmonics {
        let spacing_hz = self.spacings_hz[frame];
        let powers = mean(around(frame, 1, self.powers.len()).map(|near| self.powers.row(near)));
        let mut levels = harmonic_powers(&powers, spacing_hz / BIN_HZ);
        let mut noise = harmonic_powers(&self.noise, spacing_hz / BIN_HZ);
        levels.iter_mut().zip(&noise).for_each(|(level, noise)| *level = (*level - noise).max(HIDDEN * noise));
        let floor = (1e-9 * levels.iter().copied().fold(0.0, f32::max)).max(f32::MIN_POSITIVE);
        log_floored(&mut levels, floor);
        log_floored(&mut noise, floor);
        let emphasis_hz = if self.voiced[frame] { EMPHASIS_HZ } else { WHISPER_EMPHASIS_HZ };
        Harmonics { spacing_hz, emphasis_hz, levels, noise }
    }
}

impl Harmonics {
    fn between(&self, levels: &[f32], hz: f32) -> f32 {
        let place = (hz / self.spacing_hz - 1.0).clamp(0.0, levels.len() as f32 - 1.001);
        let below = place as usize;
        levels[below] + (place - below as f32) * (levels[below + 1] - levels[below])
    }

    /// The natural logarithm of the speech's power over the noise's.
    pub fn rise(&self, hz: f32) -> f32 {
        self.between(&self.levels, hz) - self.between(&self.noise, hz)
    }

    /// Whether there is no more power at a frequency than the noise alone would give.
    pub fn hides(&self, hz: f32) -> bool {
        self.rise(hz) < (1.2 * HIDDEN).ln()
    }

    /// The envelope up to `top_hz`, made to rise by 6 dB an octave. It runs straight, in decibels, from each harmonic
    /// to the next, so that a predictor is not drawn to the harmonics themselves.
    pub fn envelope(&self, top_hz: f32) -> [f32; POINTS] {
        let highest = self.levels.iter().copied().fold(f32::MIN, f32::max);
        std::array::from_fn(|point| {
            let hz = (point as f32 + 0.5) * top_hz / POINTS as f32;
            (self.between(&self.levels, hz) - highest).exp() * (hz * hz + self.emphasis_hz * self.emphasis_hz)
        })
    }
}
