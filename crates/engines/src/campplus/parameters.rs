//! The checkpoint's arrays, with batch normalisations turned into a scale and a shift.

use crate::kernel::{Activation, Weights};
use crate::{Result, Tensors};

/// PyTorch's default.
const EPSILON: f32 = 1e-5;

pub struct Parameters<'a>(pub &'a Tensors);

/// A layer's weights in the checkpoint's order, outputs × inputs, and its bias.
pub struct Layer {
    pub weights: Vec<f32>,
    pub bias: Vec<f32>,
}

impl Layer {
    /// Packs it for rows whose input `i` is the checkpoint's input `order(i)`.
    pub fn pack(&self, order: impl Fn(usize) -> usize) -> Weights {
        let inputs = self.weights.len() / self.bias.len();
        Weights::new(inputs, self.bias.len(), |input, output| self.weights[output * inputs + order(input)])
            .with_bias(|output| self.bias[output])
    }
}

impl Parameters<'_> {
    /// An array that a layer may lack, in which case it is all `default`.
    fn optional(&self, name: &str, count: usize, default: f32) -> Result<Vec<f32>> {
        if self.0.shape(name).is_ok() { self.0.get(name, [count, 1]) } else { Ok(vec![default; count]) }
    }

    pub fn norm(&self, name: &str, channels: usize) -> Result<Activation> {
        let (mut scale, mut shift) = (
            self.optional(&format!("{name}.weight"), channels, 1.0)?,
            self.optional(&format!("{name}.bias"), channels, 0.0)?,
        );
        let (mean, variance) = (
            self.0.get(&format!("{name}.running_mean"), [channels, 1])?,
            self.0.get(&format!("{name}.running_var"), [channels, 1])?,
        );
        for channel in 0..channels {
            scale[channel] /= (variance[channel] + EPSILON).sqrt();
            shift[channel] -= scale[channel] * mean[channel];
        }
        Ok(Activation { scale, shift })
    }

    pub fn layer(&self, name: &str, outputs: usize, inputs: usize) -> Result<Layer> {
        Ok(Layer {
            weights: self.0.get(&format!("{name}.weight"), [outputs, inputs])?,
            bias: self.optional(&format!("{name}.bias"), outputs, 0.0)?,
        })
    }

    /// A layer with the normalisation after it folded in.
    pub fn folded(&self, name: &str, norm: &str, outputs: usize, inputs: usize) -> Result<Layer> {
        let (mut layer, Activation { scale, shift }) = (self.layer(name, outputs, inputs)?, self.norm(norm, outputs)?);
        for (output, row) in layer.weights.chunks_exact_mut(inputs).enumerate() {
            row.iter_mut().for_each(|weight| *weight *= scale[output]);
            layer.bias[output] = layer.bias[output] * scale[output] + shift[output];
        }
        Ok(layer)
    }
}
