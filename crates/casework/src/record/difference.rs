//! Where two runs' findings differ.

use serde_json::Value;

/// Another CPU rounds differently, so numbers this close, relative to 1 or to their size, agree.
const TOLERANCE: f64 = 5e-3;
/// The same between two kinds of arithmetic, and for a plot, whose points the least rounding can move by a whole bin.
const COARSE_TOLERANCE: f64 = 3e-2;
const PLOTS: [&str; 2] = ["/tippett/", "/histogram/"];
/// What may differ between two runs on the same evidence: the machine, where the evidence lies, and how the population
/// was picked from its list.
const CIRCUMSTANCES: [&str; 8] = [
    "/version",
    "/arithmetic",
    "/places",
    "/audio",
    "/phrases",
    "/system/name",
    "/population/name",
    "/population/filters",
];

struct Search<'a> {
    is_other_arithmetic: bool,
    rounding: &'a mut f64,
}

impl Search<'_> {
    fn at(&mut self, old: &Value, new: &Value, place: &str) -> Option<String> {
        let mut inner = |key: &dyn std::fmt::Display, old, new| self.at(old, new, &format!("{place}/{key}"));
        let differs = || Some(format!("{place} was {}, and is now {}", brief(old), brief(new)));
        match (old, new) {
            _ if old == new
                || CIRCUMSTANCES.contains(&place)
                || (place.ends_with("/path") && !place.contains("/labels/")) =>
            {
                None
            }
            (Value::Object(old), Value::Object(new)) => {
                old.iter().find_map(|(key, old)| inner(key, old, new.get(key).unwrap_or(&Value::Null)))
            }
            (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
                old.iter().zip(new).enumerate().find_map(|(index, (old, new))| inner(&index, old, new))
            }
            (Value::Number(a), Value::Number(b)) if a.is_f64() => {
                let gap = a.as_f64().zip(b.as_f64()).map_or(f64::MAX, |(a, b)| (a - b).abs() / a.abs().max(1.0));
                let is_coarse = self.is_other_arithmetic || PLOTS.iter().any(|plot| place.contains(plot));
                if gap > if is_coarse { COARSE_TOLERANCE } else { TOLERANCE } {
                    return differs();
                }
                *self.rounding = self.rounding.max(gap);
                None
            }
            _ => differs(),
        }
    }
}

/// The first place at which `new` lacks something that `old` has, with the ratios looked at first. `rounding` gets the
/// largest gap that passed.
pub fn first_difference(old: &Value, new: &Value, rounding: &mut f64) -> Option<String> {
    let mut search = Search { is_other_arithmetic: old["arithmetic"] != new["arithmetic"], rounding };
    search.at(&old["comparisons"], &new["comparisons"], "/comparisons").or_else(|| search.at(old, new, ""))
}

fn brief(value: &Value) -> String {
    value.as_array().map_or_else(|| value.to_string(), |list| format!("a list of {}", list.len()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn findings(arithmetic: &str, log10_lr: f64, point: f64) -> Value {
        json!({ "arithmetic": arithmetic, "log10_lr": log10_lr, "tippett": { "same": [point] } })
    }

    #[test]
    fn a_plot_and_another_arithmetic_may_differ_by_more() {
        let agrees = |new: Value| first_difference(&findings("i16", 0.5, 0.5), &new, &mut 0.0).is_none();
        assert!(agrees(findings("i16", 0.502, 0.515)) && agrees(findings("f32", 0.515, 0.5)));
        assert!(!agrees(findings("i16", 0.515, 0.5)) && !agrees(findings("i16", 0.5, 0.55)));
        assert!(!agrees(findings("f32", 0.55, 0.5)));
    }
}
