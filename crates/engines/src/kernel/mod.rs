//! The inner loops, with their instruction set chosen at run time.

mod exp;
mod product;

pub use exp::exp_in_place;
pub use product::{Activation, Fused, Rows, Weights, aligned, rectified};
