//! The features of every frame of a recording that arrives in pieces, of which only the features are kept.

use unguise_audio::{Resampler, Signal};

use crate::spectrum::BLOCK_FRAMES;
use crate::{Frames, FrontEnd, Speech};

pub struct Extractor {
    pub front_end: FrontEnd,
    resampler: Option<Resampler>,
    /// The samples that frames have yet to take, at the front end's rate.
    pending: Vec<f32>,
    values: Vec<f32>,
}

impl Extractor {
    /// For pieces at `rate_hz`.
    pub fn new(front_end: FrontEnd, rate_hz: u32) -> Self {
        let resampler = (rate_hz != front_end.rate_hz).then(|| Resampler::new(rate_hz, front_end.rate_hz));
        Extractor { front_end, resampler, pending: Vec::new(), values: Vec::new() }
    }

    /// Analyses the first so many pending samples, and gives the rest.
    fn analyse(&mut self, length: usize, used: usize) -> Vec<f32> {
        let rest = self.pending[used..].to_vec();
        let mut samples = std::mem::take(&mut self.pending);
        samples.truncate(length);
        let signal = Signal { rate_hz: self.front_end.rate_hz, samples };
        let values = self.front_end.static_frames(&Speech::new(signal, Vec::new())).values;
        append(&mut self.values, values);
        rest
    }

    pub fn push(&mut self, piece: Vec<f32>) {
        // Whole blocks are taken, so that the bits are those of one analysis. An envelope needs the F0 of the whole.
        let length = self.front_end.samples_in(self.front_end.frame_ms);
        let shift = self.front_end.samples_in(self.front_end.shift_ms);
        let used = self.pending.len().saturating_sub(length) / (BLOCK_FRAMES * shift) * (BLOCK_FRAMES * shift);
        if used > 0 && !self.front_end.envelope {
            self.pending = self.analyse(used - shift + length, used);
        }
        match &mut self.resampler {
            Some(resampler) => resampler.push(&piece, |block| self.pending.extend_from_slice(block)),
            None => append(&mut self.pending, piece),
        }
    }

    pub fn finish(mut self) -> Frames {
        if let Some(resampler) = self.resampler.take() {
            resampler.finish(|block| self.pending.extend_from_slice(block));
        }
        self.analyse(self.pending.len(), self.pending.len());
        let FrontEnd { deltas, delta_window, .. } = self.front_end;
        let frames = Frames { dim: self.front_end.static_dim(), values: self.values };
        self.front_end.normalised(frames.with_deltas(deltas, delta_window))
    }
}

/// Most recordings are one piece, which is then not copied.
fn append(values: &mut Vec<f32>, more: Vec<f32>) {
    if values.is_empty() { *values = more } else { values.extend(more) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MeanNormalisation;

    #[test]
    fn pieces_give_the_bits_of_the_whole() {
        let signal = unguise_audio::noise(16_000, 100_000, 3.0, 1);
        let sliding = FrontEnd { rate_hz: 8_000, deltas: 2, mean: MeanNormalisation::Sliding, ..Default::default() };
        for front_end in [FrontEnd::default(), FrontEnd { envelope: true, ..sliding.clone() }, sliding] {
            let whole = front_end.extract(&Speech::throughout(signal.clone()));
            for length in [333, 20_880, 45_001, 100_000] {
                let mut extractor = Extractor::new(front_end.clone(), signal.rate_hz);
                signal.samples.chunks(length).for_each(|piece| extractor.push(piece.into()));
                assert!(extractor.finish() == whole, "pieces of {length}: {front_end:?}");
            }
        }
    }
}
