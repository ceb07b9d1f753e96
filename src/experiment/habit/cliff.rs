//! Detects a rule change that works through a habit, but goes so far past the players' threshold
//! that nudging their parameters does not show it.
//!
//! For example, worse odds can lower the death rate because the players stop rolling. If the odds
//! are far worse, no nudge of a fifth makes them roll again. But between the old and new odds lies
//! a *cliff*: one small step of the rule that causes over half of the effect. The effect is due to
//! a habit if a nudge removes that step's effect, and the step then has the opposite effect.

use std::collections::BTreeMap;

use super::nudges::{Habit, HabitTest, HabitTestDepth, NumericRuleChange, play, rounded_override};
use crate::engine::Runner;
use crate::error::Result;
use crate::model::MAX_PLAYERS;
use crate::scenario::{Goal, Override};
use crate::stats::{Estimate, Verdict, is_significant};
use crate::study::{Axes, Study, WantedMetrics};

/// The interval between a rule's old and new value is bisected this many times, to find a 64th of
/// it that causes most of the change's effect. We chose this value by judgement, and did not
/// measure it.
const RULE_BISECTION_STEPS: u64 = 6;
/// A full test for habits plays at least this many games to see whether a nudge reverses the effect
/// of a small step in a rule, since the reversed effect can be small. We chose this value by
/// judgement, and did not measure it.
const FEWEST_GAMES_TO_SEE_REVERSED_EFFECT: u64 = 2000;

/// One end of the interval that is bisected between a rule's old value and its new value.
struct EffectAtRuleValue {
    /// The value that the changed rule has at this point.
    rule: f64,
    /// How much of the change's effect on the goal's figure appears at this value of the rule: 0 at
    /// the old value, and 1 at the new one.
    effect: f64,
}

impl HabitTest {
    /// The habit that the change's effect hangs on, if a nudge shows one.
    pub fn find_habit(&self, depth: HabitTestDepth, runner: &Runner) -> Result<Option<Habit>> {
        let habit = self.try_nudges(depth, runner)?;
        let Some(shift) = &self.shift else {
            return Ok(habit);
        };
        if habit.is_some() || self.nudges.is_empty() {
            return Ok(habit);
        }
        // No nudge undoes the whole change. So, for each goal, look for one small step between the
        // rule's old and new value that causes most of the effect, and test the nudges at that
        // step.
        let games = self.games_at_depth(HabitTestDepth::Quick);
        let before = play(&self.before, games, runner)?;
        let after = play(&self.after, games, runner)?;
        for (goal, (before, after)) in before.goals.iter().zip(&after.goals).enumerate() {
            if before.verdict == Verdict::Met
                || !is_significant(&after.estimate.minus_independent(&before.estimate), 1)
            {
                continue;
            }
            let Some(onset) = self.find_step_with_most_effect(
                shift,
                goal,
                before.estimate,
                after.estimate,
                runner,
            )?
            else {
                continue;
            };
            let to_the_cliff = Self {
                after: self.after.with(&onset)?,
                ..self.clone()
            };
            if let Some(habit) = to_the_cliff.try_nudges(HabitTestDepth::Quick, runner)?
                && to_the_cliff.is_effect_reversed_by_nudge(&habit, depth, runner)?
            {
                return Ok(Some(Habit {
                    onset: vec![onset],
                    ..habit
                }));
            }
        }
        Ok(None)
    }

    /// Makes a full test of the change's effect on each of `metrics`, in place of the scenario's
    /// goals. Returns the habits that it finds, by metric.
    pub fn find_habit_by_metric(
        &self,
        mut metrics: Vec<String>,
        runner: &Runner,
    ) -> Result<BTreeMap<String, Habit>> {
        let mut habits = BTreeMap::new();
        let mut test = self.clone();
        while !metrics.is_empty() && !self.nudges.is_empty() {
            test.before.goals = metrics.iter().map(|name| Goal::never_met(name)).collect();
            test.after.goals.clone_from(&test.before.goals);
            let Some(habit) = test.find_habit(HabitTestDepth::Full, runner)? else {
                break;
            };
            habits.insert(metrics.remove(habit.goal), habit);
        }
        Ok(habits)
    }

    /// An upper bound on the games that [`Self::find_habit`] plays in a quick test.
    pub fn most_games_of_quick_test(&self) -> u64 {
        // Nudges are tested on the whole change, and on one small step of it for each goal. Each
        // test may play the old and the new rules, with every nudge and with none. Finding a step
        // also plays a table per bisection, and two more to see whether the nudge reverses the
        // step's effect.
        let tables = (1 + self.after.goals.len() as u64)
            * (2 * self.nudges.len() as u64 + 2 + RULE_BISECTION_STEPS + 2);
        tables * (self.games_at_depth(HabitTestDepth::Quick) + MAX_PLAYERS as u64)
    }

    /// Bisects between the rule's old and new value for one small step that causes over half of the
    /// change in a goal's figure, from `before` to `after`. Returns the rule's value just past that
    /// step. Returns `None` if there is no such step, or if it ends at the new value itself.
    fn find_step_with_most_effect(
        &self,
        shift: &NumericRuleChange,
        goal: usize,
        before: Estimate,
        after: Estimate,
        runner: &Runner,
    ) -> Result<Option<Override>> {
        let mut near = EffectAtRuleValue {
            rule: shift.from,
            effect: 0.0,
        };
        let mut far = EffectAtRuleValue {
            rule: shift.to,
            effect: 1.0,
        };
        for _ in 0..RULE_BISECTION_STEPS {
            let mut rule = near.rule.midpoint(far.rule);
            // A rule that goes from one whole number to another stays whole.
            if shift.from.fract() == 0.0 && shift.to.fract() == 0.0 {
                rule = rule.floor();
            }
            if rule == near.rule || rule == far.rule {
                break;
            }
            let table = self.after.with(&rounded_override(&shift.key, rule)?);
            let Some(table) = table.ok().filter(|table| table.resolve().is_ok()) else {
                return Ok(None);
            };
            let figure = play(&table, self.games_at_depth(HabitTestDepth::Quick), runner)?.goals
                [goal]
                .estimate;
            let effect = (figure.value - before.value) / (after.value - before.value);
            if effect > 0.5 {
                far = EffectAtRuleValue { rule, effect };
            } else {
                near = EffectAtRuleValue { rule, effect };
            }
            if far.effect - near.effect <= 0.5 {
                return Ok(None);
            }
        }
        (far.rule != shift.to)
            .then(|| rounded_override(&shift.key, far.rule))
            .transpose()
    }

    /// Whether the rule change significantly moves the goal's figure in the opposite direction,
    /// once `habit`'s nudge is applied under both the old and the new rules.
    fn is_effect_reversed_by_nudge(
        &self,
        habit: &Habit,
        depth: HabitTestDepth,
        runner: &Runner,
    ) -> Result<bool> {
        let fewest = if depth == HabitTestDepth::Full {
            FEWEST_GAMES_TO_SEE_REVERSED_EFFECT
        } else {
            0
        };
        let games = self.games_at_depth(depth).max(fewest);
        let before = self.before.with_all(&habit.nudge)?.with_games(games);
        if before.resolve().is_err() {
            return Ok(false);
        }
        let axes = Axes::of_versions(vec![before, self.after.with_all(&habit.nudge)?]);
        let cells = Study::new(axes, games, runner)?.measure(
            &WantedMetrics::Named(Vec::new()),
            &runner.next_round().quiet(),
        )?;
        runner.cancel.check()?;
        // When a study compares two versions, its summary's metrics are differences: here, the new
        // rules' figures minus the old rules'.
        let changes = &cells.summaries[0].metrics;
        let goal = &self.after.goals[habit.goal];
        let less = goal
            .minus
            .as_ref()
            .map_or(Estimate::exact(0.0), |minus| changes.get(minus));
        let change = changes.get(&goal.metric).minus_independent(&less);
        Ok(
            change.value * (habit.after.value - habit.before.value) < 0.0
                && is_significant(&change, 1),
        )
    }
}
