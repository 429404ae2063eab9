//! What is compiled in. `cargo xtask builtin` makes all four files.

use std::sync::OnceLock;

use unguise_evidence::allowance::Allowances;

use crate::screening::Screener;
use crate::{Population, Result, System};

pub const NAME: &str = "builtin";

/// It is unpacked once, since scoring and screening both use it.
pub fn system() -> Result<System> {
    static UNPACKED: OnceLock<System> = OnceLock::new();
    if let Some(system) = UNPACKED.get() {
        return Ok(system.clone());
    }
    let system = System::from_bytes(NAME, include_bytes!("../builtin/builtin.system").into())?;
    Ok(UNPACKED.get_or_init(|| system).clone())
}

/// The generic population, as the built-in system represents it in every condition.
pub fn population() -> Result<Population> {
    Population::decode_generic(include_bytes!("../builtin/generic.population"))
}

pub fn screener() -> Result<Screener> {
    Screener::decode(include_bytes!("../builtin/screening.model"), system()?)
}

pub fn allowances() -> Allowances {
    serde_json::from_str(include_str!("../builtin/allowances.json")).expect("every comparison in the tests reads it")
}
