//! What a cell's calibration allows for beyond its trials, and the sentences that say so.

use unguise_evidence::validation::{Priors, Relation, Trial};
use unguise_report::{Argument, Phrase, phrase};
use unguise_systems::Member;

use crate::reference::Layout;

/// Whether it simulates a disguise that people can make with their own voice.
fn is_human(layout: &Layout) -> bool {
    layout.simulated().any(|voice| voice.disguise.is_some_and(|disguise| !disguise.is_electronic()))
}

/// The chance that a simulated disguise stands for a person's own change of voice.
pub fn real_share(layout: &Layout) -> f64 {
    let policy = &layout.method.policy;
    match layout.simulated().next() {
        None => 0.0,
        Some(_) if is_human(layout) => policy.real_voice_prior,
        Some(_) => policy.real_behind_changer_prior,
    }
}

pub fn priors(layout: &Layout) -> Priors {
    let policy = &layout.method.policy;
    let is_gaussian = !layout.method.system.members.iter().any(Member::is_neural);
    let unfit = layout.method.population.is_generic() || layout.simulated().any(|voice| voice.extreme);
    Priors {
        mismatch: if unfit {
            policy.unfit_prior
        } else if is_gaussian && is_human(layout) {
            policy.gaussian_prior
        } else if is_gaussian {
            policy.gaussian_mismatch_prior
        } else {
            policy.mismatch_prior
        },
        unknown_change: if is_human(layout) { policy.unknown_change_prior } else { 0.0 },
        regularisation: policy.regularisation_speakers,
        as_given: layout.estimator.gives_ratios(),
    }
}

/// Each allowance that moved the calibration of some `trials`, for the report.
pub fn sentences(layout: &Layout, trials: &[Trial]) -> Vec<Phrase> {
    let within_days = trials.iter().any(|trial| matches!(trial.relation, Relation::SameDay | Relation::SameRecording));
    let [real, unknown] = [real_share(layout), priors(layout).unknown_change].map(|chance| 100.0 * chance);
    let sentences = [
        (layout.id.same_day, phrase!("allowance-one-session")),
        (within_days, phrase!("allowance-days")),
        (real > 0.0, phrase!("allowance-real-voice", percent = Argument::fixed(real, 0))),
        (unknown > 0.0, phrase!("allowance-unknown-change", percent = Argument::fixed(unknown, 0))),
    ];
    sentences.into_iter().filter_map(|(applies, sentence)| applies.then_some(sentence)).collect()
}
