//! The movers' actions on the map. Each `u64` is a bit set of games.

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase, SimdInt, SimdMask};

use super::neighbours::Block;
use super::places::Places;
use super::slots::Slots;
use crate::games::raptor::map::MAX_SIDE;
use crate::games::raptor::schema::{ACTION, COLLECT, EXPLORE, TAKE, VISIT, WANDER};
use crate::model::members;
use crate::random::Draws;
use crate::script::{MAX_OPTIONS, Scratch};
use crate::vector::{Bytes, BytesExt, Mask, SLOTS, mask};

impl<S: Simd> Slots<'_, S> {
    /// Takes one action, and returns the games in which a free one follows.
    #[inline(always)]
    pub fn act(&mut self, scratch: &mut Scratch, games: u64) -> u64 {
        if games == 0 || !self.kernel.policies.have_rules_for(ACTION) {
            return 0;
        }
        let (geometry, from) = (self.rules.geometry, self.piece.at);
        let collect = self.resources.survey(geometry, self.mover, from);
        let visit = self.sites.survey(geometry, self.mover, from);
        let chosen = self.choose(scratch, ACTION, games, [collect, visit, self.foggy, u64::MAX, u64::MAX]);
        let busy = chosen[COLLECT] | chosen[VISIT] | chosen[EXPLORE] | chosen[WANDER];
        if busy == 0 {
            return 0;
        }
        let draws = self.moves.draw_in(busy);
        let goal = self.find_goals(chosen, draws);
        let talking = chosen[VISIT] & goal.meet(from).to_bitmask();
        self.piece.at.set_where(mask(self.simd, busy), from.step(geometry, goal));
        // Collecting on the spot counts as a step too, which reveals nothing new and meets no monster.
        self.arrive(scratch, busy & !talking);
        if talking == 0 { 0 } else { self.interact(talking) }
    }

    /// The square that each game's draw picks among the nearest targets of its action.
    #[inline(always)]
    fn find_goals(&mut self, chosen: [u64; MAX_OPTIONS], draws: Draws<S>) -> Places<S> {
        let (simd, from) = (self.simd, self.piece.at);
        let may_be_near = self.piece.clear.max(self.rules.sight + 1).simd_le(1).to_bitmask();
        let beside = self.squares_beside(chosen[EXPLORE] & may_be_near, chosen[WANDER]);
        let (collects, visits) = (mask(simd, chosen[COLLECT]), mask(simd, chosen[VISIT]));
        let ties =
            collects.select(self.resources.count_ties(), visits.select(self.sites.count_ties(), beside.bit_counts()));

        let far = chosen[EXPLORE] & beside.simd_eq(0).to_bitmask();
        let far_goals = self.far_squares(far, &draws.to_array());
        let picks = draws.scaled(ties);
        let mut goal = self.kernel.neighbours.pick(from, beside, picks);
        goal.set_where(collects, self.resources.pick(picks));
        goal.set_where(visits, self.sites.pick(picks));
        goal.set_where(mask(simd, far), far_goals);
        goal
    }

    /// The neighbours that are unrevealed, or for those who wander on the map.
    #[inline(always)]
    fn squares_beside(&self, exploring: u64, wandering: u64) -> Bytes<S> {
        let mut block = Block::empty(self.simd);
        for slot in members(exploring) {
            let from = self.piece.at.get(slot);
            block.cut(slot, self.games[slot].fog.rows_around(from), from);
        }
        for slot in members(wandering) {
            let (from, [width, height]) = (self.piece.at.get(slot), self.games[slot].size);
            let row = |y: u8| if usize::from(y) < height { u64::MAX >> (MAX_SIDE - width) } else { 0 };
            block.cut(slot, [from.y.wrapping_sub(1), from.y, from.y + 1].map(row), from);
        }
        self.kernel.neighbours.among(&block, self.piece.at)
    }

    /// The goals of those who explore with no unrevealed square beside them.
    #[inline(always)]
    fn far_squares(&mut self, games: u64, draws: &[u32; SLOTS]) -> Places<S> {
        let (rules, piece) = (self.rules, &mut self.piece);
        let (least, mut goals) = (piece.clear.max(rules.sight.max(1) + 1), piece.at);
        for slot in members(games).map(|slot| slot % SLOTS) {
            let (distance, square) =
                self.games[slot].fog.nearest(rules.geometry, piece.at.get(slot), least[slot], draws[slot]);
            piece.clear[slot] = distance;
            goals.set(slot, square);
        }
        goals
    }

    /// What happens to those who have just taken a step.
    #[inline(always)]
    fn arrive(&mut self, scratch: &mut Scratch, games: u64) {
        let (simd, rules, at) = (self.simd, self.rules, self.piece.at);
        if rules.sight > 0 {
            self.resources.discover(rules.geometry, at, rules.sight);
        }
        let underfoot = self.resources.reach(self.mover, at);
        let mut caught = Mask::splat(simd, false);
        for monsters in &self.monsters {
            caught |= monsters.meet(at);
        }
        self.piece.delay = self.piece.delay.set_where(caught & mask(simd, games), rules.monster_delay as u8);
        self.piece.clear = self.piece.clear.saturating_sub(1);
        let near_fog = games & self.foggy & self.piece.clear.simd_le(rules.sight).to_bitmask();
        // Without sight the loop is far shorter, so it is compiled apart.
        match rules.sight {
            0 => self.lift_fog(near_fog, 0),
            sight => self.lift_fog(near_fog, sight),
        }

        for slot in members(self.says_yes(scratch, TAKE, games & underfoot.offered)) {
            let (seat, game) = (self.seat_in(slot), &mut self.games[slot]);
            let was_cache = self.resources.use_up(&underfoot, slot, 1 << seat);
            game.explorers[seat].points += 1;
            game.counts.spring_points += u32::from(!was_cache);
            self.seats[seat].restate(rules, slot, &game.explorers[seat]);
        }
    }

    #[inline(always)]
    fn lift_fog(&mut self, games: u64, sight: u8) {
        let (geometry, at, slots) = (self.rules.geometry, self.piece.at, &mut self.games[..]);
        for slot in members(games) {
            let fog = &mut slots[slot].fog;
            fog.reveal_around(geometry, at.get(slot), sight);
            if fog.count == 0 {
                self.foggy &= !(1 << slot);
            }
        }
    }

    /// Returns the games in which the GM allows another action.
    #[inline(always)]
    fn interact(&mut self, games: u64) -> u64 {
        let underfoot = self.sites.reach(self.mover, self.piece.at);
        let (rules, mut moves_again) = (self.rules, 0);
        for slot in members(games) {
            let (seat, game) = (self.seat_in(slot), &mut self.games[slot]);
            let talk = rules.talk(&mut game.talks, self.free_move >> slot & 1 == 0);
            game.explorers[seat].points += u32::from(talk.rewarded);
            game.counts.site_points += u32::from(talk.rewarded);
            self.seats[seat].restate(rules, slot, &game.explorers[seat]);
            self.sites.use_up(&underfoot, slot, u8::from(talk.finished) << seat);
            moves_again |= u64::from(talk.free_move) << slot;
        }
        moves_again
    }
}
