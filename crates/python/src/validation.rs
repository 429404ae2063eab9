//! Validation documents.

use std::path::PathBuf;

use pyo3::prelude::*;
use unguise_casework::validate::{Plan, document};
use unguise_casework::{PopulationChoice, record};

use crate::call::{Inputs, call, invalid, json, options};
use crate::evidence::chosen;
use crate::recording::{Given, Recordings};
use crate::system::System;

#[pyclass(frozen, module = "unguise._native")]
pub struct ValidationDocument(unguise_report::ValidationDocument, Inputs);

#[pymethods]
impl ValidationDocument {
    fn json(&self, py: Python) -> String {
        py.detach(|| json(&self.0))
    }

    fn html(&self, py: Python) -> String {
        py.detach(|| self.0.html())
    }

    fn save(&self, py: Python, folder: PathBuf, force: bool) -> PyResult<()> {
        call(py, |context| {
            self.1.protect(&context)?;
            context.guard.claim_folder(&folder, force)?;
            record::write_validation(&self.0, &folder, &context)
        })
    }
}

/// `keys` are those of a plan. If there is a `path` to one, that is read instead.
#[pyfunction]
pub fn validation_document(
    py: Python,
    sets: [Vec<Given>; 2],
    choice: &str,
    keys: &str,
    path: Option<PathBuf>,
    system: Option<&System>,
) -> PyResult<ValidationDocument> {
    let [population, test] = sets;
    let population = Recordings::new(population)?;
    let test = Recordings::new(test)?;
    let choice = options(choice)?;
    let keys: Plan = options(keys)?;
    let made = call(py, |context| {
        system.iter().try_for_each(|system| system.1.protect(&context))?;
        let mut plan = path.map_or(Ok(keys), |path| Plan::read(&path, &context))?;
        plan.test.recordings = test.list(&context)?;
        if !plan.test.recordings.is_empty() {
            plan.test = PopulationChoice { path: None, name: None, ..plan.test };
        }
        let population = PopulationChoice { recordings: population.list(&context)?, ..choice };
        let made = document(&population, &chosen(system).unwrap_or_default(), &plan, plan.cover(&context)?, &context)?;
        Ok(made.map(|document| ValidationDocument(document, Inputs::of(&context))))
    });
    made?.map_err(invalid)
}
