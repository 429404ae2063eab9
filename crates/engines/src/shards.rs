//! Passes over training data that need not fit in memory.
//!
//! Items are cut into shards by their index alone, and the shards' sums are merged in order, so the result has
//! the same bits on any number of threads.

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;

use crate::Result;

/// Arrays of numbers that are read on demand: the features or the statistics of each training segment.
pub trait Source: Sync {
    fn count(&self) -> usize;
    fn read(&self, index: usize) -> std::io::Result<Cow<'_, [f32]>>;
}

impl Source for Vec<Vec<f32>> {
    fn count(&self) -> usize {
        self.len()
    }

    fn read(&self, index: usize) -> std::io::Result<Cow<'_, [f32]>> {
        Ok(Cow::Borrowed(&self[index]))
    }
}

/// Sums over part of the data that add up to the sums over all of it.
pub trait Merge: Send + Sized {
    fn merge(&mut self, other: Self);

    fn merge_into(self, total: &mut Option<Self>) {
        match total {
            Some(total) => total.merge(self),
            None => *total = Some(self),
        }
    }
}

pub(crate) fn add<T: Copy + std::ops::AddAssign>(sums: &mut [T], terms: &[T]) {
    sums.iter_mut().zip(terms).for_each(|(sum, &term)| *sum += term);
}

/// Runs `work` on each shard of `size` out of `count` items, and merges the results.
pub fn over_shards<A: Merge>(count: usize, size: usize, work: impl Fn(Range<usize>) -> Result<A> + Sync) -> Result<A> {
    let shards: Vec<_> = (0..count.max(1)).step_by(size).map(|start| start..count.min(start + size)).collect();
    let mut total: Option<A> = None;
    // One wave holds one accumulator a thread.
    for wave in shards.chunks(rayon::current_num_threads()) {
        for part in wave.par_iter().cloned().map(&work).collect::<Result<Vec<A>>>()? {
            part.merge_into(&mut total);
        }
    }
    Ok(total.expect("there is at least one shard"))
}
