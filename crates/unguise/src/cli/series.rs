//! What the terminal says of several calls.

use std::collections::BTreeSet;

use unguise_corpus::some_of;
use unguise_report::Findings;

pub fn caution(findings: &Findings) -> Option<String> {
    let Some(series) = &findings.series else {
        let caution =
            "The ratios of several calls must not be multiplied. If they are one person's, --series gives one.";
        return (findings.questioned.len() > 1).then(|| caution.into());
    };
    let left_out = series.comparisons.iter().flat_map(|pooled| {
        series.callers[pooled.comparison.questioned].calls.iter().filter(|call| !pooled.calls.contains(call))
    });
    let names = some_of(BTreeSet::from_iter(left_out).into_iter().map(|&call| findings.questioned[call].id.clone()));
    (!names.is_empty()).then(|| format!("Left out of the series, as refused or as a copy: {names}"))
}
