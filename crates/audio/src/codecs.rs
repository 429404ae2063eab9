//! Speech codecs as a line applies them: 8 kHz samples encoded and decoded in place, 20 ms at a time.

use codec_core::codecs::amr::AmrCodec;
use codec_core::types::{AudioCodec, CodecConfig};
use oxideav_gsm::{DecoderState, EncoderState};
use rusty_opus::{Application, OpusDecoder, OpusEncoder};

const FRAME: usize = 160;
const OPUS_BITS_PER_S: i32 = 12_000;

/// Passes the samples through a codec whose output lags by `delay` samples, and takes that lag out.
fn round_trip(samples: &mut [i16], delay: usize, mut code: impl FnMut(&[i16; FRAME]) -> Vec<i16>) {
    let mut padded = samples.to_vec();
    padded.resize((samples.len() + delay).next_multiple_of(FRAME), 0);
    let coded = padded.as_chunks().0.iter().flat_map(&mut code).skip(delay);
    samples.iter_mut().zip(coded).for_each(|(sample, coded)| *sample = coded);
}

pub fn gsm(samples: &mut [i16]) {
    let (mut encoder, mut decoder) = (EncoderState::new(), DecoderState::new());
    round_trip(samples, 0, |frame| decoder.decode_frame(&encoder.encode_frame(frame)).into());
}

pub fn amr(samples: &mut [i16]) {
    let mut codec = AmrCodec::new(&CodecConfig::amr_nb()).expect("the configuration is the codec's own");
    round_trip(samples, 40, |frame| {
        codec.encode(frame).and_then(|packet| codec.decode(&packet)).expect("the frame has the codec's size")
    });
}

pub fn opus(samples: &mut [i16]) {
    let codec =
        OpusEncoder::new(8_000, 1, Application::Voip).and_then(|encoder| Ok((encoder, OpusDecoder::new(8_000, 1)?)));
    let ((mut encoder, mut decoder), mut packet, mut decoded) =
        (codec.expect("Opus has this rate"), [0; 1_275], [0.0; FRAME]);
    encoder.bitrate_bps = OPUS_BITS_PER_S;
    round_trip(samples, 52, |frame| {
        let length = encoder.encode(&frame.map(|sample| f32::from(sample) / 32_768.0), FRAME, &mut packet);
        length
            .and_then(|length| decoder.decode(&packet[..length], FRAME, &mut decoded))
            .expect("the frame has the codec's size");
        decoded.map(|sample| (sample * 32_768.0) as i16).into()
    });
}
