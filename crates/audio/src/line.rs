//! Simulated telephone lines: the 300-3400 Hz band, then a codec.

use std::f64::consts::PI;

use audio_codec_algorithms::{decode_ulaw, encode_ulaw};
use serde::{Deserialize, Serialize};

use crate::{Signal, codecs};

pub const TELEPHONE_RATE_HZ: u32 = 8_000;
const BAND_HZ: (f64, f64) = (300.0, 3_400.0);
/// Codecs see the loudest sample at this share of full scale, whatever the recording's gain.
const PEAK: f32 = 0.5;

/// The codec of a telephone line, from the mildest to the harshest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Line {
    /// A landline: G.711 µ-law.
    G711,
    /// An internet call: Opus at 12 kbit/s.
    Opus,
    /// A mobile line: AMR narrowband.
    Amr,
    /// An older mobile line: GSM 06.10 full rate.
    Gsm,
}

impl Line {
    pub const ALL: [Line; 4] = [Line::G711, Line::Opus, Line::Amr, Line::Gsm];

    pub fn name(self) -> &'static str {
        match self {
            Line::G711 => "g711",
            Line::Opus => "opus",
            Line::Amr => "amr",
            Line::Gsm => "gsm",
        }
    }

    /// Passes the output of [`telephone_band`] through the codec. Level and timing are kept.
    pub fn code(self, signal: &mut Signal) {
        assert_eq!(signal.rate_hz, TELEPHONE_RATE_HZ);
        let peak = signal.samples.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
        let gain = PEAK * 32_768.0 / peak.max(1e-9);
        let mut pcm: Vec<i16> = signal.samples.iter().map(|sample| (sample * gain) as i16).collect();
        match self {
            Line::G711 => pcm.iter_mut().for_each(|sample| *sample = decode_ulaw(encode_ulaw(*sample))),
            Line::Opus => codecs::opus(&mut pcm),
            Line::Amr => codecs::amr(&mut pcm),
            Line::Gsm => codecs::gsm(&mut pcm),
        }
        signal.samples.iter_mut().zip(pcm).for_each(|(sample, coded)| *sample = f32::from(coded) / gain);
    }
}

/// One second-order section, in transposed direct form II.
struct Biquad {
    b: [f64; 3],
    a: [f64; 2],
    state: [f64; 2],
}

impl Biquad {
    /// Section `index` (0 or 1) of a fourth-order Butterworth filter, by the bilinear transform.
    fn butterworth(corner_hz: f64, high_pass: bool, index: u8) -> Self {
        let damping = 2.0 * (PI * f64::from(2 * index + 1) / 8.0).cos();
        let k = (PI * corner_hz / f64::from(TELEPHONE_RATE_HZ)).tan();
        let norm = 1.0 + damping * k + k * k;
        let b = if high_pass { [1.0, -2.0, 1.0] } else { [k * k, 2.0 * k * k, k * k] };
        let a = [2.0 * (k * k - 1.0), 1.0 - damping * k + k * k];
        Biquad { b: b.map(|b| b / norm), a: a.map(|a| a / norm), state: [0.0; 2] }
    }

    fn step(&mut self, x: f64) -> f64 {
        let y = self.b[0] * x + self.state[0];
        self.state = [self.b[1] * x + self.state[1] - self.a[0] * y, self.b[2] * x - self.a[1] * y];
        y
    }
}

/// The signal at 8 kHz, limited to the telephone band.
pub fn telephone_band(signal: &Signal) -> Signal {
    let mut signal = signal.at_rate(TELEPHONE_RATE_HZ).into_owned();
    let mut sections = [(BAND_HZ.0, true, 0), (BAND_HZ.0, true, 1), (BAND_HZ.1, false, 0), (BAND_HZ.1, false, 1)]
        .map(|(corner_hz, high_pass, index)| Biquad::butterworth(corner_hz, high_pass, index));
    for sample in &mut signal.samples {
        // The tiny offset keeps the state out of the slow subnormal range during digital silence.
        *sample = sections.iter_mut().fold(f64::from(*sample), |x, section| section.step(x + 1e-18)) as f32;
    }
    signal
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::signal::tests::{power, tone};

    #[test]
    fn the_band_has_its_corners_at_300_and_3400_hz() {
        let gain_db = |frequency_hz| {
            10.0 * (power(&telephone_band(&tone(frequency_hz, 16_000)).samples[2_000..6_000]) / 0.03125).log10()
        };
        assert!(gain_db(1_000.0).abs() < 0.05);
        assert!((gain_db(300.0) + 3.0).abs() < 0.1 && (gain_db(3_400.0) + 3.0).abs() < 0.1);
        assert!(gain_db(100.0) < -35.0);
    }

    #[test]
    fn every_codec_keeps_the_timing() {
        let burst = |(i, x): (usize, &f32)| if (3_000..5_000).contains(&i) { *x } else { 0.0 };
        let clean = telephone_band(&Signal {
            rate_hz: 8_000,
            samples: crate::noise(8_000, 7_990, 6.0, 1).samples.iter().enumerate().map(burst).collect(),
        });
        for line in Line::ALL {
            let mut coded = clean.clone();
            line.code(&mut coded);
            let likeness =
                |lag: &usize| (100..7_000).map(|i| clean.samples[i] * coded.samples[i + lag - 100]).sum::<f32>();
            let lag = (0..200).max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap();
            assert!(lag.abs_diff(100) <= 2 && coded.samples.len() == 7_990 && coded != clean, "{line:?}: {lag}");
        }
    }

    #[test]
    fn codecs_add_their_own_noise_and_keep_the_level() {
        let clean = telephone_band(&tone(440.0, 8_000));
        for (line, snr_db) in [(Line::G711, 33.0..42.0), (Line::Gsm, 10.0..33.0)] {
            let mut coded = clean.clone();
            line.code(&mut coded);
            let error: Vec<f32> = coded.samples.iter().zip(&clean.samples).map(|(a, b)| a - b).collect();
            let measured = 10.0 * (power(&clean.samples) / power(&error)).log10();
            assert!(snr_db.contains(&measured), "{line:?}: {measured} dB");
        }
    }
}
