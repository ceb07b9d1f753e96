//! Runs the commands' experiments for the report, each with its share of the games.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::definition::ReportDefinition;
use crate::engine::{Design, Part, Runner};
use crate::error::Result;
use crate::experiment::{Diff, Differences, Run, RunOutcome, Wanted, games_to_play};
use crate::model::{Estimates, PlayerRow};
use crate::random::GameId;
use crate::request::Options;
use crate::scenario::Scenario;
use crate::stats::{Estimate, Grouped, Grouping, Rows};

/// The main table's games in a report of the usual size. Each experiment names its games for that size.
const USUAL_GAMES: u64 = 1_000_000;
/// A smaller report still gives an experiment this many games, if the main table has as many.
const FEW_GAMES: u64 = 500;
/// Enough to tell whether a table's games are far longer than usual.
const PILOT_GAMES: u64 = 16;
/// Games up to this many times as long as usual are played in full number.
const PATIENCE: f64 = 2.5;

pub(crate) struct ReportRunner {
    pub base: Runner,
    /// The main table's games, if the user chose them.
    size: Option<u64>,
    usual_turns: f64,
    /// The games of all experiments so far.
    pub planned: Cell<u64>,
    runs: RefCell<HashMap<Scenario, Rc<RunOutcome>>>,
    pilots: RefCell<HashMap<Scenario, Pilot>>,
}

/// A table of one kind of player, and its results.
#[derive(Clone)]
pub(crate) struct PlayerKind {
    /// `casual players`.
    pub name: &'static str,
    pub table: Scenario,
    pub outcome: Rc<RunOutcome>,
}

/// What the first few games of a table showed.
#[derive(Clone, Copy)]
pub(crate) struct Pilot {
    turns: f64,
    pub has_unfinished: bool,
}

impl ReportRunner {
    pub(super) fn new(runner: &Runner, size: Option<u64>, definition: &ReportDefinition) -> Self {
        let (planned, runs, pilots) = Default::default();
        let new = Self { base: runner.quiet(), size, usual_turns: definition.usual_turns, planned, runs, pilots };
        runner.expect(new.scaled(definition.all_games));
        new
    }

    /// The scenario's own table, with its goals. If the job is cancelled it holds the games that were finished.
    pub(super) fn main_table(&self, scenario: &Scenario, runner: &Runner) -> Result<Rc<RunOutcome>> {
        let table = scenario.resolve()?.table;
        let games = match table.searches() || self.size.is_some() {
            true => self.plan(games_to_play(scenario, [&table], USUAL_GAMES), 1),
            false => self.games(USUAL_GAMES, &[scenario], 1)?,
        };
        self.play(scenario, games, runner)
    }

    /// A table that has been run before is not run again.
    pub fn run(&self, name: &'static str, table: Scenario, usual: u64) -> Result<PlayerKind> {
        let known = self.runs.borrow().get(&table_alone(&table)).cloned();
        let play = || self.finished(self.play(&table, self.games(usual, &[&table], 1)?, &self.base));
        Ok(PlayerKind { name, outcome: known.map_or_else(play, Ok)?, table })
    }

    /// Measures only `metrics`.
    pub fn diff(
        &self,
        baseline: &Scenario,
        variants: &[Scenario],
        metrics: impl IntoIterator<Item = impl Into<String>>,
        usual: u64,
    ) -> Result<Differences> {
        let tables: Vec<&Scenario> = [baseline].into_iter().chain(variants).collect();
        let baseline = baseline.with_games(self.games(usual, &tables, tables.len())?);
        let diff = Diff::prepare(&baseline, variants, &Options::default(), Wanted::named(metrics), &self.base)?;
        self.finished(diff.measure(&self.base))
    }

    /// Plays `table` and groups its players. `read` gives a player's keys and its one measure, from these `columns` of
    /// each seat in its game. Also returns the deals.
    pub fn group<const N: usize, const KEYS: usize>(
        &self,
        table: &Scenario,
        usual: u64,
        columns: [&str; N],
        read: impl Fn(&PlayerRow<'_>, &[[u32; N]]) -> ([u32; KEYS], u32) + Sync,
    ) -> Result<(Grouped, u64)> {
        let design = Design::of(table, self.base.engine)?;
        let (deals, seed) = (design.deals_for(self.games(usual, &[table], 1)?), design.seed);
        let columns = columns.map(|name| design.row_schema(0).seat_columns(name));
        let (mut grouping, mut seats, mut players) = (Grouping::new(vec![false; KEYS], 1), Vec::new(), Vec::new());
        let mut sink = |first_deal: u64, seatings: &[Rows]| -> Result<()> {
            for (row, deal) in (0..seatings[0].len()).zip(first_deal..) {
                for (rows, game) in seatings.iter().zip(deal * seatings.len() as u64..) {
                    let cells = |seat: usize| columns.each_ref().map(|by_seat| rows.get(by_seat[seat], row));
                    seats.clear();
                    seats.extend((0..columns[0].len()).map(cells));
                    for seat in 0..seats.len() {
                        let player = PlayerRow { rows, row, seat, id: GameId { seed, deal, game } };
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

    /// The games for each of `parts` parts of an experiment: fewer if those of `tables` are very long.
    pub fn games(&self, usual: u64, tables: &[&Scenario], parts: usize) -> Result<u64> {
        let turns = tables.iter().map(|table| Ok(self.pilot(table)?.turns)).sum::<Result<f64>>()? / tables.len() as f64;
        let wanted = self.scaled(usual);
        let affordable = (wanted as f64 * PATIENCE * self.usual_turns / turns) as u64;
        let games = if affordable < wanted { round_down(affordable).max(PILOT_GAMES).min(wanted) } else { wanted };
        Ok(self.plan(games, parts))
    }

    pub(super) fn pilot(&self, table: &Scenario) -> Result<Pilot> {
        let mut table = table_alone(table);
        table.rotate = false;
        if let Some(known) = self.pilots.borrow().get(&table) {
            return Ok(*known);
        }
        let mut design = Design::of(&table, self.base.engine)?;
        design.track("rounds")?;
        let tally = self.base.tally(&design, PILOT_GAMES, None)?;
        let sample = design.sample(&tally, 0);
        let turns = sample.get("rounds").value * table.player_names().len() as f64;
        let pilot = Pilot { turns, has_unfinished: sample.unfinished() > 0 };
        self.pilots.borrow_mut().insert(table, pilot);
        Ok(pilot)
    }

    fn scaled(&self, usual: u64) -> u64 {
        let size = self.size.unwrap_or(USUAL_GAMES);
        let scaled = (u128::from(usual) * u128::from(size) / u128::from(USUAL_GAMES)) as u64;
        scaled.max(FEW_GAMES.min(size).min(usual))
    }

    fn plan(&self, games: u64, parts: usize) -> u64 {
        self.planned.set(self.planned.get() + games * parts as u64);
        games
    }

    fn play(&self, table: &Scenario, games: u64, runner: &Runner) -> Result<Rc<RunOutcome>> {
        let run = Run::prepare(&table.with_games(games), &Options::default(), runner)?;
        let outcome = Rc::new(run.measure(runner, Default::default())?);
        self.runs.borrow_mut().insert(table_alone(table), outcome.clone());
        Ok(outcome)
    }

    /// A section cannot use an experiment that was cut short.
    pub fn finished<T>(&self, outcome: Result<T>) -> Result<T> {
        self.base.cancel.check().and(outcome)
    }
}

impl PlayerKind {
    pub fn get(&self, metric: &str) -> Estimate {
        self.outcome.summary.metrics.get(metric)
    }

    /// Whether most games end, without which a figure about their ends says little.
    pub fn ends(&self) -> bool {
        self.get("unfinished_rate").value < 0.5
    }

    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.outcome, &other.outcome)
    }

    pub fn games(&self) -> u64 {
        self.outcome.summary.games
    }
}

/// The rules and the players, without the games and goals that were asked of them.
fn table_alone(scenario: &Scenario) -> Scenario {
    let mut table = scenario.clone();
    (table.games, table.goals) = (None, Vec::new());
    table
}

/// Keeps the first two digits.
fn round_down(games: u64) -> u64 {
    let unit = 10u64.pow(games.max(1).ilog10().saturating_sub(1));
    games / unit * unit
}
