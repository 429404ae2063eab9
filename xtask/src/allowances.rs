//! Measures the allowances, on speakers that the system was not trained on.

use std::path::Path;

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use unguise_audio::Line;
use unguise_casework::validate::{Scenario, Simulated, validate};
use unguise_casework::{Checks, DisguiseChoice, Method, Policy, Population, Request, Sides, compare};
use unguise_corpus::{Context, Digest, Recording};
use unguise_evidence::allowance::{Allowances, Change, Mismatch, NORMAL_POINTS};
use unguise_evidence::calibration::Calibration;
use unguise_evidence::validation::{Evidence, Validation};
use unguise_evidence::{Classes, Moments, Weighted};
use unguise_features::{Degradation, Disguise, degrade};
use unguise_systems::System;
use unguise_systems::screening::Screener;

use crate::corpora::{
    RAISED, SESSION, UNEMOTIONAL, first_of_each, first_session, join, label, read, speakers, such_that, weigh,
};

/// In a typical case: a short noisy mobile call in a `voice`, against a longer interview.
pub fn validation(method: &Method, voice: Option<Disguise>, context: &Context) -> Result<Validation> {
    let call =
        Simulated { disguise: voice, line: Some(Line::Gsm), snr_db: Some(27), speech_s: Some(8), ..Default::default() };
    let sides = Sides { questioned: call, known: Simulated { speech_s: Some(13), ..Default::default() } };
    let validity =
        validate(method, &Scenario { sides, same_day: false }, context)?.map_err(|refusal| anyhow!("{refusal}"))?;
    Ok(validity.calibrated.validation)
}

/// Seconds in each file of a made-up case.
const LENGTH_S: usize = 12;

/// Joins some of one speaker's recordings into a file at `path`: a call, in a `voice`, if it has a seed.
fn exhibit<'a>(
    own: impl Iterator<Item = &'a Recording> + Clone,
    call: Option<(u64, Option<Disguise>)>,
    system: &System,
    path: &Path,
    context: &Context,
) -> Result<Recording> {
    let labels = own.clone().next().map(|first| first.labels.clone()).unwrap_or_default();
    let mut signal = join(own, context)?;
    signal.samples.truncate(LENGTH_S * 16_000);
    if let Some((seed, voice)) = call {
        let line = Degradation { line: Some(Line::Gsm), snr_db: Some(25.0), noise_slope_db: (seed % 6) as f32, seed };
        signal = degrade(
            voice.map(|voice| voice.draw(false, seed).apply(&signal, seed)).unwrap_or(signal),
            &line,
            &system.detector,
        );
    }
    std::fs::write(path, signal.to_wav())?;
    Ok(Recording { labels, ..Recording::file(path) })
}

/// For each speaker, a call and a known sample made from different recordings, all taken to be undisguised.
fn cases(recordings: &[Recording], system: &System, folder: &Path, context: &Context) -> Result<Request> {
    let make = |speaker: &str, side: usize| {
        let own = recordings.iter().filter(|recording| label(recording, "speaker") == speaker).skip(side).step_by(2);
        exhibit(
            own,
            (side == 0).then(|| (Digest::of(&speaker).seed(), None)),
            system,
            &folder.join(format!("{speaker}-{side}.wav")),
            context,
        )
    };
    let side = |side: usize| {
        speakers(recordings).into_par_iter().map(|speaker| make(speaker, side)).collect::<Result<Vec<_>>>()
    };
    Ok(Request {
        questioned: side(0)?,
        known: side(1)?,
        disguise: DisguiseChoice::Given(None),
        suspect_disguise: DisguiseChoice::Given(None),
        ..Default::default()
    })
}

/// Which of an actor's recordings serve as the known sample, and which have the voice raised for them.
#[derive(Clone, Copy)]
struct Calm {
    known: fn(&Recording) -> bool,
    altered: fn(&Recording) -> bool,
}

fn is_neutral(recording: &Recording) -> bool {
    label(recording, "condition") == "neutral"
}

/// The corpora of actors.
const ACTED: [(&str, Calm); 2] = [
    ("emodb", Calm { known: is_neutral, altered: |one| label(one, "condition") == "boredom" }),
    (
        "crema",
        Calm {
            known: |one| is_neutral(one) && label(one, "phrase") == "a",
            altered: |one| is_neutral(one) && label(one, "phrase") == "b",
        },
    ),
];

/// Each actor's known sample, and a call in each of the [`RAISED`] emotions, actor by actor.
struct Raised {
    real: Request,
    /// The calm voice, raised by simulation.
    simulated: Request,
}

impl Raised {
    fn make(actors: &[Recording], calm: Calm, system: &System, folder: &Path, context: &Context) -> Result<Self> {
        let mut real = Request {
            disguise: DisguiseChoice::Given(Some(Disguise::High)),
            suspect_disguise: DisguiseChoice::Given(None),
            ..Default::default()
        };
        let mut simulated = Vec::new();
        for speaker in speakers(actors) {
            let make = |keep: &dyn Fn(&Recording) -> bool, call, name: &str| {
                // Last first, so that a call does not begin with the known sample's sentences.
                let own = actors.iter().rev().filter(|one| label(one, "speaker") == speaker && keep(one));
                exhibit(own, call, system, &folder.join(format!("{speaker}-{name}.wav")), context)
            };
            real.known.push(make(&calm.known, None, "known")?);
            for emotion in RAISED {
                let seed = Digest::of(&(speaker, emotion)).seed();
                real.questioned.push(make(&|one| label(one, "condition") == emotion, Some((seed, None)), emotion)?);
                simulated.push(make(&calm.altered, Some((seed, Some(Disguise::High))), &format!("as-{emotion}"))?);
            }
        }
        Ok(Raised { simulated: Request { questioned: simulated, ..real.clone() }, real })
    }

    /// How much further same-speaker scores fall in one real `emotion` than when the voice is raised by simulation.
    fn change(&self, emotion: &str, method: &Method, context: &Context) -> Result<Change> {
        let moments = |request: &Request| {
            let evidence = weigh(request, method, context)?;
            anyhow::Ok(evidence.map(|all| Moments::of(all.iter().flatten().map(|evidence| evidence.score.0))))
        };
        let calls = such_that(&self.real.questioned, |one| label(one, "condition") == emotion);
        let simulated = moments(&self.simulated)?;
        let change = Change::between(&simulated, &moments(&Request { questioned: calls, ..self.real.clone() })?);
        // One room and ten sentences keep the actors' scores closer together than those that the spread is applied to.
        let usual = validation(method, Some(Disguise::High), context)?.scores.same.deviation;
        Ok(Change { spread: change.spread * simulated.same.deviation / usual, ..change })
    }

    /// The actors of whom some really raised call gets a ratio of 1/10 or less.
    fn excluded(&self, method: &Method, context: &Context) -> Result<usize> {
        let own = weigh(&self.real, method, context)?.same;
        let is_excluded =
            |calls: &&[Option<Evidence>]| calls.iter().flatten().any(|call| call.log10_lr.log10() <= -1.0);
        Ok(own.chunks(RAISED.len()).filter(is_excluded).count())
    }
}

/// Cases from one corpus, weighed against a population from another. Adds each pair's atypicality, and the
/// population's own, to `atypicality`, and returns how far the scores rose.
fn shift(
    request: &Request,
    method: &Method,
    atypicality: &mut Classes<Vec<Weighted>>,
    context: &Context,
) -> Result<Classes<f64>> {
    let (findings, mut rises) = (compare(request, method, Checks::CASEWORK, context)?, Classes::<Vec<f64>>::default());
    let weight = 1.0 / findings.comparisons.len() as f64;
    for pair in &findings.comparisons {
        let Some((evidence, calibration)) = pair.weighed() else { continue };
        let (own, same) = (&findings.calibrations[calibration].validation, pair.questioned == pair.suspect);
        let expected = if same { own.scores.same } else { own.scores.different };
        rises.of_mut(same).push((evidence.score.0 - expected.mean) / own.scores.different.deviation);
        atypicality.same.push(Weighted { value: evidence.atypicality, weight });
        atypicality.different.extend(
            NORMAL_POINTS
                .map(|point| Weighted { value: own.atypicality.mean + point * own.atypicality.deviation, weight }),
        );
    }
    Ok(rises.map(|rises| Moments::of(rises.iter().copied()).mean))
}

/// The method of the screener's own system, with nothing allowed for.
fn bare<'a>(population: &'a Population, screener: &'a Screener) -> Method<'a> {
    Method::with(&screener.system, population, Allowances::none(), screener.clone())
}

/// Prints that change in each corpus of actors and each emotion, and gives the one that loses most. With that allowed
/// for, it also prints how many actors are still taken for someone else, from which the chance of an unknown change follows.
pub fn real_voices(data: &Path, held_out: &[Recording], screener: &Screener, context: &Context) -> Result<Change> {
    let population = Population::read("corpus", held_out.to_vec(), &[], &screener.system, &Policy::default(), context)?;
    let folder = tempfile::tempdir()?;
    let mut corpora = Vec::new();
    let mut worst = Change { loss: f64::MIN, spread: 0.0 };
    for (corpus, calm) in ACTED {
        let raised = Raised::make(&read(data, corpus, context)?, calm, &screener.system, folder.path(), context)?;
        for emotion in RAISED {
            let change = raised.change(emotion, &bare(&population, screener), context)?;
            println!("{corpus}, {emotion}: loss {:.3}, spread {:.3}", change.loss, change.spread);
            worst = if change.loss > worst.loss { change } else { worst };
        }
        corpora.push((corpus, raised));
    }
    let allowances = Allowances { real_voice: worst, ..Allowances::none() };
    let policy = Policy { unknown_change_prior: 0.0, ..Default::default() };
    let method = Method::with(&screener.system, &population, allowances, screener.clone()).under(policy);
    for (corpus, raised) in corpora {
        let actors = raised.real.known.len();
        println!(
            "{corpus}: {} of {actors} actors get 1/10 or less in some raised call",
            raised.excluded(&method, context)?
        );
    }
    Ok(worst)
}

pub fn measure(
    data: &Path,
    reference: &[Recording],
    held_out: &[Recording],
    emodb: &[Recording],
    screener: &Screener,
    context: &Context,
) -> Result<Allowances> {
    let system = &screener.system;
    let open =
        |recordings: Vec<Recording>| Population::read("corpus", recordings, &[], system, &Policy::default(), context);
    let scores = |recordings| anyhow::Ok(validation(&bare(&open(recordings)?, screener), None, context)?.scores);
    let (across, one_day) = (scores(reference.to_vec())?, first_session(reference));
    let same_day = Change::between(&scores(one_day.clone())?, &across);
    let same_recording = Change::between(&scores(first_of_each(&one_day, SESSION, 1))?, &across);

    let unemotional = such_that(emodb, |recording| UNEMOTIONAL.contains(&label(recording, "condition")));
    let (corpora, folder) = ([&one_day[..], held_out, &unemotional], tempfile::tempdir()?);
    // The calibration takes the mismatched pairs as its `same` class.
    let (mut shifts, mut atypicality) = (Vec::new(), Classes::default());
    for (sex, source) in ["m", "f"].into_iter().flat_map(|sex| [(sex, 0), (sex, 1)]) {
        let of_sex = |corpus: usize| such_that(corpora[corpus], |recording| label(recording, "sex") == sex);
        let population = open(of_sex(source))?;
        for other in (0..corpora.len()).filter(|&other| other != source) {
            let request = cases(&of_sex(other), system, folder.path(), context)?;
            shifts.push(shift(&request, &bare(&population, screener), &mut atypicality, context)?);
        }
    }
    let real_voice = real_voices(data, held_out, screener, context)?;
    Ok(Allowances {
        same_day,
        same_recording,
        real_voice,
        mismatch: Mismatch { shifts, evidence: Calibration::fit(&atypicality, 0.0)? },
    })
}
