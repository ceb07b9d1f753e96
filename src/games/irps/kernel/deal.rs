//! Fills a block: with new deals, or with games that the reference engine has begun.

use fearless_simd::Simd;
use fearless_simd::prelude::SimdBase;

use super::decide::{Block, Options};
use super::slots::{NEXT_CARD, Placement, Slots};
use crate::games::irps::board::{Board, DECK, LANES, Spot};
use crate::games::irps::cards::{Card, Character};
use crate::games::irps::exact::Solution;
use crate::games::irps::schema::PATH;
use crate::games::irps::state::IrpsState;
use crate::model::members;
use crate::model::{Games, MAX_PLAYERS};
use crate::random::{Purpose, Streams};
use crate::script::MAX_OPTIONS;
use crate::vector::{Bytes, BytesExt, SLOTS, mask};

impl<S: Simd> Block<'_, S> {
    /// Deals `size` games from row `first` on, and chooses their paths.
    #[inline(always)]
    pub(super) fn deal(&mut self, slots: &mut Slots<S>, games: &Games, first: usize, size: usize) {
        let (simd, rules) = (self.simd, &self.tables.rules);
        let id = |slot: usize| games.id(first + slot);
        self.clear(slots, first, size);
        match &rules.board {
            Some(board) => self.copy_board(slots, board),
            None => {
                let mut streams = Streams::new(simd, Purpose::Board, id);
                streams.shuffle(&mut slots.board.as_flattened_mut()[..DECK]);
                streams.shuffle(&mut slots.board[rules.ace]);
                for ace in &mut slots.board[rules.ace] {
                    *ace += Card::FIRST_ACE;
                }
            }
        }
        self.draw_players(slots, Streams::new(simd, Purpose::Players, id));
        slots.dice = Streams::new(simd, Purpose::Play, id);
        if self.policies.iter().any(|policy| policy.reads_random) {
            (0..SLOTS).for_each(|slot| slots.keyed_rng[slot] = id(slot).keyed_rng());
        }
        self.find_stops(slots);
        self.solve(slots, size);
        for seat in 0..rules.players {
            self.choose_path(slots, seat);
        }
    }

    /// Takes over `size` play-outs of one decision, which share their board, round and seat to move.
    #[inline(always)]
    pub(super) fn resume(&mut self, slots: &mut Slots<S>, games: &[IrpsState<'_>], first: usize, size: usize) {
        let (rules, shared) = (&self.tables.rules, &games[0]);
        self.clear(slots, first, size);
        if first == 0 {
            self.copy_board(slots, &shared.board);
            for (racers, racer) in slots.racers.iter_mut().zip(&shared.racers) {
                racers.character = Bytes::splat(self.simd, racer.character.0);
            }
            self.find_stops(slots);
            if self.policies.iter().any(|policy| policy.reads_turns_left) {
                self.solutions = (0..rules.players).map(|seat| *shared.solution(seat)).collect();
            }
        }
        (slots.round, slots.next_seat) = ([shared.round; SLOTS], shared.seat);
        let cell = |spot: Spot| (spot.position * LANES + spot.lane) as u8;
        for (slot, game) in games[first..][..size].iter().enumerate() {
            for (seat, (racers, racer)) in slots.racers.iter_mut().zip(&game.racers).enumerate().take(rules.players) {
                racers.cell[slot] = cell(racer.spot) + u8::from(racer.finished) * NEXT_CARD;
                racers.attempted[slot] = cell(racer.spot.beside(racer.attempted));
                racers.streak[slot] = racer.streak.min(255) as u8;
                slots.long_streaks[seat][slot] = racer.streak.saturating_sub(255);
            }
            if rules.finish_round {
                slots.winners[slot] = members(game.completed_sides()).map(|side| rules.members_of(side)).sum();
            }
            slots.dice.resume(slot, &game.dice);
            slots.keyed_rng[slot] = game.id.keyed_rng();
        }
    }

    #[inline(always)]
    fn clear(&self, slots: &mut Slots<S>, first: usize, size: usize) {
        let zero = Bytes::splat(self.simd, 0);
        (slots.rows, slots.playing) = (Placement::From(first), u64::MAX >> (SLOTS - size));
        (slots.round, slots.counts) = ([1; SLOTS], [[0; SLOTS]; 4]);
        (slots.winners, slots.first_on_ace) = (zero, zero);
        for racers in &mut slots.racers {
            (racers.cell, racers.streak) = (zero, zero);
        }
    }

    #[inline(always)]
    fn copy_board(&self, slots: &mut Slots<S>, board: &Board) {
        for (cards, card) in slots.board.as_flattened_mut().iter_mut().zip(board.0.as_flattened()) {
            *cards = Bytes::splat(self.simd, card.0);
        }
    }

    /// The twin of `draw_players` in `state.rs`.
    #[inline(always)]
    fn draw_players(&self, slots: &mut Slots<S>, mut streams: Streams<S>) {
        let (rules, zero) = (&self.tables.rules, Bytes::splat(self.simd, 0));
        let mut drawn = [zero; MAX_PLAYERS];
        for size in 0..3 {
            let mut bag = [zero; MAX_PLAYERS];
            streams.shuffle(&mut bag[..rules.pieces_per_size()]);
            for (character, piece) in drawn.iter_mut().zip(bag) {
                *character |= (piece & 3) << (2 * size);
            }
        }
        for ((racers, fixed), drawn) in slots.racers.iter_mut().zip(&rules.characters).zip(drawn) {
            racers.character = if let Some(fixed) = fixed { Bytes::splat(self.simd, fixed.0) } else { drawn };
            racers.start = streams.below(LANES);
        }
    }

    #[inline(always)]
    fn find_stops(&self, slots: &mut Slots<S>) {
        let rules = &self.tables.rules;
        for lane in 0..LANES {
            for racers in &mut slots.racers[..rules.players] {
                let mut stops = [Bytes::splat(self.simd, 0); 2];
                stops[(rules.ace - 1) / 8] |= 1 << ((rules.ace - 1) % 8);
                for position in 1..rules.ace {
                    let card = slots.board[position][lane];
                    let is_stopped = racers.pips(card).simd_lt((card >> 2).look_up(rules.pips_to_pass));
                    if position <= 8 {
                        stops[0] = stops[0].plus_where(is_stopped, 1 << (position - 1));
                    } else {
                        stops[1] = stops[1].plus_where(is_stopped, 1 << (position - 9));
                    }
                }
                (racers.stops[0][lane], racers.stops[1][lane]) = (stops[0], stops[1]);
            }
        }
    }

    /// Solves each game for the seats that read `turns_left`.
    #[inline(always)]
    fn solve(&mut self, slots: &Slots<S>, size: usize) {
        let rules = &self.tables.rules;
        if !self.policies.iter().any(|policy| policy.reads_turns_left) {
            return;
        }
        self.solutions.resize(2 * SLOTS * rules.players, Solution::default());
        let mut descents = Vec::with_capacity(rules.players);
        for slot in 0..size {
            descents.clear();
            for seat in (0..rules.players).filter(|&seat| self.policies[seat].reads_turns_left) {
                descents.push((
                    seat,
                    self.tables.solver(seat).descend(self.simd, Character(slots.racers[seat].character[slot])),
                ));
            }
            let solution_block = &mut self.solutions[usize::from(slots.solution_block[slot]) * rules.players..];
            for position in (0..rules.ace + 1).rev() {
                let cards = slots.board[position].each_ref().map(|cards| Card(cards[slot % SLOTS]));
                for (seat, descent) in &mut descents {
                    descent.solve_row(rules, position, cards, &mut solution_block[*seat]);
                }
            }
        }
    }

    #[inline(always)]
    fn choose_path(&mut self, slots: &mut Slots<S>, seat: usize) {
        let simd = self.simd;
        if self.policies[seat].decides(PATH) {
            let mut options = Options { cells: slots.board[0], cards: slots.board[0], dice: slots.board[0] };
            for lane in 0..LANES {
                options.cells[lane] = Bytes::splat(simd, lane as u8);
                options.dice[lane] = slots.racers[seat].pips(options.cards[lane]) + self.tables.rules.base_dice;
            }
            let chosen = self.decide(slots, seat, PATH, &options, [slots.playing; MAX_OPTIONS]);
            for (lane, games) in (0..LANES as u8).zip(chosen) {
                slots.racers[seat].start = slots.racers[seat].start.set_where(mask(simd, games), lane);
            }
        }
        slots.racers[seat].cell = slots.racers[seat].start;
    }
}
