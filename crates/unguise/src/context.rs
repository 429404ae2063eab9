//! What every workflow is given besides its request: where to keep things, and whom to tell of its progress.

use std::path::PathBuf;

use rayon::prelude::*;

use crate::{Error, Result};

/// Receives progress and notes. Results never pass through here.
pub trait Monitor: Sync {
    /// A new stage of `total` steps begins.
    fn start(&self, _stage: &str, _total: u64) {}
    fn advance(&self, _steps: u64) {}
    fn note(&self, _text: &str) {}
}

/// Says nothing.
impl Monitor for () {}

pub struct Context<'a> {
    /// Holds numbers derived from voices, which may be deleted at any time.
    pub cache: PathBuf,
    /// Holds installed systems.
    pub systems: PathBuf,
    pub monitor: &'a dyn Monitor,
}

impl<'a> Context<'a> {
    /// Keeps everything under `home`.
    pub fn under(home: PathBuf, monitor: &'a dyn Monitor) -> Self {
        Context { cache: home.join("cache"), systems: home.join("systems"), monitor }
    }

    /// Uses `UNGUISE_HOME` if it is set, and the platform's usual folders otherwise.
    pub fn from_environment(monitor: &'a dyn Monitor) -> Result<Self> {
        if let Some(home) = std::env::var_os("UNGUISE_HOME").filter(|home| !home.is_empty()) {
            return Ok(Self::under(home.into(), monitor));
        }
        let (cache, data) = (dirs::cache_dir().zip(dirs::data_dir()))
            .ok_or_else(|| Error::Request("this user has no home folder\n  set UNGUISE_HOME to a folder".into()))?;
        Ok(Context {
            cache: cache.join("unguise").join("cache"),
            systems: data.join("unguise").join("systems"),
            monitor,
        })
    }

    /// Runs one stage: `work` on each of `items` in parallel. Results keep their order, and so does the first error.
    pub(crate) fn map<T: Sync, R: Send>(
        &self,
        stage: &str,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let mut results = Vec::with_capacity(items.len());
        self.waves(stage, items, work, |_, wave| {
            results.extend(wave);
            Ok(())
        })?;
        Ok(results)
    }

    /// As [`map`](Self::map), but hands the results to `take` a wave at a time, so that they need not all be held.
    pub(crate) fn waves<T: Sync, R: Send>(
        &self,
        stage: &str,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
        mut take: impl FnMut(&[T], Vec<R>) -> Result<()>,
    ) -> Result<()> {
        self.monitor.start(stage, items.len() as u64);
        for wave in items.chunks(96 * rayon::current_num_threads()) {
            let done: Vec<Result<R>> =
                wave.par_iter().with_max_len(1).map(|item| work(item).inspect(|_| self.monitor.advance(1))).collect();
            take(wave, done.into_iter().collect::<Result<_>>()?)?;
        }
        Ok(())
    }
}
