//! Writes files and folders whole or not at all.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

fn parent(path: &Path) -> &Path {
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
        let file = tempfile::Builder::new().prefix(".partial-").make_in(folder, create).map_err(Error::io(path))?;
        Ok(Draft { file: BufWriter::with_capacity(1 << 16, file), path: path.into() })
    }

    /// Adds what `write` produces.
    pub fn put(&mut self, write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Result<()> {
        write(&mut self.file).map_err(Error::io(&self.path))
    }

    /// Waits until the bytes are on the disk.
    fn secure(mut self) -> Result<Self> {
        self.file.flush().and_then(|()| self.file.get_ref().as_file().sync_all()).map_err(Error::io(&self.path))?;
        Ok(self)
    }

    /// Names the file without waiting for the disk. For caches, whose readers check what they find.
    pub(crate) fn publish(self) -> Result<()> {
        let file = self.file.into_inner().map_err(|error| Error::io(&self.path)(error.into_error()))?;
        file.persist(&self.path).map(drop).map_err(|error| Error::io(&self.path)(error.error))
    }

    pub fn finish(self) -> Result<()> {
        self.secure()?.publish()
    }
}

/// Writes several files, and names none until all are on the disk.
pub fn write_files<P: AsRef<Path>, B: AsRef<[u8]>>(files: impl IntoIterator<Item = (P, B)>) -> Result<()> {
    let draft = |(path, bytes): (P, B)| {
        let mut draft = Draft::new(path.as_ref())?;
        draft.put(|out| out.write_all(bytes.as_ref()))?;
        draft.secure()
    };
    files.into_iter().map(draft).collect::<Result<Vec<_>>>()?.into_iter().try_for_each(Draft::publish)
}

/// Fails, before any work is done, if `path` is of the wrong kind, or holds something and `force` is not given.
pub fn check_free(path: &Path, folder: bool, force: bool) -> Result<()> {
    let Ok(metadata) = path.metadata() else { return Ok(()) };
    if metadata.is_dir() != folder || !(metadata.is_dir() || metadata.is_file()) {
        return Err(Error::input(path.display(), if folder { "is not a folder" } else { "is not a plain file" }));
    }
    let taken = if folder { path.read_dir().map_err(Error::io(path))?.next().is_some() } else { metadata.len() > 0 };
    if taken && !force {
        return Err(Error::input(
            path.display(),
            "already holds something\n  give another name, or --force to replace it",
        ));
    }
    Ok(())
}

/// Fails if `path` is one of the `inputs`, which are only ever read.
pub fn check_not_input<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let Ok(target) = path.canonicalize() else { return Ok(()) };
    if inputs.into_iter().any(|input| input.canonicalize().is_ok_and(|input| input == target)) {
        return Err(Error::input(path.display(), "is an input, and inputs are never overwritten\n  give another name"));
    }
    Ok(())
}

/// Makes a new folder `results/NAME-N`.
pub fn new_results_folder(name: &str) -> Result<PathBuf> {
    let results = Path::new("results");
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

/// A CSV cell that a spreadsheet shows as text and never runs as a formula.
pub fn text_cell(text: &str) -> std::borrow::Cow<'_, str> {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}").into() } else { text.into() }
}

/// A whole CSV file. Cells that hold users' text must have passed [`text_cell`].
pub fn csv_bytes<const N: usize>(columns: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let written =
        writer.write_record(columns).and_then(|()| rows.into_iter().try_for_each(|row| writer.write_record(row)));
    written.ok().and_then(|()| writer.into_inner().ok()).expect("memory takes every row")
}
