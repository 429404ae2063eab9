//! Activated rows times one fixed matrix in 16-bit integers, of which an x86 processor multiplies twice as many at once.
//!
//! Each row x and each output's weights w get a unit of their own, and are rounded to whole units. The units make
//! |x| · |w| less than 2³¹, so by Cauchy and Schwarz no sum can overflow. With K inputs, rounding moves an output by
//! about 1e-5 √K of its usual size. The sums are exact, so a row's result never depends on its batch.
//!
//! A *word* holds the two numbers of inputs k and k + K/2, which one instruction multiplies and adds.

use fearless_simd::{Level, dispatch, prelude::*};

use super::exp::ROUNDER;
use super::product::{MAX_WIDTH, TILE_ROWS, aligned, panel_width};
use super::{Activation, Rows};

/// The length of a row, and the most for an output's weights, in their units. Rounding adds at most √K / 2 to each.
const ROW_LENGTH: f32 = 32_700.0;
const WEIGHTS_LENGTH: f32 = 65_000.0;
const MAX_INPUTS: usize = 4_096;

pub struct RoundedWeights {
    inputs: usize,
    outputs: usize,
    /// From `start` on: panels of two vectors' width, each K/2 × width words.
    packed: Vec<u32>,
    start: usize,
    /// Of each output.
    units: Vec<f32>,
    bias: Vec<f32>,
}

/// Two numbers, each rounded to 16 bits.
#[inline(always)]
fn word(low: f32, high: f32) -> u32 {
    (low + ROUNDER).to_bits() & 0xffff | (high + ROUNDER).to_bits() << 16
}

impl RoundedWeights {
    /// Other processors multiply 32-bit floats faster.
    pub const IS_FASTER: bool = cfg!(target_arch = "x86_64");

    /// `weights` is outputs × inputs, with a multiple of 16 inputs.
    pub fn new(weights: &[f32], bias: &[f32]) -> Self {
        let outputs = bias.len();
        let inputs = weights.len() / outputs;
        assert!(inputs <= MAX_INPUTS);
        let padded = outputs.next_multiple_of(MAX_WIDTH);
        let width = dispatch!(Level::new(), simd => panel_width(simd));
        let mut packed = vec![0; inputs / 2 * padded + 16];
        let start = packed.as_ptr().align_offset(64).min(16);
        let mut units = vec![0.0; padded];
        for (output, own) in weights.chunks_exact(inputs).enumerate() {
            let length = own.iter().map(|weight| weight * weight).sum::<f32>().sqrt();
            let largest = own.iter().fold(0.0, |largest: f32, weight| largest.max(weight.abs()));
            let unit = (length / WEIGHTS_LENGTH).max(largest / ROW_LENGTH).max(f32::MIN_POSITIVE);
            let (low, high) = own.split_at(inputs / 2);
            let column =
                packed[start + output / width * width * inputs / 2 + output % width..].iter_mut().step_by(width);
            column.zip(low.iter().zip(high)).for_each(|(place, (low, high))| *place = word(low / unit, high / unit));
            units[output] = unit;
        }
        let mut bias = bias.to_vec();
        bias.resize(padded, 0.0);
        RoundedWeights { inputs, outputs, packed, start, units, bias }
    }

    /// The product of the `rows` after an `activation`, into the start of `out`.
    pub fn multiply(&self, activation: &Activation, rows: Rows, out: &mut [f32], rectify: bool) {
        dispatch!(Level::new(), simd => self.run(simd, activation, rows, out, rectify));
    }

    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, activation: &Activation, rows: Rows, out: &mut [f32], rectify: bool) {
        let depth = self.inputs / 2;
        let width = panel_width(simd);
        let padded = self.units.len();
        let mut buffer = Vec::new();
        let (activated, sums) = aligned(&mut buffer, self.inputs + TILE_ROWS * padded).split_at_mut(self.inputs);
        let mut words = vec![0; TILE_ROWS * depth];
        let mut units = [0.0; TILE_ROWS];
        for (tile, out) in out[..rows.count * self.outputs].chunks_mut(TILE_ROWS * self.outputs).enumerate() {
            for (row, words) in words.chunks_exact_mut(depth).enumerate().take(out.len() / self.outputs) {
                let values = &rows.values[(tile * TILE_ROWS + row) * rows.stride..];
                units[row] = activation.apply_to_row(simd, values, activated).sqrt() / ROW_LENGTH;
                let scale = 1.0 / units[row].max(f32::MIN_POSITIVE);
                let (low, high) = activated.split_at(depth);
                for (place, (low, high)) in words.iter_mut().zip(low.iter().zip(high)) {
                    *place = word(low * scale, high * scale);
                }
            }
            for (panel, weights) in self.packed[self.start..][..depth * padded].chunks_exact(depth * width).enumerate()
            {
                multiply_tile(simd, &words, weights, &mut sums[panel * width..], padded);
            }
            for ((out, sums), row_unit) in out.chunks_exact_mut(self.outputs).zip(sums.chunks_exact(padded)).zip(units)
            {
                for (out, ((sum, unit), bias)) in out.iter_mut().zip(sums.iter().zip(&self.units).zip(&self.bias)) {
                    let y = sum * unit * row_unit + bias;
                    *out = if rectify { super::rectified(y) } else { y };
                }
            }
        }
    }
}

/// Six rows of `words` times one panel, into rows of `out` that start `out_stride` apart.
#[inline(always)]
fn multiply_tile<S: Simd>(simd: S, words: &[u32], panel: &[u32], out: &mut [f32], out_stride: usize) {
    let lanes = S::u32s::LEN;
    let depth = panel.len() / (2 * lanes);
    let mut sums = [[S::i32s::splat(simd, 0); 2]; TILE_ROWS];
    // Equal lengths let the compiler drop every bounds check in the loop.
    let mut inputs = [&words[..depth]; TILE_ROWS];
    for (row, input) in inputs.iter_mut().enumerate() {
        *input = &words[row * depth..][..depth];
    }
    for (k, weights) in (0..depth).zip(panel.chunks_exact(2 * lanes)) {
        let left: S::i16s = S::u32s::from_slice(simd, &weights[..lanes]).bitcast();
        let right: S::i16s = S::u32s::from_slice(simd, &weights[lanes..]).bitcast();
        for row in 0..TILE_ROWS {
            let x: S::i16s = S::u32s::splat(simd, inputs[row][k]).bitcast();
            sums[row] = [sums[row][0] + x.pairwise_dot_product(left), sums[row][1] + x.pairwise_dot_product(right)];
        }
    }
    for (row, [left, right]) in sums.into_iter().enumerate() {
        let target = &mut out[row * out_stride..][..2 * lanes];
        S::f32s::float_from(left).store_slice(&mut target[..lanes]);
        S::f32s::float_from(right).store_slice(&mut target[lanes..]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::normals;

    fn product(activation: &Activation, weights: &[f32], bias: &[f32], values: &[f32]) -> Vec<f32> {
        let rows = Rows { values, count: values.len() / activation.scale.len(), stride: activation.scale.len() };
        let mut out = vec![0.0; rows.count * bias.len()];
        RoundedWeights::new(weights, bias).multiply(activation, rows, &mut out, false);
        out
    }

    #[test]
    fn matches_the_plain_product_and_ignores_the_batch() {
        for (count, inputs, outputs) in [(1, 16, 1), (7, 48, 17), (20, 1_024, 128)] {
            let activation = Activation { scale: normals(1, inputs), shift: normals(2, inputs) };
            let weights = normals(3, inputs * outputs);
            let bias = normals(4, outputs);
            let values = normals(5, count * inputs);
            let all = product(&activation, &weights, &bias, &values);
            for (row, got) in values.chunks(inputs).zip(all.chunks(outputs)) {
                assert_eq!(product(&activation, &weights, &bias, row), got);
                let input = |k: usize| (activation.scale[k] * row[k] + activation.shift[k]).max(0.0);
                for (n, own) in weights.chunks(inputs).enumerate() {
                    let want: f32 = own.iter().enumerate().map(|(k, weight)| input(k) * weight).sum();
                    assert!((got[n] - bias[n] - want).abs() < 6e-5 * inputs as f32, "{inputs}: {} for {want}", got[n]);
                }
            }
        }
    }

    #[test]
    fn the_largest_sums_zeros_and_a_lone_weight_are_right_and_a_nan_stays_one() {
        let activation = Activation { scale: vec![1.0; MAX_INPUTS], shift: vec![0.0; MAX_INPUTS] };
        let mut weights = [1.0, -1.0, 0.0, 0.0].map(|weight| vec![weight; MAX_INPUTS]).concat();
        weights[3 * MAX_INPUTS] = 5.0;
        let values = [1.0, 0.0, f32::NAN].map(|x| vec![x; MAX_INPUTS]).concat();
        let out = product(&activation, &weights, &[0.0; 4], &values);
        for (got, want) in out.iter().zip([4_096.0, -4_096.0, 0.0, 5.0, 0.0, 0.0, 0.0, 0.0f32]) {
            assert!((got - want).abs() <= 2e-3 * want.abs(), "{got} for {want}");
        }
        assert!(!RoundedWeights::IS_FASTER || out[8..].iter().all(|x| x.is_nan()));
    }
}
