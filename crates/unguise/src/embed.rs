//! Whole recordings, as they are, to the representations of a system's first engine.

use std::path::Path;

use unguise_engines::Representation;
use unguise_features::Speech;

use crate::matrices::{write_ark, write_npy};
use crate::output::Draft;
use crate::{Context, Error, Recording, Result, System};

/// With `all_frames`, speech detection is skipped.
pub fn represent(
    recordings: &[Recording],
    system: &System,
    all_frames: bool,
    context: &Context,
) -> Result<Vec<Representation>> {
    let (engine, mut representations) = (&system.members[0].engine, Vec::new());
    let measure = |recording: &Recording| {
        let signal = recording.signal(context)?;
        let speech = if all_frames { Speech::throughout(signal) } else { system.detector().mark(signal) };
        engine.measure(&speech).map_err(|cause| recording.error(format!("cannot be used: {cause}")))
    };
    context.waves("embedding", recordings, measure, |_, measurements| {
        representations.extend(engine.represent(measurements)?);
        Ok(())
    })?;
    Ok(representations)
}

/// Writes one embedding a recording, in their order: to a `.npy` matrix, or to an `.ark` keyed by their names.
pub fn write(recordings: &[Recording], system: &System, all_frames: bool, out: &Path, context: &Context) -> Result<()> {
    let Some(dim) = system.members[0].engine.embedding_dim() else {
        return Err(Error::input(&system.name, "is a GMM-UBM, which has no embeddings\n  use `unguise score`"));
    };
    let extension = out.extension().unwrap_or_default().to_ascii_lowercase();
    if extension != "npy" && extension != "ark" {
        return Err(Error::input(out.display(), "must end in .ark or .npy"));
    }
    let (mut draft, embeddings) = (Draft::new(out)?, represent(recordings, system, all_frames, context)?);
    draft.put(|out| {
        if extension == "npy" {
            return write_npy(out, dim, embeddings.iter().map(|embedding| &embedding.0[..]));
        }
        recordings
            .iter()
            .zip(&embeddings)
            .try_for_each(|(recording, embedding)| write_ark(out, &recording.id(), &[dim], &embedding.0))
    })?;
    draft.finish()
}
