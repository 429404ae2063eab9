//! A block of densely connected layers. Each reads all the channels so far and appends 32 more.
//!
//! A layer narrows its input to 128 channels h, and outputs conv(h) · σ(W₂ max(0, W₁ c)), where the context c is
//! the mean of h over the window plus its mean over the step's segment. So the gate is computed once a segment.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::parameters::{self, Activated, Linear, Parameters};
use super::slopes::{Gradient, unrectify};
use super::winograd::{Scratch, TILE, TimeConvolution};
use crate::kernel::{GROUP, Rows, exp_in_place, rectified};
use crate::shards::add;
use crate::{Error, Result};

const MAX_CHANNELS: usize = 1_024;
/// Numbers from one step's channels to the next's: no power of two, which caches dislike.
pub const STRIDE: usize = MAX_CHANNELS + 16;
pub const NARROW: usize = 128;
pub const GROWTH: usize = 32;
const SEGMENT_STEPS: usize = 100;

struct Layer {
    narrow: Activated,
    local: parameters::Layer,
    convolution: TimeConvolution,
    squeeze: Linear,
    excite: Linear,
}

pub struct Block {
    layers: Vec<Layer>,
    dilation: usize,
    /// The transition to fewer channels.
    transition: Activated,
}

/// Each segment's gates, and the two stages before them.
struct Gating {
    contexts: Vec<f32>,
    hidden: Vec<f32>,
    gates: Vec<f32>,
}

struct LayerTrace {
    narrowed: Vec<f32>,
    local: Vec<f32>,
    gating: Gating,
}

/// What the backward pass needs of the forward one.
#[derive(Default)]
pub struct Trace {
    layers: Vec<LayerTrace>,
    /// All the channels before the transition.
    state: Vec<f32>,
}

pub fn rows(state: &[f32]) -> Rows<'_> {
    Rows { values: state, count: state.len() / STRIDE, stride: STRIDE }
}

impl Layer {
    fn load(parameters: &Parameters, name: &str, inputs: usize, dilation: usize) -> Result<Self> {
        let plain =
            |part: &str, outputs, inputs| parameters.layer(&format!("{name}.cam_layer.{part}"), outputs, inputs);
        let local = plain("linear_local", GROWTH, 3 * NARROW)?;
        Ok(Layer {
            narrow: Activated::new(
                parameters.norm(&format!("{name}.nonlinear1.batchnorm"), inputs)?,
                parameters.folded(
                    &format!("{name}.linear1"),
                    &format!("{name}.nonlinear2.batchnorm"),
                    NARROW,
                    inputs,
                )?,
                parameters.precision,
            ),
            convolution: TimeConvolution::new(&local, NARROW, dilation, parameters.precision),
            local,
            squeeze: plain("linear1", NARROW / 2, NARROW)?.into(),
            excite: plain("linear2", GROWTH, NARROW / 2)?.into(),
        })
    }

    fn gating(&self, narrowed: &[f32]) -> Gating {
        let mut contexts = Vec::new();
        let mut total = [0.0; NARROW];
        for segment in narrowed.chunks(SEGMENT_STEPS * NARROW) {
            let mut sums = [0.0; NARROW];
            dispatch!(Level::new(), _simd => segment.as_chunks::<NARROW>().0.iter().for_each(|step| add(&mut sums, step)));
            add(&mut total, &sums);
            contexts.extend(sums.map(|sum| sum / (segment.len() / NARROW) as f32));
        }
        let mean = total.map(|sum| sum / (narrowed.len() / NARROW) as f32);
        contexts.as_chunks_mut::<NARROW>().0.iter_mut().for_each(|context| add(context, &mean));
        let hidden: Vec<f32> = self.squeeze.packed.apply(&contexts).into_iter().map(rectified).collect();
        let mut odds = self.excite.packed.apply(&hidden);
        exp_in_place(&mut odds);
        Gating { contexts, hidden, gates: odds.into_iter().map(|odds| odds / (1.0 + odds)).collect() }
    }

    /// Takes the slopes of the gates back, and adds what they give to those of the `narrowed` channels.
    fn ungate(&self, gating: &Gating, mut slopes: Vec<f32>, narrowed: &mut [f32], gradient: &mut Gradient) {
        slopes.iter_mut().zip(&gating.gates).for_each(|(slope, gate)| *slope *= gate * (1.0 - gate));
        let mut hidden = self.excite.layer.backward(&gating.hidden, &slopes, gradient);
        unrectify(&gating.hidden, &mut hidden);
        let contexts = self.squeeze.layer.backward(&gating.contexts, &hidden, gradient);
        let mut total = [0.0; NARROW];
        contexts.as_chunks::<NARROW>().0.iter().for_each(|context| add(&mut total, context));
        let steps = (narrowed.len() / NARROW) as f32;
        for (segment, context) in narrowed.chunks_mut(SEGMENT_STEPS * NARROW).zip(contexts.as_chunks::<NARROW>().0) {
            let own_steps = (segment.len() / NARROW) as f32;
            let share: [f32; NARROW] =
                std::array::from_fn(|channel| context[channel] / own_steps + total[channel] / steps);
            segment.as_chunks_mut::<NARROW>().0.iter_mut().for_each(|step| add(step, &share));
        }
    }

    /// Adds to the `slopes` of the channels that it read, from the slopes of those that it appended.
    fn backward(
        &self,
        trace: &LayerTrace,
        state: &[f32],
        dilation: usize,
        slopes: &mut [f32],
        gradient: &mut Gradient,
    ) {
        let mut gates = vec![0.0; trace.gating.gates.len()];
        let mut local = Vec::with_capacity(trace.local.len());
        for (step, (row, values)) in
            slopes.as_chunks::<STRIDE>().0.iter().zip(trace.local.as_chunks::<GROWTH>().0).enumerate()
        {
            let appended = &row[self.narrow.layer.inputs()..][..GROWTH];
            let segment = step / SEGMENT_STEPS * GROWTH;
            gates[segment..]
                .iter_mut()
                .zip(appended.iter().zip(values))
                .for_each(|(sum, (slope, x))| *sum += slope * x);
            local.extend(appended.iter().zip(&trace.gating.gates[segment..]).map(|(slope, gate)| slope * gate));
        }
        let mut narrowed = self.local.convolve_back(&trace.narrowed, &local, dilation, gradient);
        self.ungate(&trace.gating, gates, &mut narrowed, gradient);
        unrectify(&trace.narrowed, &mut narrowed);
        self.narrow.backward(rows(state), &narrowed, slopes, gradient);
    }
}

impl Block {
    /// It has as many layers and outputs as the arrays show.
    pub fn load(parameters: &Parameters, number: usize, inputs: usize, dilation: usize) -> Result<Self> {
        let names = (1..).map(|layer| format!("xvector.block{number}.tdnnd{layer}"));
        let names = Vec::from_iter(names.take_while(|name| parameters.has(&format!("{name}.linear1.weight"))));
        let channels = inputs + names.len() * GROWTH;
        let transit = format!("xvector.transit{number}");
        let outputs = parameters.tensors.shape(&format!("{transit}.linear.weight"))?[0];
        if channels > MAX_CHANNELS || !(1..=channels).contains(&outputs) || !outputs.is_multiple_of(GROUP) {
            return Err(Error::Model(format!("its block {number} cannot take {channels} channels to {outputs}")));
        }
        let layer = |(index, name): (usize, &String)| Layer::load(parameters, name, inputs + index * GROWTH, dilation);
        Ok(Block {
            layers: names.par_iter().enumerate().map(layer).collect::<Result<_>>()?,
            dilation,
            transition: Activated::new(
                parameters.norm(&format!("{transit}.nonlinear.batchnorm"), channels)?,
                parameters.layer(&format!("{transit}.linear"), outputs, channels)?,
                parameters.precision,
            ),
        })
    }

    pub fn outputs(&self) -> usize {
        self.transition.layer.bias.len()
    }

    /// Replaces the block's input, at the start of each row of `state`, by its output.
    pub fn run(&self, state: &mut [f32], mut trace: Option<&mut Trace>) {
        let steps = state.len() / STRIDE;
        let margin = self.dilation * NARROW;
        // The convolution works in whole tiles, and reads zeros beyond either end.
        let padded = steps.next_multiple_of(TILE * self.dilation);
        let mut narrowed = vec![0.0; padded * NARROW + 2 * margin];
        let mut local = vec![0.0; padded * GROWTH];
        let mut scratch = Scratch::default();
        for layer in &self.layers {
            let inner = margin..margin + steps * NARROW;
            layer.narrow.run(rows(state), &mut narrowed[inner.clone()], true);
            let gating = layer.gating(&narrowed[inner.clone()]);
            layer.convolution.run(&narrowed, &mut local, &mut scratch);
            let start = layer.narrow.layer.inputs();
            for (step, (row, local)) in
                state.as_chunks_mut::<STRIDE>().0.iter_mut().zip(local.as_chunks::<GROWTH>().0).enumerate()
            {
                let gated = local.iter().zip(&gating.gates[step / SEGMENT_STEPS * GROWTH..][..GROWTH]);
                row[start..].iter_mut().zip(gated).for_each(|(out, (x, gate))| *out = x * gate);
            }
            if let Some(trace) = &mut trace {
                trace.layers.push(LayerTrace { narrowed: narrowed[inner].into(), local: local.clone(), gating });
            }
        }
        if let Some(trace) = trace {
            trace.state = state.into();
        }
        let outputs = self.outputs();
        let mut fewer = vec![0.0; 96 * outputs];
        for part in state.chunks_mut(96 * STRIDE) {
            self.transition.run(rows(part), &mut fewer, false);
            part.as_chunks_mut::<STRIDE>()
                .0
                .iter_mut()
                .zip(fewer.chunks_exact(outputs))
                .for_each(|(row, out)| row[..outputs].copy_from_slice(out));
        }
    }

    /// Replaces the `slopes` of its output, laid out as the state is, by those of its input.
    pub fn backward(&self, trace: &Trace, slopes: &mut [f32], gradient: &mut Gradient) {
        let outputs = leading(slopes, self.outputs());
        slopes.fill(0.0);
        self.transition.backward(rows(&trace.state), &outputs, slopes, gradient);
        for (layer, own) in self.layers.iter().zip(&trace.layers).rev() {
            layer.backward(own, &trace.state, self.dilation, slopes, gradient);
        }
    }
}

/// The first `channels` of each row of a `state`.
pub fn leading(state: &[f32], channels: usize) -> Vec<f32> {
    Vec::from_iter(state.as_chunks::<STRIDE>().0.iter().map(|row| &row[..channels])).concat()
}
