//! Forensic voice comparison: recordings in, a validated likelihood ratio and its report out.
//!
//! Each workflow is one function that takes a request and a [`Context`] and returns data. Front ends only parse the
//! request and render the result.

pub mod builtin;
pub mod cache;
pub mod compare;
mod context;
mod digest;
pub mod embed;
mod error;
pub mod evaluate;
pub mod features;
pub mod inspect;
mod matrices;
pub mod output;
pub mod population;
pub mod recipe;
pub mod recording;
pub mod score;
pub mod screening;
pub mod simulate;
pub mod speech;
pub mod system;
pub mod systems;
mod table;
mod text;
pub mod train;
pub mod validate;

pub use context::{Context, Monitor};
pub use digest::Digest;
pub use error::{Error, Result};
pub use population::Population;
pub use recipe::Recipe;
pub use recording::Recording;
pub use system::System;

/// Part of every cache key. Raise it with any change to what decoding, detection, simulation or an engine computes.
const METHOD: u32 = 1;
