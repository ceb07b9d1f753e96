//! The game log as CSV. The library quotes its texts, once each. Rows are then joined here, because
//! one thread writes the log of all, and the library's writer takes four times as long for each
//! field.

use std::io::{self, Write};

use super::label::Label;
use crate::model::RowColumn;
use crate::render::csv::spreadsheet_text;
use crate::stats::Wide;

const BUFFER_BYTES: usize = 1 << 18;

pub(crate) struct CsvLog {
    writer: Box<dyn Write + Send>,
    /// How to write each column.
    formats: Vec<Format>,
    buffer: Vec<u8>,
}

enum Format {
    Count,
    /// The column's labels, as finished fields.
    Labels(Vec<Label>),
    /// The column holds the low half of a wide number, and the next column its high half.
    Wide(Wide),
    HighHalf,
}

impl CsvLog {
    pub fn new(writer: Box<dyn Write + Send>, columns: &[RowColumn]) -> io::Result<Self> {
        let mut buffer = b"game".to_vec();
        let mut formats = Vec::new();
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
            formats.push(match (&column.labels, column.wide) {
                (Some(all), _) => Format::Labels(all.iter().map(label).collect::<io::Result<_>>()?),
                (None, Some(wide)) => Format::Wide(wide),
                (None, None) if continues => Format::HighHalf,
                (None, None) => Format::Count,
            });
        }
        buffer.push(b'\n');
        Ok(Self {
            writer,
            formats,
            buffer,
        })
    }

    pub fn append(&mut self, first_game: u64, columns: &[&[u32]]) -> io::Result<()> {
        let Self {
            writer,
            formats,
            buffer,
        } = self;
        let mut digits = itoa::Buffer::new();
        for (row, game) in (0..columns[0].len()).zip(first_game..) {
            buffer.extend_from_slice(digits.format(game).as_bytes());
            for (column, format) in formats.iter().enumerate() {
                match (format, columns[column][row]) {
                    (Format::Labels(labels), index) => labels[index as usize].write(buffer),
                    (Format::HighHalf, _) => {}
                    (Format::Wide(wide), low) => {
                        let bits = Wide::bits(low, columns[column + 1][row]);
                        match wide {
                            Wide::Whole => {
                                buffer.push(b',');
                                let whole = digits.format(bits.cast_signed());
                                buffer.extend_from_slice(whole.as_bytes());
                            }
                            Wide::Float => write!(buffer, ",{:?}", f64::from_bits(bits))?,
                        }
                    }
                    (Format::Count, digit @ 0..10) => {
                        buffer.extend_from_slice(&[b',', b'0' + digit as u8])
                    }
                    (Format::Count, number) => {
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
