//! Decisions as tables.
//!
//! Nearly every feature follows from a few small whole numbers. Those that a program needs make up
//! a key, and the plain evaluator fills in the answer the first time that the key comes up.

use std::sync::atomic::{AtomicU8, Ordering};

use fearless_simd::Simd;

use super::world::World;
use crate::games::members;
use crate::games::raptor::features::Scene;
use crate::games::raptor::rules::Rules;
use crate::games::raptor::schema::{ACTION, COLLECT, CONCEDE, DEFAULTS, EXPLORE, Feature, ROLL, VISIT};
use crate::games::referee::Question;
use crate::script::{Input, NO, Program, YES};

/// A program with more keys than this is evaluated every time.
const LARGEST_TABLE: usize = 1 << 20;
const UNKNOWN: u8 = u8::MAX;

/// One seat's strategy, compiled.
pub(super) struct Mind {
    memos: [Memo; 4],
    pub may_concede: bool,
    /// It rolls every turn and never acts, so the map cannot matter to it.
    pub only_rolls: bool,
}

struct Memo {
    program: Program,
    /// Empty if there is no table. Threads may race to fill in an answer, but all find the same one.
    answers: Box<[AtomicU8]>,
    /// The parts that are at hand in every turn. One that is not needed has a stride of 0.
    square: Digit,
    points: Digit,
    errands: Digit,
    site_distance: Digit,
    others: Vec<(Part, Digit)>,
}

/// How a part enters the key. Values above `last` are alike to the program.
#[derive(Clone, Copy, Default)]
struct Digit {
    last: u32,
    stride: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Square,
    Points,
    Errands,
    Distance(usize),
    LeaderSquare,
    LeaderPoints,
    /// The rank of the leader's chance to pass, among all such chances.
    LeaderRank,
    RivalsLeft,
    Passed,
    Unrevealed,
    Round,
}

impl Mind {
    pub fn new(rules: &Rules, programs: &[Program]) -> Self {
        let is_default = |decision: usize| programs[decision].always_defaults_to(DEFAULTS[decision]);
        Self {
            memos: std::array::from_fn(|decision| Memo::new(rules, &programs[decision], decision)),
            may_concede: !is_default(CONCEDE),
            only_rolls: is_default(CONCEDE) && is_default(ROLL) && (is_default(ACTION) || !rules.move_and_roll),
        }
    }

    #[inline(always)]
    pub fn decide<S: Simd>(&self, decision: usize, step: usize, seat: usize, world: &World<'_, S>) -> usize {
        let (memo, explorer) = (&self.memos[decision], &world.explorers[seat]);
        let mut key = memo.square.of(explorer.square)
            + memo.points.of(explorer.points)
            + memo.errands.of(world.errands(seat).into());
        if decision == ACTION {
            key += memo.site_distance.of(world.site_distances[seat].into());
        }
        if !memo.others.is_empty() {
            key += memo.rest_of_key(world);
        }
        match memo.answers.get(key as usize).map(|answer| answer.load(Ordering::Relaxed)) {
            Some(known) if known != UNKNOWN => known.into(),
            _ => memo.evaluate(decision, step, key, world),
        }
    }
}

impl Digit {
    #[inline(always)]
    fn of(self, value: u32) -> u32 {
        value.min(self.last) * self.stride
    }
}

impl Memo {
    fn new(rules: &Rules, program: &Program, decision: usize) -> Self {
        let none = Digit::default();
        let mut memo = Self {
            program: program.clone(),
            answers: Box::new([]),
            square: none,
            points: none,
            errands: none,
            site_distance: none,
            others: Vec::new(),
        };
        let Some(parts) = parts(rules, program, decision) else { return memo };
        let size = parts.iter().try_fold(1, |size: usize, (_, last)| {
            Some(size * (*last as usize + 1)).filter(|&size| size <= LARGEST_TABLE)
        });
        let Some(size) = size else { return memo };
        let mut stride = 1;
        for (part, last) in parts {
            let digit = Digit { last, stride };
            match part {
                Part::Square => memo.square = digit,
                Part::Points => memo.points = digit,
                Part::Errands => memo.errands = digit,
                Part::Distance(VISIT) => memo.site_distance = digit,
                other => memo.others.push((other, digit)),
            }
            stride *= last + 1;
        }
        memo.answers = (0..size).map(|_| AtomicU8::new(UNKNOWN)).collect();
        memo
    }

    #[inline(never)]
    fn rest_of_key<S: Simd>(&self, world: &World<'_, S>) -> u32 {
        let rivals = || members(world.playing & !(1 << world.seat)).map(|seat| &world.explorers[seat]);
        let value = |part: Part| match part {
            Part::Distance(action) => world.distance(action).into(),
            Part::LeaderSquare => rivals().map(|rival| rival.square).fold(0, u32::max),
            Part::LeaderPoints => rivals().map(|rival| rival.points).fold(0, u32::max),
            Part::LeaderRank => {
                rivals().map(|rival| world.rules.track.pass_rank(rival.square, rival.points)).fold(0, u32::max)
            }
            Part::RivalsLeft => rivals().count() as u32,
            Part::Passed => world.counts.passed,
            Part::Unrevealed => world.fog.count,
            Part::Round => world.round,
            Part::Square | Part::Points | Part::Errands => 0,
        };
        self.others.iter().map(|&(part, digit)| digit.of(value(part))).sum()
    }

    #[cold]
    #[inline(never)]
    fn evaluate<S: Simd>(&self, decision: usize, step: usize, key: u32, world: &World<'_, S>) -> usize {
        let offered = if decision == ACTION { world.actions() } else { 1 << YES | 1 << NO };
        let question = Question { decision, seat: world.seat, round: world.round, step, offered };
        let choice = self.program.choose(offered, &mut |input, option| match input {
            Input::Feature(feature) => world.value(Feature::ALL[feature], option),
            Input::Random(place) => world.id.whims().random(question.moment(), place, option),
            // Binding and searching leave `round` as the only common feature.
            Input::Common(_) => world.round.into(),
        });
        let option = choice.map_or(DEFAULTS[decision], |choice| choice.option);
        if let Some(answer) = self.answers.get(key as usize) {
            answer.store(option as u8, Ordering::Relaxed);
        }
        option
    }
}

/// The parts that settle a program's answer, each with its last distinct value; `None` if it reads `random`.
fn parts(rules: &Rules, program: &Program, decision: usize) -> Option<Vec<(Part, u32)>> {
    let (track, players) = (&rules.track, rules.players as u32);
    let errands = (Part::Errands, 0b111);
    let mut needed = if decision == ACTION { vec![errands] } else { Vec::new() };
    for (input, options) in program.inputs() {
        // A feature that is only ever compared with small numbers needs no room for larger ones.
        let up_to = |last: u32| program.alike_from(input).map_or(last, |from| from.min(last));
        let feature = match input {
            Input::Feature(feature) => Feature::ALL[feature],
            Input::Common(_) => {
                needed.push((Part::Round, up_to(rules.max_rounds)));
                continue;
            }
            Input::Random(_) => return None,
        };
        match feature {
            Feature::Square => needed.push((Part::Square, up_to(track.squares))),
            Feature::Points => needed.push((Part::Points, up_to(rules.most_points()))),
            Feature::DeathChance | Feature::PointsToSafer | Feature::PassChance => {
                needed
                    .extend([(Part::Square, track.squares), (Part::Points, track.top_points.min(rules.most_points()))]);
            }
            Feature::LeaderSquare => needed.push((Part::LeaderSquare, up_to(track.squares))),
            Feature::LeaderPoints => needed.push((Part::LeaderPoints, up_to(rules.most_points()))),
            Feature::LeaderPassChance => needed.push((Part::LeaderRank, track.last_pass_rank())),
            Feature::RivalsLeft => needed.push((Part::RivalsLeft, up_to(players - 1))),
            Feature::Passed => needed.push((Part::Passed, up_to(players - 1))),
            Feature::Unrevealed => {
                needed.push((Part::Unrevealed, up_to(rules.most(|width, height, _| width * height) as u32)))
            }
            Feature::Exhausted => needed.push(errands),
            Feature::Distance => {
                let furthest = rules
                    .most(|width, height, _| if rules.geometry.diagonal { width.max(height) } else { width + height });
                let actions = [COLLECT, VISIT, EXPLORE].into_iter().filter(|action| options >> action & 1 == 1);
                needed.extend(actions.map(|action| (Part::Distance(action), up_to(furthest as u32))));
            }
        }
    }
    let mut parts: Vec<(Part, u32)> = Vec::new();
    for (part, last) in needed {
        match parts.iter_mut().find(|(known, _)| *known == part) {
            Some((_, known)) => *known = last.max(*known),
            None => parts.push((part, last)),
        }
    }
    Some(parts)
}
