//! The figures of any system's scores.

pub(crate) mod trials;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde::Serialize;
use unguise_evidence::curves::quantiles;
use unguise_evidence::metrics::Metrics;
use unguise_evidence::{Classes, Weighted};

use crate::output::{csv_bytes, text_cell, write_files};
use crate::{Error, Result};
use trials::Label;

/// The figures of one set of trials.
#[derive(Debug, Serialize)]
pub struct Figures {
    pub targets: usize,
    pub nontargets: usize,
    /// Absent for a group that has one kind of trial only.
    #[serde(flatten)]
    pub metrics: Option<Metrics>,
}

#[derive(Debug, Serialize)]
pub struct Evaluation {
    #[serde(flatten)]
    pub all: Figures,
    /// Trials that the system refused, each counted as an LR of 1.
    pub refused: usize,
    /// Trials labelled `spoof`, which are left out.
    pub spoofed: usize,
    pub groups: BTreeMap<String, Figures>,
    /// Quantiles of the log10 LRs.
    #[serde(skip)]
    tippett: Classes<Vec<f64>>,
}

/// What a key says of one trial.
struct Answer {
    label: Label,
    group: Option<String>,
    scored: bool,
}

fn pair_name(names: [&str; 2]) -> String {
    names.join("\n")
}

fn read_key(path: &Path, by: Option<&str>) -> Result<HashMap<String, Answer>> {
    let mut key = HashMap::new();
    trials::read(path, by, |trial| {
        let answer =
            Answer { label: trial.label.ok_or("has no `label`")?, group: trial.group.map(String::from), scored: false };
        key.insert(pair_name(trial.names), answer)
            .map_or(Ok(()), |_| Err(format!("the trial {:?} is listed twice", trial.names)))
    })?;
    Ok(key)
}

fn figures(scores: Classes<Vec<Weighted>>) -> Figures {
    Figures { targets: scores.same.len(), nontargets: scores.different.len(), metrics: Metrics::of(scores).ok() }
}

/// Labels come from the `key` if there is one. The column `by` may be in either file.
pub fn evaluate(path: &Path, key: Option<&Path>, by: Option<&str>) -> Result<Evaluation> {
    let mut answers = key.map(|key| read_key(key, by)).transpose()?;
    let (mut all, mut groups) =
        (Classes::<Vec<Weighted>>::default(), BTreeMap::<String, Classes<Vec<Weighted>>>::new());
    let (mut refused, mut spoofed) = (0, 0);
    trials::read(path, by, |trial| {
        let score = trial.score.ok_or("has no `score`, `llr` or `log10_lr`")?.into();
        let (label, group) = match &mut answers {
            Some(answers) => {
                let answer = answers
                    .get_mut(&pair_name(trial.names))
                    .ok_or_else(|| format!("the trial {:?} is not in the key", trial.names))?;
                if std::mem::replace(&mut answer.scored, true) {
                    return Err(format!("the trial {:?} is listed twice", trial.names));
                }
                (answer.label, answer.group.as_deref().or(trial.group))
            }
            None => (trial.label.ok_or("has no `label`\n  add that column, or give --key")?, trial.group),
        };
        if label == Label::Spoof {
            spoofed += 1;
            return Ok(());
        }
        refused += usize::from(trial.refused);
        all.of_mut(label == Label::Target).push(score);
        if let Some(by) = by {
            let group = group.ok_or_else(|| format!("there is no `{by}` column"))?;
            groups.entry(group.into()).or_default().of_mut(label == Label::Target).push(score);
        }
        Ok(())
    })?;
    if let Some(name) = answers.iter().flatten().filter(|(_, answer)| !answer.scored).map(|(name, _)| name).min() {
        return Err(Error::input(
            path.display(),
            format!("lacks trials that the key has, such as {}", name.replace('\n', " against ")),
        ));
    }
    all.check().map_err(|cause| Error::input(path.display(), cause))?;
    all.sort();
    let tippett = quantiles(&all).map(|values| values.iter().map(|value| value / std::f64::consts::LN_10).collect());
    let groups = groups.into_iter().map(|(name, scores)| (name, figures(scores))).collect();
    Ok(Evaluation { all: figures(all), refused, spoofed, groups, tippett })
}

impl Evaluation {
    /// The figures of all the trials, then of each group.
    pub fn rows(&self) -> impl Iterator<Item = (&str, &Figures)> {
        [("all", &self.all)].into_iter().chain(self.groups.iter().map(|(name, figures)| (name.as_str(), figures)))
    }

    /// Writes `metrics.csv` and `tippett.svg` into `folder`.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let rows = self.rows().map(|(name, figures)| {
            let [eer, cllr, min_cllr] =
                figures.metrics.map(|m| [m.eer, m.cllr, m.min_cllr].map(|x| x.to_string())).unwrap_or_default();
            [text_cell(name).into(), figures.targets.to_string(), figures.nontargets.to_string(), eer, cllr, min_cllr]
        });
        let table = csv_bytes(["group", "targets", "nontargets", "eer", "cllr", "min_cllr"], rows);
        let figure = unguise_report::tippett(&self.tippett, &[]).into_bytes();
        write_files([(folder.join("metrics.csv"), table), (folder.join("tippett.svg"), figure)])
    }
}
