//! Tables as Parquet, through polars.

use polars::prelude::{Column, DataFrame, ParquetWriter};

use super::records::{Field, FieldKind, Records};
use crate::error::{Error, Result};

pub(super) fn parquet_bytes(records: &Records) -> Result<Vec<u8>> {
    let column = |(index, name): (usize, &String)| {
        let (name, fields) = (name.into(), records.rows.iter().map(|row| &row[index]));
        match records.kind(index) {
            FieldKind::Integer => Column::new(name, fields.map(Field::as_i64).collect::<Vec<_>>()),
            FieldKind::Number => Column::new(name, fields.map(Field::as_f64).collect::<Vec<_>>()),
            FieldKind::Bool => Column::new(name, fields.map(Field::as_bool).collect::<Vec<_>>()),
            FieldKind::Text => Column::new(name, fields.map(text).collect::<Vec<_>>()),
        }
    };
    let mut bytes = Vec::new();
    DataFrame::new(records.rows.len(), records.columns.iter().enumerate().map(column).collect())
        .and_then(|mut frame| ParquetWriter::new(&mut bytes).finish(&mut frame))
        .map_err(|error| Error::failure(format!("cannot write a table: {error}")))?;
    Ok(bytes)
}

fn text(field: &Field) -> Option<String> {
    match field {
        Field::Null => None,
        Field::Text(text) => Some(text.clone()),
        other => serde_json::to_string(other).ok(),
    }
}
