//! The state of work that goes on in the background, as the page shows it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use unguise_corpus::{Error, Monitor, Result};

use crate::remedies::message;
use crate::tasks::Task;

/// The latest so many are kept.
const MAX_NOTES: usize = 20;

#[derive(Clone, Default, Serialize)]
pub struct Progress {
    pub running: bool,
    task: Option<Task>,
    stage: String,
    done: u64,
    total: u64,
    notes: Vec<String>,
    cancelled: bool,
    error: Option<String>,
}

#[derive(Default)]
pub struct Watch(Mutex<Progress>);

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watch {
    /// False if work is going on already.
    pub fn begin(&self, task: Task) -> bool {
        let mut progress = locked(&self.0);
        let is_free = !progress.running;
        if is_free {
            *progress = Progress { running: true, task: Some(task), ..Default::default() };
        }
        is_free
    }

    pub fn end(&self, outcome: Result<()>) {
        let mut progress = locked(&self.0);
        progress.running = false;
        progress.cancelled = matches!(outcome, Err(Error::Cancelled));
        progress.error = outcome.err().filter(|_| !progress.cancelled).as_ref().map(message);
    }

    pub fn cancel(&self) {
        let mut progress = locked(&self.0);
        progress.cancelled |= progress.running;
    }

    pub fn progress(&self) -> Progress {
        locked(&self.0).clone()
    }
}

impl Monitor for Watch {
    fn start(&self, stage: &str, total: u64) {
        let mut progress = locked(&self.0);
        progress.stage = stage.into();
        progress.done = 0;
        progress.total = total;
    }

    fn advance(&self, steps: u64) {
        locked(&self.0).done += steps;
    }

    fn note(&self, text: &str) {
        let notes = &mut locked(&self.0).notes;
        notes.push(text.into());
        notes.drain(..notes.len().saturating_sub(MAX_NOTES));
    }

    fn cancelled(&self) -> bool {
        locked(&self.0).cancelled
    }
}
