//! Audits and groupings.

use std::path::PathBuf;

use pyo3::prelude::*;
use unguise_casework::PopulationChoice;
use unguise_casework::group::Archive;
use unguise_corpus::recording::Filter;

use crate::call::{Inputs, call, json, options};
use crate::evidence::chosen;
use crate::recording::{Given, Recordings};
use crate::system::System;

#[pyfunction]
pub fn audit(py: Python, given: Vec<Given>, filters: &str, system: Option<&System>) -> PyResult<String> {
    let given = Recordings::new(given)?;
    let filters: Vec<Filter> = options(filters)?;
    call(py, |context| {
        let recordings = Filter::apply(&filters, given.list(&context)?, |recording| recording)?;
        Ok(json(&unguise_casework::audit::audit(&recordings, &chosen(system).unwrap_or_default(), &context)?))
    })
}

#[pyclass(frozen, module = "unguise._native")]
pub struct Grouping(unguise_casework::group::Grouping, Inputs);

#[pymethods]
impl Grouping {
    fn json(&self, py: Python) -> String {
        py.detach(|| json(&self.0))
    }

    fn html(&self, py: Python) -> String {
        py.detach(|| self.0.document().html())
    }

    fn save(&self, py: Python, folder: PathBuf, force: bool) -> PyResult<()> {
        call(py, |context| {
            self.1.protect(&context)?;
            context.guard.claim_folder(&folder, force)?;
            self.0.write(&folder, &context)
        })
    }
}

/// What is `given` is the recordings, then the population.
#[pyfunction]
pub fn group(
    py: Python,
    given: [Vec<Given>; 2],
    choice: &str,
    disguise: &str,
    one_speaker: bool,
    system: Option<&System>,
) -> PyResult<Grouping> {
    let [recordings, population] = given.map(Recordings::new);
    let [recordings, population] = [recordings?, population?];
    let choice = options(choice)?;
    let disguise = options(&json(&disguise))?;
    call(py, |context| {
        system.iter().try_for_each(|system| system.1.protect(&context))?;
        let archive = Archive {
            recordings: recordings.list(&context)?,
            population: PopulationChoice { recordings: population.list(&context)?, ..choice },
            system: chosen(system).unwrap_or_default(),
            disguise,
            one_speaker,
        };
        Ok(Grouping(unguise_casework::group::group(&archive, &context)?, Inputs::of(&context)))
    })
}
