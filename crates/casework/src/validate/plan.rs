//! What a laboratory decides before it validates: the conditions, the test set and the criteria.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use unguise_corpus::recording::resolve;
use unguise_corpus::{Context, Digest, Error, Result, format};
use unguise_formats::text::read_toml;
use unguise_report::{Cover, Criteria, Hashed};

use super::{Scenario, Simulated};
use crate::case::text;
use crate::sides::pairs;
use crate::{PopulationChoice, Sides, stationery};

/// The version of the file. Every earlier version must stay readable.
const FORMAT: u32 = 1;
/// Each condition is a page of the document, and each side a pass over the recordings.
const MAX_CONDITIONS: usize = 100;
const AGE_BANDS: [u8; 4] = [18, 30, 45, 60];

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plan {
    format: Option<u32>,
    #[serde(deserialize_with = "text")]
    reference: Option<String>,
    examiner: Option<String>,
    reviewer: Option<String>,
    #[serde(deserialize_with = "text")]
    date: Option<String>,
    scope: Option<String>,
    pub(super) population_description: Option<String>,
    report_language: Option<String>,
    letterhead: Option<String>,
    /// The cases' two sides are from one session.
    pub same_day: bool,
    /// The ages at which a new group begins.
    age_bands: Option<Vec<u8>>,
    pub(super) criteria: Criteria,
    /// Each of these is validated with each of the `known`. With none, that side is as it was recorded.
    pub questioned: Vec<Simulated>,
    pub known: Vec<Simulated>,
    /// Other speakers than the population's. With no filters of its own, it takes the population's.
    pub test: PopulationChoice,
    #[serde(skip)]
    pub(super) file: Option<Hashed>,
    /// What its paths are relative to.
    #[serde(skip)]
    folder: PathBuf,
}

impl Plan {
    pub fn read(path: &Path, context: &Context) -> Result<Self> {
        context.permit(path)?;
        format::check_toml(path, FORMAT)?;
        let mut plan: Plan = read_toml(path)?;
        plan.folder = path.parent().unwrap_or(Path::new("")).into();
        plan.test.name = plan.test.path.as_ref().map(|name| name.display().to_string());
        let sides = plan.questioned.iter_mut().chain(&mut plan.known);
        for name in sides.flat_map(|side| &mut side.background).chain(&mut plan.test.path) {
            *name = resolve(&plan.folder, &name.to_string_lossy());
        }
        let sha256 = Digest::of_file(path).map_err(Error::io(path))?.to_string();
        Ok(Plan { file: Some(Hashed { path: path.display().to_string(), sha256 }), ..plan })
    }

    /// An error in one of its parts.
    pub(super) fn error(&self, part: &str, cause: impl std::fmt::Display) -> Error {
        Error::input(self.file.as_ref().map_or(part.into(), |file| format!("{}, {part}", file.path)), cause)
    }

    pub(super) fn check(&self) -> Result<()> {
        if let Some((criterion, limit)) = self.criteria.iter().find(|(_, limit)| !(0.0..=1.0).contains(*limit)) {
            let cause = format!("`{}` is {limit}, and must lie from 0 to 1\n  write 5 % as 0.05", criterion.name());
            return Err(self.error("[criteria]", cause));
        }
        if self.age_bands().is_empty() || !self.age_bands().is_sorted_by(|a, b| a < b) {
            return Err(self.error("age_bands", "must list rising ages"));
        }
        let conditions = self.questioned.len().max(1) * self.known.len().max(1);
        if conditions > MAX_CONDITIONS {
            let cause = format!("they make {conditions} conditions, and a document holds at most {MAX_CONDITIONS}");
            return Err(self.error("[[questioned]] and [[known]]", cause));
        }
        if !self.has_test_set() && self.test != PopulationChoice::default() {
            return Err(self.error("[test]", "has no `path`"));
        }
        Ok(())
    }

    pub(super) fn has_test_set(&self) -> bool {
        !self.test.is_generic()
    }

    pub(super) fn age_bands(&self) -> &[u8] {
        self.age_bands.as_deref().unwrap_or(&AGE_BANDS)
    }

    /// Its conditions, row by row.
    pub(super) fn scenarios(&self) -> Vec<Scenario> {
        let as_recorded = [Simulated::default()];
        let sides = Sides { questioned: &self.questioned, known: &self.known };
        let sides = sides.map(|sides| Vec::from_iter(if sides.is_empty() { &as_recorded } else { &sides[..] }));
        let scenario =
            |pair: Sides<&Simulated>| Scenario { sides: pair.map(|&side| side.clone()), same_day: self.same_day };
        pairs(sides.map(Vec::as_slice)).map(scenario).collect()
    }

    /// Its words, with its letterhead and its language read.
    pub fn cover(&self, context: &Context) -> Result<Cover> {
        let Plan { reference, examiner, reviewer, date, scope, folder, .. } = self.clone();
        let (language, letterhead) =
            stationery::named(self.report_language.as_deref(), self.letterhead.as_deref(), &folder, context)?;
        Ok(Cover { reference, examiner, reviewer, date, scope, language, letterhead })
    }
}
