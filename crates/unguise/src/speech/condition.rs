//! The coarse grid of conditions that calibrations are made for, so that each is computed once.

use serde::{Deserialize, Serialize};
use unguise_audio::Line;

use unguise_features::Disguise;

use super::Clip;

/// Less speech than this is refused.
pub const MIN_SPEECH_S: f64 = 3.0;
/// Noisier speech than this lies too far below the grid.
pub const MIN_SNR_DB: f64 = 6.0;
/// Each noise level, and the ratio from which the next one is nearer. Above the last, no noise is added.
const NOISE_LEVELS_DB: [(u8, f64); 3] = [(10, 14.0), (18, 22.5), (27, 33.0)];
/// The lines that a recording can be recognised as having been through.
const LINES: [Line; 2] = [Line::G711, Line::Gsm];
const DURATIONS_S: [u16; 8] = [3, 5, 8, 13, 25, 45, 85, 160];

/// `None` leaves that aspect as it was recorded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Condition {
    pub voice: Option<Disguise>,
    /// A raised voice is as high as a shout or a falsetto.
    pub extreme: bool,
    pub line: Option<Line>,
    pub snr_db: Option<u8>,
    pub speech_s: Option<u16>,
    /// A shift applied last, to undo a disguise, in half semitones.
    pub restoration: i8,
    /// Only this quarter of the speech, counted from 0.
    pub quarter: Option<u8>,
}

/// The signal-to-noise ratio of some clips taken together, each weighted by its speech.
pub fn mean_snr_db<'a>(clips: impl Iterator<Item = &'a Clip> + Clone) -> f64 {
    let weighted: f64 = clips.clone().map(|clip| clip.survey.net_speech_s * clip.survey.snr_db).sum();
    weighted / clips.map(|clip| clip.survey.net_speech_s).sum::<f64>()
}

impl Condition {
    /// The point of the grid nearest to some clips taken together, which must hold speech.
    pub fn of<'a>(clips: impl Iterator<Item = &'a Clip> + Clone) -> Self {
        let sum =
            |term: &dyn Fn(&Clip) -> f64| clips.clone().map(|clip| clip.survey.net_speech_s * term(clip)).sum::<f64>();
        let speech_s = sum(&|_| 1.0);
        let snr_db = mean_snr_db(clips.clone());
        let distance = |duration_s: &u16| (f64::from(*duration_s) / speech_s).ln().abs();
        Condition {
            // The harshest line that half of the speech has been through.
            line: LINES
                .into_iter()
                .rfind(|&line| sum(&|clip| f64::from(clip.survey.line() >= Some(line))) >= speech_s / 2.0),
            snr_db: NOISE_LEVELS_DB.iter().find(|level| snr_db < level.1).map(|level| level.0),
            speech_s: DURATIONS_S.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))),
            ..Default::default()
        }
    }

    /// This condition in a voice. Each disguise multiplies the work, so for them the grid is coarser.
    pub fn in_voice(self, voice: Option<Disguise>, extreme: bool) -> Self {
        if voice.is_none() {
            return self;
        }
        let snr_db = match self.snr_db {
            Some(..=14) => self.snr_db,
            None if self.line.is_none() => None,
            _ => Some(22),
        };
        let speech_s = self.speech_s.map(|speech_s| {
            if speech_s <= 3 {
                speech_s
            } else if speech_s <= 13 {
                8
            } else {
                20
            }
        });
        Condition { voice, extreme: extreme && voice == Some(Disguise::High), snr_db, speech_s, ..self }
    }

    /// This condition with each restoration that its voice calls for; itself if there is none.
    pub fn searched(self) -> Vec<Self> {
        match self.voice.map_or(&[][..], Disguise::restorations) {
            [] => vec![self],
            shifts => shifts.iter().map(|&restoration| Condition { restoration, ..self }).collect(),
        }
    }

    pub fn quarters(self) -> [Self; 4] {
        [0, 1, 2, 3].map(|quarter| Condition { quarter: Some(quarter), ..self })
    }

    /// What a case's own recordings get: they keep their voice, their noise and their length.
    pub fn for_case(self) -> Self {
        Condition { line: self.line, restoration: self.restoration, quarter: self.quarter, ..Default::default() }
    }

    /// Every point that [`of`](Self::of) can give, all undisguised.
    pub fn grid() -> Vec<Self> {
        let mut grid = Vec::new();
        for line in LINES.map(Some).into_iter().chain([None]) {
            for snr_db in NOISE_LEVELS_DB.map(|level| Some(level.0)).into_iter().chain([None]) {
                grid.extend(DURATIONS_S.map(|speech_s| Condition {
                    line,
                    snr_db,
                    speech_s: Some(speech_s),
                    ..Default::default()
                }));
            }
        }
        grid
    }
}

impl std::fmt::Display for Condition {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let line = self.line.map_or("no line".into(), |line| format!("simulated {} line", line.name()));
        let noise = self.snr_db.map_or("no added noise".into(), |snr_db| format!("noise at {snr_db} dB"));
        let length = self.speech_s.map_or("all the speech".into(), |speech_s| format!("about {speech_s} s of speech"));
        let grade = if self.extreme { " at its extreme" } else { "" };
        let voice =
            self.voice.map(|voice| format!("simulated disguise “{}”{grade}, ", voice.name())).unwrap_or_default();
        let quarter = self.quarter.map(|quarter| format!(", quarter {}", quarter + 1)).unwrap_or_default();
        let shift = if self.restoration == 0 {
            String::new()
        } else {
            format!(", shifted by {} semitones", f64::from(self.restoration) / 2.0)
        };
        write!(formatter, "{voice}{line}, {noise}, {length}{shift}{quarter}")
    }
}
