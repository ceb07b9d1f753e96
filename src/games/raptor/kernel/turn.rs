//! One turn of 64 games: the twin of the reference engine's.

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase, SimdInt, SimdMask};

use super::slots::{Piece, SeatState, Slots};
use crate::games::raptor::schema::{CONCEDE, ROLL};
use crate::games::raptor::state::Fate;
use crate::script::Scratch;
use crate::vector::{Bytes, BytesExt, Mask, SLOTS, mask, members};

impl<S: Simd> Slots<'_, S> {
    /// Returns the games that go on. A game that earns a free action finishes its turn in the next call.
    #[inline(always)]
    pub fn play_turn(&mut self, scratch: &mut Scratch) -> Mask<S> {
        let mut piece = self.seats[0].piece;
        for (number, seat) in self.seats.iter().enumerate().skip(1) {
            piece.set_where(self.mover.simd_eq(1 << number), &seat.piece);
        }
        let (delayed, mut games) = (piece.delay.simd_ne(0), self.mover.simd_ne(0));
        (self.piece, self.foggy) =
            (Piece { delay: piece.delay.saturating_sub(1), ..piece }, !self.unrevealed.at_most(0));
        let conceding = self.says_yes(scratch, CONCEDE, games & !self.free_move & self.passed.simd_ne(0));
        members(conceding.to_bitmask()).for_each(|slot| self.leave(slot, Fate::Conceded));
        games &= !conceding;

        let mut rolling = Mask::splat(self.simd, false);
        if !self.rules.move_and_roll {
            rolling = self.says_yes(scratch, ROLL, games & !self.free_move);
        }
        self.free_move = self.act(scratch, games & !delayed & !rolling);
        if self.rules.move_and_roll {
            rolling = self.says_yes(scratch, ROLL, games & !self.free_move);
        }
        let leaving = conceding | self.roll(rolling);

        let (mover, piece) = (self.mover, self.piece);
        for (number, seat) in self.seats.iter_mut().enumerate() {
            seat.piece.set_where(mover.simd_eq(1 << number), &piece);
        }
        self.playing &= !mover.only(leaving);
        self.pass_the_turn()
    }

    /// Returns the games in which the mover is eaten or passes.
    #[inline(always)]
    fn roll(&mut self, games: Mask<S>) -> Mask<S> {
        let (track, mut eaten, mut passed) = (&self.rules.track, 0, 0);
        for slot in members(games.to_bitmask()) {
            let (seat, game) = (self.seat_in(slot), &mut self.games[slot]);
            let (own, explorer) = (&mut self.seats[seat], &mut game.explorers[seat]);
            let roll = explorer.roll();
            let survives = roll + u32::from(own.codes[SeatState::<S>::RISK][slot % SLOTS]) <= 100;
            explorer.square += u32::from(survives) * track.stride(roll);
            own.restate(&self.kernel.standings, slot, explorer);
            eaten |= u64::from(!survives) << slot;
            passed |= u64::from(explorer.square > track.squares) << slot;
        }
        for slot in members(eaten | passed) {
            self.leave(slot, if passed >> slot & 1 == 1 { Fate::Passed } else { Fate::Eaten });
        }
        self.passed = self.passed.plus_where(mask(self.simd, passed), 1);
        mask(self.simd, eaten | passed)
    }

    #[inline(always)]
    fn leave(&mut self, slot: usize, fate: Fate) {
        let (seat, game) = (self.seat_in(slot), &mut self.games[slot]);
        let (explorer, has_passed) = (&mut game.explorers[seat], u32::from(fate == Fate::Passed));
        game.counts.passed += has_passed;
        (explorer.fate, explorer.place) = (fate, has_passed * game.counts.passed);
        explorer.last_round = self.round.get(slot);
    }

    /// Returns the games that have a next turn.
    #[inline(always)]
    fn pass_the_turn(&mut self) -> Mask<S> {
        let zero = Bytes::splat(self.simd, 0);
        let later = self.playing & (zero - self.mover - self.mover);
        let ends_round = later.simd_eq(0) & !self.free_move;
        let waiting = ends_round.select(self.playing, later);
        self.mover = self.free_move.select(self.mover, waiting & (zero - waiting));

        let goes_on = self.playing.simd_ne(0);
        goes_on & !ends_round | self.round.start_round(goes_on & ends_round, self.rules.max_rounds)
    }
}

impl<S: Simd> Piece<S> {
    #[inline(always)]
    fn set_where(&mut self, games: Mask<S>, other: &Self) {
        self.at.set_where(games, other.at);
        (self.delay, self.clear) = (games.select(other.delay, self.delay), games.select(other.clear, self.clear));
    }
}
