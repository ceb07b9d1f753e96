//! The interface through which the engine plays a prepared table, without knowing which game it is.

use std::ops::Range;

use fearless_simd::Simd;

use super::cancel::CancelToken;
use super::facts::Fact;
use super::playthrough::{BranchPoint, Playthrough, Takeover};
use super::row_schema::{Estimates, RowSchema, SetUpColumn};
use super::story::Story;
use crate::document::Section;
use crate::error::Result;
use crate::random::{GameId, Lucks, Purpose};
use crate::stats::{Figures, Rows};
use crate::vector::Engine;

/// One seating at one table, ready to play on any thread. Each call plays a whole batch.
pub(crate) trait Simulation: Send + Sync {
    fn row_schema(&self) -> &RowSchema;

    fn facts(&self) -> Vec<Fact>;

    fn set_up_columns(&self) -> Vec<SetUpColumn>;

    /// The engine that plays the games. An `Auto` request has by now been resolved to a real one.
    fn engine(&self) -> Engine;

    /// Plays the games, and writes one row for each.
    fn play(&self, games: &GameBatch, rows: &mut Rows, cancel: &CancelToken) -> Result<()>;

    /// The number of play-outs that strategies have run since the last call.
    fn take_playouts(&self) -> u64;

    /// For a game file: plays the games, and counts the steps that its code takes. The count is the
    /// same on any machine and with any engine.
    fn count_steps(&self, _games: &GameBatch, _cancel: &CancelToken) -> Result<Option<u64>> {
        Ok(None)
    }

    /// Plays the games, and counts how often each rule of each strategy decided.
    fn explain(&self, games: &GameBatch, cancel: &CancelToken) -> Result<RuleCounts>;

    fn replay(&self, id: GameId, cancel: &CancelToken) -> Result<Story>;

    /// Plays one game step by step. With a `takeover`, it stops where the person must decide next.
    fn follow(
        &self,
        id: GameId,
        takeover: Option<Takeover>,
        cancel: &CancelToken,
    ) -> Result<Playthrough>;

    /// Plays the game out `playouts` times from each of `branches`, which are points in `played`.
    /// Returns the number of wins, indexed by branch and then by seat.
    fn wins_by_branch_and_seat(
        &self,
        played: &Playthrough,
        branches: &[BranchPoint],
        playouts: u32,
        cancel: &CancelToken,
    ) -> Result<Vec<Vec<usize>>>;

    /// Fails if the game has no solver, which is the function that computes exact odds.
    fn check_solver(&self) -> Result<()>;

    fn solve(&self, id: GameId, cancel: &CancelToken) -> Result<ExactOdds>;

    fn sections(&self, estimates: &dyn Estimates) -> Vec<Section>;

    fn remarks(&self, estimates: &dyn Estimates) -> Vec<SizedRemark>;
}

/// How often each rule of a strategy made the choice, indexed by seat, kind of decision and rule.
/// The extra last count of each decision is for when no rule applied.
pub(crate) type RuleCounts = Vec<Vec<Vec<u64>>>;

/// A game-specific comment on the results, as `(topic, sentence)`.
pub(crate) type Remark = (&'static str, String);

/// A remark with the gap in win rates that it tells of, or with 0 if it tells of none. Larger gaps
/// are told first.
pub(crate) type SizedRemark = (f64, Remark);

/// What a solver found, with the game's own tables and drawings of it.
pub(crate) struct ExactOdds {
    pub metrics: Figures,
    /// A description of what the odds are for, if they are not those of a single deal.
    pub subject: Option<String>,
    pub sections: Vec<Section>,
}

/// A batch of games: one game from each deal in a range.
#[derive(Debug, Clone)]
pub(crate) struct GameBatch {
    pub seed: u64,
    pub deals: Range<u64>,
    /// How many games are played on each deal, such as one for each rotation of the seats.
    pub per_deal: u64,
    /// Each deal is played `per_deal` times. This says which of those plays the batch holds, from
    /// 0.
    pub repeat: u64,
}

impl GameBatch {
    /// One game of each of `deals`, where no deal is played twice.
    pub fn of_deals(seed: u64, deals: Range<u64>) -> Self {
        Self {
            seed,
            deals,
            per_deal: 1,
            repeat: 0,
        }
    }

    pub fn len(&self) -> usize {
        (self.deals.end - self.deals.start) as usize
    }

    #[inline(always)]
    pub fn id(&self, row: usize) -> GameId {
        let deal = self.deals.start + row as u64;
        GameId {
            seed: self.seed,
            deal,
            game: deal * self.per_deal + self.repeat,
        }
    }

    /// The random numbers of the 64 games that start at row `first`.
    #[inline(always)]
    pub fn random_streams<S: Simd>(&self, simd: S, first: usize, purpose: Purpose) -> Lucks<S> {
        Lucks::new(simd, [self.id(first), self.id(first + 1)], purpose)
    }
}
