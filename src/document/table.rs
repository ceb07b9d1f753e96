//! A table of results.

use std::borrow::Cow;

use super::lazy::Lazy;
use crate::stats::{Estimate, Figure, Unit};

#[derive(Debug, Clone)]
pub(crate) struct Table {
    /// Its key in JSON and its file's stem; unique among a document's tables.
    pub name: String,
    pub title: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
    /// More rows, in a table that only programs get.
    pub lazy_rows: Option<Lazy<Vec<Cell>>>,
}

impl Table {
    pub fn new(name: impl Into<String>, title: impl Into<String>, columns: Vec<Column>) -> Self {
        Self {
            name: name.into(),
            title: title.into(),
            columns,
            rows: Vec::new(),
            lazy_rows: None,
        }
    }

    /// One figure in each row, with its meaning.
    pub fn of_figures<'a>(name: &str, figures: impl IntoIterator<Item = &'a Figure>) -> Self {
        let columns = vec![
            Column::named("metric"),
            Column::number("value", "value"),
            Column::named("meaning"),
        ];
        let mut table = Self::new(name, "", columns);
        for Figure {
            name,
            meaning,
            unit,
            estimate,
        } in figures
        {
            table.rows.push(vec![
                name.clone().into(),
                Cell::Measure(*estimate, *unit),
                meaning.as_ref().into(),
            ]);
        }
        table
    }

    pub fn with_rows(mut self, rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        self.rows.extend(rows);
        self
    }

    pub fn all_rows(&self) -> impl Iterator<Item = Cow<'_, [Cell]>> {
        self.rows
            .iter()
            .map(Cow::from)
            .chain(self.lazy_rows.iter().flat_map(Lazy::iter).map(Cow::from))
    }
}

/// The type of a column's values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Integer,
    Number,
    Bool,
    Text,
}

#[derive(Debug, Clone)]
pub(crate) struct Column {
    /// The name in JSON, CSV and Parquet.
    pub name: String,
    /// The name in a table that people read.
    pub heading: String,
    pub unit: Unit,
    /// For programs an estimate becomes three fields: `NAME`, `low` and `high` for a table's first
    /// such column, and `NAME`, `NAME_low` and `NAME_high` for later ones.
    pub has_interval: bool,
    /// Its bounds are `NAME_low` and `NAME_high` even if it comes first.
    pub names_bounds: bool,
    /// The column's type, if its cells may not reveal it: they may all be whole, or all be empty.
    pub kind: Option<Kind>,
}

impl Column {
    /// A plain column that people and programs call by one name.
    pub fn named(name: &str) -> Self {
        Self::plain(name, name)
    }

    pub fn of_kind(name: &str, kind: Kind) -> Self {
        Self {
            kind: Some(kind),
            ..Self::named(name)
        }
    }

    /// A column of estimates that are plain numbers, or that bring their own unit.
    pub fn number(name: impl Into<String>, heading: impl Into<String>) -> Self {
        Self::estimate(name, heading, Unit::Number)
    }

    pub fn rate(name: impl Into<String>, heading: impl Into<String>) -> Self {
        Self::estimate(name, heading, Unit::Rate)
    }

    /// A column of names, whole numbers or plain numbers.
    pub fn plain(name: impl Into<String>, heading: impl Into<String>) -> Self {
        Self::exact(name, heading, Unit::Number)
    }

    /// A column of numbers that have no interval.
    pub fn exact(name: impl Into<String>, heading: impl Into<String>, unit: Unit) -> Self {
        Self {
            name: name.into(),
            heading: heading.into(),
            unit,
            has_interval: false,
            names_bounds: false,
            kind: None,
        }
    }

    pub fn estimate(name: impl Into<String>, heading: impl Into<String>, unit: Unit) -> Self {
        Self {
            has_interval: true,
            kind: Some(Kind::Number),
            ..Self::exact(name, heading, unit)
        }
    }

    pub fn with_named_bounds(self) -> Self {
        Self {
            names_bounds: true,
            ..self
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Cell {
    Empty,
    Text(String),
    Bool(bool),
    Integer(i64),
    Number(f64),
    Estimate(Estimate),
    /// An estimate in another unit than its column's, for tables with a metric in each row.
    Measure(Estimate, Unit),
}

impl Cell {
    /// A key's value; a list is shown as JSON.
    pub fn of_json(value: &serde_json::Value) -> Self {
        use serde_json::Value;
        match value {
            Value::Null => Self::Empty,
            Value::Bool(yes) => Self::Bool(*yes),
            Value::String(text) => Self::Text(text.clone()),
            Value::Number(number) if let Some(whole) = number.as_i64() => Self::Integer(whole),
            _ => value
                .as_f64()
                .map_or_else(|| Self::Text(value.to_string()), Self::Number),
        }
    }
}

macro_rules! cell_from {
    ($($from:ty => $make:expr),* $(,)?) => {
        $(impl From<$from> for Cell {
            fn from(value: $from) -> Self {
                $make(value)
            }
        })*
    };
}

cell_from! {
    String => Cell::Text,
    &str => |text: &str| Cell::Text(text.to_owned()),
    bool => Cell::Bool,
    f64 => Cell::Number,
    u32 => |number| Cell::Integer(i64::from(number)),
    u64 => |number| Cell::Integer(number as i64),
    usize => |number| Cell::Integer(number as i64),
    Estimate => Cell::Estimate,
}
