//! What is simulated of the population and of the case.

use unguise_audio::Signal;
use unguise_casework::DisguiseChoice;
use unguise_corpus::simulate::Simulation;
use unguise_corpus::{Clip, Context, Joining, Treatment, takes};
use unguise_features::{Detector, Disguise};

use crate::bench::{Case, recording};
use crate::voices::speak;

/// One call in a `disguise` against two suspects, for an engine that hears `rate_hz`.
fn disguised(disguise: Disguise, rate_hz: u32) -> Case {
    let mut case = Case { rate_hz, ..Case::drawn(1, 1.0) };
    let call = Simulation { disguise: Some(disguise), strength: 0.5, ..Default::default() }.apply(speak(1_100, 0, 7.0));
    case.request.questioned = vec![recording(1_100, "call", call)];
    case.request.known.truncate(4);
    case.request.disguise = DisguiseChoice::Given(Some(disguise));
    case
}

#[test]
fn a_wideband_engine_also_hears_the_normal_side_in_a_disguise_that_no_shift_undoes() {
    let is_heard = |case: Case| case.findings().calibrations[0].known.condition.to_string().contains("other side's");
    assert!(is_heard(disguised(Disguise::Low, 16_000)));
    assert!(!is_heard(disguised(Disguise::Low, 8_000)));
    assert!(!is_heard(disguised(Disguise::Young, 16_000)));
}

#[test]
fn a_suspect_who_is_heard_in_the_callers_disguise_gets_the_same_ratio_alone_and_on_the_other_side() {
    let log10_lr = |case: &Case| case.findings().comparisons[0].outcome.log10_lr().unwrap().log10();
    let mut case = disguised(Disguise::Low, 16_000);
    case.request.known = vec![case.request.known[0].clone(), case.request.known[2].clone()];
    let in_batch = log10_lr(&case);
    case.request.known.truncate(1);
    assert_eq!(log10_lr(&case), in_batch);
    let request = &mut case.request;
    std::mem::swap(&mut request.questioned, &mut request.known);
    std::mem::swap(&mut request.disguise, &mut request.suspect_disguise);
    assert!((log10_lr(&case) - in_batch).abs() < 0.01);
}

#[test]
fn of_a_long_take_only_the_opening_is_simulated_and_that_holds_the_speech_asked_for() {
    let home = tempfile::tempdir().unwrap();
    let context = &Context::under(home.path().into(), &());
    let detector = &Detector::default();
    let clip = Clip::of(&recording(1, "long", speak(1, 0, 60.0)), detector, context).unwrap();
    let joining = Joining { min_speech_s: 3.0, joined_s: 8.0, joined_share: 0.4, scrap_s: 0.3 };
    let take = &takes(&[&clip], &joining).0[0];
    let whole = Treatment { voice: Some(Disguise::High).into(), snr_db: Some(6), ..Default::default() };
    let short = Treatment { speech_s: Some(5), ..whole };
    let mut heard = Vec::new();
    take.stream(context, |mut part| {
        let mut transmit =
            |one: Treatment| one.transmission(take).transmit(take, &mut part, &Default::default(), detector);
        heard.extend([short, whole, short].map(&mut transmit));
        Ok(true)
    })
    .unwrap();
    assert!(heard[0].signal.duration_s() < 25.0 && heard[0].net_steps() >= short.max_steps());
    assert!(heard[1].signal.duration_s() >= 60.0);
    assert_eq!(heard[0].signal, heard[2].signal);
}

#[test]
fn a_simulated_room_stays_the_same_through_a_long_recording() {
    // A click opens each of two pieces, and only the second has another after it.
    let piece = unguise_audio::PIECE_S * 8_000;
    let mut samples = vec![0.0; 2 * piece];
    [0, piece, piece + 80_000].into_iter().for_each(|place| samples[place] = 0.1);
    let home = tempfile::tempdir().unwrap();
    let room = Simulation { decay_s: Some(0.5), ..Default::default() };
    let clicks = recording(1, "clicks", Signal { rate_hz: 8_000, samples });
    let heard = clicks.simulated(Some(room), &Context::under(home.path().into(), &())).unwrap().samples;
    let [first, second] = [0, piece].map(|start| &heard[start..][..4_000]);
    assert!(first[400..].iter().any(|sample| sample.abs() > 1e-3));
    assert!(first.iter().zip(second).all(|(a, b)| (a - b).abs() < 1e-5));
}
