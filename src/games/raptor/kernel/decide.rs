//! Strategies on the kernel: the features of 64 games as columns. Each `u64` is a bit set of games.

use fearless_simd::Simd;

use super::slots::{Seat, Slots};
use super::turn::Turn;
use crate::games::members;
use crate::games::raptor::rules::Rules;
use crate::games::raptor::schema::{ACTION, COLLECT, CONCEDE, DEFAULTS, EXPLORE, Feature, ROLL, SCHEMA, VISIT, WANDER};
use crate::games::referee::Question;
use crate::script::{ColumnProgram, Input, MAX_OPTIONS, NO, Numbers, Program, Reader, YES};
use crate::vector::SLOTS;

/// One seat's strategy, compiled.
pub(super) struct Mind {
    /// By decision; `None` where it always takes the default.
    programs: [Option<ColumnProgram>; 4],
}

impl Mind {
    pub fn new(programs: &[Program]) -> Self {
        let compile = |decision: usize| {
            let is_default = programs[decision].always_defaults_to(DEFAULTS[decision]);
            (!is_default).then(|| ColumnProgram::new(&programs[decision], &SCHEMA.vocabulary, decision))
        };
        Self { programs: std::array::from_fn(compile) }
    }

    /// Whether it rolls every turn and never acts, so that the map cannot matter to it.
    pub fn only_rolls(&self, rules: &Rules) -> bool {
        let is_default = |decision: usize| self.programs[decision].is_none();
        is_default(CONCEDE) && is_default(ROLL) && (is_default(ACTION) || !rules.move_and_roll)
    }
}

impl<S: Simd> Slots<'_, S> {
    /// Those of `games` in which the answer is yes.
    #[inline(always)]
    pub fn says_yes(&self, turn: &mut Turn<'_>, decision: usize, games: u64) -> u64 {
        match &turn.kernel.minds[turn.seat].programs[decision] {
            Some(program) if games != 0 => {
                let chosen = self.choose(turn, program, decision, decision, [games, games, 0, 0, 0]);
                if DEFAULTS[decision] == YES { games & !chosen[NO] } else { chosen[YES] }
            }
            _ if DEFAULTS[decision] == YES => games,
            _ => 0,
        }
    }

    /// For each action, the games that take it. The others wait.
    #[inline(always)]
    pub fn choose_action(&self, turn: &mut Turn<'_>, games: u64, step: usize) -> [u64; MAX_OPTIONS] {
        let Some(program) = &turn.kernel.minds[turn.seat].programs[ACTION] else { return [0; MAX_OPTIONS] };
        let [collect, visit] = [self.resources.offered(turn.seat), self.sites.offered(turn.seat)];
        self.choose(turn, program, ACTION, step, [games & collect, games & visit, games & self.foggy, games, games])
    }

    #[inline(never)]
    fn choose(
        &self,
        turn: &mut Turn<'_>,
        program: &ColumnProgram,
        decision: usize,
        step: usize,
        offered: [u64; MAX_OPTIONS],
    ) -> [u64; MAX_OPTIONS] {
        let features = Features { slots: self, seat: turn.seat, decision, step, offered: &offered };
        self.simd.vectorize(
            #[inline(always)]
            || program.choose(self.simd, &offered, &features, turn.scratch),
        )
    }
}

struct Features<'a, S: Simd> {
    slots: &'a Slots<'a, S>,
    seat: usize,
    decision: usize,
    step: usize,
    offered: &'a [u64; MAX_OPTIONS],
}

impl<S: Simd> Reader for Features<'_, S> {
    #[inline(always)]
    fn read(&self, input: Input, option: usize, numbers: &mut Numbers) {
        let Self { slots, seat, decision, step, .. } = *self;
        match input {
            Input::Feature(feature) => self.feature(Feature::ALL[feature], option, numbers),
            Input::Random(place) => Question { decision, seat, round: 0, step, offered: 0 }.random_column(
                &slots.round,
                &slots.whims,
                place,
                option,
                numbers,
            ),
            // Binding and searching leave `round` as the only common feature.
            Input::Common(_) => numbers.set_counts(&slots.round),
        }
    }

    /// `exhausted` is the only truth.
    #[inline(always)]
    fn truth(&self, _: Input) -> u64 {
        let slots = self.slots;
        if slots.foggy == u64::MAX {
            0
        } else {
            !(slots.foggy | slots.resources.offered(self.seat) | slots.sites.offered(self.seat))
        }
    }
}

impl<S: Simd> Features<'_, S> {
    #[inline(always)]
    fn feature(&self, feature: Feature, option: usize, numbers: &mut Numbers) {
        let (slots, own) = (self.slots, &self.slots.seats[self.seat]);
        let games = numbers.0.iter_mut().zip(&slots.games);
        match feature {
            Feature::Square => *numbers = own.square,
            Feature::Points => *numbers = own.points,
            Feature::DeathChance => *numbers = own.death_chance,
            Feature::PassChance => *numbers = own.pass_chance,
            Feature::PointsToSafer => games.for_each(|(number, game)| {
                let explorer = &game.explorers[self.seat];
                *number = slots.rules.track.points_to_safer(explorer.square, explorer.points).into();
            }),
            Feature::Passed => games.for_each(|(number, game)| *number = game.counts.passed.into()),
            Feature::Unrevealed => games.for_each(|(number, game)| *number = game.fog.count.into()),
            Feature::LeaderSquare => self.highest_rival(|rival| &rival.square, numbers),
            Feature::LeaderPoints => self.highest_rival(|rival| &rival.points, numbers),
            Feature::LeaderPassChance => self.highest_rival(|rival| &rival.pass_chance, numbers),
            Feature::RivalsLeft => {
                *numbers = Numbers::ZERO;
                for rival in self.rivals() {
                    (0..SLOTS)
                        .for_each(|slot| numbers.0[slot] += if rival.playing >> slot & 1 == 1 { 1.0 } else { 0.0 });
                }
            }
            Feature::Exhausted => unreachable!("truths are read as bit sets"),
            Feature::Distance => self.distance(option, numbers),
        }
    }

    #[inline(always)]
    fn rivals(&self) -> impl Iterator<Item = &Seat<S>> {
        self.slots.seats.iter().enumerate().filter(|(seat, _)| *seat != self.seat).map(|(_, rival)| rival)
    }

    #[inline(always)]
    fn highest_rival(&self, column: impl Fn(&Seat<S>) -> &Numbers, numbers: &mut Numbers) {
        *numbers = Numbers::ZERO;
        for rival in self.rivals() {
            numbers.raise_to(self.slots.simd, column(rival), rival.playing);
        }
    }

    #[inline(always)]
    fn distance(&self, action: usize, numbers: &mut Numbers) {
        let (slots, own, games) = (self.slots, &self.slots.seats[self.seat], self.offered[action]);
        match action {
            COLLECT | VISIT => {
                let targets = if action == COLLECT { &slots.resources } else { &slots.sites };
                numbers.set_bytes(targets.distance(slots.rules.geometry, self.seat, own.at, games));
            }
            EXPLORE => {
                for slot in members(games) {
                    numbers.0[slot] = slots.games[slot]
                        .fog
                        .nearest(slots.rules.geometry, own.at.get(slot), own.clear[slot].max(1), 0)
                        .0
                        .into();
                }
            }
            _ => numbers.0.fill(f64::from(action == WANDER)),
        }
    }
}
