//! Simulated reverberation: the direct sound, then exponentially decaying noise (Polack's model of a room).

use crate::{Signal, Transform, noise};

/// The signal in a room whose sound decays by 60 dB in `decay_s`, with the direct sound `direct_db` above the rest.
pub fn reverberate(signal: &Signal, decay_s: f32, direct_db: f32, seed: u64) -> Signal {
    let length = ((decay_s * signal.rate_hz as f32) as usize).max(2);
    let mut response = noise(signal.rate_hz, length, 1.5, seed).samples;
    response.iter_mut().enumerate().for_each(|(i, x)| *x *= 1e-3f32.powf(i as f32 / length as f32));
    let gain = 10f32.powf(-direct_db / 20.0) / response.iter().map(|x| x * x).sum::<f32>().sqrt();
    response.iter_mut().for_each(|x| *x *= gain);
    response[0] = 1.0;

    // Overlap-add.
    let size = (3 * length).next_power_of_two();
    let (mut transform, hop) = (Transform::new(size), size - length);
    transform.load(response.into_iter());
    transform.forward();
    let (transfer, mut samples) = (transform.spectrum.clone(), vec![0.0; signal.samples.len()]);
    for (index, part) in signal.samples.chunks(hop).enumerate() {
        transform.load(part.iter().copied());
        transform.forward();
        transform.spectrum.iter_mut().zip(&transfer).for_each(|(bin, transfer)| *bin *= transfer / size as f32);
        transform.inverse();
        samples[index * hop..].iter_mut().zip(&transform.samples).for_each(|(sample, x)| *sample += x);
    }
    Signal { rate_hz: signal.rate_hz, samples }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_click_gains_a_tail_of_the_stated_energy_and_length() {
        let mut samples = vec![0.0; 16_000];
        samples[6_000] = 1.0;
        let heard = reverberate(&Signal { rate_hz: 8_000, samples }, 0.25, 10.0, 1).samples;
        let energy = |part: &[f32]| part.iter().map(|x| x * x).sum::<f32>();
        assert!((heard[6_000] - 1.0).abs() < 1e-4 && (energy(&heard[6_001..8_000]) - 0.1).abs() < 0.005);
        assert!(energy(&heard[..6_000]) + energy(&heard[8_000..]) < 1e-8);
    }
}
