//! A recording to a WAV file, and to its F0 track, a piece at a time.

use std::ops::RangeInclusive;
use std::path::Path;

use unguise_audio::{PIECE_S, Resampler, Signal, WavWriter};
use unguise_features::{Pitch, PitchTracker, VOICE_HZ};

use crate::output::Draft;
use crate::simulate::Simulation;
use crate::{Context, Error, Recording, Result};

/// Writes the recording after any `simulation`, at `rate_hz` or else as it comes, and gives the duration and the rate.
pub fn write_wav(
    recording: &Recording,
    simulation: Option<Simulation>,
    rate_hz: Option<u32>,
    out: &Path,
    context: &Context,
) -> Result<(f64, u32)> {
    let mut draft = Draft::new(out)?;
    let (mut file, mut open, mut samples) = (Some(draft.seekable()), None, Vec::new());
    let reading = recording.simulate_into(simulation, context, |piece| {
        if let Some(file) = file.take() {
            let rate_hz = rate_hz.unwrap_or(piece.rate_hz);
            open = Some((
                WavWriter::new(file, rate_hz).map_err(Error::io(out))?,
                Resampler::new(piece.rate_hz, rate_hz),
                rate_hz,
            ));
        }
        let (writer, resampler, _) = open.as_mut().expect("the first piece opened it");
        resampler.push(&piece.samples, |block| samples.extend_from_slice(block));
        writer.push(&std::mem::take(&mut samples)).map_err(Error::io(out))
    })?;
    let (mut writer, resampler, rate_hz) = open.expect("a recording has a piece");
    resampler.finish(|block| samples.extend_from_slice(block));
    writer.push(&samples).and_then(|()| writer.finish()).map_err(Error::io(out))?;
    recording.note_repairs(&reading, context);
    draft.finish().map(|()| (reading.duration_s, rate_hz))
}

impl Recording {
    /// Where its F0 is looked for: between its labels `f0_floor` and `f0_ceiling`, or else over all that a voice can do.
    pub fn f0_range_hz(&self) -> Result<RangeInclusive<f32>> {
        let (lowest_hz, highest_hz) = VOICE_HZ.into_inner();
        let bound = |column: &str, default_hz: f32| {
            let Some(text) = self.label(column) else { return Ok(default_hz) };
            let wrong = || self.error(format!("has `{column}` {text:?}, which must be {lowest_hz} to {highest_hz} Hz"));
            text.parse().ok().filter(|hz| VOICE_HZ.contains(hz)).ok_or_else(wrong)
        };
        let floor_hz = bound("f0_floor", lowest_hz)?;
        let ceiling_hz = bound("f0_ceiling", highest_hz)?;
        if ceiling_hz <= floor_hz {
            return Err(self.error("has an `f0_ceiling` that is not above its `f0_floor`"));
        }
        Ok(floor_hz..=ceiling_hz)
    }
}

/// The time and the F0 of each frame: by Praat's method if a `tracker` is given, and otherwise in the speaker's range.
pub fn pitch(recording: &Recording, tracker: Option<PitchTracker>, context: &Context) -> Result<(Vec<f64>, Vec<f32>)> {
    let range_hz = recording.f0_range_hz()?;
    let track =
        |signal: Signal| Ok(tracker.map_or_else(|| Pitch::of_voice(&signal, &range_hz), |own| own.track(&signal)));
    let (pieces, reading) = recording.scan(context, track)?;
    recording.note_repairs(&reading, context);
    let frames = pieces.iter().enumerate().flat_map(|(piece, pitch)| {
        pitch
            .f0_hz
            .iter()
            .enumerate()
            .map(move |(frame, &f0_hz)| ((piece * PIECE_S) as f64 + pitch.time_s(frame), f0_hz))
    });
    Ok(frames.unzip())
}
