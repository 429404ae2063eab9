//! Delimited text, record by record.
//!
//! A list of millions of trials holds no quotation mark, and is cut at its separators twice as fast as `csv` reads it.

use std::ops::Range;

pub struct Record<'a> {
    text: &'a str,
    cells: &'a [Range<usize>],
    /// Where it starts, counted from 1.
    pub line: usize,
}

impl<'a> Record<'a> {
    #[inline]
    pub fn get(&self, column: usize) -> Option<&'a str> {
        self.cells.get(column).map(|cell| &self.text[cell.clone()])
    }

    /// Its cells from some `column` on.
    #[inline]
    pub fn from(&self, column: usize) -> impl Iterator<Item = &'a str> {
        (column..self.cells.len()).filter_map(|column| self.get(column))
    }
}

pub fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes())
}

fn quoted<E>(text: &str, delimiter: u8, mut visit: impl FnMut(&Record) -> Result<(), E>) -> Result<(), E> {
    let mut reader = reader(text, delimiter);
    let mut record = csv::StringRecord::new();
    let mut cells = Vec::new();
    while reader.read_record(&mut record).expect("text in memory has no fault, when rows may differ in length") {
        // The reader's position lies before any empty lines that it skipped.
        let position = record.position().expect("records come from a reader");
        let skipped = text.as_bytes()[position.byte() as usize..].iter().take_while(|byte| b"\r\n".contains(byte));
        let line = position.line() as usize + skipped.filter(|&&byte| byte == b'\n').count();
        cells.clear();
        cells.extend((0..record.len()).filter_map(|column| record.range(column)));
        visit(&Record { text: record.as_slice(), cells: &cells, line })?;
    }
    Ok(())
}

/// The top bit of each of a `word`'s bytes that is the `wanted` one.
#[inline]
fn matches(word: u64, wanted: u8) -> u64 {
    const LOW: u64 = u64::from_ne_bytes([0x7f; 8]);
    let differences = word ^ u64::from_ne_bytes([wanted; 8]);
    !(((differences & LOW) + LOW) | differences | LOW)
}

fn unquoted<E>(text: &str, delimiter: u8, mut visit: impl FnMut(&Record) -> Result<(), E>) -> Result<(), E> {
    let (words, rest) = text.as_bytes().as_chunks::<8>();
    // The last record ends here, whether or not the text ends it.
    let mut last = [0; 8];
    last[..rest.len()].copy_from_slice(rest);
    last[rest.len()] = b'\n';
    let mut cells = Vec::new();
    let mut start = 0;
    let mut line = 1;
    for index in 0..=words.len() {
        let bytes = words.get(index).unwrap_or(&last);
        let word = u64::from_le_bytes(*bytes);
        let mut ends = matches(word, delimiter) | matches(word, b'\n') | matches(word, b'\r');
        while ends != 0 {
            let place = ends.trailing_zeros() as usize / 8;
            ends &= ends - 1;
            cells.push(start..8 * index + place);
            start = 8 * index + place + 1;
            if bytes[place] != delimiter {
                if cells.len() > 1 || !cells[0].is_empty() {
                    visit(&Record { text, cells: &cells, line })?;
                }
                cells.clear();
                line += usize::from(bytes[place] == b'\n');
            }
        }
    }
    Ok(())
}

/// Calls `visit` with each record. An empty line is none.
pub fn for_each<E>(text: &str, delimiter: u8, visit: impl FnMut(&Record) -> Result<(), E>) -> Result<(), E> {
    let is_plain = memchr::memchr(b'"', text.as_bytes()).is_none() && !text.starts_with('\u{feff}');
    if is_plain { unquoted(text, delimiter, visit) } else { quoted(text, delimiter, visit) }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn text_without_quotes_is_cut_as_csv_cuts_it() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let pieces = ["a", "1.5", ",", ",", ";", "\n", "\r\n", "\r", " ", "é", "¬", "\u{8a}", "\0"];
        for length in (0..2_000).map(|case| case % 30) {
            let text: String = (0..length).map(|_| pieces[rng.random_range(0..pieces.len())]).collect();
            let [mut fast, mut plain] = [const { Vec::new() }; 2];
            let keep = |records: &mut Vec<_>, record: &Record| {
                records.push((record.line, Vec::from_iter(record.from(0).map(String::from))));
                Ok::<_, ()>(())
            };
            unquoted(&text, b',', |record| keep(&mut fast, record)).unwrap();
            quoted(&text, b',', |record| keep(&mut plain, record)).unwrap();
            assert_eq!(fast, plain, "{text:?}");
        }
    }
}
