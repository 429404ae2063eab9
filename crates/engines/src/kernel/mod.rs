//! The inner loops, with their instruction set chosen at run time.

mod activation;
mod exp;
mod product;
mod rounded;

pub use activation::{Activation, rectified};
pub use exp::exp_in_place;
pub use product::{Rows, Weights, aligned};
pub use rounded::RoundedWeights;
