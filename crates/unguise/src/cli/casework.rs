//! The commands of a case, and those that look after systems and the cache.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use unguise_casework::validate::{Scenario, Simulated, validate_choice};
use unguise_casework::{Case, CaseFile, PopulationChoice, Request, Sides, SystemChoice};
use unguise_corpus::output::new_results_folder;
use unguise_systems::installed;

use super::arguments::{Cache, Compare, Replay, Serve, Systems, Validate};
use super::session::{Session, wrong_usage};
use super::{DISAGREES, DONE, REFUSED, render};

impl Session<'_> {
    fn case(&self, arguments: &Compare) -> Result<Case> {
        let is_case = |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let names_recordings = !arguments.suspect.is_empty()
            || arguments.channel.or(arguments.suspect_channel).is_some()
            || arguments.annotation.is_some()
            || arguments.suspect_annotation.is_some();
        let mut case = match &arguments.questioned[..] {
            [path] if is_case(path) && !names_recordings => CaseFile::read(path)?.case(path, &self.context)?,
            paths if paths.iter().any(is_case) => {
                return Err(wrong_usage("a case file names all the recordings and their channels itself"));
            }
            _ if arguments.suspect.is_empty() => return Err(wrong_usage("give --suspect, or a CASE.toml")),
            paths => {
                let questioned = self.list(paths, &arguments.questioned_part())?;
                let known = self.list(&arguments.suspect, &arguments.known_part())?;
                Case { request: Request { questioned, known, ..Default::default() }, ..Default::default() }
            }
        };
        if let Some(path) = &arguments.population {
            case.population =
                PopulationChoice { path: Some(path.clone()), filters: case.population.filters, ..Default::default() };
        }
        case.population.filters.extend(arguments.filters.filters.iter().cloned());
        case.system = arguments.system.system.clone().map_or(case.system, SystemChoice::Named);
        case.request.disguise = arguments.disguise.unwrap_or(case.request.disguise);
        case.request.suspect_disguise = arguments.suspect_disguise.unwrap_or(case.request.suspect_disguise);
        case.request.estimator = arguments.estimator.unwrap_or(case.request.estimator);
        case.request.one_speaker |= arguments.one_speaker;
        case.request.clone_possible |= arguments.clone_possible;
        case.request.series |= arguments.series;
        if let Some(path) = &arguments.scale {
            case.request.scale = unguise_casework::read_scale(path)?;
        }
        let details = &mut case.request.details;
        arguments.stationery.apply(&mut details.language, &mut details.letterhead, &self.context)?;
        arguments.heading.apply(&mut details.reference, &mut details.examiner);
        Ok(case)
    }

    pub fn compare(&self, arguments: Compare) -> Result<u8> {
        let case = self.case(&arguments)?;
        arguments.out.iter().try_for_each(|out| self.claim_folder(out))?;
        let mut findings = case.run(&self.context)?;
        let out = arguments.out.map_or_else(|| new_results_folder("case"), Ok)?;
        unguise_casework::record::write(&mut findings, &out, &self.context)?;
        self.print(&findings, || render::findings(&findings, &out))?;
        if self.json {
            self.context.monitor.note(&format!("Report: {}", out.join("report.html").display()));
        }
        Ok(if matches!(&findings.results()[..], [only] if only.weighed().is_none()) { REFUSED } else { DONE })
    }

    pub fn replay(&self, arguments: Replay) -> Result<u8> {
        let replay = unguise_casework::record::replay(
            &arguments.findings,
            &arguments.from,
            &arguments.population,
            &self.context,
        )?;
        self.print(&replay, || render::replay(&replay))
            .map(|()| if replay.difference.is_some() { DISAGREES } else { DONE })
    }

    pub fn validate(&self, arguments: Validate) -> Result<u8> {
        let choice = PopulationChoice {
            path: Some(arguments.population),
            filters: arguments.filters.filters,
            ..Default::default()
        };
        let questioned = Simulated {
            disguise: arguments.disguise,
            reverberation_s: arguments.reverb,
            line: arguments.line,
            snr_db: arguments.snr,
            background: arguments.background,
            speech_s: arguments.duration,
        };
        let known = Simulated {
            disguise: arguments.suspect_disguise,
            reverberation_s: arguments.suspect_reverb,
            line: arguments.suspect_line,
            snr_db: arguments.suspect_snr,
            background: arguments.suspect_background,
            speech_s: arguments.suspect_duration,
        };
        let scenario = Scenario { sides: Sides { questioned, known }, same_day: arguments.same_day };
        let system = arguments.system.system.into();
        if arguments.document != Default::default() {
            return self.validation_document(&choice, &system, scenario, &arguments.document);
        }
        match validate_choice(&choice, &system, &scenario, &self.context)? {
            Ok(validity) => self.print(&validity, || render::validity(&validity)).map(|()| DONE),
            Err(refusal) => self.print(&json!({ "refusal": refusal }), || render::refusal(&refusal)).map(|()| REFUSED),
        }
    }

    pub fn serve(&self, arguments: Serve) -> Result<()> {
        let server = unguise_workbench::Server::bind(&arguments.folders, arguments.port, &self.context)?;
        self.print(&json!({ "address": server.address() }), || format!("The workbench is at {}", server.address()))?;
        Ok(server.run()?)
    }

    pub fn systems(&self, action: Systems) -> Result<()> {
        let (listed, heading) = match action {
            Systems::List => (installed::list(&self.context)?, ""),
            Systems::Pull { name, from } => {
                (vec![installed::pull(&name, from.as_deref(), &self.context)?], "Installed ")
            }
            Systems::Import { name, file, recipe } => {
                (vec![installed::import(&name, &file, recipe.as_deref(), self.force, &self.context)?], "Installed ")
            }
        };
        self.print(&listed, || {
            listed.iter().map(|system| format!("{heading}{}: {}\n", system.name, system.description)).collect()
        })
    }

    pub fn cache(&self, action: Cache) -> Result<()> {
        let (usage, verb) = match action {
            Cache::Show => (unguise_corpus::cache::usage(&self.context)?, "holds"),
            Cache::Clear => (unguise_corpus::cache::clear(&self.context)?, "was cleared of"),
        };
        self.print(&usage, || {
            format!("{} {verb} {} files, {:.1} MB", usage.path.display(), usage.files, usage.bytes as f64 / 1e6)
        })
    }
}
