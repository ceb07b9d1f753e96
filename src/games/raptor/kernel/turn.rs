//! One round of 64 games: the twin of the reference engine's turn. Each `u64` is a bit set of games.

use fearless_simd::Simd;
use fearless_simd::prelude::{SimdBase, SimdInt, SimdMask};

use super::Kernel;
use super::slots::Slots;
use super::targets::Places;
use crate::games::raptor::map::MAX_SIDE;
use crate::games::raptor::play::{FREE_MOVE, Fate};
use crate::games::raptor::schema::{ACTION, COLLECT, CONCEDE, EXPLORE, ROLL, TAKE, VISIT, WANDER};
use crate::games::{MAX_PLAYERS, members};
use crate::script::Scratch;
use crate::vector::{Bytes, BytesExt, SLOTS, mask};

/// The seat to move, and what it decides with.
pub(super) struct Turn<'a> {
    pub kernel: &'a Kernel,
    pub scratch: &'a mut Scratch,
    pub seat: usize,
}

impl<S: Simd> Slots<'_, S> {
    /// Returns the games that go on.
    #[inline(always)]
    pub fn play_round(&mut self, kernel: &Kernel, scratch: &mut Scratch) -> u64 {
        for seat in 0..self.rules.players {
            let games = self.seats[seat].playing & !self.seats[seat].has_moved;
            if games != 0 {
                self.take_turn(&mut Turn { kernel, scratch, seat }, games);
            }
        }
        let mut has_time = Bytes::splat(self.simd, 0);
        for slot in 0..SLOTS {
            has_time[slot] = (self.round[slot] < self.rules.max_rounds).into();
        }
        self.seats.iter().fold(0, |games, seat| games | seat.playing) & has_time.simd_ne(0).to_bitmask()
    }

    #[inline(always)]
    fn take_turn(&mut self, turn: &mut Turn<'_>, mut games: u64) {
        for slot in members(self.says_yes(turn, CONCEDE, games & self.someone_passed)) {
            let explorer = &mut self.games[slot].explorers[turn.seat];
            (explorer.fate, explorer.last_round) = (Fate::Conceded, self.round[slot]);
            games &= !(1 << slot);
            self.seats[turn.seat].playing &= !(1 << slot);
        }
        let mut rolling = if self.rules.move_and_roll { 0 } else { self.says_yes(turn, ROLL, games) };
        let delay = &mut self.seats[turn.seat].delay;
        let delayed = games & delay.simd_ne(0).to_bitmask();
        *delay = delay.plus_where(mask(self.simd, delayed), u8::MAX);

        let (mut acting, mut step) = (games & !delayed & !rolling, ACTION);
        while acting != 0 {
            (acting, step) = (self.act(turn, acting, step), FREE_MOVE);
        }
        if self.rules.move_and_roll {
            rolling = self.says_yes(turn, ROLL, games);
        }
        self.roll(turn.seat, rolling);
    }

    /// Takes one action, and returns the games in which a free one follows.
    #[inline(always)]
    fn act(&mut self, turn: &mut Turn<'_>, games: u64, step: usize) -> u64 {
        let (simd, geometry, seat) = (self.simd, self.rules.geometry, turn.seat);
        let chosen = self.choose_action(turn, games, step);
        let busy = chosen[COLLECT] | chosen[VISIT] | chosen[EXPLORE] | chosen[WANDER];
        if busy == 0 {
            return 0;
        }
        let (from, draws) = (self.seats[seat].at, self.moves.draw_in(busy));
        let mut goal = from;
        self.find_squares(turn, chosen[EXPLORE], chosen[WANDER], &draws.to_array(), &mut goal);
        for (targets, games) in [(&mut self.resources, chosen[COLLECT]), (&mut self.sites, chosen[VISIT])] {
            if games != 0 {
                goal.set_where(mask(simd, games), targets.nearest(geometry, seat, from, games, draws));
            }
        }
        let talking = chosen[VISIT] & goal.meet(from);
        // Collecting on the spot counts as a step too, which reveals nothing new and meets no monster.
        self.step(turn, from.step(geometry, goal), busy & !talking);
        if talking == 0 { 0 } else { self.interact(seat, talking, step != FREE_MOVE) }
    }

    /// Sets the goals of those who explore or wander.
    #[inline(always)]
    fn find_squares(
        &mut self,
        turn: &Turn<'_>,
        exploring: u64,
        wandering: u64,
        draws: &[u32; SLOTS],
        goal: &mut Places<S>,
    ) {
        let (rules, neighbours, own) = (self.rules, &turn.kernel.neighbours, &mut self.seats[turn.seat]);
        let mut far = exploring & own.clear.max(rules.sight + 1).simd_gt(1).to_bitmask();
        for slot in members(exploring & !far) {
            let from = own.at.get(slot);
            let steps = neighbours.among(self.games[slot].fog.rows_around(from), from);
            far |= u64::from(steps.is_empty()) << slot;
            goal.set(slot, steps.pick(from, draws[slot % SLOTS]));
        }
        for slot in members(far) {
            let least = own.clear[slot % SLOTS].max(rules.sight + 1).max(2);
            let (distance, square) =
                self.games[slot].fog.nearest(rules.geometry, own.at.get(slot), least, draws[slot % SLOTS]);
            own.clear[slot % SLOTS] = distance;
            goal.set(slot, square);
        }
        for slot in members(wandering) {
            let (from, [width, height]) = (own.at.get(slot), self.games[slot].size);
            let row = |y: u8| if usize::from(y) < height { u64::MAX >> (MAX_SIDE - width) } else { 0 };
            goal.set(
                slot,
                neighbours
                    .among([from.y.wrapping_sub(1), from.y, from.y + 1].map(row), from)
                    .pick(from, draws[slot % SLOTS]),
            );
        }
    }

    #[inline(always)]
    fn step(&mut self, turn: &mut Turn<'_>, to: Places<S>, games: u64) {
        let (simd, rules, seat) = (self.simd, self.rules, turn.seat);
        let own = &mut self.seats[seat];
        own.at = to;
        own.clear = own.clear.saturating_sub(1);
        for slot in members(games & self.foggy) {
            let fog = &mut self.games[slot].fog;
            fog.reveal_around(rules.geometry, own.at.get(slot), rules.sight);
            if fog.count == 0 {
                self.foggy &= !(1 << slot);
            }
        }
        if rules.sight > 0 {
            self.resources.discover(rules.geometry, to, rules.sight, games);
        }
        let mut caught = 0;
        for monsters in &self.monsters {
            caught |= monsters.meet(to);
        }
        own.delay = own.delay.set_where(mask(simd, caught & games), rules.monster_delay as u8);

        let offered = self.resources.reach(seat, to, games);
        let taken = self.says_yes(turn, TAKE, offered);
        let from_springs = taken & !self.resources.use_up(seat, taken);
        for slot in members(taken) {
            let game = &mut self.games[slot];
            game.explorers[seat % MAX_PLAYERS].points += 1;
            game.counts.spring_points += (from_springs >> slot & 1) as u32;
            self.seats[seat].restate(rules, slot, &game.explorers[seat % MAX_PLAYERS]);
        }
    }

    /// Returns the games in which the GM allows another action.
    #[inline(always)]
    fn interact(&mut self, seat: usize, games: u64, may_move_again: bool) -> u64 {
        let (rules, mut finished, mut moves_again) = (self.rules, 0, 0);
        for slot in members(games) {
            let game = &mut self.games[slot];
            let talk = rules.talk(&mut game.talks, may_move_again);
            game.explorers[seat % MAX_PLAYERS].points += u32::from(talk.rewarded);
            game.counts.site_points += u32::from(talk.rewarded);
            self.seats[seat].restate(rules, slot, &game.explorers[seat % MAX_PLAYERS]);
            finished |= u64::from(talk.finished) << slot;
            moves_again |= u64::from(talk.free_move) << slot;
        }
        self.sites.reach(seat, self.seats[seat].at, finished);
        self.sites.use_up(seat, finished);
        moves_again
    }

    #[inline(always)]
    fn roll(&mut self, seat: usize, games: u64) {
        let (track, own) = (&self.rules.track, &mut self.seats[seat]);
        let (mut eaten, mut passed) = (0, 0);
        for slot in members(games) {
            let game = &mut self.games[slot];
            let explorer = &mut game.explorers[seat % MAX_PLAYERS];
            let roll = explorer.dice.below(100) as u32 + 1;
            let survives = roll <= track.limit(explorer.square, explorer.points);
            explorer.square += u32::from(survives) * track.stride(roll);
            game.counts.rolls += 1;
            own.restate(self.rules, slot, explorer);
            eaten |= u64::from(!survives) << slot;
            passed |= u64::from(explorer.square > track.squares) << slot;
        }
        for slot in members(eaten | passed) {
            let (game, has_passed) = (&mut self.games[slot], passed >> slot & 1 == 1);
            let explorer = &mut game.explorers[seat % MAX_PLAYERS];
            game.counts.passed += u32::from(has_passed);
            (explorer.fate, explorer.place) =
                if has_passed { (Fate::Passed, game.counts.passed) } else { (Fate::Eaten, 0) };
            explorer.last_round = self.round[slot % SLOTS];
        }
        own.playing &= !(eaten | passed);
        self.someone_passed |= passed;
    }
}
