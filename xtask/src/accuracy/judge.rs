//! The figures of likelihood ratios with known answers, as the benchmarks define them.

use anyhow::Result;
use rayon::prelude::*;
use unguise_corpus::Digest;
use unguise_evidence::metrics::Metrics;
use unguise_evidence::validation::Evidence;
use unguise_evidence::{Classes, LogLr, Moments, Weighted};

pub const COLUMNS: [&str; 7] =
    ["eer", "cllr", "innocent_lr_10", "innocent_lr_100", "true_lr_tenth", "refused", "cllr_understated"];
const RESAMPLINGS: usize = 200;

/// One row of [`COLUMNS`]. The last is how far the Cllr lies above the mean of those that the reports state.
/// All but the two of Cllr are percentages.
pub type Figures = [f64; 7];

/// One pair: its two speakers, numbered from zero, and its evidence unless it was refused.
pub struct Judged {
    pub speakers: [usize; 2],
    pub evidence: Option<Evidence>,
    /// The Cllr that its validation gave.
    pub stated_cllr: Option<f64>,
}

/// The figures with each speaker counted `count` times. A refusal is a ratio of 1.
fn weighted(pairs: &[Judged], count: impl Fn(usize) -> f64) -> Result<Figures> {
    let metrics = |ratio: fn(Evidence) -> LogLr| {
        let mut classes = Classes::<Vec<Weighted>>::default();
        for &Judged { speakers: [a, b], evidence, .. } in pairs {
            let weight = count(a) * if a == b { 1.0 } else { count(b) };
            classes.of_mut(a == b).extend(
                (weight > 0.0).then(|| Weighted { value: evidence.map_or(0.0, |one| ratio(one).ln()), weight }),
            );
        }
        Metrics::of(classes)
    };
    let (ranked, reported) = (metrics(|one| one.log10_lr_unbounded)?, metrics(|one| one.log10_lr)?);
    let refused = pairs.iter().filter(|pair| pair.evidence.is_none()).count() as f64 / pairs.len() as f64;
    // Where every pair is refused, no report states anything.
    let stated = (refused < 1.0).then(|| Moments::of(pairs.iter().filter_map(|pair| pair.stated_cllr)).mean);
    let rates = [reported.different_at_least_10, reported.different_at_least_100, reported.same_at_most_tenth, refused];
    Ok([
        100.0 * ranked.eer,
        reported.cllr,
        100.0 * rates[0],
        100.0 * rates[1],
        100.0 * rates[2],
        100.0 * rates[3],
        stated.map_or(0.0, |stated| reported.cllr - stated),
    ])
}

fn weighted_mean(conditions: &[&[Judged]], count: impl Fn(usize) -> f64) -> Result<Figures> {
    let rows = conditions.iter().map(|pairs| weighted(pairs, &count)).collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|column| rows.iter().map(|row| row[column]).sum::<f64>() / rows.len() as f64))
}

/// The mean of the conditions' figures.
pub fn mean(conditions: &[&[Judged]]) -> Result<Figures> {
    weighted_mean(conditions, |_| 1.0)
}

/// The middle 95 % of [`mean`] over resamplings of the speakers.
pub fn interval(conditions: &[&[Judged]]) -> Result<[Figures; 2]> {
    let speakers = conditions.iter().copied().flatten().flat_map(|pair| pair.speakers).max().map_or(0, |last| last + 1);
    let resample = |round: usize| {
        let mut counts = vec![0.0; speakers];
        (0..speakers).for_each(|draw| counts[Digest::of(&(round, draw)).seed() as usize % speakers] += 1.0);
        weighted_mean(conditions, |speaker| counts[speaker])
    };
    let rounds = (0..RESAMPLINGS).into_par_iter().map(resample).collect::<Result<Vec<_>>>()?;
    let ranked = |column: usize, rank: usize| {
        *rounds.iter().map(|row| row[column]).collect::<Vec<_>>().select_nth_unstable_by(rank, f64::total_cmp).1
    };
    Ok([RESAMPLINGS / 40, RESAMPLINGS - 1 - RESAMPLINGS / 40]
        .map(|rank| std::array::from_fn(|column| ranked(column, rank))))
}
