//! The convolutional head: 80 bands of one channel to 10 bands of 32, through four residual blocks.
//!
//! A few frames at a time flow through all the layers, so that activations stay in the cache. Each convolution
//! keeps its last two input frames, and runs one frame behind the one before it.

use super::BANDS;
use super::parameters::Parameters;
use super::winograd::{CHANNELS, Convolution, Scratch, TILE};
use crate::Result;
use crate::kernel::{Rows, Weights};

/// Numbers in each frame that comes out.
pub const OUTPUTS: usize = BANDS / 8 * CHANNELS;
const STEP_FRAMES: usize = 4 * TILE;
/// The residual blocks, each with its stride along frequency.
pub const BLOCKS: [(&str, usize); 4] =
    [("head.layer1.0", 2), ("head.layer1.1", 1), ("head.layer2.0", 2), ("head.layer2.1", 1)];

/// Where the checkpoint, which puts channels before bands, has an output.
pub fn checkpoint_order(output: usize) -> usize {
    output % CHANNELS * (OUTPUTS / CHANNELS) + output / CHANNELS
}

/// What is added to a convolution's result: the input of the one before it, as it is or projected.
enum Shortcut {
    None,
    Identity,
    Projected(Weights),
}

pub struct Head {
    first: Weights,
    layers: Vec<(Convolution, Shortcut)>,
}

impl Head {
    pub fn load(parameters: &Parameters) -> Result<Self> {
        let convolution = |name: &str, number: usize, bands: usize, stride: usize| {
            let layer = parameters.folded(
                &format!("{name}.conv{number}"),
                &format!("{name}.bn{number}"),
                CHANNELS,
                9 * CHANNELS,
            );
            layer.map(|layer| Convolution::new(&layer, bands, stride, parameters.precision))
        };
        let (mut layers, mut bands) = (Vec::new(), BANDS);
        for (name, stride) in BLOCKS {
            let projection =
                || parameters.folded(&format!("{name}.shortcut.0"), &format!("{name}.shortcut.1"), CHANNELS, CHANNELS);
            let shortcut = if stride == 1 { Shortcut::Identity } else { Shortcut::Projected(projection()?.pack()) };
            layers.push((convolution(name, 1, bands, stride)?, Shortcut::None));
            bands /= stride;
            layers.push((convolution(name, 2, bands, 1)?, shortcut));
        }
        layers.push((convolution("head", 2, bands, 2)?, Shortcut::None));
        Ok(Head { first: parameters.folded("head.conv1", "head.bn1", CHANNELS, 9)?.pack(), layers })
    }

    /// The first convolution, for the frame at `time`.
    fn open(&self, features: &[f32], time: usize, out: &mut [f32]) {
        // Three frames interleaved, with a zero band at either end, make each band's nine inputs one run.
        let mut patch = [0.0; 3 * (BANDS + 2)];
        for tap in 0..3 {
            let frame = (time + tap).checked_sub(1).and_then(|time| features.get(time * BANDS..(time + 1) * BANDS));
            frame.unwrap_or_default().iter().enumerate().for_each(|(band, &x)| patch[3 * (band + 1) + tap] = x);
        }
        self.first.multiply(Rows { values: &patch, count: BANDS, stride: 3 }, out, CHANNELS, true);
    }

    /// The output frames, with `margin` frames of zeros before and after.
    pub fn run(&self, features: &[f32], margin: usize) -> Vec<f32> {
        let (frames, depth) = (features.len() / BANDS, self.layers.len());
        let widths: Vec<usize> = self.layers.iter().map(|layer| layer.0.bands * CHANNELS).chain([OUTPUTS]).collect();
        // Buffer i is the input of layer i: its last two frames, then those of this step, which start at `start - i`.
        let mut buffers: Vec<Vec<f32>> = widths.iter().map(|width| vec![0.0; (2 + STEP_FRAMES) * width]).collect();
        let (mut out, mut projected) = (vec![0.0; (frames + 2 * margin) * OUTPUTS], vec![0.0; STEP_FRAMES * widths[1]]);
        let mut scratch = Scratch::default();
        for start in (0..frames + depth).step_by(STEP_FRAMES) {
            let count = STEP_FRAMES.min((frames + depth - start).next_multiple_of(TILE));
            for (index, &width) in widths.iter().enumerate() {
                let (earlier, later) = buffers.split_at_mut(index);
                later[0].copy_within(STEP_FRAMES * width.., 0);
                let fresh = &mut later[0][2 * width..][..count * width];
                if let Some((convolution, shortcut)) = index.checked_sub(1).map(|layer| &self.layers[layer]) {
                    let residual = match shortcut {
                        Shortcut::None => None,
                        Shortcut::Identity => Some(&earlier[index - 2][..]),
                        Shortcut::Projected(weights) => {
                            let rows = Rows {
                                values: &earlier[index - 2],
                                count: count * width / CHANNELS,
                                stride: 2 * CHANNELS,
                            };
                            weights.multiply(rows, &mut projected, CHANNELS, false);
                            Some(&projected[..])
                        }
                    };
                    convolution.run(&earlier[index - 1], residual, fresh, &mut scratch);
                }
                for (offset, frame) in fresh.chunks_exact_mut(width).enumerate() {
                    match (start + offset).checked_sub(index).filter(|&time| time < frames) {
                        None => frame.fill(0.0),
                        Some(time) if index == 0 => self.open(features, time, frame),
                        Some(time) if index == depth => {
                            out[(margin + time) * OUTPUTS..][..OUTPUTS].copy_from_slice(frame)
                        }
                        Some(_) => {}
                    }
                }
            }
        }
        out
    }
}
