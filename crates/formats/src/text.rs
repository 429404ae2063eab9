//! Text files: UTF-8, or whatever a byte-order mark declares.

use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;
use unicode_normalization::UnicodeNormalization;

use crate::{Error, Result};

/// The largest manifest, annotation or configuration: some million rows.
pub const MAX_BYTES: u64 = 256 << 20;

/// A whole file, unless it is past [`MAX_BYTES`].
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let (unreadable, mut bytes) = (|cause| Error::new(path.display(), cause), Vec::new());
    let file = std::fs::File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    if size > MAX_BYTES || file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > MAX_BYTES {
        return Err(Error::new(path.display(), format!("is larger than the {} MB that are read", MAX_BYTES >> 20)));
    }
    Ok(bytes)
}

pub(crate) fn not_text(path: &Path, line: usize) -> Error {
    Error::at_line(path, line, "is not UTF-8 text\n  save it as UTF-8")
}

/// Every line then ends in `\n` alone, however it was saved.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let before = || text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
    if malformed { Err(not_text(path, before().matches('\n').count() + 1)) } else { Ok(text) }
}

pub fn read_text(path: &Path) -> Result<String> {
    decode(path, &read_bytes(path)?)
}

pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    toml::from_str(&read_text(path)?).map_err(|cause| Error::new(path.display(), cause.to_string().trim_end()))
}

/// Accents joined to their letters, as most programs write them.
pub fn composed(text: &str) -> String {
    text.nfc().collect()
}

/// Accents apart from their letters, as macOS names files.
pub fn decomposed(text: &str) -> String {
    text.nfd().collect()
}

/// The form in which two spellings of one label are equal.
pub fn folded(text: &str) -> String {
    composed(text.trim()).to_lowercase()
}
