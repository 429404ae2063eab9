//! Linear discriminant analysis: the directions in which speakers differ most, relative to their own recordings.

use faer::Mat;

use super::scatter::{Scatter, diagonalise, shrink};
use super::{BackendOptions, singular};
use crate::{Error, Result};

/// The rows that project a centred vector: LDA's, or those that whiten it if `options.lda` is zero.
pub fn projection(scatter: &Scatter, options: &BackendOptions) -> Result<Mat<f64>> {
    let (between, speakers) = (scatter.between(), scatter.counts.len());
    if options.lda == 0 {
        return Ok(diagonalise(scatter.total.as_ref(), between.as_ref()).ok_or_else(|| singular("total"))?.0);
    }
    if options.lda >= speakers {
        return Err(Error::Training(format!(
            "LDA to {} dimensions needs more than the {speakers} speakers given",
            options.lda
        )));
    }
    let within = shrink((&scatter.total - &between).as_ref(), options.shrinkage);
    let (rows, _) = diagonalise(within.as_ref(), between.as_ref()).ok_or_else(|| singular("within-speaker"))?;
    Ok(rows.subrows(0, options.lda).to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_directions_in_which_speakers_differ() {
        let (vectors, speakers) = crate::backend::tests::labelled(500);
        let scatter = Scatter::of(&vectors.concat(), &speakers).unwrap();
        let rows = projection(&scatter, &BackendOptions { lda: 2, ..Default::default() }).unwrap();
        for d in 0..2 {
            assert!(rows[(d, d)].abs() > 0.99 * rows.row(d).norm_l2());
        }
    }
}
