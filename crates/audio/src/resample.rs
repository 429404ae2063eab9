//! A change of rate that keeps the timing, for samples that arrive a block at a time.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler as _, WindowFunction};

pub struct Resampler {
    /// Absent if the rates are equal.
    fft: Option<Fft<f32>>,
    rates_hz: [u64; 2],
    input: Vec<f32>,
    output: Vec<f32>,
    /// Samples taken, and samples made, those of the delay included.
    counts: [u64; 2],
}

impl Resampler {
    pub fn new(from_hz: u32, to_hz: u32) -> Self {
        // One 80 ms transform keeps the response flat to within 100 Hz of the lower Nyquist frequency.
        let (from, to, window) = (from_hz as usize, to_hz as usize, WindowFunction::BlackmanHarris2);
        let fft = (from != to).then(|| {
            Fft::new_custom(from, to, from * 2 / 25, 1, 1, window, FixedSync::Both).expect("rates are positive")
        });
        let output = vec![0.0; fft.as_ref().map_or(0, Fft::output_frames_next)];
        Resampler { fft, rates_hz: [from_hz.into(), to_hz.into()], input: Vec::new(), output, counts: [0; 2] }
    }

    /// Transforms the pending input, and gives what lies between the delay and the `wanted` samples after it.
    fn step(&mut self, wanted: u64) -> &[f32] {
        let fft = self.fft.as_mut().expect("the rates differ");
        let (size_in, size_out, delay) = (fft.input_frames_next(), self.output.len(), fft.output_delay() as u64);
        self.input.resize(size_in, 0.0);
        let source = InterleavedSlice::new(&self.input, 1, size_in).expect("one channel fits any length");
        let mut target = InterleavedSlice::new_mut(&mut self.output, 1, size_out).expect("one channel fits any length");
        fft.process_into_buffer(&source, &mut target, None).expect("the buffers have the sizes asked for");
        self.input.clear();
        let [start, end] = [delay, delay.saturating_add(wanted)]
            .map(|edge| edge.saturating_sub(self.counts[1]).min(size_out as u64) as usize);
        self.counts[1] += size_out as u64;
        &self.output[start..end]
    }

    /// Hands whatever output `samples` complete to `take`.
    pub fn push(&mut self, mut samples: &[f32], mut take: impl FnMut(&[f32])) {
        let Some(size) = self.fft.as_ref().map(Fft::input_frames_next) else { return take(samples) };
        self.counts[0] += samples.len() as u64;
        while let Some(part) = samples.split_off(..size - self.input.len()) {
            self.input.extend_from_slice(part);
            take(self.step(u64::MAX));
        }
        self.input.extend_from_slice(samples);
    }

    pub fn finish(mut self, mut take: impl FnMut(&[f32])) {
        let Some(delay) = self.fft.as_ref().map(Fft::output_delay) else { return };
        let wanted = (self.counts[0] * self.rates_hz[1]).div_ceil(self.rates_hz[0]);
        while self.counts[1] < wanted + delay as u64 {
            take(self.step(wanted));
        }
    }
}
