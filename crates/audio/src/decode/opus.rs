//! Opus packets, and their Ogg file (RFC 7845). Positions count 48 kHz samples, whatever the rate decoded to.

use std::io::BufReader;

use ogg::PacketReader;
use rusty_opus::OpusDecoder;

use super::{Blocks, Opened, Source, Stream};
use crate::{Error, Result};

const CLOCK_HZ: u32 = 48_000;
/// The longest packet, 120 ms.
const MAX_PACKET_TICKS: u64 = 5_760;

pub struct Opus {
    decoder: Box<OpusDecoder>,
    gain: f32,
    buffer: Vec<f32>,
}

fn ticks_per_frame(stream: &Stream) -> u64 {
    (CLOCK_HZ / stream.rate_hz).into()
}

impl Opus {
    /// From the stream's `OpusHead`. MP4 keeps the same fields in the other byte order, under version 0.
    pub fn new(head: &[u8], format: String) -> Result<(Stream, Self)> {
        let Some(&[version, channels, s0, s1, r0, r1, r2, r3, g0, g1, mapping]) = head.get(8..19) else {
            return Err(Error::damaged("the Opus header is cut short"));
        };
        if mapping != 0 {
            return Err(Error::Unsupported("multistream Opus".into()));
        }
        let (lead, source_hz, gain) = match version {
            0 => (u16::from_be_bytes([s0, s1]), u32::from_be_bytes([r0, r1, r2, r3]), i16::from_be_bytes([g0, g1])),
            _ => (u16::from_le_bytes([s0, s1]), u32::from_le_bytes([r0, r1, r2, r3]), i16::from_le_bytes([g0, g1])),
        };
        // Speech that went in at 16 kHz or less loses nothing at 16 kHz, and decodes faster there.
        let mut stream =
            Stream::new(format, if (1..=16_000).contains(&source_hz) { 16_000 } else { CLOCK_HZ }, channels.into())?;
        stream.lead = u64::from(lead) / ticks_per_frame(&stream);
        let decoder = Box::new(OpusDecoder::new(stream.rate_hz as i32, stream.channels).map_err(Error::damaged)?);
        let buffer = vec![0.0; (MAX_PACKET_TICKS / ticks_per_frame(&stream)) as usize * stream.channels];
        Ok((stream, Opus { decoder, gain: 10f32.powf(f32::from(gain) / (20.0 * 256.0)), buffer }))
    }

    pub fn packet(&mut self, packet: &[u8], channels: usize, out: &mut Vec<f32>) -> Result<()> {
        let frames =
            self.decoder.decode(packet, self.buffer.len() / channels, &mut self.buffer).map_err(Error::damaged)?;
        out.extend(self.buffer[..frames * channels].iter().map(|sample| sample * self.gain));
        Ok(())
    }
}

struct Ogg {
    reader: PacketReader<BufReader<Source>>,
    opus: Opus,
    serial: u32,
    /// A stream cut from a longer one starts at a position above zero.
    origin: Option<u64>,
    ended: bool,
}

impl Blocks for Ogg {
    fn next(&mut self, out: &mut Vec<f32>, stream: &mut Stream, done: u64) -> Result<bool> {
        // A whole page at once, since only its end says how much of it is padding.
        loop {
            let packet = match self.reader.read_packet() {
                Ok(Some(packet)) => packet,
                Ok(None) | Err(ogg::OggReadError::ReadError(_)) => break,
                Err(cause) => return Err(Error::damaged(cause)),
            };
            if self.ended || packet.stream_serial() != self.serial {
                return Err(Error::damaged("another Ogg stream begins"));
            }
            self.opus.packet(&packet.data, stream.channels, out)?;
            if packet.last_in_page() {
                let decoded = (done + (out.len() / stream.channels) as u64) * ticks_per_frame(stream);
                let origin = *self.origin.get_or_insert(packet.absgp_page().saturating_sub(decoded));
                let position = packet.absgp_page().saturating_sub(origin);
                if position > decoded + MAX_PACKET_TICKS {
                    return Err(Error::Damaged(format!(
                        "{:.2} s of audio are missing",
                        (position - decoded) as f64 / f64::from(CLOCK_HZ)
                    )));
                }
                self.ended = packet.last_in_stream();
                if self.ended && position + MAX_PACKET_TICKS >= decoded {
                    stream.end = position / ticks_per_frame(stream);
                }
                return Ok(true);
            }
        }
        if !std::mem::replace(&mut self.ended, true) {
            let read_s = stream.seconds((done + (out.len() / stream.channels) as u64).saturating_sub(stream.lead));
            stream.repairs.push(format!("the stream has no end mark and may be cut short; {read_s:.2} s were read"));
        }
        Ok(!out.is_empty())
    }
}

pub fn open(source: Source) -> Result<Opened> {
    let mut reader = PacketReader::new(BufReader::with_capacity(1 << 16, source));
    let mut header =
        || reader.read_packet_expected().map_err(|cause| Error::Damaged(format!("in the Opus header, {cause}")));
    let (head, _tags) = (header()?, header()?);
    let (stream, opus) = Opus::new(&head.data, "Ogg Opus".into())?;
    Ok((stream, Box::new(Ogg { reader, opus, serial: head.stream_serial(), origin: None, ended: false })))
}
