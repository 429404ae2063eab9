//! Distributions reduced to the few points that a figure needs.

use serde::{Deserialize, Serialize};

use crate::metrics::Ranked;
use crate::{Classes, Weighted};

/// Each class's sorted values at evenly spaced ranks, from the lowest to the highest: what a Tippett plot draws.
pub fn quantiles(sorted: &Classes<Vec<Weighted>>) -> Classes<Vec<f64>> {
    const STEPS: usize = 200;
    sorted.map(|values| {
        let (total, mut below, mut points) = (values.iter().map(|x| x.weight).sum::<f64>(), 0.0, Vec::new());
        for x in values {
            below += x.weight;
            points.resize(((below / total * STEPS as f64).ceil() as usize).clamp(points.len(), STEPS), x.value);
        }
        points.extend(values.last().map(|last| last.value));
        points
    })
}

/// The empirical cross-entropy at one prior, in bits (Ramos et al. 2013).
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct CrossEntropy {
    pub log10_prior_odds: f64,
    /// Of the ratios as they are, of the same after PAV, and of a ratio that is always 1.
    pub actual: f64,
    pub calibrated: f64,
    pub neutral: f64,
}

/// For prior odds from 1/1,000 to 1,000: what an ECE plot draws.
pub fn cross_entropies(ranked: &Ranked) -> Vec<CrossEntropy> {
    let at = |log10_prior_odds: f64| {
        let prior = 1.0 / (1.0 + 10f64.powf(-log10_prior_odds));
        CrossEntropy {
            log10_prior_odds,
            actual: ranked.cross_entropy(prior),
            calibrated: ranked.hull.cross_entropy(prior),
            neutral: -prior * prior.log2() - (1.0 - prior) * (1.0 - prior).log2(),
        }
    };
    (-30..=30).map(|step| at(f64::from(step) / 10.0)).collect()
}

/// Sorted values in at most about two thousand runs of neighbours, with the tails kept finer than the middle.
pub(crate) fn neighbourhoods(values: &[Weighted]) -> impl Iterator<Item = &[Weighted]> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let part = values.get(start..start + (start.min(values.len() - start) / 64).max(1))?;
        start += part.len();
        Some(part)
    })
}

/// Each class as the weighted means of its [`neighbourhoods`].
pub fn thinned(sorted: &Classes<Vec<Weighted>>) -> Classes<Vec<Weighted>> {
    let mean = |part: &[Weighted]| {
        let weight: f64 = part.iter().map(|x| x.weight).sum();
        let mean = part.iter().map(|x| x.weight * x.value).sum::<f64>() / weight;
        (weight > 0.0).then(|| Weighted { value: mean.max(part[0].value).min(part[part.len() - 1].value), weight })
    };
    sorted.map(|values| neighbourhoods(values).filter_map(mean).collect())
}

/// Each class's share of weight in equal bins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Histogram {
    pub low: f64,
    pub width: f64,
    pub shares: Classes<Vec<f64>>,
}

impl Histogram {
    pub fn of(values: &Classes<Vec<Weighted>>) -> Self {
        const BINS: usize = 32;
        let (low, high) =
            values.iter().fold((f64::MAX, f64::MIN), |(low, high), x| (low.min(x.value), high.max(x.value)));
        let width = (high - low) / BINS as f64;
        let shares = values.map(|values| {
            let (total, mut shares) = (values.iter().map(|x| x.weight).sum::<f64>(), vec![0.0; BINS]);
            values.iter().for_each(|x| shares[(((x.value - low) / width) as usize).min(BINS - 1)] += x.weight / total);
            shares
        });
        Histogram { low, width, shares }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::classes;

    #[test]
    fn curves_keep_the_extremes_and_the_shares() {
        let values = classes(&[1.0, 3.0], &[0.0]);
        let same = quantiles(&values).same;
        assert_eq!((same.len(), same[0], same[99], same[100], same[200]), (201, 1.0, 1.0, 3.0, 3.0));
        let shares = Histogram::of(&values).shares;
        assert_eq!([shares.different[0], shares.same[10], shares.same[31]], [1.0, 0.5, 0.5]);
    }
}
