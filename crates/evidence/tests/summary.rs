//! The interval of a validation's Cllr, on speakers whose trials are not independent.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use unguise_evidence::Score;
use unguise_evidence::calibration::Calibration;
use unguise_evidence::validation::{Judged, Relation, Summary, Trial};

/// Each speaker shifts all the ratios that he has a part in.
fn judged(seed: u64, speakers: usize) -> Vec<Judged> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let shifts: Vec<f64> = (0..speakers).map(|_| rng.sample(StandardNormal)).collect();
    let pairs = (0..speakers).flat_map(|a| (a..speakers).map(move |b| [a, b]));
    let judge = |[a, b]: [usize; 2]| {
        let mean = if a == b { 2.0 + shifts[a] } else { shifts[a] + shifts[b] - 2.0 };
        let ratio = Calibration { slope: 1.0, offset: mean }.apply(Score(rng.sample(StandardNormal)));
        let relation = if a == b { Relation::SameSpeaker } else { Relation::DifferentSpeakers };
        Judged { trial: Trial { speakers: [a, b], relation }, weight: 1.0, ratio }
    };
    pairs.map(judge).collect()
}

/// The mean of log2(1 + e^x) for a Gaussian x about -2.
fn cost(variance: f64) -> f64 {
    let term = |z: f64| (-0.5 * z * z).exp() * (1.0 + (z * variance.sqrt() - 2.0).exp()).log2();
    (-800..=800).map(|step| term(f64::from(step) / 100.0)).sum::<f64>() / 100.0 / std::f64::consts::TAU.sqrt()
}

#[test]
fn the_interval_covers_the_true_cllr() {
    let cllr = (cost(2.0) + cost(3.0)) / 2.0;
    let covers = |seed: &u64| {
        let [low, high] = Summary::of(&judged(*seed, 30)).unwrap().cllr_interval;
        low < cllr && cllr < high && high - low < 0.5
    };
    let covered = (0..100).filter(covers).count();
    println!("{covered} of 100 intervals cover it");
    assert!(covered >= 85);
}

#[test]
fn more_trials_of_the_same_speakers_do_not_narrow_it() {
    let once = judged(1, 20);
    let [narrow, wide] = [once.repeat(10), once].map(|judged| Summary::of(&judged).unwrap().cllr_interval);
    assert!((narrow[0] - wide[0]).abs() + (narrow[1] - wide[1]).abs() < 1e-9);
    assert_eq!(Summary::of(&judged(1, 4)), None);
}
