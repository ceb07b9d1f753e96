//! Runs the commands' experiments for the report, each with its share of the games.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use crate::document::{Chart, Document, Table};
use crate::error::{Error, Result};
use crate::experiment::{Compare, CompareOptions, Comparison, Diff, Differences, Options, Sweep, Swept, Wanted};
use crate::experiment::{Run, RunOptions, Runner, Sampler, games_to_play};
use crate::games::Figures;
use crate::scenario::{Scenario, Vary};
use crate::stats::{Estimate, Rows};

/// The main table's games in a report of the usual size. Each experiment names its games for that size.
const USUAL_GAMES: u64 = 1_000_000;
/// A smaller report still gives an experiment this many games, if the main table has as many.
const FEW_GAMES: u64 = 500;
const PILOT_GAMES: u64 = 16;
/// Games up to this many times as long as usual are played in full number.
const PATIENCE: f64 = 2.5;

pub(super) struct Lab<'a> {
    pub runner: &'a Runner,
    pilots: &'a Pilots,
    /// The main table's games, if the user chose them.
    size: Option<u64>,
    usual_turns: f64,
    /// Each experiment only counts its games, and plays one.
    is_rehearsal: bool,
    planned: Cell<u64>,
    runs: RefCell<HashMap<TableKey, Rc<Outcome>>>,
}

/// A table's command line, and whether it rotates.
type TableKey = (Vec<String>, bool);

/// What the first few games of each table showed.
#[derive(Default)]
pub(super) struct Pilots(RefCell<HashMap<Vec<String>, Pilot>>);

#[derive(Clone, Copy)]
pub(super) struct Pilot {
    turns: f64,
    pub has_unfinished: bool,
}

/// What `run` gives for one table.
pub(super) struct Outcome {
    pub document: Document,
}

impl<'a> Lab<'a> {
    pub fn new(runner: &'a Runner, pilots: &'a Pilots, size: Option<u64>, usual_turns: f64) -> Self {
        Self { runner, pilots, size, usual_turns, is_rehearsal: false, planned: Cell::new(0), runs: RefCell::default() }
    }

    pub fn rehearsing(self) -> Self {
        Self { is_rehearsal: true, ..self }
    }

    pub fn is_rehearsal(&self) -> bool {
        self.is_rehearsal
    }

    /// The games of all experiments so far.
    pub fn planned(&self) -> u64 {
        self.planned.get()
    }

    /// The scenario's own table, with its goals. After Ctrl-C it holds the games that were finished.
    pub fn main_table(&self, scenario: &Scenario) -> Result<Rc<Outcome>> {
        let table = scenario.resolve()?.table;
        let games = if table.searches() || self.size.is_some() {
            self.plan(games_to_play(scenario, &table, USUAL_GAMES), 1)
        } else {
            self.games(USUAL_GAMES, &[scenario], 1)?
        };
        self.play(scenario, games)
    }

    /// A table that has been run before is not run again.
    pub fn run(&self, table: &Scenario, usual: u64) -> Result<Rc<Outcome>> {
        if let Some(known) = self.runs.borrow().get(&(table.command_line(), table.rotate)) {
            return Ok(known.clone());
        }
        let outcome = self.play(table, self.games(usual, &[table], 1)?)?;
        finished(!outcome.document.incomplete, outcome)
    }

    pub fn diff(&self, baseline: &Scenario, variants: &[Scenario], wanted: Wanted, usual: u64) -> Result<Paired> {
        let tables: Vec<&Scenario> = [baseline].into_iter().chain(variants).collect();
        let baseline = sized(baseline, self.games(usual, &tables, tables.len())?);
        let diff = Diff::prepare(&baseline, variants, Options { wanted, ..Options::default() }, self.runner)?;
        let results = diff.measure(self.runner)?;
        finished(results.is_complete, Paired { diff, results })
    }

    /// `tables` holds a table of each strategy.
    pub fn compare(&self, tables: &[Scenario], options: CompareOptions, usual: u64) -> Result<Comparison> {
        let matchups = tables.len() * if tables[0].player_names().len() > 1 { tables.len() } else { 1 };
        let games = self.games(usual, &tables.iter().collect::<Vec<_>>(), matchups)?;
        let compare = Compare::prepare(&sized(&tables[0], games), options, self.runner)?;
        let comparison = compare.measure(self.runner)?;
        finished(comparison.is_complete, comparison)
    }

    /// `slowest` is the point whose games are likely to be longest.
    pub fn sweep(
        &self,
        table: &Scenario,
        keys: Vec<Vary>,
        slowest: &Scenario,
        wanted: Wanted,
        usual: u64,
    ) -> Result<Swept> {
        let games = self.games(usual, &[table, slowest], keys.iter().map(Vary::len).product())?;
        let sweep = Sweep::prepare(&sized(table, games), keys, Options { wanted, ..Options::default() }, self.runner)?;
        let swept = sweep.measure(self.runner)?;
        finished(swept.is_complete, swept)
    }

    /// Shows `observe` every game's row, a batch at a time, with the batch's first deal. Returns the games.
    pub fn observe(&self, table: &Scenario, usual: u64, mut observe: impl FnMut(u64, &Rows) + Send) -> Result<u64> {
        let sampler = Sampler::new(&[&table.resolve()?.table], table.seed, table.rotate, self.runner.engine)?;
        let deals = sampler.deals_for(self.games(usual, &[table], 1)?);
        let mut sink = |first_deal: u64, seatings: &[Rows]| {
            seatings.iter().for_each(|rows| observe(first_deal, rows));
            Ok(())
        };
        self.runner.extend(&sampler, 0..deals, &mut sampler.empty_tally(), Some(&mut sink))?;
        Ok(sampler.games_in(deals))
    }

    /// The games for each of `parts` parts of an experiment: fewer if those of `tables` are very long.
    pub fn games(&self, usual: u64, tables: &[&Scenario], parts: usize) -> Result<u64> {
        let turns = tables.iter().map(|table| Ok(self.pilot(table)?.turns)).sum::<Result<f64>>()? / tables.len() as f64;
        let wanted = self.scaled(usual);
        let affordable = (wanted as f64 * PATIENCE * self.usual_turns / turns) as u64;
        Ok(self.plan(
            if affordable < wanted { round_down(affordable).max(PILOT_GAMES).min(wanted) } else { wanted },
            parts,
        ))
    }

    /// Counts games that a rehearsal cannot foresee in detail.
    pub fn reserve(&self, usual: u64, table: &Scenario, parts: usize) -> Result<()> {
        self.games(usual, &[table], parts).map(drop)
    }

    pub fn pilot(&self, table: &Scenario) -> Result<Pilot> {
        let key = table.command_line();
        if let Some(known) = self.pilots.0.borrow().get(&key) {
            return Ok(*known);
        }
        let resolved = table.resolve()?.table;
        let mut sampler = Sampler::new(&[&resolved], table.seed, false, self.runner.engine)?;
        sampler.track("rounds")?;
        let tally = self.runner.tally(&sampler, 0..PILOT_GAMES)?;
        let sample = sampler.sample(&tally, 0);
        let turns = sample.get("rounds").value * resolved.players.len() as f64;
        let pilot = Pilot { turns, has_unfinished: sample.unfinished() > 0 };
        self.pilots.0.borrow_mut().insert(key, pilot);
        Ok(pilot)
    }

    fn scaled(&self, usual: u64) -> u64 {
        let size = self.size.unwrap_or(USUAL_GAMES);
        let scaled = (u128::from(usual) * u128::from(size) / u128::from(USUAL_GAMES)) as u64;
        scaled.max(FEW_GAMES.min(size).min(usual))
    }

    fn plan(&self, games: u64, parts: usize) -> u64 {
        self.planned.set(self.planned.get() + games * parts as u64);
        if self.is_rehearsal { 1 } else { games }
    }

    fn play(&self, table: &Scenario, games: u64) -> Result<Rc<Outcome>> {
        let document =
            Run::prepare(&sized(table, games), RunOptions::default(), self.runner)?.play(self.runner, None)?;
        let outcome = Rc::new(Outcome { document });
        self.runs.borrow_mut().insert((table.command_line(), table.rotate), outcome.clone());
        Ok(outcome)
    }
}

/// A finished `diff`, which also knows its commands.
pub(super) struct Paired {
    pub diff: Diff,
    pub results: Differences,
}

impl Outcome {
    /// Undefined if the table has no such metric.
    pub fn get(&self, metric: &str) -> Estimate {
        self.document.metric(metric).map_or(Estimate::UNDEFINED, |figure| figure.estimate)
    }

    pub fn chart(&self, name: &str) -> Option<Chart> {
        self.document.charts().find(|chart| chart.name == name).cloned()
    }

    pub fn table(&self, name: &str) -> Option<&Table> {
        self.document.tables().find(|table| table.name == name)
    }
}

fn sized(table: &Scenario, games: u64) -> Scenario {
    let mut table = table.clone();
    table.games = Some(games);
    table
}

fn finished<T>(is_complete: bool, result: T) -> Result<T> {
    if is_complete { Ok(result) } else { Err(Error::interrupted()) }
}

/// Keeps the first two digits.
fn round_down(games: u64) -> u64 {
    let unit = 10u64.pow(games.max(1).ilog10().saturating_sub(1));
    games / unit * unit
}
