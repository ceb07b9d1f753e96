//! One round of 64 games: the twin of the reference engine's turn.

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase, SimdInt, SimdMask};

use super::decide::{Block, Options};
use super::slots::{NEXT_CARD, Racers, Slots};
use crate::games::irps::schema::{ADVANCE, ATTEMPT, FORWARD, LEAP, LEFT, RIGHT, STEP};
use crate::model::members;
use crate::vector::{Bytes, BytesExt, Mask, SLOTS, mask, start_round};

/// What happened in one round. A byte is enough: each duel takes back a card that someone has gained.
pub(super) struct Counts<S: Simd> {
    pub duels: Bytes<S>,
    sidesteps: Bytes<S>,
    leaps: Bytes<S>,
    auto_advances: Bytes<S>,
}

/// The card that each game's player rolls for.
struct Attempt<S: Simd> {
    cell: Bytes<S>,
    card: Bytes<S>,
    dice: Bytes<S>,
}

impl<S: Simd> Block<'_, S> {
    #[inline(always)]
    pub(super) fn play_round(&mut self, slots: &mut Slots<S>) {
        let (rules, zero) = (&self.tables.rules, Bytes::splat(self.simd, 0));
        let mut counts = Counts { duels: zero, sidesteps: zero, leaps: zero, auto_advances: zero };
        for seat in std::mem::take(&mut slots.next_seat)..rules.players {
            self.take_turn(slots, seat, &mut counts);
        }
        if rules.finish_round {
            self.draw_winners(slots);
        }
        for (totals, counts) in
            slots.counts.iter_mut().zip([counts.duels, counts.sidesteps, counts.leaps, counts.auto_advances])
        {
            for slot in 0..SLOTS {
                totals[slot] += u32::from(counts[slot]);
            }
        }
        slots.playing = start_round(self.simd, &mut slots.round, slots.playing, rules.max_rounds);
    }

    #[inline(always)]
    fn take_turn(&mut self, slots: &mut Slots<S>, seat: usize, counts: &mut Counts<S>) {
        let (tables, cell) = (self.tables, slots.racers[seat].cell);
        let (rules, position) = (&tables.rules, cell >> 2);
        let active = mask(self.simd, slots.playing) & position.simd_le(rules.ace as u8);
        let on_ace = position.simd_eq(rules.ace as u8);
        let attempt = self.choose_attempt(slots, seat, active, on_ace);
        let (draws, coins) = slots.dice.draw_twice();
        let (draws, coins) = (draws.to_array(), coins.low_bytes());
        let need = (attempt.card >> 2).look_up(rules.difficulty);
        let multiple =
            self.policies[seat].lookups.multiples(tables.odds(seat), attempt.dice, need, draws, active.to_bitmask());

        let (succeeds, is_forward) = (active & multiple.simd_ne(0), attempt.cell.simd_eq(cell));
        let fails = active & !succeeds;
        let streak = self.lengthen_streak(slots, seat, attempt.cell, fails);
        let is_given = fails & is_forward & !on_ace & streak.simd_eq(rules.auto_advance);
        let (advances, sidesteps) = (succeeds & is_forward, succeeds & !is_forward);
        slots.racers[seat].streak = streak.only(!is_given);

        // A player who beats its ace steps off the end of the board.
        let mut to = sidesteps.select(attempt.cell, cell).plus_where(advances | is_given, NEXT_CARD);
        if rules.leaps {
            let (leaps, landing) = self.choose_leap(slots, seat, multiple, advances & !on_ace);
            to = leaps.select(landing, to);
            counts.leaps = counts.leaps.plus_where(leaps, 1);
        }
        counts.sidesteps = counts.sidesteps.plus_where(sidesteps, 1);
        counts.auto_advances = counts.auto_advances.plus_where(is_given, 1);
        slots.racers[seat].cell = to;

        let team = self.policies[seat].team;
        let is_first_on_ace = (to >> 2).simd_eq(rules.ace as u8) & slots.first_on_ace.simd_eq(0);
        slots.first_on_ace = slots.first_on_ace.set_where(is_first_on_ace, team);
        let finishes = advances & on_ace;
        if rules.duels && rules.sides > 1 {
            self.settle_duels(slots, seat, to.simd_ne(cell) & !finishes, coins, counts);
        }
        self.finish(slots, team, finishes);
    }

    #[inline(always)]
    fn choose_attempt(&mut self, slots: &Slots<S>, seat: usize, active: Mask<S>, on_ace: Mask<S>) -> Attempt<S> {
        let (rules, racers) = (&self.tables.rules, &slots.racers[seat]);
        let cards = slots.cards_at(racers.cell >> 2);
        let forward = self.attempt(racers, cards, FORWARD);
        if !(rules.sideways && self.policies[seat].decides(ATTEMPT)) {
            return forward;
        }
        let (left, right) = (self.attempt(racers, cards, LEFT), self.attempt(racers, cards, RIGHT));
        let options = Options {
            cells: [forward.cell, left.cell, right.cell, right.cell],
            cards: [forward.card, left.card, right.card, right.card],
            dice: [forward.dice, left.dice, right.dice, right.dice],
        };
        let asked = if rules.ace_sideways { active } else { active & !on_ace }.to_bitmask();
        let chosen = self.decide(slots, seat, ATTEMPT, &options, [asked, asked, asked, 0, 0]);
        let (goes_left, goes_right) = (mask(self.simd, chosen[LEFT]), mask(self.simd, chosen[RIGHT]));
        Attempt {
            cell: goes_left.select(left.cell, goes_right.select(right.cell, forward.cell)),
            card: goes_left.select(left.card, goes_right.select(right.card, forward.card)),
            dice: goes_left.select(left.dice, goes_right.select(right.dice, forward.dice)),
        }
    }

    #[inline(always)]
    fn attempt(&self, racers: &Racers<S>, cards: [Bytes<S>; 4], option: usize) -> Attempt<S> {
        let rules = &self.tables.rules;
        let lane = (racers.cell + [0, 3, 1][option]) & 3;
        let (cell, card) = ((racers.cell & !3) | lane, lane.pick(cards));
        let retry_dice = if option == FORWARD || rules.sideways_retry { rules.retry_dice } else { 0 };
        let retries = (racers.streak * retry_dice).only(cell.simd_eq(racers.attempted));
        Attempt { cell, card, dice: racers.pips(card) + retries + rules.base_dice }
    }

    /// Each game's streak after its roll for `cell`.
    #[inline(always)]
    fn lengthen_streak(&self, slots: &mut Slots<S>, seat: usize, cell: Bytes<S>, fails: Mask<S>) -> Bytes<S> {
        let racers = &mut slots.racers[seat];
        let before = racers.streak.only(cell.simd_eq(racers.attempted));
        racers.attempted = cell;
        for slot in members(before.simd_ge(u8::MAX - 1).to_bitmask()) {
            let beyond = &mut slots.long_streaks[seat][slot];
            *beyond = if before[slot] == u8::MAX { *beyond + 1 } else { 0 };
        }
        before.saturating_add(1).only(fails)
    }

    /// Which games leap, and onto which cell.
    #[inline(always)]
    fn choose_leap(
        &mut self,
        slots: &Slots<S>,
        seat: usize,
        multiple: Bytes<S>,
        advances: Mask<S>,
    ) -> (Mask<S>, Bytes<S>) {
        let (rules, racers) = (&self.tables.rules, &slots.racers[seat]);
        let (lane, position) = (racers.cell & 3, racers.cell >> 2);
        let (aim, cancel) = ((position + multiple).min(rules.ace as u8), racers.next_stop());
        let reached = aim.min(cancel);
        let mut offered = advances & reached.simd_gt(position + 1);
        if rules.forbid_blocked_leap {
            offered &= reached.simd_eq(aim);
        }
        let landing = (reached << 2) | lane;
        if !self.policies[seat].decides(ADVANCE) {
            return (offered, landing);
        }
        let mut options = Options { cells: [landing; 4], cards: [lane; 4], dice: [lane; 4] };
        options.cells[STEP] = (racers.cell + NEXT_CARD).min(landing);
        if self.policies[seat].reads_cards_ahead {
            for option in [STEP, LEAP] {
                options.cards[option] = lane.pick(slots.cards_at(options.cells[option] >> 2));
                options.dice[option] = racers.pips(options.cards[option]) + rules.base_dice;
            }
        }
        let chosen = self.decide(slots, seat, ADVANCE, &options, [offered.to_bitmask(), offered.to_bitmask(), 0, 0, 0]);
        (offered & !mask(self.simd, chosen[STEP]), landing)
    }

    /// Notes the games in which a player's finish completes its `team`.
    #[inline(always)]
    fn finish(&self, slots: &mut Slots<S>, team: u8, mut completes: Mask<S>) {
        let rules = &self.tables.rules;
        if rules.whole_side_must_finish {
            for member in members(team) {
                completes &= (slots.racers[member].cell >> 2).simd_gt(rules.ace as u8);
            }
        }
        slots.winners |= Bytes::splat(self.simd, team).only(completes);
        if !rules.finish_round {
            slots.playing &= !completes.to_bitmask();
        }
    }

    /// Ends the games in which a side completed this round, drawing among them if there are several.
    #[inline(always)]
    fn draw_winners(&self, slots: &mut Slots<S>) {
        let rules = &self.tables.rules;
        let ended = slots.winners.simd_ne(0).to_bitmask() & slots.playing;
        let draws = slots.dice.draw_in(ended).to_array();
        for slot in members(ended) {
            let sides = slots.winners[slot] & (u8::MAX >> (8 - rules.sides));
            let drawn = crate::random::scaled(draws[slot], sides.count_ones() as usize);
            slots.winners[slot] = members(sides).nth(drawn).map_or(0, |side| self.policies[side].team);
        }
        slots.playing &= !ended;
    }
}
