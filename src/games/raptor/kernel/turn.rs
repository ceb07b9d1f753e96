//! One turn of 64 games: the twin of the reference engine's. Each `u64` is a bit set of games.

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase, SimdMask};

use super::slots::{Piece, Slots};
use crate::games::raptor::schema::{CONCEDE, ROLL};
use crate::games::raptor::state::Fate;
use crate::model::members;
use crate::script::Scratch;
use crate::vector::{Bytes, BytesExt, Mask, SLOTS, mask, start_round};

impl<S: Simd> Slots<'_, S> {
    /// Returns the games that go on. A game that earns a free action finishes its turn in the next call.
    #[inline(always)]
    pub fn play_turn(&mut self, scratch: &mut Scratch) -> u64 {
        for (number, seat) in self.seats.iter().enumerate() {
            self.piece.set_where(self.mover.simd_eq(1 << number), &seat.piece);
        }
        let mut games = self.mover.simd_ne(0).to_bitmask();
        let may_concede = games & !self.free_move & self.passed.simd_ne(0).to_bitmask();
        let conceding = self.says_yes(scratch, CONCEDE, may_concede);
        members(conceding).for_each(|slot| self.leave(slot, Fate::Conceded));
        games &= !conceding;

        let mut rolling =
            if self.rules.move_and_roll { 0 } else { self.says_yes(scratch, ROLL, games & !self.free_move) };
        let delayed = self.piece.delay.simd_ne(0).to_bitmask();
        self.piece.delay = self.piece.delay.plus_where(self.piece.delay.simd_ne(0), u8::MAX);
        self.free_move = self.act(scratch, games & !delayed & !rolling);
        if self.rules.move_and_roll {
            rolling = self.says_yes(scratch, ROLL, games & !self.free_move);
        }
        let leaving = conceding | self.roll(rolling);

        for (number, seat) in self.seats.iter_mut().enumerate() {
            seat.piece.set_where(self.mover.simd_eq(1 << number), &self.piece);
        }
        self.playing &= !self.mover.only(mask(self.simd, leaving));
        self.pass_the_turn()
    }

    /// Returns the games in which the mover is eaten or passes.
    #[inline(always)]
    fn roll(&mut self, games: u64) -> u64 {
        let (track, mut eaten, mut passed) = (&self.rules.track, 0, 0);
        for slot in members(games) {
            let (seat, game) = (self.seat_in(slot), &mut self.games[slot]);
            let (own, explorer) = (&mut self.seats[seat], &mut game.explorers[seat]);
            let roll = explorer.dice.below(100) as u32 + 1;
            let survives = roll + u32::from(own.risk[slot % SLOTS]) <= 100;
            explorer.square += u32::from(survives) * track.stride(roll);
            game.counts.rolls += 1;
            own.restate(self.rules, slot, explorer);
            eaten |= u64::from(!survives) << slot;
            passed |= u64::from(explorer.square > track.squares) << slot;
        }
        for slot in members(eaten | passed) {
            self.leave(slot, if passed >> slot & 1 == 1 { Fate::Passed } else { Fate::Eaten });
        }
        self.passed = self.passed.plus_where(mask(self.simd, passed), 1);
        eaten | passed
    }

    #[inline(always)]
    fn leave(&mut self, slot: usize, fate: Fate) {
        let (seat, game) = (self.seat_in(slot), &mut self.games[slot]);
        let (explorer, has_passed) = (&mut game.explorers[seat], u32::from(fate == Fate::Passed));
        game.counts.passed += has_passed;
        (explorer.fate, explorer.place) = (fate, has_passed * game.counts.passed);
        explorer.last_round = self.round[slot % SLOTS];
    }

    /// Returns the games that have a next turn.
    #[inline(always)]
    fn pass_the_turn(&mut self) -> u64 {
        let (zero, stays) = (Bytes::splat(self.simd, 0), mask(self.simd, self.free_move));
        let later = self.playing & (zero - self.mover - self.mover);
        let ends_round = later.simd_eq(0) & !stays;
        let waiting = ends_round.select(self.playing, later);
        self.mover = stays.select(self.mover, waiting & (zero - waiting));

        let (goes_on, ends_round) = (self.playing.simd_ne(0).to_bitmask(), ends_round.to_bitmask());
        goes_on & !ends_round | start_round(self.simd, &mut self.round, goes_on & ends_round, self.rules.max_rounds)
    }
}

impl<S: Simd> Piece<S> {
    #[inline(always)]
    fn set_where(&mut self, games: Mask<S>, other: &Self) {
        self.at.set_where(games, other.at);
        (self.delay, self.clear) = (games.select(other.delay, self.delay), games.select(other.clear, self.clear));
    }
}
