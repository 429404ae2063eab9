//! One engine of a system, with how it was made.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use unguise_audio::TELEPHONE_RATE_HZ;
use unguise_corpus::recording::Content;
use unguise_corpus::{Digest, Error, Recording, Result};
use unguise_engines::backend::{Backend, Scoring};
use unguise_engines::campplus::CamPlusPlus;
use unguise_engines::gmm::{Gmm, GmmUbm};
use unguise_engines::ivector::{IvectorExtractor, TotalVariability};
use unguise_engines::onnx::OnnxNetwork;
use unguise_engines::{Engine, External, Measurement, Network, NeuralEmbedder, Representation, Tensors, VectorEngine};
use unguise_evidence::Normalisation;
use unguise_features::Speech;

use crate::Recipe;
use crate::recipe::NetworkKind;
use crate::represent::Representer;

/// The array that holds an ONNX file's bytes.
pub(crate) const ONNX_ARRAY: &str = "onnx";

/// How one engine was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Design {
    pub recipe: Recipe,
    /// What it was trained on, for reports.
    pub training: String,
}

#[derive(Clone)]
pub struct Member {
    pub design: Design,
    /// Names its entries in the cache.
    pub id: Digest,
    pub engine: Arc<dyn Engine>,
}

fn load_engine(recipe: &Recipe, tensors: &Tensors) -> unguise_engines::Result<Box<dyn Engine>> {
    let invalid = |cause: String| unguise_engines::Error::Model(format!("its recipe is invalid: {cause}"));
    recipe.check().map_err(|cause| invalid(cause.to_string()))?;
    let front_end = recipe.front_end.clone();
    if let Some(kind) = recipe.network {
        let network: Box<dyn Network> = match kind {
            NetworkKind::Campplus => Box::new(CamPlusPlus::load(tensors)?),
            NetworkKind::External => {
                let dim = tensors.shape("centre")?[0];
                let backend = Backend::load(tensors, dim.max(1), recipe.backend.scoring)?;
                return Ok(Box::new(VectorEngine {
                    embedder: Box::new(External(dim)),
                    backend,
                    recentre: recipe.backend.recentre,
                }));
            }
            NetworkKind::Onnx => {
                Box::new(OnnxNetwork::load(tensors.bytes(ONNX_ARRAY).unwrap_or_default(), front_end.dim())?)
            }
        };
        let backend = Backend::plain(network.dim());
        let embedder = Box::new(NeuralEmbedder { front_end, network });
        return Ok(Box::new(VectorEngine { embedder, backend, recentre: recipe.backend.recentre }));
    }
    let ubm = Gmm::load(tensors, front_end.dim())?;
    match (&recipe.map, &recipe.ivector) {
        (Some(map), _) => Ok(Box::new(GmmUbm { front_end, ubm, relevance: map.relevance, top: map.top })),
        (_, Some(options)) => {
            let variability = TotalVariability::load(tensors, &ubm, options.rank)?;
            let embedder =
                Box::new(IvectorExtractor { front_end, ubm, frame_weight: options.frame_weight, variability });
            let backend = Backend::load(tensors, options.rank, recipe.backend.scoring)?;
            Ok(Box::new(VectorEngine { embedder, backend, recentre: recipe.backend.recentre }))
        }
        (None, None) => Err(invalid("it names no engine".into())),
    }
}

impl Design {
    pub fn normalisation(&self) -> Normalisation {
        self.recipe.normalisation
    }

    /// What the engine is, in a sentence for reports.
    pub fn describe(&self) -> String {
        let Recipe { front_end, ubm, backend, .. } = &self.recipe;
        let kind = if front_end.cepstra == 0 { "filterbank" } else { "MFCC" };
        let features =
            format!("{} {kind} features over {}-{} Hz", front_end.dim(), front_end.low_hz, front_end.top_hz());
        let scoring = if backend.scoring == Scoring::Plda { "PLDA" } else { "cosine" };
        let engine = match (self.recipe.network, &self.recipe.ivector) {
            (Some(NetworkKind::Campplus), _) => "The CAM++ neural network with cosine scoring".into(),
            (Some(NetworkKind::Onnx), _) => "An ONNX neural network with cosine scoring".into(),
            (Some(NetworkKind::External), _) => {
                return format!("Embeddings from another toolkit with {scoring} scoring, trained on {}", self.training);
            }
            (_, Some(options)) => format!(
                "{}-dimensional i-vectors from {} Gaussians with {scoring} scoring",
                options.rank, ubm.gaussians
            ),
            (None, None) => format!("A GMM-UBM of {} Gaussians", ubm.gaussians),
        };
        format!("{engine}, on {features}, trained on {}", self.training)
    }
}

/// The error for audio given to a system of embeddings, and the reverse.
pub(crate) fn other_kind(recording: &Recording) -> Error {
    recording.error(match recording.is_audio() {
        true => "is audio, and the system takes embeddings",
        false => "is an embedding, and the system takes audio\n  name no system, or one trained on embeddings",
    })
}

impl Member {
    /// The engine that a `design` and its `tensors` make, as the one at this `index` in the file with this `sha256`.
    pub(crate) fn load(
        design: Design,
        tensors: &Tensors,
        sha256: Digest,
        index: usize,
    ) -> unguise_engines::Result<Self> {
        let engine = load_engine(&design.recipe, tensors)?.into();
        Ok(Member { design, id: Digest::of(&(sha256, index)), engine })
    }

    pub fn takes_audio(&self) -> bool {
        self.design.recipe.network != Some(NetworkKind::External)
    }

    /// Whether it is a network, and no model of Gaussians.
    pub fn is_neural(&self) -> bool {
        self.design.recipe.network.is_some()
    }

    /// Whether it hears what a telephone line cuts off.
    pub fn is_wideband(&self) -> bool {
        self.takes_audio() && self.design.recipe.front_end.top_hz() > f64::from(TELEPHONE_RATE_HZ / 2)
    }

    /// The embedding that a `recording` is, on the user's word that this engine made it.
    pub(crate) fn stored(&self, recording: &Recording) -> Result<Vec<f32>> {
        match (&recording.content, self.engine.embedding_dim()) {
            (Content::Embedding(vector), Some(dim)) if vector.len() != dim => {
                Err(recording.error(format!("has {} numbers, and the system takes {dim}", vector.len())))
            }
            (Content::Embedding(vector), Some(_)) if vector.iter().map(|x| x * x).sum::<f32>().is_normal() => {
                Ok(vector.to_vec())
            }
            (Content::Embedding(_), Some(_)) => Err(recording.error("is an embedding that is zero or not finite")),
            _ => Err(other_kind(recording)),
        }
    }
}

impl Representer for Member {
    fn id(&self) -> Digest {
        self.id
    }

    fn needs_pitch(&self) -> bool {
        self.design.recipe.front_end.envelope
    }

    fn measure(&self, speech: &Speech) -> unguise_engines::Result<Measurement> {
        self.engine.measure(speech)
    }

    fn merge(&self, parts: Vec<(Measurement, usize)>) -> Measurement {
        self.engine.merge(parts)
    }

    fn represent(&self, measurements: Vec<Measurement>) -> unguise_engines::Result<Vec<Representation>> {
        self.engine.represent(measurements)
    }

    /// Only an engine that stands for another toolkit takes one.
    fn given(&self, recording: &Recording) -> Result<Measurement> {
        if self.takes_audio() { Err(other_kind(recording)) } else { self.stored(recording).map(Measurement) }
    }
}
