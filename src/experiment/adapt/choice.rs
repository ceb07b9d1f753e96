//! Players who adapt one parameter: the listed value against which a lone deviator gains least.

use std::sync::Arc;

use serde_json::Value as Json;

use super::adapted::{Adapted, deviating_seat};
use crate::engine::{Design, Part, Runner, TallySource};
use crate::error::{Error, Result};
use crate::experiment::effort::other_seed;
use crate::model::{Estimates, MAX_PLAYERS, TableConfig};
use crate::scenario::{MAX_POINTS, Scenario, Vary};
use crate::stats::{Estimate, Tally};

/// Every value meets every other, so the work grows with the square of this.
const MOST_VALUES: usize = 64;
const FIRST_STAGE: u64 = 1000;
/// No file's name has a slash, so no strategy at the table has this name.
const DEVIATOR: &str = "lone/deviator";

#[derive(Debug)]
pub(super) struct Choice {
    pub values: Vary,
    pub strategy: String,
    param: String,
}

impl Choice {
    /// Reads `STRATEGY.PARAM=VALUES`.
    pub fn parse(text: &str) -> Result<Self> {
        let values = Vary::parse("adapt", text)?;
        let bad = |message: String| Error::input(message).in_argument("adapt", text);
        let Some((strategy, param)) = values.key().rsplit_once('.') else {
            return Err(bad("expected STRATEGY.PARAM=VALUES".into()).help("players adapt a parameter, not a rule"));
        };
        if values.len() > MOST_VALUES {
            let message = format!("players can adapt among {MOST_VALUES} values at most, not {}", values.len());
            return Err(bad(message).help("every value is played against every other; take larger steps"));
        }
        Ok(Self { strategy: strategy.into(), param: param.into(), values })
    }

    /// Checks the parameter and its values at a table that seats the strategy.
    pub fn check(&self, scenario: &Scenario) -> Result<()> {
        self.deviating_seat(scenario)?;
        (0..self.values.len()).try_for_each(|index| scenario.with(&self.values.get(index))?.resolve().map(drop))
    }

    /// A guess at what a race plays, for the observer: most values drop out early.
    pub fn likely_games(&self, games: u64) -> u64 {
        let values = self.values.len() as u64;
        values * (values * FIRST_STAGE.min(games) + games / 2)
    }

    /// What a new [`Race`] for a point of `games` games plays, at most, to advance to `look` games.
    pub fn most_games_at_first(self: &Arc<Self>, games: u64, look: u64) -> u64 {
        Race::new(self, (0..self.values.len()).collect(), games).most_games(look)
    }

    /// A race that has played nothing yet, for a point of `games` games.
    pub fn race(self: &Arc<Self>, scenario: &Scenario, games: u64) -> Race {
        let today = scenario.value(self.values.key());
        let distance = |index: usize| match (self.values.get(index).value(), &today) {
            (Json::Number(a), Json::Number(b)) => a.as_f64().zip(b.as_f64()).map_or(0.0, |(a, b)| (a - b).abs()),
            (value, _) => f64::from(value != today),
        };
        let mut order: Vec<usize> = (0..self.values.len()).collect();
        order.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        Race::new(self, order, games)
    }

    fn deviating_seat(&self, scenario: &Scenario) -> Result<usize> {
        deviating_seat(scenario, &self.strategy, &[&self.param])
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

/// The values that may still be the answer at one point. Each stage doubles the games of every pairing.
#[derive(Clone)]
pub(in crate::experiment) struct Race {
    choice: Arc<Choice>,
    /// Nearest to today's value first, which settles ties.
    entrants: Vec<Entrant>,
    /// The games of each pairing so far.
    played: u64,
    last_stage: u64,
    /// The games of all pairings so far.
    total: u64,
    /// Tells it from the job's other races in a checkpoint.
    pub(super) point: usize,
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
    fn new(choice: &Arc<Choice>, values: Vec<usize>, games: u64) -> Self {
        let entrant = |value| Entrant { value, tally: None, wins: Vec::new(), gain: Estimate::UNDEFINED };
        let entrants = values.into_iter().map(entrant).collect();
        Self { choice: choice.clone(), entrants, played: 0, last_stage: games.div_ceil(2), total: 0, point: 0 }
    }

    /// Plays the stages that suit a measurement of `games` games, and returns the leader.
    pub fn advance(&mut self, scenario: &Scenario, games: u64, source: &dyn TallySource) -> Result<Option<Adapted>> {
        for stage in self.stages(games) {
            let play = |index: usize| self.entrants[index].played_to(stage, self.point, &self.choice, scenario, source);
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
            changes: vec![self.choice.values.get(leader.value)],
            gain: Some(leader.gain),
            trainings: Vec::new(),
            games: self.total,
        }))
    }

    /// [`Self::advance`] takes no more games than this.
    pub fn most_games(&self, games: u64) -> u64 {
        let pairings = (self.entrants.len() * self.choice.values.len()) as u64;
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
        choice: &Choice,
        scenario: &Scenario,
        source: &dyn TallySource,
    ) -> Result<(Self, u64)> {
        let design = choice.design(scenario, self.value, source.runner())?;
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
