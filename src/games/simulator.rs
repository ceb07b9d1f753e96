//! The one [`Simulation`]: it joins a game's two engines and picks between them.

use fearless_simd::Level;

use super::layout::Seating;
use super::referee::{Play, Referee};
use super::{Figures, Games, Layout, Mind, Resolved, RuleCounts, Schema, Simulation, Stop, members};
use crate::document::{Document, Section};
use crate::error::{Error, Result};
use crate::random::GameId;
use crate::script::Program;
use crate::stats::Rows;
use crate::vector::Engine;

/// A game's checked rules, with the tables that follow from them.
pub(super) trait Rulebook: Sized + Send + Sync + 'static {
    const SCHEMA: &'static Schema;
    type Event;
    /// The reference engine.
    type Game<'a>: Play<Event = Self::Event>;
    /// The seats' strategies, compiled for the kernel.
    type Kernel: Send + Sync;

    fn layout(&self, seating: Seating) -> Layout;

    fn deal(&self, id: GameId) -> Self::Game<'_>;

    fn write_row(game: &Self::Game<'_>, rows: &mut Rows, row: usize);

    /// `seats` holds each seat's programs, bound.
    fn compile(&self, seats: &[Vec<Program>]) -> Self::Kernel;

    /// Plays on the kernel, writing the rows that the reference engine would.
    fn play(&self, kernel: &Self::Kernel, level: Level, games: &Games, rows: &mut Rows, stop: &Stop) -> Result<()>;

    /// Finishes play-outs of one decision on the kernel, and counts those that `seat` wins.
    fn play_out(
        &self,
        kernel: &Self::Kernel,
        level: Level,
        games: &[Self::Game<'_>],
        seat: usize,
        stop: &Stop,
    ) -> Result<usize>;

    /// Tells a game for people, and lists its events for programs.
    fn story(&self, id: GameId, seats: &[String], events: &[Self::Event]) -> Vec<Section>;

    fn sections(&self, layout: &Layout, figures: &dyn Figures) -> Vec<Section>;

    fn remarks(figures: &dyn Figures) -> Vec<(&'static str, String)>;
}

pub(super) struct Simulator<R: Rulebook> {
    rules: R,
    layout: Layout,
    referee: Referee<R>,
    engine: Engine,
    /// Absent when the reference engine plays; a search then still has a kernel for its play-outs.
    kernel: Option<(R::Kernel, Level)>,
}

impl<R: Rulebook> Simulator<R> {
    pub fn prepare(rules: R, table: &Resolved, rotation: usize, engine: Engine) -> Result<Box<dyn Simulation>> {
        let mut players = table.players.clone();
        players.rotate_right(rotation);
        let (engine, level) = match (engine, players.iter().find(|player| matches!(player.mind, Mind::Rust(_)))) {
            (Engine::Auto | Engine::Reference, Some(_)) => (Engine::Reference, None),
            (_, Some(bot)) => {
                let message = format!("the `{}` engine cannot play `{}`, a strategy in Rust", engine.name(), bot.name);
                return Err(Error::input(message).help("use the `auto` or `reference` engine"));
            }
            (_, None) => engine.detect()?,
        };
        let referee = Referee::new(&rules, &players, level);
        let kernel = level.and_then(|level| Some((rules.compile(&referee.plain_programs()?), level)));
        let layout = rules.layout(Seating {
            seats: players.into_iter().map(|player| player.name).collect(),
            strategies: table.strategy_names().into_iter().map(String::from).collect(),
        });
        Ok(Box::new(Self { rules, layout, referee, engine, kernel }))
    }
}

impl<R: Rulebook> Simulation for Simulator<R> {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn engine(&self) -> Engine {
        self.engine
    }

    fn play(&self, games: &Games, rows: &mut Rows, stop: &Stop) -> Result<()> {
        rows.resize(self.layout.columns.len(), games.len());
        if let Some((kernel, level)) = &self.kernel {
            return self.rules.play(kernel, *level, games, rows, stop);
        }
        for row in 0..games.len() {
            let mut game = self.rules.deal(games.id(row));
            self.referee.finish(&self.rules, &mut game, None, &mut |_| {}, stop)?;
            R::write_row(&game, rows, row);
        }
        Ok(())
    }

    fn take_playouts(&self) -> u64 {
        self.referee.take_playouts()
    }

    fn explain(&self, games: &Games, stop: &Stop) -> Result<RuleCounts> {
        let mut counts = self.referee.no_counts();
        for row in 0..games.len() {
            let mut game = self.rules.deal(games.id(row));
            self.referee.finish(&self.rules, &mut game, Some(&mut counts), &mut |_| {}, stop)?;
        }
        Ok(counts)
    }

    fn replay(&self, id: GameId, stop: &Stop) -> Result<Document> {
        let (mut game, mut events, mut rows) = (self.rules.deal(id), Vec::new(), Rows::default());
        self.referee.finish(&self.rules, &mut game, None, &mut |event| events.push(event), stop)?;
        rows.resize(self.layout.columns.len(), 1);
        R::write_row(&game, &mut rows, 0);

        let mut document =
            Document { sections: self.rules.story(id, &self.layout.seats, &events), ..Document::default() };
        document.extra.insert("rounds".into(), rows.column(super::ROUNDS)[0].into());
        document.extra.insert("winners".into(), members(game.winners()).map(|seat| seat + 1).collect());
        document.extra.insert("unfinished".into(), (rows.column(super::UNFINISHED)[0] == 1).into());
        Ok(document)
    }

    fn sections(&self, figures: &dyn Figures) -> Vec<Section> {
        self.rules.sections(&self.layout, figures)
    }

    fn remarks(&self, figures: &dyn Figures) -> Vec<(&'static str, String)> {
        R::remarks(figures)
    }
}
