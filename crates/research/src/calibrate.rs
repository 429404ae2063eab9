//! Fits a calibration, or a fusion of several systems, to any labelled scores, and applies it to others.

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use unguise_corpus::output::Draft;
use unguise_corpus::{Error, Result, format};
use unguise_evidence::calibration::{Kind, Model};
use unguise_evidence::metrics;
use unguise_evidence::{Classes, LogLr};
use unguise_formats::table::quoted_cell;
use unguise_formats::text::read_text;
use unguise_formats::trials::{self, Label, Listed, Reading, Visit};

use crate::evaluate::{Trials, check_prior};

/// The version of a saved calibration. Every earlier version must stay readable.
const FORMAT: u32 = 1;
const FOLDS: usize = 10;
/// A thread turns so many rows into text at once.
const WRITTEN_ROWS: usize = 4_096;

#[derive(Debug, Serialize, Deserialize)]
pub struct Calibrator {
    pub format: u32,
    pub model: Model,
    /// Of the trials that it was fitted on, which is optimistic, and of each under a fit without its speaker.
    pub cllr: Option<f64>,
    pub cross_validated_cllr: Option<f64>,
}

/// Trials to fit on.
#[derive(Default)]
pub struct Labelled {
    /// One column for each system.
    pub scores: Vec<Vec<f64>>,
    pub same: Vec<bool>,
    /// Each trial's speaker.
    pub owners: Vec<u32>,
}

/// The trials of the `first` system, and the scores of it and of each other for them. A refusal by any is one by all.
fn aligned(mut first: Trials, others: &[PathBuf]) -> Result<(Trials, Vec<Vec<f64>>)> {
    let mut scores = vec![first.scores.clone()];
    for path in others {
        let other = Trials::read(path, true, false, None)?;
        let rows = first.rows_in(&other, &path.display().to_string())?;
        first.refused.extend((0..rows.len()).filter(|&row| other.refused.binary_search(&(rows[row] as usize)).is_ok()));
        scores.push(rows.iter().map(|&row| other.scores[row as usize]).collect());
    }
    first.refused.sort_unstable();
    Ok((first, scores))
}

/// Memory that is used again is much faster than new memory.
fn refill<T: Copy + Default>(some: &mut Vec<T>, all: &[T], keep: impl Fn(usize) -> bool) {
    some.resize(all.len(), T::default());
    let mut count = 0;
    // Every row is written, so that no branch has to be guessed.
    for (row, &value) in all.iter().enumerate() {
        some[count] = value;
        count += usize::from(keep(row));
    }
    some.truncate(count);
}

impl Labelled {
    /// One file for each system. Refused and spoofed trials are left out.
    pub fn read(paths: &[PathBuf], key: Option<&Path>) -> Result<Self> {
        let (trials, scores) = aligned(Trials::labelled(&paths[0], key, None)?, &paths[1..])?;
        let all = Labelled {
            scores,
            same: trials.labels.iter().map(|&label| label == Label::Target).collect(),
            owners: (0..trials.labels.len()).map(|row| trials.owner(row)).collect(),
        };
        let mut kept = Vec::from_iter(trials.labels.iter().map(|&label| label != Label::Spoof));
        trials.refused.iter().for_each(|&row| kept[row] = false);
        if !kept.contains(&false) {
            return Ok(all);
        }
        let mut some = Labelled::default();
        some.refill(&all, |row| kept[row]);
        refill(&mut some.owners, &all.owners, |row| kept[row]);
        Ok(some)
    }

    /// Takes the scores and the labels of the trials of `all` that pass `keep`.
    fn refill(&mut self, all: &Labelled, keep: impl Fn(usize) -> bool + Copy + Send + Sync) {
        self.scores.resize(all.scores.len(), Vec::new());
        rayon::join(
            || self.scores.par_iter_mut().zip(&all.scores).for_each(|(some, all)| refill(some, all, keep)),
            || refill(&mut self.same, &all.same, keep),
        );
    }

    pub fn model(&self, method: Kind, prior: f64) -> unguise_evidence::Result<Model> {
        Model::fit(&self.scores, &self.same, method, prior)
    }

    /// Each trial's ratio from a model fitted without its speaker's tenth of the speakers, if there are enough.
    pub fn cross_validated(&self, method: Kind, prior: f64) -> Option<Vec<LogLr>> {
        let runs = || self.owners.chunk_by(|a, b| a == b);
        let mut speakers = Vec::from_iter(runs().map(|run| run[0]));
        speakers.sort_unstable();
        speakers.dedup();
        let fold_of = foldhash::HashMap::from_iter(speakers.iter().zip((0..FOLDS as u8).cycle()));
        let mut folds = Vec::with_capacity(self.owners.len());
        runs().for_each(|run| folds.resize(folds.len() + run.len(), fold_of[&run[0]]));
        let mut others = Labelled::default();
        let without = |fold: usize| {
            others.refill(self, |row| usize::from(folds[row]) != fold);
            others.model(method, prior).ok()
        };
        let models = (0..FOLDS.min(speakers.len())).map(without).collect::<Option<Vec<Model>>>()?;
        drop(others);
        Some(folds.iter().enumerate().map(|(row, &fold)| models[usize::from(fold)].apply(&self.scores, row)).collect())
    }

    fn cllr(&self, ratios: impl Iterator<Item = LogLr>) -> Option<f64> {
        let mut classes = Classes::<Vec<f64>>::default();
        ratios.zip(&self.same).for_each(|(ratio, &same)| classes.of_mut(same).push(ratio.ln()));
        Some(metrics::cllr(&classes)).filter(|cllr| !cllr.is_nan())
    }

    pub fn fit(&self, method: Kind, prior: f64) -> Result<Calibrator> {
        check_prior(prior)?;
        let model = self
            .model(method, prior)
            .map_err(|cause| Error::Request(format!("no calibration can be fitted: {cause}")))?;
        let cllr = self.cllr((0..self.same.len()).map(|row| model.apply(&self.scores, row)));
        let cross_validated_cllr = self.cross_validated(method, prior).and_then(|ratios| self.cllr(ratios.into_iter()));
        Ok(Calibrator { format: FORMAT, model, cllr, cross_validated_cllr })
    }
}

/// The cells that name some trials in a CSV file.
#[derive(Default)]
struct Names {
    text: String,
    ends: Vec<usize>,
    first_has_side: bool,
}

impl Names {
    fn push(&mut self, trial: Listed) -> Visit {
        self.text.extend([&quoted_cell(trial.names[0])[..], ",", &quoted_cell(trial.names[1])]);
        if !trial.side.is_empty() {
            self.text.extend([",", &quoted_cell(trial.side)]);
            self.first_has_side |= self.ends.is_empty();
        }
        self.ends.push(self.text.len());
        Ok(())
    }

    fn get(&self, index: usize) -> &str {
        &self.text[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }
}

impl Calibrator {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&read_text(path)?).map_err(|cause| Error::input(path.display(), cause))
    }

    pub fn parse(json: &str) -> Result<Self> {
        let unusable = |cause: &dyn std::fmt::Display| Error::Request(format!("is not a usable calibration: {cause}"));
        let value: serde_json::Value = serde_json::from_str(json).map_err(|cause| unusable(&cause))?;
        format::check(value["format"].as_u64(), 1, FORMAT).map_err(|cause| unusable(&cause))?;
        let calibrator: Calibrator = serde_json::from_value(value).map_err(|cause| unusable(&cause))?;
        if calibrator.model.curve.iter().all(|curve| curve.is_rising()) {
            Ok(calibrator)
        } else {
            Err(unusable(&"its curve does not rise"))
        }
    }

    /// The ratios of some `scores`, with one column for each system.
    pub fn apply(&self, scores: &[Vec<f64>]) -> Result<Vec<LogLr>> {
        if scores.len() != self.model.weights.len() || scores.is_empty() {
            return Err(Error::Request(format!(
                "the calibration takes the scores of {} system(s), not {}",
                self.model.weights.len(),
                scores.len()
            )));
        }
        if let Some(row) = scores.iter().find_map(|column| column.iter().position(|score| !score.is_finite())) {
            return Err(Error::Request(format!(
                "the score of trial {} is not finite, so it cannot be calibrated",
                row + 1
            )));
        }
        Ok((0..scores[0].len()).map(|row| self.model.apply(scores, row)).collect())
    }

    /// Writes the ratios of the trials in `paths`, one file for each system, and returns their number.
    pub fn write(&self, paths: &[PathBuf], out: &Path) -> Result<usize> {
        let (trials, scores) = aligned(Trials::read(&paths[0], true, false, None)?, &paths[1..])?;
        let ratios = self.apply(&scores)?;
        let mut draft = Draft::new(out)?;
        let label = |row: usize| {
            trials.labels.get(row).map_or("", |&label| [",target", ",nontarget", ",spoof"][label as usize])
        };
        let lines = |names: &Names, first: usize, rows: Range<usize>| {
            let mut text = Vec::new();
            for (row, names) in rows.map(|index| (first + index, names.get(index))) {
                match ratios.get(row).filter(|_| trials.refused.binary_search(&row).is_err()) {
                    Some(ratio) => writeln!(text, "{names},{},{}", ratio.log10(), label(row)),
                    None => writeln!(text, "{names},,refused{}", label(row)),
                }
                .expect("memory takes every row");
            }
            text
        };
        let mut row = 0;
        let mut put = |names: Names| {
            let count = names.ends.len();
            if row == 0 && count > 0 {
                let side = if names.first_has_side { ",side" } else { "" };
                let label = if trials.labels.is_empty() { "" } else { ",label" };
                draft.put(|out| writeln!(out, "enrol,test{side},log10_lr,refusal{label}"))?;
            }
            let starts = (0..count).into_par_iter().step_by(WRITTEN_ROWS);
            let texts: Vec<_> =
                starts.map(|start| lines(&names, row, start..count.min(start + WRITTEN_ROWS))).collect();
            row += count;
            draft.put(|out| texts.iter().try_for_each(|text| out.write_all(text)))
        };
        let mut written = Ok(());
        trials::read(&paths[0], Reading { scored: true, by: None }, Names::push, |names| {
            written = std::mem::replace(&mut written, Ok(())).and_then(|()| put(names));
        })?;
        written.and_then(|()| draft.finish()).map(|()| row)
    }
}
