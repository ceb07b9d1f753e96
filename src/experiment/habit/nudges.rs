//! Plays a change again with each of the players' parameters a fifth higher and a fifth lower. If that takes over half
//! of its effect away, the effect was the players' and not the game's.

use std::collections::BTreeMap;

use crate::engine::{Design, Runner};
use crate::error::Result;
use crate::model::{Estimates, MAX_PLAYERS};
use crate::scenario::{Override, Scenario};
use crate::stats::{Estimate, JudgedGoal, Verdict, is_significant};

const FACTORS: [f64; 2] = [1.2, 0.8];
/// Most nudges do nothing, so all of them play a few games, and only the likeliest culprits go on to play more.
const STAGES: [Stage; 3] =
    [Stage { divisor: 32, suspects: 8 }, Stage { divisor: 8, suspects: 3 }, Stage { divisor: 2, suspects: 3 }];
/// With fewer games, not even the loss of a large effect would stand out.
const FEWEST_GAMES: u64 = 100;
/// A nudge stays a suspect while it seems to take more than this share of the effect away.
const SUSPECT_LOSS: f64 = 0.25;

struct Stage {
    /// Each table plays the measurement's games divided by this.
    divisor: u64,
    /// The most nudges that it looks into, and passes on to the next stage.
    suspects: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::experiment) enum Depth {
    /// The first stage alone, which finds the plain cases.
    Glance,
    Full,
}

/// New values for one parameter, or for all those of one name.
pub(in crate::experiment) type Nudge = Vec<Override>;

/// A change to the rules at one table of fixed players. Both sides have the same seed and goals.
pub(in crate::experiment) struct NudgeTest {
    pub before: Scenario,
    pub after: Scenario,
    /// Those of the measurement that is in question.
    pub games: u64,
}

/// A parameter that a change's effect on one goal hangs on.
#[derive(Clone)]
pub(crate) struct Habit {
    pub nudge: Vec<Override>,
    /// The part of the change, or the step on the way to it, that was tested; empty if it was the whole.
    pub onset: Vec<Override>,
    /// An index into the goals.
    pub goal: usize,
    pub before: Estimate,
    pub after: Estimate,
    /// After the change, with the nudge.
    pub nudged: Estimate,
}

/// What one table's games showed.
pub(super) struct Played {
    pub goals: Vec<JudgedGoal>,
    unfinished_rate: f64,
}

impl NudgeTest {
    /// Each number among the seated players' parameters, a fifth higher and a fifth lower, but for those in `exempt`.
    /// Parameters of one name also move together, since copies of a strategy share their thresholds.
    pub fn nudges(&self, exempt: &[String]) -> Result<Vec<Nudge>> {
        let mut nudges = Vec::new();
        for factor in FACTORS {
            let mut by_name: BTreeMap<String, Nudge> = BTreeMap::new();
            for (key, value) in self.after.seated_numbers() {
                if value == 0.0 || exempt.contains(&key) {
                    continue;
                }
                let nudged = set_to(&key, value * factor)?;
                let name = key.rsplit('.').next().unwrap_or_default();
                by_name.entry(name.into()).or_default().push(nudged.clone());
                nudges.push(vec![nudged]);
            }
            nudges.extend(by_name.into_values().filter(|namesakes| namesakes.len() > 1));
        }
        Ok(nudges)
    }

    /// The most games that [`Self::find`] plays.
    pub(super) fn price(&self, nudges: usize, depth: Depth) -> u64 {
        let (mut price, mut suspects) = (0, nudges);
        for stage in depth.stages().iter().take_while(|_| nudges > 0) {
            let tables = 2 + suspects + suspects.min(stage.suspects);
            price += tables as u64 * (self.games_in(stage) + MAX_PLAYERS as u64);
            suspects = suspects.min(stage.suspects);
        }
        price
    }

    /// One of `nudges` that surely takes over half of the effect away, if there is one.
    pub(super) fn find(&self, nudges: &[Nudge], depth: Depth, runner: &Runner) -> Result<Option<Habit>> {
        let mut open = nudges.to_vec();
        for stage in depth.stages() {
            if open.is_empty() {
                break;
            }
            let games = self.games_in(stage);
            let suspects = self.suspects(&open, games, runner)?;
            open.clear();
            for suspect in suspects.into_iter().take(stage.suspects) {
                if self.is_proven(&suspect, nudges.len(), games, runner)? {
                    return Ok(Some(suspect));
                }
                open.push(suspect.nudge);
            }
        }
        Ok(None)
    }

    /// Those of one table in the last stage at this depth.
    pub(super) fn games_at(&self, depth: Depth) -> u64 {
        depth.stages().last().map_or(self.games, |stage| self.games_in(stage))
    }

    fn games_in(&self, stage: &Stage) -> u64 {
        (self.games / stage.divisor).max(FEWEST_GAMES).min(self.games)
    }

    /// Those of `nudges` that seem to take a good part of the effect away, the worst first. Only goals that were not met
    /// before count, since the change was made for those.
    fn suspects(&self, nudges: &[Nudge], games: u64, runner: &Runner) -> Result<Vec<Habit>> {
        let before = play(&self.before, games, runner)?;
        let after = play(&self.after, games, runner)?;
        let with_nudge = |index: usize| play(&self.after.with_all(&nudges[index])?, games, runner);
        let mut suspects = Vec::new();
        for (nudge, nudged) in nudges.iter().zip(runner.each(nudges.len(), with_nudge)) {
            let nudged = nudged?;
            let mut of_goals = Vec::new();
            for (goal, judged) in before.goals.iter().enumerate().filter(|(_, one)| one.verdict != Verdict::Met) {
                of_goals.push(Habit {
                    nudge: nudge.clone(),
                    onset: Vec::new(),
                    goal,
                    before: judged.estimate,
                    after: after.goals[goal].estimate,
                    nudged: nudged.goals[goal].estimate,
                });
            }
            of_goals.retain(|habit| habit.lost_share() > SUSPECT_LOSS);
            suspects.extend(of_goals.into_iter().max_by(|a, b| a.evidence().total_cmp(&b.evidence())));
        }
        suspects.sort_by(|a, b| b.evidence().total_cmp(&a.evidence()));
        Ok(suspects)
    }

    /// A nudge that moves both sides alike takes nothing away. So the effect must also be lost when it is measured from
    /// the old rules with the same nudge.
    fn is_proven(&self, suspect: &Habit, among: usize, games: u64, runner: &Runner) -> Result<bool> {
        if !suspect.is_lost_from(suspect.before, among) {
            return Ok(false);
        }
        let nudged_before = self.before.with_all(&suspect.nudge)?;
        if nudged_before.check_params().is_err() {
            // The change has seated the strategy, so the old table has no such parameter.
            return Ok(true);
        }
        let played = play(&nudged_before, games, runner)?;
        // If the nudge leaves most games unfinished under the old rules too, it has broken the players whatever the
        // rules, and shows nothing about the change.
        let stalls = played.unfinished_rate > 0.5;
        Ok(!stalls && suspect.is_lost_from(played.goals[suspect.goal].estimate, among))
    }
}

impl Depth {
    fn stages(self) -> &'static [Stage] {
        if self == Self::Glance { &STAGES[..1] } else { &STAGES }
    }
}

impl Habit {
    /// NaN if there is no effect to lose.
    fn lost_share(&self) -> f64 {
        let effect = self.after.value - self.before.value;
        if effect == 0.0 { f64::NAN } else { (self.after.value - self.nudged.value) / effect }
    }

    /// How far the nudge moves the figure, in margins of error.
    fn evidence(&self) -> f64 {
        let moved = self.nudged.less(&self.after);
        moved.value.abs() / moved.margin()
    }

    /// Whether less than half of the effect is left, measured from `baseline`, and that is beyond the noise of `among`
    /// nudges.
    fn is_lost_from(&self, baseline: Estimate, among: usize) -> bool {
        let effect = self.after.less(&self.before);
        let beyond_half = self.nudged.less(&baseline).less(&effect.map(|effect| effect / 2.0));
        is_significant(&effect, 1) && beyond_half.value * effect.value < 0.0 && is_significant(&beyond_half, among)
    }
}

pub(super) fn play(scenario: &Scenario, games: u64, runner: &Runner) -> Result<Played> {
    let mut design = Design::of(scenario, runner.engine)?;
    design.track_goals(&scenario.goals);
    let tally = runner.tally(&design, games, None)?;
    let sample = design.sample(&tally, 0);
    Ok(Played { goals: sample.judge_all(&scenario.goals), unfinished_rate: sample.get("unfinished_rate").value })
}

/// Twelve digits drop the noise of floats, as in 0.08000000000000002.
pub(super) fn set_to(key: &str, value: f64) -> Result<Override> {
    Override::new("set", key, format!("{value:.11e}").parse().unwrap_or(value))
}
