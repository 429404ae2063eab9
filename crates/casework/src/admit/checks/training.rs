//! No suspect may be someone that the system was adapted on.

use unguise_corpus::{Context, Result};
use unguise_report::{Refusal, phrase};

use crate::Method;
use crate::admit::Side;
use crate::trained_on::trained_on;

pub fn check(suspects: &mut [Side], method: &Method, context: &Context) -> Result<()> {
    let known = trained_on(&Vec::from_iter(suspects.iter().map(|side| &side.takes[..])), method.system, context)?;
    for (side, _) in suspects.iter_mut().zip(known).filter(|(_, is_known)| *is_known) {
        let reason = phrase!("refusal-trained-on", name = side.name.as_str());
        side.refusal.get_or_insert(Refusal::new(reason, phrase!("remedy-unadapted")));
    }
    Ok(())
}
