//! `replay` and `solve`: the commands about one game of a run.

use crate::engine::Runner;
use crate::error::{Error, Result};
use crate::model::{ExactOdds, Simulation, Story};
use crate::random::GameId;
use crate::request::PlayerFilter;
use crate::scenario::{CheckedScenario, MAX_GAMES, Scenario};
use crate::stats::Summary;
use crate::vector::Engine;

/// One game of a scenario's run, with all input checked.
pub(crate) struct OneGame {
    pub scenario: Scenario,
    pub id: GameId,
    warnings: Vec<String>,
    pub(super) simulation: Box<dyn Simulation>,
}

pub(crate) struct Replay {
    pub game: OneGame,
    pub summary: Summary,
    pub story: Story,
    pub picked: Option<Picked>,
}

/// How a replayed game was found.
pub(crate) struct Picked {
    /// Which of the matching games was chosen: `first`, `shortest`, `median` or `longest`.
    pub which: String,
    pub filter: PlayerFilter,
    /// How many games matched the filter, and so could have been chosen.
    pub among: u64,
    /// The seat, from 0, of the first player in the game who passes the filter.
    pub seat: usize,
}

pub(crate) struct Solved {
    pub game: OneGame,
    pub summary: Summary,
    pub odds: ExactOdds,
}

impl OneGame {
    /// Checks the scenario, and sets up game number `game` of its run. Games are numbered from 0.
    pub fn prepare(scenario: &Scenario, game: u64, engine: Engine) -> Result<Self> {
        let CheckedScenario { table, warnings } = scenario.resolve()?;
        if game >= MAX_GAMES {
            let message = format!(
                "games are numbered from 0 and there are at most 10^12, so there is no game {game}"
            );
            return Err(Error::input(message));
        }
        let per_deal = scenario.games_per_deal();
        let simulation = table
            .game
            .prepare(&table, (game % per_deal) as usize, engine)?;
        let id = GameId {
            seed: scenario.seed,
            deal: game / per_deal,
            game,
        };
        Ok(Self {
            scenario: scenario.clone(),
            id,
            warnings,
            simulation,
        })
    }

    pub fn replay(self, runner: &Runner) -> Result<Replay> {
        let story = self.simulation.replay(self.id, &runner.cancel)?;
        let summary = Summary {
            games: 1,
            is_partial: story.failure.is_some(),
            warnings: self.warnings.clone(),
            ..Summary::default()
        };
        Ok(Replay {
            game: self,
            summary,
            story,
            picked: None,
        })
    }

    pub fn check_solver(self) -> Result<Self> {
        self.simulation.check_solver().map(|()| self)
    }

    /// Computes the game's exact odds with its solver. If the odds depend on the set-up, they are
    /// those of this game's deal.
    pub fn solve(self, runner: &Runner) -> Result<Solved> {
        runner.cancel.check()?;
        let odds = self.simulation.solve(self.id, &runner.cancel)?;
        let summary = Summary {
            metrics: odds.metrics.clone(),
            warnings: self.warnings.clone(),
            ..Summary::default()
        };
        Ok(Solved {
            game: self,
            summary,
            odds,
        })
    }
}
