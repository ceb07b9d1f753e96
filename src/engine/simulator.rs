//! Wraps a game's reference engine and its kernel behind one interface, and picks which of them
//! plays.

use std::sync::Arc;

use fearless_simd::Level;

use super::playthrough::Narrator;
use super::referee::Referee;
use crate::document::Section;
use crate::error::{Error, Result};
use crate::model::{
    AnyGame, BranchPoint, CancelToken, Estimates, ExactOdds, Fact, Game, GameBatch, Kernel,
    KernelWork, NoKernelReason, Playthrough, Policy, RowSchema, RuleCounts, RuleValues, Schema,
    Seating, SetUpColumn, Simulation, SizedRemark, SolveFn, State, Story, TableConfig, Takeover,
};
use crate::random::GameId;
use crate::stats::Rows;
use crate::vector::Engine;

/// Wraps a [`Game`] as the type-erased [`AnyGame`], so that different games can be kept in one
/// registry.
pub(crate) struct Registered<G: Game> {
    pub schema: Arc<Schema>,
    pub definition: G::Definition,
}

impl<G: Game> AnyGame for Registered<G> {
    fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    fn check(&self, rules: &mut RuleValues, players: usize) -> Result<Vec<String>> {
        self.schema.vocabulary.check()?;
        let mut warnings = Vec::new();
        G::check(&self.definition, rules, players, &mut warnings)?;
        Ok(warnings)
    }

    fn overrider(&self, rules: &RuleValues, key: &str) -> Option<String> {
        G::overrider(rules, key)
    }

    fn prepare(
        &self,
        table: &TableConfig,
        rotation: usize,
        engine: Engine,
    ) -> Result<Box<dyn Simulation>> {
        Ok(Box::new(Simulator::<G>::new(
            &self.definition,
            table,
            rotation,
            engine,
        )?))
    }
}

pub(super) struct Simulator<G: Game> {
    pub game: G,
    row_schema: RowSchema,
    referee: Referee<G>,
    engine: Engine,
    /// The instruction set for kernels. It is absent if the reference engine must play everything.
    level: Option<Level>,
    /// The game's kernel, or `None` if the reference engine plays the games. A player who searches
    /// ahead may still use a kernel of its own.
    kernel: Option<Box<dyn Kernel<G>>>,
}

impl<G: Game> Simulator<G> {
    pub fn new(
        definition: &G::Definition,
        table: &TableConfig,
        rotation: usize,
        wanted: Engine,
    ) -> Result<Self> {
        let schema = table.game.schema();
        let mut game = G::new(
            definition,
            &table.rules,
            table.players.len(),
            &mut Vec::new(),
        )?;
        let mut players = table.players.clone();
        game.rotate(rotation);
        players.rotate_right(rotation);

        let bot = players
            .iter()
            .find(|player| matches!(player.policy, Policy::Rust(_)));
        if let Some(bot) = bot {
            check_reference_engine_allowed(wanted, &format!("`{}`, a strategy in Rust", bot.name))?;
        }
        let (mut engine, level) = if bot.is_some() {
            (Engine::Reference, None)
        } else {
            wanted.detect()?
        };
        let referee = Referee::new(&game, table, &players, level);
        let kernel = level.and_then(|_| referee.kernel(&game));
        let declined = match &kernel {
            Some(kernel) => kernel.as_ref().err(),
            None => referee.why_playouts_lack_kernel(),
        };
        if let Some(NoKernelReason(reason)) = declined {
            check_reference_engine_allowed(
                wanted,
                &format!("this table of {}, because {reason}", schema.name),
            )?;
            engine = Engine::Reference;
        }
        let row_schema = game.row_schema(Seating {
            schema: schema.clone(),
            seats: players.into_iter().map(|player| player.name).collect(),
            strategies: table
                .strategy_names()
                .into_iter()
                .map(String::from)
                .collect(),
        });
        Ok(Self {
            game,
            row_schema,
            referee,
            engine,
            level,
            kernel: kernel.and_then(Result::ok),
        })
    }

    /// Plays one game to its end on the reference engine.
    pub fn play_one(
        &self,
        id: GameId,
        counts: Option<&mut RuleCounts>,
        tell: &mut impl FnMut(G::Event),
        cancel: &CancelToken,
    ) -> Result<G::State<'_>> {
        self.play_through_round(self.game.deal(id), id, u32::MAX, counts, tell, cancel)
    }

    fn solver(&self) -> Result<SolveFn<G>> {
        let name = &self.row_schema.schema.name;
        G::SOLVER.ok_or_else(|| {
            Error::input(format!("{name} has no solver")).help("`run` estimates its odds")
        })
    }

    fn narrator(&self) -> Narrator<'_, G> {
        Narrator {
            game: &self.game,
            referee: &self.referee,
            row_schema: &self.row_schema,
        }
    }

    /// Plays to the game's end, or to its first decision after `last_round`.
    fn play_through_round<'a>(
        &'a self,
        mut state: G::State<'a>,
        id: GameId,
        last_round: u32,
        mut counts: Option<&mut RuleCounts>,
        tell: &mut impl FnMut(G::Event),
        cancel: &CancelToken,
    ) -> Result<G::State<'a>> {
        while let Some(point) = state
            .decision_point()
            .filter(|point| point.round <= last_round)
        {
            cancel.check()?;
            let option = self.referee.decide(
                &self.game,
                &state,
                id,
                &point,
                counts.as_deref_mut(),
                cancel,
            )?;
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
        [
            self.row_schema.common_facts(),
            self.game.facts(&self.row_schema),
        ]
        .concat()
    }

    fn set_up_columns(&self) -> Vec<SetUpColumn> {
        self.game.set_up_columns()
    }

    fn engine(&self) -> Engine {
        self.engine
    }

    fn play(&self, games: &GameBatch, rows: &mut Rows, cancel: &CancelToken) -> Result<()> {
        rows.resize(self.row_schema.width(), games.len());
        if let Some(kernel) = &self.kernel
            && let Some(level) = self.level
        {
            return kernel.play(&self.game, level, KernelWork::Run { games, rows }, cancel);
        }
        for row in 0..games.len() {
            let id = games.id(row);
            let mut state = self.game.deal(id);
            if let Some(midgame) = &mut rows.midgame {
                state =
                    self.play_through_round(state, id, midgame.round, None, &mut |_| {}, cancel)?;
                if state.decision_point().is_some() {
                    state.clone().observe(midgame, row);
                }
            }
            G::write_row(
                &self.play_through_round(state, id, u32::MAX, None, &mut |_| {}, cancel)?,
                rows,
                row,
            );
        }
        Ok(())
    }

    fn take_playouts(&self) -> u64 {
        self.referee.take_playouts()
    }

    fn explain(&self, games: &GameBatch, cancel: &CancelToken) -> Result<RuleCounts> {
        let mut counts = self.referee.zeroed_rule_counts();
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

    fn follow(
        &self,
        id: GameId,
        takeover: Option<Takeover>,
        cancel: &CancelToken,
    ) -> Result<Playthrough> {
        self.narrator().playthrough(id, takeover, cancel)
    }

    fn wins_by_branch_and_seat(
        &self,
        played: &Playthrough,
        branches: &[BranchPoint],
        playouts: u32,
        cancel: &CancelToken,
    ) -> Result<Vec<Vec<usize>>> {
        self.narrator()
            .wins(played, branches, playouts, self.level, cancel)
    }

    fn check_solver(&self) -> Result<()> {
        self.solver().map(drop)
    }

    fn solve(&self, id: GameId, cancel: &CancelToken) -> Result<ExactOdds> {
        self.solver()?(&self.game, id, cancel)
    }

    fn sections(&self, estimates: &dyn Estimates) -> Vec<Section> {
        self.game.sections(&self.row_schema, estimates)
    }

    fn remarks(&self, estimates: &dyn Estimates) -> Vec<SizedRemark> {
        G::remarks(estimates)
    }
}

/// Checks that falling back on the reference engine is allowed, and fails if the user asked for a
/// SIMD engine by name. `what` describes, for the error message, the thing that only the reference
/// engine can play.
pub(crate) fn check_reference_engine_allowed(wanted: Engine, what: &str) -> Result<()> {
    if matches!(wanted, Engine::Auto | Engine::Reference) {
        return Ok(());
    }
    let error = Error::input(format!("the `{}` engine cannot play {what}", wanted.name()));
    Err(error.help("use the `auto` or `reference` engine"))
}
