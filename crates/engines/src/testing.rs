//! Seeded data for this crate's tests.

use rand::{RngExt, SeedableRng};

pub fn normals(seed: u64, count: usize) -> Vec<f32> {
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    (0..count).map(|_| rng.sample(rand_distr::StandardNormal)).collect()
}
