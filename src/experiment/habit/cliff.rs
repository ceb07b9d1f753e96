//! Catches a change that lies well past a threshold of the players.
//!
//! Worse odds can lower the deaths, because the players stop rolling. Odds that are far worse do
//! the same, and no nudge of a fifth brings the rolling back. But on the way there lies a *cliff*:
//! one step that holds over half of the effect. The change is the players' doing if a nudge takes
//! that step's effect away, and the step then works in the opposite direction.

use super::nudges::{Depth, Habit, HabitTest, Shift, play, set_to};
use crate::engine::Runner;
use crate::error::Result;
use crate::model::MAX_PLAYERS;
use crate::scenario::Override;
use crate::stats::{Estimate, Verdict, is_significant};
use crate::study::{Axes, Study, Wanted};

/// The way to the change is halved so many times to find a cliff, so a step is a 64th of it. A
/// judgement.
const HALVINGS: u64 = 6;
/// The step's own effect can be small, so a full test plays at least so many games to see its
/// direction. A judgement.
const FEWEST_GAMES_TO_REVERSE: u64 = 2000;

/// A point on the way from the old rules to the new.
struct Waypoint {
    /// The rule's value there.
    rule: f64,
    /// The share of the whole effect that has come by then.
    effect: f64,
}

impl HabitTest {
    /// The habit that the change's effect hangs on, if a nudge shows one.
    pub fn find_habit(&self, depth: Depth, runner: &Runner) -> Result<Option<Habit>> {
        let habit = self.try_nudges(depth, runner)?;
        let Some(shift) = &self.shift else {
            return Ok(habit);
        };
        if habit.is_some() || self.nudges.is_empty() {
            return Ok(habit);
        }
        // No nudge works at the end of the way, so look for a cliff in the effect on each goal.
        let games = self.games_at(Depth::Glance);
        let before = play(&self.before, games, runner)?;
        let after = play(&self.after, games, runner)?;
        for (goal, (before, after)) in before.goals.iter().zip(&after.goals).enumerate() {
            if before.verdict == Verdict::Met
                || !is_significant(&after.estimate.less(&before.estimate), 1)
            {
                continue;
            }
            let Some(onset) =
                self.find_cliff(shift, goal, before.estimate, after.estimate, runner)?
            else {
                continue;
            };
            let to_the_cliff = Self {
                after: self.after.with(&onset)?,
                ..self.clone()
            };
            if let Some(habit) = to_the_cliff.try_nudges(Depth::Glance, runner)?
                && to_the_cliff.is_reversed(&habit, depth, runner)?
            {
                return Ok(Some(Habit {
                    onset: vec![onset],
                    ..habit
                }));
            }
        }
        Ok(None)
    }

    /// The most games that [`Self::find_habit`] plays in a glance.
    pub fn price_of_a_glance(&self) -> u64 {
        // The change, and a cliff for each goal, may each play both sides with every nudge and
        // without any. A cliff also takes its halvings, and two tables to see its direction.
        let tables =
            (1 + self.after.goals.len() as u64) * (2 * self.nudges.len() as u64 + 2 + HALVINGS + 2);
        tables * (self.games_at(Depth::Glance) + MAX_PLAYERS as u64)
    }

    /// The rule just past a cliff in a goal's figure, which goes from `before` to `after`. It is
    /// `None` if there is no cliff before the end of the way.
    fn find_cliff(
        &self,
        shift: &Shift,
        goal: usize,
        before: Estimate,
        after: Estimate,
        runner: &Runner,
    ) -> Result<Option<Override>> {
        let mut near = Waypoint {
            rule: shift.from,
            effect: 0.0,
        };
        let mut far = Waypoint {
            rule: shift.to,
            effect: 1.0,
        };
        for _ in 0..HALVINGS {
            let mut rule = near.rule.midpoint(far.rule);
            // A rule that goes from one whole number to another stays whole.
            if shift.from.fract() == 0.0 && shift.to.fract() == 0.0 {
                rule = rule.floor();
            }
            if rule == near.rule || rule == far.rule {
                break;
            }
            let table = self.after.with(&set_to(&shift.key, rule)?);
            let Some(table) = table.ok().filter(|table| table.resolve().is_ok()) else {
                return Ok(None);
            };
            let figure = play(&table, self.games_at(Depth::Glance), runner)?.goals[goal].estimate;
            let effect = (figure.value - before.value) / (after.value - before.value);
            if effect > 0.5 {
                far = Waypoint { rule, effect };
            } else {
                near = Waypoint { rule, effect };
            }
            if far.effect - near.effect <= 0.5 {
                return Ok(None);
            }
        }
        (far.rule != shift.to)
            .then(|| set_to(&shift.key, far.rule))
            .transpose()
    }

    /// Whether, with the nudge on both sides, the change clearly moves the figure the other way.
    fn is_reversed(&self, habit: &Habit, depth: Depth, runner: &Runner) -> Result<bool> {
        let fewest = if depth == Depth::Full {
            FEWEST_GAMES_TO_REVERSE
        } else {
            0
        };
        let games = self.games_at(depth).max(fewest);
        let before = self.before.with_all(&habit.nudge)?.with_games(games);
        if before.resolve().is_err() {
            return Ok(false);
        }
        let axes = Axes::of_versions(vec![before, self.after.with_all(&habit.nudge)?]);
        let cells = Study::new(axes, games, runner)?
            .measure(&Wanted::Named(Vec::new()), &runner.quiet())?;
        runner.cancel.check()?;
        // The summary of two versions holds the second one's changes from the first.
        let changes = &cells.summaries[0].metrics;
        let goal = &self.after.goals[habit.goal];
        let less = goal
            .minus
            .as_ref()
            .map_or(Estimate::exact(0.0), |minus| changes.get(minus));
        let change = changes.get(&goal.metric).less(&less);
        Ok(
            change.value * (habit.after.value - habit.before.value) < 0.0
                && is_significant(&change, 1),
        )
    }
}
