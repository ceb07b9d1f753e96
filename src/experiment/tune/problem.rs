//! Checks the input of `tune`: the keys that it may change, its goals, and its budget of games.

use super::limits::RuleLimits;
use super::ranges::VariedKeys;
use super::space::SearchSpace;
use crate::engine::{Design, Runner};
use crate::error::{Error, Result};
use crate::experiment::train::check_budget;
use crate::model::{MAX_PLAYERS, Metric, RowSchema};
use crate::request::{TuneRequest, parse_budget};
use crate::scenario::{Goal, Scenario, Vary};
use crate::study::{
    Effort, MeasurableFigures, USUAL_GAMES_EACH, at_table, check_keys, games_to_play, other_seed,
};

/// The default budget of `tune` is this many times the games that the final check of its answer
/// plays at all tables. We chose this value by judgement, and did not measure it.
const DEFAULT_BUDGET_IN_FINAL_CHECKS: u64 = 80;
/// The default budget is this many times the final check's games if the search is a long one: if it
/// has a large space to cover, or if players are retrained for each candidate, which makes one cost
/// about 16 times as many games.
const DEFAULT_BUDGET_IN_FINAL_CHECKS_IF_LONG: u64 = 300;
/// The most keys that `tune` varies. Listing their combinations by size of change takes memory
/// that grows with the square of the number of keys. We chose this value by judgement, and did not
/// measure it.
pub(super) const MOST_KEYS: usize = 64;

/// Defines metrics that goals may name although the game itself lacks them.
pub(super) type ExtraMetrics = fn(&Scenario, &RowSchema) -> Vec<Metric>;

/// A `tune` job whose input has all been checked, ready to run.
pub(crate) struct Tune {
    pub scenario: Scenario,
    pub space: SearchSpace,
    /// Whether some keys are searched in their usual ranges, and not in ones that the user gave.
    pub has_usual_ranges: bool,
    pub(super) limits: RuleLimits,
    pub(super) first_table: Scenario,
    /// The tables that candidates play beside the scenario's own. Only a report has any.
    pub(super) further_tables: Vec<Scenario>,
    /// The goals at each table that candidates play. All the lists have the same length and start
    /// with the scenario's goals.
    pub(super) goals_by_table: Vec<Vec<Goal>>,
    pub(super) metrics: ExtraMetrics,
    /// How many fresh games the final check of the answer plays at each table. The check may play
    /// more if this number would leave the verdict unclear.
    pub(super) games: u64,
    /// How many tables each candidate plays at.
    pub(super) tables: u64,
    pub budget: u64,
}

impl Tune {
    pub fn prepare(scenario: &Scenario, request: &TuneRequest, runner: &Runner) -> Result<Self> {
        let scenario = &scenario.with_kept(&request.keep)?;
        let VariedKeys {
            keys,
            has_usual_ranges,
        } = VariedKeys::new(scenario, &request.vary)?;
        if scenario.goals.is_empty() {
            let error = Error::input("`tune` has no goal to aim at");
            return Err(error
                .help("list `goals` in the scenario, or add one")
                .example("goal", "seat_gap < 0.02"));
        }
        check_keys_take_effect(scenario, &keys)?;
        if keys.len() > MOST_KEYS && !has_usual_ranges {
            return Err(Error::input(format!(
                "`tune` varies 1 to {MOST_KEYS} keys, not {}",
                keys.len()
            )));
        }
        check_keys(scenario, &keys)?;
        let tables = scenario.tables()?;
        let mut all_seatings = Vec::new();
        let mut games = u64::MAX;
        for table in &tables {
            let seatings = table_with_each_player_list(&table.scenario, &keys)
                .map_err(|error| at_table(error, &table.set))?;
            // Every table plays the same number of games: the smallest that any table would play by
            // itself. Tables with slow players default to fewer games.
            games = games.min(
                check_goals_and_choose_games(&seatings, runner)
                    .map_err(|error| at_table(error, &table.set))?,
            );
            all_seatings.extend(seatings);
        }
        let games = Effort::new(games, scenario)?.likely_games();
        if let Some(adapt) = &scenario.adapt {
            // Only errors matter here. The study that checks the answer will repeat any warnings.
            adapt.check(&all_seatings, &keys, games)?;
        }

        let space = SearchSpace::new(scenario, keys);
        let mut tune = Self {
            scenario: scenario.clone(),
            space,
            has_usual_ranges,
            limits: RuleLimits::new(scenario, has_usual_ranges)?,
            first_table: tables[0].scenario.clone(),
            further_tables: Vec::new(),
            goals_by_table: vec![scenario.goals.clone(); tables.len()],
            metrics: |_, _| Vec::new(),
            games,
            tables: tables.len() as u64,
            budget: 0,
        };
        let usual = games
            * tune.tables
            * if tune.adapts() || tune.space.is_large() {
                DEFAULT_BUDGET_IN_FINAL_CHECKS_IF_LONG
            } else {
                DEFAULT_BUDGET_IN_FINAL_CHECKS
            };
        tune.budget = check_budget(
            "this search",
            parse_budget(&request.budget)?,
            usual,
            10 * tune.games_to_try_new_candidate(1),
        )?;
        Ok(tune)
    }

    pub fn adapts(&self) -> bool {
        self.scenario.adapt.is_some()
    }

    pub(super) fn scenario_at(&self, offsets: &[i64]) -> Result<Scenario> {
        self.scenario.with_all(&self.space.overrides(offsets))
    }

    /// The scenario's own tables with the keys at `offsets`, unless it has no goal to judge there.
    pub(super) fn own_tables_at(&self, offsets: &[i64]) -> Result<Vec<Scenario>> {
        if self.scenario.goals.is_empty() {
            return Ok(Vec::new());
        }
        self.scenario_at(offsets)?.table_scenarios()
    }

    /// Every table that a candidate plays, with the keys at `offsets` and with its own goals.
    pub(super) fn tables_at(&self, offsets: &[i64]) -> Result<Vec<Scenario>> {
        let mut tables = self.own_tables_at(offsets)?;
        let changes = self.space.overrides(offsets);
        for table in &self.further_tables {
            tables.push(table.with_all(&changes)?);
        }
        for (table, goals) in tables.iter_mut().zip(&self.goals_by_table) {
            table.goals.clone_from(goals);
        }
        Ok(tables)
    }

    /// The seed of the search's games, which differs from the scenario's. The final check of the
    /// answer uses the scenario's seed, so its games are fresh and `run` can reproduce its figures.
    pub(super) fn search_seed(&self) -> u64 {
        other_seed(self.scenario.seed, "tune")
    }

    /// An upper bound on the games, with any retraining of players, that it takes to evaluate a new
    /// candidate on `games` games at every table. It assumes that training needs no warm-up,
    /// because the unchanged game has been played.
    pub(super) fn games_to_try_new_candidate(&self, games: u64) -> u64 {
        let training = self
            .scenario
            .adapt
            .as_ref()
            .map_or(0, |adapt| adapt.most_games_per_training_stage(games));
        self.tables * (games + training + self.most_games_added_by_whole_deals())
    }

    /// The most games that rounding up to whole deals adds to a look at one table.
    pub(super) fn most_games_added_by_whole_deals(&self) -> u64 {
        if self.scenario.rotate || self.further_tables.iter().any(|table| table.rotate) {
            MAX_PLAYERS as u64
        } else {
            0
        }
    }
}

/// Refuses a varied key whose values `across` or another key would override.
fn check_keys_take_effect(scenario: &Scenario, keys: &[Vary]) -> Result<()> {
    for key in keys.iter().map(Vary::key) {
        let list = scenario
            .schema()
            .rule_set_by(key)
            .map_or(key, |list| &list.name);
        if let Some(across) = scenario
            .across
            .iter()
            .find(|across| [key, list].contains(&across.values.key()))
        {
            let error = Error::input(format!("`{key}` cannot both vary and be in `across`"));
            let help =
                "`across` gives the tables that the game must work at, and `vary` what may change";
            return Err(error.in_argument("across", &across.values).help(help));
        }
        if let Some(overrider) = scenario
            .overriding_rule(key)
            .filter(|name| keys.iter().all(|key| key.key() != *name))
        {
            let error = Error::input(format!(
                "`{key}` changes nothing while `{overrider}` is set"
            ));
            return Err(error
                .help("vary another key, or unset that one")
                .example("set", format!("{overrider}=[]")));
        }
    }
    Ok(())
}

/// Returns `table`, followed by a copy of it for each valid list of players that a varied `players`
/// key gives. Fails if a value of another varied key is invalid for all of these line-ups.
fn table_with_each_player_list(table: &Scenario, keys: &[Vary]) -> Result<Vec<Scenario>> {
    table.resolve()?;
    let mut seatings = vec![table.clone()];
    for key in keys.iter().filter(|key| key.key() == "players") {
        let reseated = (0..key.len()).filter_map(|index| table.with(&key.get(index)).ok());
        seatings.extend(reseated.filter(|seating| seating.resolve().is_ok()));
    }
    for value in keys
        .iter()
        .filter(|key| key.key() != "players")
        .flat_map(Vary::values_to_validate)
    {
        if seatings.iter().all(|seating| {
            seating
                .with(&value)
                .and_then(|set| set.check_params())
                .is_err()
        }) {
            table.with(&value)?.check_params()?;
        }
    }
    Ok(seatings)
}

/// Checks that each goal's metric exists for at least one of `seatings`, which are one table with
/// different lists of players. Returns how many games to play, given the slowest of those players.
fn check_goals_and_choose_games(seatings: &[Scenario], runner: &Runner) -> Result<u64> {
    let mut configs = Vec::new();
    for seating in seatings {
        configs.push(seating.resolve()?.table);
    }
    let design = Design::new(&configs, 0, false, runner.engine)?;
    MeasurableFigures::of(&seatings[0], design.row_schemas(), "no table has a metric")
        .check(&seatings[0].goals)?;
    Ok(games_to_play(&seatings[0], &configs, USUAL_GAMES_EACH))
}
