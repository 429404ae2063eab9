//! The backward pass through each kind of layer. A *slope* is the loss's derivative by a number.
//!
//! With the rows of X and Y the steps in time, Y = X Wᵀ + b gives the slopes W' = Y'ᵀ X, b' = Σ Y' and X' = Y' W.

use std::collections::BTreeMap;

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use fearless_simd::{Level, dispatch};

use super::parameters::{Activated, Layer, Norm};
use crate::kernel::{RowMap, Rows};
use crate::shards::add;

/// One example's slopes by each array that learns, under the checkpoint's names. It can be used again for the next.
#[derive(Default)]
pub struct Gradient {
    arrays: BTreeMap<String, Vec<f32>>,
    activated: Vec<f32>,
    passed: Vec<f32>,
}

impl Gradient {
    pub fn get(&self, array: &str) -> Option<&[f32]> {
        self.arrays.get(array).map(Vec::as_slice)
    }

    /// The place for an array's slopes, which must all be set.
    fn slot(&mut self, array: String, length: usize) -> &mut [f32] {
        self.arrays.entry(array).or_insert_with(|| vec![0.0; length])
    }
}

fn matrix(values: &[f32], columns: usize) -> MatRef<'_, f32> {
    MatRef::from_row_major_slice(values, values.len() / columns, columns)
}

/// Sets the rows of `out` to a product.
fn multiply(out: &mut [f32], left: MatRef<f32>, right: MatRef<f32>) {
    let out = MatMut::from_row_major_slice_mut(out, left.nrows(), right.ncols());
    matmul(out, Accum::Replace, left, right, 1.0, Par::Seq);
}

/// Takes the `slopes` of a rectifier's `outputs` to those of its inputs.
pub fn unrectify(outputs: &[f32], slopes: &mut [f32]) {
    dispatch!(Level::new(), _simd => {
        slopes.iter_mut().zip(outputs).for_each(|(slope, &output)| *slope = if output > 0.0 { *slope } else { 0.0 })
    });
}

impl Layer {
    /// Sets the slopes of its own arrays, from its `inputs` and the `slopes` of its outputs.
    pub fn learn(&self, inputs: &[f32], slopes: &[f32], gradient: &mut Gradient) {
        let outputs = self.bias.len();
        let mut scaled = slopes.to_vec();
        for row in scaled.chunks_exact_mut(outputs) {
            row.iter_mut().zip(&self.scale).for_each(|(slope, scale)| *slope *= scale);
        }
        let weights = gradient.slot(format!("{}.weight", self.name), self.weights.len());
        multiply(weights, matrix(&scaled, outputs).transpose(), matrix(inputs, self.inputs()));
        if let Some(array) = &self.bias_array {
            let bias = gradient.slot(array.clone(), outputs);
            bias.fill(0.0);
            slopes.chunks_exact(outputs).for_each(|row| add(bias, row));
        }
    }

    /// The slopes of its inputs, into `out`.
    pub fn pass_back(&self, slopes: &[f32], out: &mut Vec<f32>) {
        out.resize(slopes.len() / self.bias.len() * self.inputs(), 0.0);
        multiply(out, matrix(slopes, self.bias.len()), matrix(&self.weights, self.inputs()));
    }

    /// Both of those.
    pub fn backward(&self, inputs: &[f32], slopes: &[f32], gradient: &mut Gradient) -> Vec<f32> {
        let mut passed = Vec::new();
        self.learn(inputs, slopes, gradient);
        self.pass_back(slopes, &mut passed);
        passed
    }

    /// As [`backward`](Self::backward), for a convolution whose three taps lie `dilation` steps apart.
    pub fn convolve_back(&self, inputs: &[f32], slopes: &[f32], dilation: usize, gradient: &mut Gradient) -> Vec<f32> {
        let outputs = self.bias.len();
        let channels = self.inputs() / 3;
        let steps = inputs.len() / channels;
        // Each tap's outputs, moved to the step that it reads, are those of one plain layer of three times the width.
        let mut spread = vec![0.0; steps * 3 * outputs];
        for (place, row) in spread.chunks_exact_mut(outputs).enumerate() {
            let step = (place / 3 + dilation).checked_sub(place % 3 * dilation).filter(|&step| step < steps);
            step.into_iter().for_each(|step| row.copy_from_slice(&slopes[step * outputs..][..outputs]));
        }
        let spread = matrix(&spread, 3 * outputs);
        let mut by_tap = vec![0.0; self.weights.len()];
        let runs = || (0..3).flat_map(|tap| (0..outputs).map(move |output| (tap, output * 3 * channels)));
        for (row, (tap, start)) in by_tap.chunks_exact_mut(channels).zip(runs()) {
            row.iter_mut().zip(self.weights[start..].as_chunks::<3>().0).for_each(|(weight, taps)| *weight = taps[tap]);
        }
        let mut passed = vec![0.0; inputs.len()];
        multiply(&mut passed, spread, matrix(&by_tap, channels));
        multiply(&mut by_tap, spread.transpose(), matrix(inputs, channels));
        let weights = gradient.slot(format!("{}.weight", self.name), self.weights.len());
        for (row, (tap, start)) in by_tap.chunks_exact(channels).zip(runs()) {
            row.iter().zip(weights[start..].as_chunks_mut::<3>().0).for_each(|(slope, taps)| taps[tap] = *slope);
        }
        passed
    }
}

impl Activated {
    /// Sets the slopes of its own arrays, and adds those of the `inputs` to `out`, which is laid out alike.
    pub fn backward(&self, inputs: Rows, slopes: &[f32], out: &mut [f32], gradient: &mut Gradient) {
        let mut activated = std::mem::take(&mut gradient.activated);
        let mut passed = std::mem::take(&mut gradient.passed);
        self.norm.activation.apply_into(inputs, self.layer.inputs(), &mut activated);
        self.layer.learn(&activated, slopes, gradient);
        self.layer.pass_back(slopes, &mut passed);
        unrectify(&activated, &mut passed);
        self.norm.backward(inputs, &passed, out, gradient);
        gradient.activated = activated;
        gradient.passed = passed;
    }
}

impl Norm {
    /// From the `slopes` before its rectifier, sets those of γ and β, and adds those of the `inputs` to `out`.
    pub fn backward(&self, inputs: Rows, slopes: &[f32], out: &mut [f32], gradient: &mut Gradient) {
        let channels = self.mean.len();
        let mut sums = vec![0.0; channels];
        let mut moments = vec![0.0; channels];
        dispatch!(Level::new(), _simd => {
            for (step, slopes) in slopes.chunks_exact(channels).enumerate() {
                let start = step * inputs.stride;
                add(&mut sums, slopes);
                let terms = slopes.iter().zip(&inputs.values[start..]).zip(&self.mean);
                moments.iter_mut().zip(terms).for_each(|(moment, ((slope, x), mean))| *moment += slope * (x - mean));
                let terms = slopes.iter().zip(&self.activation.scale);
                out[start..].iter_mut().zip(terms).for_each(|(out, (slope, scale))| *out += slope * scale);
            }
        });
        moments.iter_mut().zip(&self.deviation).for_each(|(moment, deviation)| *moment /= deviation);
        gradient.arrays.insert(format!("{}.weight", self.name), moments);
        gradient.arrays.insert(format!("{}.bias", self.name), sums);
    }
}
