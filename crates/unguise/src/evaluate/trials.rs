//! Lists of trials: tables with a header, or the bare space-separated lists of Kaldi, VoxCeleb and ASVspoof.

use std::f64::consts::LN_10;
use std::path::Path;

use crate::table::Table;
use crate::text::read_text;
use crate::{Error, Result};

/// Each score column, and what turns it into natural logs.
const SCORE_COLUMNS: [(&str, f64); 3] = [("log10_lr", LN_10), ("llr", 1.0), ("score", 1.0)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Label {
    Target,
    Nontarget,
    /// A synthetic or replayed voice, which is neither.
    Spoof,
}

impl Label {
    fn parse(text: &str) -> Option<Self> {
        let is = |names: &[&str]| names.iter().any(|name| text.eq_ignore_ascii_case(name));
        let kinds = [
            (&["target", "1", "true"][..], Label::Target),
            (&["nontarget", "non-target", "0", "false"], Label::Nontarget),
            (&["spoof"], Label::Spoof),
        ];
        kinds.into_iter().find(|kind| is(kind.0)).map(|kind| kind.1)
    }
}

/// One row.
#[derive(Default)]
pub struct Listed<'a> {
    /// The enrolled speaker and the test recording, or whatever the first two columns hold.
    pub names: [&'a str; 2],
    /// In natural logs. A refusal counts as 0.
    pub score: Option<f64>,
    pub refused: bool,
    pub label: Option<Label>,
    /// The cell of the column that results are split by.
    pub group: Option<&'a str>,
}

impl Listed<'_> {
    pub fn same(&self) -> Option<bool> {
        self.label.filter(|&label| label != Label::Spoof).map(|label| label == Label::Target)
    }
}

/// A visitor's objection to a row, to which the reader adds the place.
type Visit = std::result::Result<(), String>;

fn read_table(table: &Table, by: Option<&str>, mut visit: impl FnMut(Listed) -> Visit) -> Result<()> {
    let score = SCORE_COLUMNS.iter().find_map(|&(name, unit)| Some((table.column(name)?, unit)));
    let (label, refusal, group) = (table.column("label"), table.column("refusal"), by.and_then(|by| table.column(by)));
    let named = |[a, b]: [&str; 2]| Some([table.column(a)?, table.column(b)?]);
    let names = named(["enrol", "test"]).or(named(["questioned", "suspect"])).unwrap_or([0, 1]);
    table.for_each(|row| {
        let refused = refusal.is_some_and(|column| !row.cell(column).is_empty());
        let score = score
            .map(|(column, unit)| if refused { Ok(0.0) } else { row.number(column).map(|score| score * unit) })
            .transpose()?;
        let read_label = |column| {
            Label::parse(row.cell(column))
                .ok_or_else(|| row.error(format!("`label` is {:?}, not target or nontarget", row.cell(column))))
        };
        let (label, group) = (label.map(read_label).transpose()?, group.map(|column| row.cell(column)));
        visit(Listed { names: names.map(|column| row.cell(column)), score, refused, label, group })
            .map_err(|cause| row.error(cause))
    })
}

fn read_bare(path: &Path, text: &str, mut visit: impl FnMut(Listed) -> Visit) -> Result<()> {
    // Only the first row decides the layout, so that a name such as `1` is never taken for a label further down.
    let mut layout = None;
    for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let error = |cause: String| Error::input(format!("{}, line {}", path.display(), index + 1), cause);
        let (mut fields, mut count) = ([""; 5], 0);
        line.split_ascii_whitespace().zip(&mut fields).for_each(|(text, field)| (*field, count) = (text, count + 1));
        let is_number = |place: usize| fields[place].parse::<f64>().is_ok();
        let is_word = |place: usize| Label::parse(fields[place]).is_some() && !is_number(place);
        // The places of the first name, the score and the label.
        let (width, names, score, label) = *layout.get_or_insert_with(|| match count {
            2 if is_word(1) && is_number(0) => (2, None, Some(0), Some(1)),
            2 => (2, Some(0), None, None),
            3 if is_word(1) => (3, None, Some(2), Some(1)),
            3 if is_word(2) => (3, Some(0), None, Some(2)),
            3 if is_number(2) => (3, Some(0), Some(2), None),
            3 => (3, Some(1), None, Some(0)),
            4 if is_word(2) => (4, Some(0), Some(3), Some(2)),
            _ => (4, Some(0), Some(2), Some(3)),
        });
        if count != width {
            return Err(error(
                "is neither a row of a list like its first line, nor under a header with `enrol,test,score`".into(),
            ));
        }
        let read_score = |text: &str| {
            text.parse()
                .ok()
                .filter(|score: &f64| !score.is_nan())
                .ok_or_else(|| error(format!("{text:?} is not a number")))
        };
        let read_label =
            |text: &str| Label::parse(text).ok_or_else(|| error(format!("{text:?} is not target or nontarget")));
        let listed = Listed {
            names: names.map_or([""; 2], |first: usize| [fields[first], fields[first + 1]]),
            score: score.map(|place: usize| read_score(fields[place])).transpose()?,
            label: label.map(|place: usize| read_label(fields[place])).transpose()?,
            ..Default::default()
        };
        visit(listed).map_err(error)?;
    }
    Ok(())
}

/// Calls `visit` with each trial in the file, with its cell in the column `by` if there is one.
pub fn read(path: &Path, by: Option<&str>, visit: impl FnMut(Listed) -> Visit) -> Result<()> {
    let text = read_text(path)?;
    match Table::parse(path, &text, &["log10_lr", "llr", "score", "label", "enrol"]) {
        Some(table) => read_table(&table?, by, visit),
        None => read_bare(path, &text, visit),
    }
}
