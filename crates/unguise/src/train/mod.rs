//! Training: recordings and a recipe to a system file.
//!
//! Features and statistics are written to the cache and streamed from it, and the model is saved after every EM
//! pass. Each is named by a digest of all that it depends on, so the same command picks up where it stopped.

mod augment;
mod passes;
mod store;

use std::path::{Path, PathBuf};

use unguise_engines::backend::Backend;
use unguise_engines::gmm::Gmm;
use unguise_engines::ivector::{self, TotalVariability};
use unguise_engines::shards::Source;
use unguise_engines::{Measurement, Tensors};

use crate::recording::speakers;
use crate::system::Design;
use crate::{Context, Digest, Error, Recipe, Recording, Result, System};
pub use store::{Store, Writer};

/// Recordings whose segments share one file of the cache.
const PART_RECORDINGS: usize = 8;

/// A trained system, and the cache that made it.
pub struct Trained {
    /// The bytes of the system file.
    pub bytes: Vec<u8>,
    pub summary: String,
    work: PathBuf,
}

impl Trained {
    /// Removes the features and checkpoints, once the system is safely stored.
    pub fn clear_cache(&self) -> Result<()> {
        std::fs::remove_dir_all(&self.work).map_err(Error::io(&self.work))
    }
}

/// One training recording, with its speaker's number.
struct Item<'a> {
    recording: &'a Recording,
    digest: Digest,
    speaker: usize,
}

/// The recordings in an order, and with speaker numbers, that depend on their content alone.
fn arrange<'a>(recordings: &'a [Recording], context: &Context) -> Result<Vec<Item<'a>>> {
    let digests = context.map("reading", recordings, |recording| {
        Ok(Digest::of(&(Digest::of_bytes(&recording.bytes()?), recording.channel, recording.start_s, recording.end_s)))
    })?;
    let mut groups = speakers(recordings, Recording::id);
    groups.sort_by_cached_key(|(name, members)| (members.iter().map(|&index| digests[index]).min(), name.clone()));
    let mut items = Vec::new();
    for (speaker, (_, members)) in groups.iter().enumerate() {
        items.extend(members.iter().map(|&index| Item {
            recording: &recordings[index],
            digest: digests[index],
            speaker,
        }));
    }
    items.sort_by_key(|item| item.digest);
    Ok(items)
}

pub fn train(recordings: &[Recording], recipe: &Recipe, context: &Context) -> Result<Trained> {
    if recipe.map.is_none() && recipe.ivector.is_none() {
        return Err(Error::Request(
            "the recipe names no engine that can be trained\n  add an [ivector] or a [map] table".into(),
        ));
    }
    if let Some(unnamed) =
        recordings.iter().find(|recording| recipe.ivector.is_some() && recording.label("speaker").is_none())
    {
        return Err(unnamed.error("has no speaker, and the back end learns from speakers\n  add a `speaker` column, or use one subfolder a speaker"));
    }
    let items = arrange(recordings, context)?;
    let corpus: Vec<_> = items.iter().map(|item| (item.digest, item.speaker)).collect();
    let key = Digest::of(&(crate::METHOD, corpus, &recipe.front_end, &recipe.detector, &recipe.augmentation));
    let work = crate::cache::folder(context, "training")?.join(key.to_string());
    let parts: Vec<&[Item]> = items.chunks(PART_RECORDINGS).collect();
    let features = Store::build(&work.join("features"), "features", parts.len(), context, |part, writer| {
        parts[part].iter().try_for_each(|item| augment::write_segments(item, recipe, context, writer))
    })?;
    let mut tensors = Tensors::default();
    let work_for_ubm = work.join(Digest::of(&recipe.ubm).to_string());
    let ubm = passes::ubm(&features, recipe, &work_for_ubm, context)?;
    ubm.store(&mut tensors);
    if recipe.ivector.is_some() {
        train_ivectors(&features, &ubm, recipe, &work_for_ubm, context, &mut tensors)?;
    }
    let people = items.iter().map(|item| item.speaker + 1).max().unwrap_or(0);
    let summary = format!("{} recordings of {people} speakers", items.len());
    let bytes = System::encode(vec![(Design { recipe: recipe.clone(), training: summary.clone() }, tensors)]);
    Ok(Trained { bytes, summary, work })
}

fn train_ivectors(
    features: &Store,
    ubm: &Gmm,
    recipe: &Recipe,
    work: &Path,
    context: &Context,
    tensors: &mut Tensors,
) -> Result<()> {
    let options = recipe.ivector.as_ref().expect("the caller checked");
    let work = work.join(format!("statistics-{}", options.frame_weight));
    let statistics = features
        .derive(&work, "statistics", context, |frames| ivector::statistics(ubm, frames, options.frame_weight))?;
    passes::variability(&statistics, ubm, options, &work, context)?.store(tensors, options.quantise);
    // The back end learns from the matrix as it is stored, rounding included.
    let variability = TotalVariability::load(tensors, ubm, options.rank)?;
    let batches: Vec<usize> = (0..statistics.count()).step_by(48).collect();
    let vectors = context.map("i-vectors", &batches, |&start| {
        let read =
            |index| statistics.read(index).map(|values| Measurement(values.into_owned())).map_err(Error::io(&work));
        Ok(variability.extract(&(start..statistics.count().min(start + 48)).map(read).collect::<Result<Vec<_>>>()?)?)
    })?;
    Backend::train(&vectors.concat(), &statistics.classes(), &recipe.backend)?.store(tensors);
    Ok(())
}
