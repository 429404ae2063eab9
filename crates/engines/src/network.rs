//! What all neural embedders share: features in, windows of bounded length, one vector out.

use rayon::prelude::*;
use unguise_features::{Frames, FrontEnd, Speech};

use crate::{Embedder, Error, Measurement, Result};

/// A network sees at most this many frames at once (a minute and a half), which bounds its memory.
const WINDOW_FRAMES: usize = 9_000;
/// More would be faster on a large machine, but would let memory grow with the threads.
const WINDOWS_AT_ONCE: usize = 2;
/// Pooling a deviation needs several steps.
const MIN_FRAMES: usize = 20;

pub trait Network: Send + Sync {
    fn dim(&self) -> usize;
    /// The embedding of all the frames, however many.
    fn run(&self, frames: &Frames) -> Result<Vec<f32>>;
}

/// The frames in as few windows as will hold them, of equal length to within a frame.
fn windows(frames: &Frames) -> Vec<&[f32]> {
    let count = frames.len().div_ceil(WINDOW_FRAMES);
    let edge = |window: usize| window * frames.len() / count * frames.dim;
    (0..count).map(|window| &frames.values[edge(window)..edge(window + 1)]).collect()
}

/// `run` on each window of the frames, in order.
pub(crate) fn over_windows<T: Send>(frames: &Frames, run: impl Fn(&[f32]) -> T + Sync) -> Vec<T> {
    let at_once = |group: &[&[f32]]| group.par_iter().map(|window| run(window)).collect::<Vec<_>>();
    windows(frames).chunks(WINDOWS_AT_ONCE).flat_map(at_once).collect()
}

pub struct NeuralEmbedder {
    pub front_end: FrontEnd,
    pub network: Box<dyn Network>,
}

impl Embedder for NeuralEmbedder {
    fn dim(&self) -> usize {
        self.network.dim()
    }

    /// Each recording runs through the network alone, so no padding or neighbour can touch its embedding.
    fn measure(&self, speech: &Speech) -> Result<Measurement> {
        let frames = self.front_end.extract(speech);
        if frames.len() < MIN_FRAMES {
            return Err(Error::Speech(format!(
                "it holds {} frames of speech, and the network needs {MIN_FRAMES}",
                frames.len()
            )));
        }
        self.network.run(&frames).and_then(crate::vector::usable).map(Measurement)
    }

    fn embed(&self, measurements: Vec<Measurement>) -> Result<Vec<Vec<f32>>> {
        Ok(measurements.into_iter().map(|measurement| measurement.0).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_are_bounded_and_hold_every_frame() {
        for (count, lengths) in [(20, vec![20]), (9_000, vec![9_000]), (18_001, vec![6_000, 6_000, 6_001])] {
            let frames = Frames { dim: 2, values: (0..2 * count).map(|i| i as f32).collect() };
            assert_eq!(windows(&frames).concat(), frames.values);
            assert_eq!(windows(&frames).iter().map(|window| window.len() / 2).collect::<Vec<_>>(), lengths);
        }
    }
}
