//! What a training may change, what it aims at, and how many games it has.

use crate::engine::{Design, Runner};
use crate::error::{Error, Result};
use crate::model::{Player, RowSchema, TableConfig};
use crate::request::Options;
use crate::scenario::{Goal, MAX_GAMES, Scenario};
use crate::stats::Unit;
use crate::study::adapt::learner::Learner;
use crate::study::effort::games_to_play;
use crate::study::goals::Measurable;
use crate::study::measure::{Measure, WIN_RATE};
use crate::study::totals::few_warnings;
use crate::text::listed_names;

/// For each table that confirms the answer. They tell a gain to within half a point.
const USUAL_GAMES: u64 = 50_000;
/// All of a training's games, in multiples of those that confirm it at one table.
const BUDGET: u64 = 40;
/// Enough for five deals at each of those tables, with eight players.
pub(crate) const LEAST_BUDGET: u64 = 2000;
/// With a budget below this, a training of several parameters stops far from strong play.
const SHORT_BUDGET: u64 = 200_000;
const FEWEST_DEALS: u64 = 5;

/// A training whose input has all been checked.
pub(crate) struct Train {
    /// As it was asked for. It knows the strategies, seated or not.
    pub scenario: Scenario,
    /// The strategy and the ranges, as they were typed.
    pub asked: (String, Vec<String>),
    pub options: Options,
    pub learner: Learner,
    /// A full table of the strategy to find a reply to, if there is one.
    pub rivals: Option<TableConfig>,
    pub(super) bundled: Vec<Player>,
    pub(super) goals: Vec<Goal>,
    /// Those of each table that confirms the answer, in whole deals.
    pub games: u64,
    pub budget: u64,
    pub(super) warnings: Vec<String>,
}

impl Train {
    pub fn prepare(
        asked: &Scenario,
        strategy: &str,
        vary: &[String],
        options: &Options,
        runner: &Runner,
    ) -> Result<Self> {
        let (mut scenario, name) = asked.without_seat_params().with_strategy(strategy)?;
        let mut rivals = None;
        if let Some(against) = &options.against {
            if asked.player_names().len() == 1 {
                return Err(
                    Error::input("there are no rivals: the table has one player").in_argument("against", against)
                );
            }
            // One scenario cannot know two strategies of one name, such as two releases of a file.
            let (mut theirs, rival) = asked.without_seat_params().with_strategy(against)?;
            if rival != name {
                scenario = scenario.with_strategy(against)?.0;
                theirs = scenario.clone();
            }
            rivals = Some(theirs.all_playing(&rival)?.resolve()?.table);
        }
        let (own, ranges) = (scenario.all_playing(&name)?, scenario.ranges_of(&name, vary)?);
        if ranges.is_empty() {
            return Err(
                scenario.nothing_to_train(&name, |error, param| error.example("vary", format!("{param}=LOW..HIGH")))
            );
        }
        let checked = own.resolve()?;
        let games = games_to_play(asked, [&checked.table].into_iter().chain(&rivals), USUAL_GAMES);
        let budget = options.budget.unwrap_or((games * BUDGET).clamp(LEAST_BUDGET, MAX_GAMES));
        if !(LEAST_BUDGET..=MAX_GAMES).contains(&budget) {
            let error =
                Error::input(format!("a training needs a budget of at least {LEAST_BUDGET} games, and at most 10^12"));
            return Err(error.in_argument("budget", budget));
        }
        let players = checked.table.players.len() as u64;
        let games = games.min(budget / BUDGET).div_ceil(players).max(FEWEST_DEALS) * players;

        let aim = aim(options, Design::of(&own, runner.engine)?.row_schema(0), &own)?;
        let mut warnings = checked.warnings;
        if asked.games.is_some_and(|wanted| games < wanted) {
            warnings.push(format!("the budget leaves only {games} games for each check of the answer"));
        }
        warnings.extend(
            asked.seat_params().iter().map(|key| format!("`{key}` is left out: `train` seats the players itself")),
        );
        let mut train = Self {
            asked: (strategy.into(), vary.into()),
            options: options.clone(),
            learner: Learner::new(&own, 0, ranges, aim)?,
            rivals,
            bundled: scenario.plain_bundled_players()?,
            goals: Vec::new(),
            scenario,
            games,
            budget,
            warnings,
        };
        train.warnings.extend(train.learner.starts_outside());
        train.take_goals(runner)?;
        train.warnings = few_warnings(train.warnings);
        Ok(train)
    }

    pub fn is_too_short(&self) -> bool {
        self.budget < SHORT_BUDGET && !self.learner.ranges.is_empty()
    }

    /// The metric that says how good the answer is, with its unit.
    pub fn verdict_metric(&self) -> (&'static str, Unit) {
        if self.rivals.is_some() { ("gain", Unit::RateChange) } else { ("exploitability", Unit::Gap) }
    }

    /// The rivals, or else a table where all have these values.
    pub(super) fn table_to_beat(&self, values: &[f64]) -> Result<TableConfig> {
        self.rivals.clone().map_or_else(|| self.learner.table(values), Ok)
    }

    /// The table that the answer leads to: all with these values, or one player among the rivals.
    pub(super) fn final_table(&self, values: &[f64]) -> Result<TableConfig> {
        let Some(mut table) = self.rivals.clone() else { return self.learner.table(values) };
        let mut player = self.learner.player(values);
        if player.name == table.players[0].name {
            player.name += "-trained";
        }
        table.players[0] = player;
        Ok(table)
    }

    /// Goals about players of the scenario who are not at the final table are left out.
    fn take_goals(&mut self, runner: &Runner) -> Result<()> {
        let lacks = "the trained table has no metric";
        let metrics = |table: &TableConfig| {
            Ok(Measurable::of(&self.scenario, Design::new([table], 0, false, runner.engine)?.row_schemas(), lacks))
        };
        let (mut own, earlier) =
            (metrics(&self.final_table(&self.learner.start())?)?, metrics(&self.scenario.resolve()?.table)?);
        own.figures.push((self.verdict_metric().0.into(), self.verdict_metric().1));
        for goal in &self.scenario.goals {
            let alone = std::slice::from_ref(goal);
            match own.check(alone) {
                Ok(()) => self.goals.push(goal.clone()),
                Err(error) if self.options.check || earlier.check(alone).is_err() => return Err(error),
                Err(_) => self.warnings.push(format!("`{}` is not judged: it is about other players", goal.text)),
            }
        }
        Ok(())
    }
}

fn aim(options: &Options, row_schema: &RowSchema, scenario: &Scenario) -> Result<Measure> {
    let (name, own) = (options.by.first().map_or(WIN_RATE, String::as_str), row_schema.own_measures());
    if own.clone().all(|family| family != name) {
        let error =
            Error::input(format!("a player can aim only at a rate or a score of its own, and `{name}` is none"));
        return Err(error.in_argument("by", name).help(format!("name {}", listed_names(own, "or"))));
    }
    Measure::new(name, row_schema, scenario)
}
