//! One side of a comparison: a questioned recording, or all the recordings of one suspect.

use unguise_corpus::{Clip, Result, Take, takes, without_copies};
use unguise_report::{Exhibit, Phrase, Refusal};

use crate::Policy;
use crate::sides::Role;

#[derive(Clone)]
pub struct Side {
    pub role: Role,
    pub name: String,
    /// All that was given, and what findings state of each.
    pub clips: Vec<Clip>,
    pub exhibits: Vec<Exhibit>,
    /// The speech that is compared, with each utterance once.
    pub takes: Vec<Take>,
    /// What was left out, and why.
    pub notes: Vec<Phrase>,
    /// The examiner has found that each recording holds one speaker.
    pub one_speaker: bool,
    /// What the conclusion must say of it.
    pub cautions: Vec<Phrase>,
    pub refusal: Option<Refusal>,
}

impl Side {
    /// One that has not been checked yet.
    pub fn new(role: Role, name: &str, clips: Vec<Clip>, policy: &Policy) -> Result<Self> {
        let (distinct, copies) = without_copies(clips.clone(), |_| String::new())?;
        let (takes, scraps) = takes(&Vec::from_iter(&distinct), &policy.joining());
        let exhibits = clips.iter().map(Clip::exhibit).collect();
        let notes = [copies, scraps].concat();
        Ok(Side {
            role,
            name: name.into(),
            clips,
            exhibits,
            takes,
            notes,
            one_speaker: false,
            cautions: Vec::new(),
            refusal: None,
        })
    }

    /// The clips that its takes are made of.
    pub fn used_clips(&self) -> impl Iterator<Item = &Clip> + Clone {
        self.takes.iter().flat_map(|take| &take.clips)
    }

    /// What its recordings declare in a column.
    pub fn declared<'a>(&'a self, column: &'a str) -> impl Iterator<Item = String> + 'a {
        self.clips.iter().filter_map(move |clip| clip.recording.declared(column))
    }
}
