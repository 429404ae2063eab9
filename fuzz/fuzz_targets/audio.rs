//! WAV, SPHERE, AMR, Ogg Opus and MP4 parsing, and the decoders behind them.
#![no_main]

use unguise_audio::Reader;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut reader) = Reader::from_bytes(bytes.into()) else { return };
    // A few bytes may rightly stand for hours of silence.
    while reader.position() < 100_000 {
        let Ok(Some(block)) = reader.block() else { return };
        assert!(block.iter().all(|sample| sample.is_finite()));
    }
});
