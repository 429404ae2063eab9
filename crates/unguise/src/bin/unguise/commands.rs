//! One function a command.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::CommandFactory;
use serde::Serialize;
use serde_json::json;
use unguise::compare::{Case, Method, PopulationChoice, Request};
use unguise::output::{Draft, check_free, check_not_input, new_results_folder};
use unguise::simulate::Simulation;
use unguise::speech::Condition;
use unguise::{Context, Recipe, Recording, System, builtin, systems};
use unguise_audio::Signal;
use unguise_features::{FrontEnd, PitchTracker};

use crate::arguments::*;
use crate::progress::Progress;
use crate::render;

const REFUSED: u8 = 3;

struct Session<'a> {
    context: Context<'a>,
    progress: &'a Progress,
    json: bool,
    force: bool,
}

pub fn run(arguments: Arguments, progress: &Progress) -> Result<ExitCode> {
    rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.unwrap_or(0).into()).build_global()?;
    let session = Session {
        context: Context::from_environment(progress)?,
        progress,
        json: arguments.json,
        force: arguments.force,
    };
    match arguments.command {
        Command::Compare(arguments) => return session.compare(arguments),
        Command::Validate(arguments) => return session.validate(arguments),
        Command::Inspect(arguments) => session.inspect(arguments),
        Command::Convert(arguments) => session.convert(arguments, |signal| signal),
        Command::Simulate(arguments) => session.simulate(arguments),
        Command::Pitch(arguments) => session.pitch(arguments),
        Command::Features(arguments) => session.features(arguments),
        Command::Train(arguments) => session.train(arguments),
        Command::Embed(arguments) => session.embed(arguments),
        Command::Score(arguments) => session.score(arguments),
        Command::Evaluate(arguments) => session.evaluate(arguments),
        Command::Systems(arguments) => session.systems(arguments),
        Command::Cache(arguments) => session.cache(arguments),
    }
    .map(|()| ExitCode::SUCCESS)
}

fn wrong_usage(message: &str) -> anyhow::Error {
    Arguments::command().error(clap::error::ErrorKind::ArgumentConflict, message).into()
}

impl Session<'_> {
    fn print(&self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        self.progress.clear();
        let text = if self.json { serde_json::to_string_pretty(value)? } else { text() };
        match writeln!(std::io::stdout(), "{}", text.trim_end()) {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(anyhow!("standard output: {error}")),
            _ => Ok(()),
        }
    }

    fn wrote(&self, out: &Path, what: String) -> Result<()> {
        self.print(&json!({ "out": out.display().to_string(), "holds": what }), || {
            format!("Wrote {}: {what}", out.display())
        })
    }

    fn list(&self, paths: &[PathBuf], channel: Option<u16>) -> Result<Vec<Recording>> {
        let mut recordings = unguise::recording::list(paths, &self.context)?;
        recordings.iter_mut().for_each(|recording| recording.channel = recording.channel.or(channel.map(usize::from)));
        Ok(recordings)
    }

    /// The recordings that a file is to be made from, once it is clear that the file may be written.
    fn inputs_for(&self, out: &Path, paths: &[PathBuf], channel: Channel) -> Result<Vec<Recording>> {
        let recordings = self.list(paths, channel.channel)?;
        check_not_input(
            out,
            paths.iter().chain(recordings.iter().map(|recording| &recording.path)).map(PathBuf::as_path),
        )?;
        check_free(out, false, self.force)?;
        Ok(recordings)
    }

    fn system(&self, name: SystemName) -> Result<System> {
        Ok(systems::find(name.system.as_deref(), &self.context)?)
    }

    fn case(&self, arguments: &Compare) -> Result<Case> {
        let is_case = |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let names_recordings =
            !arguments.suspect.is_empty() || arguments.channel.or(arguments.suspect_channel).is_some();
        let mut case = match &arguments.questioned[..] {
            [path] if is_case(path) && !names_recordings => Case::read(path, &self.context)?,
            paths if paths.iter().any(is_case) => {
                return Err(wrong_usage("a case file names all the recordings and their channels itself"));
            }
            _ if arguments.suspect.is_empty() => return Err(wrong_usage("give --suspect, or a CASE.toml")),
            paths => {
                let (questioned, known) =
                    (self.list(paths, arguments.channel)?, self.list(&arguments.suspect, arguments.suspect_channel)?);
                Case { request: Request { questioned, known, ..Default::default() }, ..Default::default() }
            }
        };
        if let Some(path) = &arguments.population {
            case.population = PopulationChoice { path: Some(path.clone()), ..Default::default() };
        }
        case.population.filters.extend(arguments.filters.filters.iter().cloned());
        case.system = arguments.system.system.clone().or(case.system);
        case.request.disguise = arguments.disguise.unwrap_or(case.request.disguise);
        if let Some(path) = &arguments.scale {
            case.request.scale = unguise::compare::read_scale(path)?;
        }
        Ok(case)
    }

    fn compare(&self, arguments: Compare) -> Result<ExitCode> {
        let case = self.case(&arguments)?;
        arguments.out.iter().try_for_each(|out| check_free(out, true, self.force))?;
        let findings = case.run(&self.context)?;
        let out = arguments.out.map_or_else(|| new_results_folder("case"), Ok)?;
        unguise::compare::write(&findings, &out)?;
        self.print(&findings, || render::findings(&findings, &out))?;
        if self.json {
            self.context.monitor.note(&format!("Report: {}", out.join("report.html").display()));
        }
        Ok(if matches!(&findings.comparisons[..], [only] if only.weighed().is_none()) {
            REFUSED.into()
        } else {
            ExitCode::SUCCESS
        })
    }

    fn validate(&self, arguments: Validate) -> Result<ExitCode> {
        let system = systems::find_for_evidence(arguments.system.system.as_deref(), &self.context)?;
        let choice = PopulationChoice {
            path: Some(arguments.population),
            filters: arguments.filters.filters,
            description: None,
        };
        let method = Method {
            system: &system,
            population: &choice.open(&system, &self.context)?,
            allowances: &builtin::allowances(),
            screener: &builtin::screener()?,
        };
        let questioned = Condition {
            voice: arguments.disguise,
            line: arguments.line,
            snr_db: arguments.snr,
            speech_s: arguments.duration,
            restoration: 0,
        };
        match unguise::validate::validate(&method, [questioned, Condition::default()], &self.context)? {
            Ok(validity) => self.print(&validity, || render::validity(&validity)).map(|()| ExitCode::SUCCESS),
            Err(refusal) => {
                self.print(&json!({ "refusal": refusal }), || render::refusal(&refusal)).map(|()| REFUSED.into())
            }
        }
    }

    fn inspect(&self, arguments: Recordings) -> Result<()> {
        let inspections =
            unguise::inspect::inspect(&self.list(&arguments.paths, arguments.channel.channel)?, &self.context)?;
        self.print(&inspections, || inspections.iter().map(render::inspection).collect())
    }

    fn signal_of(&self, recordings: Vec<Recording>) -> Result<Signal> {
        let [recording] = &recordings[..] else { return Err(wrong_usage("the input must be one recording")) };
        Ok(recording.signal(&self.context)?)
    }

    fn simulate(&self, arguments: Simulate) -> Result<()> {
        let Simulate { files, disguise, strength, pitch, formants, reverb, snr, line } = arguments;
        let simulation = Simulation {
            disguise,
            strength,
            pitch_semitones: pitch,
            formant_semitones: formants,
            decay_s: reverb,
            snr_db: snr,
            line,
        };
        self.convert(files, |signal| simulation.apply(signal))
    }

    fn pitch(&self, arguments: Pitch) -> Result<()> {
        let (tracker, paths) =
            (PitchTracker { floor_hz: arguments.floor, ceiling_hz: arguments.ceiling }, [arguments.file]);
        tracker.check().map_err(|cause| wrong_usage(&cause.to_string()))?;
        let recordings = match &arguments.out {
            Some(out) => self.inputs_for(out, &paths, arguments.channel)?,
            None => self.list(&paths, arguments.channel.channel)?,
        };
        let pitch = tracker.track(&self.signal_of(recordings)?);
        let times: Vec<f64> = (0..pitch.f0_hz.len()).map(|frame| pitch.time_s(frame)).collect();
        let table = || {
            times
                .iter()
                .zip(&pitch.f0_hz)
                .fold("time,f0\n".to_owned(), |text, (time_s, f0_hz)| text + &format!("{time_s:.4},{f0_hz:.2}\n"))
        };
        let Some(out) = arguments.out else { return self.print(&json!({ "time": times, "f0": pitch.f0_hz }), table) };
        unguise::output::write_files([(&out, table())])?;
        self.wrote(&out, format!("{} frames", times.len()))
    }

    fn convert(&self, arguments: Convert, change: impl FnOnce(Signal) -> Signal) -> Result<()> {
        let signal =
            change(self.signal_of(self.inputs_for(&arguments.out, &[arguments.input], arguments.channel)?)?);
        let (signal, mut draft) =
            (signal.at_rate(arguments.rate.unwrap_or(signal.rate_hz)), Draft::new(&arguments.out)?);
        draft.put(|out| signal.write_wav(out))?;
        draft.finish()?;
        self.wrote(&arguments.out, format!("{:.2} s at {} Hz", signal.duration_s(), signal.rate_hz))
    }

    fn features(&self, arguments: Features) -> Result<()> {
        let recordings = self.inputs_for(&arguments.out, &arguments.recordings.paths, arguments.recordings.channel)?;
        let mut front_end = arguments.recipe.as_deref().map(Recipe::find).transpose()?.unwrap_or_default().front_end;
        if let Some(bands) = arguments.fbank {
            front_end = FrontEnd { bands: bands.into(), cepstra: 0, ..front_end };
        }
        front_end.rate_hz = arguments.rate.unwrap_or(front_end.rate_hz);
        let own_rate = arguments.recipe.is_none() && arguments.rate.is_none();
        unguise::features::write(&recordings, &front_end, own_rate, &arguments.out, &self.context)?;
        self.wrote(
            &arguments.out,
            format!("{} features a frame for {} recording(s)", front_end.dim(), recordings.len()),
        )
    }

    fn train(&self, arguments: Train) -> Result<()> {
        let recordings = self.inputs_for(&arguments.out, &arguments.recordings.paths, arguments.recordings.channel)?;
        // A place that cannot be written to should show before the work, not after it.
        drop(Draft::new(&arguments.out)?);
        let trained = unguise::train::train(&recordings, &Recipe::find(&arguments.recipe)?, &self.context)?;
        unguise::output::write_files([(&arguments.out, &trained.bytes)])?;
        if !arguments.keep_cache {
            trained.clear_cache()?;
        }
        self.wrote(&arguments.out, format!("a system trained on {}", trained.summary))
    }

    fn embed(&self, arguments: Embed) -> Result<()> {
        let recordings = self.inputs_for(&arguments.out, &arguments.recordings.paths, arguments.recordings.channel)?;
        let system = self.system(arguments.system)?;
        unguise::embed::write(&recordings, &system, arguments.all_frames, &arguments.out, &self.context)?;
        self.wrote(&arguments.out, format!("{} embedding(s) by {}", recordings.len(), system.name))
    }

    fn score(&self, arguments: Score) -> Result<()> {
        let list = |paths: &[PathBuf]| self.inputs_for(&arguments.out, paths, arguments.channel);
        let (enrol, test, cohort) = (list(&arguments.enrol)?, list(&arguments.test)?, list(&arguments.cohort)?);
        check_not_input(&arguments.out, arguments.trials.as_deref())?;
        let request = unguise::score::Request {
            enrol: &enrol,
            test: &test,
            cohort: &cohort,
            trials: arguments.trials.as_deref(),
        };
        let system = self.system(arguments.system)?;
        let trials = unguise::score::write(&request, &system, &arguments.out, &self.context)?;
        self.wrote(&arguments.out, format!("{trials} score(s) by {}", system.name))
    }

    fn evaluate(&self, arguments: Evaluate) -> Result<()> {
        arguments.out.iter().try_for_each(|out| check_free(out, true, self.force))?;
        let evaluation =
            unguise::evaluate::evaluate(&arguments.scores, arguments.key.as_deref(), arguments.by.as_deref())?;
        arguments.out.iter().try_for_each(|out| evaluation.write(out))?;
        self.print(&evaluation, || render::evaluation(&evaluation))
    }

    fn systems(&self, action: Systems) -> Result<()> {
        let (listed, heading) = match action {
            Systems::List => (systems::list(&self.context)?, ""),
            Systems::Pull { name, from } => (vec![systems::pull(&name, from.as_deref(), &self.context)?], "Installed "),
            Systems::Import { name, file, recipe } => {
                (vec![systems::import(&name, &file, recipe.as_deref(), self.force, &self.context)?], "Installed ")
            }
        };
        self.print(&listed, || {
            listed.iter().map(|system| format!("{heading}{}: {}\n", system.name, system.description)).collect()
        })
    }

    fn cache(&self, action: Cache) -> Result<()> {
        let (usage, verb) = match action {
            Cache::Show => (unguise::cache::usage(&self.context)?, "holds"),
            Cache::Clear => (unguise::cache::clear(&self.context)?, "was cleared of"),
        };
        self.print(&usage, || {
            format!("{} {verb} {} files, {:.1} MB", usage.path.display(), usage.files, usage.bytes as f64 / 1e6)
        })
    }
}
