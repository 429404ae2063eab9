//! Tables as people save them: workbooks, or text with commas, semicolons or tabs; a title above the header, empty
//! rows, any letter case.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;

use csv::StringRecord;

use crate::records::{self, Record, reader};
use crate::text::decode;
use crate::workbook::{is_workbook, sheets};
use crate::{Error, Result};

/// The header is looked for among this many first rows.
const HEADER_ROWS: usize = 30;
pub(crate) const MAX_COLUMNS: usize = 1_024;

#[derive(Clone)]
pub struct Table<'a> {
    path: &'a Path,
    text: Cow<'a, str>,
    delimiter: u8,
    /// Records down to the header, inclusive.
    skipped: usize,
    /// Lines of the file before `text`.
    lines_before: usize,
    /// In lower case.
    pub columns: Vec<String>,
}

pub struct Row<'a> {
    table: &'a Table<'a>,
    record: &'a Record<'a>,
}

/// `str::trim`, which is slow enough to matter over millions of cells that need none.
#[inline]
fn trimmed(cell: &str) -> &str {
    let is_bare =
        [cell.as_bytes().first(), cell.as_bytes().last()].iter().flatten().all(|byte| byte.is_ascii_graphic());
    if is_bare { cell } else { cell.trim() }
}

impl<'a> Table<'a> {
    /// The table in a file, whose header is the first row that names one of the `wanted` columns.
    /// `None` if there is no such row.
    pub fn open(path: &'a Path, bytes: &[u8], wanted: &[&str]) -> Result<Option<Self>> {
        if !is_workbook(bytes) {
            return Self::parse(path, decode(path, bytes)?.into(), wanted);
        }
        let unreadable = |cause| Error::new(path.display(), format!("is not a readable workbook: {cause}"));
        let mut found = Vec::new();
        for sheet in sheets(bytes).map_err(unreadable)? {
            found.extend(Self::parse(path, sheet.text.into(), wanted)?.map(|table| (sheet.name, table)));
        }
        if let [(first, _), (second, _), ..] = &found[..] {
            let cause = format!("has a table in the sheets {first:?} and {second:?}\n  keep one of them");
            return Err(Error::new(path.display(), cause));
        }
        Ok(found.pop().map(|found| found.1))
    }

    pub(crate) fn parse(path: &'a Path, text: Cow<'a, str>, wanted: &[&str]) -> Result<Option<Self>> {
        let header = |delimiter: u8| {
            let rows = reader(&text, delimiter).into_records().take(HEADER_ROWS).map_while(|record| record.ok());
            let lower = |record: StringRecord| record.iter().map(|cell| cell.trim().to_lowercase()).collect::<Vec<_>>();
            let is_header = |columns: &[String]| columns.iter().any(|column| wanted.contains(&column.as_str()));
            let (index, columns) = rows.map(lower).enumerate().find(|(_, columns)| is_header(columns))?;
            Some((delimiter, index + 1, columns))
        };
        // Of equally wide readings the last wins, so a single column is read with commas.
        let widest = b"\t;,".iter().copied().filter_map(header).max_by_key(|found| found.2.len());
        let Some((delimiter, skipped, mut columns)) = widest else { return Ok(None) };
        if columns.iter().skip(MAX_COLUMNS).any(|name| !name.is_empty()) {
            return Err(Error::new(path.display(), format!("has more than the {MAX_COLUMNS} columns that are read")));
        }
        columns.truncate(MAX_COLUMNS);
        if let Some((_, twice)) =
            columns.iter().enumerate().find(|(i, name)| !name.is_empty() && columns[..*i].contains(name))
        {
            return Err(Error::new(path.display(), format!("has two columns named `{twice}`")));
        }
        Ok(Some(Table { path, text, delimiter, skipped, lines_before: 0, columns }))
    }

    /// A later part of the same table.
    pub(crate) fn continued(&self, text: &'a str, lines_before: usize) -> Self {
        Table { text: text.into(), skipped: 0, lines_before, columns: self.columns.clone(), ..*self }
    }

    /// The first of the `names` that is a column.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.columns.iter().position(|column| *column == name.to_lowercase()))
    }

    /// A cell of the first row below the header.
    pub(crate) fn first(&self, column: usize) -> Option<String> {
        let record = reader(&self.text, self.delimiter).into_records().nth(self.skipped)?.ok()?;
        record.get(column).map(|cell| cell.trim().to_owned())
    }

    /// Calls `visit` with each row below the header that is not empty.
    pub fn for_each(&self, mut visit: impl FnMut(Row) -> Result<()>) -> Result<()> {
        let mut count = 0;
        records::for_each(&self.text, self.delimiter, |record| {
            count += 1;
            let is_empty_from = |column: usize| record.from(column).all(|cell| trimmed(cell).is_empty());
            if count <= self.skipped || is_empty_from(0) {
                return Ok(());
            }
            let row = Row { table: self, record };
            if !is_empty_from(self.columns.len()) {
                return Err(
                    row.error("has more cells than the header\n  put quotes around a cell that holds the separator")
                );
            }
            visit(row)
        })
    }
}

impl<'a> Row<'a> {
    /// The file and the row's line in it.
    pub fn place(&self) -> String {
        format!("{}, row {}", self.table.path.display(), self.table.lines_before + self.record.line)
    }

    #[cold]
    pub fn error(&self, cause: impl Display) -> Error {
        Error::new(self.place(), cause)
    }

    #[inline]
    pub fn cell(&self, column: usize) -> &'a str {
        trimmed(self.record.get(column).unwrap_or_default())
    }

    /// A cell that must not be empty.
    #[inline]
    pub fn filled(&self, column: usize) -> Result<&'a str> {
        Some(self.cell(column)).filter(|cell| !cell.is_empty()).ok_or_else(|| self.unusable(column, "text"))
    }

    /// A cell is empty, or else not of the `kind` wanted.
    #[cold]
    fn unusable(&self, column: usize, kind: &str) -> Error {
        let name = &self.table.columns[column];
        match self.cell(column) {
            "" => self.error(format!("`{name}` is empty")),
            cell => self.error(format!("`{name}` is {cell:?}, which is not {kind}")),
        }
    }

    /// A decimal comma counts only where commas do not separate the cells.
    #[inline]
    fn parse(&self, text: &str) -> Option<f64> {
        let commas = usize::from(self.table.delimiter != b',');
        let as_typed = || text.replacen(',', ".", commas).replacen('−', "-", 1).parse().ok();
        text.parse::<f64>().ok().or_else(as_typed).filter(|number| !number.is_nan())
    }

    /// A number other than NaN.
    #[inline]
    pub fn number(&self, column: usize) -> Result<f64> {
        self.parse(self.cell(column)).ok_or_else(|| self.unusable(column, "a number"))
    }

    /// A time, as seconds, `h:mm:ss` or `m:ss.s`.
    pub fn seconds(&self, column: usize) -> Result<f64> {
        let cell = self.filled(column)?;
        let name = &self.table.columns[column];
        let parts: Option<Vec<f64>> =
            cell.split(':').map(|part| self.parse(part).filter(|x| x.is_finite() && *x >= 0.0)).collect();
        match parts.as_deref() {
            Some(&[seconds]) => Ok(seconds),
            Some([_, _]) if !cell.contains(['.', ',']) => {
                Err(self
                    .error(format!("`{name}` is {cell:?}, which may be minutes or hours\n  write seconds, or h:mm:ss")))
            }
            Some(parts) if parts.len() <= 3 && parts[1..].iter().all(|part| *part < 60.0) => {
                Ok(parts.iter().fold(0.0, |total, part| 60.0 * total + part))
            }
            _ => Err(self.unusable(column, "a time in seconds")),
        }
    }
}

/// A CSV cell that a spreadsheet shows as text and never runs as a formula.
pub fn text_cell(text: &str) -> Cow<'_, str> {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}").into() } else { text.into() }
}

/// The text that [`text_cell`] was given.
#[inline]
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| text.starts_with(['=', '+', '-', '@'])).unwrap_or(cell)
}

/// A whole CSV file. Cells that hold users' text must have passed [`text_cell`].
pub fn csv_bytes<R: IntoIterator<Item: AsRef<[u8]>>>(
    columns: impl IntoIterator<Item: AsRef<[u8]>>,
    rows: impl IntoIterator<Item = R>,
) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let written =
        writer.write_record(columns).and_then(|()| rows.into_iter().try_for_each(|row| writer.write_record(row)));
    written.ok().and_then(|()| writer.into_inner().ok()).expect("memory takes every row")
}

/// Users' text as it stands in a CSV file, for writers of millions of rows.
pub fn quoted_cell(text: &str) -> Cow<'_, str> {
    let cell = text_cell(text);
    if cell.contains([',', '"', '\n', '\r']) { format!("\"{}\"", cell.replace('"', "\"\"")).into() } else { cell }
}
