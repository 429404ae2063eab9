//! Intervals of the EER and the Cllr, by resampling the speakers that the trials belong to.
//!
//! Millions of trials cannot be sorted again for every draw. So they are sorted once and counted in a few hundred
//! bins for each speaker, and a draw only adds up those counts.

use std::f64::consts::LN_2;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::Serialize;

use crate::hull::Hull;
use crate::metrics::Ranked;
use crate::sigmoid::with_softplus;
use crate::{Classes, Result, Weighted};

/// Speakers beyond this many share a unit, which changes the variance of a draw very little.
const MAX_UNITS: usize = 256;
/// Fewer units than this give no interval.
pub const MIN_UNITS: usize = 5;
const DRAWS: usize = 400;
const EDGES: usize = 200;

/// A natural-log ratio, and the number of the speaker that it is resampled with.
#[derive(Clone, Copy, Debug)]
pub struct Owned {
    pub value: f64,
    pub owner: u32,
}

/// The middle 95 % of the draws.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Intervals {
    pub eer_interval: [f64; 2],
    pub cllr_interval: [f64; 2],
}

/// One class: each unit's count in each bin, and its cost in all.
struct Counts {
    bins: Vec<f32>,
    costs: Vec<f64>,
}

fn count(sorted: &[Owned], edges: &[f64], units: usize, sign: f64) -> Counts {
    let start = |bin: usize| edges.get(bin).map_or(sorted.len(), |&edge| sorted.partition_point(|x| x.value < edge));
    let of_bin = |bin: usize| {
        let (mut counts, mut costs) = (vec![0u32; units], vec![0.0; units]);
        with_softplus(
            &sorted[start(bin)..start(bin + 1)],
            |x| sign * x.value,
            |x, cost| {
                counts[x.owner as usize % MAX_UNITS] += 1;
                costs[x.owner as usize % MAX_UNITS] += cost;
            },
        );
        (counts, costs)
    };
    let bins: Vec<_> = (0..edges.len()).into_par_iter().map(of_bin).collect();
    let costs = (0..units).map(|unit| bins.iter().map(|bin| bin.1[unit]).sum()).collect();
    Counts { bins: bins.iter().flat_map(|bin| bin.0.iter().map(|&count| count as f32)).collect(), costs }
}

/// The EER and the Cllr with each unit counted so many `times`, if both classes are then present.
fn figures(counts: &Classes<Counts>, times: &[f32]) -> Option<[f64; 2]> {
    let weight = |bin: &[f32]| bin.iter().zip(times).map(|(count, times)| f64::from(count * times)).sum::<f64>();
    let binned = counts.map(|counts| {
        counts
            .bins
            .chunks(times.len())
            .zip(0..)
            .map(|(bin, rank)| Weighted { value: rank.into(), weight: weight(bin) })
            .collect::<Vec<_>>()
    });
    binned.check().ok()?;
    let costs = counts.map(|counts| {
        counts
            .costs
            .iter()
            .zip(times)
            .filter(|part| *part.1 > 0.0)
            .map(|(cost, &times)| cost * f64::from(times))
            .sum::<f64>()
    });
    let totals = binned.weights();
    Some([Hull::of(&binned).eer(), (costs.same / totals.same + costs.different / totals.different) / (2.0 * LN_2)])
}

/// Halves the values among the `threads`, since the standard library sorts a part much faster than rayon does.
fn sort(values: &mut [Owned], threads: usize) {
    let order = |a: &Owned, b: &Owned| a.value.total_cmp(&b.value);
    if threads < 2 || values.len() < 1 << 16 {
        return values.sort_unstable_by(order);
    }
    let (low, _, high) = values.select_nth_unstable_by(values.len() / 2, order);
    rayon::join(|| sort(low, threads / 2), || sort(high, threads.div_ceil(2)));
}

/// Ranks the trials, and gives intervals if they have enough owners.
pub fn rank(mut trials: Classes<Vec<Owned>>) -> Result<(Ranked, Option<Intervals>)> {
    for values in [&mut trials.same, &mut trials.different] {
        sort(values, rayon::current_num_threads());
    }
    let all = || trials.same.iter().chain(&trials.different);
    let units = all().map(|x| x.owner as usize % MAX_UNITS + 1).max().unwrap_or(1);
    // Only a same-speaker value starts a run of the hull. Their low tail, where the EER lies, gets the finest bins.
    let edge = |step: usize| trials.same.get(step * step * trials.same.len() / (EDGES * EDGES)).map(|x| x.value);
    let mut edges: Vec<f64> = [f64::NEG_INFINITY]
        .into_iter()
        .chain((0..EDGES).filter_map(edge).flat_map(|edge| [edge, edge.next_up()]))
        .collect();
    edges.sort_by(f64::total_cmp);
    edges.dedup();
    let counts = Classes {
        same: count(&trials.same, &edges, units, -1.0),
        different: count(&trials.different, &edges, units, 1.0),
    };
    let weighted = |values: Vec<Owned>| values.into_iter().map(|x| x.value.into()).collect();
    let ranked = Ranked::new(Classes { same: weighted(trials.same), different: weighted(trials.different) })?;

    let present: Vec<usize> = (0..units)
        .filter(|&unit| {
            [&counts.same, &counts.different]
                .iter()
                .any(|counts| counts.bins[unit..].iter().step_by(units).any(|&count| count > 0.0))
        })
        .collect();
    let draw = |seed: usize| {
        let (mut rng, mut times) = (ChaCha8Rng::seed_from_u64(seed as u64), vec![0.0; units]);
        present.iter().for_each(|_| times[present[rng.random_range(0..present.len())]] += 1.0);
        figures(&counts, &times)
    };
    let Some([binned_eer, _]) = figures(&counts, &vec![1.0; units]).filter(|_| present.len() >= MIN_UNITS) else {
        return Ok((ranked, None));
    };
    let mut draws: Vec<[f64; 2]> = (0..DRAWS).into_par_iter().filter_map(draw).collect();
    let mut middle = |figure: usize| {
        draws.sort_by(|a, b| a[figure].total_cmp(&b[figure]));
        [draws.len() / 40, draws.len() - 1 - draws.len() / 40].map(|rank| draws[rank][figure])
    };
    // What the bins add to the EER of all the trials is taken off each draw's.
    let eer_interval = middle(0).map(|eer| (eer + ranked.hull.eer() - binned_eer).max(0.0));
    Ok((ranked, Some(Intervals { eer_interval, cllr_interval: middle(1) })))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::normals;

    /// Forty speakers, each with a level of their own.
    fn trials(seed: u64, repeats: usize) -> Classes<Vec<Owned>> {
        let levels = normals(!seed, 40);
        let class = |seed, mean: f64, own: f64| {
            let owned = |(index, noise): (usize, &f64)| Owned {
                value: mean + noise + own * levels[index % 40],
                owner: index as u32 % 40,
            };
            normals(seed, 400).iter().enumerate().map(owned).collect::<Vec<_>>().repeat(repeats)
        };
        Classes { same: class(2 * seed, 1.5, 1.0), different: class(2 * seed + 1, -1.5, 0.0) }
    }

    #[test]
    fn intervals_cover_the_truth_and_repeated_trials_do_not_narrow_them() {
        // The EER of N(1.5, 2) against N(-1.5, 1) is Φ(-3 / (1 + √2)).
        let covers = |seed: &u64| {
            rank(trials(*seed, 1))
                .unwrap()
                .1
                .is_some_and(|found| (found.eer_interval[0]..found.eer_interval[1]).contains(&0.107))
        };
        assert!((0..40).filter(covers).count() >= 33);
        let [once, often] = [1, 5].map(|repeats| rank(trials(1, repeats)).unwrap().1.unwrap().cllr_interval);
        assert!((once[0] - often[0]).abs() + (once[1] - often[1]).abs() < 1e-9);
    }
}
