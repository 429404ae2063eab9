//! The files of a validation document.

use std::path::Path;

use unguise_corpus::output::{drafts, publish};
use unguise_corpus::{Context, Result};
use unguise_evidence::validation::Summary;
use unguise_formats::table::{csv_bytes, text_cell};
use unguise_report::{TrialSet, ValidationDocument};

const COLUMNS: [&str; 17] = [
    "condition",
    "questioned",
    "known",
    "trials",
    "by",
    "group",
    "speakers",
    "cllr",
    "cllr_low",
    "cllr_high",
    "min_cllr",
    "eer",
    "same_below_1",
    "same_at_most_tenth",
    "different_above_1",
    "different_at_least_10",
    "different_at_least_100",
];

fn figures(Summary { metrics, cllr_interval, .. }: &Summary) -> [String; 10] {
    [
        metrics.cllr,
        cllr_interval[0],
        cllr_interval[1],
        metrics.min_cllr,
        metrics.eer,
        metrics.same_below_1,
        metrics.same_at_most_tenth,
        metrics.different_above_1,
        metrics.different_at_least_10,
        metrics.different_at_least_100,
    ]
    .map(|figure| format!("{figure:.6}"))
}

/// A row for all of a `set` of trials in the condition with this `number`, and one for each of its groups.
fn rows(number: usize, name: &str, set: &TrialSet) -> Vec<Vec<String>> {
    let row = |column: &str, group: &str, speakers: usize, summary: Option<&Summary>| {
        let texts = [&set.questioned.condition, &set.known.condition, name, column, group];
        let texts = texts.map(|text| text_cell(text).into_owned());
        [&[number.to_string()][..], &texts, &[speakers.to_string()], &summary.map(figures).unwrap_or_default()].concat()
    };
    let groups = set.groups.iter().map(|group| row(group.column, &group.name, group.speakers, group.summary.as_ref()));
    [row("", "all", set.speakers, Some(&set.summary))].into_iter().chain(groups).collect()
}

/// Writes `report.html`, `validation.json` and `figures.csv` into `folder`.
pub fn write_validation(document: &ValidationDocument, folder: &Path, context: &Context) -> Result<()> {
    let table = document.conditions.iter().zip(1..).flat_map(|(condition, number)| {
        condition.sets().zip(["cross-validation", "test"]).flat_map(move |(set, name)| rows(number, name, set))
    });
    let files = [
        ("validation.json", serde_json::to_vec_pretty(document).expect("keys are strings")),
        ("figures.csv", csv_bytes(COLUMNS, table)),
        ("report.html", document.html().into_bytes()),
    ];
    publish(drafts(files.map(|(name, bytes)| (folder.join(name), bytes)))?, Vec::new(), context)
}
