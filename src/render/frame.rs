//! Tables as CSV and Parquet, through polars.

use polars::prelude::{Column, CsvWriter, DataFrame, ParquetWriter, PolarsError, SerWriter};
use serde_json::Value;

use super::names::Names;
use super::records::Records;
use crate::error::{Error, Result, printable};

pub(super) fn csv(records: &Records) -> Result<String> {
    let mut bytes = Vec::new();
    CsvWriter::new(&mut bytes).finish(&mut frame(records, spreadsheet_text)?).map_err(failure)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub(super) fn parquet(records: &Records) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    ParquetWriter::new(&mut bytes).finish(&mut frame(records, str::to_owned)?).map_err(failure)?;
    Ok(bytes)
}

/// `text` in a form that neither a spreadsheet nor a terminal will act on.
pub(super) fn spreadsheet_text(text: &str) -> String {
    let text = printable(text);
    let is_negative_number = text.starts_with('-') && text.parse().is_ok_and(f64::is_finite);
    if text.trim_start().starts_with(['=', '+', '-', '@']) && !is_negative_number { format!("'{text}") } else { text }
}

fn frame(records: &Records, written: fn(&str) -> String) -> Result<DataFrame> {
    let mut names = Names::default();
    let columns = records.fields.iter().enumerate().map(|(index, field)| {
        let values: Vec<&Value> = records.rows.iter().map(|row| &row[index]).collect();
        column(&names.claim(&written(field)), &values, written)
    });
    DataFrame::new(records.rows.len(), columns.collect()).map_err(failure)
}

/// A column of the narrowest type that holds all of `values`.
fn column(name: &str, values: &[&Value], written: fn(&str) -> String) -> Column {
    fn all<T>(values: &[&Value], read: fn(&Value) -> Option<T>) -> Option<Vec<Option<T>>> {
        values.iter().map(|value| if value.is_null() { Some(None) } else { read(value).map(Some) }).collect()
    }
    let has_values = values.iter().any(|value| !value.is_null());
    if has_values && let Some(integers) = all(values, Value::as_i64) {
        Column::new(name.into(), integers)
    } else if let Some(numbers) = all(values, Value::as_f64) {
        Column::new(name.into(), numbers)
    } else if let Some(booleans) = all(values, Value::as_bool) {
        Column::new(name.into(), booleans)
    } else {
        let text = |value: &&Value| match value {
            Value::Null => None,
            Value::String(text) => Some(written(text)),
            other => Some(other.to_string()),
        };
        Column::new(name.into(), values.iter().map(text).collect::<Vec<_>>())
    }
}

fn failure(error: PolarsError) -> Error {
    Error::failure(format!("cannot write a table: {error}"))
}
