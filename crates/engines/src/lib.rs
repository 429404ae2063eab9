//! Measurements to scores: GMM-UBM, i-vector and neural engines, their back ends, and their training.

pub mod backend;
pub mod campplus;
pub mod countermeasure;
mod engine;
mod error;
pub mod gmm;
pub mod ivector;
mod kernel;
mod network;
pub mod onnx;
pub mod shards;
mod tensors;
#[cfg(test)]
mod testing;
pub mod tuning;
mod vector;
pub mod voices;

pub use engine::{Cohort, Disguised, Engine, Measurement, Representation, Scorer, Speaker};
pub use error::{Error, Result};
pub use kernel::Precision;
pub use network::{Network, NeuralEmbedder};
pub use tensors::Tensors;
pub use vector::{Embedder, External, VectorEngine};
