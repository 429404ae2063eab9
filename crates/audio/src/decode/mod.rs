//! Bytes to channels of samples. The content decides the format, never the file's name.

mod container;
mod gsm;
mod opus;
mod wav;

use std::ops::RangeInclusive;

use crate::{Error, Line, Result};

/// Sampling rates that are read and written.
pub const RATES_HZ: RangeInclusive<u32> = 6_000..=384_000;
pub const MAX_DURATION_S: u32 = 12 * 3_600;
const MAX_CHANNELS: usize = 32;
/// Float files may pass full scale, even up to the 32-bit integer range, but not by more.
const MAX_AMPLITUDE: f32 = 4.3e9;

/// A whole file's sound.
#[derive(Debug)]
pub struct Decoded {
    /// Container and codec, for people to read.
    pub format: String,
    /// The telephone codec that the file itself is coded in.
    pub line: Option<Line>,
    pub rate_hz: u32,
    pub channels: Vec<Vec<f32>>,
    /// What was wrong with the file, and what was done about it.
    pub repairs: Vec<String>,
}

impl Decoded {
    fn new(format: String, rate_hz: u32, channels: usize) -> Result<Self> {
        if !RATES_HZ.contains(&rate_hz) {
            let (low, high) = RATES_HZ.into_inner();
            return Err(Error::Limit(format!("its rate is {rate_hz} Hz, and {low} to {high} Hz are read")));
        }
        if !(1..=MAX_CHANNELS).contains(&channels) {
            return Err(Error::Limit(format!("it has {channels} channels, and 1 to {MAX_CHANNELS} are read")));
        }
        Ok(Decoded { format, line: None, rate_hz, channels: vec![Vec::new(); channels], repairs: Vec::new() })
    }

    fn frames(&self) -> usize {
        self.channels[0].len()
    }

    fn seconds(&self, frames: usize) -> f64 {
        frames as f64 / f64::from(self.rate_hz)
    }

    pub fn duration_s(&self) -> f64 {
        self.seconds(self.frames())
    }

    /// Appends whole frames of interleaved samples.
    fn append<T>(&mut self, interleaved: &[T], convert: impl Fn(&T) -> f32) -> Result<()> {
        let count = self.channels.len();
        if self.seconds(self.frames() + interleaved.len() / count) > f64::from(MAX_DURATION_S) {
            return Err(Error::Limit(format!("it lasts more than {} hours", MAX_DURATION_S / 3_600)));
        }
        match &mut self.channels[..] {
            [only] => only.extend(interleaved.iter().map(convert)),
            channels => {
                for (index, channel) in channels.iter_mut().enumerate() {
                    channel.extend(interleaved.chunks_exact(count).map(|frame| convert(&frame[index])));
                }
            }
        }
        Ok(())
    }

    /// An error at the point that decoding has reached.
    fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        Error::Damaged(format!("at {:.2} s, {cause}", self.duration_s()))
    }
}

/// Decodes a whole file.
pub fn decode(bytes: &[u8]) -> Result<Decoded> {
    let has = |at: usize, magic: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(magic));
    let decoded = if (has(0, b"RIFF") || has(0, b"RF64")) && has(8, b"WAVE") {
        wav::decode(bytes)?
    } else if has(0, b"OggS") && has(28, b"OpusHead") {
        opus::decode(bytes)?
    } else {
        container::decode(bytes)?
    };
    if decoded.frames() == 0 {
        return Err(Error::Damaged("it holds no samples".into()));
    }
    for channel in &decoded.channels {
        if let Some(at) = channel.iter().position(|sample| sample.is_nan() || sample.abs() > MAX_AMPLITUDE) {
            return Err(Error::Damaged(format!("the sample at {:.3} s is {}", decoded.seconds(at), channel[at])));
        }
    }
    Ok(decoded)
}
