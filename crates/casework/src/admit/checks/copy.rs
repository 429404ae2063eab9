//! No speech of the case may be in the population.

use unguise_corpus::{Context, Result};
use unguise_report::{Refusal, phrase};

use crate::Method;
use crate::admit::Side;

pub fn check(side: &mut Side, method: &Method, context: &Context) -> Result<Option<Refusal>> {
    Ok(side.clips.iter().find_map(|clip| {
        let copy = method.population.clips()[*method.in_population.of(clip).first()?].recording.id();
        // A refusal goes into the report, which names no volunteer.
        context.monitor.note(&format!("{} holds the same speech as {copy} of the population", clip.recording.id()));
        let reason = phrase!("refusal-in-population", name = clip.recording.id());
        Some(Refusal::new(reason, phrase!("remedy-filter-speaker")))
    }))
}
