//! The players of 64 games, as columns by seat.

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase};

use super::places::Places;
use super::policies::RaptorKernel;
use super::slots::Slots;
use super::token::Token;
use crate::games::raptor::track::Means;
use crate::model::MAX_PLAYERS;
use crate::vector::{Bytes, BytesExt, Mask, SLOTS};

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
    pub moves: Mask<S>,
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
        (self.delay, self.clear) = (games.select(other.delay, self.delay), games.select(other.clear, self.clear));
    }
}

impl<S: Simd> SeatState<S> {
    #[inline(always)]
    pub fn restate_pass_chance(&mut self, kernel: &RaptorKernel, slot: usize, (square, means): (u32, Means)) {
        if let Some(chances) = &kernel.pass_chances {
            let [low, high] = &mut self.pass_chance;
            [low[slot % SLOTS], high[slot % SLOTS]] = chances.of(square, means).to_le_bytes();
        }
    }
}

impl<S: Simd> Slots<'_, S> {
    /// The seat to move in one game.
    #[inline(always)]
    pub fn seat_in(&self, slot: usize) -> usize {
        self.mover[slot % SLOTS].trailing_zeros() as usize % MAX_PLAYERS
    }

    /// The square and means of one game's `seat`, whose `piece` this is.
    #[inline(always)]
    pub fn standing(&self, slot: usize, seat: usize, piece: &Piece<S>) -> (u32, Means) {
        let (square, points) = piece.token.get(slot);
        (square, Means { lives: self.seats[seat].lives[slot % SLOTS].into(), points })
    }

    /// A column of each game's mover.
    #[inline(always)]
    pub fn of_mover(&self, column: impl Fn(&SeatState<S>) -> &Bytes<S>) -> Bytes<S> {
        let mut own = Bytes::splat(self.simd, 0);
        for seat in &self.seats {
            own |= column(seat).only(seat.moves);
        }
        own
    }

    /// The highest of a column among a bit set of `seats` in each game, or 0.
    #[inline(always)]
    pub fn highest(&self, seats: Bytes<S>, column: impl Fn(&SeatState<S>) -> &Bytes<S>) -> Bytes<S> {
        let (mut highest, mut bit) = (Bytes::splat(self.simd, 0), Bytes::splat(self.simd, 1));
        for seat in &self.seats {
            highest = highest.max(column(seat).only((seats & bit).simd_eq(bit)));
            bit += bit;
        }
        highest
    }

    /// To be called when the square or means of a game's mover have changed.
    #[inline(always)]
    pub fn restate_pass_chance(&mut self, slot: usize) {
        let seat = self.seat_in(slot);
        let standing = self.standing(slot, seat, &self.piece);
        self.seats[seat].restate_pass_chance(self.kernel, slot, standing);
    }
}
