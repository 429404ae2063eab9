//! Tasks that run in the background, one a case, and what they have found.

use std::collections::{BTreeMap, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde::Serialize;
use serde_json::Value;
use unguise_corpus::{Context, Digest, Error, Result};
use unguise_systems::adapt::Adaptation;
use unguise_systems::installed;

use crate::cases::{self, Opened};
use crate::inputs::Hashes;
use crate::progress::{Progress, Watch, locked};
use crate::results::{Kept, Kind};
use crate::summary::Summary;
use crate::tasks::{Remembered, Task, Work};

#[derive(Default)]
struct Run {
    watch: Watch,
    remembered: Mutex<Remembered>,
}

#[derive(Serialize)]
struct Found {
    /// The inputs that are no longer what they were.
    changed: Vec<String>,
    #[serde(flatten)]
    summary: Option<Summary>,
}

#[derive(Serialize)]
struct LastResult {
    number: u32,
    folder: PathBuf,
    /// Those that the page may fetch.
    files: &'static [&'static str],
    #[serde(flatten)]
    found: Found,
    /// What an audit found.
    faults: Option<Value>,
}

#[derive(Serialize)]
pub struct Status {
    /// Of the case file that all this was judged by.
    revision: Digest,
    progress: Progress,
    fit: Option<Found>,
    results: BTreeMap<Kind, LastResult>,
    systems: Vec<String>,
    adaptation: Option<Adaptation>,
}

#[derive(Default)]
pub struct Runs {
    by_case: Mutex<HashMap<PathBuf, Arc<Run>>>,
    hashes: Arc<Hashes>,
}

impl Run {
    fn work(&self, path: &Path, task: Task, given: Option<PathBuf>, hashes: &Hashes, context: &Context) -> Result<()> {
        let Opened { file, revision } = cases::open(path)?;
        // Hashed first, so that a file which changes during the run outdates its result.
        let inputs = hashes.inputs(&file, path, context);
        let mut remembered = locked(&self.remembered).clone();
        let outcome = Work { path, file, revision, inputs, given, context }.run(task, &mut remembered);
        *locked(&self.remembered) = remembered;
        outcome
    }
}

impl Runs {
    fn of(&self, case: &Path) -> Arc<Run> {
        locked(&self.by_case).entry(case.into()).or_default().clone()
    }

    /// Does nothing if a task is running on the case already.
    pub fn start(&self, case: &Path, task: Task, given: Option<PathBuf>, context: Context<'static>) {
        let run = self.of(case);
        if !run.watch.begin(task) {
            return;
        }
        let case = case.to_owned();
        let hashes = self.hashes.clone();
        std::thread::spawn(move || {
            let context = Context { monitor: &run.watch, ..context };
            let outcome = catch_unwind(AssertUnwindSafe(|| run.work(&case, task, given, &hashes, &context)));
            run.watch.end(outcome.unwrap_or_else(|_| Err(Error::Request("the work stopped unexpectedly".into()))));
        });
    }

    pub fn cancel(&self, case: &Path) {
        self.of(case).watch.cancel();
    }

    pub fn status(&self, case: &Path, context: &Context) -> Result<Status> {
        let run = self.of(case);
        let Opened { file, revision } = cases::open(case)?;
        let progress = run.watch.progress();
        let Remembered { fit, adaptation } = locked(&run.remembered).clone();
        let systems = installed::names(context)?;
        let mut status = Status { revision, progress, fit: None, results: BTreeMap::new(), systems, adaptation };
        let last = Vec::from_iter(Kind::ALL.into_iter().filter_map(|kind| Kept::last(case, kind, context)));
        if status.progress.running || (fit.is_none() && last.is_empty()) {
            return Ok(status);
        }
        let now = self.hashes.inputs(&file, case, context);
        status.fit = fit.map(|(inputs, summary)| Found { changed: inputs.changed(&now), summary: Some(summary) });
        for kept in last {
            let summary = kept.findings(context)?.as_ref().map(Summary::of);
            let found = Found { changed: kept.inputs(context).changed(&now), summary };
            let faults = kept.faults(context)?;
            let Kept { kind, number, folder } = kept;
            status.results.insert(kind, LastResult { number, folder, files: kind.files(), found, faults });
        }
        Ok(status)
    }
}
