//! The three files that a comparison leaves.

use std::path::Path;

use unguise_report::{Findings, Outcome};

use crate::Result;
use crate::output::{csv_bytes, text_cell, write_files};

const COLUMNS: [&str; 12] = [
    "questioned",
    "suspect",
    "log10_lr",
    "log10_lr_unbounded",
    "disguise",
    "refusal",
    "log10_lr_low",
    "log10_lr_high",
    "verbal",
    "channel",
    "start",
    "end",
];

fn table(findings: &Findings) -> Vec<u8> {
    let rows = findings.comparisons.iter().map(|comparison| {
        let exhibit = &findings.questioned[comparison.questioned];
        let (ratios, refusal, verbal) = match &comparison.outcome {
            Outcome::Weighed { evidence, verbal, .. } => {
                let ratios =
                    [evidence.log10_lr, evidence.log10_lr_unbounded, evidence.interval[0], evidence.interval[1]];
                (ratios.map(|ratio| format!("{:.6}", ratio.log10())), String::new(), verbal.as_str())
            }
            Outcome::Refused { refusal } => (Default::default(), refusal.to_string(), ""),
        };
        let ([lr, unbounded, low, high], text) = (ratios, |text: &str| text_cell(text).into_owned());
        let [channel, start, end] =
            [exhibit.channel as f64, exhibit.start_s, exhibit.start_s + exhibit.duration_s].map(|x| x.to_string());
        let suspect = text(&findings.suspects[comparison.suspect].name);
        [
            text(&exhibit.name),
            suspect,
            lr,
            unbounded,
            "none".into(),
            text(&refusal),
            low,
            high,
            text(verbal),
            channel,
            start,
            end,
        ]
    });
    csv_bytes(COLUMNS, rows)
}

/// Writes `report.html`, `findings.json` and `lrs.csv` into `folder`.
pub fn write(findings: &Findings, folder: &Path) -> Result<()> {
    let json = || serde_json::to_vec_pretty(findings).expect("keys are strings");
    let (report, (json, table)) = rayon::join(|| unguise_report::render(findings), || (json(), table(findings)));
    write_files(
        [("findings.json", json), ("lrs.csv", table), ("report.html", report.into_bytes())]
            .map(|(name, bytes)| (folder.join(name), bytes)),
    )
}
