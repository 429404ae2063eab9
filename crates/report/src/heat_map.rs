//! The ratio of every pair of some recordings, as a square of colours. Users' names are only ever text in it.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// In pixels: the side of the square, and the room for names to its left and for the key below it.
const SIDE: i32 = 720;
const NAMES: i32 = 240;
const KEY: i32 = 60;
/// Names are shown if a row is this high, and numbers if a cell is this wide.
const NAME_ROW: i32 = 9;
const NUMBER_CELL: i32 = 30;
const NAME_CHARACTERS: usize = 34;
/// Colours are deepest from this log10 ratio on.
const DEEPEST: f64 = 3.0;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// Blue for one person and orange for two, which any common colour blindness tells apart.
fn colour(log10_lr: f64) -> RGBColor {
    let deep: [f64; 3] = if log10_lr > 0.0 { [0.0, 76.0, 140.0] } else { [224.0, 130.0, 20.0] };
    let [red, green, blue] = deep.map(|deep| (255.0 + (deep - 255.0) * (log10_lr.abs() / DEEPEST).min(1.0)) as u8);
    RGBColor(red, green, blue)
}

fn text(area: &Area, text: &str, place: (i32, i32), size: i32, side: HPos, ink: RGBColor) -> Drawn {
    let style = ("sans-serif", size).into_font().color(&ink).pos(Pos::new(side, VPos::Center));
    area.draw_text(text, &style, place)
}

/// A cell between two corners, with its number if there is room.
fn cell(area: &Area, corners: [(i32, i32); 2], log10_lr: Option<f64>) -> Drawn {
    let [(left, top), (right, bottom)] = corners;
    let Some(log10_lr) = log10_lr else {
        area.draw(&PathElement::new(corners, BLACK.mix(0.4)))?;
        return area.draw(&PathElement::new([(left, bottom), (right, top)], BLACK.mix(0.4)));
    };
    area.draw(&Rectangle::new(corners, colour(log10_lr).filled()))?;
    if right - left < NUMBER_CELL {
        return Ok(());
    }
    let ink = if log10_lr > DEEPEST / 2.0 { WHITE } else { BLACK };
    let number = format!("{:.1}", (10.0 * log10_lr).trunc() / 10.0 + 0.0);
    text(area, &number, ((left + right) / 2, (top + bottom) / 2), 15, HPos::Center, ink)
}

fn key(area: &Area, top: i32) -> Drawn {
    for step in -3..=3 {
        let left = NAMES + 130 + 45 * (step + 3);
        cell(area, [(left, top), (left + 45, top + 24)], Some(step.into()))?;
    }
    text(area, "two people", (NAMES + 120, top + 12), 16, HPos::Right, BLACK)?;
    text(area, "one person", (NAMES + 455, top + 12), 16, HPos::Left, BLACK)
}

/// The end of a long name, where names of files differ.
fn shortened(name: &str) -> String {
    let skipped = name.chars().count().saturating_sub(NAME_CHARACTERS);
    "…".chars().filter(|_| skipped > 0).chain(name.chars().skip(skipped)).collect()
}

/// The recordings are ordered by their `groups`, which are framed. A `log10_lr` is absent for a refused pair.
pub fn heat_map(names: &[&str], groups: &[Vec<usize>], log10_lr: impl Fn(usize, usize) -> Option<f64>) -> String {
    let order = groups.concat();
    let size = (SIDE / order.len() as i32).clamp(1, 2 * NUMBER_CELL);
    let corner = |row: usize, column: usize| (NAMES + size * column as i32, 2 + size * row as i32);
    let draw = |area: &Area| {
        for (row, &own) in order.iter().enumerate() {
            // The square is the same above its diagonal.
            for (column, &other) in order[..row].iter().enumerate() {
                cell(area, [corner(row, column), corner(row + 1, column + 1)], log10_lr(own, other))?;
            }
            if size >= NAME_ROW {
                let (left, top) = corner(row, row);
                let [middle, height] = [top + size / 2, (size + 2).min(15)];
                text(
                    area,
                    &format!("{} ({})", shortened(names[own]), row + 1),
                    (NAMES - 6, middle),
                    height,
                    HPos::Right,
                    BLACK,
                )?;
                text(area, &(row + 1).to_string(), (left + size / 2, middle), height, HPos::Center, BLACK)?;
            }
        }
        let mut start = 0;
        for group in groups {
            let end = start + group.len();
            if group.len() > 1 {
                area.draw(&Rectangle::new([corner(start, start), corner(end, end)], BLACK.stroke_width(2)))?;
            }
            start = end;
        }
        key(area, corner(order.len(), 0).1 + 20)
    };
    let mut svg = String::new();
    let extent = ((NAMES + SIDE + 2) as u32, (size * order.len() as i32 + KEY) as u32);
    draw(&SVGBackend::with_string(&mut svg, extent).into_drawing_area()).expect("a string takes all that is drawn");
    svg.replacen("<svg", "<svg class=\"wide\"", 1)
}
