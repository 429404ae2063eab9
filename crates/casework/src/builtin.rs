//! The generic population and the allowances, which are compiled in. `cargo xtask builtin` makes them.

use unguise_evidence::allowance::{Allowances, Change};
use unguise_systems::System;

pub(crate) const POPULATION: &[u8] = include_bytes!("../builtin/generic.population");

pub fn allowances() -> Allowances {
    serde_json::from_str(include_str!("../builtin/allowances.json")).expect("every comparison in the tests reads it")
}

/// Those for a `system`. An adapted one has its own for a real change of voice, from the speakers that it held out.
/// They share rooms and texts with its training speakers, so that counts only where it is the more cautious.
pub fn allowances_for(system: &System) -> Allowances {
    let usual = allowances();
    let own = system.adaptation.as_ref().and_then(|adaptation| adaptation.assessment.real_voice);
    let Change { loss, spread } = own.filter(|own| own.loss > usual.real_voice.loss).unwrap_or(usual.real_voice);
    Allowances { real_voice: Change { loss: loss.min(1.0), spread: spread.max(usual.real_voice.spread) }, ..usual }
}
