//! The features of every frame of a recording that arrives in pieces, given out as they are finished.

use unguise_audio::{Resampler, Signal};

use crate::spectrum::BLOCK_FRAMES;
use crate::{Frames, FrontEnd, MeanNormalisation, Normaliser, Speech};

pub struct Extractor {
    pub front_end: FrontEnd,
    resampler: Option<Resampler>,
    /// The samples that frames have yet to take, at the front end's rate.
    pending: Vec<f32>,
    /// Frames before their deltas. The first `given` of them are held only as the neighbours of later ones.
    held: Vec<f32>,
    given: usize,
    /// Where the mean is the whole recording's, which is known only at its end.
    normaliser: Option<Normaliser>,
}

impl Extractor {
    /// For pieces at `rate_hz`.
    pub fn new(front_end: FrontEnd, rate_hz: u32) -> Self {
        let resampler = (rate_hz != front_end.rate_hz).then(|| Resampler::new(rate_hz, front_end.rate_hz));
        let normaliser = (front_end.mean == MeanNormalisation::Recording)
            .then(|| Normaliser::new(front_end.dim(), front_end.variance));
        Extractor { front_end, resampler, pending: Vec::new(), held: Vec::new(), given: 0, normaliser }
    }

    /// Analyses the first so many pending samples, and gives the rest.
    fn analyse(&mut self, length: usize, used: usize) -> Vec<f32> {
        let rest = self.pending[used..].to_vec();
        let mut samples = std::mem::take(&mut self.pending);
        samples.truncate(length);
        let signal = Signal { rate_hz: self.front_end.rate_hz, samples };
        let values = self.front_end.static_frames(&Speech::new(signal, Vec::new())).values;
        append(&mut self.held, values);
        rest
    }

    /// Finishes the frames that are held, but for the last `margin`, which wait for their later neighbours.
    fn give(&mut self, margin: usize) -> Vec<f32> {
        let FrontEnd { deltas, delta_window, mean, sliding_frames, variance, .. } = self.front_end;
        let dim = self.front_end.static_dim();
        let Some(dropped) = (self.held.len() / dim).checked_sub(2 * margin) else { return Vec::new() };
        let kept = self.held[dropped * dim..].to_vec();
        let mut frames =
            Frames { dim, values: std::mem::replace(&mut self.held, kept) }.with_deltas(deltas, delta_window);
        if mean == MeanNormalisation::Sliding {
            frames.normalise(sliding_frames, variance);
        }
        frames.values.truncate((dropped + margin) * frames.dim);
        frames.values.drain(..std::mem::replace(&mut self.given, margin) * frames.dim);
        self.normaliser.iter_mut().for_each(|normaliser| normaliser.count_in(&frames.values));
        frames.values
    }

    /// Gives the frames that are finished, which are none after the first piece.
    pub fn push(&mut self, piece: Vec<f32>) -> Vec<f32> {
        // Whole blocks are taken, so that the bits are those of one analysis.
        let length = self.front_end.samples_in(self.front_end.frame_ms);
        let shift = self.front_end.samples_in(self.front_end.shift_ms);
        let used = self.pending.len().saturating_sub(length) / (BLOCK_FRAMES * shift) * (BLOCK_FRAMES * shift);
        if used > 0 {
            self.pending = self.analyse(used - shift + length, used);
        }
        match &mut self.resampler {
            Some(resampler) => resampler.push(&piece, |block| self.pending.extend_from_slice(block)),
            None => append(&mut self.pending, piece),
        }
        let FrontEnd { deltas, delta_window, mean, sliding_frames, .. } = self.front_end;
        self.give(deltas * delta_window + if mean == MeanNormalisation::Sliding { sliding_frames } else { 0 })
    }

    /// Gives the last frames, and what must still be applied to all of them.
    pub fn finish(mut self) -> (Vec<f32>, Option<Normaliser>) {
        if let Some(resampler) = self.resampler.take() {
            resampler.finish(|block| self.pending.extend_from_slice(block));
        }
        self.analyse(self.pending.len(), self.pending.len());
        (self.give(0), self.normaliser)
    }
}

/// Most recordings are one piece, which is then not copied.
fn append(values: &mut Vec<f32>, more: Vec<f32>) {
    if values.is_empty() { *values = more } else { values.extend(more) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_pieces(front_end: &FrontEnd, signal: &Signal, length: usize) -> Vec<f32> {
        let mut extractor = Extractor::new(front_end.clone(), signal.rate_hz);
        let mut values = Vec::from_iter(signal.samples.chunks(length).flat_map(|piece| extractor.push(piece.into())));
        assert!(extractor.held.len() <= 100 * front_end.static_dim(), "no more than the margins are held");
        let (last, normaliser) = extractor.finish();
        values.extend(last);
        normaliser.inspect(|normaliser| normaliser.apply(&mut values));
        values
    }

    #[test]
    fn pieces_give_the_features_of_the_whole() {
        let signal = unguise_audio::noise(16_000, 100_000, 3.0, 1);
        let deltas = FrontEnd { rate_hz: 8_000, deltas: 2, sliding_frames: 41, variance: true, ..Default::default() };
        let [sliding, centred] =
            [MeanNormalisation::Sliding, MeanNormalisation::Recording].map(|mean| FrontEnd { mean, ..deltas.clone() });
        let envelope = FrontEnd { envelope: true, ..centred.clone() };
        for (front_end, tolerance) in [(FrontEnd::default(), 0.0), (centred, 0.0), (envelope, 0.0), (sliding, 1e-6)] {
            let whole = front_end.extract(&Speech::throughout(signal.clone())).values;
            for length in [333, 20_880, 45_001, 100_000] {
                let values = in_pieces(&front_end, &signal, length);
                assert_eq!(values.len(), whole.len());
                let is_alike = values.iter().zip(&whole).all(|(got, want)| (got - want).abs() <= tolerance);
                assert!(is_alike, "pieces of {length}: {front_end:?}");
            }
        }
    }
}
