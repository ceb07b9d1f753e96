//! Plays the report's tables. Each is played once, so that a figure has one value wherever it is quoted.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::Hash;
use std::rc::Rc;

use super::kind::{Effort, PlayerKind, Role};
use crate::engine::{Design, Part, Runner};
use crate::error::Result;
use crate::experiment::{Run, RunOutcome};
use crate::model::{Estimates, Metric, PlayerRow, RowSchema};
use crate::present::CommandLine;
use crate::request::Options;
use crate::scenario::{MAX_GAMES, Scenario};
use crate::stats::{Estimate, Grouped, Grouping, Rows};
use crate::study::effort::games_to_play;

/// The main table's games in a report of the usual size.
const USUAL_GAMES: u64 = 1_000_000;
/// A smaller report still gives a table this many games, if the main table has as many.
const FEW_GAMES: u64 = 2000;
/// A full training plays this many times the main table's games: at the usual size, what `train` plays.
const TRAINING: u64 = 2;
/// Enough to tell whether a table's games are far longer than usual.
const PILOT_GAMES: u64 = 16;
/// Games up to this many times as long as usual are played in full number.
const PATIENCE: f64 = 2.5;

/// What a game's report plays and counts.
pub(crate) struct Workload {
    /// The turns of a usual game, all players together.
    pub usual_turns: f64,
    /// In a report of the usual size, the games of each table but the main one.
    pub table_games: u64,
    /// About as many times those games are played in all, beside the trainings. It only paces the progress bar.
    pub tables: u64,
    /// What the checks read, beside the game's own metrics.
    pub metrics: fn(&Scenario, &RowSchema) -> Vec<Metric>,
}

pub(crate) struct ReportRunner {
    pub base: Runner,
    /// Writes this report again.
    pub command: String,
    workload: &'static Workload,
    /// The main table's games, if the user chose them.
    size: Option<u64>,
    runs: Memo<(Scenario, Effort), Rc<RunOutcome>>,
    pilots: Memo<Scenario, Pilot>,
    /// By table and games: the chances of the favourite, the second favourite and so on.
    pub(super) favourites: Memo<(Scenario, u64), Vec<Estimate>>,
}

/// What the first few games of a table showed.
#[derive(Clone, Copy)]
pub(super) struct Pilot {
    turns: f64,
    pub has_unfinished: bool,
}

/// Results that are worked out once.
pub(super) struct Memo<K, V>(RefCell<HashMap<K, V>>);

impl ReportRunner {
    pub(super) fn new(runner: &Runner, scenario: &Scenario, workload: &'static Workload) -> Self {
        let (base, command) = (runner.quiet(), CommandLine::report(scenario).to_string());
        let (runs, pilots, favourites) = (Memo::new(), Memo::new(), Memo::new());
        let new = Self { base, command, workload, size: scenario.games, runs, pilots, favourites };
        // The baseline and the edition are trained fully, and the short trainings add up to about one more.
        runner.announce_games(new.size() + 3 * new.training_games() + workload.tables * new.games(Effort::Full));
        new
    }

    /// The scenario's own table, with its goals. If the job is cancelled it holds the games that were finished.
    pub(super) fn main_table(&self, scenario: &Scenario, runner: &Runner) -> Result<Rc<RunOutcome>> {
        let table = scenario.resolve()?.table;
        let games = match table.searches() || self.size.is_some() {
            true => games_to_play(scenario, [&table], USUAL_GAMES),
            false => self.affordable(USUAL_GAMES, &[scenario])?,
        };
        self.runs.get_or((table_alone(scenario), Effort::Closer), || self.play(scenario, games, runner))
    }

    /// A table that has had a closer look keeps that result.
    pub fn run(&self, role: Role, table: Scenario, effort: Effort) -> Result<PlayerKind> {
        let play = || self.finished(self.play(&table, self.affordable(self.games(effort), &[&table])?, &self.base));
        let closer = (table_alone(&table), Effort::Closer);
        let key = if effort != Effort::Glance && self.runs.has(&closer) { closer } else { (closer.0, effort) };
        let outcome = self.runs.get_or(key, play)?;
        // Experiments that start from this table get the usual games.
        let effort = if effort == Effort::Closer { Effort::Full } else { effort };
        Ok(PlayerKind { role, name: role.name(), table, effort, outcome })
    }

    /// The same kind of player at another table. It gets fewer games, unless that table has been played in full, or its
    /// games are so short as to cost little.
    pub fn sketch(&self, kind: &PlayerKind, table: Scenario) -> Result<PlayerKind> {
        let is_short = self.pilot(&table)?.turns < self.workload.usual_turns / 10.0;
        let is_lighter =
            kind.effort == Effort::Full && !is_short && !self.runs.has(&(table_alone(&table), Effort::Full));
        let effort = if is_lighter { Effort::Sketch } else { kind.effort };
        Ok(PlayerKind { name: kind.name, ..self.run(kind.role, table, effort)? })
    }

    /// One `newcomer` among players of this kind, for as many games as a cell of the match-ups has.
    pub fn match_up(&self, newcomer: &str, kind: &PlayerKind) -> Result<PlayerKind> {
        let effort = if kind.effort == Effort::Full { Effort::MatchUp } else { Effort::Glance };
        self.run(kind.role, kind.table.match_up(newcomer, &kind.table.player_names()[0])?, effort)
    }

    /// Plays `table` and groups its players. `read` gives a player's keys and its one measure, from these `columns` of
    /// each seat in its game. Also returns the deals.
    pub fn group<const N: usize, const KEYS: usize>(
        &self,
        table: &Scenario,
        games: u64,
        columns: [&str; N],
        read: impl Fn(&PlayerRow<'_>, &[[u32; N]]) -> ([u32; KEYS], u32) + Sync,
    ) -> Result<(Grouped, u64)> {
        let design = Design::of(table, self.base.engine)?;
        let deals = design.deals_for(self.affordable(games, &[table])?);
        let columns = columns.map(|name| design.row_schema(0).seat_columns(name));
        let (mut grouping, mut seats, mut players) = (Grouping::new(vec![false; KEYS], 1), Vec::new(), Vec::new());
        let mut sink = |first_deal: u64, seatings: &[Rows]| -> Result<()> {
            for games in design.players_by_deal(first_deal, seatings) {
                for game in games {
                    let cells =
                        |player: PlayerRow<'_>| columns.each_ref().map(|by_seat| player.get(by_seat[player.seat]));
                    seats.clear();
                    seats.extend(game.clone().map(cells));
                    for player in game {
                        let (keys, measure) = read(&player, &seats[..]);
                        players.extend(keys.into_iter().chain([measure]).map(f64::from));
                    }
                }
                grouping.add_deal(players.drain(..))?;
            }
            Ok(())
        };
        self.base.extend(Part::of(&design), 0..deals, &mut design.empty_tally(), Some(&mut sink))?;
        Ok((grouping.finish()?, deals))
    }

    /// The games of one table. In a smaller report they shrink with the root of its size, since few games find no fault.
    pub fn games(&self, effort: Effort) -> u64 {
        let (size, usual) = (self.size(), self.workload.table_games);
        let scaled = match size < USUAL_GAMES {
            true => usual * (size * USUAL_GAMES).isqrt() / USUAL_GAMES,
            false => (u128::from(usual) * u128::from(size) / u128::from(USUAL_GAMES)) as u64,
        };
        let full = round_down(scaled).max(FEW_GAMES).min(size);
        match effort {
            Effort::Closer => (4 * full).min(size),
            Effort::Full => full,
            Effort::Sketch => (full / 2).max(full.min(FEW_GAMES)),
            Effort::MatchUp => (full / 4).max(full.min(FEW_GAMES / 2)),
            Effort::Glance => (full / 8).max(full.min(FEW_GAMES / 4)),
        }
    }

    pub(super) fn training_games(&self) -> u64 {
        (TRAINING * self.size()).min(MAX_GAMES)
    }

    /// `wanted` games, or fewer if those of `tables` are very long.
    pub fn affordable(&self, wanted: u64, tables: &[&Scenario]) -> Result<u64> {
        let turns = tables.iter().map(|table| Ok(self.pilot(table)?.turns)).sum::<Result<f64>>()? / tables.len() as f64;
        let affordable = (wanted as f64 * PATIENCE * self.workload.usual_turns / turns) as u64;
        Ok(if affordable < wanted { round_down(affordable).max(PILOT_GAMES).min(wanted) } else { wanted })
    }

    pub(super) fn pilot(&self, table: &Scenario) -> Result<Pilot> {
        let mut table = table_alone(table);
        table.rotate = false;
        self.pilots.get_or(table.clone(), || {
            let mut design = Design::of(&table, self.base.engine)?;
            design.track("rounds")?;
            let tally = self.base.tally(&design, PILOT_GAMES, None)?;
            let sample = design.sample(&tally, 0);
            let turns = sample.get("rounds").value * table.player_names().len() as f64;
            Ok(Pilot { turns, has_unfinished: sample.unfinished() > 0 })
        })
    }

    /// A section cannot use an experiment that was cut short.
    pub fn finished<T>(&self, outcome: Result<T>) -> Result<T> {
        self.base.cancel.check().and(outcome)
    }

    fn size(&self) -> u64 {
        self.size.unwrap_or(USUAL_GAMES)
    }

    fn play(&self, table: &Scenario, games: u64, runner: &Runner) -> Result<Rc<RunOutcome>> {
        let mut run = Run::prepare(&table.with_games(games), &Options::default(), runner)?;
        run.track_own(|row_schema| (self.workload.metrics)(table, row_schema));
        run.measure(runner, Default::default()).map(Rc::new)
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub fn new() -> Self {
        Self(RefCell::default())
    }

    pub fn get_or(&self, key: K, work_out: impl FnOnce() -> Result<V>) -> Result<V> {
        let known = self.0.borrow().get(&key).cloned();
        known.map_or_else(|| work_out().inspect(|value| self.set(key, value.clone())), Ok)
    }

    fn has(&self, key: &K) -> bool {
        self.0.borrow().contains_key(key)
    }

    pub fn set(&self, key: K, value: V) {
        self.0.borrow_mut().insert(key, value);
    }
}

/// The rules and the players, without the games and goals that were asked of them.
pub(super) fn table_alone(scenario: &Scenario) -> Scenario {
    let mut table = scenario.clone();
    (table.games, table.goals) = (None, Vec::new());
    table
}

/// Keeps the first two digits.
fn round_down(games: u64) -> u64 {
    let unit = 10u64.pow(games.max(1).ilog10().saturating_sub(1));
    games / unit * unit
}
