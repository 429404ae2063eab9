//! `validate --out`: a validation document.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use serde_json::json;
use unguise_casework::validate::{Plan, Scenario, Simulated, document};
use unguise_casework::{PopulationChoice, SystemChoice, record};
use unguise_report::{ValidatedCondition, ValidationDocument};

use super::session::{Session, wrong_usage};
use super::stationery::{Heading, Stationery};
use super::{DISAGREES, DONE, REFUSED, render};

#[derive(Args, Default, PartialEq)]
pub struct Document {
    /// The folder for a validation document: report.html, validation.json and figures.csv
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The document's grid of conditions, its criteria and its words
    #[arg(long, value_name = "F.toml", requires = "out")]
    pub plan: Option<PathBuf>,
    /// Other speakers than the population's, on whom the document's criteria are then judged
    #[arg(long, value_name = "RECORDINGS", requires = "out")]
    pub test: Option<PathBuf>,
    #[command(flatten)]
    pub stationery: Stationery,
    #[command(flatten)]
    pub heading: Heading,
}

fn condition(number: usize, condition: &ValidatedCondition) -> String {
    let judged = condition.judged();
    let [low, high] = judged.summary.cllr_interval;
    let missed =
        Vec::from_iter(condition.checks.iter().filter(|check| !check.passed).map(|check| check.criterion.name()));
    let verdict = if condition.passed { "passes".into() } else { format!("fails: {}", missed.join(", ")) };
    let lines = render::labelled([
        ("  Questioned side", judged.questioned.condition.to_string()),
        ("  Known side", judged.known.condition.to_string()),
        ("  Cllr", format!("{:.3} (95 % interval {low:.3} to {high:.3})", judged.summary.metrics.cllr)),
    ]);
    format!("Condition {number} {verdict}\n{lines}")
}

fn text(document: &ValidationDocument, out: &Path) -> String {
    let conditions: String = (1..).zip(&document.conditions).map(|(number, one)| condition(number, one)).collect();
    let judged_on = if document.test_set.is_some() { "the test set" } else { "the population, by cross-validation" };
    let report = out.join("report.html").display().to_string();
    format!("{conditions}\n{}", render::labelled([("Judged on", judged_on.into()), ("Report", report)]))
}

/// Makes a `side` that options describe the plan's only one.
fn add(side: Simulated, planned: &mut Vec<Simulated>) -> Result<()> {
    if side != Simulated::default() {
        if !planned.is_empty() {
            return Err(wrong_usage("a side whose conditions the plan lists takes none from options"));
        }
        planned.push(side);
    }
    Ok(())
}

impl Session<'_> {
    pub fn validation_document(
        &self,
        population: &PopulationChoice,
        system: &SystemChoice,
        scenario: Scenario,
        arguments: &Document,
    ) -> Result<u8> {
        let out = arguments.out.as_ref().ok_or_else(|| wrong_usage("the options of a document need --out"))?;
        let mut plan = arguments.plan.as_ref().map_or(Ok(Plan::default()), |path| Plan::read(path, &self.context))?;
        add(scenario.sides.questioned, &mut plan.questioned)?;
        add(scenario.sides.known, &mut plan.known)?;
        plan.same_day |= scenario.same_day;
        if let Some(path) = &arguments.test {
            plan.test = PopulationChoice { path: Some(path.clone()), name: None, ..plan.test };
        }
        let mut cover = plan.cover(&self.context)?;
        arguments.stationery.apply(&mut cover.language, &mut cover.letterhead, &self.context)?;
        arguments.heading.apply(&mut cover.reference, &mut cover.examiner);
        self.claim_folder(out)?;
        match document(population, system, &plan, cover, &self.context)? {
            Ok(document) => {
                record::write_validation(&document, out, &self.context)?;
                self.print(&document, || text(&document, out))?;
                Ok(if document.passed { DONE } else { DISAGREES })
            }
            Err(refusal) => self.print(&json!({ "refusal": refusal }), || render::refusal(&refusal)).map(|()| REFUSED),
        }
    }
}
