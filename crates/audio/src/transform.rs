//! The Fourier transform that every analysis uses.

use std::cell::RefCell;
use std::sync::Arc;

use realfft::num_complex::Complex;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use rustfft::{Fft, FftPlanner};

thread_local! {
    static PLANNER: RefCell<RealFftPlanner<f32>> = RealFftPlanner::new().into();
    static COMPLEX_PLANNER: RefCell<FftPlanner<f32>> = FftPlanner::new().into();
}

/// The periodic Hann window, whose copies half a window apart add up to 1.
pub fn hann(size: usize) -> Vec<f32> {
    (0..size).map(|i| 0.5 - 0.5 * (std::f32::consts::TAU * i as f32 / size as f32).cos()).collect()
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
        load(&mut self.samples, samples);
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

/// The power spectra of real frames of N samples, from one complex transform Z of their N/2 pairs.
///
/// With a = Z[k] + Z*[N/2 - k] and b = Z[k] - Z*[N/2 - k], bin k is (a - i e^(-2πik/N) b) / 2. `realfft` works that out
/// a bin at a time, which takes twice as long as the transform. These loops vectorise.
pub struct PowerSpectra {
    plan: Arc<dyn Fft<f32>>,
    samples: Vec<f32>,
    pairs: Vec<Complex<f32>>,
    scratch: Vec<Complex<f32>>,
    /// Cosines and sines of 2πk/N.
    turns: [Vec<f32>; 2],
}

impl PowerSpectra {
    pub fn new(size: usize) -> Self {
        let plan = COMPLEX_PLANNER.with_borrow_mut(|planner| planner.plan_fft_forward(size / 2));
        let turn = |part: fn(f64) -> f64| {
            (0..size / 2).map(|k| part(std::f64::consts::TAU * k as f64 / size as f64) as f32).collect()
        };
        let [pairs, scratch] =
            [size / 2 + 1, plan.get_inplace_scratch_len()].map(|length| vec![Complex::default(); length]);
        PowerSpectra { plan, samples: vec![0.0; size], pairs, scratch, turns: [turn(f64::cos), turn(f64::sin)] }
    }

    /// Sets the N/2 `powers` below the Nyquist frequency, for a `frame` padded with zeros.
    #[inline(always)]
    pub fn of(&mut self, frame: impl ExactSizeIterator<Item = f32>, powers: &mut [f32]) {
        let bins = powers.len();
        load(&mut self.samples, frame);
        self.pairs.iter_mut().zip(self.samples.as_chunks().0).for_each(|(pair, &[re, im])| *pair = Complex { re, im });
        self.plan.process_with_scratch(&mut self.pairs[..bins], &mut self.scratch);
        self.pairs[bins] = self.pairs[0];
        let (real, imaginary) = self.samples.split_at_mut(bins);
        for ((real, imaginary), mirrored) in
            real.iter_mut().zip(imaginary.iter_mut()).zip(self.pairs[1..=bins].iter().rev())
        {
            (*real, *imaginary) = (mirrored.re, mirrored.im);
        }
        let (pairs, real, imaginary, cosines, sines) =
            (&self.pairs[..bins], &real[..bins], &imaginary[..bins], &self.turns[0][..bins], &self.turns[1][..bins]);
        for k in 0..bins {
            let (a, b) = (
                [pairs[k].re + real[k], pairs[k].im - imaginary[k]],
                [pairs[k].re - real[k], pairs[k].im + imaginary[k]],
            );
            powers[k] = 0.25
                * ((a[0] + cosines[k] * b[1] - sines[k] * b[0]).powi(2)
                    + (a[1] - cosines[k] * b[0] - sines[k] * b[1]).powi(2));
        }
    }
}

#[inline(always)]
fn load(padded: &mut [f32], samples: impl ExactSizeIterator<Item = f32>) {
    let (start, rest) = padded.split_at_mut(samples.len());
    start.iter_mut().zip(samples).for_each(|(target, x)| *target = x);
    rest.fill(0.0);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn power_spectra_are_those_of_the_real_transform() {
        for size in [4, 256, 512] {
            let (frame, mut transform, mut powers) =
                (crate::noise(8_000, size * 3 / 4, 0.0, 1).samples, Transform::new(size), vec![0.0; size / 2]);
            transform.load(frame.iter().copied());
            transform.forward();
            PowerSpectra::new(size).of(frame.into_iter(), &mut powers);
            assert!(
                powers
                    .iter()
                    .zip(&transform.spectrum)
                    .all(|(power, bin)| (power - bin.norm_sqr()).abs() < 1e-5 * size as f32),
                "{size}"
            );
        }
    }
}
