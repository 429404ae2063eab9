//! Declared sexes that the voice, or the speaker's other rows, contradict.

use unguise_corpus::{Context, Recording, Result};
use unguise_engines::Representation;
use unguise_systems::screening::{STRAINED, Screener};

use super::{Fault, Finding, Name};
use crate::likeness::Hearing;

/// The takes of each name that are listened to.
const TAKES: usize = 5;
/// One sex must fit the voice this many times better than the other.
const CLEAR: f64 = 10.0;
/// A child's voice does not show the sex.
const ADULT_YEARS: f64 = 16.0;

/// How much better a woman's voice fits a take than a man's, in natural logarithms. Each may be normal or strained.
fn womanliness(cues: &Representation, screener: &Screener) -> Option<f64> {
    let (_, vector) = cues.0.split_last().filter(|(_, vector)| !vector.is_empty())?;
    let logs = screener.classifier.log_likelihoods(vector);
    let (men, women) = logs.split_at(logs.len() / 2);
    Some((women[0].max(women[STRAINED]) - men[0].max(men[STRAINED])).into())
}

/// The sex that some takes clearly have on average.
fn heard(womanliness: &[f64]) -> Option<&'static str> {
    let mean = womanliness.iter().sum::<f64>() / womanliness.len() as f64;
    (mean.abs() > CLEAR.ln()).then_some(if mean > 0.0 { "f" } else { "m" })
}

fn rows<'a>(name: &'a Name, sex: &str) -> Vec<&'a Recording> {
    name.recordings().filter(|recording| recording.label("sex") == Some(sex)).collect()
}

fn is_child(name: &Name) -> bool {
    name.recordings().filter_map(|recording| recording.label("age")?.parse().ok()).any(|age: f64| age < ADULT_YEARS)
}

pub fn check(names: &[Name], context: &Context) -> Result<Vec<Finding>> {
    let screener = unguise_systems::builtin::screener()?;
    let declared = Vec::from_iter(names.iter().filter(|name| name.recordings().any(|one| one.label("sex").is_some())));
    let listened =
        declared.iter().map(|name| &name.takes()[..if is_child(name) { 0 } else { name.takes().len().min(TAKES) }]);
    let hearing = Hearing::untreated(listened, &screener, &screener.system.detector, context)?;
    let mut findings = Vec::new();
    for (name, cues) in declared.iter().zip(hearing.people()) {
        let takes = Vec::from_iter(cues.into_iter().filter_map(|cues| womanliness(cues, &screener)));
        let mut sexes = super::in_order(name.recordings().filter_map(|one| one.label("sex").map(String::from)));
        sexes.sort_by_cached_key(|sex| std::cmp::Reverse(rows(name, sex).len()));
        let by_voice = heard(&takes);
        let right = by_voice.filter(|_| ["m", "f"].contains(&sexes[0].as_str())).unwrap_or(&sexes[0]);
        let wrong = sexes.iter().filter(|sex| *sex != right);
        findings.extend(wrong.map(|sex| Finding::new(Fault::WrongSex { declared: sex.clone() }, rows(name, sex))));
    }
    Ok(findings)
}
