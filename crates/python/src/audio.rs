//! One recording to arrays.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use unguise_audio::RATES_HZ;
use unguise_corpus::formants::Tracks;
use unguise_corpus::simulate::Simulation;
use unguise_features::PitchTracker;
use unguise_systems::Recipe;
use unguise_systems::speakers::diarise;

use crate::call::{call, invalid, options};
use crate::recording::{Given, Recordings};

type Array<'py, T = f32> = Bound<'py, PyArray1<T>>;

/// The samples after any `simulation`, at `rate` or else as they come, and their rate.
fn samples<'py>(
    py: Python<'py>,
    given: Given,
    rate: Option<u32>,
    simulation: Option<Simulation>,
) -> PyResult<(Array<'py>, u32)> {
    if rate.is_some_and(|rate| !RATES_HZ.contains(&rate)) {
        return Err(invalid(format!("the rate must be {} to {} Hz", RATES_HZ.start(), RATES_HZ.end())));
    }
    let given = Recordings::new(vec![given])?;
    let signal = call(py, |context| {
        let signal = given.only(&context)?.simulated(simulation, &context)?;
        Ok(rate.map(|rate| signal.at_rate(rate).into_owned()).unwrap_or(signal))
    })?;
    Ok((signal.samples.into_pyarray(py), signal.rate_hz))
}

#[pyfunction]
pub fn load_audio<'py>(py: Python<'py>, given: Given, rate: Option<u32>) -> PyResult<(Array<'py>, u32)> {
    samples(py, given, rate, None)
}

#[pyfunction]
pub fn simulate<'py>(py: Python<'py>, given: Given, simulation: &str) -> PyResult<(Array<'py>, u32)> {
    let simulation: Simulation = options(simulation)?;
    simulation.check().map_err(invalid)?;
    samples(py, given, None, Some(simulation))
}

/// The frames one after another, and the numbers in each.
#[pyfunction]
pub fn features<'py>(py: Python<'py>, given: Given, recipe: Option<&str>) -> PyResult<(Array<'py>, usize)> {
    let given = Recordings::new(vec![given])?;
    let frames = call(py, |context| {
        let front_end = recipe.map(Recipe::find).transpose()?.unwrap_or_default().front_end;
        unguise_corpus::features::extract(&given.only(&context)?, &front_end, recipe.is_none(), &context)
    })?;
    Ok((frames.values.into_pyarray(py), frames.dim))
}

#[pyfunction]
pub fn pitch<'py>(
    py: Python<'py>,
    given: Given,
    floor_hz: Option<f64>,
    ceiling_hz: Option<f64>,
) -> PyResult<(Array<'py, f64>, Array<'py>)> {
    let tracker = PitchTracker::given(floor_hz, ceiling_hz).map_err(invalid)?;
    let given = Recordings::new(vec![given])?;
    let (times, f0s) = call(py, |context| unguise_corpus::convert::pitch(&given.only(&context)?, tracker, &context))?;
    Ok((times.into_pyarray(py), f0s.into_pyarray(py)))
}

/// The times, and F1 to F4 with NaN where they were not measured.
#[pyfunction]
pub fn formants<'py>(py: Python<'py>, given: Given) -> PyResult<(Array<'py, f64>, [Array<'py>; 4])> {
    let given = Recordings::new(vec![given])?;
    let Tracks { time, f1, f2, f3, f4 } = call(py, |context| Tracks::of(&given.only(&context)?, &context))?;
    let column = |track: Vec<Option<f32>>| PyArray1::from_iter(py, track.into_iter().map(|hz| hz.unwrap_or(f32::NAN)));
    Ok((time.into_pyarray(py), [f1, f2, f3, f4].map(column)))
}

/// The start, the end and the speaker of each turn.
#[pyfunction]
pub fn speakers(py: Python, given: Given, count: Option<usize>) -> PyResult<Vec<(f64, f64, String)>> {
    let given = Recordings::new(vec![given])?;
    let found = call(py, |context| diarise(&given.only(&context)?, count, &context))?;
    Ok(found.turns.into_iter().map(|turn| (turn.start, turn.end, turn.label)).collect())
}
