//! Project chores, one command each.

mod accuracy;
mod allowances;
mod bench;
mod builtin;
mod clones;
mod conversations;
mod corpora;
mod phonetics;
mod places;
mod rooms;
mod screening;
mod sounds;
mod voices;

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use unguise_corpus::{Context, Monitor};

use places::root;

#[derive(Parser)]
struct Arguments {
    /// The folder that holds `corpora` and `benchmarks`
    #[arg(long, global = true, default_value = "../shared")]
    data: PathBuf,
    #[command(subcommand)]
    chore: Chore,
}

#[derive(Subcommand)]
enum Chore {
    /// Run the case benchmarks and the cross-day check, and fail if a figure misses its limit
    Accuracy(accuracy::Options),
    /// Time each stage beside its peer, on one thread
    Bench(bench::Options),
    /// Remake the built-in system, the generic population, the screening model and the allowances
    Builtin,
    /// Make stand-ins for voice clones, and measure the ratio against a clone on them
    Clones(clones::Options),
    /// Measure the generic population's voices, and what lines, noise and rooms do to those measures
    Phonetics,
    /// Refit the blind estimate of reverberation, and measure it on other corpora
    Rooms,
    /// Remake the network that tells speech from music and crowds
    Sounds,
    /// Remake the screening model alone
    Screener,
    /// Fit the check for a second voice, and measure it on other speakers
    Voices,
    /// Measure the diarisation, built in and as it is installed
    Conversations,
    /// Measure the allowance for a real change of voice on each corpus of actors
    RealVoices,
    /// Measure the disguise screening on speakers that it was not trained on
    Screening,
}

struct Notes;

impl Monitor for Notes {
    fn note(&self, text: &str) {
        eprintln!("{text}");
    }
}

fn main() -> anyhow::Result<()> {
    let Arguments { data, chore } = Arguments::parse();
    match chore {
        Chore::Accuracy(options) => accuracy::run(&data, &options),
        Chore::Bench(options) => bench::run(&data, &options),
        Chore::Clones(options) => clones::run(&data, &options, &Context::from_environment(&())?),
        Chore::Screening => screening::print_confusion(&data, &Context::under(root().join("target/builtin"), &Notes)),
        Chore::Phonetics => phonetics::run(&data, &Context::under(root().join("target/builtin"), &Notes)),
        Chore::Rooms => rooms::run(&data, &Context::under(root().join("target/builtin"), &Notes)),
        Chore::Sounds => sounds::run(&data, &Context::under(root().join("target/builtin"), &Notes)),
        Chore::Screener => screening::remake(&data, &Context::under(root().join("target/builtin"), &Notes)),
        Chore::Conversations => conversations::run(&data, &Context::from_environment(&())?),
        Chore::RealVoices => {
            let context = &Context::under(root().join("target/builtin"), &Notes);
            let held_out = corpora::split_background(&data, context)?.1;
            allowances::real_voices(&data, &held_out, &unguise_systems::builtin::screener()?, context).map(drop)
        }
        Chore::Voices => voices::run(&data),
        Chore::Builtin => builtin::run(&data, &Context::under(root().join("target/builtin"), &Notes)),
    }
}
