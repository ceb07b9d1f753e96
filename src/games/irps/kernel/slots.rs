//! The state of 64 games, by column.

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase, SimdMask};

use crate::games::irps::board::{LANES, POSITIONS};
use crate::games::irps::row::{COMEBACK, COUNTS, SeatColumn};
use crate::games::irps::rules::Rules;
use crate::model::{MAX_PLAYERS, ROUNDS, UNFINISHED, WINNER, members};
use crate::random::{KeyedRng, Streams};
use crate::stats::Rows;
use crate::vector::{Bytes, BytesExt, SLOTS, ones};

/// A *cell* is a position times this, plus a lane. A player who has finished stands one past the ace.
pub(super) const NEXT_CARD: u8 = LANES as u8;

pub(super) struct Slots<S: Simd> {
    pub board: [[Bytes<S>; LANES]; POSITIONS],
    pub racers: [Racers<S>; MAX_PLAYERS],
    pub dice: Streams<S>,
    /// The seats of the sides that have completed, as a bit set.
    pub winners: Bytes<S>,
    /// Likewise, of the side that first stood on an ace.
    pub first_on_ace: Bytes<S>,
    /// Where each game's solutions are kept.
    pub solution_block: Bytes<S>,
    pub round: [u32; SLOTS],
    /// Duels, sidesteps, leaps and free steps.
    pub counts: [[u32; SLOTS]; 4],
    /// By seat: how far a streak has gone beyond the 255 that a byte holds.
    pub long_streaks: [[u32; SLOTS]; MAX_PLAYERS],
    pub keyed_rng: [KeyedRng; SLOTS],
    pub rows: Placement,
    /// A bit set of slots.
    pub playing: u64,
    /// Where the round goes on; only a play-out starts within one.
    pub next_seat: usize,
}

/// Which row each slot's game belongs in.
pub(super) enum Placement {
    From(usize),
    Scattered(Box<[usize; SLOTS]>),
}

/// One seat in all 64 games.
#[derive(Clone, Copy)]
pub(super) struct Racers<S: Simd> {
    pub cell: Bytes<S>,
    pub streak: Bytes<S>,
    /// The cell that the streak belongs to.
    pub attempted: Bytes<S>,
    pub character: Bytes<S>,
    pub start: Bytes<S>,
    /// The positions that end a leap, as bit sets by lane: 1 to 8, and 9 to 12.
    pub stops: [[Bytes<S>; LANES]; 2],
}

impl<S: Simd> Slots<S> {
    #[inline(always)]
    pub fn new(simd: S, first_solution_block: usize) -> Self {
        let zero = Bytes::splat(simd, 0);
        let racers = Racers {
            cell: zero,
            streak: zero,
            attempted: zero,
            character: zero,
            start: zero,
            stops: [[zero; LANES]; 2],
        };
        Self {
            board: [[zero; LANES]; POSITIONS],
            racers: [racers; MAX_PLAYERS],
            dice: Streams::idle(simd),
            winners: zero,
            first_on_ace: zero,
            solution_block: Bytes::from_fn(simd, |slot| (first_solution_block + slot) as u8),
            round: [0; SLOTS],
            counts: [[0; SLOTS]; 4],
            long_streaks: [[0; SLOTS]; MAX_PLAYERS],
            keyed_rng: [KeyedRng::default(); SLOTS],
            rows: Placement::Scattered(Box::new([0; SLOTS])),
            playing: 0,
            next_seat: 0,
        }
    }

    /// Takes over one game of `fresh`, in a free slot.
    #[inline(always)]
    pub fn adopt(&mut self, fresh: &mut Self, from: usize, players: usize) {
        let (to, from) = (self.playing.trailing_ones() as usize % SLOTS, from % SLOTS);
        let copy = |own: &mut [Bytes<S>], other: &[Bytes<S>]| {
            own.iter_mut().zip(other).for_each(|(own, other)| own[to] = other[from])
        };
        copy(self.board.as_flattened_mut(), fresh.board.as_flattened());
        for (seat, (own, other)) in self.racers.iter_mut().zip(&fresh.racers).enumerate().take(players) {
            (own.cell[to], own.streak[to], own.attempted[to]) =
                (other.cell[from], other.streak[from], other.attempted[from]);
            (own.character[to], own.start[to]) = (other.character[from], other.start[from]);
            copy(own.stops.as_flattened_mut(), other.stops.as_flattened());
            self.long_streaks[seat][to] = fresh.long_streaks[seat][from];
        }
        self.counts.iter_mut().zip(&fresh.counts).for_each(|(own, other)| own[to] = other[from]);
        self.dice.copy_slot(to, &fresh.dice, from);
        (self.winners[to], self.first_on_ace[to]) = (fresh.winners[from], fresh.first_on_ace[from]);
        (self.round[to], self.keyed_rng[to]) = (fresh.round[from], fresh.keyed_rng[from]);
        std::mem::swap(&mut self.solution_block[to], &mut fresh.solution_block[from]);
        if let (Placement::Scattered(rows), Placement::From(first)) = (&mut self.rows, &fresh.rows) {
            rows[to] = first + from;
        }
        self.playing |= 1 << to;
    }

    /// The four cards at each game's `position`.
    #[inline(always)]
    pub fn cards_at(&self, position: Bytes<S>) -> [Bytes<S>; LANES] {
        let mut cards = self.board[0];
        for (index, row) in self.board.iter().enumerate().skip(1) {
            let is_here = position.simd_eq(index as u8);
            for lane in 0..LANES {
                cards[lane] = is_here.select(row[lane], cards[lane]);
            }
        }
        cards
    }

    /// The bit set of games that `seat` won.
    #[inline(always)]
    pub fn won(&self, seat: usize) -> u64 {
        self.winners.has(1 << seat).to_bitmask()
    }

    /// Writes the rows of the games that `ended`.
    #[inline(always)]
    pub fn write(&self, rules: &Rules, ended: u64, rows: &mut Rows) {
        let simd = self.winners.simd;
        let mut writer = Writer { rows, first: None, targets: [(0, 0); SLOTS], count: 0 };
        match &self.rows {
            Placement::From(first) => writer.first = Some(*first),
            Placement::Scattered(rows) => {
                for slot in members(ended) {
                    writer.targets[writer.count % SLOTS] = (slot, rows[slot % SLOTS]);
                    writer.count += 1;
                }
            }
        }
        let (mut winner, mut progress) = (Bytes::splat(simd, 0), [self.winners; MAX_PLAYERS]);
        for (seat, racers) in self.racers[..rules.players].iter().enumerate().rev() {
            winner = winner.set_where(self.winners.has(1 << seat), seat as u8 + 1);
            progress[seat] = (racers.cell >> 2).set_where(self.winners.has(1 << seat), u8::MAX);
        }
        let is_won = self.winners.simd_ne(0);
        writer.put(ROUNDS, &self.round);
        writer.put(WINNER, &winner.words());
        writer.put(UNFINISHED, &ones(simd, !is_won).words());
        for (column, counts) in (COUNTS..).zip(&self.counts) {
            writer.put(column, counts);
        }
        writer.put(COMEBACK, &ones(simd, is_won & self.winners.simd_ne(self.first_on_ace)).words());
        for (seat, racers) in self.racers[..rules.players].iter().enumerate() {
            let mut place = Bytes::splat(simd, 1);
            for other in &progress[..rules.players] {
                place = place.plus_where(other.simd_gt(progress[seat]), 1);
            }
            for (column, values) in [
                (SeatColumn::Won, (self.winners >> seat as u32) & 1),
                (SeatColumn::Place, place),
                (SeatColumn::Character, racers.character),
                (SeatColumn::Shape, racers.shape()),
                (SeatColumn::StartLane, racers.start + 1),
                (SeatColumn::Position, (racers.cell >> 2) + 1),
            ] {
                writer.put(column.of(seat), &values.words());
            }
        }
    }
}

/// A fresh block is stored whole; the rows of its stragglers are put right when they end.
struct Writer<'a> {
    rows: &'a mut Rows,
    first: Option<usize>,
    /// Slots and their rows.
    targets: [(usize, usize); SLOTS],
    count: usize,
}

impl Writer<'_> {
    #[inline(always)]
    fn put(&mut self, column: usize, values: &[u32; SLOTS]) {
        let cells = self.rows.tail_mut(column, self.first.unwrap_or(0));
        match self.first {
            Some(_) => cells[..SLOTS].copy_from_slice(values),
            None => self.targets[..self.count].iter().for_each(|&(slot, row)| cells[row] = values[slot % SLOTS]),
        }
    }
}

impl<S: Simd> Racers<S> {
    /// The colours of the 1-, 2- and 3-pip piece.
    #[inline(always)]
    fn colours(&self) -> [Bytes<S>; 3] {
        [self.character & 3, (self.character >> 2) & 3, self.character >> 4]
    }

    /// Its pips in the suit of `card`.
    #[inline(always)]
    pub fn pips(&self, card: Bytes<S>) -> Bytes<S> {
        let ([one, two, three], suit) = (self.colours(), card & 3);
        ones(card.simd, suit.simd_eq(one)).plus_where(suit.simd_eq(two), 2).plus_where(suit.simd_eq(three), 3)
    }

    #[inline(always)]
    fn shape(&self) -> Bytes<S> {
        let [one, two, three] = self.colours();
        let shape = Bytes::splat(one.simd, 4).set_where(two.simd_eq(one), 3).set_where(three.simd_eq(one), 2);
        shape.set_where(three.simd_eq(two), 1).set_where(three.simd_eq(two) & three.simd_eq(one), 0)
    }

    /// The first position beyond its own that ends a leap: a face card that it cannot pass, or the ace.
    #[inline(always)]
    pub fn next_stop(&self) -> Bytes<S> {
        const NONE: u8 = 100;
        const LOWEST_BIT: [u8; 16] = [NONE, 0, 1, 0, 2, 0, 1, 0, 3, 0, 1, 0, 2, 0, 1, 0];
        const NEAR_AHEAD: [u8; 8] = [0xff, 0xfe, 0xfc, 0xf8, 0xf0, 0xe0, 0xc0, 0x80];
        const FAR_AHEAD: [u8; 12] = [15, 15, 15, 15, 15, 15, 15, 15, 15, 14, 12, 8];
        let (lane, position) = (self.cell & 3, self.cell >> 2);
        let near = lane.pick(self.stops[0]) & position.look_up(NEAR_AHEAD);
        let far = lane.pick(self.stops[1]) & position.look_up(FAR_AHEAD);
        ((near & 15).look_up(LOWEST_BIT) + 1).min((near >> 4).look_up(LOWEST_BIT) + 5).min(far.look_up(LOWEST_BIT) + 9)
    }
}
