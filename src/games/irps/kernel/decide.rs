//! Strategies on the kernel: the features of 64 games as columns.

use std::hint::black_box;
use std::sync::Arc;

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase};

use super::roll::{Lookups, RANK_SLOTS};
use super::slots::{Racers, Slots};
use crate::games::irps::board::{LANES, POSITIONS};
use crate::games::irps::exact::Solution;
use crate::games::irps::rules::Rules;
use crate::games::irps::schema::{ADVANCE, ATTEMPT, FORWARD, Feature, LEAP, PATH, SCHEMA};
use crate::games::irps::tables::Tables;
use crate::model::members;
use crate::model::moment;
use crate::script::{ColumnProgram, Input, MAX_OPTIONS, Numbers, Program, Reader, Scratch};
use crate::vector::{Bytes, BytesExt, SLOTS, slot_by_slot};

/// One seat's strategy, compiled.
pub(super) struct CompiledPolicy {
    /// By decision; `None` where it always takes the default.
    programs: [Option<ColumnProgram>; 3],
    pub lookups: Arc<Lookups>,
    /// The seats of its side, as a bit set.
    pub team: u8,
    pub reads_random: bool,
    pub reads_turns_left: bool,
    /// Whether `advance` looks at the cards that it could land on.
    pub reads_cards_ahead: bool,
}

/// What a block of games needs in order to play.
pub(super) struct Block<'a, S: Simd> {
    pub simd: S,
    pub tables: &'a Tables,
    pub policies: &'a [CompiledPolicy],
    pub scratch: Scratch,
    /// By block of solutions, then seat; empty unless a strategy reads `turns_left`.
    pub solutions: Vec<Solution>,
}

impl CompiledPolicy {
    pub fn new(programs: &[Program], lookups: Arc<Lookups>, team: u8) -> Self {
        let reads = |program: &Program, feature: Feature| program.reads(Input::Feature(feature as usize));
        let compile = |decision: usize| {
            let program = &programs[decision];
            let is_default = match decision {
                PATH => program.rules.is_empty(),
                ATTEMPT => program.always_defaults_to(FORWARD),
                _ => program.always_defaults_to(LEAP),
            };
            (!is_default).then(|| ColumnProgram::new(program, &SCHEMA.vocabulary, decision, byte_scale))
        };
        Self {
            programs: [PATH, ATTEMPT, ADVANCE].map(compile),
            lookups,
            team,
            reads_random: programs.iter().flat_map(Program::inputs).any(|(input, _)| matches!(input, Input::Random(_))),
            reads_turns_left: programs.iter().any(|program| reads(program, Feature::TurnsLeft)),
            reads_cards_ahead: [Feature::Chance, Feature::Difficulty, Feature::Pips]
                .into_iter()
                .any(|feature| reads(&programs[ADVANCE], feature)),
        }
    }

    #[inline(always)]
    pub fn decides(&self, decision: usize) -> bool {
        self.programs[decision].is_some()
    }
}

/// For a feature that the kernel keeps in a byte: what that byte is divided by.
fn byte_scale(feature: usize) -> Option<f64> {
    use Feature::{AcePips, Difficulty, Distance, Pips, Position, Rivals};
    matches!(Feature::ALL[feature], Position | Difficulty | Pips | Rivals | Distance | AcePips).then_some(1.0)
}

/// For each option: its card's cell, the card, and the dice of the next roll there.
pub(super) struct Options<S: Simd> {
    pub cells: [Bytes<S>; LANES],
    pub cards: [Bytes<S>; LANES],
    pub dice: [Bytes<S>; LANES],
}

impl<S: Simd> Block<'_, S> {
    /// For each option, the bit set of games that choose it.
    #[inline(never)]
    pub(super) fn decide(
        &mut self,
        slots: &Slots<S>,
        seat: usize,
        decision: usize,
        options: &Options<S>,
        offered: [u64; MAX_OPTIONS],
    ) -> [u64; MAX_OPTIONS] {
        let (simd, policy) = (self.simd, &self.policies[seat]);
        let Some(program) = &policy.programs[decision] else { return [0; MAX_OPTIONS] };
        let features =
            Features { rules: &self.tables.rules, solutions: &self.solutions, slots, seat, policy, decision, options };
        simd.vectorize(
            #[inline(always)]
            || program.choose(simd, &offered, &features, &mut self.scratch),
        )
    }
}

struct Features<'a, S: Simd> {
    rules: &'a Rules,
    solutions: &'a [Solution],
    slots: &'a Slots<S>,
    seat: usize,
    policy: &'a CompiledPolicy,
    decision: usize,
    options: &'a Options<S>,
}

impl<S: Simd> Reader<S> for Features<'_, S> {
    #[inline(always)]
    fn read(&self, input: Input, option: usize, numbers: &mut Numbers) {
        let Self { slots, seat, decision, .. } = *self;
        match input {
            Input::Feature(feature) => self.feature(Feature::ALL[feature], option % LANES, &mut numbers.0),
            Input::Random(place) => {
                for slot in 0..SLOTS {
                    numbers.0[slot] =
                        slots.keyed_rng[slot].random(moment(slots.round[slot], seat, decision), place, option);
                }
            }
            // Binding and searching leave `round` as the only common feature.
            Input::Common(_) => numbers.set_counts(&slots.round),
        }
    }

    #[inline(always)]
    fn bytes(&self, feature: usize, option: usize) -> Bytes<S> {
        let (rules, own) = (self.rules, self.own());
        let (cell, card) = (self.options.cells[option % LANES], self.options.cards[option % LANES]);
        match Feature::ALL[feature] {
            Feature::Position => (own.cell >> 2) + 1,
            Feature::Difficulty => (card >> 2).look_up(rules.difficulty),
            Feature::Pips => own.pips(card),
            Feature::Rivals => self.rivals_on(cell),
            Feature::Distance => (cell >> 2) - (own.cell >> 2),
            _ => own.pips((cell & 3).pick(self.slots.board[rules.ace])),
        }
    }

    fn truth(&self, _: Input) -> u64 {
        unreachable!("every feature of irps is a number")
    }
}

impl<S: Simd> Features<'_, S> {
    #[inline(always)]
    fn feature(&self, feature: Feature, option: usize, numbers: &mut [f64; SLOTS]) {
        match feature {
            Feature::Streak => self.streak(numbers),
            Feature::Lead => self.lead(numbers),
            Feature::ForwardChance if self.decision == PATH => numbers.fill(0.0),
            Feature::Chance | Feature::ForwardChance => self.chance(feature, option, numbers),
            Feature::LaneChance => self.lane_chance(self.options.cells[option], numbers),
            Feature::TurnsLeft => self.turns_left(option, numbers),
            _ => unreachable!("{feature:?} is read as bytes"),
        }
    }

    #[inline(always)]
    fn own(&self) -> &Racers<S> {
        &self.slots.racers[self.seat]
    }

    /// While paths are chosen, only earlier seats are on the board.
    #[inline(always)]
    fn rivals(&self) -> impl Iterator<Item = usize> {
        let seated = if self.decision == PATH { self.seat } else { self.rules.players };
        members(!self.policy.team & ((1u16 << seated) - 1) as u8)
    }

    #[inline(always)]
    fn rivals_on(&self, cell: Bytes<S>) -> Bytes<S> {
        let mut count = Bytes::splat(cell.simd, 0);
        for rival in self.rivals() {
            count = count.plus_where(self.slots.racers[rival].cell.simd_eq(cell), 1);
        }
        count
    }

    #[inline(always)]
    fn streak(&self, numbers: &mut [f64; SLOTS]) {
        let (streak, beyond) = (self.own().streak, &self.slots.long_streaks[self.seat]);
        for slot in 0..SLOTS {
            numbers[slot] =
                f64::from(i32::from(streak[slot]) + if streak[slot] == u8::MAX { beyond[slot] as i32 } else { 0 });
        }
    }

    #[inline(always)]
    fn lead(&self, numbers: &mut [f64; SLOTS]) {
        let own = (self.own().cell >> 2) + 1;
        let mut best = Bytes::splat(own.simd, 0);
        for rival in self.rivals() {
            let position = self.slots.racers[rival].cell >> 2;
            best = best.max((position + 1).only(position.simd_le(self.rules.ace as u8)));
        }
        let lead = (own - best).only(best.simd_ne(0));
        for slot in 0..SLOTS {
            numbers[slot] = (lead[slot] as i8).into();
        }
    }

    #[inline(always)]
    fn chance(&self, feature: Feature, option: usize, numbers: &mut [f64; SLOTS]) {
        let (card, dice) = match (feature, self.decision) {
            (Feature::Chance, _) => (self.options.cards[option], self.options.dice[option]),
            (_, ATTEMPT) => (self.options.cards[FORWARD], self.options.dice[FORWARD]),
            _ => {
                let card = (self.own().cell & 3).pick(self.slots.cards_at(self.own().cell >> 2));
                (card, self.own().pips(card) + self.rules.base_dice)
            }
        };
        let (rank, mut indexes) = (card >> 2, [0; SLOTS]);
        for slot in 0..SLOTS {
            indexes[slot] = u16::from(dice[slot]) * RANK_SLOTS as u16 + u16::from(rank[slot]);
        }
        let (indexes, table) = (black_box(&indexes), &*self.policy.lookups.chances);
        slot_by_slot(|slot| numbers[slot] = table[usize::from(indexes[slot]) % table.len()]);
    }

    #[inline(always)]
    fn lane_chance(&self, cell: Bytes<S>, numbers: &mut [f64; SLOTS]) {
        let (ace, from) = (self.rules.ace, cell >> 2);
        // The last entry of the table is 0, for the cards that do not count.
        let mut indexes = [Bytes::splat(cell.simd, u8::MAX); POSITIONS];
        for (position, indexes) in indexes[..ace + 1].iter_mut().enumerate() {
            let card = (cell & 3).pick(self.slots.board[position]);
            let index = self.own().pips(card) * RANK_SLOTS as u8 + (card >> 2);
            *indexes = from.simd_le(position as u8).select(index, *indexes);
        }
        let (indexes, chances) = (black_box(&indexes), &self.policy.lookups.first_tries);
        for (slot, number) in numbers.iter_mut().enumerate() {
            *number = indexes.iter().rev().fold(0.0, |sum, indexes| sum + chances[usize::from(indexes[slot])]);
        }
        for slot in 0..SLOTS {
            numbers[slot] /= f64::from(ace as i32 + 1 - i32::from(from[slot]));
        }
    }

    #[inline(always)]
    fn turns_left(&self, option: usize, numbers: &mut [f64; SLOTS]) {
        let (cell, after) = if self.decision == ATTEMPT {
            (self.own().cell, option)
        } else {
            (self.options.cells[option], Solution::BEST)
        };
        // Games that have ended may stand beyond the board.
        let cell = cell.min((POSITIONS * LANES - 1) as u8);
        // `rows[position][after][lane]` of each game's solution, as one index into all their numbers.
        let in_solution = ((cell & !3) << 2 | cell & 3) + (after * LANES) as u8;
        let per_block = self.rules.players * size_of::<Solution>() / size_of::<f64>();
        let (solution_blocks, mut indexes) = (self.slots.solution_block.words(), in_solution.words());
        for slot in 0..SLOTS {
            indexes[slot] += solution_blocks[slot] * per_block as u32;
        }
        let (indexes, turns): (_, &[f64]) = (black_box(&indexes), bytemuck::cast_slice(&self.solutions[self.seat..]));
        slot_by_slot(|slot| numbers[slot] = turns[indexes[slot] as usize]);
    }
}
