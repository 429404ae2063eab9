//! A block of densely connected layers. Each reads all the channels so far and appends 32 more.
//!
//! A layer narrows its input to 128 channels h, and outputs conv(h) · σ(W₂ max(0, W₁ c)), where the context c is
//! the mean of h over the window plus its mean over the step's segment. So the gate is computed once a segment.

use fearless_simd::{Level, dispatch};

use super::parameters::Parameters;
use super::winograd::{Scratch, TILE, TimeConvolution};
use crate::Result;
use crate::kernel::{Activation, Fused, Rows, Weights, exp_in_place, rectified};
use crate::shards::add;

/// Numbers from one step's channels to the next's: room for 1,024, and no power of two, which caches dislike.
pub const STRIDE: usize = 1_040;
const NARROW: usize = 128;
const GROWTH: usize = 32;
const SEGMENT_STEPS: usize = 100;

struct Layer {
    activation: Activation,
    narrow: Weights,
    local: TimeConvolution,
    squeeze: Weights,
    excite: Weights,
}

pub struct Block {
    layers: Vec<Layer>,
    dilation: usize,
    /// The transition that halves the channels.
    activation: Activation,
    transition: Weights,
}

impl Layer {
    fn load(parameters: &Parameters, name: &str, inputs: usize, dilation: usize) -> Result<Self> {
        let plain =
            |part: &str, outputs, inputs| parameters.layer(&format!("{name}.cam_layer.{part}"), outputs, inputs);
        Ok(Layer {
            activation: parameters.norm(&format!("{name}.nonlinear1.batchnorm"), inputs)?,
            narrow: parameters
                .folded(&format!("{name}.linear1"), &format!("{name}.nonlinear2.batchnorm"), NARROW, inputs)?
                .pack(|input| input),
            local: TimeConvolution::new(&plain("linear_local", GROWTH, 3 * NARROW)?, NARROW, dilation),
            squeeze: plain("linear1", NARROW / 2, NARROW)?.pack(|input| input),
            excite: plain("linear2", GROWTH, NARROW / 2)?.pack(|input| input),
        })
    }

    /// Each segment's gates.
    fn gates(&self, narrowed: &[f32]) -> Vec<f32> {
        let (mut contexts, mut total) = (Vec::new(), [0.0; NARROW]);
        for segment in narrowed.chunks(SEGMENT_STEPS * NARROW) {
            let mut sums = [0.0; NARROW];
            dispatch!(Level::new(), _simd => segment.chunks_exact(NARROW).for_each(|step| add(&mut sums, step)));
            add(&mut total, &sums);
            contexts.extend(sums.map(|sum| sum / (segment.len() / NARROW) as f32));
        }
        let mean = total.map(|sum| sum / (narrowed.len() / NARROW) as f32);
        contexts.chunks_exact_mut(NARROW).for_each(|context| add(context, &mean));
        let hidden: Vec<f32> = self.squeeze.apply(&contexts).into_iter().map(rectified).collect();
        let mut gates = self.excite.apply(&hidden);
        exp_in_place(&mut gates);
        gates.into_iter().map(|odds| odds / (1.0 + odds)).collect()
    }
}

impl Block {
    pub fn load(parameters: &Parameters, number: usize, inputs: usize, layers: usize, dilation: usize) -> Result<Self> {
        let layer = |index| {
            Layer::load(
                parameters,
                &format!("xvector.block{number}.tdnnd{}", index + 1),
                inputs + index * GROWTH,
                dilation,
            )
        };
        let (name, channels) = (format!("xvector.transit{number}"), inputs + layers * GROWTH);
        Ok(Block {
            layers: (0..layers).map(layer).collect::<Result<_>>()?,
            dilation,
            activation: parameters.norm(&format!("{name}.nonlinear.batchnorm"), channels)?,
            transition: parameters.layer(&format!("{name}.linear"), channels / 2, channels)?.pack(|input| input),
        })
    }

    /// Replaces the block's input, at the start of each row of `state`, by its output.
    pub fn run(&self, state: &mut [f32]) {
        let (steps, margin, mut scratch) = (state.len() / STRIDE, self.dilation * NARROW, Scratch::default());
        // The convolution works in whole tiles, and reads zeros beyond either end.
        let padded = steps.next_multiple_of(TILE * self.dilation);
        let (mut narrowed, mut local) = (vec![0.0; padded * NARROW + 2 * margin], vec![0.0; padded * GROWTH]);
        for layer in &self.layers {
            let (rows, inner) =
                (Rows { values: state, count: steps, stride: STRIDE }, &mut narrowed[margin..][..steps * NARROW]);
            layer.narrow.multiply(rows, inner, NARROW, Fused { before: Some(&layer.activation), rectify: true });
            let (gates, start) = (layer.gates(inner), layer.narrow.inputs());
            layer.local.run(&narrowed, &mut local, &mut scratch);
            for (step, (row, local)) in state.chunks_exact_mut(STRIDE).zip(local.chunks_exact(GROWTH)).enumerate() {
                let gated = local.iter().zip(&gates[step / SEGMENT_STEPS * GROWTH..][..GROWTH]);
                row[start..].iter_mut().zip(gated).for_each(|(out, (x, gate))| *out = x * gate);
            }
        }
        let outputs = self.transition.inputs() / 2;
        let mut halved = vec![0.0; 96 * outputs];
        for part in state.chunks_mut(96 * STRIDE) {
            let rows = Rows { values: part, count: part.len() / STRIDE, stride: STRIDE };
            self.transition.multiply(
                rows,
                &mut halved,
                outputs,
                Fused { before: Some(&self.activation), rectify: false },
            );
            part.chunks_exact_mut(STRIDE)
                .zip(halved.chunks_exact(outputs))
                .for_each(|(row, out)| row[..outputs].copy_from_slice(out));
        }
    }
}
