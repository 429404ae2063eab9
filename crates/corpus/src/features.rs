//! The features of every frame of some recordings, to a Kaldi archive.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;

use unguise_features::{Extractor, Frames, FrontEnd, Normaliser};

use crate::output::{Archive, parent};
use crate::{Context, Error, Recording, Result};

/// Frames that are read back from the disk at once.
const BLOCK_FRAMES: usize = 4_096;

/// What is known of a recording's features at its end.
struct Ending {
    rate_hz: u32,
    /// Of all the frames.
    count: usize,
    /// Those that have not been handed on.
    last: Vec<f32>,
    /// It has yet to be applied to all of them.
    normaliser: Option<Normaliser>,
}

impl Ending {
    fn normalise(&self, frames: &mut [f32]) {
        self.normaliser.iter().for_each(|normaliser| normaliser.apply(frames));
    }
}

/// Hands the frames of all but a recording's last piece to `take`.
fn stream(
    recording: &Recording,
    front_end: &FrontEnd,
    own_rate: bool,
    context: &Context,
    mut take: impl FnMut(Vec<f32>) -> Result<()>,
) -> Result<Ending> {
    let start = |piece_rate_hz: u32| {
        let rate_hz = if own_rate { piece_rate_hz } else { front_end.rate_hz };
        let front_end = FrontEnd { rate_hz, ..front_end.clone() };
        front_end.check().map_err(|cause| recording.error(format!("cannot be analysed at {rate_hz} Hz: {cause}")))?;
        Ok::<_, Error>(Extractor::new(front_end, piece_rate_hz))
    };
    let mut extractor = None;
    let mut taken = 0;
    let reading = recording.stream(context, |piece| {
        let started = extractor.take().map_or_else(|| start(piece.rate_hz), Ok)?;
        let values = extractor.insert(started).push(piece.samples);
        taken += values.len();
        if !values.is_empty() {
            take(values)?;
        }
        Ok(true)
    })?;
    recording.note_repairs(&reading, context);
    let extractor = extractor.expect("a recording has a piece");
    let rate_hz = extractor.front_end.rate_hz;
    let (last, normaliser) = extractor.finish();
    match (taken + last.len()) / front_end.dim() {
        0 => Err(recording.error("is shorter than one frame")),
        count => Ok(Ending { rate_hz, count, last, normaliser }),
    }
}

/// The features of every frame. With `own_rate`, the recording's rate replaces the front end's.
pub fn extract(recording: &Recording, front_end: &FrontEnd, own_rate: bool, context: &Context) -> Result<Frames> {
    let mut values = Vec::new();
    let ending = stream(recording, front_end, own_rate, context, |more| {
        values.extend(more);
        Ok(())
    })?;
    values.extend(&ending.last);
    ending.normalise(&mut values);
    Ok(Frames { dim: front_end.dim(), values })
}

/// A recording's features, waiting for their turn in the archive. All but the last piece's are in a nameless file.
struct Spooled {
    file: Option<File>,
    ending: Ending,
}

impl Spooled {
    /// That file lies beside the archive at `out`.
    fn new(recording: &Recording, front_end: &FrontEnd, own_rate: bool, out: &Path, context: &Context) -> Result<Self> {
        let mut file = None;
        let mut spool = |values: Vec<f32>| {
            let opened = file.take().map_or_else(|| tempfile::tempfile_in(parent(out)), Ok)?;
            file.insert(opened).write_all(bytemuck::cast_slice(&values))
        };
        let ending = stream(recording, front_end, own_rate, context, |values| spool(values).map_err(Error::io(out)))?;
        Ok(Spooled { file, ending })
    }

    fn copy(self, dim: usize, out: &Path, archive: &mut Archive) -> Result<()> {
        let Spooled { file, mut ending } = self;
        let mut last = std::mem::take(&mut ending.last);
        if let Some(mut file) = file {
            file.rewind().map_err(Error::io(out))?;
            let length = ending.count * dim - last.len();
            let mut block = vec![0.0; BLOCK_FRAMES * dim];
            for start in (0..length).step_by(block.len()) {
                block.truncate(length - start);
                file.read_exact(bytemuck::cast_slice_mut(&mut block)).map_err(Error::io(out))?;
                ending.normalise(&mut block);
                archive.extend(&block)?;
            }
        }
        ending.normalise(&mut last);
        archive.extend(&last)
    }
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
    let spool = |recording: &Recording| Spooled::new(recording, front_end, own_rate, out, context);
    context.monitor.start("features", recordings.len() as u64);
    // Small waves are written while their frames are still in the cache.
    context.in_waves(8, recordings, spool, |recordings, results| {
        for (recording, spooled) in recordings.iter().zip(results) {
            let Ending { rate_hz, count, .. } = spooled.ending;
            let first = *first_rate_hz.get_or_insert(rate_hz);
            if rate_hz != first {
                return Err(
                    recording.error(format!("is at {rate_hz} Hz and the first recording at {first} Hz\n  give --rate"))
                );
            }
            archive.start(&recording.id(), &[count, front_end.dim()])?;
            spooled.copy(front_end.dim(), out, &mut archive)?;
        }
        Ok(())
    })?;
    archive.finish()
}

#[cfg(test)]
mod tests {
    use unguise_audio::{PIECE_S, noise};
    use unguise_features::{MeanNormalisation, Speech};

    use super::*;

    #[test]
    fn a_recording_of_several_pieces_is_written_as_if_it_were_analysed_whole() {
        let folder = tempfile::tempdir().unwrap();
        let context = Context::under(folder.path().join("home"), &());
        let signal = noise(8_000, (2 * PIECE_S + 7) * 8_000, 3.0, 1);
        let [path, out] = ["long.wav", "long.ark"].map(|name| folder.path().join(name));
        std::fs::write(&path, signal.to_wav()).unwrap();
        let recordings = [Recording::file(&path)];
        let front_end =
            FrontEnd { rate_hz: 8_000, deltas: 1, mean: MeanNormalisation::Recording, ..Default::default() };
        let whole = front_end.extract(&Speech::throughout(recordings[0].signal(&context).unwrap()));
        assert!(extract(&recordings[0], &front_end, true, &context).unwrap() == whole);

        write(&recordings, &front_end, true, &out, &context).unwrap();
        let sizes = [whole.len(), whole.dim].map(|size| [&[4][..], &(size as u32).to_le_bytes()].concat()).concat();
        let numbers = Vec::from_iter(whole.values.iter().flat_map(|value| value.to_le_bytes()));
        assert!(std::fs::read(&out).unwrap().ends_with(&[&b"FM "[..], &sizes, &numbers].concat()));
    }
}
