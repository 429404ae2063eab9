//! One channel of samples, and its changes of rate and extent.

use std::borrow::Cow;
use std::io::{Cursor, Seek, Write};

use crate::{Regions, Resampler, Result};

/// Mono samples, with full scale at ±1.
#[derive(Clone, Debug, PartialEq)]
pub struct Signal {
    pub rate_hz: u32,
    pub samples: Vec<f32>,
}

impl Signal {
    pub fn duration_s(&self) -> f64 {
        self.samples.len() as f64 / f64::from(self.rate_hz)
    }

    /// The same sound at another rate, aligned in time with this one.
    pub fn at_rate(&self, rate_hz: u32) -> Cow<'_, Signal> {
        if rate_hz == self.rate_hz {
            return Cow::Borrowed(self);
        }
        let mut samples = Vec::with_capacity((self.duration_s() * f64::from(rate_hz)) as usize + 2);
        self.stream_at_rate(rate_hz, |block| samples.extend_from_slice(block));
        Cow::Owned(Signal { rate_hz, samples })
    }

    /// As [`at_rate`](Self::at_rate), but hands the samples to `take` in short blocks and keeps no copy.
    pub fn stream_at_rate(&self, rate_hz: u32, mut take: impl FnMut(&[f32])) {
        if rate_hz == self.rate_hz {
            return self.samples.chunks(4_096).for_each(take);
        }
        let mut resampler = Resampler::new(self.rate_hz, rate_hz);
        resampler.push(&self.samples, &mut take);
        resampler.finish(take);
    }

    /// The part between two times.
    pub fn region(&self, start_s: f64, end_s: f64) -> Result<Signal> {
        let regions = Regions(vec![(start_s, end_s)]);
        regions.check(self.duration_s())?;
        let index = |time_s: f64| ((time_s * f64::from(self.rate_hz)).round() as usize).min(self.samples.len());
        Ok(Signal { rate_hz: self.rate_hz, samples: self.samples[index(start_s)..index(end_s)].to_vec() })
    }

    /// Multiplies every sample by `gain`.
    pub fn scale(&mut self, gain: f32) {
        self.samples.iter_mut().for_each(|sample| *sample *= gain);
    }

    /// The bytes of a WAV file.
    pub fn to_wav(&self) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::with_capacity(4 * self.samples.len() + 80));
        let written = WavWriter::new(&mut bytes, self.rate_hz)
            .and_then(|mut writer| writer.push(&self.samples).and_then(|()| writer.finish()));
        written.expect("a signal in memory fits a WAV file");
        bytes.into_inner()
    }
}

/// Writes a 32-bit float WAV file, which keeps every sample exactly.
pub struct WavWriter<W: Write + Seek>(hound::WavWriter<W>);

impl<W: Write + Seek> WavWriter<W> {
    pub fn new(out: W, rate_hz: u32) -> std::io::Result<Self> {
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate: rate_hz,
            bits_per_sample: 32,
            sample_format: hound::SampleFormat::Float,
        };
        hound::WavWriter::new(out, spec).map(WavWriter).map_err(std::io::Error::other)
    }

    pub fn push(&mut self, samples: &[f32]) -> std::io::Result<()> {
        if self.0.len() as usize + samples.len() > (1 << 30) - 64 {
            return Err(std::io::Error::other("a WAV file cannot hold more than 4 GB\n  give a lower rate"));
        }
        samples.iter().try_for_each(|&sample| self.0.write_sample(sample)).map_err(std::io::Error::other)
    }

    pub fn finish(self) -> std::io::Result<()> {
        self.0.finalize().map_err(std::io::Error::other)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub fn tone(frequency_hz: f64, rate_hz: u32) -> Signal {
        let phase = |i: u32| std::f64::consts::TAU * frequency_hz * f64::from(i) / f64::from(rate_hz);
        Signal { rate_hz, samples: (0..rate_hz).map(|i| 0.25 * phase(i).sin() as f32).collect() }
    }

    pub fn power(samples: &[f32]) -> f32 {
        samples.iter().map(|x| x * x).sum::<f32>() / samples.len() as f32
    }

    #[test]
    fn resampling_is_flat_and_aligned() {
        for from in [11_025, 16_000, 22_050, 44_100, 48_000, 96_000] {
            for frequency_hz in [300.0, 3_700.0] {
                let source = tone(frequency_hz, from);
                let (got, want) = (source.at_rate(8_000), tone(frequency_hz, 8_000));
                assert_eq!(got.samples.len(), 8_000);
                let worst = (1_000..7_000).map(|i| (got.samples[i] - want.samples[i]).abs()).fold(0.0, f32::max);
                assert!(worst < 2e-3, "{frequency_hz} Hz from {from} Hz is off by {worst}");
            }
        }
    }

    #[test]
    fn resampling_does_not_alias() {
        assert!(power(&tone(4_500.0, 16_000).at_rate(8_000).samples[1_000..7_000]) < 1e-9);
    }

    #[test]
    fn a_region_lies_inside_the_recording() {
        let signal = tone(100.0, 8_000);
        assert_eq!(signal.region(0.25, 1.01).unwrap().samples, signal.samples[2_000..]);
        for (start_s, end_s) in [(0.5, 0.5), (-1.0, 0.5), (0.5, 2.0), (1.01, 1.02), (f64::NAN, 1.0), (0.0, f64::NAN)] {
            assert!(signal.region(start_s, end_s).is_err(), "{start_s} to {end_s}");
        }
    }
}
