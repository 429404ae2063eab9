//! An electronic voice changer: resampling moves pitch and formants together, and waveform-similarity overlap-add
//! (Verhelst and Roelands 1993) gives the speech its length back.

use fearless_simd::{Level, dispatch};
use unguise_audio::Signal;

/// Pieces overlap by this much, and each may move this far to continue the waveform before it.
const HOP_S: f64 = 0.02;
const REACH_S: f64 = 0.007;

#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let pairs = a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0);
    pairs.fold([0.0; 16], |sums: [f32; 16], (a, b)| std::array::from_fn(|i| sums[i] + a[i] * b[i])).iter().sum()
}

/// The same sound in `length` samples.
fn stretch(samples: &[f32], length: usize, rate_hz: u32) -> Vec<f32> {
    let (hop, reach) = ((HOP_S * f64::from(rate_hz)) as usize, (REACH_S * f64::from(rate_hz)) as usize);
    let padded = [&vec![0.0; reach][..], samples, &vec![0.0; 3 * hop + reach]].concat();
    let fade: Vec<f32> =
        (0..hop).map(|i| (std::f32::consts::FRAC_PI_2 * (i as f32 + 0.5) / hop as f32).sin().powi(2)).collect();
    // Where the piece before would go on.
    let (mut out, mut sequel) = (Vec::with_capacity(length + hop), reach);
    dispatch!(Level::new(), _simd => {
        while out.len() < length {
            let (first, old) = ((out.len() as u64 * samples.len() as u64 / length as u64) as usize, &padded[sequel..][..hop]);
            let (mut start, mut best) = (first + reach, 0.0);
            for place in first..=first + 2 * reach {
                let new = &padded[place..][..hop];
                let likeness = dot(old, new) / dot(new, new).sqrt();
                if likeness > best {
                    (start, best) = (place, likeness);
                }
            }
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
