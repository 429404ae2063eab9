//! What decides an adapted network, apart from the original and the speech.

use serde::{Deserialize, Serialize};
use unguise_features::{InvalidOption, require};

use crate::recipe::Augmentation;

/// The defaults were chosen on held-out actors and on a corpus that was left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AdaptOptions {
    /// If absent, enough to hear all the speech twice, up to [`MAX_STEPS`].
    pub steps: Option<usize>,
    /// The examples in a step, and the speech in each.
    pub batch: usize,
    pub example_s: f64,
    /// The furthest that a step moves a number, as a share of its array's size.
    pub rate: f32,
    /// The shares of the examples in a really changed voice and in the normal one. The rest are simulated disguises.
    pub real_share: f64,
    pub normal_share: f64,
    /// Playback speeds. Each one makes a new speaker.
    pub speeds: Vec<f64>,
    /// The range of signal-to-noise ratios, and the share of the examples that are in a room.
    pub snr_db: [f32; 2],
    pub room_share: f64,
    /// Of the loss.
    pub margin: f32,
    pub scale: f32,
    /// The trained weights' share in the result. The original ones have the rest.
    pub blend: f32,
}

/// More brought no gain.
pub const MAX_STEPS: usize = 3_000;
const PASSES: f64 = 2.0;

impl Default for AdaptOptions {
    fn default() -> Self {
        AdaptOptions {
            steps: None,
            batch: 16,
            example_s: 3.0,
            rate: 2e-3,
            real_share: 0.4,
            normal_share: 0.2,
            speeds: vec![0.9, 1.0, 1.1],
            snr_db: [12.0, 40.0],
            room_share: 0.25,
            margin: 0.2,
            scale: 30.0,
            blend: 0.6,
        }
    }
}

impl AdaptOptions {
    /// The steps for so many seconds of speech.
    pub(super) fn steps_for(&self, speech_s: f64) -> usize {
        let steps = PASSES * speech_s / (self.batch as f64 * self.example_s);
        self.steps.unwrap_or((steps.ceil() as usize).min(MAX_STEPS))
    }

    pub(super) fn augmentation(&self) -> Augmentation {
        Augmentation {
            speeds: self.speeds.clone(),
            snr_db: self.snr_db,
            room_share: self.room_share,
            ..Default::default()
        }
    }

    /// Names the first option that cannot work.
    pub fn check(&self) -> Result<(), InvalidOption> {
        require(self.steps.is_none_or(|steps| (1..=1_000_000).contains(&steps)), "steps", "1 to 1000000")?;
        require((1..=64).contains(&self.batch), "batch", "1 to 64")?;
        require((1.0..=6.0).contains(&self.example_s), "example_s", "1 to 6")?;
        require(self.rate > 0.0 && self.rate <= 1.0, "rate", "above 0, up to 1")?;
        require((0.0..=1.0).contains(&self.real_share), "real_share", "0 to 1")?;
        require((0.0..=1.0 - self.real_share).contains(&self.normal_share), "normal_share", "0 to 1 - real_share")?;
        require((0.0..=1.0).contains(&self.margin), "margin", "0 to 1")?;
        require((1.0..=100.0).contains(&self.scale), "scale", "1 to 100")?;
        require(self.blend > 0.0 && self.blend <= 1.0, "blend", "above 0, up to 1")?;
        self.augmentation().check()
    }
}
