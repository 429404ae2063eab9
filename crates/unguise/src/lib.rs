//! Forensic voice comparison: recordings in, a validated likelihood ratio and its report out.
//!
//! Each workflow is one function that takes a request and a [`Context`] and returns data. Front ends only parse the
//! request and render the result.

pub mod builtin;
pub mod cache;
pub mod calibrate;
pub mod cli;
pub mod compare;
mod context;
pub mod convert;
mod digest;
pub mod embed;
mod error;
pub mod evaluate;
pub mod features;
pub mod inspect;
pub mod output;
pub mod population;
pub mod recipe;
pub mod recording;
pub mod replay;
pub mod score;
pub mod screening;
pub mod segment;
pub mod simulate;
pub mod speakers;
pub mod speech;
pub mod study;
pub mod system;
pub mod systems;
pub mod train;
pub mod validate;
pub mod view;
pub mod workbench;

pub use context::{Context, Monitor};
pub use digest::Digest;
pub use error::{Error, Result};
pub use population::Population;
pub use recipe::Recipe;
pub use recording::Recording;
pub use system::System;

/// Part of every cache key. Raise it with any change to what decoding, detection, simulation or an engine computes.
const METHOD: u32 = 2;
