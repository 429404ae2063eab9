//! A recording's formant tracks, a piece at a time.

use std::io::Write;

use serde::Serialize;
use unguise_features::{FORMANTS, Formants, Pitch};

use crate::{Context, Recording, Result};

/// A frame every 10 ms, timed in the recording's regions as they are joined.
#[derive(Default, Serialize)]
pub struct Tracks {
    pub time: Vec<f64>,
    pub f1: Vec<Option<f32>>,
    pub f2: Vec<Option<f32>>,
    pub f3: Vec<Option<f32>>,
    pub f4: Vec<Option<f32>>,
}

impl Tracks {
    pub fn of(recording: &Recording, context: &Context) -> Result<Self> {
        let mut tracks = Tracks::default();
        stream(recording, context, |frame, hz| {
            tracks.time.push(Formants::time_s(frame));
            let columns = [&mut tracks.f1, &mut tracks.f2, &mut tracks.f3, &mut tracks.f4];
            columns.into_iter().zip(hz).for_each(|(column, hz)| column.push(hz));
            Ok(())
        })?;
        Ok(tracks)
    }
}

/// Hands `take` each frame's number and its formants, and gives the number of frames.
pub fn stream(
    recording: &Recording,
    context: &Context,
    mut take: impl FnMut(usize, [Option<f32>; FORMANTS]) -> Result<()>,
) -> Result<usize> {
    let range_hz = recording.f0_range_hz()?;
    let track = |signal| Ok(Formants::with_pitch(&signal, &Pitch::of_voice(&signal, &range_hz)));
    let mut frames = 0;
    let reading = recording.scan_into(context, track, |piece| {
        (frames..).zip(&piece.hz).try_for_each(|(frame, &hz)| take(frame, hz))?;
        frames += piece.hz.len();
        Ok(())
    })?;
    recording.note_repairs(&reading, context);
    Ok(frames)
}

/// One frame as a row of a CSV file, after the header if it is the first.
pub fn write_row(out: &mut dyn Write, frame: usize, hz: [Option<f32>; FORMANTS]) -> std::io::Result<()> {
    write!(out, "{}{:.2}", if frame == 0 { "time,f1,f2,f3,f4\n" } else { "" }, Formants::time_s(frame))?;
    for hz in hz {
        match hz {
            Some(hz) => write!(out, ",{}", hz.round() as u32)?,
            None => write!(out, ",")?,
        }
    }
    writeln!(out)
}
