//! Many rows times one fixed matrix: out = rows · W + bias, with W of K inputs × N outputs.
//!
//! A general matrix library picks its kernel, and so its rounding, by the size of the batch, and repacks W on
//! every call. Here W is packed once, and every output is one chain of multiply-adds in input order. So a row's
//! result never depends on its batch, and small batches run as fast as large ones.

use fearless_simd::{Level, dispatch, prelude::*};

/// Rows whose sums stay in registers, two vectors each.
const TILE_ROWS: usize = 6;
/// Rows and inputs of one pass, sized so that the rows stay in the second-level cache and a panel in the first.
const BLOCK_ROWS: usize = 16 * TILE_ROWS;
const BLOCK_INPUTS: usize = 320;
/// The widest panel: two 512-bit vectors.
const MAX_WIDTH: usize = 32;

/// A matrix and a bias, packed for products.
pub struct Weights {
    inputs: usize,
    outputs: usize,
    /// From `start` on: panels of two vectors' width, each K × width.
    packed: Vec<f32>,
    start: usize,
    bias: Vec<f32>,
}

#[inline(always)]
fn panel_width<S: Simd>(_: S) -> usize {
    2 * S::f32s::LEN
}

impl Weights {
    /// Packs `weight(input, output)`, with a bias of zero.
    pub fn new(inputs: usize, outputs: usize, weight: impl Fn(usize, usize) -> f32) -> Self {
        let mut weights = Self::zeros(inputs, outputs);
        let mut row = vec![0.0; outputs];
        for input in 0..inputs {
            row.iter_mut().enumerate().for_each(|(output, value)| *value = weight(input, output));
            weights.set_row(input, &row);
        }
        weights
    }

    pub fn zeros(inputs: usize, outputs: usize) -> Self {
        let padded = outputs.next_multiple_of(MAX_WIDTH);
        let packed = vec![0.0; inputs * padded + 16];
        // Loads that straddle cache lines cost twice.
        let start = packed.as_ptr().align_offset(64).min(16);
        Weights { inputs, outputs, packed, start, bias: vec![0.0; padded] }
    }

    /// Sets the weights from one input to every output.
    pub fn set_row(&mut self, input: usize, row: &[f32]) {
        let width = dispatch!(Level::new(), simd => panel_width(simd));
        for (panel, part) in row.chunks(width).enumerate() {
            self.packed[self.start + (panel * self.inputs + input) * width..][..part.len()].copy_from_slice(part);
        }
    }

    pub fn with_bias(mut self, bias: impl Fn(usize) -> f32) -> Self {
        self.bias[..self.outputs].iter_mut().enumerate().for_each(|(output, value)| *value = bias(output));
        self
    }

    /// The product of rows that lie one after another.
    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let mut out = vec![0.0; rows.len() / self.inputs * self.outputs];
        self.apply_into(rows, &mut out);
        out
    }

    /// As [`apply`](Self::apply), into the start of `out`.
    pub fn apply_into(&self, rows: &[f32], out: &mut [f32]) {
        dispatch!(Level::new(), simd => self.multiply(simd, rows, out));
    }

    #[inline(always)]
    fn multiply<S: Simd>(&self, simd: S, rows: &[f32], out: &mut [f32]) {
        let (lanes, width, count) = (S::f32s::LEN, panel_width(simd), rows.len() / self.inputs);
        let depth = self.inputs.div_ceil(self.inputs.div_ceil(BLOCK_INPUTS));
        for block in (0..count).step_by(BLOCK_ROWS) {
            for first in (0..self.inputs).step_by(depth) {
                let depth = depth.min(self.inputs - first);
                for column in (0..self.outputs).step_by(width) {
                    let panel = &self.packed[self.start + column * self.inputs + first * width..][..depth * width];
                    let columns = width.min(self.outputs - column);
                    for top in (block..count.min(block + BLOCK_ROWS)).step_by(TILE_ROWS) {
                        let mut sums = [[S::f32s::splat(simd, 0.0); 2]; TILE_ROWS];
                        let mut inputs = [&rows[..0]; TILE_ROWS];
                        for i in 0..TILE_ROWS {
                            // A short last tile repeats its last row.
                            let row = (top + i).min(count - 1);
                            inputs[i] = &rows[row * self.inputs + first..][..depth];
                            let mut edge = [0.0; MAX_WIDTH];
                            let so_far = if first == 0 {
                                &self.bias[column..][..width]
                            } else if columns == width {
                                &out[row * self.outputs + column..][..width]
                            } else {
                                edge[..columns].copy_from_slice(&out[row * self.outputs + column..][..columns]);
                                &edge[..width]
                            };
                            sums[i] = [S::f32s::from_slice(simd, &so_far[..lanes]), S::f32s::from_slice(simd, &so_far[lanes..])];
                        }
                        sums = tile(simd, inputs, panel, sums);
                        for (i, [left, right]) in sums.into_iter().enumerate() {
                            if top + i < count {
                                let mut edge = [0.0; MAX_WIDTH];
                                let target = &mut out[(top + i) * self.outputs + column..];
                                let whole = if columns == width { &mut target[..width] } else { &mut edge[..width] };
                                left.store_slice(&mut whole[..lanes]);
                                right.store_slice(&mut whole[lanes..]);
                                if columns < width {
                                    target[..columns].copy_from_slice(&edge[..columns]);
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// Adds six rows times one panel to `sums`.
#[inline(always)]
fn tile<S: Simd>(simd: S, rows: [&[f32]; TILE_ROWS], panel: &[f32], mut sums: [[S::f32s; 2]; TILE_ROWS]) -> [[S::f32s; 2]; TILE_ROWS] {
    let (lanes, depth) = (S::f32s::LEN, rows[0].len());
    // Equal lengths let the compiler drop every bounds check in the loop.
    let rows = [rows[0], &rows[1][..depth], &rows[2][..depth], &rows[3][..depth], &rows[4][..depth], &rows[5][..depth]];
    for (k, weights) in (0..depth).zip(panel.chunks_exact(2 * lanes)) {
        let (left, right) = (S::f32s::from_slice(simd, &weights[..lanes]), S::f32s::from_slice(simd, &weights[lanes..]));
        for i in 0..TILE_ROWS {
            let x = S::f32s::splat(simd, rows[i][k]);
            sums[i] = [x.mul_add(left, sums[i][0]), x.mul_add(right, sums[i][1])];
        }
    }
    sums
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
}
