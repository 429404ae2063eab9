//! Files to samples: decoding, resampling and simulated telephone lines.
//!
//! Nothing here knows a file's name. Errors give the place and the cause, and the caller adds the path.

mod align;
mod channel;
mod codecs;
mod decode;
mod error;
mod line;
mod noise;
mod pieces;
mod resample;
mod room;
mod signal;
mod transform;

pub use align::Envelope;
pub use channel::{Choice, choose_channel};
pub use decode::{MAX_DURATION_S, RATES_HZ, Reader, Stream, is_headerless};
pub use error::{Error, Result};
pub use line::{Line, TELEPHONE_RATE_HZ, telephone_band};
pub use noise::noise;
pub use pieces::{PIECE_S, Pieces, Regions};
pub use resample::Resampler;
pub use room::{Room, reverberate};
pub use signal::{Signal, WavWriter};
pub use transform::{PowerSpectra, Transform, hann};
