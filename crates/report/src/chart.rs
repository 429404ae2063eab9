//! Charts as SVG. Users' text appears only in legends, as text.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use crate::{Messages, NumberFormat};

pub const SIZE: (u32, u32) = (460, 300);
/// Told apart with any common colour blindness, and the first two in grey print too.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 76, 140),
    RGBColor(224, 130, 20),
    RGBColor(0, 158, 115),
    RGBColor(204, 90, 160),
    RGBColor(86, 180, 233),
    RGBColor(150, 40, 20),
    RGBColor(170, 160, 20),
    RGBColor(110, 110, 110),
];
pub const MAX_COLOURS: usize = COLOURS.len();
const FONT: (&str, u32) = ("sans-serif", 15);
const LEGEND_ROW: u32 = 17;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mark {
    #[default]
    Line,
    Dashes,
    Dots,
}

#[derive(Default)]
pub struct Series {
    /// Its legend; it has none if this is empty.
    pub name: String,
    pub points: Vec<(f64, f64)>,
    pub mark: Mark,
    /// Black if absent.
    pub colour: Option<usize>,
}

#[derive(Clone)]
pub struct Axis {
    pub label: String,
    pub range: Range<f64>,
    /// Places and their labels; round numbers if there are none.
    pub ticks: Vec<(f64, String)>,
    numbers: NumberFormat,
}

pub struct Chart {
    pub size: (u32, u32),
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
}

impl Axis {
    pub fn new(label: impl Into<String>, range: Range<f64>) -> Self {
        Axis { label: label.into(), range, ticks: Vec::new(), numbers: NumberFormat::default() }
    }

    /// Wide enough for all the finite `values`, with a margin.
    pub fn around(label: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let ends =
            values.into_iter().filter(|x| x.abs() < 1e12).map(|x| (x, x)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = ends.unwrap_or_default();
        let margin =
            if high - low > 1e-6 * high.abs().max(1.0) { 0.05 * (high - low) } else { 0.5 * high.abs().max(1.0) };
        Axis::new(label, low - margin..high + margin)
    }

    pub fn with_ticks(self, ticks: Vec<(f64, String)>) -> Self {
        Axis { ticks, ..self }
    }

    fn plain(&self) -> RangedCoordf64 {
        self.range.clone().into()
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limit: (i32, i32)) -> i32 {
        self.plain().map(&value.clamp(self.range.start, self.range.end), limit)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if self.ticks.is_empty() || hint.weight().allow_light_points() {
            self.plain().key_points(hint)
        } else {
            self.ticks.iter().map(|tick| tick.0).collect()
        }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks
            .iter()
            .find(|tick| tick.0 == *value)
            .map_or_else(|| self.numbers.plain((value * 1e9).round() / 1e9), |tick| tick.1.clone())
    }
}

impl Series {
    fn style(&self) -> ShapeStyle {
        self.colour.map_or(BLACK, |colour| COLOURS[colour % MAX_COLOURS]).stroke_width(2)
    }
}

impl Chart {
    fn draw(&self, svg: &mut String) -> Result<(), Box<dyn std::error::Error>> {
        let named: Vec<&Series> = self.series.iter().filter(|series| !series.name.is_empty()).collect();
        let columns = if named.iter().any(|series| series.name.chars().count() > 24) { 1 } else { 2 };
        let legend_height = named.len().div_ceil(columns) as u32 * LEGEND_ROW + 2;
        let area = SVGBackend::with_string(svg, (self.size.0, self.size.1 + legend_height)).into_drawing_area();
        area.fill(&WHITE)?;
        let (legend, plot) = area.split_vertically(legend_height);
        for (index, series) in named.into_iter().enumerate() {
            let (x, y) = (60 + 195 * (index % columns) as i32, (index / columns) as i32 * LEGEND_ROW as i32 + 10);
            match series.mark {
                Mark::Dots => legend.draw(&Circle::new((x + 9, y), 3, series.style().filled()))?,
                Mark::Line => legend.draw(&PathElement::new([(x, y), (x + 18, y)], series.style()))?,
                Mark::Dashes => [0, 11].iter().try_for_each(|at| {
                    legend.draw(&PathElement::new([(x + at, y), (x + at + 7, y)], series.style()))
                })?,
            }
            let name: String = series.name.chars().filter(|c| !c.is_control()).take(60).collect();
            legend.draw(&Text::new(name, (x + 24, y - 5), FONT))?;
        }
        let mut chart = ChartBuilder::on(&plot)
            .margin(8)
            .margin_right(14)
            .x_label_area_size(42)
            .y_label_area_size(52)
            .build_cartesian_2d(self.x.clone(), self.y.clone())?;
        (chart.configure_mesh().max_light_lines(0).bold_line_style(BLACK.mix(0.07)).x_labels(8).y_labels(7))
            .label_style(FONT)
            .x_desc(&self.x.label)
            .y_desc(&self.y.label)
            .draw()?;
        for series in &self.series {
            let (points, style) =
                (series.points.iter().copied().filter(|point| !(point.0.is_nan() || point.1.is_nan())), series.style());
            match series.mark {
                Mark::Line => chart.draw_series(LineSeries::new(points, style))?,
                Mark::Dashes => chart.draw_series(DashedLineSeries::new(points, 5, 4, style.stroke_width(1)))?,
                Mark::Dots => chart.draw_series(points.map(|point| Circle::new(point, 2, style.filled())))?,
            };
        }
        Ok(area.present()?)
    }

    /// With the numbers of its axes as a language writes them.
    pub fn svg_in(mut self, messages: &Messages) -> String {
        self.x.numbers = messages.numbers.clone();
        self.y.numbers = messages.numbers.clone();
        self.svg()
    }

    pub fn svg(&self) -> String {
        let mut svg = String::new();
        self.draw(&mut svg).expect("drawing into a string cannot fail");
        svg
    }
}
