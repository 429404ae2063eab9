//! Systems: one or more engines in one hashed file.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use unguise_audio::TELEPHONE_RATE_HZ;
use unguise_engines::backend::{Backend, BackendOptions, Scoring};
use unguise_engines::campplus::CamPlusPlus;
use unguise_engines::gmm::{Gmm, GmmUbm};
use unguise_engines::ivector::{IvectorExtractor, TotalVariability};
use unguise_engines::onnx::OnnxNetwork;
use unguise_engines::{Engine, External, Measurement, Network, NeuralEmbedder, Tensors, VectorEngine};
use unguise_evidence::Normalisation;
use unguise_features::Detector;
use unguise_report::SystemFacts;

use crate::recipe::NetworkKind;
use crate::recording::Content;
use crate::{Digest, Error, Recipe, Recording, Result};

/// The version of the system file. Every earlier version must stay readable.
const FORMAT: u64 = 1;
/// The array that holds an ONNX file's bytes.
pub(crate) const ONNX_ARRAY: &str = "onnx";
/// What a change of voice does to CAM++'s embeddings. `cargo xtask resistance` makes it.
const CAMPPLUS_RESISTANCE: &[u8] = include_bytes!("../builtin/campplus.resistance");

/// The recipe, and the untrained system, for embeddings from elsewhere.
pub const EMBEDDINGS: &str = "embeddings";

/// How one engine was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Design {
    pub recipe: Recipe,
    /// What it was trained on, for reports.
    pub training: String,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: u64,
    engines: Vec<Design>,
}

#[derive(Clone)]
pub struct Member {
    pub design: Design,
    /// Names its entries in the cache.
    pub id: Digest,
    pub engine: Arc<dyn Engine>,
}

#[derive(Clone)]
pub struct System {
    pub name: String,
    /// Of the file.
    pub sha256: Digest,
    pub members: Vec<Member>,
    pub bytes: Arc<Cow<'static, [u8]>>,
}

fn prefix(member: usize) -> String {
    format!("engine{member}.")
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
        let backend = match kind {
            NetworkKind::Campplus => Backend::resisting(network.dim(), &Tensors::decode(CAMPPLUS_RESISTANCE)?.0)?,
            _ => Backend::plain(network.dim()),
        };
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
    /// The embedding that a `recording` is, if this engine stands for another toolkit.
    pub(crate) fn given(&self, recording: &Recording) -> Result<Measurement> {
        let is_external = self.design.recipe.network == Some(NetworkKind::External);
        if is_external { self.stored(recording).map(Measurement) } else { Err(other_kind(recording)) }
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

impl System {
    /// Cosine scoring, adapted to each population, of any toolkit's embeddings of `dim` numbers.
    pub fn for_embeddings(dim: usize) -> Result<Self> {
        let (mut recipe, mut tensors) = (Recipe::find(EMBEDDINGS)?, Tensors::default());
        recipe.backend = BackendOptions { scoring: Scoring::Cosine, recentre: true, ..Default::default() };
        Backend::plain(dim.max(1)).store(&mut tensors);
        Self::decode(
            EMBEDDINGS,
            &Self::encode(vec![(Design { recipe, training: "data unknown here".into() }, tensors)]),
        )
    }

    /// Whether it hears what a telephone line cuts off.
    pub(crate) fn is_wideband(&self) -> bool {
        self.takes_audio() && self.members[0].design.recipe.front_end.top_hz() > f64::from(TELEPHONE_RATE_HZ / 2)
    }

    pub fn takes_audio(&self) -> bool {
        self.members[0].design.recipe.network != Some(NetworkKind::External)
    }

    /// The bytes of a system file.
    pub fn encode(members: Vec<(Design, Tensors)>) -> Vec<u8> {
        let (mut all, mut engines) = (Tensors::default(), Vec::new());
        for (index, (design, tensors)) in members.into_iter().enumerate() {
            all.nest(&prefix(index), tensors);
            engines.push(design);
        }
        all.encode(serde_json::to_value(Header { format: FORMAT, engines }).expect("keys are strings"))
    }

    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        Self::from_bytes(name, bytes.to_vec().into())
    }

    pub(crate) fn from_bytes(name: &str, bytes: Cow<'static, [u8]>) -> Result<Self> {
        let unusable = |cause: &dyn std::fmt::Display| Error::input(name, format!("is not a usable system: {cause}"));
        let (decoded, sha256) = rayon::join(|| Tensors::decode(&bytes), || Digest::of_bytes(&bytes));
        let (mut tensors, header) = decoded.map_err(|cause| unusable(&cause))?;
        if let Some(format) = header["format"].as_u64().filter(|&format| format > FORMAT) {
            return Err(unusable(&format!(
                "its format {format} is newer than this program's {FORMAT}\n  update unguise"
            )));
        }
        let header: Header = serde_json::from_value(header).map_err(|cause| unusable(&cause))?;
        let mut members = Vec::new();
        for (index, design) in header.engines.into_iter().enumerate() {
            let engine =
                load_engine(&design.recipe, &tensors.unnest(&prefix(index))).map_err(|cause| unusable(&cause))?;
            members.push(Member { design, id: Digest::of(&(sha256, index)), engine: engine.into() });
        }
        if members.is_empty() {
            return Err(unusable(&"it has no engine"));
        }
        Ok(System { name: name.into(), sha256, members, bytes: bytes.into() })
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::from_bytes(&path.display().to_string(), std::fs::read(path).map_err(Error::io(path))?.into())
    }

    pub fn facts(&self) -> SystemFacts {
        let engines = self.members.iter().map(|member| member.design.describe()).collect();
        SystemFacts { name: self.name.clone(), sha256: self.sha256.to_string(), engines }
    }

    /// The first engine's detector serves them all, so that they hear the same speech.
    pub fn detector(&self) -> &Detector {
        &self.members[0].design.recipe.detector
    }
}
