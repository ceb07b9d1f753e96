//! One change that the search tries: how it is played, and what its games show so far.

use std::cmp;

use super::evidence::GoalEvidence;
use super::problem::Tune;
use super::space::{ChangeSize, KeyOffsets};
use crate::engine::{Design, Part, Runner};
use crate::error::Result;
use crate::experiment::habit::{Habit, HabitTestDepth};
use crate::scenario::Scenario;
use crate::stats::{JudgedGoal, Tally, Verdict};
use crate::study::{Adapted, Effort, designs_by_training, retrain_players, worst_verdicts};

#[derive(Clone)]
pub(crate) struct Candidate {
    pub offsets: KeyOffsets,
    pub cost: ChangeSize,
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

/// What a candidate has played at one table.
#[derive(Clone, Default)]
pub(super) struct ResultsAtTable {
    goals: Vec<JudgedGoal>,
    tally: Option<Tally>,
    players_adapt: bool,
    /// The parameter values that adapting players have learned at this table. Their next training
    /// starts from these values.
    pub adapted: Option<Adapted>,
}

impl Candidate {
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
    /// if the game's rules forbid that combination of values.
    pub(super) fn candidate(&self, offsets: KeyOffsets) -> Option<Candidate> {
        let mut tables = Vec::new();
        for table in self.scenario_at(&offsets).ok()?.table_scenarios().ok()? {
            table.resolve().ok()?;
            tables.push(ResultsAtTable {
                players_adapt: table.seated_adapt().is_some(),
                ..ResultsAtTable::default()
            });
        }
        Some(Candidate {
            cost: self.space.change_size(&offsets),
            offsets,
            games: 0,
            goals: Vec::new(),
            verdict: Verdict::Unclear,
            shortfall: 0.0,
            noise: 0.0,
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
            verdict: Verdict::Met,
            chance: 1.0,
            shortfall: 0.0,
            ..candidate.clone()
        };
        let mut scenario = self.scenario_at(&candidate.offsets)?;
        scenario.seed = self.search_seed();
        for (record, table) in next.tables.iter_mut().zip(scenario.table_scenarios()?) {
            record.play(&table, games, runner)?;
        }
        next.goals = worst_verdicts(
            &scenario.goals,
            next.tables.iter().map(|table| &table.goals[..]),
        );

        let mut unlucky_shortfall = 0.0;
        for goal in 0..next.goals.len() {
            let mut worst: f64 = 0.0;
            let mut unlucky_worst: f64 = 0.0;
            for evidence in self.evidence(&next.tables, games, goal) {
                let verdict = evidence.verdict(games >= self.most_games_per_candidate());
                next.verdict = cmp::max_by_key(next.verdict, verdict, |verdict| verdict.severity());
                next.chance *= evidence.chance_to_meet_goal();
                worst = worst.max(evidence.shortfall(0.0));
                unlucky_worst = unlucky_worst
                    .max(evidence.shortfall(-0.5))
                    .max(evidence.shortfall(0.5));
            }
            next.shortfall += worst;
            unlucky_shortfall += unlucky_worst;
        }
        next.noise = unlucky_shortfall - next.shortfall;
        Ok(next)
    }

    /// How clearly `candidate` meets the goals: the factor by which its confidence intervals could
    /// widen with every goal still met. The result is negative if a goal is missed.
    pub(super) fn room_in_margins_of_error(&self, candidate: &Candidate) -> f64 {
        if candidate.habit.is_some() {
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
        tables.iter().map(move |table| GoalEvidence {
            goal: &self.scenario.goals[goal],
            judged: &table.goals[goal],
            share_of_check,
        })
    }
}

impl ResultsAtTable {
    fn play(&mut self, table: &Scenario, games: u64, runner: &Runner) -> Result<()> {
        if self.players_adapt {
            self.adapted = retrain_players(table, games, self.adapted.as_ref(), runner)?;
            self.tally = None;
        }
        let designs = designs_by_training(&[(table, self.adapted.as_ref())], |trained| {
            let mut design = Design::of(&trained[0], runner.engine)?;
            design.track_goals(&table.goals);
            Ok(design)
        })?;
        let tally = if let [only] = &designs[..] {
            runner.tally(only, games, self.tally.take())?
        } else {
            let part = Part::of(&designs[0]);
            let (tally, _) = Effort::Games(games).spend_across_trainings(
                runner,
                part,
                &designs,
                |_| Vec::new(),
                None,
            )?;
            tally
        };
        runner.cancel.check()?;
        self.goals = designs[0].sample(&tally, 0).judge_all(&table.goals);
        self.tally = Some(tally);
        Ok(())
    }
}
