//! Kaldi's archives of vectors and matrices, their `.scp` indexes, and the keyed lists of a data folder.
//!
//! A list may name a command in place of a file. No such command is ever run.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::text::read_text;
use crate::{Error, Result};

/// No speaker embedding is longer.
const MAX_DIM: usize = 8_192;

/// A name as a key, which white space would end.
pub fn key(name: &str) -> String {
    let escape = |c: char| {
        if c.is_ascii_whitespace() || c.is_ascii_control() || c == '%' { format!("%{:02X}", c as u8) } else { c.into() }
    };
    name.chars().map(escape).collect()
}

/// Writes an archive entry by entry, and keeps its index.
pub struct ArkWriter {
    path: String,
    bytes: usize,
    /// The text of the `.scp` file.
    pub index: String,
}

impl ArkWriter {
    pub fn new(path: &Path) -> Self {
        ArkWriter { path: path.display().to_string(), bytes: 0, index: String::new() }
    }

    /// Starts a vector if `shape` has one number, and a matrix if it has two. Its floats must follow.
    pub fn start(&mut self, out: &mut dyn Write, name: &str, shape: &[usize]) -> std::io::Result<()> {
        let key = key(name);
        self.index += &format!("{key} {}:{}\n", self.path, self.bytes + key.len() + 1);
        self.bytes += key.len() + 6 + 5 * shape.len() + 4 * shape.iter().product::<usize>();
        write!(out, "{key} \0BF{} ", if shape.len() == 1 { 'V' } else { 'M' })?;
        for &size in shape {
            out.write_all(&[4])?;
            out.write_all(&i32::try_from(size).map_err(std::io::Error::other)?.to_le_bytes())?;
        }
        Ok(())
    }
}

/// One line of a keyed list.
pub struct Keyed {
    pub key: String,
    pub value: String,
    /// The list and the line.
    pub place: String,
}

impl Keyed {
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(&self.place, cause)
    }

    /// The file that `name` means. Kaldi counts from where its recipe runs: here, or some folder above the `list`.
    pub fn file(&self, name: &str, list: &Path) -> Result<PathBuf> {
        if self.value.ends_with('|') || self.value.starts_with('|') || name == "-" {
            return Err(self.error("names a command, and commands are never run\n  give the file's path in its place"));
        }
        let beside = std::path::absolute(list).unwrap_or_default();
        let mut places =
            [PathBuf::from(name)].into_iter().chain(beside.ancestors().skip(1).map(|folder| folder.join(name)));
        places.find(|place| place.is_file()).ok_or_else(|| self.error(format!("{name:?} cannot be found")))
    }
}

/// The lines of a file such as `wav.scp` or `utt2spk`.
pub fn keyed(path: &Path, text: &str) -> Result<Vec<Keyed>> {
    let mut seen = HashSet::new();
    let lines = text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty());
    let read = lines.map(|(index, line)| match line.trim().split_once([' ', '\t']) {
        Some((key, value)) if seen.insert(key) => Ok(Keyed {
            key: key.into(),
            value: value.trim().into(),
            place: format!("{}, line {}", path.display(), index + 1),
        }),
        Some((key, _)) => Err(Error::at_line(path, index + 1, format!("{key:?} is listed twice"))),
        None => Err(Error::at_line(path, index + 1, "is not a key, a space and a value")),
    });
    read.collect()
}

pub fn read_keyed(path: &Path) -> Result<Vec<Keyed>> {
    keyed(path, &read_text(path)?)
}

fn take<const N: usize>(reader: &mut dyn BufRead) -> std::result::Result<[u8; N], String> {
    let mut bytes = [0; N];
    reader.read_exact(&mut bytes).map(|()| bytes).map_err(|_| "is cut short".into())
}

const FEATURES: &str = "is not a vector; embeddings are read, and matrices of features are not";

fn size(reader: &mut dyn BufRead) -> std::result::Result<usize, String> {
    let [4, size @ ..] = take::<5>(reader)? else { return Err("has a damaged size".into()) };
    Ok(u32::from_le_bytes(size) as usize)
}

fn binary_vector(reader: &mut dyn BufRead) -> std::result::Result<Vec<f32>, String> {
    let [0, b'B', precision @ (b'F' | b'D'), shape @ (b'V' | b'M'), b' '] = take(reader)? else {
        return Err(FEATURES.into());
    };
    if shape == b'M' && size(reader)? != 1 {
        return Err(FEATURES.into());
    }
    let dim = size(reader)?.min(MAX_DIM + 1);
    let number = |_| match precision {
        b'F' => take(reader).map(f32::from_le_bytes),
        _ => take(reader).map(|bytes| f64::from_le_bytes(bytes) as f32),
    };
    (0..dim).map(number).collect()
}

fn text_vector(reader: &mut dyn BufRead) -> std::result::Result<Vec<f32>, String> {
    let mut bytes = Vec::new();
    reader.take(32 * MAX_DIM as u64).read_until(b']', &mut bytes).map_err(|cause| cause.to_string())?;
    let text = String::from_utf8_lossy(&bytes);
    let numbers = text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).ok_or("is not a vector")?;
    // A matrix has a line for each row.
    if numbers.trim().contains('\n') {
        return Err(FEATURES.into());
    }
    let number = |text: &str| text.parse().map_err(|_| format!("holds {text:?}, which is not a number"));
    numbers.split_whitespace().map(number).collect()
}

/// The vector, or the matrix of one row, that follows a key: binary in either precision, or text in brackets.
fn vector(reader: &mut dyn BufRead) -> std::result::Result<Vec<f32>, String> {
    let is_binary = reader.fill_buf().map_err(|cause| cause.to_string())?.first() == Some(&0);
    let values = if is_binary { binary_vector(reader) } else { text_vector(reader) }?;
    if !(1..=MAX_DIM).contains(&values.len()) {
        return Err(format!("is not a vector of 1 to {MAX_DIM} numbers"));
    }
    Ok(values)
}

/// Each key and its vector. `path` only names the archive in errors.
pub fn ark_vectors(path: &Path, reader: &mut dyn BufRead) -> Result<Vec<(String, Vec<f32>)>> {
    let mut vectors = Vec::new();
    loop {
        let mut key = Vec::new();
        reader.take(4_096).read_until(b' ', &mut key).map_err(|cause| Error::new(path.display(), cause))?;
        if key.is_empty() {
            return Ok(vectors);
        } else if key.trim_ascii().is_empty() {
            continue;
        }
        let key = String::from_utf8_lossy(key.trim_ascii()).into_owned();
        let place = || {
            format!("{}, entry {} ({:?})", path.display(), vectors.len() + 1, key.chars().take(60).collect::<String>())
        };
        let values = vector(reader).map_err(|cause| Error::new(place(), cause))?;
        vectors.push((key, values));
    }
}

/// Keys and their vectors, and the archives that they came from.
#[derive(Default)]
pub struct Vectors {
    pub entries: Vec<(String, Vec<f32>)>,
    pub archives: BTreeSet<PathBuf>,
}

/// The vectors of an `.ark` file, or of those that an `.scp` file points into.
pub fn read_vectors(path: &Path) -> Result<Vectors> {
    let open = |path: &Path| File::open(path).map(BufReader::new).map_err(|cause| Error::new(path.display(), cause));
    if path.extension().is_none_or(|extension| extension != "scp") {
        return Ok(Vectors { entries: ark_vectors(path, &mut open(path)?)?, archives: [path.into()].into() });
    }
    let mut vectors = Vectors::default();
    for line in read_keyed(path)? {
        let at = line.value.rsplit_once(':').and_then(|(name, offset)| Some((name, offset.parse().ok()?)));
        let (name, offset) = at.unwrap_or((&line.value, 0));
        let archive = line.file(name, path)?;
        let mut reader = open(&archive)?;
        let values =
            reader.seek(SeekFrom::Start(offset)).map_err(|cause| cause.to_string()).and_then(|_| vector(&mut reader));
        let values = values.map_err(|cause| line.error(format!("{:?} {cause}", line.value)))?;
        vectors.entries.push((line.key, values));
        vectors.archives.insert(archive);
    }
    Ok(vectors)
}
