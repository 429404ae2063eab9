//! What can be wrong with a file, whoever speaks in it.

use unguise_corpus::recording::speaker_of;
use unguise_corpus::{Clip, Context, Error, Recording, Result, copy_pairs};
use unguise_systems::System;

use super::{Fault, Finding, Name};
use crate::Policy;

/// The clips of the recordings that can be read.
pub fn readable(
    recordings: &[Recording],
    system: &System,
    findings: &mut Vec<Finding>,
    context: &Context,
) -> Result<Vec<Clip>> {
    let read = context.map("reading", recordings, |recording| Ok(Clip::of(recording, &system.detector, context)))?;
    let mut clips = Vec::new();
    for (recording, clip) in recordings.iter().zip(read) {
        match clip {
            Ok(clip) => clips.push(clip),
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(cause) => findings.push(Finding::new(Fault::Unreadable { cause: cause.to_string() }, [recording])),
        }
    }
    Ok(clips)
}

/// The `clips` with each utterance once. One that is listed under two names is left out of both.
pub fn distinct(mut clips: Vec<Clip>, findings: &mut Vec<Finding>) -> Vec<Clip> {
    let pairs = copy_pairs(&mut clips);
    let mut is_copy = vec![false; clips.len()];
    let mut is_disputed = vec![false; clips.len()];
    for [original, copy] in pairs {
        let recordings = [original, copy].map(|index| &clips[index].recording);
        if !std::mem::replace(&mut is_copy[copy], true) {
            findings.push(Finding::new(Fault::Copy, recordings));
        }
        let are_named = recordings.iter().all(|recording| recording.label("speaker").is_some());
        is_disputed[original] |= are_named && speaker_of(recordings[0]) != speaker_of(recordings[1]);
    }
    let kept = clips.into_iter().enumerate().filter(|&(index, _)| !is_copy[index] && !is_disputed[index]);
    kept.map(|(_, clip)| clip).collect()
}

/// Where most files are single sentences, which a population joins, only those that it could not use are too short.
pub fn too_short(names: &[Name], policy: &Policy) -> Vec<Finding> {
    let clips = names.iter().flat_map(|name| &name.clips);
    let is_short = |clip: &Clip| clip.survey.net_speech_s < policy.min_speech_s;
    let is_usual = 2 * clips.clone().filter(|clip| is_short(clip)).count() > clips.count();
    let mut findings = Vec::new();
    for name in names {
        let takes = name.person.iter().flat_map(|person| person.takes.iter().chain(&person.disguised));
        let used = std::collections::HashSet::<_>::from_iter(
            takes.flat_map(|take| &take.clips).map(|clip| clip.survey.content),
        );
        let short =
            name.clips.iter().filter(|clip| is_short(clip) && !(is_usual && used.contains(&clip.survey.content)));
        findings.extend(
            short.map(|clip| {
                Finding::new(Fault::LittleSpeech { speech_s: clip.survey.net_speech_s }, [&clip.recording])
            }),
        );
    }
    findings
}
