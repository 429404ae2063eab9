//! Draws training examples. Each is made afresh from its step and its place in the batch, so a run can resume anywhere.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use unguise_audio::Signal;
use unguise_corpus::{Digest, Result};
use unguise_engines::tuning::Example;
use unguise_features::{Frames, STEPS_PER_S, Speech};

use super::AdaptOptions;
use super::material::Material;
use crate::Recipe;
use crate::vary::{at_speed, degraded, disguised};

/// Of the examples in a normal voice, this share is left as it was recorded, as a suspect's speech often is.
const CLEAN_SHARE: f64 = 1.0 / 3.0;

/// The features of a signal's speech, or of all of it where noise hides the speech from the detector.
pub fn frames(signal: Signal, recipe: &Recipe) -> Frames {
    let speech = recipe.detector.mark(signal);
    recipe.front_end.extract(&if speech.net_steps() < STEPS_PER_S { Speech::throughout(speech.signal) } else { speech })
}

pub struct Examples<'a> {
    material: &'a Material,
    recipe: &'a Recipe,
    options: &'a AdaptOptions,
    /// The speakers who really changed their voice.
    actors: Vec<usize>,
}

impl<'a> Examples<'a> {
    pub fn new(material: &'a Material, recipe: &'a Recipe, options: &'a AdaptOptions) -> Self {
        let actors = (0..material.training.len()).filter(|&speaker| !material.training[speaker].changed.is_empty());
        Examples { material, recipe, options, actors: actors.collect() }
    }

    /// There is one for each speaker at each speed.
    pub fn classes(&self) -> usize {
        self.material.training.len() * self.options.speeds.len()
    }

    fn at_speed_of(&self, class: usize, signal: Signal) -> Signal {
        at_speed(signal, self.options.speeds[class % self.options.speeds.len()], self.recipe.front_end.rate_hz)
    }

    /// A class's normal voice, as it was recorded.
    pub fn typical(&self, class: usize) -> Result<Frames> {
        let speaker = &self.material.training[class / self.options.speeds.len()];
        let signal = self.material.signal(speaker.typical())?;
        Ok(frames(self.at_speed_of(class, signal), self.recipe))
    }

    /// A stretch of one of the `pieces`.
    fn stretch(&self, pieces: &[usize], rng: &mut ChaCha8Rng) -> Result<Signal> {
        let piece = *pieces.choose(rng).expect("a speaker has speech");
        let speech = self.recipe.detector.mark(self.material.signal(&[piece])?);
        let steps = (self.options.example_s * STEPS_PER_S as f64) as usize;
        let Some(spare) = speech.net_steps().checked_sub(steps) else { return Ok(speech.signal) };
        let start = rng.random_range(0..=spare);
        Ok(speech.excerpt(start..start + steps).signal)
    }

    pub fn draw(&self, step: usize, place: usize) -> Result<Example> {
        let rng = &mut ChaCha8Rng::seed_from_u64(Digest::of(&(step, place)).seed());
        let kind: f64 = rng.random();
        let actor = self.actors.choose(rng).filter(|_| kind < self.options.real_share);
        let is_normal = kind >= 1.0 - self.options.normal_share;
        let speaker = actor.copied().unwrap_or(rng.random_range(0..self.material.training.len()));
        let class = speaker * self.options.speeds.len() + rng.random_range(0..self.options.speeds.len());
        let speaker = &self.material.training[speaker];
        let pieces = if actor.is_some() { &speaker.changed } else { &speaker.normal };
        let mut signal = self.at_speed_of(class, self.stretch(pieces, rng)?);
        if actor.is_none() && !is_normal {
            signal = disguised(&signal, rng);
        }
        if !(is_normal && rng.random_bool(CLEAN_SHARE)) {
            signal = degraded(&signal, &self.options.augmentation(), &self.recipe.detector, rng);
        }
        Ok(Example { frames: frames(signal, self.recipe), class })
    }
}
