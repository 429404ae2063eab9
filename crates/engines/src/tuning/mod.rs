//! Fine-tuning CAM++ by Adam (Kingma and Ba 2015), each array at a rate in proportion to its own size.
//!
//! Each example's gradient is made alone, and they are summed in order, so the bits do not depend on the threads.

mod margin;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use unguise_features::Frames;

use crate::campplus::{CamPlusPlus, Gradient};
use crate::shards::add;
use crate::{Error, Tensors};
pub use margin::MarginLoss;

/// The share of the running mean of the slopes, and of their squares, that each step replaces.
const RENEWAL: [f32; 2] = [0.1, 0.001];
const EPSILON: f32 = 1e-8;
/// The prefixes of the weights and the two running means in a checkpoint.
const PARTS: [&str; 3] = ["weights.", "first.", "second."];
/// Numbers that are updated together, so that their sums stay in the first-level cache.
const RUN: usize = 2_048;

pub struct Example {
    pub frames: Frames,
    pub class: usize,
}

pub struct Tuner {
    weights: Tensors,
    first: Tensors,
    second: Tensors,
    /// The root mean square of each of the original arrays.
    sizes: Vec<f32>,
    gradients: Vec<Gradient>,
}

/// One array's numbers, and the running means of its slopes and their squares.
struct Array<'a> {
    name: &'a str,
    weights: &'a mut [f32],
    first: &'a mut [f32],
    second: &'a mut [f32],
    size: f32,
}

impl Array<'_> {
    /// The `step`th update, counted from 0, unless the array does not learn.
    fn update(self, gradients: &[Gradient], step: usize, rate: f32) -> Option<()> {
        let slopes = gradients.iter().map(|gradient| gradient.get(self.name)).collect::<Option<Vec<_>>>()?;
        let [first_share, second_share] = RENEWAL.map(|renewal| 1.0 - (1.0 - renewal).powi(step as i32 + 1));
        let reach = rate * self.size * second_share.sqrt() / first_share;
        let runs = self.weights.chunks_mut(RUN).zip(self.first.chunks_mut(RUN)).zip(self.second.chunks_mut(RUN));
        dispatch!(Level::new(), _simd => {
            for (index, ((weights, first), second)) in runs.enumerate() {
                let mut sums = [0.0; RUN];
                slopes.iter().for_each(|slopes| add(&mut sums, &slopes[index * RUN..]));
                for (((weight, first), second), sum) in weights.iter_mut().zip(first).zip(second).zip(&sums) {
                    *first += RENEWAL[0] * (sum - *first);
                    *second += RENEWAL[1] * (sum * sum - *second);
                    *weight -= reach * *first / (second.sqrt() + EPSILON);
                }
            }
        });
        Some(())
    }
}

impl Tuner {
    pub fn new(original: &Tensors) -> Self {
        let mut zeros = original.clone();
        let mut sizes = Vec::new();
        for (_, values) in zeros.floats() {
            sizes.push((values.iter().map(|x| x * x).sum::<f32>() / values.len() as f32).sqrt());
            values.fill(0.0);
        }
        Tuner { weights: original.clone(), first: zeros.clone(), second: zeros, sizes, gradients: Vec::new() }
    }

    pub fn checkpoint(&self) -> Tensors {
        let mut all = Tensors::default();
        PARTS
            .iter()
            .zip([&self.weights, &self.first, &self.second])
            .for_each(|(name, part)| all.nest(name, part.clone()));
        all
    }

    pub fn resume(&mut self, mut checkpoint: Tensors) {
        [self.weights, self.first, self.second] = PARTS.map(|name| checkpoint.unnest(name));
    }

    /// Takes the `step`th step, counted from 0, on a `batch` of examples, and gives their mean loss.
    pub fn step<E: Send + From<Error>>(
        &mut self,
        step: usize,
        rate: f32,
        loss: &MarginLoss,
        batch: usize,
        example: impl Fn(usize) -> Result<Example, E> + Sync,
    ) -> Result<f32, E> {
        let network = CamPlusPlus::load_exact(&self.weights)?;
        self.gradients.resize_with(batch, Gradient::default);
        let differentiate = |(index, gradient)| {
            let Example { frames, class } = example(index)?;
            let mut value = 0.0;
            let slopes = |embedding: &[f32]| {
                let slopes;
                (value, slopes) = loss.of(embedding, class);
                slopes
            };
            network.differentiate(&frames.values, slopes, gradient);
            Ok(value)
        };
        let each = self.gradients.par_iter_mut().enumerate().with_max_len(1);
        let losses = each.map(differentiate).collect::<Result<Vec<f32>, E>>()?;
        let arrays = self.weights.floats().zip(self.first.floats()).zip(self.second.floats()).zip(&self.sizes);
        let array =
            |((((name, weights), (_, first)), (_, second)), &size)| Array { name, weights, first, second, size };
        Vec::from_iter(arrays.map(array))
            .into_par_iter()
            .for_each(|array| _ = array.update(&self.gradients, step, rate));
        Ok(losses.iter().sum::<f32>() / batch as f32)
    }

    /// The weights that lie this `share` of the way from the `original` ones to its own (Wortsman et al. 2022).
    pub fn blended(mut self, mut original: Tensors, share: f32) -> Tensors {
        for ((_, original), (_, own)) in original.floats().zip(self.weights.floats()) {
            original.iter_mut().zip(own).for_each(|(original, own)| *original += share * (*own - *original));
        }
        original
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::campplus::{BANDS, DIM, untrained};
    use crate::testing::normals;

    #[test]
    fn the_loss_falls_and_a_checkpoint_goes_on_to_the_same_bits() {
        let original = untrained([1, 0, 0]);
        let loss = MarginLoss::new(&Vec::from_iter((0..4).map(|class| normals(class, DIM))), 30.0, 0.2);
        // A class varies most in its own bands.
        let example = |step: usize, class: usize| {
            let mut values = normals((4 * step + class) as u64, 30 * BANDS);
            values.iter_mut().enumerate().filter(|(place, _)| place % BANDS / 20 == class).for_each(|(_, x)| *x *= 3.0);
            crate::Result::Ok(Example { frames: Frames { dim: BANDS, values }, class })
        };
        let take = |tuner: &mut Tuner, step| tuner.step(step, 0.01, &loss, 4, |class| example(step, class)).unwrap();
        let mut tuner = Tuner::new(&original);
        let losses = Vec::from_iter((0..40).map(|step| take(&mut tuner, step)));
        assert!(losses[0] > 5.0 && losses[39] < 0.1, "{losses:?}");
        let mut resumed = Tuner::new(&original);
        resumed.resume(tuner.checkpoint());
        let [whole, resumed] = [tuner, resumed].map(|mut tuner| {
            take(&mut tuner, 40);
            tuner.blended(original.clone(), 0.5).encode(serde_json::json!({}))
        });
        assert!(whole == resumed);
    }
}
