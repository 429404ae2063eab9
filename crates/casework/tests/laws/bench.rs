//! A synthetic engine, and cases for it.

use std::borrow::Cow;
use std::sync::Arc;

use unguise_audio::Signal;
use unguise_casework::{Checks, DisguiseChoice, Method, Policy, Population, Request, compare};
use unguise_corpus::recording::Content;
use unguise_corpus::{Context, Digest, Recording};
use unguise_engines::backend::Backend;
use unguise_engines::{Embedder, Measurement, VectorEngine};
use unguise_features::{FrontEnd, Speech};
use unguise_report::Findings;
use unguise_systems::{Design, Member, Recipe, System};

use crate::voices::speak;

pub const SPEAKERS: u64 = 16;
const DIM: usize = 16;

/// The long-term cepstrum, without its level.
struct MeanCepstrum(FrontEnd);

impl Embedder for MeanCepstrum {
    fn dim(&self) -> usize {
        DIM
    }

    fn measure(&self, speech: &Speech) -> unguise_engines::Result<Measurement> {
        let frames = self.0.extract(speech);
        let mean = |d: usize| frames.rows().map(|row| row[d]).sum::<f32>() / frames.len() as f32;
        Ok(Measurement((0..DIM).map(mean).collect()))
    }

    fn embed(&self, measurements: Vec<Measurement>) -> unguise_engines::Result<Vec<Vec<f32>>> {
        Ok(measurements.into_iter().map(|measurement| measurement.0).collect())
    }
}

fn system(rate_hz: u32) -> System {
    let front_end = FrontEnd { rate_hz, cepstra: DIM, skip_c0: true, ..Default::default() };
    let engine = VectorEngine {
        embedder: Box::new(MeanCepstrum(front_end.clone())),
        backend: Backend::plain(DIM),
        recentre: true,
    };
    let design = Design { recipe: Recipe { front_end, ..Default::default() }, training: "nothing".into() };
    let sha256 = Digest::of(&"synthetic");
    System {
        adaptation: None,
        heard: None,
        name: "synthetic".into(),
        sha256,
        members: vec![Member { design, id: sha256, engine: Arc::new(engine) }],
        detector: Default::default(),
        bytes: Arc::new(Cow::Borrowed(&[])),
    }
}

pub fn recording(speaker: u64, name: &str, signal: Signal) -> Recording {
    let mut recording =
        Recording { name: format!("{speaker}-{name}"), content: Content::Samples(signal.into()), ..Default::default() };
    recording.set_label("speaker", &speaker.to_string());
    recording
}

/// Some speech at a `gain`.
pub fn utterance(speaker: u64, number: u64, gain: f32) -> Recording {
    let mut signal = speak(speaker, number, 7.0);
    signal.scale(gain);
    recording(speaker, &number.to_string(), signal)
}

#[derive(Clone)]
pub struct Case {
    pub request: Request,
    pub population: Vec<Recording>,
    /// That the engine hears.
    pub rate_hz: u32,
}

impl Case {
    /// Four people, each a caller and a suspect, and a population of others, all drawn by the `seed`.
    pub fn drawn(seed: u64, gain: f32) -> Self {
        let people = || 1_000 * seed + 100..1_000 * seed + 104;
        let request = Request {
            questioned: people().map(|speaker| utterance(speaker, 0, gain)).collect(),
            known: people().flat_map(|speaker| [1, 2].map(|number| utterance(speaker, number, gain))).collect(),
            disguise: DisguiseChoice::Given(None),
            suspect_disguise: DisguiseChoice::Given(None),
            ..Default::default()
        };
        let population = (0..2 * SPEAKERS).map(|index| utterance(1_000 * seed + index / 2, index % 2, 1.0)).collect();
        Case { request, population, rate_hz: 8_000 }
    }

    pub fn findings(&self) -> Findings {
        let home = tempfile::tempdir().unwrap();
        let context = &Context::under(home.path().into(), &());
        let system = &system(self.rate_hz);
        let population =
            Population::read("made up", self.population.clone(), &[], system, &Policy::default(), context).unwrap();
        compare(&self.request, &Method::standard(system, &population).unwrap(), Checks::STUDY, context).unwrap()
    }

    /// Each pair's names and its log10 ratio, in the order of the names. Made-up voices are now and then too unlike the
    /// population to be weighed, and those pairs are left out.
    pub fn ratios(&self) -> Vec<(String, f64)> {
        let findings = self.findings();
        let row = |pair: &unguise_report::Comparison| {
            let names =
                format!("{} {}", findings.questioned[pair.questioned].name, findings.suspects[pair.suspect].name);
            Some((names, pair.outcome.log10_lr()?.log10()))
        };
        let mut rows = Vec::from_iter(findings.comparisons.iter().filter_map(row));
        assert!(rows.len() >= 12, "{:?}", findings.comparisons);
        rows.sort_by(|a, b| a.0.cmp(&b.0));
        rows
    }
}
