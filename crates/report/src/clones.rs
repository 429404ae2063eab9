//! What findings say of the second alternative: that a machine imitated the suspect.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use unguise_evidence::LogLr;
use unguise_evidence::validation::{Evidence, Validation};

use crate::{Comparison, Messages, Propositions};

/// The `proposition` less its last sentence, if that says that the speaker is a person.
pub(crate) fn before_a_person(proposition: &str) -> Option<&str> {
    Some(proposition.strip_suffix(&Messages::english().word("stock-a-person"))?.trim_end())
}

impl Propositions {
    /// As findings state them. No trial of the first ratio is of a machine, so its other speaker is a person.
    pub fn of_people(&self) -> Self {
        let own = before_a_person(&self.different).unwrap_or(self.different.trim_end());
        let stop = if own.ends_with(char::is_alphanumeric) { "." } else { "" };
        let different = format!("{own}{stop} {}", Messages::english().word("stock-a-person"));
        Propositions { different, ..self.clone() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clones {
    /// Whether the examiner declared that a machine may have imitated the suspect.
    pub possible: bool,
    /// The second alternative. Absent if the population has too few clones to weigh it.
    pub proposition: Option<String>,
    /// The population's speakers who were cloned: in all, and by each generator.
    pub speakers: usize,
    pub generators: BTreeMap<String, usize>,
    /// The SHA-256 of the laboratory's own detector, if one was tried.
    pub detector: Option<String>,
    pub calibrations: Vec<CloneCalibrated>,
}

/// Whether the clones differ from real speech in the voice, and not in how they were recorded.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Guard {
    Passed,
    /// Embeddings have no pauses to check.
    Unchecked,
    /// The pauses alone tell some generator's clones from real speech, even at the highest noise floor.
    Pauses,
    /// Through one recording chain, no generator's clones can be told from real speech.
    Indistinct,
}

/// The trials of one generator's clones against the speakers whom they imitate. Rates are fractions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spoofed {
    pub generator: String,
    pub speakers: usize,
    pub trials: usize,
    /// Against real speech: by the speaker score, by the pauses, and by the real-or-synthetic score.
    pub speaker_eer: f64,
    pub pause_eer: Option<f64>,
    pub realness_eer: Option<f64>,
    /// The share that get a first ratio of 10 or more, and a second.
    pub first_at_least_10: f64,
    pub second_at_least_10: Option<f64>,
    /// The same for the second, had the population lacked this generator.
    pub unseen_at_least_10: Option<f64>,
}

/// What each score counts for in the second ratio, summing to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CloneWeights {
    pub realness: f64,
    pub speaker: f64,
    pub detector: Option<f64>,
}

/// The calibration of the second ratio. Its different-speaker trials are the clones'.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CloneCalibrated {
    /// The index in the findings' `calibrations` of the first ratio's, whose conditions it shares.
    pub beside: usize,
    /// How far below the speech the noise floor of every recording was put.
    pub floor_db: Option<u8>,
    pub guard: Guard,
    pub spoofed: Vec<Spoofed>,
    /// Both are absent where the guard holds the ratio at 1.
    pub weights: Option<CloneWeights>,
    pub validation: Option<Validation>,
}

/// A pair's two ratios. Its own is the lower.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BothRatios {
    /// Against another person.
    pub person: Evidence,
    /// Against a machine's imitation of the suspect.
    pub clone: Evidence,
    pub clone_is_lower: bool,
    /// An index in the calibrations of the findings' `clones`.
    pub calibration: usize,
}

impl Comparison {
    /// As [`weighed`](Self::weighed), but always of the first ratio.
    pub fn against_a_person(&self) -> Option<(&Evidence, usize)> {
        let (own, calibration) = self.weighed()?;
        Some((self.ratios.as_ref().map_or(own, |both| &both.person), calibration))
    }
}

impl BothRatios {
    /// Against a person, then against a clone.
    pub fn log10_lrs(&self) -> [LogLr; 2] {
        [self.person.log10_lr, self.clone.log10_lr]
    }
}
