//! Recordings: where each is, its labels, and its samples and measurements on demand, through the cache.
//!
//! A [`Recording`] is a part of a file. A [`Clip`] is a recording with its measurements. A [`Take`] is the stretch of
//! one speaker's speech that is represented as a unit, and a [`Treatment`] is what is done to it before that.

pub mod cache;
mod clip;
mod context;
pub mod convert;
mod copies;
mod digest;
mod error;
mod exclusions;
pub mod features;
mod files;
pub mod formants;
pub mod format;
mod long_term;
pub mod output;
pub mod recording;
pub mod segment;
pub mod simulate;
mod take;
mod treatment;

pub use clip::{Clip, Source, Survey, line_of, speech_weighted, survey, tracked};
pub use context::{Context, Monitor};
pub use copies::{Copies, copy_pairs, without_copies};
pub use digest::Digest;
pub use error::{Error, Result, some_of};
pub use long_term::long_term;
pub use recording::Recording;
pub use take::{Joining, Take, takes};
pub use treatment::{Backgrounds, MIN_PIECE_STEPS, Treatment, Voice};

/// Stands for the code that decodes, measures and treats speech, and for the engines'.
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");
