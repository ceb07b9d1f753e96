//! One round of 64 games: the twin of the reference engine's turn.

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase, SimdInt, SimdMask};

use super::classes::class_of_dice;
use super::decide::Options;
use super::policy::Way;
use super::racers::{NEXT_CARD, at_cell, at_position, beside, row_from};
use super::slots::{AUTO_ADVANCES, LEAPS, SIDESTEPS, Slots};
use super::table::KernelTable;
use crate::games::irps::cards::RANKS;
use crate::games::irps::dice::WORDS_PER_ROUND;
use crate::games::irps::schema::{ADVANCE, ATTEMPT, FORWARD, LEAP, LEFT, RIGHT};
use crate::vector::{Bytes, BytesExt, Mask, SLOTS, members};

/// The card that each game's player rolls for.
struct Attempt<S: Simd> {
    cell: Bytes<S>,
    /// Of a first try.
    class: Bytes<S>,
    /// The most cards that a success can move it; 1 unless it may leap.
    room: Bytes<S>,
    /// The low byte of the quickest play from its own cell, if it takes that.
    quickest: Bytes<S>,
}

impl<S: Simd> KernelTable<'_, S> {
    #[inline(always)]
    pub(super) fn play_round(&mut self, slots: &mut Slots<S>) {
        let (rules, first) = (&self.tables.rules, std::mem::take(&mut slots.next_seat));
        let dice = slots.dice.onward(slots.round.times(WORDS_PER_ROUND));
        let mut pair = dice.words(first as u32 / 2).halves();
        for seat in first..rules.players {
            let luck = pair[seat % 2].bytes();
            if seat % 2 == 1 && seat + 1 < rules.players {
                pair = dice.words(seat as u32 / 2 + 1).halves();
            }
            self.take_turn(slots, seat, luck);
        }
        if rules.finish_round {
            self.draw_winners(slots);
        }
        if slots.must_carry_counts() {
            slots.carry_counts();
        }
        slots.playing = slots.round.start_round(slots.playing, rules.max_rounds);
    }

    #[inline(always)]
    fn take_turn(
        &mut self,
        slots: &mut Slots<S>,
        seat: usize,
        [top_of_roll, coins]: [Bytes<S>; 2],
    ) {
        let (rules, cell) = (&self.tables.rules, slots.racers[seat].cell);
        let (position, ace) = (cell >> 2, Bytes::splat(self.simd, rules.ace as u8));
        let (active, on_ace) = (
            slots.playing & !position.exceeds(ace),
            position.simd_eq(ace),
        );
        let attempt = self.choose_attempt(
            slots,
            seat,
            if rules.ace_sideways {
                active
            } else {
                active & !on_ace
            },
        );
        let multiple = self.roll(slots, seat, &attempt, top_of_roll, active);

        let (fails, is_forward) = (active & multiple.simd_eq(0), attempt.cell.simd_eq(cell));
        let streak = self.lengthen_streak(slots, seat, attempt.cell, fails);
        let is_given = fails & is_forward & !on_ace & streak.simd_eq(rules.auto_advance);
        let (advances, sidesteps) = (active & !fails & is_forward, active & !fails & !is_forward);
        slots.racers[seat].streak = streak.only(!is_given);
        slots.count(SIDESTEPS, sidesteps);
        slots.count(AUTO_ADVANCES, is_given);

        // A player who beats its ace steps off the end of the board.
        let mut to = sidesteps
            .select(attempt.cell, cell)
            .plus_where(advances | is_given, NEXT_CARD);
        if rules.leaps {
            let (leaps, landing) = self.choose_leap(slots, seat, &attempt, multiple, advances);
            to = leaps.select(landing, to);
            slots.count(LEAPS, leaps);
        }
        slots.racers[seat].cell = to;

        let team = slots.racers[seat].team;
        let is_first_on_ace = (to >> 2).simd_eq(ace) & slots.first_on_ace.simd_eq(0);
        slots.first_on_ace = slots.first_on_ace.plus_where(is_first_on_ace, team);
        let finishes = advances & on_ace;
        if rules.duels && rules.sides > 1 {
            self.settle_duels(slots, seat, !(to.simd_eq(cell) | finishes), coins);
        }
        self.finish(slots, team, finishes);
    }

    /// `free` are the games in which it may go sideways.
    #[inline(always)]
    fn choose_attempt(&mut self, slots: &Slots<S>, seat: usize, free: Mask<S>) -> Attempt<S> {
        let (policy, racers, zero) = (
            &self.policies[seat],
            &slots.racers[seat],
            Bytes::splat(self.simd, 0),
        );
        let own = racers.cell;
        let quickest = if policy.takes_the_quickest() {
            at_cell(&racers.quickest[0], own)
        } else {
            zero
        };
        let (cell, class) = match policy.ways[ATTEMPT] {
            Way::Default => (own, at_position(&racers.lane, own)),
            Way::Quickest => (
                beside(own, quickest),
                at_cell(&racers.classes, beside(own, quickest)),
            ),
            Way::Program(_) => {
                let [ahead, right, _, left] = row_from(&racers.classes, own);
                let mut options = Options {
                    cells: [own; 4],
                    classes: [ahead; 4],
                };
                (options.cells[LEFT], options.cells[RIGHT]) =
                    (beside(own, zero + 3), beside(own, zero + 1));
                (options.classes[LEFT], options.classes[RIGHT]) = (left, right);
                let mut option = zero + FORWARD as u8;
                self.decide(slots, seat, ATTEMPT, &options, &free, &mut option);
                (option.pick(options.cells), option.pick(options.classes))
            }
        };
        let position = own >> 2;
        let may_leap = cell.simd_eq(own) & position.simd_ne(self.tables.rules.ace as u8);
        Attempt {
            cell,
            class,
            room: may_leap.select(racers.next_stop() - position, zero + 1),
            quickest,
        }
    }

    /// How many times each of the `active` games' rolls reaches the difficulty, as far as that
    /// matters.
    #[inline(always)]
    fn roll(
        &self,
        slots: &Slots<S>,
        seat: usize,
        attempt: &Attempt<S>,
        top: Bytes<S>,
        active: Mask<S>,
    ) -> Bytes<S> {
        let (rules, odds, opening_dice) = (
            &self.tables.rules,
            &self.policies[seat].odds,
            usize::from(self.tables.rules.opening_dice[seat]),
        );
        let failures = slots.racers[seat].failures(rules, attempt.cell);
        let mut class = odds.retried(attempt.class, failures);
        if opening_dice > 0 {
            let [low, high] = slots.round.halves();
            let is_opening = low.at_most(1) & high.at_most(0);
            class = is_opening.select(class.saturating_add(class_of_dice(opening_dice)), class);
        }
        let (mut multiples, unsettled) = odds.multiples(class, top);
        let matters = (attempt.room + u8::from(rules.forbid_blocked_leap)).exceeds(multiples);
        for slot in members((unsettled & matters & active).to_bitmask()).map(|slot| slot % SLOTS) {
            let (luck, class) = (
                slots.turn_dice(slot, seat),
                usize::from(attempt.class[slot]),
            );
            let extra_dice = usize::from(failures[slot] * rules.retry_dice)
                + opening_dice * usize::from(luck.round == 1);
            let dice = usize::from(rules.base_dice) + class / RANKS + extra_dice;
            let (difficulty, draw) = (usize::from(rules.difficulty[class % RANKS]), luck.roll());
            let reaches = |times: u8| {
                self.tables
                    .odds(seat)
                    .reaching(dice, usize::from(times) * difficulty)
                    .covers(draw)
            };
            // The first is a toss-up, on which a branch would be mispredicted.
            let sure = multiples[slot];
            let further = (sure + 2..16).take_while(|&times| reaches(times)).count() as u8;
            multiples = multiples.with(slot, sure + u8::from(reaches(sure + 1)) + further);
        }
        multiples
    }

    /// Each game's streak after its roll for `cell`.
    #[inline(always)]
    fn lengthen_streak(
        &self,
        slots: &mut Slots<S>,
        seat: usize,
        cell: Bytes<S>,
        fails: Mask<S>,
    ) -> Bytes<S> {
        let racers = &mut slots.racers[seat];
        let before = racers.streak.only(cell.simd_eq(racers.attempted));
        racers.attempted = cell;
        if before.bit(7).any_true() {
            for slot in members(before.simd_ge(u8::MAX - 1).to_bitmask()) {
                racers.long_streak.set(
                    slot,
                    if before[slot] == u8::MAX {
                        racers.long_streak.get(slot) + 1
                    } else {
                        0
                    },
                );
            }
        }
        before.saturating_add(1).only(fails)
    }

    /// Which games leap, and onto which cell.
    #[inline(always)]
    fn choose_leap(
        &mut self,
        slots: &Slots<S>,
        seat: usize,
        attempt: &Attempt<S>,
        multiple: Bytes<S>,
        advances: Mask<S>,
    ) -> (Mask<S>, Bytes<S>) {
        let (rules, racers, zero) = (
            &self.tables.rules,
            &slots.racers[seat],
            Bytes::splat(self.simd, 0),
        );
        let position = racers.cell >> 2;
        let distance = multiple.min(attempt.room).only(advances);
        let mut offered = distance.exceeds(zero + 1);
        if rules.forbid_blocked_leap {
            offered &= distance.simd_eq(multiple) | (position + distance).simd_eq(rules.ace as u8);
        }
        let landing = racers.cell + distance.times(NEXT_CARD);
        let leaps = match self.policies[seat].ways[ADVANCE] {
            Way::Default => offered,
            Way::Quickest => {
                let mut declined =
                    attempt.quickest & distance.look_up([0, 0, 4, 8, 16, 32, 64, 128]);
                if distance.exceeds(zero + 7).any_true() {
                    let far = distance.look_up([0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16]);
                    declined |= at_cell(&racers.quickest[1], racers.cell) & far;
                }
                offered & declined.simd_eq(0)
            }
            Way::Program(_) if !offered.any_true() => offered,
            Way::Program(_) => {
                let mut options = Options {
                    cells: [racers.cell + NEXT_CARD; 4],
                    classes: [zero; 4],
                };
                options.cells[LEAP] = landing;
                let mut option = zero + LEAP as u8;
                self.decide(slots, seat, ADVANCE, &options, &offered, &mut option);
                offered & option.simd_eq(LEAP as u8)
            }
        };
        (leaps, landing)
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
            slots.playing &= !completes;
        }
    }

    /// Ends the games in which a side completed this round, drawing among them if there are
    /// several.
    #[inline(always)]
    fn draw_winners(&self, slots: &mut Slots<S>) {
        let (rules, ended) = (&self.tables.rules, slots.winners.simd_ne(0) & slots.playing);
        for slot in members(ended.to_bitmask()) {
            let sides = slots.winners[slot] & (u8::MAX >> (8 - rules.sides));
            let side = slots.turn_dice(slot, rules.players - 1).draw_winner(sides);
            slots.winners[slot] = side.map_or(0, |side| slots.racers[side].team);
        }
        slots.playing &= !ended;
    }
}
