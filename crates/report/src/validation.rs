//! A laboratory's validation of the method. This is the layout of `validation.json`, and its page.

use std::collections::BTreeMap;

use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;
use unguise_evidence::Classes;
use unguise_evidence::allowance::Allowances;
use unguise_evidence::validation::Summary;

use crate::figures::{cross_entropy, tippett};
use crate::page::page;
use crate::{Calibrated, Check, Choice, Clones, Hashed, Language, Letterhead, Matched, Messages, Phrase};
use crate::{PopulationFacts, SystemFacts};

#[derive(Clone, Debug, Serialize)]
pub struct ValidationDocument {
    pub format: u32,
    /// Of the program.
    pub version: String,
    pub cover: Cover,
    /// The file that set the conditions and the criteria.
    pub plan: Option<Hashed>,
    pub system: SystemFacts,
    pub policy: BTreeMap<String, Choice>,
    pub allowances: Allowances,
    pub population: PopulationFacts,
    pub test_set: Option<PopulationFacts>,
    /// Each questioned side with each known side, row by row.
    pub conditions: Vec<ValidatedCondition>,
    /// Whether every condition did.
    pub passed: bool,
}

/// What the laboratory puts around the figures.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Cover {
    pub reference: Option<String>,
    pub examiner: Option<String>,
    pub reviewer: Option<String>,
    pub date: Option<String>,
    /// The cases that the method is meant for.
    pub scope: Option<String>,
    pub language: Language,
    pub letterhead: Option<Letterhead>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ValidatedCondition {
    /// As a case in this condition would have it.
    pub calibration: Calibrated,
    pub cross_validation: TrialSet,
    /// The test set's speakers, each pair weighed as a case.
    pub test: Option<TrialSet>,
    /// The population's spoofed trials, which are held to no criterion.
    pub clones: Clones,
    /// Of the test set if there is one, and otherwise of the cross-validation.
    pub checks: Vec<Check>,
    pub passed: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct TrialSet {
    pub questioned: Matched,
    pub known: Matched,
    /// Whether a disguise was simulated.
    pub simulated: bool,
    /// Whether some same-speaker trials lie within one day, although the cases do not.
    pub within_days: bool,
    pub trials: Classes<usize>,
    /// Those who have same-speaker trials.
    pub speakers: usize,
    /// The trials that a case would be refused for. They count as a ratio of 1.
    pub refused: usize,
    #[serde(flatten)]
    pub summary: Summary,
    pub groups: Vec<SpeakerGroup>,
}

/// The trials whose known side is a speaker of one sex or age.
#[derive(Clone, Debug, Serialize)]
pub struct SpeakerGroup {
    /// `sex` or `age`.
    pub column: &'static str,
    pub name: Phrase,
    pub speakers: usize,
    /// Absent if they are too few.
    pub summary: Option<Summary>,
}

impl ValidatedCondition {
    /// The trials that the criteria are held against.
    pub fn judged(&self) -> &TrialSet {
        self.test.as_ref().unwrap_or(&self.cross_validation)
    }

    pub fn sets(&self) -> impl Iterator<Item = &TrialSet> {
        [&self.cross_validation].into_iter().chain(&self.test)
    }
}

impl TrialSet {
    fn phrases(&self) -> impl Iterator<Item = &Phrase> {
        let groups = self.groups.iter().map(|group| &group.name);
        [&self.questioned.condition, &self.known.condition].into_iter().chain(groups)
    }
}

impl ValidationDocument {
    /// The version of `validation.json`.
    pub const FORMAT: u32 = 1;

    /// One HTML page that loads nothing.
    pub fn html(&self) -> String {
        let messages = Messages::new(&self.cover.language);
        let phrases = (self.population.phrases())
            .chain(self.test_set.iter().flat_map(PopulationFacts::phrases))
            .chain(self.conditions.iter().flat_map(|condition| condition.calibration.phrases()))
            .chain(self.conditions.iter().flat_map(ValidatedCondition::sets).flat_map(TrialSet::phrases));
        let condition = |condition: &ValidatedCondition| {
            let judged = condition.judged();
            context! {
                calibration => Serde(&condition.calibration),
                sets => Serde(Vec::from_iter(condition.sets())),
                judged => Serde(judged),
                clones => Serde(&condition.clones),
                checks => Serde(&condition.checks),
                passed => condition.passed,
                tippett => Value::from_safe_string(tippett(&judged.summary.tippett, &[], &messages)),
                cross_entropy => Value::from_safe_string(cross_entropy(&judged.summary.cross_entropies, &messages)),
            }
        };
        let values = context! {
            title => messages.word("validity-title"),
            reference => Serde(&self.cover.reference),
            letterhead => Serde(&self.cover.letterhead),
            cover => Serde(&self.cover),
            version => &self.version,
            plan => Serde(&self.plan),
            system => Serde(&self.system),
            population => Serde(&self.population),
            test_set => Serde(&self.test_set),
            conditions => Value::from_iter(self.conditions.iter().map(condition)),
        };
        page("validation.html", values, messages, Phrase::table(phrases))
    }
}
