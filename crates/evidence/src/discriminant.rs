//! Tells real speech from machines' imitations of it, by one linear discriminant for each generator.
//!
//! Vectors have D numbers. For a generator, δ is the mean over its speakers of their real mean less their clones' mean,
//! so who was cloned plays no part. S is the covariance within the classes, shrunk toward its diagonal by the oracle
//! approximating share (Chen et al. 2010) with each speaker as one observation. With w = S⁻¹δ, a vector x lies
//! w·(x - real mean + δ/2) / √(w·δ) deviations on the real side of that generator. Its *realness* is the least of those,
//! since speech is real only if it is unlike every generator's.

use std::collections::{BTreeMap, BTreeSet};

use faer::linalg::solvers::Solve;
use faer::{Col, ColRef, Mat, Side};

use crate::validation::{FOLDS, fold};

/// A number that does not vary at all is taken to vary by its rounding.
const MIN_DEVIATION: f64 = 1e-6;

/// One recording of a population.
#[derive(Clone, Copy)]
pub struct Example<'a> {
    pub values: &'a [f64],
    pub speaker: usize,
    /// Absent for real speech.
    pub generator: Option<usize>,
}

/// The unit normal and the offset of each generator's boundary.
struct Boundaries(Vec<(Col<f64>, f64)>);

/// The mean of the `examples` that share each key.
fn means<K: Ord>(examples: &[&Example], key: impl Fn(&Example) -> K) -> BTreeMap<K, Col<f64>> {
    let mut sums = BTreeMap::new();
    for one in examples {
        let (sum, count) = sums.entry(key(one)).or_insert_with(|| (Col::<f64>::zeros(one.values.len()), 0.0));
        *sum += ColRef::from_slice(one.values);
        *count += 1.0;
    }
    sums.into_iter().map(|(key, (sum, count))| (key, sum / count)).collect()
}

fn shrunk_covariance(examples: &[&Example], classes: &BTreeMap<Option<usize>, Col<f64>>) -> Mat<f64> {
    let dim = examples[0].values.len();
    let centres = Vec::from_iter(examples.iter().map(|one| &classes[&one.generator]));
    let residuals = Mat::from_fn(dim, examples.len(), |i, row| examples[row].values[i] - centres[row][i]);
    let covariance = &residuals * residuals.transpose() / examples.len() as f64;
    let deviations = Vec::from_iter((0..dim).map(|i| covariance[(i, i)].sqrt().max(MIN_DEVIATION)));
    let correlation = Mat::from_fn(dim, dim, |i, j| covariance[(i, j)] / (deviations[i] * deviations[j]));
    let speakers = BTreeSet::from_iter(examples.iter().map(|one| one.speaker)).len() as f64;
    let size = dim as f64;
    let trace = correlation.diagonal().column_vector().sum();
    let squares = correlation.squared_norm_l2();
    let spread = (squares - trace * trace / size).max(f64::MIN_POSITIVE);
    let share = (((1.0 - 2.0 / size) * squares + trace * trace) / ((speakers + 1.0 - 2.0 / size) * spread)).min(1.0);
    Mat::from_fn(dim, dim, |i, j| if i == j { deviations[i].powi(2) } else { (1.0 - share) * covariance[(i, j)] })
}

impl Boundaries {
    /// `None` without real examples.
    fn fit(examples: &[&Example]) -> Option<Self> {
        let classes = means(examples, |one| one.generator);
        let real = classes.get(&None)?;
        let factor = shrunk_covariance(examples, &classes).llt(Side::Lower).ok()?;
        let own = means(examples, |one| (one.generator, one.speaker));
        let boundary = |generator: Option<usize>| {
            let cloned = own.range((generator, 0)..=(generator, usize::MAX));
            let gaps = Vec::from_iter(cloned.filter_map(|(key, clone)| Some(own.get(&(None, key.1))? - clone)));
            let count = gaps.len() as f64;
            let gap = gaps.into_iter().reduce(|sum, gap| sum + gap)? / count;
            let direction = factor.solve(&gap);
            let separation = (direction.transpose() * &gap).sqrt();
            let normal = direction / separation;
            let offset = separation / 2.0 - normal.transpose() * real;
            offset.is_finite().then_some((normal, offset))
        };
        Some(Boundaries(classes.keys().skip(1).copied().filter_map(boundary).collect()))
    }
}

/// Realness as learnt from all of a population, and without each fold of its speakers.
pub struct Realness {
    whole: Option<Boundaries>,
    without_fold: [Option<Boundaries>; FOLDS],
}

impl Realness {
    pub fn fit(examples: &[Example]) -> Self {
        let without = |left_out: Option<usize>| {
            Boundaries::fit(&Vec::from_iter(examples.iter().filter(|one| Some(fold(one.speaker)) != left_out)))
        };
        Realness { whole: without(None), without_fold: std::array::from_fn(|fold| without(Some(fold))) }
    }

    /// As learnt without the fold of the speaker `left_out`. It is 0 where nothing could be learnt.
    pub fn of(&self, values: &[f64], left_out: Option<usize>) -> f64 {
        let boundaries = left_out.map_or(&self.whole, |speaker| &self.without_fold[fold(speaker)]);
        let distance = |(normal, offset): &(Col<f64>, f64)| normal.transpose() * ColRef::from_slice(values) + offset;
        boundaries.iter().flat_map(|all| &all.0).map(distance).reduce(f64::min).unwrap_or(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Speakers differ widely along the first axis, and two generators move a voice opposite ways along the second.
    fn vector(speaker: usize, generator: Option<usize>) -> Vec<f64> {
        let wobble = |axis: usize| ((speaker * 7 + axis * 3 + generator.map_or(5, |g| g * 11)) as f64).sin();
        vec![speaker as f64, generator.map_or(0.0, |g| [20.0, -20.0][g]) + wobble(1), wobble(2)]
    }

    #[test]
    fn real_speech_lies_between_two_generators_and_no_speaker_is_judged_by_itself() {
        let keys = Vec::from_iter((0..24).flat_map(|speaker| [None, Some(0), Some(1)].map(|one| (speaker, one))));
        let fit = |vectors: &[Vec<f64>]| {
            let example = |(&(speaker, generator), values)| Example { values, speaker, generator };
            Realness::fit(&Vec::from_iter(keys.iter().zip(vectors.iter().map(Vec::as_slice)).map(example)))
        };
        let mut vectors = Vec::from_iter(keys.iter().map(|&(speaker, generator)| vector(speaker, generator)));
        let realness = fit(&vectors);
        for (&(speaker, generator), values) in keys.iter().zip(&vectors) {
            assert_eq!(realness.of(values, Some(speaker)) > 0.0, generator.is_none(), "{speaker} {generator:?}");
        }
        vectors[1][1] = -50.0;
        let changed = fit(&vectors);
        assert_eq!(changed.of(&vectors[0], Some(0)), realness.of(&vectors[0], Some(0)));
        assert_ne!(changed.of(&vectors[0], None), realness.of(&vectors[0], None));
    }

    #[test]
    fn vectors_that_do_not_vary_teach_nothing() {
        let examples = [None, Some(0)].map(|generator| Example { values: &[1.0], speaker: 0, generator });
        assert_eq!(Realness::fit(&examples).of(&[3.0], None), 0.0);
    }
}
