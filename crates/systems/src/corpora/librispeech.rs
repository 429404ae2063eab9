//! Three parts of LibriSpeech, from OpenSLR. A recording is `LibriSpeech/PART/READER/CHAPTER/NAME.flac`.
//!
//! These parts cost 9 MB a reader and the training parts 25 MB, for more of each reader than adaptation uses. test-clean
//! is the generic population, so no system may be trained on it.

use std::collections::HashMap;

use unguise_corpus::{Error, Result};
use unguise_formats::text::read_text;

use super::manifest::{Row, paths};
use super::{About, CC_BY, Corpus, Published, Pull};

const PARTS: [&str; 3] = ["dev-clean", "dev-other", "test-other"];

pub const CORPUS: Corpus = Corpus {
    about: About {
        name: "librispeech",
        description: "LibriSpeech's dev-clean, dev-other and test-other, 106 readers of English audiobooks",
        megabytes: 980,
        page: "https://www.openslr.org/12/",
        licence: CC_BY,
        credit: "Panayotov, Chen, Povey and Khudanpur (2015), Librispeech: an ASR corpus based on public domain audio books, ICASSP",
        asks: "give that credit, as the licence requires",
    },
    archives: &[
        Published {
            url: "https://www.openslr.org/resources/12/dev-clean.tar.gz",
            sha256: "76f87d090650617fca0cac8f88b9416e0ebf80350acb97b343a85fa903728ab3",
            bytes: 337_926_286,
        },
        Published {
            url: "https://www.openslr.org/resources/12/dev-other.tar.gz",
            sha256: "12661c48e8c3fe1de2c1caa4c3e135193bfb1811584f11f569dd12645aa84365",
            bytes: 314_305_928,
        },
        Published {
            url: "https://www.openslr.org/resources/12/test-other.tar.gz",
            sha256: "d09c181bba5cf717b3dee7d4d592af11a3ee3a09e08ae025c5506f6ebe961c29",
            bytes: 328_757_843,
        },
    ],
    gather,
};

/// Each reader's sex, from lines of `ID | SEX | SUBSET | MINUTES | NAME`.
fn sexes(readers: &str) -> HashMap<&str, &str> {
    let lines = readers.lines().filter(|line| !line.starts_with(';'));
    let fields = lines.map(|line| line.split('|').map(str::trim));
    fields.filter_map(|mut fields| fields.next().zip(fields.next())).collect()
}

fn row(path: &str, sexes: &HashMap<&str, &str>) -> Option<Row> {
    let [_, _, reader, chapter, _] = Vec::from_iter(path.split('/'))[..] else { return None };
    Some(Row {
        path: path.into(),
        speaker: format!("ls{reader}"),
        sex: sexes.get(reader)?.to_string(),
        session: chapter.into(),
        ..Row::default()
    })
}

fn gather(pull: &Pull) -> Result<Vec<Row>> {
    let readers = read_text(&pull.folder.join("LibriSpeech/SPEAKERS.TXT"))?;
    let sexes = sexes(&readers);
    let unknown = |path| Error::input(pull.folder.join(path).display(), "is not in a chapter of a listed reader");
    let mut rows = Vec::new();
    for part in PARTS {
        for path in paths(pull.folder, &format!("LibriSpeech/{part}"), "flac")? {
            rows.push(row(&path, &sexes).ok_or_else(|| unknown(path))?);
        }
    }
    Ok(rows)
}
