//! The quantities that evidence is made of.

use std::f64::consts::LN_10;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// How alike two recordings are, on a scale that means nothing until it is calibrated.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Score(pub f64);

/// A log likelihood ratio. Only this crate's calibrations make one; files hold it in base 10.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct LogLr(pub(crate) f64);

impl LogLr {
    /// The LR of 1, which supports neither proposition.
    pub const NEUTRAL: LogLr = LogLr(0.0);

    pub fn log10(self) -> f64 {
        self.0
    }

    #[inline]
    pub fn ln(self) -> f64 {
        self.0 * LN_10
    }

    /// The mean of some ratios, each with its probability.
    pub fn mixture(parts: impl Iterator<Item = (f64, LogLr)> + Clone) -> LogLr {
        let largest = parts.clone().map(|part| part.1.0).fold(f64::MIN, f64::max);
        LogLr(
            largest
                + parts
                    .map(|(probability, ratio)| probability * ((ratio.0 - largest) * LN_10).exp())
                    .sum::<f64>()
                    .log10(),
        )
    }

    /// The one nearer to neutral, or neutral if they disagree in direction.
    pub fn weaker(self, other: LogLr) -> LogLr {
        LogLr(self.0.clamp(other.0.min(0.0), other.0.max(0.0)) + 0.0)
    }
}

/// The ratio to two significant figures, as `230` or `1/45`.
impl std::fmt::Display for LogLr {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let unit = 10f64.powf(self.0.abs().floor() - 1.0);
        // Rounding toward 1 never overstates the evidence, nor carries it into a stronger verbal grade.
        let ratio = (10f64.powf(self.0.abs()) / unit + 1e-9).floor() * unit;
        let digits = format!("{ratio:.1}");
        let digits = digits.trim_end_matches(".0");
        write!(formatter, "{}{digits}", if self.0 < 0.0 && digits != "1" { "1/" } else { "" })
    }
}

/// A value that counts `weight` times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weighted {
    pub value: f64,
    pub weight: f64,
}

impl From<f64> for Weighted {
    #[inline]
    fn from(value: f64) -> Self {
        Weighted { value, weight: 1.0 }
    }
}

/// One thing for each of the two kinds of trial.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Classes<T> {
    pub same: T,
    pub different: T,
}

impl<T> Classes<T> {
    pub fn of_mut(&mut self, same: bool) -> &mut T {
        if same { &mut self.same } else { &mut self.different }
    }

    pub fn map<U>(&self, mut f: impl FnMut(&T) -> U) -> Classes<U> {
        Classes { same: f(&self.same), different: f(&self.different) }
    }
}

impl Classes<Vec<Weighted>> {
    pub fn weights(&self) -> Classes<f64> {
        self.map(|values| values.iter().map(|value| value.weight).sum())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Weighted> + Clone {
        self.same.iter().chain(&self.different)
    }

    /// Sorts each class, lowest first.
    pub fn sort(&mut self) {
        let order = |a: &Weighted, b: &Weighted| a.value.total_cmp(&b.value).then(a.weight.total_cmp(&b.weight));
        for values in [&mut self.same, &mut self.different] {
            if !values.is_sorted_by(|a, b| order(a, b).is_le()) {
                values.par_sort_unstable_by(order);
            }
        }
    }

    /// Fails unless both kinds are present and every value is a number.
    pub fn check(&self) -> Result<()> {
        let weights = self.weights();
        match (weights.same > 0.0, weights.different > 0.0) {
            (false, _) => Err(Error::OneSided("same")),
            (_, false) => Err(Error::OneSided("different")),
            _ if self.iter().any(|value| value.value.is_nan()) => Err(Error::NotANumber),
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moments {
    pub mean: f64,
    pub deviation: f64,
}

impl Moments {
    pub fn of(values: impl Iterator<Item = impl Into<Weighted>> + Clone) -> Self {
        let values = values.map(Into::into);
        let (weight, sum) =
            values.clone().fold((-0.0, -0.0), |sums, x| (sums.0 + x.weight, sums.1 + x.weight * x.value));
        let mean = sum / weight;
        let squares: f64 = values.map(|x| x.weight * (x.value - mean).powi(2)).sum();
        Moments { mean, deviation: (squares / weight).sqrt() }
    }

    /// How many deviations `value` lies above the mean.
    #[inline]
    pub fn standardise(&self, value: f64) -> f64 {
        (value - self.mean) / self.deviation
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratios_are_written_rounded_toward_one() {
        let written =
            [1.0, 1.04, 0.97, 2.0, 9.99, 99.9, 100.0, 1_287.0, 1.0 / 45.6].map(|lr: f64| LogLr(lr.log10()).to_string());
        assert_eq!(written, ["1", "1", "1", "2", "9.9", "99", "100", "1200", "1/45"]);
    }

    #[test]
    fn the_weaker_ratio_is_nearer_to_one() {
        let weaker = |a, b| LogLr(a).weaker(LogLr(b)).0;
        assert_eq!([weaker(2.0, 1.0), weaker(1.0, 2.0), weaker(-1.0, -2.0), weaker(1.0, -1.0)], [1.0, 1.0, -1.0, 0.0]);
    }
}
