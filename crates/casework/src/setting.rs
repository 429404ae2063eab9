//! The state that the population is brought to for one side. Settings lie on a grid, so that each is computed once.

use unguise_audio::Line;
use unguise_corpus::{Digest, Take, Treatment, Voice};
use unguise_report::{Argument, Phrase, message, phrase};

use crate::Policy;
use crate::conditions::Conditions;

/// `None` leaves that aspect as it was recorded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Setting {
    pub voice: Voice,
    /// The reverberation time of a typical room.
    pub decay_ms: Option<u16>,
    pub line: Option<Line>,
    pub snr_db: Option<u8>,
    /// The exhibit's own background, in place of pink noise.
    pub background: Option<Digest>,
    pub speech_s: Option<u16>,
}

/// The highest of some rising `steps` that is not above `value`, or else the lowest.
pub(crate) fn at_most<T: Copy + Into<f64>>(steps: &[T], value: f64) -> T {
    steps.iter().copied().rfind(|&step| step.into() <= value).unwrap_or(steps[0])
}

impl Setting {
    /// The point of the grid for some `conditions` in a `voice`: the nearest that is no easier.
    pub(crate) fn of(conditions: &Conditions, voice: Voice, policy: &Policy) -> Self {
        if !policy.matches_conditions {
            return Setting { voice, ..Default::default() };
        }
        let Conditions { line, snr_db, reverberation_s, speech_s, .. } = *conditions;
        let decay_ms = policy.decays_ms.iter().find(|&&decay_ms| f64::from(decay_ms) >= 1e3 * reverberation_s);
        let decay_ms = decay_ms.or(policy.decays_ms.last()).copied().filter(|_| reverberation_s > policy.dry_s);
        let background = conditions.background.as_ref().map(|background| background.0);
        let is_plain = voice.disguise.is_none() && decay_ms.is_none() && background.is_none();
        let (noise_levels_db, durations_s) = match is_plain {
            true => (policy.noise_levels_db, policy.durations_s),
            false => (policy.coarse_noise_levels_db, policy.coarse_durations_s),
        };
        Setting {
            voice,
            decay_ms,
            line,
            snr_db: (!is_plain || snr_db < policy.clean_db).then(|| at_most(noise_levels_db, snr_db)),
            background,
            speech_s: Some(at_most(durations_s, speech_s)),
        }
    }

    /// This one, made no easier than an `other` in anything but the voice.
    pub(crate) fn no_easier_than(self, other: Setting) -> Self {
        Setting {
            voice: self.voice,
            decay_ms: self.decay_ms.max(other.decay_ms),
            line: self.line.max(other.line),
            snr_db: self.snr_db.into_iter().chain(other.snr_db).min(),
            background: self.background.or(other.background),
            speech_s: self.speech_s.into_iter().chain(other.speech_s).min(),
        }
    }

    /// What a take of the case gets: it keeps its own voice, noise and length.
    pub(crate) fn case_treatment(self, take: &Take) -> Treatment {
        let line = self.line.filter(|&line| take.clips.iter().any(|clip| clip.survey.line() < Some(line)));
        Treatment { line, ..Default::default() }
    }

    /// What a take of the population needs to reach it.
    pub(crate) fn treatment(self, take: &Take, policy: &Policy) -> Treatment {
        Treatment {
            voice: if take.clips[0].disguise() == self.voice.disguise { Voice::default() } else { self.voice },
            decay_ms: self
                .decay_ms
                .filter(|&decay_ms| take.clips.iter().any(|clip| 1e3 * clip.survey.reverberation_s < decay_ms.into())),
            snr_db: self.snr_db,
            background: self.background,
            speech_s: self.speech_s.filter(|&speech_s| take.speech_s > policy.cut_above * f64::from(speech_s)),
            ..self.case_treatment(take)
        }
    }

    /// The speech that a take of the population has in it.
    pub(crate) fn speech_of(self, take: &Take, policy: &Policy) -> f64 {
        self.treatment(take, policy).speech_s.map_or(take.speech_s, f64::from)
    }

    /// As findings state it. Its disguise `is_simulated`, or the population was really recorded in it.
    pub(crate) fn phrase(self, is_simulated: bool) -> Phrase {
        let voice = self.voice.disguise.map(|disguise| {
            let voice = message!("voice", voice = disguise.name());
            match is_simulated {
                true if self.voice.extreme => message!("setting-extreme", voice = voice),
                true => message!("setting-simulated", voice = voice),
                false => message!("setting-real", voice = voice),
            }
        });
        let room = self.decay_ms.map(|decay_ms| message!("setting-room", seconds = f64::from(decay_ms) / 1e3));
        let line = self.line.map_or(message!("setting-no-line"), |line| message!("setting-line", line = line.name()));
        let noise = match self.snr_db.map(f64::from) {
            None => message!("setting-no-noise"),
            Some(snr_db) if self.background.is_some() => message!("setting-background", snr = snr_db),
            Some(snr_db) => message!("setting-noise", snr = snr_db),
        };
        let speech_s = self.speech_s.map(f64::from);
        let length =
            speech_s.map_or(message!("setting-all-speech"), |speech_s| message!("setting-speech", seconds = speech_s));
        phrase!("list-item", item = Argument::list(voice.into_iter().chain(room).chain([line, noise, length])))
    }
}
