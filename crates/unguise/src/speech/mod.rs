//! The speech in recordings, on its way to an engine.
//!
//! A *clip* is a recording with its measurements. A *take* is the stretch of one speaker's speech that is
//! represented as a unit. A *condition* is a point on the grid of lines, noise levels and durations, and a
//! *treatment* is what a take needs to reach one.

mod clip;
mod condition;
mod copies;
mod represent;
mod take;

pub use clip::{Clip, Source, Survey, survey};
pub use condition::{Condition, MIN_SNR_DB, MIN_SPEECH_S, mean_snr_db};
pub(crate) use copies::{Copies, without_copies};
pub(crate) use represent::{MIN_PIECE_STEPS, Representations, Wanted, represent};
pub(crate) use take::{Take, halve, takes};
