//! The random changes that make many training examples of one recording.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use unguise_audio::{Line, Signal, reverberate};
use unguise_features::{Degradation, Detector, Disguise, degrade};

use crate::recipe::Augmentation;

/// Played at a `speed`, and sampled at `rate_hz`.
pub fn at_speed(mut signal: Signal, speed: f64, rate_hz: u32) -> Signal {
    if speed != 1.0 {
        // Rates in whole hundreds keep the resampler's transforms short.
        signal.rate_hz = 100 * (f64::from(signal.rate_hz) * speed / 100.0).round() as u32;
    }
    signal.at_rate(rate_hz).into_owned()
}

/// Through a room, noise and a line.
pub fn degraded(signal: &Signal, options: &Augmentation, detector: &Detector, rng: &mut ChaCha8Rng) -> Signal {
    let [low_db, high_db] = options.snr_db;
    let in_room = (rng.random_bool(options.room_share))
        .then(|| reverberate(signal, rng.random_range(0.15..0.7), rng.random_range(0.0..15.0), rng.random()));
    let degradation = Degradation {
        line: [None, Some(Line::G711), Some(Line::Gsm), Some(Line::Gsm)][rng.random_range(0..4)],
        snr_db: Some(rng.random_range(low_db..=high_db)),
        noise_slope_db: rng.random_range(0.0..6.0),
        seed: rng.random(),
    };
    degrade(in_room.unwrap_or_else(|| signal.clone()), &degradation, detector)
}

/// In one of the disguises that no shift undoes, the raised voice most often.
pub fn disguised(signal: &Signal, rng: &mut ChaCha8Rng) -> Signal {
    use Disguise::*;
    let voice = [High, High, High, Low, Low, Nose, Old, Young, Young, Whisper][rng.random_range(0..10)];
    voice.draw(rng.random_bool(0.3), rng.random()).apply(signal, rng.random())
}
