//! F1 to F4, with a ceiling that is chosen for the voice.
//!
//! The ceiling is the frequency under which a voice has five formants, and so a measure of its vocal tract. Each frame's
//! envelope is drawn through its harmonics, less the noise (`spectra`). Linear predictors give the envelope's poles
//! (`poles`), and every way to name those F1 to F4 has a cost (`labels`). A stretch of speech takes the ceiling under
//! which the speech around it is named most cheaply, and its tracks are the best path through its frames' labellings.

mod labels;
mod poles;
mod spectra;

use std::ops::Range;

use unguise_audio::Signal;

use crate::speech::runs;
use crate::{Pitch, STEPS_PER_S, viterbi};
use labels::{Labeller, Labelling};
use poles::Autocorrelation;
use spectra::{Harmonics, Spectra};

pub const FORMANTS: usize = 4;

/// From a very long vocal tract, or one lowered by a machine, to a small child's.
const CEILINGS_HZ: [f32; 8] = [4_000.0, 4_400.0, 4_800.0, 5_250.0, 5_750.0, 6_300.0, 6_900.0, 7_600.0];
/// Where the speech says little, a ceiling pays for the square of its logarithm's distance from an adult's.
const USUAL_CEILING_HZ: f32 = 5_400.0;
const UNUSUAL_CEILING_COST: f32 = 10.0;
/// Two predictors have so many poles beyond two a formant. The larger parts close formants, and pays a little.
const SPARE_POLES: [usize; 2] = [1, 4];
const SPARE_COST: f32 = 0.2;
/// Every ceiling is tried on one frame in so many, and a stretch is judged by so many of those on either side.
const PROBE_EVERY: usize = 10;
const PROBE_REACH: usize = 25;

/// One frame every 10 ms, from 0 s to the end of the samples.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Formants {
    /// F1 to F4, each absent where it was not measured.
    pub hz: Vec<[Option<f32>; FORMANTS]>,
    /// The ceiling that was chosen, in the frames that were analysed.
    pub ceiling_hz: Vec<Option<f32>>,
}

/// The frames within `reach` of one, of so many.
fn around(frame: usize, reach: usize, count: usize) -> Range<usize> {
    frame.saturating_sub(reach)..count.min(frame + reach + 1)
}

/// The cheapest labellings of a frame under a ceiling, by predictors with so many poles to `spare`.
fn labellings(harmonics: &Harmonics, ceiling_hz: f32, band_hz: f32, spare: &[usize]) -> Vec<Labelling> {
    let top_hz = ceiling_hz.min(band_hz);
    let order = (10.0 * top_hz / ceiling_hz).round() as usize;
    let autocorrelation = Autocorrelation::of(&harmonics.envelope(top_hz), top_hz);
    let mut labeller = Labeller::new(ceiling_hz, top_hz);
    for (i, spare) in spare.iter().enumerate() {
        labeller.add(&autocorrelation.poles(order + spare), |hz| harmonics.rise(hz), i as f32 * SPARE_COST);
    }
    labeller.best
}

/// The cost of each ceiling in some of the frames.
struct Probes {
    frames: Vec<usize>,
    costs: Vec<[f32; CEILINGS_HZ.len()]>,
}

impl Probes {
    fn of(spectra: &Spectra, stretches: &[Range<usize>]) -> Self {
        let all = stretches.iter().cloned().flatten();
        // A single vowel is probed more closely.
        let every = (all.clone().count() / PROBE_REACH).clamp(1, PROBE_EVERY);
        let frames = Vec::from_iter(all.step_by(every));
        let costs = |&frame: &usize| {
            let harmonics = spectra.harmonics(frame);
            CEILINGS_HZ.map(|ceiling_hz| labellings(&harmonics, ceiling_hz, spectra.top_hz, &SPARE_POLES[..1])[0].cost)
        };
        Probes { costs: frames.iter().map(costs).collect(), frames }
    }

    fn ceiling_hz(&self, stretch: &Range<usize>) -> f32 {
        let first = self.frames.partition_point(|&frame| frame < stretch.start).saturating_sub(PROBE_REACH);
        let end = self.frames.partition_point(|&frame| frame < stretch.end) + PROBE_REACH;
        let near = &self.costs[first..end.min(self.costs.len())];
        let cost = |index: usize| {
            near.iter().map(|costs| costs[index]).sum::<f32>() / near.len() as f32
                + UNUSUAL_CEILING_COST * (CEILINGS_HZ[index] / USUAL_CEILING_HZ).ln().powi(2)
        };
        CEILINGS_HZ[(0..CEILINGS_HZ.len()).min_by(|&a, &b| cost(a).total_cmp(&cost(b))).expect("there are ceilings")]
    }
}

/// The formants of the frames of one `stretch`, each the median of itself and its neighbours.
fn follow(spectra: &Spectra, stretch: Range<usize>, ceiling_hz: f32) -> Vec<[Option<f32>; FORMANTS]> {
    let harmonics = Vec::from_iter(stretch.map(|frame| spectra.harmonics(frame)));
    let frames = Vec::from_iter(harmonics.iter().map(|one| labellings(one, ceiling_hz, spectra.top_hz, &SPARE_POLES)));
    let path = viterbi::best(&frames, |one| -one.cost, Labelling::jump);
    let measured = |frame: usize, k: usize| {
        let near = &path[around(frame, 1, path.len())];
        let mut logs = Vec::from_iter(near.iter().filter(|one| one.found[k]).map(|one| one.logs[k]));
        logs.sort_by(f32::total_cmp);
        let hz = if logs.len() == 3 { logs[1] } else { path[frame].logs[k] }.exp();
        (path[frame].found[k] && !harmonics[frame].hides(hz)).then_some(hz)
    };
    (0..path.len()).map(|frame| std::array::from_fn(|k| measured(frame, k))).collect()
}

impl Formants {
    /// The tracks of any stretch of samples. A few seconds of speech are enough to choose the ceiling well.
    pub fn of(signal: &Signal) -> Self {
        Self::with_pitch(signal, &Pitch::of_voice(signal, &crate::VOICE_HZ))
    }

    /// The same, where the F0 has been tracked already.
    pub fn with_pitch(signal: &Signal, pitch: &Pitch) -> Self {
        let spectra = Spectra::of(signal, pitch);
        let count = spectra.spacings_hz.len();
        let stretches = runs(&Vec::from_iter(spectra.spacings_hz.iter().map(|&hz| hz > 0.0)));
        let probes = Probes::of(&spectra, &stretches);
        let mut formants = Formants { hz: vec![[None; FORMANTS]; count], ceiling_hz: vec![None; count] };
        for stretch in stretches {
            let ceiling_hz = probes.ceiling_hz(&stretch);
            formants.ceiling_hz[stretch.clone()].fill(Some(ceiling_hz));
            formants.hz[stretch.clone()].copy_from_slice(&follow(&spectra, stretch, ceiling_hz));
        }
        formants
    }

    pub fn time_s(frame: usize) -> f64 {
        frame as f64 / STEPS_PER_S as f64
    }
}
