//! What a search may change, what it aims at, and how many games it has.

use super::space::Space;
use crate::engine::{Design, Runner};
use crate::error::{Error, Result};
use crate::experiment::train::check_budget;
use crate::model::MAX_PLAYERS;
use crate::request::{TuneRequest, parse_budget};
use crate::scenario::{Scenario, Vary};
use crate::study::{
    Effort, Measurable, USUAL_GAMES_EACH, at_table, check_keys, games_to_play, other_seed,
};

/// The usual budget is this many times the final check's games at all tables. A judgement.
const USUAL_BUDGET: u64 = 80;
/// The usual multiple if players adapt, where training makes a look cost about 16 times its own
/// games. A judgement.
const USUAL_BUDGET_ADAPTING: u64 = 300;
/// Listing the combinations in order takes memory that grows with the square of the keys, so their
/// number has a limit. A judgement.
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
    pub fn prepare(scenario: &Scenario, request: &TuneRequest, runner: &Runner) -> Result<Self> {
        let keys: Vec<Vary> = request
            .vary
            .iter()
            .map(|text| Vary::parse_for_search(text))
            .collect::<Result<_>>()?;
        if scenario.goals.is_empty() {
            let error = Error::input("`tune` has no goal to aim at");
            return Err(error
                .help("list `goals` in the scenario, or add one")
                .example("goal", "seat_gap < 0.02"));
        }
        check_keys_take_effect(scenario, &keys)?;
        if !(1..=MOST_KEYS).contains(&keys.len()) {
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
            let seatings =
                seatings(&table.scenario, &keys).map_err(|error| at_table(error, &table.set))?;
            // All tables play as few games as the slowest.
            games = games
                .min(check_goals(&seatings, runner).map_err(|error| at_table(error, &table.set))?);
            all_seatings.extend(seatings);
        }
        let games = Effort::new(games, scenario)?.likely_games();
        if let Some(adapt) = &scenario.adapt {
            // The final check gives the warnings.
            adapt.check(&all_seatings, &keys, games)?;
        }

        let space = Space::new(scenario, keys);
        let mut tune = Self {
            scenario: scenario.clone(),
            space,
            games,
            tables: tables.len() as u64,
            budget: 0,
        };
        let usual = games
            * tune.tables
            * if tune.adapts() {
                USUAL_BUDGET_ADAPTING
            } else {
                USUAL_BUDGET
            };
        tune.budget = check_budget(
            "this search",
            parse_budget(&request.budget)?,
            usual,
            10 * tune.look_price(1),
        )?;
        Ok(tune)
    }

    pub fn adapts(&self) -> bool {
        self.scenario.adapt.is_some()
    }

    pub(super) fn scenario_at(&self, offsets: &[i64]) -> Result<Scenario> {
        self.scenario.with_all(&self.space.overrides(offsets))
    }

    /// The search has a seed of its own. The final check has the scenario's, so that `run` gives
    /// its figures again.
    pub(super) fn search_seed(&self) -> u64 {
        other_seed(self.scenario.seed, "tune")
    }

    /// The most games that one candidate gets in the search, unless it is a close call. Twice the
    /// final check's make the search's estimate the sharper of the two.
    pub(super) fn last_look(&self) -> u64 {
        2 * self.games
    }

    /// The most that it costs to play a new candidate for `games` games at every table, once the
    /// unchanged game has been played.
    pub(super) fn look_price(&self, games: u64) -> u64 {
        let training = self
            .scenario
            .adapt
            .as_ref()
            .map_or(0, |adapt| adapt.stage_games(games));
        self.tables * (games + training + self.rounding())
    }

    /// The most games that rounding up to whole deals adds to a look at one table.
    pub(super) fn rounding(&self) -> u64 {
        if self.scenario.rotate {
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
            .key_behind(key)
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
            .overrider(key)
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

/// The table itself, and the table with each other list of players that a key gives. It checks
/// that each varied parameter suits one of them.
fn seatings(table: &Scenario, keys: &[Vary]) -> Result<Vec<Scenario>> {
    table.resolve()?;
    let mut seatings = vec![table.clone()];
    for key in keys.iter().filter(|key| key.key() == "players") {
        let reseated = (0..key.len()).filter_map(|index| table.with(&key.get(index)).ok());
        seatings.extend(reseated.filter(|seating| seating.resolve().is_ok()));
    }
    for value in keys
        .iter()
        .filter(|key| key.key() != "players")
        .flat_map(Vary::landmarks)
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

/// Checks that some seating has each goal's metric. Returns the games to play at the slowest.
fn check_goals(seatings: &[Scenario], runner: &Runner) -> Result<u64> {
    let mut configs = Vec::new();
    for seating in seatings {
        configs.push(seating.resolve()?.table);
    }
    let design = Design::new(&configs, 0, false, runner.engine)?;
    Measurable::of(&seatings[0], design.row_schemas(), "no table has a metric")
        .check(&seatings[0].goals)?;
    Ok(games_to_play(&seatings[0], &configs, USUAL_GAMES_EACH))
}
