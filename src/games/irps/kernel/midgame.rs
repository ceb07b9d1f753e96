//! Hands the games that have played a given round to the reference engine, which reads their
//! features.

use fearless_simd::Simd;

use super::racers::spot;
use super::slots::{Placement, Slots};
use crate::games::irps::schema::{FORWARD, LEFT};
use crate::games::irps::state::IrpsState;
use crate::games::irps::tables::Tables;
use crate::model::{GameBatch, State};
use crate::stats::Midgame;
use crate::vector::members;

impl<S: Simd> Slots<S> {
    /// To be called after each round, with the games that go on.
    #[inline(never)]
    pub fn observe(
        &self,
        going_on: u64,
        tables: &Tables,
        games: &GameBatch,
        midgame: &mut Midgame,
    ) {
        let next_round = midgame.round + 1;
        for slot in members(going_on).filter(|&slot| self.round.get(slot) == next_round) {
            let row = match &self.rows {
                Placement::From(first) => first + slot,
                Placement::Scattered(rows) => rows[slot],
            };
            let mut game = IrpsState::new(tables, games.id(row));
            for (racer, racers) in game.racers.iter_mut().zip(&self.racers) {
                racer.spot = spot(racers.cell[slot]);
                racer.finished = racer.spot.position > tables.rules.ace;
                racer.on_board = !racer.finished;
                racer.streak = racers.streak_in(slot);
                // The features of a player tell only whether its streak is on its own card.
                racer.attempted = if racers.attempted[slot] == racers.cell[slot] {
                    FORWARD
                } else {
                    LEFT
                };
            }
            game.observe(midgame, row);
        }
    }
}
