//! The calibration of a pooled score.

use unguise_corpus::Result;
use unguise_evidence::validation::{Priors, Validated, Variants};

use super::trials;
use crate::Sides;
use crate::calibrate::{Calibration, failure};
use crate::reference::{Mixture, suppositions};
use crate::weigh::Weighing;

/// The cells of each call of a series, in order. Series with the same plan share a calibration.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Plan(Vec<Mixture>);

/// How far a cell's calibration sets the two classes apart, which is what it adds to a pooled score.
fn separation(cell: &Calibration) -> f64 {
    let validation = &cell.validated.validation;
    (validation.calibration.slope * (validation.scores.same.mean - validation.scores.different.mean))
        .max(f64::MIN_POSITIVE)
}

impl Plan {
    /// Each of the `pairs` must have been weighed.
    pub fn of(pairs: impl Iterator<Item = Sides<usize>>, weighing: &Weighing) -> Self {
        let policy = &weighing.reference.method.policy;
        let cells = |pair| {
            let suppositions = suppositions(weighing.described(pair), policy);
            Mixture::of(&suppositions, policy)
                .or_else(|| suppositions.iter().find_map(|one| one.cell).map(Mixture::only))
        };
        let mut calls = Vec::from_iter(pairs.filter_map(cells));
        calls.sort();
        Plan(calls)
    }

    /// What is allowed for in the cells is allowed for in the series, each by its cell's share of the pooled score.
    pub fn validated(&self, weighing: &Weighing) -> Result<Validated> {
        let method = weighing.reference.method;
        let cells = Vec::from_iter(self.0.iter().flat_map(Mixture::truths).map(|(cell, share)| {
            let cell = &weighing.calibrations.cells[weighing.reference.find(cell)];
            (cell, share * separation(cell))
        }));
        let total: f64 = cells.iter().map(|(_, weight)| weight).sum();
        let mean = |chance: fn(&Calibration) -> f64| -> f64 {
            cells.iter().map(|(cell, weight)| weight / total * chance(cell)).sum()
        };
        // A change of voice that no trial stands for empties the evidence only if it can be in every call.
        let unknown_change = |call: &Mixture| -> f64 {
            let of_cell = |cell| weighing.calibrations.cells[weighing.reference.find(cell)].validated.priors();
            call.truths().map(|(cell, share)| share * of_cell(cell).unknown_change).sum()
        };
        let priors = Priors {
            mismatch: mean(|cell| cell.validated.priors().mismatch),
            unknown_change: self.0.iter().map(unknown_change).fold(1.0, f64::min),
            ..cells[0].0.validated.priors()
        };
        let (trials, observations) = trials::pooled(&self.0, weighing);
        let variants = Variants::of(&trials, &method.allowances, mean(|cell| cell.real_share));
        Validated::new(&variants, &observations, &method.allowances.mismatch, priors)
            .map_err(|cause| failure(cause, method))
    }
}
