//! The coarse grid of conditions that calibrations are made for, so that each is computed once.

use serde::{Deserialize, Serialize};
use unguise_audio::Line;

use super::Clip;

/// Less speech than this is refused.
pub const MIN_SPEECH_S: f64 = 3.0;
/// Noisier speech than this lies too far below the grid.
pub const MIN_SNR_DB: f64 = 6.0;
/// Each noise level, and the ratio from which the next one is nearer. Above the last, no noise is added.
const NOISE_LEVELS_DB: [(u8, f64); 3] = [(10, 14.0), (18, 22.5), (27, 33.0)];
const DURATIONS_S: [u16; 8] = [3, 5, 8, 13, 25, 45, 85, 160];

/// `None` leaves that aspect as it was recorded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Condition {
    pub line: Option<Line>,
    pub snr_db: Option<u8>,
    pub speech_s: Option<u16>,
}

impl Condition {
    /// The point of the grid nearest to some clips taken together, which must hold speech.
    pub fn of<'a>(clips: impl Iterator<Item = &'a Clip> + Clone) -> Self {
        let sum =
            |term: &dyn Fn(&Clip) -> f64| clips.clone().map(|clip| clip.survey.net_speech_s * term(clip)).sum::<f64>();
        let speech_s = sum(&|_| 1.0);
        let snr_db = sum(&|clip| clip.survey.snr_db) / speech_s;
        let distance = |duration_s: &u16| (f64::from(*duration_s) / speech_s).ln().abs();
        Condition {
            // The harshest line that half of the speech has been through.
            line: Line::ALL
                .into_iter()
                .rfind(|&line| sum(&|clip| f64::from(clip.survey.line() >= Some(line))) >= speech_s / 2.0),
            snr_db: NOISE_LEVELS_DB.iter().find(|level| snr_db < level.1).map(|level| level.0),
            speech_s: DURATIONS_S.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))),
        }
    }

    /// What a case's own recordings get: they keep their noise and their length.
    pub fn line_only(self) -> Self {
        Condition { line: self.line, ..Default::default() }
    }

    /// Every point that [`of`](Self::of) can give.
    pub fn grid() -> Vec<Self> {
        let mut grid = Vec::new();
        for line in Line::ALL.map(Some).into_iter().chain([None]) {
            for snr_db in NOISE_LEVELS_DB.map(|level| Some(level.0)).into_iter().chain([None]) {
                grid.extend(DURATIONS_S.map(|speech_s| Condition { line, snr_db, speech_s: Some(speech_s) }));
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
        write!(formatter, "{line}, {noise}, {length}")
    }
}
