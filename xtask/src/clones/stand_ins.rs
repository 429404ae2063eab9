//! Stand-ins for voice clones, by three methods that share no code, and real speech through other microphones.

use unguise_audio::{Signal, Transform, hann, noise, reverberate};
use unguise_features::{Alteration, FrontEnd, MeanNormalisation, Speech};

pub const RATE_HZ: u32 = 16_000;
const HOP: usize = 160;

/// What a stand-in is made from.
pub struct Material {
    /// Of the speaker who is imitated: the speech to resynthesise, and more of it.
    pub own: Signal,
    pub more: Signal,
    /// Another person's speech, to be converted.
    pub other: Signal,
    pub seed: u64,
}

pub type Method = (&'static str, fn(&Material) -> Signal);
pub const METHODS: [Method; 3] =
    [("vocoder", vocoder), ("griffin-lim", griffin_lim), ("frame-matching", frame_matching)];
/// These are no clones, and the guard should notice.
pub const MICROPHONES: [Method; 3] = [("coloured", coloured), ("hissing", hissing), ("distant", distant)];

/// Pulses and noise through the measured envelope.
fn vocoder(material: &Material) -> Signal {
    Alteration::default().apply(&material.own, material.seed)
}

/// Resynthesis from 80 mel bands with the phase found by iteration (Griffin and Lim 1984), as in early neural TTS.
fn griffin_lim(material: &Material) -> Signal {
    const SIZE: usize = 1_024;
    const SHIFT: usize = SIZE / 4;
    const BANDS: usize = 80;
    const ITERATIONS: usize = 24;
    let taper = hann(SIZE);
    let mel = |bin: usize| (bin as f32 * RATE_HZ as f32 / SIZE as f32 / 700.0).ln_1p();
    let places = Vec::from_iter((0..=SIZE / 2).map(|bin| mel(bin) / mel(SIZE / 2) * (BANDS as f32 - 1.001)));
    let shares = |place: f32| [(place as usize, 1.0 - place.fract()), (place as usize + 1, place.fract())];
    let mut transform = Transform::new(SIZE);
    let analyse = |frame: &[f32], transform: &mut Transform| {
        transform.load(frame.iter().zip(&taper).map(|(sample, taper)| sample * taper));
        transform.forward();
    };
    let through_bands = |frame: &[f32]| {
        analyse(frame, &mut transform);
        let mut bands = [(0.0, 0.0); BANDS];
        for (value, &place) in transform.spectrum.iter().zip(&places) {
            for (band, share) in shares(place) {
                bands[band] = (bands[band].0 + share * value.norm_sqr().sqrt(), bands[band].1 + share);
            }
        }
        let magnitude = |&place| shares(place).iter().map(|&(band, share)| share * bands[band].0 / bands[band].1).sum();
        Vec::<f32>::from_iter(places.iter().map(magnitude))
    };
    let magnitudes = Vec::from_iter(material.own.samples.windows(SIZE).step_by(SHIFT).map(through_bands));
    let mut samples = noise(RATE_HZ, material.own.samples.len(), 0.0, material.seed).samples;
    for _ in 0..ITERATIONS {
        let mut next = vec![0.0; samples.len()];
        for (index, magnitudes) in magnitudes.iter().enumerate() {
            analyse(&samples[index * SHIFT..][..SIZE], &mut transform);
            for (value, magnitude) in transform.spectrum.iter_mut().zip(magnitudes) {
                *value *= magnitude / (value.norm_sqr().sqrt() + 1e-12);
            }
            transform.inverse();
            for ((sum, sample), taper) in next[index * SHIFT..].iter_mut().zip(&transform.samples).zip(&taper) {
                *sum += sample * taper / (1.5 * SIZE as f32);
            }
        }
        samples = next;
    }
    Signal { rate_hz: RATE_HZ, samples }
}

/// Another person's speech, rebuilt from the nearest frames of the speaker's own waveform. A frame that follows the
/// last one is preferred, and each is shifted to continue the phase.
fn frame_matching(material: &Material) -> Signal {
    /// The share of its distance that a following frame counts, and the furthest shift.
    const FOLLOWING: f32 = 0.6;
    const REACH: usize = HOP / 2;
    let front_end = FrontEnd { mean: MeanNormalisation::Recording, variance: true, deltas: 1, ..Default::default() };
    let stock = [&material.own.samples[..], &material.more.samples].concat();
    let frames =
        |samples: &[f32]| front_end.extract(&Speech::throughout(Signal { rate_hz: RATE_HZ, samples: samples.into() }));
    let own = frames(&stock);
    let taper = hann(2 * HOP);
    let mut samples = vec![0.0; material.other.samples.len()];
    let mut last = 0;
    let mut next_start = 0;
    for (index, wanted) in frames(&material.other.samples).rows().enumerate() {
        let cost = |frame: usize| {
            let distance: f32 = own.row(frame).iter().zip(wanted).map(|(a, b)| (a - b) * (a - b)).sum();
            (if frame == last + 1 { FOLLOWING } else { 1.0 } * distance, frame)
        };
        last = (1..own.len() - 2).map(cost).min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is speech").1;
        let fit = |start: usize| {
            (stock[start..][..HOP].iter().zip(&stock[next_start..]).map(|(a, b)| a * b).sum::<f32>(), start)
        };
        let starts = last * HOP - REACH..last * HOP + REACH;
        let start = starts.map(fit).max_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a shift").1;
        for ((sum, sample), taper) in samples[index * HOP..].iter_mut().zip(&stock[start..]).zip(&taper) {
            *sum += sample * taper;
        }
        next_start = start + HOP;
    }
    Signal { rate_hz: RATE_HZ, samples }
}

/// A cheap microphone: thin below 300 Hz, dull above 5 kHz, and with a peak of 10 dB at 2.5 kHz.
fn coloured(material: &Material) -> Signal {
    let length = material.own.samples.len();
    let size = length.next_power_of_two();
    let mut transform = Transform::new(size);
    transform.load(material.own.samples.iter().copied());
    transform.forward();
    for (bin, value) in transform.spectrum.iter_mut().enumerate() {
        let hz = bin as f32 * RATE_HZ as f32 / size as f32;
        let peak = 1.0 + 2.16 * (-((hz - 2_500.0) / 700.0).powi(2)).exp();
        *value *= peak * hz / hz.hypot(300.0) / (hz / 5_000.0).powi(2).hypot(1.0) / size as f32;
    }
    transform.inverse();
    Signal { rate_hz: RATE_HZ, samples: transform.samples[..length].into() }
}

/// The same with white noise of its own, 25 dB below the speech.
fn hissing(material: &Material) -> Signal {
    let mut signal = coloured(material);
    let gain = 0.056 * (signal.samples.iter().map(|x| x * x).sum::<f32>() / signal.samples.len() as f32).sqrt();
    let hiss = noise(RATE_HZ, signal.samples.len(), 0.0, material.seed);
    signal.samples.iter_mut().zip(hiss.samples).for_each(|(sample, hiss)| *sample += gain * hiss);
    signal
}

/// The same from across an ordinary room.
fn distant(material: &Material) -> Signal {
    reverberate(&coloured(material), 0.4, 3.0, material.seed)
}
