//! What a laboratory asks of a method before it is validated, and whether the figures meet that.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use unguise_evidence::validation::Summary;

/// A Cllr this near 1 is that of ratios which all equal 1, but for rounding.
const ROUNDING: f64 = 1e-9;

/// A figure that is better the lower it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Criterion {
    /// The Cllr again, which must be below 1 whatever the laboratory asks (Morrison et al. 2021).
    #[serde(skip_deserializing)]
    Informative,
    Cllr,
    /// The upper end of its interval.
    CllrUpper,
    MinCllr,
    Eer,
    /// The Cllr less its minimum.
    CalibrationLoss,
    #[serde(rename = "same_below_1")]
    SameBelow1,
    SameAtMostTenth,
    #[serde(rename = "different_above_1")]
    DifferentAbove1,
    #[serde(rename = "different_at_least_10")]
    DifferentAtLeast10,
    /// The highest Cllr of any sex or age.
    GroupCllr,
}

/// The most that each figure may be.
pub type Criteria = BTreeMap<Criterion, f64>;

/// One criterion in one condition.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Check {
    pub criterion: Criterion,
    pub limit: f64,
    /// Absent if it could not be measured, which fails.
    pub value: Option<f64>,
    pub passed: bool,
}

impl Criterion {
    /// Its key in a plan.
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().into()
    }

    fn value<'a>(self, all: &Summary, groups: impl Iterator<Item = &'a Summary>) -> Option<f64> {
        let metrics = all.metrics;
        Some(match self {
            Criterion::Informative | Criterion::Cllr => metrics.cllr,
            Criterion::CllrUpper => all.cllr_interval[1],
            Criterion::MinCllr => metrics.min_cllr,
            Criterion::Eer => metrics.eer,
            Criterion::CalibrationLoss => metrics.cllr - metrics.min_cllr,
            Criterion::SameBelow1 => metrics.same_below_1,
            Criterion::SameAtMostTenth => metrics.same_at_most_tenth,
            Criterion::DifferentAbove1 => metrics.different_above_1,
            Criterion::DifferentAtLeast10 => metrics.different_at_least_10,
            Criterion::GroupCllr => groups.map(|group| group.metrics.cllr).reduce(f64::max)?,
        })
    }
}

/// Holds the figures of `all` the trials, and those of their `groups`, against the `criteria`.
pub fn checks(criteria: &Criteria, all: &Summary, groups: &[&Summary]) -> Vec<Check> {
    let check = |(&criterion, &limit): (&Criterion, &f64)| {
        let value = criterion.value(all, groups.iter().copied());
        let most = if criterion == Criterion::Informative { limit - ROUNDING } else { limit };
        Check { criterion, limit, value, passed: value.is_some_and(|value| value <= most) }
    };
    [(&Criterion::Informative, &1.0)].into_iter().chain(criteria).map(check).collect()
}
