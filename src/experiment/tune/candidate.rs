//! One change that the search tries: how it is played, and what its games show so far.

use std::cmp;

use super::evidence::Evidence;
use super::problem::Tune;
use super::space::{Cost, Offsets};
use crate::engine::{Design, Part, Runner};
use crate::error::Result;
use crate::experiment::habit::{Depth, Habit};
use crate::scenario::Scenario;
use crate::stats::{JudgedGoal, Tally, Verdict};
use crate::study::{Adapted, Effort, TRAININGS, adapted_scenario, settle_players, worst_verdicts};

#[derive(Clone)]
pub(crate) struct Candidate {
    pub offsets: Offsets,
    pub cost: Cost,
    /// The games that it has played at each table.
    pub games: u64,
    /// Each goal, at the table where it fares worst.
    pub goals: Vec<JudgedGoal>,
    /// What the search expects the final check to say.
    pub verdict: Verdict,
    /// How far its figures are from the goals, each at its worst table, all added up.
    pub(super) shortfall: f64,
    /// How much the shortfall would grow if each figure were worse by one standard error.
    pub(super) noise: f64,
    /// Roughly the chance that it meets every goal.
    pub(super) chance: f64,
    /// The players' habit that the change works through, if a test has found one. Such a candidate
    /// is set aside.
    pub habit: Option<Habit>,
    /// Whether its figures met the goals when it was set aside.
    pub(super) met_through_habit: bool,
    /// The deepest test for habits that it has passed.
    pub(super) passed_test: Option<Depth>,
    /// Whether the players had any parameters to nudge in that test.
    pub was_nudged: bool,
    pub(super) tables: Vec<TableRecord>,
}

/// What a candidate has played at one table.
#[derive(Clone, Default)]
pub(super) struct TableRecord {
    goals: Vec<JudgedGoal>,
    tally: Option<Tally>,
    players_adapt: bool,
    /// What the players settled on. Their next training goes on from there.
    pub adapted: Option<Adapted>,
}

impl Candidate {
    /// The shortfall if each figure were better by two standard errors.
    pub(super) fn shortfall_at_best(&self) -> f64 {
        self.shortfall - 2.0 * self.noise
    }

    /// The shortfall if each figure were worse by one standard error. It chooses the nearest miss.
    pub(super) fn shortfall_at_worst(&self) -> f64 {
        self.shortfall + self.noise
    }
}

impl Tune {
    /// A candidate that has played nothing yet; `None` if the rules forbid these values together.
    pub(super) fn candidate(&self, offsets: Offsets) -> Option<Candidate> {
        let mut tables = Vec::new();
        for table in self.scenario_at(&offsets).ok()?.table_scenarios().ok()? {
            table.resolve().ok()?;
            tables.push(TableRecord {
                players_adapt: table.seated_adapt().is_some(),
                ..TableRecord::default()
            });
        }
        Some(Candidate {
            cost: self.space.cost(&offsets),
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

    /// The most games that [`Self::look_at`] plays.
    pub(super) fn price(&self, candidate: &Candidate, games: u64) -> u64 {
        let mut price = self.tables * self.rounding();
        for table in &candidate.tables {
            price += match self.scenario.adapt.as_ref().filter(|_| table.players_adapt) {
                // The players are trained again, so the earlier games are of no use.
                Some(adapt) if table.adapted.is_some() => games + adapt.stage_games(games),
                Some(adapt) => games + adapt.lone_games(games),
                None => games - candidate.games,
            };
        }
        price
    }

    /// Plays `candidate` up to `games` games at each table, on the same deals as every other,
    /// and sums up the evidence on all its goals.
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
                let verdict = evidence.verdict(games >= self.last_look());
                next.verdict = cmp::max_by_key(next.verdict, verdict, |verdict| verdict.severity());
                next.chance *= evidence.chance();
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

    /// How many times as wide the candidate's intervals could be with every goal still met. It is
    /// negative if a goal is missed.
    pub(super) fn clearance(&self, candidate: &Candidate) -> f64 {
        if candidate.habit.is_some() {
            return f64::NEG_INFINITY;
        }
        let evidence = (0..candidate.goals.len())
            .flat_map(|goal| self.evidence(&candidate.tables, candidate.games, goal));
        evidence
            .map(|evidence| evidence.clearance())
            .fold(f64::INFINITY, f64::min)
    }

    /// The evidence on the goal with this index, from `games` games at each of `tables`.
    fn evidence<'a>(
        &'a self,
        tables: &'a [TableRecord],
        games: u64,
        goal: usize,
    ) -> impl Iterator<Item = Evidence<'a>> {
        let share_of_check = games as f64 / self.games as f64;
        tables.iter().map(move |table| Evidence {
            goal: &self.scenario.goals[goal],
            judged: &table.goals[goal],
            share_of_check,
        })
    }
}

impl TableRecord {
    fn play(&mut self, table: &Scenario, games: u64, runner: &Runner) -> Result<()> {
        if self.players_adapt {
            self.adapted = settle_players(table, games, self.adapted.as_ref(), runner)?;
            self.tally = None;
        }
        let has_spread = self.adapted.as_ref().is_some_and(Adapted::has_spread);
        let mut designs = Vec::new();
        for training in 0..if has_spread { TRAININGS } else { 1 } {
            let mut design = Design::of(
                &adapted_scenario(table, self.adapted.as_ref(), training)?,
                runner.engine,
            )?;
            design.mark_spread(&[has_spread]);
            design.track_goals(&table.goals);
            designs.push(design);
        }
        let tally = match &designs[..] {
            [only] => runner.tally(only, games, self.tally.take())?,
            all => {
                Effort::Games(games)
                    .spend_on(runner, (Part::of(&all[0]), all), |_| Vec::new(), None)?
                    .0
            }
        };
        runner.cancel.check()?;
        self.goals = designs[0].sample(&tally, 0).judge_all(&table.goals);
        self.tally = Some(tally);
        Ok(())
    }
}
