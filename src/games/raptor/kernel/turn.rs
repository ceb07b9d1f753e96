//! One turn of 64 games: the twin of the reference engine's.

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase, SimdInt, SimdMask};

use super::seats::Piece;
use super::slots::Slots;
use crate::games::raptor::explorer::Fate;
use crate::games::raptor::schema::{CONCEDE, ROLL};
use crate::script::Scratch;
use crate::vector::{Bytes, BytesExt, Mask, SLOTS, mask, members};

impl<S: Simd> Slots<'_, S> {
    /// Returns the games that go on. A game that earns a free action finishes its turn in the next
    /// call.
    #[inline(always)]
    pub fn play_turn(&mut self, scratch: &mut Scratch) -> Mask<S> {
        let mut piece = self.seats[0].piece;
        self.seats[0].is_mover = self.mover.simd_eq(1);
        for (number, seat) in self.seats.iter_mut().enumerate().skip(1) {
            seat.is_mover = self.mover.simd_eq(1 << number);
            piece.set_where(seat.is_mover, &seat.piece);
        }
        let (delayed, mut games) = (piece.delay.simd_ne(0), self.mover.simd_ne(0));
        (self.piece, self.foggy) = (
            Piece {
                delay: piece.delay.saturating_sub(1),
                ..piece
            },
            !self.unrevealed.at_most(0),
        );
        self.stretch = self.kernel.stretches.of(&piece.token);
        let conceding = self.says_yes(
            scratch,
            CONCEDE,
            games & !self.free_move & self.passed.simd_ne(0),
        );
        members(conceding.to_bitmask())
            .for_each(|slot| self.leave(slot, self.seat_in(slot), Fate::Conceded));
        games &= !conceding;

        let mut rolling = Mask::splat(self.simd, false);
        if !self.rules.move_and_roll {
            rolling = self.says_yes(scratch, ROLL, games & !self.free_move);
        }
        let attacked;
        (self.free_move, attacked) = self.act(scratch, games & !delayed & !rolling);
        let eaten = self.face_monsters(attacked);
        games &= !eaten;
        if self.rules.move_and_roll {
            rolling = self.says_yes(scratch, ROLL, games & !self.free_move);
        }
        let leaving = conceding | eaten | self.roll(rolling);

        let piece = self.piece;
        for seat in &mut self.seats {
            seat.piece.set_where(seat.is_mover, &piece);
        }
        self.playing &= !self.mover.only(leaving);
        self.pass_the_turn()
    }

    /// Returns the games in which the monster that the mover has stepped onto eats it.
    #[inline(always)]
    fn face_monsters(&mut self, games: Mask<S>) -> Mask<S> {
        let Some(chance) = self.rules.monster_kills else {
            return Mask::splat(self.simd, false);
        };
        let mut eaten = 0;
        for slot in members(games.to_bitmask()) {
            if chance.covers(self.games[slot].attacks.draw()) && !self.survives_catch(slot, false) {
                eaten |= 1 << slot;
            }
        }
        mask(self.simd, eaten)
    }

    /// Returns the games in which the mover is eaten or passes.
    #[inline(always)]
    fn roll(&mut self, games: Mask<S>) -> Mask<S> {
        let (track, zero) = (&self.rules.track, Bytes::splat(self.simd, 0));
        let roll = self.of_mover(|seat| &seat.next_roll);
        let caught = games & roll.exceeds(self.stretch.limit(&self.piece.token));
        let stride = (zero + 3)
            .plus_where(roll.exceeds(zero + track.triple as u8), u8::MAX)
            .plus_where(roll.exceeds(zero + track.double as u8), u8::MAX);
        self.piece.token.square += stride.only(games & !caught);
        let passed = games & self.piece.token.square.exceeds(zero + track.squares as u8);
        self.passed = self.passed.plus_where(passed, 1);

        for slot in members(games.to_bitmask()).map(|slot| slot % SLOTS) {
            let seat = self.seat_in(slot);
            let explorer = &mut self.games[slot].explorers[seat];
            explorer.rolls += 1;
            self.seats[seat].next_roll[slot] = explorer.next_roll() as u8;
            self.restate_pass_chance(slot);
        }
        let (mut leaving, passed) = (passed.to_bitmask(), passed.to_bitmask());
        for slot in members(caught.to_bitmask() | passed) {
            if passed >> slot & 1 == 1 {
                self.leave(slot, self.seat_in(slot), Fate::Passed);
            } else if !self.survives_catch(slot, true) {
                leaving |= 1 << slot;
            }
        }
        mask(self.simd, leaving)
    }

    #[inline(always)]
    fn survives_catch(&mut self, slot: usize, has_rolled: bool) -> bool {
        let seat = self.seat_in(slot);
        let explorer = &mut self.games[slot].explorers[seat];
        (explorer.square, explorer.points) = self.piece.token.get(slot);
        let survives = explorer.survives_catch(&self.rules.track, has_rolled);
        if survives {
            self.piece.token.set(slot, explorer.square, explorer.points);
            self.seats[seat].lives[slot % SLOTS] = explorer.lives as u8;
            self.restate_pass_chance(slot);
        } else {
            self.leave(slot, seat, Fate::Eaten);
        }
        survives
    }

    #[inline(always)]
    fn leave(&mut self, slot: usize, seat: usize, fate: Fate) {
        let (round, game) = (self.round.get(slot), &mut self.games[slot]);
        let explorer = &mut game.explorers[seat];
        (explorer.fate, explorer.last_round) = (fate, round);
        if fate == Fate::Passed {
            explorer.place = game.counts.note_pass(round);
        }
    }

    #[inline(always)]
    pub fn rounds_left(&self, slot: usize) -> Option<u32> {
        self.rules.rounds_left(
            self.round.get(slot),
            self.games[slot].counts.first_pass_round,
        )
    }

    /// Ends those of `games` whose last round is over.
    #[inline(always)]
    fn call_time(&mut self, games: Mask<S>) {
        for slot in members(games.to_bitmask()) {
            if self.rounds_left(slot) == Some(0) {
                members(self.playing[slot]).for_each(|seat| self.leave(slot, seat, Fate::Conceded));
                self.playing[slot] = 0;
            }
        }
    }

    /// Returns the games that have a next turn.
    #[inline(always)]
    fn pass_the_turn(&mut self) -> Mask<S> {
        let zero = Bytes::splat(self.simd, 0);
        let later = self.playing & (zero - self.mover - self.mover);
        let ends_round = later.simd_eq(0) & !self.free_move;
        if self.rules.last_rounds.is_some() {
            self.call_time(ends_round & self.passed.simd_ne(0) & self.playing.simd_ne(0));
        }
        let waiting = ends_round.select(self.playing, later);
        self.mover = self
            .free_move
            .select(self.mover, waiting & (zero - waiting));

        let goes_on = self.playing.simd_ne(0);
        goes_on & !ends_round
            | self
                .round
                .start_round(goes_on & ends_round, self.rules.max_rounds)
    }
}
