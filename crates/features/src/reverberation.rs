//! How reverberant some speech is, judged from the speech alone.
//!
//! A room lets sound rise at once and fall only slowly, while noise limits both alike. So the cues are quantiles of how
//! far each band's level falls after its loud moments, and of how far it rose before them, over several spans. A
//! logistic regression, which `cargo xtask rooms` fits on simulated rooms, turns them into T / (T + [`MIDDLE_S`]) for the
//! reverberation time T of the typical room that blurs speech as much.

use crate::Detection;
use crate::bands::{BANDS, quantile};
use crate::mel::log_floored;

pub const MIDDLE_S: f64 = 0.5;
const SPANS: [usize; 6] = [2, 4, 7, 11, 17, 26];
const QUANTILES: [f64; 4] = [0.2, 0.5, 0.8, 0.95];
/// A band's loud moments are the highest steps, by this share.
const LOUD_SHARE: f64 = 0.3;
/// No cue looks further down than this (35 dB) from the loud moments, since only a quiet recording could show that.
const FLOOR_RATIO: f32 = 3e-4;
const CUES: usize = 2 * SPANS.len() * QUANTILES.len();
/// The intercept, then the weight of each cue.
const WEIGHTS: [f64; 1 + CUES] = include!("reverberation.weights");

/// The cues of some speech, if there is any.
pub fn reverberation_cues(detection: &Detection) -> Option<Vec<f64>> {
    let reach = SPANS[SPANS.len() - 1];
    let steps =
        Vec::from_iter((reach..detection.powers.len().saturating_sub(reach)).filter(|&step| detection.steps[step]));
    steps.first()?;
    let mut drops = vec![Vec::new(); 2 * SPANS.len()];
    // Neighbouring bands are taken together, which steadies their level.
    for band in (0..BANDS).step_by(2) {
        let mut levels = Vec::from_iter(detection.powers.rows().map(|row| row[band] + row[band + 1]));
        let loud = quantile(&mut Vec::from_iter(steps.iter().map(|&step| levels[step])), 1.0 - LOUD_SHARE);
        let moments = Vec::from_iter(steps.iter().copied().filter(|&step| levels[step] >= loud));
        log_floored(&mut levels, (FLOOR_RATIO * loud).max(f32::MIN_POSITIVE));
        for (span, drops) in SPANS.into_iter().zip(drops.as_chunks_mut::<2>().0) {
            drops[0].extend(moments.iter().map(|&step| levels[step] - levels[step + span]));
            drops[1].extend(moments.iter().map(|&step| levels[step] - levels[step - span]));
        }
    }
    Some(drops.iter_mut().flat_map(|drops| QUANTILES.map(|share| f64::from(quantile(drops, share)).asinh())).collect())
}

/// The reverberation time that some `cues` show under these `weights`.
pub fn reverberation_by(weights: &[f64], cues: &[f64]) -> f64 {
    MIDDLE_S * (weights[0] + weights[1..].iter().zip(cues).map(|(weight, cue)| weight * cue).sum::<f64>()).exp()
}

/// The reverberation time of the typical room that would blur speech as much as this is blurred; 0 without speech.
pub fn reverberation_s(detection: &Detection) -> f64 {
    reverberation_cues(detection).map_or(0.0, |cues| reverberation_by(&WEIGHTS, &cues))
}
