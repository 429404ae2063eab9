//! RIFF WAVE and RF64, with PCM, float, G.711 or GSM 06.10 samples.
//!
//! Recorders that stop abruptly leave a stale length in the `data` chunk, so that length is believed only when
//! well-formed chunks or the end of the file follow it.

use audio_codec_algorithms::{decode_alaw, decode_ulaw};

use super::{Decoded, gsm};
use crate::{Error, Line, Result};

const PCM: u16 = 1;
const FLOAT: u16 = 3;
const ALAW: u16 = 6;
const ULAW: u16 = 7;
const GSM: u16 = 0x31;
const EXTENSIBLE: u16 = 0xfffe;

fn field<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

/// The name and declared length of the chunk that starts `bytes`, and everything after its header.
fn chunk(bytes: &[u8]) -> Option<([u8; 4], usize, &[u8])> {
    Some((field(bytes, 0)?, u32::from_le_bytes(field(bytes, 4)?) as usize, &bytes[8..]))
}

/// What follows a chunk of `length` bytes and its padding, which some writers leave out.
fn after(body: &[u8], length: usize) -> Option<&[u8]> {
    let rest = body.get(length..)?;
    Some(if length % 2 == 1 && !rest.first().is_some_and(u8::is_ascii_alphabetic) {
        rest.get(1..).unwrap_or(rest)
    } else {
        rest
    })
}

/// Whether `rest` is nothing but whole chunks, or the ID3 tags that some programs append.
fn holds_no_audio(mut rest: &[u8]) -> bool {
    while !(rest.is_empty() || rest.starts_with(b"ID3") || (rest.starts_with(b"TAG") && rest.len() == 128)) {
        let named = |(name, ..): &([u8; 4], usize, &[u8])| {
            name.iter().all(|&c| c.is_ascii_alphanumeric() || b" _".contains(&c))
        };
        match chunk(rest).filter(named).and_then(|(_, length, body)| after(body, length)) {
            Some(next) => rest = next,
            None => return false,
        }
    }
    true
}

struct Format {
    tag: u16,
    channels: usize,
    rate_hz: u32,
    block_bytes: usize,
}

impl Format {
    fn parse(body: &[u8]) -> Option<Self> {
        let short = |at| field(body, at).map(u16::from_le_bytes);
        Some(Format {
            tag: if short(0)? == EXTENSIBLE { short(24)? } else { short(0)? },
            channels: short(2)?.into(),
            rate_hz: u32::from_le_bytes(field(body, 4)?),
            block_bytes: short(12)?.into(),
        })
    }
}

pub fn decode(bytes: &[u8]) -> Result<Decoded> {
    let (mut rest, mut format, mut long_length, mut frames) = (&bytes[12..], None, None, None);
    loop {
        let damaged = |cause: &str| Error::Damaged(format!("at byte {}, {cause}", bytes.len() - rest.len()));
        let (name, length, body) = chunk(rest).ok_or_else(|| damaged("the file ends before its audio begins"))?;
        match &name {
            b"fmt " => format = body.get(..length).and_then(Format::parse),
            b"ds64" => long_length = field(body, 8).map(|length| u64::from_le_bytes(length) as usize),
            b"fact" => frames = field(body, 0).map(|frames| u32::from_le_bytes(frames) as usize),
            b"data" => {
                let format = format.ok_or_else(|| damaged("the audio comes without a readable `fmt` chunk"))?;
                return decode_data(&format, body, long_length.unwrap_or(length), frames);
            }
            _ => {}
        }
        rest = after(body, length).ok_or_else(|| damaged("a chunk runs past the end of the file"))?;
    }
}

fn decode_data(format: &Format, body: &[u8], declared: usize, frames: Option<usize>) -> Result<Decoded> {
    let believed = after(body, declared).is_some_and(holds_no_audio);
    let data = if believed { &body[..declared] } else { body };
    let mut out = Decoded::new(String::new(), format.rate_hz, format.channels)?;
    let width = format.block_bytes / format.channels;
    if width == 0 || !format.block_bytes.is_multiple_of(format.channels) {
        return Err(Error::Damaged(format!(
            "{} channels cannot share {}-byte blocks",
            format.channels, format.block_bytes
        )));
    }
    let short = |sample: i16| f32::from(sample) / 32_768.0;
    let long = |sample: i32| sample as f32 / 2_147_483_648.0;
    match (format.tag, width) {
        (PCM, 1) => out.append(data, |&byte| (f32::from(byte) - 128.0) / 128.0),
        (PCM, 2) => out.append(data.as_chunks().0, |&bytes| short(i16::from_le_bytes(bytes))),
        (PCM, 3) => out.append(data.as_chunks().0, |&[a, b, c]| long(i32::from_le_bytes([0, a, b, c]))),
        (PCM, 4) => out.append(data.as_chunks().0, |&bytes| long(i32::from_le_bytes(bytes))),
        (FLOAT, 4) => out.append(data.as_chunks().0, |&bytes| f32::from_le_bytes(bytes)),
        (FLOAT, 8) => out.append(data.as_chunks().0, |&bytes| f64::from_le_bytes(bytes) as f32),
        (ALAW, 1) => out.append(data, |&byte| short(decode_alaw(byte))),
        (ULAW, 1) => out.append(data, |&byte| short(decode_ulaw(byte))),
        (GSM, gsm::BLOCK_BYTES) if format.channels == 1 => {
            let mut samples = gsm::decode_blocks(data)?;
            // The `fact` chunk tells the padding of the last blocks from sound; a count further off is stale.
            samples.truncate(frames.filter(|frames| frames + 640 > samples.len()).unwrap_or(usize::MAX));
            out.append(&samples, |&sample| short(sample))
        }
        (2 | 0x11, _) => Err(Error::Unsupported("ADPCM in WAV".into())),
        (0x65 | 0x28f, _) => Err(Error::Unsupported("G.722 in WAV".into())),
        (tag, _) => Err(Error::Unsupported(format!("WAV codec {tag:#06x} with {width}-byte samples"))),
    }?;
    (out.format, out.line) = match format.tag {
        ALAW => ("WAV, G.711 A-law".into(), Some(Line::G711)),
        ULAW => ("WAV, G.711 µ-law".into(), Some(Line::G711)),
        GSM => ("WAV, GSM 06.10".into(), Some(Line::Gsm)),
        FLOAT => (format!("WAV, {}-bit float", 8 * width), None),
        _ => (format!("WAV, {}-bit PCM", 8 * width), None),
    };
    if !believed {
        out.repairs.push(format!(
            "the header declares {declared} bytes of audio but the file holds {}; all {:.2} s present were read",
            body.len(),
            out.duration_s()
        ));
    }
    Ok(out)
}
