//! The files that lie beside audio: tables, annotations, lists of trials, and Kaldi's and NumPy's arrays.
//!
//! Each reader gives the clean file's result for a file as people save it, or an error with the place and the cause.

pub mod annotation;
pub mod kaldi;
pub mod npy;
mod records;
pub mod table;
pub mod text;
pub mod trials;
mod workbook;

use std::fmt::Display;

/// Something is wrong at this place in a file. A second line of the cause, where there is one, gives the way out.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct Error {
    pub place: String,
    pub cause: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(place: impl Display, cause: impl Display) -> Self {
        Error { place: place.to_string(), cause: cause.to_string() }
    }

    fn at_line(path: &std::path::Path, line: usize, cause: impl Display) -> Self {
        Error::new(format!("{}, line {line}", path.display()), cause)
    }
}
