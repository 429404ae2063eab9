//! The best path through each frame's candidate periods: the most strength, less the cost of jumps and of switching.

const OCTAVE_JUMP_COST: f32 = 0.35;

#[derive(Clone, Copy, Default)]
pub struct Candidate {
    /// Zero for the unvoiced candidate.
    pub f0_hz: f32,
    pub octave: f32,
    pub periodicity: f32,
    pub strength: f32,
}

fn cost(from: &Candidate, to: &Candidate, switch_cost: f32) -> f32 {
    match (from.f0_hz > 0.0, to.f0_hz > 0.0) {
        (true, true) => OCTAVE_JUMP_COST * (from.octave - to.octave).abs(),
        (false, false) => 0.0,
        _ => switch_cost,
    }
}

/// One candidate from each frame, each of which has at least one. A change of voicing costs `switch_cost`.
pub fn best(frames: &[Vec<Candidate>], switch_cost: f32) -> Vec<Candidate> {
    crate::viterbi::best(frames, |candidate| candidate.strength, |from, to| cost(from, to, switch_cost))
}
