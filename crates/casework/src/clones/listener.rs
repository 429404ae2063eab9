//! What hears speech through a chain.

use unguise_corpus::{Digest, Recording, Result};
use unguise_engines::{Measurement, Representation};
use unguise_features::{Detector, Speech};
use unguise_systems::represent::Representer;

use super::chain::Chain;
use super::texture::texture;

/// What is heard is kept in the cache, under keys that must change with this code.
const SOURCES: [&str; 3] = [include_str!("chain.rs"), include_str!("listener.rs"), include_str!("texture.rs")];

#[derive(Clone, Copy)]
pub enum Hears<'a> {
    Pauses,
    Texture,
    /// What a speaker engine or a detector does.
    Engine(&'a dyn Representer),
}

pub struct Listener<'a> {
    chain: Chain,
    detector: &'a Detector,
    hears: Hears<'a>,
    id: Digest,
}

impl<'a> Listener<'a> {
    pub fn new(chain: Chain, detector: &'a Detector, hears: Hears<'a>) -> Self {
        let kind = match hears {
            Hears::Pauses => Digest::of(&"pauses"),
            Hears::Texture => Digest::of(&"texture"),
            Hears::Engine(engine) => engine.id(),
        };
        Listener { chain, detector, hears, id: Digest::of(&(SOURCES, chain, kind)) }
    }
}

impl Representer for Listener<'_> {
    fn id(&self) -> Digest {
        self.id
    }

    fn needs_pitch(&self) -> bool {
        false
    }

    fn measure(&self, speech: &Speech) -> unguise_engines::Result<Measurement> {
        let passed = self.chain.pass(speech, self.detector);
        match self.hears {
            Hears::Pauses => Ok(Measurement(self.chain.pauses(&passed, self.detector))),
            Hears::Texture => Ok(Measurement(texture(&passed.signal, self.chain.band_hz()))),
            Hears::Engine(engine) => engine.measure(&passed),
        }
    }

    fn merge(&self, parts: Vec<(Measurement, usize)>) -> Measurement {
        if let Hears::Engine(engine) = self.hears {
            return engine.merge(parts);
        }
        let total: usize = parts.iter().map(|part| part.1).sum();
        let mean = |cue: usize| parts.iter().map(|(cues, steps)| cues.0[cue] * (*steps as f32 / total as f32)).sum();
        Measurement((0..parts[0].0.0.len()).map(mean).collect())
    }

    fn represent(&self, measurements: Vec<Measurement>) -> unguise_engines::Result<Vec<Representation>> {
        match self.hears {
            Hears::Engine(engine) => engine.represent(measurements),
            _ => Ok(measurements.into_iter().map(|Measurement(cues)| Representation(cues)).collect()),
        }
    }

    fn given(&self, recording: &Recording) -> Result<Measurement> {
        match self.hears {
            Hears::Engine(engine) => engine.given(recording),
            _ => Err(recording.error("is an embedding, and has no sound to measure")),
        }
    }
}
