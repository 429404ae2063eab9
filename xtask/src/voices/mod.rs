//! Fits the check for a second voice on some speakers, and measures it on others.

mod calls;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use unguise_audio::TELEPHONE_RATE_HZ;
use unguise_corpus::recording::Content;
use unguise_corpus::{Clip, Context, Digest, Recording};
use unguise_evidence::Weighted;
use unguise_evidence::regression::Data;
use unguise_systems::builtin;
use unguise_systems::second_voice::{Judge, Split, Verdict, Weights};

use crate::corpora::{
    SESSION, by_speaker, first_of_each, first_session, is_woman, join, label, levelled, read, split_crema,
};
use calls::{Actor, Kind, call};

/// The shares of the fitted calls that may be flagged: of steady voices as two voices, and of all that are of one
/// speaker as two people.
const FALSE_VOICES: f64 = 0.05;
const FALSE_PEOPLE: f64 = 0.01;
/// Each actor's emotions that are used.
const EMOTIONS: usize = 3;

struct Trial {
    kind: Kind,
    split: Option<Split>,
}

/// The emotion that a recording is in, at any strength. Calm speech and reading count as neutral.
fn emotion(recording: &Recording) -> &str {
    match label(recording, "condition").trim_end_matches("-strong") {
        "" | "calm" => "neutral",
        emotion => emotion,
    }
}

fn actor(own: &[Recording], context: &Context) -> Result<Vec<Actor>> {
    let speech = |name: &str| {
        let signal = join(own.iter().filter(|recording| emotion(recording) == name), context)?;
        Ok(levelled(signal.at_rate(TELEPHONE_RATE_HZ).into_owned()))
    };
    let mut names = Vec::from_iter(BTreeSet::from_iter(own.iter().map(emotion).filter(|&name| name != "neutral")));
    names.sort_by_key(|name| Digest::of(&(label(&own[0], "speaker"), name)));
    let emotions = names.into_iter().take(EMOTIONS).map(speech).collect::<Result<_>>()?;
    Ok(vec![Actor { woman: is_woman(&own[0]), neutral: speech("neutral")?, emotions }])
}

/// So many `rounds` of each kind of call for each actor.
fn trials(actors: &[Actor], rounds: usize, context: &Context) -> Result<Vec<Trial>> {
    let screener = builtin::screener()?;
    let plans = Vec::from_iter((0..rounds * actors.len()).flat_map(|round| Kind::ALL.map(|kind| (round, kind))));
    let trial = |&(round, kind): &(usize, Kind)| {
        let seed = Digest::of(&(round, kind as usize)).seed();
        let Some(signal) = call(actors, round % actors.len(), kind, seed) else { return Ok(None) };
        let recording = Recording { content: Content::Samples(Arc::new(signal)), ..Default::default() };
        let clip = Clip::of(&recording, &screener.system.detector, context)?;
        Ok(Some(Trial { kind, split: Split::of(&clip, &screener, context)? }))
    };
    Ok(context.map("judging calls", &plans, trial)?.into_iter().flatten().collect())
}

/// The regression of two people against the `rivals`, on the first so many `cues`.
fn regress(trials: &[Trial], rivals: &[Kind], cues: usize) -> Result<Weights> {
    let own = trials.iter().filter(|trial| trial.kind.is_two() || rivals.contains(&trial.kind));
    let rows = Vec::from_iter(own.filter_map(|trial| Some((trial.split.as_ref()?.cues, trial.kind.is_two()))));
    let predictors = Vec::from_iter((0..cues).map(|cue| rows.iter().map(|row| row.0[cue]).collect()));
    let outcome = |row: usize| Weighted { value: rows[row].1.into(), weight: 1.0 };
    Ok(Data { predictors: &predictors, rows: rows.len(), outcome: &outcome }.fit()?.coefficients)
}

/// The evidence that a `share` of some trials pass.
fn threshold<'a>(trials: impl Iterator<Item = &'a Trial>, share: f64, evidence: impl Fn(&Split) -> f64) -> f64 {
    let mut values = Vec::from_iter(trials.map(|trial| trial.split.as_ref().map_or(f64::MIN, &evidence)));
    values.sort_by(|a, b| b.total_cmp(a));
    values[(share * values.len() as f64) as usize]
}

fn fit(trials: &[Trial]) -> Result<Judge> {
    let steady = [Kind::Neutral, Kind::Emotional];
    let mut judge = Judge {
        // A change of voice is to be found too, so screening has no say here.
        against_steady: regress(trials, &steady, Split::CUES - 1)?,
        against_emotion: regress(trials, &[Kind::EmotionChanges], Split::CUES)?,
        against_disguise: regress(trials, &[Kind::DisguiseDropped], Split::CUES)?,
        two_voices: 0.0,
        two_people: 0.0,
    };
    let of_steady = trials.iter().filter(|trial| steady.contains(&trial.kind));
    judge.two_voices = threshold(of_steady, FALSE_VOICES, |split| judge.voices(split));
    let of_one = trials.iter().filter(|trial| !trial.kind.is_two());
    judge.two_people = threshold(of_one, FALSE_PEOPLE, |split| judge.people(split));
    Ok(judge)
}

fn print(name: &str, trials: &[Trial], judge: &Judge) {
    let row = |title: &str, own: Vec<&Trial>| {
        let reaching = |least: Verdict| {
            let splits = own.iter().filter_map(|trial| trial.split.as_ref());
            100.0 * splits.filter(|split| judge.verdict(split) >= least).count() as f64 / own.len() as f64
        };
        let [voices, people] = [Verdict::TwoVoices, Verdict::TwoPeople].map(reaching);
        if !own.is_empty() {
            println!("{name}, {title}: {} calls, two voices found in {voices:.1} %, {people:.1} % refused", own.len());
        }
    };
    for kind in Kind::ALL {
        row(&format!("{kind:?}"), trials.iter().filter(|trial| trial.kind == kind).collect());
    }
    row("all of one speaker", trials.iter().filter(|trial| !trial.kind.is_two()).collect());
}

pub fn run(data: &Path) -> Result<()> {
    let home = tempfile::tempdir()?;
    let context = &Context::under(home.path().into(), &());
    let actors = |recordings: &[Recording]| by_speaker(recordings, |own| actor(own, context));
    let (fitted, held_out) = split_crema(data, context)?;
    let readers = actors(&first_of_each(&first_session(&read(data, "reference", context)?), SESSION, 1))?;
    let mut training = trials(&actors(&fitted)?, 3, context)?;
    let of_readers = trials(&readers, 2, context)?;
    let first_reader = training.len();
    training.extend(of_readers);
    let judge = fit(&training)?;
    print("reference (fitted)", &training[first_reader..], &judge);
    print("crema's other actors", &trials(&actors(&held_out)?, 2, context)?, &judge);
    for (corpus, rounds) in [("emodb", 4), ("ravdess", 2)] {
        print(corpus, &trials(&actors(&read(data, corpus, context)?)?, rounds, context)?, &judge);
    }
    let path = crate::places::builtin("systems", "second-voice.json");
    Ok(unguise_corpus::output::write_files([(path, serde_json::to_string_pretty(&judge)? + "\n")])?)
}
