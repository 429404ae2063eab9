//! Short-time power spectra, framed as Kaldi frames them with its edges snipped and no dither.

use std::cell::RefCell;
use std::f64::consts::TAU;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use realfft::num_complex::Complex;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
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
    pub fn analyse(&self, signal: &Signal, rate_hz: u32, mut block: impl FnMut(&mut [f32], &[f32])) {
        let (length, bins) = (self.taper.len(), self.bins());
        let (mut transform, mut centred) = (Transform::new(2 * bins), vec![0.0; length + 1]);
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
                        transform.load(terms.map(|((now, before), taper)| (now - self.preemphasis * before) * taper));
                        transform.forward();
                        power.iter_mut().zip(&transform.spectrum).for_each(|(power, bin)| *power = bin.norm_sqr());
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

/// A real Fourier transform with its own buffers. Neither direction is normalised, and each spoils its input.
pub struct Transform {
    pub samples: Vec<f32>,
    pub spectrum: Vec<Complex<f32>>,
    scratch: Vec<Complex<f32>>,
    plans: (Arc<dyn RealToComplex<f32>>, Arc<dyn ComplexToReal<f32>>),
}

impl Transform {
    pub fn new(size: usize) -> Self {
        let plans = PLANNER.with_borrow_mut(|planner| (planner.plan_fft_forward(size), planner.plan_fft_inverse(size)));
        let scratch = vec![Complex::default(); plans.0.get_scratch_len().max(plans.1.get_scratch_len())];
        Transform { samples: plans.0.make_input_vec(), spectrum: plans.0.make_output_vec(), scratch, plans }
    }

    /// Sets the samples, padded with zeros.
    #[inline(always)]
    pub fn load(&mut self, samples: impl ExactSizeIterator<Item = f32>) {
        let (start, rest) = self.samples.split_at_mut(samples.len());
        start.iter_mut().zip(samples).for_each(|(target, x)| *target = x);
        rest.fill(0.0);
    }

    pub fn forward(&mut self) {
        self.plans
            .0
            .process_with_scratch(&mut self.samples, &mut self.spectrum, &mut self.scratch)
            .expect("the buffers come from the plan");
    }

    pub fn inverse(&mut self) {
        [0, self.spectrum.len() - 1].iter().for_each(|&edge| self.spectrum[edge].im = 0.0);
        self.plans
            .1
            .process_with_scratch(&mut self.spectrum, &mut self.samples, &mut self.scratch)
            .expect("both edges are real");
    }
}
