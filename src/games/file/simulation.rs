//! One seating of a game file, ready to play.
//!
//! Games are played by a program without `print` or error messages. A game that fails there is
//! played again by a traced program, which tells where and why.

use std::sync::{Arc, OnceLock};

use super::constants::Constants;
use super::follower::Follower;
use super::game_host::GameHost;
use super::narrator::{Audience, Narrator};
use super::outline::Outline;
use super::play_outs::Searcher;
use super::players_code::{CompiledStrategies, Deciders, players_module};
use super::row::{self, Ending, RowLayout};
use crate::document::Section;
use crate::engine::{Agents, check_reference_engine_allowed};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{
    BranchPoint, CancelToken, Estimates, ExactOdds, Fact, GameBatch, Playthrough, Policy,
    RowSchema, RuleCounts, Seating, SetUpColumn, Simulation, SizedRemark, Story, TableConfig,
    Takeover,
};
use crate::python::{Mode, Program};
use crate::random::GameId;
use crate::stats::{Midgame, Rows};
use crate::vector::Engine;

pub(super) struct FileSimulation {
    outline: Arc<Outline>,
    constants: Constants,
    agents: Agents,
    /// For each seat, its search if its strategy searches.
    searchers: Vec<Option<Searcher>>,
    row_schema: RowSchema,
    layout: RowLayout,
    /// The program that plays the games, once it has been needed.
    program: OnceLock<Result<Arc<Program>>>,
}

impl FileSimulation {
    pub fn new(
        outline: &Arc<Outline>,
        table: &TableConfig,
        rotation: usize,
        engine: Engine,
    ) -> Result<Self> {
        let mut players = table.players.clone();
        players.rotate_right(rotation);
        let mut scripts = Vec::new();
        let mut searchers = Vec::new();
        for player in &players {
            let name = &player.name;
            let searcher = searchers.push_mut(None);
            match &player.policy {
                Policy::Script {
                    script,
                    search: None,
                } => scripts.push(script),
                Policy::Script {
                    search: Some(search),
                    ..
                } => {
                    check_can_search(outline, name)?;
                    *searcher = Some(Searcher::new(outline, table, search));
                }
                Policy::Coached { .. } => {}
                Policy::Rust(_) => check_reference_engine_allowed(
                    engine,
                    &format!("`{name}`, a strategy in Rust"),
                )?,
            }
        }
        let compiles_strategies = engine != Engine::Reference && scripts.len() == players.len();
        let strategies =
            compiles_strategies.then(|| CompiledStrategies::new(outline, &scripts, &table.rules));
        let seating = Seating {
            schema: table.game.schema().clone(),
            seats: players.iter().map(|player| player.name.clone()).collect(),
            strategies: table
                .strategy_names()
                .into_iter()
                .map(String::from)
                .collect(),
        };
        Ok(Self {
            outline: outline.clone(),
            constants: Constants::new(
                &outline.declared.keys,
                &table.rules,
                players.len(),
                strategies,
            ),
            agents: Agents::new(table, &players),
            searchers,
            row_schema: row::row_schema(outline, seating),
            layout: RowLayout::new(outline),
            program: OnceLock::new(),
        })
    }

    fn compile(
        &self,
        deciders: Deciders<'_>,
        mode: Mode,
        midgame: Option<&Midgame>,
    ) -> Result<Arc<Program>> {
        let observed = midgame.map(|midgame| &midgame.features[..]);
        let players = players_module(&self.outline, deciders, observed);
        let program = self.outline.programs.compiled(players, mode);
        program.map_err(|error| error.at(&self.outline.play_place))
    }

    /// The quickest program that plays this seating.
    fn fast_program(&self, midgame: Option<&Midgame>) -> Result<Arc<Program>> {
        let deciders = self
            .constants
            .strategies
            .as_ref()
            .map_or(Deciders::Asked, Deciders::Compiled);
        if midgame.is_some() {
            return self.compile(deciders, Mode::Fast, midgame);
        }
        self.program
            .get_or_init(|| self.compile(deciders, Mode::Fast, None))
            .clone()
    }

    fn host<'a>(&'a self, cancel: &'a CancelToken) -> GameHost<'a> {
        GameHost::new(
            &self.outline,
            &self.constants,
            &self.agents,
            &self.searchers,
            cancel,
        )
    }

    fn narrator(&self, audience: Audience) -> Option<Narrator<'_>> {
        Some(Narrator::new(
            &self.outline,
            self.row_schema.seats.clone(),
            audience,
        ))
    }

    /// Plays `games` in order with `program`, and gives each ending to `keep` with its row's
    /// number. It fails with the error of the first game that has one.
    fn play_batch<'a>(
        &'a self,
        program: &Program,
        games: &GameBatch,
        host: &mut GameHost<'a>,
        midgame: Option<&Midgame>,
        cancel: &CancelToken,
        mut keep: impl FnMut(usize, Ending, &GameHost<'a>) -> Result<()>,
    ) -> Result<()> {
        let mut row = 0;
        while row < games.len() {
            // This ends early, and still with `Ok`, at a game that fails.
            program.with_machine(&cancel.flag(), |machine| -> Result<()> {
                if host.start(machine).is_err() {
                    return Ok(());
                }
                while row < games.len() {
                    cancel.check()?;
                    let Ok(ending) = host.play(machine, games.id(row)) else {
                        break;
                    };
                    keep(row, ending, host)?;
                    row += 1;
                }
                Ok(())
            })?;
            if let Some(error) = host.player_error.take() {
                return Err(error);
            }
            if row < games.len() {
                // The traced game can succeed, since compiled strategies use up steps of the game's
                // limit and may read a feature that the reference engine can do without.
                cancel.check()?;
                let traced = self.compile(Deciders::Asked, Mode::Traced, midgame)?;
                host.narrator = self.narrator(Audience::Nobody);
                let ending = self.play_traced(&traced, games.id(row), host, cancel)??;
                host.narrator = None;
                keep(row, ending, host)?;
                row += 1;
            }
        }
        Ok(())
    }

    /// Plays one game on a machine of its own. The inner error is the game file's error in play,
    /// and the outer is any other.
    fn play_traced(
        &self,
        program: &Program,
        id: GameId,
        host: &mut GameHost<'_>,
        cancel: &CancelToken,
    ) -> Result<Result<Ending>> {
        let result = program.with_machine(&cancel.flag(), |machine| {
            host.start(machine)?;
            host.play(machine, id)
        });
        cancel.check()?;
        if let Some(error) = host.player_error.take() {
            return Err(error);
        }
        match result {
            Err(error) if error.kind() == ErrorKind::Failure => Err(error),
            Err(error) => Ok(Err(error.at(&self.outline.play_place).in_game(id.game))),
            Ok(ending) => Ok(self
                .write_row(ending, host, &mut self.one_row(), 0, id)
                .map(|()| ending)),
        }
    }

    fn one_row(&self) -> Rows {
        let mut rows = Rows::default();
        rows.resize(self.row_schema.width(), 1);
        rows
    }

    fn write_row(
        &self,
        ending: Ending,
        host: &GameHost<'_>,
        rows: &mut Rows,
        row: usize,
        id: GameId,
    ) -> Result<()> {
        let written = self
            .layout
            .write(ending, &host.values, self.constants.seats, rows, row);
        written.map_err(|field| {
            let field = &self.outline.fields[field];
            Error::input(format!(
                "a player's `{}` is None at the end of the game, so it has no mean",
                field.name
            ))
            .at(&field.place)
            .help("give it a value, or add `| None` to its type if it is not to be measured")
            .in_game(id.game)
        })
    }

    /// Plays one game for `audience`, and ends its story.
    fn tell<'a>(
        &'a self,
        id: GameId,
        audience: Audience,
        host: &mut GameHost<'a>,
        cancel: &CancelToken,
    ) -> Result<Story> {
        let deciders = match host.follower {
            Some(_) => Deciders::Followed,
            None => Deciders::Asked,
        };
        let program = self.compile(deciders, Mode::Traced, None)?;
        host.narrator = self.narrator(audience);
        let result = self.play_traced(&program, id, host, cancel)?;
        let is_stopped = host
            .follower
            .as_ref()
            .is_some_and(|follower| follower.stop.is_some());
        if let Some(narrator) = host.narrator.as_mut().filter(|_| !is_stopped) {
            match result {
                Ok(ending) => narrator.tell_ending(ending, &host.values),
                Err(failure) => narrator.tell_failure(failure),
            }
        }
        host.add_step();
        Ok(host
            .narrator
            .take()
            .map(|narrator| narrator.story)
            .unwrap_or_default())
    }
}

/// Records the features that a game reported after the round that `midgame` is about.
fn record_midgame(
    midgame: &mut Midgame,
    row: usize,
    seats: usize,
    observed: &[(usize, usize, f64)],
) {
    for seat in 0..seats {
        midgame.record(row, seat, |feature| {
            let found = observed
                .iter()
                .find(|report| (report.0, report.1) == (seat, feature));
            found.map_or(f64::NAN, |&(_, _, value)| value)
        });
    }
}

impl Simulation for FileSimulation {
    fn row_schema(&self) -> &RowSchema {
        &self.row_schema
    }

    fn facts(&self) -> Vec<Fact> {
        row::facts(&self.outline, &self.row_schema)
    }

    fn set_up_columns(&self) -> Vec<SetUpColumn> {
        Vec::new()
    }

    /// Compiled strategies use no vector instructions, so they count as the portable engine.
    fn engine(&self) -> Engine {
        match self.constants.strategies {
            Some(_) => Engine::Portable,
            None => Engine::Reference,
        }
    }

    fn play(&self, games: &GameBatch, rows: &mut Rows, cancel: &CancelToken) -> Result<()> {
        let wanted_midgame = rows.midgame.clone();
        rows.resize(self.row_schema.width(), games.len());
        let program = self.fast_program(wanted_midgame.as_ref())?;
        let mut host = self.host(cancel);
        host.observed_round = wanted_midgame.as_ref().map_or(0, |midgame| midgame.round);
        self.play_batch(
            &program,
            games,
            &mut host,
            wanted_midgame.as_ref(),
            cancel,
            |row, ending, host| {
                if let Some(midgame) = &mut rows.midgame
                    && ending.rounds > midgame.round
                {
                    record_midgame(midgame, row, self.constants.seats, &host.observed);
                }
                self.write_row(ending, host, rows, row, games.id(row))
            },
        )
    }

    fn take_playouts(&self) -> u64 {
        let searchers = self.searchers.iter().flatten();
        searchers.map(Searcher::take_playouts).sum()
    }

    fn count_steps(&self, games: &GameBatch, cancel: &CancelToken) -> Result<Option<u64>> {
        let program = self.compile(Deciders::Asked, Mode::Fast, None)?;
        let mut host = self.host(cancel);
        self.play_batch(&program, games, &mut host, None, cancel, |_, _, _| Ok(()))?;
        Ok(Some(host.steps))
    }

    fn explain(&self, games: &GameBatch, cancel: &CancelToken) -> Result<RuleCounts> {
        let program = self.compile(Deciders::Asked, Mode::Fast, None)?;
        let mut host = self.host(cancel);
        host.counts = Some(self.agents.zeroed_rule_counts());
        self.play_batch(&program, games, &mut host, None, cancel, |_, _, _| Ok(()))?;
        Ok(host.counts.unwrap_or_default())
    }

    fn replay(&self, id: GameId, cancel: &CancelToken) -> Result<Story> {
        self.tell(id, Audience::Designer, &mut self.host(cancel), cancel)
    }

    fn follow(
        &self,
        id: GameId,
        takeover: Option<Takeover>,
        cancel: &CancelToken,
    ) -> Result<Playthrough> {
        let audience = takeover
            .as_ref()
            .map_or(Audience::Onlooker, |takeover| Audience::Seat(takeover.seat));
        // A person is shown every feature, even one that no strategy reads and that fails here.
        // Such a failure ends the game, so it is played again without that feature.
        let mut unreadable = Vec::new();
        loop {
            let mut host = self.host(cancel);
            host.follower = Some(Follower::new(
                &self.outline,
                id,
                takeover.clone(),
                unreadable.clone(),
            ));
            let story = self.tell(id, audience, &mut host, cancel)?;
            let follower = host.follower.expect("the follower was set above");
            match follower.failed_feature {
                Some(feature) => unreadable.push(feature),
                None => return Ok(follower.into_playthrough(story)),
            }
        }
    }

    fn wins_by_branch_and_seat(
        &self,
        _: &Playthrough,
        _: &[BranchPoint],
        _: u32,
        _: &CancelToken,
    ) -> Result<Vec<Vec<usize>>> {
        Err(Error::input("a game file has no chances to win by step"))
    }

    fn check_solver(&self) -> Result<()> {
        Err(no_solver_error())
    }

    fn solve(&self, _id: GameId, _cancel: &CancelToken) -> Result<ExactOdds> {
        Err(no_solver_error())
    }

    fn sections(&self, estimates: &dyn Estimates) -> Vec<Section> {
        row::sections(&self.outline, &self.row_schema, estimates)
    }

    fn remarks(&self, estimates: &dyn Estimates) -> Vec<SizedRemark> {
        row::remarks(&self.outline, &self.row_schema, estimates)
    }
}

/// Refuses the search of the strategy `name` unless the game file says that nothing is hidden.
fn check_can_search(outline: &Outline, name: &str) -> Result<()> {
    if outline.vocabulary.has_playouts {
        return Ok(());
    }
    let message =
        format!("`{name}` has a `[search]`, whose play-outs would see what this game may hide");
    Err(Error::input(message)
        .help("if all players can see all that has happened, write `game(hidden=False)`"))
}

fn no_solver_error() -> Error {
    Error::input("a game file has no solver").help("`run` estimates its odds")
}
