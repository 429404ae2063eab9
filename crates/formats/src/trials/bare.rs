//! Lists with no header, whose fields stand between spaces: those of Kaldi, VoxCeleb, SpeechBrain, WeSpeaker and ASVspoof.

use std::path::Path;

use super::{Label, Listed, Part, Visit, speaker_of};
use crate::{Error, Result};

/// A column of scores has a number other than 0 and 1 among this many rows.
const SETTLING_ROWS: usize = 20;

/// A list's number of fields, and the places of its names, its score and its label.
#[derive(Default)]
pub struct Layout {
    width: usize,
    names: [Option<usize>; 2],
    score: Option<usize>,
    label: Option<usize>,
    /// Whether its labels tell real speech from spoofs, and not one speaker from another.
    countermeasure: bool,
}

fn is_row(line: &str) -> bool {
    !line.trim_ascii_start().is_empty() && !line.starts_with("# ")
}

fn is_number(field: &str) -> bool {
    field.parse::<f64>().is_ok()
}

fn is_bonafide(field: &str) -> bool {
    field.eq_ignore_ascii_case("bonafide")
}

/// Whether a field is a label that cannot be a score.
fn is_word(field: &str) -> bool {
    Label::parse(field).is_some() && !is_number(field)
}

impl Layout {
    /// The first row decides, so that a name such as `1` is never taken for a label further down.
    /// Later rows only settle what it leaves open.
    pub fn of(text: &str, scored: bool) -> Self {
        let column = |place: usize| {
            text.lines().filter(|line| is_row(line)).filter_map(move |line| line.split_ascii_whitespace().nth(place))
        };
        let fields =
            Vec::from_iter(text.lines().find(|line| is_row(line)).unwrap_or_default().split_ascii_whitespace());
        let width = fields.len();
        let last = |is_kind: fn(&str) -> bool| (2..width).rfind(|&place| is_kind(fields[place]));
        // ASVspoof gives a trial's source, which may be `bonafide`, before its label.
        let word = last(is_word).or(last(is_bonafide));
        let number = (2..width).find(|&place| is_number(fields[place]));
        let are_labels = |place: usize| column(place).take(SETTLING_ROWS).all(|field| Label::parse(field).is_some());
        let pair = |first: usize| [Some(first), Some(first + 1)];
        let (names, score, label) = match fields[..] {
            [first, second] if is_number(first) && (is_word(second) || scored) => ([None; 2], Some(0), Some(1)),
            [first, second] if is_word(first) && is_number(second) => ([None; 2], Some(1), Some(0)),
            [_, second] if is_number(second) && scored => ([None, Some(0)], Some(1), None),
            [_, _] => (pair(0), None, None),
            [_, second, _] if is_word(second) || is_bonafide(second) => ([None; 2], Some(2), Some(1)),
            [_, _, _] if word.is_some() => (pair(0), None, word),
            [_, _, _] if number.is_some() && scored => (pair(0), number, None),
            [_, _, _] if scored => (pair(1), Some(0), None),
            [first, _, _] if Label::parse(first).is_none() => (pair(0), None, Some(2)),
            [_, _, _] => (pair(1), None, Some(0)),
            _ if word.is_some() => (pair(0), number, word),
            // SpeechBrain puts its 0 or 1 before the score.
            [_, _, _, _] if !are_labels(3) && are_labels(2) => (pair(0), Some(3), Some(2)),
            _ => (pair(0), Some(2), Some(3)),
        };
        let is_telling = |field: &&str| !field.eq_ignore_ascii_case("spoof");
        let countermeasure = label.is_some_and(|label| column(label).find(is_telling).is_some_and(is_bonafide));
        // Such a trial is one recording. It comes first where the score comes last, and after its speaker otherwise.
        let recording = if score == Some(width.saturating_sub(1)) { 0 } else { 1 };
        let names = if countermeasure { [None, Some(recording)] } else { names };
        Layout { width: if width < 2 { 4 } else { width }, names, score, label, countermeasure }
    }

    fn row<'a>(&self, fields: &[&'a str]) -> std::result::Result<Listed<'a>, String> {
        if fields.len() != self.width {
            return Err(
                "is neither a row of a list like its first line, nor under a header with `enrol,test,score`".into()
            );
        }
        let score = |place: usize| {
            let score = fields[place].parse().ok().filter(|score: &f64| !score.is_nan());
            score.ok_or_else(|| format!("{:?} is not a number", fields[place]))
        };
        let names = self.names.map(|place| place.map_or("", |place| fields[place]));
        let is_free = |place: &usize| !self.names.contains(&Some(*place)) && self.score != Some(*place);
        let source = self.label.and_then(|label| label.checked_sub(1)).filter(is_free);
        Ok(Listed {
            names,
            attack: source.map_or("", |place| fields[place]),
            speaker: speaker_of(names[0]),
            score: self.score.map(score).transpose()?,
            label: self.label.map(|place| Label::read(fields[place], self.countermeasure)).transpose()?,
            ..Default::default()
        })
    }

    pub(super) fn read(&self, path: &Path, part: &Part, mut visit: impl FnMut(Listed) -> Visit) -> Result<()> {
        let mut fields = Vec::new();
        for (index, line) in part.text.lines().enumerate().filter(|(_, line)| is_row(line)) {
            fields.clear();
            fields.extend(line.split_ascii_whitespace());
            let visited = self.row(&fields).and_then(&mut visit);
            visited.map_err(|cause| Error::at_line(path, part.lines_before + index + 1, cause))?;
        }
        Ok(())
    }
}
