//! Files to samples: decoding, resampling and simulated telephone lines.
//!
//! Nothing here knows a file's name. Errors give the place and the cause, and the caller adds the path.

mod channel;
mod codecs;
mod decode;
mod error;
mod line;
mod noise;
mod room;
mod signal;

pub use channel::{Choice, choose_channel};
pub use decode::{Decoded, MAX_DURATION_S, RATES_HZ, decode};
pub use error::{Error, Result};
pub use line::{Line, TELEPHONE_RATE_HZ, telephone_band};
pub use noise::noise;
pub use room::reverberate;
pub use signal::Signal;
