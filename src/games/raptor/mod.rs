//! raptor: explore for safety, or roll and risk being eaten.

mod exact;
mod features;
mod kernel;
mod map;
mod map_file;
mod play;
mod row;
mod rules;
mod schema;
mod sketch;
mod solve;
mod story;
mod track;

use fearless_simd::Level;

pub(crate) use sketch::{MapSketch, sketch_maps};

use self::kernel::Kernel;
use self::rules::Rules;
use super::layout::Seating;
use super::simulator::{Rulebook, Simulator};
use super::{Figures, Game, Games, Layout, Resolved, Schema, Settings, Simulation, Stop};
use crate::document::{Document, Section};
use crate::error::Result;
use crate::random::GameId;
use crate::script::Program;
use crate::stats::Rows;
use crate::vector::Engine;

pub(crate) struct Raptor;

impl Game for Raptor {
    fn schema(&self) -> &'static Schema {
        Rules::SCHEMA
    }

    fn check(&self, table: &mut Resolved) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        Rules::new(table, &mut warnings)?;
        Ok(warnings)
    }

    fn overrider(&self, rules: &Settings, key: &str) -> Option<&'static str> {
        (rules.list("map.files").is_some() && rules::SCATTER_KEYS.contains(&key)).then_some("map.files")
    }

    fn prepare(&self, table: &Resolved, rotation: usize, engine: Engine) -> Result<Box<dyn Simulation>> {
        Simulator::prepare(Rules::new(table, &mut Vec::new())?, table, rotation, engine)
    }

    fn solve(&self, table: &Resolved, _: usize, _: GameId) -> Result<Document> {
        Ok(solve::document(&Rules::new(table, &mut Vec::new())?))
    }
}

impl Rulebook for Rules {
    const SCHEMA: &'static Schema = &schema::SCHEMA;
    type Event = play::Event;
    type Game<'a> = play::Game<'a>;
    type Kernel = Kernel;

    fn layout(&self, seating: Seating) -> Layout {
        row::layout(self, seating)
    }

    fn deal(&self, id: GameId) -> play::Game<'_> {
        play::Game::new(self, id)
    }

    fn write_row(game: &play::Game<'_>, rows: &mut Rows, row: usize) {
        row::write(&game.explorers, game.counts, game.round, rows, row);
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

    fn sections(&self, _: &Layout, figures: &dyn Figures) -> Vec<Section> {
        row::sections(self, figures)
    }

    fn remarks(figures: &dyn Figures) -> Vec<(&'static str, String)> {
        row::remarks(figures)
    }
}
