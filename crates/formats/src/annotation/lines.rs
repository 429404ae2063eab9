//! Annotations with one turn a line and no header: Audacity's labels and NIST's RTTM.

use std::collections::BTreeMap;
use std::path::Path;

use super::Tier;
use crate::{Error, Result};

/// Audacity writes a decimal comma in some languages.
fn seconds(text: &str) -> std::result::Result<f64, String> {
    text.trim().replacen(',', ".", 1).parse().map_err(|_| format!("{text:?} is not a time in seconds"))
}

fn audacity(line: &str, tier: &mut Tier) -> std::result::Result<(), String> {
    match line.splitn(3, '\t').collect::<Vec<_>>()[..] {
        // A label's frequency range, or a label with no text.
        ["\\", ..] | [_, _] => Ok(()),
        [start, end, label] => tier.push(seconds(start)?, seconds(end)?, label),
        _ => Err("is not a start, an end and a label with tabs between".into()),
    }
}

fn rttm(line: &str, tiers: &mut BTreeMap<String, Tier>) -> std::result::Result<(), String> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["SPEAKER", file, _channel, start, duration, _, _, label, ..] => {
            let (start, tier) = (seconds(start)?, tiers.entry(file.into()).or_default());
            // The sum's rounding error must not make neighbouring turns overlap.
            tier.push(start, ((start + seconds(duration)?) * 1e9).round() / 1e9, label)
        }
        ["SPEAKER", ..] => Err("has fewer than the eight fields of an RTTM turn".into()),
        _ => Ok(()),
    }
}

/// `None` if the text is neither.
pub fn parse(path: &Path, text: &str) -> Result<Option<Vec<Tier>>> {
    let mut lines =
        text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty() && !line.starts_with(";;")).peekable();
    let first = lines.peek().map_or("", |first| first.1);
    let is_rttm = matches!(first.split_whitespace().collect::<Vec<_>>()[..], ["SPEAKER" | "SPKR-INFO", _, channel, ..] if channel.parse::<u8>().is_ok());
    if !is_rttm && first.split('\t').take(2).filter(|field| seconds(field).is_ok()).count() < 2 {
        return Ok(None);
    }
    let mut tiers = BTreeMap::new();
    for (index, line) in lines {
        let read =
            if is_rttm { rttm(line, &mut tiers) } else { audacity(line, tiers.entry(String::new()).or_default()) };
        read.map_err(|cause| Error::at_line(path, index + 1, cause))?;
    }
    Ok(Some(tiers.into_iter().map(|(name, tier)| Tier { name, ..tier }).collect()))
}
