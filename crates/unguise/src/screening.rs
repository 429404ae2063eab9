//! Which disguise a recording shows, judged from that recording alone and never from its likeness to a suspect.
//!
//! A classifier on the built-in i-vector and the F0 track knows men and women in each voice. A raised male voice
//! and a woman's own can be much alike, so the population's sexes, where it declares them, say which to expect.

use serde::{Deserialize, Serialize};
use unguise_audio::{PIECE_S, Signal, TELEPHONE_RATE_HZ};
use unguise_engines::backend::Classifier;
use unguise_engines::{Measurement, Tensors};
use unguise_features::{Disguise, Pitch, PitchTracker, Prosody, STEPS_PER_S};
use unguise_report::Screening;

use crate::cache::Entry;
use crate::speech::{Clip, MIN_SPEECH_S};
use crate::{Context, Result, System};

/// The voice as it is, then each disguise.
pub const VOICES: usize = 1 + Disguise::ALL.len();
/// The classifier knows one more kind, after those: a voice that a person really raised. It is reported as `high`.
pub const STRAINED: usize = VOICES;
const KINDS: usize = VOICES + 1;
/// The chance that a questioned voice is undisguised, before it is heard. The other kinds share the rest.
const NORMAL_PRIOR: f64 = 0.6;
/// The classifier learnt mostly from simulation and is too sure of itself elsewhere, so its log-likelihoods are scaled.
const TEMPER: f64 = 0.8;
/// Voices less probable than this are not weighed.
const MIN_PROBABILITY: f64 = 0.02;
/// Round figures for the speaking pitch of men and of women.
const TYPICAL_F0_HZ: [f64; 2] = [115.0, 200.0];
/// People who really raise their voice sound less changed to the classifier than a simulation does. So beyond this
/// many semitones above those, every voice that keeps the pitch grows less likely, as a Gaussian of this deviation.
const USUAL_SEMITONES: f64 = 3.0;
const RISE_DEVIATION: f64 = 2.0;
/// The ordinary simulation rises no further. A higher voice is a shout or a falsetto, with a calibration of its own.
const EXTREME_SEMITONES: f64 = 14.0;
/// A figure of the F0 track needs no more points than this.
const TRACK_POINTS: usize = 600;

/// The voice with this index: `None` is the undisguised one.
pub fn voice(index: usize) -> Option<Disguise> {
    index.checked_sub(1).map(|index| Disguise::ALL[index])
}

pub fn voice_name(voice: Option<Disguise>) -> &'static str {
    voice.map_or("none", Disguise::name)
}

/// Whether the voice, if it is raised, is further from the speaker's own than the ordinary simulation is.
pub(crate) fn is_extreme(screening: &Screening) -> bool {
    screening.semitones_above_typical > Some(EXTREME_SEMITONES) || screening.strain > 0.5
}

/// The share of women to expect from some people's declared sexes. A label can be wrong, so it is never 0 or 1.
pub fn women<'a>(sexes: impl IntoIterator<Item = Option<&'a str>>) -> f64 {
    let shares: Vec<f64> = sexes
        .into_iter()
        .map(|sex| {
            if sex == Some("f") {
                0.999
            } else if sex == Some("m") {
                0.001
            } else {
                0.5
            }
        })
        .collect();
    if shares.is_empty() { 0.5 } else { shares.iter().sum::<f64>() / shares.len() as f64 }
}

/// What a comparison takes the questioned voice to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum DisguiseChoice {
    /// Whatever screening finds.
    #[default]
    Auto,
    /// The examiner's own finding.
    Given(Option<Disguise>),
}

impl DisguiseChoice {
    pub fn names() -> impl Iterator<Item = &'static str> {
        ["auto"].into_iter().chain((0..VOICES).map(|index| voice_name(voice(index))))
    }

    /// The voices to weigh, most probable first, with probabilities that sum to 1.
    pub(crate) fn voices(self, screening: Option<&Screening>) -> Vec<(Option<Disguise>, f64)> {
        match (self, screening) {
            (DisguiseChoice::Given(voice), _) => vec![(voice, 1.0)],
            (DisguiseChoice::Auto, None) => vec![(None, 1.0)],
            (DisguiseChoice::Auto, Some(screening)) => {
                let plausible = screening.voices.iter().filter(|voice| voice.1 >= MIN_PROBABILITY);
                let total: f64 = plausible.clone().map(|voice| voice.1).sum();
                plausible.map(|(name, probability)| (Disguise::named(name), probability / total)).collect()
            }
        }
    }
}

impl TryFrom<String> for DisguiseChoice {
    type Error = String;

    fn try_from(name: String) -> std::result::Result<Self, String> {
        match Self::names().position(|known| known.eq_ignore_ascii_case(&name)) {
            Some(index) => {
                Ok(index.checked_sub(1).map_or(DisguiseChoice::Auto, |index| DisguiseChoice::Given(voice(index))))
            }
            None => Err(format!("{name:?} is not one of {}", Self::names().collect::<Vec<_>>().join(", "))),
        }
    }
}

impl From<DisguiseChoice> for String {
    fn from(choice: DisguiseChoice) -> String {
        if let DisguiseChoice::Given(voice) = choice { voice_name(voice) } else { "auto" }.into()
    }
}

/// What screening measures in a recording.
#[derive(Serialize, Deserialize)]
pub struct Cues {
    /// The i-vector, then the prosody.
    pub vector: Vec<f32>,
    median_f0_hz: Option<f32>,
    voiced_share: f32,
    /// Some of the voiced frames, as seconds and hertz.
    track: Vec<(f64, f32)>,
}

/// One piece of a recording: its statistics if it holds speech, its F0, and which steps are speech.
type Heard = (Option<Measurement>, Pitch, Vec<bool>);

fn hear(signal: &Signal, system: &System) -> Heard {
    let speech = system.detector().mark(signal.at_rate(TELEPHONE_RATE_HZ).into_owned());
    (system.members[0].engine.measure(&speech).ok(), PitchTracker::WIDE.track(&speech.signal), speech.steps)
}

impl Cues {
    /// `None` if the signal holds too little speech to be compared.
    pub fn of(signal: &Signal, system: &System) -> Option<Self> {
        Self::of_pieces(vec![hear(signal, system)], system)
    }

    fn of_pieces(pieces: Vec<Heard>, system: &System) -> Option<Self> {
        let (engine, mut parts) = (&system.members[0].engine, Vec::new());
        let (mut pitch, mut steps) = (Pitch { start_s: pieces[0].1.start_s, ..Default::default() }, Vec::new());
        for (index, (measurement, own_pitch, own_steps)) in pieces.into_iter().enumerate() {
            parts.extend(measurement.map(|measurement| (measurement, own_steps.iter().filter(|&&step| step).count())));
            for (all, own) in [(&mut pitch.f0_hz, own_pitch.f0_hz), (&mut pitch.periodicity, own_pitch.periodicity)] {
                all.resize(index * PIECE_S * STEPS_PER_S, 0.0);
                all.extend(own);
            }
            steps.resize(index * PIECE_S * STEPS_PER_S, false);
            steps.extend(own_steps);
        }
        if (parts.iter().map(|part| part.1).sum::<usize>() as f64) < MIN_SPEECH_S * STEPS_PER_S as f64 {
            return None;
        }
        let (mut vector, prosody) =
            (engine.represent(vec![engine.merge(parts)]).ok()?.remove(0).0, Prosody::of(&pitch, &steps));
        vector.extend(prosody.features);
        let frames = (0..pitch.f0_hz.len()).step_by(pitch.f0_hz.len().div_ceil(TRACK_POINTS).max(2));
        let track =
            frames.map(|frame| (pitch.time_s(frame), pitch.f0_hz[frame])).filter(|point| point.1 > 0.0).collect();
        Some(Cues { vector, median_f0_hz: prosody.median_f0_hz, voiced_share: prosody.voiced_share, track })
    }
}

pub struct Screener {
    /// The built-in system.
    pub system: System,
    /// Men in each kind of voice, then women.
    pub classifier: Classifier,
}

impl Screener {
    /// Trains on cues, each with whether it is of a woman and the index of its voice or [`STRAINED`], and gives the model's bytes.
    pub fn train(examples: &[(Cues, bool, usize)]) -> Result<Vec<u8>> {
        let (vectors, labels): (Vec<_>, Vec<_>) = examples
            .iter()
            .map(|(cues, woman, voice)| (cues.vector.clone(), usize::from(*woman) * KINDS + voice))
            .unzip();
        let mut tensors = Tensors::default();
        Classifier::train(&vectors, &labels)?.store(&mut tensors);
        Ok(tensors.encode(serde_json::json!({ "inputs": vectors[0].len() })))
    }

    pub fn decode(bytes: &[u8], system: System) -> Result<Self> {
        let (tensors, header) = Tensors::decode(bytes)?;
        Ok(Screener {
            system,
            classifier: Classifier::load(&tensors, 2 * KINDS, header["inputs"].as_u64().unwrap_or(0) as usize)?,
        })
    }

    /// The probability of each voice, and the share of `high`'s that is for a strained one. `women` is the share of
    /// women among the possible speakers.
    pub fn probabilities(&self, cues: &Cues, women: f64) -> ([f64; VOICES], f64) {
        let logs = self.classifier.log_likelihoods(&cues.vector);
        let best = logs.iter().copied().fold(f32::MIN, f32::max);
        let likelihood = |class: usize| {
            let rise =
                cues.median_f0_hz.map_or(0.0, |f0_hz| 12.0 * (f64::from(f0_hz) / TYPICAL_F0_HZ[class / KINDS]).log2());
            let excess = if class % KINDS == STRAINED || voice(class % KINDS).is_some_and(Disguise::may_sound_high) {
                0.0
            } else {
                (rise - USUAL_SEMITONES).max(0.0) / RISE_DEVIATION
            };
            (TEMPER * f64::from(logs[class] - best) - 0.5 * excess.min(6.0).powi(2)).exp()
        };
        let prior = |index: usize| if index == 0 { NORMAL_PRIOR } else { (1.0 - NORMAL_PRIOR) / (KINDS - 1) as f64 };
        let joint = |index| prior(index) * ((1.0 - women) * likelihood(index) + women * likelihood(KINDS + index));
        let (mut voices, high): ([f64; VOICES], _) = (std::array::from_fn(joint), 1 + Disguise::High as usize);
        voices[high] += joint(STRAINED);
        (voices.map(|one| one / voices.iter().sum::<f64>()), joint(STRAINED) / voices[high].max(f64::MIN_POSITIVE))
    }

    /// Screens a clip, if it holds enough speech.
    pub fn screen(&self, clip: &Clip, women: f64, context: &Context) -> Result<Option<Screening>> {
        if !clip.recording.is_audio() {
            return Ok(None);
        }
        let listen = || {
            Ok(Cues::of_pieces(clip.recording.scan(context, |signal| Ok(hear(&signal, &self.system)))?.0, &self.system))
        };
        let cues: Option<Cues> =
            Entry::new(context, "voices", &("cues", self.system.sha256, clip.survey.content)).or_make(listen)?;
        let Some(cues) = cues else { return Ok(None) };
        let (probabilities, strain) = self.probabilities(&cues, women);
        let mut voices: Vec<(String, f64)> =
            probabilities.iter().enumerate().map(|(index, &p)| (voice_name(voice(index)).into(), p)).collect();
        voices.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (typical_hz, regions) =
            (TYPICAL_F0_HZ[0].powf(1.0 - women) * TYPICAL_F0_HZ[1].powf(women), clip.recording.regions());
        let place = |&(time_s, f0_hz): &(f64, f32)| {
            Some(((regions.locate(&[(time_s, time_s)]).first()?.0 * 100.0).round() / 100.0, f64::from(f0_hz.round())))
        };
        Ok(Some(Screening {
            voices,
            strain,
            median_f0_hz: cues.median_f0_hz.map(f64::from),
            semitones_above_typical: cues.median_f0_hz.map(|f0_hz| 12.0 * (f64::from(f0_hz) / typical_hz).log2()),
            voiced_share: cues.voiced_share.into(),
            f0_track: cues.track.iter().filter_map(place).collect(),
        }))
    }
}
