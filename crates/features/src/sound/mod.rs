//! Finds the stretches of a recording that hold music or a crowd, and no one voice in front of them.
//!
//! A small network gives each frame's odds against speech. The stretches are the best path through their logarithms,
//! with a cost on every change, so only seconds of clear evidence set anything aside. `cargo xtask sounds` trains it.

mod cues;
mod network;
mod train;

use std::ops::Range;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use unguise_audio::Signal;

use crate::speech::runs;
use cues::{FRAMES_PER_S, cues};
use network::CLASSES;
pub use network::SoundNetwork;
pub use train::SoundExample;

/// No frame's natural-log odds count for more than this.
const MAX_EVIDENCE: f32 = 3.0;
/// A frame that is fainter than this against its neighbours counts for less, so a background does not outweigh the
/// words in front of it.
const PROMINENT: f32 = 0.5;
/// What a change costs: half a second of the clearest evidence. A stretch has two, unless it reaches an end.
const SWITCH_COST: f32 = 0.5 * FRAMES_PER_S as f32 * MAX_EVIDENCE;
/// Music that stays does more harm than a word that goes, so for a second beside a stretch these odds are added.
const DOUBT: f32 = 2.5;
/// What each of the network's classes is.
const CLASS_OF: [Option<NotSpeech>; CLASSES] = [None, Some(NotSpeech::Music), Some(NotSpeech::Crowd)];

/// Why a stretch says nothing about the speaker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NotSpeech {
    /// Also ringing, sirens and clatter.
    Music,
    Crowd,
    /// A copy of earlier speech.
    Repeat,
}

impl NotSpeech {
    pub const ALL: [NotSpeech; 3] = [NotSpeech::Music, NotSpeech::Crowd, NotSpeech::Repeat];
}

/// A stretch that is set aside.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exclusion {
    pub start_s: f64,
    pub end_s: f64,
    pub sound: NotSpeech,
}

/// The frames that gain the most `evidence`, less the cost of the changes. Lying at an end costs half a change.
fn best_stretches(evidence: &[f32]) -> Vec<Range<usize>> {
    // The lead of the best path that is inside a stretch over the best that is outside, after each frame.
    let lead = |lead: &mut f32, gain: &f32| {
        *lead = lead.clamp(-SWITCH_COST, SWITCH_COST) + gain;
        Some(*lead)
    };
    let leads: Vec<f32> = evidence.iter().scan(-SWITCH_COST / 2.0, lead).collect();
    let mut inside = vec![false; leads.len()];
    let mut needed = SWITCH_COST / 2.0;
    for (inside, &lead) in inside.iter_mut().zip(&leads).rev() {
        *inside = lead > needed;
        needed = if *inside { -SWITCH_COST } else { SWITCH_COST };
    }
    runs(&inside)
}

/// How many of the frames that lead away from a stretch are not clearly speech, given their log odds against it.
fn fringe<'a>(odds: impl Iterator<Item = &'a f32>) -> usize {
    let mut best = (0, 0.0);
    let mut total = 0.0;
    for (index, odds) in odds.take(FRAMES_PER_S).enumerate() {
        total += odds + DOUBT;
        if total > best.1 {
            best = (index + 1, total);
        }
    }
    best.0
}

/// The stretches with their fringes.
fn widened(stretches: Vec<Range<usize>>, odds: &[f32]) -> Vec<Range<usize>> {
    let mut inside = vec![false; odds.len()];
    for Range { start, end } in stretches {
        inside[start - fringe(odds[..start].iter().rev())..end + fringe(odds[end..].iter())].fill(true);
    }
    runs(&inside)
}

impl SoundNetwork {
    /// The network that is compiled in.
    pub fn builtin() -> &'static SoundNetwork {
        static BUILTIN: LazyLock<SoundNetwork> = LazyLock::new(|| {
            SoundNetwork::from_bytes(include_bytes!("sounds.model")).expect("it was trained in this shape")
        });
        &BUILTIN
    }

    /// The stretches of music and of crowds, in order.
    pub fn exclusions(&self, signal: &Signal) -> Vec<Exclusion> {
        let cues = cues(signal);
        let frames = self.probabilities(&cues.frames.values);
        let against = |[speech, music, crowd]: &[f32; CLASSES]| ((music + crowd) / speech).ln();
        let odds: Vec<f32> = frames.iter().map(|frame| against(frame).clamp(-MAX_EVIDENCE, MAX_EVIDENCE)).collect();
        let weights = cues.prominence.iter().map(|prominence| (prominence / PROMINENT).min(1.0));
        let evidence: Vec<f32> = odds.iter().zip(weights).map(|(odds, weight)| odds * weight).collect();
        let exclusion = |stretch: Range<usize>| {
            let music: f32 = frames[stretch.clone()].iter().map(|[_, music, crowd]| music - crowd).sum();
            let end_s = stretch.end as f64 / FRAMES_PER_S as f64;
            Exclusion {
                start_s: stretch.start as f64 / FRAMES_PER_S as f64,
                end_s: if stretch.end == frames.len() { signal.duration_s() } else { end_s },
                sound: if music > 0.0 { NotSpeech::Music } else { NotSpeech::Crowd },
            }
        };
        widened(best_stretches(&evidence), &odds).into_iter().map(exclusion).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brief_evidence_neither_makes_a_stretch_nor_breaks_one() {
        let parts = [(-3.0, 100), (3.0, 30), (-3.0, 100), (3.0, 100), (-3.0, 30), (3.0, 100), (-3.0, 100)];
        let evidence: Vec<f32> = parts.iter().flat_map(|&(gain, frames)| vec![gain; frames]).collect();
        assert_eq!(best_stretches(&evidence), vec![230..460; 1]);
        assert!(best_stretches(&[]).is_empty());
    }
}
