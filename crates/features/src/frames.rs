//! A sequence of feature vectors, and the operations along time: deltas and normalisation.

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
        let mut values = vec![0.0; count * dim * (order + 1)];
        // With the edges repeated, each tap is one long multiply-add.
        let (reach, mut sums) = (order * window, vec![0.0; count * dim]);
        let padded = [&self.row(0).repeat(reach)[..], &self.values, &self.row(count - 1).repeat(reach)].concat();
        for (index, filter) in filters.iter().enumerate() {
            for (block, sums) in sums.chunks_mut(2_048).enumerate() {
                sums.fill(0.0);
                for (tap, weight) in filter.iter().enumerate() {
                    let source = &padded[2_048 * block + (reach + tap - filter.len() / 2) * dim..];
                    sums.iter_mut().zip(source).for_each(|(sum, x)| *sum += weight * x);
                }
            }
            values
                .chunks_exact_mut(dim * (order + 1))
                .zip(sums.chunks_exact(dim))
                .for_each(|(row, sums)| row[index * dim..][..dim].copy_from_slice(sums));
        }
        Frames { dim: dim * (order + 1), values }
    }

    /// Subtracts the mean of the `width` frames around each frame, and divides by their deviation if `variance`.
    pub(crate) fn normalise(&mut self, width: usize, variance: bool) {
        let (count, dim) = (self.len(), self.dim);
        let width = width.min(count);
        // A sliding window needs the frames that it has already changed.
        let original = (width < count).then(|| self.clone());
        let (mut sum, mut squares) = (vec![0.0f64; dim], vec![0.0f64; dim]);
        let count_in = |sum: &mut [f64], squares: &mut [f64], row: &[f32], sign: f64| {
            for ((sum, squares), &x) in sum.iter_mut().zip(squares).zip(row) {
                *sum += sign * f64::from(x);
                *squares += sign * f64::from(x) * f64::from(x);
            }
        };
        self.rows().take(width).for_each(|row| count_in(&mut sum, &mut squares, row, 1.0));
        let (mut start, share) = (0, 1.0 / width as f64);
        for (frame, row) in self.values.chunks_exact_mut(dim).enumerate() {
            if let Some(original) = &original
                && start < frame.saturating_sub(width / 2).min(count - width)
            {
                count_in(&mut sum, &mut squares, original.row(start), -1.0);
                count_in(&mut sum, &mut squares, original.row(start + width), 1.0);
                start += 1;
            }
            row.iter_mut().zip(&sum).for_each(|(x, sum)| *x -= (sum * share) as f32);
            if variance {
                for ((x, sum), squares) in row.iter_mut().zip(&sum).zip(&squares) {
                    *x /= (squares * share - (sum * share).powi(2)).max(1e-10).sqrt() as f32;
                }
            }
        }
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
