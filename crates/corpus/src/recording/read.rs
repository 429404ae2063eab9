//! A recording's samples, a piece at a time, and what reading them finds.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use unguise_audio::{Choice, Line, Pieces, Reader, Signal, choose_channel};

use super::{Content, Recording};
use crate::files::Known;
use crate::simulate::Simulation;
use crate::{Context, Digest, Result};

/// More would be faster on a large machine, but would let memory grow with the threads.
const PIECES_AT_ONCE: usize = 2;

/// The facts about a recording that reading it gives.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub format: String,
    /// The telephone codec that the file itself is coded in.
    pub codec: Option<Line>,
    pub rate_hz: u32,
    pub channels: usize,
    /// The channel analysed, counted from 1.
    pub channel: usize,
    /// The length of the part analysed.
    pub duration_s: f64,
    pub repairs: Vec<String>,
}

impl Recording {
    /// Of its file, or else of its numbers.
    pub fn sha256(&self, context: &Context) -> Result<Digest> {
        let hash =
            |known: &mut Known| Ok(*known.sha256.insert(known.sha256.map_or_else(|| Digest::of_file(&self.path), Ok)?));
        match &self.content {
            Content::File => context.files.with(&self.path, hash).map_err(|cause| self.error(cause)),
            Content::Samples(signal) => Ok(Digest::of_signal(signal)),
            Content::Embedding(vector) => Ok(Digest::of_bytes(bytemuck::cast_slice(vector))),
        }
    }

    /// Names all that its samples depend on.
    pub fn key(&self, context: &Context) -> Result<Digest> {
        let key = (self.sha256(context)?, self.channel, self.start_s, self.end_s);
        // A file without a header is read by its name.
        let extension =
            self.path.extension().map(|extension| extension.to_ascii_lowercase().to_string_lossy().into_owned());
        Ok(match extension.filter(|extension| unguise_audio::is_headerless(extension)) {
            None if self.regions_s.is_empty() => Digest::of(&key),
            extension => Digest::of(&(key, &self.regions_s, extension)),
        })
    }

    fn reader(&self) -> unguise_audio::Result<Reader> {
        match &self.content {
            Content::File => Reader::open(&self.path),
            Content::Samples(signal) => Reader::from_signal(signal.clone()),
            Content::Embedding(_) => Err(unguise_audio::Error::Soundless),
        }
    }

    fn pieces(&self, context: &Context) -> unguise_audio::Result<(Pieces, Choice)> {
        let reader = self.reader()?;
        let choose = |known: &mut Known| match &known.choice {
            Some(choice) => Ok(choice.clone()),
            None => Ok(known.choice.insert(choose_channel(self.reader()?)?).clone()),
        };
        let choice = match self.channel.or((reader.stream.channels == 1).then_some(1)) {
            Some(channel) => Choice { channel, note: None },
            None => context.files.with(&self.path, choose)?,
        };
        Ok((Pieces::new(reader, choice.channel, self.regions())?, choice))
    }

    pub(super) fn channel_count(&self, context: &Context) -> Result<usize> {
        context.permit(&self.path)?;
        Ok(self.reader().map_err(|cause| self.error(cause))?.stream.channels)
    }

    /// Itself, or each of its channels if one would have to be named.
    pub fn channels(&self, context: &Context) -> Result<Vec<Recording>> {
        match self.pieces(context) {
            Err(unguise_audio::Error::AmbiguousChannels(_)) => {
                let count = self.reader().map_err(|cause| self.error(cause))?.stream.channels;
                Ok((1..=count).map(|channel| Recording { channel: Some(channel), ..self.clone() }).collect())
            }
            opened => opened.map(|_| vec![self.clone()]).map_err(|cause| self.error(cause)),
        }
    }

    /// Hands its pieces to `take` for as long as that wants more. Most recordings are one piece.
    pub fn stream(&self, context: &Context, mut take: impl FnMut(Signal) -> Result<bool>) -> Result<Reading> {
        let failed = |cause| match cause {
            unguise_audio::Error::AmbiguousChannels(_) => {
                let way = if self.origin.is_some() {
                    "say which in a `channel` column or key"
                } else {
                    "say which with --channel"
                };
                self.error(format!("{cause}\n  {way}; `unguise inspect` shows the speech in each"))
            }
            _ => self.error(cause),
        };
        let ((mut pieces, choice), mut frames) = (self.pieces(context).map_err(failed)?, 0);
        for piece in &mut pieces {
            let piece = context.check().and_then(|()| piece.map_err(failed))?;
            frames += piece.samples.len() as u64;
            if !take(piece)? {
                break;
            }
        }
        if frames == 0 {
            return Err(self.error("has no samples in its region"));
        }
        let stream = pieces.reader.stream;
        Ok(Reading {
            duration_s: stream.seconds(frames),
            format: stream.format,
            codec: stream.line,
            rate_hz: stream.rate_hz,
            channels: stream.channels,
            channel: choice.channel,
            repairs: stream.repairs.into_iter().chain(choice.note).collect(),
        })
    }

    /// Hands the pieces to `take` a few at once.
    fn stream_waves(&self, context: &Context, mut take: impl FnMut(Vec<Signal>) -> Result<()>) -> Result<Reading> {
        let mut wave = Vec::new();
        let reading = self.stream(context, |piece| {
            wave.push(piece);
            if wave.len() == PIECES_AT_ONCE {
                take(std::mem::take(&mut wave))?;
            }
            Ok(true)
        })?;
        take(wave).map(|()| reading)
    }

    /// Runs `work` on each piece, a few at once, and hands the results to `take` in order.
    pub fn scan_into<T: Send>(
        &self,
        context: &Context,
        work: impl Fn(Signal) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<Reading> {
        self.stream_waves(context, |wave| {
            wave.into_par_iter().map(&work).collect::<Vec<_>>().into_iter().try_for_each(|result| take(result?))
        })
    }

    /// Hands each piece to `take`, after the `simulation` if there is one. The first piece seeds it for all, so that
    /// the voice and the room stay the same.
    pub(crate) fn simulate_into(
        &self,
        simulation: Option<Simulation>,
        context: &Context,
        mut take: impl FnMut(Signal) -> Result<()>,
    ) -> Result<Reading> {
        let Some(simulation) = simulation else { return self.stream(context, |piece| take(piece).map(|()| true)) };
        let mut seed = None;
        self.stream_waves(context, |wave| {
            let seed = *seed.get_or_insert_with(|| Simulation::seed(&wave[0]));
            let pieces: Vec<Signal> = wave.into_par_iter().map(|piece| simulation.apply_seeded(piece, seed)).collect();
            pieces.into_iter().try_for_each(&mut take)
        })
    }

    /// The result of `work` on each piece.
    pub fn scan<T: Send>(
        &self,
        context: &Context,
        work: impl Fn(Signal) -> Result<T> + Sync,
    ) -> Result<(Vec<T>, Reading)> {
        let mut results = Vec::new();
        let keep = |result| {
            results.push(result);
            Ok(())
        };
        self.scan_into(context, work, keep).map(|reading| (results, reading))
    }

    /// For workflows that write no report: repairs become notes.
    pub fn note_repairs(&self, reading: &Reading, context: &Context) {
        reading.repairs.iter().for_each(|repair| context.monitor.note(&format!("{}: {repair}", self.id())));
    }

    /// All its samples at once, after the `simulation` if there is one.
    pub fn simulated(&self, simulation: Option<Simulation>, context: &Context) -> Result<Signal> {
        let mut whole = None::<Signal>;
        let reading = self.simulate_into(simulation, context, |piece| {
            match &mut whole {
                Some(whole) => whole.samples.extend(piece.samples),
                None => whole = Some(piece),
            }
            Ok(())
        })?;
        self.note_repairs(&reading, context);
        Ok(whole.expect("a recording has a piece"))
    }

    pub fn signal(&self, context: &Context) -> Result<Signal> {
        self.simulated(None, context)
    }
}
