//! Strategies on the kernel: the features of 64 games as columns, in the forms that `policies.rs`
//! gives them.

use fearless_simd::Simd;
use fearless_simd::prelude::{SimdBase, SimdInt, SimdMask};

use super::seats::SeatState;
use super::slots::Slots;
use crate::games::raptor::features::of_track;
use crate::games::raptor::schema::{COLLECT, DEFAULTS, EXPLORE, Feature, VISIT, WANDER};
use crate::games::raptor::state::STEPS;
use crate::model::{decision_id, decision_ids};
use crate::script::{Input, MAX_OPTIONS, Reader, Scratch, YES};
use crate::vector::{Bytes, BytesExt, Mask, Shorts, members, ones};

impl<S: Simd> Slots<'_, S> {
    /// Those of `games` in which the answer is yes.
    #[inline(always)]
    pub fn says_yes(&self, scratch: &mut Scratch, decision: usize, games: Mask<S>) -> Mask<S> {
        if self.kernel.policies.have_rules_for(decision) && games.any_true() {
            let mut answer = Bytes::splat(self.simd, DEFAULTS[decision] as u8);
            self.choose(scratch, decision, &games, &self.both_answers, &mut answer);
            games
                & (answer.simd_eq(YES as u8)
                    ^ self.mover.has(self.kernel.policies.contrary[decision]))
        } else {
            games & Mask::splat(self.simd, DEFAULTS[decision] == YES)
        }
    }

    /// Puts the option that each of `games` takes into `chosen`, which holds their defaults.
    #[inline(always)]
    pub fn choose(
        &self,
        scratch: &mut Scratch,
        decision: usize,
        games: &Mask<S>,
        offered: &[Mask<S>; MAX_OPTIONS],
        chosen: &mut Bytes<S>,
    ) {
        for (program, followers) in &self.kernel.policies.programs[decision] {
            let games = *games & self.mover.has(*followers);
            program.choose(
                &games,
                offered,
                &Features {
                    slots: self,
                    decision,
                    games: &games,
                },
                scratch,
                chosen,
            );
        }
    }
}

struct Features<'a, S: Simd> {
    slots: &'a Slots<'a, S>,
    decision: usize,
    games: &'a Mask<S>,
}

impl<S: Simd> Reader<S> for Features<'_, S> {
    #[inline(always)]
    fn coded(&self, feature: usize, option: usize) -> Bytes<S> {
        let (slots, feature) = (self.slots, Feature::ALL[feature]);
        let (rivals, token) = (slots.playing & !slots.mover, &slots.piece.token);
        match feature {
            Feature::Passed => slots.passed,
            Feature::RivalsLeft => rivals.count_ones(),
            Feature::RoundsLeft => self.rounds_left(),
            Feature::Exhausted => self.exhausted(),
            Feature::Distance => self.distance(option),
            Feature::Square => token.square,
            Feature::Points => token.points[0],
            Feature::DeathChance => Bytes::splat(slots.simd, 100) - slots.stretch.limit(token),
            Feature::PointsToSafer => slots.stretch.points_to_safer(token),
            Feature::Lives => slots.of_mover(|seat| &seat.lives),
            Feature::PassChance => slots.of_mover(|seat| &seat.pass_chance[0]),
            Feature::LeaderPassChance => slots.highest(rivals, |seat| &seat.pass_chance[0]),
            Feature::LeaderSquare => slots.highest(rivals, |seat| &seat.piece.token.square),
            Feature::LeaderPoints => slots.highest(rivals, |seat| &seat.piece.token.points[0]),
            Feature::Unrevealed => unreachable!("it has no code"),
        }
    }

    #[inline(always)]
    fn scaled(&self, input: Input, option: usize, _: Mask<S>) -> Shorts<S> {
        let slots = self.slots;
        match input {
            Input::Feature(feature) => match Feature::ALL[feature] {
                Feature::PassChance => self.highest_pass_chance(slots.mover),
                Feature::LeaderPassChance => self.highest_pass_chance(slots.playing & !slots.mover),
                _ => slots.unrevealed,
            },
            Input::Random(usage) => slots.strategies.random(
                decision_ids(slots.round, self.moment_in_round()),
                usage,
                option,
            ),
            Input::Temper => Shorts::join(
                slots.of_mover(|seat| &seat.temper[0]),
                slots.of_mover(|seat| &seat.temper[1]),
            ),
            Input::Common(_) => slots.round.halves()[0],
        }
    }

    #[inline(always)]
    fn exact(&self, input: Input, option: usize, slot: usize) -> f64 {
        let (slots, round) = (self.slots, self.slots.round.get(slot));
        match input {
            Input::Feature(feature) if Feature::ALL[feature] == Feature::RoundsLeft => {
                slots.rounds_left(slot).map_or(f64::INFINITY, f64::from)
            }
            Input::Feature(feature) => {
                let mover = slots.seat_in(slot);
                of_track(
                    Feature::ALL[feature],
                    &slots.rules.track,
                    (mover, slots.playing[slot]),
                    |seat| {
                        slots.standing(
                            slot,
                            seat,
                            if seat == mover {
                                &slots.piece
                            } else {
                                &slots.seats[seat].piece
                            },
                        )
                    },
                )
            }
            Input::Random(usage) => {
                let moment = decision_id(round, 0, 0) + u32::from(self.moment_in_round()[slot]);
                slots.strategies.random_in(slot, moment, usage, option)
            }
            Input::Temper => slots.strategies.temper_in(slot, slots.seat_in(slot)),
            Input::Common(_) => round.into(),
        }
    }
}

impl<S: Simd> Features<'_, S> {
    /// The moment that this decision would have in round 0.
    #[inline(always)]
    fn moment_in_round(&self) -> Bytes<S> {
        let [usual, in_a_free_move] = STEPS[self.decision];
        let step =
            Bytes::splat(self.slots.simd, usual).set_where(self.slots.free_move, in_a_free_move);
        self.seats().times(decision_id(0, 1, 0) as u8) + step
    }

    /// The number of the seat to move.
    #[inline(always)]
    fn seats(&self) -> Bytes<S> {
        (self.slots.mover - 1).count_ones() & 7
    }

    /// Among a bit set of seats in each game, where the chance takes sixteen bits.
    #[inline(always)]
    fn highest_pass_chance(&self, seats: Bytes<S>) -> Shorts<S> {
        let mut highest = Shorts::splat(seats.simd, 0);
        for (
            seat,
            SeatState {
                pass_chance: [low, high],
                ..
            },
        ) in self.slots.seats.iter().enumerate()
        {
            let own = Shorts::join(
                low.only(seats.has(1 << seat)),
                high.only(seats.has(1 << seat)),
            );
            highest = highest.max(own);
        }
        highest
    }

    /// One more than the feature, or 0 where it is infinite.
    #[inline(always)]
    fn rounds_left(&self) -> Bytes<S> {
        let (slots, mut codes) = (self.slots, Bytes::splat(self.slots.simd, 0));
        for slot in members((*self.games & slots.passed.simd_ne(0)).to_bitmask()) {
            codes[slot] = slots.rounds_left(slot).map_or(0, |left| left as u8 + 1);
        }
        codes
    }

    #[inline(always)]
    fn exhausted(&self) -> Bytes<S> {
        let slots = self.slots;
        let open = slots.resources.open_to_anyone() | slots.sites.open_to_anyone();
        ones(slots.simd, !(slots.foggy | open.shares(slots.mover)))
    }

    #[inline(always)]
    fn distance(&self, action: usize) -> Bytes<S> {
        let (slots, piece) = (self.slots, &self.slots.piece);
        let mut distance = Bytes::splat(slots.simd, u8::from(action == WANDER));
        match action {
            COLLECT => distance = slots.resources.least,
            VISIT => distance = slots.sites.least,
            EXPLORE => {
                for slot in members((*self.games & slots.foggy).to_bitmask()) {
                    let least = piece.clear[slot].max(1);
                    distance[slot] = slots
                        .fog
                        .nearest(slot, slots.rules.geometry, piece.at.get(slot), least)
                        .reach;
                }
            }
            _ => {}
        }
        distance
    }
}
