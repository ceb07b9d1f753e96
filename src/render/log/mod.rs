//! The game log: a row for each game, written as the games arrive.
//!
//! Polars is compiled without optimisation, so all work on single values is done here.

mod csv;
mod parquet;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LogFormat {
    Csv,
    Parquet,
}

#[derive(Debug, Clone)]
pub(crate) struct LogColumn {
    pub name: String,
    /// If present, the column's values are indexes into these, and are written as text.
    pub labels: Option<Vec<String>>,
}

/// Its bytes do not depend on how the rows were split between calls.
pub(crate) struct Log {
    columns: Vec<LogColumn>,
    encoder: Box<dyn Encoder>,
}

trait Encoder: Send {
    fn append(&mut self, first_game: u64, columns: &[&[u32]]) -> io::Result<()>;
    fn finish(self: Box<Self>) -> io::Result<()>;
}

impl Log {
    /// A log with a leading `game` column, then `columns`. It buffers its own writes.
    pub fn new(writer: Box<dyn Write + Send>, format: LogFormat, columns: Vec<LogColumn>) -> Self {
        let encoder: Box<dyn Encoder> = match format {
            LogFormat::Csv => Box::new(csv::CsvLog::new(writer, &columns)),
            LogFormat::Parquet => Box::new(parquet::ParquetLog::new(writer, &columns)),
        };
        Self { columns, encoder }
    }

    /// Adds the games from `first_game` on: a slice for each column, all of one length.
    pub fn append(&mut self, first_game: u64, columns: &[&[u32]]) -> Result<()> {
        let fits = |(column, values): (&LogColumn, &&[u32])| {
            let has_label = |labels: &Vec<_>| values.is_empty() || (largest(values) as usize) < labels.len();
            values.len() == columns[0].len() && column.labels.as_ref().is_none_or(has_label)
        };
        if columns.is_empty() || columns.len() != self.columns.len() || !self.columns.iter().zip(columns).all(fits) {
            return Err(Error::failure("cannot write the log: the rows do not fit its columns"));
        }
        self.encoder.append(first_game, columns).map_err(failure)
    }

    /// Writes what is left and flushes the writer.
    pub fn finish(self) -> Result<()> {
        self.encoder.finish().map_err(failure)
    }
}

fn largest(values: &[u32]) -> u32 {
    values.iter().copied().fold(0, u32::max)
}

fn failure(error: io::Error) -> Error {
    Error::failure(format!("cannot write the log: {error}"))
}
