//! A table as programs read it: named fields of plain values.

use serde_json::Value;

use super::names::Names;
use crate::document::{Cell, Figure, Table};

pub(super) struct Records {
    pub fields: Vec<String>,
    /// A value for each field: null, a boolean, a finite number or text.
    pub rows: Vec<Vec<Value>>,
}

impl Records {
    pub fn of_table(table: &Table) -> Self {
        let row = |cells: &Vec<Cell>| {
            let columns = table.columns.iter().enumerate();
            let values = columns.flat_map(|(index, column)| {
                let cell = cells.get(index).unwrap_or(&Cell::Empty);
                value_and_bounds(cell).into_iter().take(if column.has_interval { 3 } else { 1 })
            });
            values.collect()
        };
        Self { fields: fields(table), rows: table.rows.iter().map(row).collect() }
    }

    pub fn of_metrics(metrics: &[Figure]) -> Self {
        let row = |Figure { name, estimate, .. }: &Figure| {
            let [value, low, high] = value_and_bounds(&Cell::Estimate(*estimate));
            vec![name.as_str().into(), value, low, high, estimate.exact.into()]
        };
        let fields = ["metric", "value", "low", "high", "exact"].map(String::from).into();
        Self { fields, rows: metrics.iter().map(row).collect() }
    }

    /// A list of objects.
    pub fn into_json(self) -> Value {
        self.rows.into_iter().map(|row| self.fields.iter().cloned().zip(row).collect::<Value>()).collect()
    }
}

fn fields(table: &Table) -> Vec<String> {
    let first_estimate = table.columns.iter().position(|column| column.has_interval && !column.names_bounds);
    let mut names = Names::default();
    let mut fields = Vec::new();
    for (index, column) in table.columns.iter().enumerate() {
        fields.push(names.claim(&column.name));
        if column.has_interval {
            let prefix = if first_estimate == Some(index) { String::new() } else { format!("{}_", column.name) };
            fields.extend(["low", "high"].map(|bound| names.claim(&format!("{prefix}{bound}"))));
        }
    }
    fields
}

fn value_and_bounds(cell: &Cell) -> [Value; 3] {
    let alone = |value| [value, Value::Null, Value::Null];
    match *cell {
        Cell::Empty => alone(Value::Null),
        Cell::Text(ref text) => alone(text.as_str().into()),
        Cell::Bool(yes) => alone(yes.into()),
        Cell::Integer(number) => [number; 3].map(Value::from),
        Cell::Number(number) => [number; 3].map(Value::from),
        Cell::Estimate(estimate) | Cell::Measure(estimate, _) => {
            [estimate.value, estimate.low, estimate.high].map(Value::from)
        }
    }
}
