//! The engine made of any embedder and a back end.

use unguise_features::Speech;

use crate::backend::Backend;
use crate::ivector::IvectorExtractor;
use crate::{Cohort, Disguised, Engine, Error, Measurement, Representation, Result, Scorer, Speaker};

/// Speech to one vector, in the two steps of [`Engine::measure`] and [`Engine::represent`].
pub trait Embedder: Send + Sync {
    fn dim(&self) -> usize;
    fn measure(&self, speech: &Speech) -> Result<Measurement>;
    fn embed(&self, measurements: Vec<Measurement>) -> Result<Vec<Vec<f32>>>;

    /// Itself, if its measurements are statistics, which add up. Any other's are embeddings, which are averaged.
    fn ivectors(&self) -> Option<&IvectorExtractor> {
        None
    }
}

/// Stands for another toolkit, whose embeddings are given as measurements.
pub struct External(pub usize);

impl Embedder for External {
    fn dim(&self) -> usize {
        self.0
    }

    fn measure(&self, _: &Speech) -> Result<Measurement> {
        Err(Error::Speech("it is audio, and the system takes embeddings".into()))
    }

    fn embed(&self, measurements: Vec<Measurement>) -> Result<Vec<Vec<f32>>> {
        Ok(measurements.into_iter().map(|measurement| measurement.0).collect())
    }
}

/// The embedding, unless it has no direction that could be compared.
pub(crate) fn usable(embedding: Vec<f32>) -> Result<Vec<f32>> {
    let usable = embedding.iter().map(|x| x * x).sum::<f32>().is_normal();
    usable
        .then_some(embedding)
        .ok_or_else(|| Error::Speech("the engine gave an embedding that is zero or not finite".into()))
}

/// A representation is the embedding itself, and a speaker is the mean of his or her embeddings.
pub struct VectorEngine {
    pub embedder: Box<dyn Embedder>,
    pub backend: Backend,
    /// Whether the back end adapts to each population, and not only to a disguised one.
    pub recentre: bool,
}

impl Scorer for VectorEngine {
    fn score(&self, speakers: &[&Speaker], recordings: &[&Representation]) -> Vec<f32> {
        self.backend.score(speakers, recordings)
    }
}

impl Engine for VectorEngine {
    fn measure(&self, speech: &Speech) -> Result<Measurement> {
        self.embedder.measure(speech)
    }

    fn merge(&self, mut pieces: Vec<(Measurement, usize)>) -> Measurement {
        if pieces.len() == 1 {
            return pieces.remove(0).0;
        }
        let (total, mut merged) = (pieces.iter().map(|piece| piece.1).sum::<usize>(), vec![0.0; pieces[0].0.0.len()]);
        for (Measurement(values), steps) in pieces {
            let weight = if self.embedder.ivectors().is_some() { 1.0 } else { steps as f32 / total as f32 };
            merged.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
        }
        Measurement(merged)
    }

    fn ivectors(&self) -> Option<(&IvectorExtractor, &Backend)> {
        Some((self.embedder.ivectors()?, &self.backend))
    }

    fn represent(&self, measurements: Vec<Measurement>) -> Result<Vec<Representation>> {
        self.embedder.embed(measurements)?.into_iter().map(|embedding| usable(embedding).map(Representation)).collect()
    }

    fn enrol(&self, recordings: &[&Representation]) -> Speaker {
        Speaker(crate::backend::mean(recordings.iter().map(|recording| self.backend.admit(&recording.0))))
    }

    fn adapt(&self, cohort: &Cohort) -> Option<Box<dyn Scorer + '_>> {
        (self.recentre || cohort.disguised != Disguised::No).then(|| Box::new(self.backend.adapt(cohort)) as _)
    }

    fn likeness(&self, speakers: &[&Speaker], recordings: &[&Representation]) -> Option<Vec<f32>> {
        Some(self.backend.cosine().score(speakers, recordings))
    }

    fn embedding_dim(&self) -> Option<usize> {
        Some(self.embedder.dim())
    }
}
