//! What a training may change, what it aims at, where it plays, and how many games it has.

use std::slice;

use crate::engine::{Design, Runner};
use crate::error::{Error, Result};
use crate::model::{Player, RowSchema, TableConfig};
use crate::request::{TrainRequest, parse_budget};
use crate::scenario::{Goal, MAX_GAMES, ParamRange, Scenario, seat_number};
use crate::stats::{Estimate, Figure, Unit};
use crate::study::{
    Axes, Cells, Learner, Measurable, Measure, Study, WIN_RATE, few_warnings, games_to_play,
    most_players,
};
use crate::text::listed_names;

/// The usual games of each check of the answer. They tell a gain to within half a point.
const USUAL_GAMES: u64 = 50_000;
/// The usual budget for each table, in multiples of one check's games. It is a judgement, which
/// leaves about two thirds for learning.
const BUDGET_MULTIPLE: u64 = 40;
/// Each check plays at least so many deals, so that it has an interval. A judgement.
const FEWEST_DEALS: u64 = 5;
/// The least budget for each table. It pays for the fewest deals with eight players, with a
/// quarter to spare.
pub(crate) const LEAST_BUDGET: u64 = 2000;
/// With less for each table, a training of several parameters stops far from strong play. A
/// judgement.
const SHORT_BUDGET: u64 = 200_000;

/// A training whose input has all been checked.
pub(crate) struct Train {
    /// The scenario as it was asked for. It knows the strategies, seated or not.
    pub scenario: Scenario,
    pub request: TrainRequest,
    /// One for each table. Each table is full of the strategy.
    pub learners: Vec<Learner>,
    /// Lays out the tables, and holds the goals that can be judged at them. Measuring adds a
    /// summary of each, whose metrics start with `exploitability` or `gain`.
    pub tables: Cells,
    /// The most games of the whole job, at all tables together.
    pub budget: u64,
    /// The most games of each check of the answer.
    pub(super) games: u64,
    /// The bundled strategies that challenge the answer.
    pub(super) bundled: Vec<Player>,
    pub(super) warnings: Vec<String>,
}

impl Train {
    /// With `checks_goals`, a goal that cannot be judged is an error and not a warning.
    pub fn prepare(
        asked: &Scenario,
        request: &TrainRequest,
        checks_goals: bool,
        runner: &Runner,
    ) -> Result<Self> {
        let (mut scenario, name) = asked
            .without_seat_params()
            .with_strategy(&request.strategy)?;
        // One scenario cannot know two strategies of one name, such as two releases of a file.
        let mut with_rival = None;
        if let Some(against) = &request.against {
            let (mut theirs, rival) = asked.without_seat_params().with_strategy(against)?;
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

        let mut warnings = Vec::new();
        let study = lay_out_tables(&scenario, &name, &ranges, &mut warnings, runner)?;
        let tables = tables_full_of(&name, &scenario, &study)?;
        let mut configs = Vec::new();
        for table in &tables {
            let checked = table.resolve()?;
            warnings.extend(checked.warnings);
            configs.push(checked.table);
        }
        let aim = check_aim(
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

        let wanted_games = games_to_play(asked, &configs, USUAL_GAMES);
        let table_count = tables.len() as u64;
        let usual_budget = wanted_games * BUDGET_MULTIPLE * table_count;
        let budget = check_budget(
            "a training",
            parse_budget(&request.budget)?,
            usual_budget,
            LEAST_BUDGET * table_count,
        )?;
        let players = most_players(&learners);
        let games = wanted_games.min(budget / table_count / BUDGET_MULTIPLE);
        let games = games.div_ceil(players).max(FEWEST_DEALS) * players;
        if asked.games.is_some_and(|wanted| games < wanted) {
            warnings.push(format!(
                "the budget leaves only {games} games for each check of the answer"
            ));
        }
        for key in asked.seat_params() {
            warnings.push(format!(
                "`{key}` is left out: `train` seats the players itself"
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
        train.tables.study.axes.versions[0].goals = train.judged_goals(checks_goals, runner)?;
        train.warnings = few_warnings(train.warnings);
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
        self.budget_per_table() < SHORT_BUDGET && !self.learner().ranges.is_empty()
    }

    /// The figure that says how good the answer is, with `estimate` as its value.
    pub fn strength_figure(&self, estimate: Estimate) -> Figure {
        let unit = self.learner().aim.unit;
        let (name, meaning, unit) = match self.rival() {
            Some(_) => (
                "gain",
                "what the trained values gain over the table's own share",
                unit.change(),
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

    /// The scenario's goals, except those about players who are not at every final table. Such a
    /// goal gets a warning, or is an error if the goals are to be checked.
    fn judged_goals(&mut self, checks_goals: bool, runner: &Runner) -> Result<Vec<Goal>> {
        let lacks = "the trained table has no metric";
        let strength = self.strength_figure(Estimate::UNDEFINED);
        let mut final_tables = Vec::new();
        for learner in &self.learners {
            let design = Design::new(
                [&final_table(learner, &learner.values_before())?],
                0,
                false,
                runner.engine,
            )?;
            let mut measurable = Measurable::of(&self.scenario, design.row_schemas(), lacks);
            measurable
                .figures
                .push((strength.name.clone(), strength.unit));
            final_tables.push(measurable);
        }
        let own_tables = Measurable::of(&self.scenario, self.tables.study.row_schemas(), lacks);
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

/// The table that `values` lead to: all players have them, or one player among the rivals does.
pub(super) fn final_table(learner: &Learner, values: &[f64]) -> Result<TableConfig> {
    let mut table = learner.opponents(values)?;
    if learner.rivals.is_some() {
        let mut player = learner.player(values);
        if player.name == table.players[0].name {
            player.name += "-trained";
        }
        table.players[0] = player;
    }
    Ok(table)
}

/// A study of the tables to train at, without goals. The training chooses who plays, so a key of
/// `across` that says only that is left out.
fn lay_out_tables(
    scenario: &Scenario,
    strategy: &str,
    ranges: &[ParamRange],
    warnings: &mut Vec<String>,
    runner: &Runner,
) -> Result<Study> {
    let mut layout = scenario.without_adapt();
    layout.goals.clear();
    layout.across.clear();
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
        let is_of_one_seat =
            scenario.is_param_key(key) && key.split('.').next().and_then(seat_number).is_some();
        if is_of_one_seat || (across.seats_strategies() && key != "players") {
            warnings.push(format!(
                "`{}` is left out of `across`: `train` seats the players itself",
                across.values
            ));
            continue;
        }
        if across.seats_strategies() {
            warnings.push(format!(
                "only the sizes of `{}` count: `train` seats the players itself",
                across.values
            ));
        }
        layout.across.push(across.clone());
    }
    Study::new(Axes::of(&layout), USUAL_GAMES, runner)
}

/// The study's tables under the rules of `scenario`, with `strategy` in every seat.
fn tables_full_of(strategy: &str, scenario: &Scenario, study: &Study) -> Result<Vec<Scenario>> {
    scenario
        .tables_of(&study.across)?
        .iter()
        .map(|table| table.scenario.all_playing(strategy))
        .collect()
}

/// The `asked` budget, or else the `usual` one. `subject` names the search in the error.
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

fn check_aim(request: &TrainRequest, row_schema: &RowSchema, table: &Scenario) -> Result<Measure> {
    let name = request.by.first().map_or(WIN_RATE, String::as_str);
    if row_schema.own_measures().all(|own| own != name) {
        let error = Error::input(format!(
            "a player can aim only at a rate or a score of its own, and `{name}` is none"
        ));
        let help = format!("name {}", listed_names(row_schema.own_measures(), "or"));
        return Err(error.in_argument("by", name).help(help));
    }
    Measure::new(name, row_schema, table)
}
