//! Training: recordings and a recipe to a system file.
//!
//! Features and statistics are written to the cache and streamed from it, and the model is saved after every EM
//! pass. Each is named by a digest of all that it depends on, so the same command picks up where it stopped.

mod augment;
mod jobs;
mod passes;
mod store;

use std::path::{Path, PathBuf};

use unguise_corpus::recording::{Content, Filter, speakers};
use unguise_corpus::{Context, Digest, Error, Recording, Result};
use unguise_engines::Tensors;
use unguise_engines::backend::Backend;
use unguise_engines::ivector::TotalVariability;
use unguise_engines::shards::Source;

use crate::recipe::NetworkKind;
use crate::represent::Representer;
use crate::workspace::Workspace;
use crate::{Design, Recipe, System, Trained};
use augment::Item;
use jobs::{Done, Job, Stage};
pub use jobs::{Workers, work};
pub use store::{Store, Writer};

/// Recordings whose segments share one file of the cache.
const PART_RECORDINGS: usize = 8;

/// The recordings in an order, and with speaker numbers, that depend on their content alone.
fn arrange(recordings: &[Recording], stage: Stage, folder: &Path, context: &Context) -> Result<Vec<Item>> {
    let absolute = |recording: &Recording| Recording {
        path: std::path::absolute(&recording.path).unwrap_or_default(),
        ..recording.clone()
    };
    let (recordings, mut digests) = (Vec::from_iter(recordings.iter().map(absolute)), Vec::new());
    let jobs: Vec<Job> = recordings.chunks(8 * PART_RECORDINGS).map(|part| Job::Hash(part.into())).collect();
    stage.run("reading", &jobs, folder, context, |done| {
        if let Done::Digests(part) = done {
            digests.extend(part)
        }
    })?;
    let mut groups = speakers(&recordings, Recording::id);
    groups.sort_by_cached_key(|(name, members)| (members.iter().map(|&index| digests[index]).min(), name.clone()));
    let mut items = Vec::new();
    for (speaker, (_, members)) in groups.iter().enumerate() {
        items.extend(members.iter().map(|&index| Item {
            recording: recordings[index].clone(),
            digest: digests[index],
            speaker,
        }));
    }
    items.sort_by_key(|item| item.digest);
    Ok(items)
}

/// A machine's imitation of a speaker would teach that the imitation is the speaker.
pub(crate) fn without_clones(recordings: &[Recording], context: &Context) -> Vec<Recording> {
    let (clones, real): (Vec<_>, Vec<_>) = recordings.iter().cloned().partition(Recording::is_clone);
    if !clones.is_empty() {
        context.monitor.note(&format!("{} clone(s) of speakers are not trained on", clones.len()));
    }
    real
}

fn check(recordings: &[Recording], Stage { recipe, workers, .. }: Stage) -> Result<()> {
    let external = recipe.network == Some(NetworkKind::External);
    if recipe.map.is_none() && recipe.ivector.is_none() && !external {
        return Err(Error::Request(
            "the recipe names no engine that can be trained\n  add an [ivector] or a [map] table".into(),
        ));
    }
    let fault = |recording: &Recording| match &recording.content {
        _ if recipe.map.is_none() && recording.label("speaker").is_none() => Some(
            "has no speaker, and the back end learns from speakers\n  add a `speaker` column, or use one subfolder a speaker",
        ),
        Content::Embedding(_) if !external => Some("is an embedding\n  train on those with the recipe `embeddings`"),
        Content::File | Content::Samples(_) if external => Some("is audio, and the recipe takes embeddings"),
        Content::Samples(_) | Content::Embedding(_) if workers.is_some() => {
            Some("is not an audio file, so workers cannot read it")
        }
        _ => None,
    };
    recordings.first().ok_or_else(|| Error::Request("there is no recording to train on".into()))?;
    recordings.iter().find_map(|recording| Some(recording.error(fault(recording)?))).map_or(Ok(()), Err)
}

/// The store in `folder`, after the `job` of each of its `parts` that is not there yet.
fn fill(
    folder: &Path,
    name: &str,
    parts: usize,
    stage: Stage,
    context: &Context,
    job: impl Fn(usize, PathBuf) -> Job,
) -> Result<Store> {
    let jobs: Vec<Job> = Store::missing(folder, parts).map(|(part, path)| job(part, path)).collect();
    stage.run(name, &jobs, folder, context, drop)?;
    Store::open(folder, parts)
}

fn features(items: &[Item], disguised: usize, folder: &Path, stage: Stage, context: &Context) -> Result<Store> {
    let parts: Vec<&[Item]> = items.chunks(PART_RECORDINGS).collect();
    fill(folder, "features", parts.len(), stage, context, |index, part| Job::Features {
        items: parts[index].into(),
        disguised,
        part,
    })
}

/// Trains on this process's threads.
pub fn train(recordings: &[Recording], recipe: &Recipe, context: &Context) -> Result<Trained> {
    train_on(None, recordings, recipe, context)
}

/// Has the `workers`, if there are any, do the passes.
pub fn train_on(
    workers: Option<&dyn Workers>,
    recordings: &[Recording],
    recipe: &Recipe,
    context: &Context,
) -> Result<Trained> {
    let stage = Stage { recipe, workers, ubm: None, variability: None };
    let recordings = &without_clones(recordings, context);
    check(recordings, stage)?;
    let items = arrange(recordings, stage, &Workspace::root(context)?, context)?;
    let corpus: Vec<_> = items.iter().map(|item| (item.digest, item.speaker)).collect();
    let workspace = Workspace::open(&(corpus, &recipe.front_end, &recipe.detector, &recipe.augmentation), context)?;
    let mut tensors = Tensors::default();
    if let Content::Embedding(first) = &items[0].recording.content {
        let plain = System::for_embeddings(first.len())?;
        let vectors = items
            .iter()
            .map(|item| plain.only_member()?.given(&item.recording).map(|vector| vector.0))
            .collect::<Result<Vec<_>>>()?;
        Backend::train(&vectors, &Vec::from_iter(items.iter().map(|item| item.speaker)), &recipe.backend)?
            .store(&mut tensors);
    } else {
        train_on_audio(&items, stage, &workspace.path, context, &mut tensors)?;
    }
    let people = items.iter().map(|item| item.speaker + 1).max().unwrap_or(0);
    let summary = format!("{} recordings of {people} speakers", items.len());
    let bytes = System::encode(vec![(Design { recipe: recipe.clone(), training: summary.clone() }, tensors)]);
    Ok(Trained { bytes, summary, workspace })
}

fn train_on_audio(items: &[Item], stage: Stage, work: &Path, context: &Context, tensors: &mut Tensors) -> Result<()> {
    let recipe = stage.recipe;
    let task = Filter::apply(&recipe.ubm.adapt_to, items.iter().collect(), |item| &item.recording)?;
    let (plain, mut models) =
        (features(items, 0, &work.join("features"), stage, context)?, work.join(Digest::of(&recipe.ubm).to_string()));
    let mut ubm = passes::ubm(&plain, stage, &models, context)?;
    if !recipe.ubm.adapt_to.is_empty() {
        models.push(Digest::of(&Vec::from_iter(task.iter().map(|item| item.digest))).to_string());
        let task = features(&Vec::from_iter(task.into_iter().cloned()), 0, &models.join("task"), stage, context)?;
        ubm = passes::mixture_sums("adapting", &task, 1, Stage { ubm: Some(&ubm), ..stage }, &models, context)?
            .adapt(&ubm);
    }
    ubm.store(tensors);
    let Some(options) = &recipe.ivector else { return Ok(()) };

    let (stage, models) =
        (Stage { ubm: Some(&ubm), ..stage }, models.join(format!("statistics-{}", options.frame_weight)));
    let statistics_of = |features: &Store, folder: &Path| {
        fill(folder, "statistics", features.parts(), stage, context, |index, part| Job::Statistics {
            features: features.part(index),
            part,
        })
    };
    let statistics = statistics_of(&plain, &models)?;
    passes::variability(&statistics, stage, &models, context)?.store(tensors, options.quantise);
    // The back end learns from the matrix as it is stored, rounding included.
    let variability = TotalVariability::load(tensors, &ubm, options.rank)?;
    let extract = |statistics: &Store| {
        let (all, mut vectors) = (Vec::from_iter(0..statistics.count()), Vec::new());
        let jobs: Vec<Job> = all.chunks(192).map(|batch| Job::Vectors(statistics.select(batch))).collect();
        let stage = Stage { variability: Some(&variability), ..stage };
        stage
            .run("i-vectors", &jobs, &models, context, |done| {
                if let Done::Vectors(batch) = done {
                    vectors.extend(batch)
                }
            })
            .map(|()| vectors)
    };
    let (vectors, classes) = (extract(&statistics)?, statistics.classes());
    let mut backend = Backend::train(&vectors, &classes, &recipe.backend)?;
    if options.disguised_copies > 0 {
        let name = format!("disguised-{}", options.disguised_copies);
        let statistics = statistics_of(
            &features(items, options.disguised_copies, &work.join(&name), stage, context)?,
            &models.join(name),
        )?;
        // Both kinds of voice get about the same weight.
        let step = (vectors.len() / statistics.count().max(1)).max(1);
        let own = vectors
            .into_iter()
            .zip(classes)
            .enumerate()
            .filter(|(index, _)| (Digest::of(index).seed() as usize).is_multiple_of(step));
        let (vectors, classes): (Vec<_>, Vec<_>) =
            own.map(|own| own.1).chain(extract(&statistics)?.into_iter().zip(statistics.classes())).unzip();
        backend.learn_disguises(&vectors, &classes, &recipe.backend)?;
    }
    backend.store(tensors);
    Ok(())
}
