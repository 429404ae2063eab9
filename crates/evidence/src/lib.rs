//! Scores to likelihood ratios and statistics: normalisation, calibration, validation and metrics. Knows no audio.

pub mod allowance;
pub mod calibration;
pub mod cohort;
pub mod curves;
pub mod discriminant;
pub mod fusion;
pub mod hull;
pub mod metrics;
pub mod regression;
pub mod resampling;
mod sigmoid;
pub mod sources;
#[cfg(test)]
mod testing;
mod units;
pub mod validation;
mod verbal;

pub use cohort::Normalisation;
pub use units::{Classes, LogLr, Moments, Score, Weighted};
pub use verbal::{Grade, VerbalScale};

/// Why scores cannot be turned into figures.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("there are no {0}-speaker trials")]
    OneSided(&'static str),
    #[error("a score is not a number")]
    NotANumber,
    #[error("the scores do not vary, so they cannot be calibrated")]
    Constant,
    #[error("a score is infinite, so it cannot be calibrated")]
    Infinite,
    #[error("one predictor follows from the others")]
    Collinear,
    #[error("a verbal scale needs at least one grade, with `from` rising and above 1")]
    Scale,
}

pub type Result<T> = std::result::Result<T, Error>;
