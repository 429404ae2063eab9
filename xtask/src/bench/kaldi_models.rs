//! A system's arrays in the text forms of Kaldi's models, so that both sides compute with the same numbers.

use std::fmt::Write;

use anyhow::Result;
use unguise_engines::Tensors;

/// Kaldi keeps the means in the first column of T, divided by this. So large an offset holds that column's factor still.
const OFFSET: f32 = 1e4;

fn array(tensors: &Tensors, name: &str) -> Result<(Vec<f32>, usize)> {
    let shape = tensors.shape(name)?;
    Ok((tensors.get(name, shape)?, shape[1]))
}

/// One line is a vector, and several are a matrix.
fn bracketed(rows: impl IntoIterator<Item = impl IntoIterator<Item = f32>>) -> String {
    let mut text = String::from(" [");
    for (index, row) in rows.into_iter().enumerate() {
        text += if index > 0 { "\n" } else { "" };
        row.into_iter().for_each(|value| write!(text, " {value:e}").expect("a string takes any text"));
    }
    text + " ]\n"
}

fn matrix(values: &[f32], columns: usize) -> String {
    bracketed(values.chunks(columns).map(|row| row.iter().copied()))
}

pub fn ubm(tensors: &Tensors) -> Result<String> {
    let ((means, dim), variances, weights) =
        (array(tensors, "ubm.means")?, array(tensors, "ubm.variances")?.0, array(tensors, "ubm.weights")?.0);
    let precisions = Vec::from_iter(variances.iter().map(|variance| variance.recip()));
    let scaled = Vec::from_iter(means.iter().zip(&precisions).map(|(mean, precision)| mean * precision));
    Ok(format!(
        "<DiagGMM> <WEIGHTS>{}<MEANS_INVVARS>{}<INV_VARS>{}</DiagGMM> ",
        bracketed([weights]),
        matrix(&scaled, dim),
        matrix(&precisions, dim)
    ))
}

/// Its i-vectors have one more number, at their start.
pub fn extractor(tensors: &Tensors) -> Result<String> {
    let ((means, dim), variances, weights) =
        (array(tensors, "ubm.means")?, array(tensors, "ubm.variances")?.0, array(tensors, "ubm.weights")?.0);
    let ((loadings, rank), count) = (array(tensors, "loadings")?, weights.len());
    let row = |index: usize| {
        [means[index] / OFFSET]
            .into_iter()
            .chain(Vec::from_iter(loadings[index * rank..][..rank].iter().map(|x| x * variances[index].sqrt())))
    };
    let blocks: String = (0..count).map(|c| bracketed((c * dim..(c + 1) * dim).map(row))).collect();
    let triangle = |c: usize| {
        bracketed((0..dim).map(|d| Vec::from_iter((0..=d).map(|other| f32::from(other == d) / variances[c * dim + d]))))
    };
    let precisions: String = (0..count).map(triangle).collect();
    Ok(format!(
        "<IvectorExtractor> <w>  [ ]\n<w_vec> {}<M> {count} {blocks}<SigmaInv> {precisions}<IvectorOffset> {OFFSET} </IvectorExtractor> ",
        bracketed([weights])
    ))
}

/// The centre, the projection, and the PLDA model of the projected vectors at unit length.
pub fn back_end(tensors: &Tensors) -> Result<[String; 3]> {
    let ((projection, dim), (basis, width)) = (array(tensors, "projection")?, array(tensors, "plda.basis")?);
    let vector = |name| anyhow::Ok(bracketed([array(tensors, name)?.0]));
    Ok([
        vector("centre")?,
        matrix(&projection, dim),
        format!("<Plda> {}{}{}</Plda> ", vector("plda.mean")?, matrix(&basis, width), vector("plda.between")?),
    ])
}
