//! What a comparison leaves: its findings, their files, and the check that they can be made again.

mod difference;
mod files;
mod finder;
mod read;
mod replay;
mod seal;
mod validation;

pub use files::write;
pub use read::read_findings;
pub use replay::{Replay, replay};
pub use validation::write_validation;
