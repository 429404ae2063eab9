//! x becomes max(0, scale · x + shift), input by input: a batch normalisation and a rectifier.

use fearless_simd::prelude::*;

use super::RowMap;

/// Its size is a multiple of 16.
pub struct Activation {
    pub scale: Vec<f32>,
    pub shift: Vec<f32>,
}

impl Activation {
    /// The rectifier alone.
    pub fn rectifier(inputs: usize) -> Self {
        Activation { scale: vec![1.0; inputs], shift: vec![0.0; inputs] }
    }
}

impl RowMap for Activation {
    #[inline(always)]
    fn apply_to_row<S: Simd>(&self, simd: S, row: &[f32], out: &mut [f32]) -> f32 {
        let lanes = S::f32s::LEN;
        let zero = S::f32s::splat(simd, 0.0);
        let terms = row.chunks_exact(lanes).zip(self.scale.chunks_exact(lanes)).zip(self.shift.chunks_exact(lanes));
        // Two sums in turn, so that neither waits for itself.
        let mut squares = [zero; 2];
        for (out, ((x, scale), shift)) in out.chunks_exact_mut(lanes).zip(terms) {
            let scaled = S::f32s::from_slice(simd, x)
                .mul_add(S::f32s::from_slice(simd, scale), S::f32s::from_slice(simd, shift));
            let y = zero.max(scaled);
            y.store_slice(out);
            squares = [squares[1], y.mul_add(y, squares[0])];
        }
        (squares[0] + squares[1]).reduce_sum()
    }
}

/// max(0, x), in the form that is one instruction, and that keeps a NaN a NaN.
#[inline(always)]
pub fn rectified(x: f32) -> f32 {
    if x < 0.0 { 0.0 } else { x }
}
