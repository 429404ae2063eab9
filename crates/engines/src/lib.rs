//! Measurements to scores: GMM-UBM and i-vector engines, their back ends, and their training.

pub mod backend;
mod engine;
mod error;
pub mod gmm;
pub mod ivector;
mod kernel;
pub mod shards;
mod tensors;
#[cfg(test)]
mod testing;
mod vector;

pub use engine::{Engine, Measurement, Representation, Scorer, Speaker};
pub use error::{Error, Result};
pub use tensors::Tensors;
pub use vector::{Embedder, VectorEngine};
