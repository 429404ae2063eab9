//! speechocean762, from OpenSLR. `train` and `test` are Kaldi data folders, whose paths start from the folder above.

use std::collections::HashMap;

use unguise_corpus::Result;
use unguise_formats::kaldi::read_keyed;

use super::manifest::Row;
use super::{About, CC_BY, Corpus, Published, Pull};

pub const CORPUS: Corpus = Corpus {
    about: About {
        name: "speechocean",
        description: "speechocean762, 250 children and adults whose first language is Mandarin, reading English",
        megabytes: 520,
        page: "https://www.openslr.org/101/",
        licence: CC_BY,
        credit: "Zhang et al. (2021), speechocean762: an open-source non-native English speech corpus for pronunciation assessment, Interspeech",
        asks: "cite that paper",
    },
    archives: &[Published {
        url: "https://www.openslr.org/resources/101/speechocean762.tar.gz",
        sha256: "876c34b828c2ebcc35ba2ff1ba5947d50e6b0162fc4a4af91db0942422b3bdd5",
        bytes: 520_810_923,
    }],
    gather,
};

const ROOT: &str = "speechocean762";

fn gather(pull: &Pull) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for part in ["train", "test"] {
        let read = |name: &str| read_keyed(&pull.folder.join(ROOT).join(part).join(name));
        let map = |name: &str| -> Result<HashMap<String, String>> {
            Ok(read(name)?.into_iter().map(|line| (line.key, line.value)).collect())
        };
        let speakers = map("utt2spk")?;
        let sexes = map("spk2gender")?;
        let ages = map("spk2age")?;
        for line in read("wav.scp")? {
            let speaker = speakers.get(&line.key).ok_or_else(|| line.error("is not in utt2spk"))?;
            rows.push(Row {
                path: format!("{ROOT}/{}", line.value),
                speaker: format!("so{speaker}"),
                sex: sexes.get(speaker).cloned().unwrap_or_default(),
                age: ages.get(speaker).cloned().unwrap_or_default(),
                session: "1".into(),
                ..Row::default()
            });
        }
    }
    Ok(rows)
}
