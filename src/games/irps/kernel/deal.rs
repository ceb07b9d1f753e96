//! Fills a block: with new deals, or with games that the reference engine has begun.

use std::array::from_fn;

use fearless_simd::Simd;
use fearless_simd::prelude::{SimdBase, SimdMask};

use super::decide::Options;
use super::racers::{NEXT_CARD, Racers};
use super::slots::{Placement, Slots};
use super::solve::{Workings, solve};
use super::table::KernelTable;
use crate::games::irps::board::{Board, DECK, LANES, POSITIONS, Spot};
use crate::games::irps::cards::{Card, Character, MAX_PIPS, RANKS};
use crate::games::irps::schema::PATH;
use crate::games::irps::state::{DRAWS_PER_SIZE, IrpsState};
use crate::model::{GameBatch, MAX_PLAYERS};
use crate::random::{Lucks, Purpose};
use crate::vector::{Bytes, BytesExt, Mask, SLOTS, Words, apart, mask, members};

impl<S: Simd> KernelTable<'_, S> {
    /// Deals `size` games from row `first` on, and chooses their paths.
    #[inline(always)]
    pub(super) fn deal(
        &mut self,
        slots: &mut Slots<S>,
        games: &GameBatch,
        first: usize,
        size: usize,
    ) {
        let (simd, rules) = (self.simd, &self.tables.rules);
        self.clear(slots, first, size);
        match &rules.board {
            Some(board) => self.copy_board(slots, board),
            None => self.deal_board(slots, games.random_streams(simd, first, Purpose::Board)),
        }
        self.draw_players(slots, games.random_streams(simd, first, Purpose::Players));
        slots.dice = games.random_streams(simd, first, Purpose::Play);
        if self.policies.iter().any(|policy| policy.reads_random) {
            slots.strategies = games.random_streams(simd, first, Purpose::Strategies);
        }
        self.classify(slots);
        for earlier in 0..rules.players {
            let seat = rules.picker(earlier);
            self.plan(slots, seat, size, false);
            self.choose_path(slots, seat);
        }
        self.note_lanes(slots);
    }

    /// Takes over `size` play-outs of one decision, which share their board, round and seat to
    /// move.
    #[inline(always)]
    pub(super) fn resume(
        &mut self,
        slots: &mut Slots<S>,
        games: &[IrpsState<'_>],
        first: usize,
        size: usize,
    ) {
        let (simd, rules, shared) = (self.simd, &self.tables.rules, &games[0]);
        self.clear(slots, first, size);
        if first == 0 {
            self.copy_board(slots, &shared.board);
            for (racers, racer) in slots.racers.iter_mut().zip(&shared.racers) {
                racers.character = Bytes::splat(simd, racer.character.0);
            }
            self.classify(slots);
            for seat in 0..rules.players {
                match &mut slots.racers[seat].solutions[..] {
                    [] => self.plan(slots, seat, SLOTS, true),
                    solutions => solutions.fill(*shared.turns_left(seat)),
                }
            }
        }
        (slots.round, slots.next_seat) = (Words::splat(simd, shared.round), shared.seat);
        let cell = |spot: Spot| (spot.position * LANES + spot.lane) as u8;
        for (slot, game) in games[first..][..size].iter().enumerate() {
            for (racers, racer) in slots.racers.iter_mut().zip(&game.racers) {
                racers.cell[slot] = cell(racer.spot) + u8::from(racer.finished) * NEXT_CARD;
                racers.attempted[slot] = cell(racer.spot.beside(racer.attempted));
                racers.streak[slot] = racer.streak.min(255) as u8;
                racers
                    .long_streak
                    .set(slot, racer.streak.saturating_sub(255));
            }
            if rules.finish_round {
                slots.winners[slot] = members(game.completed_sides())
                    .map(|side| rules.members_of(side))
                    .sum();
            }
            slots.dice.set(slot, game.dice);
            slots
                .strategies
                .set(slot, game.id.luck(Purpose::Strategies));
        }
        self.note_lanes(slots);
    }

    #[inline(always)]
    fn clear(&self, slots: &mut Slots<S>, first: usize, size: usize) {
        let zero = Bytes::splat(self.simd, 0);
        (slots.rows, slots.playing) = (
            Placement::From(first),
            mask(self.simd, u64::MAX >> (SLOTS - size)),
        );
        (slots.round, slots.totals) = (Words::splat(self.simd, 1), [Words::splat(self.simd, 0); 4]);
        (slots.winners, slots.first_on_ace) = (zero, zero);
        for racers in &mut slots.racers {
            (racers.cell, racers.streak) = (zero, zero);
        }
    }

    #[inline(always)]
    fn copy_board(&self, slots: &mut Slots<S>, board: &Board) {
        for (lane, cards) in slots.board.iter_mut().enumerate() {
            for (cards, row) in cards.iter_mut().zip(&board.0) {
                *cards = Bytes::splat(self.simd, row[lane].0);
            }
        }
    }

    /// The twin of `deal_board` in `state.rs`.
    #[inline(always)]
    fn deal_board(&self, slots: &mut Slots<S>, lucks: Lucks<S>) {
        let (ace, mut cards) = (
            self.tables.rules.ace,
            [Bytes::splat(self.simd, 0); Card::COUNT],
        );
        let (deck, aces) = cards.split_at_mut(DECK);
        lucks.shuffle(0, deck);
        lucks.shuffle(DECK as u32, aces);
        for (lane, cards) in slots.board.iter_mut().enumerate() {
            for position in 0..ace {
                cards[position] = deck[position * LANES + lane];
            }
            cards[ace] = aces[lane] + Card::FIRST_ACE;
        }
    }

    /// The twin of `draw_players` in `state.rs`.
    #[inline(always)]
    fn draw_players(&self, slots: &mut Slots<S>, lucks: Lucks<S>) {
        let (rules, zero) = (&self.tables.rules, Bytes::splat(self.simd, 0));
        let mut drawn = [zero; MAX_PLAYERS];
        for size in 1..=3 {
            let mut bag = [zero; MAX_PLAYERS];
            lucks.shuffle(size * DRAWS_PER_SIZE, &mut bag[..rules.pieces_per_size()]);
            for (character, piece) in drawn[..rules.players].iter_mut().zip(&bag) {
                *character |= (*piece & 3) << (2 * (size - 1));
            }
        }
        for ((racers, fixed), drawn) in slots.racers.iter_mut().zip(&rules.characters).zip(&drawn) {
            racers.character = if let Some(fixed) = fixed {
                Bytes::splat(self.simd, fixed.0)
            } else {
                *drawn
            };
        }
        for (first, pair) in (0..).step_by(2).zip(slots.racers.chunks_mut(2)) {
            let lanes = lucks.below_twice(first, [LANES as u16; 2], Mask::splat(self.simd, true));
            for (racers, lane) in pair.iter_mut().zip(&lanes) {
                racers.start = *lane;
            }
        }
    }

    /// Works out each seat's pips, classes and stops from its character and the board.
    #[inline(always)]
    pub(super) fn classify(&self, slots: &mut Slots<S>) {
        let (rules, zero) = (&self.tables.rules, Bytes::splat(self.simd, 0));
        let lowest_to_pass: [u8; RANKS] = from_fn(|rank| {
            (usize::from(rules.pips_to_pass[rank]).min(MAX_PIPS + 1) * RANKS + rank) as u8
        });
        apart(
            self.simd,
            #[inline(always)]
            || {
                let (mut ranks, mut passing) = (slots.board, slots.board);
                for (rank, passing) in ranks
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(passing.as_flattened_mut())
                {
                    *rank >>= 2;
                    *passing = rank.look_up(lowest_to_pass);
                }
                for racers in &mut slots.racers {
                    racers.count_pips(rules.max_pips);
                    let mut by_suit = racers.pips;
                    for pips in &mut by_suit {
                        *pips = pips.times(RANKS as u8);
                    }
                    for (lane, classes) in racers.classes.iter_mut().enumerate() {
                        for (position, class) in classes.iter_mut().enumerate() {
                            *class =
                                slots.board[lane][position].pick(by_suit) + ranks[lane][position];
                        }
                        for (half, first) in [1, 9].into_iter().enumerate() {
                            let mut stops = zero;
                            for position in (first..rules.ace.min(first + 8).min(POSITIONS)).rev() {
                                stops = (stops + stops).plus_where(
                                    passing[lane][position].exceeds(classes[position]),
                                    1,
                                );
                            }
                            racers.stops[half][lane] = stops;
                        }
                        racers.stops[(rules.ace - 1) / 8][lane] |= 1 << ((rules.ace - 1) % 8);
                    }
                }
            },
        )
    }

    /// Solves the first `size` games for a seat that reads `turns_left`.
    #[inline(always)]
    fn plan(&mut self, slots: &mut Slots<S>, seat: usize, size: usize, are_alike: bool) {
        let (policy, racers) = (&self.policies[seat], &mut slots.racers[seat]);
        if !policy.plans() {
            return;
        }
        if let Some(solver) = self.tables.rounded_solver(seat) {
            let workings = self.workings.get_or_insert_with(Workings::new);
            return solve(
                &self.tables.rules,
                solver,
                policy,
                &slots.board,
                racers,
                workings,
                are_alike,
            );
        }
        for slot in 0..size {
            let board = Board(from_fn(|position| {
                slots
                    .board
                    .each_ref()
                    .map(|lane| Card(lane[position][slot]))
            }));
            racers.solutions[slot] =
                self.tables
                    .turns_left(seat, &board, Character(racers.character[slot]));
        }
    }

    #[inline(always)]
    fn choose_path(&mut self, slots: &mut Slots<S>, seat: usize) {
        let (position, [a, b, c, d]) = (
            self.tables.rules.head_start[seat],
            &slots.racers[seat].classes,
        );
        let first = Bytes::splat(self.simd, position as u8 * NEXT_CARD);
        let classes = [a[position], b[position], c[position], d[position]];
        let options = Options {
            cells: [first, first + 1, first + 2, first + 3],
            classes,
        };
        slots.racers[seat].cell = first;
        let mut start = slots.racers[seat].start;
        self.decide(slots, seat, PATH, &options, &slots.playing, &mut start);
        (slots.racers[seat].start, slots.racers[seat].cell) = (start, first + start);
    }

    #[inline(always)]
    pub(super) fn note_lanes(&self, slots: &mut Slots<S>) {
        for (
            Racers {
                cell,
                lane,
                classes: [a, b, c, d],
                ..
            },
            policy,
        ) in slots.racers.iter_mut().zip(self.policies)
        {
            if policy.keeps_its_lane() {
                for (position, class) in lane.iter_mut().enumerate() {
                    *class = cell.pick([a[position], b[position], c[position], d[position]]);
                }
            }
        }
    }
}
