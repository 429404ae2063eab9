//! From scores to likelihood ratios, and how far those may go.

mod bounds;
mod logistic;

pub use bounds::Bounds;
pub use logistic::Calibration;
