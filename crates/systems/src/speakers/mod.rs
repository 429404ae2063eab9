//! Who speaks when: by the segmentation network and CAM++ if both are installed, and otherwise by the built-in engine.

pub(crate) mod cells;
mod neural;

use unguise_corpus::{Clip, Context, Error, Recording, Result};
use unguise_engines::voices::MAX_SPEAKERS;
use unguise_features::STEPS_PER_S;
use unguise_formats::annotation::Turn;

use crate::{builtin, installed};

/// The label of the time in which several people speak.
const OVERLAP: &str = "overlap";

/// Times are the file's own. Speakers are numbered as they first speak.
pub struct Diarisation {
    /// Each speaker's turns, which may overlap another's, ordered by their start.
    pub spoken: Vec<Turn>,
    /// The same as one tier, in which overlap has a label of its own.
    pub turns: Vec<Turn>,
    /// Where the part that was read ends.
    pub end_s: f64,
}

/// A turn, in the time of a recording's regions as they are joined.
pub(crate) struct Spoken {
    pub speaker: usize,
    pub start_s: f64,
    pub end_s: f64,
}

impl Spoken {
    /// From one step of speech to another.
    fn between(speaker: usize, first: usize, last: usize) -> Self {
        let [start_s, end_s] = [first + 1, last + 2].map(|step| step as f64 / STEPS_PER_S as f64);
        Spoken { speaker, start_s, end_s }
    }
}

/// Some turns, ordered by their start, in the file's own time and with the speakers' names.
fn named(spoken: Vec<Spoken>, recording: &Recording) -> Vec<Turn> {
    let regions = recording.regions();
    let mut order = Vec::new();
    let mut turns = Vec::new();
    for Spoken { speaker, start_s, end_s } in spoken {
        order.extend(Some(speaker).filter(|speaker| !order.contains(speaker)));
        let label = format!("speaker {}", 1 + order.iter().take_while(|&&earlier| earlier != speaker).count());
        let turn = |(start, end)| Turn { start, end, label: label.clone() };
        turns.extend(regions.locate(&[(start_s, end_s)]).into_iter().map(turn));
    }
    turns.sort_by(|a, b| a.start.total_cmp(&b.start));
    turns
}

/// The turns, ordered by their start, cut so that none overlaps another.
fn tier(spoken: &[Turn]) -> Vec<Turn> {
    let mut edges = Vec::from_iter(spoken.iter().flat_map(|turn| [turn.start, turn.end]));
    edges.sort_by(f64::total_cmp);
    edges.dedup();
    let mut coming = spoken.iter().peekable();
    let mut speaking = Vec::new();
    let mut tier: Vec<Turn> = Vec::new();
    for &[start, end] in edges.array_windows() {
        speaking.extend(std::iter::from_fn(|| coming.next_if(|turn| turn.start <= start)));
        speaking.retain(|turn| turn.end > start);
        let label = match speaking[..] {
            [] => continue,
            [one] => &one.label,
            _ => OVERLAP,
        };
        match tier.last_mut().filter(|last| last.end == start && last.label == label) {
            Some(last) => last.end = end,
            None => tier.push(Turn { start, end, label: label.into() }),
        }
    }
    tier
}

fn find_turns(recording: &Recording, count: Option<usize>, context: &Context) -> Result<Vec<Spoken>> {
    if installed::has_campplus(context)
        && let Some(network) = installed::segmentation::find(context)?
    {
        return neural::turns(
            recording,
            count,
            &network,
            &installed::find(Some(installed::CAMPPLUS), context)?,
            context,
        );
    }
    let system = builtin::system()?;
    let (listening, _) = cells::listen(recording, &system, |_| (), context)?;
    Ok(listening.turns(&listening.voices.speakers(count)?))
}

/// Finds as many speakers as clearly differ, unless their `count` is given. Music, crowds and repeats get no turn.
pub fn diarise(recording: &Recording, count: Option<usize>, context: &Context) -> Result<Diarisation> {
    if count.is_some_and(|count| !(1..=MAX_SPEAKERS).contains(&count)) {
        return Err(Error::Request(format!("the count of speakers must be from 1 to {MAX_SPEAKERS}")));
    }
    let clip = Clip::of(recording, &builtin::system()?.detector, context)?;
    clip.exclusion_notes().iter().for_each(|note| context.monitor.note(note));
    let duration_s = clip.survey.source.reading.duration_s;
    let end_s = recording.regions().locate(&[(0.0, duration_s)]).last().map_or(duration_s, |last| last.1);
    let spoken = match clip.kept(None) {
        Some(kept) => named(find_turns(&kept, count, context)?, &kept),
        None => Vec::new(),
    };
    Ok(Diarisation { turns: tier(&spoken), spoken, end_s })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tier_gives_overlap_a_label_of_its_own() {
        let turn = |(start, end, label): (f64, f64, &str)| Turn { start, end, label: label.into() };
        let spoken = [(0.0, 5.0, "a"), (1.0, 2.0, "b"), (1.5, 3.0, "c"), (4.0, 6.0, "b"), (7.0, 8.0, "b")];
        let want = [
            (0.0, 1.0, "a"),
            (1.0, 3.0, OVERLAP),
            (3.0, 4.0, "a"),
            (4.0, 5.0, OVERLAP),
            (5.0, 6.0, "b"),
            (7.0, 8.0, "b"),
        ];
        assert_eq!(tier(&spoken.map(turn)), want.map(turn));
    }
}
