//! A small network of CAM++'s design with random weights, on which training can be tried in seconds.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::dense::{GROWTH, NARROW};
use super::winograd::CHANNELS;
use super::{DIM, FIRST_CHANNELS, SPAN, head};
use crate::Tensors;

struct Drawing {
    rng: ChaCha8Rng,
    tensors: Tensors,
}

impl Drawing {
    fn array(&mut self, name: &str, [rows, columns]: [usize; 2], middle: f32, reach: f32) {
        let values = Vec::from_iter((0..rows * columns).map(|_| middle + self.rng.random_range(-reach..reach)));
        self.tensors.put(name, columns, &values);
    }

    /// With the variance that keeps a rectified signal's size (He et al. 2015).
    fn layer(&mut self, name: &str, outputs: usize, inputs: usize) {
        self.array(&format!("{name}.weight"), [outputs, inputs], 0.0, (6.0 / inputs as f32).sqrt());
    }

    fn norm(&mut self, name: &str, channels: usize) {
        for (part, middle) in [("weight", 1.0), ("bias", 0.0), ("running_mean", 0.0), ("running_var", 1.0)] {
            self.array(&format!("{name}.{part}"), [channels, 1], middle, 0.3);
        }
    }

    fn folded(&mut self, name: &str, norm: &str, outputs: usize, inputs: usize) {
        self.layer(name, outputs, inputs);
        self.norm(norm, outputs);
    }

    fn head(&mut self) {
        self.folded("head.conv1", "head.bn1", CHANNELS, 9);
        self.folded("head.conv2", "head.bn2", CHANNELS, 9 * CHANNELS);
        for (name, _) in head::BLOCKS {
            for number in [1, 2] {
                self.folded(&format!("{name}.conv{number}"), &format!("{name}.bn{number}"), CHANNELS, 9 * CHANNELS);
            }
            self.folded(&format!("{name}.shortcut.0"), &format!("{name}.shortcut.1"), CHANNELS, CHANNELS);
        }
    }

    fn dense_layer(&mut self, name: &str, inputs: usize) {
        self.norm(&format!("{name}.nonlinear1.batchnorm"), inputs);
        self.folded(&format!("{name}.linear1"), &format!("{name}.nonlinear2.batchnorm"), NARROW, inputs);
        self.layer(&format!("{name}.cam_layer.linear_local"), GROWTH, 3 * NARROW);
        for (part, outputs) in [("linear1", NARROW / 2), ("linear2", GROWTH)] {
            let name = format!("{name}.cam_layer.{part}");
            self.array(&format!("{name}.weight"), [outputs, 2 * outputs], 0.0, 0.05);
            self.array(&format!("{name}.bias"), [outputs, 1], 0.0, 0.3);
        }
    }
}

/// The arrays of a network with so many `layers` in each block.
pub fn untrained(layers: [usize; 3]) -> Tensors {
    let mut drawing = Drawing { rng: ChaCha8Rng::seed_from_u64(0), tensors: Tensors::default() };
    drawing.head();
    drawing.folded("xvector.tdnn.linear", "xvector.tdnn.nonlinear.batchnorm", FIRST_CHANNELS, SPAN * head::OUTPUTS);
    for (block, count) in (1..).zip(layers) {
        for layer in 0..count {
            drawing.dense_layer(&format!("xvector.block{block}.tdnnd{}", layer + 1), FIRST_CHANNELS + layer * GROWTH);
        }
        let channels = FIRST_CHANNELS + count * GROWTH;
        drawing.norm(&format!("xvector.transit{block}.nonlinear.batchnorm"), channels);
        drawing.layer(&format!("xvector.transit{block}.linear"), FIRST_CHANNELS, channels);
    }
    drawing.norm("xvector.out_nonlinear.batchnorm", FIRST_CHANNELS);
    drawing.folded("xvector.dense.linear", "xvector.dense.nonlinear.batchnorm", DIM, 2 * FIRST_CHANNELS);
    drawing.tensors
}
