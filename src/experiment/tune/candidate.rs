//! One change that the search tries: how it is played, and what its games show so far.

use std::cmp;

use super::evidence::GoalEvidence;
use super::problem::{ExtraMetrics, Tune};
use super::space::{ChangeSize, KeyOffsets};
use crate::engine::{Design, Part, Runner};
use crate::error::{Error, Result};
use crate::experiment::habit::{Habit, HabitTestDepth};
use crate::scenario::Scenario;
use crate::stats::{JudgedGoal, Tally, Verdict};
use crate::study::{Adapted, Effort, designs_by_training, retrain_players, strain, worst_verdicts};

/// In a report, a miss of the scenario's own goals counts this many times as much as a miss of our
/// bars. The nearest miss thus gives up our bars first.
const AUTHORS_GOAL_WEIGHT: f64 = 100.0;

#[derive(Clone)]
pub(crate) struct Candidate {
    pub offsets: KeyOffsets,
    pub cost: ChangeSize,
    /// The seed of its games. All the candidates that race each other have the same.
    pub(super) seed: u64,
    /// How many games this candidate has played at each table.
    pub games: u64,
    /// This candidate's result for each goal, taken from the table where that goal fares worst.
    pub goals: Vec<JudgedGoal>,
    /// The verdict on all the goals that the search expects if this candidate is checked on fresh
    /// games.
    pub verdict: Verdict,
    /// This candidate's distance from meeting the goals: the sum over the goals of how far each is
    /// missed, at the table where it is missed most. It is 0 if every estimate is within its goal.
    pub(super) shortfall: f64,
    /// How much `shortfall`, the distance from the goals, would grow if each goal's figure were
    /// worse by one standard error.
    pub(super) noise: f64,
    /// The parts of `shortfall` and `noise` that come from each goal.
    pub(super) misses: Vec<Miss>,
    /// What the search of a large space minimises: see [`strain`].
    pub(super) strain: f64,
    /// If a game file fails in play under this candidate's rules: the error's message.
    pub(super) failure: Option<String>,
    /// The approximate probability that this candidate would meet every goal on fresh games.
    pub(super) chance: f64,
    /// The players' habit that this change works through, if a test has found one. The search then
    /// counts the candidate as missing the goals.
    pub habit: Option<Habit>,
    /// Whether this candidate's figures met the goals at the time when a test for habits rejected
    /// it.
    pub(super) met_through_habit: bool,
    /// The most thorough test for habits (quick or full) that this candidate has passed, if any.
    pub(super) passed_test: Option<HabitTestDepth>,
    /// Whether the last test for habits that this candidate passed had any parameters to nudge. If
    /// not, passing it showed nothing.
    pub was_nudged: bool,
    pub(super) tables: Vec<ResultsAtTable>,
}

/// How far a candidate is from one goal, at the table where it is furthest.
#[derive(Clone, Copy)]
pub(super) struct Miss {
    pub shortfall: f64,
    /// The same, if the goal's figure were worse by one standard error.
    pub at_worst: f64,
}

/// What a candidate has played at one table.
#[derive(Clone, Default)]
pub(super) struct ResultsAtTable {
    goals: Vec<JudgedGoal>,
    /// For each goal, the numbers that its figure is made of.
    pub parts: Vec<Vec<f64>>,
    tally: Option<Tally>,
    players_adapt: bool,
    /// The parameter values that adapting players have learned at this table. Their next training
    /// starts from these values.
    pub adapted: Option<Adapted>,
}

impl Candidate {
    /// Whether neither a habit of the players nor an error in play has ruled the candidate out.
    pub(super) fn is_in_play(&self) -> bool {
        self.habit.is_none() && self.failure.is_none()
    }

    /// Has players who adapt go on from what they learned under the rules of `other`.
    pub(super) fn start_training_from(&mut self, other: &Self) {
        for (own, theirs) in self.tables.iter_mut().zip(&other.tables) {
            own.adapted.clone_from(&theirs.adapted);
        }
    }

    /// The numbers that the goals' figures are made of, table by table, each with its goal's index.
    pub(super) fn parts(&self) -> Vec<(usize, f64)> {
        let mut all = Vec::new();
        for table in &self.tables {
            for (goal, parts) in table.parts.iter().enumerate() {
                all.extend(parts.iter().map(|&part| (goal, part)));
            }
        }
        all
    }

    /// An optimistic distance from the goals, as if each figure were better by two standard errors.
    pub(super) fn shortfall_at_best(&self) -> f64 {
        self.shortfall - 2.0 * self.noise
    }

    /// A pessimistic distance from the goals, as if each figure were worse by one standard error.
    /// If no candidate meets the goals, the search answers with the one for which this is lowest.
    pub(super) fn shortfall_at_worst(&self) -> f64 {
        self.shortfall + self.noise
    }
}

impl Tune {
    /// Builds the candidate for the key values at `offsets`, with no games played. Returns `None`
    /// if the game's rules forbid that combination of values, or a goal on the rules does. The
    /// unchanged game is played even if it misses such a goal.
    pub(super) fn candidate(&self, offsets: KeyOffsets) -> Option<Candidate> {
        let cost = self.space.change_size(&offsets);
        let mut tables = Vec::new();
        let own_tables = self.goals_by_table.len() - self.further_tables.len();
        if own_tables == 0 && cost.keys > 0 && !self.seems_allowed(&offsets) {
            return None;
        }
        for table in self.tables_at(&offsets).ok()? {
            let rules = table.resolve().ok()?.table.rules;
            let is_limited = cost.keys > 0 && tables.len() < own_tables;
            if is_limited && !self.limits.allow(tables.len(), &rules) {
                return None;
            }
            tables.push(ResultsAtTable {
                players_adapt: table.seated_adapt().is_some(),
                ..ResultsAtTable::default()
            });
        }
        Some(Candidate {
            cost,
            seed: self.search_seed(),
            offsets,
            games: 0,
            goals: Vec::new(),
            verdict: Verdict::Unclear,
            shortfall: 0.0,
            noise: 0.0,
            misses: Vec::new(),
            strain: 0.0,
            failure: None,
            chance: 0.0,
            habit: None,
            met_through_habit: false,
            passed_test: None,
            was_nudged: false,
            tables,
        })
    }

    /// An upper bound on the games that [`Self::look_at`] plays to bring `candidate` up to `games`
    /// games at each table, including any retraining of the players.
    pub(super) fn most_games_for_look(&self, candidate: &Candidate, games: u64) -> u64 {
        let mut price = self.tables * self.most_games_added_by_whole_deals();
        for table in &candidate.tables {
            price += match self.scenario.adapt.as_ref().filter(|_| table.players_adapt) {
                // Adapting players are retrained at every look, so the candidate's earlier games
                // cannot be reused, and all `games` are played anew.
                Some(adapt) if table.adapted.is_some() => {
                    games + adapt.most_games_per_training_stage(games)
                }
                Some(adapt) => games + adapt.most_games_with_warm_up(games),
                None => games - candidate.games,
            };
        }
        price
    }

    /// Plays `candidate` until it has `games` games at each table, and returns a copy with its
    /// verdict and its distance from the goals updated. All candidates play the same deals.
    pub(super) fn look_at(
        &self,
        candidate: &Candidate,
        games: u64,
        runner: &Runner,
    ) -> Result<Candidate> {
        let mut next = Candidate {
            games,
            ..candidate.clone()
        };
        for (record, mut table) in next
            .tables
            .iter_mut()
            .zip(self.tables_at(&candidate.offsets)?)
        {
            table.seed = candidate.seed;
            match record.play(&table, self.metrics, games, runner) {
                Err(error) if candidate.cost.keys > 0 && self.passes_over(&error) => {
                    next.failure = Some(error.message().into());
                    next.verdict = Verdict::Missed;
                    next.shortfall = f64::INFINITY;
                    next.strain = f64::INFINITY;
                    return Ok(next);
                }
                outcome => outcome?,
            }
        }
        self.judge(&mut next);
        Ok(next)
    }

    /// Whether `error` only rules out the change that met it. A game file may fail in play at
    /// values that its author never meant, and the user did not ask for those.
    pub(super) fn passes_over(&self, error: &Error) -> bool {
        self.has_usual_ranges && error.failed_game().is_some()
    }

    /// Works out the verdict on `candidate` and its distance from the goals, from its games so far.
    fn judge(&self, candidate: &mut Candidate) {
        let by_table = candidate.tables.iter().map(|table| &table.goals[..]);
        candidate.goals = worst_verdicts(&self.goals_by_table[0], by_table);
        candidate.verdict = Verdict::Met;
        candidate.chance = 1.0;
        candidate.strain = self.strain(candidate, |_, _| 0.0);
        candidate.misses.clear();
        for goal in 0..candidate.goals.len() {
            let mut shortfall: f64 = 0.0;
            let mut at_worst: f64 = 0.0;
            for evidence in self.evidence(&candidate.tables, candidate.games, goal) {
                candidate.verdict =
                    cmp::max_by_key(candidate.verdict, evidence.verdict(), |one| one.severity());
                candidate.chance *= evidence.chance_to_meet_goal();
                shortfall = shortfall.max(evidence.shortfall(0.0));
                at_worst = at_worst.max(evidence.shortfall(-0.5));
                at_worst = at_worst.max(evidence.shortfall(0.5));
            }
            let is_authors = goal < self.scenario.goals.len() && !self.further_tables.is_empty();
            let weight = if is_authors { AUTHORS_GOAL_WEIGHT } else { 1.0 };
            candidate.misses.push(Miss {
                shortfall: weight * shortfall,
                at_worst: weight * at_worst,
            });
        }
        candidate.shortfall = candidate.misses.iter().map(|miss| miss.shortfall).sum();
        let at_worst: f64 = candidate.misses.iter().map(|miss| miss.at_worst).sum();
        candidate.noise = at_worst - candidate.shortfall;
    }

    /// The strain that `candidate` would have if each figure were higher by `offset(table, goal)`.
    pub(super) fn strain(
        &self,
        candidate: &Candidate,
        offset: impl Fn(usize, usize) -> f64,
    ) -> f64 {
        let mut total = 0.0;
        for goal in 0..candidate.goals.len() {
            let tables = candidate
                .tables
                .iter()
                .zip(&self.goals_by_table)
                .enumerate();
            let figures = tables.map(|(table, (played, goals))| {
                (&goals[goal], &played.goals[goal], offset(table, goal))
            });
            total += strain(candidate.games as f64 / self.games as f64, figures);
        }
        total
    }

    /// Whether the first table may be played with the keys at `offsets`. This is far quicker than
    /// making a candidate, which checks the players and the other tables too.
    pub(super) fn seems_allowed(&self, offsets: &[i64]) -> bool {
        let changed = self.first_table.with_all(&self.space.overrides(offsets));
        let rules = changed.and_then(|changed| changed.rules_in_play());
        rules.is_ok_and(|rules| self.limits.allow(0, &rules))
    }

    /// How clearly `candidate` meets the goals: the factor by which its confidence intervals could
    /// widen with every goal still met. The result is negative if a goal is missed.
    pub(super) fn room_in_margins_of_error(&self, candidate: &Candidate) -> f64 {
        if !candidate.is_in_play() {
            return f64::NEG_INFINITY;
        }
        let evidence = (0..candidate.goals.len())
            .flat_map(|goal| self.evidence(&candidate.tables, candidate.games, goal));
        evidence
            .map(|evidence| evidence.room_in_margins_of_error())
            .fold(f64::INFINITY, f64::min)
    }

    /// The evidence on the goal with this index, from `games` games at each of `tables`.
    fn evidence<'a>(
        &'a self,
        tables: &'a [ResultsAtTable],
        games: u64,
        goal: usize,
    ) -> impl Iterator<Item = GoalEvidence<'a>> {
        let share_of_check = games as f64 / self.games as f64;
        let tables = tables.iter().zip(&self.goals_by_table);
        tables.map(move |(table, goals)| GoalEvidence {
            goal: &goals[goal],
            judged: &table.goals[goal],
            share_of_check,
        })
    }
}

impl ResultsAtTable {
    fn play(
        &mut self,
        table: &Scenario,
        metrics: ExtraMetrics,
        games: u64,
        runner: &Runner,
    ) -> Result<()> {
        if self.players_adapt {
            self.adapted =
                retrain_players(table, games, self.adapted.as_ref(), &runner.next_round())?;
            self.tally = None;
        }
        let designs = designs_by_training(&[(table, self.adapted.as_ref())], |trained| {
            let mut design = Design::of(&trained[0], runner.engine)?;
            design.track_custom_metrics(|row_schema| {
                let mut extra = metrics(table, row_schema);
                extra.retain(|metric| table.goals.iter().any(|goal| goal.metric == metric.name));
                extra
            });
            design.track_goals(&table.goals);
            Ok(design)
        })?;
        let tally = if let [only] = &designs[..] {
            runner.tally_round(only, games, self.tally.take())?
        } else {
            let part = Part::of(&designs[0]);
            let (tally, _) = Effort::Games(games).spend_across_trainings(
                &runner.next_round(),
                part,
                &designs,
                |_| Vec::new(),
                None,
            )?;
            tally
        };
        runner.cancel.check()?;
        let sample = designs[0].sample(&tally, 0);
        self.goals = sample.judge_all(&table.goals);
        self.parts = table
            .goals
            .iter()
            .map(|goal| sample.parts_of(goal))
            .collect();
        self.tally = Some(tally);
        Ok(())
    }
}
