//! The phonetic picture: each side's F0, long-term formants and long-term spectrum, beside the population's.
//!
//! It describes the voices and weighs nothing. The engines hear the same features, so it is no further evidence.

mod caveats;

use std::collections::BTreeMap;

use unguise_corpus::recording::speaker_of;
use unguise_corpus::{Clip, Context, Result, long_term, speech_weighted};
use unguise_features::{LongTerm, SPECTRUM_BAND_HZ};
use unguise_report::{FEW_PAIRS, Measure, Measured, Phonetics, PopulationProfile, Profile, Spread};

use crate::describe::Described;
use crate::population::Person;
use crate::sides::Role;
use crate::{Method, Sides};
use caveats::{Needs, State};

/// The most speech that is measured of a side, and of each of at most so many speakers of the population.
const SIDE_S: f64 = 120.0;
pub const SPEAKER_S: f64 = 20.0;
const MAX_SPEAKERS: usize = 100;
/// Fewer speakers show no spread.
const MIN_SPEAKERS: usize = 10;

pub const MEASURES: [Measure; 6] = [Measure::F0, Measure::F0Range, Measure::F1, Measure::F2, Measure::F3, Measure::F4];

/// A voice's value of each of the [`MEASURES`].
pub fn values(voice: &LongTerm) -> [Option<f64>; MEASURES.len()] {
    let [f1, f2, f3, f4] = voice.formants_hz;
    [voice.f0_hz, voice.f0_range_semitones, f1, f2, f3, f4].map(|value| value.map(f64::from))
}

/// The generic population has no audio, so its speakers' measures are compiled in.
fn generic_voices() -> BTreeMap<String, LongTerm> {
    serde_json::from_str(include_str!("generic.json")).expect("the tests read it")
}

/// The normal voices of the population's speakers. They are ordered by content, so the first are a random sample.
fn population_voices(method: &Method, context: &Context) -> Result<Vec<LongTerm>> {
    let people = &method.population.people[..method.population.people.len().min(MAX_SPEAKERS)];
    if method.population.is_generic() {
        let mut stored = generic_voices();
        return Ok(people
            .iter()
            .filter_map(|one| stored.remove(&speaker_of(&one.takes[0].clips[0].recording)))
            .collect());
    }
    let measure = |person: &Person| {
        long_term(person.takes.iter().flat_map(|take| &take.clips), SPEAKER_S, &method.system.detector, context)
    };
    Ok(context.map("measuring voices", people, measure)?.into_iter().flatten().collect())
}

fn spread(values: impl Iterator<Item = f64>) -> Option<Spread> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    let quantile = |share: f64| {
        let above = (share * values.len() as f64).round() as usize;
        (values[above - 1] + values[above]) / 2.0
    };
    (values.len() >= MIN_SPEAKERS).then(|| Spread { low: quantile(0.1), median: quantile(0.5), high: quantile(0.9) })
}

/// The bands of a spectrum that some clips reach.
fn bands<'a>(clips: impl Iterator<Item = &'a Clip> + Clone) -> usize {
    (speech_weighted(clips, |survey| survey.bandwidth_hz) / SPECTRUM_BAND_HZ).round() as usize
}

fn population_profile(voices: &[LongTerm], method: &Method) -> Option<PopulationProfile> {
    let clips = method.population.people.iter().flat_map(|person| &person.takes).flat_map(|take| &take.clips);
    let mean_s = voices.iter().map(|voice| voice.speech_s).sum::<f64>() / voices.len() as f64;
    let state = State::of(clips.clone(), mean_s);
    let band = |band: usize| spread(voices.iter().filter_map(|voice| Some(f64::from(*voice.spectrum_db.get(band)?))));
    (voices.len() >= MIN_SPEAKERS).then(|| PopulationProfile {
        speakers: voices.len(),
        measures: (0..MEASURES.len()).map(|k| spread(voices.iter().filter_map(|voice| values(voice)[k]))).collect(),
        spectrum_db: (0..bands(clips)).map_while(band).collect(),
        caveats: MEASURES.map(|measure| state.caveats(&Needs::of(measure))).into(),
        spectrum_caveats: state.caveats(&Needs::SPECTRUM),
    })
}

fn profile(described: &Described, voice: &LongTerm, population: &[LongTerm]) -> Profile {
    let side = &described.side;
    let state = State::of(side.used_clips(), voice.speech_s).in_voices(&described.voices);
    let measured = |(k, measure): (usize, Measure)| {
        let value = values(voice)[k];
        let others = Vec::from_iter(population.iter().filter_map(|other| values(other)[k]));
        let share_below =
            |value: f64| others.iter().filter(|&&other| other < value).count() as f64 / others.len() as f64;
        Measured {
            measure,
            value,
            share_below: value.filter(|_| others.len() >= MIN_SPEAKERS).map(share_below),
            caveats: state.caveats(&Needs::of(measure)),
        }
    };
    Profile {
        known: side.role == Role::Known,
        name: side.name.clone(),
        speech_s: voice.speech_s,
        measures: MEASURES.into_iter().enumerate().map(measured).collect(),
        spectrum_db: voice.spectrum_db.iter().take(bands(side.used_clips())).map(|&level| level.into()).collect(),
        spectrum_caveats: state.caveats(&Needs::SPECTRUM),
    }
}

/// Of the sides that were admitted. A batch has none, since its report states no pair in full.
pub(crate) fn phonetics(
    sides: &Sides<Vec<Described>>,
    method: &Method,
    context: &Context,
) -> Result<Option<Phonetics>> {
    if sides.questioned.len() * sides.known.len() > FEW_PAIRS {
        return Ok(None);
    }
    let admitted = Vec::from_iter(sides.iter().flatten().filter(|one| one.side.refusal.is_none()));
    let measure = |one: &&Described| long_term(one.side.used_clips(), SIDE_S, &method.system.detector, context);
    let voices = context.map("measuring voices", &admitted, measure)?;
    if voices.iter().all(Option::is_none) {
        return Ok(None);
    }
    let population = population_voices(method, context)?;
    let profile = |(one, voice): (&&Described, &Option<LongTerm>)| Some(profile(one, voice.as_ref()?, &population));
    Ok(Some(Phonetics {
        sides: admitted.iter().zip(&voices).filter_map(profile).collect(),
        population: population_profile(&population, method),
        band_hz: SPECTRUM_BAND_HZ,
    }))
}
