//! Tables as CSV.

use std::io::{self, Write};

use super::names::UniqueNames;
use super::records::{Field, columns, fields, kinds};
use crate::document::{Kind, Table};
use crate::text::printable;

pub(super) fn write_csv(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = ::csv::Writer::from_writer(out);
    let mut names = UniqueNames::default();
    writer
        .write_record(
            columns(table)
                .iter()
                .map(|name| names.claim(&spreadsheet_text(name))),
        )
        .map_err(io_error)?;
    let kinds = kinds(table);
    for row in table.all_rows() {
        let mut fields = fields(table, &row);
        for (field, kind) in fields.iter_mut().zip(&kinds) {
            match field {
                Field::Text(text) => *text = spreadsheet_text(text),
                Field::Integer(number) if *kind == Kind::Number => {
                    *field = Field::Number(*number as f64)
                }
                _ => {}
            }
        }
        writer.serialize(fields).map_err(io_error)?;
    }
    writer.flush()
}

/// Unlike the library's own conversion, this keeps the error's kind, such as a closed pipe.
fn io_error(error: ::csv::Error) -> io::Error {
    match error.into_kind() {
        ::csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// `text` in a form that neither a spreadsheet nor a terminal will act on.
pub(super) fn spreadsheet_text(text: &str) -> String {
    let text = printable(text);
    let is_negative_number = text.starts_with('-') && text.parse().is_ok_and(f64::is_finite);
    if text.trim_start().starts_with(['=', '+', '-', '@']) && !is_negative_number {
        format!("'{text}")
    } else {
        text
    }
}
