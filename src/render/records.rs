//! A table as programs read it: named columns of plain values.

use serde::Serialize;

use super::names::UniqueNames;
use crate::document::{Cell, Column, Document, Kind, Table};
use crate::error::{Error, Result};
use crate::stats::{Figure, Figures};

/// One of a result's tables, with the columns that its CSV file has.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Records {
    /// Its key under `tables` in JSON.
    pub name: String,
    /// An estimate takes three: its value, and the two ends of its interval.
    pub columns: Vec<String>,
    /// Each has one field for each column.
    pub rows: Vec<Vec<Field>>,
}

/// One value in [`Records`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Field {
    /// There is no value, or it is undefined or infinite.
    Null,
    /// Yes or no.
    Bool(bool),
    /// A count, or a key's whole value.
    Integer(i64),
    /// A finite number. A rate is a fraction.
    Number(f64),
    /// A name or a sentence.
    Text(String),
}

impl Field {
    /// Any number, whole or not.
    pub fn as_f64(&self) -> Option<f64> {
        if let Self::Number(number) = self {
            Some(*number)
        } else {
            self.as_i64().map(|number| number as f64)
        }
    }

    /// A whole number.
    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Integer(number) = self {
            Some(*number)
        } else {
            None
        }
    }

    /// Yes or no.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(yes) = self {
            Some(*yes)
        } else {
            None
        }
    }

    /// Text.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self {
            Some(text)
        } else {
            None
        }
    }
}

impl Records {
    /// One column's fields, from the first row on. The error suggests the nearest name.
    pub fn column(&self, name: &str) -> Result<impl Iterator<Item = &Field> + use<'_>> {
        let unknown = || {
            Error::input(format!("the table `{}` has no column `{name}`", self.name))
                .suggest(name, &self.columns)
        };
        let index = self
            .columns
            .iter()
            .position(|column| column == name)
            .ok_or_else(unknown)?;
        Ok(self.rows.iter().map(move |row| &row[index]))
    }
}

pub(super) fn metrics_table(metrics: &Figures) -> Table {
    let columns = vec![
        Column::of_kind("metric", Kind::Text),
        Column::number("value", ""),
        Column::of_kind("exact", Kind::Bool),
    ];
    let row = |Figure { name, estimate, .. }: &Figure| {
        vec![
            name.as_str().into(),
            (*estimate).into(),
            estimate.exact.into(),
        ]
    };
    Table::new("metrics", "", columns).with_rows(metrics.iter().map(row))
}

/// For each of its [`columns`], the narrowest type that holds every field.
pub(super) fn kinds(table: &Table) -> Vec<Kind> {
    // If every column declares its kind, a long table need not be read twice. `Kind::Number` does
    // not count, since such a column may turn out to hold only whole numbers.
    if let Some(declared) = table
        .columns
        .iter()
        .map(|column| column.kind.filter(|kind| *kind != Kind::Number))
        .collect()
    {
        return declared;
    }
    let mut kinds = vec![None; columns(table).len()];
    for row in table.all_rows() {
        for (kind, field) in kinds.iter_mut().zip(fields(table, &row)) {
            *kind = Some(match (*kind, field) {
                (_, Field::Null) => continue,
                (None | Some(Kind::Integer), Field::Integer(_)) => Kind::Integer,
                (
                    None | Some(Kind::Integer | Kind::Number),
                    Field::Integer(_) | Field::Number(_),
                ) => Kind::Number,
                (None | Some(Kind::Bool), Field::Bool(_)) => Kind::Bool,
                _ => Kind::Text,
            });
        }
    }
    kinds
        .into_iter()
        .map(|kind| kind.unwrap_or(Kind::Number))
        .collect()
}

/// Every table of `document`, or only the one with this name.
pub(crate) fn all_records<'a>(
    document: &'a Document,
    only: Option<&'a str>,
) -> impl Iterator<Item = Records> + 'a {
    document
        .tables()
        .filter(move |table| only.is_none_or(|name| table.name == name))
        .map(|table| Records {
            name: table.name.clone(),
            columns: columns(table),
            rows: table.all_rows().map(|row| fields(table, &row)).collect(),
        })
}

pub(super) fn columns(table: &Table) -> Vec<String> {
    let first_estimate = table
        .columns
        .iter()
        .position(|column| column.has_interval && !column.names_bounds);
    let mut names = UniqueNames::default();
    let mut columns = Vec::new();
    for (index, column) in table.columns.iter().enumerate() {
        columns.push(names.claim(&column.name));
        if column.has_interval {
            let prefix = if first_estimate == Some(index) {
                String::new()
            } else {
                format!("{}_", column.name)
            };
            columns.extend(["low", "high"].map(|bound| names.claim(&format!("{prefix}{bound}"))));
        }
    }
    columns
}

pub(super) fn fields(table: &Table, row: &[Cell]) -> Vec<Field> {
    let mut fields = Vec::new();
    for (index, column) in table.columns.iter().enumerate() {
        let [value, low, high] = value_and_bounds(row.get(index).unwrap_or(&Cell::Empty));
        fields.push(value);
        if column.has_interval {
            fields.extend([low, high]);
        }
    }
    fields
}

fn value_and_bounds(cell: &Cell) -> [Field; 3] {
    let alone = |field| [field, Field::Null, Field::Null];
    let number = |number: f64| {
        if number.is_finite() {
            Field::Number(number)
        } else {
            Field::Null
        }
    };
    match *cell {
        Cell::Empty => alone(Field::Null),
        Cell::Text(ref text) => alone(Field::Text(text.clone())),
        Cell::Bool(yes) => alone(Field::Bool(yes)),
        Cell::Integer(whole) => [whole; 3].map(Field::Integer),
        Cell::Number(exact) => [exact; 3].map(number),
        Cell::Estimate(figure) | Cell::Measure(figure, _) => {
            [figure.value, figure.low, figure.high].map(number)
        }
    }
}

/// Each finding's topic, text and command.
pub(crate) fn finding_fields(document: &Document) -> impl Iterator<Item = [&str; 3]> {
    document
        .findings
        .iter()
        .map(|finding| [finding.topic, &finding.text, &finding.command])
}
