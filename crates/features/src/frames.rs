//! A sequence of feature vectors, and the operations along time: deltas and normalisation.

use fearless_simd::{Level, dispatch};

use crate::spectrum::BLOCK_FRAMES;

/// T frames of D numbers, one frame after another.
#[derive(Clone, Debug, PartialEq)]
pub struct Frames {
    pub dim: usize,
    pub values: Vec<f32>,
}

impl Frames {
    pub fn len(&self) -> usize {
        self.values.len() / self.dim
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn row(&self, frame: usize) -> &[f32] {
        &self.values[frame * self.dim..][..self.dim]
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.dim)
    }

    /// Keeps the frames whose index passes `keep`.
    pub fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        let (dim, mut kept) = (self.dim, 0);
        for frame in (0..self.len()).filter(|&frame| keep(frame)) {
            if kept < frame {
                self.values.copy_within(frame * dim..(frame + 1) * dim, kept * dim);
            }
            kept += 1;
        }
        self.values.truncate(kept * dim);
    }

    /// Appends time derivatives up to `order`, each a regression over ±`window` frames of the one before.
    ///
    /// As in Kaldi, the regressions are composed into one filter an order, and the edge frames are repeated.
    pub(crate) fn with_deltas(self, order: usize, window: usize) -> Frames {
        if order == 0 || self.is_empty() {
            return Frames { dim: self.dim * (order + 1), ..self };
        }
        let norm = 2.0 * (1..=window).map(|lag| (lag * lag) as f32).sum::<f32>();
        let mut filters = vec![vec![1.0f32]];
        for previous in 0..order {
            let mut next = vec![0.0; filters[previous].len() + 2 * window];
            for (i, weight) in filters[previous].iter().enumerate() {
                (0..=2 * window).for_each(|j| next[i + j] += weight * (j as f32 - window as f32) / norm);
            }
            filters.push(next);
        }
        let (count, dim) = (self.len(), self.dim);
        // With the edges repeated, each tap is one long multiply-add.
        let reach = order * window;
        let padded = [&self.row(0).repeat(reach)[..], &self.values, &self.row(count - 1).repeat(reach)].concat();
        let mut values = Vec::with_capacity(count * dim * (order + 1));
        let mut sums = vec![vec![0.0; BLOCK_FRAMES * dim]; order + 1];
        dispatch!(Level::new(), _simd => {
            for first in (0..count).step_by(BLOCK_FRAMES) {
                for (filter, sums) in filters.iter().zip(&mut sums) {
                    sums.fill(0.0);
                    for (tap, weight) in filter.iter().enumerate() {
                        let source = &padded[(first + reach + tap - filter.len() / 2) * dim..];
                        sums.iter_mut().zip(source).for_each(|(sum, x)| *sum += weight * x);
                    }
                }
                for frame in 0..BLOCK_FRAMES.min(count - first) {
                    sums.iter().for_each(|sums| values.extend_from_slice(&sums[frame * dim..][..dim]));
                }
            }
        });
        Frames { dim: dim * (order + 1), values }
    }

    /// Subtracts the mean of the `width` frames around each frame, and divides by their deviation if `variance`.
    pub(crate) fn normalise(&mut self, width: usize, variance: bool) {
        let count = self.len();
        let width = width.min(count);
        let mut normaliser = Normaliser::new(self.dim, variance);
        normaliser.count_in(&self.values[..width * self.dim]);
        if width == count {
            return normaliser.apply(&mut self.values);
        }
        // A sliding window needs the frames that it has already changed.
        let original = self.clone();
        let mut start = 0;
        dispatch!(Level::new(), _simd => {
            for (frame, row) in self.values.chunks_exact_mut(self.dim).enumerate() {
                if start < frame.saturating_sub(width / 2).min(count - width) {
                    normaliser.add(original.row(start), -1.0);
                    normaliser.add(original.row(start + width), 1.0);
                    start += 1;
                }
                normaliser.apply_to_row(row);
            }
        });
    }
}

/// Subtracts the mean of the frames that it has counted, and perhaps divides by their deviation.
pub struct Normaliser {
    count: f64,
    sums: Vec<f64>,
    /// Empty unless it divides.
    squares: Vec<f64>,
}

impl Normaliser {
    pub(crate) fn new(dim: usize, variance: bool) -> Self {
        Normaliser { count: 0.0, sums: vec![0.0; dim], squares: vec![0.0; if variance { dim } else { 0 }] }
    }

    #[inline(always)]
    fn add(&mut self, row: &[f32], sign: f64) {
        self.count += sign;
        self.sums.iter_mut().zip(row).for_each(|(sum, &x)| *sum += sign * f64::from(x));
        self.squares.iter_mut().zip(row).for_each(|(squares, &x)| *squares += sign * f64::from(x) * f64::from(x));
    }

    pub(crate) fn count_in(&mut self, frames: &[f32]) {
        dispatch!(Level::new(), _simd => {
            for row in frames.chunks_exact(self.sums.len()) {
                self.add(row, 1.0);
            }
        });
    }

    #[inline(always)]
    fn apply_to_row(&self, row: &mut [f32]) {
        let share = 1.0 / self.count;
        row.iter_mut().zip(&self.sums).for_each(|(x, sum)| *x -= (sum * share) as f32);
        for ((x, sum), squares) in row.iter_mut().zip(&self.sums).zip(&self.squares) {
            *x /= (squares * share - (sum * share).powi(2)).max(1e-10).sqrt() as f32;
        }
    }

    pub fn apply(&self, frames: &mut [f32]) {
        dispatch!(Level::new(), _simd => {
            for row in frames.chunks_exact_mut(self.sums.len()) {
                self.apply_to_row(row);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn series(f: impl Fn(f32) -> f32) -> Frames {
        Frames { dim: 1, values: (0..20).map(|t| f(t as f32)).collect() }
    }

    #[test]
    fn deltas_of_a_parabola_are_its_derivatives() {
        let frames = series(|t| t * t).with_deltas(2, 2);
        for (got, want) in frames.row(10).iter().zip([100.0, 20.0, 2.0]) {
            assert!((got - want).abs() < 1e-4);
        }
    }

    #[test]
    fn a_sliding_mean_follows_the_frame_and_stops_at_the_edges() {
        let mut frames = series(|t| t);
        frames.normalise(5, false);
        assert_eq!([frames.values[0], frames.values[10], frames.values[19]], [-2.0, 0.0, 2.0]);
    }

    #[test]
    fn whole_normalisation_gives_zero_mean_and_unit_variance() {
        let mut frames = series(|t| 3.0 * t + 7.0);
        frames.normalise(usize::MAX, true);
        assert!(frames.values.iter().sum::<f32>().abs() < 1e-5);
        assert!((frames.values.iter().map(|x| x * x).sum::<f32>() - 20.0).abs() < 1e-4);
    }
}
