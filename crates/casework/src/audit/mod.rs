//! The mistakes in a population or an archive, found from its recordings and their labels alone.

mod files;
mod sexes;
mod voices;

use serde::Serialize;
use unguise_corpus::recording::{speaker_of, speakers};
use unguise_corpus::{Clip, Context, Error, Recording, Result};
use unguise_systems::System;

use crate::population::Person;
use crate::{Policy, SystemChoice};

/// Every name is compared with every other, in time and memory that grow with the square of this.
const MAX_RECORDINGS: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    #[serde(flatten)]
    pub fault: Fault,
    /// The recordings concerned, as their list names them.
    pub paths: Vec<String>,
    /// The names that those are listed under.
    pub speakers: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Fault {
    Unreadable {
        cause: String,
    },
    /// Two recordings hold the same utterance.
    Copy,
    LittleSpeech {
        speech_s: f64,
    },
    /// One recording is unlike all the others of its speaker.
    Stray,
    /// One name has several voices, with these recordings each.
    TwoPeople {
        voices: Vec<Vec<String>>,
    },
    /// One voice has several names, or is in several files that have none.
    TwoNames,
    /// The sex that the recordings declare is not that of the voice, or of the speaker's other rows.
    WrongSex {
        declared: String,
    },
}

impl Finding {
    fn new<'a>(fault: Fault, recordings: impl IntoIterator<Item = &'a Recording> + Clone) -> Self {
        let speakers = recordings.clone().into_iter().filter_map(|one| one.label("speaker").map(String::from));
        Finding { fault, paths: in_order(recordings.into_iter().map(Recording::id)), speakers: in_order(speakers) }
    }
}

fn in_order(names: impl Iterator<Item = String>) -> Vec<String> {
    Vec::from_iter(std::collections::BTreeSet::from_iter(names))
}

/// All that is listed under one name.
struct Name<'a> {
    clips: Vec<&'a Clip>,
    /// Absent if there is too little speech in the normal voice.
    person: Option<Person>,
}

impl Name<'_> {
    fn recordings(&self) -> impl Iterator<Item = &Recording> + Clone {
        self.clips.iter().map(|clip| &clip.recording)
    }

    fn takes(&self) -> &[unguise_corpus::Take] {
        self.person.as_ref().map_or(&[], |person| &person.takes)
    }
}

/// In an order set by their content.
fn names<'a>(clips: &'a [Clip], policy: &Policy) -> Vec<Name<'a>> {
    let name = |(_, own): (String, Vec<usize>)| {
        let clips = Vec::from_iter(own.into_iter().map(|index| &clips[index]));
        Name { person: Person::of_sex(None, &clips, policy, &mut Vec::new()), clips }
    };
    let mut names =
        Vec::from_iter(speakers(clips.iter().map(|clip| &clip.recording), speaker_of).into_iter().map(name));
    names.sort_by_key(|name| (name.takes().first().map(|take| take.key), name.clips[0].survey.content));
    names
}

/// What is to be checked by ear, in the order of its paths.
pub fn audit(recordings: &[Recording], system: &SystemChoice, context: &Context) -> Result<Vec<Finding>> {
    if recordings.len() > MAX_RECORDINGS {
        let count = recordings.len();
        let cause = format!("{count} recordings are more than the {MAX_RECORDINGS} that one audit takes");
        return Err(Error::Request(format!("{cause}\n  audit them in parts, such as one sex at a time")));
    }
    let system: &System = &system.open(recordings, context)?;
    system.check_kind(recordings)?;
    let policy = &Policy::default();
    let mut findings = Vec::new();
    let clips = files::readable(recordings, system, &mut findings, context)?;
    let clips = files::distinct(clips, &mut findings);
    let names = names(&clips, policy);
    findings.extend(files::too_short(&names, policy));
    findings.extend(voices::check(&names, system, policy, context)?);
    findings.extend(sexes::check(&names, context)?);
    findings.sort_by(|a, b| a.paths.cmp(&b.paths));
    Ok(findings)
}
