//! The figures of any system's scores.

mod document;
mod spoofs;
mod trials;

use std::collections::BTreeMap;

use serde::Serialize;
use unguise_corpus::{Error, Result};
use unguise_evidence::Classes;
use unguise_evidence::curves::thinned;
use unguise_evidence::metrics::{Metrics, Ranked};
use unguise_evidence::resampling::{Intervals, Owned, rank};
use unguise_formats::trials::Label;

pub use spoofs::Spoofs;
pub use trials::Trials;

/// The share of target trials that detection costs assume, unless another is given.
pub const DEFAULT_PRIOR: f64 = 0.01;

/// The figures of one set of trials. All but the counts are absent if it has one kind of trial only.
#[derive(Serialize)]
pub struct Figures {
    pub targets: usize,
    pub nontargets: usize,
    #[serde(flatten)]
    pub metrics: Option<Metrics>,
    pub min_dcf: Option<f64>,
    pub actual_dcf: Option<f64>,
    #[serde(flatten)]
    pub intervals: Option<Intervals>,
    /// What plots need: the exact hull, and the values thinned out.
    #[serde(skip)]
    pub ranked: Option<Ranked>,
}

/// One speaker's count of trials and their mean log10 ratio.
type SpeakerMeans = Classes<(usize, f64)>;

#[derive(Serialize)]
pub struct Evaluation {
    #[serde(flatten)]
    pub all: Figures,
    /// Of the detection costs.
    pub prior: f64,
    /// Trials that the system refused, each counted as an LR of 1.
    pub refused: usize,
    /// Trials labelled `spoof`, which are in no figures but their own.
    pub spoofed: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spoofs: Option<Spoofs>,
    pub groups: BTreeMap<String, Figures>,
    /// By group, then by speaker.
    #[serde(skip)]
    speakers: BTreeMap<(String, String), SpeakerMeans>,
}

impl Figures {
    pub fn of(trials: Classes<Vec<Owned>>, prior: f64) -> Self {
        let (counts, (ranked, intervals)) = (trials.map(Vec::len), rank(trials).ok().unzip());
        let thin = |ranked: Ranked| Ranked::new(thinned(&ranked.sorted)).ok().map(|thin| thin.with_hull(ranked.hull));
        Figures {
            targets: counts.same,
            nontargets: counts.different,
            metrics: ranked.as_ref().map(Ranked::metrics),
            min_dcf: ranked.as_ref().map(|ranked| ranked.hull.min_dcf(prior)),
            actual_dcf: ranked.as_ref().map(|ranked| ranked.actual_dcf(prior)),
            intervals: intervals.flatten(),
            ranked: ranked.and_then(thin),
        }
    }
}

fn speaker_means(trials: &Trials) -> BTreeMap<(String, String), SpeakerMeans> {
    let mut sums = foldhash::HashMap::<(Option<u32>, u32), SpeakerMeans>::default();
    for (row, &speaker) in trials
        .speakers
        .iter()
        .enumerate()
        .filter(|&(row, _)| trials.speakers.len() == trials.scores.len() && trials.labels[row] != Label::Spoof)
    {
        let (count, sum) = sums
            .entry((trials.groups.get(row).copied(), speaker))
            .or_default()
            .of_mut(trials.labels[row] == Label::Target);
        (*count, *sum) = (*count + 1, *sum + trials.scores[row] / std::f64::consts::LN_10);
    }
    let named = |((group, speaker), sums): ((Option<u32>, u32), SpeakerMeans)| {
        let names = (
            group.map_or("all".into(), |group| trials.group_names[&group].clone()),
            trials.speaker_names.get(&speaker)?.clone(),
        );
        Some((names, sums.map(|&(count, sum)| (count, sum / count as f64))))
    };
    sums.into_iter().filter_map(named).collect()
}

pub fn check_prior(prior: f64) -> Result<()> {
    if prior > 0.0 && prior < 1.0 {
        Ok(())
    } else {
        Err(Error::Request(format!("the prior is {prior}, and must lie between 0 and 1")))
    }
}

/// Every trial must have a score and a label. Only `by_speaker` are each speaker's means found.
pub fn evaluate(mut trials: Trials, prior: f64, by_speaker: bool) -> Result<Evaluation> {
    check_prior(prior)?;
    trials.forget_names();
    let (mut all, mut groups) = (Classes::<Vec<Owned>>::default(), BTreeMap::<u32, Classes<Vec<Owned>>>::new());
    for (row, (&value, &label)) in
        trials.scores.iter().zip(&trials.labels).enumerate().filter(|trial| *trial.1.1 != Label::Spoof)
    {
        let owned = Owned { value, owner: trials.owner(row) };
        all.of_mut(label == Label::Target).push(owned);
        if let Some(&group) = trials.groups.get(row) {
            groups.entry(group).or_default().of_mut(label == Label::Target).push(owned);
        }
    }
    let lacking = [("same", &all.same), ("different", &all.different)].into_iter().find(|class| class.1.is_empty());
    let not_a_number = trials.scores.iter().any(|score| score.is_nan()).then_some(unguise_evidence::Error::NotANumber);
    if let Some(cause) = lacking.map(|class| unguise_evidence::Error::OneSided(class.0)).or(not_a_number) {
        return Err(trials.error(cause));
    }
    let speakers = if by_speaker { speaker_means(&trials) } else { BTreeMap::new() };
    let spoofed = trials.scores.len() - all.same.len() - all.different.len();
    let spoofs = (spoofed > 0).then(|| Spoofs::of(&trials, prior));
    let refused = trials.refused.len();
    let names = std::mem::take(&mut trials.group_names);
    drop(trials);
    let groups =
        groups.into_iter().map(|(group, scores)| (names[&group].clone(), Figures::of(scores, prior))).collect();
    Ok(Evaluation { all: Figures::of(all, prior), prior, refused, spoofed, spoofs, groups, speakers })
}

impl Evaluation {
    /// The figures of all the trials, then of each group.
    pub fn rows(&self) -> impl Iterator<Item = (&str, &Figures)> {
        [("all", &self.all)].into_iter().chain(self.groups.iter().map(|(name, figures)| (name.as_str(), figures)))
    }
}
