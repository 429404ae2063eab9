//! Times each stage beside its peer: same input, one thread each, in one run.

mod cases;
mod formants;
mod kaldi;
mod kaldi_models;
mod llreval;
mod onnxruntime;
mod praat;
mod threads;
mod timing;
mod torch;

use std::path::{Path, PathBuf};

use anyhow::Result;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Peer {
    /// Kaldi's programs must be on the PATH
    Kaldi,
    /// `campplus` must be installed, and Python must have the packages in xtask/peers/requirements.txt
    Onnxruntime,
    /// Python must have the same packages
    Praat,
    /// Against Praat too
    Formants,
    /// Python must have the same packages
    Llreval,
    /// `campplus` must be installed, and Python must have PyTorch
    Torch,
    /// No peer: two threads against one. `campplus` must be installed
    Threads,
    /// No peer: a first comparison against one `embed` of its population. `campplus` must be installed
    Cases,
    /// No peer: a cached comparison with many suspects against the first
    Suspects,
}

#[derive(clap::Args)]
pub struct Options {
    peer: Peer,
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// For Kaldi: use one recording of the background corpus in this many
    #[arg(long, default_value_t = 1)]
    every: usize,
    /// For `suspects`: how many
    #[arg(long, default_value_t = 10_000)]
    count: usize,
    /// For PyTorch: a Python file that defines the class `CAMPPlus`, as 3D-Speaker's does
    #[arg(long)]
    definition: Option<PathBuf>,
}

pub fn run(data: &Path, options: &Options) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let (folder, context) = (tempfile::tempdir()?, unguise_corpus::Context::from_environment(&())?);
    println!("{:44}{:>10}{:>10}{:>8}", "seconds on one thread", "unguise", "peer", "ratio");
    match options.peer {
        Peer::Kaldi => kaldi::run(data, options.every, folder.path(), &context),
        Peer::Llreval => llreval::run(&options.python, folder.path()),
        Peer::Torch => torch::run(&options.python, options.definition.as_deref(), &context),
        Peer::Threads => threads::run(data, folder.path(), &context),
        Peer::Cases => cases::first_cases(data, folder.path(), &context),
        Peer::Suspects => cases::many_suspects(data, options.count, folder.path(), &context),
        Peer::Praat => praat::run(data, &options.python, folder.path(), &context),
        Peer::Formants => formants::run(data, &options.python, folder.path(), &context),
        Peer::Onnxruntime => onnxruntime::run(&options.python, folder.path(), &context),
    }
}
