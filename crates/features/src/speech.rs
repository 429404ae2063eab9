//! Speech detection from band powers, with no use of voicing, so that whispers count as speech.
//!
//! The noise spectrum N is the mean of the quietest steps nearby. A step with band powers P rises above it by
//! 10 log10 mean(P / N) dB, and is speech when that passes a margin and the step is within a range of the loud
//! speech nearby. Tones are set aside first, and a sound whose spectrum never changes shape is no speech at all.

use std::ops::Range;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use unguise_audio::{Signal, TELEPHONE_RATE_HZ};

use crate::bands::{BANDS, band_powers, mean_powers, quantile};
use crate::mel::log_floored;
use crate::{Frames, InvalidOption, Levels, Pitch, PitchTracker, require};

/// Decisions made each second.
pub const STEPS_PER_S: usize = 100;
/// Noise and loudness are estimated afresh for each stretch of about this many steps.
const STRETCH_STEPS: usize = 30 * STEPS_PER_S;
/// The quietest share of a stretch that is taken for noise.
const NOISE_SHARE: f64 = 0.08;
/// Steps this far (90 dB) below the loudest are digital silence: neither speech nor noise.
const SILENT_RATIO: f32 = 1e-9;
/// Sounds shorter than this are clicks.
const MIN_RUN_STEPS: usize = 5;
/// A spectrum is a tone if, against so many steps before, it changes by less than this share for this many steps. No
/// voice is so steady. The two notes of a dial tone beat, but repeat after a tenth of a second.
const TONES: [(usize, f32, usize); 2] = [(1, 0.004, 6), (10, 0.03, 15)];
/// Speech changes its spectral shape by more than this, in dB rms; noise of any loudness does not.
const MIN_SHAPE_CHANGE_DB: f32 = 2.0;

/// The options of speech detection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Detector {
    /// How far speech rises above the noise.
    pub margin_db: f32,
    /// How far speech may lie below the loud speech nearby.
    pub range_db: f32,
    /// Time kept on either side of each run of speech.
    pub hangover_ms: usize,
}

impl Default for Detector {
    fn default() -> Self {
        Detector { margin_db: 4.5, range_db: 40.0, hangover_ms: 30 }
    }
}

/// A signal and the parts of it that are speech.
#[derive(Clone, Debug)]
pub struct Speech {
    pub signal: Signal,
    /// One decision every 10 ms.
    pub steps: Vec<bool>,
    pitch: OnceLock<Pitch>,
}

/// What speech detection finds out about a signal.
pub struct Detection {
    pub steps: Vec<bool>,
    pub levels: Levels,
    pub(crate) powers: Frames,
}

/// The maximal runs of `true`.
pub(crate) fn runs(steps: &[bool]) -> Vec<Range<usize>> {
    let mut start = 0;
    let groups = steps.chunk_by(|a, b| a == b).map(|group| {
        start += group.len();
        (group[0], start - group.len()..start)
    });
    groups.filter_map(|(on, run)| on.then_some(run)).collect()
}

/// Marks tones, with the steps around them that their onsets smear into.
fn tones(powers: &Frames, totals: &[f32]) -> Vec<bool> {
    let mut tone = vec![false; totals.len()];
    for (lag, most, least_steps) in TONES {
        let change =
            |step: usize| powers.row(step).iter().zip(powers.row(step - lag)).map(|(a, b)| (a - b).abs()).sum::<f32>();
        let steady: Vec<bool> =
            (0..totals.len()).map(|step| step >= lag && change(step) < most * totals[step]).collect();
        for run in runs(&steady).into_iter().filter(|run| run.len() >= least_steps) {
            tone[run.start.saturating_sub(3 + lag)..(run.end + 3).min(totals.len())].fill(true);
        }
    }
    tone
}

/// The rms change of the spectrum's shape, in dB, over 50 ms averages of the marked steps.
fn shape_change_db(powers: &Frames, steps: &[bool]) -> f32 {
    let mut shapes = Frames { dim: BANDS, values: Vec::new() };
    for (block, marks) in powers.values.as_chunks::<{ 5 * BANDS }>().0.iter().zip(steps.as_chunks::<5>().0) {
        if marks.iter().all(|&mark| mark) {
            let mut logs: [f32; BANDS] = std::array::from_fn(|band| block[band..].iter().step_by(BANDS).sum());
            log_floored(&mut logs, f32::MIN_POSITIVE);
            let level = logs.iter().sum::<f32>() / BANDS as f32;
            shapes.values.extend(logs.map(|log| (log - level) * 10.0 * std::f32::consts::LOG10_E));
        }
    }
    shapes.normalise(usize::MAX, false);
    (shapes.values.iter().map(|&x| f64::from(x * x)).sum::<f64>() / shapes.values.len().max(1) as f64).sqrt() as f32
}

impl Detector {
    /// Names the first option that cannot work.
    pub fn check(&self) -> Result<(), InvalidOption> {
        require((1.0..=30.0).contains(&self.margin_db), "margin_db", "1 to 30")?;
        require((10.0..=90.0).contains(&self.range_db), "range_db", "10 to 90")?;
        require(self.hangover_ms <= 500, "hangover_ms", "0 to 500")
    }

    pub fn detect(&self, signal: &Signal) -> Detection {
        let powers = band_powers(signal);
        let count = powers.len();
        let totals: Vec<f32> = powers.rows().map(|row| row.iter().sum()).collect();
        let silence = totals.iter().fold(0.0f32, |a, &b| a.max(b)) * SILENT_RATIO;
        let usable: Vec<bool> =
            tones(&powers, &totals).iter().zip(&totals).map(|(tone, &total)| !tone && total > silence).collect();
        let (mut loud, mut quiet) = (vec![false; count], vec![false; count]);
        let stretches = (count / STRETCH_STEPS).max(1);
        for stretch in 0..stretches {
            let span = stretch * count / stretches..(stretch + 1) * count / stretches;
            let steps: Vec<usize> = span.filter(|&step| usable[step]).collect();
            self.mark_stretch(&powers, &totals, &steps, &mut loud, &mut quiet);
        }
        let (mut steps, hangover) = (vec![false; count], self.hangover_ms * STEPS_PER_S / 1_000);
        if shape_change_db(&powers, &loud) >= MIN_SHAPE_CHANGE_DB {
            for run in runs(&loud).into_iter().filter(|run| run.len() >= MIN_RUN_STEPS) {
                let span = run.start.saturating_sub(hangover)..(run.end + hangover).min(count);
                steps[span.clone()].copy_from_slice(&usable[span]);
            }
        }
        let levels = Levels {
            speech: mean_powers(&powers, |step| steps[step]),
            noise: mean_powers(&powers, |step| quiet[step]),
        };
        Detection { steps, levels, powers }
    }

    /// Marks which of one stretch's `steps` stand out as `loud`, and which are `quiet` enough to be its noise.
    fn mark_stretch(&self, powers: &Frames, totals: &[f32], steps: &[usize], loud: &mut [bool], quiet: &mut [bool]) {
        if steps.is_empty() {
            return;
        }
        // Choosing by the neighbours' level keeps a step's own fluctuation from biasing the noise downward.
        let around =
            |step: usize| totals[step.saturating_sub(3)] + totals[(step + 3).min(totals.len() - 1)] + totals[step];
        let quiet_level = quantile(&mut steps.iter().map(|&step| around(step)).collect::<Vec<_>>(), NOISE_SHARE);
        let peak = quantile(&mut steps.iter().map(|&step| totals[step]).collect::<Vec<_>>(), 0.97);
        let (mut noise, mut count) = ([0.0f32; BANDS], 0.0);
        for &step in steps.iter().filter(|&&step| around(step) <= quiet_level) {
            quiet[step] = true;
            noise.iter_mut().zip(powers.row(step)).for_each(|(noise, power)| *noise += power);
            count += 1.0;
        }
        // An empty band must not make a trace of sound in it look loud.
        let weights = noise.map(|noise| 1.0 / (BANDS as f32 * (noise / count).max(peak * 1e-7)));
        let rise =
            |step: usize| powers.row(step).iter().zip(&weights).map(|(power, weight)| power * weight).sum::<f32>();
        let rises: Vec<f32> = steps.iter().map(|&step| rise(step)).collect();
        let (margin, floor) = (10f32.powf(self.margin_db / 10.0), peak * 10f32.powf(-self.range_db / 10.0));
        for (index, &step) in steps.iter().enumerate() {
            let near = &rises[index.saturating_sub(1)..(index + 2).min(rises.len())];
            loud[step] = near.iter().sum::<f32>() > margin * near.len() as f32 && totals[step] > floor;
        }
    }

    /// The signal with its speech marked.
    pub fn mark(&self, signal: Signal) -> Speech {
        let steps = self.detect(&signal).steps;
        Speech::new(signal, steps)
    }
}

impl Detection {
    /// Steps of speech.
    pub fn net_steps(&self) -> usize {
        self.steps.iter().filter(|&&step| step).count()
    }

    /// Start and end of each run of speech, in seconds.
    pub fn spans_s(&self) -> Vec<(f64, f64)> {
        // A step's 25 ms frame is centred about one step after its start.
        let time_s = |step: usize| (step + 1) as f64 / STEPS_PER_S as f64;
        runs(&self.steps).into_iter().map(|run| (time_s(run.start), time_s(run.end))).collect()
    }
}

impl Speech {
    pub fn new(signal: Signal, steps: Vec<bool>) -> Speech {
        Speech { signal, steps, pitch: OnceLock::new() }
    }

    /// The F0 track that [`pitch`](Self::pitch) gives for a signal.
    pub fn track(signal: &Signal) -> Pitch {
        PitchTracker::WIDE.track(&signal.at_rate(TELEPHONE_RATE_HZ))
    }

    /// Its F0 in the telephone band, which is tracked when it is first asked for.
    pub fn pitch(&self) -> &Pitch {
        self.pitch.get_or_init(|| Self::track(&self.signal))
    }

    /// The same, with the result of [`track`](Self::track) at hand.
    pub fn with_pitch(self, pitch: Pitch) -> Speech {
        Speech { pitch: pitch.into(), ..self }
    }

    /// The whole signal, taken as speech.
    pub fn throughout(signal: Signal) -> Speech {
        let steps = vec![true; (signal.duration_s() * STEPS_PER_S as f64).ceil() as usize];
        Speech::new(signal, steps)
    }

    /// Steps of speech.
    pub fn net_steps(&self) -> usize {
        self.steps.iter().filter(|&&step| step).count()
    }

    fn sample_at(&self, step: usize) -> usize {
        step * self.signal.rate_hz as usize / STEPS_PER_S
    }

    /// The part that holds the given steps of speech, counted from the first.
    pub fn excerpt(&self, net: Range<usize>) -> Speech {
        let places: Vec<usize> =
            (0..self.steps.len()).filter(|&step| self.steps[step]).take(net.end).skip(net.start).collect();
        let span = places.first().map_or(0, |&first| first)..places.last().map_or(0, |last| last + 1);
        // The last step's frame reaches two steps further.
        let samples = self.sample_at(span.start)..self.sample_at(span.end + 2).min(self.signal.samples.len());
        let signal = Signal { rate_hz: self.signal.rate_hz, samples: self.signal.samples[samples].to_vec() };
        Speech::new(signal, self.steps[span].to_vec())
    }

    /// This speech followed by `other`.
    pub fn join(mut self, other: Speech) -> Speech {
        self.steps.extend([false; 2]);
        self.signal.samples.resize(self.sample_at(self.steps.len()), 0.0);
        self.signal.samples.extend(&other.signal.at_rate(self.signal.rate_hz).samples);
        self.steps.extend(&other.steps);
        Speech::new(self.signal, self.steps)
    }
}
