//! One channel of samples, and its changes of rate and extent.

use std::borrow::Cow;
use std::io::{Cursor, Write};

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler, WindowFunction};

use crate::{Error, Result};

/// Spreadsheets round times, so a region may end this far past the last sample.
const END_TOLERANCE_S: f64 = 0.05;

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
        // One 80 ms transform keeps the response flat to within 100 Hz of the lower Nyquist frequency.
        let (from, to, window) = (self.rate_hz as usize, rate_hz as usize, WindowFunction::BlackmanHarris2);
        let mut resampler =
            Fft::<f32>::new_custom(from, to, from * 2 / 25, 1, 1, window, FixedSync::Both).expect("rates are positive");
        let (size_in, size_out) = (resampler.input_frames_next(), resampler.output_frames_next());
        let (mut input, mut output, mut chunks) =
            (vec![0.0; size_in], vec![0.0; size_out], self.samples.chunks(size_in));
        let (mut delay, mut wanted) =
            (resampler.output_delay(), (self.samples.len() as u64 * to as u64).div_ceil(from as u64) as usize);
        while wanted > 0 {
            let chunk = chunks.next().unwrap_or_default();
            input[..chunk.len()].copy_from_slice(chunk);
            input[chunk.len()..].fill(0.0);
            let source = InterleavedSlice::new(&input, 1, size_in).expect("one channel fits any length");
            let mut target = InterleavedSlice::new_mut(&mut output, 1, size_out).expect("one channel fits any length");
            resampler.process_into_buffer(&source, &mut target, None).expect("the buffers have the sizes asked for");
            let start = delay.min(size_out);
            let block = &output[start..size_out.min(start + wanted)];
            (delay, wanted) = (delay - start, wanted - block.len());
            take(block);
        }
    }

    /// The part between two times.
    pub fn region(&self, start_s: f64, end_s: f64) -> Result<Signal> {
        let duration_s = self.duration_s();
        if !(0.0 <= start_s && start_s < end_s.min(duration_s) && end_s <= duration_s + END_TOLERANCE_S) {
            return Err(Error::Region { start_s, end_s, duration_s });
        }
        let index = |time_s: f64| ((time_s * f64::from(self.rate_hz)).round() as usize).min(self.samples.len());
        Ok(Signal { rate_hz: self.rate_hz, samples: self.samples[index(start_s)..index(end_s)].to_vec() })
    }

    /// Multiplies every sample by `gain`.
    pub fn scale(&mut self, gain: f32) {
        self.samples.iter_mut().for_each(|sample| *sample *= gain);
    }

    /// Writes a 32-bit float WAV file, which keeps every sample exactly.
    pub fn write_wav(&self, out: &mut dyn Write) -> std::io::Result<()> {
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate: self.rate_hz,
            bits_per_sample: 32,
            sample_format: hound::SampleFormat::Float,
        };
        let mut bytes = Cursor::new(Vec::with_capacity(4 * self.samples.len() + 80));
        let encode = |bytes| {
            let mut writer = hound::WavWriter::new(bytes, spec)?;
            self.samples.iter().try_for_each(|&sample| writer.write_sample(sample))?;
            writer.finalize()
        };
        encode(&mut bytes).map_err(std::io::Error::other)?;
        out.write_all(bytes.get_ref())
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
