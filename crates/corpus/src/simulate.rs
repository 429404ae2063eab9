//! One recording through a disguise, a room, noise and a line, in that order.

use unguise_audio::{Line, Room, Signal};
use unguise_features::{Alteration, Degradation, Detector, Disguise, InvalidOption, degrade, require};

use crate::Digest;

#[derive(Clone, Copy, Debug, Default, serde::Deserialize)]
pub struct Simulation {
    pub disguise: Option<Disguise>,
    /// From 0 to 1.
    pub strength: f32,
    /// These replace the disguise's own shifts, and without one are the whole change.
    pub pitch_semitones: Option<f32>,
    pub formant_semitones: Option<f32>,
    /// The room's reverberation time.
    pub decay_s: Option<f32>,
    pub snr_db: Option<f32>,
    pub line: Option<Line>,
}

impl Simulation {
    /// Names the first option that cannot work.
    pub fn check(&self) -> Result<(), InvalidOption> {
        let within = |value: Option<f32>, low: f32, high: f32| value.is_none_or(|value| (low..=high).contains(&value));
        require(within(Some(self.strength), 0.0, 1.0), "strength", "0 to 1")?;
        require(within(self.pitch_semitones, -24.0, 24.0), "pitch", "-24 to 24 semitones")?;
        require(within(self.formant_semitones, -12.0, 12.0), "formants", "-12 to 12 semitones")?;
        require(within(self.decay_s, 0.05, 5.0), "reverb", "0.05 to 5 s")?;
        require(within(self.snr_db, 0.0, 60.0), "snr", "0 to 60 dB")
    }

    fn alteration(&self, seed: u64) -> Option<Alteration> {
        let shifted = self.pitch_semitones.or(self.formant_semitones).map(|_| Alteration::default());
        let base = self.disguise.map(|disguise| disguise.alteration(self.strength, seed)).or(shifted)?;
        Some(Alteration {
            pitch_semitones: self.pitch_semitones.unwrap_or(base.pitch_semitones),
            formant_semitones: self.formant_semitones.unwrap_or(base.formant_semitones),
            // A machine cannot move the formants apart from the pitch.
            electronic: base.electronic && self.formant_semitones.is_none(),
            ..base
        })
    }

    pub(crate) fn seed(signal: &Signal) -> u64 {
        Digest::of_bytes(bytemuck::cast_slice(&signal.samples)).seed()
    }

    /// Every random draw is seeded from the signal.
    pub fn apply(&self, signal: Signal) -> Signal {
        let seed = Self::seed(&signal);
        self.apply_seeded(signal, seed)
    }

    pub(crate) fn apply_seeded(&self, mut signal: Signal, seed: u64) -> Signal {
        if let Some(alteration) = self.alteration(seed) {
            signal = alteration.apply(&signal, seed);
        }
        if let Some(decay_s) = self.decay_s {
            signal = Room::typical(decay_s).apply(&signal, seed);
        }
        let mut signal = degrade(
            signal,
            &Degradation { line: self.line, snr_db: self.snr_db, noise_slope_db: 3.0, seed },
            &Detector::default(),
        );
        signal.scale(1.0 / signal.samples.iter().fold(1.0, |peak: f32, sample| peak.max(sample.abs())));
        signal
    }
}
