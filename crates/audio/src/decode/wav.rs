//! RIFF WAVE and RF64.
//!
//! Recorders that stop abruptly leave a stale length in the `data` chunk, so that length is believed only when
//! well-formed chunks or the end of the file follow it.

use std::io::{Read, Seek, SeekFrom};

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_ADPCM_IMA_WAV, CODEC_ID_ADPCM_MS};
use symphonia::core::codecs::audio::{AudioCodecId, AudioCodecParameters};
use symphonia::core::io::ReadOnlySource;

use super::raw::{Coding, Layout};
use super::{Opened, Source, Stream, container, field, read_at};
use crate::{Error, Result};

const MP3: u16 = 0x55;
const EXTENSIBLE: u16 = 0xfffe;
const FOREIGN: [(u16, &str); 8] = [
    (0x22, "TrueSpeech"),
    (0x42, "G.723.1"),
    (0x45, "G.726"),
    (0x64, "G.726"),
    (0x65, "G.722"),
    (0x83, "G.729"),
    (0x161, "WMA"),
    (0x28f, "G.722"),
];
/// No real file has more, and a file of zeros would otherwise be one empty chunk after another.
const MAX_CHUNKS: usize = 1_000;

/// Where the next chunk starts, after one of `length` bytes at `start` and its padding, which some writers leave out.
fn after(source: &mut Source, start: u64, length: u64, size: u64) -> Result<Option<u64>> {
    let Some(end) = start.checked_add(length).filter(|&end| end <= size) else { return Ok(None) };
    let padded = length % 2 == 1 && read_at(source, end, 1)?.first().is_some_and(|byte| !byte.is_ascii_alphabetic());
    Ok(Some(end + u64::from(padded)))
}

/// Whether the file from `at` on is nothing but whole chunks, or the ID3 tags that some programs append.
fn holds_no_audio(source: &mut Source, mut at: Option<u64>, size: u64) -> Result<bool> {
    for _ in 0..MAX_CHUNKS {
        let Some(start) = at else { break };
        let head = if start == size { Vec::new() } else { read_at(source, start, 8)? };
        if head.is_empty() || head.starts_with(b"ID3") || (head.starts_with(b"TAG") && size - start == 128) {
            return Ok(true);
        }
        let named = head.iter().take(4).all(|&c| c.is_ascii_alphanumeric() || b" _".contains(&c));
        let Some(length) = field(&head, 4).filter(|_| named) else { break };
        at = after(source, start + 8, u32::from_le_bytes(length).into(), size)?;
    }
    Ok(false)
}

struct Format {
    tag: u16,
    channels: usize,
    rate_hz: u32,
    block_bytes: usize,
    bits: usize,
}

impl Format {
    fn parse(body: &[u8]) -> Option<Self> {
        let short = |at| field(body, at).map(u16::from_le_bytes);
        Some(Format {
            tag: if short(0)? == EXTENSIBLE { short(24)? } else { short(0)? },
            channels: short(2)?.into(),
            rate_hz: u32::from_le_bytes(field(body, 4)?),
            block_bytes: short(12)?.into(),
            bits: short(14)?.into(),
        })
    }

    /// Each channel's `header` bytes in a block hold its first `whole` samples, and the rest take four bits each.
    fn adpcm(&self, codec: AudioCodecId, header: usize, whole: usize) -> Result<Layout> {
        let unsupported = || Error::Unsupported(format!("{}-bit ADPCM in {}-byte blocks", self.bits, self.block_bytes));
        let body = (self.block_bytes / self.channels).checked_sub(header).filter(|body| self.bits == 4 && *body > 0);
        let block_frames = 2 * body.ok_or_else(unsupported)? + whole;
        let mut parameters = AudioCodecParameters::new();
        parameters
            .for_codec(codec)
            .with_sample_rate(self.rate_hz)
            .with_channels(Channels::Discrete(self.channels as u16));
        parameters.with_frames_per_block(block_frames as u64).with_max_frames_per_packet(block_frames as u64);
        let decoder = symphonia::default::get_codecs().make_audio_decoder(&parameters, &Default::default());
        Ok(Layout {
            coding: Coding::Adpcm(decoder.map_err(|_| unsupported())?),
            block_bytes: self.block_bytes,
            block_frames,
        })
    }

    fn layout(&self, stream: &mut Stream) -> Result<Layout> {
        let coding = match self.tag {
            1 if self.bits <= 8 => Coding::Unsigned,
            1 => Coding::Integer { big_endian: false },
            2 => return self.adpcm(CODEC_ID_ADPCM_MS, 7, 2),
            3 => Coding::Float,
            6 => Coding::Alaw,
            7 => Coding::Ulaw,
            0x11 if self.block_bytes.is_multiple_of(4 * self.channels) => {
                return self.adpcm(CODEC_ID_ADPCM_IMA_WAV, 4, 1);
            }
            0x31 if self.channels == 1 => {
                return Ok(Layout {
                    coding: Coding::Gsm(Box::default()),
                    block_bytes: oxideav_gsm::MSGSM_BLOCK_LEN,
                    block_frames: 320,
                });
            }
            tag => {
                let name = FOREIGN
                    .iter()
                    .find(|foreign| foreign.0 == tag)
                    .map_or(format!("codec {tag:#06x}"), |foreign| foreign.1.into());
                return Err(Error::Unsupported(format!("{name} in WAV")));
            }
        };
        // Only 24 bits are ever padded.
        let padded = self.bits == 24 && self.block_bytes == 4 * self.channels;
        let block_bytes = self.channels * if padded { 4 } else { self.bits.div_ceil(8).max(1) };
        if block_bytes != self.block_bytes {
            stream.repairs.push(format!(
                "the header declares {} bytes a frame, but its samples take {block_bytes}",
                self.block_bytes
            ));
        }
        Ok(Layout { coding, block_bytes, block_frames: 1 })
    }
}

pub fn open(mut source: Source) -> Result<Opened> {
    let (size, mut at) = (source.byte_len().unwrap_or(0), 12);
    let (mut format, mut long_length, mut frames) = (None, None, None);
    for _ in 0..MAX_CHUNKS {
        let (damaged, head) =
            (|cause: &str| Error::Damaged(format!("at byte {at}, {cause}")), read_at(&mut source, at, 48)?);
        let length =
            u32::from_le_bytes(field(&head, 4).ok_or_else(|| damaged("the file ends before its audio begins"))?);
        let body = &head[8..head.len().min(8 + length as usize)];
        match &head[..4] {
            b"fmt " => format = Format::parse(body),
            b"ds64" => long_length = field(body, 8).map(u64::from_le_bytes),
            b"fact" => frames = field(body, 0).map(|frames| u64::from(u32::from_le_bytes(frames))),
            b"data" => {
                let format = format.ok_or_else(|| damaged("the audio comes without a readable `fmt` chunk"))?;
                return open_data(source, &format, at + 8, long_length.unwrap_or(length.into()), frames);
            }
            _ => {}
        }
        at = after(&mut source, at + 8, length.into(), size)?
            .ok_or_else(|| damaged("a chunk runs past the end of the file"))?;
    }
    Err(Error::Damaged(format!("none of its first {MAX_CHUNKS} chunks holds audio")))
}

fn open_data(mut source: Source, format: &Format, start: u64, declared: u64, frames: Option<u64>) -> Result<Opened> {
    let (size, mut stream) = (source.byte_len().unwrap_or(0), Stream::new("WAV", format.rate_hz, format.channels)?);
    let next = after(&mut source, start, declared, size)?;
    let believed = holds_no_audio(&mut source, next, size)?;
    let length = if believed { declared } else { size.saturating_sub(start) };
    let (mut stream, blocks) = if format.tag == MP3 {
        source.seek(SeekFrom::Start(start))?;
        let (stream, blocks) = container::open(Box::new(ReadOnlySource::new(source.take(length))), &[])?;
        (Stream { format: "WAV, MP3".into(), ..stream }, blocks)
    } else {
        let layout = format.layout(&mut stream)?;
        // The `fact` chunk tells the padding of the last blocks from sound; a count further off is stale.
        let padded = |frames: &u64| {
            layout.block_frames > 1 && frames + 2 * layout.block_frames as u64 > layout.frames(length) && *frames > 0
        };
        stream.end = frames.filter(padded).unwrap_or(u64::MAX);
        layout.open(source, stream, start, length)?
    };
    if !believed {
        let read =
            if format.tag == MP3 { "all".into() } else { format!("all {:.2} s present", stream.seconds(stream.end)) };
        stream.repairs.push(format!(
            "the header declares {declared} bytes of audio but the file holds {length}; {read} were read"
        ));
    }
    Ok((stream, blocks))
}
