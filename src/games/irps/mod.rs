//! irps: a race over a deck of cards.

mod board;
mod cards;
mod exact;
mod features;
mod kernel;
mod ladder;
mod notation;
mod odds;
mod play;
mod row;
mod rules;
mod schema;
mod solve;
mod story;
mod tables;
#[cfg(test)]
mod tests;

use fearless_simd::Level;

pub(crate) use cards::SHAPES;

use self::kernel::Kernel;
use self::rules::Rules;
use self::tables::Tables;
use super::layout::Seating;
use super::simulator::{Rulebook, Simulator};
use super::{Figures, Game, Games, Layout, Resolved, Schema, Setting, Settings, Simulation, Stop, Value};
use crate::document::{Document, Section};
use crate::error::Result;
use crate::random::GameId;
use crate::script::Program;
use crate::stats::Rows;
use crate::vector::Engine;

pub(crate) struct Irps;

impl Game for Irps {
    fn schema(&self) -> &'static Schema {
        Tables::SCHEMA
    }

    fn check(&self, table: &mut Resolved) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        let rules = Rules::new(table, &mut warnings)?;
        if rules.board.is_some() {
            table.rules.set("path_length", Setting { value: Value::Integer(rules.ace as i64), place: None });
        }
        for (key, difficulty) in schema::DIFFICULTY_KEYS.iter().zip(rules.difficulty) {
            table.rules.set(key.name, Setting { value: Value::Integer(difficulty.into()), place: None });
        }
        Ok(warnings)
    }

    fn overrider(&self, rules: &Settings, key: &str) -> Option<&'static str> {
        (rules.list("board").is_some() && key == "path_length").then_some("board")
    }

    fn prepare(&self, table: &Resolved, rotation: usize, engine: Engine) -> Result<Box<dyn Simulation>> {
        Simulator::prepare(tables(table, rotation)?, table, rotation, engine)
    }

    fn solve(&self, table: &Resolved, rotation: usize, id: GameId) -> Result<Document> {
        Ok(solve::document(&tables(table, rotation)?.deal(id)))
    }
}

/// Fixed characters move round the table with their players.
fn tables(table: &Resolved, rotation: usize) -> Result<Tables> {
    let mut rules = Rules::new(table, &mut Vec::new())?;
    rules.characters.rotate_right(rotation);
    Ok(Tables::new(rules))
}

impl Rulebook for Tables {
    const SCHEMA: &'static Schema = &schema::SCHEMA;
    type Event = play::Event;
    type Game<'a> = play::Game<'a>;
    type Kernel = Kernel;

    fn layout(&self, seating: Seating) -> Layout {
        row::layout(&self.rules, seating)
    }

    fn deal(&self, id: GameId) -> play::Game<'_> {
        play::Game::new(self, id)
    }

    fn write_row(game: &play::Game<'_>, rows: &mut Rows, row: usize) {
        row::write(game, rows, row);
    }

    fn compile(&self, seats: &[Vec<Program>]) -> Kernel {
        Kernel::new(self, seats)
    }

    fn play(&self, kernel: &Kernel, level: Level, games: &Games, rows: &mut Rows, stop: &Stop) -> Result<()> {
        kernel.play(self, level, games, rows, stop)
    }

    fn play_out(
        &self,
        kernel: &Kernel,
        level: Level,
        games: &[play::Game<'_>],
        seat: usize,
        stop: &Stop,
    ) -> Result<usize> {
        kernel.play_out(self, level, games, seat, stop)
    }

    fn story(&self, id: GameId, seats: &[String], events: &[play::Event]) -> Vec<Section> {
        story::tell(&self.deal(id), seats, events)
    }

    fn sections(&self, layout: &Layout, figures: &dyn Figures) -> Vec<Section> {
        row::sections(layout, figures)
    }

    fn remarks(figures: &dyn Figures) -> Vec<(&'static str, String)> {
        row::remarks(figures)
    }
}
