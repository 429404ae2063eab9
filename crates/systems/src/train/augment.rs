//! One training recording to its segments of features, at every speed and through random rooms and lines.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use unguise_audio::Signal;
use unguise_corpus::{Context, Digest, Recording, Result};
use unguise_features::STEPS_PER_S;

use super::store::Writer;
use crate::Recipe;
use crate::vary::{at_speed, degraded, disguised};

/// A segment with less speech than this teaches nothing about its speaker.
const MIN_STEPS: usize = STEPS_PER_S / 2;

/// One training recording, with its speaker's number.
#[derive(Clone, Serialize, Deserialize)]
pub struct Item {
    pub recording: Recording,
    pub digest: Digest,
    pub speaker: usize,
}

/// Gives the number of segments written. With copies in `disguises`, it writes those alone.
fn write_piece(
    original: Signal,
    item: &Item,
    recipe: &Recipe,
    disguises: usize,
    rng: &mut ChaCha8Rng,
    writer: &mut Writer,
) -> Result<usize> {
    let options = &recipe.augmentation;
    let mut written = 0;
    for (index, &speed) in options.speeds.iter().enumerate() {
        let clean = at_speed(original.clone(), speed, recipe.front_end.rate_hz);
        for copy in 0..if disguises > 0 { disguises } else { 1 + options.degraded_copies } {
            let speech = recipe.detector.mark(if disguises > 0 {
                degraded(&disguised(&clean, rng), options, &recipe.detector, rng)
            } else if copy == 0 {
                clean.clone()
            } else {
                degraded(&clean, options, &recipe.detector, rng)
            });
            let net = speech.net_steps();
            let count = if net < MIN_STEPS {
                0
            } else {
                (net as f64 / (options.segment_s * STEPS_PER_S as f64)).ceil().max(1.0) as usize
            };
            for segment in 0..count {
                let frames =
                    recipe.front_end.extract(&speech.excerpt(segment * net / count..(segment + 1) * net / count));
                writer.push(item.speaker * options.speeds.len() + index, &frames.values)?;
            }
            written += count;
        }
    }
    Ok(written)
}

pub(super) fn write_segments(
    item: &Item,
    recipe: &Recipe,
    disguises: usize,
    context: &Context,
    writer: &mut Writer,
) -> Result<()> {
    let (mut rng, mut written) = (ChaCha8Rng::seed_from_u64(item.digest.seed() ^ disguises as u64), 0);
    let reading = item.recording.stream(context, |piece| {
        written += write_piece(piece, item, recipe, disguises, &mut rng, writer)?;
        Ok(true)
    })?;
    item.recording.note_repairs(&reading, context);
    if written == 0 {
        context
            .monitor
            .note(&format!("{} holds under half a second of speech, and is not trained on", item.recording.id()));
    }
    Ok(())
}
