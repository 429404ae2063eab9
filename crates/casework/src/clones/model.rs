//! From realness and the speaker score to the second ratio.
//!
//! The realness of the texture comes first. That of each engine's embeddings and the speaker score join it where the trials show that
//! they help, and then a laboratory's detector on the same terms. A trial meets nothing that was learnt from its speaker.

use unguise_evidence::allowance::Mismatch;
use unguise_evidence::discriminant::Realness;
use unguise_evidence::fusion::Fusion;
use unguise_evidence::validation::{Evidence, Observation, Observed, Priors, Validated};
use unguise_evidence::{Classes, LogLr, Result, Score};
use unguise_report::CloneWeights;

use super::hearing::Voices;
use super::rows::{Heard, Row, learn};
use super::trials::{CloneTrial, share_at_least_10, variants};
use crate::Method;

/// One listener's realness, with what it heard.
struct Cue<'a> {
    heard: &'a Heard,
    realness: Realness,
}

impl Cue<'_> {
    /// Far distances are drawn in, so that a generator that is easy to tell does not set the scale for the others.
    fn of(&self, row: usize, left_out: Option<usize>) -> Observation {
        Observation { score: Score(self.realness.of(&self.heard[row], left_out).asinh()), atypicality: 0.0 }
    }
}

/// What joins a trial's cues into one score.
struct Scorer<'a> {
    own_cues: Vec<Cue<'a>>,
    /// Of those, and then of the speaker score.
    fusion: Fusion,
    /// With the fusion of all that and itself.
    detector: Option<(Cue<'a>, Fusion)>,
}

impl<'a> Scorer<'a> {
    fn fit(rows: &[Row], voices: &'a Voices, trials: &[CloneTrial], without: Option<usize>, min_gain: f64) -> Self {
        let cue = |heard| Cue { heard, realness: learn(rows, heard, |generator| Some(generator) != without) };
        let plain = Vec::from_iter(trials.iter().map(CloneTrial::trial));
        let column = |of: &dyn Fn(&CloneTrial) -> Observation| Vec::from_iter(trials.iter().map(|one| of(one).score.0));
        let of_cue = |cue: &Cue| column(&|one| cue.of(one.row, Some(one.speaker)));
        let own_cues = Vec::from_iter(voices.own.iter().map(cue));
        let columns = Vec::from_iter(own_cues.iter().map(of_cue).chain([column(&|one| one.speaker_score)]));
        let mut scorer = Scorer { own_cues, fusion: Fusion::fit(&plain, &columns, min_gain), detector: None };
        if let Some(detector) = voices.detector.as_ref().map(cue) {
            let columns = [column(&|one| scorer.of_trial(one)), of_cue(&detector)];
            let fusion = Fusion::fit(&plain, &columns, min_gain);
            // One that does not help must leave every bit as it was.
            scorer.detector = (fusion.weights[1] > 0.0).then_some((detector, fusion));
        }
        scorer
    }

    /// `left_out` is a speaker, or the number of a fold.
    fn score(&self, row: usize, speaker_score: Observation, left_out: Option<usize>) -> Observation {
        let folds = left_out.map(|speaker| [speaker; 2]);
        let cue = |index: usize| self.own_cues.get(index).map_or(speaker_score, |cue| cue.of(row, left_out));
        let own = self.fusion.apply(folds, cue);
        let joined = |(cue, fusion): &(Cue, Fusion)| fusion.apply(folds, |index| [own, cue.of(row, left_out)][index]);
        Observation { atypicality: speaker_score.atypicality, ..self.detector.as_ref().map_or(own, joined) }
    }

    fn of_trial(&self, trial: &CloneTrial) -> Observation {
        self.score(trial.row, trial.speaker_score, Some(trial.speaker))
    }
}

pub struct Model<'a> {
    scorer: Scorer<'a>,
    pub validated: Validated,
}

impl<'a> Model<'a> {
    /// As if the population lacked the generator `without`.
    pub fn fit(
        rows: &[Row],
        voices: &'a Voices,
        trials: &[CloneTrial],
        without: Option<usize>,
        method: &Method,
    ) -> Result<Self> {
        let is_kept = |one: &CloneTrial| one.generator.is_none() || one.generator != without;
        let trials = Vec::from_iter(trials.iter().copied().filter(is_kept));
        let scorer = Scorer::fit(rows, voices, &trials, without, method.policy.fusion_gain);
        let observations = Vec::from_iter(trials.iter().map(|one| scorer.of_trial(one)));
        // The allowance for a population that does not fit was measured on speaker scores, and says nothing of these.
        let mismatch = Mismatch { shifts: vec![Classes::default()], ..method.allowances.mismatch.clone() };
        let priors = Priors {
            mismatch: method.policy.mismatch_prior,
            unknown_change: 0.0,
            regularisation: method.policy.regularisation_speakers,
            as_given: false,
        };
        Ok(Model { validated: Validated::new(&variants(&trials), &observations, &mismatch, priors)?, scorer })
    }

    /// The share of some `trials` that it gives 10 or more, each without its speaker.
    pub fn share_at_least_10(&self, trials: &[CloneTrial]) -> f64 {
        let variants = variants(trials).all;
        let ratio =
            |index| -> LogLr { self.validated.of_trial(&variants[index], self.scorer.of_trial(&trials[index])) };
        share_at_least_10(trials, ratio)
    }

    /// Of the questioned recording in this `row`, against a suspect with whom it has this `speaker_score`.
    pub fn weigh(&self, row: usize, speaker_score: &Observed) -> Result<Evidence> {
        let observed = Observed {
            whole: self.scorer.score(row, speaker_score.whole, None),
            without_fold: std::array::from_fn(|fold| {
                self.scorer.score(row, speaker_score.without_fold[fold], Some(fold))
            }),
        };
        let evidence = self.validated.weigh(&observed)?.finish(self.validated.validation.performance.bounds);
        Ok(Evidence { mismatch_chance: 0.0, ..evidence })
    }

    pub fn weights(&self, has_detector: bool) -> CloneWeights {
        let Scorer { own_cues, fusion, detector } = &self.scorer;
        let detector = detector.as_ref().map_or(0.0, |(_, fusion)| fusion.weights[1]);
        let speaker = (1.0 - detector) * fusion.weights[own_cues.len()];
        CloneWeights { realness: 1.0 - detector - speaker, speaker, detector: has_detector.then_some(detector) }
    }
}
