//! A study's test recordings, by speaker, session and voice.

use std::collections::BTreeSet;
use std::path::PathBuf;

use unguise_corpus::convert::write_wav;
use unguise_corpus::recording::{Filter, canonical, list};
use unguise_corpus::simulate::Simulation;
use unguise_corpus::{Context, Digest, Recording, Result};

use super::plan::Plan;

/// The `condition` that undisguised recordings are given.
pub const NORMAL: &str = "normal";

pub fn label<'a>(recording: &'a Recording, column: &str) -> &'a str {
    recording.label(column).unwrap_or_default()
}

/// The values of a column, with numbers in their own order.
pub fn values<'a>(recordings: impl IntoIterator<Item = &'a Recording>, column: &str) -> Vec<&'a str> {
    let mut values =
        Vec::from_iter(BTreeSet::from_iter(recordings.into_iter().map(|recording| label(recording, column))));
    values.sort_by_key(|value| value.parse::<u64>().unwrap_or(u64::MAX));
    values
}

pub fn read(paths: &[PathBuf], plan: &Plan, context: &Context) -> Result<Vec<Recording>> {
    list(&Vec::from_iter(paths.iter().map(|path| plan.data.join(path))), context)
}

/// The recordings in the plan's voices, each with a `speaker`, and with its `session` and `condition` in one spelling.
pub fn tests(plan: &Plan, context: &Context) -> Result<Vec<Recording>> {
    let (test, mut kept) = (&plan.test, Vec::new());
    let (normal, session) = (
        canonical("condition", test.normal.as_deref().unwrap_or(NORMAL)),
        test.session.as_deref().unwrap_or("session").to_lowercase(),
    );
    for mut recording in Filter::apply(&test.filters, read(&test.recordings, plan, context)?, |recording| recording)? {
        let condition = canonical("condition", label(&recording, "condition"));
        let disguise =
            test.disguises.iter().map(String::as_str).find(|disguise| canonical("condition", disguise) == condition);
        let Some(voice) = disguise.or((condition.is_empty() || condition == normal).then_some(NORMAL)) else {
            continue;
        };
        if !test.unless.iter().map(|filter| filter.passes(&recording)).collect::<Result<Vec<_>>>()?.contains(&true) {
            recording.label("speaker").ok_or_else(|| recording.error("has no `speaker`"))?;
            let session = recording.label(&session).map(|session| ("session".into(), session.into()));
            recording.labels.extend([("condition".into(), voice.into())].into_iter().chain(session));
            kept.push(recording);
        }
    }
    if !kept.iter().any(|recording| label(recording, "condition") == NORMAL) {
        return Err(plan.error(format!(
            "finds no test recording whose `condition` is {normal:?}\n  name the undisguised voice as `normal`"
        )));
    }
    kept.sort_by_cached_key(Recording::id);
    Ok(kept)
}

/// A recording through a simulation, as a file in the cache, with the `labels` that tell it apart.
pub fn simulated(
    recording: &Recording,
    simulation: Simulation,
    labels: (&str, &str),
    context: &Context,
) -> Result<Recording> {
    let name = Digest::of(&(unguise_corpus::SOURCE_DIGEST, recording.key(context)?, format!("{simulation:?}")));
    let path = unguise_corpus::cache::folder(context, "studies")?.join(format!("{name}.wav"));
    if !path.exists() {
        write_wav(recording, Some(simulation), None, &path, context)?;
    }
    let mut made = Recording {
        name: format!("{} ({})", recording.id(), labels.1),
        labels: recording.labels.clone(),
        ..Recording::file(&path)
    };
    made.labels.insert(labels.0.into(), labels.1.into());
    Ok(made)
}
