//! `run`: what happens at one table.

use std::collections::BTreeMap;
use std::iter::repeat_n;

use crate::engine::{Design, EventSink, Part, RowSink, Runner, Sample, Scope};
use crate::error::Result;
use crate::model::{Metric, RowColumn, RowSchema, SetUpColumn, Simulation, TableConfig, unless_cancelled};
use crate::request::Options;
use crate::scenario::{Checked, Scenario};
use crate::stats::{Rows, Summary, Tally};
use crate::study::adapt::{Adapted, adapted_designs, adapted_scenario, settle_players};
use crate::study::by_file::{self, OnFile};
use crate::study::effort::{Effort, USUAL_GAMES_EACH, games_to_play, watched_margins};
use crate::study::goals::Measurable;
use crate::study::totals::Totals;

const USUAL_GAMES: u64 = 1_000_000;

/// Receives every game's row in game order: the first game's number, and a slice for each column.
type GameLog<'a> = dyn FnMut(u64, &[&[u32]]) -> Result<()> + Send + 'a;

/// Who else gets a run's games.
#[derive(Default)]
pub(crate) struct Sinks<'a> {
    pub log: Option<Box<GameLog<'a>>>,
    /// With the most games to tell it.
    pub events: Option<(Box<EventSink<'a>>, u64)>,
}

/// A run whose input has all been checked.
pub(crate) struct Run {
    scenario: Scenario,
    checked: Checked,
    explains: bool,
    effort: Effort,
    /// One, unless its players have been trained to different values.
    designs: Vec<Design>,
}

pub(crate) struct RunOutcome {
    /// It names the games that were really played, so that it gives this result again.
    pub scenario: Scenario,
    /// With the values of its players' first training, if they adapt. Examples are its games.
    pub played: Scenario,
    pub adapted: Option<Adapted>,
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
    /// Rules are counted on the slow reference engine, so only in this many games.
    pub const EXPLAINED_GAMES: u64 = 10_000;

    pub fn prepare(scenario: &Scenario, options: &Options, runner: &Runner) -> Result<Self> {
        let mut checked = scenario.resolve()?;
        let adapt = scenario.seated_adapt();
        // Trainings take many times the games that measure them.
        let usual = if adapt.is_some() { USUAL_GAMES_EACH } else { USUAL_GAMES };
        let effort = Effort::new(games_to_play(scenario, [&checked.table], usual), scenario)?;
        let designs = designs(scenario, &checked.table, None, runner)?;
        Measurable::of(scenario, designs[0].row_schemas(), "this table has no metric").check(&scenario.goals)?;
        if let Some(adapt) = adapt {
            checked.warnings.extend(adapt.check(std::slice::from_ref(scenario), &[], effort.likely_games())?);
        }
        Ok(Self { scenario: scenario.clone(), checked, explains: options.explain, effort, designs })
    }

    /// The games of a run whose players do not adapt.
    pub fn planned_games(scenario: &Scenario, table: &TableConfig) -> u64 {
        games_to_play(scenario, [table], USUAL_GAMES)
    }

    pub fn likely_games(&self) -> u64 {
        let games = self.effort.likely_games();
        games + self.scenario.seated_adapt().map_or(0, |adapt| adapt.lone_games(games))
    }

    /// Also measures the metrics that `define` makes, for [`RunOutcome::sample`].
    pub fn track_own(&mut self, define: impl Fn(&RowSchema) -> Vec<Metric>) {
        self.designs.iter_mut().for_each(|design| design.track_own(&define));
    }

    /// The columns that a [`GameLog`] receives.
    pub fn log_columns(&self) -> Vec<RowColumn> {
        let row_schema = self.designs[0].row_schema(0);
        let strategy = |seat: usize| RowColumn::words(&format!("seat{seat}_strategy"), &row_schema.strategies);
        let set_up = self.designs[0].seatings()[0].set_up_columns().into_iter().map(|set_up| set_up.column);
        row_schema.columns.iter().cloned().chain((1..=row_schema.seats.len()).map(strategy)).chain(set_up).collect()
    }

    /// If it is cancelled, the outcome and the log hold the games from 0 that were finished.
    pub fn measure(mut self, runner: &Runner, mut sinks: Sinks<'_>) -> Result<RunOutcome> {
        let adapted = unless_cancelled(self.settle(runner))?.flatten();
        let (tally, mut totals) = self.count(runner, sinks.log.as_deref_mut())?;
        totals.adapting_games = adapted.as_ref().map_or(0, |adapted| adapted.games);
        let mut rule_use = None;
        if self.explains && !totals.is_partial {
            rule_use = unless_cancelled(self.count_rules(&tally, runner))?;
            totals.is_partial = rule_use.is_none();
        }
        if let Some((mut sink, most)) = sinks.events.filter(|_| !totals.is_partial) {
            let told = self.tell(most.min(totals.games), &mut sink, runner);
            totals.is_partial = unless_cancelled(told)?.is_none();
        }
        let Self { scenario, checked: Checked { table, mut warnings }, mut designs, effort, .. } = self;
        // Players adapt by the effort that was asked for, so only that gives this result again.
        let scenario = match (scenario.seated_adapt(), effort) {
            (None, _) => scenario.with_games(totals.games.max(1)),
            (Some(_), Effort::Games(games)) => scenario.with_games(games),
            (Some(_), Effort::Precision(_)) => scenario,
        };
        let design = designs.swap_remove(0);
        let sample = design.sample(&tally, 0);
        let goals = sample.judge_all(&scenario.goals);
        let by_file = by_file::results(&design, &tally, (0, &table), &scenario.goals);
        warnings.extend(by_file::warnings(&table, &goals, &by_file));
        let summary = Summary { metrics: sample.figures(), goals, ..totals.summary(warnings) };
        Ok(RunOutcome {
            played: adapted_scenario(&scenario, adapted.as_ref(), 0)?,
            scenario,
            adapted,
            table,
            summary,
            rule_use,
            by_file,
            effort,
            design,
            tally,
        })
    }

    /// Lets the players adapt, if they do.
    fn settle(&mut self, runner: &Runner) -> Result<Option<Adapted>> {
        if self.scenario.seated_adapt().is_none() {
            return Ok(None);
        }
        runner.announce_games(self.likely_games());
        let adapted = settle_players(&self.scenario, self.effort.likely_games(), None, runner)?;
        self.designs = designs(&self.scenario, &self.checked.table, adapted.as_ref(), runner)?;
        Ok(adapted)
    }

    /// In the games of the first training, if there were several.
    fn count_rules(&self, tally: &Tally, runner: &Runner) -> Result<RuleUse> {
        let design = &self.designs[0];
        let played = tally.trainings.first().unwrap_or(tally).units;
        let deals = played.min(design.deals_for(Self::EXPLAINED_GAMES));
        Ok(RuleUse { games: design.games_in(deals), counts: runner.count_rules(design, deals)? })
    }

    /// Tells `sink` the events of the first `games` games.
    fn tell(&self, games: u64, sink: &mut EventSink<'_>, runner: &Runner) -> Result<()> {
        runner.announce_games(games);
        if let [design] = &self.designs[..] {
            return runner.tell(design, 0..games, sink);
        }
        for (design, deals) in self.designs.iter().zip(self.effort.shares(&self.designs)) {
            runner.tell(design, design.games_in(deals.start)..design.games_in(deals.end).min(games), sink)?;
        }
        Ok(())
    }

    fn count(&self, runner: &Runner, log: Option<&mut GameLog<'_>>) -> Result<(Tally, Totals)> {
        if let Effort::Games(games) = self.effort {
            runner.announce_games(self.designs[0].games_in(self.designs[0].deals_for(games)));
        }
        let estimates = |tally: &Tally| self.designs[0].sample(tally, 0).figures();
        let part = Part { estimates: Some(&estimates), ..Part::of(&self.designs[0]) };
        let margins = |tally: &Tally| watched_margins(&self.designs[0].sample(tally, 0));
        let mut sink = log.map(|log| self.in_game_order(log));
        self.effort.spend_on(
            &runner.within(Scope::Group(0)),
            (part, &self.designs),
            margins,
            sink.as_mut().map(|sink| sink as &mut RowSink<'_>),
        )
    }

    /// Interleaves the seatings of each deal, and adds who sat where and the set-up.
    fn in_game_order<'a>(&'a self, log: &'a mut GameLog<'_>) -> impl FnMut(u64, &[Rows]) -> Result<()> + Send + 'a {
        let (row_schema, seatings) = (self.designs[0].row_schema(0), self.designs[0].seatings());
        let sitting = |seat| seatings.iter().map(|seating| seating.row_schema().seat_strategies()[seat]).collect();
        let by_seat: Vec<Vec<u32>> = (0..row_schema.seats.len()).map(sitting).collect();
        let set_up = seatings[0].set_up_columns();
        move |first_deal, rows| {
            let deals = rows[0].len();
            let column = |index: usize| match rows {
                [only] => only.column(index),
                _ => (0..deals).flat_map(|deal| rows.iter().map(move |rows| rows.get(index, deal))).collect(),
            };
            let names = by_seat.iter().map(|names| names.repeat(deals));
            let set_up = set_up.iter().map(|SetUpColumn { column: RowColumn { labels, .. }, source }| {
                let words = labels.as_ref().map_or(1, Vec::len) as u64;
                let in_turn = (first_deal..).take(deals).flat_map(|deal| repeat_n((deal % words) as u32, rows.len()));
                source.map_or_else(|| in_turn.collect(), column)
            });
            let columns: Vec<_> = (0..row_schema.columns.len()).map(column).chain(names).chain(set_up).collect();
            log(self.designs[0].games_in(first_deal), &columns.iter().map(Vec::as_slice).collect::<Vec<_>>())
        }
    }
}

fn designs(
    scenario: &Scenario,
    table: &TableConfig,
    adapted: Option<&Adapted>,
    runner: &Runner,
) -> Result<Vec<Design>> {
    adapted_designs(&[(scenario, adapted)], (scenario.seed, runner.engine), |design| {
        design.track_details();
        design.track_goals(&scenario.goals);
        by_file::split(design, table);
    })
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
