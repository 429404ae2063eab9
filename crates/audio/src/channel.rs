//! Picks the channel to analyse. Channels are never mixed, so they cannot cancel or blend two people.
//!
//! Two microphones on one scene rise and fall together, whatever their delay, colour and polarity. Where each
//! channel has its own speaker, the difference of their levels swings from turn to turn.

use crate::{Error, Reader, Result};

const STEPS_PER_S: usize = 10;
/// A channel this far below the loudest holds nothing, and nor does one whose level stays within the second figure.
const SILENT_DB: f32 = 60.0;
const STEADY_DB: f32 = 6.0;
/// A step is loud within this range of its channel's peak, and this far above its floor.
const LOUD_RANGE_DB: f32 = 20.0;
const LOUD_MARGIN_DB: f32 = 10.0;
/// On one scene, the difference of two channels' levels stays within this, over all but the extreme loud steps.
const SWING_DB: f32 = 15.0;
/// A later channel is preferred only if its floor lies this much further under its peak.
const BETTER_DB: f32 = 3.0;

/// The channel to analyse, and the reason if it was picked from several.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// Counted from 1.
    pub channel: usize,
    pub note: Option<String>,
}

/// One channel's level in each step, in dB.
struct Levels {
    steps: Vec<f32>,
    floor: f32,
    peak: f32,
}

/// The values that `share` of them lie below, and above.
fn range(mut values: Vec<f32>, share: f32) -> [f32; 2] {
    values.sort_unstable_by(f32::total_cmp);
    let tail = (share * values.len() as f32) as usize;
    if values.is_empty() { [0.0; 2] } else { [values[tail], values[values.len() - 1 - tail]] }
}

impl Levels {
    fn new(steps: Vec<f32>) -> Self {
        // A few seconds of speech in an hour must still set the peak.
        let (floor, peak) =
            (range(steps.clone(), 0.1)[0], range(steps.clone(), (5.0 / steps.len() as f32).min(0.02))[1]);
        Levels { steps, floor, peak }
    }

    fn is_loud(&self, step: usize) -> bool {
        self.steps[step] >= (self.peak - LOUD_RANGE_DB).max(self.floor + LOUD_MARGIN_DB).min(self.peak - 3.0)
    }

    fn shares_scene_with(&self, other: &Levels) -> bool {
        let loud = (0..self.steps.len()).filter(|&step| self.is_loud(step) || other.is_loud(step));
        // What lies under a channel's own noise cannot be measured there, so the nearest possible level counts.
        let usual = self.peak - other.peak;
        let difference = |step: usize| match self.steps[step] - other.steps[step] {
            over if over > usual && self.steps[step] < self.floor + 3.0 => usual,
            under if under < usual && other.steps[step] < other.floor + 3.0 => usual,
            difference => difference,
        };
        let [low, high] = range(loud.map(difference).collect(), 0.02);
        high - low <= SWING_DB
    }
}

fn measure(mut reader: Reader) -> Result<Vec<Levels>> {
    let (channels, length) = (reader.stream.channels, reader.stream.rate_hz as usize / STEPS_PER_S);
    // The change over an eighth of a millisecond is deaf to offsets and nearly so to hum.
    let (lag, mut pending, mut levels) = (length.div_ceil(800) * channels, Vec::new(), vec![Vec::new(); channels]);
    let mut add = |step: &[f32]| {
        let mut sums = vec![0.0f32; 16 * channels];
        for (now, before) in step[lag.min(step.len())..].chunks(sums.len()).zip(step.chunks(sums.len())) {
            sums.iter_mut().zip(now.iter().zip(before)).for_each(|(sum, (now, before))| *sum += (now - before).powi(2));
        }
        for (channel, levels) in levels.iter_mut().enumerate() {
            levels.push(10.0 * (sums[channel..].iter().step_by(channels).sum::<f32>() / length as f32 + 1e-14).log10());
        }
    };
    while let Some(block) = reader.block()? {
        pending.extend_from_slice(block);
        let whole = pending.len() - pending.len() % (length * channels);
        pending[..whole].chunks(length * channels).for_each(&mut add);
        pending.drain(..whole);
    }
    if reader.position() < length as u64 {
        add(&pending);
    }
    Ok(levels.into_iter().map(Levels::new).collect())
}

/// The channel to take of a file whose channels all hold one sound or none.
pub fn choose_channel(reader: Reader) -> Result<Choice> {
    let levels = measure(reader)?;
    let (present, loudest) = (levels.len(), levels.iter().map(|levels| levels.peak).fold(f32::MIN, f32::max));
    let mut sounding: Vec<usize> = (0..present).filter(|&index| levels[index].peak > loudest - SILENT_DB).collect();
    let depth = |index: usize| levels[index].peak - levels[index].floor;
    if sounding.iter().any(|&index| depth(index) > STEADY_DB) {
        sounding.retain(|&index| depth(index) > STEADY_DB);
    }
    let best = sounding
        .iter()
        .copied()
        .fold(sounding[0], |best, next| if depth(next).min(SILENT_DB) > depth(best) + BETTER_DB { next } else { best });
    if !sounding.iter().all(|&index| levels[index].shares_scene_with(&levels[best])) {
        let describe = |&index: &usize| {
            let loud = || (0..levels[index].steps.len()).filter(|&step| levels[index].is_loud(step));
            let [total_s, first_s] =
                [loud().count(), loud().next().unwrap_or(0)].map(|steps| steps as f32 / STEPS_PER_S as f32);
            format!("channel {} is loud for {total_s:.1} s, first at {first_s:.1} s", index + 1)
        };
        return Err(Error::AmbiguousChannels(sounding.iter().map(describe).collect()));
    }
    let reason = if sounding.len() > 1 {
        "the others hold the same sound, and no more clearly"
    } else {
        "the others are silent"
    };
    Ok(Choice { channel: best + 1, note: Some(format!("channel {} of {present} was used: {reason}", best + 1)) })
}
