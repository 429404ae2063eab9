//! Times our side and a peer's, and prints the two.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

/// The seconds that `work` takes, and its result.
pub fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(f64, T)> {
    let start = Instant::now();
    work().map(|result| (start.elapsed().as_secs_f64(), result))
}

/// The same in processor seconds, which other work on the machine hardly changes.
pub fn processor_timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(f64, T)> {
    let start = cpu_time::ProcessTime::now();
    work().map(|result| (start.elapsed().as_secs_f64(), result))
}

/// Runs a peer's command on one thread, with its library's own choice of kernels, and returns its output and its log.
pub fn run_peer(command: &mut Command) -> Result<(String, String)> {
    command.env("OPENBLAS_NUM_THREADS", "1").env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE");
    let output = command.stdin(Stdio::null()).output().with_context(|| format!("{command:?} cannot be started"))?;
    ensure!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok((String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?))
}

pub fn largest_gap(pairs: impl Iterator<Item = (f32, f32)>) -> f32 {
    pairs.map(|(ours, theirs)| (ours - theirs).abs()).fold(0.0, f32::max)
}

pub fn print_row(stage: &str, ours_s: f64, theirs_s: f64) {
    println!("{stage:44}{ours_s:10.4}{theirs_s:10.4}{:8.2}", theirs_s / ours_s);
}
