//! Times each stage beside its peer: same input, one thread each, in one run.

mod kaldi;
mod kaldi_models;
mod llreval;
mod onnxruntime;
mod praat;
mod threads;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Peer {
    /// Kaldi's programs must be on the PATH
    Kaldi,
    /// `campplus` must be installed, and Python must have the packages in xtask/peers/requirements.txt
    Onnxruntime,
    /// Python must have the same packages
    Praat,
    /// Python must have the same packages
    Llreval,
    /// No peer: two threads against one. `campplus` must be installed
    Threads,
}

#[derive(clap::Args)]
pub struct Options {
    peer: Peer,
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// For Kaldi: use one recording of the background corpus in this many
    #[arg(long, default_value_t = 1)]
    every: usize,
}

/// The seconds that `work` takes, and its result.
fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(f64, T)> {
    let start = Instant::now();
    work().map(|result| (start.elapsed().as_secs_f64(), result))
}

/// Runs a peer's command on one thread, with its library's own choice of kernels, and returns its output and its log.
fn run_peer(command: &mut Command) -> Result<(String, String)> {
    command.env("OPENBLAS_NUM_THREADS", "1").env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE");
    let output = command.stdin(Stdio::null()).output().with_context(|| format!("{command:?} cannot be started"))?;
    ensure!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok((String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?))
}

fn largest_gap(pairs: impl Iterator<Item = (f32, f32)>) -> f32 {
    pairs.map(|(ours, theirs)| (ours - theirs).abs()).fold(0.0, f32::max)
}

fn print_row(stage: &str, ours_s: f64, theirs_s: f64) {
    println!("{stage:44}{ours_s:10.4}{theirs_s:10.4}{:8.2}", theirs_s / ours_s);
}

pub fn run(data: &Path, options: &Options) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let (folder, context) = (tempfile::tempdir()?, unguise::Context::from_environment(&())?);
    println!("{:44}{:>10}{:>10}{:>8}", "seconds on one thread", "unguise", "peer", "ratio");
    match options.peer {
        Peer::Kaldi => kaldi::run(data, options.every, folder.path(), &context),
        Peer::Llreval => llreval::run(&options.python, folder.path()),
        Peer::Threads => threads::run(data, folder.path(), &context),
        Peer::Praat => praat::run(data, &options.python, folder.path(), &context),
        Peer::Onnxruntime => onnxruntime::run(&options.python, folder.path(), &context),
    }
}
