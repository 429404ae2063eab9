//! The parts of training that can be done apart, by this process's threads or by other processes.
//!
//! Jobs are cut by the data alone and their results are taken in order, so a system has the same bytes wherever
//! its jobs ran.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use unguise_corpus::output::write_files;
use unguise_corpus::{Context, Digest, Error, Recording, Result};
use unguise_engines::gmm::{self, Gmm};
use unguise_engines::ivector::{self, TotalVariability};
use unguise_engines::shards::Source;
use unguise_engines::{Measurement, Tensors};

use super::augment::{Item, write_segments};
use super::store::{Store, Writer};
use crate::Recipe;

/// Other processes that see the same recordings and the same cache under the same paths.
pub trait Workers: Sync {
    /// Has [`work`] done on each of the `tasks`, and hands the results to `take` in their order. A task may run twice.
    fn run(&self, tasks: Vec<Vec<u8>>, take: &mut (dyn FnMut(&[u8]) -> Result<()> + Send)) -> Result<()>;
}

#[derive(Serialize, Deserialize)]
pub enum Job {
    Hash(Vec<Recording>),
    Features { items: Vec<Item>, disguised: usize, part: PathBuf },
    Statistics { features: Store, part: PathBuf },
    Mixture(Store),
    Variability(Store),
    Vectors(Store),
}

#[derive(Serialize, Deserialize)]
pub enum Done {
    Digests(Vec<Digest>),
    Written,
    Mixture(gmm::Accumulator),
    Variability(ivector::Accumulator),
    Vectors(Vec<Vec<f32>>),
}

/// What the jobs of one stage share.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub recipe: &'a Recipe,
    /// Other processes that do the jobs, in place of this one's threads.
    pub workers: Option<&'a dyn Workers>,
    pub ubm: Option<&'a Gmm>,
    pub variability: Option<&'a TotalVariability>,
}

impl Job {
    fn run(&self, Stage { recipe, ubm, variability, .. }: Stage, context: &Context) -> Result<Done> {
        let missing = || Error::Request("a training job came without its model".into());
        let read = |store: &Store, index| store.read(index).map(Vec::from).map_err(unguise_engines::Error::from);
        Ok(match self {
            Job::Hash(recordings) => {
                Done::Digests(recordings.iter().map(|recording| recording.key(context)).collect::<Result<_>>()?)
            }
            Job::Features { items, disguised, part } => {
                let mut writer = Writer::new(part)?;
                items.iter().try_for_each(|item| write_segments(item, recipe, *disguised, context, &mut writer))?;
                writer.finish().map(|()| Done::Written)?
            }
            Job::Statistics { features, part } => {
                let (mut writer, (ubm, options)) =
                    (Writer::new(part)?, ubm.zip(recipe.ivector.as_ref()).ok_or_else(missing)?);
                for (index, class) in features.classes().into_iter().enumerate() {
                    writer.push(class, &ivector::statistics(ubm, &read(features, index)?, options.frame_weight))?;
                }
                writer.finish().map(|()| Done::Written)?
            }
            Job::Mixture(features) => Done::Mixture(gmm::Accumulator::gather(ubm.ok_or_else(missing)?, features, 1)?),
            Job::Variability(statistics) => {
                Done::Variability(ivector::Accumulator::gather(variability.ok_or_else(missing)?, statistics)?)
            }
            Job::Vectors(statistics) => {
                let measurements = (0..statistics.count()).map(|index| read(statistics, index).map(Measurement));
                Done::Vectors(
                    variability
                        .ok_or_else(missing)?
                        .extract(&measurements.collect::<unguise_engines::Result<Vec<_>>>()?)?,
                )
            }
        })
    }
}

impl Stage<'_> {
    /// Does the `jobs`, and hands their results to `take` in order. Workers find the models in the `folder`.
    pub fn run(
        self,
        name: &str,
        jobs: &[Job],
        folder: &Path,
        context: &Context,
        mut take: impl FnMut(Done) + Send,
    ) -> Result<()> {
        context.monitor.start(name, jobs.len() as u64);
        let Some(workers) = self.workers else {
            // The sums of total variability are large, so only one a thread is held.
            let each = if matches!(jobs.first(), Some(Job::Variability(_))) { 1 } else { 96 };
            return context.in_waves(
                each,
                jobs,
                |job| job.run(self, context),
                |_, wave| {
                    wave.into_iter().for_each(&mut take);
                    Ok(())
                },
            );
        };
        let mut tensors = Tensors::default();
        self.ubm.inspect(|ubm| ubm.store(&mut tensors));
        self.variability.inspect(|variability| variability.store(&mut tensors, false));
        let bytes = tensors.encode(serde_json::json!({ "recipe": self.recipe, "version": version() }));
        // Its name is its own, since another training may send the same models and finish first.
        std::fs::create_dir_all(folder).map_err(Error::io(folder))?;
        let models = tempfile::Builder::new().prefix("models-").tempfile_in(folder).map_err(Error::io(folder))?;
        let models = models.into_temp_path();
        write_files([(&models, bytes)])?;
        let tasks = jobs.iter().map(|job| {
            serde_json::to_vec(&(&*models, job))
                .map_err(|cause| Error::Request(format!("a job cannot be sent: {cause}")))
        });
        workers.run(tasks.collect::<Result<_>>()?, &mut |bytes| {
            take(
                postcard::from_bytes(bytes)
                    .map_err(|cause| Error::Request(format!("a worker's result cannot be read: {cause}")))?,
            );
            context.monitor.advance(1);
            context.check()
        })
    }
}

fn version() -> String {
    format!("{} ({})", env!("CARGO_PKG_VERSION"), crate::SOURCE_DIGEST.concat())
}

/// Does one of the tasks that [`Workers::run`] was given.
pub fn work(task: &[u8], context: &Context) -> Result<Vec<u8>> {
    let unreadable = |cause| Error::Request(format!("a training task cannot be read: {cause}"));
    let (models, job): (PathBuf, Job) = serde_json::from_slice(task).map_err(unreadable)?;
    let unseen = |cause| {
        Error::input(models.display(), format!("{cause}\n  every worker must see the cache of the process that trains"))
    };
    let (tensors, mut header) = Tensors::decode(&std::fs::read(&models).map_err(unseen)?)?;
    if header["version"] != version() {
        return Err(Error::Request(format!(
            "a worker has unguise {}, and the process that trains {}",
            version(),
            header["version"]
        )));
    }
    let recipe: Recipe = serde_json::from_value(header["recipe"].take()).map_err(unreadable)?;
    let ubm = tensors.shape("ubm.means").is_ok().then(|| Gmm::load(&tensors, recipe.front_end.dim())).transpose()?;
    let variability = ubm
        .as_ref()
        .zip(tensors.shape("loadings").ok())
        .map(|(ubm, [_, rank])| TotalVariability::load(&tensors, ubm, rank))
        .transpose()?;
    let done = job
        .run(Stage { recipe: &recipe, workers: None, ubm: ubm.as_ref(), variability: variability.as_ref() }, context)?;
    Ok(postcard::to_vec(&done).expect("every length is known"))
}
