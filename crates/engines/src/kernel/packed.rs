//! A matrix packed in the precision that its user needs and the processor is fastest in.

use fearless_simd::{Level, dispatch, prelude::*};

use super::rounded::RoundedWeights;
use super::{Rows, Weights};

#[derive(Clone, Copy, PartialEq)]
pub enum Precision {
    /// 32-bit floats.
    Exact,
    /// 16-bit integers.
    Rounded,
}

impl Precision {
    /// Other processors multiply 32-bit floats faster.
    pub const FASTEST: Self = if cfg!(target_arch = "x86_64") { Precision::Rounded } else { Precision::Exact };

    pub fn name(self) -> &'static str {
        match self {
            Precision::Exact => "f32",
            Precision::Rounded => "i16",
        }
    }
}

/// What is made of each row before it is multiplied.
pub trait RowMap {
    /// Fills `out` from the start of `row`, and gives the sum of its squares.
    fn apply_to_row<S: Simd>(&self, simd: S, row: &[f32], out: &mut [f32]) -> f32;

    /// The mapped `rows`, one after another, each of so many `inputs`.
    fn apply_into(&self, rows: Rows, inputs: usize, out: &mut Vec<f32>) {
        out.resize(rows.count * inputs, 0.0);
        dispatch!(Level::new(), simd => {
            for (row, out) in out.chunks_exact_mut(inputs).enumerate() {
                self.apply_to_row(simd, &rows.values[row * rows.stride..], out);
            }
        });
    }
}

/// Its inputs and its outputs are each a multiple of [`GROUP`](super::GROUP).
pub enum Packed {
    Exact(Weights),
    Rounded(RoundedWeights),
}

impl Packed {
    /// Packs `weight(input, output)`.
    pub fn new(inputs: usize, weight: impl Fn(usize, usize) -> f32, bias: &[f32], precision: Precision) -> Self {
        match precision {
            Precision::Exact => {
                Packed::Exact(Weights::new(inputs, bias.len(), weight).with_bias(|output| bias[output]))
            }
            Precision::Rounded => Packed::Rounded(RoundedWeights::new(inputs, weight, bias)),
        }
    }

    /// The product of the `rows` after a `map`, into rows of `out` that start `out_stride` apart. To `rectify` makes
    /// negative outputs zero. A row's result never depends on its batch.
    pub fn multiply_mapped(&self, map: &impl RowMap, rows: Rows, out: &mut [f32], out_stride: usize, rectify: bool) {
        match self {
            Packed::Rounded(weights) => weights.multiply_mapped(map, rows, out, out_stride, rectify),
            Packed::Exact(weights) => {
                let mut mapped = Vec::new();
                map.apply_into(rows, weights.inputs(), &mut mapped);
                weights.multiply(Rows { values: &mapped, stride: weights.inputs(), ..rows }, out, out_stride, rectify);
            }
        }
    }

    /// The product of `rows` that may overlap by whole groups, into the start of `out`. `words` is room to work in.
    pub fn multiply_overlapping(&self, rows: Rows, out: &mut [f32], words: &mut Vec<u32>) {
        match self {
            Packed::Rounded(weights) => weights.multiply_overlapping(rows, out, words),
            Packed::Exact(weights) => weights.multiply(rows, out, weights.outputs(), false),
        }
    }
}
