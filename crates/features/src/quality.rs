//! How good a recording is: noise, bandwidth and clipping.

use serde::{Deserialize, Serialize};
use unguise_audio::Signal;

use crate::STEPS_PER_S;
use crate::bands::BANDS;
use crate::spectrum::{Analyser, Window};

/// Band signal-to-noise ratios are held within this range, so that an empty band cannot rule their mean.
const BAND_SNR_DB: (f32, f32) = (-10.0, 60.0);
/// Above its bandwidth, a recording's speech is this far (55 dB) below its level in the telephone band.
const BANDWIDTH_RATIO: f64 = 3e-6;

/// Mean power in each part of the telephone band, during speech and during the quietest pauses.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Levels {
    pub(crate) speech: [f32; BANDS],
    pub(crate) noise: [f32; BANDS],
}

impl Levels {
    /// The mean over bands of each band's ratio in dB. Unlike one overall ratio, it ranks noises of different
    /// colours by how much of the spectrum they hide.
    pub fn snr_db(&self) -> f32 {
        let band = |(speech, noise): (&f32, &f32)| {
            let ratio = (speech - noise).max(0.0) / noise.max(f32::MIN_POSITIVE);
            (10.0 * ratio.log10()).clamp(BAND_SNR_DB.0, BAND_SNR_DB.1)
        };
        self.speech.iter().zip(&self.noise).map(band).sum::<f32>() / BANDS as f32
    }

    /// The levels after adding noise with the given band powers times `gain`.
    pub(crate) fn with_noise(&self, powers: &[f32; BANDS], gain: f32) -> Levels {
        let add = |levels: &[f32; BANDS]| std::array::from_fn(|band| levels[band] + gain * powers[band]);
        Levels { speech: add(&self.speech), noise: add(&self.noise) }
    }
}

/// The highest frequency at which the marked speech has power that the pauses lack.
pub fn bandwidth_hz(signal: &Signal, steps: &[bool]) -> f64 {
    // Frames of 16 to 32 ms, side by side.
    let shift = (signal.rate_hz as usize / 64).next_power_of_two();
    let analyser = Analyser::new(shift, shift, Window::Hann, 0.0);
    let bins = analyser.bins();
    let (mut sums, mut counts, mut frame) = ([vec![0.0; bins], vec![0.0; bins]], [0.0f64; 2], 0);
    analyser.analyse(signal, signal.rate_hz, |spectra, _| {
        for spectrum in spectra.chunks_exact(bins) {
            let speech = usize::from(steps.get(frame * shift * STEPS_PER_S / signal.rate_hz as usize) == Some(&true));
            sums[speech].iter_mut().zip(spectrum).for_each(|(sum, &power)| *sum += f64::from(power));
            counts[speech] += 1.0;
            frame += 1;
        }
    });
    let [pauses, speech] =
        [0, 1].map(|kind| sums[kind].iter().map(|sum| sum / counts[kind].max(1.0)).collect::<Vec<_>>());
    let bin_hz = f64::from(signal.rate_hz) / (2 * bins) as f64;
    let core = &speech[(300.0 / bin_hz) as usize..(2_900.0 / bin_hz) as usize];
    let floor = BANDWIDTH_RATIO * core.iter().sum::<f64>() / core.len() as f64;
    let holds_speech = |bin: usize| speech[bin] > floor && speech[bin] > 2.0 * pauses[bin];
    (2..bins).rev().find(|&bin| (bin - 2..=bin).all(holds_speech)).map_or(0.0, |bin| (bin + 1) as f64 * bin_hz)
}

/// The share of samples that sit in flat runs at the recording's highest or lowest value.
pub fn clipped_share(signal: &Signal) -> f64 {
    let (low, high) = signal.samples.iter().fold((0.0f32, 0.0f32), |(low, high), &x| (low.min(x), high.max(x)));
    let extreme = |x: f32| x != 0.0 && (x >= 0.999 * high || x <= 0.999 * low);
    let clipped = signal.samples.windows(2).filter(|pair| pair[0] == pair[1] && extreme(pair[0])).count();
    clipped as f64 / signal.samples.len().max(1) as f64
}
