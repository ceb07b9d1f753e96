//! Tables as Parquet, through polars.

use std::io::{self, Write};

use polars::io::parquet::write::BatchedWriter;
use polars::prelude::{Column, DataFrame, ParquetWriter};

use super::records::{Field, columns, fields, kinds};
use crate::document::{Kind, Table};

/// A row group holds about this many fields, which bounds the memory that a long table takes.
const FIELDS_AT_ONCE: usize = 1 << 20;

pub(super) fn write_parquet(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    // Readers join files by column, so a column's type must not depend on the values that one file
    // happens to have.
    let declared = table
        .columns
        .iter()
        .flat_map(|column| vec![column.kind; if column.has_interval { 3 } else { 1 }]);
    let kinds: Vec<Kind> = declared
        .zip(kinds(table))
        .map(|(declared, seen)| declared.unwrap_or(seen))
        .collect();
    let mut writer = ParquetRows::new(out, columns(table).into_iter().zip(kinds).collect())?;
    table
        .all_rows()
        .try_for_each(|row| writer.push(fields(table, &row)))?;
    writer.finish()
}

/// Takes one row at a time, and writes one row group at a time.
pub(super) struct ParquetRows<W: Write> {
    writer: BatchedWriter<W>,
    columns: Vec<(String, Kind)>,
    /// The fields of the rows that are not yet written, row after row.
    waiting: Vec<Field>,
}

impl<W: Write> ParquetRows<W> {
    pub fn new(out: W, columns: Vec<(String, Kind)>) -> io::Result<Self> {
        let writer = ParquetWriter::new(out)
            .batched(frame(&columns, &[])?.schema())
            .map_err(io::Error::other)?;
        Ok(Self {
            writer,
            columns,
            waiting: Vec::new(),
        })
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = Field>) -> io::Result<()> {
        self.waiting.extend(row);
        if self.waiting.len() >= FIELDS_AT_ONCE {
            self.end_group()
        } else {
            Ok(())
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        if !self.waiting.is_empty() {
            self.end_group()?;
        }
        self.writer.finish().map(drop).map_err(io::Error::other)
    }

    fn end_group(&mut self) -> io::Result<()> {
        let frame = frame(&self.columns, &self.waiting)?;
        self.waiting.clear();
        self.writer.write_batch(&frame).map_err(io::Error::other)
    }
}

fn frame(columns: &[(String, Kind)], fields: &[Field]) -> io::Result<DataFrame> {
    let mut built = Vec::new();
    for (index, (name, kind)) in columns.iter().enumerate() {
        let name = name.into();
        let fields = fields.iter().skip(index).step_by(columns.len());
        built.push(match kind {
            Kind::Integer => Column::new(name, Vec::from_iter(fields.map(whole))),
            Kind::Number => Column::new(name, Vec::from_iter(fields.map(Field::as_f64))),
            Kind::Bool => Column::new(name, Vec::from_iter(fields.map(Field::as_bool))),
            Kind::Text => Column::new(name, Vec::from_iter(fields.map(text))),
        });
    }
    DataFrame::new(fields.len() / columns.len(), built).map_err(io::Error::other)
}

/// A whole key may have been typed as `20.0` or `1e3`.
fn whole(field: &Field) -> Option<i64> {
    field
        .as_i64()
        .or_else(|| field.as_f64().map(|number| number as i64))
}

fn text(field: &Field) -> Option<String> {
    match field {
        Field::Null => None,
        Field::Text(text) => Some(text.clone()),
        other => serde_json::to_string(other).ok(),
    }
}
