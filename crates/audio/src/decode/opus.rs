//! Ogg Opus (RFC 7845). Positions in the stream count 48 kHz samples, whatever the rate decoded to.

use std::io::Cursor;

use ogg::PacketReader;
use rusty_opus::OpusDecoder;

use super::Decoded;
use crate::{Error, Result};

const CLOCK_HZ: u32 = 48_000;
/// The longest packet, 120 ms.
const MAX_PACKET_TICKS: usize = 5_760;

pub fn decode(bytes: &[u8]) -> Result<Decoded> {
    let mut reader = PacketReader::new(Cursor::new(bytes));
    let mut header =
        || reader.read_packet_expected().map_err(|cause| Error::Damaged(format!("in the Opus header, {cause}")));
    let (head, _tags) = (header()?, header()?);
    let Some(&[_version, channels, s0, s1, r0, r1, r2, r3, g0, g1, mapping]) = head.data.get(8..19) else {
        return Err(Error::Damaged("the Opus header is cut short".into()));
    };
    if mapping != 0 {
        return Err(Error::Unsupported("multistream Opus".into()));
    }
    // Speech that went in at 16 kHz or less loses nothing at 16 kHz, and decodes faster there.
    let rate_hz = if (1..=16_000).contains(&u32::from_le_bytes([r0, r1, r2, r3])) { 16_000 } else { CLOCK_HZ };
    let ticks_per_frame = (CLOCK_HZ / rate_hz) as usize;
    let gain = 10f32.powf(f32::from(i16::from_le_bytes([g0, g1])) / (20.0 * 256.0));
    let channels = usize::from(channels);
    let mut out = Decoded::new("Ogg Opus".into(), rate_hz, channels)?;
    let mut decoder = OpusDecoder::new(rate_hz as i32, channels).map_err(|cause| out.damaged(cause))?;
    let capacity = MAX_PACKET_TICKS / ticks_per_frame;
    let mut buffer = vec![0.0; capacity * channels];
    // A stream cut from a longer one starts at a position above zero.
    let (mut origin, mut end) = (None, None);
    loop {
        let packet = match reader.read_packet() {
            Ok(Some(packet)) => packet,
            Ok(None) => break,
            Err(ogg::OggReadError::ReadError(_)) => break,
            Err(cause) => return Err(out.damaged(cause)),
        };
        if end.is_some() || packet.stream_serial() != head.stream_serial() {
            return Err(Error::Unsupported("several Ogg streams".into()));
        }
        let frames = decoder.decode(&packet.data, capacity, &mut buffer).map_err(|cause| out.damaged(cause))?;
        out.append(&buffer[..frames * channels], |sample| sample * gain)?;
        if packet.last_in_page() {
            let decoded = (out.frames() * ticks_per_frame) as u64;
            let position =
                packet.absgp_page().saturating_sub(*origin.get_or_insert(packet.absgp_page().saturating_sub(decoded)));
            if position > decoded + MAX_PACKET_TICKS as u64 {
                return Err(out.damaged(format!(
                    "{:.2} s of audio are missing",
                    (position - decoded) as f64 / f64::from(CLOCK_HZ)
                )));
            }
            end = packet.last_in_stream().then_some(position as usize / ticks_per_frame);
        }
    }
    let lead = usize::from(u16::from_le_bytes([s0, s1])) / ticks_per_frame;
    // The last position trims padding from the last packet only.
    let keep = end.filter(|end| end + capacity >= out.frames()).unwrap_or(usize::MAX);
    for channel in &mut out.channels {
        channel.truncate(keep);
        channel.drain(..lead.min(channel.len()));
    }
    if end.is_none() {
        out.repairs
            .push(format!("the stream has no end mark and may be cut short; {:.2} s were read", out.duration_s()));
    }
    Ok(out)
}
