//! The second ratio and the spoofed trials, as text for a terminal.

use unguise_report::{CloneCalibrated, Clones, Comparison, Guard, Spoofed};

use super::render::{labelled, percent};

/// The population's clones, if it has any.
pub fn covered(clones: &Clones) -> String {
    let generators = Vec::from_iter(clones.generators.keys().map(String::as_str)).join(", ");
    let use_made = if clones.proposition.is_some() { "" } else { "; too few to weigh a clone" };
    if clones.speakers == 0 {
        String::new()
    } else {
        format!("of {} speakers, by {generators}{use_made}", clones.speakers)
    }
}

fn guard(calibrated: &CloneCalibrated) -> &'static str {
    match calibrated.guard {
        Guard::Passed => "",
        Guard::Unchecked => {
            "embeddings have no pauses, so the clones may differ from real speech only in how they were recorded"
        }
        Guard::Pauses => {
            "the pauses alone tell the population's clones from real speech, so the second ratio is held at 1; record both through the same chain"
        }
        Guard::Indistinct => {
            "through one recording chain the population's clones cannot be told from real speech, so the second ratio is held at 1; check that a machine made them"
        }
    }
}

fn validation(calibrated: &CloneCalibrated) -> String {
    let Some(validation) = &calibrated.validation else { return String::new() };
    let metrics = validation.performance.metrics;
    let bounds = validation.performance.bounds;
    format!("Cllr {:.3}, EER {}, bounds {} to {}", metrics.cllr, percent(metrics.eer), bounds.lower, bounds.upper)
}

/// Nothing unless the `pair` has two ratios.
pub fn ratios(clones: &Clones, pair: &Comparison) -> String {
    let Some(both) = &pair.ratios else { return String::new() };
    let calibrated = &clones.calibrations[both.calibration];
    let [person, clone] = both.log10_lrs();
    labelled([
        ("The lower of", format!("{person} against another person, and {clone} against a clone")),
        ("Against clones", validation(calibrated)),
        ("Guard", guard(calibrated).into()),
    ])
}

fn spoofed(one: &Spoofed) -> String {
    let listed = |figures: [(Option<f64>, &str); 3]| {
        let given = figures.into_iter().filter_map(|(share, how)| Some(format!("{} {how}", percent(share?))));
        Vec::from_iter(given).join(", ")
    };
    let eers =
        [(Some(one.speaker_eer), "by speaker score"), (one.realness_eer, "by realness"), (one.pause_eer, "by pauses")];
    let shares = [
        (Some(one.first_at_least_10), "against a person"),
        (one.second_at_least_10, "against a clone"),
        (one.unseen_at_least_10, "with this generator left out"),
    ];
    labelled([
        ("Spoofed trials", format!("{}: {} from {} speakers", one.generator, one.trials, one.speakers)),
        ("  EER", listed(eers)),
        ("  LR >= 10", listed(shares)),
    ])
}

pub fn validity(clones: &Clones) -> String {
    let of_cell = |one: &CloneCalibrated| {
        let lines = labelled([("Against clones", validation(one)), ("Guard", guard(one).into())]);
        lines + &String::from_iter(one.spoofed.iter().map(spoofed))
    };
    labelled([("Clones", covered(clones))]) + &String::from_iter(clones.calibrations.iter().map(of_cell))
}
