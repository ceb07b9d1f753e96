//! Games in which everybody rolls every turn and nobody gains a point, 64 side by side.
//!
//! Each seat has its own dice, so the seats run one after the other and are ranked afterwards.

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase, SimdMask};

use crate::games::raptor::row::{FIRST_PASS_ROUND, ROLLS, SITE_POINTS, SPRING_POINTS, SeatColumn, WALKOVER};
use crate::games::raptor::rules::Rules;
use crate::games::raptor::state::Fate;
use crate::model::{Games, MAX_PLAYERS, ROUNDS, UNFINISHED, WINNER};
use crate::random::{Purpose, Streams};
use crate::stats::Rows;
use crate::vector::{Bytes, BytesExt, Mask, SLOTS, ones};

/// One seat's run in each game. A byte holds its turns, since each roll moves the token or ends the run.
#[derive(Clone, Copy)]
struct Runs<S: Simd> {
    fate: Bytes<S>,
    square: Bytes<S>,
    turns: Bytes<S>,
}

#[inline(always)]
pub(super) fn play<S: Simd>(simd: S, rules: &Rules, games: &Games, rows: &mut Rows) {
    let zero = Bytes::splat(simd, 0);
    for first in (0..games.len()).step_by(SLOTS) {
        let id = |slot: usize| games.id(first + slot);
        let mut block = Block { rows, first };
        let mut starts = Streams::new(simd, Purpose::Players, id);
        let mut runs = [Runs { fate: zero, square: zero, turns: zero }; MAX_PLAYERS];
        for (seat, runs) in runs[..rules.players].iter_mut().enumerate() {
            *runs = run(rules, zero, Streams::new(simd, Purpose::Seat(seat), id));
            block.put(SeatColumn::StartX.of(seat), starts.below(rules.start[0]) + 1);
            block.put(SeatColumn::StartY.of(seat), starts.below(rules.start[1]) + 1);
        }
        block.write(&runs[..rules.players]);
    }
}

#[inline(always)]
fn run<S: Simd>(rules: &Rules, zero: Bytes<S>, mut dice: Streams<S>) -> Runs<S> {
    let track = &rules.track;
    let mut runs = Runs { fate: zero + Fate::Playing as u8, square: zero + 1, turns: zero };
    let mut playing = Mask::splat(zero.simd, true);
    for _ in 0..rules.max_rounds {
        let (roll, mut limit) = (dice.below(100) + 1, zero);
        for from in track.tier_starts() {
            limit = limit.set_where(runs.square.simd_ge(from as u8), track.limit(from, 0) as u8);
        }
        let survives = playing & roll.simd_le(limit);
        let stride =
            (zero + 1).plus_where(roll.simd_le(track.double as u8), 1).plus_where(roll.simd_le(track.triple as u8), 1);
        runs.square += stride.only(survives);
        runs.turns = runs.turns.plus_where(playing, 1);
        runs.fate = runs.fate.set_where(playing & !survives, Fate::Eaten as u8);
        playing = survives & runs.square.simd_le(track.squares as u8);
        if !playing.any_true() {
            break;
        }
    }
    runs.fate = runs.fate.set_where(runs.square.simd_gt(track.squares as u8), Fate::Passed as u8);
    runs
}

struct Block<'a> {
    rows: &'a mut Rows,
    first: usize,
}

impl Block<'_> {
    #[inline(always)]
    fn put<S: Simd>(&mut self, column: usize, values: Bytes<S>) {
        self.rows.tail_mut(column, self.first)[..SLOTS].copy_from_slice(&values.words());
    }

    #[inline(always)]
    fn write<S: Simd>(&mut self, runs: &[Runs<S>]) {
        let simd = runs[0].fate.simd;
        let zero = Bytes::splat(simd, 0);
        let (mut rounds, mut winner, mut first_pass, mut walkover, mut unfinished) = (zero, zero, zero, zero, zero);
        let mut rolls = [0; SLOTS];
        for (seat, own) in runs.iter().enumerate() {
            let (mut passed_before, mut eaten_before) = (zero, zero);
            for (rival, other) in runs.iter().enumerate() {
                let left_before =
                    if rival < seat { other.turns.simd_le(own.turns) } else { other.turns.simd_lt(own.turns) };
                passed_before = passed_before.plus_where(left_before & other.fate.simd_eq(Fate::Passed as u8), 1);
                eaten_before = eaten_before.plus_where(left_before & other.fate.simd_eq(Fate::Eaten as u8), 1);
            }
            let place = (passed_before + 1).only(own.fate.simd_eq(Fate::Passed as u8));
            let wins = place.simd_eq(1);
            rounds = rounds.max(own.turns);
            winner = winner.set_where(wins, seat as u8 + 1);
            first_pass = wins.select(own.turns, first_pass);
            walkover |= ones(simd, wins & eaten_before.simd_eq(runs.len() as u8 - 1));
            unfinished |= ones(simd, own.fate.simd_eq(Fate::Playing as u8));
            rolls.iter_mut().zip(own.turns.words()).for_each(|(rolls, turns)| *rolls += turns);
            for (column, values) in [
                (SeatColumn::Fate, own.fate),
                (SeatColumn::Place, place),
                (SeatColumn::Square, own.square),
                (SeatColumn::Points, zero),
                (SeatColumn::Turns, own.turns),
            ] {
                self.put(column.of(seat), values);
            }
        }
        for (column, values) in [
            (ROUNDS, rounds),
            (WINNER, winner),
            (UNFINISHED, unfinished),
            (FIRST_PASS_ROUND, first_pass),
            (WALKOVER, walkover),
            (SPRING_POINTS, zero),
            (SITE_POINTS, zero),
        ] {
            self.put(column, values);
        }
        self.rows.tail_mut(ROLLS, self.first)[..SLOTS].copy_from_slice(&rolls);
    }
}
