//! Findings and studies, and their rendering as figures and as self-contained HTML pages.

mod chart;
mod clones;
mod criteria;
mod details;
mod document;
mod figures;
mod findings;
pub mod heat_map;
mod html;
mod language;
mod limits;
mod page;
mod phonetics;
pub mod plots;
mod series;
mod validation;

pub use clones::{BothRatios, CloneCalibrated, CloneWeights, Clones, Guard, Spoofed};
pub use criteria::{Check, Criteria, Criterion, checks};
pub use details::{Details, Letterhead, Propositions};
pub use document::{Cell, Document, Figure, Section, Table};
pub use figures::tippett;
pub use findings::*;
pub use html::{FEW_PAIRS, render};
pub use language::{Argument, Fault, Language, Message, MessageFile, Messages, NumberFormat, Phrase, Phrases};
pub use phonetics::*;
pub use series::{Caller, Pooled, Series};
pub use validation::{Cover, SpeakerGroup, TrialSet, ValidatedCondition, ValidationDocument};
