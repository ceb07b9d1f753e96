//! Catches a change that lies well past a threshold of the players.
//!
//! Worse odds can lower the deaths, because the players stop rolling. Odds that are far worse do the same, and no nudge
//! of a fifth brings the rolling back. But on the way there, over half of the effect comes in one step. The change is
//! the players' doing if a nudge takes that step's effect away, and the step then works in the opposite direction.

use super::nudges::{Depth, Habit, Nudge, NudgeTest, play, set_to};
use crate::engine::{Design, Runner};
use crate::error::Result;
use crate::model::MAX_PLAYERS;
use crate::scenario::Override;
use crate::stats::{Estimate, Verdict, is_significant};

/// A step is what is left of the way after it has been halved so many times.
const HALVINGS: u64 = 6;
/// The step's own effect can be small, so a full test plays at least so many games to see its direction.
const FEWEST_GAMES_TO_REVERSE: u64 = 2000;

/// The nudges, on the change itself and at a cliff on the way to it.
pub(in crate::experiment) struct WholeTest {
    pub change: NudgeTest,
    /// If the change takes one rule from a number to another.
    pub shift: Option<Shift>,
}

pub(in crate::experiment) struct Shift {
    pub key: String,
    pub from: f64,
    pub to: f64,
}

/// A point on the way from the old rules to the new.
struct Point {
    /// The rule's value there.
    rule: f64,
    /// The goal's figure there.
    figure: f64,
}

impl WholeTest {
    /// The most games that [`Self::find`] plays.
    pub fn price(&self, nudges: usize, depth: Depth) -> u64 {
        if nudges == 0 {
            return 0;
        }
        let glance = self.change.games_at(Depth::Glance) + MAX_PLAYERS as u64;
        let reversal = games_to_reverse(&self.change, depth) + MAX_PLAYERS as u64;
        let for_each_goal = HALVINGS * glance + self.change.price(nudges, Depth::Glance) + 2 * reversal;
        let goals = self.change.after.goals.len() as u64;
        self.change.price(nudges, depth) + 2 * glance + goals * for_each_goal
    }

    /// The habit that the change's effect hangs on, if one of `nudges` shows any.
    pub fn find(&self, nudges: &[Nudge], depth: Depth, runner: &Runner) -> Result<Option<Habit>> {
        let habit = self.change.find(nudges, depth, runner)?;
        let Some(shift) = self.shift.as_ref().filter(|_| habit.is_none() && !nudges.is_empty()) else {
            return Ok(habit);
        };
        let games = self.change.games_at(Depth::Glance);
        let before = play(&self.change.before, games, runner)?;
        let after = play(&self.change.after, games, runner)?;
        for (goal, (before, after)) in before.goals.iter().zip(&after.goals).enumerate() {
            if before.verdict == Verdict::Met || !is_significant(&after.estimate.less(&before.estimate), 1) {
                continue;
            }
            let Some(onset) = self.cliff(shift, goal, [before.estimate.value, after.estimate.value], runner)? else {
                continue;
            };
            let to_the_cliff = NudgeTest {
                before: self.change.before.clone(),
                after: self.change.after.with(&onset)?,
                games: self.change.games,
            };
            if let Some(habit) = to_the_cliff.find(nudges, Depth::Glance, runner)?
                && is_reversed(&to_the_cliff, &habit, depth, runner)?
            {
                return Ok(Some(Habit { onset: vec![onset], ..habit }));
            }
        }
        Ok(None)
    }

    /// The rule just past one step that holds over half of a goal's effect. `None` if there is no such step before the end
    /// of the way.
    fn cliff(
        &self,
        shift: &Shift,
        goal: usize,
        [before, after]: [f64; 2],
        runner: &Runner,
    ) -> Result<Option<Override>> {
        let share_of_effect = |from: f64, to: f64| (to - from) / (after - before);
        let mut near = Point { rule: shift.from, figure: before };
        let mut far = Point { rule: shift.to, figure: after };
        for _ in 0..HALVINGS {
            let rule = shift.between(near.rule, far.rule);
            if rule == near.rule || rule == far.rule {
                break;
            }
            let scenario = self.change.after.with(&set_to(&shift.key, rule)?);
            let Some(scenario) = scenario.ok().filter(|scenario| scenario.resolve().is_ok()) else { return Ok(None) };
            let figure = play(&scenario, self.change.games_at(Depth::Glance), runner)?.goals[goal].estimate.value;
            let side = if share_of_effect(before, figure) > 0.5 { &mut far } else { &mut near };
            *side = Point { rule, figure };
            if share_of_effect(near.figure, far.figure) <= 0.5 {
                return Ok(None);
            }
        }
        (far.rule != shift.to).then(|| set_to(&shift.key, far.rule)).transpose()
    }
}

impl Shift {
    /// The middle of two values. A rule that goes from one whole number to another stays whole.
    fn between(&self, a: f64, b: f64) -> f64 {
        let is_whole = self.from.fract() == 0.0 && self.to.fract() == 0.0;
        if is_whole { a.midpoint(b).floor() } else { a.midpoint(b) }
    }
}

fn games_to_reverse(test: &NudgeTest, depth: Depth) -> u64 {
    let fewest = if depth == Depth::Full { FEWEST_GAMES_TO_REVERSE } else { 0 };
    test.games_at(depth).max(fewest)
}

/// Whether, with the nudge on both sides, the change clearly moves the goal's figure the other way.
fn is_reversed(test: &NudgeTest, habit: &Habit, depth: Depth, runner: &Runner) -> Result<bool> {
    let Ok(before) = test.before.with_all(&habit.nudge)?.resolve() else { return Ok(false) };
    let after = test.after.with_all(&habit.nudge)?.resolve()?;
    let mut design = Design::new([&before.table, &after.table], test.after.seed, test.after.rotate, runner.engine)?;
    design.track_goals(&test.after.goals);
    let tally = runner.tally(&design, games_to_reverse(test, depth), None)?;
    let (sample, goal) = (design.sample(&tally, 1), &test.after.goals[habit.goal]);
    let less = goal.minus.as_ref().map_or(Estimate::exact(0.0), |minus| sample.change(minus));
    let change = sample.change(&goal.metric).less(&less);
    Ok(change.value * (habit.after.value - habit.before.value) < 0.0 && is_significant(&change, 1))
}
