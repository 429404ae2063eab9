//! Users' own speaker networks in ONNX, from batch × frames × bands to batch × embedding.

use std::sync::Arc;

use rten::{Dimension, Model, RunOptions, ThreadPool, ValueView};
use unguise_features::Frames;

use crate::network::{Network, over_windows};
use crate::{Error, Result};

/// Sizes that a speaker embedding can have.
const DIMS: std::ops::RangeInclusive<usize> = 16..=2_048;

pub struct OnnxNetwork {
    model: Model,
    bands: usize,
    dim: usize,
}

fn other_kind(cause: impl std::fmt::Display) -> Error {
    Error::Model(format!("it is not a speaker network from batch × frames × bands to one embedding: {cause}"))
}

fn open(bytes: &[u8]) -> Result<Model> {
    Model::load(bytes.to_vec()).map_err(|cause| Error::Model(format!("it is not a readable ONNX model ({cause})")))
}

/// The name of a model's input, which tells what toolkit exported it.
pub fn input_name(bytes: &[u8]) -> Result<Option<String>> {
    let model = open(bytes)?;
    Ok(model.input_ids().first().and_then(|&input| Some(model.node_info(input)?.name()?.into())))
}

impl OnnxNetwork {
    /// Loads a model, and runs it on two lengths of input to see that it gives an embedding.
    pub fn load(bytes: &[u8], bands: usize) -> Result<Self> {
        let mut network = OnnxNetwork { model: open(bytes)?, bands, dim: 0 };
        match (network.model.input_ids().len(), network.model.input_shape(0).as_deref()) {
            (1, Some([_, _, Dimension::Fixed(size)])) if *size != bands => {
                return Err(other_kind(format!("it takes {size} bands, not {bands}")));
            }
            (1, Some([_, _, _]) | None) => {}
            (1, Some(shape)) => return Err(other_kind(format!("its input has {} dimensions", shape.len()))),
            (count, _) => return Err(other_kind(format!("it has {count} inputs"))),
        }
        let probe = |frames: usize| {
            network.run_window(&(0..frames * bands).map(|i| (i as f32).sqrt().sin()).collect::<Vec<_>>())
        };
        let (short, long) = (crate::vector::usable(probe(40)?)?, probe(57)?);
        if short.len() != long.len() || !DIMS.contains(&short.len()) || short == long {
            return Err(other_kind(format!(
                "it gives {} numbers for 40 frames and {} for 57",
                short.len(),
                long.len()
            )));
        }
        network.dim = short.len();
        Ok(network)
    }

    fn run_window(&self, features: &[f32]) -> Result<Vec<f32>> {
        let run = || {
            // One thread of its own: the sums keep their order, and the caller's threads stay the only parallelism.
            let options = RunOptions::default().with_thread_pool(Some(Arc::new(ThreadPool::with_num_threads(1))));
            let input =
                ValueView::from_shape([1, features.len() / self.bands, self.bands], features).map_err(other_kind)?;
            let output = self.model.run_one(input.into(), Some(options)).map_err(other_kind)?;
            output.into_shape_vec::<f32, 2>().map(|(_, values)| values).map_err(other_kind)
        };
        std::thread::scope(|scope| scope.spawn(run).join()).unwrap_or_else(|_| Err(other_kind("it cannot be run")))
    }
}

impl Network for OnnxNetwork {
    fn dim(&self) -> usize {
        self.dim
    }

    /// The mean of the windows' embeddings.
    fn run(&self, frames: &Frames) -> Result<Vec<f32>> {
        let parts: Vec<Vec<f32>> =
            over_windows(frames, |window| self.run_window(window)).into_iter().collect::<Result<_>>()?;
        if parts.iter().any(|part| part.len() != self.dim) {
            return Err(other_kind("the size of its output varies"));
        }
        Ok(crate::backend::mean(parts.iter().map(Vec::as_slice)))
    }
}
