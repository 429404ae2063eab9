//! Short-time power spectra, framed as Kaldi frames them with its edges snipped and no dither.

use std::cell::RefCell;
use std::f64::consts::TAU;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use realfft::{RealFftPlanner, RealToComplex};
use serde::{Deserialize, Serialize};
use unguise_audio::Signal;

/// Frames analysed at once: enough for a matrix product, few enough to stay in cache.
const BLOCK_FRAMES: usize = 128;
/// Samples are scaled to the 16-bit range, as Kaldi reads them.
pub const FULL_SCALE: f32 = 32_768.0;

thread_local! {
    static PLANNER: RefCell<RealFftPlanner<f32>> = RealFftPlanner::new().into();
}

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
    fft: Arc<dyn RealToComplex<f32>>,
}

/// Sums `term` over `values` in eight lanes, which the compiler can vectorise.
#[inline(always)]
fn sum(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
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
        let fft = PLANNER.with_borrow_mut(|planner| planner.plan_fft_forward(length.next_power_of_two()));
        Analyser { taper: taper.collect(), shift, preemphasis, fft }
    }

    /// Bins of each spectrum, from 0 Hz to just under the Nyquist frequency.
    pub fn bins(&self) -> usize {
        self.fft.len() / 2
    }

    fn frames(&self, samples: usize) -> usize {
        samples.checked_sub(self.taper.len()).map_or(0, |rest| rest / self.shift + 1)
    }

    /// Calls `block` with successive runs of the power spectra of `signal` at `rate_hz`, and each frame's energy
    /// before any taper.
    pub fn analyse(&self, signal: &Signal, rate_hz: u32, mut block: impl FnMut(&mut [f32], &[f32])) {
        let (length, bins) = (self.taper.len(), self.bins());
        let (mut frame, mut centred) = (self.fft.make_input_vec(), vec![0.0; length + 1]);
        let (mut spectrum, mut scratch) = (self.fft.make_output_vec(), self.fft.make_scratch_vec());
        let (mut powers, mut energies) = (vec![0.0; BLOCK_FRAMES * bins], [0.0; BLOCK_FRAMES]);
        // Analyses and removes the pending frames, as long as there are at least `least`.
        let mut drain = |pending: &mut Vec<f32>, least: usize| {
            while self.frames(pending.len()) >= least {
                let rows = BLOCK_FRAMES.min(self.frames(pending.len()));
                dispatch!(Level::new(), _simd => {
                    for (row, power) in powers.chunks_exact_mut(bins).take(rows).enumerate() {
                        let raw = &pending[row * self.shift..][..length];
                        let mean = sum(raw, |x| x) / length as f32;
                        centred[1..].iter_mut().zip(raw).for_each(|(out, x)| *out = (x - mean) * FULL_SCALE);
                        centred[0] = centred[1];
                        energies[row] = sum(&centred[1..], |x| x * x);
                        let terms = centred[1..].iter().zip(&centred).zip(&self.taper);
                        for (out, ((now, before), taper)) in frame.iter_mut().zip(terms) {
                            *out = (now - self.preemphasis * before) * taper;
                        }
                        frame[length..].fill(0.0);
                        let done = self.fft.process_with_scratch(&mut frame, &mut spectrum, &mut scratch);
                        done.expect("the buffers come from the plan");
                        power.iter_mut().zip(&spectrum).for_each(|(power, bin)| *power = bin.norm_sqr());
                    }
                });
                block(&mut powers[..rows * bins], &energies[..rows]);
                pending.drain(..rows * self.shift);
            }
        };
        let mut pending = Vec::new();
        signal.stream_at_rate(rate_hz, |samples| {
            pending.extend_from_slice(samples);
            drain(&mut pending, BLOCK_FRAMES);
        });
        drain(&mut pending, 1);
    }
}
