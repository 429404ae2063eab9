//! CREMA-D, which is published as a Git repository. `AudioWAV/1001_DFA_ANG_XX.wav` is actor 1001, sentence DFA, anger,
//! at no stated level.
//!
//! The repository's zip is the index: it has the actors' table, and for each clip a Git LFS pointer with its size and
//! SHA-256. The clips are fetched singly, since a clone with its video takes 7.5 GB.

use std::collections::HashMap;
use std::io::{Cursor, Read};
use std::path::Path;

use rayon::prelude::*;
use unguise_corpus::{Error, Result, some_of};
use unguise_formats::table::Table;

use super::archive::each_in_zip;
use super::manifest::Row;
use super::{About, Corpus, Published, Pull};
use crate::installed::download::CONNECTIONS;

pub const CORPUS: Corpus = Corpus {
    about: About {
        name: "crema",
        description: "CREMA-D, 91 actors who say English sentences in six emotions",
        megabytes: 600,
        page: "https://github.com/CheyneyComputerScience/CREMA-D",
        licence: "ODbL 1.0 (https://opendatacommons.org/licenses/odbl/1.0/), and DbCL 1.0 for each clip (https://opendatacommons.org/licenses/dbcl/1.0/)",
        credit: "Cao, Cooper, Keutmann, Gur, Nenkova and Verma (2014), CREMA-D: crowd-sourced emotional multimodal actors dataset, IEEE Transactions on Affective Computing 5(4)",
        asks: "fill in the form under \"Access\" on that page, by which the publisher keeps a record of its users",
    },
    archives: &[],
    gather,
};

const COMMIT: &str = "1658cd342dff90010aa843eaeebd53610a08b1dc";
const INDEXES: &str = "https://github.com/CheyneyComputerScience/CREMA-D/archive";
/// The publisher's own mirror comes first, since downloads from GitHub use up the publisher's allowance there.
const GITLAB: &str = "https://gitlab.com/cs-cooper-lab/crema-d-mirror/-/raw/main";
const GITHUB: &str = "https://media.githubusercontent.com/media/CheyneyComputerScience/CREMA-D";
const ACTORS: &str = "VideoDemographics.csv";
/// The publisher's notes say that it has no sound.
const SILENT: &str = "AudioWAV/1076_MTI_SAD_XX.wav";
/// The index has 24 MB, the actors' table 4 kB and a pointer 130 bytes.
const MAX_INDEX_BYTES: u64 = 100_000_000;
const MAX_ACTORS_BYTES: u64 = 1_000_000;
const MAX_POINTER_BYTES: u64 = 1024;

struct Pointer {
    path: String,
    sha256: String,
    bytes: u32,
}

impl Pointer {
    fn parse(path: &str, text: &str) -> Option<Self> {
        let value = |key| text.lines().find_map(|line| line.strip_prefix(key));
        Some(Pointer { path: path.into(), sha256: value("oid sha256:")?.into(), bytes: value("size ")?.parse().ok()? })
    }
}

struct Actor {
    sex: String,
    age: String,
}

#[derive(Default)]
struct Index {
    actors: HashMap<String, Actor>,
    clips: Vec<Pointer>,
}

fn actors(bytes: &[u8]) -> Result<HashMap<String, Actor>> {
    let lacking = || Error::input(ACTORS, "lacks one of the columns ActorID, Sex and Age");
    let table = Table::open(Path::new(ACTORS), bytes, &["actorid"])?.ok_or_else(lacking)?;
    let columns = ["actorid", "sex", "age"].map(|name| table.column(&[name]));
    let [Some(number), Some(sex), Some(age)] = columns else { return Err(lacking()) };
    let mut actors = HashMap::new();
    table.for_each(|row| {
        actors.insert(row.filled(number)?.into(), Actor { sex: row.cell(sex).into(), age: row.cell(age).into() });
        Ok(())
    })?;
    Ok(actors)
}

impl Index {
    fn read(zip: &[u8], url: &str) -> Result<Self> {
        let mut index = Index::default();
        each_in_zip(Cursor::new(zip), url, &mut |name, content| {
            let mut read = |max_bytes| {
                let mut bytes = Vec::new();
                content.take(max_bytes).read_to_end(&mut bytes).map(|_| bytes).map_err(Error::io(name))
            };
            let name = name.to_string_lossy();
            let path = name.split_once('/').unwrap_or_default().1;
            if path == ACTORS {
                index.actors = actors(&read(MAX_ACTORS_BYTES)?)?;
            } else if path.starts_with("AudioWAV/") && path.ends_with(".wav") {
                let pointer = Pointer::parse(path, &String::from_utf8_lossy(&read(MAX_POINTER_BYTES)?));
                index.clips.push(pointer.ok_or_else(|| Error::input(url, format!("{path:?} is no Git LFS pointer")))?);
            }
            Ok(())
        })?;
        Ok(index)
    }

    /// Removes the silent clip, and those that are published twice, whose emotion is in doubt. Gives their paths.
    fn remove_faulty(&mut self) -> Vec<String> {
        let mut counts = HashMap::<String, usize>::new();
        self.clips.iter().for_each(|clip| *counts.entry(clip.sha256.clone()).or_default() += 1);
        let faulty = self.clips.extract_if(.., |clip| clip.path == SILENT || counts[&clip.sha256] > 1);
        faulty.map(|clip| clip.path).collect()
    }

    /// The index has no hash, so only a name of letters and digits is let become a file's.
    fn row(&self, path: &str) -> Option<Row> {
        let name = path.strip_prefix("AudioWAV/")?.strip_suffix(".wav")?;
        let name = Some(name).filter(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))?;
        let [number, sentence, emotion, _] = Vec::from_iter(name.split('_'))[..] else { return None };
        let actor = self.actors.get(number)?;
        let emotion = match emotion {
            "ANG" => "anger",
            "DIS" => "disgust",
            "FEA" => "fear",
            "HAP" => "happiness",
            "NEU" => "neutral",
            "SAD" => "sadness",
            _ => return None,
        };
        Some(Row {
            path: path.into(),
            speaker: format!("crema{number}"),
            sex: actor.sex.clone(),
            age: actor.age.clone(),
            session: "1".into(),
            condition: emotion.into(),
            phrase: sentence.into(),
        })
    }
}

/// Those that are here already are only verified.
fn fetch(clips: &[Pointer], published: &str, pull: &Pull) -> Result<()> {
    let one = |Pointer { path, sha256, bytes }: &Pointer| {
        let clip = Published { url: &pull.url(published, path), sha256, bytes: *bytes as usize };
        pull.downloader.fetch(&clip, &pull.folder.join(path))
    };
    pull.context.monitor.start("CREMA-D's clips", clips.iter().map(|clip| u64::from(clip.bytes)).sum());
    let connections = rayon::ThreadPoolBuilder::new().num_threads(CONNECTIONS).build();
    connections.map_err(|cause| Error::Request(cause.to_string()))?.install(|| clips.par_iter().try_for_each(one))
}

fn gather(pull: &Pull) -> Result<Vec<Row>> {
    let monitor = pull.context.monitor;
    let url = pull.url(INDEXES, &format!("{COMMIT}.zip"));
    monitor.start("CREMA-D's index", 1);
    let mut index = Index::read(&pull.downloader.unverified(&url, MAX_INDEX_BYTES)?, &url)?;
    let faulty = index.remove_faulty();
    if !faulty.is_empty() {
        monitor.note(&format!("left out as silent, or as published under two names: {}", some_of(faulty)));
    }
    let unknown = |path| Error::input(&url, format!("{path:?} is not named for a listed actor and an emotion"));
    let rows = index.clips.iter().map(|clip| index.row(&clip.path).ok_or_else(|| unknown(&clip.path)));
    let rows = rows.collect::<Result<_>>()?;
    match fetch(&index.clips, GITLAB, pull) {
        Err(Error::Input { place, cause }) => {
            let github = format!("{GITHUB}/{COMMIT}");
            let cause = cause.lines().next().unwrap_or_default();
            monitor.note(&format!("{place}: {cause}\n  going on from {}", pull.url(&github, "")));
            fetch(&index.clips, &github, pull)?;
        }
        other => other?,
    }
    Ok(rows)
}
