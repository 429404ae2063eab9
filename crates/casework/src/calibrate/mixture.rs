//! The validation of a ratio that is mixed over several voices.
//!
//! The population is put in each of the case's likely voices. Each trial is then screened itself, weighed under those of
//! the case's voices that it finds plausible, and mixed by its own probabilities. So the figures and the bounds are
//! those of the ratio that is reported, with all the errors of screening in them.

use unguise_corpus::Result;
use unguise_evidence::LogLr;
use unguise_evidence::validation::{Judged, Limits, Observation, Performance, Validation, Variant, Variants};
use unguise_report::{Calibrated, Share};

use super::cell::{Calibration, failure};
use crate::Sides;
use crate::reference::{CellId, Mixture, Reference, Unit, trials, units};

pub struct ValidatedMixture {
    pub limits: Limits,
    pub facts: Calibrated,
}

/// One of a mixture's calibrations, as the units of one true voice meet it.
pub struct Host<'a> {
    pub calibration: &'a Calibration,
    /// For each unit that is weighed under it, its row or column there and the probability of its voice.
    seats: Sides<Vec<Option<(usize, f64)>>>,
}

impl<'a> Host<'a> {
    /// Each of the `mixture`'s calibrations, for the `units` of the cell that is the `truth`.
    pub fn all(
        mixture: &Mixture,
        truth: CellId,
        units: &Sides<Vec<Unit>>,
        calibrations: &'a [Calibration],
        reference: &Reference,
    ) -> Vec<Self> {
        let host = |cell: CellId| {
            let calibration = &calibrations[reference.find(cell)];
            let seats = Sides::from_fn(|role| {
                let is_in_doubt = mixture.0.iter().any(|part| part.cell.settings[role] != truth.settings[role]);
                let probability = |unit: &Unit| {
                    if is_in_doubt { reference.probability(unit, cell.settings[role].voice.disguise) } else { 1.0 }
                };
                // A trial that screening finds in none of the voices stays in its own.
                let seat =
                    |unit: &Unit| Some((*calibration.places[role].get(&unit.id())?, probability(unit).max(1e-9)));
                units[role].iter().map(seat).collect()
            });
            Host { calibration, seats }
        };
        mixture.0.iter().map(|part| host(part.cell)).collect()
    }

    /// The probability of its voices for a trial, and what is observed under them.
    pub fn observe(&self, pair: Sides<usize>) -> Option<(f64, Observation)> {
        let (row, questioned) = self.seats.questioned[pair.questioned]?;
        let (column, known) = self.seats.known[pair.known]?;
        Some((questioned * known, self.calibration.observations.at(Sides { questioned: row, known: column })))
    }

    /// The probability of its voices for a trial, and the trial's ratio under them.
    fn weigh(&self, pair: Sides<usize>, variant: &Variant, max_atypicality: f64) -> Option<(f64, LogLr)> {
        let (probability, observation) = self.observe(pair)?;
        let is_typical = observation.atypicality <= max_atypicality;
        let validated = &self.calibration.validated;
        Some((probability, if is_typical { validated.of_trial(variant, observation) } else { LogLr::NEUTRAL }))
    }
}

/// The mixed ratios of the trials that are truly in the voices of one cell, with this `share` of their weight.
fn judge(
    truth: CellId,
    share: f64,
    mixture: &Mixture,
    calibrations: &[Calibration],
    reference: &Reference,
) -> Vec<Judged> {
    let method = reference.method;
    let units = units(truth, method);
    let hosts = Host::all(mixture, truth, &units, calibrations, reference);
    let (trials, pairs) = trials(units.map(Vec::as_slice), truth.same_day, method.population);
    let mut parts = Vec::new();
    let mix = |variant: &Variant| {
        parts.clear();
        parts.extend(
            hosts.iter().filter_map(|host| host.weigh(pairs[variant.index], variant, method.policy.max_atypicality)),
        );
        let total: f64 = parts.iter().map(|part| part.0).sum();
        let ratio = LogLr::mixture(parts.iter().map(|&(probability, ratio)| (probability / total, ratio)));
        Judged { trial: variant.trial, weight: share * variant.weight, ratio }
    };
    Variants::of(&trials, &method.allowances, calibrations[reference.find(truth)].real_share)
        .all
        .iter()
        .map(mix)
        .collect()
}

impl ValidatedMixture {
    pub fn of(mixture: &Mixture, calibrations: &[Calibration], reference: &Reference) -> Result<Self> {
        let judged = mixture.truths().flat_map(|(truth, share)| judge(truth, share, mixture, calibrations, reference));
        let (performance, limits) =
            Performance::of(judged.collect(), |ratio| ratio).map_err(|cause| failure(cause, reference.method))?;
        let share = |cell| mixture.truths().find(|truth| truth.0 == cell).map_or(0.0, |truth| truth.1);
        let shares = Vec::from_iter(
            mixture.0.iter().map(|part| Share { calibration: reference.find(part.cell), share: share(part.cell) }),
        );
        let leading = calibrations[shares[0].calibration].facts.clone();
        let facts = Calibrated {
            simulated: shares.iter().any(|one| calibrations[one.calibration].facts.simulated),
            allowances: Vec::new(),
            mixture: shares,
            validation: Validation { performance, ..leading.validation },
            ..leading
        };
        Ok(ValidatedMixture { limits, facts })
    }
}
