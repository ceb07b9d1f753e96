//! The players of 64 games, as columns by seat.

use fearless_simd::Simd;
use fearless_simd::prelude::Select;

use super::places::Places;
use super::policies::RaptorKernel;
use super::token::Token;
use crate::games::raptor::track::Means;
use crate::vector::{Bytes, Mask, SLOTS};

/// One player's piece on the map and token on the track, in all 64 games.
#[derive(Clone, Copy)]
pub(super) struct Piece<S: Simd> {
    pub at: Places<S>,
    pub delay: Bytes<S>,
    /// No unrevealed square is nearer than this.
    pub clear: Bytes<S>,
    pub token: Token<S>,
}

/// One seat in all 64 games.
pub(super) struct SeatState<S: Simd> {
    pub piece: Piece<S>,
    /// During a turn, the games in which it is the mover.
    pub is_mover: Mask<S>,
    /// Drawn ahead, so that a turn need not wait for it.
    pub next_roll: Bytes<S>,
    pub lives: Bytes<S>,
    /// The two bytes of its entry in [`PassChances`](super::policies::PassChances).
    pub pass_chance: [Bytes<S>; 2],
    /// Its top sixteen bits, if a strategy reads it.
    pub temper: [Bytes<S>; 2],
}

impl<S: Simd> Piece<S> {
    #[inline(always)]
    pub fn set_where(&mut self, games: Mask<S>, other: &Self) {
        self.at.set_where(games, other.at);
        self.token.set_where(games, &other.token);
        (self.delay, self.clear) = (
            games.select(other.delay, self.delay),
            games.select(other.clear, self.clear),
        );
    }
}

impl<S: Simd> SeatState<S> {
    #[inline(always)]
    pub fn restate_pass_chance(
        &mut self,
        kernel: &RaptorKernel,
        slot: usize,
        (square, means): (u32, Means),
    ) {
        if let Some(chances) = &kernel.pass_chances {
            let [low, high] = &mut self.pass_chance;
            [low[slot % SLOTS], high[slot % SLOTS]] = chances.of(square, means).to_le_bytes();
        }
    }
}
