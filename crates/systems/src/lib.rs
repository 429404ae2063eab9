//! Recipes and system files: installing, training, adapting and embedding; and what the built-in system hears in a recording.

pub mod adapt;
pub mod builtin;
pub mod corpora;
pub mod embed;
pub mod heard;
pub mod installed;
mod member;
pub mod recipe;
pub mod represent;
pub mod screening;
pub mod second_voice;
pub mod speakers;
mod system;
pub mod train;
mod vary;
mod workspace;

pub use member::{Design, Member};
pub use recipe::Recipe;
pub use system::System;
pub use workspace::Trained;

/// Stands for the code that trains systems and represents speech with them.
pub const SOURCE_DIGEST: [&str; 2] = [unguise_corpus::SOURCE_DIGEST, env!("SOURCE_DIGEST")];
