//! Step 5: each pair's score under each plausible voice to a finding.

mod pair;
mod sensitivity;

use rayon::prelude::*;
use unguise_corpus::{Context, Result};
use unguise_evidence::VerbalScale;
use unguise_report::{Comparison, Outcome};

use crate::calibrate::Calibrations;
use crate::describe::Described;
use crate::reference::Reference;
use crate::{Checks, Sides};
pub use pair::Weighing;

/// Every pair, row by row.
pub fn weigh(
    sides: &Sides<Vec<Described>>,
    reference: &Reference,
    calibrations: &Calibrations,
    checks: Checks,
    scale: &VerbalScale,
    context: &Context,
) -> Result<Vec<Comparison>> {
    let method = reference.method;
    let weighing = Weighing { sides, reference, calibrations, scale };
    let admitted = sides.map(|sides| Vec::from_iter(sides.iter().map(|described| &described.side)));
    let refusal = checks.of_pairs(&admitted);
    let compare = |place: usize| {
        let pair = Sides { questioned: place / sides.known.len(), known: place % sides.known.len() };
        let outcome = refusal(pair).map_or_else(|| weighing.outcome(pair), |refusal| Outcome::Refused { refusal });
        Comparison { questioned: pair.questioned, suspect: pair.known, outcome, ratios: None, sensitivity: None }
    };
    let mut comparisons: Vec<Comparison> =
        (0..sides.questioned.len() * sides.known.len()).into_par_iter().map(compare).collect();
    if comparisons.len() <= method.policy.sensitivity_pairs {
        sensitivity::add(&mut comparisons, &weighing, context)?;
    }
    Ok(comparisons)
}
