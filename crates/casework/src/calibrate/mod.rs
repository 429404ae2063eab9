//! Step 4: trials to validated calibrations, which are the only way from a score to a likelihood ratio.

mod allowances;
mod cell;
mod mixture;

use unguise_corpus::{Context, Result};
use unguise_report::Calibrated;

use crate::reference::Reference;
pub use cell::{Calibration, failure};
pub use mixture::{Host, ValidatedMixture};

/// One for each of a reference's cells, and for each of its mixtures.
pub struct Calibrations {
    pub cells: Vec<Calibration>,
    pub mixtures: Vec<ValidatedMixture>,
}

impl Calibrations {
    /// The cells', then the mixtures'.
    pub fn into_facts(self) -> Vec<Calibrated> {
        self.cells
            .into_iter()
            .map(|cell| cell.facts)
            .chain(self.mixtures.into_iter().map(|mixture| mixture.facts))
            .collect()
    }
}

pub fn calibrate(reference: &Reference, context: &Context) -> Result<Calibrations> {
    let cells = context.map("calibrating", &reference.cells, |cell| Calibration::of(cell, reference))?;
    let mixtures =
        context.map("validating", &reference.mixtures, |mixture| ValidatedMixture::of(mixture, &cells, reference))?;
    Ok(Calibrations { cells, mixtures })
}
