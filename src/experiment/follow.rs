//! A game that a person watches or plays, and everyone's chance to win it.

use serde::Serialize;

use super::pick::ReplaySearch;
use super::single::OneGame;
use crate::engine::Runner;
use crate::error::{Error, Result};
use crate::model::{BranchPoint, Playthrough, StopReason, Takeover};
use crate::request::PlayerFilter;
use crate::scenario::Scenario;
use crate::stats::{Estimate, share_of};

/// The players' chances to win are estimated after at most about this many evenly spaced steps of a
/// playthrough. We chose the number by judging how many points a chart has room for.
const MAX_STEPS_WITH_WIN_CHANCES: usize = 160;
/// The positions from which a game is simulated to its end are split into at most this many tasks
/// for the threads. We chose the number by judgement: more tasks balance the load better, but each
/// task compiles the strategies again.
const MAX_PLAYOUT_TASKS: usize = 16;

pub(crate) struct FollowedPlaythrough {
    pub game: OneGame,
    pub played: Playthrough,
    /// If the game was picked by a word such as `longest`, and not by its number: the number of
    /// games that it was picked from.
    pub picked_among: Option<u64>,
    runner: Runner,
}

/// Each seat's chance to win after one step.
#[derive(Serialize)]
pub(crate) struct WinChances {
    pub step: usize,
    pub by_seat: Vec<Estimate>,
}

impl FollowedPlaythrough {
    /// Plays one game of the scenario step by step. `game` is the game's number, or a word that
    /// picks a game, such as `longest`.
    pub fn new(
        scenario: &Scenario,
        game: &str,
        takeover: Option<Takeover>,
        runner: Runner,
    ) -> Result<Self> {
        let (game, picked_among) = match game.trim().parse() {
            Ok(number) => (OneGame::prepare(scenario, number, runner.engine)?, None),
            Err(_) => {
                let replay =
                    ReplaySearch::prepare(scenario, game, &PlayerFilter::default(), &runner)?
                        .replay(&runner)?;
                (replay.game, replay.picked.map(|picked| picked.among))
            }
        };
        let seats = scenario.player_names().len();
        if takeover
            .as_ref()
            .is_some_and(|takeover| takeover.seat >= seats)
        {
            return Err(Error::input(format!(
                "there is no such seat: the seats are 1 to {seats}"
            )));
        }
        let played = game.simulation.follow(game.id, takeover, &runner.cancel)?;
        Ok(Self {
            game,
            played,
            picked_among,
            runner,
        })
    }

    /// Each seat's chance to win after evenly spaced steps of the game, and after its last step.
    /// Each chance is estimated by simulating the rest of the game `playouts` times.
    pub fn win_chances_by_step(&self, playouts: u32) -> Result<Vec<WinChances>> {
        let last = self.played.steps.len() - 1;
        let steps: Vec<usize> = (0..last)
            .step_by(last.div_ceil(MAX_STEPS_WITH_WIN_CHANCES).max(1))
            .chain([last])
            .collect();
        self.chances_at(&steps, playouts)
    }

    pub fn chances_at(&self, steps: &[usize], playouts: u32) -> Result<Vec<WinChances>> {
        let mut branches = Vec::new();
        for &step in steps {
            let Some(found) = self.played.steps.get(step) else {
                return Err(Error::input(format!("this game has no step {step}")));
            };
            branches.push(BranchPoint {
                decisions: found.decisions,
                option: None,
            });
        }
        let shares = self.win_chances_from_branches(&branches, playouts)?;
        Ok(steps
            .iter()
            .zip(shares)
            .map(|(&step, by_seat)| WinChances { step, by_seat })
            .collect())
    }

    /// For each option of the decision that the person now faces: their chance to win if they take
    /// it and their seat's strategy plays the rest. It is empty if no decision is waiting.
    pub fn win_chances_by_option(&self, playouts: u32) -> Result<Vec<Estimate>> {
        let StopReason::Asked { point, options } = &self.played.stop else {
            return Ok(Vec::new());
        };
        let decisions = self.played.options.len();
        let branches = Vec::from_iter(options.iter().map(|option| BranchPoint {
            decisions,
            option: Some(option.index),
        }));
        Ok(self
            .win_chances_from_branches(&branches, playouts)?
            .into_iter()
            .map(|by_seat| by_seat[point.seat])
            .collect())
    }

    /// Estimates each seat's chance to win from each of `branches` (positions in the game), by
    /// simulating the rest of the game `playouts` times.
    fn win_chances_from_branches(
        &self,
        branches: &[BranchPoint],
        playouts: u32,
    ) -> Result<Vec<Vec<Estimate>>> {
        let parts: Vec<&[BranchPoint]> = branches
            .chunks(branches.len().div_ceil(MAX_PLAYOUT_TASKS).max(1))
            .collect();
        let count = |part: usize| {
            self.game.simulation.wins_by_branch_and_seat(
                &self.played,
                parts[part],
                playouts,
                &self.runner.cancel,
            )
        };
        let wins = self
            .runner
            .each(parts.len(), count)
            .into_iter()
            .collect::<Result<Vec<_>>>()?
            .concat();
        let share = |wins: usize| share_of(wins as u64, playouts.into(), playouts.into());
        Ok(wins
            .into_iter()
            .map(|by_seat| by_seat.into_iter().map(share).collect())
            .collect())
    }
}
