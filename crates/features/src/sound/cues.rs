//! What the sound classifier hears, 50 times a second.
//!
//! One voice rises and falls with its syllables, and has one set of harmonics, which glide. An instrument holds its
//! partials still, and a crowd has many sets and no pauses. So the cues are the changes of the band levels, and how
//! sharp, lasting and harmonic the spectrum's fine structure is. None depends on the gain or on a fixed colouring.

use std::collections::VecDeque;
use std::ops::Range;

use unguise_audio::{Signal, TELEPHONE_RATE_HZ, Transform};

use crate::bands::{BANDS, band_powers};
use crate::spectrum::{Analyser, Window, sum};
use crate::{Frames, log_floored};

pub const FRAMES_PER_S: usize = 50;
/// For each band its level; for each zone its sharpness and its likeness at each lag; then four cues of the harmonics.
pub const CUES: usize = BANDS + ZONES.len() * (1 + LAGS.len()) + 4;

/// Band levels are taken against their mean over so many frames, and held within 50 dB of the loudest nearby.
const LEVEL_FRAMES: usize = 75;
const FLOOR: f32 = 1e-5;
/// The fine structure is that of 64 ms, in bins of 15.6 Hz.
const WINDOW: usize = 512;
const BINS: usize = WINDOW / 2;
/// Bins from 250 Hz to 875 Hz, to 1,750 Hz and to 3,375 Hz.
const ZONES: [Range<usize>; 3] = [16..56, 56..112, 112..216];
const HEARD: Range<usize> = 16..216;
/// The envelope is the mean log power within so many bins.
const SMOOTHING: usize = 10;
/// The frames, back in time, with which the fine structure is compared.
const LAGS: [usize; 3] = [2, 5, 12];
/// The periods of a voice, in samples: 800 Hz to 62 Hz.
const PERIODS: Range<usize> = 10..130;

type Fine = [f32; BINS];

/// Frame t describes the 20 ms from t / 50 s.
pub struct Cues {
    /// T frames of [`CUES`] numbers, each of about unit size.
    pub frames: Frames,
    /// Each frame's amplitude over the highest nearby.
    pub prominence: Vec<f32>,
}

/// Log band powers less their local mean, with the frames' prominence.
fn levels(signal: &Signal) -> Cues {
    let powers = band_powers(signal);
    let pairs = powers.values.as_chunks::<{ 2 * BANDS }>().0.iter();
    let values = pairs.flat_map(|pair| (0..BANDS).map(|band| pair[band] + pair[BANDS + band])).collect();
    let mut levels = Frames { dim: BANDS, values };
    let totals: Vec<f32> = levels.rows().map(|row| row.iter().sum()).collect();
    let mut prominence = Vec::with_capacity(totals.len());
    for (frame, row) in levels.values.as_chunks_mut::<BANDS>().0.iter_mut().enumerate() {
        let near = &totals[frame.saturating_sub(LEVEL_FRAMES)..totals.len().min(frame + LEVEL_FRAMES)];
        let loudest = near.iter().copied().fold(1e-20, f32::max);
        log_floored(row, FLOOR * loudest);
        prominence.push((totals[frame] / loudest).sqrt());
    }
    levels.normalise(LEVEL_FRAMES, false);
    Cues { frames: levels, prominence }
}

/// The log spectrum less its envelope. Its dips are mostly chance, so they are cut short.
fn fine_structure(powers: &mut [f32]) -> Fine {
    log_floored(powers, (1e-7 * sum(&powers[HEARD], |power| power)).max(1e-20));
    let mut fine = [0.0; BINS];
    let mut around = sum(&powers[HEARD.start - SMOOTHING - 1..HEARD.start + SMOOTHING], |log| log);
    for bin in HEARD {
        around += powers[bin + SMOOTHING] - powers[bin - SMOOTHING - 1];
        fine[bin] = (powers[bin] - around / (2 * SMOOTHING + 1) as f32).max(-2.0);
    }
    fine
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    let pairs = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    pairs.fold([0.0; 8], |sums: [f32; 8], (a, b)| std::array::from_fn(|i| sums[i] + a[i] * b[i])).iter().sum()
}

fn correlation(a: &[f32], b: &[f32]) -> f32 {
    dot(a, b) / (dot(a, a) * dot(b, b) + 1.0).sqrt()
}

/// How much of the change between two frames is a glide of all the partials together.
fn glide(now: &Fine, before: &Fine) -> f32 {
    let slope = |bin: usize| bin as f32 * (now[bin + 1] + before[bin + 1] - now[bin - 1] - before[bin - 1]);
    let slopes: [f32; 96] = std::array::from_fn(|index| slope(HEARD.start + index));
    let changes: [f32; 96] = std::array::from_fn(|index| now[HEARD.start + index] - before[HEARD.start + index]);
    correlation(&slopes, &changes)
}

/// The highest peak of the cepstrum.
#[derive(Clone, Copy, Default)]
struct Harmonics {
    strength: f32,
    octave: f32,
}

impl Harmonics {
    fn of(fine: &Fine, transform: &mut Transform) -> Self {
        transform.spectrum.fill(0.0.into());
        transform.spectrum.iter_mut().zip(fine).for_each(|(bin, &value)| *bin = value.into());
        transform.inverse();
        let cepstrum = &transform.samples;
        let period = PERIODS.max_by(|&a, &b| cepstrum[a].total_cmp(&cepstrum[b])).unwrap_or(PERIODS.start);
        Harmonics { strength: cepstrum[period] / HEARD.len() as f32, octave: (period as f32 / 40.0).log2() }
    }
}

pub fn cues(signal: &Signal) -> Cues {
    let signal = signal.at_rate(TELEPHONE_RATE_HZ);
    let Cues { frames: levels, prominence } = levels(&signal);
    // The padding centres each long window on its frame.
    let samples = [&[0.0; 116][..], &signal.samples, &[0.0; WINDOW]].concat();
    let padded = Signal { rate_hz: TELEPHONE_RATE_HZ, samples };
    let analyser = Analyser::new(WINDOW, TELEPHONE_RATE_HZ as usize / FRAMES_PER_S, Window::Hann, 0.0);
    let mut transform = Transform::new(WINDOW);
    let mut past = VecDeque::from([[0.0; BINS]; LAGS[2]]);
    let mut last = Harmonics::default();
    let mut rows = levels.rows();
    let mut values = Vec::with_capacity(levels.len() * CUES);
    analyser.analyse(&padded, TELEPHONE_RATE_HZ, |spectra, _| {
        for (powers, levels) in spectra.as_chunks_mut::<BINS>().0.iter_mut().zip(&mut rows) {
            let fine = fine_structure(powers);
            values.extend(levels.iter().map(|level| level / 2.0));
            for zone in ZONES {
                let own = &fine[zone.clone()];
                values.push(2.0 * ((dot(own, own) / own.len() as f32).sqrt() - 1.3));
                values.extend(LAGS.map(|lag| 3.0 * correlation(own, &past[lag - 1][zone.clone()]) - 0.5));
            }
            let harmonics = Harmonics::of(&fine, &mut transform);
            let leap = (harmonics.octave - last.octave).abs().min(0.25);
            values.extend([3.0 * harmonics.strength - 2.0, harmonics.octave, 8.0 * leap - 1.0]);
            values.push(3.0 * glide(&fine, &past[0]));
            last = harmonics;
            past.pop_back();
            past.push_front(fine);
        }
    });
    Cues { frames: Frames { dim: CUES, values }, prominence }
}
