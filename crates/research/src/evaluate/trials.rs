//! A list of trials as columns of numbers. Names are kept only as hashes, so a row takes the same few bytes in any list.

use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use foldhash::quality::FixedState;
use rayon::prelude::*;
use unguise_corpus::{Error, Result};
use unguise_formats::text::composed;
use unguise_formats::trials::{self, Label, Listed, Reading};

/// A column to split by has no more values, and no more speakers are known by name.
const MAX_GROUPS: usize = 1_000;
const MAX_NAMED: usize = 100_000;

#[derive(Default)]
pub struct Trials {
    /// Empty for trials that come from no file.
    path: PathBuf,
    /// Each of these has one entry a trial, or else none.
    pub scores: Vec<f64>,
    pub labels: Vec<Label>,
    /// Of both names, of the speaker, and of the group.
    pairs: Vec<u64>,
    pub speakers: Vec<u32>,
    pub groups: Vec<u32>,
    /// The rows that the system refused, each with a score of 0.
    pub refused: Vec<usize>,
    pub speaker_names: HashMap<u32, String>,
    pub group_names: BTreeMap<u32, String>,
    /// The attack of each spoofed row that names one.
    pub attacks: HashMap<usize, u32>,
    pub attack_names: BTreeMap<u32, String>,
    rows: usize,
}

fn hash(value: impl std::hash::Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// A name is the same whether its accents were typed or come from a file's name on macOS.
fn name_hash(name: &str) -> u64 {
    if name.is_ascii() { hash(name) } else { hash(composed(name)) }
}

fn pair_hash(trial: &Listed) -> u64 {
    hash((trial.names.map(name_hash), trial.side))
}

impl Trials {
    /// Adds one trial.
    pub fn push(&mut self, trial: Listed) {
        self.scores.extend(trial.score);
        self.labels.extend(trial.label);
        self.refused.extend(trial.refused.then_some(self.rows));
        self.pairs.extend((trial.names != [""; 2]).then(|| pair_hash(&trial)));
        if !trial.speaker.is_empty() {
            let speaker = name_hash(trial.speaker) as u32;
            if self.speakers.last() != Some(&speaker)
                && trial.label != Some(Label::Nontarget)
                && self.speaker_names.len() < MAX_NAMED
            {
                self.speaker_names.entry(speaker).or_insert_with(|| trial.speaker.into());
            }
            self.speakers.push(speaker);
        }
        if let Some(name) = trial.group {
            self.groups.push(hash(name) as u32);
            self.group_names.entry(hash(name) as u32).or_insert_with(|| name.into());
        }
        if trial.label == Some(Label::Spoof) && !trial.attack.is_empty() {
            self.attacks.insert(self.rows, hash(trial.attack) as u32);
            self.attack_names.entry(hash(trial.attack) as u32).or_insert_with(|| trial.attack.into());
        }
        self.rows += 1;
    }

    fn append(&mut self, part: Trials) {
        self.refused.extend(part.refused.iter().map(|row| self.rows + row));
        self.scores.extend(part.scores);
        self.labels.extend(part.labels);
        self.pairs.extend(part.pairs);
        self.speakers.extend(part.speakers);
        self.groups.extend(part.groups);
        self.speaker_names
            .extend(part.speaker_names.into_iter().take(MAX_NAMED.saturating_sub(self.speaker_names.len())));
        self.group_names.extend(
            part.group_names.into_iter().take((MAX_GROUPS + 1).saturating_sub(self.group_names.len()) * MAX_GROUPS),
        );
        self.attacks.extend(part.attacks.into_iter().map(|(row, attack)| (self.rows + row, attack)));
        self.attack_names.extend(part.attack_names);
        self.rows += part.rows;
    }

    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> Error {
        if self.path.as_os_str().is_empty() {
            Error::Request(cause.to_string())
        } else {
            Error::input(self.path.display(), cause)
        }
    }

    /// Every row must have a score if `scored`, and a label if `labelled`.
    pub fn read(path: &Path, scored: bool, labelled: bool, by: Option<&str>) -> Result<Self> {
        let mut all = Trials { path: path.into(), ..Default::default() };
        let visit = |part: &mut Trials, trial: Listed| match trial {
            Listed { score: None, .. } if scored => Err("has no `score`, `llr` or `log10_lr`".into()),
            Listed { label: None, .. } if labelled => {
                Err(format!("has no `label`{}", if scored { "\n  add that column, or give --key" } else { "" }))
            }
            _ => {
                part.push(Listed { score: trial.score.filter(|_| scored), ..trial });
                Ok(())
            }
        };
        trials::read(path, Reading { scored, by }, visit, |part| all.append(part))?;
        if all.group_names.len() > MAX_GROUPS {
            return Err(all.error(format!("has more than {MAX_GROUPS} values of `{}`", by.unwrap_or_default())));
        }
        if all.attack_names.len() > MAX_GROUPS {
            return Err(all.error(format!("names more than {MAX_GROUPS} attacks")));
        }
        Ok(all)
    }

    /// Scores with their labels, from the `key` if there is one. The column `by` may be in either file.
    pub fn labelled(path: &Path, key: Option<&Path>, by: Option<&str>) -> Result<Self> {
        let mut trials = Trials::read(path, true, key.is_none(), by)?;
        if let Some(key) = key {
            let mut key = Trials::read(key, false, true, by)?;
            let rows = trials.rows_in(&key, "the key")?;
            trials.labels = rows.iter().map(|&row| key.labels[row as usize]).collect();
            if !key.attacks.is_empty() {
                let attack = |(row, in_key): (usize, &u32)| Some((row, *key.attacks.get(&(*in_key as usize))?));
                trials.attacks = rows.iter().enumerate().filter_map(attack).collect();
                trials.attack_names = std::mem::take(&mut key.attack_names);
            }
            if !key.groups.is_empty() {
                (trials.groups, trials.group_names) =
                    (rows.iter().map(|&row| key.groups[row as usize]).collect(), std::mem::take(&mut key.group_names));
            }
        }
        match by {
            Some(by) if trials.groups.len() < trials.rows => Err(trials.error(format!("there is no `{by}` column"))),
            _ => Ok(trials),
        }
    }

    /// The names of one of its trials, from the file.
    fn name(&self, pair: u64) -> String {
        let (mut name, reading) = (None, Reading { scored: !self.scores.is_empty(), by: None });
        let visit = |found: &mut Option<String>, trial: Listed| {
            *found = found.take().or_else(|| (pair_hash(&trial) == pair).then(|| trial.names.join(" against ")));
            Ok(())
        };
        drop(trials::read(&self.path, reading, visit, |found| name = name.take().or(found)));
        name.unwrap_or_default()
    }

    /// Its rows in the order of their hashes, or a failure if a trial is there twice.
    fn order(&self) -> Result<Vec<u32>> {
        if self.pairs.len() < self.rows || u32::try_from(self.rows).is_err() {
            return Err(self.error("does not name each trial, so it cannot be matched with another list"));
        }
        // The low half of a key is its row. Keys with equal high halves are then put in order by the whole hash.
        let mut keys: Vec<u64> =
            self.pairs.par_iter().enumerate().map(|(row, pair)| pair >> 32 << 32 | row as u64).collect();
        keys.par_sort_unstable();
        let pair = |key: &u64| self.pairs[*key as u32 as usize];
        for run in keys.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|run| run.len() > 1) {
            run.sort_unstable_by_key(pair);
            if let Some(twice) = run.windows(2).find(|two| pair(&two[0]) == pair(&two[1])) {
                return Err(self.error(format!("lists the trial {} twice", self.name(pair(&twice[0])))));
            }
        }
        Ok(keys.iter().map(|&key| key as u32).collect())
    }

    /// The row in `other`, which messages call `role`, of each of its trials. Both must hold the same trials, once.
    pub fn rows_in(&self, other: &Trials, role: &str) -> Result<Vec<u32>> {
        let own = self.order()?;
        if self.pairs == other.pairs {
            return Ok((0..self.rows as u32).collect());
        }
        let (theirs, mut rows) = (other.order()?, vec![0; self.rows]);
        for place in 0..own.len().max(theirs.len()) {
            match (
                own.get(place).map(|&row| self.pairs[row as usize]),
                theirs.get(place).map(|&row| other.pairs[row as usize]),
            ) {
                (a, b) if a == b => rows[own[place] as usize] = theirs[place],
                (Some(a), b) if b.is_none_or(|b| a < b) => {
                    return Err(self.error(format!("has trials that {role} lacks, such as {}", self.name(a))));
                }
                (_, b) => {
                    return Err(
                        self.error(format!("lacks trials that {role} has, such as {}", other.name(b.unwrap_or(0))))
                    );
                }
            }
        }
        Ok(rows)
    }

    /// What a trial is resampled and cross-validated with: its speaker, or else the trials with its very score.
    pub fn owner(&self, row: usize) -> u32 {
        if self.speakers.len() == self.rows { self.speakers[row] } else { hash(self.scores[row].to_bits()) as u32 }
    }

    pub(crate) fn forget_names(&mut self) {
        self.pairs = Vec::new();
    }
}
