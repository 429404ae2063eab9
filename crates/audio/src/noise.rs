//! Seeded stationary noise of a chosen colour.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use realfft::num_complex::Complex;

use crate::{Signal, Transform};

/// The noise repeats after this many samples, far beyond the reach of any analysis window.
const PERIOD: usize = 1 << 15;
/// The slope levels off below this frequency, so that inaudible rumble does not take all the power.
const KNEE_HZ: f32 = 100.0;

/// Near-Gaussian noise of unit power whose spectrum falls by `slope_db` an octave: 0 is white, 3 pink, 6 brown.
pub fn noise(rate_hz: u32, length: usize, slope_db: f32, seed: u64) -> Signal {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut transform = Transform::new(PERIOD);
    for (bin, value) in transform.spectrum.iter_mut().enumerate().take(PERIOD / 2).skip(1) {
        let frequency_hz = (bin as f32 * rate_hz as f32 / PERIOD as f32).max(KNEE_HZ);
        let amplitude = (frequency_hz / KNEE_HZ).powf(-slope_db / 6.02);
        *value = Complex::new(rng.random::<f32>() - 0.5, rng.random::<f32>() - 0.5) * amplitude;
    }
    transform.inverse();
    let period = transform.samples;
    let gain = (PERIOD as f32 / period.iter().map(|x| x * x).sum::<f32>()).sqrt();
    Signal { rate_hz, samples: period.iter().cycle().take(length).map(|x| x * gain).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::signal::tests::power;

    #[test]
    fn noise_has_unit_power_its_colour_and_its_seed() {
        let difference_power = |slope_db| {
            let samples = noise(8_000, 2 * PERIOD, slope_db, 1).samples;
            assert!((power(&samples) - 1.0).abs() < 0.01);
            power(&samples.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>())
        };
        assert!((difference_power(0.0) - 2.0).abs() < 0.05);
        assert!(difference_power(6.0) < 0.3);
        assert_eq!(noise(8_000, 99, 3.0, 1), noise(8_000, 99, 3.0, 1));
        assert_ne!(noise(8_000, 99, 3.0, 1), noise(8_000, 99, 3.0, 2));
    }
}
