//! Tables as CSV.

use std::io::{self, Write};

use super::names::UniqueNames;
use super::records::{Field, columns, fields, kinds};
use crate::document::{Kind, Table};
use crate::text::printable;

pub(super) fn write_csv(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let (mut writer, mut names, kinds) = (::csv::Writer::from_writer(out), UniqueNames::default(), kinds(table));
    // The caller must still be able to tell a closed pipe.
    let failure = |error: ::csv::Error| match error.into_kind() {
        ::csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    };
    writer.write_record(columns(table).iter().map(|name| names.claim(&spreadsheet_text(name)))).map_err(failure)?;
    for row in table.all_rows() {
        let field = |(field, kind): (Field, &Kind)| match (field, kind) {
            (Field::Text(text), _) => Field::Text(spreadsheet_text(&text)),
            (Field::Integer(number), Kind::Number) => Field::Number(number as f64),
            (field, _) => field,
        };
        writer
            .serialize(fields(table, &row).into_iter().zip(&kinds).map(field).collect::<Vec<_>>())
            .map_err(failure)?;
    }
    writer.flush()
}

/// `text` in a form that neither a spreadsheet nor a terminal will act on.
pub(super) fn spreadsheet_text(text: &str) -> String {
    let text = printable(text);
    let is_negative_number = text.starts_with('-') && text.parse().is_ok_and(f64::is_finite);
    if text.trim_start().starts_with(['=', '+', '-', '@']) && !is_negative_number { format!("'{text}") } else { text }
}
