//! Arrays on disk, one for each training segment, in part files that are each written whole.
//!
//! A part holds its arrays' numbers, then a class and a length for each array, then their count.

use std::borrow::Cow;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use unguise_engines::shards::Source;

use crate::output::Draft;
use crate::{Context, Error, Result};

struct Entry {
    part: usize,
    offset: u64,
    length: usize,
    /// The speaker, at one playback speed.
    class: usize,
}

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
    /// Opens the store in `folder`, calling `fill` for each of its `parts` that is not there yet.
    pub fn build(
        folder: &Path,
        stage: &str,
        parts: usize,
        context: &Context,
        fill: impl Fn(usize, &mut Writer) -> Result<()> + Sync,
    ) -> Result<Self> {
        let indexes = context.map(stage, &(0..parts).collect::<Vec<_>>(), |&part| {
            let path = folder.join(part.to_string());
            if let Some(entries) = read_index(&path, part) {
                return Ok(entries);
            }
            let mut writer = Writer { draft: Draft::new(&path)?, index: Vec::new() };
            fill(part, &mut writer)?;
            writer.index.push(writer.index.len() as u64 / 2);
            writer.draft.put(|out| out.write_all(bytemuck::cast_slice(&writer.index)))?;
            writer.draft.publish()?;
            read_index(&path, part).ok_or_else(|| Error::input(path.display(), "changed while it was being written"))
        })?;
        let mut store = Store { folder: folder.into(), entries: Vec::new(), parts: Vec::new() };
        for entries in indexes {
            store.parts.push(store.entries.len()..store.entries.len() + entries.len());
            store.entries.extend(entries);
        }
        Ok(store)
    }

    /// A store in `folder` that holds `map` of each array of this one.
    pub fn derive(
        &self,
        folder: &Path,
        stage: &str,
        context: &Context,
        map: impl Fn(&[f32]) -> Vec<f32> + Sync,
    ) -> Result<Self> {
        Store::build(folder, stage, self.parts.len(), context, |part, writer| {
            let mut entries = self.parts[part].clone();
            entries.try_for_each(|index| {
                writer.push(self.entries[index].class, &map(&self.read(index).map_err(Error::io(&self.folder))?))
            })
        })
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
