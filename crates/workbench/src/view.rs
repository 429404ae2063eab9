//! A file of any length as a screen shows it: any stretch of it at once, as a tile or as sound.
//!
//! One pass decodes it into unnamed scratch files, which vanish with the process. Tiles can be had while that runs.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use serde::Serialize;
use unguise_audio::{Reader, Resampler, Signal, choose_channel};
use unguise_corpus::{Context, Error, Recording, Result};
use unguise_features::{Formants, Pitch, STEPS_PER_S, Spectrogram, VOICE_HZ};

use crate::stamp::Stamp;

const TILE_COLUMNS: usize = 256;
/// A wide view takes three times the scratch space, so it is made only when it is asked for.
const MAX_RATE_HZ: u32 = 16_000;
const MAX_WIDE_RATE_HZ: u32 = 48_000;
/// The lowest and the highest sample are kept for each run of this many.
const RUN: usize = 256;
/// A longer tile has no tracks, and no longer stretch is played at once.
const MAX_SOUND_S: f64 = 40.0;
/// The sound on either side of a tile that a tracker hears. That of formants chooses its ceiling by it.
const PITCH_MARGIN_S: f64 = 0.5;
const FORMANT_MARGIN_S: f64 = 2.5;

#[derive(Clone, Default, Serialize)]
pub struct Extent {
    /// The channel that a comparison would take. Until that is known, or if one must be named, the loudest.
    pub channel: usize,
    pub rate_hz: u32,
    pub file_rate_hz: u32,
    /// How much is decoded so far.
    pub duration_s: f64,
    /// Each channel's largest sample.
    pub peaks: Vec<f32>,
    pub done: bool,
    pub error: Option<String>,
}

struct Track {
    file: File,
    samples: usize,
    ranges: Vec<[i16; 2]>,
}

pub struct View(Mutex<(Extent, Vec<Track>)>);

/// Decoded files that are kept.
const MAX_VIEWS: usize = 6;

/// A file with its highest rate, and its view.
type Viewed = ((Stamp, u32), Arc<View>);

/// The files that were last looked at.
#[derive(Default)]
pub struct Views(Mutex<Vec<Viewed>>);

impl Views {
    pub fn get(&self, path: &Path, wide: bool, context: &Context) -> Result<Arc<View>> {
        context.permit(path)?;
        let max_rate_hz = if wide { MAX_WIDE_RATE_HZ } else { MAX_RATE_HZ };
        let key = (Stamp::of(path)?, max_rate_hz);
        let mut views = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let view = match views.iter().position(|view| view.0 == key) {
            Some(index) => views.remove(index).1,
            None => View::open(path, max_rate_hz, context)?,
        };
        views.insert(0, (key, view.clone()));
        views.truncate(MAX_VIEWS);
        Ok(view)
    }
}

impl Track {
    fn append(&mut self, samples: &[i16]) -> std::io::Result<()> {
        self.file.seek(SeekFrom::End(0))?;
        self.file.write_all(bytemuck::cast_slice(samples))?;
        self.ranges.extend(samples.chunks(RUN).map(range));
        self.samples += samples.len();
        Ok(())
    }

    /// Fewer than `count` at the end.
    fn read(&mut self, start: usize, count: usize) -> std::io::Result<Vec<i16>> {
        let mut samples = vec![0; count.min(self.samples.saturating_sub(start))];
        self.file.seek(SeekFrom::Start(2 * start.min(self.samples) as u64))?;
        self.file.read_exact(bytemuck::cast_slice_mut(&mut samples)).map(|()| samples)
    }
}

fn range(samples: &[i16]) -> [i16; 2] {
    [samples.iter().min(), samples.iter().max()].map(|end| end.copied().unwrap_or(0))
}

fn real(sample: i16) -> f32 {
    f32::from(sample) / 32_768.0
}

/// Decodes into the view, until it ends or nobody holds the view any more.
fn fill(mut reader: Reader, rate_hz: u32, view: &Weak<View>) -> unguise_audio::Result<()> {
    let channels = reader.stream.channels;
    let mut resamplers = Vec::from_iter((0..channels).map(|_| Resampler::new(reader.stream.rate_hz, rate_hz)));
    let mut pending = vec![Vec::<i16>::new(); channels];
    let mut own = Vec::new();
    let keep =
        |pending: &mut Vec<i16>, block: &[f32]| pending.extend(block.iter().map(|sample| (sample * 32_768.0) as i16));
    while let Some(view) = view.upgrade().filter(|_| !resamplers.is_empty()) {
        if let Some(block) = reader.block()? {
            for (channel, (resampler, pending)) in resamplers.iter_mut().zip(&mut pending).enumerate() {
                own.clear();
                own.extend(block.chunks_exact(channels).map(|frame| frame[channel]));
                resampler.push(&own, |block| keep(pending, block));
            }
        } else {
            resamplers
                .drain(..)
                .zip(&mut pending)
                .for_each(|(resampler, pending)| resampler.finish(|block| keep(pending, block)));
        }
        let ready = if resamplers.is_empty() { pending[0].len() } else { pending[0].len() / (256 * RUN) * (256 * RUN) };
        if ready > 0 {
            let (extent, tracks) = &mut *view.lock();
            for ((track, pending), peak) in tracks.iter_mut().zip(&mut pending).zip(&mut extent.peaks) {
                *peak = range(&pending[..ready]).map(|end| real(end).abs()).into_iter().fold(*peak, f32::max);
                track.append(pending.drain(..ready).as_slice())?;
            }
            let loudest = extent.peaks.iter().enumerate().rev().max_by(|a, b| a.1.total_cmp(b.1));
            extent.channel = loudest.map_or(1, |(index, _)| index + 1);
            extent.duration_s = tracks[0].samples as f64 / f64::from(rate_hz);
        }
    }
    Ok(())
}

impl View {
    fn open(path: &Path, max_rate_hz: u32, context: &Context) -> Result<Arc<Self>> {
        let recording = Recording::file(path);
        let folder = unguise_corpus::cache::folder(context, "views")?;
        let reader = Reader::open(path).map_err(|cause| recording.error(cause))?;
        let channels = reader.stream.channels;
        let file_rate_hz = reader.stream.rate_hz;
        let rate_hz = file_rate_hz.min(max_rate_hz);
        let extent = Extent { channel: 1, rate_hz, file_rate_hz, peaks: vec![0.0; channels], ..Default::default() };
        let track = |_| {
            let file = tempfile::tempfile_in(&folder).map_err(Error::io(&folder))?;
            Ok(Track { file, samples: 0, ranges: Vec::new() })
        };
        let tracks = (0..channels).map(track).collect::<Result<_>>()?;
        let view = Arc::new(View(Mutex::new((extent, tracks))));
        let weak = Arc::downgrade(&view);
        std::thread::spawn(move || {
            let error = fill(reader, rate_hz, &weak).err().map(|cause| recording.error(cause).to_string());
            let Some(view) = weak.upgrade() else { return };
            let choice = (channels > 1).then(|| Reader::open(&recording.path).and_then(choose_channel).ok()).flatten();
            let extent = &mut view.lock().0;
            extent.channel = choice.map_or(extent.channel, |choice| choice.channel);
            extent.error = error;
            extent.done = true;
        });
        Ok(view)
    }

    fn lock(&self) -> MutexGuard<'_, (Extent, Vec<Track>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn extent(&self) -> Extent {
        self.lock().0.clone()
    }

    /// `channel` counts from 1.
    fn on_track<T>(&self, channel: usize, work: impl FnOnce(&mut Track, u32) -> std::io::Result<T>) -> Result<T> {
        let (extent, tracks) = &mut *self.lock();
        let track = tracks
            .get_mut(channel.wrapping_sub(1))
            .ok_or_else(|| Error::Request(format!("there is no channel {channel}")))?;
        work(track, extent.rate_hz)
            .map_err(|cause| Error::Request(format!("the decoded sound cannot be read: {cause}")))
    }

    pub fn sound(&self, channel: usize, start_s: f64, end_s: f64) -> Result<Signal> {
        self.on_track(channel, |track, rate_hz| {
            let [start, count] = [start_s, (end_s - start_s).min(MAX_SOUND_S)]
                .map(|time_s| (time_s * f64::from(rate_hz)).round() as usize);
            Ok(Signal { rate_hz, samples: track.read(start, count)?.into_iter().map(real).collect() })
        })
    }

    /// Columns of `step_s` each from `start_s` on. First come each one's lowest sample, highest sample, F0 and, if
    /// `with_formants`, F1 to F4, as little-endian floats with 0 for none. Then comes each one's spectrum as bytes, in
    /// half decibels below full scale.
    pub fn tile(&self, channel: usize, start_s: f64, step_s: f64, with_formants: bool) -> Result<Vec<u8>> {
        let margin_s = if with_formants { FORMANT_MARGIN_S } else { PITCH_MARGIN_S };
        let from_s = (start_s - margin_s).max(0.0);
        let to_s = start_s + TILE_COLUMNS as f64 * step_s + margin_s;
        let sound = (to_s - from_s <= MAX_SOUND_S).then(|| self.sound(channel, from_s, to_s)).transpose()?;
        let pitch = sound.as_ref().map(|sound| Pitch::of_voice(sound, &VOICE_HZ)).unwrap_or_default();
        let formants =
            sound.filter(|_| with_formants).map(|sound| Formants::with_pitch(&sound, &pitch)).unwrap_or_default();
        self.on_track(channel, |track, rate_hz| {
            let mut spectrogram = Spectrogram::new(rate_hz);
            let mut numbers = Vec::new();
            let mut spectra = Vec::new();
            for time_s in (0..TILE_COLUMNS).map(|column| start_s + column as f64 * step_s) {
                let [first, middle, last] = [0.0, 0.5, 1.0]
                    .map(|share| (((time_s + share * step_s) * f64::from(rate_hz)) as usize).min(track.samples + RUN));
                let ends = match last.saturating_sub(first) {
                    count if count < 4 * RUN => range(&track.read(first, count + 1)?),
                    _ => range(
                        track.ranges[(first / RUN).min(track.ranges.len())..(last / RUN).min(track.ranges.len())]
                            .as_flattened(),
                    ),
                };
                let at_s = time_s + step_s / 2.0 - from_s;
                let formants_hz =
                    formants.hz.get((at_s * STEPS_PER_S as f64).round() as usize).copied().unwrap_or_default();
                let own = [real(ends[0]), real(ends[1]), pitch.at(at_s).0];
                numbers.extend(
                    own.into_iter().chain(formants_hz.map(Option::unwrap_or_default)).flat_map(f32::to_le_bytes),
                );
                let samples = track.read(middle.saturating_sub(spectrogram.span() / 2), spectrogram.span())?;
                spectra.extend(
                    spectrogram
                        .column(&Vec::from_iter(samples.into_iter().map(real)))
                        .map(|below_db| (2.0 * below_db) as u8),
                );
            }
            Ok([numbers, spectra].concat())
        })
    }
}
