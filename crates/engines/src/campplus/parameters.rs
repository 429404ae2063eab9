//! The checkpoint's arrays, with batch normalisations turned into a scale and a shift.

use crate::kernel::{Activation, Packed, Precision, Rows, Weights};
use crate::{Result, Tensors};

/// PyTorch's default.
const EPSILON: f32 = 1e-5;

pub struct Parameters<'a> {
    pub tensors: &'a Tensors,
    /// Of the products that hold most of the work.
    pub precision: Precision,
}

/// A layer's weights in the checkpoint's order, outputs × inputs, and its bias.
#[derive(Default)]
pub struct Layer {
    pub name: String,
    pub weights: Vec<f32>,
    pub bias: Vec<f32>,
    /// The array that moves the bias, if there is one.
    pub bias_array: Option<String>,
    /// What each row of the checkpoint's weights was multiplied by.
    pub scale: Vec<f32>,
}

/// A layer, also packed for products.
pub struct Linear {
    pub layer: Layer,
    pub packed: Weights,
}

/// A batch normalisation γ (x - mean) / deviation + β with fixed statistics, and the rectifier after it.
pub struct Norm {
    pub name: String,
    pub activation: Activation,
    pub mean: Vec<f32>,
    pub deviation: Vec<f32>,
}

/// A normalisation and a rectifier, then a layer.
pub struct Activated {
    pub norm: Norm,
    pub layer: Layer,
    packed: Packed,
}

impl Activated {
    pub fn new(norm: Norm, layer: Layer, precision: Precision) -> Self {
        Activated { norm, packed: layer.pack_in(precision, |input| input), layer }
    }

    /// Its outputs for some `rows`, into the start of `out`.
    pub fn run(&self, rows: Rows, out: &mut [f32], rectify: bool) {
        self.packed.multiply_mapped(&self.norm.activation, rows, out, self.layer.bias.len(), rectify);
    }
}

impl Layer {
    pub fn inputs(&self) -> usize {
        self.weights.len() / self.bias.len()
    }

    pub fn pack(&self) -> Weights {
        let inputs = self.inputs();
        Weights::new(inputs, self.bias.len(), |input, output| self.weights[output * inputs + input])
            .with_bias(|output| self.bias[output])
    }

    /// Packs it for rows whose input `i` is the checkpoint's input `order(i)`.
    pub fn pack_in(&self, precision: Precision, order: impl Fn(usize) -> usize) -> Packed {
        let inputs = self.inputs();
        Packed::new(inputs, |input, output| self.weights[output * inputs + order(input)], &self.bias, precision)
    }
}

impl From<Layer> for Linear {
    fn from(layer: Layer) -> Self {
        Linear { packed: layer.pack(), layer }
    }
}

impl Parameters<'_> {
    pub fn has(&self, array: &str) -> bool {
        self.tensors.shape(array).is_ok()
    }

    /// An array that a layer may lack, in which case it is all `default`.
    fn optional(&self, name: &str, count: usize, default: f32) -> Result<Vec<f32>> {
        if self.has(name) { self.tensors.get(name, [count, 1]) } else { Ok(vec![default; count]) }
    }

    pub fn norm(&self, name: &str, channels: usize) -> Result<Norm> {
        let mut scale = self.optional(&format!("{name}.weight"), channels, 1.0)?;
        let mut shift = self.optional(&format!("{name}.bias"), channels, 0.0)?;
        let mean = self.tensors.get(&format!("{name}.running_mean"), [channels, 1])?;
        let variance = self.tensors.get(&format!("{name}.running_var"), [channels, 1])?;
        let deviation = Vec::from_iter(variance.iter().map(|variance| (variance + EPSILON).sqrt()));
        for channel in 0..channels {
            scale[channel] /= deviation[channel];
            shift[channel] -= scale[channel] * mean[channel];
        }
        Ok(Norm { name: name.into(), activation: Activation { scale, shift }, mean, deviation })
    }

    pub fn layer(&self, name: &str, outputs: usize, inputs: usize) -> Result<Layer> {
        let bias_array = format!("{name}.bias");
        Ok(Layer {
            name: name.into(),
            weights: self.tensors.get(&format!("{name}.weight"), [outputs, inputs])?,
            bias: self.optional(&bias_array, outputs, 0.0)?,
            bias_array: self.has(&bias_array).then_some(bias_array),
            scale: vec![1.0; outputs],
        })
    }

    /// A layer with the normalisation after it folded in.
    pub fn folded(&self, name: &str, norm: &str, outputs: usize, inputs: usize) -> Result<Layer> {
        let mut layer = self.layer(name, outputs, inputs)?;
        let Activation { scale, shift } = self.norm(norm, outputs)?.activation;
        for (output, row) in layer.weights.chunks_exact_mut(inputs).enumerate() {
            let factor = scale[output];
            row.iter_mut().for_each(|weight| *weight *= factor);
            layer.bias[output] = layer.bias[output] * factor + shift[output];
        }
        Ok(Layer { bias_array: Some(format!("{norm}.bias")).filter(|array| self.has(array)), scale, ..layer })
    }
}
