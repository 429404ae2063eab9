//! Simulated reverberation: the direct sound, then exponentially decaying noise (Polack's model of a room).

use crate::noise::PLANNER;
use crate::{Signal, noise};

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
    let (forward, inverse) =
        PLANNER.with_borrow_mut(|planner| (planner.plan_fft_forward(size), planner.plan_fft_inverse(size)));
    let transform = |part: &[f32]| {
        let (mut padded, mut spectrum) = (forward.make_input_vec(), forward.make_output_vec());
        padded[..part.len()].copy_from_slice(part);
        forward.process(&mut padded, &mut spectrum).expect("the buffers come from the plan");
        spectrum
    };
    let (transfer, hop) = (transform(&response), size - length);
    let (mut samples, mut block) = (vec![0.0; signal.samples.len()], inverse.make_output_vec());
    for (index, part) in signal.samples.chunks(hop).enumerate() {
        let mut spectrum = transform(part);
        spectrum.iter_mut().zip(&transfer).for_each(|(bin, transfer)| *bin *= transfer / size as f32);
        inverse.process(&mut spectrum, &mut block).expect("a product of real spectra is real");
        samples[index * hop..].iter_mut().zip(&block).for_each(|(sample, x)| *sample += x);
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
