//! Formants of vowels that are made from known ones.

use std::f64::consts::{PI, TAU};

use unguise_audio::{Signal, noise, telephone_band};
use unguise_features::{Formants, LongTermSums, Speech, VOICE_HZ};

const RATE_HZ: u32 = 16_000;
/// The vowels of heed, head, had, hod and hood, in a tract whose formants lie 1 kHz apart.
const VOWELS: [[f64; 4]; 5] = [
    [330.0, 2_250.0, 2_950.0, 3_600.0],
    [530.0, 1_850.0, 2_500.0, 3_500.0],
    [660.0, 1_700.0, 2_400.0, 3_500.0],
    [730.0, 1_100.0, 2_450.0, 3_400.0],
    [440.0, 1_020.0, 2_250.0, 3_400.0],
];

/// 0.4 s of a vowel, whispered if it has no F0, with every formant times `scale`.
fn vowel(formants: [f64; 4], scale: f64, f0_hz: Option<f64>) -> Vec<f32> {
    let rate_hz = f64::from(RATE_HZ);
    let pulses = |f0_hz: f64| {
        let harmonics = move || (1..(7_900.0 / f0_hz) as u32).map(f64::from);
        (0..6_400).map(move |i| harmonics().map(|k| (TAU * k * f0_hz * f64::from(i) / rate_hz).sin() / k).sum())
    };
    let mut samples: Vec<f64> = match f0_hz {
        Some(f0_hz) => pulses(f0_hz).collect(),
        None => noise(RATE_HZ, 6_400, 3.0, 1).samples.into_iter().map(f64::from).collect(),
    };
    let all = formants.into_iter().chain((4..12).map(|k| 1e3 * f64::from(k) + 500.0)).map(|hz| hz * scale);
    for hz in all.filter(|&hz| hz < rate_hz / 2.0) {
        let radius = (-PI * (if f0_hz.is_some() { 60.0 } else { 150.0 } + 0.04 * hz) / rate_hz).exp();
        let mut past = [0.0; 2];
        for sample in &mut samples {
            *sample += 2.0 * radius * (TAU * hz / rate_hz).cos() * past[0] - radius * radius * past[1];
            past = [*sample, past[0]];
        }
    }
    let level = (samples.iter().map(|x| x * x).sum::<f64>() / 6_400.0).sqrt();
    samples.iter().map(|x| (0.1 * x / level) as f32).collect()
}

/// Each vowel and a pause of 0.1 s, in white noise 40 dB down.
fn speech(scale: f64, f0_hz: Option<f64>) -> Signal {
    let mut samples = VOWELS.map(|formants| [vowel(formants, scale, f0_hz), vec![0.0; 1_600]].concat()).concat();
    samples.iter_mut().zip(noise(RATE_HZ, 40_000, 0.0, 2).samples).for_each(|(x, noise)| *x += 1e-3 * noise);
    Signal { rate_hz: RATE_HZ, samples }
}

/// The lowest `count` formants are within a `tolerance` in the middle of each vowel of some [`speech`].
fn assert_found(tracks: &[[Option<f32>; 4]], scale: f64, count: usize, tolerance: f64) {
    for (truth, frames) in VOWELS.iter().zip(tracks.chunks(50)) {
        for k in 0..count {
            let is_right = |hz: f32| (f64::from(hz) / (scale * truth[k]) - 1.0).abs() < tolerance;
            let right = frames[5..35].iter().filter(|frame| frame[k].is_some_and(is_right)).count();
            assert!(right >= 27, "F{} of {truth:?} × {scale}: {:?}", k + 1, &frames[5..35]);
        }
    }
}

#[test]
fn the_ceiling_follows_the_tract_whatever_the_pitch() {
    for (scale, f0_hz) in [(0.88, 90.0), (1.0, 120.0), (1.0, 170.0), (1.18, 110.0), (1.18, 210.0), (1.4, 240.0)] {
        let found = Formants::of(&speech(scale, Some(f0_hz)));
        assert_eq!(found.hz.len(), 250);
        assert_found(&found.hz, scale, 4, 0.1);
        assert!((f64::from(found.ceiling_hz[120].unwrap()) / (5e3 * scale) - 1.0).abs() < 0.1, "{scale}");
        assert_eq!(found.hz[145], [None; 4], "a pause");
    }
}

#[test]
fn each_of_two_speakers_gets_a_ceiling() {
    let turns = [speech(0.9, Some(100.0)), speech(1.35, Some(230.0))].map(|turn| turn.samples.repeat(4));
    let found = Formants::of(&Signal { rate_hz: RATE_HZ, samples: turns.concat() });
    assert_found(&found.hz, 0.9, 4, 0.1);
    assert_found(&found.hz[1_750..], 1.35, 4, 0.1);
}

#[test]
fn a_vowel_without_a_pause_is_not_its_own_noise() {
    let found = Formants::of(&Signal { rate_hz: RATE_HZ, samples: vowel(VOWELS[0], 1.0, Some(120.0)) });
    assert_found(&found.hz, 1.0, 4, 0.1);
}

#[test]
fn the_frames_of_a_whisper_scatter_around_its_formants() {
    for (truth, frames) in VOWELS.iter().zip(Formants::of(&speech(1.0, None)).hz.chunks(50)) {
        for k in 0..3 {
            let mean = frames[5..35].iter().map(|frame| f64::from(frame[k].unwrap())).sum::<f64>() / 30.0;
            assert!((mean / truth[k] - 1.0).abs() < 0.1, "F{} of {truth:?}: {mean}", k + 1);
        }
    }
}

#[test]
fn another_rate_gives_the_same_formants() {
    assert_found(&Formants::of(&speech(1.0, Some(120.0)).at_rate(44_100)).hz, 1.0, 4, 0.1);
}

#[test]
fn a_formant_beyond_the_telephone_band_is_left_empty() {
    let found = Formants::of(&telephone_band(&speech(1.18, Some(200.0))));
    assert!(found.hz[55..85].iter().all(|frame| frame[3].is_none()), "{:?}", &found.hz[55..85]);
    assert!(found.hz[55..85].iter().all(|frame| (frame[1].unwrap() / 2_183.0 - 1.0).abs() < 0.05));
}

#[test]
fn noise_silence_and_scraps_have_no_formants() {
    let silence = |length| Signal { rate_hz: RATE_HZ, samples: vec![0.0; length] };
    for (signal, frames) in [(noise(RATE_HZ, 16_000, 3.0, 1), 100), (silence(801), 6), (silence(1), 1), (silence(0), 0)]
    {
        assert_eq!(Formants::of(&signal).hz, vec![[None; 4]; frames]);
    }
}

#[test]
fn long_term_measures_are_the_voices_own_at_any_gain() {
    let measure = |gain: f32, f0_hz| {
        let mut signal = Signal { rate_hz: RATE_HZ, samples: vowel(VOWELS[1], 1.0, f0_hz) };
        signal.samples = [signal.samples, vec![0.0; 1_600]].concat().repeat(5);
        signal.scale(gain);
        let mut sums = LongTermSums::default();
        sums.add(&Speech::new(signal, (0..250).map(|step| step % 50 < 38).collect()), &VOICE_HZ);
        sums.finish().unwrap()
    };
    let voiced = measure(1.0, Some(125.0));
    assert!((voiced.f0_hz.unwrap() - 125.0).abs() < 1.0 && voiced.f0_range_semitones.unwrap() < 0.1);
    assert!(
        voiced.formants_hz.iter().zip(VOWELS[1]).all(|(hz, truth)| (f64::from(hz.unwrap()) / truth - 1.0).abs() < 0.05)
    );
    // The band of 1,750 to 2,000 Hz holds F2.
    assert!(voiced.spectrum_db[7] > voiced.spectrum_db[5] + 6.0);
    assert_eq!(measure(0.25, Some(125.0)).spectrum_db, voiced.spectrum_db);
    assert_eq!(measure(1.0, None).f0_hz, None);
    assert_eq!(LongTermSums::default().finish(), None);
}
