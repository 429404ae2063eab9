//! What is compiled in. `cargo xtask builtin` makes all four files.

use unguise_evidence::allowance::Allowances;

use crate::screening::Screener;
use crate::{Population, Result, System};

pub const NAME: &str = "builtin";

pub fn system() -> Result<System> {
    System::decode(NAME, include_bytes!("../builtin/builtin.system"))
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
