//! A recording must hold one speaker, unless the examiner has marked the speaker off or vouches for it.
//!
//! Only what is clearly two people is refused. Two voices that may be one person's are never mixed: the main one is
//! compared alone.

use unguise_corpus::{Clip, Context, Result};
use unguise_report::{Argument, Refusal, phrase};
use unguise_systems::second_voice::{Split, Verdict};

use crate::Method;
use crate::admit::Side;

pub fn check(side: &mut Side, method: &Method, context: &Context) -> Result<Option<Refusal>> {
    let remedy = || phrase!("remedy-mark-speaker");
    let mut refusal = None;
    let mut clips = side.clips.clone();
    for (clip, exhibit) in clips.iter_mut().zip(&mut side.exhibits) {
        let Some((split, verdict)) = Split::found(clip, &method.screener, context)? else { continue };
        let seconds = split.other.speech_s;
        exhibit.second_voice_s = Some(seconds);
        if side.one_speaker || clip.recording.has_regions() {
            continue;
        }
        if verdict == Verdict::TwoPeople {
            let reason =
                phrase!("refusal-second-voice", name = exhibit.id.as_str(), seconds = Argument::fixed(seconds, 0));
            refusal.get_or_insert(Refusal::new(reason, remedy()));
        } else if let Some(main) = split.main.recording(clip) {
            let main = Clip::of(&main, &method.system.detector, context)?;
            if main.survey.net_speech_s < method.policy.min_speech_s {
                let reason = phrase!("refusal-two-voices", name = exhibit.id.as_str());
                refusal.get_or_insert(Refusal::new(reason, remedy()));
            }
            exhibit.net_speech_s = main.survey.net_speech_s;
            exhibit.speech_s = main.exhibit().speech_s;
            exhibit.notes.push(phrase!("note-other-voice", seconds = Argument::fixed(seconds, 0)));
            *clip = main;
        }
    }
    if clips.iter().zip(&side.clips).any(|(now, before)| now.survey.content != before.survey.content) {
        let Side { clips, takes, notes, .. } = Side::new(side.role, &side.name, clips, &method.policy)?;
        *side = Side { clips, takes, notes, ..side.clone() };
    }
    Ok(refusal)
}
