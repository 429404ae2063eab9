//! Vectors to scores: centring, LDA, length normalisation, then cosine or PLDA. Knows no audio.

mod adapted;
mod classes;
mod lda;
mod plda;
mod scatter;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::kernel::Weights;
use crate::{Error, Result, Tensors};
pub use adapted::Adapted;
pub use classes::Classifier;
use plda::Plda;
use scatter::Scatter;

/// The array of the directions that resist disguise.
const RESISTANT: &str = "resistant";

/// How two projected vectors are compared.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    Cosine,
    Plda,
}

/// The options of a back end's training.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BackendOptions {
    /// Dimensions that LDA keeps; zero whitens the vectors instead and keeps them all.
    pub lda: usize,
    pub scoring: Scoring,
    /// The rank of PLDA's speaker space; zero is full rank.
    pub plda_rank: usize,
    /// The share of the within-speaker covariance that is replaced by its mean variance.
    pub shrinkage: f64,
    /// In a comparison, centre each side on the population in that side's conditions, and under cosine scoring
    /// also adapt the projection to it.
    pub recentre: bool,
}

impl Default for BackendOptions {
    fn default() -> Self {
        BackendOptions { lda: 0, scoring: Scoring::Plda, plda_rank: 0, shrinkage: 0.0, recentre: false }
    }
}

/// A linear map, kept both as it is stored and as it is applied.
struct Linear {
    inputs: usize,
    /// Outputs × inputs.
    matrix: Vec<f32>,
    weights: Weights,
}

impl Linear {
    fn new(inputs: usize, matrix: Vec<f32>) -> Self {
        let weights = Weights::new(inputs, matrix.len() / inputs, |input, output| matrix[output * inputs + input]);
        Linear { inputs, matrix, weights }
    }

    fn from_rows(matrix: faer::MatRef<f64>) -> Self {
        Self::new(matrix.ncols(), matrix.row_iter().flat_map(|row| row.iter().map(|&x| x as f32)).collect())
    }

    fn rows(&self) -> faer::Mat<f64> {
        faer::Mat::from_fn(self.outputs(), self.inputs, |row, column| self.matrix[row * self.inputs + column].into())
    }

    fn outputs(&self) -> usize {
        self.matrix.len() / self.inputs
    }

    /// Centres and maps the vectors, and brings each to unit length.
    fn project(&self, vectors: impl Iterator<Item = impl AsRef<[f32]>>, centre: &[f32]) -> Vec<f32> {
        let mut centred = Vec::new();
        vectors.for_each(|vector| centred.extend(vector.as_ref().iter().zip(centre).map(|(x, centre)| x - centre)));
        let mut projected = self.weights.apply(&centred);
        projected.chunks_exact_mut(self.outputs()).for_each(|vector| _ = unit(vector));
        projected
    }

    fn load(tensors: &Tensors, name: &str, inputs: usize) -> Result<Self> {
        Ok(Self::new(inputs, tensors.get(name, [tensors.shape(name)?[0].max(1), inputs])?))
    }
}

pub struct Backend {
    centre: Vec<f32>,
    projection: Linear,
    /// Cosine scoring if absent.
    plda: Option<Plda>,
    /// The directions that still tell speakers apart when one side is disguised, if they were learnt.
    resistant: Option<Linear>,
}

/// The vector at unit length.
pub fn unit<V: AsMut<[f32]>>(mut vector: V) -> V {
    let length = vector.as_mut().iter().map(|x| x * x).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
    vector.as_mut().iter_mut().for_each(|x| *x /= length);
    vector
}

/// The direction in which a vector lies from a `centre`, at unit length.
pub fn centred(vector: &[f32], centre: &[f32]) -> Vec<f32> {
    unit(Vec::from_iter(vector.iter().zip(centre).map(|(x, centre)| x - centre)))
}

/// The mean of some vectors.
pub fn mean(vectors: impl Iterator<Item = impl AsRef<[f32]>>) -> Vec<f32> {
    let (mut sums, mut count) = (Vec::new(), 0.0);
    for vector in vectors {
        let vector = vector.as_ref();
        sums.resize(vector.len(), 0.0f64);
        sums.iter_mut().zip(vector).for_each(|(sum, &x)| *sum += f64::from(x));
        count += 1.0;
    }
    sums.iter().map(|sum| (sum / count) as f32).collect()
}

impl Backend {
    /// Trains on `vectors`, where `speakers` numbers the speaker of each.
    pub fn train(vectors: &[Vec<f32>], speakers: &[usize], options: &BackendOptions) -> Result<Self> {
        let scatter = Scatter::of(&vectors.concat(), speakers)?;
        let projection = Linear::from_rows(lda::projection(&scatter, options)?.as_ref());
        let mut backend =
            Backend { centre: mean(vectors.iter().map(Vec::as_slice)), projection, plda: None, resistant: None };
        if options.scoring == Scoring::Plda {
            let projected = backend.projection.project(vectors.iter().map(Vec::as_slice), &backend.centre);
            backend.plda = Some(Plda::train(&Scatter::of(&projected, speakers)?, options)?);
        }
        Ok(backend)
    }

    /// Learns what resists disguise, from `vectors` of its speakers both in their own voice and in disguises.
    pub fn learn_disguises(
        &mut self,
        vectors: &[Vec<f32>],
        speakers: &[usize],
        options: &BackendOptions,
    ) -> Result<()> {
        let mixed = Backend::train(vectors, speakers, &BackendOptions { scoring: Scoring::Plda, ..options.clone() })?;
        self.resistant = mixed.plda.map(|plda| plda.discriminant(&mixed.projection));
        Ok(())
    }

    /// Each vector in the space where a dot product weighs every direction by how well it tells speakers apart.
    pub(crate) fn discriminants(&self, vectors: &[Vec<f32>]) -> Vec<Vec<f32>> {
        let projected = self.projection.project(vectors.iter().map(Vec::as_slice), &self.centre);
        let (all, extra) = self.plda.as_ref().map(|plda| (plda.factors(&projected, true), 2)).unwrap_or((projected, 0));
        all.chunks_exact(all.len() / vectors.len()).map(|row| row[..row.len() - extra].into()).collect()
    }

    /// Cosine scoring of the vectors as they are, for embedders that were trained to it.
    pub fn plain(dim: usize) -> Self {
        Backend {
            centre: vec![0.0; dim],
            projection: Linear::from_rows(faer::Mat::identity(dim, dim).as_ref()),
            plda: None,
            resistant: None,
        }
    }

    /// A vector as it enters a mean or a projection. To an untrained back end only its direction has a meaning, and
    /// a network now and then gives one that is thirty times the usual length, which would rule any mean it is in.
    pub(crate) fn admit<'a>(&self, vector: &'a [f32]) -> Cow<'a, [f32]> {
        if self.centre.iter().all(|&x| x == 0.0) { unit(vector.to_vec()).into() } else { vector.into() }
    }

    pub fn store(&self, tensors: &mut Tensors) {
        tensors.put("centre", 1, &self.centre);
        tensors.put("projection", self.centre.len(), &self.projection.matrix);
        if let Some(plda) = &self.plda {
            plda.store(tensors);
        }
        if let Some(resistant) = &self.resistant {
            tensors.put_quantised(RESISTANT, resistant.inputs, &resistant.matrix);
        }
    }

    pub fn load(tensors: &Tensors, dim: usize, scoring: Scoring) -> Result<Self> {
        let projection = Linear::load(tensors, "projection", dim)?;
        let plda = (scoring == Scoring::Plda).then(|| Plda::load(tensors, projection.outputs())).transpose()?;
        let resistant = tensors.shape(RESISTANT).is_ok().then(|| Linear::load(tensors, RESISTANT, dim)).transpose()?;
        Ok(Backend { centre: tensors.get("centre", [dim, 1])?, projection, plda, resistant })
    }
}

fn singular(what: &str) -> Error {
    Error::Training(format!(
        "the {what} covariance is singular; use more recordings of each speaker, or fewer dimensions"
    ))
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use crate::testing::normals;
    use crate::{Representation, Scorer, Speaker};

    /// Six vectors a speaker in four dimensions. Speakers differ with variances 9, 1, 0 and 0, recordings with 1.
    pub fn labelled(speakers: usize) -> (Vec<Vec<f32>>, Vec<usize>) {
        let vector = |i: usize| {
            let (speaker, noise) = (normals((i / 6) as u64, 4), normals(!(i as u64), 4));
            (0..4).map(|d| 5.0 + [3.0, 1.0, 0.0, 0.0][d] * speaker[d] + noise[d]).collect()
        };
        (0..6 * speakers).map(|i| (vector(i), i / 6)).unzip()
    }

    #[test]
    fn every_back_end_separates_speakers_and_survives_storage() {
        let (vectors, labels) = labelled(200);
        let speakers: Vec<Speaker> = vectors.iter().step_by(6).cloned().map(Speaker).collect();
        let tests: Vec<Representation> = vectors.iter().skip(1).step_by(6).cloned().map(Representation).collect();
        let (speakers, tests): (Vec<_>, Vec<_>) = (speakers.iter().collect(), tests.iter().collect());
        for (scoring, lda) in [(Scoring::Cosine, 0), (Scoring::Cosine, 2), (Scoring::Plda, 0), (Scoring::Plda, 3)] {
            let backend =
                Backend::train(&vectors, &labels, &BackendOptions { lda, scoring, ..Default::default() }).unwrap();
            let scores = backend.score(&speakers, &tests);
            let wins = (0..200).filter(|i| scores[i * 201] > scores[i * 200 + (i + 1) % 200]).count();
            assert!(wins > 130, "{scoring:?} with LDA {lda} wins {wins} of 200");
            let mut tensors = Tensors::default();
            backend.store(&mut tensors);
            let alone = Backend::load(&tensors, 4, scoring).unwrap().score(&speakers[17..18], &tests[199..]);
            assert_eq!(alone, [scores[199 * 200 + 17]]);
        }
    }
}
