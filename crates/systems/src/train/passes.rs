//! The schedules of EM passes, each of which leaves a checkpoint.

use std::path::Path;

use unguise_engines::gmm::{self, Gmm};
use unguise_engines::ivector::{self, TotalVariability};
use unguise_engines::{Result as EngineResult, Tensors};

use unguise_corpus::output::Draft;
use unguise_corpus::{Context, Error, Result};
use unguise_engines::shards::{Merge, Source};

use super::Store;
use super::jobs::{Done, Job, Stage};

/// While the mixture grows, it gets this many passes at each size, over this many frames a Gaussian.
const GROWING_PASSES: usize = 4;
const GROWING_FRAMES: usize = 1_000;
const MIN_FRAMES: usize = 100_000;

/// A model that is improved pass by pass.
struct Schedule<'a, M> {
    stage: &'a str,
    checkpoint: &'a Path,
    passes: usize,
    store: &'a dyn Fn(&M, &mut Tensors),
    load: &'a dyn Fn(&Tensors) -> EngineResult<M>,
}

impl<M> Schedule<'_, M> {
    fn resume(&self) -> Option<(usize, M)> {
        let (tensors, header) = Tensors::decode(&std::fs::read(self.checkpoint).ok()?).ok()?;
        Some((header["passes"].as_u64()? as usize, (self.load)(&tensors).ok()?))
            .filter(|(done, _)| *done <= self.passes)
    }

    /// `pass` returns the next model and the objective of the one that it was given.
    fn run(
        &self,
        seed: impl FnOnce() -> M,
        context: &Context,
        pass: impl Fn(usize, &M) -> Result<(M, f64)>,
    ) -> Result<M> {
        let (done, mut model) = self.resume().unwrap_or_else(|| (0, seed()));
        if done > 0 {
            context.monitor.note(&format!("{}: resuming after pass {done} of {}", self.stage, self.passes));
        }
        for index in done..self.passes {
            let (next, objective) = pass(index, &model)?;
            model = next;
            let (mut tensors, mut draft) = (Tensors::default(), Draft::new(self.checkpoint)?);
            (self.store)(&model, &mut tensors);
            draft.put(|out| out.write_all(&tensors.encode(serde_json::json!({ "passes": index + 1 }))))?;
            draft.close()?.publish()?;
            context.monitor.note(&format!(
                "{}: pass {} of {}, log-likelihood {objective:.3}",
                self.stage,
                index + 1,
                self.passes
            ));
        }
        Ok(model)
    }
}

/// The sums of the stage's mixture over one segment of every `stride`.
pub fn mixture_sums(
    name: &str,
    features: &Store,
    stride: usize,
    stage: Stage,
    work: &Path,
    context: &Context,
) -> Result<gmm::Accumulator> {
    let (sample, mut sums) = (gmm::Accumulator::sample(features.count(), stride), None);
    let jobs: Vec<Job> =
        sample.chunks(gmm::Accumulator::SHARD_SEGMENTS).map(|shard| Job::Mixture(features.select(shard))).collect();
    stage.run(name, &jobs, work, context, |done| {
        if let Done::Mixture(part) = done {
            part.merge_into(&mut sums)
        }
    })?;
    sums.ok_or_else(|| Error::Request("the recordings hold no speech".into()))
}

pub fn ubm(features: &Store, stage: Stage, work: &Path, context: &Context) -> Result<Gmm> {
    let (dim, options) = (stage.recipe.front_end.dim(), &stage.recipe.ubm);
    let frames = features.size() / dim;
    if frames < 20 * options.gaussians {
        return Err(Error::Request(format!(
            "{frames} frames of speech are too few for {} Gaussians",
            options.gaussians
        )));
    }
    // The size that each pass leaves the mixture at.
    let doublings = (1..).map(|power| 1usize << power).take_while(|&size| size < options.gaussians);
    let mut sizes: Vec<usize> = doublings.flat_map(|size| [size; GROWING_PASSES]).collect();
    sizes.extend(vec![options.gaussians; options.iterations + 1]);
    let schedule = Schedule {
        stage: "background model",
        checkpoint: &work.join("ubm"),
        passes: sizes.len(),
        store: &Gmm::store,
        load: &|tensors| Gmm::load(tensors, dim),
    };
    schedule.run(
        || Gmm::seed(dim),
        context,
        |pass, gmm| {
            let each = if gmm.components() == options.gaussians { options.frames_per_gaussian } else { GROWING_FRAMES };
            let sums = mixture_sums(
                schedule.stage,
                features,
                (frames / (each * gmm.components()).max(MIN_FRAMES)).max(1),
                Stage { ubm: Some(gmm), ..stage },
                work,
                context,
            )?;
            Ok((sums.update(sizes[pass])?, sums.objective()))
        },
    )
}

pub fn variability(statistics: &Store, stage: Stage, work: &Path, context: &Context) -> Result<TotalVariability> {
    let (ubm, options) = stage.ubm.zip(stage.recipe.ivector.as_ref()).expect("the caller has both");
    let all = Vec::from_iter(0..statistics.count());
    let jobs: Vec<Job> = all
        .chunks(ivector::Accumulator::shard_segments(all.len()))
        .map(|shard| Job::Variability(statistics.select(shard)))
        .collect();
    let schedule = Schedule {
        stage: "total variability",
        checkpoint: &work.join(format!("variability-{}", options.rank)),
        passes: options.iterations,
        store: &|model: &TotalVariability, tensors| model.store(tensors, false),
        load: &|tensors| TotalVariability::load(tensors, ubm, options.rank),
    };
    schedule.run(
        || TotalVariability::seed(ubm, options.rank),
        context,
        |_, model| {
            let (stage, mut sums) = (Stage { variability: Some(model), ..stage }, None);
            stage.run(schedule.stage, &jobs, work, context, |done| {
                if let Done::Variability(part) = done {
                    part.merge_into(&mut sums)
                }
            })?;
            let sums = sums.expect("the mixture had segments");
            let objective = sums.objective();
            Ok((sums.update(model)?, objective))
        },
    )
}
