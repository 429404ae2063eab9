//! The fine texture of a waveform, which speaker engines are built to ignore and machines have to invent.
//!
//! Three kinds of cue are measured on the loudest stretches, where noise matters least:
//! - the harmonics: how deep the spectrum's fine structure is in each band, and how long it lasts;
//! - the synchrony of neighbouring bands' envelopes, which a glottal pulse excites together;
//! - the shape of the pulses that are left once a minimum-phase vocal tract is divided out.

use unguise_audio::{PowerSpectra, Signal, Transform, hann};
use unguise_features::log_floored;

const EDGES_HZ: [usize; 9] = [130, 320, 700, 1_200, 1_800, 2_500, 3_300, 5_000, 6_800];
const PULSE_EDGES_HZ: [usize; 3] = [320, 1_200, 3_300];
/// The stretches that count are the loudest, by this share.
const LOUD_SHARE: f32 = 0.3;
/// The spectrum's envelope is its mean over this many hertz on either side.
const SMOOTH_HZ: usize = 125;
/// The lags over which fine structure is compared, in quarters of a frame.
const LAGS: [usize; 3] = [1, 2, 4];
/// Envelopes are sampled at this rate, and set against their own mean over 10 ms on either side.
const ENVELOPE_HZ: usize = 4_000;
/// A vocal tract has no detail finer than this, in the spectrum.
const TRACT_HZ: usize = 400;
const TINY: f32 = 1e-20;

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + f64::from(value), count + 1.0));
    (sum / f64::max(count, 1.0)) as f32
}

fn quantile(values: &[f32], share: f32) -> f32 {
    let rank = (share * (values.len() - 1) as f32) as usize;
    *values.to_vec().select_nth_unstable_by(rank, f32::total_cmp).1
}

/// The indexes of the highest `levels`.
fn loudest(levels: &[f32]) -> Vec<usize> {
    let least = quantile(levels, 1.0 - LOUD_SHARE);
    (0..levels.len()).filter(|&index| levels[index] >= least).collect()
}

/// The mean over `reach` values on either side of each.
fn smoothed(values: &[f32], reach: usize) -> Vec<f32> {
    let mut sums = vec![0.0f64];
    values.iter().for_each(|&value| sums.push(sums[sums.len() - 1] + f64::from(value)));
    let around = |index: usize| {
        let start = index.saturating_sub(reach);
        let end = values.len().min(index + reach + 1);
        ((sums[end] - sums[start]) / (end - start) as f64) as f32
    };
    (0..values.len()).map(around).collect()
}

/// For each band, the log variance of the fine structure and its correlation at each of the lags.
fn harmonics(signal: &Signal, edges_hz: &[usize], frame_ms: usize) -> Vec<f32> {
    let size = signal.rate_hz as usize * frame_ms / 1_000;
    let bin = |hz: usize| hz * frame_ms / 1_000;
    let taper = hann(size);
    let mut spectra = PowerSpectra::new(size);
    let mut levels = vec![Vec::new(); edges_hz.len() - 1];
    let mut fine = Vec::new();
    for frame in signal.samples.windows(size).step_by(size / 4) {
        let mut powers = vec![0.0; size / 2];
        spectra.of(frame.iter().zip(&taper).map(|(sample, taper)| sample * taper), &mut powers);
        for (levels, band) in levels.iter_mut().zip(edges_hz.windows(2)) {
            levels.push(powers[bin(band[0])..bin(band[1])].iter().sum());
        }
        log_floored(&mut powers, 1e-12);
        fine.push(Vec::from_iter(powers.iter().zip(smoothed(&powers, bin(SMOOTH_HZ))).map(|(log, mean)| log - mean)));
    }
    let mut cues = Vec::new();
    for (levels, band) in levels.iter().zip(edges_hz.windows(2)) {
        let frames = loudest(&levels[..levels.len() - LAGS[LAGS.len() - 1]]);
        let own = |frame: usize| &fine[frame][bin(band[0])..bin(band[1])];
        let covariance =
            |lag| mean(frames.iter().flat_map(|&frame| own(frame).iter().zip(own(frame + lag)).map(|(a, b)| a * b)));
        let variance = covariance(0) + TINY;
        cues.push(variance.ln());
        cues.extend(LAGS.map(|lag| covariance(lag) / variance));
    }
    cues
}

/// The real and the imaginary part of the analytic signal of some `bins` of a spectrum, moved down by `shift` bins.
fn analytic(of: &Transform, bins: std::ops::Range<usize>, shift: usize, into: &mut Transform) -> [Vec<f32>; 2] {
    [false, true].map(|is_imaginary| {
        into.spectrum.fill(Default::default());
        for (value, source) in into.spectrum[bins.start - shift..].iter_mut().zip(&of.spectrum[bins.clone()]) {
            *value = *source;
            if is_imaginary {
                value.re = source.im;
                value.im = -source.re;
            }
        }
        into.inverse();
        into.samples.clone()
    })
}

/// For each two neighbouring bands, the correlation of their envelopes' ripples, 1 ms early, on time and 1 ms late.
fn synchrony(signal: &Signal, edges_hz: &[usize]) -> Vec<f32> {
    let rate_hz = signal.rate_hz as usize;
    let size = signal.samples.len().next_power_of_two();
    let mut whole = Transform::new(size);
    whole.load(signal.samples.iter().map(|sample| sample / size as f32));
    whole.forward();
    let mut slow = Transform::new(size * ENVELOPE_HZ / rate_hz);
    let length = signal.samples.len() * ENVELOPE_HZ / rate_hz;
    let of_band = |band: &[usize]| {
        let bins = band[0] * size / rate_hz..band[1] * size / rate_hz;
        let [real, imaginary] = analytic(&whole, bins.clone(), bins.start - 1, &mut slow);
        let powers = Vec::from_iter(real.iter().zip(imaginary).take(length).map(|(a, b)| a * a + b * b));
        let levels = smoothed(&smoothed(&powers, ENVELOPE_HZ / 100), ENVELOPE_HZ / 100);
        let ripple = powers.iter().zip(&levels).map(|(power, level)| (power / level.max(TINY)).sqrt());
        (Vec::from_iter(ripple), loudest(&levels))
    };
    let bands = Vec::from_iter(edges_hz.windows(2).map(of_band));
    let correlation = |(lower, moments): &(Vec<f32>, Vec<usize>), upper: &[f32], delay: usize| {
        let pairs = || moments.iter().map(|&moment| [lower[moment], upper[(moment + delay) % length]]);
        let means = [0, 1].map(|side| mean(pairs().map(|pair| pair[side])));
        let covariance = |a: usize, b: usize| mean(pairs().map(|pair| (pair[a] - means[a]) * (pair[b] - means[b])));
        covariance(0, 1) / (covariance(0, 0) * covariance(1, 1) + TINY).sqrt()
    };
    let delays = [length - ENVELOPE_HZ / 1_000, 0, ENVELOPE_HZ / 1_000];
    bands.windows(2).flat_map(|two| delays.map(|delay| correlation(&two[0], &two[1].0, delay))).collect()
}

/// Divides the spectrum in `frame` by the minimum-phase filter that has its envelope.
fn whiten(frame: &mut Transform, kept_cepstra: usize, tract: &mut Transform) {
    let size = frame.samples.len() as f32;
    let floor = 1e-6 * mean(frame.spectrum.iter().map(|value| value.norm_sqr())) + TINY;
    for (log, value) in tract.spectrum.iter_mut().zip(&frame.spectrum) {
        *log = ((value.norm_sqr() + floor).ln() / size).into();
    }
    tract.inverse();
    // Keeping only the causal half of the cepstrum also halves the logs, from power to amplitude.
    tract.samples[0] /= 2.0;
    tract.samples[kept_cepstra..].fill(0.0);
    tract.forward();
    frame.spectrum.iter_mut().zip(&tract.spectrum).for_each(|(value, log)| *value *= (-log).exp() / size);
}

/// The log kurtosis of an analytic signal, and its skew as a complex number, whose angle is the pulses' phase.
fn pulse_shape([real, imaginary]: &[Vec<f32>; 2], length: usize) -> [f32; 3] {
    let powers = Vec::from_iter(real.iter().zip(imaginary).take(length).map(|(a, b)| a * a + b * b));
    let power = mean(powers.iter().copied()).max(1e-12);
    let moment = |of: &[f32]| mean(of.iter().zip(&powers).map(|(a, b)| a * b));
    [(moment(&powers) / power / power + TINY).ln(), moment(real) / power.powf(1.5), moment(imaginary) / power.powf(1.5)]
}

/// For a low band, a high one and both: how peaked the pulses are, how skewed, in what phase, and how steadily.
/// Turning the waveform upside down changes none of these.
fn pulses(signal: &Signal) -> Vec<f32> {
    let rate_hz = signal.rate_hz as usize;
    let size = rate_hz * 32 / 1_000;
    let taper = hann(size);
    let frames = Vec::from_iter(signal.samples.windows(size).step_by(size / 2));
    let levels = Vec::from_iter(frames.iter().map(|frame| mean(frame.iter().map(|x| x * x))));
    let [mut frame, mut scratch] = [0; 2].map(|_| Transform::new(2 * size));
    let [low, middle, high] = PULSE_EDGES_HZ.map(|hz| hz * 2 * size / rate_hz);
    let mut shapes = [Vec::new(), Vec::new(), Vec::new()];
    for index in loudest(&levels) {
        frame.load(frames[index].iter().zip(&taper).map(|(sample, taper)| sample * taper));
        frame.forward();
        whiten(&mut frame, rate_hz / TRACT_HZ, &mut scratch);
        for (shapes, bins) in shapes.iter_mut().zip([low..middle, middle..high, low..high]) {
            shapes.push(pulse_shape(&analytic(&frame, bins, 0, &mut scratch), size));
        }
    }
    let summary = |shapes: &Vec<[f32; 3]>| {
        let kurtoses = Vec::from_iter(shapes.iter().map(|shape| shape[0]));
        let [lower, median, upper] = [0.25, 0.5, 0.9].map(|share| quantile(&kurtoses, share));
        let skew = mean(shapes.iter().map(|shape| shape[1].hypot(shape[2])));
        let [real, imaginary] = [1, 2].map(|part| mean(shapes.iter().map(|shape| shape[part])).abs());
        [lower, median, upper, skew, real, imaginary, real.hypot(imaginary) / (skew + TINY)]
    };
    shapes.iter().flat_map(summary).collect()
}

/// Of a signal at 8 or 16 kHz that has nothing outside the `band_hz`. It must last a quarter of a second.
pub fn texture(signal: &Signal, band_hz: std::ops::RangeInclusive<usize>) -> Vec<f32> {
    let edges_hz = &Vec::from_iter(EDGES_HZ.into_iter().filter(|edge| band_hz.contains(edge)));
    [harmonics(signal, edges_hz, 32), harmonics(signal, edges_hz, 64), synchrony(signal, edges_hz), pulses(signal)]
        .concat()
}
