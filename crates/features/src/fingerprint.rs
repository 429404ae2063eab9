//! Finds recordings that hold the same utterance, however it was cut, scaled or coded.
//!
//! After Haitsma and Kalker (2002): each step yields one bit for each pair of neighbouring bands, the sign of the
//! change over time of their level difference. Copies share most bits at one time offset; other speech shares half.

use crate::Detection;
use crate::bands::BANDS;
use crate::mel::log_floored;

/// Steps averaged on each side of the change.
const SPAN: usize = 8;
const BITS: usize = BANDS - 1;
/// Marks a step that is not speech.
const PAUSE: u16 = u16::MAX;
/// Shared speech is judged in windows of this many steps (2.5 s), of which this share of bits may differ.
const WINDOW_STEPS: usize = 250;
const MAX_BIT_ERRORS: f64 = 0.22;
/// Only every few steps are indexed; a query tries all of its own.
const INDEX_STRIDE: usize = 2;

/// One word of bits for each step of a recording.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fingerprint(Vec<u16>);

impl Fingerprint {
    pub fn of(detection: &Detection) -> Self {
        let mut levels: Vec<f32> = (detection.powers.values.windows(SPAN * BANDS).step_by(BANDS))
            .flat_map(|span| (0..BANDS).map(|band| span[band..].iter().step_by(BANDS).sum::<f32>()))
            .collect();
        log_floored(&mut levels, f32::MIN_POSITIVE);
        let word = |(step, rows): (usize, &[f32])| {
            let change = |band: usize| rows[SPAN * BANDS + band] - rows[band];
            let bits = (0..BITS).map(|band| u16::from(change(band) > change(band + 1)) << band).sum();
            if detection.steps[step + SPAN] { bits } else { PAUSE }
        };
        Fingerprint(levels.windows((SPAN + 1) * BANDS).step_by(BANDS).enumerate().map(word).collect())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        Fingerprint(bytes.as_chunks().0.iter().map(|&word| u16::from_le_bytes(word)).collect())
    }

    /// The share of bits that differ in the best window, when `other` starts `offset` steps later than this one.
    fn bit_errors(&self, other: &Fingerprint, offset: isize) -> f64 {
        let pairs = self.0[offset.max(0) as usize..].iter().zip(&other.0[(-offset).max(0) as usize..]);
        let errors: Vec<u32> =
            pairs.filter(|&(&a, &b)| a != PAUSE && b != PAUSE).map(|(a, b)| (a ^ b).count_ones()).collect();
        let best = errors.windows(WINDOW_STEPS).step_by(25).map(|window| window.iter().sum::<u32>()).min();
        best.map_or(0.5, |best| f64::from(best) / (WINDOW_STEPS * BITS) as f64)
    }

    /// Each step's key for look-up: its word and part of a later one, which chance rarely repeats.
    fn keys(&self) -> impl Iterator<Item = (usize, u32)> {
        let pairs = self.0.iter().zip(self.0.iter().skip(SPAN)).enumerate();
        pairs
            .filter(|(_, (a, b))| **a != PAUSE && **b != PAUSE)
            .map(|(step, (&a, &b))| (step, u32::from(a) << 4 | u32::from(b >> 2 & 15)))
    }
}

/// Fingerprints arranged so that a search takes time in proportion to the query.
pub struct FingerprintIndex<'a> {
    prints: Vec<&'a Fingerprint>,
    /// Key, recording and step, sorted.
    entries: Vec<(u32, u32, u32)>,
    /// One bit for each key, set if it has entries. Most of a query's keys have none.
    present: Vec<u64>,
}

impl<'a> FingerprintIndex<'a> {
    pub fn new(prints: impl IntoIterator<Item = &'a Fingerprint>) -> Self {
        let prints: Vec<_> = prints.into_iter().collect();
        let mut entries = Vec::new();
        for (recording, print) in prints.iter().enumerate() {
            entries.extend(print.keys().step_by(INDEX_STRIDE).map(|(step, key)| (key, recording as u32, step as u32)));
        }
        entries.sort_unstable();
        let mut present = vec![0; (1 << (BITS + 4)) / 64];
        entries.iter().for_each(|&(key, ..)| present[key as usize / 64] |= 1 << (key % 64));
        FingerprintIndex { prints, entries, present }
    }

    /// The indexed recordings that share at least 2.5 s of speech with `query`, in order.
    pub fn copies_of(&self, query: &Fingerprint) -> Vec<usize> {
        // A key that is everywhere points nowhere, and would make the search quadratic.
        const MAX_HITS: usize = 256;
        let mut votes: Vec<(u32, i32)> = Vec::new();
        for (step, key) in query.keys().filter(|&(_, key)| self.present[key as usize / 64] >> (key % 64) & 1 == 1) {
            let hits = self.entries[self.entries.partition_point(|entry| entry.0 < key)..].iter();
            for &(_, recording, place) in hits.take_while(|entry| entry.0 == key).take(MAX_HITS) {
                votes.push((recording, step as i32 - place as i32));
            }
        }
        votes.sort_unstable();
        let is_copy = |&(recording, offset): &(u32, i32)| {
            query.bit_errors(self.prints[recording as usize], offset as isize) <= MAX_BIT_ERRORS
        };
        let seconded = votes.chunk_by(|a, b| a == b).filter(|same| same.len() >= 2).map(|same| same[0]);
        let mut copies: Vec<usize> = seconded.filter(is_copy).map(|vote| vote.0 as usize).collect();
        copies.dedup();
        copies
    }
}
