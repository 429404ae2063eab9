//! One set of trials, calibrated and validated.

use serde::{Deserialize, Serialize};

use super::estimate::{Estimate, Evidence};
use super::guarded::{Grid, Guarded, Masses, NO_MASS, deposit};
use super::performance::{Judged, Limits, Performance};
use super::trials::{FOLDS, Observation, Variant, Variants, fold, fold_pair, fold_pairs};
use crate::allowance::{MISMATCH_CHANCES, Mismatch};
use crate::calibration::{Calibration, Curve};
use crate::curves::Histogram;
use crate::metrics::Metrics;
use crate::{Classes, Error, LogLr, Moments, Result, Score, Weighted};

/// What the validation of one calibration showed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Validation {
    pub trials: Classes<usize>,
    /// Speakers with same-speaker trials, and pairs with different-speaker trials: the counts that the bounds use.
    pub units: Classes<usize>,
    #[serde(flatten)]
    pub performance: Performance,
    pub calibration: Calibration,
    pub scores: Classes<Moments>,
    pub atypicality: Moments,
    pub histogram: Histogram,
}

/// What is assumed before a case is looked at.
#[derive(Clone, Copy, Debug)]
pub struct Priors {
    /// The chance that the population does not fit.
    pub mismatch: f64,
    /// The chance that the voice changed in a way that no trial stands for, so that the evidence says nothing.
    pub unknown_change: f64,
    /// The share of one speaker that the calibration's regularisation is worth.
    pub regularisation: f64,
    /// The scores are natural-log ratios already, which are validated and bounded but not calibrated again.
    pub as_given: bool,
}

impl Priors {
    /// A bounded ratio with the chance of an unknown change mixed in.
    fn hedge(&self, log_lr: LogLr) -> LogLr {
        let mixed = || LogLr((1.0 + (1.0 - self.unknown_change) * (10f64.powf(log_lr.0) - 1.0)).log10());
        if self.unknown_change > 0.0 { mixed() } else { log_lr }
    }
}

/// A pair of the case, observed with the whole population as the cohort, and without each fold of it.
#[derive(Clone, Copy, Debug)]
pub struct Observed {
    pub whole: Observation,
    pub without_fold: [Observation; FOLDS],
}

/// The calibrations of one set of trials.
struct Fitted {
    whole: Guarded,
    /// Without each of the [`fold_pairs`].
    held_out: Vec<Guarded>,
    /// On every other speaker, and on the rest.
    halves: Vec<Guarded>,
    /// Of the scores as they were observed, before any allowance.
    moments: Classes<Moments>,
    mismatch: Mismatch,
    priors: Priors,
}

impl Fitted {
    fn apply(&self, calibration: &Guarded, Observation { score, atypicality }: Observation) -> LogLr {
        calibration.apply(score, self.mismatch.level(self.priors.mismatch, atypicality))
    }

    /// By the calibration that lacks the trial's speakers.
    fn of_trial(&self, variant: &Variant, observation: Observation) -> LogLr {
        let observation = Observation { score: variant.score(observation.score, &self.moments), ..observation };
        self.apply(&self.held_out[fold_pair(variant.trial.speakers)], observation)
    }
}

pub struct Validated {
    pub validation: Validation,
    limits: Limits,
    fitted: Fitted,
    /// The scores on the grid that was fitted to.
    nodes: Classes<Vec<Weighted>>,
}

impl Validated {
    /// There is one of the `observations` for each trial.
    pub fn new(variants: &Variants, observations: &[Observation], mismatch: &Mismatch, priors: Priors) -> Result<Self> {
        let observed = variants.collect(|variant| observations[variant.index].score.0);
        observed.check()?;
        if !observations.iter().all(|one| (one.score.0 + one.atypicality).is_finite()) {
            return Err(Error::NotANumber);
        }
        let moments = observed.map(|scores| Moments::of(scores.iter().copied()));
        let score = |variant: &Variant| variant.score(observations[variant.index].score, &moments);
        let scores = variants.collect(|variant| score(variant).0);
        let grid = Grid::new(&scores, mismatch, moments.different.deviation);
        let places = Vec::from_iter(variants.all.iter().map(|variant| grid.place(score(variant))));
        let masses = |keeps: &dyn Fn(usize) -> bool| -> Masses {
            let mut masses = NO_MASS;
            for (variant, &place) in
                variants.all.iter().zip(&places).filter(|(one, _)| one.trial.speakers.into_iter().all(keeps))
            {
                deposit(masses.of_mut(variant.trial.same()), place, variant.weight);
            }
            masses
        };
        let fit = |keeps: &dyn Fn(usize) -> bool| {
            if priors.as_given { Ok(Guarded::identity()) } else { grid.fit(&masses(keeps), priors.regularisation) }
        };
        let held_out = fold_pairs().into_iter().map(|folds| fit(&|speaker| !folds.contains(&fold(speaker))));
        let fitted = Fitted {
            whole: fit(&|_| true)?,
            held_out: held_out.collect::<Result<_>>()?,
            halves: (0..2).filter_map(|half| fit(&|speaker| speaker % 2 == half).ok()).collect(),
            moments,
            mismatch: mismatch.clone(),
            priors,
        };
        let judge = |one: &Variant| Judged {
            trial: one.trial,
            weight: one.weight,
            ratio: fitted.of_trial(one, observations[one.index]),
        };
        let (mut performance, limits) =
            Performance::of(variants.all.iter().map(judge).collect(), |ratio| priors.hedge(ratio))?;
        let Metrics { eer, min_cllr, .. } = Metrics::of(scores.clone())?;
        performance.metrics = Metrics { eer, min_cllr, ..performance.metrics };
        let validation = Validation {
            trials: variants.trials,
            units: scores.weights().map(|weight| weight.round() as usize),
            performance,
            calibration: fitted.whole.plain,
            scores: scores.map(|scores| Moments::of(scores.iter().copied())),
            atypicality: Moments::of(observations.iter().map(|one| one.atypicality)),
            histogram: Histogram::of(&scores),
        };
        Ok(Validated { validation, limits, fitted, nodes: grid.nodes(&masses(&|_| true)) })
    }

    fn finish(&self, ratio: LogLr) -> LogLr {
        self.fitted.priors.hedge(self.limits.bounds.apply(ratio))
    }

    pub fn priors(&self) -> Priors {
        self.fitted.priors
    }

    /// A score on the scale of ratios, with no bound and no doubt of the population: by the calibration on all the
    /// speakers, or by the one `without` the folds of two.
    pub fn plain(&self, score: Score, without: Option<[usize; 2]>) -> LogLr {
        without.map_or(&self.fitted.whole, |speakers| &self.fitted.held_out[fold_pair(speakers)]).plain.apply(score)
    }

    /// The ratio that a trial of any voice would be given here.
    pub fn of_trial(&self, variant: &Variant, observation: Observation) -> LogLr {
        self.finish(self.fitted.of_trial(variant, observation))
    }

    /// The ratio of one of its own trials as the validation counts it, within bounds that its speakers had no part in.
    pub fn held_out(&self, variant: &Variant, observation: Observation) -> LogLr {
        let bounds = self.limits.without(variant.trial.speakers);
        self.fitted.priors.hedge(bounds.apply(self.fitted.of_trial(variant, observation)))
    }

    /// The reported ratio with the calibration fitted on each half of the speakers.
    pub fn by_halves(&self, observation: Observation) -> Vec<LogLr> {
        self.fitted.halves.iter().map(|half| self.finish(self.fitted.apply(half, observation))).collect()
    }

    /// The bounded ratio by logistic, PAV and bi-Gaussianised calibration, with no allowance for a mismatch.
    pub fn by_methods(&self, Observation { score, .. }: Observation) -> Vec<LogLr> {
        let plain = self.fitted.whole.plain;
        let ratios = self
            .nodes
            .map(|nodes| nodes.iter().map(|x| Weighted { value: plain.apply(Score(x.value)).ln(), ..*x }).collect());
        let cllr = Metrics::of(ratios).map_or(1.0, |metrics| metrics.cllr);
        let curves = [Curve::pav(&self.nodes), Curve::bi_gaussianised(&self.nodes, cllr)];
        [plain.apply(score), curves[0].apply(score), curves[1].apply(score)].map(|ratio| self.finish(ratio)).into()
    }

    pub fn weigh(&self, observed: &Observed) -> Result<Estimate> {
        let Fitted { whole, held_out, mismatch, priors, .. } = &self.fitted;
        let Observation { score, atypicality } = observed.whole;
        if !(score.0 + atypicality).is_finite() {
            return Err(Error::NotANumber);
        }
        let evidence = Evidence {
            log10_lr: self.fitted.apply(whole, observed.whole),
            log10_lr_unbounded: whole.plain.apply(score),
            interval: None,
            bounded: false,
            score,
            atypicality,
            mismatch_chance: if priors.as_given {
                0.0
            } else {
                MISMATCH_CHANCES[mismatch.level(priors.mismatch, atypicality)]
            },
        };
        let replicate = |fold: usize| self.fitted.apply(&held_out[fold_pair([fold; 2])], observed.without_fold[fold]);
        let replicates = (!priors.as_given).then(|| std::array::from_fn(replicate));
        Ok(Estimate { evidence, replicates }.within(&self.limits).map(|ratio| priors.hedge(ratio)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::allowance::{Allowances, Change};
    use crate::testing::{Trials, trials};
    use crate::validation::Relation::{SameDay, SameSpeaker};

    const PRIORS: Priors = Priors { mismatch: 0.25, unknown_change: 0.0, regularisation: 0.3, as_given: false };

    fn validate(
        (trials, observations): &Trials,
        allowances: &Allowances,
        real_share: f64,
        priors: Priors,
    ) -> Validated {
        Validated::new(&Variants::of(trials, allowances, real_share), observations, &allowances.mismatch, priors)
            .unwrap()
    }

    fn plain(trials: &Trials) -> Validated {
        validate(trials, &Allowances::none(), 0.0, PRIORS)
    }

    fn estimate(validated: &Validated, score: f64, atypicality: f64) -> Result<Estimate> {
        let whole = Observation { score: Score(score), atypicality };
        validated.weigh(&Observed { whole, without_fold: [whole; FOLDS] })
    }

    fn weigh(validated: &Validated, score: f64) -> Evidence {
        estimate(validated, score, 0.0).unwrap().finish(validated.limits.bounds)
    }

    #[test]
    fn the_interval_covers_the_true_ratio_of_gaussian_populations() {
        let covers = |seed: &u64| {
            let interval = weigh(&plain(&trials(*seed, 60, 2.0, SameSpeaker)), 2.0).interval;
            interval.is_some_and(|[low, high]| low.ln() < 2.0 && 2.0 < high.ln() && high.ln() - low.ln() < 2.0)
        };
        assert!((0..40).filter(covers).count() >= 34);
        let validated = plain(&trials(1, 300, 2.0, SameSpeaker));
        assert!((validated.validation.performance.metrics.cllr - 0.514).abs() < 0.05);
        assert_eq!(estimate(&validated, f64::NAN, 0.0), Err(Error::NotANumber));
    }

    #[test]
    fn the_speakers_bound_the_ratio_and_duplicates_do_not_widen_it() {
        let once = trials(1, 20, 30.0, SameSpeaker);
        let often = plain(&(once.0.repeat(25), once.1.repeat(25)));
        assert_eq!(plain(&once).limits.bounds, often.limits.bounds);
        assert_eq!(often.validation.units, Classes { same: 20, different: 190 });
        let [low, high] = [-1e3, 1e3].map(|score| weigh(&often, score));
        assert!(low.bounded && high.bounded && low.interval.or(high.interval).is_none());
        assert!(low.log10_lr.log10() >= -(21f64.log10()) && high.log10_lr.log10() <= 191f64.log10());
    }

    #[test]
    fn the_stated_cost_uses_bounds_that_the_trial_had_no_part_in() {
        let Performance { bounds, tippett, .. } = plain(&trials(1, 24, 30.0, SameSpeaker)).validation.performance;
        assert!(bounds.lower.log10() < -(24f64.log10()) && tippett.different[0] >= -(22f64.log10()));
    }

    #[test]
    fn scores_without_information_give_no_evidence() {
        assert!(weigh(&plain(&trials(1, 30, 0.0, SameSpeaker)), 9.0).log10_lr.log10() < 0.05);
    }

    #[test]
    fn same_day_trials_do_not_exclude_the_suspect_on_another_day() {
        let allowances = Allowances { same_day: Change { loss: 0.4, spread: 0.75 }, ..Allowances::none() };
        let ratio =
            |relation| weigh(&validate(&trials(1, 60, 5.0, relation), &allowances, 0.0, PRIORS), 2.0).log10_lr.log10();
        assert!(ratio(SameSpeaker) < -0.5 && ratio(SameDay) > 0.0);
    }

    #[test]
    fn a_real_change_of_voice_softens_an_exclusion() {
        let allowances = Allowances { real_voice: Change { loss: 0.6, spread: 1.0 }, ..Allowances::none() };
        let ratio = |share| {
            weigh(&validate(&trials(1, 60, 5.0, SameSpeaker), &allowances, share, PRIORS), 1.2).log10_lr.log10()
        };
        assert!(ratio(0.0) < -1.0 && ratio(0.5) > -0.4, "{} {}", ratio(0.0), ratio(0.5));
    }

    #[test]
    fn an_unknown_change_limits_an_exclusion() {
        let priors = Priors { unknown_change: 0.1, ..PRIORS };
        let validated = validate(&trials(1, 60, 9.0, SameSpeaker), &Allowances::none(), 0.0, priors);
        let lowest = 10f64.powf(validated.limits.bounds.lower.0);
        assert!((10f64.powf(weigh(&validated, -9.0).log10_lr.0) - (0.9 * lowest + 0.1)).abs() < 1e-12);
    }

    #[test]
    fn a_mixture_is_the_mean_ratio_with_one_for_what_is_unknown() {
        let one = estimate(&plain(&trials(1, 30, 3.0, SameSpeaker)), 3.0, 0.0).unwrap();
        let with = |log10_lr| Some(one.map(|_| LogLr(log10_lr)));
        let mixed = Estimate::mixture(&[(0.25, None), (0.5, with(2.0)), (0.25, with(-1.0))]).unwrap();
        assert!((10f64.powf(mixed.evidence.log10_lr.0) - 50.275).abs() < 1e-9);
        assert_eq!([Estimate::mixture(&[(1.0, Some(one))]), Estimate::mixture(&[(1.0, None)])], [Some(one), None]);
    }

    #[test]
    fn an_atypical_pair_shrinks_toward_one() {
        let shifts = vec![Classes { same: 1.0, different: 2.5 }];
        let mismatch = Mismatch { shifts, evidence: Calibration { slope: 2.0, offset: -1.0 } };
        let validated =
            validate(&trials(1, 60, 4.0, SameSpeaker), &Allowances { mismatch, ..Allowances::none() }, 0.0, PRIORS);
        let [typical, atypical] = [-1.0, 3.0].map(|z| estimate(&validated, 3.5, z).unwrap().evidence);
        assert!(typical.log10_lr.log10() > 1.0 && atypical.log10_lr == LogLr::NEUTRAL, "{typical:?} {atypical:?}");
        assert_eq!(typical.log10_lr_unbounded, atypical.log10_lr_unbounded);
    }
}
