//! Arrays on disk, one for each training segment, in part files that are each written whole.
//!
//! A part holds its arrays' numbers, then a class and a length for each array, then their count.

use std::borrow::Cow;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use unguise_corpus::output::Draft;
use unguise_corpus::{Error, Result};
use unguise_engines::shards::Source;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Entry {
    part: usize,
    offset: u64,
    length: usize,
    /// The speaker, at one playback speed.
    class: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Store {
    folder: PathBuf,
    entries: Vec<Entry>,
    /// The entries of each part.
    parts: Vec<Range<usize>>,
}

pub struct Writer {
    draft: Draft,
    index: Vec<u64>,
}

impl Writer {
    pub fn new(part: &Path) -> Result<Self> {
        Ok(Writer { draft: Draft::new(part)?, index: Vec::new() })
    }

    pub fn finish(mut self) -> Result<()> {
        self.index.push(self.index.len() as u64 / 2);
        self.draft.put(|out| out.write_all(bytemuck::cast_slice(&self.index)))?;
        self.draft.close()?.publish()
    }

    pub fn push(&mut self, class: usize, values: &[f32]) -> Result<()> {
        self.index.extend([class as u64, values.len() as u64]);
        self.draft.put(|out| out.write_all(bytemuck::cast_slice(values)))
    }
}

fn read_at<T: bytemuck::Pod>(file: &mut File, from: SeekFrom, count: usize) -> std::io::Result<Vec<T>> {
    let mut values = bytemuck::zeroed_vec(count);
    file.seek(from)?;
    file.read_exact(bytemuck::cast_slice_mut(&mut values))?;
    Ok(values)
}

/// The entries of a part, unless it is missing or incomplete.
fn read_index(path: &Path, part: usize) -> Option<Vec<Entry>> {
    let mut file = File::open(path).ok()?;
    let size = file.metadata().ok()?.len();
    let count = Some(read_at::<u64>(&mut file, SeekFrom::End(-8), 1).ok()?[0]).filter(|count| *count <= size / 16)?;
    let index = read_at::<[u64; 2]>(&mut file, SeekFrom::End(-8 - 16 * count as i64), count as usize).ok()?;
    let (mut entries, mut offset) = (Vec::new(), 0u64);
    for [class, length] in index {
        entries.push(Entry { part, offset, length: length as usize, class: class as usize });
        offset = offset.checked_add(length.checked_mul(4)?)?;
    }
    (offset.checked_add(16 * count + 8) == Some(size)).then_some(entries)
}

impl Store {
    /// The number and the path of each of the `parts` that is not in `folder` yet.
    pub fn missing(folder: &Path, parts: usize) -> impl Iterator<Item = (usize, PathBuf)> {
        (0..parts)
            .map(|part| (part, folder.join(part.to_string())))
            .filter(|(part, path)| read_index(path, *part).is_none())
    }

    pub fn open(folder: &Path, parts: usize) -> Result<Self> {
        let mut store = Store { folder: folder.into(), entries: Vec::new(), parts: Vec::new() };
        for (part, path) in (0..parts).map(|part| (part, folder.join(part.to_string()))) {
            let entries =
                read_index(&path, part).ok_or_else(|| Error::input(path.display(), "is missing or incomplete"))?;
            store.parts.push(store.entries.len()..store.entries.len() + entries.len());
            store.entries.extend(entries);
        }
        Ok(store)
    }

    pub fn parts(&self) -> usize {
        self.parts.len()
    }

    /// Some of the arrays.
    pub fn select(&self, indexes: &[usize]) -> Store {
        Store {
            folder: self.folder.clone(),
            entries: indexes.iter().map(|&index| self.entries[index]).collect(),
            parts: Vec::new(),
        }
    }

    /// Those of a part's arrays.
    pub fn indexes(&self, part: usize) -> Range<usize> {
        self.parts[part].clone()
    }

    pub fn part(&self, part: usize) -> Store {
        self.select(&Vec::from_iter(self.indexes(part)))
    }

    /// Numbers in all the arrays together.
    pub fn size(&self) -> usize {
        self.entries.iter().map(|entry| entry.length).sum()
    }

    /// Each array's class.
    pub fn classes(&self) -> Vec<usize> {
        self.entries.iter().map(|entry| entry.class).collect()
    }
}

impl Source for Store {
    fn count(&self) -> usize {
        self.entries.len()
    }

    fn read(&self, index: usize) -> std::io::Result<Cow<'_, [f32]>> {
        let entry = &self.entries[index];
        let mut file = File::open(self.folder.join(entry.part.to_string()))?;
        read_at(&mut file, SeekFrom::Start(entry.offset), entry.length).map(Cow::Owned)
    }
}
