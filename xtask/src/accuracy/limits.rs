//! The most that each figure may be.

use super::judge::{COLUMNS, Figures};

const ANY: f64 = f64::INFINITY;
/// The Cllr of nothing but refusals is 1, give or take this.
const ROUNDING: f64 = 1e-9;
pub const NORMAL: &str = "normal";
pub const UNSCREENED: &str = "normal, none";
pub const CHANGED: &str = "mean of changed";

/// A system, a run, a row, and the most for its EER, its Cllr and its refusals.
const LIMITS: &[(&str, &str, &str, [f64; 3])] = &[
    ("builtin", "simulated", UNSCREENED, [2.5, 0.15, 2.0]),
    ("builtin", "simulated", CHANGED, [13.5, 0.5, 2.0]),
    ("builtin", "acted", UNSCREENED, [ANY, 0.85, ANY]),
    ("builtin", "acted", NORMAL, [ANY, 0.85, ANY]),
    ("builtin", "acted", CHANGED, [24.0, 0.83, 10.0]),
    ("builtin", "acted-generic", NORMAL, [ANY, 0.999, ANY]),
    ("builtin", "known-side", CHANGED, [ANY, 0.6, ANY]),
    ("builtin", "surroundings", CHANGED, [ANY, 0.4, ANY]),
    ("builtin", "sample", NORMAL, [ANY, 0.2, 0.0]),
    ("builtin", "sample", CHANGED, [ANY, 0.62, 0.0]),
    ("campplus", "sample", NORMAL, [ANY, 0.09, 0.0]),
    ("campplus", "sample", CHANGED, [ANY, 0.31, 0.0]),
    ("campplus", "simulated", NORMAL, [0.1, 0.035, 2.0]),
    ("campplus", "simulated", CHANGED, [1.7, 0.174, 2.0]),
    ("campplus", "acted", UNSCREENED, [ANY, 0.22, ANY]),
    ("campplus", "acted", CHANGED, [19.0, 0.711, 10.0]),
    ("campplus", "known-side", CHANGED, [3.0, 0.22, ANY]),
    ("campplus", "surroundings", CHANGED, [0.6, 0.07, ANY]),
    ("adapted", "simulated", NORMAL, [0.1, 0.035, 2.0]),
    ("adapted", "simulated", CHANGED, [1.0, 0.13, 2.0]),
    ("adapted", "acted", CHANGED, [14.0, 0.58, 10.0]),
];
/// No single condition may mislead.
const EACH: Figures = [ANY, 1.0, 5.0, 1.0, 10.0, ANY, ANY];
/// Where the population fits, a report may state a Cllr this far below the true one.
const MAX_UNDERSTATED: f64 = 0.1;
const FITTING: [&str; 3] = ["simulated", "known-side", "surroundings"];
/// The most Cllr that screening may cost the normal voices.
pub const MAX_SCREENING_LOSS: f64 = 0.03;
/// The most Cllr that a population with one chapter a speaker may cost.
pub const MAX_DAY_LOSS: f64 = 0.05;
/// The most Cllr that all the allowances may cost a sound case with a small population.
pub const MAX_ALLOWANCE_LOSS: f64 = 0.02;
/// The most that swapping a pair's files may move its log10 LR.
pub const MAX_SWAP: f64 = 0.5;

/// What one row misses.
pub fn misses(system: &str, run: &str, row: &str, figures: &Figures) -> Vec<String> {
    let mut most = EACH;
    for (.., [eer, cllr, refused]) in
        LIMITS.iter().filter(|limits| [limits.0, limits.1, limits.2] == [system, run, row])
    {
        [most[0], most[1], most[5]] = [*eer, *cllr, *refused];
    }
    if FITTING.contains(&run) {
        most[6] = MAX_UNDERSTATED;
    }
    let missed = (0..COLUMNS.len()).filter(|&column| figures[column] > most[column] + ROUNDING);
    missed.map(|column| format!("{run}, {row}: {} is over {}", COLUMNS[column], most[column])).collect()
}
