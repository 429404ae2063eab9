//! The open corpora that a network is adapted on by default: fetching each from its publisher, and listing it.
//!
//! A corpus lies in its own folder, as its publisher laid it out. Its manifest is written last, so a folder that has one
//! is whole.

mod archive;
mod crema;
mod emodb;
mod librispeech;
mod manifest;
mod speechocean;

use std::path::{Path, PathBuf};

use serde::Serialize;
use unguise_corpus::output::{Lock, write_files};
use unguise_corpus::{Context, Error, Recording, Result, recording};

use crate::installed::Published;
use crate::installed::download::Downloader;
use manifest::Row;

const CORPORA: [Corpus; 4] = [crema::CORPUS, emodb::CORPUS, speechocean::CORPUS, librispeech::CORPUS];
const CC_BY: &str = "CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/)";

/// What a user should know before pulling a corpus.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct About {
    pub name: &'static str,
    pub description: &'static str,
    /// Roughly what is downloaded.
    pub megabytes: usize,
    pub page: &'static str,
    pub licence: &'static str,
    pub credit: &'static str,
    /// What the publisher asks of users.
    pub asks: &'static str,
}

impl std::fmt::Display for About {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let About { name, description, megabytes, page, licence, credit, asks } = self;
        writeln!(formatter, "{name}: {description} (about {megabytes} MB)")?;
        write!(formatter, "  From:    {page}\n  Licence: {licence}\n  Credit:  {credit}\n  Please:  {asks}")
    }
}

#[derive(Debug, Serialize)]
pub struct Listed {
    #[serde(flatten)]
    pub about: About,
    /// Absent until it has been pulled.
    pub manifest: Option<PathBuf>,
}

#[derive(Clone, Copy)]
pub struct Corpus<'a> {
    pub about: About,
    pub archives: &'a [Published<'a>],
    /// Finds the recordings once the archives are unpacked, and fetches any that are published singly.
    gather: fn(&Pull) -> Result<Vec<Row>>,
}

/// One corpus on its way.
struct Pull<'a> {
    folder: &'a Path,
    mirror: Option<&'a str>,
    downloader: Downloader<'a>,
    context: &'a Context<'a>,
}

impl Pull<'_> {
    /// Where to get the file `name`, which the publisher has in the folder `published`.
    fn url(&self, published: &str, name: &str) -> String {
        format!("{}/{name}", self.mirror.unwrap_or(published))
    }

    /// Gives the downloaded file.
    fn fetch(&self, archive: &Published) -> Result<PathBuf> {
        let (published, name) = archive.url.rsplit_once('/').expect("an address has a path");
        let path = self.folder.join(name);
        self.context.monitor.start(name, archive.bytes as u64);
        self.downloader.fetch(&Published { url: &self.url(published, name), ..*archive }, &path)?;
        Ok(path)
    }
}

/// A mirror is named by its folder, or by an archive in it.
fn mirror_folder(url: &str) -> &str {
    match url.rsplit_once('/') {
        Some((folder, name)) if name.is_empty() || name.ends_with(".zip") || name.ends_with(".tar.gz") => folder,
        _ => url,
    }
}

impl Corpus<'_> {
    fn folder(&self, context: &Context) -> PathBuf {
        context.systems.with_file_name("corpora").join(self.about.name)
    }

    pub fn manifest(&self, context: &Context) -> PathBuf {
        self.folder(context).join("manifest.csv")
    }

    pub fn listed(&self, context: &Context) -> Listed {
        Listed { about: self.about, manifest: Some(self.manifest(context)).filter(|path| path.exists()) }
    }

    fn install(&self, mirror: Option<&str>, context: &Context) -> Result<()> {
        let folder = &self.folder(context);
        std::fs::create_dir_all(folder).map_err(Error::io(folder))?;
        let lock = Lock::exclusive(&folder.join(".lock")).map_err(Error::io(folder))?;
        let _lock = lock.ok_or_else(|| Error::input(folder.display(), "is being pulled by another process"))?;
        context.monitor.note(&self.about.to_string());
        let alternative = format!("name a mirror with `unguise corpora pull {} --from URL`", self.about.name);
        let downloader = Downloader::new(&alternative, context);
        let pull = Pull { folder, mirror: mirror.map(mirror_folder), downloader, context };
        let archives = self.archives.iter().map(|archive| pull.fetch(archive)).collect::<Result<Vec<_>>>()?;
        context.monitor.start("unpacking", archives.len() as u64);
        for archive in &archives {
            archive::unpack(archive, folder, context)?;
            context.monitor.advance(1);
        }
        let manifest = manifest::csv((self.gather)(&pull)?, folder)?;
        let terms = format!("{}\n", self.about).into_bytes();
        write_files([(folder.join("terms.txt"), terms), (self.manifest(context), manifest)])?;
        archives.iter().try_for_each(|archive| std::fs::remove_file(archive).map_err(Error::io(archive)))
    }

    /// Its recordings. Unless it is here already, the monitor is told its terms, and it is downloaded from its publisher
    /// or from a `mirror` of the same files.
    pub fn pull(&self, mirror: Option<&str>, context: &Context) -> Result<Vec<Recording>> {
        let manifest = self.manifest(context);
        if !manifest.exists() {
            self.install(mirror, context)?;
        }
        let remedy = format!("to restore the corpus, remove {} and run the command again", manifest.display());
        recording::list(&[manifest], context).map_err(|error| Error::Request(format!("{error}\n  {remedy}")))
    }
}

pub fn find(name: &str) -> Result<Corpus<'static>> {
    let names = CORPORA.map(|corpus| corpus.about.name).join(", ");
    let found = CORPORA.into_iter().find(|corpus| corpus.about.name == name);
    found.ok_or_else(|| Error::input(name, format!("is not a corpus that can be pulled\n  those are {names}")))
}

pub fn list(context: &Context) -> Vec<Listed> {
    CORPORA.iter().map(|corpus| corpus.listed(context)).collect()
}

/// The recordings of all the corpora, after pulling those that are missing. No two corpora share a speaker's name.
pub fn default_recordings(context: &Context) -> Result<Vec<Recording>> {
    let mut recordings = Vec::new();
    for corpus in CORPORA {
        recordings.extend(corpus.pull(None, context)?);
    }
    Ok(recordings)
}
