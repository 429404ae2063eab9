//! The GMM-UBM engine: MAP adaptation of means, and top-N scoring (Reynolds, Quatieri and Dunn 2000).
//!
//! A component that saw `n` frames moves from the background mean toward their mean by `n / (n + relevance)`.
//! Call that move δ, in deviations. With z = (x - μ) / σ, the component's log-likelihood changes by δ·z - |δ|²/2,
//! so a frame's likelihood ratio is Σ γ_c exp(δ_c·z_c - |δ_c|²/2) over its N best background posteriors γ.

use rayon::prelude::*;
use unguise_features::{FrontEnd, Speech, log_floored};

use super::{Gmm, add_scaled};
use crate::kernel::{Weights, exp_in_place};
use crate::{Cohort, Engine, Error, Measurement, Representation, Result, Scorer, Speaker};

/// Speakers and frames scored at once.
const BLOCK_SPEAKERS: usize = 64;
const BLOCK_FRAMES: usize = 4_096;

/// A representation holds, for each frame, its D features and then N pairs of component and posterior.
pub struct GmmUbm {
    pub front_end: FrontEnd,
    pub ubm: Gmm,
    pub relevance: f32,
    pub top: usize,
}

impl GmmUbm {
    fn width(&self) -> usize {
        self.ubm.dim + 2 * self.top
    }

    fn rank(&self, frames: &[f32]) -> Vec<f32> {
        let (mut rows, mut best) = (Vec::new(), Vec::new());
        self.ubm.align(frames, |frame| {
            best.clear();
            best.extend(frame.components.iter().zip(frame.posteriors).map(|(&c, &posterior)| (c as f32, posterior)));
            best.sort_by(|a, b| b.1.total_cmp(&a.1));
            best.resize(self.top, (0.0, 0.0));
            let total: f32 = best.iter().map(|pair| pair.1).sum();
            rows.extend(&frame.powers[..self.ubm.dim]);
            rows.extend(best.iter().flat_map(|&(c, posterior)| [c, posterior / total]));
        });
        rows
    }

    /// For each component, the map from z to every speaker's change of log-likelihood.
    fn changes(&self, speakers: &[&Speaker]) -> Vec<Weights> {
        let dim = self.ubm.dim;
        let component = |c: usize| {
            let moves = |speaker: usize| &speakers[speaker].0[c * dim..][..dim];
            Weights::new(dim, speakers.len(), |d, speaker| moves(speaker)[d])
                .with_bias(|speaker| -0.5 * moves(speaker).iter().map(|x| x * x).sum::<f32>())
        };
        (0..self.ubm.components()).into_par_iter().map(component).collect()
    }

    /// The mean log-likelihood ratio of a frame, for each of the `speakers` in `changes`.
    fn score_recording(&self, changes: &[Weights], speakers: usize, recording: &Representation) -> Vec<f32> {
        let (dim, width) = (self.ubm.dim, self.width());
        let (mut totals, mut standardised) = (vec![0.0f64; speakers], Vec::new());
        for block in recording.0.chunks(BLOCK_FRAMES * width) {
            let mut members = vec![Vec::new(); changes.len()];
            for (frame, row) in block.chunks_exact(width).enumerate() {
                for pair in row[dim..].as_chunks::<2>().0.iter().filter(|pair| pair[1] > 0.0) {
                    members[pair[0] as usize].push((frame, pair[1]));
                }
            }
            let mut ratios = vec![0.0; block.len() / width * speakers];
            for (c, members) in members.iter().enumerate() {
                let parameters = self.ubm.means[c * dim..][..dim].iter().zip(&self.ubm.variances[c * dim..][..dim]);
                standardised.clear();
                for &(frame, _) in members {
                    let features = block[frame * width..][..dim].iter().zip(parameters.clone());
                    standardised.extend(features.map(|(x, (mean, variance))| (x - mean) / variance.sqrt()));
                }
                let mut factors = changes[c].apply(&standardised);
                exp_in_place(&mut factors);
                for (&(frame, posterior), factors) in members.iter().zip(factors.chunks_exact(speakers)) {
                    add_scaled(&mut ratios[frame * speakers..][..speakers], posterior, factors);
                }
            }
            log_floored(&mut ratios, f32::MIN_POSITIVE);
            for row in ratios.chunks_exact(speakers) {
                totals.iter_mut().zip(row).for_each(|(total, &ratio)| *total += f64::from(ratio));
            }
        }
        totals.iter().map(|total| (total / (recording.0.len() / width) as f64) as f32).collect()
    }
}

impl Scorer for GmmUbm {
    fn score(&self, speakers: &[&Speaker], recordings: &[&Representation]) -> Vec<f32> {
        let mut scores = vec![0.0; recordings.len() * speakers.len()];
        for (index, block) in speakers.chunks(BLOCK_SPEAKERS).enumerate() {
            let changes = self.changes(block);
            scores.par_chunks_exact_mut(speakers.len()).zip(recordings).for_each(|(row, recording)| {
                row[index * BLOCK_SPEAKERS..][..block.len()].copy_from_slice(&self.score_recording(
                    &changes,
                    block.len(),
                    recording,
                ));
            });
        }
        scores
    }
}

impl Engine for GmmUbm {
    fn measure(&self, speech: &Speech) -> Result<Measurement> {
        let frames = self.front_end.extract(speech);
        if frames.is_empty() {
            return Err(Error::Speech("it holds no frame of speech".into()));
        }
        Ok(Measurement(self.rank(&frames.values)))
    }

    fn merge(&self, pieces: Vec<(Measurement, usize)>) -> Measurement {
        Measurement(pieces.into_iter().flat_map(|piece| piece.0.0).collect())
    }

    fn represent(&self, measurements: Vec<Measurement>) -> Result<Vec<Representation>> {
        Ok(measurements.into_iter().map(|measurement| Representation(measurement.0)).collect())
    }

    fn enrol(&self, recordings: &[&Representation]) -> Speaker {
        let dim = self.ubm.dim;
        let rows = recordings.iter().flat_map(|recording| recording.0.chunks_exact(self.width()));
        let mut statistics = self.ubm.statistics(&rows.flat_map(|row| &row[..dim]).copied().collect::<Vec<_>>());
        for (sums, n) in statistics.deviations.chunks_exact_mut(dim).zip(&statistics.occupancy) {
            sums.iter_mut().for_each(|sum| *sum /= n + self.relevance);
        }
        Speaker(statistics.deviations)
    }

    fn adapt(&self, _: &Cohort) -> Option<Box<dyn Scorer + '_>> {
        None
    }

    fn likeness(&self, _: &[&Speaker], _: &[&Representation]) -> Option<Vec<f32>> {
        None
    }

    fn embedding_dim(&self) -> Option<usize> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{plain_likelihoods, random_gmm};
    use super::*;
    use crate::testing::normals;

    #[test]
    fn scores_match_the_plain_likelihood_ratio_in_any_batch() {
        let engine = GmmUbm { front_end: FrontEnd::default(), ubm: random_gmm(8, 5), relevance: 16.0, top: 8 };
        let voice = |seed, shift: f32| normals(seed, 5 * 400).iter().map(|x| x + shift).collect::<Vec<_>>();
        let enrol = |frames: Vec<f32>| engine.enrol(&[&Representation(engine.rank(&frames))]);
        let (same, other, frames) = (enrol(voice(4, 0.7)), enrol(voice(5, -0.7)), voice(6, 0.7));
        let test = Representation(engine.rank(&frames));
        let scores = engine.score(&[&other, &same], &[&test]);
        assert!(scores[0] < 0.0 && scores[1] > 0.0);
        assert_eq!(engine.score(&[&same], &[&test, &test]), [scores[1]; 2]);
        let ubm = &engine.ubm;
        let adapted: Vec<f32> = (0..40).map(|i| ubm.means[i] + same.0[i] * ubm.variances[i].sqrt()).collect();
        let likelihood = |means: &[f32], frame: &[f32]| {
            plain_likelihoods(ubm, means, frame).iter().map(|x| x.exp()).sum::<f64>().ln()
        };
        let plain =
            frames.chunks(5).map(|frame| likelihood(&adapted, frame) - likelihood(&ubm.means, frame)).sum::<f64>()
                / 400.0;
        assert!((f64::from(scores[1]) - plain).abs() < 0.01, "{} against {plain}", scores[1]);
    }
}
