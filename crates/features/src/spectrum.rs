//! Short-time power spectra, framed as Kaldi frames them with its edges snipped and no dither.

use std::f64::consts::TAU;

use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};
use unguise_audio::{PowerSpectra, Signal};

/// Frames analysed at once: enough for a matrix product, few enough to stay in cache.
pub const BLOCK_FRAMES: usize = 128;
/// Samples are scaled to the 16-bit range, as Kaldi reads them.
pub const FULL_SCALE: f32 = 32_768.0;

/// The taper of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Window {
    Povey,
    Hamming,
    Hann,
}

pub struct Analyser {
    taper: Vec<f32>,
    shift: usize,
    preemphasis: f32,
}

/// Sums `term` over `values` in eight lanes, which the compiler can vectorise.
#[inline(always)]
pub fn sum(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    let (groups, rest) = values.as_chunks::<8>();
    let lanes = groups.iter().fold([0.0; 8], |lanes, group| std::array::from_fn(|i| lanes[i] + term(group[i])));
    lanes.iter().sum::<f32>() + rest.iter().map(|&x| term(x)).sum::<f32>()
}

impl Analyser {
    /// Frames of `length` samples every `shift`, which is no more than `length`, each padded to a power of two.
    pub fn new(length: usize, shift: usize, window: Window, preemphasis: f32) -> Self {
        let taper = (0..length).map(|i| {
            let cosine = (TAU * i as f64 / (length - 1) as f64).cos();
            match window {
                Window::Povey => (0.5 - 0.5 * cosine).powf(0.85) as f32,
                Window::Hamming => (0.54 - 0.46 * cosine) as f32,
                Window::Hann => (0.5 - 0.5 * cosine) as f32,
            }
        });
        Analyser { taper: taper.collect(), shift, preemphasis }
    }

    /// Bins of each spectrum, from 0 Hz to just under the Nyquist frequency.
    pub fn bins(&self) -> usize {
        self.taper.len().next_power_of_two() / 2
    }

    fn frames(&self, samples: usize) -> usize {
        samples.checked_sub(self.taper.len()).map_or(0, |rest| rest / self.shift + 1)
    }

    /// Calls `block` with successive runs of the power spectra of `signal` at `rate_hz`, and each frame's energy
    /// before any taper.
    pub fn analyse(&self, signal: &Signal, rate_hz: u32, mut block: impl FnMut(&mut [f32], &mut [f32])) {
        let (length, bins) = (self.taper.len(), self.bins());
        let (mut spectra, mut centred) = (PowerSpectra::new(2 * bins), vec![0.0; length + 1]);
        let (mut powers, mut energies) = (vec![0.0; BLOCK_FRAMES * bins], [0.0; BLOCK_FRAMES]);
        // Analyses frames for as long as there are at least `least`, and gives the samples that they used up.
        let mut advance = |samples: &[f32], least: usize| {
            let mut used = 0;
            while self.frames(samples.len() - used) >= least {
                let rows = BLOCK_FRAMES.min(self.frames(samples.len() - used));
                dispatch!(Level::new(), _simd => {
                    for (row, power) in powers.chunks_exact_mut(bins).take(rows).enumerate() {
                        let raw = &samples[used + row * self.shift..][..length];
                        let mean = sum(raw, |x| x) / length as f32;
                        centred[1..].iter_mut().zip(raw).for_each(|(out, x)| *out = (x - mean) * FULL_SCALE);
                        centred[0] = centred[1];
                        energies[row] = sum(&centred[1..], |x| x * x);
                        let terms = centred[1..].iter().zip(&centred).zip(&self.taper);
                        spectra.of(terms.map(|((now, before), taper)| (now - self.preemphasis * before) * taper), power);
                    }
                });
                block(&mut powers[..rows * bins], &mut energies[..rows]);
                used += rows * self.shift;
            }
            used
        };
        if rate_hz == signal.rate_hz {
            advance(&signal.samples, 1);
            return;
        }
        let mut pending = Vec::new();
        signal.stream_at_rate(rate_hz, |samples| {
            pending.extend_from_slice(samples);
            pending.drain(..advance(&pending, BLOCK_FRAMES));
        });
        advance(&pending, 1);
    }
}
