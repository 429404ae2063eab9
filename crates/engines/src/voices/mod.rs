//! How many people speak in one recording, and when.
//!
//! The speech is cut into cells of half a second, and each is described by the window of three around it. A group of
//! cells is split in two by those descriptions. Any speech splits somehow, so the halves count as two people only if,
//! each taken as a whole, they differ clearly. Splitting again, and joining what does not differ, finds the rest.

mod clusters;
pub mod linkage;
pub mod segmentation;

use std::collections::BTreeMap;

use faer::{Mat, Side};
use rayon::prelude::*;
use unguise_features::{Frames, FrontEnd, MeanNormalisation, Speech};

use crate::backend::{Backend, mean, unit};
use crate::ivector::{IvectorExtractor, statistics};
use crate::{Measurement, Representation, Result, Scorer, Speaker};
use clusters::Sequence;

pub const CELL_FRAMES: usize = 50;
/// Fewer cells than this are not split.
const MIN_CELLS: usize = 11;
/// A voice with fewer cells than this, three seconds, is never clear.
const MIN_CLEAR_CELLS: usize = 6;
/// A group is judged by no more than this many of its cells.
const JUDGED_CELLS: usize = 120;
/// The evidence of two voices is a weighted sum of a contrast's terms. Their size counts up to the last figure.
const WEIGHTS: [f64; 3] = [-0.25, 1.5, 3.0];
const CLEAR: f64 = 7.75;
const MAX_SIZE: f64 = 20.0;
pub const MAX_SPEAKERS: usize = 12;

pub struct Voices<'a> {
    extractor: &'a IvectorExtractor,
    backend: &'a Backend,
    /// Of all the speech, less its mean.
    frames: Frames,
    /// One for each cell.
    descriptions: Vec<Vec<f32>>,
}

/// How two groups of cells differ.
#[derive(Clone, Copy)]
pub struct Contrast {
    /// By PLDA.
    score: f32,
    /// The squared distance between their mean cepstra.
    distance: f32,
    cells: [usize; 2],
}

impl Contrast {
    /// The score, the log of the distance, and the log of the effective number of cells.
    pub fn terms(&self) -> [f64; 3] {
        let size = 1.0 / self.cells.iter().map(|&cells| 1.0 / cells as f64).sum::<f64>();
        [self.score.into(), f64::from(self.distance.max(f32::MIN_POSITIVE)).ln(), size.min(MAX_SIZE).ln()]
    }

    fn can_be_clear(&self) -> bool {
        self.cells.iter().all(|&cells| cells >= MIN_CLEAR_CELLS)
    }

    fn evidence(&self) -> f64 {
        let evidence: f64 = self.terms().iter().zip(WEIGHTS).map(|(term, weight)| term * weight).sum();
        if self.can_be_clear() { evidence } else { evidence.min(CLEAR) }
    }
}

struct Split {
    halves: [Vec<usize>; 2],
    contrast: Contrast,
}

/// The best split of all the speech.
pub struct Halves {
    /// The half of each cell, 0 or 1.
    pub sides: Vec<usize>,
    pub contrast: Contrast,
    /// Of each half, as if it were a recording of its own.
    pub ivectors: Vec<Vec<f32>>,
}

/// The frames of some speech, as [`Voices::new`] takes them.
pub fn frames(extractor: &IvectorExtractor, speech: &Speech) -> Frames {
    FrontEnd { mean: MeanNormalisation::None, ..extractor.front_end.clone() }.extract(speech)
}

fn centre(values: &mut [f32], dim: usize) {
    let mean = mean(values.chunks_exact(dim));
    values.chunks_exact_mut(dim).for_each(|row| row.iter_mut().zip(&mean).for_each(|(x, mean)| *x -= mean));
}

impl<'a> Voices<'a> {
    pub fn new(extractor: &'a IvectorExtractor, backend: &'a Backend, mut frames: Frames) -> Result<Self> {
        centre(&mut frames.values, frames.dim);
        let mut voices = Voices { extractor, backend, frames, descriptions: Vec::new() };
        let count = voices.frames.len() / CELL_FRAMES;
        if count < MIN_CELLS {
            voices.descriptions.resize(count, Vec::new());
            return Ok(voices);
        }
        let whitening = voices.whitening(&[voices.sample(&Vec::from_iter(0..count))]);
        let batch = |start: usize| {
            // The first and the last cell share their neighbour's window.
            let windows: Vec<usize> = (start..count.min(start + 48)).map(|cell| cell.clamp(1, count - 2) - 1).collect();
            let cells: Vec<_> = (windows[0]..windows[windows.len() - 1] + 3)
                .map(|cell| voices.statistics(voices.cells(cell, 1)).0)
                .collect();
            let sum = |cells: &[Vec<f32>]| {
                Measurement(cells[0].iter().zip(&cells[1]).zip(&cells[2]).map(|((a, b), c)| a + b + c).collect())
            };
            let vectors = extractor
                .variability
                .extract(&windows.iter().map(|window| sum(&cells[window - windows[0]..])).collect::<Vec<_>>())?;
            let describe = |(voice, &window): (Vec<f32>, &usize)| {
                [unit(voice), unit(voices.colour(voices.cells(window, 3), &whitening))].concat()
            };
            Ok(backend.discriminants(&vectors).into_iter().zip(&windows).map(describe).collect::<Vec<_>>())
        };
        voices.descriptions = (0..count).into_par_iter().step_by(48).map(batch).collect::<Result<Vec<_>>>()?.concat();
        Ok(voices)
    }

    fn cells(&self, first: usize, count: usize) -> &[f32] {
        &self.frames.values[first * CELL_FRAMES * self.frames.dim..][..count * CELL_FRAMES * self.frames.dim]
    }

    /// The frames of some of the `cells`, evenly spread.
    fn sample(&self, cells: &[usize]) -> Vec<f32> {
        cells
            .iter()
            .step_by(cells.len().div_ceil(JUDGED_CELLS))
            .flat_map(|&cell| self.cells(cell, 1))
            .copied()
            .collect()
    }

    fn statistics(&self, frames: &[f32]) -> Measurement {
        Measurement(statistics(&self.extractor.ubm, frames, self.extractor.frame_weight))
    }

    /// The map that gives the cepstra after the zeroth unit variance within the `groups` of frames.
    fn whitening(&self, groups: &[Vec<f32>]) -> Mat<f32> {
        let (dim, cepstra, mut centred) =
            (self.frames.dim, self.extractor.front_end.cepstra.max(2) - 1, groups.to_vec());
        centred.iter_mut().for_each(|group| centre(group, dim));
        let all = centred.concat();
        let columns = Mat::from_fn(cepstra, all.len() / dim, |d, frame| all[frame * dim + 1 + d]);
        let mut whitening = Mat::identity(cepstra, cepstra);
        if let Ok(factor) = (&columns * columns.transpose() / columns.ncols() as f64).llt(Side::Lower) {
            factor.L().solve_lower_triangular_in_place(whitening.as_mut());
        }
        whitening
    }

    /// The whitened mean cepstrum of some frames.
    fn colour(&self, frames: &[f32], whitening: &Mat<f32>) -> Vec<f32> {
        let mean = mean(frames.chunks_exact(self.frames.dim));
        whitening.row_iter().map(|row| row.iter().zip(&mean[1..]).map(|(weight, x)| weight * x).sum()).collect()
    }

    fn contrast(&self, groups: [&[usize]; 2]) -> Result<Contrast> {
        let mut frames = groups.map(|cells| self.sample(cells));
        let mut both = frames.concat();
        centre(&mut both, self.frames.dim);
        frames = [both[..frames[0].len()].into(), both[frames[0].len()..].into()];
        let mut vectors =
            self.extractor.variability.extract(&frames.each_ref().map(|frames| self.statistics(frames)))?;
        let score = self.backend.score(&[&Speaker(vectors.remove(0))], &[&Representation(vectors.remove(0))])[0];
        let whitening = self.whitening(&frames);
        let [first, second] = frames.each_ref().map(|frames| self.colour(frames, &whitening));
        let distance: f32 = first.iter().zip(second).map(|(a, b)| (a - b).powi(2)).sum();
        Ok(Contrast { score, distance, cells: groups.map(<[usize]>::len) })
    }

    fn sequence(&self, cells: &[usize]) -> Sequence {
        Sequence::new(cells.iter().map(|&cell| &self.descriptions[cell][..]))
    }

    /// The split of some cells whose halves are least alike.
    fn split(&self, cells: &[usize]) -> Result<Option<Split>> {
        let mut candidates = Vec::new();
        for sides in if cells.len() < MIN_CELLS { Vec::new() } else { self.sequence(cells).splits() } {
            let halves: [Vec<usize>; 2] = [0, 1]
                .map(|half| cells.iter().zip(&sides).filter(|cell| *cell.1 == half).map(|cell| *cell.0).collect());
            candidates.push(Split { contrast: self.contrast([&halves[0], &halves[1]])?, halves });
        }
        Ok(candidates.into_iter().min_by(|a, b| a.contrast.score.total_cmp(&b.contrast.score)))
    }

    /// `None` unless each half is long enough to be judged.
    pub fn halves(&self) -> Result<Option<Halves>> {
        let split = self.split(&Vec::from_iter(0..self.descriptions.len()))?;
        let Some(Split { halves, contrast }) = split.filter(|split| split.contrast.can_be_clear()) else {
            return Ok(None);
        };
        let mut sides = vec![0; self.descriptions.len()];
        halves[1].iter().for_each(|&cell| sides[cell] = 1);
        let alone = |cells: Vec<usize>| {
            let mut frames = self.sample(&cells);
            centre(&mut frames, self.frames.dim);
            self.statistics(&frames)
        };
        Ok(Some(Halves { sides, contrast, ivectors: self.extractor.variability.extract(&halves.map(alone))? }))
    }

    /// Joins `groups` that do not clearly differ, since an early split may have cut one person in two.
    fn rejoin(&self, groups: &mut Vec<Vec<usize>>) -> Result<()> {
        // Groups only grow, so each is known by its first cell and its size, and no pair is judged twice.
        let mut judged = BTreeMap::new();
        while groups.len() > 2 {
            let pairs = Vec::from_iter((1..groups.len()).flat_map(|b| (0..b).map(move |a| [a, b])));
            let name = |pair: &[usize; 2]| pair.map(|index| (groups[index][0], groups[index].len()));
            let judge =
                |pair: &[usize; 2]| Ok((name(pair), self.contrast(pair.map(|index| &groups[index][..]))?.evidence()));
            let fresh = pairs.par_iter().filter(|pair| !judged.contains_key(&name(pair))).map(judge);
            judged.extend(fresh.collect::<Result<Vec<_>>>()?);
            let alike = pairs.iter().map(|pair| (judged[&name(pair)], *pair)).filter(|pair| pair.0 <= CLEAR);
            let Some((_, [a, b])) = alike.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            let joined = groups.remove(b);
            groups[a].extend(joined);
        }
        Ok(())
    }

    /// The speaker of each cell. There are as many as clearly differ, or else as are `wanted` if that many are found.
    pub fn speakers(&self, wanted: Option<usize>) -> Result<Vec<usize>> {
        let all = Vec::from_iter(0..self.descriptions.len());
        let mut groups = vec![(self.split(&all)?, all.clone())];
        while groups.len() < wanted.unwrap_or(MAX_SPEAKERS) {
            let evidence =
                |index: &usize| groups[*index].0.as_ref().map_or(f64::MIN, |split| split.contrast.evidence());
            let best = (0..groups.len()).max_by(|a, b| evidence(a).total_cmp(&evidence(b)));
            let Some(best) = best.filter(|best| evidence(best) > wanted.map_or(CLEAR, |_| f64::MIN)) else { break };
            for half in groups.remove(best).0.expect("it has evidence").halves {
                groups.push((self.split(&half)?, half));
            }
        }
        let mut groups: Vec<Vec<usize>> = groups.into_iter().map(|group| group.1).collect();
        if wanted.is_none() {
            self.rejoin(&mut groups)?;
        }
        let mut speakers = vec![0; all.len()];
        groups.iter().enumerate().for_each(|(speaker, cells)| cells.iter().for_each(|&cell| speakers[cell] = speaker));
        Ok(if groups.len() > 1 {
            self.sequence(&all).refine(speakers.clone(), groups.len()).unwrap_or(speakers)
        } else {
            speakers
        })
    }
}
