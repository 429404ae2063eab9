//! What findings hold of questioned recordings that are taken to be one person's.

use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::{Deserialize, Serialize};
use unguise_evidence::validation::Validation;

use crate::figures::tippett;
use crate::html::{FOREMOST_PAIRS, LISTED_PAIRS, highest};
use crate::{Comparison, FEW_PAIRS, Findings, Messages};

/// The result of a case whose calls are pooled. The findings' own comparisons are then of the single calls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub callers: Vec<Caller>,
    /// On the population, pooled as the calls were.
    pub validations: Vec<Validation>,
    /// Each caller against each suspect, row by row.
    pub comparisons: Vec<Pooled>,
}

/// The questioned recordings that are taken to be one person's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Caller {
    /// What they have in the column `group`, if there is one.
    pub group: Option<String>,
    /// Indexes in `questioned`.
    pub calls: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pooled {
    /// Its `questioned` is an index in `callers`, and its `calibration` one in `validations`. It has no hypotheses.
    #[serde(flatten)]
    pub comparison: Comparison,
    /// The calls that the ratio rests on: all but those that are refused or are copies.
    pub calls: Vec<usize>,
}

impl Findings {
    /// The ratios to report: of the series if the calls were pooled, and else of each call.
    pub fn results(&self) -> Vec<&Comparison> {
        match &self.series {
            Some(series) => series.comparisons.iter().map(|pooled| &pooled.comparison).collect(),
            None => self.comparisons.iter().collect(),
        }
    }

    /// The validation that one of the [`results`](Self::results) names as its `calibration`.
    pub fn validation(&self, index: usize) -> &Validation {
        self.series.as_ref().map_or_else(|| &self.calibrations[index].validation, |series| &series.validations[index])
    }

    /// What is questioned in one of the [`results`](Self::results): a recording, or a series' group or else its calls.
    pub fn questioned_name(&self, result: &Comparison) -> String {
        let name = |&call: &usize| self.questioned[call].id.clone();
        let Some(series) = &self.series else { return name(&result.questioned) };
        let Caller { group, calls } = &series.callers[result.questioned];
        group.clone().unwrap_or_else(|| Vec::from_iter(calls.iter().map(name)).join(" + "))
    }
}

/// What a report's templates are given of the series, if there is one.
pub(crate) fn values(findings: &Findings, messages: &Messages) -> Value {
    let Some(series) = &findings.series else { return Value::from(()) };
    let few = series.comparisons.len() <= FEW_PAIRS;
    let row = |result: &Comparison| {
        let pooled = &series.comparisons[result.questioned * findings.suspects.len() + result.suspect];
        let calls = series.callers[result.questioned].calls.iter();
        let (used, left_out): (Vec<usize>, Vec<usize>) = calls.partition(|call| pooled.calls.contains(call));
        let names = |calls: Vec<usize>| Value::from_iter(calls.into_iter().map(|call| &findings.questioned[call].id));
        let validation = result.weighed().map(|(_, index)| &series.validations[index].performance);
        let marks = Vec::from_iter(result.outcome.log10_lr().map(|ratio| ratio.log10()));
        let figure = validation.filter(|_| few).map(|validation| tippett(&validation.tippett, &marks, messages));
        context! {
            name => findings.questioned_name(result),
            pair => Serde(result),
            used => names(used),
            left_out => names(left_out),
            validation => Serde(validation.map(|validation| (validation.metrics, validation.bounds))),
            tippett => Value::from_safe_string(figure.unwrap_or_default()),
        }
    };
    let highest = |count| Value::from_iter(highest(findings.results(), count).into_iter().map(row));
    context! {
        count => series.comparisons.len(),
        refused => findings.results().into_iter().filter(|result| result.weighed().is_none()).count(),
        foremost => highest(FOREMOST_PAIRS),
        listed => highest(LISTED_PAIRS),
        few,
        is_partial => series.comparisons.iter().any(|one| one.calls.len() < series.callers[one.comparison.questioned].calls.len()),
    }
}
