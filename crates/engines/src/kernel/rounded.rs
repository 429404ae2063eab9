//! Rows times one fixed matrix in 16-bit integers, of which an x86 processor multiplies twice as many at once.
//!
//! Rows x and each output's weights w are rounded to whole units, which are so chosen that no sum can overflow: for a
//! row alone by |x|₂ · |w|₂ < 2³¹ (Cauchy and Schwarz), and for rows that overlap by |x|∞ · |w|₁ < 2³¹ (Hölder).
//! Rounding moves an output by a few parts in 10,000 of its usual size. The sums themselves are exact.
//!
//! A *word* holds the numbers of two inputs, k and k + 8 of a group of 16, which one instruction multiplies and adds.

use fearless_simd::{Level, dispatch, f32x8, prelude::*, u32x8};

use super::exp::ROUNDER;
use super::product::{MAX_WIDTH, TILE_ROWS, aligned, panel_width};
use super::{RowMap, Rows};

/// The inputs and the outputs are each a multiple of this.
pub const GROUP: usize = 16;
/// The most that one number, or the length of a row, comes to in its units. Rounding adds at most √K / 2 to a length.
const LARGEST: f32 = 32_700.0;
/// An output's weights have this root mean square in their units, unless they would then be longer than the other.
const USUAL_WEIGHT: f32 = 4_000.0;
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
    /// The most that a number of overlapping rows may come to in its units.
    peak: f32,
}

/// Up to six rounded rows, each starting `stride` words after the one before.
struct Tile<'a> {
    words: &'a [u32],
    stride: usize,
    count: usize,
    units: [f32; TILE_ROWS],
}

/// Rounds `values` to whole `unit`s.
#[inline(always)]
fn round<S: Simd>(simd: S, values: &[f32], unit: f32, words: &mut [u32]) {
    let scale = 1.0 / unit.max(f32::MIN_POSITIVE);
    for (group, words) in values.as_chunks::<GROUP>().0.iter().zip(words.as_chunks_mut::<{ GROUP / 2 }>().0) {
        let low: u32x8<S> = f32x8::from_slice(simd, &group[..GROUP / 2]).mul_add(scale, ROUNDER).bitcast();
        let high: u32x8<S> = f32x8::from_slice(simd, &group[GROUP / 2..]).mul_add(scale, ROUNDER).bitcast();
        (low & 0xffff | high << 16).store_slice(words);
    }
}

/// The largest magnitude, or a NaN if there is one.
#[inline(always)]
fn peak(values: &[f32]) -> f32 {
    f32::from_bits(values.iter().fold(0, |peak, x| peak.max(x.abs().to_bits())))
}

impl RoundedWeights {
    /// Packs `weight(input, output)`.
    pub fn new(inputs: usize, weight: impl Fn(usize, usize) -> f32, bias: &[f32]) -> Self {
        assert!(inputs <= MAX_INPUTS && inputs.is_multiple_of(GROUP) && bias.len().is_multiple_of(GROUP));
        let outputs = bias.len();
        let padded = outputs.next_multiple_of(MAX_WIDTH);
        let mut packed = vec![0; inputs / 2 * padded + 16];
        let start = packed.as_ptr().align_offset(64).min(16);
        let mut units = vec![0.0; padded];
        let mut own = vec![0.0; inputs];
        let mut words = vec![0; inputs / 2];
        let mut largest_sum = 1.0f32;
        let length = WEIGHTS_LENGTH.min(USUAL_WEIGHT * (inputs as f32).sqrt());
        dispatch!(Level::new(), simd => {
            let width = panel_width(simd);
            for (output, unit) in units[..outputs].iter_mut().enumerate() {
                own.iter_mut().enumerate().for_each(|(input, value)| *value = weight(input, output));
                let [squares, sizes] = own.iter().fold([0.0; 2], |sums, x| [sums[0] + x * x, sums[1] + x.abs()]);
                *unit = (f32::sqrt(squares) / length).max(peak(&own) / LARGEST).max(f32::MIN_POSITIVE);
                largest_sum = largest_sum.max(sizes / *unit + inputs as f32);
                round(simd, &own, *unit, &mut words);
                let column = &mut packed[start + output / width * width * inputs / 2 + output % width..];
                column.iter_mut().step_by(width).zip(&words).for_each(|(place, &word)| *place = word);
            }
        });
        let mut bias = bias.to_vec();
        bias.resize(padded, 0.0);
        let peak = LARGEST.min(i32::MAX as f32 / largest_sum - 1.0);
        RoundedWeights { inputs, outputs, packed, start, units, bias, peak }
    }

    /// The product of the `rows` after a `map`. Each has a unit of its own, so its result never depends on its batch.
    pub fn multiply_mapped(&self, map: &impl RowMap, rows: Rows, out: &mut [f32], out_stride: usize, rectify: bool) {
        let stride = self.inputs / 2;
        let mut buffer = Vec::new();
        let mapped = aligned(&mut buffer, self.inputs);
        let mut words = vec![0; TILE_ROWS * stride];
        let mut units = [0.0; TILE_ROWS];
        dispatch!(Level::new(), simd => {
            for top in (0..rows.count).step_by(TILE_ROWS) {
                let count = TILE_ROWS.min(rows.count - top);
                for (row, words) in words.chunks_exact_mut(stride).enumerate().take(count) {
                    let values = &rows.values[(top + row) * rows.stride..];
                    units[row] = map.apply_to_row(simd, values, mapped).sqrt() / LARGEST;
                    round(simd, mapped, units[row], words);
                }
                let tile = Tile { words: &words, stride, count, units };
                self.multiply_tile(simd, &tile, &mut out[top * out_stride..], out_stride, rectify);
            }
        });
    }

    /// The product of `rows` that may overlap by whole groups, and so share one unit. `words` is room to work in.
    pub fn multiply_overlapping(&self, rows: Rows, out: &mut [f32], words: &mut Vec<u32>) {
        let values = &rows.values[..(rows.count - 1) * rows.stride + self.inputs];
        words.resize(words.len().max(values.len() / 2), 0);
        let stride = rows.stride / 2;
        dispatch!(Level::new(), simd => {
            let unit = peak(values) / self.peak;
            round(simd, values, unit, words);
            for top in (0..rows.count).step_by(TILE_ROWS) {
                let count = TILE_ROWS.min(rows.count - top);
                let tile = Tile { words: &words[top * stride..], stride, count, units: [unit; TILE_ROWS] };
                self.multiply_tile(simd, &tile, &mut out[top * self.outputs..], self.outputs, false);
            }
        });
    }

    #[inline(always)]
    fn multiply_tile<S: Simd>(&self, simd: S, tile: &Tile, out: &mut [f32], out_stride: usize, rectify: bool) {
        let lanes = S::f32s::LEN;
        let width = panel_width(simd);
        let depth = self.inputs / 2;
        for column in (0..self.outputs).step_by(width) {
            let sums = sums(simd, tile, &self.packed[self.start + column * depth..][..width * depth]);
            for half in 0..2 {
                let first = column + half * lanes;
                let units = S::f32s::from_slice(simd, &self.units[first..first + lanes]);
                let bias = S::f32s::from_slice(simd, &self.bias[first..first + lanes]);
                for (row, sums) in sums.iter().enumerate().take(if first < self.outputs { tile.count } else { 0 }) {
                    let y = S::f32s::float_from(sums[half]).mul_add(units * tile.units[row], bias);
                    let y = if rectify { S::f32s::splat(simd, 0.0).max(y) } else { y };
                    y.store_slice(&mut out[row * out_stride + first..][..lanes]);
                }
            }
        }
    }
}

/// A tile times one panel. Missing rows repeat the last.
#[inline(always)]
fn sums<S: Simd>(simd: S, tile: &Tile, panel: &[u32]) -> [[S::i32s; 2]; TILE_ROWS] {
    let lanes = S::u32s::LEN;
    let depth = panel.len() / (2 * lanes);
    let mut sums = [[S::i32s::splat(simd, 0); 2]; TILE_ROWS];
    // Equal lengths let the compiler drop every bounds check in the loop.
    let mut inputs = [&tile.words[..depth]; TILE_ROWS];
    for (row, input) in inputs.iter_mut().enumerate() {
        *input = &tile.words[row.min(tile.count - 1) * tile.stride..][..depth];
    }
    for (k, weights) in (0..depth).zip(panel.chunks_exact(2 * lanes)) {
        let left: S::i16s = S::u32s::from_slice(simd, &weights[..lanes]).bitcast();
        let right: S::i16s = S::u32s::from_slice(simd, &weights[lanes..]).bitcast();
        for row in 0..TILE_ROWS {
            let x: S::i16s = S::u32s::splat(simd, inputs[row][k]).bitcast();
            sums[row] = [sums[row][0] + x.pairwise_dot_product(left), sums[row][1] + x.pairwise_dot_product(right)];
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::Activation;
    use crate::testing::normals;

    fn pack(weights: &[f32], bias: &[f32]) -> RoundedWeights {
        let inputs = weights.len() / bias.len();
        RoundedWeights::new(inputs, |input, output| weights[output * inputs + input], bias)
    }

    fn mapped(activation: &Activation, weights: &RoundedWeights, values: &[f32]) -> Vec<f32> {
        let rows = Rows { values, count: values.len() / weights.inputs, stride: weights.inputs };
        let mut out = vec![0.0; rows.count * weights.outputs];
        weights.multiply_mapped(activation, rows, &mut out, weights.outputs, false);
        out
    }

    fn overlapping(weights: &RoundedWeights, values: &[f32], stride: usize) -> Vec<f32> {
        let rows = Rows { values, count: (values.len() - weights.inputs) / stride + 1, stride };
        let mut out = vec![0.0; rows.count * weights.outputs];
        weights.multiply_overlapping(rows, &mut out, &mut Vec::new());
        out
    }

    #[test]
    fn matches_the_plain_product_and_ignores_the_batch() {
        for (count, inputs, outputs) in [(1, 16, 16), (7, 48, 48), (20, 1_024, 128)] {
            let activation = Activation { scale: normals(1, inputs), shift: normals(2, inputs) };
            let weights = normals(3, inputs * outputs);
            let bias = normals(4, outputs);
            let packed = pack(&weights, &bias);
            let values = normals(5, count * inputs);
            let all = mapped(&activation, &packed, &values);
            for (row, got) in values.chunks(inputs).zip(all.chunks(outputs)) {
                assert_eq!(mapped(&activation, &packed, row), got);
                let input = |k: usize| (activation.scale[k] * row[k] + activation.shift[k]).max(0.0);
                for (n, own) in weights.chunks(inputs).enumerate() {
                    let want: f32 = own.iter().enumerate().map(|(k, weight)| input(k) * weight).sum();
                    assert!((got[n] - bias[n] - want).abs() < 2e-3 * (inputs as f32).sqrt(), "{} for {want}", got[n]);
                }
            }
        }
    }

    #[test]
    fn overlapping_rows_match_the_plain_product() {
        let weights = normals(1, 96 * 32);
        let bias = normals(2, 32);
        let values = normals(3, 15 * 32);
        for (place, got) in overlapping(&pack(&weights, &bias), &values, 32).into_iter().enumerate() {
            let (row, n) = (place / 32, place % 32);
            let want: f32 = (0..96).map(|k| values[32 * row + k] * weights[96 * n + k]).sum();
            assert!((got - bias[n] - want).abs() < 1e-2, "{got} for {want}");
        }
    }

    #[test]
    fn the_largest_sums_zeros_and_a_lone_weight_are_right_and_a_nan_stays_one() {
        let activation = Activation::rectifier(MAX_INPUTS);
        let mut weights = [1.0, -1.0, 0.0, 0.0].map(|weight| vec![weight; MAX_INPUTS]).concat();
        weights[3 * MAX_INPUTS] = 5.0;
        let weights = pack(&weights.repeat(4), &[0.0; GROUP]);
        for x in [1.0, 0.0, f32::NAN] {
            let row = vec![x; MAX_INPUTS];
            for out in [mapped(&activation, &weights, &row), overlapping(&weights, &row, GROUP)] {
                for (got, want) in out.iter().zip([4_096.0 * x, -4_096.0 * x, 0.0, 5.0 * x]) {
                    let is_nan = got.is_nan() || !cfg!(target_arch = "x86_64");
                    assert!(
                        if x.is_nan() { is_nan } else { (got - want).abs() <= 2e-3 * want.abs() },
                        "{got} for {want}"
                    );
                }
            }
        }
    }
}
