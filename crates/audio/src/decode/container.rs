//! FLAC, MP3, AAC, AIFF, CAF, Ogg Vorbis, MP4 and Matroska, through Symphonia.
//!
//! Symphonia skips damaged frames without a word, so positions and lengths are checked here.

use std::io::ErrorKind;

use symphonia::core::codecs::audio::{AudioCodecId, AudioDecoder, AudioDecoderOptions, well_known as codecs};
use symphonia::core::errors::Error as SymphoniaError;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, Track, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;

use super::amr::Amr;
use super::opus::Opus;
use super::{Blocks, Opened, Source, Stream, mp4};
use crate::{Error, Result};

/// A length or a time may be off by this much through rounding to whole frames.
const PADDING_S: f64 = 0.03;
/// No codec's delay or padding is longer, and no recorder's clock jitters more.
const SLACK_S: f64 = 0.3;
const FOREIGN: [(AudioCodecId, &str); 6] = [
    (codecs::CODEC_ID_AAC, "AAC other than mono or stereo AAC-LC"),
    (codecs::CODEC_ID_AC3, "AC-3"),
    (codecs::CODEC_ID_EAC3, "E-AC-3"),
    (codecs::CODEC_ID_DCA, "DTS"),
    (codecs::CODEC_ID_MP2, "MP2"),
    (codecs::CODEC_ID_SPEEX, "Speex"),
];

enum Codec {
    Symphonia(Box<dyn AudioDecoder>),
    Opus(Opus),
    Amr(Box<Amr>),
}

struct Container {
    reader: Box<dyn FormatReader>,
    track: Track,
    codec: Codec,
    /// Whether packets carry a recorder's clock, in which a gap is a pause, rather than a count of samples.
    clocked: bool,
    /// The first packet's time, and where the next should start.
    origin: Option<i64>,
    expected: Option<i64>,
    /// A packet that waits behind a gap.
    waiting: Option<Packet>,
    filled: u64,
    /// Where an MP4 file's edit list ends the sound.
    edited_end: Option<u64>,
}

/// Whether the file opens as one of these formats. Symphonia alone would find MP3 frames in almost any bytes.
pub fn recognised(head: &[u8]) -> bool {
    let start = head.iter().position(|&byte| byte != 0).unwrap_or(0);
    matches!(head[start..], [0xff, 0xe0..=0xfd, ..])
        || [&b"fLaC"[..], b"ID3", b"OggS", b"FORM", b"caff", b"\x1a\x45\xdf\xa3"]
            .iter()
            .any(|mark| head.starts_with(mark))
}

fn codec(track: &Track, container: &str, name: Option<&str>) -> Result<(Stream, Codec)> {
    if let Some(name @ ("samr" | "sawb")) = name {
        return Amr::new(name == "sawb", "3GP, ").map(|(stream, amr)| (stream, Codec::Amr(amr.into())));
    }
    let parameters = track.codec_params.as_ref().and_then(|parameters| parameters.audio());
    let unsupported = || {
        let known = FOREIGN.iter().find(|foreign| Some(foreign.0) == parameters.map(|parameters| parameters.codec));
        Error::Unsupported(format!(
            "{} in {container}",
            known.map(|known| known.1).or(name).unwrap_or("an unknown codec")
        ))
    };
    let parameters = parameters.ok_or_else(unsupported)?;
    if parameters.codec == codecs::CODEC_ID_OPUS {
        let head = parameters.extra_data.as_deref().unwrap_or_default();
        return Opus::new(head, format!("{container}, Opus")).map(|(stream, opus)| (stream, Codec::Opus(opus)));
    }
    let channels = |parameters: &symphonia::core::codecs::audio::AudioCodecParameters| {
        parameters.channels.as_ref().map(|channels| channels.count())
    };
    // The decoder's buffers follow from these numbers.
    Stream::new("", parameters.sample_rate.unwrap_or(8_000), channels(parameters).unwrap_or(1))?;
    let options = AudioDecoderOptions::default().verify(true);
    let decoder =
        symphonia::default::get_codecs().make_audio_decoder(parameters, &options).map_err(|_| unsupported())?;
    let (name, parameters) = (decoder.codec_info().short_name.to_uppercase(), decoder.codec_params());
    let format = if name == container { name } else { format!("{container}, {name}") };
    let stream = Stream::new(format, parameters.sample_rate.unwrap_or(0), channels(parameters).unwrap_or(0))?;
    Ok((stream, Codec::Symphonia(decoder)))
}

/// `tracks` are those of an MP4 file.
pub fn open(source: Source, tracks: &[mp4::Track]) -> Result<Opened> {
    let source = MediaSourceStream::new(source, Default::default());
    let reader = symphonia::default::get_probe()
        .probe(&Hint::new(), source, Default::default(), Default::default())
        .map_err(|cause| match cause {
            SymphoniaError::Unsupported(what) => {
                Error::Unsupported(tracks.first().map_or(format!("a form of audio unknown here ({what})"), |track| {
                    format!("{} in MP4", track.codec)
                }))
            }
            cause => Error::Damaged(format!("its header cannot be read ({cause})")),
        })?;
    let listed = tracks.first().and_then(|first| reader.tracks().iter().find(|track| track.id == first.id));
    let track = listed.or(reader.default_track(TrackType::Audio)).ok_or(Error::Soundless)?.clone();
    let container =
        reader.format_info().short_name.to_uppercase().replace("ISOMP4", "MP4").replace("MATROSKA", "WebM or Matroska");
    let (mut stream, codec) = codec(&track, &container, tracks.first().map(|track| track.codec.as_str()))?;
    let sounds =
        reader.tracks().iter().filter(|track| track.track_type() == Some(TrackType::Audio)).count().max(tracks.len());
    stream
        .repairs
        .extend((sounds > 1).then(|| format!("the file has {sounds} sound tracks, and its main one was read")));
    let (rate_hz, mut edited_end) = (f64::from(stream.rate_hz), None);
    if let Some(&mp4::Track { lead_s, length_s, .. }) = tracks.first() {
        stream.lead = ((lead_s * rate_hz).round() as u64).max(stream.lead);
        stream.repairs.extend(
            (lead_s > SLACK_S).then(|| format!("the first {lead_s:.2} s are left out, as the file tells players to")),
        );
        edited_end = length_s.map(|length_s| ((lead_s + length_s) * rate_hz).round() as u64);
    }
    let clocked = !tracks.is_empty() || container.starts_with("WebM");
    let blocks =
        Container { reader, track, codec, clocked, origin: None, expected: None, waiting: None, filled: 0, edited_end };
    stream.check_length(blocks.declared(&stream))?;
    // An edit that hides more than padding is not obeyed at the end, where it cannot shift any time.
    stream.end = edited_end
        .filter(|end| blocks.declared(&stream).abs_diff(*end) as f64 <= SLACK_S * rate_hz)
        .unwrap_or(u64::MAX);
    Ok((stream, Box::new(blocks)))
}

impl Container {
    /// The frames in some of the track's own ticks.
    fn frames(&self, ticks: f64, stream: &Stream) -> u64 {
        let tick_s = self.track.time_base.map_or(0.0, |base| f64::from(base.numer.get()) / f64::from(base.denom.get()));
        (ticks * tick_s * f64::from(stream.rate_hz)).round() as u64
    }

    fn declared(&self, stream: &Stream) -> u64 {
        let timed = || self.track.duration.map(|duration| self.frames(duration.get() as f64, stream));
        if self.clocked { timed() } else { self.track.num_frames }.unwrap_or(0)
    }

    fn packet(&mut self) -> Result<Option<Packet>> {
        while self.waiting.is_none() {
            match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track.id => {}
                Ok(packet) => return Ok(packet),
                Err(SymphoniaError::IoError(cause)) if cause.kind() == ErrorKind::UnexpectedEof => break,
                Err(cause) => return Err(Error::damaged(cause)),
            }
        }
        Ok(self.waiting.take())
    }

    fn finish(&mut self, stream: &mut Stream, done: u64) -> Result<()> {
        let [declared_s, present_s] = [self.declared(stream), done].map(|frames| stream.seconds(frames));
        if declared_s > present_s + if self.clocked { SLACK_S } else { PADDING_S } {
            stream
                .repairs
                .push(format!("the header declares {declared_s:.2} s, but only {present_s:.2} s are present"));
        } else if self.fails_checksum() {
            return Err(Error::damaged("its samples do not match its own checksum"));
        }
        let hidden_s = stream.seconds(done.min(stream.end).saturating_sub(self.edited_end.unwrap_or(u64::MAX)));
        stream.repairs.extend(
            (hidden_s > SLACK_S).then(|| format!("the last {hidden_s:.2} s were read, though players leave them out")),
        );
        stream.repairs.extend(
            (self.filled > 0)
                .then(|| format!("gaps of {:.2} s in all were filled with silence", stream.seconds(self.filled))),
        );
        Ok(())
    }

    fn fails_checksum(&mut self) -> bool {
        if let Codec::Symphonia(decoder) = &mut self.codec {
            decoder.finalize().verify_ok == Some(false)
        } else {
            false
        }
    }
}

impl Blocks for Container {
    fn next(&mut self, out: &mut Vec<f32>, stream: &mut Stream, done: u64) -> Result<bool> {
        let resumed = self.waiting.is_some();
        let Some(packet) = self.packet()? else { return self.finish(stream, done).map(|()| false) };
        let time = packet.pts.get();
        if self.clocked {
            let origin = *self.origin.get_or_insert(time);
            let due = self.frames(time as f64 - origin as f64, stream);
            stream.check_length(due)?;
            let gap = due.saturating_sub(done).min(stream.rate_hz.into());
            if stream.seconds(gap) > if resumed { 0.0 } else { SLACK_S } {
                out.resize(gap as usize * stream.channels, 0.0);
                (self.filled, self.waiting) = (self.filled + gap, Some(packet));
                return Ok(true);
            }
        } else if self.expected.is_some_and(|expected| time > expected) {
            return Err(Error::damaged("part of the audio is missing"));
        }
        let length = [packet.dur, packet.trim_start, packet.trim_end].map(|part| part.get());
        self.expected = Some(length.into_iter().fold(time, i64::saturating_add_unsigned));
        match &mut self.codec {
            Codec::Opus(opus) => opus.packet(&packet.data, stream.channels, out)?,
            Codec::Amr(amr) => {
                let mut bytes = &packet.data[..];
                while amr.frame(&mut bytes, out)? {}
            }
            Codec::Symphonia(decoder) => {
                let block = decoder.decode(&packet).map_err(Error::damaged)?;
                if block.spec().rate() != stream.rate_hz || block.spec().channels().count() != stream.channels {
                    return Err(Error::damaged("the rate or the number of channels changes"));
                }
                block.copy_to_vec_interleaved(out);
            }
        }
        Ok(true)
    }
}
