//! Findings and studies, and their rendering as figures and as self-contained HTML pages.

mod chart;
mod document;
mod figures;
mod findings;
mod html;
pub mod plots;

pub use document::{Cell, Document, Figure, Section, Table};
pub use figures::tippett;
pub use findings::*;
pub use html::{FEW_PAIRS, render};
