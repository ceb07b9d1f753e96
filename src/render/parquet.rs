//! Tables as Parquet, through polars.

use std::io::{self, Write};

use polars::prelude::{Column, DataFrame, ParquetWriter};

use super::records::{Field, columns, fields, kinds};
use crate::document::{Kind, Table};

/// A row group holds about this many fields, which bounds the memory that a long table takes.
const FIELDS_AT_ONCE: usize = 1 << 20;

pub(super) fn write_parquet(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    // Readers join files by column, so a column's type must not depend on the values that one file happens to have.
    let declared = table.columns.iter().flat_map(|column| vec![column.kind; if column.has_interval { 3 } else { 1 }]);
    let kinds: Vec<Kind> = declared.zip(kinds(table)).map(|(declared, seen)| declared.unwrap_or(seen)).collect();
    let names = columns(table);
    let frame = |rows: &[Vec<Field>]| {
        let column = |index: usize| {
            let (name, fields) = (names[index].as_str().into(), rows.iter().map(|row| &row[index]));
            match kinds[index] {
                Kind::Integer => Column::new(name, fields.map(whole).collect::<Vec<_>>()),
                Kind::Number => Column::new(name, fields.map(Field::as_f64).collect::<Vec<_>>()),
                Kind::Bool => Column::new(name, fields.map(Field::as_bool).collect::<Vec<_>>()),
                Kind::Text => Column::new(name, fields.map(text).collect::<Vec<_>>()),
            }
        };
        DataFrame::new(rows.len(), (0..names.len()).map(column).collect()).map_err(io::Error::other)
    };
    let mut writer = ParquetWriter::new(out).batched(frame(&[])?.schema()).map_err(io::Error::other)?;
    let mut rows = table.all_rows().map(|row| fields(table, &row)).peekable();
    while rows.peek().is_some() {
        let batch: Vec<Vec<Field>> = rows.by_ref().take(FIELDS_AT_ONCE.div_ceil(names.len())).collect();
        writer.write_batch(&frame(&batch)?).map_err(io::Error::other)?;
    }
    writer.finish().map(drop).map_err(io::Error::other)
}

/// A whole key may have been typed as `20.0` or `1e3`.
fn whole(field: &Field) -> Option<i64> {
    field.as_i64().or_else(|| field.as_f64().map(|number| number as i64))
}

fn text(field: &Field) -> Option<String> {
    match field {
        Field::Null => None,
        Field::Text(text) => Some(text.clone()),
        other => serde_json::to_string(other).ok(),
    }
}
