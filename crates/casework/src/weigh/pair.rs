//! One pair's evidence.
//!
//! A pair is weighed once for each pair of voices v that it may be in, with the population in those voices. The ratio
//! is Σ P(v | the recordings) · LR_v, within the bounds of that mixture. Voices that cannot be weighed count as 1.

use unguise_evidence::validation::{Estimate, Observation, Observed, Validated};
use unguise_evidence::{LogLr, VerbalScale};
use unguise_report::{Hypothesis, Outcome, Refusal, phrase};

use crate::Sides;
use crate::calibrate::Calibrations;
use crate::describe::Described;
use crate::reference::{CellId, Mixture, Reference, Supposition, suppositions};

/// A pair under one supposition.
#[derive(Clone, Copy)]
struct Weighed {
    estimate: Estimate,
    observation: Observation,
    /// The index of its cell.
    calibration: usize,
    /// The shifts that undid the voices, in half semitones.
    restoration: Sides<i8>,
}

pub struct Weighing<'a> {
    pub sides: &'a Sides<Vec<Described>>,
    pub reference: &'a Reference<'a>,
    pub calibrations: &'a Calibrations,
    pub scale: &'a VerbalScale,
}

fn hypothesis(supposition: &Supposition, weighed: &Option<Weighed>) -> Hypothesis {
    let semitones = weighed.map_or(Sides::default(), |weighed| {
        weighed.restoration.map(|&shift| (shift != 0).then(|| f64::from(shift) / 2.0))
    });
    Hypothesis {
        disguise: supposition.voices.questioned.name().into(),
        suspect_disguise: supposition.voices.known.name().into(),
        probability: supposition.probability,
        log10_lr: weighed.map(|weighed| weighed.estimate.evidence.log10_lr),
        calibration: weighed.map(|weighed| weighed.calibration),
        score: weighed.map(|weighed| weighed.observation.score),
        restored_semitones: semitones.questioned,
        suspect_restored_semitones: semitones.known,
    }
}

impl Weighing<'_> {
    pub fn described(&self, pair: Sides<usize>) -> Sides<&Described> {
        Sides::from_fn(|role| &self.sides[role][pair[role]])
    }

    /// A pair as it was observed in the cell with this `index`.
    pub fn observed(&self, pair: Sides<usize>, index: usize) -> &Observed {
        &self.calibrations.cells[index].observations.case[self.reference.cells[index].place(pair)]
    }

    /// `None` if the pair is too unlike the population there.
    fn in_cell(&self, pair: Sides<usize>, cell: CellId) -> Option<Weighed> {
        let index = self.reference.find(cell);
        let calibration = &self.calibrations.cells[index];
        let observed = self.observed(pair, index);
        let is_typical = observed.whole.atypicality <= self.reference.method.policy.max_atypicality;
        let estimate = calibration.validated.weigh(observed).ok().filter(|_| is_typical)?;
        Some(Weighed {
            estimate,
            observation: observed.whole,
            calibration: index,
            restoration: calibration.observations.restorations[self.reference.cells[index].place(pair)],
        })
    }

    /// Most probable first, and what each gives.
    fn suppose(&self, pair: Sides<usize>) -> (Vec<Supposition>, Vec<Option<Weighed>>) {
        let suppositions = suppositions(self.described(pair), &self.reference.method.policy);
        let weighed = suppositions.iter().map(|one| self.in_cell(pair, one.cell?)).collect();
        (suppositions, weighed)
    }

    /// The index of the mixture that some `suppositions` make, if they make one.
    fn mixture(&self, suppositions: &[Supposition]) -> Option<usize> {
        self.reference.mixtures.binary_search(&Mixture::of(suppositions, &self.reference.method.policy)?).ok()
    }

    /// The pair's ratio under each of some `alternatives` to its calibrations.
    pub fn alternatives(
        &self,
        pair: Sides<usize>,
        alternatives: impl Fn(&Validated, Observation) -> Vec<LogLr>,
    ) -> Vec<LogLr> {
        let (suppositions, weighed) = self.suppose(pair);
        let of_one = |weighed: Weighed| {
            alternatives(&self.calibrations.cells[weighed.calibration].validated, weighed.observation)
        };
        let ratios = Vec::from_iter(weighed.into_iter().map(|weighed| weighed.map(of_one)));
        let bounds = self.mixture(&suppositions).map(|index| self.calibrations.mixtures[index].limits.bounds);
        let mix = |index: usize| {
            let part = |(one, ratios): (&Supposition, &Option<Vec<LogLr>>)| {
                (one.probability, ratios.as_ref().map_or(LogLr::NEUTRAL, |all| all[index]))
            };
            let mixed = LogLr::mixture(suppositions.iter().zip(&ratios).map(part));
            bounds.map_or(mixed, |bounds| bounds.apply(mixed))
        };
        (0..ratios.iter().flatten().map(Vec::len).min().unwrap_or(0)).map(mix).collect()
    }

    /// Why a pair could not be weighed, by its `likeliest` supposition.
    fn refusal(&self, pair: Sides<usize>, likeliest: &Supposition) -> Refusal {
        let population = self.reference.method.population;
        if let Some((role, voice)) = likeliest.voices.roles().find(|(_, voice)| !population.can_voice(voice.disguise)) {
            let reason =
                phrase!("refusal-disguised", side = role.name(), voice = phrase!("voice", voice = voice.name()));
            return Refusal::new(reason, phrase!("remedy-population-disguise"));
        }
        if let Some((role, _)) =
            self.described(pair).roles().find(|(_, side)| side.settings.iter().all(Option::is_none))
        {
            return Refusal::new(phrase!("refusal-room", side = role.name()), phrase!("remedy-population-room"));
        }
        Refusal::new(phrase!("refusal-atypical"), phrase!("remedy-population-alike"))
    }

    pub fn outcome(&self, pair: Sides<usize>) -> Outcome {
        let (suppositions, weighed) = self.suppose(pair);
        let part = |(one, weighed): (&Supposition, &Option<Weighed>)| {
            (one.probability, weighed.map(|weighed| weighed.estimate))
        };
        let parts = Vec::from_iter(suppositions.iter().zip(&weighed).map(part));
        let share: f64 = parts.iter().filter(|part| part.1.is_some()).map(|part| part.0).sum();
        let is_enough = share >= self.reference.method.policy.min_weighed_probability;
        let Some((mixed, first)) = Estimate::mixture(&parts).zip(weighed.iter().flatten().next()).filter(|_| is_enough)
        else {
            return Outcome::Refused { refusal: self.refusal(pair, &suppositions[0]) };
        };
        let Calibrations { cells, mixtures } = self.calibrations;
        let (evidence, calibration) = match self.mixture(&suppositions) {
            Some(index) => {
                (mixed.within(&mixtures[index].limits).finish(mixtures[index].limits.bounds), cells.len() + index)
            }
            None => (mixed.finish(cells[first.calibration].facts.validation.performance.bounds), first.calibration),
        };
        let hypotheses = suppositions.iter().zip(&weighed).map(|(one, weighed)| hypothesis(one, weighed)).collect();
        Outcome::Weighed { verbal: self.scale.describe(evidence.log10_lr), evidence, calibration, hypotheses }
    }
}
