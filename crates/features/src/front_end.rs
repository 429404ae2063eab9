//! The feature recipe: log mel filterbanks or MFCCs, then deltas, speech selection and normalisation.
//!
//! The defaults are those of Kaldi's `compute-mfcc-feats` without dither.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use unguise_audio::{RATES_HZ, TELEPHONE_RATE_HZ};

use crate::mel::{Projection, log_floored};
use crate::spectrum::{Analyser, FULL_SCALE, Window};
use crate::{Frames, InvalidOption, Pitch, PitchTracker, STEPS_PER_S, Speech, envelope, require};

/// Which mean is subtracted from each speech frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MeanNormalisation {
    None,
    /// The mean of all the speech.
    Recording,
    /// The mean of the `sliding_frames` speech frames around it.
    Sliding,
}

/// How samples become feature vectors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FrontEnd {
    pub rate_hz: u32,
    pub frame_ms: f64,
    pub shift_ms: f64,
    pub window: Window,
    pub preemphasis: f32,
    pub bands: usize,
    pub low_hz: f64,
    /// The upper edge; zero or less counts down from the Nyquist frequency.
    pub high_hz: f64,
    /// Filter magnitudes rather than powers.
    pub magnitude: bool,
    /// Average each spectrum over one spacing of its harmonics, so that the features hardly change with the pitch.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub envelope: bool,
    /// Samples span ±1 rather than the 16-bit range, which moves the floor under the logarithm.
    pub unit_scale: bool,
    /// Number of cepstra; zero keeps the log filterbank.
    pub cepstra: usize,
    /// Start at the first cepstrum rather than the zeroth.
    pub skip_c0: bool,
    /// Put the frame's log energy in place of the zeroth cepstrum.
    pub energy: bool,
    pub lifter: f64,
    /// Highest order of time derivative.
    pub deltas: usize,
    pub delta_window: usize,
    pub mean: MeanNormalisation,
    pub sliding_frames: usize,
    /// Also divide by the deviation, over the same frames as the mean.
    pub variance: bool,
}

impl Default for FrontEnd {
    fn default() -> Self {
        FrontEnd {
            rate_hz: 16_000,
            frame_ms: 25.0,
            shift_ms: 10.0,
            window: Window::Povey,
            preemphasis: 0.97,
            bands: 23,
            low_hz: 20.0,
            high_hz: 0.0,
            magnitude: false,
            envelope: false,
            unit_scale: false,
            cepstra: 13,
            skip_c0: false,
            energy: true,
            lifter: 22.0,
            deltas: 0,
            delta_window: 2,
            mean: MeanNormalisation::None,
            sliding_frames: 300,
            variance: false,
        }
    }
}

impl FrontEnd {
    /// Numbers in each frame.
    pub fn dim(&self) -> usize {
        self.static_dim() * (self.deltas + 1)
    }

    pub(crate) fn static_dim(&self) -> usize {
        if self.cepstra == 0 { self.bands } else { self.cepstra }
    }

    pub(crate) fn samples_in(&self, milliseconds: f64) -> usize {
        (f64::from(self.rate_hz) * milliseconds / 1_000.0) as usize
    }

    fn nyquist_hz(&self) -> f64 {
        f64::from(self.rate_hz) / 2.0
    }

    /// The upper edge of the highest filter.
    pub fn top_hz(&self) -> f64 {
        if self.high_hz > 0.0 { self.high_hz } else { self.nyquist_hz() + self.high_hz }
    }

    fn analysis(&self) -> (Analyser, Projection) {
        let analyser = Analyser::new(
            self.samples_in(self.frame_ms),
            self.samples_in(self.shift_ms),
            self.window,
            self.preemphasis,
        );
        let filters =
            Projection::mel_filters(self.bands, self.low_hz, self.top_hz(), analyser.bins(), self.nyquist_hz());
        (analyser, filters)
    }

    /// Names the first option that cannot work.
    pub fn check(&self) -> Result<(), InvalidOption> {
        require(RATES_HZ.contains(&self.rate_hz), "rate_hz", "6000 to 384000")?;
        require((5.0..=200.0).contains(&self.frame_ms), "frame_ms", "5 to 200")?;
        require((1.0..=self.frame_ms).contains(&self.shift_ms), "shift_ms", "from 1 to `frame_ms`")?;
        require((0.0..=1.0).contains(&self.preemphasis), "preemphasis", "0 to 1")?;
        require(self.top_hz() <= self.nyquist_hz(), "high_hz", "at most half of `rate_hz`")?;
        require((0.0..self.top_hz()).contains(&self.low_hz), "low_hz", "from 0 to under `high_hz`")?;
        require((3..=256).contains(&self.bands), "bands", "3 to 256")?;
        require(!self.analysis().1.has_empty_row(), "bands", "few enough for each filter to cover a bin")?;
        require(self.cepstra <= self.bands - usize::from(self.skip_c0), "cepstra", "within the number of `bands`")?;
        require((0.0..=1_000.0).contains(&self.lifter), "lifter", "0 to 1000")?;
        require(self.deltas <= 3, "deltas", "0 to 3")?;
        require((1..=10).contains(&self.delta_window), "delta_window", "1 to 10")?;
        require(self.sliding_frames >= 10, "sliding_frames", "at least 10")?;
        require(!self.variance || self.mean != MeanNormalisation::None, "variance", "false when `mean` is \"none\"")
    }

    /// The spacing of the harmonics in each frame, where a spectrum has so many `bins`.
    fn spacings(&self, pitch: &Pitch, bins: usize) -> impl Iterator<Item = f64> {
        let bin_hz = self.nyquist_hz() / bins as f64;
        let (shift, length) = (self.samples_in(self.shift_ms), self.samples_in(self.frame_ms));
        let centres_s = (length / 2..).step_by(shift).map(|centre| centre as f64 / f64::from(self.rate_hz));
        centres_s.map(move |centre_s| f64::from(envelope::spacing_hz(pitch.at(centre_s).0)) / bin_hz)
    }

    /// Filterbanks or cepstra of every frame, before deltas and normalisation.
    pub fn static_frames(&self, speech: &Speech) -> Frames {
        let signal = &speech.signal;
        let (analyser, filters) = self.analysis();
        let transform = Projection::cepstra(self.skip_c0.into(), self.cepstra, self.bands, self.lifter);
        let power_scale = if self.unit_scale { FULL_SCALE.powi(-2) } else { 1.0 };
        let band_scale = if self.magnitude { power_scale.sqrt() } else { power_scale };
        let dim = self.static_dim();
        let (mut values, mut bands) =
            (Vec::with_capacity((signal.duration_s() * 1_000.0 / self.shift_ms) as usize * dim), Vec::new());
        let signal = if self.envelope { signal.at_rate(self.rate_hz) } else { Cow::Borrowed(signal) };
        let pitch = self.envelope.then(|| match self.rate_hz {
            TELEPHONE_RATE_HZ => Cow::Borrowed(speech.pitch()),
            _ => Cow::Owned(PitchTracker::WIDE.track(&signal)),
        });
        let mut spacings = pitch.as_ref().map(|pitch| self.spacings(pitch, analyser.bins()));
        analyser.analyse(&signal, self.rate_hz, |spectra, energies| {
            for (powers, spacing) in spectra.chunks_exact_mut(analyser.bins()).zip(spacings.iter_mut().flatten()) {
                envelope::smooth(powers, spacing, 1.0);
            }
            if self.magnitude {
                spectra.iter_mut().for_each(|power| *power = power.sqrt());
            }
            bands.clear();
            filters.append(spectra, &mut bands);
            bands.iter_mut().for_each(|band| *band *= band_scale);
            log_floored(&mut bands, f32::EPSILON);
            if self.cepstra == 0 {
                return values.extend_from_slice(&bands);
            }
            let start = values.len();
            transform.append(&bands, &mut values);
            if self.energy && !self.skip_c0 {
                energies.iter_mut().for_each(|energy| *energy *= power_scale);
                log_floored(energies, f32::EPSILON);
                values[start..].chunks_exact_mut(dim).zip(energies).for_each(|(row, energy)| row[0] = *energy);
            }
        });
        Frames { dim, values }
    }

    /// The finished features of the frames that are speech.
    pub fn extract(&self, speech: &Speech) -> Frames {
        let mut frames = self.static_frames(speech).with_deltas(self.deltas, self.delta_window);
        let step = |frame: usize| (frame as f64 * self.shift_ms * STEPS_PER_S as f64 / 1_000.0).round() as usize;
        frames.retain(|frame| speech.steps.get(step(frame)) == Some(&true));
        match self.mean {
            MeanNormalisation::None => {}
            MeanNormalisation::Recording => frames.normalise(usize::MAX, self.variance),
            MeanNormalisation::Sliding => frames.normalise(self.sliding_frames, self.variance),
        }
        frames
    }
}
