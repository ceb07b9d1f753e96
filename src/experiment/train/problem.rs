//! Checks the input of `train`: the parameters that it may change, the metric that it optimises,
//! the tables that it plays at, and its budget of games.

use std::slice;

use crate::engine::{Design, Runner};
use crate::error::{Error, Result};
use crate::experiment::seating::without_seating;
use crate::model::{Player, RowSchema, TableConfig};
use crate::request::{TrainRequest, parse_budget};
use crate::scenario::{Goal, MAX_GAMES, ParamRange, Scenario};
use crate::stats::{Estimate, Figure, Unit};
use crate::study::{
    Axes, Cells, Learner, MeasurableFigures, Measure, Study, WIN_RATE, dedup_and_cap_warnings,
    games_to_play, most_players,
};
use crate::text::{counted, listed_names};

/// By default, each check of the trained values (such as one challenger's games) plays this many
/// games. That measures a gain in win rate to within half a percentage point.
const DEFAULT_GAMES_PER_CHECK: u64 = 50_000;
/// The default budget for each table is this many times the games of one check of the trained
/// values. We chose it by judgement; it leaves about two thirds of the budget for searching.
const DEFAULT_BUDGET_IN_CHECKS: u64 = 40;
/// Each check of the trained values plays at least this many deals, so that a confidence interval
/// can be computed. We chose this value by judgement, and did not measure it.
const FEWEST_DEALS_PER_CHECK: u64 = 5;
/// The smallest budget that `train` accepts, in games per table. It pays for the shortest allowed
/// checks of the trained values at a table of eight players, with a quarter to spare.
pub(crate) const LEAST_TRAINING_GAMES_PER_TABLE: u64 = 2000;
/// `train` warns if its budget is below this many games per table, since a training of several
/// parameters then stops far from strong play. We chose this value by judgement, and did not
/// measure it.
const LEAST_BUDGET_WITHOUT_WARNING: u64 = 200_000;

/// A training whose input has all been checked.
pub(crate) struct Train {
    /// The scenario that the user gave, with the trained strategy and any rival loaded, whether or
    /// not they have a seat in it.
    pub scenario: Scenario,
    pub request: TrainRequest,
    /// A learner for each table. The strategy being trained plays every seat of each learner's
    /// table.
    pub learners: Vec<Learner>,
    /// The study that lists the tables to train at, with the goals that can be judged there.
    /// `Train::measure` adds a summary per table, whose first metric is `exploitability` or `gain`.
    pub tables: Cells,
    /// The most games of the whole job, at all tables together.
    pub budget: u64,
    /// The most games that each check of the trained values plays, such as one challenger's games.
    pub(super) games: u64,
    /// A player of each strategy bundled with the game, to be seated as a challenger to the trained
    /// one.
    pub(super) bundled: Vec<Player>,
    pub(super) warnings: Vec<String>,
}

impl Train {
    /// Checks `request` against the scenario `asked`, and sets up the training. A goal that cannot
    /// be judged at the trained tables is an error if `checks_goals` is set, and otherwise a
    /// warning.
    pub fn prepare(
        asked: &Scenario,
        request: &TrainRequest,
        checks_goals: bool,
        runner: &Runner,
    ) -> Result<Self> {
        let (unseated, mut warnings) = without_seating(asked, "train");
        let (mut scenario, name) = unseated.with_strategy(&request.strategy)?;
        // A scenario cannot hold two strategies with one name, such as two releases of a file. So a
        // rival with the trained strategy's name is loaded into a separate copy of the scenario.
        let mut with_rival = None;
        if let Some(against) = &request.against {
            let (mut theirs, rival) = unseated.with_strategy(against)?;
            if rival != name {
                scenario = scenario.with_strategy(against)?.0;
                theirs = scenario.clone();
            }
            with_rival = Some((against, theirs, rival));
        }
        let ranges = scenario.ranges_of(&name, &request.vary)?;
        if ranges.is_empty() {
            return Err(scenario.nothing_to_train(&name, |error, param| {
                error.example("vary", format!("{param}=LOW..HIGH"))
            }));
        }

        let study = lay_out_tables(&scenario, &name, &ranges, runner)?;
        let tables = tables_full_of(&name, &scenario, &study)?;
        let mut configs = Vec::new();
        for table in &tables {
            let checked = table.resolve()?;
            warnings.extend(checked.warnings);
            configs.push(checked.table);
        }
        let aim = metric_to_train(
            request,
            Design::of(&tables[0], runner.engine)?.row_schema(0),
            &scenario,
        )?;
        let mut learners = Learner::at_tables(&tables, 0, &ranges, &aim)?;
        if let Some((against, theirs, rival)) = &with_rival {
            for (learner, table) in learners
                .iter_mut()
                .zip(tables_full_of(rival, theirs, &study)?)
            {
                if learner.players() == 1 {
                    let error = Error::input("there are no rivals at a table of one player");
                    return Err(error.in_argument("against", against));
                }
                learner.rivals = Some(table.resolve()?.table);
                configs.extend(learner.rivals.clone());
            }
        }

        let wanted_games = games_to_play(asked, &configs, DEFAULT_GAMES_PER_CHECK);
        let table_count = tables.len() as u64;
        let usual_budget = wanted_games * DEFAULT_BUDGET_IN_CHECKS * table_count;
        let subject = format!("a training at {}", counted(table_count, "table"));
        let budget = check_budget(
            if table_count > 1 {
                &subject
            } else {
                "a training"
            },
            parse_budget(&request.budget)?,
            usual_budget,
            LEAST_TRAINING_GAMES_PER_TABLE * table_count,
        )?;
        let players = most_players(&learners);
        let games = wanted_games.min(budget / table_count / DEFAULT_BUDGET_IN_CHECKS);
        let games = games.div_ceil(players).max(FEWEST_DEALS_PER_CHECK) * players;
        if asked.games.is_some_and(|wanted| games < wanted) {
            warnings.push(format!(
                "the budget leaves only {games} games for each check of the answer"
            ));
        }
        warnings.extend(learners[0].range_warnings());
        let mut train = Self {
            bundled: scenario.plain_bundled_players()?,
            scenario,
            request: request.clone(),
            learners,
            tables: Cells::new(study, Vec::new()),
            budget,
            games,
            warnings,
        };
        train.tables.study.axes.versions[0].goals =
            train.goals_that_can_be_judged(checks_goals, runner)?;
        train.warnings = dedup_and_cap_warnings(train.warnings);
        Ok(train)
    }

    /// The first table's learner. Its strategy, aim and ranges are those of every table.
    pub fn learner(&self) -> &Learner {
        &self.learners[0]
    }

    /// The name of the strategy to find a reply to, if there is one.
    pub fn rival(&self) -> Option<&str> {
        Some(&self.learner().rivals.as_ref()?.players[0].name)
    }

    pub(super) fn budget_per_table(&self) -> u64 {
        self.budget / self.learners.len() as u64
    }

    pub fn is_too_short(&self) -> bool {
        self.budget_per_table() < LEAST_BUDGET_WITHOUT_WARNING && !self.learner().ranges.is_empty()
    }

    /// Wraps `estimate` as the training's headline figure: `gain` if the strategy was trained
    /// against fixed rivals, and `exploitability` if by self-play.
    pub fn gain_or_exploitability_figure(&self, estimate: Estimate) -> Figure {
        let unit = self.learner().aim.unit;
        let (name, meaning, unit) = match self.rival() {
            Some(_) => (
                "gain",
                "what the trained values gain over the table's own share",
                unit.difference_unit(),
            ),
            None => (
                "exploitability",
                "at least this is gained by the best challenger, over the table's own share",
                if unit == Unit::Rate { Unit::Gap } else { unit },
            ),
        };
        Figure {
            name: name.into(),
            meaning: meaning.into(),
            unit,
            estimate,
        }
    }

    /// The scenario's goals, except those about players who have no seat at some table after
    /// training. Each goal left out adds a warning, or is an error if `checks_goals` is set.
    fn goals_that_can_be_judged(
        &mut self,
        checks_goals: bool,
        runner: &Runner,
    ) -> Result<Vec<Goal>> {
        let lacks = "the trained table has no metric";
        let strength = self.gain_or_exploitability_figure(Estimate::UNDEFINED);
        let mut final_tables = Vec::new();
        for learner in &self.learners {
            let design = Design::new(
                [&table_with_trained_values(
                    learner,
                    &learner.values_before(),
                )?],
                0,
                false,
                runner.engine,
            )?;
            let mut measurable = MeasurableFigures::of(&self.scenario, design.row_schemas(), lacks);
            measurable
                .figures
                .push((strength.name.clone(), strength.unit));
            final_tables.push(measurable);
        }
        let own_tables =
            MeasurableFigures::of(&self.scenario, self.tables.study.row_schemas(), lacks);
        let mut goals = Vec::new();
        for goal in &self.scenario.goals {
            let alone = slice::from_ref(goal);
            match final_tables.iter().try_for_each(|table| table.check(alone)) {
                Ok(()) => goals.push(goal.clone()),
                Err(error) if checks_goals || own_tables.check(alone).is_err() => {
                    return Err(error);
                }
                Err(_) => self.warnings.push(format!(
                    "`{}` is not judged: it is about other players",
                    goal.text
                )),
            }
        }
        Ok(goals)
    }
}

/// The table at which the trained parameter `values` are judged. After self-play, all players use
/// them. After training against fixed rivals, only the first seat does, and rivals fill the rest.
pub(super) fn table_with_trained_values(learner: &Learner, values: &[f64]) -> Result<TableConfig> {
    let mut table = learner.trial_table(values)?;
    if learner.rivals.is_some() {
        let mut player = learner.player(values);
        if player.name == table.players[0].name {
            player.name += "-trained";
        }
        table.players[0] = player;
    }
    Ok(table)
}

/// Builds a study, without goals, of the tables to train at. It refuses tables that differ in a
/// parameter which is to be trained.
fn lay_out_tables(
    scenario: &Scenario,
    strategy: &str,
    ranges: &[ParamRange],
    runner: &Runner,
) -> Result<Study> {
    for across in &scenario.across {
        let key = across.values.key();
        if ranges
            .iter()
            .any(|range| key == format!("{strategy}.{}", range.name))
        {
            let error = Error::input(format!("`{key}` cannot both be trained and be in `across`"));
            let help = "`train` looks for one value that plays well at every table";
            return Err(error.in_argument("across", &across.values).help(help));
        }
    }
    let mut layout = scenario.without_retraining();
    layout.goals.clear();
    Study::new(Axes::of(&layout), DEFAULT_GAMES_PER_CHECK, runner)
}

/// The study's tables under the rules of `scenario`, with `strategy` in every seat.
fn tables_full_of(strategy: &str, scenario: &Scenario, study: &Study) -> Result<Vec<Scenario>> {
    scenario
        .tables_of(&study.across)?
        .iter()
        .map(|table| table.scenario.all_playing(strategy))
        .collect()
}

/// Returns the `asked` budget of games, or else the `usual` one. Fails if the budget is below
/// `least` or above the limit on games; `subject` names the search in that error.
pub(crate) fn check_budget(
    subject: &str,
    asked: Option<u64>,
    usual: u64,
    least: u64,
) -> Result<u64> {
    let budget = asked.unwrap_or(usual.clamp(least, MAX_GAMES));
    if !(least..=MAX_GAMES).contains(&budget) {
        let error = Error::input(format!(
            "{subject} needs a budget of at least {least} games, and at most 10^12"
        ));
        return Err(error.in_argument("budget", budget));
    }
    Ok(budget)
}

fn metric_to_train(
    request: &TrainRequest,
    row_schema: &RowSchema,
    table: &Scenario,
) -> Result<Measure> {
    let name = request.by.first().map_or(WIN_RATE, String::as_str);
    if row_schema.per_player_metric_names().all(|own| own != name) {
        let error = Error::input(format!(
            "a player can aim only at a rate or a score of its own, and `{name}` is none"
        ));
        let help = format!(
            "name {}",
            listed_names(row_schema.per_player_metric_names(), "or")
        );
        return Err(error.in_argument("by", name).help(help));
    }
    Measure::new(name, row_schema, table)
}
