//! The cache: what is derived from voices, each file named by all that it depends on and checked when read.
//!
//! A missing, damaged or unwritable entry only costs time.

use std::path::PathBuf;
use std::sync::Once;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use unguise_engines::Tensors;

use crate::output::Draft;
use crate::{Context, Digest, Error, Result};

/// The cache's own folders. Nothing else under its root is ever removed.
const KINDS: [&str; 6] = ["surveys", "voices", "representations", "training", "studies", "views"];

pub struct Entry<'a> {
    path: PathBuf,
    kind: &'a str,
    context: &'a Context<'a>,
}

/// Makes the folder of one kind of entry, open to its owner alone.
pub fn folder(context: &Context, kind: &str) -> Result<PathBuf> {
    let (path, mut builder) = (context.cache.join(kind), std::fs::DirBuilder::new());
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&path).map_err(Error::io(&path))?;
    Ok(path)
}

impl<'a> Entry<'a> {
    /// The `key` must hold all that the value depends on, with the source digest of any higher crate that makes it.
    pub fn new(context: &'a Context, kind: &'a str, key: &impl Serialize) -> Self {
        let name = Digest::of(&(crate::SOURCE_DIGEST, key)).to_string();
        Entry { path: context.cache.join(kind).join(name), kind, context }
    }

    pub fn read(&self) -> Option<(Tensors, Value)> {
        Tensors::decode(&std::fs::read(&self.path).ok()?).ok()
    }

    /// The value that the entry holds, or else the one that `make` gives, which is then kept.
    pub fn or_make<T: Serialize + DeserializeOwned>(&self, make: impl FnOnce() -> Result<T>) -> Result<T> {
        if let Some(value) = self.read().and_then(|(tensors, _)| postcard::from_bytes(tensors.bytes("value")?).ok()) {
            return Ok(value);
        }
        let (value, mut tensors) = (make()?, Tensors::default());
        tensors.put_bytes("value", &postcard::to_vec(&value).expect("every length is known"));
        self.write(&tensors, serde_json::json!({}));
        Ok(value)
    }

    pub fn write(&self, tensors: &Tensors, header: Value) {
        static WARNED: Once = Once::new();
        let write = |mut draft: Draft| {
            draft.put(|out| out.write_all(&tensors.encode(header))).and_then(|()| draft.close()?.publish())
        };
        if let Err(error) = folder(self.context, self.kind).and_then(|_| Draft::new(&self.path)).and_then(write) {
            WARNED.call_once(|| self.context.monitor.note(&format!("going on without the cache: {error}")));
        }
    }
}

/// What the cache holds.
#[derive(Debug, Serialize)]
pub struct Usage {
    pub path: PathBuf,
    pub files: u64,
    pub bytes: u64,
}

fn folders(context: &Context) -> impl Iterator<Item = PathBuf> {
    KINDS.map(|kind| context.cache.join(kind)).into_iter().filter(|folder| folder.exists())
}

pub fn usage(context: &Context) -> Result<Usage> {
    let mut usage = Usage { path: context.cache.clone(), files: 0, bytes: 0 };
    for entry in folders(context).flat_map(walkdir::WalkDir::new) {
        let metadata =
            entry.and_then(|entry| entry.metadata()).map_err(|cause| Error::input(context.cache.display(), cause))?;
        if metadata.is_file() {
            (usage.files, usage.bytes) = (usage.files + 1, usage.bytes + metadata.len());
        }
    }
    Ok(usage)
}

/// Empties the cache, and returns what it held.
pub fn clear(context: &Context) -> Result<Usage> {
    let usage = usage(context)?;
    folders(context).try_for_each(|folder| std::fs::remove_dir_all(&folder).map_err(Error::io(&folder)))?;
    Ok(usage)
}
