//! The movers' actions on the map.

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase, SimdInt, SimdMask};

use super::places::Places;
use super::slots::Slots;
use crate::games::raptor::schema::{ACTION, COLLECT, EXPLORE, SCOUT, TAKE, VISIT, WAIT, WANDER};
use crate::random::scaled_each;
use crate::script::Scratch;
use crate::vector::{Bytes, BytesExt, Mask, Shorts, Words, apart, members, ones};

impl<S: Simd> Slots<'_, S> {
    /// Takes one action, and returns the games in which a free one follows, and those in which it
    /// meets a monster.
    #[inline(always)]
    pub fn act(&mut self, scratch: &mut Scratch, games: Mask<S>) -> (Mask<S>, Mask<S>) {
        let (geometry, from, all) = (
            self.rules.geometry,
            self.piece.at,
            Mask::splat(self.simd, true),
        );
        if !self.kernel.policies.have_rules_for(ACTION) {
            return (!all, !all);
        }
        let collect = self.resources.survey(geometry, self.mover, from);
        let visit = self.sites.survey(geometry, self.mover, from);
        let mut action = Bytes::splat(self.simd, WAIT as u8);
        self.choose(
            scratch,
            ACTION,
            &games,
            &[collect, visit, self.foggy, all, all],
            &mut action,
        );
        let busy = action.simd_ne(WAIT as u8);
        if !busy.any_true() {
            return (!all, !all);
        }
        self.moves = self.moves.onward(Words::of(ones(self.simd, busy)));
        let hidden = self.hidden_beside(busy);
        let goal = self.find_goals(action, hidden, self.moves.words(0));
        let talking = action.simd_eq(VISIT as u8) & goal.meet(from);
        let mut step = from.step(geometry, goal);
        if self.kernel.policies.have_rules_for(SCOUT) {
            // Those who explore one square at a time reveal the same by any step.
            let has_choice = if self.rules.sight == 0 {
                busy & action.simd_ne(EXPLORE as u8)
            } else {
                busy
            };
            let revealing = self.most_revealing_steps(has_choice, step, goal, hidden);
            step.set_where(
                self.says_yes(scratch, SCOUT, !revealing.meet(step)),
                revealing,
            );
        }
        self.piece.at.set_where(busy, step);
        // Collecting on the spot counts as a step too, which reveals nothing new and meets no
        // monster.
        let onto_hidden = hidden.shares(self.kernel.neighbours.of_step(from, self.piece.at));
        let (takes, attacked) = self.arrive(scratch, busy & !talking, onto_hidden);
        let (rewards, free_moves) = self.interact(talking);
        self.gain_points(takes, rewards);
        (free_moves, attacked)
    }

    /// The square that each game's draw picks among the nearest targets of its action.
    #[inline(always)]
    fn find_goals(&mut self, action: Bytes<S>, hidden: Bytes<S>, draws: Words<S>) -> Places<S> {
        let (collects, visits) = (action.simd_eq(COLLECT as u8), action.simd_eq(VISIT as u8));
        let (explores, wanders) = (action.simd_eq(EXPLORE as u8), action.simd_eq(WANDER as u8));
        let mut beside = hidden;
        if wanders.any_true() {
            beside = wanders.select(
                self.kernel
                    .neighbours
                    .among(self.fog.whole_block(self.piece.at)),
                hidden,
            );
        }
        let ties = collects.select(
            self.resources.count_ties(),
            visits.select(self.sites.count_ties(), beside.count_ones()),
        );

        let far = explores & beside.simd_eq(0);
        let far_goals = self.far_squares(far, &draws);
        let picks = scaled_each(&draws, ties);
        let mut goal = self.kernel.neighbours.pick(self.piece.at, beside, picks);
        goal.set_where(collects, self.resources.pick(picks));
        goal.set_where(visits, self.sites.pick(picks));
        goal.set_where(far, far_goals);
        goal
    }

    /// The movers' unrevealed neighbours. With `sight` there are none.
    #[inline(always)]
    fn hidden_beside(&self, games: Mask<S>) -> Bytes<S> {
        if self.rules.sight > 0 || !(games & self.foggy).any_true() {
            return Bytes::splat(self.simd, 0);
        }
        self.kernel
            .neighbours
            .among(self.fog.hidden_block(self.piece.at))
    }

    /// The goals of those who explore with no unrevealed square beside them.
    #[inline(always)]
    fn far_squares(&mut self, games: Mask<S>, draws: &Words<S>) -> Places<S> {
        let (rules, piece) = (self.rules, &mut self.piece);
        let (least, mut goals) = (piece.clear.max(rules.sight.max(1) + 1), piece.at);
        let (fog, games) = (&self.fog, games.to_bitmask());
        apart(
            self.simd,
            #[inline(always)]
            || {
                for slot in members(games) {
                    let ring = fog.nearest(slot, rules.geometry, piece.at.get(slot), least[slot]);
                    piece.clear[slot] = ring.reach;
                    goals.set(
                        slot,
                        ring.pick(rules.geometry, piece.at.get(slot), draws.get(slot)),
                    );
                }
            },
        );
        goals
    }

    /// What happens to those who have just taken a step. Returns those who take a point, and those
    /// on a monster.
    #[inline(always)]
    fn arrive(
        &mut self,
        scratch: &mut Scratch,
        games: Mask<S>,
        onto_hidden: Mask<S>,
    ) -> (Mask<S>, Mask<S>) {
        let (rules, at) = (self.rules, self.piece.at);
        self.piece.clear = self.piece.clear.saturating_sub(1);
        let lifted = self.lift_fog(games, onto_hidden);
        self.unrevealed = self.unrevealed.minus(Shorts::of(lifted));
        self.foggy = !self.unrevealed.at_most(0);
        let is_attacked = games & self.monsters.open_at(at).bit(0);
        self.piece.delay = self
            .piece
            .delay
            .set_where(is_attacked, rules.monster_delay as u8);
        (
            self.says_yes(
                scratch,
                TAKE,
                games & self.resources.open_at(at).shares(self.mover),
            ),
            is_attacked,
        )
    }

    /// Lists what the movers find, and returns how many squares each reveals.
    #[inline(always)]
    fn lift_fog(&mut self, games: Mask<S>, onto_hidden: Mask<S>) -> Bytes<S> {
        let (rules, at, fog) = (self.rules, self.piece.at, &mut self.fog);
        let Some(sight) = &self.kernel.sight else {
            self.resources.push_where(fog.reveal(onto_hidden, at), at);
            return ones(self.simd, onto_hidden);
        };
        let games = (games & self.foggy & self.piece.clear.simd_le(rules.sight)).to_bitmask();
        let (resources, mut lifted) = (&mut self.resources, Bytes::splat(self.simd, 0));
        apart(
            self.simd,
            #[inline(always)]
            || {
                for slot in members(games) {
                    let found = |square| resources.push(slot, square);
                    lifted[slot] =
                        fog.reveal_around(at.x.simd, slot, sight, at.get(slot), found) as u8;
                }
            },
        );
        lifted
    }

    /// Returns the games in which the mover is rewarded, and those in which the GM allows another
    /// action.
    #[inline(always)]
    fn interact(&mut self, games: Mask<S>) -> (Mask<S>, Mask<S>) {
        let [rewarded, finished, free_move] = self.talks.next(self.rules, games);
        self.site_points = self.site_points.plus(Shorts::of(ones(self.simd, rewarded)));
        self.sites.close_underfoot(self.mover.only(finished));
        (rewarded, free_move & !self.free_move)
    }

    /// Gives a point to the movers who take one from their square, and to those whom a site
    /// rewards.
    #[inline(always)]
    fn gain_points(&mut self, takes: Mask<S>, rewards: Mask<S>) {
        let at = self.piece.at;
        let from_a_spring = takes & self.springs.open_at(at).bit(0);
        self.piece.token.gain_a_point(takes | rewards);
        self.spring_points = self
            .spring_points
            .plus(Shorts::of(ones(self.simd, from_a_spring)));
        self.resources.close_at(
            at,
            self.mover.set_where(!from_a_spring, u8::MAX).only(takes),
        );
        self.resources.drop_spent(self.playing);
        if self.kernel.pass_chances.is_some() {
            members((takes | rewards).to_bitmask()).for_each(|slot| self.restate_pass_chance(slot));
        }
    }
}
