//! A step of CAM++'s training, against PyTorch, both in 32-bit floats.

use std::path::Path;
use std::process::Command;

use anyhow::{Context as _, Result};
use unguise_corpus::Context;
use unguise_engines::campplus::{BANDS, DIM};
use unguise_engines::tuning::{Example, MarginLoss, Tuner};
use unguise_features::Frames;
use unguise_systems::installed;

use super::timing::{print_row, run_peer, timed};

/// As in the peer's script. The fastest step of each counts.
const STEPS: usize = 4;
const BATCH: usize = 16;
const FRAMES: usize = 250;
const CLASSES: u64 = 500;

/// `definition` is 3D-Speaker's Python file of the network.
pub fn run(python: &Path, definition: Option<&Path>, context: &Context) -> Result<()> {
    let definition = definition.context("--definition must name the network's Python file")?;
    let mut tuner = Tuner::new(&installed::find(Some(installed::CAMPPLUS), context)?.arrays(0)?);
    let noise = |length, seed| unguise_audio::noise(16_000, length, 0.0, seed).samples;
    let loss = MarginLoss::new(&Vec::from_iter((0..CLASSES).map(|class| noise(DIM, class))), 30.0, 0.2);
    let values = noise(FRAMES * BANDS, 0);
    let example = |class| anyhow::Ok(Example { frames: Frames { dim: BANDS, values: values.clone() }, class });
    let mut ours = f64::MAX;
    for step in 0..STEPS {
        ours = ours.min(timed(|| tuner.step(step, 1e-4, &loss, BATCH, example))?.0);
    }
    let script = crate::places::root().join("xtask/peers/campplus_torch.py");
    let printed = run_peer(Command::new(python).arg(script).arg(definition))?.0;
    for (stage, theirs) in
        ["Training step, peer trains every layer", "Training step, the same layers"].iter().zip(printed.lines())
    {
        print_row(stage, ours, theirs.parse()?);
    }
    Ok(())
}
