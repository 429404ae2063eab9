//! Adaptation: teaches CAM++ that a changed voice is the same person, on the user's machine and from the user's copy.
//!
//! Each speaker at each speed is a class, whose centre is the original network's embedding of the normal voice. The
//! network learns to give each example, in any voice and through any line, its own class. The result is a blend of the
//! original and the trained weights, since training alone forgets some of what the original knew.

mod assess;
mod examples;
mod material;
mod options;

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::json;
use unguise_corpus::output::write_files;
use unguise_corpus::{Context, Digest, Error, Recording, Result};
use unguise_engines::campplus::{CamPlusPlus, DIM};
use unguise_engines::tuning::{MarginLoss, Tuner};
use unguise_engines::{Network, Tensors};
use unguise_features::Fingerprint;

use crate::heard::Heard;
use crate::recipe::NetworkKind;
use crate::train::without_clones;
use crate::workspace::Workspace;
use crate::{Design, Recipe, System, Trained};
pub use assess::{Assessment, CallVoice, Figures, Measured};
use examples::{Examples, frames};
use material::{Material, PIECE_S};
pub use options::AdaptOptions;

const WARM_UP_STEPS: usize = 30;
const CHECKPOINT_STEPS: usize = 50;

/// How a system was adapted, and what that did. Its file records this.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adaptation {
    /// The original's file.
    pub original: Digest,
    pub options: AdaptOptions,
    pub speakers: usize,
    /// Those among them who really changed their voice.
    pub changing_speakers: usize,
    pub assessment: Assessment,
}

pub struct Adapted {
    pub trained: Trained,
    pub adaptation: Adaptation,
}

/// The design of a system that can be adapted.
pub fn adaptable(system: &System) -> Result<&Design> {
    match &system.members[..] {
        _ if system.adaptation.is_some() => {
            Err(Error::input(&system.name, "is adapted already\n  adapt the original, on all the corpora together"))
        }
        [only] if only.design.recipe.network == Some(NetworkKind::Campplus) => Ok(&only.design),
        _ => Err(Error::input(
            &system.name,
            "is not CAM++, and only that can be adapted\n  other engines are trained anew",
        )),
    }
}

fn read(path: &Path) -> Option<(Tensors, serde_json::Value)> {
    Tensors::decode(&std::fs::read(path).ok()?).ok()
}

/// Each class's centre, kept at `path`.
fn centres(examples: &Examples, original: &CamPlusPlus, path: &Path, context: &Context) -> Result<Vec<Vec<f32>>> {
    if let Some(kept) = read(path).and_then(|(kept, _)| kept.get("centres", [examples.classes(), DIM]).ok()) {
        return Ok(kept.as_chunks::<DIM>().0.iter().map(Vec::from).collect());
    }
    let classes = Vec::from_iter(0..examples.classes());
    let centres =
        context.map("hearing each speaker", &classes, |&class| Ok(original.run(&examples.typical(class)?)?))?;
    let mut kept = Tensors::default();
    kept.put("centres", DIM, &centres.concat());
    write_files([(path, kept.encode(json!({})))])?;
    Ok(centres)
}

/// Takes the steps that the `checkpoint` has not seen. The rate rises for a few, then falls evenly to zero.
fn tune(
    tuner: &mut Tuner,
    examples: &Examples,
    loss: &MarginLoss,
    options: &AdaptOptions,
    checkpoint: &Path,
    context: &Context,
) -> Result<()> {
    let steps = options.steps.unwrap_or_default();
    let mut done = 0;
    if let Some((state, header)) = read(checkpoint) {
        tuner.resume(state);
        done = header["steps"].as_u64().unwrap_or_default() as usize;
        context.monitor.note(&format!("resuming after step {done} of {steps}"));
    }
    context.monitor.start("training", steps as u64);
    context.monitor.advance(done as u64);
    for step in done..steps {
        let share =
            ((step + 1) as f32 / WARM_UP_STEPS.min(steps / 10 + 1) as f32).min(1.0 - step as f32 / steps as f32);
        tuner.step(step, share * options.rate, loss, options.batch, |place| examples.draw(step, place))?;
        context.monitor.advance(1);
        let cancelled = context.check();
        if (step + 1) % CHECKPOINT_STEPS == 0 || step + 1 == steps || cancelled.is_err() {
            write_files([(checkpoint, tuner.checkpoint().encode(json!({ "steps": step + 1 })))])?;
        }
        cancelled?;
    }
    Ok(())
}

/// What the adapted `network` is to remember of those that it was trained on.
fn heard(material: &Material, recipe: &Recipe, network: &CamPlusPlus, context: &Context) -> Result<Heard> {
    let fingerprint = |&piece: &usize| Ok(Fingerprint::of(&recipe.detector.detect(&material.signal(&[piece])?)));
    let fingerprints = context.map("noting the speech", &material.training_pieces(), fingerprint)?;
    let voices = context.map("noting the voices", &material.training, |speaker| {
        Ok(network.run(&frames(material.signal(speaker.typical())?, recipe))?)
    })?;
    Ok(Heard::new(fingerprints, voices))
}

/// The same recordings, in any order and on any number of threads, give the same bytes. A run that was stopped resumes.
pub fn adapt(
    recordings: &[Recording],
    original: &System,
    options: &AdaptOptions,
    context: &Context,
) -> Result<Adapted> {
    let Design { recipe, training } = adaptable(original)?;
    options.check().map_err(|cause| Error::Request(cause.to_string()))?;
    let recordings = without_clones(recordings, context);
    let listed = material::list(&recordings, context)?;
    let workspace = Workspace::open(&(&listed, original.sha256), context)?;
    let material = Material::prepare(&listed, recipe, &workspace.path.join("speech"), context)?;
    let steps = options.steps_for((material.training_pieces().len() * PIECE_S) as f64);
    let options = AdaptOptions { steps: Some(steps), ..options.clone() };

    let weights = original.arrays(0)?;
    let before = CamPlusPlus::load_exact(&weights)?;
    let examples = Examples::new(&material, recipe, &options);
    let centres = centres(&examples, &before, &workspace.path.join(Digest::of(&options.speeds).to_string()), context)?;
    let loss = MarginLoss::new(&centres, options.scale, options.margin);
    let checkpoint = workspace.path.join(Digest::of(&AdaptOptions { blend: 1.0, ..options.clone() }).to_string());
    let mut tuner = Tuner::new(&weights);
    tune(&mut tuner, &examples, &loss, &options, &checkpoint, context)?;
    let weights = tuner.blended(weights, options.blend);

    let after = CamPlusPlus::load_exact(&weights)?;
    let adaptation = Adaptation {
        original: original.sha256,
        speakers: material.training.len(),
        changing_speakers: material.training.iter().filter(|speaker| !speaker.changed.is_empty()).count(),
        assessment: Assessment::of(&material, recipe, [&before, &after], context)?,
        options,
    };
    let summary =
        format!("{} speakers, {} of them in really changed voices", adaptation.speakers, adaptation.changing_speakers);
    let design = Design { recipe: recipe.clone(), training: format!("{training}, and adapted on {summary}") };
    let bytes = System::encode_adapted(design, weights, &adaptation, &heard(&material, recipe, &after, context)?);
    Ok(Adapted { trained: Trained { bytes, summary, workspace }, adaptation })
}
