//! Seeded data for this crate's tests.

use rand::{RngExt, SeedableRng};

use crate::{Classes, Weighted};

pub fn normals(seed: u64, count: usize) -> Vec<f64> {
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    (0..count).map(|_| rng.sample(rand_distr::StandardNormal)).collect()
}

pub fn classes(same: &[f64], different: &[f64]) -> Classes<Vec<Weighted>> {
    Classes { same, different }.map(|values| values.iter().map(|&value| value.into()).collect())
}

/// Scores from N(`separation`, 1) and N(0, 1), whose true natural-log LR is `separation` (s - `separation`/2).
pub fn gaussian_scores(separation: f64, count: usize) -> Classes<Vec<Weighted>> {
    classes(&normals(1, count).iter().map(|x| x + separation).collect::<Vec<_>>(), &normals(2, count))
}
