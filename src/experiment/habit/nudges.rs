//! Plays a change again with each of the players' parameters a fifth higher and a fifth lower. If
//! such a *nudge* takes over half of its effect away, the effect was the players' doing.

use std::collections::BTreeMap;

use crate::engine::{Design, Runner};
use crate::error::Result;
use crate::model::Estimates;
use crate::scenario::{Override, Scenario};
use crate::stats::{Estimate, JudgedGoal, Verdict, is_significant};

/// A nudge multiplies a parameter by one of these. It is a judgement of how far people who play
/// alike may differ.
const FACTORS: [f64; 2] = [1.2, 0.8];
/// Most nudges do nothing, so all of them play a few games, and only the likeliest culprits go on
/// to later stages. A table plays the final check's games divided by its stage's number here. They
/// are judgements; each stage halves the intervals of the one before.
const DIVISOR_BY_STAGE: [u64; 3] = [32, 8, 2];
/// The most nudges that each stage looks into, and passes on to the next. They are judgements.
const SUSPECTS_BY_STAGE: [usize; 3] = [8, 3, 3];
/// With fewer games, not even the loss of a large effect would stand out. A judgement.
const FEWEST_GAMES: u64 = 100;
/// A nudge stays a suspect while it seems to take more than this share of the effect away. It is
/// half of the loss that convicts it, to leave room for noise.
const SUSPECT_LOSS: f64 = 0.25;

/// How far a test goes. Each variant's number is the index of its last stage.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::experiment) enum Depth {
    /// The first stage alone, which finds the plain cases.
    Glance = 0,
    Full = 2,
}

/// New values for one parameter, or for all the parameters of one name.
type Nudge = Vec<Override>;

/// A change to the rules at one table of fixed players. Both sides have the same seed and goals.
#[derive(Clone)]
pub(in crate::experiment) struct HabitTest {
    pub before: Scenario,
    pub after: Scenario,
    /// The whole change that `tune` tries.
    pub change: Vec<Override>,
    /// The one key of the change that `before` lacks. It is empty if `before` lacks them all.
    pub part: Vec<Override>,
    /// The table's values of `across`.
    pub table: Vec<Override>,
    /// The games of `tune`'s final check.
    pub games: u64,
    pub nudges: Vec<Nudge>,
    /// Set if the change takes one rule from a number to another.
    pub shift: Option<Shift>,
}

/// A change of one rule from a number to another.
#[derive(Clone)]
pub(in crate::experiment) struct Shift {
    pub key: String,
    pub from: f64,
    pub to: f64,
}

/// A parameter that a change's effect on one goal hangs on.
#[derive(Clone)]
pub(crate) struct Habit {
    pub change: Vec<Override>,
    /// The values of `across` at the table where the habit was found.
    pub table: Vec<Override>,
    pub nudge: Nudge,
    /// The part of the change, or the step on the way to it, that was tested. It is empty if the
    /// whole change was.
    pub onset: Vec<Override>,
    /// An index into the goals.
    pub goal: usize,
    /// The goal's figure under the old rules.
    pub before: Estimate,
    /// The goal's figure under the new rules.
    pub after: Estimate,
    /// The goal's figure under the new rules, with the nudge.
    pub nudged: Estimate,
}

/// What one table's games showed.
pub(super) struct PlayedTable {
    pub goals: Vec<JudgedGoal>,
    unfinished_rate: f64,
}

/// The nudges of every number among the seated players' parameters, except the keys in `exempt`.
/// Parameters of one name also move together, since copies of a strategy share their thresholds.
pub(in crate::experiment) fn nudges_of(table: &Scenario, exempt: &[&str]) -> Result<Vec<Nudge>> {
    let mut nudges = Vec::new();
    for factor in FACTORS {
        let mut by_name: BTreeMap<String, Nudge> = BTreeMap::new();
        for (key, value) in table.seated_numbers() {
            if value == 0.0 || exempt.contains(&key.as_str()) {
                continue;
            }
            let nudged = set_to(&key, value * factor)?;
            let name = key.rsplit('.').next().unwrap_or_default();
            by_name.entry(name.into()).or_default().push(nudged.clone());
            nudges.push(vec![nudged]);
        }
        nudges.extend(
            by_name
                .into_values()
                .filter(|namesakes| namesakes.len() > 1),
        );
    }
    Ok(nudges)
}

impl HabitTest {
    /// A nudge that surely takes over half of the effect away, if there is one.
    pub(super) fn try_nudges(&self, depth: Depth, runner: &Runner) -> Result<Option<Habit>> {
        let mut open = self.nudges.clone();
        for (stage, &most_suspects) in SUSPECTS_BY_STAGE[..=depth as usize].iter().enumerate() {
            if open.is_empty() {
                break;
            }
            let games = self.games_in(stage);
            let suspects = self.suspects(&open, games, runner)?;
            open.clear();
            for suspect in suspects.into_iter().take(most_suspects) {
                if self.is_proven(&suspect, games, runner)? {
                    return Ok(Some(suspect));
                }
                open.push(suspect.nudge);
            }
        }
        Ok(None)
    }

    /// The games that one table plays in the last stage at this depth.
    pub(super) fn games_at(&self, depth: Depth) -> u64 {
        self.games_in(depth as usize)
    }

    fn games_in(&self, stage: usize) -> u64 {
        (self.games / DIVISOR_BY_STAGE[stage])
            .max(FEWEST_GAMES)
            .min(self.games)
    }

    /// The `nudges` that seem to take a good part of the effect away, the clearest first. Only the
    /// goals that were not met before count, since the change was made for those.
    fn suspects(&self, nudges: &[Nudge], games: u64, runner: &Runner) -> Result<Vec<Habit>> {
        let before = play(&self.before, games, runner)?;
        let after = play(&self.after, games, runner)?;
        let with_nudges = runner.each(nudges.len(), |index| {
            play(&self.after.with_all(&nudges[index])?, games, runner)
        });
        let mut suspects = Vec::new();
        for (nudge, nudged) in nudges.iter().zip(with_nudges) {
            let mut by_goal = Vec::new();
            for (goal, nudged) in nudged?.goals.iter().enumerate() {
                let habit = Habit {
                    nudge: nudge.clone(),
                    change: self.change.clone(),
                    table: self.table.clone(),
                    onset: self.part.clone(),
                    goal,
                    before: before.goals[goal].estimate,
                    after: after.goals[goal].estimate,
                    nudged: nudged.estimate,
                };
                if before.goals[goal].verdict != Verdict::Met && habit.lost_share() > SUSPECT_LOSS {
                    by_goal.push(habit);
                }
            }
            suspects.extend(
                by_goal
                    .into_iter()
                    .max_by(|a, b| a.margins_moved().total_cmp(&b.margins_moved())),
            );
        }
        suspects.sort_by(|a, b| b.margins_moved().total_cmp(&a.margins_moved()));
        Ok(suspects)
    }

    /// Whether the suspect's nudge surely takes over half of the effect away. A nudge that moves
    /// both sides alike takes nothing away, so the effect must also be lost when it is measured
    /// from the old rules with the same nudge.
    fn is_proven(&self, suspect: &Habit, games: u64, runner: &Runner) -> Result<bool> {
        if !suspect.is_lost_from(suspect.before, self.nudges.len()) {
            return Ok(false);
        }
        let nudged_before = self.before.with_all(&suspect.nudge)?;
        if nudged_before.check_params().is_err() {
            // The change has seated the strategy, so the old table has no such parameter.
            return Ok(true);
        }
        let played = play(&nudged_before, games, runner)?;
        // If the nudge leaves most games unfinished under the old rules too, it has broken the
        // players whatever the rules, and shows nothing about the change.
        let stalls = played.unfinished_rate > 0.5;
        Ok(!stalls && suspect.is_lost_from(played.goals[suspect.goal].estimate, self.nudges.len()))
    }
}

impl Habit {
    /// The share of the change's effect that the nudge takes away; NaN if there is no effect.
    fn lost_share(&self) -> f64 {
        let effect = self.after.value - self.before.value;
        if effect == 0.0 {
            f64::NAN
        } else {
            (self.after.value - self.nudged.value) / effect
        }
    }

    /// How far the nudge moves the figure, in margins of error.
    fn margins_moved(&self) -> f64 {
        let moved = self.nudged.less(&self.after);
        moved.value.abs() / moved.margin()
    }

    /// Whether less than half of the effect is left, measured from `baseline`. The loss must be
    /// significant although this nudge was picked from `among` nudges.
    fn is_lost_from(&self, baseline: Estimate, among: usize) -> bool {
        let effect = self.after.less(&self.before);
        let beyond_half = self
            .nudged
            .less(&baseline)
            .less(&effect.map(|effect| effect / 2.0));
        is_significant(&effect, 1)
            && beyond_half.value * effect.value < 0.0
            && is_significant(&beyond_half, among)
    }
}

pub(super) fn play(table: &Scenario, games: u64, runner: &Runner) -> Result<PlayedTable> {
    let mut design = Design::of(table, runner.engine)?;
    design.track_goals(&table.goals);
    let tally = runner.tally(&design, games, None)?;
    let sample = design.sample(&tally, 0);
    Ok(PlayedTable {
        goals: sample.judge_all(&table.goals),
        unfinished_rate: sample.get("unfinished_rate").value,
    })
}

/// Sets `key` to twelve digits of `value`, which drops the noise in 0.08000000000000002.
pub(super) fn set_to(key: &str, value: f64) -> Result<Override> {
    Override::new("set", key, format!("{value:.11e}").parse().unwrap_or(value))
}
