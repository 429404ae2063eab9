//! Zip and gzipped tar archives. Only plain files are taken from one: no links, owners or permissions.

use std::fs::File;
use std::io::{BufReader, Read, Seek};
use std::path::{Component, Path};

use unguise_corpus::{Context, Error, Result};

/// Is given each file's name and content.
type Visit<'a> = &'a mut dyn FnMut(&Path, &mut dyn Read) -> Result<()>;

fn unreadable<E: std::fmt::Display>(place: &str) -> impl Fn(E) -> Error {
    move |cause| Error::input(place, format!("is not a readable archive: {cause}"))
}

pub fn each_in_zip(source: impl Read + Seek, place: &str, visit: Visit) -> Result<()> {
    let mut archive = zip::ZipArchive::new(source).map_err(unreadable(place))?;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(unreadable(place))?;
        if entry.is_file() {
            let name = entry.name().map_err(unreadable(place))?.into_owned();
            visit(Path::new(&name), &mut entry)?;
        }
    }
    Ok(())
}

fn each_in_tar(source: impl Read, place: &str, visit: Visit) -> Result<()> {
    let mut archive = tar::Archive::new(flate2::read::MultiGzDecoder::new(source));
    for entry in archive.entries().map_err(unreadable(place))? {
        let mut entry = entry.map_err(unreadable(place))?;
        if entry.header().entry_type().is_file() {
            let name = entry.path().map_err(unreadable(place))?.into_owned();
            visit(&name, &mut entry)?;
        }
    }
    Ok(())
}

fn store(content: &mut dyn Read, path: &Path) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    std::io::copy(content, &mut File::create(path)?).map(drop)
}

/// Writes the files of `archive` into `folder`, and nothing outside it.
pub fn unpack(archive: &Path, folder: &Path, context: &Context) -> Result<()> {
    let place = archive.display().to_string();
    let source = BufReader::new(File::open(archive).map_err(Error::io(archive))?);
    let visit: Visit = &mut |name, content| {
        context.check()?;
        if !name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(Error::input(&place, format!("holds {name:?}, which would lie outside its folder")));
        }
        let path = folder.join(name);
        store(content, &path).map_err(Error::io(&path))
    };
    if place.ends_with(".zip") { each_in_zip(source, &place, visit) } else { each_in_tar(source, &place, visit) }
}
