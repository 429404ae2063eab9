//! Finds the people that the system was adapted on. It tells them apart better than others, so a validation on them
//! would flatter it, and a validation on others does not speak for them.

use unguise_corpus::{Context, Result, Take};
use unguise_systems::System;

use crate::likeness::Hearing;

/// For each of some `people`, given by their takes, whether the system knows their speech or their voice.
pub fn trained_on(people: &[&[Take]], system: &System, context: &Context) -> Result<Vec<bool>> {
    let Some(heard) = &system.heard else { return Ok(vec![false; people.len()]) };
    let member = system.only_member()?;
    let hearing = Hearing::untreated(people.iter().copied(), member, &system.detector, context)?;
    let people = Vec::from_iter(people.iter().zip(hearing.people()));
    let speech = heard.index();
    context.map("looking for training speakers", &people, |(takes, own)| {
        let mut clips = takes.iter().flat_map(|take| &take.clips);
        let knows_voice = !own.is_empty() && heard.knows_voice(&member.engine.enrol(own).0);
        Ok(knows_voice || clips.any(|clip| !speech.copies_of(&clip.survey.fingerprint).is_empty()))
    })
}
