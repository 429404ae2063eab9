//! Which of a frame's poles are F1 to F4.
//!
//! Every way to name some of them, in their order, has a cost: for a formant far from where this voice has it, for a
//! wide one, for a formant that is missing, and for a sharp pole that is passed over.

use super::FORMANTS;
use super::poles::Pole;

/// Where each formant lies, as a share of the ceiling, and how far its logarithm strays from vowel to vowel.
const USUAL: [f32; FORMANTS] = [0.095, 0.29, 0.5, 0.7];
const SPREADS: [f32; FORMANTS] = [0.35, 0.35, 0.13, 0.1];
/// A formant that is missing costs the first, and as much of the second as its usual range lies inside the band.
const MISSING_COST: f32 = 1.5;
const MISSING_IN_BAND_COSTS: [f32; FORMANTS] = [5.0, 5.0, 3.0, 1.5];
/// Of a sharp pole that is passed over, and of a formant that does not stand clear of the noise.
const PASSED_COST: f32 = 5.0;
const UNCLEAR_COST: f32 = 1.5;
/// The rise above the noise (9 dB) at which a pole is quite clear.
const CLEAR_RISE: f32 = 2.0;
/// A lower pole is the source's.
const LOWEST_HZ: f32 = 150.0;
/// From one frame to the next: for each unit that a logarithm moves, and for a formant that comes or goes.
const JUMP_COSTS: [f32; FORMANTS] = [8.0, 16.0, 20.0, 12.0];
const SWITCH_COST: f32 = 1.0;
/// A frame keeps so many labellings, which cost at most so much more than its cheapest.
const MAX_LABELLINGS: usize = 6;
const BEAM: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
pub struct Labelling {
    /// The natural logarithm of each formant in hertz: where it usually lies, if it is missing.
    pub logs: [f32; FORMANTS],
    pub found: [bool; FORMANTS],
    pub cost: f32,
}

impl Labelling {
    /// The cost of moving to the `next` frame's.
    pub fn jump(&self, next: &Labelling) -> f32 {
        let one = |k: usize| match (self.found[k], next.found[k]) {
            (true, true) => JUMP_COSTS[k] * (self.logs[k] - next.logs[k]).abs(),
            (false, false) => 0.0,
            _ => SWITCH_COST,
        };
        (0..FORMANTS).map(one).sum()
    }
}

struct Choice {
    log: f32,
    /// Of taking it for each formant, and for none.
    as_formant: [f32; FORMANTS],
    passed_over: f32,
}

/// The cheapest labellings of one frame, of any number of predictors.
pub struct Labeller {
    usual: [f32; FORMANTS],
    missing: [f32; FORMANTS],
    /// The cheapest first.
    pub best: Vec<Labelling>,
}

impl Labeller {
    /// For a voice with `ceiling_hz`, in a band that ends at `top_hz`.
    pub fn new(ceiling_hz: f32, top_hz: f32) -> Self {
        let usual = USUAL.map(|share| (share * ceiling_hz).ln());
        let missing = std::array::from_fn(|k| {
            let inside = ((top_hz.ln() - usual[k]) / (2.0 * SPREADS[k])).clamp(0.0, 1.0);
            MISSING_COST + inside * MISSING_IN_BAND_COSTS[k]
        });
        Labeller { usual, missing, best: Vec::with_capacity(MAX_LABELLINGS + 1) }
    }

    /// Adds the labellings of some `poles`, at a `cost` more. Each pole stands above the noise by its `rise`.
    pub fn add(&mut self, poles: &[Pole], rise: impl Fn(f32) -> f32, cost: f32) {
        let choice = |pole: &Pole| {
            let log = pole.hz.ln();
            let width = pole.bandwidth_hz / (300.0 + 0.08 * pole.hz);
            let clear = (rise(pole.hz) / CLEAR_RISE).clamp(0.0, 1.0);
            let as_formant = std::array::from_fn(|k| {
                let deviation = (log - self.usual[k]) / SPREADS[k];
                // Student's t, whose tails leave room for the low F3 of an r.
                2.0 * (deviation * deviation / 5.0).ln_1p() + width + UNCLEAR_COST * (1.0 - clear)
            });
            Choice { log, as_formant, passed_over: PASSED_COST * clear / (1.0 + 0.5 * width * width) }
        };
        let choices = Vec::from_iter(poles.iter().filter(|pole| pole.hz > LOWEST_HZ).map(choice));
        self.extend(Labelling { logs: self.usual, found: [false; FORMANTS], cost }, 0, &choices);
    }

    /// Tries every way to take formant `k` and those above it from the `choices`.
    fn extend(&mut self, start: Labelling, k: usize, choices: &[Choice]) {
        let limit = self.best.get(MAX_LABELLINGS - 1).map_or(f32::MAX, |last| last.cost);
        if start.cost >= limit.min(self.best.first().map_or(f32::MAX, |first| first.cost + BEAM)) {
            return;
        }
        if k == FORMANTS {
            self.best.insert(self.best.partition_point(|other| other.cost <= start.cost), start);
            return self.best.truncate(MAX_LABELLINGS);
        }
        let mut cost = start.cost;
        for (index, choice) in choices.iter().enumerate() {
            let mut next = Labelling { cost: cost + choice.as_formant[k], ..start };
            next.logs[k] = choice.log;
            next.found[k] = true;
            self.extend(next, k + 1, &choices[index + 1..]);
            cost += choice.passed_over;
        }
        self.extend(Labelling { cost: start.cost + self.missing[k], ..start }, k + 1, choices);
    }
}
