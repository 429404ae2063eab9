//! Convolutions with three taps along time, by Winograd's F(6, 3) (Lavin and Gray 2016).
//!
//! Six output frames are Aᵀ[(G g) ⊙ (Bᵀ d)] of eight input frames d: 8 products in place of 18. Over all channels
//! and tiles, each of the eight is one matrix product.

use fearless_simd::{Level, dispatch, prelude::*};

use super::parameters::Layer;
use crate::kernel::{Packed, Precision, Rows, aligned};

pub const CHANNELS: usize = 32;
/// Frames out of one tile, and into it.
pub const TILE: usize = 6;
const POINTS: usize = TILE + 2;

// G, for the points 0, ±1, ±2, ±½ and ∞. In Bᵀ and Aᵀ, opposite points share their even and their odd terms.
const FILTER: [[f32; 3]; POINTS] = [
    [1.0, 0.0, 0.0],
    [-2.0 / 9.0, -2.0 / 9.0, -2.0 / 9.0],
    [-2.0 / 9.0, 2.0 / 9.0, -2.0 / 9.0],
    [1.0 / 90.0, 1.0 / 45.0, 2.0 / 45.0],
    [1.0 / 90.0, -1.0 / 45.0, 2.0 / 45.0],
    [32.0 / 45.0, 16.0 / 45.0, 8.0 / 45.0],
    [32.0 / 45.0, -16.0 / 45.0, 8.0 / 45.0],
    [0.0, 0.0, 1.0],
];

/// Buffers that every convolution shares.
#[derive(Default)]
pub struct Scratch {
    planes: Vec<f32>,
    products: Vec<f32>,
    words: Vec<u32>,
}

/// Eight runs of `width` numbers that start `step` apart.
#[inline(always)]
fn runs(values: &[f32], step: usize, width: usize) -> [&[f32]; POINTS] {
    std::array::from_fn(|point| &values[point * step..][..width])
}

/// The same for writing.
#[inline(always)]
fn runs_mut<const COUNT: usize>(values: &mut [f32], step: usize, width: usize) -> [&mut [f32]; COUNT] {
    let mut runs = values.chunks_mut(step);
    std::array::from_fn(|_| &mut runs.next().expect("there is room for every run")[..width])
}

/// The vectors at `at` in eight `runs`.
#[inline(always)]
fn gather<S: Simd>(simd: S, runs: &[&[f32]; POINTS], at: usize) -> [S::f32s; POINTS] {
    let mut vectors = [S::f32s::splat(simd, 0.0); POINTS];
    for (vector, run) in vectors.iter_mut().zip(runs) {
        *vector = S::f32s::from_slice(simd, &run[at..at + S::f32s::LEN]);
    }
    vectors
}

/// Bᵀ d: eight frames of `width` numbers, `step` apart, to eight planes that start `plane` apart.
#[inline(always)]
fn spread<S: Simd>(simd: S, frames: &[f32], step: usize, width: usize, planes: &mut [f32], plane: usize) {
    let lanes = S::f32s::LEN;
    let frames = runs(frames, step, width);
    let mut planes = runs_mut::<POINTS>(planes, plane, width);
    for at in (0..width / lanes).map(|vector| vector * lanes) {
        let d = gather(simd, &frames, at);
        let even = [
            d[4].mul_add(-4.25, d[2] + d[6]),
            d[4].mul_add(-1.25, d[2].mul_add(0.25, d[6])),
            d[4].mul_add(-5.0, d[2].mul_add(4.0, d[6])),
        ];
        let middle = d[3] * -2.5;
        let odd = [
            d[3].mul_add(-4.25, d[1] + d[5]),
            d[1].mul_add(0.5, d[5].mul_add(2.0, middle)),
            d[1].mul_add(2.0, d[5].mul_add(0.5, middle)),
        ];
        let points = [
            (d[4] - d[2]).mul_add(5.25, d[0] - d[6]),
            even[0] + odd[0],
            even[0] - odd[0],
            even[1] + odd[1],
            even[1] - odd[1],
            even[2] + odd[2],
            even[2] - odd[2],
            (d[3] - d[5]).mul_add(5.25, d[7] - d[1]),
        ];
        for (point, plane) in points.into_iter().zip(&mut planes) {
            point.store_slice(&mut plane[at..at + lanes]);
        }
    }
}

/// G g, one matrix a point, from `taps(input, output)`, which starts with the three weights along time.
fn filters<'a>(
    inputs: usize,
    bias: &[f32],
    taps: impl Fn(usize, usize) -> &'a [f32],
    precision: Precision,
) -> Vec<Packed> {
    let point = |point: usize| {
        let weight = |input, output| FILTER[point].iter().zip(taps(input, output)).map(|(g, tap)| g * tap).sum();
        // Every output takes point 1 with weight 1, so that point can carry the bias.
        Packed::new(inputs, weight, if point == 1 { bias } else { &[0.0; CHANNELS] }, precision)
    };
    (0..POINTS).map(point).collect()
}

/// Multiplies each point's plane by its filter. `rows` are those of the first, and hold all the planes.
fn multiply(filters: &[Packed], rows: Rows, products: &mut [f32], words: &mut Vec<u32>) {
    let planes = rows.values.chunks_exact(rows.values.len() / POINTS);
    let outputs = products.chunks_exact_mut(products.len() / POINTS);
    for ((filter, values), out) in filters.iter().zip(planes).zip(outputs) {
        filter.multiply_overlapping(Rows { values, ..rows }, out, words);
    }
}

/// A dilated convolution over time alone, to 32 channels.
pub struct TimeConvolution {
    inputs: usize,
    dilation: usize,
    filters: Vec<Packed>,
}

impl TimeConvolution {
    /// `layer` is 32 outputs × `inputs` × 3 times.
    pub fn new(layer: &Layer, inputs: usize, dilation: usize, precision: Precision) -> Self {
        let taps = |input: usize, output: usize| &layer.weights[(output * inputs + input) * 3..];
        TimeConvolution { inputs, dilation, filters: filters(inputs, &layer.bias, taps, precision) }
    }

    /// Fills `out`, whose frames are a multiple of 6 dilations, from an `input` two dilations longer.
    pub fn run(&self, input: &[f32], out: &mut [f32], scratch: &mut Scratch) {
        const BLOCK_TILES: usize = 24;
        let TimeConvolution { inputs: width, dilation, .. } = *self;
        let (plane_in, plane_out) = (BLOCK_TILES * width + 16, BLOCK_TILES * CHANNELS + 16);
        let (planes, products) =
            (aligned(&mut scratch.planes, POINTS * plane_in), aligned(&mut scratch.products, POINTS * plane_out));
        // Frames a dilation apart make a tile, so tiles interleave.
        let first_frame = |tile: usize| tile / dilation * TILE * dilation + tile % dilation;
        for (block, out) in out.chunks_mut(BLOCK_TILES * TILE * CHANNELS).enumerate() {
            let (input, tiles) = (&input[block * BLOCK_TILES * TILE * width..], out.len() / (TILE * CHANNELS));
            dispatch!(Level::new(), simd => {
                for tile in 0..tiles {
                    spread(simd, &input[first_frame(tile) * width..], dilation * width, width, &mut planes[tile * width..], plane_in);
                }
                multiply(&self.filters, Rows { values: planes, count: tiles, stride: width }, products, &mut scratch.words);
                for tile in 0..tiles {
                    let target = Target { step: dilation * CHANNELS, residual: None, rectify: false };
                    collect(simd, &products[tile * CHANNELS..], plane_out, CHANNELS, &mut out[first_frame(tile) * CHANNELS..], target);
                }
            });
        }
    }
}

/// How six frames are written: `step` apart, with a `residual` of the same layout added.
#[derive(Clone, Copy)]
struct Target<'a> {
    step: usize,
    residual: Option<&'a [f32]>,
    rectify: bool,
}

/// Aᵀ m: eight planes that start `plane` apart to six frames of `width` numbers.
#[inline(always)]
fn collect<S: Simd>(simd: S, planes: &[f32], plane: usize, width: usize, out: &mut [f32], target: Target) {
    let lanes = S::f32s::LEN;
    let zero = S::f32s::splat(simd, 0.0);
    let planes = runs(planes, plane, width);
    let mut frames = runs_mut::<TILE>(out, target.step, width);
    for at in (0..width / lanes).map(|vector| vector * lanes) {
        let m = gather(simd, &planes, at);
        let even = [m[1] + m[2], m[3] + m[4], m[5] + m[6]];
        let odd = [m[1] - m[2], m[3] - m[4], m[5] - m[6]];
        let sums = [
            m[0] + even[0] + even[1] + even[2],
            odd[1].mul_add(2.0, odd[2].mul_add(0.5, odd[0])),
            even[1].mul_add(4.0, even[2].mul_add(0.25, even[0])),
            odd[1].mul_add(8.0, odd[2].mul_add(0.125, odd[0])),
            even[1].mul_add(16.0, even[2].mul_add(0.0625, even[0])),
            odd[1].mul_add(32.0, odd[2].mul_add(0.03125, odd[0] + m[7])),
        ];
        for (index, (mut sum, frame)) in sums.into_iter().zip(&mut frames).enumerate() {
            if let Some(residual) = target.residual {
                sum += S::f32s::from_slice(simd, &residual[index * target.step + at..][..lanes]);
            }
            if target.rectify { zero.max(sum) } else { sum }.store_slice(&mut frame[at..at + lanes]);
        }
    }
}

/// A 3 × 3 convolution over frequency and time, from 32 channels to 32. The three taps along frequency lie next
/// to each other in memory, so they are just a longer row, at any stride.
pub struct Convolution {
    /// Frequencies in, and the step between those that give an output.
    pub bands: usize,
    stride: usize,
    filters: Vec<Packed>,
}

impl Convolution {
    /// `layer` is 32 outputs × 32 inputs × 3 frequencies × 3 times.
    pub fn new(layer: &Layer, bands: usize, stride: usize, precision: Precision) -> Self {
        let taps = |input: usize, output: usize| {
            &layer.weights[((output * CHANNELS + input % CHANNELS) * 3 + input / CHANNELS) * 3..]
        };
        Convolution { bands, stride, filters: filters(3 * CHANNELS, &layer.bias, taps, precision) }
    }

    /// Fills the whole tiles of `out` with max(0, convolution + `residual`), from an `input` two frames longer.
    pub fn run(&self, input: &[f32], residual: Option<&[f32]>, out: &mut [f32], scratch: &mut Scratch) {
        let (width_in, width_out) = (self.bands * CHANNELS, self.bands / self.stride * CHANNELS);
        // Tiles lie end to end with zeros between, so that all of them are one run of overlapping rows.
        let (tiles, pitch) = (out.len() / (TILE * width_out), width_in + self.stride * CHANNELS);
        let rows = tiles * pitch / (self.stride * CHANNELS) - 1;
        let (plane_in, plane_out) = ((rows * self.stride + 3) * CHANNELS + 16, rows * CHANNELS + 16);
        let (planes, products) =
            (aligned(&mut scratch.planes, POINTS * plane_in), aligned(&mut scratch.products, POINTS * plane_out));
        dispatch!(Level::new(), simd => {
            for tile in 0..tiles {
                let target = &mut planes[tile * pitch..];
                for point in 0..POINTS {
                    target[point * plane_in..][..CHANNELS].fill(0.0);
                    target[point * plane_in + CHANNELS + width_in..][..CHANNELS].fill(0.0);
                }
                spread(simd, &input[tile * TILE * width_in..], width_in, width_in, &mut target[CHANNELS..], plane_in);
            }
            let rows = Rows { values: planes, count: rows, stride: self.stride * CHANNELS };
            multiply(&self.filters, rows, products, &mut scratch.words);
            for tile in 0..tiles {
                let first = tile * TILE * width_out;
                let target = Target { step: width_out, residual: residual.map(|residual| &residual[first..]), rectify: true };
                collect(simd, &products[tile * pitch / self.stride..], plane_out, width_out, &mut out[first..], target);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::normals;

    /// Each with its tolerance, for outputs that deviate by up to 17.
    const PRECISIONS: [(Precision, f64); 2] = [(Precision::Exact, 1e-3), (Precision::Rounded, 0.1)];

    #[test]
    fn matches_the_plain_dilated_convolution() {
        let (layer, input, mut out) = (
            Layer { weights: normals(1, 32 * 16 * 3), bias: normals(2, 32), ..Default::default() },
            normals(3, 160 * 16),
            vec![0.0; 156 * 32],
        );
        for (dilation, (precision, tolerance)) in
            [1, 2].into_iter().flat_map(|dilation| PRECISIONS.map(|one| (dilation, one)))
        {
            TimeConvolution::new(&layer, 16, dilation, precision).run(&input, &mut out, &mut Scratch::default());
            for (place, &got) in out.iter().enumerate() {
                let term = |k: usize| {
                    f64::from(layer.weights[place % 32 * 48 + k])
                        * f64::from(input[(place / 32 + k % 3 * dilation) * 16 + k / 3])
                };
                assert!((f64::from(got - layer.bias[place % 32]) - (0..48).map(term).sum::<f64>()).abs() < tolerance);
            }
        }
    }

    #[test]
    fn matches_the_plain_convolution() {
        let (layer, mut scratch) = (
            Layer { weights: normals(1, 32 * 32 * 9), bias: normals(2, 32), ..Default::default() },
            Scratch::default(),
        );
        for ((bands, stride), (precision, tolerance)) in
            [(10, 1), (20, 2)].into_iter().flat_map(|shape| PRECISIONS.map(|one| (shape, one)))
        {
            let (input, residual, mut out) = (normals(3, 14 * bands * 32), normals(4, 12 * 320), vec![0.0; 12 * 320]);
            Convolution::new(&layer, bands, stride, precision).run(&input, Some(&residual), &mut out, &mut scratch);
            for (place, &got) in out.iter().enumerate() {
                let (time, band, output) = (place / 320, place / 32 % 10, place % 32);
                let term = |k: usize| {
                    let source = (band * stride + k / 3 % 3).checked_sub(1).filter(|&source| source < bands)?;
                    Some(
                        f64::from(layer.weights[output * 288 + k])
                            * f64::from(input[((time + k % 3) * bands + source) * 32 + k / 9]),
                    )
                };
                let want =
                    ((0..288).filter_map(term).sum::<f64>() + f64::from(layer.bias[output] + residual[place])).max(0.0);
                assert!((f64::from(got) - want).abs() < tolerance, "{got} for {want}");
            }
        }
    }
}
