//! F0 with no range given, from the spacing of the harmonics.
//!
//! A telephone removes the lowest harmonics and leaves one or two under the first formant to rule the autocorrelation,
//! which then finds the formant. So each spectrum is first flattened, and all its harmonics have a say. A formant also
//! rings for a few periods only, so a short period must hold over its multiples, which a whisper's never does. The best
//! path is found twice: the first shows the speaker's range around each moment, and the second pays for leaving it.

use std::ops::{Range, RangeInclusive};

use fearless_simd::{Level, dispatch};
use unguise_audio::{Signal, TELEPHONE_RATE_HZ, Transform};

use super::path::{self, Candidate};
use super::{MAX_CANDIDATES, Pitch, refine};
use crate::STEPS_PER_S;
use crate::bands::quantile;
use crate::spectrum::{Analyser, Window, sum};

const RATE_HZ: f32 = TELEPHONE_RATE_HZ as f32;
/// Frames of 48 ms, in transforms of this size.
const WINDOW: usize = 384;
const SIZE: usize = 512;
/// The periods, in samples, of [`VOICE_HZ`].
const LAGS: Range<usize> = 7..147;
/// From creak to falsetto.
pub const VOICE_HZ: RangeInclusive<f32> = 55.0..=1_100.0;

/// The envelope is the mean power within so many bins (500 Hz), and no less than a share of the whole spectrum's.
const ENVELOPE_BINS: usize = 32;
const ENVELOPE_FLOOR: f32 = 0.02;
/// Harmonics above this are more often blurred or lost in noise, and count for less.
const CLEAR_HZ: f32 = 1_200.0;
/// A period is judged at its multiples up to this lag, 10 ms.
const HELD_LAG: f32 = 80.0;
/// The height that makes a peak voiced, and the share of the loud frames' amplitude under which it must be higher.
const VOICING: f32 = 0.27;
const SILENCE: f32 = 0.03;
/// Favours the highest of a periodic signal's equally high peaks.
const OCTAVE_COST: f32 = 0.05;
const SWITCH_COST: f32 = 0.3;
/// The range is centred on the median of so many voiced frames on either side, so it follows a change of voice.
const RANGE_FRAMES: usize = 60;
/// Beyond so many octaves from that, a candidate pays for each octave, up to a limit that a clear leap can afford.
const RANGE_OCTAVES: f32 = 0.6;
const RANGE_COST: f32 = 0.5;
const MAX_RANGE_COST: f32 = 0.25;
/// Frames that share one range.
const BLOCK_FRAMES: usize = 10;

struct Correlator {
    transform: Transform,
    /// The weight of each bin.
    band: [f32; SIZE / 2],
    /// The bins that each one's envelope is the mean of.
    near: [f32; SIZE / 2],
    /// Undoes the window's own autocorrelation.
    correction: Vec<f32>,
}

impl Correlator {
    fn new() -> Self {
        let weight = |bin: usize| {
            let hz = bin as f32 * RATE_HZ / SIZE as f32;
            ((hz - 30.0) / 60.0).clamp(0.0, 1.0) * ((3_600.0 - hz) / 400.0).clamp(0.0, 1.0)
                / (1.0 + (hz / CLEAR_HZ).powi(2))
        };
        // Boersma's (1993) formula for a Hann window.
        let correction = |lag: usize| {
            let share = lag as f32 / WINDOW as f32;
            let (sine, cosine) = (std::f32::consts::TAU * share).sin_cos();
            1.0 / ((1.0 - share) * (2.0 + cosine) / 3.0 + sine / std::f32::consts::TAU)
        };
        Correlator {
            transform: Transform::new(SIZE),
            band: std::array::from_fn(weight),
            near: std::array::from_fn(|bin| {
                ((bin + ENVELOPE_BINS + 1).min(SIZE / 2) - bin.saturating_sub(ENVELOPE_BINS)) as f32
            }),
            correction: (0..LAGS.end + 3).map(correction).collect(),
        }
    }

    /// The normalised autocorrelation of a frame, once its `powers` are flattened.
    fn correlate(&mut self, powers: &[f32; SIZE / 2]) -> Vec<f32> {
        // Sums of the powers below each bin, which run on past both ends.
        let mut below = [0.0f64; SIZE / 2 + 2 * ENVELOPE_BINS + 1];
        let mut total = 0.0;
        for (below, &power) in below[ENVELOPE_BINS + 1..].iter_mut().zip(powers) {
            total += f64::from(power);
            *below = total;
        }
        below[ENVELOPE_BINS + SIZE / 2..].fill(total);
        let floor = ENVELOPE_FLOOR * (total / (SIZE / 2) as f64) as f32 + 1e-20;
        let spectrum = &mut self.transform.spectrum[..SIZE / 2];
        dispatch!(Level::new(), _simd => {
            for bin in 0..SIZE / 2 {
                let envelope = (below[bin + 2 * ENVELOPE_BINS + 1] - below[bin]) as f32 / self.near[bin];
                // P^¾ / E^½ tames a lone strong harmonic, and still favours the bands that stand above the noise.
                spectrum[bin] = (self.band[bin] * (powers[bin] * powers[bin].sqrt() / (envelope + floor)).sqrt()).into();
            }
        });
        self.transform.spectrum[SIZE / 2] = 0.0.into();
        self.transform.inverse();
        let raw = &self.transform.samples;
        raw.iter().zip(&self.correction).map(|(r, correction)| r * correction / raw[0].max(f32::MIN_POSITIVE)).collect()
    }
}

/// The autocorrelation `r` between its samples, on the parabola through the nearest three.
fn between(r: &[f32], lag: f32) -> f32 {
    let nearest = (lag + 0.5) as usize;
    let [before, own, after] = [r[nearest - 1], r[nearest], r[nearest + 1]];
    let x = lag - nearest as f32;
    own + 0.5 * x * (after - before + x * (after + before - 2.0 * own))
}

/// The peaks of the autocorrelation `r`, each judged by its multiples too.
fn candidates(r: &[f32], range_hz: &RangeInclusive<f32>) -> Vec<Candidate> {
    let candidate = |lag: usize| {
        let (period, height) = refine(r, lag);
        let multiples = ((HELD_LAG / period) as usize).max(1);
        let later: f32 = (2..=multiples).map(|multiple| between(r, multiple as f32 * period)).sum();
        let periodicity = ((height + later) / multiples as f32).min(1.0);
        let f0_hz = RATE_HZ / period;
        let octave = (f0_hz / 150.0).log2();
        Candidate { f0_hz, octave, periodicity, strength: periodicity + OCTAVE_COST * octave }
    };
    let peaks = LAGS.filter(|&lag| r[lag] > VOICING / 2.0 && r[lag] > r[lag - 1] && r[lag] >= r[lag + 1]);
    let mut candidates: Vec<Candidate> = peaks.map(candidate).filter(|one| range_hz.contains(&one.f0_hz)).collect();
    candidates.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    candidates.truncate(MAX_CANDIDATES);
    candidates
}

/// Weakens the candidates that lie far from the `first` path's median around them.
fn keep_to_range(frames: &mut [Vec<Candidate>], first: &[Candidate]) {
    let voiced: Vec<usize> = (0..first.len()).filter(|&frame| first[frame].f0_hz > 0.0).collect();
    if voiced.is_empty() {
        return;
    }
    for (block, frames) in frames.chunks_mut(BLOCK_FRAMES).enumerate() {
        let place = voiced.partition_point(|&frame| frame < block * BLOCK_FRAMES + BLOCK_FRAMES / 2);
        let near = &voiced[place.saturating_sub(RANGE_FRAMES)..voiced.len().min(place + RANGE_FRAMES)];
        let median = quantile(&mut Vec::from_iter(near.iter().map(|&frame| first[frame].octave)), 0.5);
        for candidate in frames.iter_mut().flatten().filter(|candidate| candidate.f0_hz > 0.0) {
            let beyond = (candidate.octave - median).abs() - RANGE_OCTAVES;
            candidate.strength -= (RANGE_COST * beyond).clamp(0.0, MAX_RANGE_COST);
        }
    }
}

impl Pitch {
    /// The F0 of a voice that lies somewhere in `range_hz`, which is part or all of [`VOICE_HZ`].
    pub fn of_voice(signal: &Signal, range_hz: &RangeInclusive<f32>) -> Pitch {
        let analyser = Analyser::new(WINDOW, TELEPHONE_RATE_HZ as usize / STEPS_PER_S, Window::Hann, 0.0);
        let mut correlator = Correlator::new();
        let mut frames = Vec::new();
        let mut levels = Vec::new();
        analyser.analyse(signal, TELEPHONE_RATE_HZ, |spectra, _| {
            for powers in spectra.as_chunks().0 {
                frames.push(candidates(&correlator.correlate(powers), range_hz));
                levels.push(sum(powers, |power| power).sqrt());
            }
        });
        if frames.is_empty() {
            return Pitch::default();
        }
        let loud = quantile(&mut levels.clone(), 0.99).max(f32::MIN_POSITIVE);
        for (frame, level) in frames.iter_mut().zip(levels) {
            let quiet = (1.0 - level / (SILENCE * loud)).max(0.0);
            frame.push(Candidate { strength: VOICING + quiet, ..Default::default() });
        }
        let first = path::best(&frames, SWITCH_COST);
        keep_to_range(&mut frames, &first);
        Pitch::along(0.5 * WINDOW as f64 / f64::from(RATE_HZ), path::best(&frames, SWITCH_COST))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A second of a vowel as a telephone passes it, with a sharp first formant, in noise.
    fn vowel(f0_hz: f64) -> Vec<f32> {
        let harmonics = (1..).map(|number| f64::from(number) * f0_hz).skip_while(|&hz| hz < 300.0);
        let harmonics: Vec<f64> = harmonics.take_while(|&hz| hz < 3_400.0).collect();
        let height = |hz: f64| 0.1 + 1.0 / (1.0 + ((hz - 570.0) / 30.0).powi(2));
        let wave = |hz: f64, i: usize| height(hz) * (std::f64::consts::TAU * hz * i as f64 / 8e3).sin();
        let hiss = unguise_audio::noise(8_000, 8_000, 0.0, 1).samples;
        (0..8_000).map(|i| harmonics.iter().map(|&hz| wave(hz, i)).sum::<f64>() as f32 + 0.03 * hiss[i]).collect()
    }

    fn track(samples: Vec<f32>) -> Vec<f32> {
        Pitch::of_voice(&Signal { rate_hz: 8_000, samples }, &VOICE_HZ).f0_hz
    }

    #[test]
    fn follows_a_voice_from_creak_to_falsetto_without_its_fundamental() {
        let voices = [62.0, 114.0, 1_000.0, 190.0, 640.0];
        let found = track(voices.iter().flat_map(|&f0_hz| vowel(f0_hz)).collect());
        for (f0_hz, found) in voices.iter().zip(found.chunks(100)) {
            assert!(found[3..92].iter().all(|&hz| (f64::from(hz) / f0_hz - 1.0).abs() < 0.01), "{f0_hz}: {found:?}");
        }
    }

    #[test]
    fn a_whispered_vowel_silence_and_a_scrap_have_no_pitch() {
        // Formants 160 Hz wide, since the open glottis damps them.
        let formant = |samples: Vec<f32>, hz: f32| {
            let ring = |past: &mut [f32; 2], input: f32| {
                *past = [input + 1.878 * (std::f32::consts::TAU * hz / 8e3).cos() * past[0] - 0.882 * past[1], past[0]];
                Some(past[0])
            };
            samples.into_iter().scan([0.0; 2], ring).collect()
        };
        let breath = unguise_audio::noise(8_000, 24_000, 0.0, 1).samples;
        let whisper = [600.0, 1_400.0, 2_500.0, 3_400.0].into_iter().fold(breath, formant);
        let voiced = |samples| track(samples).iter().filter(|&&f0_hz| f0_hz != 0.0).count();
        let in_whisper = voiced(whisper);
        assert!(in_whisper < 9, "{in_whisper} of 300 frames");
        assert_eq!(voiced(vec![0.0; 8_000]), 0);
        assert!(track(vec![0.1; 300]).is_empty());
    }
}
