//! A game that a person watches or plays, and everyone's chance to win it.

use super::pick::Pick;
use super::single::OneGame;
use crate::engine::Runner;
use crate::error::{Error, Result};
use crate::model::{Branch, Playthrough, Stop, Takeover};
use crate::request::Options;
use crate::scenario::Scenario;
use crate::stats::{Estimate, share_of};

/// A longer game's chances are measured at evenly spaced steps. A chart has no room for more.
const MOST_STEPS: usize = 160;
/// Each part compiles the strategies once. The threads share them out.
const PARTS: usize = 16;

pub(crate) struct Followed {
    pub game: OneGame,
    pub played: Playthrough,
    runner: Runner,
}

/// Each seat's chance to win after one step.
pub(crate) struct Chances {
    pub step: usize,
    pub by_seat: Vec<Estimate>,
}

impl Followed {
    /// `game` is a number, or a way to pick one, such as `longest`.
    pub fn new(scenario: &Scenario, game: &str, takeover: Option<Takeover>, runner: Runner) -> Result<Self> {
        let game = match game.trim().parse() {
            Ok(number) => OneGame::prepare(scenario, number, runner.engine)?,
            Err(_) => Pick::prepare(scenario, game, &Options::default(), &runner)?.replay(&runner)?.game,
        };
        let seats = scenario.player_names().len();
        if takeover.as_ref().is_some_and(|takeover| takeover.seat >= seats) {
            return Err(Error::input(format!("there is no such seat: the seats are 1 to {seats}")));
        }
        let played = game.simulation.follow(game.id, takeover, &runner.cancel)?;
        Ok(Self { game, played, runner })
    }

    pub fn chances(&self, playouts: u32) -> Result<Vec<Chances>> {
        let last = self.played.steps.len() - 1;
        let steps: Vec<usize> = (0..last).step_by(last.div_ceil(MOST_STEPS).max(1)).chain([last]).collect();
        let branch = |&step: &usize| Branch { decisions: self.played.steps[step].decisions, option: None };
        let shares = self.play_out(&Vec::from_iter(steps.iter().map(branch)), playouts)?;
        Ok(steps.into_iter().zip(shares).map(|(step, by_seat)| Chances { step, by_seat }).collect())
    }

    /// The person's chance to win after each option on offer, if the seat's strategy then plays on.
    pub fn odds(&self, playouts: u32) -> Result<Vec<Estimate>> {
        let Stop::Asked { point, options } = &self.played.stop else { return Ok(Vec::new()) };
        let decisions = self.played.options.len();
        let branches = Vec::from_iter(options.iter().map(|option| Branch { decisions, option: Some(option.index) }));
        Ok(self.play_out(&branches, playouts)?.into_iter().map(|by_seat| by_seat[point.seat]).collect())
    }

    fn play_out(&self, branches: &[Branch], playouts: u32) -> Result<Vec<Vec<Estimate>>> {
        let parts: Vec<&[Branch]> = branches.chunks(branches.len().div_ceil(PARTS)).collect();
        let count = |part: usize| self.game.simulation.wins(&self.played, parts[part], playouts, &self.runner.cancel);
        let wins = self.runner.each(parts.len(), count).into_iter().collect::<Result<Vec<_>>>()?.concat();
        let share = |wins: usize| share_of(wins as u64, playouts.into(), playouts.into());
        Ok(wins.into_iter().map(|by_seat| by_seat.into_iter().map(share).collect()).collect())
    }
}
