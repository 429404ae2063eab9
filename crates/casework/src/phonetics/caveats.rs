//! What the state of some speech makes unreliable.
//!
//! A measure is marked where `cargo xtask phonetics` finds it to change by 0.7 of the deviation between speakers of one
//! sex, and beyond the conditions that it tries. A disguise may change any of them.

use unguise_corpus::{Clip, line_of, speech_weighted};
use unguise_report::{Caveat, Measure};

use crate::voices::Plausible;

/// A voice that is less surely normal may be disguised.
const SURELY_NORMAL: f64 = 0.8;

/// What a measure needs in order to be reliable.
pub struct Needs {
    wide_band: bool,
    snr_db: f64,
    reverberation_s: f64,
    speech_s: f64,
}

impl Needs {
    pub const SPECTRUM: Needs = Needs { wide_band: true, snr_db: 25.0, reverberation_s: 0.4, speech_s: 15.0 };

    pub fn of(measure: Measure) -> Self {
        let needs = |wide_band, snr_db, speech_s| Needs { wide_band, snr_db, reverberation_s: 0.8, speech_s };
        match measure {
            Measure::F0 => needs(false, 10.0, 5.0),
            Measure::F0Range => needs(false, 10.0, 10.0),
            Measure::F1 => needs(true, 10.0, 10.0),
            Measure::F2 => needs(true, 15.0, 15.0),
            Measure::F3 => needs(true, 25.0, 10.0),
            Measure::F4 => needs(true, 25.0, 15.0),
        }
    }
}

/// How some speech was recorded and spoken.
pub struct State {
    is_narrow: bool,
    snr_db: f64,
    reverberation_s: f64,
    may_be_disguised: bool,
    speech_s: f64,
}

impl State {
    /// Of so much speech from some `clips`, in the normal voice.
    pub fn of<'a>(clips: impl Iterator<Item = &'a Clip> + Clone, speech_s: f64) -> Self {
        State {
            is_narrow: line_of(clips.clone()).is_some(),
            snr_db: speech_weighted(clips.clone(), |survey| survey.snr_db),
            reverberation_s: speech_weighted(clips, |survey| survey.reverberation_s),
            may_be_disguised: false,
            speech_s,
        }
    }

    pub fn in_voices(self, voices: &[Plausible]) -> Self {
        let is_normal = |one: &Plausible| one.voice.disguise.is_none() && one.probability >= SURELY_NORMAL;
        State { may_be_disguised: !voices.iter().any(is_normal), ..self }
    }

    pub fn caveats(&self, needs: &Needs) -> Vec<Caveat> {
        let caveats = [
            (Caveat::Line, self.is_narrow && needs.wide_band),
            (Caveat::Noise, self.snr_db < needs.snr_db),
            (Caveat::Room, self.reverberation_s > needs.reverberation_s),
            (Caveat::Disguise, self.may_be_disguised),
            (Caveat::Short, self.speech_s < needs.speech_s),
        ];
        caveats.into_iter().filter_map(|(caveat, holds)| holds.then_some(caveat)).collect()
    }
}
