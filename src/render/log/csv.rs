//! The game log as CSV.

use std::io::{self, Write};

use super::{Encoder, LogColumn};
use crate::render::frame::spreadsheet_text;

const BUFFER_BYTES: usize = 1 << 18;

pub(super) struct CsvLog {
    writer: Box<dyn Write + Send>,
    /// For each column, its labels as finished fields.
    labels: Vec<Option<Vec<String>>>,
    buffer: Vec<u8>,
}

impl CsvLog {
    pub fn new(writer: Box<dyn Write + Send>, columns: &[LogColumn]) -> Self {
        let names: String = columns.iter().map(|column| field(&column.name)).collect();
        let labels = |column: &LogColumn| Some(column.labels.as_ref()?.iter().map(|label| field(label)).collect());
        Self { writer, labels: columns.iter().map(labels).collect(), buffer: format!("game{names}\n").into_bytes() }
    }
}

impl Encoder for CsvLog {
    fn append(&mut self, first_game: u64, columns: &[&[u32]]) -> io::Result<()> {
        let Self { writer, labels, buffer } = self;
        let mut digits = itoa::Buffer::new();
        for (row, game) in (0..columns[0].len()).zip(first_game..) {
            buffer.extend_from_slice(digits.format(game).as_bytes());
            for (values, labels) in columns.iter().zip(labels.iter()) {
                match (labels, values[row]) {
                    (Some(labels), index) => buffer.extend_from_slice(labels[index as usize].as_bytes()),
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

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.writer.write_all(&self.buffer)?;
        self.writer.flush()
    }
}

/// `text` as a field, after its comma.
fn field(text: &str) -> String {
    let text = spreadsheet_text(text);
    if text.contains([',', '"']) { format!(",\"{}\"", text.replace('"', "\"\"")) } else { format!(",{text}") }
}
