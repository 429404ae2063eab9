//! Writes files and folders whole or not at all, and never over an input.

mod guard;
mod lock;

use std::collections::HashSet;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use unguise_formats::kaldi::ArkWriter;
use unguise_formats::npy::write_floats;
use unguise_formats::table::{csv_bytes, text_cell};
use unguise_report::{Cell, Document, Table};

use crate::{Context, Digest, Error, Result};
pub use guard::Guard;
pub use lock::Lock;

/// Starts the name of every draft and lock.
const PARTIAL: &str = ".partial-";
const REPORT: &str = "report.html";

/// Starts the names of one file's drafts and of its lock, however long its own name is.
fn draft_prefix(path: &Path) -> String {
    let name = Digest::of_bytes(path.file_name().unwrap_or_default().as_encoded_bytes());
    format!("{PARTIAL}{}-", &name.to_string()[..8])
}

pub(crate) fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file that takes its name only when it is complete, and vanishes otherwise.
pub struct Draft {
    file: BufWriter<tempfile::NamedTempFile>,
    path: PathBuf,
}

impl Draft {
    pub fn new(path: &Path) -> Result<Self> {
        let folder = parent(path);
        std::fs::create_dir_all(folder).map_err(Error::io(folder))?;
        let create = |path: &Path| std::fs::File::options().write(true).create_new(true).open(path);
        let file =
            tempfile::Builder::new().prefix(&draft_prefix(path)).make_in(folder, create).map_err(Error::io(path))?;
        Ok(Draft { file: BufWriter::with_capacity(1 << 16, file), path: path.into() })
    }

    /// Adds what `write` produces.
    pub fn put(&mut self, write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Result<()> {
        write(&mut self.file).map_err(Error::io(&self.path))
    }

    pub fn seekable(&mut self) -> &mut BufWriter<tempfile::NamedTempFile> {
        &mut self.file
    }

    /// Closes the file without waiting for the disk. For caches, whose readers check what they find.
    pub fn close(self) -> Result<Finished> {
        let file = self.file.into_inner().map_err(|error| Error::io(&self.path)(error.into_error()))?;
        Ok(Finished { file: file.into_temp_path(), path: self.path })
    }

    /// Closes the file once its bytes are on the disk.
    pub fn secure(mut self) -> Result<Finished> {
        self.file.flush().and_then(|()| self.file.get_ref().as_file().sync_all()).map_err(Error::io(&self.path))?;
        self.close()
    }

    pub fn finish(self) -> Result<()> {
        self.secure()?.publish()
    }
}

/// A complete file that has yet to take its name.
pub struct Finished {
    file: tempfile::TempPath,
    path: PathBuf,
}

impl Finished {
    /// Takes its name, or a numbered one beside it if that is taken, and gives it.
    pub fn publish_beside(mut self) -> Result<PathBuf> {
        for number in 1.. {
            let numbered = || {
                self.path.with_file_name(format!("{number}-{}", self.path.file_name().unwrap_or_default().display()))
            };
            let path = if number == 1 { self.path.clone() } else { numbered() };
            match self.file.persist_noclobber(&path) {
                Err(taken) if taken.error.kind() == std::io::ErrorKind::AlreadyExists => self.file = taken.path,
                named => return named.map_err(|failed| Error::io(&path)(failed.error)).map(|()| path),
            }
        }
        unreachable!("some number is free")
    }

    pub fn publish(self) -> Result<()> {
        self.file.persist(&self.path).map_err(|error| Error::io(&self.path)(error.error))
    }
}

/// A Kaldi archive, with its `.scp` index beside it.
pub struct Archive(Draft, ArkWriter);

impl Archive {
    pub fn index(path: &Path) -> PathBuf {
        path.with_extension("scp")
    }

    pub fn new(path: &Path, context: &Context) -> Result<Self> {
        if Self::index(path) == path {
            return Err(Error::input(path.display(), "is the name of the archive's index\n  let it end in .ark"));
        }
        context.guard.writes(path)?;
        context.guard.writes(&Self::index(path))?;
        Ok(Archive(Draft::new(path)?, ArkWriter::new(path)))
    }

    pub fn push(&mut self, name: &str, shape: &[usize], values: &[f32]) -> Result<()> {
        self.start(name, shape)?;
        self.extend(values)
    }

    /// Starts an entry, which must then be extended by all its numbers.
    pub(crate) fn start(&mut self, name: &str, shape: &[usize]) -> Result<()> {
        self.0.put(|out| self.1.start(out, name, shape))
    }

    pub(crate) fn extend(&mut self, values: &[f32]) -> Result<()> {
        self.0.put(|out| write_floats(out, values))
    }

    pub fn finish(self) -> Result<()> {
        let index = Self::index(&self.0.path);
        self.0.finish().and_then(|()| write_files([(index, self.1.index)]))
    }
}

/// Several files on the disk, none of which has its name yet.
pub fn drafts<P: AsRef<Path>, B: AsRef<[u8]>>(files: impl IntoIterator<Item = (P, B)>) -> Result<Vec<Finished>> {
    let draft = |(path, bytes): (P, B)| {
        let mut draft = Draft::new(path.as_ref())?;
        draft.put(|out| out.write_all(bytes.as_ref()))?;
        draft.secure()
    };
    files.into_iter().map(draft).collect()
}

/// Writes several files, and names none until all are on the disk. Each is the program's own, or has been claimed.
pub fn write_files<P: AsRef<Path>, B: AsRef<[u8]>>(files: impl IntoIterator<Item = (P, B)>) -> Result<()> {
    drafts(files)?.into_iter().try_for_each(Finished::publish)
}

/// Names the `files` of an output folder, unless one would replace an input. What an `earlier` run wrote there must not
/// pass for this one's, so it is removed, unless it is an input.
pub fn publish(files: Vec<Finished>, earlier: Vec<PathBuf>, context: &Context) -> Result<()> {
    files.iter().try_for_each(|file| context.guard.writes(&file.path))?;
    let own = HashSet::<&PathBuf>::from_iter(files.iter().map(|file| &file.path));
    for stale in earlier.iter().filter(|path| !own.contains(path) && path.is_file()) {
        if context.guard.writes(stale).is_ok() {
            std::fs::remove_file(stale).map_err(Error::io(stale))?;
        }
    }
    files.into_iter().try_for_each(Finished::publish)
}

/// A table as a CSV file, with its numbers in full.
pub fn csv(table: &Table) -> Vec<u8> {
    let text = |cell: &Cell| match cell {
        Cell::Text(text) => text_cell(text).into_owned(),
        Cell::Number(number, _) => {
            Some(number).filter(|number| !number.is_nan()).map(f64::to_string).unwrap_or_default()
        }
    };
    csv_bytes(
        table.columns.iter().map(|column| text_cell(column).into_owned()),
        table.rows.iter().map(|row| row.iter().map(text)),
    )
}

/// The tables and figures in `folder` that its report names or shows.
fn parts_of_report(folder: &Path) -> Vec<PathBuf> {
    let report = std::fs::read_to_string(folder.join(REPORT)).unwrap_or_default();
    let is_part = |path: &PathBuf| match path.extension().and_then(|extension| extension.to_str()) {
        Some("csv") => report.contains(&format!("<code>{}</code>", path.file_name().unwrap_or_default().display())),
        Some("svg") => {
            std::fs::read_to_string(path).is_ok_and(|svg| report.contains(&format!("<figure>{svg}<figcaption>")))
        }
        _ => false,
    };
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).filter(is_part).collect()
}

/// Writes `report.html` into `folder`, with each table as a CSV file and each figure as an SVG file.
pub fn write_document(document: &Document, folder: &Path, context: &Context) -> Result<()> {
    let tables = document.sections.iter().flat_map(|section| &section.tables);
    let figures = document.sections.iter().flat_map(|section| &section.figures);
    let files = tables
        .map(|table| (format!("{}.csv", table.name), csv(table)))
        .chain(figures.map(|figure| (format!("{}.svg", figure.name), figure.svg.clone().into_bytes())))
        .chain([(REPORT.into(), document.html().into_bytes())]);
    publish(drafts(files.map(|(name, bytes)| (folder.join(name), bytes)))?, parts_of_report(folder), context)
}

/// Makes a new folder `results/NAME-N`.
pub fn new_results_folder(name: &str) -> Result<PathBuf> {
    new_folder(Path::new("results"), name)
}

/// Users' text as part of a file's name. It has no separator and no dot, so it cannot lead out of a folder.
pub fn plain_name(text: &str) -> String {
    text.chars().take(24).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect()
}

/// Makes a new folder `NAME-N` in `results`.
pub fn new_folder(results: &Path, name: &str) -> Result<PathBuf> {
    std::fs::create_dir_all(results).map_err(Error::io(results))?;
    for number in 1.. {
        let folder = results.join(format!("{name}-{number}"));
        match std::fs::create_dir(&folder) {
            Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => {}
            made => return made.map_err(Error::io(&folder)).map(|()| folder.clone()),
        }
    }
    unreachable!("some number is free")
}
