//! Games in which everybody rolls every turn and nobody gains or pays a point, 64 side by side.
//!
//! Each seat has its own dice, so the seats run one after the other and are ranked afterwards.

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase, SimdInt, SimdMask};

use crate::games::raptor::explorer::Fate;
use crate::games::raptor::row::{
    FIRST_PASS_ROUND, ROLLS, SITE_POINTS, SPRING_POINTS, SeatColumn, WALKOVER,
};
use crate::games::raptor::rules::Rules;
use crate::model::{GameBatch, MAX_PLAYERS, ROUNDS, UNFINISHED, WINNER};
use crate::random::{Lucks, Purpose};
use crate::stats::Rows;
use crate::vector::{ByteTable, Bytes, BytesExt, Mask, SLOTS, Words, ones};

/// One seat's run in each game.
#[derive(Clone, Copy)]
struct Runs<S: Simd> {
    fate: Bytes<S>,
    square: Bytes<S>,
    turns: Bytes<S>,
}

impl<S: Simd> Runs<S> {
    /// 255 if it did not pass. The top bit is flipped, so that a signed comparison orders all
    /// values.
    #[inline(always)]
    fn round_of_pass(&self) -> Bytes<S> {
        self.turns
            .set_where(self.fate.simd_ne(Fate::Passed as u8), u8::MAX)
            ^ 0x80
    }
}

/// No run has more: each roll moves the token or costs a life.
#[inline(always)]
fn most_turns(
    Rules {
        track, max_rounds, ..
    }: &Rules,
) -> u32 {
    if track.knock_back == 0 {
        track.squares + track.lives - 1
    } else {
        track.squares * track.lives
    }
    .min(*max_rounds)
}

/// Whether nobody can pay for an escape, and a byte holds any run's turns.
pub(super) fn can_play(rules: &Rules) -> bool {
    most_turns(rules) < u8::MAX.into()
        && rules
            .start_points
            .iter()
            .all(|&points| !(1..=points).contains(&rules.track.escape_cost))
}

/// By seat and square: the highest roll that succeeds.
pub(super) fn limits(
    Rules {
        track,
        start_points,
        ..
    }: &Rules,
) -> Vec<ByteTable> {
    let limits = |&points: &u32| {
        ByteTable::new((0..=track.squares).map(|square| track.limit(square, points) as u8))
    };
    start_points.iter().map(limits).collect()
}

#[inline(always)]
pub(super) fn play<S: Simd>(
    simd: S,
    rules: &Rules,
    limits: &[ByteTable],
    games: &GameBatch,
    rows: &mut Rows,
) {
    let (zero, all, track) = (Bytes::splat(simd, 0), Mask::splat(simd, true), &rules.track);
    let is_wanted = |seat| {
        [SeatColumn::StartX, SeatColumn::StartY]
            .iter()
            .any(|start| rows.is_wanted(start.of(seat)))
    };
    let wants_starts = (0..rules.players).any(is_wanted);
    let mut runs = [Runs {
        fate: zero,
        square: zero,
        turns: zero,
    }; MAX_PLAYERS];
    for first in (0..games.len()).step_by(SLOTS) {
        let (mut block, dice) = (
            Block { rows, first },
            games.random_streams(simd, first, Purpose::Seats),
        );
        let (runs, mut final_round) = (&mut runs[..rules.players], zero + u8::MAX);
        for (seat, (runs, limits)) in (0..).zip(runs.iter_mut().zip(limits)) {
            *runs = match track.lives {
                1 => run::<S, false>(simd, rules, limits, dice.fork(seat), final_round),
                _ => run::<S, true>(simd, rules, limits, dice.fork(seat), final_round),
            };
        }
        // The first pass is known only now. With the same dice, each run is played again as far as
        // it leaves time for.
        if let Some(last_rounds) = rules.last_rounds {
            for Runs { fate, turns, .. } in &*runs {
                let own = turns.saturating_add(last_rounds.min(255) as u8);
                final_round =
                    final_round.min(own.set_where(fate.simd_ne(Fate::Passed as u8), u8::MAX));
            }
            for (seat, (runs, limits)) in (0..).zip(runs.iter_mut().zip(limits)) {
                *runs = run::<S, true>(simd, rules, limits, dice.fork(seat), final_round);
            }
        }
        block.write(runs, &rules.start_points);
        if wants_starts {
            let starts = games.random_streams(simd, first, Purpose::Players);
            for seat in 0..rules.players {
                let [x, y] =
                    starts.below_twice(2 * seat as u32, rules.start.map(|side| side as u16), all);
                block.put(SeatColumn::StartX.of(seat), x + 1);
                block.put(SeatColumn::StartY.of(seat), y + 1);
            }
        }
    }
}

/// `limits` has the highest roll that succeeds on each square. Lives and each game's `final_round`
/// count only `WITH_HOUSE_RULES`.
#[inline(always)]
fn run<S: Simd, const WITH_HOUSE_RULES: bool>(
    simd: S,
    rules: &Rules,
    limits: &ByteTable,
    dice: Lucks<S>,
    final_round: Bytes<S>,
) -> Runs<S> {
    let (track, zero) = (&rules.track, Bytes::splat(simd, 0));
    let (double, triple, last) = (
        zero + track.double as u8,
        zero + track.triple as u8,
        zero + track.squares as u8,
    );
    let (mut square, mut turns, mut playing) = (zero + 1, zero, Mask::splat(simd, true));
    let (mut lives, mut rounds, most) = (zero + track.lives as u8, 0, most_turns(rules));
    while rounds < most && playing.any_true() {
        // These rolls are from 0 to 99.
        for roll in dice.below_twice(rounds, [100; 2], playing) {
            if rounds < most {
                let succeeds = playing & limits.look_up(square).exceeds(roll);
                let stride = (zero + 1)
                    .plus_where(double.exceeds(roll), 1)
                    .plus_where(triple.exceeds(roll), 1);
                // A true mask is -1, so this counts a turn in one instruction.
                (square, turns) = (
                    square + stride.only(succeeds),
                    turns - playing.to_vector().cast_unsigned(),
                );
                let mut goes_on = succeeds;
                if WITH_HOUSE_RULES {
                    lives = lives.plus_where(playing & !succeeds, u8::MAX);
                    let lives_on = playing & lives.exceeds(zero);
                    square -= (square - 1)
                        .min(track.knock_back as u8)
                        .only(lives_on & !succeeds);
                    goes_on = lives_on & turns.simd_ne(final_round);
                }
                (playing, rounds) = (goes_on & !square.exceeds(last), rounds + 1);
            }
        }
    }
    let mut fate = (zero + Fate::Eaten as u8).set_where(playing, Fate::Playing as u8);
    if WITH_HOUSE_RULES {
        fate = fate.set_where(!playing & lives.exceeds(zero), Fate::Conceded as u8);
    }
    Runs {
        fate: fate.set_where(square.exceeds(last), Fate::Passed as u8),
        square,
        turns,
    }
}

struct Block<'a> {
    rows: &'a mut Rows,
    first: usize,
}

impl Block<'_> {
    #[inline(always)]
    fn put<S: Simd>(&mut self, column: usize, values: Bytes<S>) {
        self.rows.set_bytes(column, self.first, values);
    }

    #[inline(always)]
    fn write<S: Simd>(&mut self, runs: &[Runs<S>], points: &[u32]) {
        let simd = runs[0].fate.simd;
        let zero = Bytes::splat(simd, 0);
        let (mut rounds, mut winner, mut first_pass, mut unfinished) = (zero, zero, zero, zero);
        let (mut rolls, mut places) = (Words::splat(simd, 0), [zero + 1; MAX_PLAYERS]);
        for (seat, own) in runs.iter().enumerate() {
            let (mut place, ours) = (places[seat], own.round_of_pass());
            for later in seat + 1..runs.len() {
                let is_beaten = ours.exceeds(runs[later].round_of_pass());
                (place, places[later]) = (
                    place.plus_where(is_beaten, 1),
                    places[later].plus_where(!is_beaten, 1),
                );
            }
            let place = place.only(own.fate.simd_eq(Fate::Passed as u8));
            let wins = place.simd_eq(1);
            rounds = rounds.max(own.turns);
            winner = winner.set_where(wins, seat as u8 + 1);
            first_pass = wins.select(own.turns, first_pass);
            unfinished |= ones(simd, own.fate.simd_eq(Fate::Playing as u8));
            rolls = rolls.plus(Words::of(own.turns));
            self.put(SeatColumn::Fate.of(seat), own.fate);
            self.put(SeatColumn::Place.of(seat), place);
            self.put(SeatColumn::Square.of(seat), own.square);
            self.put(SeatColumn::Turns.of(seat), own.turns);
            match u8::try_from(points[seat]) {
                Ok(points) => self.put(SeatColumn::Points.of(seat), zero + points),
                Err(_) => self.rows.set_words(
                    SeatColumn::Points.of(seat),
                    self.first,
                    &Words::splat(simd, points[seat]),
                ),
            }
        }
        // Those who sit before the winner may have been eaten in the round of its pass.
        let (mut walkover, mut too_late) = (winner.simd_ne(0), first_pass + 1);
        for (seat, own) in (1..).zip(runs) {
            let wins = winner.simd_eq(seat);
            walkover &= wins | own.fate.simd_eq(Fate::Eaten as u8) & own.turns.simd_lt(too_late);
            too_late = too_late.plus_where(wins, u8::MAX);
        }
        self.put(ROUNDS, rounds);
        self.put(WINNER, winner);
        self.put(UNFINISHED, unfinished);
        self.put(FIRST_PASS_ROUND, first_pass);
        self.put(WALKOVER, ones(simd, walkover));
        self.put(SPRING_POINTS, zero);
        self.put(SITE_POINTS, zero);
        self.rows.set_words(ROLLS, self.first, &rolls);
    }
}
