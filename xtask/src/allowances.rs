//! Measures the allowances, on speakers that the system was not trained on.

use std::path::Path;

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use unguise::compare::{Method, Request, compare};
use unguise::speech::Condition;
use unguise::{Context, Digest, Population, Recording, System};
use unguise_audio::{Line, Signal};
use unguise_evidence::allowance::{Allowances, DayChange, Mismatch, NORMAL_POINTS};
use unguise_evidence::calibration::Calibration;
use unguise_evidence::validation::Validation;
use unguise_evidence::{Classes, Moments, Weighted};
use unguise_features::{Degradation, degrade};

use crate::corpora::{SESSION, first_of_each, first_session, label, speakers, such_that};

/// A typical case: a short noisy mobile call against a longer interview.
const TYPICAL: [Condition; 2] = [
    Condition { line: Some(Line::Gsm), snr_db: Some(27), speech_s: Some(8) },
    Condition { line: None, snr_db: None, speech_s: Some(13) },
];

pub fn validation(method: &Method, context: &Context) -> Result<Validation> {
    let validity = unguise::validate::validate(method, TYPICAL, context)?.map_err(|refusal| anyhow!("{refusal}"))?;
    Ok(validity.calibrated.validation)
}

/// For each speaker, two files of about `length_s` made from different recordings: a call and a known sample.
fn cases(recordings: &[Recording], length_s: f64, system: &System, folder: &Path) -> Result<Request> {
    let make = |speaker: &str, side: usize| {
        let own = such_that(recordings, |recording| label(recording, "speaker") == speaker);
        let mut signal = Signal { rate_hz: 16_000, samples: Vec::new() };
        for recording in own.iter().skip(side).step_by(2) {
            signal.samples.extend(&recording.load()?.signal.at_rate(16_000).samples);
        }
        signal.samples.truncate((length_s * 16_000.0) as usize);
        if side == 0 {
            let seed = Digest::of(&speaker).seed();
            let call =
                Degradation { line: Some(Line::Gsm), snr_db: Some(25.0), noise_slope_db: (seed % 6) as f32, seed };
            signal = degrade(signal, &call, system.detector());
        }
        let path = folder.join(format!("{speaker}-{side}.wav"));
        signal.write_wav(&mut std::fs::File::create(&path)?)?;
        Ok(Recording { labels: own[0].labels.clone(), ..Recording::file(&path) })
    };
    let side = |side: usize| {
        speakers(recordings).into_par_iter().map(|speaker| make(speaker, side)).collect::<Result<Vec<_>>>()
    };
    Ok(Request { questioned: side(0)?, known: side(1)?, ..Default::default() })
}

/// Cases from one corpus, weighed against a population from another. Adds each pair's atypicality, and the
/// population's own, to `atypicality`, and returns how far the scores rose.
fn shift(
    request: &Request,
    method: &Method,
    atypicality: &mut Classes<Vec<Weighted>>,
    context: &Context,
) -> Result<Classes<f64>> {
    let (findings, mut rises) = (compare(request, method, context)?, Classes::<Vec<f64>>::default());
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

pub fn measure(
    reference: &[Recording],
    held_out: &[Recording],
    emodb: &[Recording],
    system: &System,
    context: &Context,
) -> Result<Allowances> {
    let allowances = &Allowances::none();
    let open = |recordings: Vec<Recording>| Population::read("corpus", recordings, &[], system, context);
    let scores = |recordings| {
        anyhow::Ok(validation(&Method { system, population: &open(recordings)?, allowances }, context)?.scores)
    };
    let (across, one_day) = (scores(reference.to_vec())?, first_session(reference));
    let same_day = DayChange::between(&scores(one_day.clone())?, &across);
    let same_recording = DayChange::between(&scores(first_of_each(&one_day, SESSION, 1))?, &across);

    let unemotional = such_that(emodb, |recording| ["neutral", "boredom"].contains(&label(recording, "condition")));
    let (corpora, folder) = ([&one_day[..], held_out, &unemotional], tempfile::tempdir()?);
    // The calibration takes the mismatched pairs as its `same` class.
    let (mut shifts, mut atypicality) = (Vec::new(), Classes::default());
    for (sex, source) in ["m", "f"].into_iter().flat_map(|sex| [(sex, 0), (sex, 1)]) {
        let of_sex = |corpus: usize| such_that(corpora[corpus], |recording| label(recording, "sex") == sex);
        let population = open(of_sex(source))?;
        for other in (0..corpora.len()).filter(|&other| other != source) {
            let request = cases(&of_sex(other), 12.0, system, folder.path())?;
            shifts.push(shift(
                &request,
                &Method { system, population: &population, allowances },
                &mut atypicality,
                context,
            )?);
        }
    }
    Ok(Allowances {
        same_day,
        same_recording,
        mismatch: Mismatch { shifts, evidence: Calibration::fit(&atypicality, 0.0)? },
    })
}
