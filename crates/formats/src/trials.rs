//! Lists of trials: tables with a header, NIST's among them, and the bare lists of Kaldi, VoxCeleb and ASVspoof.
//!
//! A list may have hundreds of millions of rows, so it is read in parts of whole lines, several at a time.

use std::f64::consts::LN_10;
use std::io::Read;
use std::path::Path;

use rayon::prelude::*;

use crate::table::{Table, is_workbook, unguarded};
use crate::text::{not_text, read_bytes};
use crate::{Error, Result};

const PART_BYTES: usize = 2 << 20;
/// Each score column, and what turns it into natural logs.
const SCORES: [(&str, f64); 3] = [("log10_lr", LN_10), ("llr", 1.0), ("score", 1.0)];
const LABELS: [&str; 2] = ["label", "targettype"];
const NAMES: [[&str; 2]; 4] =
    [["enrol", "test"], ["enroll", "test"], ["questioned", "suspect"], ["modelid", "segmentid"]];
const HEADER: [&str; 8] = ["log10_lr", "llr", "score", "label", "targettype", "enrol", "enroll", "modelid"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Label {
    Target,
    Nontarget,
    /// A synthetic or replayed voice, which is neither.
    Spoof,
}

impl Label {
    fn parse(text: &str) -> Option<Self> {
        let kinds = [
            (&["nontarget", "0", "non-target", "false", "imp", "impostor"][..], Label::Nontarget),
            (&["target", "1", "true", "tgt", "genuine"], Label::Target),
            (&["spoof"], Label::Spoof),
        ];
        kinds.into_iter().find(|kind| kind.0.iter().any(|name| text.eq_ignore_ascii_case(name))).map(|kind| kind.1)
    }
}

/// One row.
#[derive(Default)]
pub struct Listed<'a> {
    /// The enrolled speaker and the test recording, or whatever two other columns come first. Empty if none do.
    pub names: [&'a str; 2],
    /// The enrolled speaker or the suspect.
    pub speaker: &'a str,
    /// NIST's channel of the test recording, if it is given.
    pub side: &'a str,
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
pub type Visit = std::result::Result<(), String>;

/// What is wanted of a list.
#[derive(Clone, Copy, Default)]
pub struct Reading<'a> {
    /// Scores rather than labels, which decides what the number in `1 a.wav b.wav` is.
    pub scored: bool,
    /// A column whose cell goes with each row.
    pub by: Option<&'a str>,
}

/// VoxCeleb enrols a recording, whose path starts with its speaker.
fn speaker_of(enrolled: &str) -> &str {
    enrolled.get(..7).filter(|start| start.starts_with("id") && enrolled[7..].starts_with('/')).unwrap_or(enrolled)
}

fn read_table(table: &Table, by: Option<&str>, mut visit: impl FnMut(Listed) -> Visit) -> Result<()> {
    let score = SCORES.iter().find_map(|&(name, unit)| Some((table.column(&[name])?, unit)));
    let [label, refusal, side, group] =
        [&LABELS[..], &["refusal"], &["side"], by.as_slice()].map(|names| table.column(names));
    let named = NAMES.iter().find_map(|[a, b]| Some([table.column(&[a])?, table.column(&[b])?]));
    let leading =
        table.columns.len() > 2 && [score.map(|score| score.0), label].iter().flatten().all(|&column| column > 1);
    let names = named.or(leading.then_some([0, 1]));
    let speaker = table.column(&["suspect", "speaker"]).or(names.map(|names| names[0]));
    table.for_each(|row| {
        let refused = refusal.is_some_and(|column| !row.cell(column).is_empty());
        let score = score
            .map(|(column, unit)| if refused { Ok(0.0) } else { row.number(column).map(|score| score * unit) })
            .transpose()?;
        let read_label = |column| {
            Label::parse(row.cell(column))
                .ok_or_else(|| row.error(format!("`label` is {:?}, not target or nontarget", row.cell(column))))
        };
        let listed = Listed {
            names: names.map_or([""; 2], |names| names.map(|column| unguarded(row.cell(column)))),
            speaker: speaker.map_or("", |column| speaker_of(unguarded(row.cell(column)))),
            side: side.map_or("", |column| row.cell(column)),
            score,
            refused,
            label: label.map(read_label).transpose()?,
            group: group.map(|column| row.cell(column)),
        };
        visit(listed).map_err(|cause| row.error(cause))
    })
}

/// A bare list's number of fields, and the places of its first name, its score and its label.
#[derive(Clone, Copy)]
struct Bare(usize, Option<usize>, Option<usize>, Option<usize>);

fn split(line: &str) -> ([&str; 5], usize) {
    let (mut fields, mut count) = ([""; 5], 0);
    line.split_ascii_whitespace().zip(&mut fields).for_each(|(text, field)| (*field, count) = (text, count + 1));
    (fields, count)
}

impl Bare {
    /// Only the first row decides, so that a name such as `1` is never taken for a label further down.
    fn of(text: &str, scored: bool) -> Self {
        let (fields, count) = split(text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default());
        let is_number = |place: usize| fields[place].parse::<f64>().is_ok();
        let is_word = |place: usize| Label::parse(fields[place]).is_some() && !is_number(place);
        match count {
            2 if is_number(0) && (is_word(1) || scored) => Bare(2, None, Some(0), Some(1)),
            2 => Bare(2, Some(0), None, None),
            3 if is_word(1) => Bare(3, None, Some(2), Some(1)),
            3 if is_word(2) => Bare(3, Some(0), None, Some(2)),
            3 if is_number(2) && scored => Bare(3, Some(0), Some(2), None),
            3 if scored => Bare(3, Some(1), Some(0), None),
            3 if Label::parse(fields[0]).is_none() => Bare(3, Some(0), None, Some(2)),
            3 => Bare(3, Some(1), None, Some(0)),
            4 if is_word(2) => Bare(4, Some(0), Some(3), Some(2)),
            _ => Bare(4, Some(0), Some(2), Some(3)),
        }
    }

    fn read(self, path: &Path, part: &Part, mut visit: impl FnMut(Listed) -> Visit) -> Result<()> {
        let Bare(width, names, score, label) = self;
        for (index, line) in part.text.lines().enumerate() {
            let (error, (fields, count)) =
                (|cause: String| Error::at_line(path, part.lines_before + index + 1, cause), split(line));
            if count == 0 {
                continue;
            } else if count != width {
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
                names: names.map_or([""; 2], |first| [fields[first], fields[first + 1]]),
                speaker: names.map_or("", |first| speaker_of(fields[first])),
                score: score.map(|place| read_score(fields[place])).transpose()?,
                label: label.map(|place| read_label(fields[place])).transpose()?,
                ..Default::default()
            };
            visit(listed).map_err(error)?;
        }
        Ok(())
    }
}

/// Whole lines of a file.
struct Part {
    text: String,
    lines_before: usize,
}

fn count(bytes: &[u8], wanted: u8) -> usize {
    bytes.chunks(255).map(|run| usize::from(run.iter().map(|&byte| u8::from(byte == wanted)).sum::<u8>())).sum()
}

fn parts(path: &Path, source: impl Read) -> impl Iterator<Item = Result<Part>> {
    let mut source = encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    let (mut rest, mut lines) = (Vec::new(), 0);
    let mut next = move || {
        let mut bytes = Vec::with_capacity(rest.len() + PART_BYTES);
        bytes.append(&mut rest);
        let read = (&mut source)
            .take(PART_BYTES as u64)
            .read_to_end(&mut bytes)
            .map_err(|cause| Error::new(path.display(), cause))?;
        if read == PART_BYTES {
            // A line break inside quotes ends no row.
            let mut quoted = count(&bytes, b'"') % 2 == 1;
            let end = bytes.iter().rposition(|&byte| {
                quoted ^= byte == b'"';
                byte == b'\n' && !quoted
            });
            let endless = || Error::at_line(path, lines + 1, "starts a row or a quotation that does not end");
            rest = bytes.split_off(end.ok_or_else(endless)? + 1);
        }
        let lines_before = lines;
        lines += count(&bytes, b'\n');
        let line = |bad: std::string::FromUtf8Error| {
            lines_before + 1 + count(&bad.as_bytes()[..bad.utf8_error().valid_up_to()], b'\n')
        };
        let text = String::from_utf8(bytes).map_err(|bad| not_text(path, line(bad)))?;
        Ok((!text.is_empty()).then_some(Part { text, lines_before }))
    };
    std::iter::from_fn(move || next().transpose())
}

/// Gathers each part's rows into a `T` with `visit`, and hands those to `take` in the file's order.
/// `path` only names the `source` in errors.
pub fn read_from<T: Default + Send>(
    path: &Path,
    source: impl Read + Send,
    reading: Reading,
    visit: impl Fn(&mut T, Listed) -> Visit + Sync,
    mut take: impl FnMut(T),
) -> Result<()> {
    let mut parts = parts(path, source);
    let Some(first) = parts.next().transpose()? else { return Ok(()) };
    let (table, bare) =
        (Table::parse(path, first.text.as_str().into(), &HEADER)?, Bare::of(&first.text, reading.scored));
    let gather = |part: &Part| {
        let mut rows = T::default();
        let visit = |listed: Listed| visit(&mut rows, listed);
        match &table {
            Some(table) if part.lines_before == 0 => read_table(table, reading.by, visit),
            Some(table) => read_table(&table.continued(&part.text, part.lines_before), reading.by, visit),
            None => bare.read(path, part, visit),
        }
        .map(|()| rows)
    };
    take(gather(&first)?);
    let mut next_wave = || parts.by_ref().take(4 * rayon::current_num_threads()).collect::<Result<Vec<Part>>>();
    let mut wave = next_wave()?;
    while !wave.is_empty() {
        let (next, gathered) =
            rayon::join(&mut next_wave, || wave.par_iter().with_max_len(1).map(gather).collect::<Vec<_>>());
        gathered.into_iter().try_for_each(|rows| rows.map(&mut take))?;
        wave = next?;
    }
    Ok(())
}

/// As [`read_from`], for a file, which may also be a workbook.
pub fn read<T: Default + Send>(
    path: &Path,
    reading: Reading,
    visit: impl Fn(&mut T, Listed) -> Visit + Sync,
    mut take: impl FnMut(T),
) -> Result<()> {
    let (unreadable, mut start) = (|cause| Error::new(path.display(), cause), Vec::new());
    let mut file = std::fs::File::open(path).map_err(unreadable)?;
    (&mut file).take(4).read_to_end(&mut start).map_err(unreadable)?;
    if !is_workbook(&start) {
        return read_from(path, start.chain(file), reading, visit, take);
    }
    let table = Table::open(path, &read_bytes(path)?, &HEADER)?
        .ok_or_else(|| Error::new(path.display(), "has no header with `enrol,test,score`"))?;
    let mut rows = T::default();
    read_table(&table, reading.by, |listed| visit(&mut rows, listed)).map(|()| take(rows))
}
