//! Which limits apply to a case's ratios, for the report's first page.

use serde::Serialize;
use unguise_evidence::validation::Evidence;

use crate::{Comparison, Estimator, Findings, Phrases};

/// From this chance of a mismatch on, a report says that the population may not fit.
pub const POOR_FIT: f64 = 0.5;

impl Findings {
    /// Whether the population may not fit the recordings behind one of its ratios.
    pub fn fits_poorly(&self, evidence: &Evidence) -> bool {
        self.estimator == Estimator::Logistic && evidence.mismatch_chance >= POOR_FIT
    }
}

/// The counts are of pairs.
#[derive(Serialize)]
pub struct Limits {
    bounded: usize,
    poor_fit: usize,
    /// Calibrated on simulated disguise.
    simulated: usize,
    /// With a plausible voice that the population cannot speak for.
    unweighed: usize,
    /// Whether some same-speaker trials lie within one day, although the case does not.
    one_day: bool,
    /// Whether any recording was repaired, or left out in whole or in part.
    handled: bool,
    /// The highest share of a generator's clones that got 10 or more when it was left out.
    unseen_clones: Option<f64>,
}

impl Limits {
    pub fn of(findings: &Findings, phrases: &Phrases) -> Self {
        let count =
            |applies: &dyn Fn(&Comparison) -> bool| findings.comparisons.iter().filter(|pair| applies(pair)).count();
        let of_results =
            |applies: &dyn Fn(&Comparison) -> bool| findings.results().into_iter().filter(|pair| applies(pair)).count();
        let is_simulated = |index: usize| findings.calibrations[index].simulated;
        Limits {
            bounded: of_results(&|pair| pair.weighed().is_some_and(|(evidence, _)| evidence.bounded)),
            poor_fit: of_results(&|pair| pair.weighed().is_some_and(|(evidence, _)| findings.fits_poorly(evidence))),
            simulated: count(&|pair| pair.hypotheses().iter().any(|one| one.calibration.is_some_and(is_simulated))),
            unweighed: count(&|pair| pair.hypotheses().iter().any(|one| one.calibration.is_none())),
            unseen_clones: (findings.clones.calibrations.iter())
                .flat_map(|one| &one.spoofed)
                .filter_map(|one| one.unseen_at_least_10)
                .reduce(f64::max),
            one_day: phrases.values().any(|message| message.id == "allowance-days"),
            handled: findings.exhibits().any(|exhibit| !exhibit.notes.is_empty())
                || findings.suspects.iter().any(|suspect| !suspect.notes.is_empty()),
        }
    }
}
