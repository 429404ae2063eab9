//! The schedules of EM passes, each of which leaves a checkpoint.

use std::path::Path;

use unguise_engines::gmm::{self, Gmm};
use unguise_engines::ivector::{self, TotalVariability};
use unguise_engines::{Result as EngineResult, Tensors};

use super::Store;
use crate::output::Draft;
use crate::recipe::IvectorOptions;
use crate::{Context, Error, Recipe, Result};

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
        pass: impl Fn(usize, &M) -> EngineResult<(M, f64)>,
    ) -> Result<M> {
        let (done, mut model) = self.resume().unwrap_or_else(|| (0, seed()));
        if done > 0 {
            context.monitor.note(&format!("{}: resuming after pass {done} of {}", self.stage, self.passes));
        }
        context.monitor.start(self.stage, (self.passes - done) as u64);
        for index in done..self.passes {
            let (next, objective) = pass(index, &model)?;
            model = next;
            let (mut tensors, mut draft) = (Tensors::default(), Draft::new(self.checkpoint)?);
            (self.store)(&model, &mut tensors);
            draft.put(|out| out.write_all(&tensors.encode(serde_json::json!({ "passes": index + 1 }))))?;
            draft.publish()?;
            context.monitor.note(&format!(
                "{}: pass {} of {}, log-likelihood {objective:.3}",
                self.stage,
                index + 1,
                self.passes
            ));
            context.monitor.advance(1);
        }
        Ok(model)
    }
}

pub fn ubm(features: &Store, recipe: &Recipe, work: &Path, context: &Context) -> Result<Gmm> {
    let (dim, options) = (recipe.front_end.dim(), &recipe.ubm);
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
            let sums =
                gmm::Accumulator::gather(gmm, features, (frames / (each * gmm.components()).max(MIN_FRAMES)).max(1))?;
            Ok((sums.update(sizes[pass])?, sums.objective()))
        },
    )
}

pub fn variability(
    statistics: &Store,
    ubm: &Gmm,
    options: &IvectorOptions,
    work: &Path,
    context: &Context,
) -> Result<TotalVariability> {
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
            let sums = ivector::Accumulator::gather(model, statistics)?;
            let objective = sums.objective();
            Ok((sums.update(model)?, objective))
        },
    )
}
