//! The offset between two devices' recordings of one event, from the rise and fall of their levels.

use crate::{Signal, Transform};

const STEPS_PER_S: usize = 200;
/// The best offset must match this many times better than any that is not beside it.
const MIN_LEAD: f32 = 1.5;
/// A level is taken relative to the mean of this many steps on either side.
const REACH: usize = 20;

/// A recording's power, 200 times a second.
#[derive(Default)]
pub struct Envelope(Vec<f32>);

impl Envelope {
    /// Adds the next piece of the recording.
    pub fn extend(&mut self, piece: &Signal) {
        let power = |step: &[f32]| step.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum::<f32>();
        self.0.extend(piece.at_rate(8_000).samples.chunks(8_000 / STEPS_PER_S).map(power));
    }

    pub fn duration_s(&self) -> f64 {
        self.0.len() as f64 / STEPS_PER_S as f64
    }

    /// The quick changes of level in `steps`, which neither gain nor slow automatic gain affects.
    fn changes(&self, steps: std::ops::Range<usize>) -> Vec<f32> {
        let powers = &self.0[steps.start.min(self.0.len())..steps.end.min(self.0.len())];
        let floor =
            (powers.iter().map(|&power| f64::from(power)).sum::<f64>() / powers.len() as f64 * 0.01) as f32 + 1e-20;
        let logs: Vec<f32> = powers.iter().map(|power| (power + floor).ln()).collect();
        let around = |step: usize| &logs[step.saturating_sub(REACH)..logs.len().min(step + REACH + 1)];
        (0..logs.len()).map(|step| logs[step] - around(step).iter().sum::<f32>() / around(step).len() as f32).collect()
    }

    /// The seconds to add to a time in `own_s` of this recording to find it in `other_s` of the other, if that is clear.
    pub fn offset_s(&self, own_s: (f64, f64), other: &Envelope, other_s: (f64, f64)) -> Option<f64> {
        let steps = |(start_s, end_s): (f64, f64)| {
            (start_s * STEPS_PER_S as f64) as usize..(end_s * STEPS_PER_S as f64) as usize
        };
        let (own, theirs) = (self.changes(steps(own_s)), other.changes(steps(other_s)));
        let size = (own.len() + theirs.len()).next_power_of_two().max(2);
        let mut transform = Transform::new(size);
        transform.load(own.iter().copied());
        transform.forward();
        let first = transform.spectrum.clone();
        transform.load(theirs.iter().copied());
        transform.forward();
        transform.spectrum.iter_mut().zip(first).for_each(|(bin, first)| *bin *= first.conj());
        transform.inverse();
        let at = |lag: isize| transform.samples[lag.rem_euclid(size as isize) as usize];
        let lags = 1 - own.len() as isize..theirs.len() as isize;
        let best = lags.clone().max_by(|&a, &b| at(a).total_cmp(&at(b)))?;
        let rival = lags.filter(|lag| lag.abs_diff(best) > REACH).map(at).fold(0.0, f32::max);
        let fraction =
            0.5 * (at(best + 1) - at(best - 1)) / (2.0 * at(best) - at(best - 1) - at(best + 1)).max(f32::MIN_POSITIVE);
        let lag = best as f64 + f64::from(fraction) + steps(other_s).start as f64 - steps(own_s).start as f64;
        (at(best) > MIN_LEAD * rival).then_some(lag / STEPS_PER_S as f64)
    }
}
