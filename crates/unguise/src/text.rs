//! Text files: UTF-8, or whatever a byte-order mark declares.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::{Error, Result};

pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(Error::io(path))?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let line = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().matches('\n').count() + 1;
        return Err(Error::input(format!("{}, line {line}", path.display()), "is not UTF-8 text\n  save it as UTF-8"));
    }
    Ok(text.into_owned())
}

pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    toml::from_str(&read_text(path)?).map_err(|cause| Error::input(path.display(), cause.to_string().trim_end()))
}
