//! What a search may change, what it aims at, and how many games it has.

use super::space::Space;
use crate::engine::Runner;
use crate::error::{Error, Result};
use crate::experiment::adapt::Adapt;
use crate::experiment::effort::{Effort, other_seed, survey};
use crate::experiment::grid::check_keys;
use crate::model::MAX_PLAYERS;
use crate::request::Options;
use crate::scenario::{MAX_GAMES, Scenario, Vary};

/// The search's games unless the user says otherwise, in multiples of the final check's.
const USUAL_BUDGET: u64 = 80;
const USUAL_BUDGET_ADAPTING: u64 = 300;
const MOST_KEYS: usize = 64;

/// A search whose input has all been checked.
pub(crate) struct Tune {
    pub scenario: Scenario,
    pub space: Space,
    pub adapt: Option<Adapt>,
    pub(super) options: Options,
    /// The games of the final check.
    pub(super) games: u64,
    pub budget: u64,
}

impl Tune {
    pub fn prepare(scenario: &Scenario, keys: Vec<Vary>, options: &Options, runner: &Runner) -> Result<Self> {
        if scenario.goals.is_empty() {
            let error = Error::input("`tune` has no goal to aim at");
            return Err(error.help("list `goals` in the scenario, or add one").example("goal", "seat_gap < 0.02"));
        }
        for key in keys.iter().map(Vary::key) {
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
        let tables = tables(scenario, &keys)?;
        let adapt = Adapt::of(options)?;
        adapt.iter().try_for_each(|adapt| adapt.check(&tables, &keys))?;
        let (games, _) = survey(&tables, &[], runner)?;

        let (space, games) = (Space::new(scenario, keys), Effort::new(games, options.precision)?.likely_games());
        let mut tune = Self { scenario: scenario.clone(), space, adapt, options: options.clone(), games, budget: 0 };
        let usual = games * if tune.adapt.is_some() { USUAL_BUDGET_ADAPTING } else { USUAL_BUDGET };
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

    /// A first look of `games` games costs no more than this.
    pub(super) fn first_look_price(&self, games: u64) -> u64 {
        let adapting = self.adapt.as_ref().map_or(0, |adapt| adapt.most_games_at_first(self.games, games));
        games + adapting + if self.scenario.rotate { MAX_PLAYERS as u64 } else { 0 }
    }
}

/// The scenario, and one for each other list of players that a key gives. Checks the names and types of parameters.
fn tables(scenario: &Scenario, keys: &[Vary]) -> Result<Vec<Scenario>> {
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
