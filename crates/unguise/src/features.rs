//! The features of every frame of some recordings, to a Kaldi archive.

use std::path::Path;

use unguise_features::{FrontEnd, Speech};

use crate::matrices::write_ark;
use crate::output::Draft;
use crate::{Context, Recording, Result};

/// With `own_rate`, the recordings' rate replaces the front end's, and they must all have the same.
pub fn write(
    recordings: &[Recording],
    front_end: &FrontEnd,
    own_rate: bool,
    out: &Path,
    context: &Context,
) -> Result<()> {
    let (mut draft, mut first_rate_hz) = (Draft::new(out)?, None);
    let extract = |recording: &Recording| {
        let signal = recording.signal(context)?;
        let front_end =
            FrontEnd { rate_hz: if own_rate { signal.rate_hz } else { front_end.rate_hz }, ..front_end.clone() };
        front_end
            .check()
            .map_err(|cause| recording.error(format!("cannot be analysed at {} Hz: {cause}", front_end.rate_hz)))?;
        let frames = front_end.extract(&Speech::throughout(signal));
        if frames.is_empty() {
            Err(recording.error("is shorter than one frame"))
        } else {
            Ok((front_end.rate_hz, frames))
        }
    };
    context.waves("features", recordings, extract, |recordings, results| {
        for (recording, (rate_hz, frames)) in recordings.iter().zip(results) {
            let first = *first_rate_hz.get_or_insert(rate_hz);
            if rate_hz != first {
                return Err(
                    recording.error(format!("is at {rate_hz} Hz and the first recording at {first} Hz\n  give --rate"))
                );
            }
            draft.put(|out| write_ark(out, &recording.id(), &[frames.len(), frames.dim], &frames.values))?;
        }
        Ok(())
    })?;
    draft.finish()
}
