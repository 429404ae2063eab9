//! The two sides must be different utterances.

use rayon::prelude::*;
use unguise_corpus::{Clip, Copies};
use unguise_report::{Refusal, phrase};

use super::PairRefusal;
use crate::Sides;
use crate::admit::Side;

pub fn check<'a>(sides: &'a Sides<Vec<&'a Side>>) -> PairRefusal<'a> {
    let in_questioned = Copies::among(sides.questioned.iter().map(|side| &side.clips[0]));
    // For each suspect, each recording with a questioned one that holds the same speech.
    let of_suspect = |side: &&'a Side| {
        Vec::from_iter(
            side.clips.iter().flat_map(|clip| in_questioned.of(clip).into_iter().map(move |row| (clip, row))),
        )
    };
    let copies: Vec<Vec<(&Clip, usize)>> = sides.known.par_iter().map(of_suspect).collect();
    Box::new(move |pair| {
        let (clip, _) = copies[pair.known].iter().find(|(_, row)| *row == pair.questioned)?;
        let reason = phrase!("refusal-same-speech", name = clip.recording.id());
        Some(Refusal::new(reason, phrase!("remedy-other-utterances")))
    })
}
