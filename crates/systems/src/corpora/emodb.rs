//! Emo-DB 1.3.0, from Zenodo. `emodb/wav/03a01Fa.wav` is actor 03, sentence a01, emotion F (Freude), version a.

use unguise_corpus::{Error, Result};

use super::manifest::{Row, paths};
use super::{About, CC_BY, Corpus, Published, Pull};

pub const CORPUS: Corpus = Corpus {
    about: About {
        name: "emodb",
        description: "Emo-DB, 10 actors who say German sentences in seven emotions",
        megabytes: 40,
        page: "https://zenodo.org/records/7447302",
        licence: CC_BY,
        credit: "Burkhardt, Paeschke, Rolfes, Sendlmeier and Weiss (2005), A database of German emotional speech, Interspeech",
        asks: "cite that paper",
    },
    archives: &[Published {
        url: "https://zenodo.org/records/7447302/files/emodb.zip",
        sha256: "1beeeee9276a43ab0c81fce3954ed7827afb677d2be5a336ac1ccac05e360155",
        bytes: 39_981_818,
    }],
    gather,
};

/// Number, sex and age, from the database's documentation.
const ACTORS: [[&str; 3]; 10] = [
    ["03", "m", "31"],
    ["08", "f", "34"],
    ["09", "f", "21"],
    ["10", "m", "32"],
    ["11", "m", "26"],
    ["12", "m", "30"],
    ["13", "f", "32"],
    ["14", "f", "35"],
    ["15", "m", "25"],
    ["16", "f", "31"],
];

fn row(path: &str) -> Option<Row> {
    let name = path.rsplit('/').next()?;
    let [actor, sex, age] = ACTORS.into_iter().find(|[actor, ..]| name.starts_with(actor))?;
    let emotion = match name.get(5..6)? {
        "W" => "anger",
        "L" => "boredom",
        "E" => "disgust",
        "A" => "fear",
        "F" => "happiness",
        "T" => "sadness",
        "N" => "neutral",
        _ => return None,
    };
    Some(Row {
        path: path.into(),
        speaker: format!("emo{actor}"),
        sex: sex.into(),
        age: age.into(),
        condition: emotion.into(),
        phrase: name.get(2..5)?.into(),
        ..Row::default()
    })
}

fn gather(pull: &Pull) -> Result<Vec<Row>> {
    let unknown = |path| Error::input(pull.folder.join(path).display(), "is not named for an actor and an emotion");
    paths(pull.folder, "emodb/wav", "wav")?.into_iter().map(|path| row(&path).ok_or_else(|| unknown(path))).collect()
}
