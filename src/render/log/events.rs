//! The event log: a row for each event, with typed columns and no sentences.

use std::io::{self, Write};

use crate::document::{Cell, Kind};
use crate::model::PackedEvents;
use crate::render::Field;
use crate::render::parquet::ParquetRows;

const FIRST_COLUMNS: [(&str, Kind); 4] = [
    ("game", Kind::Integer),
    ("round", Kind::Integer),
    ("seat", Kind::Integer),
    ("event", Kind::Text),
];

pub(super) enum EventRows {
    Csv(Box<csv::Writer<Box<dyn Write + Send>>>),
    Parquet(Box<ParquetRows<Box<dyn Write + Send>>>),
}

impl EventRows {
    pub fn new(
        out: Box<dyn Write + Send>,
        is_csv: bool,
        details: &[(&str, Kind)],
    ) -> io::Result<Self> {
        let columns = FIRST_COLUMNS.iter().chain(details);
        if is_csv {
            let mut writer = csv::WriterBuilder::new()
                .buffer_capacity(1 << 18)
                .from_writer(out);
            writer.write_record(columns.map(|(name, _)| name))?;
            return Ok(Self::Csv(writer.into()));
        }
        Ok(Self::Parquet(
            ParquetRows::new(
                out,
                columns.map(|&(name, kind)| (name.into(), kind)).collect(),
            )?
            .into(),
        ))
    }

    pub fn append(&mut self, game: u64, events: &PackedEvents) -> io::Result<()> {
        for row in events.rows() {
            let row = [game.into()].into_iter().chain(row).map(field);
            match self {
                Self::Csv(writer) => writer.serialize(row.collect::<Vec<_>>())?,
                Self::Parquet(writer) => writer.push(row)?,
            }
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Csv(mut writer) => writer.flush(),
            Self::Parquet(writer) => writer.finish(),
        }
    }
}

/// An event's words are the game's own, so no spreadsheet will take one for a formula.
fn field(cell: Cell) -> Field {
    match cell {
        Cell::Text(text) => Field::Text(text),
        Cell::Bool(yes) => Field::Bool(yes),
        Cell::Integer(number) => Field::Integer(number),
        Cell::Number(number) => Field::Number(number),
        _ => Field::Null,
    }
}
