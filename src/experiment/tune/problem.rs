//! What a search may change, what it aims at, and how many games it has.

use super::space::Space;
use crate::engine::Runner;
use crate::error::{Error, Result};
use crate::experiment::across::at_table;
use crate::model::MAX_PLAYERS;
use crate::request::Options;
use crate::scenario::{MAX_GAMES, Scenario, Vary};
use crate::study::effort::{Effort, other_seed, survey};
use crate::study::grid::check_keys;

/// The search's games unless the user says otherwise, in multiples of the final check's at all tables.
const USUAL_BUDGET: u64 = 80;
const USUAL_BUDGET_ADAPTING: u64 = 300;
const MOST_KEYS: usize = 64;

/// A search whose input has all been checked.
pub(crate) struct Tune {
    pub scenario: Scenario,
    pub space: Space,
    /// The games of the final check at each table, unless it needs more to be clear.
    pub(super) games: u64,
    /// How many tables each candidate plays at.
    pub(super) tables: u64,
    pub budget: u64,
}

impl Tune {
    pub fn prepare(scenario: &Scenario, keys: Vec<Vary>, options: &Options, runner: &Runner) -> Result<Self> {
        if scenario.goals.is_empty() {
            let error = Error::input("`tune` has no goal to aim at");
            return Err(error.help("list `goals` in the scenario, or add one").example("goal", "seat_gap < 0.02"));
        }
        for key in keys.iter().map(Vary::key) {
            let list = |key| scenario.schema().key_behind(key).map_or(key, |list| &list.name);
            if let Some(across) = scenario.across.iter().find(|across| [key, list(key)].contains(&across.values.key()))
            {
                let error = Error::input(format!("`{key}` cannot both vary and be in `across`"))
                    .in_argument("across", &across.values);
                return Err(
                    error.help("`across` gives the tables that the game must work at, and `vary` what may change")
                );
            }
            if let Some(overrider) = scenario.overrider(key).filter(|name| keys.iter().all(|key| key.key() != *name)) {
                let error = Error::input(format!("`{key}` changes nothing while `{overrider}` is set"));
                let help = "vary another key, or unset that one";
                return Err(error.help(help).example("set", format!("{overrider}=[]")));
            }
        }
        if !(1..=MOST_KEYS).contains(&keys.len()) {
            return Err(Error::input(format!("`tune` varies 1 to {MOST_KEYS} keys, not {}", keys.len())));
        }
        check_keys(scenario, &keys)?;
        let own = scenario.tables()?;
        let (mut tables, mut games) = (Vec::new(), u64::MAX);
        for table in &own {
            let with_keys = seatings(&table.scenario, &keys).map_err(|error| at_table(error, &table.set))?;
            let (games_here, _) = survey(&with_keys, &[], runner).map_err(|error| at_table(error, &table.set))?;
            // All tables play as many games as the slowest.
            games = games.min(games_here);
            tables.extend(with_keys);
        }
        let games = Effort::new(games, scenario)?.likely_games();
        if let Some(adapt) = &scenario.adapt {
            // The final check gives the warnings.
            adapt.check(&tables, &keys, games)?;
        }

        let space = Space::new(scenario, keys);
        let mut tune = Self { scenario: scenario.clone(), space, games, tables: own.len() as u64, budget: 0 };
        let usual = games * tune.tables * if tune.adapts() { USUAL_BUDGET_ADAPTING } else { USUAL_BUDGET };
        let least = 10 * tune.first_look_price(1);
        tune.budget = options.budget.unwrap_or(usual.clamp(least, MAX_GAMES));
        if !(least..=MAX_GAMES).contains(&tune.budget) {
            let error =
                Error::input(format!("this search needs a budget of at least {least} games, and at most 10^12"));
            return Err(error.in_argument("budget", tune.budget));
        }
        Ok(tune)
    }

    pub(super) fn scenario_at(&self, offsets: &[i64]) -> Result<Scenario> {
        self.scenario.with_all(&self.space.overrides(offsets))
    }

    /// The final check has the scenario's own seed, so that `run` gives its figures again.
    pub(super) fn search_seed(&self) -> u64 {
        other_seed(self.scenario.seed, "tune")
    }

    /// A first look of `games` games costs about this, at most, once the unchanged game has been played.
    pub(super) fn first_look_price(&self, games: u64) -> u64 {
        let adapting = self.scenario.adapt.as_ref().map_or(0, |adapt| adapt.stage_games(games));
        self.tables * (games + adapting + self.rounding())
    }

    /// The most that whole deals add to the games of a look at one table.
    pub(super) fn rounding(&self) -> u64 {
        if self.scenario.rotate { MAX_PLAYERS as u64 } else { 0 }
    }

    pub fn adapts(&self) -> bool {
        self.scenario.adapt.is_some()
    }
}

/// The scenario, and one for each other list of players that a key gives. Checks the names and types of parameters.
fn seatings(scenario: &Scenario, keys: &[Vary]) -> Result<Vec<Scenario>> {
    scenario.resolve()?;
    let mut tables = vec![scenario.clone()];
    for key in keys.iter().filter(|key| key.key() == "players") {
        let seated = (0..key.len()).map(|index| scenario.with(&key.get(index)));
        tables.extend(seated.flatten().filter(|table| table.resolve().is_ok()));
    }
    for value in keys.iter().flat_map(Vary::landmarks) {
        let check = |table: &Scenario| table.with(&value)?.check_params();
        if value.key() != "players" && !tables.iter().any(|table| check(table).is_ok()) {
            check(scenario)?;
        }
    }
    Ok(tables)
}
