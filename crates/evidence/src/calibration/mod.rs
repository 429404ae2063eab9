//! From scores to likelihood ratios, and how far those may go.

mod bounds;
mod logistic;
mod model;
mod monotone;

pub use bounds::Bounds;
pub use logistic::Calibration;
pub use model::{Kind, Model};
pub use monotone::Curve;
