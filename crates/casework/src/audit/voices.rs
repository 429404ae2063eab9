//! Names and voices that do not go together.

use unguise_corpus::{Context, Recording, Result};
use unguise_evidence::allowance::Change;
use unguise_systems::System;

use super::{Fault, Finding, Name, in_order};
use crate::likeness::{Hearing, Likeness};
use crate::{Policy, builtin};

/// Fewer names with two takes give no quartiles of how one voice varies.
const MIN_NAMES: usize = 8;

fn is_halved(name: &Name) -> bool {
    name.takes()[0].region_s.is_some()
}

/// The findings on a `name` whose takes have these `voices`, the largest first.
fn divided(name: &Name, voices: &[Vec<usize>]) -> Vec<Finding> {
    let recordings = |voice: &Vec<usize>| -> Vec<&Recording> {
        voice.iter().flat_map(|&take| &name.takes()[take].clips).map(|clip| &clip.recording).collect()
    };
    let (strays, people): (Vec<_>, Vec<_>) = voices.iter().partition(|voice| voice.len() == 1 && voices[0].len() > 1);
    let mut findings = Vec::from_iter(strays.into_iter().map(|stray| Finding::new(Fault::Stray, recordings(stray))));
    if people.len() > 1 {
        let people = Vec::from_iter(people.into_iter().map(recordings));
        let voices = people.iter().map(|own| in_order(own.iter().map(|recording| recording.id()))).collect();
        findings.push(Finding::new(Fault::TwoPeople { voices }, people.concat()));
    }
    findings
}

pub fn check(names: &[Name], system: &System, policy: &Policy, context: &Context) -> Result<Vec<Finding>> {
    let names = Vec::from_iter(names.iter().filter(|name| name.person.is_some()));
    let shown = names.iter().filter(|name| name.takes().len() > 1).count();
    if shown < MIN_NAMES {
        let note = format!("The voices were not compared: that takes {MIN_NAMES} speakers with 6 s of speech each");
        context.monitor.note(&format!("{note}, and there are {shown}."));
        return Ok(Vec::new());
    }
    let member = &system.members[0];
    let hearing = Hearing::untreated(names.iter().map(|name| name.takes()), member, &system.detector, context)?;
    let likeness = Likeness::among(hearing.people(), member, policy);
    // The halves of one file are more alike than two files are.
    let halved = names.iter().filter(|name| is_halved(name)).count();
    let change = if 2 * halved > shown { builtin::allowances().same_recording } else { Change::default() };
    let of_name = |&person: &usize| {
        let odds = policy.stray_odds(names[person].takes().len());
        Ok(divided(names[person], &likeness.voices(likeness.within(person), change, odds)))
    };
    let several = Vec::from_iter((0..names.len()).filter(|&person| !is_halved(names[person])));
    let mut findings = context.map("comparing voices", &several, of_name)?.concat();
    for group in likeness.doubles(change, context)? {
        findings.push(Finding::new(Fault::TwoNames, group.iter().flat_map(|&person| names[person].recordings())));
    }
    Ok(findings)
}
