//! Comparisons, validations, and the figures and calibrations of scores.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use serde::Deserialize;
use unguise_casework::{Case, CaseFile, PopulationChoice, SystemChoice};
use unguise_corpus::Error;
use unguise_formats::trials::{Label, Listed};
use unguise_report::Messages;
use unguise_research::calibrate::{Calibrator, Labelled};
use unguise_research::evaluate::Trials;

use crate::call::{Inputs, call, invalid, json, options};
use crate::recording::{Given, Recordings};
use crate::system::System;

type NamedSvg = (String, String);

#[pyclass(frozen, module = "unguise._native")]
pub struct Findings(unguise_report::Findings, Inputs);

#[pymethods]
impl Findings {
    fn json(&self, py: Python) -> String {
        py.detach(|| json(&self.0))
    }

    fn html(&self, py: Python) -> String {
        py.detach(|| unguise_report::render(&self.0))
    }

    fn save(&self, py: Python, folder: PathBuf, force: bool) -> PyResult<()> {
        call(py, |context| {
            self.1.protect(&context)?;
            context.guard.claim_folder(&folder, force)?;
            unguise_casework::record::write(&mut self.0.clone(), &folder, &context)
        })
    }
}

pub fn chosen(system: Option<&System>) -> Option<SystemChoice> {
    system.map(|system| SystemChoice::Loaded(system.0.clone()))
}

/// `case` has the keys of a case file. If there is a `path` to one, that is run instead.
#[pyfunction]
pub fn compare(
    py: Python,
    sides: [Vec<Given>; 3],
    case: &str,
    path: Option<PathBuf>,
    system: Option<&System>,
) -> PyResult<Findings> {
    let ([questioned, known, population], file) = (sides.map(Recordings::new), options::<CaseFile>(case)?);
    let (questioned, known, population) = (questioned?, known?, population?);
    call(py, |context| {
        system.iter().try_for_each(|system| system.1.protect(&context))?;
        path.iter().try_for_each(|path| context.permit(path))?;
        let case = match &path {
            Some(path) => CaseFile::read(path)?.case(path, &context)?,
            None => Case {
                request: file.request(
                    questioned.list(&context)?,
                    known.list(&context)?,
                    file.details("".as_ref(), &context)?,
                ),
                population: PopulationChoice { recordings: population.list(&context)?, ..file.population.clone() },
                system: SystemChoice::Best,
            },
        };
        let findings = Case { system: chosen(system).unwrap_or(case.system.clone()), ..case }.run(&context)?;
        Ok(Findings(findings, Inputs::of(&context)))
    })
}

/// The figures, and the Tippett plot.
#[pyfunction]
pub fn validate(
    py: Python,
    given: Vec<Given>,
    choice: &str,
    scenario: &str,
    system: Option<&System>,
) -> PyResult<(String, String)> {
    let given = Recordings::new(given)?;
    let choice = options(choice)?;
    let scenario = options(scenario)?;
    let validity = call(py, |context| {
        unguise_casework::validate::validate_choice(
            &PopulationChoice { recordings: given.list(&context)?, ..choice },
            &chosen(system).unwrap_or_default(),
            &scenario,
            &context,
        )
    });
    let validity = validity?.map_err(invalid)?;
    Ok((
        json(&validity),
        unguise_report::tippett(&validity.calibrated.validation.performance.tippett, &[], Messages::english()),
    ))
}

#[derive(Deserialize)]
struct ScoreFile {
    path: PathBuf,
    key: Option<PathBuf>,
    by: Option<String>,
}

/// One number a trial for its speaker and for its group, each with the names that those count, or else no names.
type Coded<'py> = (PyReadonlyArray1<'py, u32>, Vec<String>);

/// The figures, the page, and each plot's name and SVG.
#[pyfunction]
pub fn evaluate(
    py: Python,
    file: Option<&str>,
    scores: PyReadonlyArray1<f64>,
    same: PyReadonlyArray1<bool>,
    coded: [Coded; 2],
    prior: f64,
) -> PyResult<(String, String, Vec<NamedSvg>)> {
    let (file, scores, same) =
        (file.map(options::<ScoreFile>).transpose()?, scores.as_array().to_vec(), same.as_array().to_vec());
    let [speakers, groups] = coded.map(|(codes, names)| (codes.as_array().to_vec(), names));
    call(py, |_| {
        let mut trials = file
            .map(|file| Trials::labelled(&file.path, file.key.as_deref(), file.by.as_deref()))
            .transpose()?
            .unwrap_or_default();
        for (row, (&score, &same)) in scores.iter().zip(&same).enumerate() {
            let [speaker, group] =
                [&speakers, &groups].map(|(codes, names)| Some(names.get(*codes.get(row)? as usize)?.as_str()));
            let label = Some(if same { Label::Target } else { Label::Nontarget });
            trials.push(Listed {
                score: Some(score),
                label,
                speaker: speaker.unwrap_or_default(),
                group,
                ..Default::default()
            });
        }
        let evaluation = unguise_research::evaluate::evaluate(trials, prior, true)?;
        let document = evaluation.document();
        let figures = document
            .sections
            .iter()
            .flat_map(|section| &section.figures)
            .map(|figure| (figure.name.clone(), figure.svg.clone()));
        Ok((json(&evaluation), document.html(), figures.collect()))
    })
}

fn columns(scores: Vec<PyReadonlyArray1<f64>>) -> Vec<Vec<f64>> {
    scores.iter().map(|column| column.as_array().to_vec()).collect()
}

#[pyfunction]
pub fn calibrate(
    py: Python,
    scores: Vec<PyReadonlyArray1<f64>>,
    same: PyReadonlyArray1<bool>,
    owners: PyReadonlyArray1<u32>,
    method: &str,
    prior: f64,
) -> PyResult<String> {
    let (labelled, method) = (
        Labelled { scores: columns(scores), same: same.as_array().to_vec(), owners: owners.as_array().to_vec() },
        options(&json(&method))?,
    );
    call(py, |_| labelled.fit(method, prior).map(|calibrator| json(&calibrator)))
}

/// The log10 ratios.
#[pyfunction]
pub fn apply_calibration<'py>(
    py: Python<'py>,
    calibration: &str,
    scores: Vec<PyReadonlyArray1<f64>>,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let scores = columns(scores);
    let ratios = call(py, |_| {
        Ok::<_, Error>(Vec::from_iter(
            Calibrator::parse(calibration)?.apply(&scores)?.into_iter().map(|ratio| ratio.log10()),
        ))
    })?;
    Ok(ratios.into_pyarray(py))
}
