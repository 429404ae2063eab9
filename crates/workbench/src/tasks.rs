//! The long work that a page can ask for on a case. Each task is one call into the library.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use unguise_casework::audit::audit;
use unguise_casework::group::{Archive, group};
use unguise_casework::validate::{Plan, document};
use unguise_casework::{CaseFile, PopulationChoice, record};
use unguise_corpus::output::write_files;
use unguise_corpus::recording::{Filter, list};
use unguise_corpus::{Context, Digest, Error, Result};
use unguise_systems::adapt::{AdaptOptions, Adaptation, adapt};
use unguise_systems::{corpora, installed};

use crate::inputs::Inputs;
use crate::results::{self, AUDIT, Kind};
use crate::summary::Summary;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    Compare,
    /// A comparison that shows the population's fit, and no ratio.
    Fit,
    Group,
    Audit,
    Validate,
    Install,
    Adapt,
}

/// What a task found that leaves no files beside the case.
#[derive(Clone, Default)]
pub struct Remembered {
    pub fit: Option<(Inputs, Summary)>,
    pub adaptation: Option<Adaptation>,
}

/// A case as it was when a task began.
pub struct Work<'a> {
    pub path: &'a Path,
    pub file: CaseFile,
    pub revision: Digest,
    pub inputs: Inputs,
    /// A file that the task takes: a validation's plan, CAM++'s checkpoint, or the speech to adapt on.
    pub given: Option<PathBuf>,
    pub context: &'a Context<'a>,
}

impl Work<'_> {
    pub fn run(&self, task: Task, remembered: &mut Remembered) -> Result<()> {
        match task {
            Task::Compare => self.compare(),
            Task::Fit => self.fit().map(|summary| remembered.fit = Some((self.inputs.clone(), summary))),
            Task::Group => self.group(),
            Task::Audit => self.audit(),
            Task::Validate => self.validate(),
            Task::Install => self.install(),
            Task::Adapt => self.adapt(&mut remembered.adaptation),
        }
    }

    fn keep(&self, kind: Kind, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        self.context.check()?;
        results::keep(self.path, kind, self.revision, &self.inputs, write, self.context)
    }

    fn compare(&self) -> Result<()> {
        let mut findings = self.file.case(self.path, self.context)?.run(self.context)?;
        self.keep(Kind::Case, |folder| record::write(&mut findings, folder, self.context).map(drop))
    }

    fn fit(&self) -> Result<Summary> {
        let findings = self.file.case(self.path, self.context)?.run(self.context)?;
        self.context.check().map(|()| Summary::of(&findings).without_ratios())
    }

    fn own_population(&self) -> Result<PopulationChoice> {
        let generic = "this needs a population of your own\n  choose a folder or a manifest under “Population”";
        Some(self.file.population(self.path))
            .filter(|choice| !choice.is_generic())
            .ok_or(Error::Request(generic.into()))
    }

    fn group(&self) -> Result<()> {
        let archive = Archive {
            recordings: self.file.questioned(self.path, self.context)?,
            population: self.own_population()?,
            system: self.file.system(self.path),
            disguise: self.file.disguise,
            one_speaker: self.file.one_speaker,
        };
        let grouping = group(&archive, self.context)?;
        self.keep(Kind::Group, |folder| grouping.write(folder, self.context))
    }

    fn audit(&self) -> Result<()> {
        let population = self.own_population()?;
        let recordings = Filter::apply(&population.filters, population.list(self.context)?, |one| one)?;
        let findings = audit(&recordings, &self.file.system(self.path), self.context)?;
        let text = serde_json::to_string_pretty(&findings).expect("keys are strings");
        self.keep(Kind::Audit, |folder| write_files([(folder.join(AUDIT), text)]))
    }

    fn validate(&self) -> Result<()> {
        let plan = self.given.as_ref().map_or(Ok(Plan::default()), |path| Plan::read(path, self.context))?;
        let system = self.file.system(self.path);
        let validated = document(&self.own_population()?, &system, &plan, plan.cover(self.context)?, self.context)?;
        let validated =
            validated.map_err(|refusal| Error::Request(format!("{}\n  {}", refusal.reason, refusal.remedy)))?;
        self.keep(Kind::Validation, |folder| record::write_validation(&validated, folder, self.context))
    }

    fn install(&self) -> Result<()> {
        match &self.given {
            Some(checkpoint) => installed::import(installed::CAMPPLUS, checkpoint, None, false, self.context),
            None => installed::pull(installed::CAMPPLUS, None, self.context),
        }
        .map(drop)
    }

    fn adapt(&self, measured: &mut Option<Adaptation>) -> Result<()> {
        let original = installed::find(Some(installed::CAMPPLUS), self.context)?;
        // The open corpora lie beside the installed systems, outside the folders that were opened.
        let home = Context {
            cache: self.context.cache.clone(),
            systems: self.context.systems.clone(),
            ..Context::under(PathBuf::new(), self.context.monitor)
        };
        let (recordings, context) = match &self.given {
            Some(path) => (list(std::slice::from_ref(path), self.context)?, self.context),
            None => (corpora::default_recordings(&home)?, &home),
        };
        let adapted = adapt(&recordings, &original, &AdaptOptions::default(), context)?;
        *measured = Some(adapted.adaptation.clone());
        installed::install_adapted(&adapted, context)?;
        adapted.trained.clear_cache()
    }
}
