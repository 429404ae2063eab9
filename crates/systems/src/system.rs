//! Systems: a list of engines in one hashed file.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use unguise_corpus::{Digest, Error, Recording, Result, format};
use unguise_engines::Tensors;
use unguise_engines::backend::{Backend, BackendOptions, Scoring};
use unguise_features::Detector;

use crate::adapt::Adaptation;
use crate::heard::Heard;
use crate::member::other_kind;
use crate::{Design, Member, Recipe};

/// The versions of the system file: the first, and the one that an adapted system needs. Each must stay readable.
const PLAIN_FORMAT: u32 = 1;
const FORMAT: u32 = 2;
const HEARD: &str = "heard.";
/// The recipe, and the untrained system, for embeddings from elsewhere.
const EMBEDDINGS: &str = "embeddings";

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    engines: Vec<Design>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    adaptation: Option<Adaptation>,
}

impl Header {
    fn encode(&self, tensors: &Tensors) -> Vec<u8> {
        tensors.encode(serde_json::to_value(self).expect("keys are strings"))
    }
}

#[derive(Clone)]
pub struct System {
    pub name: String,
    /// Of the file.
    pub sha256: Digest,
    pub members: Vec<Member>,
    /// One serves all the engines, so that they hear the same speech.
    pub detector: Detector,
    pub adaptation: Option<Arc<Adaptation>>,
    /// Whom it was adapted on.
    pub heard: Option<Arc<Heard>>,
    pub bytes: Arc<Cow<'static, [u8]>>,
}

fn prefix(member: usize) -> String {
    format!("engine{member}.")
}

impl System {
    /// Cosine scoring, adapted to each population, of any toolkit's embeddings of `dim` numbers.
    pub fn for_embeddings(dim: usize) -> Result<Self> {
        let backend = BackendOptions { scoring: Scoring::Cosine, recentre: true, ..Default::default() };
        let design =
            Design { recipe: Recipe { backend, ..Recipe::find(EMBEDDINGS)? }, training: "data unknown here".into() };
        let mut tensors = Tensors::default();
        Backend::plain(dim.max(1)).store(&mut tensors);
        Self::decode(EMBEDDINGS, &Self::encode(vec![(design, tensors)]))
    }

    pub fn takes_audio(&self) -> bool {
        self.members.iter().all(Member::takes_audio)
    }

    /// Fails on audio if it takes embeddings, and the reverse.
    pub fn check_kind<'a>(&self, recordings: impl IntoIterator<Item = &'a Recording>) -> Result<()> {
        let other = recordings.into_iter().find(|recording| recording.is_audio() != self.takes_audio());
        other.map_or(Ok(()), |recording| Err(other_kind(recording)))
    }

    /// Its engine, for work that has no population to fuse several on.
    pub fn only_member(&self) -> Result<&Member> {
        match &self.members[..] {
            [only] => Ok(only),
            _ => Err(Error::input(&self.name, "has several engines, which only `compare` and `validate` can fuse")),
        }
    }

    /// What each engine is, in a sentence.
    pub fn descriptions(&self) -> Vec<String> {
        self.members.iter().map(|member| member.design.describe()).collect()
    }

    /// The bytes of a system file.
    pub fn encode(members: Vec<(Design, Tensors)>) -> Vec<u8> {
        let mut all = Tensors::default();
        let mut engines = Vec::new();
        for (index, (design, tensors)) in members.into_iter().enumerate() {
            all.nest(&prefix(index), tensors);
            engines.push(design);
        }
        Header { format: PLAIN_FORMAT, engines, adaptation: None }.encode(&all)
    }

    pub(crate) fn encode_adapted(design: Design, weights: Tensors, adaptation: &Adaptation, heard: &Heard) -> Vec<u8> {
        let mut all = Tensors::default();
        all.nest(&prefix(0), weights);
        all.nest(HEARD, heard.store());
        Header { format: FORMAT, engines: vec![design], adaptation: Some(adaptation.clone()) }.encode(&all)
    }

    /// A member's arrays, as they are stored.
    pub fn arrays(&self, member: usize) -> Result<Tensors> {
        Ok(Tensors::decode(&self.bytes)?.0.unnest(&prefix(member)))
    }

    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        Self::from_bytes(name, bytes.to_vec().into())
    }

    pub(crate) fn from_bytes(name: &str, bytes: Cow<'static, [u8]>) -> Result<Self> {
        let unusable = |cause: &dyn std::fmt::Display| Error::input(name, format!("is not a usable system: {cause}"));
        let (decoded, sha256) = rayon::join(|| Tensors::decode(&bytes), || Digest::of_bytes(&bytes));
        let (mut tensors, header) = decoded.map_err(|cause| unusable(&cause))?;
        format::check(header["format"].as_u64(), PLAIN_FORMAT, FORMAT).map_err(|cause| unusable(&cause))?;
        let header: Header = serde_json::from_value(header).map_err(|cause| unusable(&cause))?;
        let detector = header.engines.first().ok_or_else(|| unusable(&"it has no engine"))?.recipe.detector.clone();
        let load = |(index, design)| {
            Member::load(design, &tensors.unnest(&prefix(index)), sha256, index).map_err(|cause| unusable(&cause))
        };
        let members = header.engines.into_iter().enumerate().map(load).collect::<Result<_>>()?;
        let adaptation = header.adaptation.map(Arc::new);
        let heard = adaptation.as_ref().map(|_| Heard::load(&tensors.unnest(HEARD)).map(Arc::new));
        let heard = heard.transpose().map_err(|cause| unusable(&cause))?;
        Ok(System { name: name.into(), sha256, members, detector, adaptation, heard, bytes: bytes.into() })
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::from_bytes(&path.display().to_string(), std::fs::read(path).map_err(Error::io(path))?.into())
    }
}
