//! Whole comparisons: a first case against one `embed` of its population, and a cached one against many suspects.

use std::path::Path;

use anyhow::{Context as _, Result};
use unguise_audio::{Line, Signal, TELEPHONE_RATE_HZ};
use unguise_casework::{Case, PopulationChoice, Request, SystemChoice, record};
use unguise_corpus::convert::write_wav;
use unguise_corpus::recording::list;
use unguise_corpus::simulate::Simulation;
use unguise_corpus::{Context, Recording};
use unguise_features::Disguise;
use unguise_systems::{builtin, embed, installed};

use super::kaldi::write_pcm;
use super::timing::{print_row, processor_timed};
use crate::corpora::{adults, first_of_each, label, read};

const MEN: &str = "benchmarks/simulated/male";
const VOICES: [&str; 8] = ["normal", "high", "low", "young", "old", "whisper", "changer-up", "changer-down"];
/// Each of the many suspects has a stretch this long, which starts this long after the one before.
const SUSPECT_S: usize = 8;
const SUSPECT_STEP_S: f64 = 0.5;

fn request(questioned: Recording, known: Vec<Recording>) -> Request {
    Request { questioned: vec![questioned], known, ..Default::default() }
}

fn disguised(disguise: Disguise) -> Simulation {
    Simulation { disguise: Some(disguise), strength: 0.5, ..Default::default() }
}

/// The processor seconds of a comparison, with its outputs.
fn time(case: &Case, out: &Path, context: &Context) -> Result<f64> {
    Ok(processor_timed(|| Ok(record::write(&mut case.run(context)?, out, context)?))?.0)
}

/// The simulated benchmark's first call by a man in some `condition`, less its answers.
fn first(data: &Path, condition: &str, context: &Context) -> Result<Recording> {
    let key = list(&[data.join(MEN).join("key.csv")], context)?;
    let found =
        key.iter().find(|one| label(one, "condition") == condition).context("the benchmark lacks a condition")?;
    Ok(Recording::file(&found.path))
}

/// Times first cases in a `folder`, each from an empty cache.
struct FirstCases<'a> {
    folder: &'a Path,
    context: &'a Context<'a>,
}

impl FirstCases<'_> {
    fn changed(&self, recording: &Recording, simulation: Simulation, name: &str) -> Result<Recording> {
        let path = self.folder.join(name);
        write_wav(recording, Some(simulation), None, &path, self.context)?;
        Ok(Recording::file(&path))
    }

    /// Prints a row for each of some named requests.
    fn print(&self, population: &[Recording], requests: Vec<(&str, Request)>) -> Result<()> {
        let fresh = || {
            let home = tempfile::tempdir_in(self.folder)?.keep();
            anyhow::Ok(Context { systems: self.context.systems.clone(), ..Context::under(home, &()) })
        };
        let system = installed::find(Some(installed::CAMPPLUS), self.context)?;
        let embed_s = processor_timed(|| Ok(embed::represent(population, &system, false, &fresh()?)?))?.0;
        for (name, request) in requests {
            let case = Case {
                request,
                population: PopulationChoice { recordings: population.into(), ..Default::default() },
                system: SystemChoice::Named(installed::CAMPPLUS.into()),
            };
            print_row(&format!("embed, case: {name}"), embed_s, time(&case, &self.folder.join("out"), &fresh()?)?);
        }
        Ok(())
    }

    /// The simulated benchmark's first call in each voice, against its second suspect.
    fn short(&self, data: &Path) -> Result<()> {
        let list = |name: &str| list(&[data.join(MEN).join(name)], self.context);
        let suspect = list("suspects.csv")?.remove(1);
        let mut requests = Vec::new();
        for voice in VOICES {
            requests.push((voice, request(first(data, voice, self.context)?, vec![suspect.clone()])));
        }
        let room = Simulation { decay_s: Some(0.6), line: Some(Line::Gsm), ..Default::default() };
        let call = self.changed(&first(data, "high", self.context)?, room, "call.wav")?;
        let interview = self.changed(&suspect, disguised(Disguise::Low), "interview.wav")?;
        requests.push(("both changed, in a room", request(call, vec![interview])));
        self.print(&list("population.csv")?, requests)
    }

    /// Half a minute through a voice changer, against two minutes, with 100 recordings of half a minute.
    fn long(&self, data: &Path) -> Result<()> {
        let readers = read(data, "reference", self.context)?;
        let (own, others): (Vec<_>, Vec<_>) =
            readers.iter().cloned().partition(|one| label(one, "speaker") == label(&readers[0], "speaker"));
        let changer = Simulation { line: Some(Line::Gsm), snr_db: Some(25.0), ..disguised(Disguise::ChangerUp) };
        let call = self.changed(&own[0], changer, "long.wav")?;
        let population = first_of_each(&others, &["speaker"], 3);
        self.print(&population[..100], vec![("long, through a changer", request(call, own[1..5].into()))])
    }
}

pub fn first_cases(data: &Path, folder: &Path, context: &Context) -> Result<()> {
    let cases = FirstCases { folder, context };
    cases.short(data)?;
    cases.long(data)
}

/// Writes so many suspects into `folder`, as overlapping stretches of the background corpus's adults.
fn write_suspects(data: &Path, count: usize, folder: &Path, context: &Context) -> Result<Vec<Recording>> {
    let mut suspects = Vec::new();
    for recording in adults(&read(data, "background", context)?) {
        let samples = recording.signal(context)?.at_rate(TELEPHONE_RATE_HZ).into_owned().samples;
        let step = (SUSPECT_STEP_S * f64::from(TELEPHONE_RATE_HZ)) as usize;
        let stretches = samples.windows(SUSPECT_S * TELEPHONE_RATE_HZ as usize).step_by(step);
        for stretch in stretches.take(count - suspects.len()) {
            let name = suspects.len().to_string();
            let path = folder.join(&name).with_extension("wav");
            write_pcm(&Signal { rate_hz: TELEPHONE_RATE_HZ, samples: stretch.into() }, &path)?;
            let mut suspect = Recording::file(&path);
            suspect.set_label("speaker", &name);
            suspects.push(suspect);
        }
        if suspects.len() == count {
            break;
        }
    }
    Ok(suspects)
}

pub fn many_suspects(data: &Path, count: usize, folder: &Path, context: &Context) -> Result<()> {
    let known = write_suspects(data, count, folder, context)?;
    let name = format!("{} suspects: cached, first", known.len());
    let request = request(first(data, "normal", context)?, known);
    let case = Case { request, system: SystemChoice::Named(builtin::NAME.into()), ..Default::default() };
    let run = |out: &str| time(&case, &folder.join(out), &Context::under(folder.join("home"), &()));
    let first_s = run("first")?;
    print_row(&name, run("cached")?, first_s);
    Ok(())
}
