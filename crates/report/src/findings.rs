//! What a comparison found, with everything needed to reproduce it. This is the layout of `findings.json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use unguise_evidence::allowance::Allowances;
use unguise_evidence::validation::{Evidence, Validation};
use unguise_evidence::{LogLr, Score, VerbalScale};

use crate::{BothRatios, Clones, Details, Phrase, Phrases};

/// The version of `findings.json`. Earlier ones are migrated when they are read.
pub const FORMAT: u32 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    pub format: u32,
    /// Of the program.
    pub version: String,
    /// What the engines multiplied in: `i16` or `f32`. Released findings do not say, and used `f32`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub arithmetic: String,
    pub details: Details,
    pub scale: VerbalScale,
    pub system: SystemFacts,
    /// Every chosen number that can move a ratio, by name.
    pub policy: BTreeMap<String, Choice>,
    pub allowances: Allowances,
    pub population: PopulationFacts,
    pub questioned: Vec<Exhibit>,
    /// `auto`, or the disguise that the examiner gave: of the questioned voice, and of the known.
    pub disguise: String,
    pub suspect_disguise: String,
    pub estimator: Estimator,
    /// Whether the examiner overruled the check for a second voice.
    pub one_speaker: bool,
    /// For each file's path, where it lies as seen from the findings' folder.
    pub places: BTreeMap<String, String>,
    /// The SHA-256 of each restored recording that was written beside the findings, by its name.
    pub audio: BTreeMap<String, String>,
    /// The message behind each of its sentences, once it is written.
    #[serde(default)]
    pub phrases: Phrases,
    /// Of each questioned recording that has enough speech.
    pub screenings: Vec<Option<Screening>>,
    pub suspects: Vec<Suspect>,
    /// Where a suspect's recordings differ, or the population could not be brought to a side, in sentences.
    pub cautions: Vec<Phrase>,
    pub calibrations: Vec<Calibrated>,
    #[serde(default)]
    pub clones: Clones,
    pub comparisons: Vec<Comparison>,
    /// Given for a few pairs only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phonetics: Option<crate::Phonetics>,
    /// The result, if the questioned recordings are taken to be one person's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub series: Option<crate::Series>,
}

/// What turns scores into likelihood ratios.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Estimator {
    #[default]
    #[serde(rename = "logistic")]
    Logistic,
    /// The within-source and between-source densities of the 2004 paper.
    #[serde(rename = "2004")]
    Sources,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SystemFacts {
    pub name: String,
    /// Of the hashes of all its `models`.
    pub sha256: String,
    /// The SHA-256 of every model that can affect a result, by what it is. `file` is the system's own.
    pub models: BTreeMap<String, String>,
    pub engines: Vec<String>,
}

/// One chosen number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub value: serde_json::Value,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PopulationFacts {
    pub name: String,
    /// Its manifest or folder.
    pub path: Option<String>,
    pub description: Option<String>,
    pub generic: bool,
    pub filters: Vec<String>,
    pub speakers: usize,
    pub sexes: BTreeMap<String, usize>,
    pub speech_s: f64,
    /// How its same-speaker trials are made, in sentences.
    pub days: Vec<Phrase>,
    pub notes: Vec<Phrase>,
    /// Of all its `hashes`, which stand each for one recording and its labels.
    pub sha256: String,
    pub hashes: Vec<String>,
    /// Only findings of format 2 name the recordings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recordings: Vec<Exhibit>,
}

/// One recording, as it was read and measured. Times count from the start of its file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exhibit {
    /// The path as it was given.
    pub name: String,
    /// The name, with the channel and region if they were given.
    pub id: String,
    pub path: String,
    pub sha256: String,
    pub format: String,
    pub rate_hz: u32,
    pub channels: usize,
    pub channel: usize,
    pub start_s: f64,
    pub duration_s: f64,
    pub net_speech_s: f64,
    /// Absent where there is no speech to measure.
    pub snr_db: Option<f64>,
    pub bandwidth_hz: Option<f64>,
    pub clipped_share: f64,
    /// The reverberation time of the typical room that would blur speech as much.
    pub reverberation_s: Option<f64>,
    /// How far the sound of its pauses is from plain noise, from about 0 to 1.
    pub background_structure: Option<f64>,
    /// The telephone line that it is taken to have passed through.
    pub line: Option<String>,
    /// Start and end of each run of speech.
    pub speech_s: Vec<(f64, f64)>,
    pub labels: BTreeMap<String, String>,
    /// Repairs, and the choice of channel.
    pub notes: Vec<Phrase>,
    pub selection: Selection,
    /// The speech of a second voice, where one was looked for and clearly found.
    pub second_voice_s: Option<f64>,
}

/// The part of a file that was asked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    pub channel: Option<usize>,
    pub start_s: Option<f64>,
    pub end_s: Option<f64>,
    pub regions_s: Vec<(f64, f64)>,
    /// The file that gave the regions.
    pub annotation: Option<Hashed>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hashed {
    pub path: String,
    pub sha256: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suspect {
    pub name: String,
    pub recordings: Vec<Exhibit>,
    /// Of each recording that has enough speech.
    pub screenings: Vec<Option<Screening>>,
    pub notes: Vec<Phrase>,
}

/// What the population's recordings were brought to on one side of the calibration trials.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Matched {
    pub condition: Phrase,
    /// The speech that they really had, which is less than asked if they are short.
    pub mean_speech_s: f64,
}

/// One calibration's part in a mixture, with the share of the mixture's trials that are truly in its voices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub calibration: usize,
    pub share: f64,
}

/// A calibration and its validation; or the validation of a mixture of several, with the rest as for the first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibrated {
    /// The voice of each side, and whether either was simulated.
    pub disguise: String,
    pub suspect_disguise: String,
    pub simulated: bool,
    pub questioned: Matched,
    pub known: Matched,
    /// What was allowed for beyond the trials, in sentences.
    pub allowances: Vec<Phrase>,
    /// Empty unless it is a mixture.
    pub mixture: Vec<Share>,
    /// Of each of the system's engines.
    pub engine_weights: Vec<f64>,
    #[serde(flatten)]
    pub validation: Validation,
}

/// One pair, by its indexes in `questioned` and `suspects`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub questioned: usize,
    pub suspect: usize,
    #[serde(flatten)]
    pub outcome: Outcome,
    /// Where a clone was weighed too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ratios: Option<Box<BothRatios>>,
    /// Given for a few pairs only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sensitivity: Option<Sensitivity>,
}

/// A pair's ratio, had something been otherwise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sensitivity {
    /// Calibrated on each half of the population's speakers.
    pub population_halves: Vec<LogLr>,
    /// By the estimator used, by PAV and by bi-Gaussianised calibration, each without the allowance for a mismatch.
    pub methods: Vec<LogLr>,
    /// From each half of the questioned speech, if that could be halved. Absent for a half that is refused.
    pub speech_halves: Vec<Option<LogLr>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Outcome {
    Weighed {
        #[serde(flatten)]
        evidence: Evidence,
        verbal: String,
        /// The index in `calibrations` of the validation of this very ratio.
        calibration: usize,
        /// The voices that the ratio is a mixture of, most probable first.
        hypotheses: Vec<Hypothesis>,
    },
    Refused {
        refusal: Refusal,
    },
}

/// A pair under one supposition about the two voices. The options are absent if that could not be weighed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hypothesis {
    pub disguise: String,
    pub suspect_disguise: String,
    pub probability: f64,
    pub log10_lr: Option<LogLr>,
    pub score: Option<Score>,
    /// An index in `calibrations`.
    pub calibration: Option<usize>,
    /// The shift that undid each disguise best, where shifts were tried.
    pub restored_semitones: Option<f64>,
    pub suspect_restored_semitones: Option<f64>,
}

/// What a recording's own sound says about disguise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Screening {
    /// Each voice and its probability, most probable first.
    pub voices: Vec<(String, f64)>,
    /// If the voice is `high`, the chance that it is strained like a shout rather than only higher.
    pub strain: f64,
    /// Absent for speech with hardly any voicing.
    pub median_f0_hz: Option<f64>,
    /// How far that lies above the usual pitch of the sexes expected: the strength of a raised or lowered voice.
    pub semitones_above_typical: Option<f64>,
    pub voiced_share: f64,
    /// Some of the voiced frames, as seconds and hertz.
    pub f0_track: Vec<(f64, f64)>,
}

/// Why no ratio is given, and what would allow one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    pub reason: Phrase,
    pub remedy: Phrase,
}

impl Refusal {
    pub fn phrases(&self) -> [&Phrase; 2] {
        [&self.reason, &self.remedy]
    }

    pub fn new(reason: impl Into<Phrase>, remedy: impl Into<Phrase>) -> Self {
        Refusal { reason: reason.into(), remedy: remedy.into() }
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}; {}", self.reason, self.remedy)
    }
}

impl Findings {
    pub fn exhibits(&self) -> impl Iterator<Item = &Exhibit> {
        self.questioned.iter().chain(self.suspects.iter().flat_map(|suspect| &suspect.recordings))
    }

    /// The messages behind its sentences, whether it was read or has just been made. Every [`Phrase`] is listed here.
    pub fn all_phrases(&self) -> Phrases {
        let refusals = self.comparisons.iter().chain(self.results()).filter_map(|pair| pair.outcome.refusal());
        let phrases = (self.cautions.iter())
            .chain(self.population.phrases())
            .chain(self.exhibits().flat_map(|exhibit| &exhibit.notes))
            .chain(self.suspects.iter().flat_map(|suspect| &suspect.notes))
            .chain(self.calibrations.iter().flat_map(Calibrated::phrases))
            .chain(refusals.flat_map(Refusal::phrases));
        self.phrases.clone().into_iter().chain(Phrase::table(phrases)).collect()
    }

    /// The path and the SHA-256 of each of the case's recordings and annotations.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.exhibits().filter(|exhibit| exhibit.rate_hz > 0 && !exhibit.path.is_empty()).flat_map(|exhibit| {
            let annotation =
                exhibit.selection.annotation.as_ref().map(|file| (file.path.as_str(), file.sha256.as_str()));
            [(exhibit.path.as_str(), exhibit.sha256.as_str())].into_iter().chain(annotation)
        })
    }
}

impl PopulationFacts {
    pub fn phrases(&self) -> impl Iterator<Item = &Phrase> {
        self.days.iter().chain(&self.notes)
    }
}

impl Calibrated {
    pub fn phrases(&self) -> impl Iterator<Item = &Phrase> {
        [&self.questioned.condition, &self.known.condition].into_iter().chain(&self.allowances)
    }
}

impl Exhibit {
    /// Where the part analysed ends in its file.
    pub fn end_s(&self) -> f64 {
        let last = self.selection.regions_s.last().map(|last| last.1.min(self.selection.end_s.unwrap_or(f64::MAX)));
        last.unwrap_or(self.start_s + self.duration_s)
    }
}

impl Outcome {
    pub fn refusal(&self) -> Option<&Refusal> {
        if let Outcome::Refused { refusal } = self { Some(refusal) } else { None }
    }

    pub fn log10_lr(&self) -> Option<LogLr> {
        if let Outcome::Weighed { evidence, .. } = self { Some(evidence.log10_lr) } else { None }
    }
}

impl Comparison {
    /// Empty if it was refused.
    pub fn hypotheses(&self) -> &[Hypothesis] {
        if let Outcome::Weighed { hypotheses, .. } = &self.outcome { hypotheses } else { &[] }
    }

    /// Its evidence and the index of its calibration, unless it was refused.
    pub fn weighed(&self) -> Option<(&Evidence, usize)> {
        match &self.outcome {
            Outcome::Weighed { evidence, calibration, .. } => Some((evidence, *calibration)),
            Outcome::Refused { .. } => None,
        }
    }
}
