//! The inner loops, with their instruction set chosen at run time.

mod activation;
mod exp;
mod packed;
mod product;
mod rounded;

pub use activation::{Activation, rectified};
pub use exp::exp_in_place;
pub use packed::{Packed, Precision, RowMap};
pub use product::{Rows, Weights, aligned};
pub use rounded::GROUP;
