//! The game log: a row for each game, written as the games arrive.

mod csv;
mod parquet;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use self::csv::CsvLog;
use self::parquet::ParquetLog;
use crate::error::{Error, Result};
use crate::model::RowColumn;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LogFormat {
    Csv,
    Parquet,
}

/// Its bytes do not depend on how the rows were split between calls.
pub(crate) enum Log {
    Csv(CsvLog),
    Parquet(Box<ParquetLog>),
}

impl Log {
    /// A log with a leading `game` column, then `columns`. It buffers its own writes.
    pub fn new(writer: Box<dyn Write + Send>, format: LogFormat, columns: &[RowColumn]) -> Result<Self> {
        Ok(match format {
            LogFormat::Csv => Self::Csv(CsvLog::new(writer, columns).map_err(failure)?),
            LogFormat::Parquet => Self::Parquet(ParquetLog::new(writer, columns).into()),
        })
    }

    /// Adds the games from `first_game` on: a slice for each column, all of one length.
    pub fn append(&mut self, first_game: u64, columns: &[&[u32]]) -> Result<()> {
        match self {
            Self::Csv(log) => log.append(first_game, columns),
            Self::Parquet(log) => log.append(first_game, columns),
        }
        .map_err(failure)
    }

    /// Writes what is left and flushes the writer.
    pub fn finish(self) -> Result<()> {
        match self {
            Self::Csv(log) => log.finish(),
            Self::Parquet(log) => log.finish(),
        }
        .map_err(failure)
    }
}

fn failure(error: io::Error) -> Error {
    Error::failure(format!("cannot write the log: {error}"))
}
