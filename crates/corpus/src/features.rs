//! The features of every frame of some recordings, to a Kaldi archive.

use std::path::Path;

use unguise_features::{Extractor, Frames, FrontEnd};

use crate::output::Archive;
use crate::{Context, Error, Recording, Result};

/// The rate analysed, and the features of every frame. With `own_rate`, the recording's rate replaces the front end's.
pub fn extract(
    recording: &Recording,
    front_end: &FrontEnd,
    own_rate: bool,
    context: &Context,
) -> Result<(u32, Frames)> {
    let start = |piece_rate_hz: u32| {
        let rate_hz = if own_rate { piece_rate_hz } else { front_end.rate_hz };
        let front_end = FrontEnd { rate_hz, ..front_end.clone() };
        front_end.check().map_err(|cause| recording.error(format!("cannot be analysed at {rate_hz} Hz: {cause}")))?;
        Ok::<_, Error>(Extractor::new(front_end, piece_rate_hz))
    };
    let mut extractor = None;
    let reading = recording.stream(context, |piece| {
        let started = extractor.take().map_or_else(|| start(piece.rate_hz), Ok)?;
        extractor.insert(started).push(piece.samples);
        Ok(true)
    })?;
    recording.note_repairs(&reading, context);
    let extractor = extractor.expect("a recording has a piece");
    let rate_hz = extractor.front_end.rate_hz;
    let frames = extractor.finish();
    if frames.is_empty() { Err(recording.error("is shorter than one frame")) } else { Ok((rate_hz, frames)) }
}

/// With `own_rate`, the recordings must all have the same rate.
pub fn write(
    recordings: &[Recording],
    front_end: &FrontEnd,
    own_rate: bool,
    out: &Path,
    context: &Context,
) -> Result<()> {
    let mut archive = Archive::new(out, context)?;
    let mut first_rate_hz = None;
    let extract = |recording: &Recording| extract(recording, front_end, own_rate, context);
    context.monitor.start("features", recordings.len() as u64);
    // Small waves are written while their frames are still in the cache.
    context.in_waves(8, recordings, extract, |recordings, results| {
        for (recording, (rate_hz, frames)) in recordings.iter().zip(results) {
            let first = *first_rate_hz.get_or_insert(rate_hz);
            if rate_hz != first {
                return Err(
                    recording.error(format!("is at {rate_hz} Hz and the first recording at {first} Hz\n  give --rate"))
                );
            }
            archive.push(&recording.id(), &[frames.len(), frames.dim], &frames.values)?;
        }
        Ok(())
    })?;
    archive.finish()
}
