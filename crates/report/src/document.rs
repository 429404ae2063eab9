//! The result of a study or an evaluation: one page, whose tables and figures are also files of their own.

use minijinja::value::Serde;
use minijinja::{Value, context};

use crate::page::page;
use crate::{Language, Messages, Phrases};

#[derive(Clone, Debug)]
pub enum Cell {
    Text(String),
    /// With the decimals that the page shows. NaN is an empty cell.
    Number(f64, usize),
}

impl<T: AsRef<str>> From<T> for Cell {
    fn from(text: T) -> Self {
        Cell::Text(text.as_ref().into())
    }
}

impl Cell {
    pub fn count(count: usize) -> Self {
        Cell::Number(count as f64, 0)
    }

    pub fn percent(share: f64) -> Self {
        Cell::Number(100.0 * share, 1)
    }

    fn shown(&self) -> String {
        match *self {
            Cell::Text(ref text) => text.clone(),
            Cell::Number(value, _) if value.is_nan() => String::new(),
            Cell::Number(value, digits) => format!("{value:.digits$}"),
        }
    }
}

pub struct Table {
    /// Of its CSV file.
    pub name: String,
    /// Empty if the page does not show it.
    pub caption: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

pub struct Figure {
    /// Of its SVG file.
    pub name: String,
    pub caption: String,
    pub svg: String,
}

#[derive(Default)]
pub struct Section {
    pub heading: String,
    pub text: Vec<String>,
    pub tables: Vec<Table>,
    pub figures: Vec<Figure>,
}

pub struct Document {
    pub title: String,
    pub sections: Vec<Section>,
}

impl Section {
    pub fn new(heading: &str, text: impl Into<String>) -> Self {
        Section { heading: heading.into(), text: vec![text.into()], ..Default::default() }
    }

    /// `columns` holds the column names, with commas between.
    pub fn table(mut self, name: &str, caption: &str, columns: &str, rows: Vec<Vec<Cell>>) -> Self {
        self.tables.push(Table {
            name: name.into(),
            caption: caption.into(),
            columns: columns.split(',').map(String::from).collect(),
            rows,
        });
        self
    }

    /// A table that is a file only.
    pub fn data(self, name: &str, columns: &str, rows: Vec<Vec<Cell>>) -> Self {
        self.table(name, "", columns, rows)
    }

    pub fn figure(mut self, name: &str, caption: &str, svg: String) -> Self {
        self.figures.push(Figure { name: name.into(), caption: caption.into(), svg });
        self
    }
}

impl Document {
    /// One HTML page that loads nothing.
    pub fn html(&self) -> String {
        let table = |table: &Table| {
            let cell = |cell: &Cell| (cell.shown(), matches!(cell, Cell::Number(..)));
            let rows: Vec<Vec<_>> = table.rows.iter().map(|row| row.iter().map(cell).collect()).collect();
            context! { name => &table.name, caption => &table.caption, columns => Serde(&table.columns), rows => Serde(rows) }
        };
        let figure = |figure: &Figure| context! { caption => &figure.caption, svg => Value::from_safe_string(figure.svg.clone()) };
        let section = |section: &Section| {
            let (tables, figures) = (
                Value::from_iter(section.tables.iter().filter(|table| !table.caption.is_empty()).map(table)),
                Value::from_iter(section.figures.iter().map(figure)),
            );
            context! { heading => &section.heading, text => Serde(&section.text), tables, figures }
        };
        let values = context! { title => &self.title, sections => Value::from_iter(self.sections.iter().map(section)) };
        page("document.html", values, Messages::new(&Language::default()), Phrases::new())
    }
}
