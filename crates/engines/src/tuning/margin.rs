//! The additive-margin softmax loss (Wang et al. 2018), with each speaker's centre fixed.
//!
//! With u the embedding at unit length and c_k the centres, the logits are z_k = s (u · c_k - m [k is the speaker]),
//! and the loss is their cross-entropy. Fixed centres keep the voices where the original network put them.

use crate::backend::unit;
use crate::kernel::{Weights, exp_in_place};

pub struct MarginLoss {
    /// The s and m above.
    scale: f32,
    margin: f32,
    to_cosines: Weights,
    from_cosines: Weights,
}

impl MarginLoss {
    pub fn new(centres: &[Vec<f32>], scale: f32, margin: f32) -> Self {
        let centres = Vec::from_iter(centres.iter().cloned().map(unit));
        let dim = centres[0].len();
        MarginLoss {
            scale,
            margin,
            to_cosines: Weights::new(dim, centres.len(), |d, class| centres[class][d]),
            from_cosines: Weights::new(centres.len(), dim, |class, d| centres[class][d]),
        }
    }

    /// The loss of an `embedding` of the speaker of this `class`, and its slopes.
    pub fn of(&self, embedding: &[f32], class: usize) -> (f32, Vec<f32>) {
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let direction = unit(embedding.to_vec());
        let mut odds = self.to_cosines.apply(&direction);
        odds[class] -= self.margin;
        let highest = odds.iter().copied().fold(f32::MIN, f32::max);
        odds.iter_mut().for_each(|cosine| *cosine = self.scale * (*cosine - highest));
        let own = odds[class];
        exp_in_place(&mut odds);
        let total: f32 = odds.iter().sum();
        odds[class] -= total;
        let by_direction = self.from_cosines.apply(&odds);
        let radial = dot(&by_direction, &direction);
        let factor = self.scale / total / dot(embedding, &direction);
        (
            total.ln() - own,
            by_direction.iter().zip(&direction).map(|(slope, u)| factor * (slope - radial * u)).collect(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::normals;

    #[test]
    fn slopes_match_finite_differences() {
        let loss = MarginLoss::new(&Vec::from_iter((0..40).map(|class| normals(class, 16))), 10.0, 0.2);
        let embedding = normals(99, 16);
        for (d, slope) in loss.of(&embedding, 7).1.into_iter().enumerate() {
            let [above, below] = [0.01, -0.01].map(|step| {
                let mut moved = embedding.clone();
                moved[d] += step;
                loss.of(&moved, 7).0
            });
            assert!(((above - below) / 0.02 - slope).abs() < 2e-3);
        }
    }
}
