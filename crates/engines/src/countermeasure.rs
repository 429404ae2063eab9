//! A laboratory's own detector of synthetic speech, in ONNX, from samples to a score.

use rten::{Dimension, Model};
use unguise_features::Speech;

use crate::onnx::{Export, open, run_to_value};
use crate::{Error, Result};

/// The rate of a model that declares none, and the window of one that takes any length, as in ASVspoof's baselines.
const RATE_HZ: u32 = 16_000;
const WINDOW_S: usize = 4;
const RATES_HZ: std::ops::RangeInclusive<u32> = 8_000..=48_000;
/// A longer window would mostly hold repeats of a case's speech.
const MAX_WINDOW_S: usize = 60;

pub struct Countermeasure {
    model: Model,
    rate_hz: u32,
    /// Of one window: ones, then its samples.
    shape: Vec<usize>,
}

fn other_kind(cause: impl std::fmt::Display) -> Error {
    Error::Model(format!("it is not a detector from batch × samples to one score or two: {cause}"))
}

impl Countermeasure {
    /// Loads a model, and runs it to see that it gives a score.
    pub fn load(bytes: &[u8]) -> Result<Self> {
        let model = open(bytes)?;
        let rate_hz = Export::read(bytes)?.rate_hz.unwrap_or(RATE_HZ);
        if !RATES_HZ.contains(&rate_hz) {
            return Err(other_kind(format!("it declares a rate of {rate_hz} Hz")));
        }
        if model.input_ids().len() != 1 {
            return Err(other_kind(format!("it has {} inputs", model.input_ids().len())));
        }
        let declared = model.input_shape(0).ok_or_else(|| other_kind("its input has no shape"))?;
        let second = rate_hz as usize;
        let window = match declared.last() {
            Some(&Dimension::Fixed(size)) => size,
            _ => WINDOW_S * second,
        };
        if !(1..=3).contains(&declared.len()) || !(second / 10..=MAX_WINDOW_S * second).contains(&window) {
            return Err(other_kind(format!("its input has the shape {declared:?}")));
        }
        let shape = [vec![1; declared.len() - 1], vec![window]].concat();
        let countermeasure = Countermeasure { model, rate_hz, shape };
        countermeasure.score(&Vec::from_iter((0..window).map(|i| 0.1 * (i as f32).sqrt().sin())))?;
        Ok(countermeasure)
    }

    /// Two outputs are the logits of the two classes, and their difference is the score.
    fn score(&self, window: &[f32]) -> Result<f32> {
        let output = run_to_value(&self.model, &self.shape, window).map_err(other_kind)?;
        let outputs = output.into_tensor::<f32>().ok_or_else(|| other_kind("its output is not of floats"))?;
        let score = match outputs.into_data()[..] {
            [score] => score,
            [first, second] => second - first,
            ref others => return Err(other_kind(format!("it gives {} numbers", others.len()))),
        };
        if score.is_finite() { Ok(score) } else { Err(other_kind("its score is not finite")) }
    }

    /// One for each window. The last is filled from the signal's start.
    pub fn scores(&self, speech: &Speech) -> Result<Vec<f32>> {
        let samples = &speech.signal.at_rate(self.rate_hz).samples;
        let length = self.shape[self.shape.len() - 1];
        let window = |start| Vec::from_iter(samples.iter().cycle().skip(start).take(length).copied());
        (0..samples.len()).step_by(length).map(|start| self.score(&window(start))).collect()
    }
}
