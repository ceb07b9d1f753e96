//! One search for values: generations of candidates, and a race among the best of them.

use super::evolution::{CANDIDATES, Evolution};
use super::ladder::{Footing, Ladder};
use super::learner::{Learner, Trial, Values};
use crate::engine::{Runner, Scope};
use crate::error::Result;
use crate::model::TableConfig;
use crate::scenario::ParamRange;
use crate::stats::Estimate;
use crate::study::effort::nth_seed;

const MOST_GENERATIONS: usize = 64;
/// Generations, and the games in each, both grow with the root of the budget: half a million games make 29 generations.
const GAMES_PER_GENERATION_SQUARED: u64 = 600;
const MOST_LADDERS: usize = 256;
/// A ladder takes its parameter's share of the budget, divided by this.
const LADDER_DIVISOR: u64 = 10;
/// Five rounds of halving leave one of these.
const MOST_ENTRANTS: usize = 32;

pub struct Learning<'a> {
    learner: &'a Learner,
    /// Without them, everybody who plays the strategy follows the mean, so that it tends to stable play.
    rivals: Option<&'a TableConfig>,
    evolution: Evolution,
    /// Each with the deals that it plays.
    ladders: Vec<(Ladder, u64)>,
    seed: u64,
    generations: usize,
    /// Those of each candidate.
    games: u64,
    /// The mean at the start, and after each generation. The ladders count as one.
    pub path: Vec<Values>,
    /// The best candidate of each generation.
    favourites: Vec<Values>,
}

impl<'a> Learning<'a> {
    /// It will play no more than `budget` games.
    pub fn new(learner: &'a Learner, rivals: Option<&'a TableConfig>, start: &[f64], budget: u64, seed: u64) -> Self {
        let ranges = &learner.ranges;
        let first: Values = ranges.iter().zip(start).map(|(range, value)| value.clamp(range.low, range.high)).collect();
        let steps = ranges.iter().map(|range| range.step.map_or(0.0, |step| step / range.width()));
        let mean = ranges.iter().zip(&first).map(|(range, &value)| range.share(value)).collect();
        let ladders = ladders(learner, &first, budget);
        let for_generations = budget - games_on(&ladders, learner);
        let generations =
            ((for_generations / GAMES_PER_GENERATION_SQUARED).isqrt() as usize).clamp(1, MOST_GENERATIONS);
        let games = for_generations / (generations * CANDIDATES) as u64;
        let can_learn = games > 0 && !ranges.is_empty();
        Self {
            learner,
            rivals,
            evolution: Evolution::new(mean, steps, seed),
            ladders,
            seed,
            generations: if can_learn { generations } else { 0 },
            games,
            path: vec![first],
            favourites: Vec::new(),
        }
    }

    pub fn games(&self) -> u64 {
        games_on(&self.ladders, self.learner) + self.games * (self.generations * CANDIDATES) as u64
    }

    /// Plays every generation. After each it tells the mean, and how the best
    /// candidate did.
    pub fn run(&mut self, runner: &Runner, tell: impl Fn(&[f64], Estimate)) -> Result<()> {
        let learner = self.learner;
        self.climb_ladders(runner)?;
        for generation in 0..self.generations {
            let table = self.table()?;
            let candidates: Vec<Values> = self.evolution.propose().iter().map(|shares| self.values(shares)).collect();
            // One seating a generation keeps the batches long enough to fill a kernel.
            let (seed, rotation) =
                (nth_seed(self.seed, "generation", generation as u64), Some(generation % learner.players()));
            let trial = Trial { seed, games: self.games, rotation };
            let results = learner.try_out(&table, &candidates, trial, &runner.within(Scope::Round(generation)))?;
            let scores: Vec<f64> = results.iter().map(|result| learner.aim.merit(result)).collect();
            self.evolution.learn(&scores);
            let best = (0..CANDIDATES).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0);
            self.favourites.push(candidates[best].clone());
            self.path.push(self.values(&self.evolution.mean));
            tell(self.latest(), results[best]);
        }
        Ok(())
    }

    /// The mean over the last third of the generations so far, which evens out their noise and any swinging.
    pub fn average(&self) -> Values {
        self.learner.mean(&self.path[self.path.len() - self.path.len().div_ceil(3)..])
    }

    /// The best at `table` among `holder` and the latest favourites, by successive halving. A mean can lie in the dip between
    /// two peaks, and only a favourite on one. The holder stays for the last round, and wins a tie.
    pub fn race(&self, table: &TableConfig, holder: Values, budget: u64, seed: u64, runner: &Runner) -> Result<Values> {
        let mut entrants = vec![(holder, 0.0)];
        for values in [&self.average(), &self.path[0]].into_iter().chain(self.favourites.iter().rev()) {
            if entrants.len() < MOST_ENTRANTS && entrants.iter().all(|(other, _)| other != values) {
                entrants.push((values.clone(), 0.0));
            }
        }
        let rounds = u64::from(entrants.len().next_power_of_two().ilog2());
        for round in 0..rounds {
            let games = budget / rounds / entrants.len() as u64;
            if games < self.learner.players() as u64 {
                break;
            }
            let values: Vec<Values> = entrants.iter().map(|(values, _)| values.clone()).collect();
            let results = self.learner.try_out(
                table,
                &values,
                Trial { seed: nth_seed(seed, "race", round), games, rotation: None },
                runner,
            )?;
            for ((_, total), result) in entrants.iter_mut().zip(&results) {
                *total += games as f64 * self.learner.aim.merit(result);
            }
            let is_last = round + 1 == rounds;
            entrants[usize::from(!is_last)..].sort_by(|a, b| b.1.total_cmp(&a.1));
            entrants.truncate(entrants.len().div_ceil(2));
        }
        Ok(entrants.swap_remove(0).0)
    }

    fn climb_ladders(&mut self, runner: &Runner) -> Result<()> {
        if self.ladders.is_empty() {
            return Ok(());
        }
        let table = self.table()?;
        for (index, (ladder, deals)) in self.ladders.iter().enumerate() {
            let seed = nth_seed(self.seed, "ladder", index as u64);
            let start = (&table, self.latest());
            let gains = ladder.try_out(self.learner, start, (seed, *deals), &runner.within(Scope::Ladder(index)))?;
            let Footing { place, scale } = ladder.footing(&self.learner.ranges[ladder.axis], &gains);
            self.evolution.refocus(ladder.axis, place, scale);
        }
        self.path.push(self.values(&self.evolution.mean));
        Ok(())
    }

    fn latest(&self) -> &Values {
        &self.path[self.path.len() - 1]
    }

    /// The table that the next candidates play at.
    fn table(&self) -> Result<TableConfig> {
        match self.rivals {
            Some(rivals) => Ok(rivals.clone()),
            None => self.learner.table(self.latest()),
        }
    }

    fn values(&self, shares: &[f64]) -> Values {
        let value =
            |(range, &share): (&ParamRange, &f64)| self.learner.nearest(range, range.low + share * range.width());
        self.learner.ranges.iter().zip(shares).map(value).collect()
    }
}

/// A ladder, with its deals, for each parameter whose range is too coarse a scale for its start. The generations would
/// step right over the values near that start.
fn ladders(learner: &Learner, start: &[f64], budget: u64) -> Vec<(Ladder, u64)> {
    let mut ladders = Vec::new();
    for (axis, (range, &value)) in learner.ranges.iter().zip(start).enumerate() {
        if range.width_near(value) >= range.width() || ladders.len() == MOST_LADDERS {
            continue;
        }
        let ladder = Ladder::in_range(learner, axis, value);
        let deals = budget / LADDER_DIVISOR / start.len() as u64 / ladder.games_per_deal(learner);
        if deals > 0 {
            ladders.push((ladder, deals));
        }
    }
    ladders
}

fn games_on(ladders: &[(Ladder, u64)], learner: &Learner) -> u64 {
    ladders.iter().map(|(ladder, deals)| deals * ladder.games_per_deal(learner)).sum()
}
