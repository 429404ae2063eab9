//! The figures of a case's report and of a validation document.

use unguise_evidence::Classes;
use unguise_evidence::curves::{CrossEntropy, Histogram};

use crate::Messages;
use crate::chart::{Axis, Chart, Mark, SIZE, Series};
use crate::plots::tippett_curves;

/// Each class's curve, and a line at each place where the case falls.
fn marked(
    x_label: String,
    top: f64,
    names: [String; 2],
    curves: Classes<Vec<(f64, f64)>>,
    marks: &[f64],
    messages: &Messages,
) -> String {
    let class = |(index, points): (usize, Vec<(f64, f64)>)| Series {
        name: names[index].clone(),
        points,
        colour: Some(index),
        mark: Mark::Line,
    };
    let mark = |(index, &x): (usize, &f64)| Series {
        name: if index == 0 { messages.word("chart-this-case") } else { String::new() },
        points: vec![(x, 0.0), (x, top)],
        ..Default::default()
    };
    let series: Vec<Series> = [curves.same, curves.different]
        .into_iter()
        .enumerate()
        .map(class)
        .chain(marks.iter().enumerate().map(mark))
        .collect();
    let x = Axis::around(x_label, series.iter().flat_map(|series| &series.points).map(|point| point.0).chain([0.0]));
    Chart { size: (SIZE.0, 260), x, y: Axis::new(messages.word("chart-trials"), 0.0..1.02 * top), series }
        .svg_in(messages)
}

/// A Tippett plot of each class's quantiles of log10 LR, with the case's values marked.
pub fn tippett(quantiles: &Classes<Vec<f64>>, marks: &[f64], messages: &Messages) -> String {
    let names = [messages.word("chart-tippett-same"), messages.word("chart-tippett-different")];
    marked(messages.word("chart-log-ratio"), 100.0, names, tippett_curves(quantiles), marks, messages)
}

/// Each class's histogram of scores, with the case's scores marked.
pub fn distributions(histogram: &Histogram, marks: &[f64], messages: &Messages) -> String {
    let curves = histogram.shares.map(|shares| {
        let edge = |bin: usize| histogram.low + bin as f64 * histogram.width;
        let steps = shares
            .iter()
            .enumerate()
            .flat_map(|(bin, share)| [(edge(bin), 100.0 * share), (edge(bin + 1), 100.0 * share)]);
        [(edge(0), 0.0)].into_iter().chain(steps).chain([(edge(shares.len()), 0.0)]).collect::<Vec<_>>()
    });
    let top = curves.same.iter().chain(&curves.different).map(|point| point.1).fold(10.0, f64::max);
    let names = [messages.word("chart-scores-same"), messages.word("chart-scores-different")];
    marked(messages.word("chart-score"), top, names, curves, marks, messages)
}

/// An F0 track, as seconds and hertz. The axis always reaches 400 Hz, so that a high voice looks high.
pub fn pitch(track: &[(f64, f64)], messages: &Messages) -> String {
    let x = Axis::around(messages.word("chart-time"), track.iter().map(|point| point.0));
    let top_hz = track.iter().map(|point| 1.05 * point.1).fold(400.0, f64::max);
    let series = vec![Series { points: track.into(), mark: Mark::Dots, colour: Some(0), ..Default::default() }];
    Chart { size: (2 * SIZE.0, 190), x, y: Axis::new("F0 (Hz)", 0.0..top_hz), series }.svg_in(messages)
}

/// The empirical cross-entropy of some ratios, beside that of their ideal calibration and that of no evidence.
pub fn cross_entropy(points: &[CrossEntropy], messages: &Messages) -> String {
    let curve = |name: String, bits: fn(&CrossEntropy) -> f64, mark: Mark, colour: Option<usize>| Series {
        name,
        points: points.iter().map(|point| (point.log10_prior_odds, bits(point))).collect(),
        mark,
        colour,
    };
    let series = vec![
        curve(messages.word("chart-as-reported"), |point| point.actual, Mark::Line, Some(0)),
        curve(messages.word("chart-ideal"), |point| point.calibrated, Mark::Dashes, Some(0)),
        curve(messages.word("chart-no-evidence"), |point| point.neutral, Mark::Dashes, None),
    ];
    let x = Axis::around(messages.word("chart-prior-odds"), points.iter().map(|point| point.log10_prior_odds));
    let top = points.iter().map(|point| point.actual).fold(1.0, f64::max);
    Chart { size: (SIZE.0, 260), x, y: Axis::new(messages.word("chart-cross-entropy"), 0.0..1.02 * top), series }
        .svg_in(messages)
}
