//! One recording chain for real speech, clones and the case, so that what tells them apart lies in the voice.
//!
//! The engines subtract each band's mean, so a microphone reaches them mainly through the depth of the pauses: how far
//! the noise N lies below the speech S in each band. The chain adds noise of the power max(0, S / floor - N) to each
//! band, which gives every recording the same depth whatever its microphone. It also fixes the band and the level.

use std::ops::{Range, RangeInclusive};

use serde::Serialize;
use unguise_audio::{PowerSpectra, Signal, TELEPHONE_RATE_HZ, Transform, hann, noise};
use unguise_corpus::MIN_PIECE_STEPS;
use unguise_features::reverberation::reverberation_s;
use unguise_features::{Detector, STEPS_PER_S, Speech};

/// Frames of 32 ms have bins this wide, and so many bins make a band.
const BIN_HZ: f32 = 31.25;
const BAND_BINS: usize = 8;
/// The bins that every telephone line passes, and the first above a room's rumble.
const TELEPHONE_BINS: Range<usize> = 10..106;
const FIRST_BIN: usize = 4;
/// The pauses are the quietest steps, by this share.
const PAUSE_SHARE: f64 = 0.08;
/// A shorter decay than this shows the voice, and no room.
const DRY_S: f64 = 0.3;
const LEVEL_RMS: f32 = 0.05;

#[derive(Clone, Copy, Serialize)]
pub struct Chain {
    /// The top of the band that is kept. Absent for the telephone band.
    pub top_hz: Option<u32>,
    /// How far the noise lies below the speech, in every band.
    pub floor_db: u8,
}

/// The mean power in each band.
struct Powers {
    speech: Vec<f32>,
    pauses: Vec<f32>,
}

fn mean<'a>(rows: impl Iterator<Item = &'a Vec<f32>> + Clone, bands: usize) -> Vec<f32> {
    let count = rows.clone().count().max(1) as f32;
    (0..bands).map(|band| rows.clone().map(|row| row[band]).sum::<f32>() / count + f32::MIN_POSITIVE).collect()
}

impl Chain {
    fn rate_hz(self) -> u32 {
        TELEPHONE_RATE_HZ * if self.top_hz.is_some() { 2 } else { 1 }
    }

    fn bands(self) -> usize {
        self.bins().len() / BAND_BINS
    }

    pub fn band_hz(self) -> RangeInclusive<usize> {
        let hz = |bin: usize| (bin as f32 * BIN_HZ) as usize;
        hz(self.bins().start)..=hz(self.bins().start + self.bands() * BAND_BINS)
    }

    fn bins(self) -> Range<usize> {
        self.top_hz.map_or(TELEPHONE_BINS, |top_hz| FIRST_BIN..(top_hz as f32 / BIN_HZ) as usize)
    }

    /// The power in each band at each step of some `samples` at its rate.
    fn band_powers(self, samples: &[f32]) -> Vec<Vec<f32>> {
        let size = (self.rate_hz() as f32 / BIN_HZ) as usize;
        let taper = hann(size);
        let mut spectra = PowerSpectra::new(size);
        let mut powers = vec![0.0; size / 2];
        let of_frame = |frame: &[f32]| {
            spectra.of(frame.iter().zip(&taper).map(|(sample, taper)| sample * taper), &mut powers);
            powers[self.bins()].as_chunks::<BAND_BINS>().0.iter().map(|band| band.iter().sum()).collect()
        };
        samples.windows(size).step_by(self.rate_hz() as usize / STEPS_PER_S).map(of_frame).collect()
    }

    fn powers(self, samples: &[f32], steps: &[bool]) -> Powers {
        let rows = self.band_powers(samples);
        let speech = mean(rows.iter().zip(steps).filter(|step| *step.1).map(|step| step.0), self.bands());
        let level = |row: &Vec<f32>| row.iter().zip(&speech).map(|(power, speech)| power / speech).sum::<f32>();
        let mut quietest = Vec::from_iter(rows.iter().map(|row| (level(row), row)));
        quietest.sort_by(|a, b| a.0.total_cmp(&b.0));
        quietest.truncate((PAUSE_SHARE * rows.len() as f64).ceil() as usize);
        Powers { pauses: mean(quietest.iter().map(|step| step.1), self.bands()), speech }
    }

    pub fn pass(self, speech: &Speech, detector: &Detector) -> Speech {
        let rate_hz = self.rate_hz();
        let samples = &speech.signal.at_rate(rate_hz).samples;
        let own = self.powers(samples, &speech.steps);
        let white = noise(rate_hz, samples.len(), 0.0, samples.len() as u64).samples;
        let unit = mean(self.band_powers(&white[..white.len().min(rate_hz as usize)]).iter(), self.bands());
        let depth = 10f32.powf(-f32::from(self.floor_db) / 10.0);
        let gain = |band: usize| ((depth * own.speech[band] - own.pauses[band]).max(0.0) / unit[band]).sqrt();
        let gains = Vec::from_iter((0..self.bands()).map(gain));

        let size = samples.len().next_power_of_two();
        let [mut sum, added] = [samples, &white].map(|samples| {
            let mut transform = Transform::new(size);
            transform.load(samples.iter().copied());
            transform.forward();
            transform
        });
        for (index, (value, added)) in sum.spectrum.iter_mut().zip(&added.spectrum).enumerate() {
            let bin = (index as f32 / size as f32 * rate_hz as f32 / BIN_HZ).round() as usize;
            let gain = bin.checked_sub(self.bins().start).and_then(|above| gains.get(above / BAND_BINS));
            *value = gain.map_or_else(Default::default, |&gain| *value + added * gain);
        }
        sum.inverse();
        sum.samples.truncate(samples.len());
        let mut signal = Signal { rate_hz, samples: sum.samples };
        let power = signal.samples.iter().map(|&x| f64::from(x).powi(2)).sum::<f64>() / samples.len() as f64;
        signal.scale(LEVEL_RMS / (power.sqrt() as f32).max(f32::MIN_POSITIVE));
        // Which steps count as speech depends on the noise, so that is found afresh too.
        let marked = detector.mark(signal);
        if marked.net_steps() < MIN_PIECE_STEPS { Speech::new(marked.signal, speech.steps.clone()) } else { marked }
    }

    /// What the pauses of speech that has passed it show, in decibels: each band's depth, and the room's decay.
    pub fn pauses(self, passed: &Speech, detector: &Detector) -> Vec<f32> {
        let Powers { speech, pauses } = self.powers(&passed.signal.samples, &passed.steps);
        let decay_s = reverberation_s(&detector.detect(&passed.signal)).max(DRY_S) as f32;
        let depths = speech.iter().zip(&pauses).map(|(speech, pause)| speech / pause);
        depths.chain([decay_s]).map(|ratio| 10.0 * ratio.log10()).collect()
    }
}
