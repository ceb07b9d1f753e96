//! What a turn reads of the seats: the mover's own columns, and the best of its rivals'.

use fearless_simd::Simd;
use fearless_simd::prelude::SimdBase;

use super::seats::{Piece, SeatState};
use super::slots::Slots;
use crate::games::raptor::track::Means;
use crate::model::MAX_PLAYERS;
use crate::vector::{Bytes, BytesExt, SLOTS};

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
        (
            square,
            Means {
                lives: self.seats[seat].lives[slot % SLOTS].into(),
                points,
            },
        )
    }

    /// A column of each game's mover.
    #[inline(always)]
    pub fn of_mover(&self, column: impl Fn(&SeatState<S>) -> &Bytes<S>) -> Bytes<S> {
        let mut own = Bytes::splat(self.simd, 0);
        for seat in &self.seats {
            own |= column(seat).only(seat.is_mover);
        }
        own
    }

    /// The highest of a column among a bit set of `seats` in each game, or 0.
    #[inline(always)]
    pub fn highest(
        &self,
        seats: Bytes<S>,
        column: impl Fn(&SeatState<S>) -> &Bytes<S>,
    ) -> Bytes<S> {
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
