//! The results beside a case: `results/case-1`, `results/case-2`, `results/audit-1`, and so on.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use unguise_casework::record;
use unguise_corpus::output::{new_folder, write_files};
use unguise_corpus::{Context, Digest, Error, Result};
use unguise_report::Findings;

use crate::inputs::Inputs;

/// In a result's folder: the SHA-256 and the name of the case file that it came from, as `sha256sum` writes them.
const ORIGIN: &str = "case.sha256";
const INPUTS: &str = "inputs.json";
pub const AUDIT: &str = "audit.json";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Case,
    Group,
    Audit,
    Validation,
}

impl Kind {
    pub const ALL: [Kind; 4] = [Kind::Case, Kind::Group, Kind::Audit, Kind::Validation];

    fn name(self) -> &'static str {
        ["case", "group", "audit", "validation"][self as usize]
    }

    /// What the page may fetch.
    pub fn files(self) -> &'static [&'static str] {
        match self {
            Kind::Case => &["report.html", "findings.json", "lrs.csv"],
            Kind::Group => &["report.html", "groups.csv", "lrs.csv"],
            Kind::Audit => &[AUDIT],
            Kind::Validation => &["report.html", "validation.json", "figures.csv"],
        }
    }
}

pub struct Kept {
    pub kind: Kind,
    pub number: u32,
    pub folder: PathBuf,
}

fn name_of(case: &Path) -> String {
    case.file_name().unwrap_or_default().display().to_string()
}

/// Has a result written into a new folder. `revision` is that of the case file when the work began.
pub fn keep(
    case: &Path,
    kind: Kind,
    revision: Digest,
    inputs: &Inputs,
    write: impl FnOnce(&Path) -> Result<()>,
    context: &Context,
) -> Result<()> {
    let results = case.with_file_name("results");
    context.permit(&results)?;
    let folder = new_folder(&results, kind.name())?;
    write(&folder)?;
    let inputs = if matches!(kind, Kind::Case | Kind::Group) { inputs.clone() } else { inputs.without_the_case() };
    let inputs = serde_json::to_string_pretty(&inputs).expect("keys are strings");
    write_files([(folder.join(INPUTS), inputs), (folder.join(ORIGIN), format!("{revision}  {}\n", name_of(case)))])
}

impl Kept {
    pub fn numbered(case: &Path, kind: Kind, number: u32) -> Self {
        Kept { kind, number, folder: case.with_file_name("results").join(format!("{}-{number}", kind.name())) }
    }

    /// Several case files may share a folder, and with it `results`.
    pub fn last(case: &Path, kind: Kind, context: &Context) -> Option<Self> {
        let entries = case.with_file_name("results").read_dir().ok()?.flatten();
        let prefix = format!("{}-", kind.name());
        let numbers = entries.filter_map(|entry| entry.file_name().to_str()?.strip_prefix(&prefix)?.parse().ok());
        let ending = format!("  {}\n", name_of(case));
        let is_own = |kept: &Kept| kept.read(ORIGIN, context).is_ok_and(|origin| origin.ends_with(ending.as_bytes()));
        numbers.map(|number| Kept::numbered(case, kind, number)).filter(is_own).max_by_key(|kept| kept.number)
    }

    pub fn read(&self, name: &str, context: &Context) -> Result<Vec<u8>> {
        let path = self.folder.join(name);
        context.permit(&path)?;
        std::fs::read(&path).map_err(Error::io(&path))
    }

    /// If it is a comparison's.
    pub fn findings(&self, context: &Context) -> Result<Option<Findings>> {
        let path = self.folder.join("findings.json");
        let read = || context.permit(&path).and_then(|()| record::read_findings(&path));
        (self.kind == Kind::Case).then(read).transpose()
    }

    /// If it is an audit's.
    pub fn faults(&self, context: &Context) -> Result<Option<Value>> {
        let damaged = |cause| Error::input(self.folder.join(AUDIT).display(), cause);
        let read = || serde_json::from_slice(&self.read(AUDIT, context)?).map_err(damaged);
        (self.kind == Kind::Audit).then(read).transpose()
    }

    pub fn inputs(&self, context: &Context) -> Inputs {
        let bytes = self.read(INPUTS, context).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_else(|_| Inputs::unknown())
    }
}
