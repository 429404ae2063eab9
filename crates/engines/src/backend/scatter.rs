//! Second-order statistics of labelled vectors, and the joint diagonalisation that LDA and PLDA share.

use std::collections::HashMap;

use faer::{Mat, MatRef, Side};

use crate::{Error, Result};

/// N vectors of D dimensions from S speakers, about their overall mean.
pub struct Scatter {
    pub mean: Vec<f64>,
    /// Vectors of each speaker, S.
    pub counts: Vec<f64>,
    /// Each speaker's sum, S × D.
    pub sums: Mat<f64>,
    /// Mean outer product, D × D.
    pub total: Mat<f64>,
}

impl Scatter {
    /// `speakers` has a number for each vector's speaker.
    pub fn of(vectors: &[f32], speakers: &[usize]) -> Result<Self> {
        let mut places = HashMap::new();
        let place = |speaker: &usize| {
            let next = places.len();
            *places.entry(*speaker).or_insert(next)
        };
        let (speakers, count) = (speakers.iter().map(place).collect::<Vec<_>>(), places.len());
        if count < 2 {
            return Err(Error::Training("a back end needs recordings of at least two speakers".into()));
        }
        let (rows, dim) = (speakers.len(), vectors.len() / speakers.len());
        let mean: Vec<f64> = super::mean(vectors.chunks_exact(dim)).into_iter().map(f64::from).collect();
        let (mut counts, mut sums, mut total) = (vec![0.0; count], Mat::zeros(count, dim), Mat::zeros(dim, dim));
        for (block, speakers) in vectors.chunks(1_024 * dim).zip(speakers.chunks(1_024)) {
            let centred = Mat::from_fn(speakers.len(), dim, |row, d| f64::from(block[row * dim + d]) - mean[d]);
            total += centred.transpose() * &centred / rows as f64;
            for (row, &speaker) in speakers.iter().enumerate() {
                counts[speaker] += 1.0;
                (0..dim).for_each(|d| sums[(speaker, d)] += centred[(row, d)]);
            }
        }
        Ok(Scatter { mean, counts, sums, total })
    }

    pub fn vectors(&self) -> f64 {
        self.counts.iter().sum()
    }

    /// The covariance of the speakers' means, each weighted by its count.
    pub fn between(&self) -> Mat<f64> {
        let scaled = Mat::from_fn(self.counts.len(), self.mean.len(), |s, d| self.sums[(s, d)] / self.counts[s].sqrt());
        scaled.transpose() * &scaled / self.vectors()
    }
}

/// Moves `share` of a covariance toward its mean variance in every direction.
pub fn shrink(covariance: MatRef<f64>, share: f64) -> Mat<f64> {
    let dim = covariance.nrows();
    let variance = (0..dim).map(|d| covariance[(d, d)]).sum::<f64>() / dim as f64;
    Mat::from_fn(dim, dim, |i, j| (1.0 - share) * covariance[(i, j)] + if i == j { share * variance } else { 0.0 })
}

/// The rows A with A·unit·Aᵀ = I and A·other·Aᵀ diagonal, and that diagonal, largest first.
/// `None` if `unit` is singular.
pub fn diagonalise(unit: MatRef<f64>, other: MatRef<f64>) -> Option<(Mat<f64>, Vec<f64>)> {
    let dim = unit.nrows();
    let eigen = unit.self_adjoint_eigen(Side::Lower).ok()?;
    if eigen.S()[0] <= 1e-9 * eigen.S()[dim - 1] {
        return None;
    }
    let whiten = Mat::from_fn(dim, dim, |row, d| eigen.U()[(d, row)] / eigen.S()[row].sqrt());
    let eigen = (&whiten * other * whiten.transpose()).self_adjoint_eigen(Side::Lower).ok()?;
    let rows = eigen.U().reverse_cols().transpose() * whiten;
    Some((rows, (0..dim).rev().map(|d| eigen.S()[d].max(0.0)).collect()))
}
