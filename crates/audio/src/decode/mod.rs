//! Files to samples, a block at a time. The content decides the format, never the file's name.

mod amr;
mod container;
mod ffmpeg;
mod mp4;
mod opus;
mod raw;
mod sphere;
mod wav;

use std::io::{Cursor, Read, Seek};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use symphonia::core::io::MediaSource;

use crate::{Error, Line, Result, Signal};

/// Sampling rates that are read and written.
pub const RATES_HZ: RangeInclusive<u32> = 6_000..=384_000;
pub const MAX_DURATION_S: u32 = 12 * 3_600;
const MAX_CHANNELS: usize = 32;
/// Float files may pass full scale, even up to the 32-bit integer range, but not by more.
const MAX_AMPLITUDE: f32 = 4.3e9;

/// Formats that only ffmpeg reads, by a mark and its place.
const FOREIGN: [(usize, &[u8], &str); 11] = [
    (0, b"\x30\x26\xb2\x75", "WMA"),
    (8, b"AVI ", "AVI"),
    (0, b"RIFX", "big-endian WAV"),
    (0, b"riff", "Wave64"),
    (0, b".snd", "Sun AU"),
    (1, b"dss", "DSS"),
    (1, b"ds2", "DSS Pro"),
    (0, b"\x0b\x77", "AC-3"),
    (0, b"FLV", "Flash video"),
    (0, b"wvpk", "WavPack"),
    (0, b"\0\0\x01\xba", "an MPEG program stream"),
];

type Source = Box<dyn MediaSource>;

/// What a file is. The repairs are complete once it has been read to its end.
#[derive(Clone, Debug)]
pub struct Stream {
    /// Container and codec, for people to read.
    pub format: String,
    /// The telephone codec that the file itself is coded in.
    pub line: Option<Line>,
    pub rate_hz: u32,
    pub channels: usize,
    /// What was wrong with the file, and what was done about it.
    pub repairs: Vec<String>,
    /// Decoded frames that are the codec's delay, and those after which only its padding comes.
    lead: u64,
    end: u64,
}

impl Stream {
    fn new(format: impl Into<String>, rate_hz: u32, channels: usize) -> Result<Self> {
        if !RATES_HZ.contains(&rate_hz) {
            let (low, high) = RATES_HZ.into_inner();
            return Err(Error::Limit(format!("its rate is {rate_hz} Hz, and {low} to {high} Hz are read")));
        }
        if !(1..=MAX_CHANNELS).contains(&channels) {
            return Err(Error::Limit(format!("it has {channels} channels, and 1 to {MAX_CHANNELS} are read")));
        }
        Ok(Stream { format: format.into(), line: None, rate_hz, channels, repairs: Vec::new(), lead: 0, end: u64::MAX })
    }

    pub fn seconds(&self, frames: u64) -> f64 {
        frames as f64 / f64::from(self.rate_hz)
    }

    fn check_length(&self, frames: u64) -> Result<()> {
        if self.seconds(frames) > f64::from(MAX_DURATION_S) {
            return Err(Error::Limit(format!("it lasts more than {} hours", MAX_DURATION_S / 3_600)));
        }
        Ok(())
    }
}

/// One format's decoder.
trait Blocks: Send {
    /// Appends some interleaved frames to `out`, after the `done` before them. False at the end.
    fn next(&mut self, out: &mut Vec<f32>, stream: &mut Stream, done: u64) -> Result<bool>;

    /// Passes over up to this many frames, where that needs no decoding, and says how many.
    fn skip(&mut self, _frames: u64) -> Result<u64> {
        Ok(0)
    }
}

impl Blocks for Arc<Signal> {
    fn next(&mut self, out: &mut Vec<f32>, _: &mut Stream, done: u64) -> Result<bool> {
        out.extend(&self.samples[done as usize..self.samples.len().min(done as usize + (1 << 14))]);
        Ok(!out.is_empty())
    }
}

type Opened = (Stream, Box<dyn Blocks>);

fn from_pcm(sample: i16) -> f32 {
    f32::from(sample) / 32_768.0
}

fn field<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

/// The bytes from `start` on, or as many of `length` as there are.
fn read_at(source: &mut Source, start: u64, length: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length.min(4_096) as usize);
    source.seek(std::io::SeekFrom::Start(start))?;
    source.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn open(mut source: Source) -> Result<Opened> {
    let head = read_at(&mut source, 0, 4_096)?;
    source.rewind()?;
    let has = |at: usize, mark: &[u8]| head.get(at..).is_some_and(|rest| rest.starts_with(mark));
    if [b"RIFF", b"RF64", b"BW64"].iter().any(|mark| has(0, *mark)) && has(8, b"WAVE") {
        wav::open(source)
    } else if has(0, b"NIST_1A") {
        sphere::open(source, &head)
    } else if has(0, b"#!AMR") {
        amr::open(source, &head)
    } else if has(0, b"OggS") && has(28, b"OpusHead") {
        opus::open(source)
    } else if [b"ftyp", b"moov", b"mdat", b"wide", b"free"].iter().any(|mark| has(4, *mark)) {
        let tracks = mp4::tracks(&mut source)?;
        container::open(source, &tracks)
    } else if container::recognised(&head) {
        container::open(source, &[])
    } else {
        Err(FOREIGN
            .iter()
            .find(|foreign| has(foreign.0, foreign.1))
            .map_or(Error::NotAudio, |foreign| Error::Unsupported(foreign.2.into())))
    }
}

/// A file being decoded. Its memory does not grow with its length.
pub struct Reader {
    pub stream: Stream,
    blocks: Box<dyn Blocks>,
    /// Frames decoded, the codec's delay included.
    done: u64,
    buffer: Vec<f32>,
}

impl Reader {
    fn new((stream, blocks): Opened) -> Self {
        Reader { stream, blocks, done: 0, buffer: Vec::new() }
    }

    /// What is not decoded here goes through `ffmpeg`, if that is installed.
    pub fn open(path: &Path) -> Result<Self> {
        match open(Box::new(std::fs::File::open(path)?)) {
            Err(cause @ (Error::NotAudio | Error::Unsupported(_))) => ffmpeg::open(path, cause),
            opened => opened,
        }
        .map(Self::new)
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        open(Box::new(Cursor::new(bytes))).map(Self::new)
    }

    /// Reads samples that are in memory, with the same checks.
    pub fn from_signal(signal: Arc<Signal>) -> Result<Self> {
        let stream =
            Stream { end: signal.samples.len() as u64, ..Stream::new("samples in memory", signal.rate_hz, 1)? };
        Ok(Self::new((stream, Box::new(signal))))
    }

    /// The frames given or skipped so far.
    pub fn position(&self) -> u64 {
        self.done.min(self.stream.end).saturating_sub(self.stream.lead)
    }

    /// The frames still to come, where the file says.
    pub(crate) fn left(&self) -> Option<u64> {
        (self.stream.end < u64::MAX).then(|| self.stream.end.saturating_sub(self.done))
    }

    /// Moves toward `frame`, as far as can be done without decoding.
    pub fn skip_toward(&mut self, frame: u64) -> Result<()> {
        self.done += self.blocks.skip(frame.saturating_sub(self.position()))?;
        Ok(())
    }

    /// The next frames, interleaved; `None` at the end.
    pub fn block(&mut self) -> Result<Option<&[f32]>> {
        let channels = self.stream.channels;
        self.buffer.clear();
        let more = self.blocks.next(&mut self.buffer, &mut self.stream, self.done).map_err(|error| match error {
            Error::Damaged(cause) => {
                Error::Damaged(format!("at {:.2} s, {cause}", self.stream.seconds(self.position())))
            }
            other => other,
        })?;
        if !more {
            return if self.position() == 0 { Err(Error::Damaged("it holds no samples".into())) } else { Ok(None) };
        }
        let wild = |sample: &f32| sample.abs().to_bits() > MAX_AMPLITUDE.to_bits();
        if self.buffer.iter().fold(false, |any, sample| any | wild(sample)) {
            let at = self.buffer.iter().position(wild).unwrap_or(0);
            let time_s = self.stream.seconds(self.position() + (at / channels) as u64);
            return Err(Error::Damaged(format!("the sample at {time_s:.3} s is {}", self.buffer[at])));
        }
        let (before, frames) = (self.done, (self.buffer.len() / channels) as u64);
        self.done += frames;
        self.stream.check_length(self.done)?;
        let [start, end] =
            [self.stream.lead, self.stream.end].map(|edge| edge.saturating_sub(before).min(frames) as usize * channels);
        Ok(Some(&self.buffer[start.min(end)..end]))
    }
}
