//! There must be enough speech, which music, crowds and repeats are not.

use unguise_corpus::{Clip, Context, Result};
use unguise_report::{Argument, Phrase, Refusal, phrase};

use crate::Method;
use crate::admit::Side;

pub fn check(side: &mut Side, method: &Method, _: &Context) -> Result<Option<Refusal>> {
    let speech_s: f64 = side.clips.iter().map(|clip| clip.survey.net_speech_s).sum();
    if speech_s > 0.0 && !side.takes.is_empty() {
        return Ok(None);
    }
    let role = side.role.name();
    let needed_s = method.policy.min_speech_s;
    let seconds = Argument::fixed(speech_s, 2);
    let Refusal { reason, remedy } = if speech_s == 0.0 {
        Refusal::new(phrase!("refusal-no-speech", side = role), phrase!("remedy-check-file"))
    } else if speech_s < needed_s {
        Refusal::new(
            phrase!("refusal-short", side = role, seconds = seconds, needed = needed_s),
            phrase!("remedy-longer"),
        )
    } else {
        let reason = phrase!("refusal-short-sessions", side = role, seconds = seconds, needed = needed_s);
        Refusal::new(reason, phrase!("remedy-longer"))
    };
    let left_out = side.clips.iter().flat_map(Clip::exclusion_notes).take(3);
    let with_note = |reason: Phrase, note: Phrase| phrase!("joined", first = reason, second = note);
    Ok(Some(Refusal::new(left_out.fold(reason, with_note), remedy)))
}
