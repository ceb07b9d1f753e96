//! `tune`: the smallest change that meets the goals, checked on games that the search never saw.

mod checks;
mod present;
mod scout;
mod search;
mod space;
mod trial;

use super::adapt::adapted_scenario;
use super::goals::check_metrics;
use super::source::Effort;
use super::sweep::check_keys;
use super::{Diff, Differences, Options, Runner};
use super::{other_seed, survey, unless_interrupted};
use crate::document::Verdict;
use crate::error::{Error, Result};
use crate::games::MAX_PLAYERS;
use crate::scenario::{MAX_GAMES, Override, Scenario, Vary};
use checks::{KeyEffect, OtherTable};
use search::{MOST_RUNNERS_UP, Search};
use space::Space;
use trial::{Candidate, Standing};

/// The search's games unless the user says otherwise, in multiples of the final check's.
const USUAL_BUDGET: u64 = 80;
const USUAL_BUDGET_ADAPTING: u64 = 300;
const MOST_KEYS: usize = 64;

/// A search whose input has all been checked.
pub(crate) struct Tune {
    scenario: Scenario,
    space: Space,
    options: Options,
    /// Those of the final check.
    games: u64,
    budget: u64,
}

pub(crate) struct Tuned {
    /// `None` only if Ctrl-C came before the first look.
    best: Option<Candidate>,
    /// The unchanged game and the best, on fresh games; only the former if it is the best.
    check: Differences,
    runners_up: Vec<Candidate>,
    effects: Vec<KeyEffect>,
    other_tables: Vec<OtherTable>,
    tried: usize,
    is_thorough: bool,
    search_games: u64,
    games: u64,
    is_complete: bool,
}

impl Tune {
    pub fn prepare(
        scenario: &Scenario,
        keys: Vec<Vary>,
        budget: Option<u64>,
        options: Options,
        runner: &Runner,
    ) -> Result<Self> {
        if scenario.goals.is_empty() {
            let error = Error::input("`tune` has no goal to aim at");
            return Err(error.help("add one, such as `--goal 'seat_gap < 0.02'`, or list `goals` in the scenario"));
        }
        for key in keys.iter().map(Vary::key) {
            if let Some(overrider) = scenario.overrider(key).filter(|name| keys.iter().all(|key| key.key() != *name)) {
                let error = Error::input(format!("`{key}` changes nothing while `{overrider}` is set"));
                return Err(error.help(format!("vary another key, or add `--set '{overrider}=[]'`")));
            }
        }
        if !(1..=MOST_KEYS).contains(&keys.len()) {
            return Err(Error::input(format!("`tune` varies 1 to {MOST_KEYS} keys, not {}", keys.len())));
        }
        check_keys(scenario, &keys)?;
        let tables = tables(scenario, &keys)?;
        if let Some(adapt) = &options.adapt {
            adapt.check_apart_from(&keys)?;
            adapt.check(&tables)?;
        }
        let (games, layouts) = survey(&tables, runner)?;
        check_metrics(&layouts, &scenario.goals, &[])?;

        let (space, games) = (Space::new(scenario, keys), Effort::new(games, options.precision)?.likely_games());
        let mut tune = Self { scenario: scenario.clone(), space, options, games, budget: 0 };
        let usual = games * if tune.options.adapt.is_some() { USUAL_BUDGET_ADAPTING } else { USUAL_BUDGET };
        let least = 10 * tune.first_look_price(1);
        tune.budget = budget.unwrap_or(usual.clamp(least, MAX_GAMES));
        if tune.budget < least {
            return Err(Error::input(format!("this search needs a `--budget` of at least {least} games")));
        }
        Ok(tune)
    }

    /// After Ctrl-C it returns the best so far, with as much of the final check as was played.
    pub fn measure(&self, runner: &Runner) -> Result<Tuned> {
        let start = runner.played();
        runner.expect(self.budget + 3 * self.games);
        let mut search = Search::new(self, runner);
        let effects = unless_interrupted(self.key_effects(runner))?.unwrap_or_default();
        unless_interrupted(search.run())?;
        let (best, search_games) = (search.best().map(|index| search.seen[index].clone()), search.spent());

        let changed = best.iter().filter(|best| best.cost.keys > 0).map(|best| self.scenario_at(&best.offsets));
        let changed: Vec<Scenario> = changed.collect::<Result<_>>()?;
        let mut options = self.options.clone();
        options.adapt.take_if(|adapt| !changed.iter().chain([&self.scenario]).any(|table| adapt.applies_to(table)));
        let check = Diff::prepare(&self.scenario, &changed, options, runner)?.measure(runner)?;
        let other_tables = unless_interrupted(self.other_tables(changed.first().unwrap_or(&self.scenario), runner))?;
        Ok(Tuned {
            runners_up: runners_up(&search),
            tried: search.seen.len(),
            is_thorough: search.is_thorough,
            is_complete: !runner.stop.is_requested(),
            other_tables: other_tables.unwrap_or_default(),
            games: runner.played() - start,
            best,
            check,
            effects,
            search_games,
        })
    }

    /// The scenario with the best change, and with what its players settled on.
    pub fn tuned_scenario(&self, tuned: &Tuned) -> Result<Scenario> {
        adapted_scenario(&self.scenario.with_all(&self.best_settings(tuned))?, tuned.side().adapted.as_ref())
    }

    fn best_settings(&self, tuned: &Tuned) -> Vec<Override> {
        tuned.best.iter().flat_map(|best| self.space.settings(&best.offsets)).collect()
    }

    fn scenario_at(&self, offsets: &[i64]) -> Result<Scenario> {
        self.scenario.with_all(&self.space.settings(offsets))
    }

    /// The final check has the scenario's own seed, so that `run` gives its figures again.
    fn search_seed(&self) -> u64 {
        other_seed(self.scenario.seed, "tune")
    }

    /// A first look of `games` games costs no more than this.
    fn first_look_price(&self, games: u64) -> u64 {
        let adapting = self.options.adapt.as_ref().map_or(0, |adapt| adapt.most_games_at_first(self.games, games));
        games + adapting + if self.scenario.rotate { MAX_PLAYERS as u64 } else { 0 }
    }
}

impl Tuned {
    /// That of the final check.
    pub fn verdict(&self) -> Verdict {
        Verdict::of_all(self.side().goals.iter().map(|goal| goal.verdict))
    }

    fn side(&self) -> &super::diff::Side {
        self.check.variants.first().map_or(&self.check.baseline, |variant| &variant.side)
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

/// Cheaper ones that the search could not settle, then other ways to meet the goals; or the next nearest misses.
fn runners_up(search: &Search<'_>) -> Vec<Candidate> {
    let Some(best) = search.best() else { return Vec::new() };
    let (seen, cost) = (&search.seen, search.seen[best].cost);
    let indexes = if seen[best].standing == Standing::Meets {
        let is_close = |&index: &usize| {
            let one = &seen[index];
            one.cost < cost && one.shortfall == 0.0 && matches!(one.standing, Standing::InDoubt | Standing::TooClose)
        };
        let mut close: Vec<usize> = (0..seen.len()).filter(is_close).collect();
        close.sort_by_key(|&index| (std::cmp::Reverse(seen[index].games), seen[index].cost));
        close.into_iter().take(2).chain(search.alternatives()).collect()
    } else {
        let mut nearest = search.nearest_first();
        // An idle key would otherwise fill the list with copies.
        nearest.dedup_by_key(|index| seen[*index].shortfall);
        nearest.into_iter().take(MOST_RUNNERS_UP + 1).collect::<Vec<_>>()
    };
    indexes.into_iter().filter(|&index| index != best).map(|index| seen[index].clone()).collect()
}
