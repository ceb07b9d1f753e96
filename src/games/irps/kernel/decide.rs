//! Strategies on the kernel: the features of 64 games as columns, in the forms that `policy.rs`
//! gives them.

use fearless_simd::Simd;
use fearless_simd::prelude::SimdBase;

use super::classes::{class_in_lane, dice_and_rank};
use super::lane_chance;
use super::policy::{SeatPolicy, Way};
use super::racers::{NEXT_CARD, Racers, at_cell, spot};
use super::slots::Slots;
use super::table::KernelTable;
use crate::games::irps::board::LANES;
use crate::games::irps::cards::RANKS;
use crate::games::irps::exact::Solution;
use crate::games::irps::rules::Rules;
use crate::games::irps::schema::{ADVANCE, ATTEMPT, FORWARD, Feature, PATH};
use crate::games::irps::tables::Tables;
use crate::model::{decision_id, decision_ids};
use crate::script::{Input, Reader};
use crate::vector::{Bytes, BytesExt, Mask, SLOTS, Shorts, members};

pub(super) struct Options<S: Simd> {
    /// The cell of each option's card.
    pub cells: [Bytes<S>; LANES],
    /// The class of a first try at each. `advance` leaves them out.
    pub classes: [Bytes<S>; LANES],
}

impl<S: Simd> KernelTable<'_, S> {
    /// Puts the option that each of `games` takes into `chosen`, which holds their defaults.
    #[inline(always)]
    pub(super) fn decide(
        &mut self,
        slots: &Slots<S>,
        seat: usize,
        decision: usize,
        options: &Options<S>,
        games: &Mask<S>,
        chosen: &mut Bytes<S>,
    ) {
        let (tables, policy) = (self.tables, &*self.policies[seat]);
        let Way::Program(program) = &policy.ways[decision] else {
            return;
        };
        let (own, rivals) = (
            &slots.racers[seat],
            rivals_of(&tables.rules, &slots.racers[seat], seat, decision),
        );
        let found;
        let turns_left = match (decision, &self.workings, &own.outlooks) {
            (PATH, Some(workings), _) => &workings.turns_left(tables.rules.head_start[seat])[..],
            (ATTEMPT, _, Some(outlooks)) if policy.reads_turns_left[ATTEMPT] => {
                found = outlooks.after_attempts(&own.cell);
                &found[..]
            }
            _ => &[],
        };
        let features = Features {
            tables,
            slots,
            own,
            seat,
            rivals,
            policy,
            decision,
            options,
            turns_left,
        };
        program.choose(
            games,
            &self.all_offered,
            &features,
            &mut self.scratch,
            chosen,
        );
    }
}

/// As a bit set. While paths are chosen, only those who have picked are on the board.
#[inline(always)]
fn rivals_of<S: Simd>(rules: &Rules, own: &Racers<S>, seat: usize, decision: usize) -> u8 {
    let (all, earlier) = (((1u16 << rules.players) - 1) as u8, (1 << seat) - 1);
    let picked = if rules.reverse_paths {
        !earlier
    } else {
        earlier
    };
    !own.team & all & if decision == PATH { picked } else { all }
}

struct Features<'a, S: Simd> {
    tables: &'a Tables,
    slots: &'a Slots<S>,
    own: &'a Racers<S>,
    seat: usize,
    rivals: u8,
    policy: &'a SeatPolicy,
    decision: usize,
    options: &'a Options<S>,
    /// By option of `path` or `attempt`, where it is rounded.
    turns_left: &'a [[u16; SLOTS]],
}

impl<S: Simd> Reader<S> for Features<'_, S> {
    #[inline(always)]
    fn coded(&self, feature: usize, option: usize) -> Bytes<S> {
        let (own, feature) = (self.own, Feature::ALL[feature]);
        let cell = self.cell(feature, option);
        match feature {
            Feature::Position => own.cell >> 2,
            Feature::Streak => own.current_streak(),
            Feature::Lead => self.lead(),
            Feature::Rivals => self.rivals_on(cell),
            Feature::Distance => (cell - own.cell) >> 2,
            Feature::AcePips => {
                dice_and_rank(class_in_lane(&own.classes, cell, self.tables.rules.ace))[0]
            }
            _ => match (feature, self.first_try(feature, option)) {
                (Feature::Pips, class) => dice_and_rank(class)[0],
                (Feature::Difficulty, class) => dice_and_rank(class)[1],
                (_, class) => self.policy.odds.retried(class, self.failures(cell)),
            },
        }
    }

    #[inline(always)]
    fn scaled(&self, input: Input, option: usize, games: Mask<S>) -> Shorts<S> {
        let (slots, cell) = (self.slots, &self.options.cells[option % LANES]);
        match input {
            Input::Feature(feature) if Feature::ALL[feature] == Feature::LaneChance => {
                match self.decision {
                    PATH => self
                        .policy
                        .lane_chance
                        .of_path(&self.own.classes, option % LANES),
                    _ => self.policy.lane_chance.of_cells(&self.own.classes, *cell),
                }
            }
            Input::Feature(_) => match &self.own.outlooks {
                Some(outlooks) if self.decision == ADVANCE => outlooks.best(cell, games),
                _ => Shorts::from_array(cell.simd, &self.turns_left[option]),
            },
            Input::Random(usage) => {
                let turn = Bytes::splat(cell.simd, decision_id(0, self.seat, self.decision) as u8);
                slots
                    .strategies
                    .random(decision_ids(slots.round, turn), usage, option)
            }
            Input::Temper => slots
                .strategies
                .temper(Bytes::splat(cell.simd, self.seat as u8)),
            Input::Common(_) => slots.round.halves()[0],
        }
    }

    #[inline(always)]
    fn exact(&self, input: Input, option: usize, slot: usize) -> f64 {
        let (slots, own, round) = (self.slots, self.own, self.slots.round.get(slot));
        let feature = match input {
            Input::Feature(feature) => Feature::ALL[feature],
            Input::Random(usage) => {
                return slots.strategies.random_in(
                    slot,
                    decision_id(round, self.seat, self.decision),
                    usage,
                    option,
                );
            }
            Input::Temper => return slots.strategies.temper_in(slot, self.seat),
            Input::Common(_) => return round.into(),
        };
        let cell = self.cell(feature, option);
        match feature {
            Feature::Streak => own.streak_in(slot).into(),
            Feature::LaneChance => {
                lane_chance::exact(self.tables, self.seat, &own.classes, spot(cell[slot]), slot)
            }
            Feature::TurnsLeft if self.decision == ATTEMPT => {
                own.solutions[slot].after(spot(own.cell[slot]), option)
            }
            Feature::TurnsLeft => own.solutions[slot].after(spot(cell[slot]), Solution::BEST),
            _ => {
                let (rules, class) = (
                    &self.tables.rules,
                    usize::from(self.first_try(feature, option)[slot]),
                );
                let dice =
                    usize::from(rules.base_dice + self.failures(cell)[slot] * rules.retry_dice)
                        + class / RANKS;
                self.tables.odds(self.seat).success(dice, class % RANKS)
            }
        }
    }
}

impl<S: Simd> Features<'_, S> {
    /// The cell of the card that a feature is about.
    #[inline(always)]
    fn cell(&self, feature: Feature, option: usize) -> Bytes<S> {
        if feature == Feature::ForwardChance {
            self.own.cell
        } else {
            self.options.cells[option % LANES]
        }
    }

    /// The class of a first try at that card.
    #[inline(always)]
    fn first_try(&self, feature: Feature, option: usize) -> Bytes<S> {
        match self.decision {
            ADVANCE => at_cell(&self.own.classes, self.cell(feature, option)),
            _ => {
                self.options.classes[if feature == Feature::ForwardChance {
                    FORWARD
                } else {
                    option % LANES
                }]
            }
        }
    }

    /// Only an attempt can have retry dice.
    #[inline(always)]
    fn failures(&self, cell: Bytes<S>) -> Bytes<S> {
        if self.decision == ATTEMPT {
            self.own.failures(&self.tables.rules, cell)
        } else {
            Bytes::splat(cell.simd, 0)
        }
    }

    #[inline(always)]
    fn rivals_on(&self, cell: Bytes<S>) -> Bytes<S> {
        let mut count = Bytes::splat(cell.simd, 0);
        for rival in members(self.rivals) {
            count = count.plus_where(self.slots.racers[rival].cell.simd_eq(cell), 1);
        }
        count
    }

    /// Counted from the lowest that it can be.
    #[inline(always)]
    fn lead(&self) -> Bytes<S> {
        let (ace, own) = (self.tables.rules.ace as u8, (self.own.cell >> 2) + 1);
        let (mut best, end) = (
            Bytes::splat(own.simd, 0),
            Bytes::splat(own.simd, (ace + 1) * NEXT_CARD),
        );
        for rival in members(self.rivals) {
            let cell = self.slots.racers[rival].cell;
            best = best.max((cell + NEXT_CARD).only(end.exceeds(cell)));
        }
        (own - (best >> 2)).only(best.simd_ne(0)) + ace
    }
}
