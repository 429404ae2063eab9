//! A vectorised exponential.

use std::f32::consts::{LN_2, LOG2_E};

use fearless_simd::{Level, dispatch};

/// Adding this to a number under 2²² leaves its nearest integer in the low bits of the sum.
pub(super) const ROUNDER: f32 = 12_582_912.0;

/// Replaces each x by e^x, to a relative error of 1e-5, after holding x within ±80.
pub fn exp_in_place(values: &mut [f32]) {
    dispatch!(Level::new(), _simd => {
        for value in values.iter_mut() {
            // e^x = 2^n e^r with |r| ≤ ln 2 / 2.
            let x = value.clamp(-80.0, 80.0);
            let shifted = x * LOG2_E + ROUNDER;
            let r = x - (shifted - ROUNDER) * LN_2;
            let series = 1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r / 720.0)))));
            *value = f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 23));
        }
    });
}

#[cfg(test)]
mod tests {
    #[test]
    fn matches_the_plain_exponential() {
        let inputs: Vec<f32> = (-8_000..8_000).map(|i| i as f32 / 100.0).collect();
        let mut values = inputs.clone();
        super::exp_in_place(&mut values);
        for (x, value) in inputs.iter().zip(values) {
            assert!((f64::from(value) / f64::from(*x).exp() - 1.0).abs() < 1e-5, "e^{x}");
        }
    }
}
