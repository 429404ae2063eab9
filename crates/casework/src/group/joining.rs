//! Every pair's ratio to groups.
//!
//! Two groups join if their evidence outweighs the odds against any two of these recordings being one person's. Those
//! odds are estimated from the ratios, so an archive of strangers needs far more evidence than a series of a few
//! callers. The evidence of two groups is the mean of their log ratios, never the sum, times 2n / (n + 1) for
//! n ratios: half of a ratio's error is taken to lie in the voices, which more recordings do not average out.

use crate::likeness::Square;

/// Before the ratios are seen, this many pairs are taken to be of different people for one that is not.
const PRIOR_ODDS: f64 = 10.0;
/// Enough rounds of expectation-maximisation for one share.
const ROUNDS: usize = 100;

/// The odds against a pair being one person's, from the log10 ratios of all the pairs.
pub fn odds_against(log10_lrs: &Square) -> f64 {
    let ratios = Vec::from_iter(log10_lrs.pairs().map(|log10_lr| 10f64.powf(log10_lr.into())));
    let improved = |odds: f64, _| {
        let same: f64 = ratios.iter().map(|ratio| ratio / (ratio + odds)).sum();
        (PRIOR_ODDS + ratios.len() as f64 - same) / (1.0 + same)
    };
    // However many of the others are one person's, a recording joins only on evidence of its own.
    (0..ROUNDS).fold(PRIOR_ODDS, improved).max(PRIOR_ODDS.sqrt())
}

pub fn groups(log10_lrs: Square, odds: f64) -> Vec<Vec<usize>> {
    let gain = |[a, b]: [usize; 2]| 2.0 * (a * b) as f64 / (a * b + 1) as f64;
    log10_lrs.link(odds.log10(), gain).groups
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grouped(count: usize, log10_lr: impl Fn([usize; 2]) -> f32) -> Vec<Vec<usize>> {
        let pair = |place: usize| [(place / count).min(place % count), (place / count).max(place % count)];
        let square = Square::new(count, (0..count * count).map(|place| log10_lr(pair(place))).collect());
        let odds = odds_against(&square);
        groups(square, odds).into_iter().filter(|group| group.len() > 1).collect()
    }

    #[test]
    fn a_ratio_that_joins_two_calls_of_a_series_joins_no_two_of_many_strangers() {
        assert_eq!(grouped(18, |[a, b]| if a / 3 == b / 3 { 1.2 } else { -1.0 }).len(), 6);
        assert!(grouped(18, |pair| if pair == [0, 1] { 1.2 } else { -1.0 }).is_empty());
    }

    #[test]
    fn one_misleading_ratio_joins_no_two_groups() {
        let groups = grouped(6, |[a, b]| if a / 3 == b / 3 || [a, b] == [2, 3] { 2.0 - b as f32 / 10.0 } else { -1.0 });
        assert_eq!(groups, [[0, 1, 2], [3, 4, 5]]);
    }

    #[test]
    fn ratios_near_one_join_nothing() {
        assert!(grouped(12, |_| 0.3).is_empty());
    }
}
