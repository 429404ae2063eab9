//! How well a system does on a population, by the same path as a case's calibration.

mod condition;
mod document;
mod groups;
mod plan;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use unguise_audio::Line;
use unguise_corpus::recording::list;
use unguise_corpus::{Backgrounds, Clip, Context, Digest, Error, Result};
use unguise_features::Disguise;
use unguise_report::{Calibrated, Clones, PopulationFacts, Refusal, SystemFacts};

use crate::calibrate::calibrate;
use crate::estimator::Logistic;
use crate::findings::with_a_share;
use crate::reference::{Cell, CellId, Reference};
use crate::{Method, Policy, PopulationChoice, Setting, Sides, SystemChoice};
pub use document::document;
pub use plan::Plan;

/// What one side of the trials is put through. The default leaves it as it was recorded.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Simulated {
    pub disguise: Option<Disguise>,
    #[serde(rename = "reverb")]
    pub reverberation_s: Option<f64>,
    pub line: Option<Line>,
    #[serde(rename = "snr")]
    pub snr_db: Option<u8>,
    /// A recording whose pauses are added in place of pink noise, at its own ratio unless one is given.
    pub background: Option<PathBuf>,
    #[serde(rename = "duration")]
    pub speech_s: Option<u16>,
}

/// The kind of case to validate for.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Scenario {
    pub sides: Sides<Simulated>,
    /// Its two sides are from one session.
    pub same_day: bool,
}

#[derive(Debug, Serialize)]
pub struct Validity {
    pub system: SystemFacts,
    pub population: PopulationFacts,
    #[serde(flatten)]
    pub calibrated: Calibrated,
    /// The spoofed trials, apart from those of people.
    pub clones: Clones,
}

/// The figures, or why the population can give none.
pub type Verdict = std::result::Result<Validity, Refusal>;

impl Simulated {
    /// Fails for speech that a case would be refused for, or a room that cannot be simulated.
    fn check(&self) -> Result<()> {
        let Policy { min_snr_db, min_speech_s, .. } = Policy::default();
        let is_noisy = self.snr_db.is_some_and(|db| !(min_snr_db..=60.0).contains(&db.into()));
        let is_short = self.speech_s.is_some_and(|speech_s| f64::from(speech_s) < min_speech_s);
        if is_noisy || is_short || self.reverberation_s.is_some_and(|decay_s| !(0.05..=5.0).contains(&decay_s)) {
            let needs =
                format!("a signal-to-noise ratio of {min_snr_db} to 60 dB, at least {min_speech_s} s of speech");
            return Err(Error::Request(format!("a validation needs {needs}, and a reverberation time of 0.05 to 5 s")));
        }
        Ok(())
    }

    /// Its background, if it has one, goes into `backgrounds`.
    fn setting(&self, backgrounds: &mut Backgrounds, method: &Method, context: &Context) -> Result<Setting> {
        self.check()?;
        let Method { system, population, policy, .. } = method;
        let Simulated { disguise, reverberation_s, line, mut snr_db, speech_s, .. } = *self;
        let mut background = None;
        if let Some(recording) = list(self.background.as_slice(), context)?.first() {
            let clip = Clip::of(recording, &system.detector, context)?;
            let found = clip.background(&system.detector, context)?;
            let found = found.ok_or_else(|| recording.error("has too few pauses to take a background from"))?;
            backgrounds.insert(*background.insert(Digest::of(&found)), found.into());
            snr_db = snr_db.or(Some(clip.survey.snr_db.clamp(policy.min_snr_db, 60.0) as u8));
        }
        if !population.can_voice(disguise) {
            return Err(Error::Request("the population has no audio that could be put in a disguise".into()));
        }
        let decay_ms = reverberation_s.map(|decay_s| (1e3 * decay_s).round() as u16);
        Ok(population
            .narrowed(Setting { voice: disguise.into(), decay_ms, line, snr_db, background, speech_s }, policy))
    }
}

/// As [`validate`], for a population and a system as a user names them.
pub fn validate_choice(
    population: &PopulationChoice,
    system: &SystemChoice,
    scenario: &Scenario,
    context: &Context,
) -> Result<Verdict> {
    let (population, system) = &population.open(system, context)?;
    validate(&Method::standard(system, population)?, scenario, context)
}

pub fn validate(method: &Method, scenario: &Scenario, context: &Context) -> Result<Verdict> {
    if let Some(refusal) = method.population.refusal() {
        return Ok(Err(refusal));
    }
    let mut backgrounds = Backgrounds::new();
    let settings = scenario.sides.map(|side| side.setting(&mut backgrounds, method, context)).transpose()?;
    let cell = Cell::alone(CellId { settings, same_day: scenario.same_day });
    let reference = Reference::new(vec![cell], Vec::new(), backgrounds, method, &Logistic, context)?;
    let mut calibrations = calibrate(&reference, context)?.into_facts();
    let system = method.system_facts(&with_a_share(&reference.members, &mut calibrations));
    let clones = crate::clones::validate(&reference, context)?;
    Ok(Ok(Validity { system, population: method.population.facts(), calibrated: calibrations.remove(0), clones }))
}
