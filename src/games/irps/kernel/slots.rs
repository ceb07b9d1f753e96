//! The state of 64 games, by column.

use std::sync::Arc;

use fearless_simd::Simd;
use fearless_simd::prelude::{SimdBase, SimdMask};

use super::policy::SeatPolicy;
use super::racers::{ByCell, Racers, copy_slot};
use crate::games::irps::board::{LANES, POSITIONS};
use crate::games::irps::dice::TurnDice;
use crate::games::irps::rules::Rules;
use crate::random::Lucks;
use crate::vector::{Bytes, BytesExt, Mask, SLOTS, Words, mask, members};

// What is counted, in the order of a row's columns.
pub(super) const DUELS: usize = 0;
pub(super) const SIDESTEPS: usize = 1;
pub(super) const LEAPS: usize = 2;
pub(super) const AUTO_ADVANCES: usize = 3;

pub(super) struct Slots<S: Simd> {
    pub board: ByCell<S>,
    pub racers: Vec<Racers<S>>,
    pub dice: Lucks<S>,
    /// Filled in only if a strategy reads `random`.
    pub strategies: Lucks<S>,
    /// The seats of the sides that have completed, as a bit set.
    pub winners: Bytes<S>,
    /// Likewise, of the side that first stood on an ace.
    pub first_on_ace: Bytes<S>,
    pub round: Words<S>,
    /// What has happened since `totals` last took it over.
    pub counts: [Bytes<S>; 4],
    pub totals: [Words<S>; 4],
    pub rows: Placement,
    pub playing: Mask<S>,
    /// Where the round goes on; only a play-out starts within one.
    pub next_seat: usize,
}

/// Which row each slot's game belongs in.
pub(super) enum Placement {
    From(usize),
    Scattered(Box<[usize; SLOTS]>),
}

impl<S: Simd> Slots<S> {
    #[inline(always)]
    pub fn new(simd: S, rules: &Rules, policies: &[Arc<SeatPolicy>]) -> Self {
        let (zero, no_luck) = (Bytes::splat(simd, 0), Lucks::blank(simd));
        let mut racers = Vec::with_capacity(policies.len());
        for (seat, policy) in policies.iter().enumerate() {
            racers.push(Racers::new(
                simd,
                policy,
                rules.members_of(rules.side(seat)),
            ));
        }
        Self {
            board: [[zero; POSITIONS]; LANES],
            racers,
            dice: no_luck,
            strategies: no_luck,
            winners: zero,
            first_on_ace: zero,
            round: Words::splat(simd, 0),
            counts: [zero; 4],
            totals: [Words::splat(simd, 0); 4],
            rows: Placement::Scattered(Box::new([0; SLOTS])),
            playing: Mask::splat(simd, false),
            next_seat: 0,
        }
    }

    /// Takes over as many games of `fresh` as there are free slots. Both must have carried their
    /// counts.
    #[inline(always)]
    pub fn adopt(&mut self, fresh: &mut Self, policies: &[Arc<SeatPolicy>]) {
        let (mut taken, mut filled) = (0, 0);
        for (from, to) in
            members(fresh.playing.to_bitmask()).zip(members(!self.playing.to_bitmask()))
        {
            self.copy_game(fresh, [from % SLOTS, to % SLOTS], policies);
            (taken, filled) = (taken | 1 << from, filled | 1 << to);
        }
        fresh.playing &= !mask(self.winners.simd, taken);
        self.playing |= mask(self.winners.simd, filled);
    }

    #[inline(always)]
    fn copy_game(&mut self, fresh: &Self, [from, to]: [usize; 2], policies: &[Arc<SeatPolicy>]) {
        copy_slot(
            self.board.as_flattened_mut(),
            fresh.board.as_flattened(),
            [from, to],
        );
        for ((own, other), policy) in self.racers.iter_mut().zip(&fresh.racers).zip(policies) {
            own.adopt(other, [from, to], policy);
        }
        self.totals
            .iter_mut()
            .zip(&fresh.totals)
            .for_each(|(own, other)| own.set(to, other.get(from)));
        self.round.set(to, fresh.round.get(from));
        self.dice.set(to, fresh.dice.get(from));
        self.strategies.set(to, fresh.strategies.get(from));
        (self.winners[to], self.first_on_ace[to]) = (fresh.winners[from], fresh.first_on_ace[from]);
        if let (Placement::Scattered(rows), Placement::From(first)) = (&mut self.rows, &fresh.rows)
        {
            rows[to] = first + from;
        }
    }

    #[inline(always)]
    pub fn count(&mut self, what: usize, games: Mask<S>) {
        self.counts[what] = self.counts[what].plus_where(games, 1);
    }

    /// Whether another round might overflow a count. Each duel takes back a card that someone has
    /// gained, before the round or in it, so eight players fight 192 at most.
    #[inline(always)]
    pub fn must_carry_counts(&self) -> bool {
        let [a, b, c, d] = self.counts;
        (a | b | c | d).has(0xc0).any_true()
    }

    #[inline(always)]
    pub fn carry_counts(&mut self) {
        for (totals, counts) in self.totals.iter_mut().zip(&mut self.counts) {
            (*totals, *counts) = (
                totals.plus(Words::of(*counts)),
                Bytes::splat(counts.simd, 0),
            );
        }
    }

    /// One game's luck in this round's turn of `seat`.
    #[inline(always)]
    pub fn turn_dice(&self, slot: usize, seat: usize) -> TurnDice {
        TurnDice {
            luck: self.dice.get(slot),
            round: self.round.get(slot),
            seat,
        }
    }

    #[inline(always)]
    pub fn won(&self, seat: usize) -> Mask<S> {
        self.winners.has(1 << seat)
    }
}
