//! Where two runs' findings differ.

use serde_json::Value;

/// Another CPU rounds differently, so numbers this close, relative to 1 or to their size, agree.
const TOLERANCE: f64 = 5e-3;
/// What may differ between two runs on the same evidence: where it lies, and how the population was picked from its list.
const CIRCUMSTANCES: [&str; 7] =
    ["/version", "/places", "/audio", "/phrases", "/system/name", "/population/name", "/population/filters"];

/// The first place at which `new` lacks something that `old` has. `rounding` gets the largest gap that passed.
pub fn first_difference(old: &Value, new: &Value, place: &str, rounding: &mut f64) -> Option<String> {
    let mut inner =
        |key: &dyn std::fmt::Display, old, new| first_difference(old, new, &format!("{place}/{key}"), rounding);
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
            *rounding = rounding.max(if gap <= TOLERANCE { gap } else { 0.0 });
            if gap <= TOLERANCE { None } else { differs() }
        }
        _ => differs(),
    }
}

fn brief(value: &Value) -> String {
    value.as_array().map_or_else(|| value.to_string(), |list| format!("a list of {}", list.len()))
}
