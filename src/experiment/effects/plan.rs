//! Checks the input of `effects`, plays every step, and judges the effects.

use super::enablers::find_keys_that_need_others;
use super::outcome::{Effect, Effects, KeyEffects, NoEffect, StepEffects};
use super::paired::play_each_change;
use crate::engine::{Design, Runner};
use crate::error::Result;
use crate::experiment::habit::{HabitTest, NumericRuleChange, nudges_of};
use crate::model::{Estimates, unless_cancelled};
use crate::request::EffectsRequest;
use crate::scenario::{Goal, Scenario, Setting};
use crate::stats::{Summary, is_significant, significant_by_holm};
use crate::study::{
    Axes, MeasurableFigures, Study, USUAL_GAMES_EACH, WantedMetrics, without_duplicates,
};

/// Unless the user names a number of games, all the steps at a table together play about this many
/// turns. Two cores play them in a few seconds in the built-in games.
const USUAL_TURNS_PER_TABLE: f64 = 8e8;
/// The games that measure how many turns a game has.
const PILOT_GAMES: u64 = 256;
/// The default number of games for each step is a multiple of this.
const GAMES_ROUNDED_TO: u64 = 1000;

/// An `effects` job whose input has all been checked.
pub(crate) struct EffectsPlan {
    scenario: Scenario,
    metrics: Vec<String>,
    keys: Vec<KeyEffects>,
    /// The games that a table would play by itself.
    usual_games: u64,
}

impl EffectsPlan {
    pub fn new(scenario: &Scenario, request: &EffectsRequest, runner: &Runner) -> Result<Self> {
        let study = Study::new(Axes::of(scenario), USUAL_GAMES_EACH, runner)?;
        let measurable =
            MeasurableFigures::of(scenario, study.row_schemas(), "no table has a metric");
        for metric in &request.show {
            measurable.unit(metric)?;
        }
        let mut metrics = request.show.clone();
        if metrics.is_empty() {
            metrics.extend(scenario.goals.iter().flat_map(Goal::metrics).cloned());
            metrics.extend(study.headline_metric_names());
        }

        // A list by seat is also stepped for one seat alone: the last that every table has.
        let seats = study.row_schemas().map(|row_schema| row_schema.seats.len());
        let last_seat = Vec::from_iter(seats.min().filter(|&seats| seats > 1));
        let mut keys = Vec::new();
        for setting in scenario.settings(&last_seat)? {
            keys.push(planned_key(scenario, setting)?);
        }
        Ok(Self {
            scenario: scenario.clone(),
            metrics: without_duplicates(metrics),
            keys,
            usual_games: study.fewest_games_per_cell(),
        })
    }

    pub fn measure(mut self, runner: &Runner) -> Result<Effects> {
        let games = self.choose_games(runner)?;
        self.scenario = self.scenario.with_games(games);
        let study = Study::new(Axes::of(&self.scenario), games, runner)?;
        runner.announce_games(study.likely_games() * (1 + self.steps().count() as u64));
        let baseline = study.measure(&WantedMetrics::All, &runner.next_round())?;

        self.play_steps(runner)?;
        self.judge_steps();
        find_keys_that_need_others(&self.scenario, &mut self.keys, &self.metrics, runner)?;
        // Players who adapt have no fixed thresholds.
        if self.scenario.adapt.is_none() {
            unless_cancelled(self.test_for_habits(games, runner))?;
        }
        let summary = Summary {
            games: runner.games_counted(),
            is_partial: runner.cancel.is_cancelled(),
            ..baseline.summary()
        };
        Ok(Effects {
            scenario: self.scenario,
            baseline,
            summary,
            metrics: self.metrics,
            keys: self.keys,
        })
    }

    fn steps(&self) -> impl Iterator<Item = &StepEffects> {
        self.keys.iter().flat_map(|key| &key.steps)
    }

    /// The scenario's games, or else the usual number, or fewer if games are long or keys many. It
    /// goes by turns and not by time, so it is the same on any machine.
    fn choose_games(&self, runner: &Runner) -> Result<u64> {
        if self.scenario.games.is_some() || self.usual_games <= GAMES_ROUNDED_TO {
            return Ok(self.usual_games);
        }
        let table = &self.scenario.table_scenarios()?[0];
        let mut design = Design::of(table, runner.engine)?;
        design.track("rounds")?;
        let tally = runner.tally_round(&design, PILOT_GAMES, None)?;
        let rounds = design.sample(&tally, 0).get("rounds").value;
        let turns = rounds * table.player_names().len() as f64;
        let affordable = (USUAL_TURNS_PER_TABLE / turns / self.steps().count() as f64) as u64;
        let rounded = affordable - affordable % GAMES_ROUNDED_TO;
        Ok(rounded.clamp(GAMES_ROUNDED_TO, self.usual_games))
    }

    fn play_steps(&mut self, runner: &Runner) -> Result<()> {
        let changes = Vec::from_iter(self.steps().map(|step| step.set.clone()));
        let outcomes = play_each_change(&self.scenario, &changes, &self.metrics, runner)?;
        let steps = self.keys.iter_mut().flat_map(|key| &mut key.steps);
        for (step, outcome) in steps.zip(outcomes) {
            step.failure = outcome.as_ref().err().map(|error| error.message().into());
            for (table, change) in outcome.unwrap_or_default() {
                step.effects.push(Effect {
                    table,
                    change,
                    habit: None,
                });
            }
        }
        Ok(())
    }

    /// Decides which effects are beyond noise among so many, and which keys have none.
    fn judge_steps(&mut self) {
        let steps = self.keys.iter_mut().flat_map(|key| &mut key.steps);
        let mut effects = Vec::from_iter(steps.flat_map(|step| &mut step.effects));
        let estimates = Vec::from_iter(effects.iter().map(|effect| effect.change.change));
        for (effect, is_real) in effects.iter_mut().zip(significant_by_holm(&estimates)) {
            effect.change.is_real = is_real || effect.change.is_one_sided();
        }
        for key in self.keys.iter_mut().filter(|key| key.no_effect.is_none()) {
            if key.effects().next().is_none() {
                key.no_effect = Some(NoEffect::Untried);
            } else if key.effects().all(|effect| !effect.change.is_real) {
                key.no_effect = Some(NoEffect::Idle);
            }
        }
    }

    fn test_for_habits(&mut self, games: u64, runner: &Runner) -> Result<()> {
        let scenario = &self.scenario;
        let tables = scenario.tables()?;
        // One test for each step at each table, in that order.
        let mut tests = Vec::new();
        for key in &self.keys {
            for step in &key.steps {
                let numbers = key.value.as_f64().zip(step.set.number());
                let shift = numbers.map(|(from, to)| NumericRuleChange {
                    key: key.name.clone(),
                    from,
                    to,
                });
                let changed = scenario.with(&step.set)?.table_scenarios()?;
                for (before, after) in tables.iter().zip(changed) {
                    tests.push(HabitTest {
                        before: before.scenario.clone(),
                        nudges: nudges_of(&after, &[])?,
                        after,
                        change: vec![step.set.clone()],
                        part: Vec::new(),
                        table: before.set.clone(),
                        games,
                        shift: shift.clone(),
                    });
                }
            }
        }

        let steps = Vec::from_iter(self.steps());
        let found = runner.try_each_in_round(tests.len(), |index, runner| {
            let step = steps[index / tables.len()];
            let table = index % tables.len();
            let metrics = metrics_to_test(step, table, tests.len());
            tests[index].find_habit_by_metric(metrics, runner)
        })?;
        let steps = self.keys.iter_mut().flat_map(|key| &mut key.steps);
        for (step, by_table) in steps.zip(found.chunks(tables.len())) {
            for effect in &mut step.effects {
                effect.habit = by_table[effect.table].get(&effect.change.name).cloned();
            }
        }
        Ok(())
    }
}

/// A key with the steps that the rules allow at every table.
fn planned_key(scenario: &Scenario, setting: Setting<'_>) -> Result<KeyEffects> {
    let overrider = scenario.overriding_rule(&setting.name);
    let mut steps = Vec::new();
    for (direction, set) in setting.steps()? {
        let is_allowed = scenario
            .with(&set)
            .is_ok_and(|changed| changed.check_tables().is_ok());
        if is_allowed && overrider.is_none() {
            steps.push(StepEffects {
                loss: setting.key.part_lost_at(&set.value()),
                set,
                direction,
                effects: Vec::new(),
                failure: None,
            });
        }
    }
    Ok(KeyEffects {
        name: setting.name,
        value: setting.value,
        steps,
        no_effect: overrider.map(NoEffect::OverriddenBy),
    })
}

/// The metrics on which a test for habits could tell anything about `step` at a table. The test
/// does not pair its games, so it needs an effect that stands out `among` the others without that.
fn metrics_to_test(step: &StepEffects, table: usize, among: usize) -> Vec<String> {
    let mut metrics = Vec::new();
    for Effect { change, .. } in step.effects.iter().filter(|effect| effect.table == table) {
        let unpaired = change.after.minus_independent(&change.before);
        if change.is_real && is_significant(&unpaired, among) {
            metrics.push(change.name.clone());
        }
    }
    metrics
}
