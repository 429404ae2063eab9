//! The figures of a system's trials, with one colour for each named set.

use std::f64::consts::LN_10;

use statrs::distribution::{ContinuousCDF, Normal};
use unguise_evidence::Classes;
use unguise_evidence::curves::{CrossEntropy, cross_entropies, quantiles};
use unguise_evidence::metrics::Ranked;

use crate::chart::{Axis, Chart, MAX_COLOURS, Mark, SIZE, Series};

const RATIO: &str = "log10 likelihood ratio";
/// Infinite ratios are drawn at this log10.
const EDGE: f64 = 40.0;

type Points = Vec<(f64, f64)>;

/// One solid curve for each of the first few `sets`, and perhaps a dashed one beside it.
fn series<T>(sets: &[(&str, T)], mark: Mark, curves: impl Fn(&T) -> [Points; 2]) -> Vec<Series> {
    let both = |(index, (name, set)): (usize, &(&str, T))| {
        let ([points, dashed], colour) = (curves(set), Some(index));
        [
            Series { name: (*name).into(), points, mark, colour },
            Series { points: dashed, mark: Mark::Dashes, colour, ..Default::default() },
        ]
    };
    sets.iter().take(MAX_COLOURS).enumerate().flat_map(both).filter(|series| !series.points.is_empty()).collect()
}

fn guide(points: Points) -> Series {
    Series { points, mark: Mark::Dashes, ..Default::default() }
}

/// A chart whose axes hold all its points.
fn fitted(x_label: &'static str, y_label: &'static str, series: Vec<Series>) -> String {
    let points = || series.iter().flat_map(|series| &series.points);
    let (x, y) =
        (Axis::around(x_label, points().map(|point| point.0)), Axis::around(y_label, points().map(|point| point.1)));
    Chart { size: SIZE, x, y, series }.svg()
}

pub(crate) fn tippett_curves(quantiles: &Classes<Vec<f64>>) -> Classes<Points> {
    let mut curves = quantiles.map(|values| {
        Vec::from_iter(
            values
                .iter()
                .enumerate()
                .map(|(rank, value)| (value.clamp(-EDGE, EDGE), 100.0 * rank as f64 / (values.len() - 1) as f64)),
        )
    });
    curves.different.iter_mut().for_each(|point| point.1 = 100.0 - point.1);
    curves
}

/// Solid: same-speaker trials with this ratio or a lower one. Dashed: different-speaker trials with this or a higher.
pub fn tippett(sets: &[(&str, &Ranked)]) -> String {
    let curves = |set: &&Ranked| {
        let Classes { same, different } =
            tippett_curves(&quantiles(&set.sorted).map(|values| values.iter().map(|value| value / LN_10).collect()));
        [same, different]
    };
    fitted(RATIO, "Trials (%)", series(sets, Mark::Line, curves))
}

/// The convex hull of the ROC on probit axes (Martin et al. 1997).
pub fn det(sets: &[(&str, &Ranked)]) -> String {
    let probit = |rate: f64| Normal::standard().inverse_cdf(rate.clamp(1e-9, 1.0 - 1e-9));
    let (low, high) = (probit(0.0005), probit(0.7));
    let curve = |set: &&Ranked| {
        let corners = Vec::from_iter(set.hull.corners());
        // A straight segment of the hull bends on these axes, most near its ends.
        let along = |(from, to): ((f64, f64), (f64, f64))| {
            (0..=40)
                .map(|step| 0.5 - 0.5 * (f64::from(step) * std::f64::consts::PI / 40.0).cos())
                .map(move |t| (probit(from.1 + t * (to.1 - from.1)), probit(from.0 + t * (to.0 - from.0))))
        };
        let mut points = Vec::from_iter(
            corners
                .windows(2)
                .flat_map(|pair| along((pair[0], pair[1])))
                .filter(|point| [point.0, point.1].iter().all(|x| (low..=high).contains(x))),
        );
        points.dedup_by(|a, b| (a.0 - b.0).abs() + (a.1 - b.1).abs() < 0.01);
        [points, Vec::new()]
    };
    let ticks =
        [0.1, 0.5, 2.0, 5.0, 10.0, 20.0, 40.0, 60.0].map(|percent| (probit(percent / 100.0), percent.to_string()));
    let axis = |label: &str| Axis::new(label, low..high).with_ticks(ticks.to_vec());
    let mut series = series(sets, Mark::Line, curve);
    series.push(guide(vec![(low, low), (high, high)]));
    Chart { size: (SIZE.0, 380), x: axis("False acceptances (%)"), y: axis("False rejections (%)"), series }.svg()
}

/// Empirical cross-entropy (Ramos et al. 2013). Solid: as the ratios are. Dashed: after PAV, and in black with no evidence.
pub fn ece(sets: &[(&str, &Ranked)]) -> String {
    let sets = Vec::from_iter(sets.iter().take(MAX_COLOURS).map(|&(name, set)| (name, cross_entropies(set))));
    let curve = |set: &[CrossEntropy], bits: fn(&CrossEntropy) -> f64| {
        Vec::from_iter(set.iter().map(|point| (point.log10_prior_odds, bits(point))))
    };
    let mut series = series(&sets, Mark::Line, |set| {
        [curve(set, |point| point.actual.min(2.0)), curve(set, |point| point.calibrated)]
    });
    series.extend(sets.first().map(|set| guide(curve(&set.1, |point| point.neutral))));
    fitted("log10 prior odds", "Cross-entropy (bits)", series)
}

/// Each ratio against what PAV makes of it. Calibrated ratios lie along the diagonal.
pub fn pav(sets: &[(&str, &Ranked)]) -> String {
    let steps = |set: &&Ranked| {
        let points = set.hull.0.iter().flat_map(|run| {
            [run.low, run.high]
                .map(|value| ((value / LN_10).clamp(-EDGE, EDGE), (run.shares.same / run.shares.different).log10()))
        });
        [points.filter(|point| point.1.is_finite()).collect(), Vec::new()]
    };
    let mut series = series(sets, Mark::Line, steps);
    let heights = Axis::around("", series.iter().flat_map(|series| &series.points).map(|point| point.1)).range;
    series.push(guide(vec![(heights.start, heights.start), (heights.end, heights.end)]));
    fitted(RATIO, "log10 ratio after PAV", series)
}

/// One dot a speaker, at the mean log10 ratios of their different-speaker and same-speaker trials.
pub fn speakers(sets: &[(&str, Points)]) -> String {
    fitted(
        "Mean log10 LR, different speakers",
        "Mean log10 LR, same speaker",
        series(sets, Mark::Dots, |points| [points.clone(), Vec::new()]),
    )
}

/// Each set's log10 ratios in rising order.
pub fn sorted_ratios(sets: &[(&str, Vec<f64>)]) -> String {
    let curve = |ratios: &Vec<f64>| {
        let mut ratios = ratios.clone();
        ratios.sort_by(f64::total_cmp);
        [ratios.into_iter().zip(1..).map(|(ratio, rank)| (f64::from(rank), ratio)).collect(), Vec::new()]
    };
    fitted("Speakers, sorted", RATIO, series(sets, Mark::Dots, curve))
}

/// The distribution of each set's mean F0s, smoothed by a Gaussian of Silverman's width.
pub fn f0_distributions(sets: &[(&str, Vec<f64>)]) -> String {
    let top_hz = sets.iter().flat_map(|set| &set.1).fold(300.0, |top: f64, hz| top.max(1.15 * hz));
    let density = |values: &Vec<f64>| {
        let (count, deviation) = (values.len() as f64, unguise_evidence::Moments::of(values.iter().copied()).deviation);
        let width_hz = (1.06 * deviation * count.powf(-0.2)).max(3.0);
        let at = |hz: f64| {
            1e3 * values.iter().map(|x| (-0.5 * ((hz - x) / width_hz).powi(2)).exp()).sum::<f64>()
                / (count * width_hz * std::f64::consts::TAU.sqrt())
        };
        [
            (0..=160).map(|step| 50.0 + (top_hz - 50.0) * f64::from(step) / 160.0).map(|hz| (hz, at(hz))).collect(),
            Vec::new(),
        ]
    };
    fitted("Mean F0 (Hz)", "Recordings (% in 10 Hz)", series(sets, Mark::Line, density))
}
