//! Findings as far as the page shows them outside the report.

use serde::Serialize;
use unguise_report::{Comparison, FEW_PAIRS, Findings, Hypothesis, Outcome, Phrase, Refusal};

#[derive(Clone, Serialize)]
pub struct Summary {
    /// The first few.
    pairs: Vec<Pair>,
    count: usize,
    /// Whether several calls were each weighed alone.
    separate_calls: bool,
    generic: bool,
    days: Vec<Phrase>,
}

#[derive(Clone, Default, Serialize)]
struct Pair {
    questioned: String,
    suspect: String,
    refusal: Option<Refusal>,
    fit: Option<Fit>,
    result: Option<Ratio>,
}

#[derive(Clone, Serialize)]
struct Fit {
    atypicality: f64,
    mismatch_chance: f64,
    poor: bool,
    cllr: f64,
    bounds: [String; 2],
}

#[derive(Clone, Serialize)]
struct Ratio {
    ratio: String,
    log10_lr: f64,
    interval: Option<[String; 2]>,
    verbal: String,
    bounded: bool,
    /// Against another person and against a clone, where both were weighed. The ratio is the lower.
    both: Option<[String; 2]>,
    hypotheses: Vec<Hypothesis>,
}

impl Pair {
    fn of(pair: &Comparison, findings: &Findings) -> Self {
        let named = Pair {
            questioned: findings.questioned_name(pair),
            suspect: findings.suspects[pair.suspect].name.clone(),
            ..Default::default()
        };
        match &pair.outcome {
            Outcome::Refused { refusal } => Pair { refusal: Some(refusal.clone()), ..named },
            Outcome::Weighed { evidence, verbal, calibration, hypotheses, .. } => {
                let validation = &findings.validation(*calibration).performance;
                let fit = Fit {
                    atypicality: evidence.atypicality,
                    mismatch_chance: evidence.mismatch_chance,
                    poor: findings.fits_poorly(evidence),
                    cllr: validation.metrics.cllr,
                    bounds: [validation.bounds.lower, validation.bounds.upper].map(|bound| bound.to_string()),
                };
                let ratio = Ratio {
                    ratio: evidence.log10_lr.to_string(),
                    log10_lr: evidence.log10_lr.log10(),
                    interval: evidence.interval.map(|ends| ends.map(|end| end.to_string())),
                    verbal: verbal.clone(),
                    bounded: evidence.bounded,
                    both: pair.ratios.as_ref().map(|both| both.log10_lrs().map(|ratio| ratio.to_string())),
                    hypotheses: hypotheses.clone(),
                };
                Pair { fit: Some(fit), result: Some(ratio), ..named }
            }
        }
    }
}

impl Summary {
    pub fn of(findings: &Findings) -> Self {
        Summary {
            pairs: findings.results().into_iter().take(FEW_PAIRS).map(|pair| Pair::of(pair, findings)).collect(),
            count: findings.results().len(),
            separate_calls: findings.series.is_none() && findings.questioned.len() > 1,
            generic: findings.population.generic,
            days: findings.population.days.clone(),
        }
    }

    /// A population must not be chosen by the ratio that it gives.
    pub fn without_ratios(mut self) -> Self {
        self.pairs.iter_mut().for_each(|pair| pair.result = None);
        self
    }
}
