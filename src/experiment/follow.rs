//! A game that a person watches or plays, and everyone's chance to win it.

use serde::Serialize;

use super::pick::Pick;
use super::single::OneGame;
use crate::engine::Runner;
use crate::error::{Error, Result};
use crate::model::{Branch, Playthrough, Stop, Takeover};
use crate::request::PlayerFilter;
use crate::scenario::Scenario;
use crate::stats::{Estimate, share_of};

/// The chances are measured at about this many steps at most, evenly spaced. It is a judgement of
/// how many points a chart has room for.
const MOST_STEPS: usize = 160;
/// The play-outs are split into this many parts for the threads to share. It is a judgement: more
/// parts share out more evenly, but each part compiles the strategies again.
const PARTS: usize = 16;

pub(crate) struct Followed {
    pub game: OneGame,
    pub played: Playthrough,
    /// If the game was picked by its length: the number of games that it was picked from.
    pub picked_among: Option<u64>,
    runner: Runner,
}

/// Each seat's chance to win after one step.
#[derive(Serialize)]
pub(crate) struct Chances {
    pub step: usize,
    pub by_seat: Vec<Estimate>,
}

impl Followed {
    /// `game` is a number, or a way to pick one, such as `longest`.
    pub fn new(
        scenario: &Scenario,
        game: &str,
        takeover: Option<Takeover>,
        runner: Runner,
    ) -> Result<Self> {
        let (game, picked_among) = match game.trim().parse() {
            Ok(number) => (OneGame::prepare(scenario, number, runner.engine)?, None),
            Err(_) => {
                let replay = Pick::prepare(scenario, game, &PlayerFilter::default(), &runner)?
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

    /// The chances after evenly spaced steps, and after the last step.
    pub fn chances(&self, playouts: u32) -> Result<Vec<Chances>> {
        let last = self.played.steps.len() - 1;
        let steps: Vec<usize> = (0..last)
            .step_by(last.div_ceil(MOST_STEPS).max(1))
            .chain([last])
            .collect();
        self.chances_at(&steps, playouts)
    }

    pub fn chances_at(&self, steps: &[usize], playouts: u32) -> Result<Vec<Chances>> {
        let mut branches = Vec::new();
        for &step in steps {
            let Some(found) = self.played.steps.get(step) else {
                return Err(Error::input(format!("this game has no step {step}")));
            };
            branches.push(Branch {
                decisions: found.decisions,
                option: None,
            });
        }
        let shares = self.play_out(&branches, playouts)?;
        Ok(steps
            .iter()
            .zip(shares)
            .map(|(&step, by_seat)| Chances { step, by_seat })
            .collect())
    }

    /// The person's chance to win after each option on offer, if the seat's strategy then plays on.
    pub fn odds(&self, playouts: u32) -> Result<Vec<Estimate>> {
        let Stop::Asked { point, options } = &self.played.stop else {
            return Ok(Vec::new());
        };
        let decisions = self.played.options.len();
        let branches = Vec::from_iter(options.iter().map(|option| Branch {
            decisions,
            option: Some(option.index),
        }));
        Ok(self
            .play_out(&branches, playouts)?
            .into_iter()
            .map(|by_seat| by_seat[point.seat])
            .collect())
    }

    /// Each seat's chance to win from each branch.
    fn play_out(&self, branches: &[Branch], playouts: u32) -> Result<Vec<Vec<Estimate>>> {
        let parts: Vec<&[Branch]> = branches
            .chunks(branches.len().div_ceil(PARTS).max(1))
            .collect();
        let count = |part: usize| {
            self.game
                .simulation
                .wins(&self.played, parts[part], playouts, &self.runner.cancel)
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
