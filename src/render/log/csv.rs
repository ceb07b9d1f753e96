//! The game log as CSV. The library quotes its texts, once each. Rows are then joined here, because
//! one thread writes the log of all, and the library's writer takes four times as long for each
//! field.

use std::io::{self, Write};

use super::label::Label;
use crate::model::RowColumn;
use crate::render::csv::spreadsheet_text;

const BUFFER_BYTES: usize = 1 << 18;

pub(crate) struct CsvLog {
    writer: Box<dyn Write + Send>,
    /// For each column, its labels as finished fields.
    labels: Vec<Option<Vec<Label>>>,
    buffer: Vec<u8>,
}

impl CsvLog {
    pub fn new(writer: Box<dyn Write + Send>, columns: &[RowColumn]) -> io::Result<Self> {
        let mut buffer = b"game".to_vec();
        let mut labels = Vec::new();
        for column in columns {
            // A column without a name continues the field before it. Its labels are the game's own
            // notation, which needs no quotes.
            let continues = column.name.is_empty();
            if !continues {
                buffer.extend(field(&column.name)?);
            }
            let label = |label: &String| {
                if continues {
                    Ok(Label::new(label.clone()))
                } else {
                    field(label).map(Label::new)
                }
            };
            labels.push(
                column
                    .labels
                    .as_ref()
                    .map(|all| all.iter().map(label).collect())
                    .transpose()?,
            );
        }
        buffer.push(b'\n');
        Ok(Self {
            writer,
            labels,
            buffer,
        })
    }

    pub fn append(&mut self, first_game: u64, columns: &[&[u32]]) -> io::Result<()> {
        let Self {
            writer,
            labels,
            buffer,
        } = self;
        let mut digits = itoa::Buffer::new();
        for (row, game) in (0..columns[0].len()).zip(first_game..) {
            buffer.extend_from_slice(digits.format(game).as_bytes());
            for (values, labels) in columns.iter().zip(labels.iter()) {
                match (labels, values[row]) {
                    (Some(labels), index) => labels[index as usize].write(buffer),
                    (None, digit @ 0..10) => buffer.extend_from_slice(&[b',', b'0' + digit as u8]),
                    (None, number) => {
                        buffer.push(b',');
                        buffer.extend_from_slice(digits.format(number).as_bytes());
                    }
                }
            }
            buffer.push(b'\n');
            if buffer.len() >= BUFFER_BYTES {
                writer.write_all(buffer)?;
                buffer.clear();
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.writer.write_all(&self.buffer)?;
        self.writer.flush()
    }
}

/// `text` as a field, after its comma.
fn field(text: &str) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["", &spreadsheet_text(text)])?;
    let mut line = writer
        .into_inner()
        .map_err(csv::IntoInnerError::into_error)?;
    line.pop();
    Ok(line)
}
