//! Makes one map fair, a move at a time. Each move is the winner of a race among guesses.
//!
//! We chose this file's constants by judgement, and tried them on the maps of the tests.

use std::sync::Arc;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::problem::MapPlan;
use super::proposals::Proposer;
use crate::engine::{Design, Runner};
use crate::error::Result;
use crate::model::{Estimates, MapLayout, ResourceMove, RuleFile};
use crate::search::{Evaluator, Look, Race};
use crate::stats::{Figure, Figures, JudgedGoal, Tally, Verdict};
use crate::study::{nth_seed, shortfall, strain, worst_verdicts};

/// How many guesses race to be the next move.
const GUESSES_PER_MOVE: usize = 48;
/// How many adjustments of the winning guess then race against it.
const ADJUSTMENTS_PER_MOVE: usize = 11;
/// How many scatterings race to be the start of a new map.
const SCATTERINGS_PER_MAP: u64 = 32;
/// A map in a race first plays the games of the last check divided by this.
const FIRST_LOOK_GAMES_DIVISOR: u64 = 64;
/// The winner of a race plays the games of the last check divided by this, before it is accepted.
const WINNER_GAMES_DIVISOR: u64 = 2;
/// The search gives up after this many races in a row that found no better map.
const MOST_FRUITLESS_RACES: u32 = 6;
/// A move that leaves the map unfair is made only if it takes away this share of the strain. With
/// less, a better one is worth looking for.
const LEAST_GAIN: f64 = 0.15;
/// A map counts as fair if its figures are inside their goals by the last check's margin of error,
/// and by this many margins more for the luck of both the search and that check.
const MARGINS_FOR_LUCK: f64 = 0.7;

/// A map with some moves made, and what its games show so far.
#[derive(Clone)]
pub(super) struct Trial {
    pub moves: Vec<ResourceMove>,
    pub file: Arc<RuleFile>,
    /// At each table.
    games: u64,
    tables: Vec<PlayedTable>,
}

#[derive(Clone)]
struct PlayedTable {
    tally: Tally,
    goals: Vec<JudgedGoal>,
    /// The win rate from each start square.
    rates: Vec<f64>,
}

pub(super) struct MapSearch<'a> {
    plan: &'a MapPlan,
    runner: &'a Runner,
    /// The fairest map so far.
    pub best: Trial,
    /// The map that the moves start from.
    original: Arc<RuleFile>,
    layout: MapLayout,
    /// The maps in the race that is being run.
    field: Vec<Trial>,
    /// The search starts no race once the runner has counted this many games.
    limit: u64,
    random: Xoshiro256PlusPlus,
}

impl Trial {
    fn new(file: Arc<RuleFile>, moves: Vec<ResourceMove>) -> Self {
        Self {
            moves,
            file,
            games: 0,
            tables: Vec::new(),
        }
    }
}

impl<'a> MapSearch<'a> {
    /// The search for the plan's map with this `index`, which may play about `budget` games.
    pub fn new(plan: &'a MapPlan, index: usize, budget: u64, runner: &'a Runner) -> Result<Self> {
        let original = match plan.files.get(index) {
            Some(file) => file.clone(),
            None => plan.scattered(index, 0)?,
        };
        let seed = nth_seed(plan.search_seed(), "moves", index as u64);
        Ok(Self {
            plan,
            runner,
            best: Trial::new(original.clone(), Vec::new()),
            layout: layout_of(plan, &original)?,
            original,
            field: Vec::new(),
            limit: runner.games_counted() + budget,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
        })
    }

    /// Starts from the fairest of many scatterings of the new map with this `index`.
    pub fn choose_scattering(&mut self, index: usize) -> Result<()> {
        let mut field = Vec::new();
        for draw in 0..SCATTERINGS_PER_MAP {
            field.push(Trial::new(self.plan.scattered(index, draw)?, Vec::new()));
        }
        self.best = self.race(field)?;
        self.original = self.best.file.clone();
        self.layout = layout_of(self.plan, &self.original)?;
        Ok(())
    }

    pub fn run(&mut self) -> Result<()> {
        self.best = self.settled(&self.best)?;
        let mut fruitless = 0;
        while !self.is_fair(&self.best) && fruitless < MOST_FRUITLESS_RACES && self.can_race() {
            self.publish();
            match self.after_best_move()? {
                Some(next) if self.is_worth_a_move(&next) => {
                    self.best = next;
                    fruitless = 0;
                }
                _ => fruitless += 1,
            }
        }
        self.publish();
        self.take_moves_back()
    }

    fn is_worth_a_move(&self, next: &Trial) -> bool {
        // Moving the same resource again gives the GM no more to do, so any gain is worth that.
        let adds_a_move = next.moves.len() != self.best.moves.len();
        let least_gain = if adds_a_move { LEAST_GAIN } else { 0.0 };
        let gain = 1.0 - self.strain(next) / self.strain(&self.best);
        self.is_fair(next) || gain > least_gain
    }

    /// A race with the settling of its winner takes about three times the games of the last check.
    fn can_race(&self) -> bool {
        self.runner.games_counted() + 3 * self.plan.games * self.plan.tables <= self.limit
    }

    /// The best map that one more move gives, or `None` if nothing can move.
    fn after_best_move(&mut self) -> Result<Option<Trial>> {
        let rates = self.rates_at_worst_table(&self.best);
        let proposer = Proposer {
            layout: &self.layout,
            moves: &self.best.moves,
            rates: &rates,
        };
        let guesses = proposer.guesses(GUESSES_PER_MOVE, &mut self.random);
        if guesses.is_empty() {
            return Ok(None);
        }
        let guessed = self.race(self.trials_of(guesses)?)?;

        let proposer = Proposer {
            layout: &self.layout,
            moves: &guessed.moves,
            rates: &rates,
        };
        let adjustments = proposer.adjustments(ADJUSTMENTS_PER_MOVE, &mut self.random);
        let adjusted = self.race(
            self.trials_of(adjustments)?
                .into_iter()
                .chain([guessed.clone()]),
        )?;
        let games = self.plan.games.div_ceil(WINNER_GAMES_DIVISOR);
        let mut winner = self.played(&guessed, games, self.runner)?;
        if adjusted.moves != winner.moves {
            let rival = self.played(&adjusted, games, self.runner)?;
            if self.strain(&rival) < self.strain(&winner) {
                winner = rival;
            }
        }
        self.settled(&winner).map(Some)
    }

    /// Undoes each earlier move that the map is fair without.
    fn take_moves_back(&mut self) -> Result<()> {
        if !self.is_fair(&self.best) {
            return Ok(());
        }
        for index in (0..self.best.moves.len().saturating_sub(1)).rev() {
            if self.runner.games_counted() + self.plan.games * self.plan.tables > self.limit {
                break;
            }
            let mut fewer = self.best.moves.clone();
            fewer.remove(index);
            let simpler = self.settled(&self.trials_of(vec![fewer])?[0])?;
            if self.is_fair(&simpler) {
                self.best = simpler;
            }
        }
        Ok(())
    }

    /// Gives each map of `field` some games, and then the better half twice as many, until one is
    /// left.
    fn race(&mut self, field: impl IntoIterator<Item = Trial>) -> Result<Trial> {
        self.field = field.into_iter().collect();
        let mut race = Race {
            budget: u64::MAX,
            round_budget: u64::MAX,
            first_look: self.plan.games.div_ceil(FIRST_LOOK_GAMES_DIVISOR),
            last_look: self.plan.games.div_ceil(2 * WINNER_GAMES_DIVISOR),
        };
        let mut ranking = Vec::from_iter(0..self.field.len());
        while ranking.len() > 1 || self.field[ranking[0]].games == 0 {
            race.run_round(self, &ranking)?;
            let strain_of = |index: usize| self.strain(&self.field[index]);
            ranking.sort_by(|&a, &b| strain_of(a).total_cmp(&strain_of(b)));
            ranking.truncate((ranking.len() / 2).max(1));
        }
        Ok(self.field.swap_remove(ranking[0]))
    }

    /// `trial` with enough games to be compared with the best map. If it seems to meet the goals,
    /// it plays on until that is sure, or it has had twice the games of the last check.
    fn settled(&self, trial: &Trial) -> Result<Trial> {
        let games = self.plan.games.div_ceil(WINNER_GAMES_DIVISOR);
        let mut trial = self.played(trial, games, self.runner)?;
        while self.seems_fair(&trial)
            && !self.is_fair(&trial)
            && trial.games < 2 * self.plan.games
            && self.runner.games_counted() + trial.games * self.plan.tables <= self.limit
        {
            trial = self.played(&trial, 2 * trial.games, self.runner)?;
        }
        Ok(trial)
    }

    fn trials_of(&self, lists: Vec<Vec<ResourceMove>>) -> Result<Vec<Trial>> {
        let mut trials = Vec::new();
        for moves in lists {
            let text = self.plan.maker.text_after(&self.original, &moves)?;
            let file = self.plan.file_of(&self.original.source.name, text);
            trials.push(Trial::new(file, moves));
        }
        Ok(trials)
    }

    /// `trial` once it has played at least `games` games at each table. All maps play the same
    /// deals.
    fn played(&self, trial: &Trial, games: u64, runner: &Runner) -> Result<Trial> {
        if trial.games >= games {
            return Ok(trial.clone());
        }
        let mut scenario = self.plan.scenario_on(&trial.file);
        scenario.seed = self.plan.search_seed();
        let mut tables = Vec::new();
        for (index, table) in scenario.table_scenarios()?.iter().enumerate() {
            let mut design = Design::of(table, runner.engine)?;
            design.track_goals(&table.goals);
            let earlier = trial.tables.get(index).map(|played| played.tally.clone());
            let tally = runner.tally_round(&design, games, earlier)?;
            let sample = design.sample(&tally, 0);
            let starts = 0..self.layout.starts.len();
            let rates = starts.map(|start| sample.group(&self.plan.metric, 0, start).value);
            tables.push(PlayedTable {
                goals: sample.judge_all(&table.goals),
                rates: rates.collect(),
                tally,
            });
        }
        Ok(Trial {
            games,
            tables,
            ..Trial::new(trial.file.clone(), trial.moves.clone())
        })
    }

    fn strain(&self, trial: &Trial) -> f64 {
        self.strain_at(&trial.tables, trial.games)
    }

    fn strain_at(&self, tables: &[PlayedTable], games: u64) -> f64 {
        let share_of_check = games as f64 / self.plan.games as f64;
        let mut total = 0.0;
        for (index, goal) in self.plan.scenario.goals.iter().enumerate() {
            total += strain(
                share_of_check,
                tables.iter().map(|table| (goal, &table.goals[index], 0.0)),
            );
        }
        total
    }

    fn rates_at_worst_table(&self, trial: &Trial) -> Vec<f64> {
        let strain_at = |table| self.strain_at(table, trial.games);
        let worst = trial
            .tables
            .chunks(1)
            .max_by(|a, b| strain_at(a).total_cmp(&strain_at(b)));
        worst.map_or(Vec::new(), |tables| tables[0].rates.clone())
    }

    /// Whether every figure is inside its goal, however narrowly.
    fn seems_fair(&self, trial: &Trial) -> bool {
        trial.tables.iter().all(|table| {
            let mut goals = self.plan.scenario.goals.iter().zip(&table.goals);
            goals.all(|(goal, judged)| shortfall(goal, judged, 0.0) == 0.0)
        })
    }

    /// The user's own map needs no room to spare, since luck has not helped to pick it, and a move
    /// is only worth making if its goals do not hold.
    fn is_fair(&self, trial: &Trial) -> bool {
        // Widths are multiples of the width of the intervals from the trial's own games.
        let check_width = (trial.games as f64 / self.plan.games as f64).sqrt();
        let mut width = check_width + MARGINS_FOR_LUCK * check_width.hypot(1.0);
        if trial.moves.is_empty() && !self.plan.files.is_empty() {
            width = 1.0;
        }
        trial.tables.iter().all(|table| {
            let mut goals = self.plan.scenario.goals.iter().zip(&table.goals);
            goals.all(|(goal, judged)| goal.verdict_at_width(judged, width) == Verdict::Met)
        })
    }

    /// Tells the job's observer how the best map so far fares.
    fn publish(&self) {
        self.runner.publish(|| {
            let by_table = self.best.tables.iter().map(|table| &table.goals[..]);
            let goals = worst_verdicts(&self.plan.scenario.goals, by_table);
            let name = self.original.source.file_name();
            (
                name.into(),
                Figures::from_iter(goals.iter().map(Figure::of_goal)),
            )
        });
    }
}

impl Evaluator for MapSearch<'_> {
    fn trials(&self, candidate: usize) -> u64 {
        self.field[candidate].games
    }

    fn evaluate(&mut self, looks: &[Look]) -> Result<()> {
        let played = self
            .runner
            .try_each_in_round(looks.len(), |index, runner| {
                self.played(
                    &self.field[looks[index].candidate],
                    looks[index].trials,
                    runner,
                )
            })?;
        for (look, trial) in looks.iter().zip(played) {
            self.field[look.candidate] = trial;
        }
        Ok(())
    }
}

fn layout_of(plan: &MapPlan, file: &Arc<RuleFile>) -> Result<MapLayout> {
    let rules = plan.scenario_on(file).table_scenarios()?[0].rules_in_play()?;
    plan.maker.layout(file, &rules)
}
