//! Replays a rule change with each of the players' parameters a fifth higher and a fifth lower. If
//! such a *nudge* removes over half of the change's effect, the effect came from a habit of these
//! players and not from the game.

use std::collections::BTreeMap;

use crate::engine::{Design, Runner};
use crate::error::Result;
use crate::model::{Estimates, without_rounding_error};
use crate::scenario::{Override, Scenario};
use crate::stats::{Estimate, JudgedGoal, Verdict, is_significant};

/// A nudge multiplies a player's parameter by one of these factors. We chose a fifth by judgement,
/// as how much people who follow the same strategy might differ.
const NUDGE_FACTORS: [f64; 2] = [1.2, 0.8];
/// Nudges are tested in three stages of growing length, since most do nothing and can be dropped
/// early. In each stage, a table plays the games of `tune`'s final check divided by that stage's
/// entry here. We chose them by judgement; each stage halves the confidence intervals.
const GAMES_DIVISOR_BY_STAGE: [u64; 3] = [32, 8, 2];
/// For each of the three stages of a test for habits, the most nudges that it examines closely and
/// passes on to the next stage. We chose these by judgement, and did not measure them.
const MOST_NUDGES_KEPT_BY_STAGE: [usize; 3] = [8, 3, 3];
/// Each table in a test for habits plays at least this many games. With fewer, even a nudge that
/// removed a large effect would not be significant. We chose this value by judgement, and did not
/// measure it.
const FEWEST_GAMES_PER_TABLE: u64 = 100;
/// A nudge is tested further only while it seems to remove more than this fraction of the rule
/// change's effect. Proving a habit takes a half; this limit is lower to allow for noise.
const LOST_EFFECT_SHARE_TO_KEEP_TESTING: f64 = 0.25;

/// How thorough a test for habits is. The test has up to three stages with ever more games, and
/// each variant's number is the index of the last stage that it runs.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::experiment) enum HabitTestDepth {
    /// A quick test, which runs only the stage with the fewest games and finds only obvious habits.
    Quick = 0,
    Full = 2,
}

/// New values for one parameter, or for all the parameters of one name.
type Nudge = Vec<Override>;

/// A test of whether a rule change works only through a habit, at one table whose players are not
/// retrained. The scenarios `before` and `after` the change have the same seed and goals.
#[derive(Clone)]
pub(in crate::experiment) struct HabitTest {
    pub before: Scenario,
    pub after: Scenario,
    /// The whole change that `tune` tries.
    pub change: Vec<Override>,
    /// If the test is of adding one key to the rest of `change`, this is that key's override. It is
    /// empty if the test is of the whole change.
    pub part: Vec<Override>,
    /// The values of the scenario's `across` keys that identify the table under test.
    pub table: Vec<Override>,
    /// How many games per table `tune` plays to check its answer. The test's own numbers of games
    /// are fractions of this one.
    pub games: u64,
    pub nudges: Vec<Nudge>,
    /// The rule's old and new value, if the tested change moves just one rule from a number to
    /// another.
    pub shift: Option<NumericRuleChange>,
}

/// A change of one rule from a number to another.
#[derive(Clone)]
pub(in crate::experiment) struct NumericRuleChange {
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
    /// If the habit was found in only part of `change`, this is that part: one of its keys, or a
    /// value of the rule between the old and the new. It is empty if the whole change was tested.
    pub onset: Vec<Override>,
    /// The index, among the scenario's goals, of the goal whose figure the habit affects.
    pub goal: usize,
    /// The goal's figure under the old rules.
    pub before: Estimate,
    /// The goal's figure under the new rules.
    pub after: Estimate,
    /// The goal's figure under the new rules, with the nudge.
    pub nudged: Estimate,
}

/// How the goals fared in one table's games during a habit test, and the share of those games that
/// did not finish.
pub(super) struct NudgeMeasurement {
    pub goals: Vec<JudgedGoal>,
    unfinished_rate: f64,
}

/// Lists the nudges to try at `table`: each nonzero numeric parameter of the seated players, a
/// fifth up and a fifth down, except the keys in `exempt`. Parameters with the same name in several
/// strategies are also nudged together, since copies of a strategy share their thresholds.
pub(in crate::experiment) fn nudges_of(table: &Scenario, exempt: &[&str]) -> Result<Vec<Nudge>> {
    let mut nudges = Vec::new();
    for factor in NUDGE_FACTORS {
        let mut by_name: BTreeMap<String, Nudge> = BTreeMap::new();
        for (key, value) in table.seated_numbers() {
            if value == 0.0 || exempt.contains(&key.as_str()) {
                continue;
            }
            let nudged = rounded_override(&key, value * factor)?;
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
    /// Looks for a nudge that significantly removes over half of the rule change's effect on a
    /// goal, and returns the habit that it shows.
    pub(super) fn try_nudges(
        &self,
        depth: HabitTestDepth,
        runner: &Runner,
    ) -> Result<Option<Habit>> {
        let mut open = self.nudges.clone();
        for (stage, &most_suspects) in MOST_NUDGES_KEPT_BY_STAGE[..=depth as usize]
            .iter()
            .enumerate()
        {
            if open.is_empty() {
                break;
            }
            let games = self.games_in_stage(stage);
            let suspects = self.suspected_habits(&open, games, runner)?;
            open.clear();
            for suspect in suspects.into_iter().take(most_suspects) {
                if self.is_habit_proven(&suspect, games, runner)? {
                    return Ok(Some(suspect));
                }
                open.push(suspect.nudge);
            }
        }
        Ok(None)
    }

    /// How many games each table plays in the last, longest stage of a test of this `depth`.
    pub(super) fn games_at_depth(&self, depth: HabitTestDepth) -> u64 {
        self.games_in_stage(depth as usize)
    }

    fn games_in_stage(&self, stage: usize) -> u64 {
        (self.games / GAMES_DIVISOR_BY_STAGE[stage])
            .max(FEWEST_GAMES_PER_TABLE)
            .min(self.games)
    }

    /// Plays the new rules with each of `nudges`, and returns those that seem to remove over a
    /// quarter of the rule change's effect on a goal, most significant first. Only goals that the
    /// old rules did not meet count, since the change was made for those.
    fn suspected_habits(
        &self,
        nudges: &[Nudge],
        games: u64,
        runner: &Runner,
    ) -> Result<Vec<Habit>> {
        let before = play(&self.before, games, runner)?;
        let after = play(&self.after, games, runner)?;
        let with_nudges = runner.try_each_in_round(nudges.len(), |index, runner| {
            play(&self.after.with_all(&nudges[index])?, games, runner)
        })?;
        let mut suspects = Vec::new();
        for (nudge, nudged) in nudges.iter().zip(with_nudges) {
            let mut by_goal = Vec::new();
            for (goal, nudged) in nudged.goals.iter().enumerate() {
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
                if before.goals[goal].verdict != Verdict::Met
                    && habit.share_of_effect_lost() > LOST_EFFECT_SHARE_TO_KEEP_TESTING
                {
                    by_goal.push(habit);
                }
            }
            suspects.extend(by_goal.into_iter().max_by(|a, b| {
                a.nudge_effect_in_margins_of_error()
                    .total_cmp(&b.nudge_effect_in_margins_of_error())
            }));
        }
        suspects.sort_by(|a, b| {
            b.nudge_effect_in_margins_of_error()
                .total_cmp(&a.nudge_effect_in_margins_of_error())
        });
        Ok(suspects)
    }

    /// Whether the nudge of `suspect` significantly removes over half of the rule change's effect.
    /// A nudge might shift the figure equally under the old and new rules, which removes nothing.
    /// So the effect must also be gone when the old rules are played with the same nudge.
    fn is_habit_proven(&self, suspect: &Habit, games: u64, runner: &Runner) -> Result<bool> {
        if !suspect.is_half_of_effect_lost(suspect.before, self.nudges.len()) {
            return Ok(false);
        }
        let nudged_before = self.before.with_all(&suspect.nudge)?;
        if nudged_before.check_params().is_err() {
            // The nudged strategy is seated only after the change, so there is no nudged version of
            // the old table to compare with.
            return Ok(true);
        }
        let played = play(&nudged_before, games, runner)?;
        // If the nudge leaves most games unfinished under the old rules too, it has broken the
        // players whatever the rules, and shows nothing about the change.
        let stalls = played.unfinished_rate > 0.5;
        Ok(!stalls
            && suspect
                .is_half_of_effect_lost(played.goals[suspect.goal].estimate, self.nudges.len()))
    }
}

impl Habit {
    /// The share of the change's effect that the nudge takes away; NaN if there is no effect.
    fn share_of_effect_lost(&self) -> f64 {
        let effect = self.after.value - self.before.value;
        if effect == 0.0 {
            f64::NAN
        } else {
            (self.after.value - self.nudged.value) / effect
        }
    }

    /// How far the nudge moves the goal's figure under the new rules, in margins of error.
    fn nudge_effect_in_margins_of_error(&self) -> f64 {
        let moved = self.nudged.minus_independent(&self.after);
        moved.value.abs() / moved.margin()
    }

    /// Whether the nudged figure differs from `baseline` by significantly less than half of the
    /// rule change's effect. The test is corrected for having picked this nudge out of `among`
    /// nudges.
    fn is_half_of_effect_lost(&self, baseline: Estimate, among: usize) -> bool {
        let effect = self.after.minus_independent(&self.before);
        let beyond_half = self
            .nudged
            .minus_independent(&baseline)
            .minus_independent(&effect.map(|effect| effect / 2.0));
        is_significant(&effect, 1)
            && beyond_half.value * effect.value < 0.0
            && is_significant(&beyond_half, among)
    }
}

pub(super) fn play(table: &Scenario, games: u64, runner: &Runner) -> Result<NudgeMeasurement> {
    let mut design = Design::of(table, runner.engine)?;
    design.track_goals(&table.goals);
    let tally = runner.tally_round(&design, games, None)?;
    let sample = design.sample(&tally, 0);
    Ok(NudgeMeasurement {
        goals: sample.judge_all(&table.goals),
        unfinished_rate: sample.get("unfinished_rate").value,
    })
}

pub(super) fn rounded_override(key: &str, value: f64) -> Result<Override> {
    Override::new("set", key, without_rounding_error(value))
}
