//! FLAC, MP3, AIFF and Ogg Vorbis, through Symphonia.
//!
//! Symphonia skips damaged frames without a word, so positions and lengths are checked here.

use std::io::{Cursor, ErrorKind};

use symphonia::core::codecs::audio::AudioDecoderOptions;
use symphonia::core::errors::Error as SymphoniaError;
use symphonia::core::formats::TrackType;
use symphonia::core::formats::probe::Hint;
use symphonia::core::io::MediaSourceStream;

use super::Decoded;
use crate::{Error, Result};

/// A declared length may be off by this much through rounding to whole frames.
const PADDING_S: f64 = 0.03;

/// Whether the file opens as one of these formats. Symphonia alone would find MP3 frames in almost any bytes.
fn recognised(bytes: &[u8]) -> bool {
    let start = bytes.iter().position(|&byte| byte != 0).unwrap_or(0);
    matches!(bytes[start..], [0xff, 0xe0..=0xfd, ..])
        || [&b"fLaC"[..], b"ID3", b"OggS", b"FORM"].iter().any(|magic| bytes.starts_with(magic))
}

pub fn decode(bytes: &[u8]) -> Result<Decoded> {
    if !recognised(bytes) {
        return Err(Error::NotAudio);
    }
    let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut reader = symphonia::default::get_probe()
        .probe(&Hint::new(), source, Default::default(), Default::default())
        .map_err(|cause| Error::Damaged(format!("its header cannot be read ({cause})")))?;
    let track = reader.default_track(TrackType::Audio).ok_or(Error::NotAudio)?.clone();
    let parameters = track.codec_params.as_ref().and_then(|parameters| parameters.audio()).ok_or(Error::NotAudio)?;
    let container = reader.format_info().short_name.to_uppercase();
    let mut decoder = symphonia::default::get_codecs()
        .make_audio_decoder(parameters, &AudioDecoderOptions::default().verify(true))
        .map_err(|_| Error::Unsupported(format!("an unknown codec in {container}")))?;
    let codec = decoder.codec_info().short_name.to_uppercase();
    let format = if codec == container { codec } else { format!("{container}, {codec}") };
    let channels = parameters.channels.as_ref().map_or(0, |channels| channels.count());
    let mut out = Decoded::new(format, parameters.sample_rate.unwrap_or(0), channels)?;
    let (mut interleaved, mut expected) = (Vec::<f32>::new(), None);
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id != track.id => continue,
            Ok(Some(packet)) => packet,
            Ok(None) => break,
            Err(SymphoniaError::IoError(cause)) if cause.kind() == ErrorKind::UnexpectedEof => break,
            Err(cause) => return Err(out.damaged(cause)),
        };
        if expected.is_some_and(|expected| packet.pts.get() > expected) {
            return Err(out.damaged("part of the audio is missing"));
        }
        let length = packet.dur.get() + packet.trim_start.get() + packet.trim_end.get();
        expected = Some(packet.pts.get().saturating_add_unsigned(length));
        let block = decoder.decode(&packet).map_err(|cause| out.damaged(cause))?;
        if block.spec().rate() != out.rate_hz || block.spec().channels().count() != channels {
            return Err(out.damaged("the rate or the number of channels changes"));
        }
        block.copy_to_vec_interleaved(&mut interleaved);
        out.append(&interleaved, |&sample| sample)?;
    }
    let declared_s = out.seconds(track.num_frames.unwrap_or(0) as usize);
    if declared_s > out.duration_s() + PADDING_S {
        out.repairs
            .push(format!("the header declares {declared_s:.2} s, but only {:.2} s are present", out.duration_s()));
    } else if decoder.finalize().verify_ok == Some(false) {
        return Err(Error::Damaged("its samples do not match its own checksum".into()));
    }
    Ok(out)
}
