//! Who speaks when: Praat TextGrids, Audacity labels, RTTM and spreadsheets. The content decides which.

mod lines;
mod textgrid;

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::table::{Table, is_workbook, unguarded};
use crate::text::{composed, decode, folded, read_bytes};
use crate::{Error, Result};
pub use textgrid::write_textgrid;

const START: [&str; 7] = ["start", "begin", "onset", "tmin", "start (s)", "start_s", "start time"];
const END: [&str; 7] = ["end", "stop", "offset", "tmax", "end (s)", "end_s", "end time"];
const LABEL: [&str; 4] = ["label", "speaker", "text", "name"];

/// One labelled stretch, in seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Turn {
    pub start: f64,
    pub end: f64,
    pub label: String,
}

/// A TextGrid's tier, an RTTM file's recording, or all of another annotation. It holds no empty labels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tier {
    pub name: String,
    pub turns: Vec<Turn>,
}

#[derive(Debug)]
pub struct Annotation<'a> {
    path: &'a Path,
    pub tiers: Vec<Tier>,
}

impl Tier {
    /// Turns that come from no file, with the same checks.
    pub fn of(turns: &[Turn]) -> std::result::Result<Self, String> {
        let mut tier = Tier::default();
        turns.iter().try_for_each(|turn| tier.push(turn.start, turn.end, &turn.label)).map(|()| tier)
    }

    /// Adds a turn, unless it is a point or has no label.
    fn push(&mut self, start: f64, end: f64, label: &str) -> std::result::Result<(), String> {
        if label.trim().is_empty() || start == end {
            return Ok(());
        }
        if !(0.0 <= start && start < end && end.is_finite()) {
            return Err(format!(
                "{:?} runs from {start} s to {end} s, which is no stretch of a recording",
                label.trim()
            ));
        }
        self.turns.push(Turn { start, end, label: composed(label.trim()) });
        Ok(())
    }
}

fn from_table(path: &Path, table: &Table) -> Result<Tier> {
    let find = |names: &[&str]| {
        table.column(names).ok_or_else(|| Error::new(path.display(), format!("has no `{}` column", names[0])))
    };
    let ([start, end, label], mut tier) = ([find(&START)?, find(&END)?, find(&LABEL)?], Tier::default());
    table.for_each(|row| {
        tier.push(row.seconds(start)?, row.seconds(end)?, unguarded(row.cell(label))).map_err(|cause| row.error(cause))
    })?;
    Ok(tier)
}

/// A few names, for a message.
fn some(names: impl Iterator<Item = impl AsRef<str>>) -> String {
    let names: BTreeSet<String> =
        names.map(|name| format!("{:?}", name.as_ref().chars().take(40).collect::<String>())).collect();
    let more = if names.len() > 12 { ", …" } else { "" };
    names.into_iter().take(12).collect::<Vec<_>>().join(", ") + more
}

/// The time that some turns cover, in order, with overlapping and touching ones joined.
pub fn covered<'a>(turns: impl Iterator<Item = &'a Turn>) -> Vec<(f64, f64)> {
    let mut spans: Vec<(f64, f64)> = turns.map(|turn| (turn.start, turn.end)).collect();
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    spans.dedup_by(|next, last| (next.0 <= last.1).then(|| last.1 = last.1.max(next.1)).is_some());
    spans
}

/// The time in which `label` speaks and no other label does.
pub fn alone(turns: &[Turn], label: &str) -> Vec<(f64, f64)> {
    let label = folded(label);
    let (own, others): (Vec<&Turn>, Vec<&Turn>) = turns.iter().partition(|turn| folded(&turn.label) == label);
    let (others, mut spans) = (covered(others.into_iter()), Vec::new());
    for (mut start, end) in covered(own.into_iter()) {
        for other in others[others.partition_point(|other| other.1 <= start)..].iter().take_while(|other| other.0 < end)
        {
            spans.push((start, other.0));
            start = other.1;
        }
        spans.push((start, end));
    }
    spans.retain(|span| span.1 - span.0 > 1e-6);
    spans
}

impl<'a> Annotation<'a> {
    pub fn of(path: &'a Path, tier: Tier) -> Self {
        Annotation { path, tiers: vec![tier] }
    }

    pub fn read(path: &'a Path) -> Result<Self> {
        Self::parse(path, &read_bytes(path)?)
    }

    /// `path` only names the file in errors.
    pub fn parse(path: &'a Path, bytes: &[u8]) -> Result<Self> {
        let text = if bytes.starts_with(textgrid::BINARY) || is_workbook(bytes) {
            String::new()
        } else {
            decode(path, bytes)?
        };
        let tiers = if bytes.starts_with(textgrid::BINARY) {
            textgrid::from_binary(path, bytes)?
        } else if text.trim_start().starts_with("File type") {
            textgrid::from_text(path, &text)?
        } else if let Some(tiers) = lines::parse(path, &text)? {
            tiers
        } else {
            let cause = "is no TextGrid, Audacity labels, RTTM, or table with `start`, `end` and `label` columns";
            vec![from_table(
                path,
                &Table::open(path, bytes, &START)?.ok_or_else(|| Error::new(path.display(), cause))?,
            )?]
        };
        Ok(Annotation { path, tiers })
    }

    /// The one tier that is meant: that with the `name`, or else with the `label`, or else the speakers'.
    pub fn tier(&self, name: Option<&str>, label: Option<&str>) -> Result<&Tier> {
        let fail = |cause: String| Err(Error::new(self.path.display(), cause));
        let mut tiers: Vec<&Tier> = self.tiers.iter().filter(|tier| !tier.turns.is_empty()).collect();
        if tiers.is_empty() {
            return fail("labels no stretch of time".into());
        }
        if let Some(name) = name {
            tiers.retain(|tier| folded(&tier.name) == folded(name));
            if tiers.is_empty() {
                return fail(format!(
                    "has no tier {name:?} with labels; it has {}",
                    some(self.tiers.iter().map(|tier| &tier.name))
                ));
            }
        }
        if let Some(label) = label {
            let (wanted, first) = (folded(label), tiers.clone());
            tiers.retain(|tier| tier.turns.iter().any(|turn| folded(&turn.label) == wanted));
            if tiers.is_empty() {
                return fail(format!(
                    "has no label {label:?}; it has {}",
                    some(first.iter().flat_map(|tier| &tier.turns).map(|turn| &turn.label))
                ));
            }
        }
        let speakers: Vec<&Tier> = tiers
            .iter()
            .copied()
            .filter(|tier| ["speaker", "speakers"].contains(&folded(&tier.name).as_str()))
            .collect();
        match (&tiers[..], &speakers[..]) {
            ([only], _) | (_, [only]) => Ok(only),
            _ => fail(format!(
                "has several tiers that could be meant: {}\n  name one as `tier`",
                some(tiers.iter().map(|tier| &tier.name))
            )),
        }
    }

    /// The time in which `label` speaks alone. With no label, the tier must have only one.
    pub fn select(&self, tier: Option<&str>, label: Option<&str>) -> Result<Vec<(f64, f64)>> {
        let turns = &self.tier(tier, label)?.turns;
        let first = &turns[0].label;
        if label.is_none() && turns.iter().any(|turn| folded(&turn.label) != folded(first)) {
            let cause = format!("has the labels {}\n  name one as `label`", some(turns.iter().map(|turn| &turn.label)));
            return Err(Error::new(self.path.display(), cause));
        }
        let label = label.unwrap_or(first);
        Some(alone(turns, label))
            .filter(|spans| !spans.is_empty())
            .ok_or_else(|| Error::new(self.path.display(), format!("never has {label:?} speak alone")))
    }
}
