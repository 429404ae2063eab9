//! Systems, and their training here or on workers.

use std::sync::Mutex;

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use unguise_corpus::Error;
use unguise_research::score::{Request, Scoring};
use unguise_systems::train::Workers;
use unguise_systems::{Recipe, embed, installed};

use crate::call::{Inputs, call, json};
use crate::recording::{Given, Recordings};

#[pyclass(frozen, module = "unguise._native")]
pub struct System(pub unguise_systems::System, pub Inputs);

/// Each side's names, then for each trial its two numbers, its score, and 1 or 0 if its label is known.
type Scores<'py> =
    ([Vec<String>; 2], [Bound<'py, PyArray1<u32>>; 2], Bound<'py, PyArray1<f32>>, Option<Bound<'py, PyArray1<bool>>>);

#[pymethods]
impl System {
    #[staticmethod]
    fn find(py: Python, name: Option<&str>) -> PyResult<Self> {
        call(py, |context| Ok(System(installed::find(name, &context)?, Inputs::of(&context))))
    }

    #[staticmethod]
    fn decode(py: Python, name: &str, bytes: &[u8]) -> PyResult<Self> {
        call(py, |_| Ok(System(unguise_systems::System::decode(name, bytes)?, Inputs::default())))
    }

    #[staticmethod]
    fn for_embeddings(py: Python, dim: usize) -> PyResult<Self> {
        call(py, |_| Ok(System(unguise_systems::System::for_embeddings(dim)?, Inputs::default())))
    }

    fn bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.bytes)
    }

    fn save(&self, py: Python, path: std::path::PathBuf, force: bool) -> PyResult<()> {
        call(py, |context| {
            self.1.protect(&context)?;
            context.guard.claim_file(&path, force)?;
            unguise_corpus::output::write_files([(&path, &*self.0.bytes)])
        })
    }

    fn facts(&self) -> String {
        let mut facts =
            serde_json::json!({ "name": self.0.name, "sha256": self.0.sha256, "engines": self.0.descriptions() });
        if let Some(adaptation) = &self.0.adaptation {
            facts["adaptation"] = serde_json::json!(adaptation);
        }
        json(&facts)
    }

    /// The embeddings one after another, and the numbers in each.
    fn embed<'py>(
        &self,
        py: Python<'py>,
        given: Vec<Given>,
        all_frames: bool,
    ) -> PyResult<(Bound<'py, PyArray1<f32>>, usize)> {
        let given = Recordings::new(given)?;
        let (dim, all) = call(py, |context| {
            Ok((embed::dim(&self.0)?, embed::represent(&given.list(&context)?, &self.0, all_frames, &context)?))
        })?;
        Ok((Vec::from_iter(all.into_iter().flat_map(|embedding| embedding.0)).into_pyarray(py), dim))
    }

    fn score<'py>(
        &self,
        py: Python<'py>,
        enrol: Vec<Given>,
        test: Vec<Given>,
        cohort: Vec<Given>,
        trials: Option<std::path::PathBuf>,
    ) -> PyResult<Scores<'py>> {
        let (enrol, test, cohort) = (Recordings::new(enrol)?, Recordings::new(test)?, Recordings::new(cohort)?);
        let (mut places, mut scores, mut labels) = ([Vec::new(), Vec::new()], Vec::new(), Vec::new());
        let (names, labelled) = call(py, |context| {
            let (enrol, test, cohort) = (&enrol.list(&context)?, &test.list(&context)?, &cohort.list(&context)?);
            let scoring = Scoring::new(&Request { enrol, test, cohort, trials: trials.as_deref() }, &self.0, &context)?;
            scoring.run(|trials| {
                places[0].extend(trials.iter().map(|trial| trial.0.0 as u32));
                places[1].extend(trials.iter().map(|trial| trial.0.1 as u32));
                labels.extend(trials.iter().map(|trial| trial.0.2 == Some(true)));
                scores.extend(trials.iter().map(|trial| trial.1));
                context.check()
            })?;
            Ok((scoring.names.clone(), scoring.is_labelled()))
        })?;
        Ok((
            names,
            places.map(|places| places.into_pyarray(py)),
            scores.into_pyarray(py),
            labelled.then(|| labels.into_pyarray(py)),
        ))
    }
}

/// A Python function from tasks to an iterator of their results, and the exception that it raised.
struct Cluster(Py<PyAny>, Mutex<Option<PyErr>>);

impl Workers for Cluster {
    fn run(
        &self,
        tasks: Vec<Vec<u8>>,
        take: &mut (dyn FnMut(&[u8]) -> unguise_corpus::Result<()> + Send),
    ) -> unguise_corpus::Result<()> {
        let run = |py: Python| {
            for result in self.0.bind(py).call1((tasks,))?.try_iter()? {
                let result = result?;
                let bytes: &[u8] = result.extract()?;
                if let Err(error) = py.detach(|| take(bytes)) {
                    return Ok(Err(error));
                }
            }
            Ok(Ok(()))
        };
        Python::attach(run).unwrap_or_else(|error: PyErr| {
            drop(self.1.lock().map(|mut raised| raised.replace(error)));
            Err(Error::Cancelled)
        })
    }
}

#[pyfunction]
pub fn train(
    py: Python,
    given: Vec<Given>,
    recipe: &str,
    cluster: Option<Py<PyAny>>,
    keep_cache: bool,
) -> PyResult<System> {
    let (given, cluster) = (Recordings::new(given)?, cluster.map(|run| Cluster(run, Mutex::default())));
    let trained = call(py, |context| {
        context.permit(recipe.as_ref())?;
        let workers = cluster.as_ref().map(|cluster| cluster as _);
        let trained =
            unguise_systems::train::train_on(workers, &given.list(&context)?, &Recipe::find(recipe)?, &context)?;
        let system = unguise_systems::System::decode("trained", &trained.bytes)?;
        if keep_cache { Ok(()) } else { trained.clear_cache() }.map(|()| System(system, Inputs::of(&context)))
    });
    cluster.and_then(|cluster| cluster.1.into_inner().ok()?).map_or(trained, Err)
}

/// The `options` are JSON.
#[pyfunction]
pub fn adapt(py: Python, given: Vec<Given>, original: &System, options: &str) -> PyResult<System> {
    let given = Recordings::new(given)?;
    call(py, |context| {
        let options = serde_json::from_str(options).map_err(|cause| Error::input("the options", cause))?;
        let adapted = unguise_systems::adapt::adapt(&given.list(&context)?, &original.0, &options, &context)?;
        if adapted.adaptation.assessment.got_worse() {
            context.monitor.note("the network got worse on the speakers that were held out");
        }
        let system = unguise_systems::System::decode(installed::ADAPTED, &adapted.trained.bytes)?;
        adapted.trained.clear_cache().map(|()| System(system, Inputs::of(&context)))
    })
}

/// One task of a training that runs elsewhere.
#[pyfunction]
pub fn work(py: Python, task: &[u8]) -> PyResult<Vec<u8>> {
    call(py, |context| unguise_systems::train::work(task, &context))
}
