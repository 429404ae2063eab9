//! Many rows times one fixed matrix: out = rows · W + bias, with W of K inputs × N outputs.
//!
//! A general matrix library picks its kernel, and so its rounding, by the size of the batch, and repacks W on
//! every call. Here W is packed once, and every output is one chain of multiply-adds in input order. So a row's
//! result never depends on its batch, and small batches run as fast as large ones. Rows may overlap in memory,
//! which makes a convolution a product with no copying.

use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;

/// Rows whose sums stay in registers, two vectors each.
pub(super) const TILE_ROWS: usize = 6;
/// Rows and inputs of one pass, sized so that the rows stay in the second-level cache and a panel in the first.
const BLOCK_ROWS: usize = 16 * TILE_ROWS;
const BLOCK_INPUTS: usize = 320;
/// The widest panel: two 512-bit vectors.
pub(super) const MAX_WIDTH: usize = 32;

/// A matrix and a bias, packed for products.
pub struct Weights {
    inputs: usize,
    outputs: usize,
    /// From `start` on: panels of two vectors' width, each K × width.
    packed: Vec<f32>,
    start: usize,
    bias: Vec<f32>,
}

/// `count` rows, each starting `stride` numbers after the one before.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub values: &'a [f32],
    pub count: usize,
    pub stride: usize,
}

/// `length` numbers of `buffer` that start on a cache line, since loads that straddle two cost twice.
pub fn aligned(buffer: &mut Vec<f32>, length: usize) -> &mut [f32] {
    buffer.resize(buffer.len().max(length + 16), 0.0);
    let start = buffer.as_ptr().align_offset(64).min(16);
    &mut buffer[start..][..length]
}

/// A stretch of the inputs, multiplied for a block of rows.
#[derive(Clone, Copy)]
struct Pass<'a> {
    rows: Rows<'a>,
    first: usize,
    depth: usize,
    rectify: bool,
}

#[inline(always)]
pub(super) fn panel_width<S: Simd>(_: S) -> usize {
    2 * S::f32s::LEN
}

impl Weights {
    /// Packs `weight(input, output)`, with a bias of zero.
    pub fn new(inputs: usize, outputs: usize, weight: impl Fn(usize, usize) -> f32) -> Self {
        let (mut weights, width) = (Self::zeros(inputs, outputs), dispatch!(Level::new(), simd => panel_width(simd)));
        for (panel, column) in
            weights.packed[weights.start..].chunks_mut(inputs.max(1) * width).zip((0..outputs).step_by(width))
        {
            for (input, row) in panel.chunks_exact_mut(width).enumerate() {
                row.iter_mut().zip(column..outputs).for_each(|(value, output)| *value = weight(input, output));
            }
        }
        weights
    }

    pub fn zeros(inputs: usize, outputs: usize) -> Self {
        let padded = outputs.next_multiple_of(MAX_WIDTH);
        let packed = vec![0.0; inputs * padded + 16];
        let start = packed.as_ptr().align_offset(64).min(16);
        Weights { inputs, outputs, packed, start, bias: vec![0.0; padded] }
    }

    /// Sets the weights from each of some inputs, starting at the `first`, to every output.
    pub fn set_rows(&mut self, first: usize, rows: &[impl AsRef<[f32]> + Sync]) {
        let width = dispatch!(Level::new(), simd => panel_width(simd));
        let panels = self.packed[self.start..].par_chunks_mut(self.inputs * width).take(self.outputs.div_ceil(width));
        panels.enumerate().for_each(|(index, panel)| {
            let columns = index * width..self.outputs.min((index + 1) * width);
            for (target, row) in panel[first * width..].chunks_exact_mut(width).zip(rows) {
                target[..columns.len()].copy_from_slice(&row.as_ref()[columns.clone()]);
            }
        });
    }

    pub fn with_bias(mut self, bias: impl Fn(usize) -> f32) -> Self {
        self.bias[..self.outputs].iter_mut().enumerate().for_each(|(output, value)| *value = bias(output));
        self
    }

    pub fn inputs(&self) -> usize {
        self.inputs
    }

    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// The product of rows that lie one after another.
    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let mut out = vec![0.0; rows.len() / self.inputs * self.outputs];
        self.apply_into(rows, &mut out);
        out
    }

    /// As [`apply`](Self::apply), into the start of `out`.
    pub fn apply_into(&self, values: &[f32], out: &mut [f32]) {
        self.multiply(
            Rows { values, count: values.len() / self.inputs, stride: self.inputs },
            out,
            self.outputs,
            false,
        );
    }

    /// The general product, into rows of `out` that start `out_stride` apart. To `rectify` makes negative outputs zero.
    pub fn multiply(&self, rows: Rows, out: &mut [f32], out_stride: usize, rectify: bool) {
        let depth = self.inputs.div_ceil(self.inputs.div_ceil(BLOCK_INPUTS)).next_multiple_of(16);
        // Equal blocks, since a sliver would read all the weights for a few rows.
        let block = rows.count.div_ceil(rows.count.div_ceil(BLOCK_ROWS).max(1)).max(1).next_multiple_of(TILE_ROWS);
        for top in (0..rows.count).step_by(block) {
            for first in (0..self.inputs).step_by(depth) {
                let values = &rows.values[top * rows.stride + first..];
                let rows = Rows { values, count: block.min(rows.count - top), ..rows };
                let depth = depth.min(self.inputs - first);
                let pass = Pass { rows, first, depth, rectify: rectify && first + depth == self.inputs };
                dispatch!(Level::new(), simd => self.run(simd, &pass, &mut out[top * out_stride..], out_stride));
            }
        }
    }

    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, pass: &Pass, out: &mut [f32], out_stride: usize) {
        let (width, Pass { rows, first, depth, rectify }) = (panel_width(simd), *pass);
        for column in (0..self.outputs).step_by(width) {
            let panel = &self.packed[self.start + column * self.inputs + first * width..][..depth * width];
            let (columns, bias) =
                (width.min(self.outputs - column), (first == 0).then(|| &self.bias[column..][..width]));
            for top in (0..rows.count).step_by(TILE_ROWS) {
                let (count, target) = (TILE_ROWS.min(rows.count - top), &mut out[top * out_stride + column..]);
                let inputs = Rows { values: &rows.values[top * rows.stride..], count, ..rows };
                if count == TILE_ROWS && columns == width {
                    tile(simd, inputs, panel, bias, rectify, target, out_stride);
                    continue;
                }
                // A tile at an edge works on a whole copy.
                let mut edge = [0.0; TILE_ROWS * MAX_WIDTH];
                (0..count)
                    .for_each(|i| edge[i * width..][..columns].copy_from_slice(&target[i * out_stride..][..columns]));
                tile(simd, inputs, panel, bias, rectify, &mut edge, width);
                (0..count)
                    .for_each(|i| target[i * out_stride..][..columns].copy_from_slice(&edge[i * width..][..columns]));
            }
        }
    }
}

/// Six rows times one panel, added to `bias` or else to what `out` holds. Missing rows repeat the last.
#[inline(always)]
fn tile<S: Simd>(
    simd: S,
    rows: Rows,
    panel: &[f32],
    bias: Option<&[f32]>,
    rectify: bool,
    out: &mut [f32],
    out_stride: usize,
) {
    let (lanes, zero) = (S::f32s::LEN, S::f32s::splat(simd, 0.0));
    let (depth, mut sums) = (panel.len() / (2 * lanes), [[zero; 2]; TILE_ROWS]);
    // Equal lengths let the compiler drop every bounds check in the loop.
    let mut inputs = [&rows.values[..depth]; TILE_ROWS];
    for i in 0..TILE_ROWS {
        inputs[i] = &rows.values[i.min(rows.count - 1) * rows.stride..][..depth];
        let start = &bias.unwrap_or(&out[i * out_stride..])[..2 * lanes];
        sums[i] = [S::f32s::from_slice(simd, &start[..lanes]), S::f32s::from_slice(simd, &start[lanes..])];
    }
    for (k, weights) in (0..depth).zip(panel.chunks_exact(2 * lanes)) {
        let (left, right) =
            (S::f32s::from_slice(simd, &weights[..lanes]), S::f32s::from_slice(simd, &weights[lanes..]));
        for i in 0..TILE_ROWS {
            let x = S::f32s::splat(simd, inputs[i][k]);
            sums[i] = [x.mul_add(left, sums[i][0]), x.mul_add(right, sums[i][1])];
        }
    }
    for (i, [left, right]) in sums.into_iter().enumerate() {
        let target = &mut out[i * out_stride..][..2 * lanes];
        if rectify { zero.max(left) } else { left }.store_slice(&mut target[..lanes]);
        if rectify { zero.max(right) } else { right }.store_slice(&mut target[lanes..]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::normals;

    #[test]
    fn matches_the_plain_product_and_ignores_the_batch() {
        for (count, inputs, outputs) in [(1, 1, 1), (7, 33, 17), (101, 700, 50), (13, 320, 64)] {
            let (rows, matrix, bias) = (normals(1, count * inputs), normals(2, inputs * outputs), normals(3, outputs));
            let weights = Weights::new(inputs, outputs, |k, n| matrix[k * outputs + n]).with_bias(|n| bias[n]);
            for (row, got) in rows.chunks(inputs).zip(weights.apply(&rows).chunks(outputs)) {
                assert_eq!(weights.apply(row), got);
                for n in 0..outputs {
                    let want: f64 = (0..inputs).map(|k| f64::from(row[k]) * f64::from(matrix[k * outputs + n])).sum();
                    assert!((f64::from(got[n] - bias[n]) - want).abs() < 2e-4);
                }
            }
        }
    }

    #[test]
    fn rectified_outputs_of_overlapping_rows_match_the_plain_ones() {
        let (values, matrix) = (normals(1, 100 * 7 + 400), normals(2, 400 * 20));
        let (weights, mut out) = (Weights::new(400, 20, |k, n| matrix[k * 20 + n]), vec![-1.0; 100 * 25]);
        weights.multiply(Rows { values: &values, count: 100, stride: 7 }, &mut out, 25, true);
        for (place, &got) in out.iter().enumerate() {
            let (row, n) = (place / 25, place % 25);
            let input = |k: usize| f64::from(values[7 * row + k]);
            let want = if n < 20 {
                (0..400).map(|k| input(k) * f64::from(matrix[k * 20 + n])).sum::<f64>().max(0.0)
            } else {
                -1.0
            };
            assert!((f64::from(got) - want).abs() < 2e-4);
        }
    }
}
