//! The folder of the cache in which a training keeps what lets it resume.

use std::path::PathBuf;

use unguise_corpus::output::Lock;
use unguise_corpus::{Context, Digest, Error, Result};

/// Trainings on the same recordings share one, and each holds its lock while it needs it.
pub(crate) struct Workspace {
    pub path: PathBuf,
    lock: Lock,
}

/// A trained system, and the cache that made it.
pub struct Trained {
    /// The bytes of the system file.
    pub bytes: Vec<u8>,
    pub summary: String,
    pub(crate) workspace: Workspace,
}

impl Workspace {
    /// The folder that holds them all.
    pub fn root(context: &Context) -> Result<PathBuf> {
        let folder = unguise_corpus::cache::folder(context, "training")?;
        std::path::absolute(&folder).map_err(Error::io(&folder))
    }

    /// The `key` holds all that its content depends on, but for the code.
    pub fn open(key: &impl serde::Serialize, context: &Context) -> Result<Self> {
        let path = Self::root(context)?.join(Digest::of(&(crate::SOURCE_DIGEST, key)).to_string());
        let lock = Lock::shared(&path.with_extension("lock")).map_err(Error::io(&path))?;
        Ok(Workspace { path, lock })
    }
}

impl Trained {
    /// Removes the features and checkpoints, once the system is safely stored, unless another training uses them.
    pub fn clear_cache(self) -> Result<()> {
        let Workspace { path, lock } = self.workspace;
        let alone = lock.into_exclusive().map_err(Error::io(&path))?;
        if alone.is_some() && path.exists() {
            std::fs::remove_dir_all(&path).map_err(Error::io(&path))?;
        }
        Ok(())
    }
}
