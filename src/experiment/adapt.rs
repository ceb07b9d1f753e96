//! Players who adapt: the value of a strategy's parameter against which a lone deviator gains least.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::effort::other_seed;
use crate::engine::{Design, Part, Runner, TallySource};
use crate::error::{Error, Result};
use crate::model::{Estimates, MAX_PLAYERS, TableConfig};
use crate::request::Options;
use crate::scenario::{MAX_POINTS, Override, Scenario, Vary};
use crate::stats::{Estimate, Tally};

/// Every value meets every other, so the work grows with the square of this.
const MOST_VALUES: usize = 64;
const FIRST_STAGE: u64 = 1000;
/// No file's name has a slash, so no strategy at the table has this name.
const DEVIATOR: &str = "lone/deviator";

#[derive(Debug, Clone)]
pub(crate) struct Adapt {
    pub values: Vary,
    strategy: String,
    param: String,
}

/// The value that the players settled on.
#[derive(Debug, Clone)]
pub(crate) struct Adapted {
    pub change: Override,
    /// The most that one player adds to its win rate by using another of the values.
    pub gain: Estimate,
    /// What it took to find out.
    pub(super) games: u64,
}

impl Adapt {
    /// Reads the option's `STRATEGY.PARAM=VALUES`, if it is set.
    pub fn of(options: &Options) -> Result<Option<Self>> {
        let Some(text) = &options.adapt else { return Ok(None) };
        let values = Vary::parse("adapt", text)?;
        let bad = |message: String| Error::input(message).in_argument("adapt", text);
        let Some((strategy, param)) = values.key().rsplit_once('.') else {
            return Err(bad("expected STRATEGY.PARAM=VALUES".into()).help("players adapt a parameter, not a rule"));
        };
        if values.len() > MOST_VALUES {
            let message = format!("players can adapt among {MOST_VALUES} values at most, not {}", values.len());
            return Err(bad(message).help("every value is played against every other; take larger steps"));
        }
        Ok(Some(Self { strategy: strategy.into(), param: param.into(), values }))
    }

    pub fn key(&self) -> &str {
        self.values.key()
    }

    /// Whether someone at this table adapts.
    pub fn applies_to(&self, scenario: &Scenario) -> bool {
        scenario.player_names().contains(&self.strategy)
    }

    /// Checks the parameter and its values, at the first of `scenarios` that seats the strategy.
    pub fn check(&self, scenarios: &[Scenario], varied: &[Vary]) -> Result<()> {
        if varied.iter().any(|key| key.key() == self.key()) {
            return Err(Error::input(format!("`{}` cannot both vary and adapt", self.key())));
        }
        let Some(scenario) = scenarios.iter().find(|scenario| self.applies_to(scenario)) else {
            let seated: BTreeSet<&String> = scenarios.iter().flat_map(Scenario::player_names).collect();
            let error =
                Error::input(format!("only a strategy at the table can adapt, and `{}` is none", self.strategy));
            return Err(error.in_argument("adapt", self).suggest(&self.strategy, seated));
        };
        self.deviating_seat(scenario)?;
        (0..self.values.len()).try_for_each(|index| scenario.with(&self.values.get(index))?.resolve().map(drop))
    }

    /// A guess at what [`Self::settle`] plays, for the observer: most values drop out early.
    pub fn likely_games(&self, games: u64) -> u64 {
        let values = self.values.len() as u64;
        values * (values * FIRST_STAGE.min(games) + games / 2)
    }

    /// Settles on a value for a point of `games` games; `None` if nobody at this table adapts.
    pub fn settle(
        &self,
        scenario: &Scenario,
        point: usize,
        games: u64,
        source: &dyn TallySource,
    ) -> Result<Option<Adapted>> {
        Race { point, ..self.race(scenario, games) }.advance(self, scenario, games, source)
    }

    /// What a new [`Race`] for a point of `games` games plays, at most, to advance to `look` games.
    pub(super) fn most_games_at_first(&self, games: u64, look: u64) -> u64 {
        Race::new((0..self.values.len()).collect(), games).most_games(self, look)
    }

    /// A race that has played nothing yet, for a point of `games` games.
    pub(super) fn race(&self, scenario: &Scenario, games: u64) -> Race {
        let today = scenario.value(self.key());
        let distance = |index: usize| match (self.values.get(index).value(), &today) {
            (Json::Number(a), Json::Number(b)) => a.as_f64().zip(b.as_f64()).map_or(0.0, |(a, b)| (a - b).abs()),
            (value, _) => f64::from(value != today),
        };
        let mut order: Vec<usize> = (0..self.values.len()).filter(|_| self.applies_to(scenario)).collect();
        order.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        Race::new(order, games)
    }

    /// The first seat that plays the strategy and has no value of its own for the parameter.
    fn deviating_seat(&self, scenario: &Scenario) -> Result<usize> {
        let own_values = scenario.seat_params();
        let adapts = |&(seat, name): &(usize, &String)| {
            *name == self.strategy && !own_values.contains(&format!("seat{}.{}", seat + 1, self.param).as_str())
        };
        scenario.player_names().iter().enumerate().find(adapts).map(|(seat, _)| seat).ok_or_else(|| {
            let message = format!("nobody can adapt `{}`: each seat that plays it has its own value", self.key());
            Error::input(message).help(format!("leave out one `seatN.{}`", self.param))
        })
    }

    /// A table that plays `value`, with one deviator who plays it too, then each of the others.
    fn design(&self, scenario: &Scenario, value: usize, runner: &Runner) -> Result<Design> {
        let everyone = scenario.with(&self.values.get(value))?;
        let seat = self.deviating_seat(scenario)?;
        let table = |own: usize| -> Result<TableConfig> {
            let key = format!("seat{}.{}", seat + 1, self.param);
            let mut table = everyone.with_set(&key, self.values.get(own).value_text())?.resolve()?.table;
            table.players[seat].name = DEVIATOR.into();
            Ok(table)
        };
        let others = (0..self.values.len()).filter(|&own| own != value);
        let tables: Vec<TableConfig> = [value].into_iter().chain(others).map(table).collect::<Result<_>>()?;
        let seed = other_seed(scenario.seed, "adapt");
        let mut design = Design::new(&tables, seed, true, runner.engine)?;
        design.track(&format!("win_rate.{DEVIATOR}"))?;
        Ok(design)
    }
}

impl std::fmt::Display for Adapt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.values.fmt(f)
    }
}

/// The values that may still be the answer at one point. Each stage doubles the games of every pairing.
#[derive(Clone)]
pub(super) struct Race {
    /// Nearest to today's value first, which settles ties.
    entrants: Vec<Entrant>,
    /// The games of each pairing so far.
    played: u64,
    last_stage: u64,
    /// The games of all pairings so far.
    total: u64,
    /// Tells it from the job's other races in a checkpoint.
    point: usize,
}

#[derive(Clone)]
struct Entrant {
    value: usize,
    tally: Option<Tally>,
    /// The deviator's win rates, sorted: values that play alike have the same.
    wins: Vec<f64>,
    gain: Estimate,
}

impl Race {
    fn new(values: Vec<usize>, games: u64) -> Self {
        let entrant = |value| Entrant { value, tally: None, wins: Vec::new(), gain: Estimate::UNDEFINED };
        let entrants = values.into_iter().map(entrant).collect();
        Self { entrants, played: 0, last_stage: games.div_ceil(2), total: 0, point: 0 }
    }

    /// Plays the stages that suit a measurement of `games` games, and returns the leader.
    pub fn advance(
        &mut self,
        adapt: &Adapt,
        scenario: &Scenario,
        games: u64,
        source: &dyn TallySource,
    ) -> Result<Option<Adapted>> {
        for stage in self.stages(games) {
            let play = |index: usize| self.entrants[index].played_to(stage, self.point, adapt, scenario, source);
            let played: Vec<_> = source.runner().each(self.entrants.len(), play).into_iter().collect::<Result<_>>()?;
            self.total += played.iter().map(|(_, games)| games).sum::<u64>();
            self.entrants = played.into_iter().map(|(entrant, _)| entrant).collect();
            self.played = stage;
            self.drop_losers();
            if self.entrants.len() <= 1 {
                break;
            }
        }
        let leader = self.entrants.iter().min_by(|a, b| a.gain.value.total_cmp(&b.gain.value));
        Ok(leader.map(|leader| Adapted {
            change: adapt.values.get(leader.value),
            gain: leader.gain,
            games: self.total,
        }))
    }

    /// [`Self::advance`] takes no more games than this.
    pub fn most_games(&self, adapt: &Adapt, games: u64) -> u64 {
        let pairings = (self.entrants.len() * adapt.values.len()) as u64;
        self.stages(games).last().map_or(0, |stage| pairings * (stage - self.played + MAX_PLAYERS as u64))
    }

    fn stages(&self, games: u64) -> Vec<u64> {
        if self.played > 0 && self.entrants.len() <= 1 {
            return Vec::new();
        }
        let first = FIRST_STAGE.min(self.last_stage);
        let next = |&stage: &u64| (stage < self.last_stage).then(|| (2 * stage).min(self.last_stage));
        let stages = std::iter::successors(Some(first), next);
        stages.filter(|&stage| stage > self.played && stage <= games.div_ceil(2).max(first)).collect()
    }

    fn drop_losers(&mut self) {
        let least = self.entrants.iter().map(|entrant| entrant.gain.high).fold(f64::INFINITY, f64::min);
        let mut kept: Vec<Entrant> = Vec::new();
        for entrant in self.entrants.drain(..) {
            if entrant.gain.low <= least && kept.iter().all(|other| other.wins != entrant.wins) {
                kept.push(entrant);
            }
        }
        self.entrants = kept;
    }
}

impl Entrant {
    fn played_to(
        &self,
        games: u64,
        point: usize,
        adapt: &Adapt,
        scenario: &Scenario,
        source: &dyn TallySource,
    ) -> Result<(Self, u64)> {
        let design = adapt.design(scenario, self.value, source.runner())?;
        let mut tally = self.tally.clone().unwrap_or_else(|| design.empty_tally());
        // Each stage is a part of its own, after the points, so that a resumed race drops the same values.
        let stage = games.div_ceil(FIRST_STAGE).next_power_of_two().ilog2() as usize;
        let number = MAX_POINTS + (point * MOST_VALUES + self.value) * u64::BITS as usize + stage;
        source.count(Part { number, ..Part::of(&design) }, design.deals_for(games), &mut tally, None)?;
        let played = (tally.units - self.tally.as_ref().map_or(0, |earlier| earlier.units)) * design.games_per_deal();

        let metric = format!("win_rate.{DEVIATOR}");
        let mut wins: Vec<f64> = design.samples(&tally).map(|sample| sample.get(&metric).value).collect();
        wins[1..].sort_by(f64::total_cmp);
        let larger =
            |a: Estimate, b: Estimate| Estimate::new(a.value.max(b.value), a.low.max(b.low), a.high.max(b.high));
        let gain = design.samples(&tally).map(|sample| sample.change(&metric)).fold(Estimate::exact(0.0), larger);
        Ok((Self { value: self.value, tally: Some(tally), wins, gain }, played))
    }
}

/// `scenario` with what its players settled on.
pub(super) fn adapted_scenario(scenario: &Scenario, adapted: Option<&Adapted>) -> Result<Scenario> {
    adapted.map_or_else(|| Ok(scenario.clone()), |adapted| scenario.with(&adapted.change))
}
