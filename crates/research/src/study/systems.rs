//! A study's systems: checked against its test speakers, then trained unless an earlier run did that.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use unguise_corpus::output::write_files;
use unguise_corpus::{Context, Digest, Recording, Result, some_of};
use unguise_formats::text::folded;
use unguise_report::{Cell, Section};
use unguise_systems::{Recipe, System, Trained, installed, train};

use super::corpus::{label, read};
use super::plan::{Plan, SystemPlan};

/// Its training recordings and their digest. Fails if they have a speaker or a recording of the `tests`, unless those
/// speakers are to be `held_out`.
fn training(
    system: &SystemPlan,
    plan: &Plan,
    tests: &[Recording],
    held_out: bool,
    context: &Context,
) -> Result<(Vec<Recording>, Digest)> {
    let (mut recordings, speakers) = (
        read(&system.train, plan, context)?,
        BTreeSet::from_iter(tests.iter().map(|test| folded(label(test, "speaker")))),
    );
    let is_tested = |recording: &Recording| speakers.contains(&folded(label(recording, "speaker")));
    recordings.retain(|recording| !(held_out && is_tested(recording)));
    let keys = |recordings| context.map("reading", recordings, |recording: &Recording| recording.key(context));
    let (own, tested): (_, HashMap<Digest, &Recording>) =
        (keys(&recordings)?, keys(tests)?.into_iter().zip(tests).collect());
    let mut shared = BTreeSet::from_iter(
        recordings
            .iter()
            .filter(|recording| is_tested(recording))
            .map(|recording| label(recording, "speaker").to_owned()),
    );
    for (test, recording) in own
        .iter()
        .zip(&recordings)
        .filter(|own| !is_tested(own.1))
        .filter_map(|(key, recording)| Some((tested.get(key)?, recording)))
    {
        shared.insert(format!("{} (whose {:?} is also {:?})", label(test, "speaker"), test.id(), recording.id()));
    }
    if !shared.is_empty() {
        return Err(plan.error(format!(
            "{} would be trained on speakers that it is tested on: {}",
            system.name,
            some_of(shared)
        )));
    }
    let digest =
        Digest::of(&Vec::from_iter(own.iter().zip(&recordings).map(|(key, recording)| (key, &recording.labels))));
    Ok((recordings, digest))
}

fn file(system: &SystemPlan, folder: &Path) -> PathBuf {
    folder.join(format!("{}.system", system.name))
}

/// The files in `folder` of the systems that a plan trains.
pub fn files(plan: &Plan, folder: &Path) -> Vec<PathBuf> {
    plan.systems.iter().filter(|system| system.recipe.is_some()).map(|system| file(system, folder)).collect()
}

/// Each system, also written to `folder` if it is trained here. Nothing is trained until all have been checked and
/// `checked_all` has been called.
pub fn prepare(
    plan: &Plan,
    tests: &[Recording],
    held_out: bool,
    checked_all: impl FnOnce() -> Result<()>,
    folder: &Path,
    context: &Context,
) -> Result<Vec<System>> {
    let check = |system: &SystemPlan| match &system.recipe {
        Some(name) => {
            let mut recipe = Recipe::find(&plan.beside(name))?;
            recipe.ubm.adapt_to.extend(system.adapt_to.iter().cloned());
            training(system, plan, tests, held_out, context).map(|training| Some((recipe, training)))
        }
        None => Ok(None),
    };
    let checked = plan.systems.iter().map(check).collect::<Result<Vec<_>>>()?;
    for name in plan.systems.iter().flat_map(|system| system.recipe.iter().chain(&system.system)) {
        context.guard.reads(plan.beside(name).as_ref())?;
    }
    files(plan, folder).iter().try_for_each(|file| context.guard.writes(file))?;
    checked_all()?;
    let mut prepared = Vec::new();
    let mut trained = Vec::new();
    for (system, checked) in plan.systems.iter().zip(checked) {
        let Some((recipe, (recordings, corpus))) = checked else {
            prepared.push(System {
                name: system.name.clone(),
                ..installed::find(system.system.as_deref().map(|name| plan.beside(name)).as_deref(), context)?
            });
            continue;
        };
        let kept = unguise_corpus::cache::folder(context, "studies")?
            .join(format!("{}.system", Digest::of(&(unguise_systems::SOURCE_DIGEST, &recipe, corpus))));
        if System::read(&kept).is_ok() {
            context.monitor.note(&format!("{} is already trained", system.name));
        } else {
            context.monitor.note(&format!("training {}", system.name));
            let mut made = train::train(&recordings, &recipe, context)?;
            write_files([(&kept, std::mem::take(&mut made.bytes))])?;
            trained.push(made);
        }
        let bytes = std::fs::read(&kept).map_err(unguise_corpus::Error::io(&kept))?;
        prepared.push(System::decode(&system.name, &bytes)?);
        write_files([(file(system, folder), bytes)])?;
    }
    // Systems share features and models while they train.
    trained.into_iter().try_for_each(Trained::clear_cache).map(|()| prepared)
}

pub fn section(plan: &Plan, systems: &[System]) -> Section {
    let rows = systems.iter().map(|system| vec![Cell::from(&system.name), system.descriptions().join("; ").into()]);
    Section::new("Data and systems", &plan.note).table("systems", "The systems.", "system,description", rows.collect())
}
