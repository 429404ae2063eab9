//! Groups one speaker's clips into takes, and takes into days.

use std::collections::BTreeMap;

use super::{Clip, Condition, MIN_SPEECH_S};
use crate::Digest;

/// Clips too short to stand alone are joined until they hold this much speech.
const JOINED_S: f64 = 8.0;
/// Clips with less speech than this are left out.
const SCRAP_S: f64 = 0.3;
/// A take is cut to a condition's duration only if it is this much longer.
const CUT_ABOVE: f64 = 1.25;

#[derive(Clone, Debug)]
pub struct Take {
    pub clips: Vec<Clip>,
    /// The part of its one clip that it is, in seconds, if it is a half.
    pub region_s: Option<(f64, f64)>,
    pub speech_s: f64,
    /// Numbered within the speaker.
    pub day: usize,
}

impl Take {
    fn new(clips: &[&Clip], day: usize) -> Self {
        Take { clips: clips.iter().copied().cloned().collect(), region_s: None, speech_s: speech_s(clips), day }
    }

    /// Depends on the sound alone.
    pub fn key(&self) -> Digest {
        Digest::of(&(self.clips.iter().map(|clip| clip.survey.content).collect::<Vec<_>>(), self.region_s))
    }

    /// What of `condition` this take has not reached already.
    pub fn treatment(&self, condition: Condition) -> Condition {
        let voice = condition.voice.filter(|&voice| self.clips[0].disguise() != Some(voice));
        Condition {
            voice,
            extreme: condition.extreme && voice.is_some(),
            line: condition.line.filter(|&line| self.clips.iter().any(|clip| clip.survey.line() < Some(line))),

            speech_s: condition.speech_s.filter(|&speech_s| self.speech_s > CUT_ABOVE * f64::from(speech_s)),
            ..condition
        }
    }

    /// The speech that is left in `condition`.
    pub fn speech_in(&self, condition: Condition) -> f64 {
        self.treatment(condition).speech_s.map_or(self.speech_s, f64::from)
    }
}

fn speech_s(clips: &[&Clip]) -> f64 {
    clips.iter().map(|clip| clip.survey.net_speech_s).sum()
}

/// The takes of one speaker, ordered by content, and a note on each clip with too little speech to be in any.
///
/// Clips share a day if they share a `session` or a file. Otherwise each take is its own day.
pub fn takes(clips: &[&Clip]) -> (Vec<Take>, Vec<String>) {
    let (mut clips, mut unused): (Vec<&Clip>, Vec<&Clip>) =
        clips.iter().partition(|clip| clip.survey.net_speech_s >= SCRAP_S);
    clips.sort_by_key(|clip| clip.survey.content);
    let file = |clip: &Clip| clip.survey.source.sha256;
    let mut days: BTreeMap<Option<String>, Vec<&Clip>> = BTreeMap::new();
    for &clip in &clips {
        let shares_file = clips.iter().filter(|other| file(other) == file(clip)).count() > 1;
        let session = clip.recording.label("session").map(str::to_lowercase);
        days.entry(session.or(shares_file.then(|| file(clip).to_string()))).or_default().push(clip);
    }
    let mut days: Vec<_> = days.into_iter().collect();
    days.sort_by_key(|(_, clips)| clips[0].survey.content);
    let (mut takes, mut day) = (Vec::new(), 0);
    for (name, clips) in days {
        let (long, short): (Vec<&Clip>, Vec<&Clip>) =
            clips.iter().partition(|clip| clip.survey.net_speech_s >= MIN_SPEECH_S);
        let mut groups: Vec<Vec<&Clip>> = long.into_iter().map(|clip| vec![clip]).collect();
        // Two takes make a same-speaker trial, so they come before length.
        let (enough_s, mut open) = ((0.4 * speech_s(&short)).clamp(MIN_SPEECH_S, JOINED_S), Vec::new());
        for clip in short {
            open.push(clip);
            if speech_s(&open) >= enough_s {
                groups.push(std::mem::take(&mut open));
            }
        }
        match groups.last_mut() {
            _ if speech_s(&open) >= MIN_SPEECH_S => groups.push(open),
            Some(last) => last.extend(open),
            None => unused.extend(open),
        }
        for group in groups {
            takes.push(Take::new(&group, day));
            day += usize::from(name.is_none());
        }
        day += 1;
    }
    (takes, unused.iter().map(|clip| format!("{} was left out for too little speech.", clip.recording.id())).collect())
}

/// The two halves of a take, split by speech, if each has enough.
pub fn halve(take: &Take) -> Option<[Take; 2]> {
    let [clip] = &take.clips[..] else { return None };
    let (half_s, mut before_s) = (take.speech_s / 2.0, 0.0);
    let middle_s = clip.survey.spans_s.iter().find_map(|(start_s, end_s)| {
        before_s += end_s - start_s;
        (before_s >= half_s).then_some(end_s - (before_s - half_s))
    })?;
    let half = |region_s| Take { region_s: Some(region_s), speech_s: half_s, ..take.clone() };
    (half_s >= MIN_SPEECH_S).then(|| [(0.0, middle_s), (middle_s, clip.survey.source.reading.duration_s)].map(half))
}
