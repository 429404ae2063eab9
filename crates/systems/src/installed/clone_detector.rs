//! A laboratory's own detector of synthetic speech, which is installed beside the systems and is none itself.

use std::path::{Path, PathBuf};

use unguise_corpus::output::write_files;
use unguise_corpus::{Context, Digest, Error, Recording, Result};
use unguise_engines::countermeasure::Countermeasure;
use unguise_engines::{Measurement, Representation};
use unguise_features::Speech;

use super::Listed;
use crate::member::other_kind;
use crate::represent::Representer;

pub const NAME: &str = "clone-detector";
const DESCRIPTION: &str = "a detector of synthetic speech, which counts where a population's clones show that it helps";

pub struct CloneDetector {
    /// Of its file.
    pub sha256: Digest,
    network: Countermeasure,
}

fn place(context: &Context) -> PathBuf {
    context.systems.join("clone-detector.onnx")
}

impl CloneDetector {
    fn load(source: &Path, bytes: &[u8]) -> Result<Self> {
        let network = Countermeasure::load(bytes).map_err(|cause| Error::input(source.display(), cause))?;
        Ok(CloneDetector { sha256: Digest::of_bytes(bytes), network })
    }

    fn listed(self) -> Listed {
        Listed { name: NAME.into(), sha256: Some(self.sha256), description: DESCRIPTION.into() }
    }
}

pub(super) fn install(source: &Path, bytes: &[u8], force: bool, context: &Context) -> Result<Listed> {
    let detector = CloneDetector::load(source, bytes)?;
    context.guard.claim_file(&place(context), force)?;
    write_files([(place(context), bytes)]).map(|()| detector.listed())
}

pub(super) fn listed(context: &Context) -> Option<Listed> {
    let broken = |error: Error| Listed { name: NAME.into(), sha256: None, description: error.to_string() };
    Some(find(context).transpose()?.map_or_else(broken, CloneDetector::listed))
}

/// `None` if none is installed.
pub fn find(context: &Context) -> Result<Option<CloneDetector>> {
    let read = |path: PathBuf| CloneDetector::load(&path, &std::fs::read(&path).map_err(Error::io(&path))?);
    Some(place(context)).filter(|path| path.exists()).map(read).transpose()
}

/// A representation is the mean of the windows' scores.
impl Representer for CloneDetector {
    fn id(&self) -> Digest {
        self.sha256
    }

    fn needs_pitch(&self) -> bool {
        false
    }

    fn measure(&self, speech: &Speech) -> unguise_engines::Result<Measurement> {
        self.network.scores(speech).map(Measurement)
    }

    fn merge(&self, parts: Vec<(Measurement, usize)>) -> Measurement {
        Measurement(parts.into_iter().flat_map(|(Measurement(scores), _)| scores).collect())
    }

    fn represent(&self, measurements: Vec<Measurement>) -> unguise_engines::Result<Vec<Representation>> {
        let mean = |Measurement(scores)| Representation(vec![scores.iter().sum::<f32>() / scores.len() as f32]);
        Ok(measurements.into_iter().map(mean).collect())
    }

    fn given(&self, recording: &Recording) -> Result<Measurement> {
        Err(other_kind(recording))
    }
}
