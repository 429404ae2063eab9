//! Groups one speaker's clips into takes, by session.

use std::collections::BTreeMap;

use unguise_report::{Phrase, phrase};

use crate::{Clip, Digest};

/// How clips are joined into takes. All but the share are seconds of speech.
#[derive(Clone, Copy, Debug)]
pub struct Joining {
    /// The least that a take holds.
    pub min_speech_s: f64,
    /// Clips too short to stand alone are joined until they hold this much, or this share of all such clips.
    pub joined_s: f64,
    pub joined_share: f64,
    /// Clips with less than this are left out.
    pub scrap_s: f64,
}

#[derive(Clone, Debug)]
pub struct Take {
    pub clips: Vec<Clip>,
    /// The part of its one clip that it is, in seconds, if it is a half.
    pub region_s: Option<(f64, f64)>,
    pub speech_s: f64,
    /// The day that it is declared to be from.
    pub session: Option<String>,
    /// Depends on the sound alone.
    pub key: Digest,
}

fn key<'a>(clips: impl Iterator<Item = &'a Clip>, region_s: Option<(f64, f64)>) -> Digest {
    Digest::of(&(Vec::from_iter(clips.map(|clip| clip.survey.content)), region_s))
}

impl Take {
    fn new(clips: &[&Clip]) -> Self {
        let key = key(clips.iter().copied(), None);
        let session = clips[0].recording.declared("session");
        Take {
            clips: clips.iter().copied().cloned().collect(),
            region_s: None,
            speech_s: speech_s(clips),
            session,
            key,
        }
    }

    /// Whether it and another are declared to be from different days.
    pub fn is_apart_from(&self, other: &Take) -> bool {
        self.session.is_some() && other.session.is_some() && self.session != other.session
    }

    /// Its two halves, split by speech, if each has `min_speech_s`.
    pub fn halves(&self, min_speech_s: f64) -> Option<[Take; 2]> {
        let [clip] = &self.clips[..] else { return None };
        let half_s = self.speech_s / 2.0;
        let mut before_s = 0.0;
        let middle_s = clip.survey.spans_s.iter().find_map(|(start_s, end_s)| {
            before_s += end_s - start_s;
            (before_s >= half_s).then_some(end_s - (before_s - half_s))
        })?;
        let half = |region_s| Take {
            region_s: Some(region_s),
            speech_s: half_s,
            key: key(self.clips.iter(), Some(region_s)),
            ..self.clone()
        };
        (half_s >= min_speech_s).then(|| [(0.0, middle_s), (middle_s, clip.survey.source.reading.duration_s)].map(half))
    }
}

fn speech_s(clips: &[&Clip]) -> f64 {
    clips.iter().map(|clip| clip.survey.net_speech_s).sum()
}

/// The takes of one speaker, ordered by content, and a note on each clip with too little speech to be in any.
///
/// The takes of one `session` come together, and so do those with none.
pub fn takes(clips: &[&Clip], joining: &Joining) -> (Vec<Take>, Vec<Phrase>) {
    let Joining { min_speech_s, joined_s, joined_share, scrap_s } = *joining;
    let (mut clips, mut unused): (Vec<&Clip>, Vec<&Clip>) =
        clips.iter().partition(|clip| clip.survey.net_speech_s >= scrap_s);
    clips.sort_by_key(|clip| clip.survey.content);
    let mut days: BTreeMap<Option<String>, Vec<&Clip>> = BTreeMap::new();
    clips.iter().for_each(|&clip| days.entry(clip.recording.declared("session")).or_default().push(clip));
    let mut days: Vec<_> = days.into_iter().collect();
    days.sort_by_key(|(_, clips)| clips[0].survey.content);
    let mut takes = Vec::new();
    for (_, clips) in days {
        let (long, short): (Vec<&Clip>, Vec<&Clip>) =
            clips.iter().partition(|clip| clip.survey.net_speech_s >= min_speech_s);
        let mut groups: Vec<Vec<&Clip>> = long.into_iter().map(|clip| vec![clip]).collect();
        // Two takes make a same-speaker trial, so they come before length.
        let enough_s = (joined_share * speech_s(&short)).clamp(min_speech_s, joined_s);
        let mut open = Vec::new();
        for clip in short {
            open.push(clip);
            if speech_s(&open) >= enough_s {
                groups.push(std::mem::take(&mut open));
            }
        }
        match groups.last_mut() {
            _ if speech_s(&open) >= min_speech_s => groups.push(open),
            Some(last) => last.extend(open),
            None => unused.extend(open),
        }
        takes.extend(groups.iter().map(|group| Take::new(group)));
    }
    (takes, unused.iter().map(|clip| phrase!("note-scrap", name = clip.recording.id())).collect())
}
