//! The manifest of a pulled corpus.

use std::path::Path;

use unguise_corpus::recording::canonical;
use unguise_corpus::{Error, Result};
use unguise_formats::table::{csv_bytes, text_cell};

/// What the publisher does not say is empty.
#[derive(Default)]
pub struct Row {
    /// From the corpus's folder, with `/` on every system.
    pub path: String,
    pub speaker: String,
    pub sex: String,
    pub age: String,
    pub session: String,
    /// The acted emotion. `neutral` is the normal voice.
    pub condition: String,
    /// The publisher's code for the sentence.
    pub phrase: String,
}

impl Row {
    const COLUMNS: [&str; 7] = ["path", "speaker", "sex", "age", "session", "condition", "phrase"];

    fn cells(self) -> [String; 7] {
        let Row { path, speaker, sex, age, session, condition, phrase } = self;
        let cells = [path, speaker, canonical("sex", &sex), age, session, condition, phrase];
        cells.map(|cell| text_cell(&cell).into_owned())
    }
}

/// The paths from `folder` of the files with an `extension` that lie anywhere in its subfolder `part`.
pub fn paths(folder: &Path, part: &str, extension: &str) -> Result<Vec<String>> {
    let root = folder.join(part);
    let mut paths = Vec::new();
    for entry in walkdir::WalkDir::new(&root) {
        let path = entry.map_err(|cause| Error::io(&root)(cause.into()))?.into_path();
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        if !is_hidden && path.extension().is_some_and(|found| found == extension) {
            paths.push(path.strip_prefix(folder).expect("it was found there").to_string_lossy().replace('\\', "/"));
        }
    }
    Ok(paths)
}

/// The rows in the order of their paths, whatever order the disk gave.
pub fn csv(mut rows: Vec<Row>, folder: &Path) -> Result<Vec<u8>> {
    if rows.is_empty() {
        return Err(Error::input(folder.display(), "the download held no recordings"));
    }
    rows.sort_by(|first, second| first.path.cmp(&second.path));
    Ok(csv_bytes(Row::COLUMNS, rows.into_iter().map(Row::cells)))
}
