//! Samples to measurements: MFCCs and filterbanks, speech detection, F0, formants, quality and fingerprints; voice transforms.

mod background;
mod bands;
mod degrade;
mod envelope;
mod extractor;
mod fingerprint;
mod formants;
mod frames;
mod front_end;
mod long_term;
mod mel;
mod pitch;
mod prosody;
mod quality;
pub mod reverberation;
mod sound;
mod spectrogram;
mod spectrum;
mod speech;
mod viterbi;
mod voice;

pub use background::Background;
pub use degrade::{Degradation, degrade, degrade_with};
pub use extractor::Extractor;
pub use fingerprint::{Fingerprint, FingerprintIndex};
pub use formants::{FORMANTS, Formants};
pub use frames::{Frames, Normaliser};
pub use front_end::{FrontEnd, MeanNormalisation};
pub use long_term::{LongTerm, LongTermSums, SPECTRUM_BAND_HZ};
pub use mel::log_floored;
pub use pitch::{Pitch, PitchTracker, VOICE_HZ};
pub use prosody::Prosody;
pub use quality::{Levels, bandwidth_hz, clipped_share};
pub use sound::{Exclusion, NotSpeech, SoundExample, SoundNetwork};
pub use spectrogram::{SPECTROGRAM_ROWS, Spectrogram};
pub use spectrum::Window;
pub use speech::{Detection, Detector, STEPS_PER_S, Speech};
pub use voice::{Alteration, Disguise, restore};

/// A recipe's option that cannot work.
#[derive(Debug, thiserror::Error)]
#[error("`{option}` must be {requirement}")]
pub struct InvalidOption {
    pub option: &'static str,
    pub requirement: &'static str,
}

/// Fails unless an option meets its requirement.
pub fn require(met: bool, option: &'static str, requirement: &'static str) -> Result<(), InvalidOption> {
    if met { Ok(()) } else { Err(InvalidOption { option, requirement }) }
}
