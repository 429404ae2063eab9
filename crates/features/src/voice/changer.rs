//! An electronic voice changer: resampling moves pitch and formants together, and waveform-similarity overlap-add
//! (Verhelst and Roelands 1993) gives the speech its length back.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use unguise_audio::Signal;

/// Pieces overlap by this much, and each may move this far to continue the waveform before it.
const HOP_S: f64 = 0.02;
const REACH_S: f64 = 0.007;

/// Places whose likenesses are summed together.
const GROUP: usize = 64;

/// Of the first `places` in `samples`, the one from which they are most like `old`, unless none is like it at all.
#[inline(always)]
fn likest<S: Simd>(simd: S, old: &[f32], samples: &[f32], places: usize) -> Option<usize> {
    let square = |x: &f32| f64::from(*x).powi(2);
    let mut energy: f64 = samples[..old.len()].iter().map(square).sum();
    let mut found = None;
    let mut best = 0.0;
    for first in (0..places).step_by(GROUP) {
        let mut sums = [f32x16::splat(simd, 0.0); GROUP / 16];
        for (&x, later) in old.iter().zip(samples[first..].array_windows::<GROUP>()) {
            for (sum, later) in sums.iter_mut().zip(later.as_chunks::<16>().0) {
                *sum = f32x16::from_slice(simd, later).mul_add(x, *sum);
            }
        }
        for (place, &dot) in (first..places).zip(sums.map(<[f32; 16]>::from).as_flattened()) {
            // The square of the normalised correlation, with its sign.
            let likeness = f64::from(dot) * f64::from(dot.abs());
            if likeness > best * energy && energy > 0.0 {
                found = Some(place);
                best = likeness / energy;
            }
            energy += square(&samples[place + old.len()]) - square(&samples[place]);
        }
    }
    found
}

/// The same sound in `length` samples.
fn stretch(samples: &[f32], length: usize, rate_hz: u32) -> Vec<f32> {
    let hop = (HOP_S * f64::from(rate_hz)) as usize;
    let reach = (REACH_S * f64::from(rate_hz)) as usize;
    let padded = [&vec![0.0; reach][..], samples, &vec![0.0; 3 * hop + reach + GROUP]].concat();
    let fade: Vec<f32> =
        (0..hop).map(|i| (std::f32::consts::FRAC_PI_2 * (i as f32 + 0.5) / hop as f32).sin().powi(2)).collect();
    let mut out = Vec::with_capacity(length + hop);
    // Where the piece before would go on.
    let mut sequel = reach;
    dispatch!(Level::new(), simd => {
        while out.len() < length {
            let first = (out.len() as u64 * samples.len() as u64 / length as u64) as usize;
            let old = &padded[sequel..][..hop];
            let start = first + likest(simd, old, &padded[first..], 2 * reach + 1).unwrap_or(reach);
            out.extend(old.iter().zip(&padded[start..]).zip(&fade).map(|((old, new), fade)| old + fade * (new - old)));
            sequel = start + hop;
        }
    });
    out.truncate(length);
    out
}

/// Moves every frequency by `semitones`, to within a twentieth of one, and keeps the timing.
pub fn shift(signal: &Signal, semitones: f32) -> Signal {
    // Rates in steps of 25 Hz keep the resampler's transforms short.
    let played_hz = 25 * (signal.rate_hz as f32 * (semitones / 12.0).exp2() / 25.0).round() as u32;
    let moved = Signal { rate_hz: played_hz, samples: signal.samples.clone() };
    Signal {
        rate_hz: signal.rate_hz,
        samples: stretch(&moved.at_rate(signal.rate_hz).samples, signal.samples.len(), signal.rate_hz),
    }
}
