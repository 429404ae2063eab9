//! Every format against its source and its reference decoder, and what damage does.

use rand::{RngExt, SeedableRng};
use unguise_audio::{Error, Signal, decode};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn samples(bytes: &[u8]) -> Vec<f32> {
    let mut decoded = decode(bytes).unwrap();
    Signal { rate_hz: decoded.rate_hz, samples: decoded.channels.swap_remove(0) }.at_rate(8_000).samples.clone()
}

/// After the best gain, since a mono sound is quieter in each channel of a stereo file.
fn snr_db(got: &[f32], want: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| {
        a.iter().zip(b).take(want.len().min(got.len())).map(|(a, b)| f64::from(a * b)).sum::<f64>()
    };
    (-10.0 * (1.0 - dot(got, want).powi(2) / (dot(got, got) * dot(want, want))).log10()) as f32
}

const LOSSLESS: [&str; 4] = ["pcm_s24le.wav", "pcm_f32le.wav", "rf64.wav", "lossless.flac"];
const LOSSY: [(&str, f32); 8] = [
    ("pcm_u8.wav", 25.0),
    ("pcm_alaw.wav", 33.0),
    ("pcm_mulaw.wav", 33.0),
    ("gsm_ms.wav", 8.0),
    ("stereo.mp3", 18.0),
    ("vorbis.ogg", 12.0),
    ("silk.opus", 3.0),
    ("celt.opus", 18.0),
];

#[test]
fn every_format_gives_the_source_aligned_and_whole() {
    let source = samples(&fixture("source.wav"));
    for name in LOSSLESS {
        assert_eq!(samples(&fixture(name)), source, "{name}");
    }
    for (name, least_db) in LOSSY {
        let got = samples(&fixture(name));
        assert!(got.len().abs_diff(source.len()) <= 8, "{name} has {} samples", got.len());
        assert!(snr_db(&got, &source) > least_db, "{name}: {} dB", snr_db(&got, &source));
        assert_eq!(decode(&fixture(name)).unwrap().repairs, [""; 0], "{name}");
    }
}

#[test]
fn the_pinned_codecs_match_their_reference_decoders() {
    let pair = |name: &str| (samples(&fixture(name)), samples(&fixture(&format!("{name}.reference.flac"))));
    let (got, want) = pair("gsm_ms.wav");
    assert_eq!(got, want);
    // SILK's own resamplers differ in phase from one output rate to another.
    for (name, least_db) in [("celt.opus", 30.0), ("silk.opus", 12.0)] {
        let (got, want) = pair(name);
        assert!(snr_db(&got, &want) > least_db, "{name}: {} dB", snr_db(&got, &want));
    }
}

#[test]
fn a_stale_length_is_repaired_and_reported() {
    let (mut bytes, source) = (fixture("source.wav"), samples(&fixture("source.wav")));
    for declared in [0, 1_000, u32::MAX] {
        bytes[40..44].copy_from_slice(&declared.to_le_bytes());
        assert_eq!(samples(&bytes), source);
        assert!(decode(&bytes).unwrap().repairs[0].contains("all 0.60 s present were read"));
    }
    let tagged = [&fixture("source.wav")[..], b"LIST\x03\0\0\0abc\0"].concat();
    assert_eq!((samples(&tagged), decode(&tagged).unwrap().repairs.len()), (source, 0));
}

#[test]
fn no_audio_is_lost_in_silence() {
    for name in ["source.wav", "lossless.flac", "stereo.mp3", "silk.opus"] {
        let bytes = fixture(name);
        let (cut, holed) = (
            &bytes[..bytes.len() * 9 / 10],
            [&bytes[..bytes.len() * 13 / 16], &bytes[bytes.len() * 15 / 16..]].concat(),
        );
        for damaged in [cut, &holed] {
            assert!(decode(damaged).map_or(true, |decoded| !decoded.repairs.is_empty()), "{name}");
        }
    }
}

#[test]
fn what_cannot_be_used_says_why() {
    assert!(matches!(decode(b"path,speaker\n"), Err(Error::NotAudio)));
    assert!(matches!(decode(b""), Err(Error::NotAudio)));
    assert!(decode(&fixture("adpcm_ms.wav")).unwrap_err().to_string().contains("ADPCM"));
    let mut floats = fixture("pcm_f32le.wav");
    let end = floats.len();
    floats[end - 3_200..][..4].copy_from_slice(&f32::NAN.to_le_bytes());
    assert_eq!(decode(&floats).unwrap_err().to_string(), "is damaged: the sample at 0.500 s is NaN");
    let mut slow = fixture("source.wav");
    slow[24..28].copy_from_slice(&1u32.to_le_bytes());
    assert!(matches!(decode(&slow), Err(Error::Limit(_))));
}

#[test]
fn random_damage_gives_an_error_or_finite_samples() {
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for name in LOSSLESS.into_iter().chain(LOSSY.map(|lossy| lossy.0)) {
        let clean = fixture(name);
        for round in 0..150 {
            let mut bytes = clean.clone();
            for _ in 0..3 {
                bytes[rng.random_range(0..if round % 2 == 0 { 80 } else { clean.len() })] = rng.random();
            }
            bytes.truncate(if round % 5 == 0 { rng.random_range(0..clean.len()) } else { clean.len() });
            assert!(
                decode(&bytes).map_or(true, |decoded| decoded
                    .channels
                    .concat()
                    .iter()
                    .all(|sample| sample.is_finite()))
            );
        }
    }
}
