//! Joins a game's two engines and picks between them.

use std::marker::PhantomData;

use fearless_simd::Level;

use super::playthrough::Narrator;
use super::referee::Referee;
use crate::document::Section;
use crate::error::{Error, Result};
use crate::model::{
    AnyGame, Branch, CancelToken, Estimates, ExactOdds, Fact, Game, Games, Kernel, Playthrough, Policy, Remark,
    RowSchema, RuleCounts, RuleValues, Schema, Seating, SetUpColumn, Simulation, Solver, State, Story, TableConfig,
    Takeover, Work,
};
use crate::random::GameId;
use crate::stats::Rows;
use crate::vector::Engine;

/// Makes any [`Game`] an [`AnyGame`], for the registry.
pub(crate) struct Registered<G>(pub PhantomData<G>);

impl<G: Game> AnyGame for Registered<G> {
    fn schema(&self) -> &'static Schema {
        G::SCHEMA
    }

    fn check(&self, rules: &mut RuleValues, players: usize) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        G::check(rules, players, &mut warnings).map(|()| warnings)
    }

    fn overrider(&self, rules: &RuleValues, key: &str) -> Option<&'static str> {
        G::overrider(rules, key)
    }

    fn prepare(&self, table: &TableConfig, rotation: usize, engine: Engine) -> Result<Box<dyn Simulation>> {
        Ok(Box::new(Simulator::<G>::new(table, rotation, engine)?))
    }
}

pub(super) struct Simulator<G: Game> {
    pub game: G,
    row_schema: RowSchema,
    referee: Referee<G>,
    engine: Engine,
    /// The instructions for play-outs, if they may use a kernel.
    level: Option<Level>,
    /// Absent when the reference engine plays. A search then still has a kernel for its play-outs.
    kernel: Option<(Box<dyn Kernel<G>>, Level)>,
}

impl<G: Game> Simulator<G> {
    pub fn new(table: &TableConfig, rotation: usize, wanted: Engine) -> Result<Self> {
        let mut game = G::new(&table.rules, table.players.len(), &mut Vec::new())?;
        let mut players = table.players.clone();
        game.rotate(rotation);
        players.rotate_right(rotation);

        let bot = players.iter().find(|player| matches!(player.policy, Policy::Rust(_)));
        let (engine, level) = if bot.is_some() { (Engine::Reference, None) } else { wanted.detect()? };
        let referee = Referee::new(&game, table, &players, level);
        let kernel = level.and_then(|level| Some((game.kernel(&referee.plain_programs()?)?, level)));
        let engine = if kernel.is_some() || referee.uses_kernel() { engine } else { Engine::Reference };
        if ![Engine::Auto, engine].contains(&wanted) {
            let what = match bot {
                Some(bot) => format!("`{}`, a strategy in Rust", bot.name),
                None => format!("{}, which has no kernel", G::SCHEMA.name),
            };
            let error = Error::input(format!("the `{}` engine cannot play {what}", wanted.name()));
            return Err(error.help("use the `auto` or `reference` engine"));
        }
        let row_schema = game.row_schema(Seating {
            seats: players.into_iter().map(|player| player.name).collect(),
            strategies: table.strategy_names().into_iter().map(String::from).collect(),
        });
        Ok(Self { game, row_schema, referee, engine, level, kernel })
    }

    /// Plays one game to its end on the reference engine.
    pub fn play_one(
        &self,
        id: GameId,
        counts: Option<&mut RuleCounts>,
        tell: &mut impl FnMut(G::Event),
        cancel: &CancelToken,
    ) -> Result<G::State<'_>> {
        self.play_on((self.game.deal(id), id), u32::MAX, counts, tell, cancel)
    }

    fn narrator(&self) -> Narrator<'_, G> {
        Narrator { game: &self.game, referee: &self.referee, row_schema: &self.row_schema }
    }

    /// Plays to the game's end, or to its first decision after `last_round`.
    fn play_on<'a>(
        &'a self,
        (mut state, id): (G::State<'a>, GameId),
        last_round: u32,
        mut counts: Option<&mut RuleCounts>,
        tell: &mut impl FnMut(G::Event),
        cancel: &CancelToken,
    ) -> Result<G::State<'a>> {
        while let Some(point) = state.decision_point().filter(|point| point.round <= last_round) {
            cancel.check()?;
            let option = self.referee.decide(&self.game, (&state, id), point, counts.as_deref_mut(), cancel)?;
            state.apply(option, tell);
        }
        Ok(state)
    }
}

impl<G: Game> Simulation for Simulator<G> {
    fn row_schema(&self) -> &RowSchema {
        &self.row_schema
    }

    fn facts(&self) -> Vec<Fact> {
        [self.row_schema.common_facts(), self.game.facts(&self.row_schema)].concat()
    }

    fn set_up_columns(&self) -> Vec<SetUpColumn> {
        self.game.set_up_columns()
    }

    fn engine(&self) -> Engine {
        self.engine
    }

    fn play(&self, games: &Games, rows: &mut Rows, cancel: &CancelToken) -> Result<()> {
        rows.resize(self.row_schema.width(), games.len());
        if let Some((kernel, level)) = &self.kernel {
            return kernel.play(&self.game, *level, Work::Run { games, rows }, cancel);
        }
        let mut unheard = |_| {};
        for row in 0..games.len() {
            let id = games.id(row);
            let mut state = self.game.deal(id);
            if let Some(midgame) = &mut rows.midgame {
                state = self.play_on((state, id), midgame.round, None, &mut unheard, cancel)?;
                if state.decision_point().is_some() {
                    state.clone().observe(midgame, row);
                }
            }
            G::write_row(&self.play_on((state, id), u32::MAX, None, &mut unheard, cancel)?, rows, row);
        }
        Ok(())
    }

    fn take_playouts(&self) -> u64 {
        self.referee.take_playouts()
    }

    fn explain(&self, games: &Games, cancel: &CancelToken) -> Result<RuleCounts> {
        let mut counts = self.referee.no_counts();
        for row in 0..games.len() {
            self.play_one(games.id(row), Some(&mut counts), &mut |_| {}, cancel)?;
        }
        Ok(counts)
    }

    fn replay(&self, id: GameId, cancel: &CancelToken) -> Result<Story> {
        let mut events = Vec::new();
        let ended = self.play_one(id, None, &mut |event| events.push(event), cancel)?;
        Ok(self.narrator().story(id, &ended, &events, None))
    }

    fn follow(&self, id: GameId, takeover: Option<Takeover>, cancel: &CancelToken) -> Result<Playthrough> {
        self.narrator().playthrough(id, takeover, cancel)
    }

    fn wins(
        &self,
        played: &Playthrough,
        branches: &[Branch],
        playouts: u32,
        cancel: &CancelToken,
    ) -> Result<Vec<Vec<usize>>> {
        self.narrator().wins(played, branches, (playouts, self.level), cancel)
    }

    fn check_solver(&self) -> Result<()> {
        solver::<G>().map(drop)
    }

    fn solve(&self, id: GameId, cancel: &CancelToken) -> Result<ExactOdds> {
        solver::<G>()?(&self.game, id, cancel)
    }

    fn sections(&self, estimates: &dyn Estimates) -> Vec<Section> {
        self.game.sections(&self.row_schema, estimates)
    }

    fn remarks(&self, estimates: &dyn Estimates) -> Vec<Remark> {
        G::remarks(estimates)
    }
}

fn solver<G: Game>() -> Result<Solver<G>> {
    G::SOLVER.ok_or_else(|| Error::input(format!("{} has no solver", G::SCHEMA.name)).help("`run` estimates its odds"))
}
