//! Selections from the corpora, and their comparison as cases with known answers.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use unguise_audio::Signal;
use unguise_casework::{Checks, Method, Request, compare};
use unguise_corpus::{Context, Recording};
use unguise_evidence::validation::Evidence;
use unguise_evidence::{Classes, Weighted};
use unguise_features::{Detector, Speech};

pub fn read(data: &Path, corpus: &str, context: &Context) -> Result<Vec<Recording>> {
    Ok(unguise_corpus::recording::list(&[data.join("corpora").join(corpus).join("manifest.csv")], context)?)
}

pub fn label<'a>(recording: &'a Recording, column: &str) -> &'a str {
    recording.label(column).unwrap_or_default()
}

pub fn is_woman(recording: &Recording) -> bool {
    label(recording, "sex") == "f"
}

pub fn such_that(recordings: &[Recording], keep: impl Fn(&Recording) -> bool) -> Vec<Recording> {
    recordings.iter().filter(|recording| keep(recording)).cloned().collect()
}

pub fn speakers(recordings: &[Recording]) -> BTreeSet<&str> {
    recordings.iter().map(|recording| label(recording, "speaker")).collect()
}

/// Adults of each sex that are kept out of training, to measure with.
const HELD_OUT: usize = 25;

/// The background corpus as its training part and its held-out part.
pub fn split_background(data: &Path, context: &Context) -> Result<(Vec<Recording>, Vec<Recording>)> {
    let background = read(data, "background", context)?;
    let mut held_out = Vec::new();
    for sex in ["m", "f"] {
        let adult = |recording: &Recording| {
            label(recording, "age").parse().is_ok_and(|age: u32| age >= 18) && label(recording, "sex") == sex
        };
        held_out
            .extend(speakers(&such_that(&background, adult)).into_iter().step_by(2).take(HELD_OUT).map(String::from));
    }
    Ok(background
        .into_iter()
        .partition(|recording| !held_out.iter().any(|speaker| speaker == label(recording, "speaker"))))
}

/// CREMA-D as the half of its actors that is fitted on, and the half that is measured on.
pub fn split_crema(data: &Path, context: &Context) -> Result<(Vec<Recording>, Vec<Recording>)> {
    let crema = read(data, "crema", context)?;
    let actors = Vec::from_iter(speakers(&crema));
    let fitted = &actors[..actors.len() / 2];
    Ok(crema.iter().cloned().partition(|one| fitted.contains(&label(one, "speaker"))))
}

/// Those of declared sex who are not declared to be children.
pub fn adults(recordings: &[Recording]) -> Vec<Recording> {
    such_that(recordings, |one| {
        !label(one, "sex").is_empty() && label(one, "age").parse().map_or(true, |age: u32| age >= 18)
    })
}

/// The recordings one after another.
pub fn join<'a>(recordings: impl Iterator<Item = &'a Recording>, context: &Context) -> Result<Signal> {
    let mut signal = Signal { rate_hz: 16_000, samples: Vec::new() };
    for recording in recordings {
        signal.samples.extend(&recording.signal(context)?.at_rate(signal.rate_hz).samples);
    }
    Ok(signal)
}

/// The signal at a fixed level, so that loudness tells nothing of who speaks.
pub fn levelled(mut signal: Signal) -> Speech {
    signal.scale(0.04 / (signal.samples.iter().map(|x| x * x).sum::<f32>() / signal.samples.len() as f32).sqrt());
    Detector::default().mark(signal)
}

/// What `work` makes of each speaker's recordings, one speaker after another.
pub fn by_speaker<T: Send>(
    recordings: &[Recording],
    work: impl Fn(&[Recording]) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    let of_speaker = |speaker| work(&such_that(recordings, |one| label(one, "speaker") == speaker));
    Ok(speakers(recordings)
        .into_par_iter()
        .map(of_speaker)
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect())
}

/// Emo-DB's emotions in which the actors raise their voice, and those in which they speak as usual.
pub const RAISED: [&str; 3] = ["anger", "fear", "happiness"];
pub const UNEMOTIONAL: [&str; 2] = ["neutral", "boredom"];
/// The length of a typical questioned recording.
pub const PIECE_S: f64 = 8.0;

/// All of an actor's speech in one `emotion`.
pub fn emotion(own: &[Recording], emotion: &str, context: &Context) -> Result<Signal> {
    join(own.iter().filter(|recording| label(recording, "condition") == emotion), context)
}

/// The same in equal pieces of about [`PIECE_S`]; none if there is under half of that.
pub fn emotion_pieces(own: &[Recording], name: &str, context: &Context) -> Result<Vec<Signal>> {
    let Signal { rate_hz, samples } = emotion(own, name, context)?;
    let count = (samples.len() as f64 / f64::from(rate_hz) / PIECE_S).round() as usize;
    let edge = |piece: usize| piece * samples.len() / count;
    Ok((0..count).map(|piece| Signal { rate_hz, samples: samples[edge(piece)..edge(piece + 1)].into() }).collect())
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
    let findings = compare(request, method, Checks::CASEWORK, context)?;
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
