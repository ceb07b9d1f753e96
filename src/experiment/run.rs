//! `run`: what happens at one table.

use std::collections::BTreeMap;

use super::by_file::{self, OnFile};
use super::effort::{Effort, games_to_play, watched_margins};
use super::goals::Measurable;
use super::totals::Totals;
use crate::engine::{Design, Part, RowSink, Runner, Sample, TallySource};
use crate::error::Result;
use crate::model::{RowColumn, Simulation, TableConfig, unless_cancelled};
use crate::request::Options;
use crate::scenario::{Checked, Scenario};
use crate::stats::{Rows, Summary, Tally};

const USUAL_GAMES: u64 = 1_000_000;
/// Rules are counted on the slow reference engine, so only in this many games.
const EXPLAINED_GAMES: u64 = 10_000;

/// Receives every game's row in game order: the first game's number, and a slice for each column.
pub(crate) type GameLog<'a> = dyn FnMut(u64, &[&[u32]]) -> Result<()> + Send + 'a;

/// A run whose input has all been checked.
pub(crate) struct Run {
    scenario: Scenario,
    checked: Checked,
    explains: bool,
    effort: Effort,
    design: Design,
}

pub(crate) struct RunOutcome {
    /// It names the games that were really played, so that it gives this result again.
    pub scenario: Scenario,
    pub table: TableConfig,
    pub summary: Summary,
    pub rule_use: Option<RuleUse>,
    pub by_file: Vec<OnFile>,
    pub effort: Effort,
    design: Design,
    tally: Tally,
}

/// How often each rule decided.
pub(crate) struct RuleUse {
    pub games: u64,
    /// By strategy, decision and rule, with the default last.
    pub counts: BTreeMap<String, Vec<Vec<u64>>>,
}

impl Run {
    pub fn prepare(scenario: &Scenario, options: &Options, runner: &Runner) -> Result<Self> {
        let checked = scenario.resolve()?;
        let effort = Effort::new(games_to_play(scenario, [&checked.table], USUAL_GAMES), options.precision)?;
        let mut design = Design::new([&checked.table], scenario.seed, scenario.rotate, runner.engine)?;
        Measurable::of(design.row_schemas(), "this table has no metric").check(&scenario.goals)?;
        design.track_details();
        design.track_goals(&scenario.goals);
        by_file::split(&mut design, &checked.table);
        Ok(Self { scenario: scenario.clone(), checked, explains: options.explain, effort, design })
    }

    pub fn likely_games(&self) -> u64 {
        self.effort.likely_games()
    }

    /// The columns that a [`GameLog`] receives.
    pub fn log_columns(&self) -> Vec<RowColumn> {
        let row_schema = self.design.row_schema(0);
        let strategy = |seat: usize| RowColumn::words(&format!("seat{seat}_strategy"), &row_schema.strategies);
        row_schema.columns.iter().cloned().chain((1..=row_schema.seats.len()).map(strategy)).collect()
    }

    /// If it is cancelled, the outcome and the log hold the games from 0 that were finished.
    pub fn measure(self, source: &dyn TallySource, log: Option<&mut GameLog<'_>>) -> Result<RunOutcome> {
        let (tally, mut totals) = self.count(source, log)?;
        let Self { scenario, checked: Checked { table, mut warnings }, design, effort, .. } = self;
        let mut rule_use = None;
        if self.explains && !totals.is_partial {
            let deals = tally.units.min(design.deals_for(EXPLAINED_GAMES));
            let counts = unless_cancelled(source.runner().count_rules(&design, deals))?;
            rule_use = counts.map(|counts| RuleUse { games: design.games_in(deals), counts });
            totals.is_partial = rule_use.is_none();
        }
        let sample = design.sample(&tally, 0);
        let goals = sample.judge_all(&scenario.goals);
        let by_file = by_file::results(&design, &tally, (0, &table), &scenario.goals);
        warnings.extend(by_file::warnings(&table, &goals, &by_file));
        let summary = Summary { metrics: sample.figures(), goals, ..totals.summary(warnings) };
        Ok(RunOutcome {
            scenario: scenario.with_games(summary.games.max(1)),
            table,
            summary,
            rule_use,
            by_file,
            effort,
            design,
            tally,
        })
    }

    fn count(&self, source: &dyn TallySource, log: Option<&mut GameLog<'_>>) -> Result<(Tally, Totals)> {
        if let Effort::Games(games) = self.effort {
            source.expect(self.design.games_in(self.design.deals_for(games)));
        }
        let estimates = |tally: &Tally| self.design.sample(tally, 0).figures();
        let part = Part { estimates: Some(&estimates), ..Part::of(&self.design) };
        let margins = |tally: &Tally| watched_margins(&self.design.sample(tally, 0));
        let mut sink = log.map(|log| self.in_game_order(log));
        self.effort.spend(source, part, margins, sink.as_mut().map(|sink| sink as &mut RowSink<'_>))
    }

    /// Interleaves the seatings of each deal, and adds who sat where.
    fn in_game_order<'a>(&'a self, log: &'a mut GameLog<'_>) -> impl FnMut(u64, &[Rows]) -> Result<()> + Send + 'a {
        let strategies = &self.design.row_schema(0).strategies;
        let seatings = self.design.seatings();
        let sitting = |seat: usize| -> Vec<u32> {
            let index = |name: &String| strategies.iter().position(|strategy| strategy == name).unwrap_or(0) as u32;
            seatings.iter().map(|seating| index(&seating.row_schema().seats[seat])).collect()
        };
        let by_seat: Vec<Vec<u32>> = (0..self.design.row_schema(0).seats.len()).map(sitting).collect();
        move |first_deal, rows| {
            let deals = rows[0].len();
            let column = |index: usize| match rows {
                [only] => only.column(index),
                _ => (0..deals).flat_map(|deal| rows.iter().map(move |rows| rows.get(index, deal))).collect(),
            };
            let names = by_seat.iter().map(|names| names.repeat(deals));
            let columns: Vec<_> = (0..rows[0].columns()).map(column).chain(names).collect();
            log(self.design.games_in(first_deal), &columns.iter().map(Vec::as_slice).collect::<Vec<_>>())
        }
    }
}

impl RunOutcome {
    /// Every estimate, those of the detailed tables too.
    pub fn sample(&self) -> Sample<'_> {
        self.design.sample(&self.tally, 0)
    }

    pub fn simulation(&self) -> &dyn Simulation {
        self.design.seatings()[0].as_ref()
    }
}
