//! Lists of trials: tables with a header, NIST's among them, and the toolkits' bare lists.
//!
//! A list may have hundreds of millions of rows, so it is read in parts of whole lines, several at a time.

mod bare;

use std::f64::consts::LN_10;
use std::io::Read;
use std::path::Path;

use rayon::prelude::*;

use crate::table::{Table, unguarded};
use crate::text::{encoding, not_text, read_bytes};
use crate::workbook::is_workbook;
use crate::{Error, Result};
use bare::Layout;

const PART_BYTES: usize = 2 << 20;
/// Each score column, and what turns it into natural logs.
const SCORES: [(&str, f64); 6] =
    [("log10_lr", LN_10), ("llr", 1.0), ("score", 1.0), ("asv-score", 1.0), ("sasv-score", 1.0), ("cm-score", 1.0)];
const LABELS: [&str; 4] = ["label", "targettype", "asv-label", COUNTERMEASURE_LABEL];
const COUNTERMEASURE_LABEL: &str = "cm-label";
const NAMES: [[&str; 2]; 5] =
    [["enrol", "test"], ["enroll", "test"], ["questioned", "suspect"], ["modelid", "segmentid"], ["spk", "filename"]];

/// The columns of which any one marks a header.
fn header() -> Vec<&'static str> {
    SCORES.iter().map(|score| score.0).chain(LABELS).chain(["enrol", "enroll", "modelid"]).collect()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Label {
    Target,
    Nontarget,
    /// A synthetic or replayed voice, which is neither.
    Spoof,
}

impl Label {
    #[inline]
    fn parse(text: &str) -> Option<Self> {
        if text == "nontarget" {
            return Some(Label::Nontarget);
        }
        let kinds = [
            (&["nontarget", "0", "non-target", "false", "imp", "impostor"][..], Label::Nontarget),
            (&["target", "1", "true", "tgt", "genuine"], Label::Target),
            (&["spoof"], Label::Spoof),
        ];
        kinds.into_iter().find(|kind| kind.0.iter().any(|name| text.eq_ignore_ascii_case(name))).map(|kind| kind.1)
    }

    /// In the list of a spoofing `countermeasure`, real speech is the target and a spoof is the nontarget.
    #[inline]
    fn read(text: &str, countermeasure: bool) -> std::result::Result<Self, String> {
        match countermeasure {
            false => Self::parse(text).ok_or_else(|| format!("{text:?} is not target or nontarget")),
            true if text.eq_ignore_ascii_case("bonafide") => Ok(Label::Target),
            true if text.eq_ignore_ascii_case("spoof") => Ok(Label::Nontarget),
            true => Err(format!("{text:?} is not bonafide or spoof")),
        }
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
    /// What made a spoof, if the list says.
    pub attack: &'a str,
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
#[inline]
fn speaker_of(enrolled: &str) -> &str {
    enrolled.get(..7).filter(|start| start.starts_with("id") && enrolled[7..].starts_with('/')).unwrap_or(enrolled)
}

/// Where a table holds each thing.
struct Columns {
    names: [Option<usize>; 2],
    speaker: Option<usize>,
    score: Option<(usize, f64)>,
    label: Option<usize>,
    countermeasure: bool,
    refusal: Option<usize>,
    side: Option<usize>,
    group: Option<usize>,
    attack: Option<usize>,
}

impl Columns {
    fn of(table: &Table, by: Option<&str>) -> Self {
        let scores = Vec::from_iter(SCORES.iter().filter_map(|&(name, unit)| Some((table.column(&[name])?, unit))));
        // ASVspoof 5 has a dash for each score that a system does not give.
        let given = scores.iter().find(|score| table.first(score.0).as_deref() != Some("-"));
        let score = given.or(scores.first()).copied();
        let label = table.column(&LABELS);
        let named = NAMES.iter().find_map(|[a, b]| Some([table.column(&[a])?, table.column(&[b])?]));
        let leading =
            table.columns.len() > 2 && [score.map(|score| score.0), label].iter().flatten().all(|&column| column > 1);
        let is_asvspoof = table.column(&["cm-score", COUNTERMEASURE_LABEL]).is_some();
        let names = match named {
            Some(named) => named.map(Some),
            None if leading && !is_asvspoof => [Some(0), Some(1)],
            None => [None, table.column(&["filename"])],
        };
        Columns {
            names,
            speaker: table.column(&["suspect", "speaker"]).or(names[0]),
            score,
            label,
            countermeasure: label == table.column(&[COUNTERMEASURE_LABEL]),
            refusal: table.column(&["refusal"]),
            side: table.column(&["side"]),
            group: table.column(by.as_slice()),
            attack: table.column(&["attack", "generator"]),
        }
    }

    fn read(&self, table: &Table, mut visit: impl FnMut(Listed) -> Visit) -> Result<()> {
        table.for_each(|row| {
            let text = |column: Option<usize>| column.map_or("", |column| row.cell(column));
            let refused = !text(self.refusal).is_empty();
            let score = |(column, unit): (usize, f64)| if refused { Ok(0.0) } else { Ok(row.number(column)? * unit) };
            let label = |column| {
                Label::read(row.cell(column), self.countermeasure)
                    .map_err(|cause| row.error(format!("the label {cause}")))
            };
            let listed = Listed {
                names: self.names.map(|column| unguarded(text(column))),
                speaker: speaker_of(unguarded(text(self.speaker))),
                side: text(self.side),
                score: self.score.map(score).transpose()?,
                refused,
                label: self.label.map(label).transpose()?,
                group: self.group.map(|column| row.cell(column)),
                attack: text(self.attack),
            };
            visit(listed).map_err(|cause| row.error(cause))
        })
    }
}

/// Whole lines of a file.
struct Part {
    text: String,
    lines_before: usize,
}

fn count(bytes: &[u8], wanted: u8) -> usize {
    memchr::memchr_iter(wanted, bytes).count()
}

fn parts(path: &Path, mut source: impl Read) -> Result<impl Iterator<Item = Result<Part>>> {
    let mut start = Vec::new();
    (&mut source).take(PART_BYTES as u64).read_to_end(&mut start).map_err(|cause| Error::new(path.display(), cause))?;
    // UTF-8 passes as it is, and is checked below, where the line is known.
    let code_page = Some(encoding(&start, start.len() < PART_BYTES)).filter(|found| *found != encoding_rs::UTF_8);
    let mut source = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .encoding(code_page)
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(std::io::Cursor::new(start).chain(source));
    let mut rest = Vec::new();
    let mut lines = 0;
    let mut next = move || {
        let mut bytes = Vec::with_capacity(rest.len() + PART_BYTES);
        bytes.append(&mut rest);
        let read = (&mut source)
            .take(PART_BYTES as u64)
            .read_to_end(&mut bytes)
            .map_err(|cause| Error::new(path.display(), cause))?;
        // Excel on a Mac ends lines with a carriage return alone.
        if !bytes.contains(&b'\n') {
            bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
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
    Ok(std::iter::from_fn(move || next().transpose()))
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
    let mut parts = parts(path, source)?;
    let Some(first) = parts.next().transpose()? else { return Ok(()) };
    let table = Table::parse(path, first.text.as_str().into(), &header())?;
    let table = table.map(|table| (Columns::of(&table, reading.by), table));
    let layout = if table.is_none() { Layout::of(&first.text, reading.scored) } else { Layout::default() };
    let gather = |part: &Part| {
        let mut rows = T::default();
        let visit = |listed: Listed| visit(&mut rows, listed);
        match &table {
            Some((columns, table)) if part.lines_before == 0 => columns.read(table, visit),
            Some((columns, table)) => columns.read(&table.continued(&part.text, part.lines_before), visit),
            None => layout.read(path, part, visit),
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
    let unreadable = |cause| Error::new(path.display(), cause);
    let mut start = Vec::new();
    let mut file = std::fs::File::open(path).map_err(unreadable)?;
    (&mut file).take(4).read_to_end(&mut start).map_err(unreadable)?;
    if !is_workbook(&start) {
        return read_from(path, start.chain(file), reading, visit, take);
    }
    let table = Table::open(path, &read_bytes(path)?, &header())?
        .ok_or_else(|| Error::new(path.display(), "has no header with `enrol,test,score`"))?;
    let mut rows = T::default();
    Columns::of(&table, reading.by).read(&table, |listed| visit(&mut rows, listed)).map(|()| take(rows))
}
