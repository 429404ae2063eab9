//! Tables as people save them: commas, semicolons or tabs, a title above the header, empty rows, any letter case.

use std::fmt::Display;
use std::path::Path;

use csv::StringRecord;

use crate::{Error, Result};

/// The header is looked for among this many first rows.
const HEADER_ROWS: usize = 30;

pub struct Table<'a> {
    path: &'a Path,
    text: &'a str,
    delimiter: u8,
    /// Records down to the header, inclusive.
    skipped: usize,
    /// In lower case.
    pub columns: Vec<String>,
}

pub struct Row<'a> {
    table: &'a Table<'a>,
    record: &'a StringRecord,
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes())
}

impl<'a> Table<'a> {
    /// The table in the `text` of a file, whose header is the first row that names one of the `wanted` columns.
    /// `None` if there is no such row.
    pub fn parse(path: &'a Path, text: &'a str, wanted: &[&str]) -> Option<Result<Self>> {
        let header = |delimiter: u8| {
            let rows = reader(text, delimiter).into_records().take(HEADER_ROWS).map_while(|record| record.ok());
            let mut named =
                rows.map(|record| record.iter().map(|cell| cell.trim().to_lowercase()).collect::<Vec<_>>()).enumerate();
            let (index, columns) =
                named.find(|(_, columns)| columns.iter().any(|column| wanted.contains(&column.as_str())))?;
            Some((delimiter, index + 1, columns))
        };
        // Of equally wide readings the last wins, so a single column is read with commas.
        let (delimiter, skipped, columns) =
            b"\t;,".iter().copied().filter_map(header).max_by_key(|found| found.2.len())?;
        if let Some((_, twice)) =
            columns.iter().enumerate().find(|(i, name)| !name.is_empty() && columns[..*i].contains(name))
        {
            return Some(Err(Error::input(path.display(), format!("has two columns named `{twice}`"))));
        }
        Some(Ok(Table { path, text, delimiter, skipped, columns }))
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.eq_ignore_ascii_case(name))
    }

    /// Calls `visit` with each row below the header that is not empty.
    pub fn for_each(&self, mut visit: impl FnMut(Row) -> Result<()>) -> Result<()> {
        let (mut reader, mut record, mut count) = (reader(self.text, self.delimiter), StringRecord::new(), 0);
        while reader.read_record(&mut record).map_err(|cause| Error::input(self.path.display(), cause))? {
            count += 1;
            if count <= self.skipped || record.iter().all(|cell| cell.trim().is_empty()) {
                continue;
            }
            let row = Row { table: self, record: &record };
            if record.iter().skip(self.columns.len()).any(|cell| !cell.trim().is_empty()) {
                return Err(
                    row.error("has more cells than the header\n  put quotes around a cell that holds the separator")
                );
            }
            visit(row)?;
        }
        Ok(())
    }
}

impl<'a> Row<'a> {
    /// The file and the row's line in it.
    pub fn place(&self) -> String {
        // The reader's position lies before any empty lines that it skipped.
        let position = self.record.position().expect("records come from a reader");
        let skipped = self.table.text[position.byte() as usize..].bytes().take_while(|byte| b"\r\n".contains(byte));
        format!(
            "{}, row {}",
            self.table.path.display(),
            position.line() as usize + skipped.filter(|&byte| byte == b'\n').count()
        )
    }

    pub fn error(&self, cause: impl Display) -> Error {
        Error::input(self.place(), cause)
    }

    pub fn cell(&self, column: usize) -> &'a str {
        self.record.get(column).unwrap_or_default().trim()
    }

    /// A cell that must not be empty.
    pub fn filled(&self, column: usize) -> Result<&'a str> {
        Some(self.cell(column))
            .filter(|cell| !cell.is_empty())
            .ok_or_else(|| self.error(format!("`{}` is empty", self.table.columns[column])))
    }

    /// A number other than NaN. A decimal comma counts only where commas do not separate the cells.
    pub fn number(&self, column: usize) -> Result<f64> {
        let cell = self.filled(column)?;
        let with_comma = || cell.replacen(',', ".", 1).parse().ok().filter(|_| self.table.delimiter != b',');
        let number = cell.parse::<f64>().ok().or_else(with_comma).filter(|number| !number.is_nan());
        number.ok_or_else(|| self.error(format!("`{}` is {cell:?}, which is not a number", self.table.columns[column])))
    }
}
