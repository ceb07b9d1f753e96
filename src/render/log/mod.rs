//! The logs: a row for each game or each event, written as the games arrive.

mod csv;
mod events;
mod label;
mod parquet;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use self::csv::CsvLog;
use self::events::EventRows;
use self::parquet::ParquetLog;
use crate::document::Kind;
use crate::error::{Error, Result};
use crate::model::{PackedEvents, RowColumn};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LogFormat {
    Csv,
    Parquet,
}

/// The log with a row for each game. Its bytes do not depend on how the rows were split between
/// calls.
pub(crate) enum Log {
    Csv(CsvLog),
    Parquet(Box<ParquetLog>),
}

impl Log {
    /// The log has a `game` column and then `columns`. The text of a column without a name is
    /// appended to that of the column before it. The log buffers its own writes.
    pub fn new(
        writer: Box<dyn Write + Send>,
        format: LogFormat,
        columns: &[RowColumn],
    ) -> Result<Self> {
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

/// The log with a row for each event. Its columns are known only from the first game's events.
pub(crate) struct EventLog {
    /// The writer waits here until the columns are known.
    unused: Option<Box<dyn Write + Send>>,
    format: LogFormat,
    rows: Option<EventRows>,
}

impl EventLog {
    pub fn new(writer: Box<dyn Write + Send>, format: LogFormat) -> Self {
        Self {
            unused: Some(writer),
            format,
            rows: None,
        }
    }

    pub fn append(&mut self, game: u64, events: &PackedEvents) -> Result<()> {
        self.start(events.details)?;
        self.rows
            .iter_mut()
            .try_for_each(|rows| rows.append(game, events))
            .map_err(failure)
    }

    pub fn finish(mut self) -> Result<()> {
        self.start(&[])?;
        self.rows
            .into_iter()
            .try_for_each(EventRows::finish)
            .map_err(failure)
    }

    fn start(&mut self, details: &[(&str, Kind)]) -> Result<()> {
        if let Some(writer) = self.unused.take() {
            self.rows = Some(
                EventRows::new(writer, self.format == LogFormat::Csv, details).map_err(failure)?,
            );
        }
        Ok(())
    }
}

fn failure(error: io::Error) -> Error {
    Error::failure(format!("cannot write the log: {error}"))
}
