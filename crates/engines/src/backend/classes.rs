//! Which of a few classes a vector comes from: LDA to one dimension fewer than the classes, then for each class a
//! Student t with its own covariance, whose heavy tails keep one odd measurement from deciding the matter.

use faer::{Mat, Side};

use super::scatter::{Scatter, diagonalise};
use super::{Linear, mean, singular};
use crate::{Result, Tensors};

const DEGREES_OF_FREEDOM: f32 = 8.0;
/// The share of each class's covariance that is the one common to all.
const POOLED: f64 = 0.3;

pub struct Classifier {
    projection: Linear,
    /// For each class, from a projected vector and a trailing 1 to its whitened distance from the class's mean.
    classes: Vec<Linear>,
    /// The log-determinant of each whitening.
    log_volumes: Vec<f32>,
}

impl Classifier {
    /// `labels` numbers each vector's class, from zero and with none empty.
    pub fn train(vectors: &[Vec<f32>], labels: &[usize]) -> Result<Self> {
        let scatter = Scatter::of(&vectors.concat(), labels)?;
        let (between, rank) = (scatter.between(), scatter.mean.len().min(scatter.counts.len() - 1));
        let (rows, _) = diagonalise((&scatter.total - &between).as_ref(), between.as_ref())
            .ok_or_else(|| singular("within-class"))?;
        let projection = Linear::from_rows(rows.subrows(0, rank));
        let projected = projection.weights.apply(&vectors.concat());
        let mut classifier = Classifier { projection, classes: Vec::new(), log_volumes: Vec::new() };
        for class in 0..scatter.counts.len() {
            let members = projected.chunks_exact(rank).zip(labels).filter(|(_, label)| **label == class);
            let members = Vec::from_iter(members.map(|(vector, _)| vector));
            let centre = mean(members.iter());
            let centred = Mat::from_fn(rank, members.len(), |d, member| f64::from(members[member][d] - centre[d]));
            let covariance = &centred * centred.transpose() * ((1.0 - POOLED) / members.len() as f64)
                + Mat::<f64>::identity(rank, rank) * POOLED;
            let factor = covariance.llt(Side::Lower).map_err(|_| singular("class"))?;
            let mut map =
                Mat::from_fn(
                    rank,
                    rank + 1,
                    |row, d| if d < rank { f64::from(row == d) } else { -f64::from(centre[row]) },
                );
            factor.L().solve_lower_triangular_in_place(map.as_mut());
            classifier.classes.push(Linear::from_rows(map.as_ref()));
            classifier.log_volumes.push(-(0..rank).map(|d| factor.L()[(d, d)].ln()).sum::<f64>() as f32);
        }
        Ok(classifier)
    }

    pub fn store(&self, tensors: &mut Tensors) {
        tensors.put("projection", self.projection.inputs, &self.projection.matrix);
        tensors.put("log_volumes", 1, &self.log_volumes);
        self.classes
            .iter()
            .enumerate()
            .for_each(|(class, map)| tensors.put(&format!("class{class}"), map.inputs, &map.matrix));
    }

    pub fn load(tensors: &Tensors, classes: usize, inputs: usize) -> Result<Self> {
        let projection = Linear::load(tensors, "projection", inputs)?;
        Ok(Classifier {
            classes: (0..classes)
                .map(|class| Linear::load(tensors, &format!("class{class}"), projection.outputs() + 1))
                .collect::<Result<_>>()?,
            log_volumes: tensors.get("log_volumes", [classes, 1])?,
            projection,
        })
    }

    /// Of each class, up to one constant.
    pub fn log_likelihoods(&self, vector: &[f32]) -> Vec<f32> {
        let extended = [self.projection.weights.apply(vector), vec![1.0]].concat();
        let of_class = |(map, log_volume): (&Linear, &f32)| {
            let distance: f32 = map.weights.apply(&extended).iter().map(|x| x * x).sum();
            log_volume - (DEGREES_OF_FREEDOM + map.outputs() as f32) / 2.0 * (distance / DEGREES_OF_FREEDOM).ln_1p()
        };
        self.classes.iter().zip(&self.log_volumes).map(of_class).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::normals;

    #[test]
    fn each_vector_is_likeliest_in_its_own_class_also_after_storage() {
        let centres = [[9.0, 0.0, 1.0], [0.0, 9.0, 1.0], [0.0, 0.0, 1.0]];
        let vector = |index: usize| {
            normals(index as u64, 3).iter().zip(centres[index % 3]).map(|(x, centre)| x + centre).collect::<Vec<_>>()
        };
        let (vectors, labels): (Vec<_>, Vec<_>) = (0..300).map(|index| (vector(index), index % 3)).unzip();
        let mut tensors = Tensors::default();
        Classifier::train(&vectors, &labels).unwrap().store(&mut tensors);
        let classifier = Classifier::load(&tensors, 3, 3).unwrap();
        for index in 300..360 {
            let likelihoods = classifier.log_likelihoods(&vector(index));
            assert!(likelihoods.iter().all(|likelihood| *likelihood <= likelihoods[index % 3]));
        }
    }
}
