//! Each speaker's speech, in pieces on disk from which examples are drawn.

use std::collections::BTreeMap;
use std::path::Path;

use unguise_audio::Signal;
use unguise_corpus::recording::speakers;
use unguise_corpus::{Context, Digest, Error, Recording, Result};
use unguise_engines::shards::Source;
use unguise_features::{STEPS_PER_S, Speech};

use crate::Recipe;
use crate::train::{Store, Writer};

/// The speech in a piece, and the least that is left over as one.
pub const PIECE_S: usize = 6;
const MIN_PIECE_S: usize = 2;
/// Of one speaker's session in one voice. More speakers teach more than more speech does.
const MAX_PIECES: usize = 10;
/// One speaker in six is held out, or as many as one in three where that would give under ten.
const HELD_OUT_EVERY: [usize; 2] = [3, 6];
const ENOUGH_HELD_OUT: usize = 10;
/// With changed voices, and without.
const MAX_HELD_OUT: [usize; 2] = [12, 48];
/// Fewer would leave under four to measure on.
const MIN_SPEAKERS: usize = 12;

/// The recordings of one speaker's session in one voice, in the order of their content.
#[derive(serde::Serialize)]
struct Sitting<'a> {
    is_changed: bool,
    keys: Vec<Digest>,
    #[serde(skip)]
    recordings: Vec<&'a Recording>,
}

/// One speaker's recordings. It serialises as all that training takes from them.
#[derive(serde::Serialize)]
pub struct Listed<'a> {
    sittings: Vec<Sitting<'a>>,
    sex: Option<String>,
}

/// The pieces are given by their numbers.
pub struct Speaker {
    pub sex: Option<String>,
    pub normal: Vec<usize>,
    pub changed: Vec<usize>,
}

pub struct Material {
    store: Store,
    rate_hz: u32,
    pub training: Vec<Speaker>,
    pub held_out: Vec<Speaker>,
}

fn check(recording: &Recording) -> Result<()> {
    if !recording.is_audio() {
        return Err(recording.error("is an embedding, and adaptation needs audio"));
    }
    let unnamed = "has no speaker, and the network learns from speakers\n  add a `speaker` column, or use one subfolder a speaker";
    recording.label("speaker").map(drop).ok_or_else(|| recording.error(unnamed))
}

/// The speakers, in an order that depends on their recordings' content alone.
pub fn list<'a>(recordings: &'a [Recording], context: &Context) -> Result<Vec<Listed<'a>>> {
    recordings.iter().try_for_each(check)?;
    let keys = context.map("reading", recordings, |recording| recording.key(context))?;
    let mut owners = BTreeMap::new();
    let mut listed = Vec::new();
    for (name, mut own) in speakers(recordings, Recording::id) {
        own.sort_by_key(|&index| keys[index]);
        own.dedup_by_key(|index| keys[*index]);
        let mut sittings = BTreeMap::new();
        for &index in &own {
            let recording = &recordings[index];
            if let Some(other) = owners.insert(keys[index], name.clone()) {
                return Err(
                    recording.error(format!("is also listed as the speech of {other}\n  remove one of the two"))
                );
            }
            let is_changed = !recording.is_normal();
            let voice = recording.declared("condition").filter(|_| is_changed);
            let empty = || Sitting { is_changed, keys: Vec::new(), recordings: Vec::new() };
            let sitting = sittings.entry((voice, recording.declared("session"))).or_insert_with(empty);
            sitting.keys.push(keys[index]);
            sitting.recordings.push(recording);
        }
        let mut sittings = Vec::from_iter(sittings.into_values());
        sittings.sort_by_key(|sitting| sitting.keys[0]);
        listed.push(Listed { sittings, sex: recordings[own[0]].declared("sex") });
    }
    listed.sort_by_cached_key(|speaker| Digest::of(&speaker.sittings));
    Ok(listed)
}

impl Sitting<'_> {
    /// A piece's class is 1 if the voice is changed.
    fn write(&self, recipe: &Recipe, writer: &mut Writer, context: &Context) -> Result<()> {
        let piece_steps = PIECE_S * STEPS_PER_S;
        let mut pieces = Vec::new();
        let mut rest: Option<Speech> = None;
        for recording in &self.recordings {
            if pieces.len() >= MAX_PIECES {
                break;
            }
            let reading = recording.stream(context, |signal| {
                let speech = recipe.detector.mark(signal.at_rate(recipe.front_end.rate_hz).into_owned());
                let speech = speech.excerpt(0..speech.net_steps());
                let speech = rest.take().into_iter().rfold(speech, |speech, rest| rest.join(speech));
                let whole = speech.net_steps() / piece_steps;
                pieces.extend((0..whole).map(|piece| speech.excerpt(piece * piece_steps..(piece + 1) * piece_steps)));
                rest = Some(speech.excerpt(whole * piece_steps..speech.net_steps()));
                Ok(pieces.len() < MAX_PIECES)
            })?;
            recording.note_repairs(&reading, context);
        }
        pieces.extend(rest.filter(|rest| rest.net_steps() >= MIN_PIECE_S * STEPS_PER_S));
        pieces.iter().take(MAX_PIECES).try_for_each(|piece| writer.push(self.is_changed.into(), &piece.signal.samples))
    }
}

/// Takes out the speakers to measure on: those with and those without changed voices in the same proportion.
fn hold_out(speakers: &mut Vec<Speaker>) -> Vec<Speaker> {
    let usable = speakers.iter().filter(|speaker| speaker.normal.len() > 1).count();
    let every = (usable / ENOUGH_HELD_OUT).clamp(HELD_OUT_EVERY[0], HELD_OUT_EVERY[1]);
    let mut seen = [0; 2];
    let is_held_out = |speaker: &mut Speaker| {
        let kind = usize::from(speaker.changed.is_empty());
        // It takes two pieces to compare a voice with itself.
        seen[kind] += usize::from(speaker.normal.len() > 1);
        speaker.normal.len() > 1 && seen[kind] % every == 0 && seen[kind] / every <= MAX_HELD_OUT[kind]
    };
    speakers.extract_if(.., is_held_out).collect()
}

impl Material {
    /// Writes into `folder` the pieces that are not there yet.
    pub fn prepare(listed: &[Listed], recipe: &Recipe, folder: &Path, context: &Context) -> Result<Self> {
        let missing = Vec::from_iter(Store::missing(folder, listed.len()));
        context.map("finding speech", &missing, |(speaker, part)| {
            let mut writer = Writer::new(part)?;
            listed[*speaker].sittings.iter().try_for_each(|sitting| sitting.write(recipe, &mut writer, context))?;
            writer.finish()
        })?;
        let store = Store::open(folder, listed.len())?;
        let classes = store.classes();
        let speaker = |(part, listed): (usize, &Listed)| {
            let (normal, changed) = store.indexes(part).partition(|&piece| classes[piece] == 0);
            Speaker { sex: listed.sex.clone(), normal, changed }
        };
        let mut training = Vec::from_iter(listed.iter().enumerate().map(speaker).filter(|one| !one.normal.is_empty()));
        let silent = listed.len() - training.len();
        if silent > 0 {
            context
                .monitor
                .note(&format!("{silent} speaker(s) have under {MIN_PIECE_S} s of normal speech, and are left out"));
        }
        let usable = training.iter().filter(|speaker| speaker.normal.len() > 1).count();
        if usable < MIN_SPEAKERS {
            return Err(Error::Request(format!(
                "{usable} speaker(s) have {} s of speech in their normal voice, and adaptation needs {MIN_SPEAKERS}\n  \
                 add speakers; a normal voice has no `condition`, or `normal` or `neutral`",
                PIECE_S + MIN_PIECE_S
            )));
        }
        let held_out = hold_out(&mut training);
        Ok(Material { store, rate_hz: recipe.front_end.rate_hz, training, held_out })
    }

    /// Some `pieces`, one after another.
    pub fn signal(&self, pieces: &[usize]) -> Result<Signal> {
        let mut signal = Signal { rate_hz: self.rate_hz, samples: Vec::new() };
        for &piece in pieces {
            signal.samples.extend(&*self.store.read(piece).map_err(unguise_engines::Error::from)?);
        }
        Ok(signal)
    }

    /// All those that are trained on.
    pub fn training_pieces(&self) -> Vec<usize> {
        self.training.iter().flat_map(|speaker| speaker.normal.iter().chain(&speaker.changed)).copied().collect()
    }
}

impl Speaker {
    /// The pieces that stand for the voice: the first two, but never the last of several.
    pub fn enrolled(&self) -> &[usize] {
        &self.normal[..(self.normal.len() - 1).clamp(1, 2)]
    }

    /// The same for one who is trained on, and so needs no piece left for a call.
    pub fn typical(&self) -> &[usize] {
        &self.normal[..self.normal.len().min(2)]
    }
}
