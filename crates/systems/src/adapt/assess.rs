//! Measures a network before and after adaptation, on the speakers that were held out.
//!
//! Each one's normal speech, as recorded, is compared with noisy mobile calls by the speakers of the same sex. A score
//! is a cosine, with each side centred on its own mean.

use serde::{Deserialize, Serialize};
use unguise_audio::Line;
use unguise_corpus::{Context, Digest, Result};
use unguise_engines::Network;
use unguise_engines::backend::{centred, mean, unit};
use unguise_evidence::allowance::Change;
use unguise_evidence::metrics::Metrics;
use unguise_evidence::{Classes, Moments, Weighted};
use unguise_features::{Degradation, Disguise, degrade};

use super::examples::frames;
use super::material::{Material, Speaker};
use crate::Recipe;

const SIMULATED: [Disguise; 3] = [Disguise::High, Disguise::Low, Disguise::Whisper];
/// Of one speaker's changed voices.
const MAX_REAL_CALLS: usize = 10;
const SNR_DB: f32 = 25.0;
/// The minimum Cllr of a few dozen speakers moves this much by chance.
const CHANCE_CLLR: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CallVoice {
    Normal,
    Simulated,
    /// Changed by the speakers themselves.
    Real,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    pub eer: f64,
    pub min_cllr: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    pub voice: CallVoice,
    pub speakers: usize,
    pub before: Figures,
    pub after: Figures,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    pub held_out_speakers: usize,
    pub measured: Vec<Measured>,
    /// How much further the adapted network's scores fall in a really changed voice than in a simulated one.
    pub real_voice: Option<Change>,
}

/// By the original network, then by the adapted one.
type Embeddings = [Vec<f32>; 2];

/// One speaker's speech, embedded.
struct Embedded<'a> {
    speaker: &'a Speaker,
    known: Embeddings,
    calls: Vec<(CallVoice, Embeddings)>,
}

fn embed<'a>(
    speaker: &'a Speaker,
    material: &Material,
    recipe: &Recipe,
    networks: [&dyn Network; 2],
) -> Result<Embedded<'a>> {
    let both = |signal| {
        let frames = frames(signal, recipe);
        Result::Ok([unit(networks[0].run(&frames)?), unit(networks[1].run(&frames)?)])
    };
    let call = |voice, piece: usize, disguise: Option<Disguise>| {
        let seed = Digest::of(&(piece, disguise)).seed();
        let signal = material.signal(&[piece])?;
        let signal = disguise.map(|disguise| disguise.draw(false, seed).apply(&signal, seed)).unwrap_or(signal);
        let line = Degradation { line: Some(Line::Gsm), snr_db: Some(SNR_DB), noise_slope_db: 3.0, seed };
        Result::Ok((voice, both(degrade(signal, &line, &recipe.detector))?))
    };
    // The last pieces are of another session than the first, if there is one.
    let later = speaker.normal[speaker.enrolled().len()..].iter().rev().take(2);
    let normal = later.clone().map(|&piece| call(CallVoice::Normal, piece, None));
    let simulated =
        later.cycle().zip(SIMULATED).map(|(&piece, disguise)| call(CallVoice::Simulated, piece, Some(disguise)));
    let spread = speaker.changed.iter().step_by(speaker.changed.len().div_ceil(MAX_REAL_CALLS).max(1));
    let real = spread.map(|&piece| call(CallVoice::Real, piece, None));
    let calls = normal.chain(simulated).chain(real).collect::<Result<_>>()?;
    Ok(Embedded { speaker, known: both(material.signal(speaker.enrolled())?)?, calls })
}

/// The scores that one `network` gives the calls in a `voice`.
fn scores(speakers: &[&Embedded], voice: CallVoice, network: usize) -> Classes<Vec<Weighted>> {
    let calls_of = |&one: &&Embedded| -> Vec<Vec<f32>> {
        one.calls.iter().filter(|call| call.0 == voice).map(|call| call.1[network].clone()).collect()
    };
    let known_centre = mean(speakers.iter().map(|one| &one.known[network]));
    let call_centre = mean(speakers.iter().flat_map(calls_of));
    let known = Vec::from_iter(speakers.iter().map(|one| centred(&one.known[network], &known_centre)));
    let is_alone = |one: &Embedded| speakers.iter().filter(|other| other.speaker.sex == one.speaker.sex).count() == 1;
    let mut scores = Classes::<Vec<Weighted>>::default();
    for (index, caller) in speakers.iter().enumerate() {
        for call in calls_of(caller) {
            let call = centred(&call, &call_centre);
            for (other, suspect) in speakers.iter().enumerate() {
                if suspect.speaker.sex == caller.speaker.sex || is_alone(caller) {
                    let terms = known[other].iter().zip(&call);
                    scores.of_mut(index == other).push(f64::from(terms.map(|(a, b)| a * b).sum::<f32>()).into());
                }
            }
        }
    }
    scores
}

fn measure(speakers: &[&Embedded], voice: CallVoice) -> Option<Measured> {
    let figures = |network| {
        let Metrics { eer, min_cllr, .. } = Metrics::of(scores(speakers, voice, network)).ok()?;
        Some(Figures { eer, min_cllr })
    };
    Some(Measured { voice, speakers: speakers.len(), before: figures(0)?, after: figures(1)? })
}

impl Assessment {
    /// The `networks` are the original and the adapted one.
    pub(super) fn of(
        material: &Material,
        recipe: &Recipe,
        networks: [&dyn Network; 2],
        context: &Context,
    ) -> Result<Self> {
        let held_out = Vec::from_iter(&material.held_out);
        let embedded = context.map("measuring", &held_out, |speaker| embed(speaker, material, recipe, networks))?;
        let all = Vec::from_iter(&embedded);
        let actors = Vec::from_iter(embedded.iter().filter(|one| !one.speaker.changed.is_empty()));
        let moments = |voice| scores(&actors, voice, 1).map(|scores| Moments::of(scores.iter().copied()));
        let real_voice =
            (actors.len() > 2).then(|| Change::between(&moments(CallVoice::Simulated), &moments(CallVoice::Real)));
        let trials = [(&all, CallVoice::Normal), (&all, CallVoice::Simulated), (&actors, CallVoice::Real)];
        Ok(Assessment {
            held_out_speakers: all.len(),
            measured: trials.into_iter().filter_map(|(speakers, voice)| measure(speakers, voice)).collect(),
            real_voice: real_voice.filter(|change| (change.loss + change.spread).is_finite()),
        })
    }

    /// Whether it lost more than it gained over all the voices, or more than chance would in any one.
    pub fn got_worse(&self) -> bool {
        let losses = self.measured.iter().map(|one| one.after.min_cllr - one.before.min_cllr);
        losses.clone().sum::<f64>() > 0.0 || losses.into_iter().any(|loss| loss > CHANCE_CLLR)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gain_in_one_voice_does_not_excuse_a_loss_in_another() {
        let got_worse = |changes: [f64; 2]| {
            let figures = |min_cllr| Figures { eer: 0.1, min_cllr };
            let measured = |change| Measured {
                voice: CallVoice::Normal,
                speakers: 9,
                before: figures(0.5),
                after: figures(0.5 + change),
            };
            Assessment { held_out_speakers: 9, measured: changes.map(measured).into(), real_voice: None }.got_worse()
        };
        assert_eq!([[0.0, 0.0], [0.01, -0.2], [0.01, 0.0], [0.05, -0.2]].map(got_worse), [false, false, true, true]);
    }
}
