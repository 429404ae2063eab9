//! Findings, and their rendering as figures and as one self-contained HTML report.

mod figures;
mod findings;
mod html;

pub use figures::tippett;
pub use findings::*;
pub use html::{FEW_PAIRS, render};
