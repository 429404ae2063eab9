//! The long-term measures of one speaker's clips, through the cache.

use unguise_features::{Detector, LongTerm, LongTermSums};

use crate::cache::Entry;
use crate::{Clip, Context, Result};

/// However many clips there are, each that is used gives this much speech, if it has it.
const LEAST_S: f64 = 20.0;

/// The time by which a clip has had so much speech.
fn end_of(clip: &Clip, mut speech_s: f64) -> f64 {
    let reaches = |&(start_s, end_s): &(f64, f64)| {
        speech_s -= end_s - start_s;
        (speech_s <= 0.0).then_some(end_s + speech_s)
    };
    clip.survey.spans_s.iter().find_map(reaches).unwrap_or(clip.survey.source.reading.duration_s)
}

fn measure(clips: &[&Clip], mut left_s: f64, detector: &Detector, context: &Context) -> Result<Option<LongTerm>> {
    let mut sums = LongTermSums::default();
    for (index, clip) in clips.iter().enumerate() {
        let share_s = (left_s / (clips.len() - index) as f64).max(LEAST_S).min(left_s);
        left_s -= share_s.min(clip.survey.net_speech_s);
        let Some(start) = clip.kept(Some((0.0, end_of(clip, share_s)))).filter(|_| share_s > 1.0) else { continue };
        let range_hz = start.f0_range_hz()?;
        start.stream(context, |piece| {
            sums.add(&detector.mark(piece), &range_hz);
            Ok(true)
        })?;
        clip.check_unchanged(context)?;
    }
    Ok(sums.finish())
}

/// Of at most `speech_s` of the speech of some `clips`, taken from the start of each. Their order does not matter.
pub fn long_term<'a>(
    clips: impl Iterator<Item = &'a Clip>,
    speech_s: f64,
    detector: &Detector,
    context: &Context,
) -> Result<Option<LongTerm>> {
    let mut clips = Vec::from_iter(clips.filter(|clip| clip.recording.is_audio()));
    clips.sort_by_key(|clip| clip.survey.content);
    clips.dedup_by_key(|clip| clip.survey.content);
    if clips.is_empty() {
        return Ok(None);
    }
    let sound = |clip: &&Clip| Ok((clip.survey.content, clip.recording.f0_range_hz()?));
    let sounds = clips.iter().map(sound).collect::<Result<Vec<_>>>()?;
    Entry::new(context, "voices", &("long-term", sounds, speech_s, detector))
        .or_make(|| measure(&clips, speech_s, detector, context))
}
