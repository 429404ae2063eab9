//! Linear maps of a spectrum (mel filters, the cosine transform), and the logarithm between them.

use std::f64::consts::PI;

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par};
use fearless_simd::{Level, dispatch};

/// A matrix, outputs × inputs, that is applied to runs of frames.
pub struct Projection(Mat<f32>);

fn mel(frequency_hz: f64) -> f64 {
    1_127.0 * (frequency_hz / 700.0).ln_1p()
}

impl Projection {
    /// Triangles of equal width on the mel scale, over `bins` bins that reach `nyquist_hz`.
    pub fn mel_filters(bands: usize, low_hz: f64, high_hz: f64, bins: usize, nyquist_hz: f64) -> Self {
        let width = (mel(high_hz) - mel(low_hz)) / (bands + 1) as f64;
        let places: Vec<f64> =
            (0..bins).map(|bin| (mel(bin as f64 * nyquist_hz / bins as f64) - mel(low_hz)) / width).collect();
        Projection(Mat::from_fn(bands, bins, |band, bin| {
            (1.0 - (places[bin] - (band + 1) as f64).abs()).max(0.0) as f32
        }))
    }

    /// Rows `first..first + count` of the orthonormal DCT-II, each scaled by a sine lifter unless `lifter` is 0.
    pub fn cepstra(first: usize, count: usize, bands: usize, lifter: f64) -> Self {
        Projection(Mat::from_fn(count, bands, |row, band| {
            let k = (first + row) as f64;
            let norm = (if first + row == 0 { 1.0 } else { 2.0 } / bands as f64).sqrt();
            let lift = if lifter == 0.0 { 1.0 } else { 1.0 + 0.5 * lifter * (PI * k / lifter).sin() };
            (norm * lift * (PI * k * (band as f64 + 0.5) / bands as f64).cos()) as f32
        }))
    }

    /// Whether some output depends on no input, as a filter narrower than one bin does.
    pub fn has_empty_row(&self) -> bool {
        self.0.row_iter().any(|row| row.iter().all(|&weight| weight == 0.0))
    }

    /// Maps each frame of `input` and appends the results to `out`.
    pub fn append(&self, input: &[f32], out: &mut Vec<f32>) {
        let (outputs, inputs) = self.0.shape();
        let (frames, start) = (input.len() / inputs, out.len());
        out.resize(start + frames * outputs, 0.0);
        let target = MatMut::from_column_major_slice_mut(&mut out[start..], outputs, frames);
        matmul(target, Accum::Replace, &self.0, MatRef::from_column_major_slice(input, inputs, frames), 1.0, Par::Seq);
    }
}

/// Replaces each value by its natural logarithm, to within 1e-6 of its size, after raising it to `floor`.
pub fn log_floored(values: &mut [f32], floor: f32) {
    dispatch!(Level::new(), _simd => {
        for value in values.iter_mut() {
            // x = 2^e m with m in [√½, √2), and ln m = 2 atanh((m - 1) / (m + 1)).
            let bits = value.max(floor).to_bits() as i32;
            let exponent = (bits - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
            let mantissa = f32::from_bits((bits - (exponent << 23)) as u32);
            let z = (mantissa - 1.0) / (mantissa + 1.0);
            let zz = z * z;
            *value = exponent as f32 * std::f32::consts::LN_2 + z * (2.0 + zz * (2.0 / 3.0 + zz * (0.4 + zz * (2.0 / 7.0))));
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_logarithm_matches_the_plain_one() {
        let inputs: Vec<f32> = (-3_000..3_000).map(|i| 1.013f32.powi(i)).collect();
        let mut logs = inputs.clone();
        log_floored(&mut logs, 1e-30);
        for (x, log) in inputs.iter().zip(logs) {
            let want = f64::from(*x).ln();
            assert!((f64::from(log) - want).abs() < 1e-6 * want.abs().max(1.0), "ln {x}");
        }
    }
}
