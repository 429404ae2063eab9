//! CAM++ (Wang et al. 2023): a 2-D convolutional head, three blocks of densely connected time-delay layers with
//! context-aware masking, statistics pooling, and a projection to 192 numbers.
//!
//! Activations are laid out with time outermost and channels innermost, so that every layer is a product of rows
//! with a packed matrix. Each batch normalisation is folded into the product before or after it.

mod checkpoint;
mod dense;
mod head;
mod parameters;
mod winograd;

use rayon::prelude::*;
use unguise_features::Frames;

use crate::kernel::{Activation, Fused, Rows, Weights, aligned, rectified};
use crate::network::{Network, over_windows};
use crate::{Result, Tensors};
pub use checkpoint::read_checkpoint;
use dense::Block;
use head::Head;
use parameters::Parameters;

/// Filterbanks in, and numbers out.
pub const BANDS: usize = 80;
pub const DIM: usize = 192;
/// Channels into the first block, and out of the last.
const FIRST_CHANNELS: usize = 128;
const LAST_CHANNELS: usize = 512;
/// Frames that the layer between the head and the blocks spans. It keeps every second one.
const SPAN: usize = 5;

pub struct CamPlusPlus {
    head: Head,
    entry: Weights,
    blocks: Vec<Block>,
    exit: Activation,
    projection: Weights,
}

impl CamPlusPlus {
    /// From arrays named as in the published checkpoint.
    pub fn load(tensors: &Tensors) -> Result<Self> {
        let parameters = Parameters(tensors);
        let block = |(index, (inputs, layers, dilation))| Block::load(&parameters, index + 1, inputs, layers, dilation);
        let shapes = vec![(FIRST_CHANNELS, 12, 1), (256, 24, 2), (512, 16, 2)];
        let entry = parameters.folded(
            "xvector.tdnn.linear",
            "xvector.tdnn.nonlinear.batchnorm",
            FIRST_CHANNELS,
            head::OUTPUTS * SPAN,
        )?;
        Ok(CamPlusPlus {
            head: Head::load(&parameters)?,
            entry: entry.pack(|input| head::checkpoint_order(input % head::OUTPUTS) * SPAN + input / head::OUTPUTS),
            blocks: shapes.into_par_iter().enumerate().map(block).collect::<Result<_>>()?,
            exit: parameters.norm("xvector.out_nonlinear.batchnorm", LAST_CHANNELS)?,
            projection: parameters
                .folded("xvector.dense.linear", "xvector.dense.nonlinear.batchnorm", DIM, 2 * LAST_CHANNELS)?
                .pack(|input| input),
        })
    }

    /// The number of steps in a window, then each last channel's sum over them, then its sum of squares.
    fn moments(&self, features: &[f32]) -> Vec<f64> {
        let steps = (features.len() / BANDS).div_ceil(2);
        let mut buffer = Vec::new();
        let state = aligned(&mut buffer, steps * dense::STRIDE);
        let rows = Rows { values: &self.head.run(features, SPAN / 2), count: steps, stride: 2 * head::OUTPUTS };
        self.entry.multiply(rows, state, dense::STRIDE, Fused { rectify: true, ..Default::default() });
        self.blocks.iter().for_each(|block| block.run(state));
        let mut moments = vec![0.0; 1 + 2 * LAST_CHANNELS];
        moments[0] = steps as f64;
        let (sums, squares) = moments[1..].split_at_mut(LAST_CHANNELS);
        for row in state.chunks_exact(dense::STRIDE) {
            for (channel, (sum, square)) in sums.iter_mut().zip(&mut *squares).enumerate() {
                let x = f64::from(rectified(self.exit.scale[channel] * row[channel] + self.exit.shift[channel]));
                (*sum, *square) = (*sum + x, *square + x * x);
            }
        }
        moments
    }
}

impl Network for CamPlusPlus {
    fn dim(&self) -> usize {
        DIM
    }

    fn run(&self, frames: &Frames) -> Result<Vec<f32>> {
        let mut moments = vec![0.0; 1 + 2 * LAST_CHANNELS];
        over_windows(frames, |window| self.moments(window))
            .iter()
            .for_each(|part| crate::shards::add(&mut moments, part));
        let (steps, (sums, squares)) = (moments[0], moments[1..].split_at(LAST_CHANNELS));
        let deviations =
            sums.iter().zip(squares).map(|(sum, square)| ((square - sum * sum / steps).abs() / (steps - 1.0)).sqrt());
        let pooled: Vec<f32> = sums.iter().map(|sum| sum / steps).chain(deviations).map(|x| x as f32).collect();
        Ok(self.projection.apply(&pooled))
    }
}
