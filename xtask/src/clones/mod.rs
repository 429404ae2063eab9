//! Measures the ratio against a clone, on stand-ins.
//!
//! Forty speakers are in turn the suspects, a quarter at a time, and the rest are the population. Each has a known
//! recording, a real call from another day where there is one, and a stand-in by each method.

mod stand_ins;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use rayon::prelude::*;
use unguise_audio::{Line, Signal};
use unguise_casework::validate::{Scenario, Simulated, validate};
use unguise_casework::{Checks, DisguiseChoice, Method, Policy, Population, Request, Sides, compare};
use unguise_corpus::output::write_files;
use unguise_corpus::{Context, Digest, Recording};
use unguise_features::{Degradation, Detector, STEPS_PER_S, degrade};
use unguise_report::Findings;
use unguise_systems::{System, installed};

use crate::corpora::{adults, first_of_each, join, label, read, speakers, split_background, such_that};
use crate::places::root;
use stand_ins::{METHODS, MICROPHONES, Material};

const SPEAKERS: usize = 40;
const QUARTERS: usize = 4;
const SPEECH_STEPS: usize = 8 * STEPS_PER_S;
/// The noise of a call, and the speech, that the population is brought to.
const SNR_DB: u8 = 22;
const SPEECH_S: u16 = 7;
const REAL: &str = "real";

#[derive(clap::Args)]
pub struct Options {
    /// `builtin` or an installed system
    #[arg(long, default_value = "builtin")]
    system: String,
    /// Use the background corpus's held-out speakers, on whom the method's numbers were chosen
    #[arg(long)]
    development: bool,
    /// What to measure
    #[arg(long, value_delimiter = ',', default_value = "seen,unseen,guard", value_parser = ["seen", "unseen", "guard"])]
    parts: Vec<String>,
}

/// One speaker's recordings.
struct Person {
    known: Recording,
    /// The real call and each stand-in, by name.
    calls: BTreeMap<&'static str, Recording>,
}

fn write(signal: impl FnOnce() -> Result<Signal>, path: PathBuf, like: &Recording) -> Result<Recording> {
    if !path.exists() {
        write_files([(&path, signal()?.to_wav())])?;
    }
    Ok(Recording { labels: like.labels.clone(), ..Recording::file(&path) })
}

fn cut(signal: Signal) -> Signal {
    Detector::default().mark(signal).excerpt(0..SPEECH_STEPS).signal
}

impl Person {
    /// The known recording and the stand-ins' sources are different utterances, and so is the call.
    fn of(own: &[Recording], other: &Recording, folder: &Path, context: &Context) -> Result<Self> {
        let name = label(&own[0], "speaker");
        let place = |kind: &str| folder.join(format!("{name}-{kind}.wav"));
        let signal = |recording: &Recording| join([recording].into_iter(), context);
        let call = &own[own.len() - 1];
        let mut calls = BTreeMap::from([(REAL, write(|| Ok(cut(signal(call)?)), place(REAL), call)?)]);
        for (method, make) in METHODS.into_iter().chain(MICROPHONES) {
            let made = || {
                let mut whole = signal(&own[1])?;
                let source = cut(whole.clone());
                whole.samples.drain(..source.samples.len());
                let other = cut(signal(other)?);
                Ok(make(&Material { own: source, more: whole, other, seed: Digest::of(&name).seed() }))
            };
            let mut clone = write(made, place(method), &own[1])?;
            clone.set_label("condition", "clone");
            clone.set_label("generator", method);
            calls.insert(method, clone);
        }
        Ok(Person { known: write(|| Ok(cut(signal(&own[0])?)), place("known"), &own[0])?, calls })
    }

    /// One of the `calls` as an exhibit: noisy, perhaps through a line, and with nothing to say what it is.
    fn exhibit(&self, kind: &str, line: Option<Line>, context: &Context) -> Result<Recording> {
        let call = &self.calls[kind];
        let snr_db = Some(f32::from(SNR_DB) + 2.0);
        let degradation = Degradation { line, snr_db, noise_slope_db: 4.0, seed: Digest::of(&call.id()).seed() };
        let path = call.path.with_extension(format!("{}.wav", line.map_or("wide", Line::name)));
        let mut exhibit = write(|| Ok(degrade(call.signal(context)?, &degradation, &Detector::default())), path, call)?;
        exhibit.labels.retain(|column, _| ["speaker", "sex"].contains(&column.as_str()));
        exhibit.set_label("description", kind);
        Ok(exhibit)
    }
}

fn people(data: &Path, development: bool, context: &Context) -> Result<Vec<Person>> {
    let (training, held_out) = split_background(data, context)?;
    let corpus = if development { held_out } else { read(data, "reference", context)? };
    let readers = such_that(&adults(&training), |one| one.name.contains("librispeech"));
    let readers = first_of_each(&readers, &["speaker"], 1);
    let folder = &root().join("target/clones");
    std::fs::create_dir_all(folder)?;
    let own = speakers(&corpus).into_iter().map(|name| such_that(&corpus, |one| label(one, "speaker") == name));
    let person = |(index, own): (usize, Vec<Recording>)| {
        let mut others = readers.iter().filter(|one| label(one, "sex") == label(&own[0], "sex"));
        Person::of(&own, others.nth(index).context("there are too few readers")?, folder, context)
    };
    Vec::from_iter(own.filter(|own| own.len() > 2).take(SPEAKERS).enumerate()).into_par_iter().map(person).collect()
}

fn population<'a>(
    people: impl Iterator<Item = &'a Person>,
    generators: &[&str],
    system: &System,
    context: &Context,
) -> Result<Population> {
    let rows = |one: &Person| {
        let calls = generators.iter().chain([&REAL]).map(|&kind| one.calls[kind].clone());
        Vec::from_iter(calls.chain([one.known.clone()]))
    };
    Ok(Population::read("stand-ins", people.flat_map(rows).collect(), &[], system, &Policy::default(), context)?)
}

/// Of one kind of call, against its own speaker.
#[derive(Default)]
struct Tally {
    calls: usize,
    refused: usize,
    /// Those with a first ratio of 10 or more, and those with such a headline.
    before: usize,
    after: usize,
}

fn count(findings: &Findings, tallies: &mut BTreeMap<String, Tally>) {
    for pair in &findings.comparisons {
        let labels = &findings.questioned[pair.questioned].labels;
        if labels["speaker"] == findings.suspects[pair.suspect].name {
            let tally = tallies.entry(labels["description"].clone()).or_default();
            let reaches =
                |ratio: Option<unguise_evidence::LogLr>| usize::from(ratio.is_some_and(|one| one.log10() >= 1.0));
            tally.calls += 1;
            tally.refused += usize::from(pair.weighed().is_none());
            tally.before += reaches(pair.ratios.as_ref().map(|both| both.person.log10_lr));
            tally.after += reaches(pair.outcome.log10_lr());
        }
    }
}

/// The policy for casework with one point on its grid, since each room and duration costs a pass over the population.
fn policy() -> Policy {
    Policy {
        noise_levels_db: &[SNR_DB],
        clean_db: 26.0,
        durations_s: &[SPEECH_S],
        decays_ms: &[],
        faint_background_db: 0.0,
        ..Default::default()
    }
}

/// Prints what becomes of every kind of call, with some `generators` in the population.
fn cases(people: &[Person], generators: &[&str], line: Option<Line>, system: &System, context: &Context) -> Result<()> {
    let mut tallies = BTreeMap::new();
    let mut guards = BTreeMap::<_, usize>::new();
    for quarter in 0..QUARTERS {
        let others = people.iter().enumerate().filter(|(index, _)| index % QUARTERS != quarter);
        let population = population(others.map(|(_, one)| one), generators, system, context)?;
        let suspects = people.iter().skip(quarter).step_by(QUARTERS);
        let kinds = || METHODS.map(|method| method.0).into_iter().chain([REAL]);
        let calls = suspects.clone().flat_map(|one| kinds().map(move |kind| one.exhibit(kind, line, context)));
        let request = Request {
            questioned: calls.collect::<Result<_>>()?,
            known: suspects.map(|one| one.known.clone()).collect(),
            disguise: DisguiseChoice::Given(None),
            suspect_disguise: DisguiseChoice::Given(None),
            without_detector: true,
            ..Default::default()
        };
        let findings =
            compare(&request, &Method::standard(system, &population)?.under(policy()), Checks::CASEWORK, context)?;
        count(&findings, &mut tallies);
        for one in &findings.clones.calibrations {
            *guards.entry(format!("{:?} at {} dB", one.guard, one.floor_db.unwrap_or(0))).or_default() += 1;
        }
    }
    println!("{}, with {}: {guards:?}", line.map_or("wideband", Line::name), generators.join(", "));
    for (kind, Tally { calls, refused, before, after }) in tallies {
        println!(
            "  {kind:16}{calls} calls, {refused} refused; 10 or more: {before} by the first ratio, {after} by the lower"
        );
    }
    Ok(())
}

/// Prints what the guard makes of a population whose only clones are of one `kind`.
fn guard(people: &[Person], kind: &str, line: Option<Line>, system: &System, context: &Context) -> Result<()> {
    let population = population(people.iter(), &[kind], system, context)?;
    let questioned = Simulated { line, snr_db: Some(SNR_DB), speech_s: Some(SPEECH_S), ..Default::default() };
    let scenario = Scenario { sides: Sides { questioned, known: Simulated::default() }, same_day: false };
    let validity = validate(&Method::standard(system, &population)?, &scenario, context)?;
    let found = &validity.map_err(|refusal| anyhow::anyhow!("{refusal}"))?.clones.calibrations[0];
    let percent = |eer: Option<f64>| eer.map_or("not measured".into(), |eer| format!("{:.0} %", 100.0 * eer));
    println!(
        "{}, {kind}: {:?} at {} dB; EER by the pauses {}, by realness {}",
        line.map_or("wideband", Line::name),
        found.guard,
        found.floor_db.unwrap_or(0),
        percent(found.spoofed[0].pause_eer),
        percent(found.spoofed[0].realness_eer),
    );
    Ok(())
}

pub fn run(data: &Path, options: &Options, context: &Context) -> Result<()> {
    let system = &installed::find(Some(&options.system), context)?;
    let people = &people(data, options.development, context)?;
    let methods = METHODS.map(|method| method.0);
    for (part, line) in options.parts.iter().flat_map(|part| [None, Some(Line::Gsm)].map(|line| (part, line))) {
        match part.as_str() {
            "seen" => cases(people, &methods, line, system, context)?,
            "unseen" => methods.iter().try_for_each(|missing| {
                let others = Vec::from_iter(methods.into_iter().filter(|method| method != missing));
                cases(people, &others, line, system, context)
            })?,
            _ => (METHODS.iter().chain(&MICROPHONES))
                .try_for_each(|kind| guard(people, kind.0, line, system, context))?,
        }
    }
    Ok(())
}
