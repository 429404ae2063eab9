//! CAM++ from features to an embedding, against onnxruntime on the same weights.

use std::path::Path;
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use unguise_corpus::Context;
use unguise_engines::Network;
use unguise_engines::campplus::{BANDS, CamPlusPlus};
use unguise_features::Frames;
use unguise_systems::installed;

use super::timing::{largest_gap, print_row, run_peer, timed};

/// As many as the peer's script makes. The fastest run of each counts.
const RUNS: usize = 7;

pub fn run(python: &Path, folder: &Path, context: &Context) -> Result<()> {
    let (system, model) = (context.systems.join("campplus.system"), folder.join("campplus.onnx"));
    let network = CamPlusPlus::load(&installed::find(Some(installed::CAMPPLUS), context)?.arrays(0)?)?;
    let script = crate::places::root().join("xtask/peers/campplus_onnx.py");
    run_peer(Command::new(python).arg(&script).arg("export").args([&system, &model]))?;
    for seconds in [3, 10, 60] {
        let frames = Frames { dim: BANDS, values: unguise_audio::noise(16_000, 100 * seconds * BANDS, 0.0, 0).samples };
        let ours = (0..RUNS)
            .try_fold(f64::MAX, |best, _| timed(|| Ok(network.run(&frames)?)).map(|(time_s, _)| best.min(time_s)))?;
        let input = folder.join("frames.f32");
        std::fs::write(&input, Vec::from_iter(frames.values.iter().flat_map(|value| value.to_le_bytes())))?;
        let printed = run_peer(Command::new(python).arg(&script).arg("time").args([&model, &input]))?.0;
        let printed = printed.split_whitespace().map(str::parse).collect::<Result<Vec<f32>, _>>()?;
        let (theirs, embedding) = printed.split_first().context("the peer printed nothing")?;
        print_row(&format!("CAM++, {seconds} s"), ours, f64::from(*theirs));
        let gap = largest_gap(network.run(&frames)?.into_iter().zip(embedding.iter().copied()));
        println!("  the embeddings differ by up to {gap:.0e}");
        ensure!(embedding.len() == network.dim() && gap < 0.01, "the embeddings disagree");
    }
    Ok(())
}
