//! The logistic function and its integral, for many values at once.
//!
//! Fits and costs of millions of trials are little else. The system's `exp` and `ln_1p` take one value at a time, and
//! these series, which are as exact, take a vector.

use fearless_simd::{Level, dispatch};

/// Values that are worked on at once, which stay in the fastest cache.
pub const BLOCK: usize = 256;

/// A polynomial in x, with its constant first. The even and the odd powers are summed side by side.
#[inline(always)]
fn polynomial<const N: usize>(coefficients: &[f64; N], x: f64) -> f64 {
    let pairs = coefficients.as_chunks::<2>().0.iter().rev();
    let [even, odd] = pairs.fold([0.0; 2], |sums, pair| [sums[0] * (x * x) + pair[0], sums[1] * (x * x) + pair[1]]);
    even + x * odd
}

/// 1/k!
const EXPONENTIAL: [f64; 14] = {
    let mut terms = [1.0; 14];
    let mut k = 1;
    while k < terms.len() {
        terms[k] = terms[k - 1] / k as f64;
        k += 1;
    }
    terms
};

/// 2/(2k + 1)
const ARCTANH: [f64; 16] = {
    let mut terms = [0.0; 16];
    let mut k = 0;
    while k < terms.len() {
        terms[k] = 2.0 / (2 * k + 1) as f64;
        k += 1;
    }
    terms
};

/// e^-|x| = 2ⁿ eʳ, with |r| at most ½ ln 2.
#[inline(always)]
fn decay(x: f64) -> f64 {
    // Adding this rounds to a whole number, which is then in the lowest bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    // ln 2 in two parts, of which the first has exact multiples.
    const LN_2: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
    let x = -x.abs();
    let rounded = x * std::f64::consts::LOG2_E + ROUNDER;
    let n = rounded - ROUNDER;
    let power = f64::from_bits(rounded.to_bits().wrapping_add(1_023) << 52);
    let value = power * polynomial(&EXPONENTIAL, x - n * LN_2[0] - n * LN_2[1]);
    if x < -708.0 { 0.0 } else { value }
}

/// The probability for a logit, and ln(1 + e^logit).
#[inline(always)]
pub fn logistic(logit: f64) -> (f64, f64) {
    let small = decay(logit);
    // ln(1 + s) = 2 artanh(s / (2 + s))
    let z = small / (2.0 + small);
    let (numerator, linear) = if logit >= 0.0 { (1.0, logit) } else { (small, 0.0) };
    // A ratio of 1 must cost exactly one bit.
    let logarithm = if small == 1.0 { std::f64::consts::LN_2 } else { z * polynomial(&ARCTANH, z * z) };
    (numerator / (1.0 + small), linear + logarithm)
}

/// ln(1 + e^x), for any x.
#[inline(always)]
pub fn softplus(x: f64) -> f64 {
    logistic(x).1
}

/// Hands `take` each of some `items` with the softplus of its `logit`.
#[inline]
pub fn with_softplus<T>(items: &[T], logit: impl Fn(&T) -> f64, mut take: impl FnMut(&T, f64)) {
    let mut values = [0.0; BLOCK];
    for block in items.chunks(BLOCK) {
        let values = &mut values[..block.len()];
        values.iter_mut().zip(block).for_each(|(value, item)| *value = logit(item));
        dispatch!(Level::new(), _simd => {
            for value in values.iter_mut() {
                *value = softplus(*value);
            }
        });
        block.iter().zip(values).for_each(|(item, value)| take(item, *value));
    }
}

/// The sum of the products of two lists, in eight lanes.
#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let (a, a_rest) = a.as_chunks::<8>();
    let (b, b_rest) = b.as_chunks::<8>();
    let mut lanes = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        lanes = std::array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    lanes.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_are_the_systems_functions_to_the_last_bits() {
        for logit in (-70_000..70_000).map(|step| f64::from(step) * 0.010_01) {
            let (p, softplus) = logistic(logit);
            assert!((p * (1.0 + (-logit).exp()) - 1.0).abs() < 1e-15, "{logit}");
            assert!((softplus / logit.exp().ln_1p() - 1.0).abs() < 1e-15, "{logit}");
        }
        assert_eq!([f64::NEG_INFINITY, -1e300, 1e300].map(logistic), [(0.0, 0.0), (0.0, 0.0), (1.0, 1e300)]);
        assert_eq!(logistic(f64::INFINITY), (1.0, f64::INFINITY));
        assert!(logistic(f64::NAN).1.is_nan());
    }
}
