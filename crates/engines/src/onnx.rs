//! Users' own speaker networks in ONNX, from batch × frames × bands to batch × embedding.

use std::sync::Arc;

use rten::{Dimension, Model, RunOptions, ThreadPool, Value, ValueView};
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

pub(crate) fn open(bytes: &[u8]) -> Result<Model> {
    Model::load(bytes.to_vec()).map_err(|cause| Error::Model(format!("it is not a readable ONNX model ({cause})")))
}

/// What a model says of the features that it takes. sherpa-onnx's exports carry metadata; others only name their input.
#[derive(Debug, PartialEq)]
pub struct Export {
    /// The toolkit that trained it, such as `wespeaker` or `3d-speaker`.
    pub toolkit: Option<String>,
    pub rate_hz: Option<u32>,
    /// Whether samples run from -1 to 1, and not over the range of 16 bits.
    pub unit_scale: Option<bool>,
}

impl Export {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let model = open(bytes)?;
        let number = |key: &str| {
            let not_a_number = |text| Error::Model(format!("its `{key}` is {text:?}, which is not a whole number"));
            model.metadata().get(key).map(|text| text.trim().parse::<u32>().map_err(|_| not_a_number(text))).transpose()
        };
        let rate_hz = number("sample_rate")?;
        let by_input = match model.input_ids().first().and_then(|&input| model.node_info(input)?.name()) {
            Some("feats") => Some("wespeaker"),
            Some("feature") => Some("3d-speaker"),
            // Any network may call its input so, but only sherpa-onnx's export of 3D-Speaker also gives a rate.
            Some("x") if rate_hz.is_some() => Some("3d-speaker"),
            _ => None,
        };
        let toolkit = model.metadata().get("framework").or(by_input).map(str::to_lowercase);
        Ok(Export { toolkit, rate_hz, unit_scale: number("normalize_samples")?.map(|flag| flag != 0) })
    }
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
        let short = crate::vector::usable(probe(40)?)?;
        let long = probe(57)?;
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
        run_alone::<2>(&self.model, [1, features.len() / self.bands, self.bands], features).map_err(other_kind)
    }
}

/// The output, of `RANK` dimensions, of a model that takes one input. Otherwise the cause of its failure.
pub(crate) fn run_alone<const RANK: usize>(
    model: &Model,
    shape: [usize; 3],
    values: &[f32],
) -> std::result::Result<Vec<f32>, String> {
    let output = run_to_value(model, &shape, values)?;
    output.into_shape_vec::<f32, RANK>().map(|(_, values)| values).map_err(|cause| cause.to_string())
}

/// The same for an input and an output of any rank.
pub(crate) fn run_to_value(model: &Model, shape: &[usize], values: &[f32]) -> std::result::Result<Value, String> {
    let run = || {
        // One thread of its own: the sums keep their order, and the caller's threads stay the only parallelism.
        let options = RunOptions::default().with_thread_pool(Some(Arc::new(ThreadPool::with_num_threads(1))));
        let input = ValueView::from_shape(shape, values).map_err(|cause| cause.to_string())?;
        model.run_one(input.into(), Some(options)).map_err(|cause| cause.to_string())
    };
    std::thread::scope(|scope| scope.spawn(run).join()).unwrap_or_else(|_| Err("it cannot be run".into()))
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
