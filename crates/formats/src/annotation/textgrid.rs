//! Praat's TextGrids. The long, the short and the binary form hold the same values in the same order.

use std::fmt::Write;
use std::path::Path;

use super::{Tier, Turn};
use crate::{Error, Result};

pub const BINARY: &[u8] = b"ooBinaryFile";
const CUT_SHORT: &str = "the TextGrid is cut short or damaged";

/// Each gives `None` unless the next value is of its kind.
trait Values {
    fn time(&mut self) -> Option<f64>;
    fn count(&mut self) -> Option<u32>;
    fn exists(&mut self) -> Option<bool>;
    fn class(&mut self) -> Option<String>;
    fn text(&mut self) -> Option<String>;
}

fn tiers(values: &mut dyn Values) -> std::result::Result<Vec<Tier>, String> {
    let class = values.class().ok_or(CUT_SHORT)?;
    if class != "TextGrid" {
        return Err(format!("it is a Praat {class:?}, not a TextGrid"));
    }
    let mut head = || {
        values
            .time()
            .and(values.time())
            .and(values.exists())
            .and_then(|exists| if exists { values.count() } else { Some(0) })
    };
    let mut tiers = Vec::new();
    for _ in 0..head().ok_or(CUT_SHORT)? {
        let mut head = || Some((values.class()?, values.text()?, values.time()?, values.time()?, values.count()?));
        let (class, name, _, _, count) = head().ok_or(CUT_SHORT)?;
        let mut tier = Tier { name, turns: Vec::new() };
        for _ in 0..count {
            let start = values.time().ok_or(CUT_SHORT)?;
            let end = if class == "IntervalTier" { values.time().ok_or(CUT_SHORT)? } else { start };
            tier.push(start, end, &values.text().ok_or(CUT_SHORT)?)?;
        }
        tiers.push(tier);
    }
    Ok(tiers)
}

/// In the text forms a value is a number, a quoted text or a `<flag>` that stands alone. All else is comment.
struct Text<'a>(&'a str);

impl<'a> Text<'a> {
    fn word(&mut self) -> Option<&'a str> {
        loop {
            let rest = self.0.trim_start_matches(|c: char| c.is_whitespace() || c == '=');
            let first = rest.chars().next()?;
            let end = match first {
                '!' => rest.find('\n').unwrap_or(rest.len()),
                // A quote inside a text is doubled.
                '"' => {
                    let mut end = 0;
                    while rest[end..].starts_with('"') {
                        end += 2 + rest[end + 1..].find('"')?;
                    }
                    end
                }
                _ => rest.find(|c: char| c.is_whitespace() || c == '=').unwrap_or(rest.len()),
            };
            self.0 = &rest[end..];
            if first.is_ascii_digit() || "\"<+-.".contains(first) {
                return Some(&rest[..end]);
            }
        }
    }
}

impl Values for Text<'_> {
    fn time(&mut self) -> Option<f64> {
        self.word()?.parse().ok()
    }

    fn count(&mut self) -> Option<u32> {
        self.word()?.parse().ok()
    }

    fn exists(&mut self) -> Option<bool> {
        self.word().filter(|word| word.starts_with('<')).map(|word| word == "<exists>")
    }

    fn class(&mut self) -> Option<String> {
        self.text()
    }

    fn text(&mut self) -> Option<String> {
        Some(self.word()?.strip_prefix('"')?.strip_suffix('"')?.replace("\"\"", "\""))
    }
}

pub fn from_text(path: &Path, text: &str) -> Result<Vec<Tier>> {
    let mut values = Text(text);
    let _file_type = values.text();
    // A count that is too low would drop intervals without a word.
    let read = tiers(&mut values).and_then(|tiers| {
        values.word().map_or(Ok(tiers), |_| Err("more follows than the TextGrid's sizes declare".into()))
    });
    read.map_err(|cause| Error::at_line(path, text[..text.len() - values.0.len()].matches('\n').count() + 1, cause))
}

/// Numbers are big-endian, and texts follow their length.
struct Binary<'a>(&'a [u8]);

impl Binary<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    fn latin(&mut self, length: usize) -> Option<String> {
        Some(self.0.split_off(..length)?.iter().copied().map(char::from).collect())
    }
}

impl Values for Binary<'_> {
    fn time(&mut self) -> Option<f64> {
        self.take().map(f64::from_be_bytes)
    }

    fn count(&mut self) -> Option<u32> {
        self.take().map(u32::from_be_bytes)
    }

    fn exists(&mut self) -> Option<bool> {
        self.take().map(|[flag]| flag != 0)
    }

    fn class(&mut self) -> Option<String> {
        self.take().and_then(|[length]| self.latin(length.into()))
    }

    fn text(&mut self) -> Option<String> {
        match u16::from_be_bytes(self.take()?) {
            // This marks UTF-16, whose length counts characters.
            u16::MAX => {
                let length = u16::from_be_bytes(self.take()?).into();
                let characters = char::decode_utf16(std::iter::from_fn(|| self.take().map(u16::from_be_bytes)));
                characters
                    .take(length)
                    .map(|character| character.ok())
                    .collect::<Option<String>>()
                    .filter(|text| text.chars().count() == length)
            }
            length => self.latin(length.into()),
        }
    }
}

pub fn from_binary(path: &Path, bytes: &[u8]) -> Result<Vec<Tier>> {
    let mut values = Binary(&bytes[BINARY.len()..]);
    tiers(&mut values)
        .map_err(|cause| Error::new(format!("{}, byte {}", path.display(), bytes.len() - values.0.len()), cause))
}

/// A long TextGrid with one tier, `speaker`. A tier cannot hold overlaps, so their labels are joined by ` + `.
pub fn write_textgrid(turns: &[Turn], duration_s: f64) -> String {
    let mut edges: Vec<(f64, bool, usize)> = turns
        .iter()
        .enumerate()
        .flat_map(|(index, turn)| [(turn.start, true, index), (turn.end, false, index)])
        .collect();
    edges.sort_by(|a, b| a.0.total_cmp(&b.0));
    let end = edges.last().map_or(duration_s, |last| last.0.max(duration_s));
    let (mut open, mut start, mut count, mut intervals) = (Vec::<usize>::new(), 0.0, 0, String::new());
    for (time, opens, index) in edges.into_iter().chain([(end, false, 0)]) {
        if time > start {
            let labels: std::collections::BTreeSet<&str> =
                open.iter().map(|&index| turns[index].label.as_str()).collect();
            let text = Vec::from_iter(labels).join(" + ").replace('"', "\"\"");
            count += 1;
            let pad = " ".repeat(12);
            writeln!(
                intervals,
                "        intervals [{count}]:\n{pad}xmin = {start}\n{pad}xmax = {time}\n{pad}text = \"{text}\""
            )
            .expect("a string takes any text");
            start = time;
        }
        if opens { open.push(index) } else { open.retain(|&other| other != index) }
    }
    let pad = " ".repeat(8);
    format!(
        "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\nxmin = 0\nxmax = {end}\ntiers? <exists>\nsize = 1\nitem []:\n    item [1]:\n\
         {pad}class = \"IntervalTier\"\n{pad}name = \"speaker\"\n{pad}xmin = 0\n{pad}xmax = {end}\n{pad}intervals: size = {count}\n{intervals}"
    )
}
