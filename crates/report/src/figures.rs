//! Figures as SVG. They hold no text of the user's.

use std::ops::Range;

use plotters::prelude::*;
use unguise_evidence::Classes;
use unguise_evidence::curves::Histogram;

const SIZE: (u32, u32) = (460, 320);
/// Told apart in grey print and with any common colour blindness.
const SAME: RGBColor = RGBColor(0, 76, 140);
const DIFFERENT: RGBColor = RGBColor(224, 130, 20);
const FONT: (&str, u32) = ("sans-serif", 15);
/// Infinite ratios are drawn at this log10.
const EDGE: f64 = 12.0;

struct Plot<'a> {
    x_label: &'a str,
    y_label: &'a str,
    top: f64,
    legends: Classes<&'a str>,
    curves: Classes<Vec<(f64, f64)>>,
    /// Where the case falls.
    marks: &'a [f64],
}

impl Plot<'_> {
    fn x_range(&self) -> Range<f64> {
        let xs = self
            .curves
            .same
            .iter()
            .chain(&self.curves.different)
            .map(|point| point.0)
            .chain(self.marks.iter().copied());
        let (low, high) = xs.fold((0.0f64, 0.0f64), |(low, high), x| (low.min(x), high.max(x)));
        let margin = (0.06 * (high - low)).max(0.2);
        low - margin..high + margin
    }

    fn draw(&self, svg: &mut String) -> Result<(), Box<dyn std::error::Error>> {
        let area = SVGBackend::with_string(svg, SIZE).into_drawing_area();
        area.fill(&WHITE)?;
        // The legend sits in the headroom above the curves.
        let mut chart = (ChartBuilder::on(&area).margin(8).x_label_area_size(42).y_label_area_size(50))
            .build_cartesian_2d(self.x_range(), 0.0..1.34 * self.top)?;
        let y_tick = |y: &f64| if *y <= self.top { format!("{y:.0}") } else { String::new() };
        (chart.configure_mesh().max_light_lines(0).bold_line_style(BLACK.mix(0.07)).x_labels(8).y_labels(8))
            .y_label_formatter(&y_tick)
            .label_style(FONT)
            .x_desc(self.x_label)
            .y_desc(self.y_label)
            .draw()?;
        let key = |style: ShapeStyle| move |(x, y): (i32, i32)| PathElement::new([(x, y), (x + 18, y)], style);
        for (curve, legend, colour) in
            [(&self.curves.same, self.legends.same, SAME), (&self.curves.different, self.legends.different, DIFFERENT)]
        {
            let style = colour.stroke_width(2);
            chart.draw_series(LineSeries::new(curve.iter().copied(), style))?.label(legend).legend(key(style));
        }
        if !self.marks.is_empty() {
            let style = BLACK.stroke_width(2);
            let marks = self.marks.iter().map(|&x| PathElement::new([(x, 0.0), (x, 1.03 * self.top)], style));
            chart.draw_series(marks)?.label("This case").legend(key(style));
        }
        chart.configure_series_labels().position(SeriesLabelPosition::UpperLeft).margin(2).label_font(FONT).draw()?;
        Ok(area.present()?)
    }

    fn svg(&self) -> String {
        let mut svg = String::new();
        self.draw(&mut svg).expect("drawing into a string cannot fail");
        svg
    }
}

/// A Tippett plot of each class's quantiles of log10 LR, with the case's values marked.
pub fn tippett(quantiles: &Classes<Vec<f64>>, marks: &[f64]) -> String {
    let mut curves = quantiles.map(|values| {
        let point =
            |(rank, value): (usize, &f64)| (value.clamp(-EDGE, EDGE), 100.0 * rank as f64 / (values.len() - 1) as f64);
        values.iter().enumerate().map(point).collect::<Vec<_>>()
    });
    curves.different.iter_mut().for_each(|point| point.1 = 100.0 - point.1);
    let legends =
        Classes { same: "Same speaker, this LR or lower", different: "Different speakers, this LR or higher" };
    Plot { x_label: "log10 likelihood ratio", y_label: "Trials (%)", top: 100.0, legends, curves, marks }.svg()
}

/// Each class's histogram of scores, with the case's scores marked.
pub fn distributions(histogram: &Histogram, marks: &[f64]) -> String {
    let curves = histogram.shares.map(|shares| {
        let edge = |bin: usize| histogram.low + bin as f64 * histogram.width;
        let steps = shares
            .iter()
            .enumerate()
            .flat_map(|(bin, share)| [(edge(bin), 100.0 * share), (edge(bin + 1), 100.0 * share)]);
        [(edge(0), 0.0)].into_iter().chain(steps).chain([(edge(shares.len()), 0.0)]).collect::<Vec<_>>()
    });
    let top = curves.same.iter().chain(&curves.different).map(|point| point.1).fold(10.0, f64::max);
    let legends = Classes { same: "Same speaker", different: "Different speakers" };
    Plot { x_label: "Normalised score", y_label: "Trials (%)", top, legends, curves, marks }.svg()
}

/// An F0 track, as seconds and hertz. The axis always reaches 400 Hz, so that a high voice looks high.
pub fn pitch(track: &[(f64, f64)]) -> String {
    let draw = |svg: &mut String| -> Result<(), Box<dyn std::error::Error>> {
        let area = SVGBackend::with_string(svg, (2 * SIZE.0, 190)).into_drawing_area();
        let (start_s, end_s) = (track.first().map_or(0.0, |point| point.0), track.last().map_or(0.0, |point| point.0));
        let top_hz = track.iter().map(|point| 1.05 * point.1).fold(400.0, f64::max);
        let mut chart = ChartBuilder::on(&area)
            .margin(8)
            .x_label_area_size(42)
            .y_label_area_size(56)
            .build_cartesian_2d(start_s - 0.2..end_s + 0.2, 0.0..top_hz)?;
        (chart.configure_mesh().max_light_lines(0).bold_line_style(BLACK.mix(0.07)).y_labels(5))
            .y_label_formatter(&|hz| format!("{hz:.0}"))
            .label_style(FONT)
            .x_desc("Time (s)")
            .y_desc("F0 (Hz)")
            .draw()?;
        chart.draw_series(track.iter().map(|&point| Circle::new(point, 2, SAME.filled())))?;
        Ok(area.present()?)
    };
    let mut svg = String::new();
    draw(&mut svg).expect("drawing into a string cannot fail");
    svg
}
