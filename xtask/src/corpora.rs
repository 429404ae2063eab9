//! Selections from the corpora, and their comparison as cases with known answers.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use unguise::compare::{Method, Request, compare};
use unguise::{Context, Recording};
use unguise_evidence::validation::Evidence;
use unguise_evidence::{Classes, Weighted};

pub fn read(data: &Path, corpus: &str, context: &Context) -> Result<Vec<Recording>> {
    Ok(unguise::recording::list(&[data.join("corpora").join(corpus).join("manifest.csv")], context)?)
}

pub fn label<'a>(recording: &'a Recording, column: &str) -> &'a str {
    recording.label(column).unwrap_or_default()
}

pub fn such_that(recordings: &[Recording], keep: impl Fn(&Recording) -> bool) -> Vec<Recording> {
    recordings.iter().filter(|recording| keep(recording)).cloned().collect()
}

pub fn speakers(recordings: &[Recording]) -> BTreeSet<&str> {
    recordings.iter().map(|recording| label(recording, "speaker")).collect()
}

/// The columns that name a session.
pub const SESSION: &[&str] = &["speaker", "session"];

/// The first `count` of the recordings that agree in `columns`.
pub fn first_of_each(recordings: &[Recording], columns: &[&str], count: usize) -> Vec<Recording> {
    let mut seen = BTreeMap::new();
    let early = |recording: &&Recording| {
        let seen = seen
            .entry(columns.iter().map(|column| label(recording, column).to_owned()).collect::<Vec<_>>())
            .or_insert(0);
        *seen += 1;
        *seen <= count
    };
    recordings.iter().filter(early).cloned().collect()
}

/// The recordings of each speaker's first session.
pub fn first_session(recordings: &[Recording]) -> Vec<Recording> {
    let first = |speaker: &str| {
        recordings.iter().find(|other| label(other, "speaker") == speaker).map(|other| label(other, "session"))
    };
    such_that(recordings, |recording| first(label(recording, "speaker")) == Some(label(recording, "session")))
}

/// Compares each questioned recording with each known speaker of its sex. A refusal gives `None`.
pub fn weigh(request: &Request, method: &Method, context: &Context) -> Result<Classes<Vec<Option<Evidence>>>> {
    let findings = compare(request, method, context)?;
    let mut classes = Classes::<Vec<_>>::default();
    for pair in &findings.comparisons {
        let labels = [&findings.questioned[pair.questioned], &findings.suspects[pair.suspect].recordings[0]]
            .map(|exhibit| &exhibit.labels);
        if labels[0].get("sex") == labels[1].get("sex") {
            classes
                .of_mut(labels[0]["speaker"] == labels[1]["speaker"])
                .push(pair.weighed().map(|(evidence, _)| *evidence));
        }
    }
    Ok(classes)
}

/// The reported natural-log LRs, with a refusal as an LR of 1.
pub fn reported(evidence: &Classes<Vec<Option<Evidence>>>) -> Classes<Vec<Weighted>> {
    evidence
        .map(|all| all.iter().map(|evidence| evidence.map_or(0.0, |evidence| evidence.log10_lr.ln()).into()).collect())
}
