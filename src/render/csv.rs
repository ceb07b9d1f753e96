//! Tables as CSV.

use super::names::Names;
use super::records::{Field, FieldKind, Records};
use crate::error::{Error, Result};
use crate::text::printable;

pub(super) fn csv_text(records: &Records) -> Result<String> {
    let (mut writer, mut names) = (::csv::Writer::from_writer(Vec::new()), Names::default());
    let kinds: Vec<FieldKind> = (0..records.columns.len()).map(|column| records.kind(column)).collect();
    let failure = |error: ::csv::Error| Error::failure(format!("cannot write a table: {error}"));
    writer.write_record(records.columns.iter().map(|name| names.claim(&spreadsheet_text(name)))).map_err(failure)?;
    for row in &records.rows {
        let field = |(field, kind): (&Field, &FieldKind)| match (field, kind) {
            (Field::Text(text), _) => Field::Text(spreadsheet_text(text)),
            (Field::Integer(number), FieldKind::Number) => Field::Number(*number as f64),
            _ => field.clone(),
        };
        writer.serialize(row.iter().zip(&kinds).map(field).collect::<Vec<_>>()).map_err(failure)?;
    }
    writer.flush().map_err(|error| failure(error.into()))?;
    Ok(String::from_utf8_lossy(writer.get_ref()).into_owned())
}

/// `text` in a form that neither a spreadsheet nor a terminal will act on.
pub(super) fn spreadsheet_text(text: &str) -> String {
    let text = printable(text);
    let is_negative_number = text.starts_with('-') && text.parse().is_ok_and(f64::is_finite);
    if text.trim_start().starts_with(['=', '+', '-', '@']) && !is_negative_number { format!("'{text}") } else { text }
}
