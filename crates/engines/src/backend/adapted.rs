//! Scoring, by a back end as it was trained or as a population adapts it.
//!
//! Each side is centred on the population in its own conditions. Under cosine scoring the projection is followed
//! by full-rank LDA, which there is whitening by the within-speaker covariance: that covariance is measured across
//! the two sides, so it holds the very difference between the case's conditions. It gets the cohort's weight, and a
//! sphere gets the rest. A rough simulation of the disguise is used only for want of a basis that training learnt.

use faer::Side;
use rayon::prelude::*;

use super::plda::Plda;
use super::scatter::{Scatter, shrink};
use super::{Backend, Linear, mean};
use crate::kernel::Weights;
use crate::{Cohort, Disguised, Representation, Scorer, Speaker};

pub struct Adapted<'a> {
    backend: &'a Backend,
    /// In place of the back end's own.
    projection: Option<Linear>,
    plda: Option<&'a Plda>,
    speaker_centre: Vec<f32>,
    recording_centre: Vec<f32>,
}

impl Backend {
    /// Cosine scoring of the projected vectors, whatever this back end's own scoring is.
    pub fn cosine(&self) -> Adapted<'_> {
        Adapted {
            backend: self,
            projection: None,
            plda: None,
            speaker_centre: self.centre.clone(),
            recording_centre: self.centre.clone(),
        }
    }

    fn resistant_projection(&self) -> Option<Linear> {
        let learnt = self.resistant.as_ref().map(|map| Linear::new(map.inputs, map.matrix.clone()));
        learnt.or_else(|| Some(self.plda.as_ref()?.discriminant(&self.projection)))
    }

    pub fn adapt(&self, cohort: &Cohort) -> Adapted<'_> {
        let (speakers, recordings) = (
            cohort.speakers.iter().map(|one| self.admit(&one.0)),
            cohort.recordings.iter().map(|one| self.admit(&one.0)),
        );
        let (speaker_centre, recording_centre) = (mean(speakers.clone()), mean(recordings.clone()));
        // A disguise adds variation that PLDA never saw, so its discriminating directions are kept and its model is not.
        let disguised = cohort.disguised != Disguised::No;
        let discriminant = disguised.then(|| self.resistant_projection()).flatten();
        let (plda, start) =
            (self.plda.as_ref().filter(|_| !disguised), discriminant.as_ref().unwrap_or(&self.projection));
        let whiten = || {
            let vectors = [start.project(speakers, &speaker_centre), start.project(recordings, &recording_centre)];
            start.whitened(&vectors.concat(), &cohort.people, cohort.weight)
        };
        let keeps_basis = plda.is_some() || (cohort.disguised == Disguised::Roughly && discriminant.is_some());
        let projection = (!keeps_basis).then(whiten).flatten().or(discriminant);
        Adapted { backend: self, projection, plda, speaker_centre, recording_centre }
    }
}

impl Linear {
    /// This map followed by whitening; `None` if the `people` show no variation of their own.
    fn whitened(&self, projected: &[f32], people: &[usize], weight: f64) -> Option<Linear> {
        let scatter = Scatter::of(projected, people).ok()?;
        let factor = shrink((&scatter.total - scatter.between()).as_ref(), 1.0 - weight).llt(Side::Lower).ok()?;
        let mut rows = self.rows();
        factor.L().solve_lower_triangular_in_place(rows.as_mut());
        Some(Linear::from_rows(rows.as_ref()))
    }
}

impl Scorer for Backend {
    fn score(&self, speakers: &[&Speaker], recordings: &[&Representation]) -> Vec<f32> {
        Adapted { plda: self.plda.as_ref(), ..self.cosine() }.score(speakers, recordings)
    }
}

impl Scorer for Adapted<'_> {
    fn score(&self, speakers: &[&Speaker], recordings: &[&Representation]) -> Vec<f32> {
        const BLOCK_RECORDINGS: usize = 192;
        let projection = self.projection.as_ref().unwrap_or(&self.backend.projection);
        // Either scoring ends as a dot product of one vector from each side.
        let mut right =
            projection.project(speakers.iter().map(|speaker| self.backend.admit(&speaker.0)), &self.speaker_centre);
        if let Some(plda) = self.plda {
            right = plda.factors(&right, false);
        }
        let dim = right.len() / speakers.len().max(1);
        let weights = Weights::new(dim, speakers.len(), |d, speaker| right[speaker * dim + d]);
        let mut scores = vec![0.0; recordings.len() * speakers.len()];
        let blocks = scores
            .par_chunks_mut(BLOCK_RECORDINGS * speakers.len().max(1))
            .zip(recordings.par_chunks(BLOCK_RECORDINGS));
        blocks.for_each(|(scores, block)| {
            let left = projection
                .project(block.iter().map(|recording| self.backend.admit(&recording.0)), &self.recording_centre);
            weights.apply_into(&self.plda.map(|plda| plda.factors(&left, true)).unwrap_or(left), scores);
        });
        scores
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::normals;
    use crate::{Engine, External, VectorEngine};

    #[test]
    fn adapting_discounts_each_sides_offset_and_the_populations_nuisance() {
        // Recordings vary strongly along the first dimension, and the two sides lie apart along all.
        let vector = |person: u64, side: u64| {
            let (voice, nuisance) = (normals(person, 16), 4.0 * normals(1_000 + 2 * person + side, 1)[0]);
            (0..16).map(|d| voice[d] + 3.0 * side as f32 + if d == 0 { nuisance } else { 0.0 }).collect()
        };
        let (speakers, recordings): (Vec<_>, Vec<_>) =
            (0..260).map(|person| (Speaker(vector(person, 0)), Representation(vector(person, 1)))).unzip();
        let (speakers, recordings): (Vec<_>, Vec<_>) = (speakers.iter().collect(), recordings.iter().collect());
        let identified = |scorer: &dyn Scorer| {
            let scores = scorer.score(&speakers[200..], &recordings[200..]);
            scores
                .chunks(60)
                .enumerate()
                .filter(|(row, scores)| scores.iter().all(|score| *score <= scores[*row]))
                .count()
        };
        let cohort = Cohort {
            speakers: speakers[..200].into(),
            recordings: recordings[..200].into(),
            people: (0..200).chain(0..200).collect(),
            disguised: Disguised::No,
            weight: 0.5,
        };
        let backend = Backend::plain(16);
        let centred = Adapted { projection: None, ..backend.adapt(&cohort) };
        let counts = [identified(&backend), identified(&centred), identified(&backend.adapt(&cohort))];
        assert!(counts[0] < counts[1] && counts[1] + 10 < counts[2], "{counts:?}");
    }

    #[test]
    fn an_embedding_of_freak_length_moves_no_score() {
        let scores = |length: f32| {
            let vector =
                |seed: u64| Vec::from_iter(normals(seed, 16).iter().map(|x| if seed < 2 { x * length } else { *x }));
            let recordings = Vec::from_iter((0..60).map(|seed| Representation(vector(seed))));
            let (recordings, backend) = (Vec::from_iter(&recordings), Backend::plain(16));
            let engine = VectorEngine { embedder: Box::new(External(16)), backend, recentre: true };
            let speakers = Vec::from_iter((0..30).map(|one| engine.enrol(&[recordings[one], recordings[30 + one]])));
            let (speakers, people) = (Vec::from_iter(&speakers), (0..90).map(|index| index % 30).collect());
            let cohort = Cohort { speakers, recordings, people, disguised: Disguised::No, weight: 0.2 };
            engine.adapt(&cohort).unwrap().score(&cohort.speakers, &cohort.recordings)
        };
        assert_eq!(scores(32.0), scores(1.0));
    }
}
