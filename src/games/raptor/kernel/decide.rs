//! Strategies on the kernel: the features of 64 games as columns. Each `u64` is a bit set of games.

use fearless_simd::Simd;
use fearless_simd::prelude::{SimdBase, SimdMask};

use super::slots::{SeatState, Slots};
use crate::games::raptor::schema::{ACTION, COLLECT, DEFAULTS, EXPLORE, Feature, VISIT, WANDER};
use crate::games::raptor::state::FREE_MOVE;
use crate::model::{members, moment};
use crate::script::{Input, MAX_OPTIONS, NO, Numbers, Reader, Scratch, YES};
use crate::vector::{Bytes, BytesExt, SLOTS};

impl<S: Simd> Slots<'_, S> {
    /// Those of `games` in which the answer is yes.
    #[inline(always)]
    pub fn says_yes(&self, scratch: &mut Scratch, decision: usize, games: u64) -> u64 {
        let chosen = match games != 0 && self.kernel.policies.have_rules_for(decision) {
            true => self.choose(scratch, decision, games, [u64::MAX; MAX_OPTIONS]),
            false => [0; MAX_OPTIONS],
        };
        if DEFAULTS[decision] == YES { games & !chosen[NO] } else { chosen[YES] }
    }

    /// For each option, those of `games` that take it. The others take the default.
    #[inline(never)]
    pub fn choose(
        &self,
        scratch: &mut Scratch,
        decision: usize,
        games: u64,
        offered: [u64; MAX_OPTIONS],
    ) -> [u64; MAX_OPTIONS] {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let mut chosen = [0; MAX_OPTIONS];
                for (program, followers) in &self.kernel.policies.0[decision] {
                    let games = games & self.mover.has(*followers).to_bitmask();
                    let features = Features { slots: self, decision, games };
                    let own = program.choose(self.simd, &offered.map(|offered| offered & games), &features, scratch);
                    chosen.iter_mut().zip(own).for_each(|(chosen, own)| *chosen |= own);
                }
                chosen
            },
        )
    }
}

struct Features<'a, S: Simd> {
    slots: &'a Slots<'a, S>,
    decision: usize,
    games: u64,
}

impl<S: Simd> Reader<S> for Features<'_, S> {
    #[inline(always)]
    fn read(&self, input: Input, option: usize, numbers: &mut Numbers) {
        match input {
            Input::Feature(feature) => self.feature(Feature::ALL[feature], numbers),
            Input::Random(place) => self.random(place, option, numbers),
            // Binding and searching leave `round` as the only common feature.
            Input::Common(_) => numbers.set_counts(&self.slots.round),
        }
    }

    #[inline(always)]
    fn bytes(&self, feature: usize, option: usize) -> Bytes<S> {
        let (slots, rivals) = (self.slots, self.rivals());
        match Feature::ALL[feature] {
            Feature::Square => self.highest_byte(slots.mover, |seat| &seat.square),
            Feature::DeathChance => self.highest_byte(slots.mover, |seat| &seat.risk),
            Feature::LeaderSquare => self.highest_byte(rivals, |seat| &seat.square),
            Feature::Passed => slots.passed,
            Feature::RivalsLeft => rivals.bit_counts(),
            _ => self.distance(option),
        }
    }

    /// `exhausted` is the only truth.
    #[inline(always)]
    fn truth(&self, _: Input) -> u64 {
        let slots = self.slots;
        if self.games & !slots.foggy == 0 {
            return 0;
        }
        !(slots.foggy | slots.resources.offered(slots.mover) | slots.sites.offered(slots.mover))
    }
}

impl<S: Simd> Features<'_, S> {
    #[inline(always)]
    fn feature(&self, feature: Feature, numbers: &mut Numbers) {
        let slots = self.slots;
        let games = numbers.0.iter_mut().zip(&slots.games);
        match feature {
            Feature::Points => self.highest(slots.mover, |seat| &seat.points, numbers),
            Feature::PassChance => self.highest(slots.mover, |seat| &seat.pass_chance, numbers),
            Feature::LeaderPoints => self.highest(self.rivals(), |seat| &seat.points, numbers),
            Feature::LeaderPassChance => self.highest(self.rivals(), |seat| &seat.pass_chance, numbers),
            Feature::PointsToSafer => games.enumerate().for_each(|(slot, (number, game))| {
                let explorer = &game.explorers[slots.seat_in(slot)];
                *number = slots.rules.track.points_to_safer(explorer.square, explorer.points).into();
            }),
            Feature::Unrevealed => games.for_each(|(number, game)| *number = game.fog.count.into()),
            _ => unreachable!("{feature:?} is read as bytes or as a bit set"),
        }
    }

    #[inline(always)]
    fn random(&self, place: u32, option: usize, numbers: &mut Numbers) {
        let Self { slots, decision, .. } = *self;
        for slot in members(self.games).map(|slot| slot % SLOTS) {
            let step = if decision == ACTION && slots.free_move >> slot & 1 == 1 { FREE_MOVE } else { decision };

            numbers.0[slot] =
                slots.keyed_rng[slot].random(moment(slots.round[slot], slots.seat_in(slot), step), place, option);
        }
    }

    #[inline(always)]
    fn rivals(&self) -> Bytes<S> {
        self.slots.playing & !self.slots.mover
    }

    /// The highest value among a bit set of seats in each game, or 0.
    #[inline(always)]
    fn highest(&self, seats: Bytes<S>, column: impl Fn(&SeatState<S>) -> &Numbers, numbers: &mut Numbers) {
        *numbers = Numbers::ZERO;
        for (number, seat) in self.slots.seats.iter().enumerate() {
            numbers.raise_to(seats.simd, column(seat), seats.has(1 << number).to_bitmask());
        }
    }

    #[inline(always)]
    fn highest_byte(&self, seats: Bytes<S>, column: impl Fn(&SeatState<S>) -> &Bytes<S>) -> Bytes<S> {
        let mut highest = Bytes::splat(seats.simd, 0);
        for (number, seat) in self.slots.seats.iter().enumerate() {
            highest = highest.max(column(seat).only(seats.has(1 << number)));
        }
        highest
    }

    #[inline(always)]
    fn distance(&self, action: usize) -> Bytes<S> {
        let (slots, piece) = (self.slots, &self.slots.piece);
        let mut distance = Bytes::splat(slots.simd, u8::from(action == WANDER));
        match action {
            COLLECT => distance = slots.resources.least,
            VISIT => distance = slots.sites.least,
            EXPLORE => {
                for slot in members(self.games & slots.foggy) {
                    let (fog, least) = (&slots.games[slot].fog, piece.clear[slot].max(1));
                    distance[slot] = fog.nearest(slots.rules.geometry, piece.at.get(slot), least, 0).0;
                }
            }
            _ => {}
        }
        distance
    }
}
