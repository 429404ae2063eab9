//! CAM++ (Wang et al. 2023): a 2-D convolutional head, three blocks of densely connected time-delay layers with
//! context-aware masking, statistics pooling, and a projection to 192 numbers.
//!
//! Activations are laid out with time outermost and channels innermost, so that every layer is a product of rows
//! with a packed matrix. Each batch normalisation is folded into the product before or after it.
//!
//! In training, the head, the projection and the normalisations' statistics stay as they are.

mod checkpoint;
mod dense;
mod head;
mod parameters;
mod slopes;
mod untrained;
mod winograd;

use unguise_features::Frames;

use crate::kernel::{Activation, Packed, Precision, RowMap, Rows, aligned, rectified};
use crate::network::{Network, over_windows};
use crate::{Result, Tensors};
pub use checkpoint::read_checkpoint;
use dense::{Block, STRIDE};
use head::Head;
use parameters::{Layer, Linear, Norm, Parameters};
pub use slopes::Gradient;
pub use untrained::untrained;

/// Filterbanks in, and numbers out.
pub const BANDS: usize = 80;
pub const DIM: usize = 192;
/// Channels into the first block.
const FIRST_CHANNELS: usize = 128;
const DILATIONS: [usize; 3] = [1, 2, 2];
/// Frames that the layer between the head and the blocks spans. It keeps every second one.
const SPAN: usize = 5;

pub struct CamPlusPlus {
    head: Head,
    entry: Layer,
    packed_entry: Packed,
    blocks: Vec<Block>,
    exit: Norm,
    projection: Linear,
}

/// What the backward pass needs of the forward one.
#[derive(Default)]
struct Trace {
    /// The head's output, and the entry layer's.
    head: Vec<f32>,
    entered: Vec<f32>,
    blocks: [dense::Trace; DILATIONS.len()],
    /// The last block's output.
    state: Vec<f32>,
}

/// Where the checkpoint has an input of the entry layer.
fn entry_order(input: usize) -> usize {
    head::checkpoint_order(input % head::OUTPUTS) * SPAN + input / head::OUTPUTS
}

/// Each channel's mean, then each one's deviation, from their [moments](CamPlusPlus::moments).
fn pool(moments: &[f64]) -> Vec<f32> {
    let steps = moments[0];
    let (sums, squares) = moments[1..].split_at(moments.len() / 2);
    let deviations =
        sums.iter().zip(squares).map(|(sum, square)| ((square - sum * sum / steps).abs() / (steps - 1.0)).sqrt());
    sums.iter().map(|sum| sum / steps).chain(deviations).map(|x| x as f32).collect()
}

impl CamPlusPlus {
    /// From arrays named as in the published checkpoint.
    pub fn load(tensors: &Tensors) -> Result<Self> {
        Self::load_in(Precision::FASTEST, tensors)
    }

    /// With nothing rounded, so that slopes are true, and so that rounding cannot decide between two networks.
    pub fn load_exact(tensors: &Tensors) -> Result<Self> {
        Self::load_in(Precision::Exact, tensors)
    }

    fn load_in(precision: Precision, tensors: &Tensors) -> Result<Self> {
        let parameters = Parameters { tensors, precision };
        let entry = parameters.folded(
            "xvector.tdnn.linear",
            "xvector.tdnn.nonlinear.batchnorm",
            FIRST_CHANNELS,
            head::OUTPUTS * SPAN,
        )?;
        let mut blocks = Vec::new();
        let mut channels = FIRST_CHANNELS;
        for (index, dilation) in DILATIONS.into_iter().enumerate() {
            blocks.push(Block::load(&parameters, index + 1, channels, dilation)?);
            channels = blocks[index].outputs();
        }
        Ok(CamPlusPlus {
            head: Head::load(&parameters)?,
            packed_entry: entry.pack_in(precision, entry_order),
            entry,
            blocks,
            exit: parameters.norm("xvector.out_nonlinear.batchnorm", channels)?,
            projection: parameters
                .folded("xvector.dense.linear", "xvector.dense.nonlinear.batchnorm", DIM, 2 * channels)?
                .into(),
        })
    }

    /// The number of steps in a window, then each last channel's sum over them, then its sum of squares.
    fn moments(&self, features: &[f32], mut trace: Option<&mut Trace>) -> Vec<f64> {
        let steps = (features.len() / BANDS).div_ceil(2);
        let mut buffer = Vec::new();
        let state = aligned(&mut buffer, steps * STRIDE);
        let head = self.head.run(features, SPAN / 2);
        let rows = Rows { values: &head, count: steps, stride: 2 * head::OUTPUTS };
        // The head's output is rectified already.
        self.packed_entry.multiply_mapped(&Activation::rectifier(self.entry.inputs()), rows, state, STRIDE, true);
        if let Some(trace) = &mut trace {
            trace.head = head;
            trace.entered = dense::leading(state, FIRST_CHANNELS);
        }
        for (index, block) in self.blocks.iter().enumerate() {
            block.run(state, trace.as_mut().map(|trace| &mut trace.blocks[index]));
        }
        if let Some(trace) = trace {
            trace.state = state.into();
        }
        let exit = &self.exit.activation;
        let mut moments = vec![0.0; 1 + 2 * exit.scale.len()];
        moments[0] = steps as f64;
        let (sums, squares) = moments[1..].split_at_mut(exit.scale.len());
        for row in state.as_chunks::<STRIDE>().0 {
            for (channel, (sum, square)) in sums.iter_mut().zip(&mut *squares).enumerate() {
                let x = f64::from(rectified(exit.scale[channel] * row[channel] + exit.shift[channel]));
                *sum += x;
                *square += x * x;
            }
        }
        moments
    }

    /// The slopes before the last rectifier, from those of the `pooled` statistics.
    fn unpool(&self, state: &[f32], pooled: &[f32], pooled_slopes: &[f32]) -> Vec<f32> {
        let channels = pooled.len() / 2;
        let steps = (state.len() / STRIDE) as f32;
        let mut slopes = Vec::new();
        self.exit.activation.apply_into(dense::rows(state), channels, &mut slopes);
        for row in slopes.chunks_exact_mut(channels) {
            for (channel, x) in row.iter_mut().enumerate().filter(|(_, x)| **x > 0.0) {
                let standardised = (*x - pooled[channel]) / pooled[channels + channel].max(1e-6);
                *x = pooled_slopes[channel] / steps + pooled_slopes[channels + channel] * standardised / (steps - 1.0);
            }
        }
        slopes
    }

    /// Sets the `gradient` of a loss on the embedding of some `features`, given the function that gives its slopes.
    pub(crate) fn differentiate(
        &self,
        features: &[f32],
        loss: impl FnOnce(&[f32]) -> Vec<f32>,
        gradient: &mut Gradient,
    ) {
        let mut trace = Trace::default();
        let pooled = pool(&self.moments(features, Some(&mut trace)));
        let mut pooled_slopes = Vec::new();
        self.projection.layer.pass_back(&loss(&self.projection.packed.apply(&pooled)), &mut pooled_slopes);
        let mut slopes = vec![0.0; trace.state.len()];
        let last = self.unpool(&trace.state, &pooled, &pooled_slopes);
        self.exit.backward(dense::rows(&trace.state), &last, &mut slopes, gradient);
        for (block, trace) in self.blocks.iter().zip(&trace.blocks).rev() {
            block.backward(trace, &mut slopes, gradient);
        }
        let mut entered = dense::leading(&slopes, FIRST_CHANNELS);
        slopes::unrectify(&trace.entered, &mut entered);
        let order = Vec::from_iter((0..self.entry.inputs()).map(entry_order));
        let mut inputs = vec![0.0; entered.len() / FIRST_CHANNELS * order.len()];
        for (step, row) in inputs.chunks_exact_mut(order.len()).enumerate() {
            order.iter().zip(&trace.head[step * 2 * head::OUTPUTS..]).for_each(|(&place, &x)| row[place] = x);
        }
        self.entry.learn(&inputs, &entered, gradient);
    }
}

impl Network for CamPlusPlus {
    fn dim(&self) -> usize {
        DIM
    }

    fn run(&self, frames: &Frames) -> Result<Vec<f32>> {
        let mut moments = vec![0.0; 1 + self.projection.packed.inputs()];
        over_windows(frames, |window| self.moments(window, None))
            .iter()
            .for_each(|part| crate::shards::add(&mut moments, part));
        Ok(self.projection.packed.apply(&pool(&moments)))
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;
    use crate::testing::normals;

    #[test]
    fn rounding_hardly_moves_an_embedding() {
        let frames = Frames { dim: BANDS, values: normals(1, 231 * BANDS) };
        let weights = untrained([12, 24, 16]);
        let embed = |precision| CamPlusPlus::load_in(precision, &weights).unwrap().run(&frames).unwrap();
        let [exact, rounded] = [Precision::Exact, Precision::Rounded].map(embed).map(crate::backend::unit);
        assert!(exact.iter().zip(rounded).all(|(exact, rounded)| (exact - rounded).abs() < 2e-4));
    }

    #[test]
    fn every_slope_matches_a_finite_difference() {
        // Two segments of unequal length, and two layers in a block.
        let frames = Frames { dim: BANDS, values: normals(1, 231 * BANDS) };
        let weights = untrained([2, 1, 1]);
        let direction = normals(2, DIM);
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(&a, &b)| f64::from(a * b)).sum::<f64>();
        let network = CamPlusPlus::load_exact(&weights).unwrap();
        let mut gradient = Gradient::default();
        network.differentiate(&normals(3, 50 * BANDS), |_| normals(4, DIM), &mut gradient);
        network.differentiate(&frames.values, |_| direction.clone(), &mut gradient);
        let mut copy = weights.clone();
        let learning = Vec::from_iter(copy.floats().filter_map(|(name, _)| Some((name, gradient.get(name)?))));
        assert_eq!(learning.len(), 2 + 4 * 9 + 3 * 3 + 2);
        learning.par_iter().for_each(|&(name, slopes)| {
            // Along the slopes and along a random direction, so that none can be wrong or missing.
            let size = (dot(slopes, slopes) / slopes.len() as f64).sqrt() as f32;
            let along = Vec::from_iter(slopes.iter().zip(normals(5, slopes.len())).map(|(slope, z)| slope / size + z));
            let step = 0.01 / (slopes.len() as f32).sqrt();
            let [above, below] = [step, -step].map(|step| {
                let mut moved = weights.clone();
                let (_, values) = moved.floats().find(|array| array.0 == name).unwrap();
                values.iter_mut().zip(&along).for_each(|(value, along)| *value += step * along);
                dot(&CamPlusPlus::load_exact(&moved).unwrap().run(&frames).unwrap(), &direction)
            });
            let ratio = (above - below) / f64::from(2.0 * step) / dot(slopes, &along);
            assert!((ratio - 1.0).abs() < 0.03, "{name}: {ratio}");
        });
    }
}
