//! Finds the clips that hold the same utterance as another: the same file, or a cut or recoded copy of it.

use std::collections::{BTreeSet, HashMap};

use rayon::prelude::*;
use unguise_features::FingerprintIndex;
use unguise_report::{Phrase, phrase};

use crate::{Clip, Digest, Recording, Result};

pub struct Copies<'a> {
    index: FingerprintIndex<'a>,
    /// Catches identical sounds that are too short for a fingerprint.
    identical: HashMap<Digest, Vec<usize>>,
}

impl<'a> Copies<'a> {
    pub fn among(clips: impl IntoIterator<Item = &'a Clip> + Clone) -> Self {
        let mut identical: HashMap<Digest, Vec<usize>> = HashMap::new();
        for (index, clip) in clips.clone().into_iter().enumerate().filter(|(_, clip)| clip.survey.net_speech_s > 0.0) {
            identical.entry(clip.survey.content).or_default().push(index);
        }
        Copies { index: FingerprintIndex::new(clips.into_iter().map(|clip| &clip.survey.fingerprint)), identical }
    }

    /// The indexes of the copies of `clip`, lowest first.
    pub fn of(&self, clip: &Clip) -> Vec<usize> {
        let mut found = self.index.copies_of(&clip.survey.fingerprint);
        found.extend(self.identical.get(&clip.survey.content).into_iter().flatten());
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// Orders the `clips` by their content, the longest first, and gives each two that hold the same utterance, in order.
pub fn copy_pairs(clips: &mut [Clip]) -> BTreeSet<[usize; 2]> {
    clips.sort_by_cached_key(|clip| {
        (std::cmp::Reverse(clip.survey.net_speech_s.to_bits()), clip.survey.content, clip.recording.id())
    });
    let copies = Copies::among(&*clips);
    let found: Vec<Vec<usize>> = clips.par_iter().map(|clip| copies.of(clip)).collect();
    // A search is not quite symmetric, so a find in either direction counts.
    let pairs = found.iter().enumerate().flat_map(|(a, others)| others.iter().map(move |&b| [a.min(b), a.max(b)]));
    pairs.filter(|[a, b]| a != b).collect()
}

/// The clips in an order set by their content, less the shorter of any two copies, and a note on each one left out.
/// Copies that are said to be of different speakers are an error.
pub fn without_copies(
    mut clips: Vec<Clip>,
    speaker: impl Fn(&Recording) -> String,
) -> Result<(Vec<Clip>, Vec<Phrase>)> {
    if clips.len() == 1 {
        return Ok((clips, Vec::new()));
    }
    let mut originals = vec![None; clips.len()];
    for [first, second] in copy_pairs(&mut clips) {
        let (original, copy) = (&clips[first].recording, &clips[second].recording);
        if speaker(original) != speaker(copy) {
            return Err(copy.error(format!(
                "holds the same speech as \"{}\", which is listed as another speaker\n  remove one of them",
                original.id()
            )));
        }
        originals[second].get_or_insert(phrase!("note-copy", name = copy.id(), original = original.id()));
    }
    let kept = clips.into_iter().zip(&originals).filter(|(_, note)| note.is_none()).map(|(clip, _)| clip).collect();
    Ok((kept, originals.into_iter().flatten().collect()))
}
