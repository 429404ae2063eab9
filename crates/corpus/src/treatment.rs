//! What is done to a take before it is represented: a disguise, a room, noise and a line, a cut, and a restoration.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use unguise_audio::{Line, Room, Signal, telephone_band};
use unguise_features::{
    Alteration, Background, Degradation, Detector, Disguise, STEPS_PER_S, Speech, degrade_with, restore,
};

use crate::{Clip, Context, Digest, Result, Take};

/// A piece of a long recording with less speech than this is a pause.
pub const MIN_PIECE_STEPS: usize = STEPS_PER_S / 4;
/// Noise hides some speech from the detector, so up to this many times the speech that is kept is simulated.
const SIMULATED_TIMES: usize = 3;
/// Pink noise falls by this much an octave.
const PINK_DB: f32 = 3.0;

/// The backgrounds that treatments name, by their digests.
pub type Backgrounds = BTreeMap<Digest, Arc<Background>>;

/// The way in which someone speaks. The default is the normal voice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Voice {
    pub disguise: Option<Disguise>,
    /// A raised voice is as high as a shout or a falsetto.
    pub extreme: bool,
}

impl Voice {
    pub fn name(self) -> &'static str {
        self.disguise.map_or("none", Disguise::name)
    }

    /// The shifts that are tried in order to undo it, in half semitones. Zero alone if no shift would.
    pub fn restorations(self) -> &'static [i8] {
        self.disguise.map(Disguise::restorations).filter(|shifts| !shifts.is_empty()).unwrap_or(&[0])
    }

    /// One strength for a whole take, drawn so that the population covers the range.
    fn alteration(self, take: &Take) -> Option<Alteration> {
        self.disguise.map(|disguise| disguise.draw(self.extreme, Digest::of(&(take.key, disguise)).seed()))
    }
}

impl From<Option<Disguise>> for Voice {
    fn from(disguise: Option<Disguise>) -> Self {
        Voice { disguise, extreme: false }
    }
}

/// The steps, in the order in which they are taken. The default does nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Treatment {
    /// A voice that the speech is put in before the next one.
    pub first_voice: Voice,
    pub voice: Voice,
    /// The reverberation time of a typical room.
    pub decay_ms: Option<u16>,
    pub line: Option<Line>,
    pub snr_db: Option<u8>,
    /// The noise that is added, if it is not pink.
    pub background: Option<Digest>,
    /// Only the first so many seconds of speech are kept.
    pub speech_s: Option<u16>,
    /// A shift that undoes a disguise, in half semitones.
    pub restoration: i8,
    /// A line that the restored speech then goes through.
    pub second_line: Option<Line>,
    /// Only this quarter of the speech is kept, counted from 0.
    pub quarter: Option<u8>,
}

impl Treatment {
    /// The steps that [`transmit`](Self::transmit) takes, which treatments that differ only later can share.
    pub fn transmission(self, take: &Take) -> Self {
        let speech_s = self.speech_s.filter(|&speech_s| take.speech_s > SIMULATED_TIMES as f64 * f64::from(speech_s));
        Treatment { speech_s, restoration: 0, second_line: None, quarter: None, ..self }
    }

    /// The most steps of speech that it keeps.
    pub fn max_steps(self) -> usize {
        self.speech_s.map_or(usize::MAX, |speech_s| usize::from(speech_s) * STEPS_PER_S)
    }

    /// Some of a take's clips through the disguise, the room, the noise and the line, joined.
    pub fn transmit(self, take: &Take, part: &mut Part, backgrounds: &Backgrounds, detector: &Detector) -> Speech {
        let is_whole = part.is_whole;
        let clips = part.voiced(self, take, detector).iter().map(|(clip, voiced)| {
            let seed = seed(take, clip);
            let room = self.decay_ms.map(|decay_ms| Room::typical(f32::from(decay_ms) / 1e3));
            let heard = room.map_or_else(|| voiced.clone(), |room| room.apply(voiced, seed));
            let background = self.background.map(|digest| &*backgrounds[&digest]);
            let degradation = Degradation {
                line: self.line.filter(|&line| clip.survey.line() < Some(line)),
                snr_db: self.snr_db.map(f32::from),
                noise_slope_db: PINK_DB,
                seed,
            };
            let mut speech = detector.mark(degrade_with(background, heard, &degradation, detector));
            // Should noise hide all the speech from the detector, the engine gets every frame: a hard trial.
            if is_whole && speech.net_steps() < MIN_PIECE_STEPS {
                speech.steps.fill(true);
            }
            speech
        });
        clips.reduce(Speech::join).expect("a take has a clip")
    }

    /// The first `steps` of transmitted speech, or its quarter of them, through the restoration and the second line.
    pub fn finish(self, transmitted: &Speech, steps: usize) -> Cow<'_, Speech> {
        let kept = match (self.quarter.map(usize::from), self.speech_s) {
            (Some(quarter), _) => Cow::Owned(transmitted.excerpt(quarter * steps / 4..(quarter + 1) * steps / 4)),
            (None, Some(_)) => Cow::Owned(transmitted.excerpt(0..steps)),
            (None, None) => Cow::Borrowed(transmitted),
        };
        if self.restoration == 0 && self.second_line.is_none() {
            return kept;
        }
        let mut signal =
            if self.restoration == 0 { kept.signal.clone() } else { restore(&kept.signal, self.restoration) };
        if let Some(line) = self.second_line {
            signal = telephone_band(&signal);
            line.code(&mut signal);
        }
        Cow::Owned(Speech::new(signal, kept.steps.clone()))
    }
}

type Signals<'a> = Vec<(&'a Clip, Signal)>;

/// As much of a take's audio as is held at once: one signal for each of some clips.
pub struct Part<'a> {
    signals: Signals<'a>,
    /// The same in the voices that were last asked for, by the speech that is kept. Treatments come in the order of voices.
    voiced: ([Voice; 2], BTreeMap<Option<u16>, Signals<'a>>),
    /// Whether it is all of the take.
    pub is_whole: bool,
}

fn seed(take: &Take, clip: &Clip) -> u64 {
    Digest::of(&(clip.survey.content, take.region_s)).seed()
}

/// The start of a `signal`, up to where it has held `speech_s` of speech.
fn opening(signal: &Signal, speech_s: usize, detector: &Detector) -> Signal {
    let steps = detector.detect(signal).steps;
    let end = (0..steps.len()).filter(|&step| steps[step]).nth(speech_s * STEPS_PER_S);
    let length = end.map_or(signal.samples.len(), |step| step * signal.rate_hz as usize / STEPS_PER_S);
    Signal { rate_hz: signal.rate_hz, samples: signal.samples[..length].into() }
}

impl<'a> Part<'a> {
    fn new(signals: Signals<'a>, is_whole: bool) -> Self {
        Part { signals, voiced: Default::default(), is_whole }
    }

    /// As much as a `transmission` needs, in its voices.
    fn voiced(&mut self, transmission: Treatment, take: &Take, detector: &Detector) -> &Signals<'a> {
        let Treatment { first_voice, voice, speech_s, .. } = transmission;
        let voices = [first_voice, voice];
        if voices == [Voice::default(); 2] && speech_s.is_none() {
            return &self.signals;
        }
        if self.voiced.0 != voices {
            self.voiced = (voices, BTreeMap::new());
        }
        let prepare = |(clip, whole): &(&'a Clip, Signal)| {
            let needed = speech_s.map(|speech_s| opening(whole, SIMULATED_TIMES * usize::from(speech_s), detector));
            let mut signal = needed.unwrap_or_else(|| whole.clone());
            for alteration in voices.iter().filter_map(|voice| voice.alteration(take)) {
                signal = alteration.apply(&signal, seed(take, clip));
            }
            (*clip, signal)
        };
        self.voiced.1.entry(speech_s).or_insert_with(|| self.signals.iter().map(prepare).collect())
    }
}

impl Take {
    /// Hands its audio to `use_part` for as long as that wants more. Only a long take comes in several parts.
    pub fn stream(&self, context: &Context, mut use_part: impl FnMut(Part) -> Result<bool>) -> Result<()> {
        let mut signals = Vec::new();
        let mut more = true;
        let mut is_whole = true;
        for clip in &self.clips {
            let Some(recording) = clip.kept(self.region_s) else { continue };
            let mut is_first = true;
            recording.stream(context, |piece| {
                if !std::mem::take(&mut is_first) {
                    is_whole = false;
                    more = use_part(Part::new(std::mem::take(&mut signals), is_whole))?;
                }
                signals.push((clip, piece));
                Ok(more)
            })?;
            clip.check_unchanged(context)?;
            if !more {
                return Ok(());
            }
        }
        use_part(Part::new(signals, is_whole)).map(drop)
    }
}
