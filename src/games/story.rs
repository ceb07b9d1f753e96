//! A replay as it is being written: lines for people, and the same events as a table.

use crate::document::{Block, Cell, Column, Section, Table};

pub(super) struct Story<'a> {
    seats: &'a [String],
    lines: Vec<String>,
    round: Option<u32>,
    events: Table,
}

impl<'a> Story<'a> {
    /// `details` names the game's own columns, between `event` and `text`.
    pub fn new(seats: &'a [String], details: &[&str]) -> Self {
        let names = ["round", "seat", "event"].iter().chain(details).chain(&["text"]);
        let events = Table::new("events", "", names.map(|name| Column::plain(*name, *name)).collect());
        Self { seats, lines: Vec::new(), round: None, events }
    }

    pub fn who(&self, seat: usize) -> String {
        format!("seat {} ({})", seat + 1, self.seats[seat])
    }

    /// Round 0 is the set-up. `text` follows the player's name.
    pub fn tell(&mut self, round: u32, seat: usize, event: &str, details: Vec<(&str, Cell)>, text: String) {
        if self.round.replace(round) != Some(round) {
            self.lines.push(if round == 0 { "Start".into() } else { format!("Round {round}") });
        }
        let text = format!("{} {text}", self.who(seat));
        self.lines.push(format!("  {text}"));
        let mut cells =
            vec![("round", round.into()), ("seat", (seat + 1).into()), ("event", event.into()), ("text", text.into())];
        cells.extend(details);
        let cell = |column: &Column| {
            cells.iter().find(|(name, _)| *name == column.name).map_or(Cell::Empty, |(_, cell)| cell.clone())
        };
        self.events.rows.push(self.events.columns.iter().map(cell).collect());
    }

    pub fn finish(self, set_up: Vec<Block>, ending: String) -> Vec<Section> {
        let play = vec![Block::Drawing(self.lines), Block::Text(ending), Block::Data(self.events)];
        vec![Section::new("Set-up", set_up), Section::new("Play", play)]
    }
}
