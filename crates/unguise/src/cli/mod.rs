//! The command line: parses a request, calls one workflow, and renders its result.

mod adapt;
mod archive;
mod arguments;
mod casework;
mod clones;
mod corpora;
mod formants;
mod progress;
mod recordings;
mod render;
mod research;
mod series;
mod session;
mod stationery;
mod validation;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgMatches, CommandFactory, FromArgMatches};

use arguments::{Arguments, Command};
use session::Session;

const DONE: u8 = 0;
const FAILED: u8 = 1;
const REFUSED: u8 = 3;
const DISAGREES: u8 = 4;

/// The arguments that name outputs. Every other path on a command line is an input.
const OUTPUTS: [&str; 2] = ["out", "save"];

fn inputs(matches: &ArgMatches) -> Vec<PathBuf> {
    let ids = matches.ids().map(clap::Id::as_str).filter(|id| !OUTPUTS.contains(id));
    let paths = ids.filter_map(|id| matches.try_get_many::<PathBuf>(id).ok()?).flatten().cloned();
    let recipe = matches.try_get_one::<String>("recipe").ok().flatten().map(PathBuf::from);
    paths.chain(recipe).chain(matches.subcommand().into_iter().flat_map(|command| inputs(command.1))).collect()
}

fn run(matches: &ArgMatches, progress: &progress::Progress) -> anyhow::Result<u8> {
    let arguments = Arguments::from_arg_matches(matches)?;
    rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.unwrap_or(0).into()).build_global()?;
    let session = Session {
        context: unguise_corpus::Context::from_environment(progress)?,
        progress,
        json: arguments.json,
        force: arguments.force,
    };
    inputs(matches).iter().try_for_each(|input| session.context.guard.reads(input))?;
    match arguments.command {
        Command::Compare(arguments) => return session.compare(arguments),
        Command::Replay(arguments) => return session.replay(arguments),
        Command::Validate(arguments) => return session.validate(arguments),
        Command::Group(arguments) => session.group(arguments),
        Command::Audit(arguments) => session.audit(arguments),
        Command::Serve(arguments) => session.serve(arguments),
        Command::Systems(arguments) => session.systems(arguments),
        Command::Corpora(arguments) => session.corpora(arguments),
        Command::Cache(arguments) => session.cache(arguments),
        Command::Inspect(arguments) => session.inspect(arguments),
        Command::Speakers(arguments) => session.speakers(arguments),
        Command::Segment(arguments) => session.segment(arguments),
        Command::Convert(arguments) => session.convert(arguments, None),
        Command::Simulate(arguments) => session.simulate(arguments),
        Command::Pitch(arguments) => session.pitch(arguments),
        Command::Formants(arguments) => session.formants(arguments),
        Command::Features(arguments) => session.features(arguments),
        Command::Train(arguments) => session.train(arguments),
        Command::Adapt(arguments) => session.adapt(arguments),
        Command::Embed(arguments) => session.embed(arguments),
        Command::Score(arguments) => session.score(arguments),
        Command::Evaluate(arguments) => session.evaluate(arguments),
        Command::Calibrate(arguments) => session.calibrate(arguments),
        Command::Study(arguments) => session.study(arguments),
    }
    .map(|()| DONE)
}

/// Runs a command line, whose first word is the program's name, and gives the exit status. Call it once a process.
pub fn main(words: impl IntoIterator<Item = OsString>) -> u8 {
    let progress = progress::Progress::default();
    let done = run(&Arguments::command().get_matches_from(words), &progress);
    drop(progress);
    done.unwrap_or_else(|error| match error.downcast::<clap::Error>() {
        Ok(usage) => usage.exit(),
        Err(error) => {
            eprintln!("error: {error}");
            FAILED
        }
    })
}
