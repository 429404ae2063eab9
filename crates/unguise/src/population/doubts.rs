//! The chances, before a case is looked at, that the population's trials do not stand for it.

use unguise_evidence::validation::Doubts;
use unguise_report::Estimator;

use crate::System;
use crate::speech::Condition;

/// The chance that a population does not fit: one that an examiner chose, and one that is not trusted to.
const CHOSEN_PRIOR: f64 = 0.25;
const UNFIT_PRIOR: f64 = 0.95;
/// The chance that a disguise which people can make themselves was made so, and not by software.
const REAL_VOICE_PRIOR: f64 = 0.5;
/// The chance that what passes for a voice changer is, or hides, a person's own change of voice.
const REAL_BEHIND_CHANGER_PRIOR: f64 = 0.1;
/// The allowance for real voices rests on ten actors, so the next person may be the one in eleven who is unlike all.
const UNKNOWN_CHANGE_PRIOR: f64 = 1.0 / 11.0;

/// For trials whose questioned side was `treated` so.
pub fn doubts(is_generic: bool, treated: Condition, system: &System, estimator: Estimator) -> Doubts {
    let by_people = treated.voice.is_some_and(|voice| !voice.is_electronic());
    // A simulated shout is unlike any real one. And under a disguise that no shift undoes, a shared text raises a
    // Gaussian engine's scores about as far as a shared voice does.
    let is_gaussian = system.members[0].design.recipe.network.is_none();
    let unfit = is_generic || treated.extreme || (by_people && is_gaussian);
    let (real_voice, unknown_change) = match treated.voice {
        None => (0.0, 0.0),
        Some(_) if by_people => (REAL_VOICE_PRIOR, UNKNOWN_CHANGE_PRIOR),
        Some(_) => (REAL_BEHIND_CHANGER_PRIOR, 0.0),
    };
    let mismatch = if unfit { UNFIT_PRIOR } else { CHOSEN_PRIOR };
    Doubts { mismatch, real_voice, unknown_change, as_given: estimator == Estimator::Sources }
}

#[cfg(test)]
mod tests {
    use unguise_features::Disguise::{ChangerUp, High};

    use super::*;

    #[test]
    fn the_fit_is_doubted_for_a_shout_and_for_a_gaussian_engine_under_a_human_disguise() {
        let chances = |system: System| {
            [(None, false), (Some(ChangerUp), false), (Some(High), false), (Some(High), true)].map(
                |(voice, extreme)| {
                    doubts(false, Condition { voice, extreme, ..Default::default() }, &system, Estimator::Logistic)
                        .mismatch
                },
            )
        };
        assert_eq!(chances(crate::builtin::system().unwrap()), [0.25, 0.25, 0.95, 0.95]);
        assert_eq!(chances(System::for_embeddings(4).unwrap()), [0.25, 0.25, 0.25, 0.95]);
    }
}
