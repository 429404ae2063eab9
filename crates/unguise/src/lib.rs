mod context;
mod digest;
mod error;
pub mod output;
pub mod recipe;
pub mod recording;
pub mod system;
pub mod table;
mod text;
pub mod train;

pub use context::{Context, Monitor};
pub use digest::Digest;
pub use error::{Error, Result};
pub use recipe::Recipe;
pub use recording::Recording;
pub use system::System;
const METHOD: u32 = 1;
