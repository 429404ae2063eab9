//! A voice over some seconds of speech: its F0, its long-term formants and its long-term average spectrum.

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use crate::bands::quantile;
use crate::spectrum::{Analyser, Window};
use crate::{FORMANTS, Formants, Pitch, STEPS_PER_S, Speech};

/// The spectrum has bands of this width, from 0 to 8 kHz.
pub const SPECTRUM_BAND_HZ: f64 = 250.0;
const BANDS: usize = 32;
const BAND_BINS: usize = 8;
/// The bands of 500 to 3,000 Hz, which every line passes. Their mean power is 0 dB.
const CORE: Range<usize> = 2..12;
/// A measure needs so many frames.
const MIN_FRAMES: usize = STEPS_PER_S / 2;
/// Speech with less voicing than this has no F0, only the tracker's errors.
const MIN_VOICED_SHARE: f64 = 0.15;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LongTerm {
    /// The median.
    pub f0_hz: Option<f32>,
    /// From the lower quartile to the upper.
    pub f0_range_semitones: Option<f32>,
    /// Means over the vowels. One is absent unless half of them show it.
    pub formants_hz: [Option<f32>; FORMANTS],
    pub spectrum_db: Vec<f32>,
    pub speech_s: f64,
}

/// What has been measured of some speech so far.
#[derive(Default)]
pub struct LongTermSums {
    f0s_hz: Vec<f32>,
    vowels: Vec<[Option<f32>; FORMANTS]>,
    powers: [f64; BANDS],
    steps: usize,
}

/// The power in each band, for each step.
fn band_powers(speech: &Speech) -> Vec<[f32; BANDS]> {
    let mut steps = Vec::new();
    Analyser::new(400, 160, Window::Hann, 0.0).analyse(&speech.signal, 16_000, |spectra, _| {
        let bands = |bins: &[f32; BANDS * BAND_BINS]| {
            std::array::from_fn(|band| bins[band * BAND_BINS..][..BAND_BINS].iter().sum())
        };
        steps.extend(spectra.as_chunks().0.iter().map(bands));
    });
    steps
}

impl LongTermSums {
    /// Adds some speech, whose F0 lies in a range. Its gain makes no difference.
    pub fn add(&mut self, speech: &Speech, f0_range_hz: &RangeInclusive<f32>) {
        let pitch = Pitch::of_voice(&speech.signal, f0_range_hz);
        let formants = Formants::with_pitch(&speech.signal, &pitch);
        let powers = band_powers(speech);
        let steps = Vec::from_iter((0..powers.len()).filter(|&step| speech.steps.get(step) == Some(&true)));
        // A step's frame is centred about one step after its start.
        self.f0s_hz.extend(steps.iter().map(|step| pitch.at(Formants::time_s(step + 1)).0).filter(|&hz| hz > 0.0));

        // The louder half of the frames that have formants are the vowels, and the rest mostly nasals and edges.
        let level = |step: &usize| powers[*step][CORE].iter().sum::<f32>();
        let mut sonorants = steps.clone();
        sonorants.retain(|step| formants.ceiling_hz.get(step + 1).is_some_and(Option::is_some));
        sonorants.sort_by(|a, b| level(a).total_cmp(&level(b)));
        self.vowels.extend(sonorants[sonorants.len() / 2..].iter().map(|step| formants.hz[step + 1]));

        let mean_level = steps.iter().map(|step| f64::from(level(step))).sum::<f64>() / steps.len() as f64;
        for &step in steps.iter().filter(|_| mean_level > 0.0) {
            self.powers.iter_mut().zip(powers[step]).for_each(|(sum, power)| *sum += f64::from(power) / mean_level);
            self.steps += 1;
        }
    }

    /// Absent if there was hardly any speech.
    pub fn finish(mut self) -> Option<LongTerm> {
        let is_voiced = self.f0s_hz.len() >= MIN_FRAMES.max((MIN_VOICED_SHARE * self.steps as f64) as usize);
        let quartiles = is_voiced.then(|| [0.25, 0.5, 0.75].map(|share| quantile(&mut self.f0s_hz, share)));
        let formant = |k: usize| {
            let found = Vec::from_iter(self.vowels.iter().filter_map(|vowel| vowel[k]).map(f64::from));
            let mean = found.iter().sum::<f64>() / found.len() as f64;
            (found.len() >= MIN_FRAMES.max(self.vowels.len() / 2)).then_some(mean as f32)
        };
        let core = self.steps as f64 / CORE.len() as f64;
        (self.steps >= MIN_FRAMES).then(|| LongTerm {
            f0_hz: quartiles.map(|[_, median, _]| median),
            f0_range_semitones: quartiles.map(|[lower, _, upper]| 12.0 * (upper / lower).log2()),
            formants_hz: std::array::from_fn(formant),
            spectrum_db: self.powers.map(|power| 10.0 * (power / core).max(1e-10).log10() as f32).into(),
            speech_s: self.steps as f64 / STEPS_PER_S as f64,
        })
    }
}
