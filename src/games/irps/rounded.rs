//! `turns_left` in sixteen bits, for the rules that allow it. `kernel/solve.rs` is its twin, to the
//! last bit.
//!
//! It goes down the board as `exact.rs` does, but weighs only two plans for a card: to keep at it,
//! and to try once.

use std::array::from_fn;

use super::board::{Board, LANES, POSITIONS, Spot};
use super::cards::{ACE, Card, Character, MAX_PIPS, RANKS};
use super::exact::{Solution, Solver};
use super::retry_table::{LONGEST_LEAP, RetryTable};
use super::rules::Rules;
use super::schema::{FORWARD, LEFT, RIGHT};
use crate::games::prelude::*;

/// Turns are counted in this many parts, and chances in 65,536.
pub(super) const TURN: u16 = 1024;
/// The leaps of two cards and more whose chances share a record with a plan's two other numbers.
pub(super) const NEAR_LEAPS: usize = 6;
/// So many boards are dealt to find out whether lanes often come close.
const TRIAL_BOARDS: usize = 32;
/// Lanes are close if they differ by less than this many turns, which is eight steps of rounding.
const CLOSE: f64 = 8.0 / TURN as f64;
/// Under the usual rules the two quickest lanes are close on about one board in 100.
const MOST_CLOSE_BOARDS: usize = 2;

/// Eight numbers for each class of card: its pips times [`RANKS`], plus its rank. Any byte is an
/// index.
pub(super) type Records = [[u16; 8]; 256];

pub(super) struct RoundedSolver {
    /// The expected attempts until the card is left forward, and until it is entered sideways; then
    /// the leaps.
    pub keep_at_it: Plan,
    /// The chances that a first attempt leaves the player where it is, forward and sideways; then
    /// the leaps.
    pub try_once: Plan,
    pub has_far_leaps: bool,
    /// No value is higher.
    pub most: u16,
}

pub(super) struct Plan {
    pub near: Box<Records>,
    /// The chances of the longer leaps.
    pub far: Box<Records>,
}

impl Plan {
    fn new(
        solver: &Solver,
        numbers: impl Fn(&RetryTable) -> ([f64; 2], [f64; LONGEST_LEAP]),
    ) -> Self {
        let mut plan = Self {
            near: Box::new([[0; 8]; 256]),
            far: Box::new([[0; 8]; 256]),
        };
        for class in 0..(MAX_PIPS + 1) * RANKS {
            let (own, moves) =
                numbers(solver.retry_table((class / RANKS) as u8, Card::new(class % RANKS, 0)));
            let leaps = moves[1..].iter().map(|chance| chance * 65536.0);
            for (place, number) in plan.near[class]
                .iter_mut()
                .chain(&mut plan.far[class])
                .zip(own.into_iter().chain(leaps))
            {
                *place = number.round() as u16;
            }
        }
        plan
    }

    /// A card's two numbers, and the turns that its leaps are expected to save over a step.
    fn read(&self, class: usize, ahead: &[u16; LONGEST_LEAP]) -> [u16; 3] {
        let [first, second, ref near @ ..] = self.near[class];
        let leaps = near.iter().chain(&self.far[class]).zip(&ahead[1..]);
        [
            first,
            second,
            leaps
                .map(|(&chance, &left)| share(ahead[0].saturating_sub(left), chance))
                .sum(),
        ]
    }
}

impl RoundedSolver {
    /// `None` where rounding will not do:
    /// - a player might need more turns than sixteen bits hold;
    /// - retry dice are so likely to overshoot into a forbidden leap that giving up after a second
    ///   try matters;
    /// - lanes differ so little that rounding makes them tie, which would send players to the first
    ///   lane.
    pub fn new(rules: &Rules, solver: &Solver) -> Option<Self> {
        let longest = |rank: usize| {
            solver
                .retry_table(0, Card::new(rank, 0))
                .turns(&[0.0; LONGEST_LEAP])
        };
        // An option that is not the best costs two turns more at most.
        let most =
            rules.ace as f64 * (0..ACE).map(longest).fold(0.0, f64::max) + longest(ACE) + 2.1;
        let turn = f64::from(TURN);
        if most * turn > f64::from(u16::MAX) || (rules.forbid_blocked_leap && rules.retry_dice > 1)
        {
            return None;
        }
        let keep_at_it = Plan::new(solver, |table| {
            let plans = table.later.last().unwrap_or(&table.first);
            (
                [plans.turns[3] * turn, table.sideways[2] * turn],
                plans.moves.map(|chances| chances[3]),
            )
        });
        let try_once = Plan::new(
            solver,
            |RetryTable {
                 first, sideways, ..
             }| {
                (
                    [first.fail[0] * 65536.0, sideways[1] * 65536.0],
                    first.moves.map(|chances| chances[0]),
                )
            },
        );
        let has_far_leaps = keep_at_it
            .far
            .as_flattened()
            .iter()
            .any(|&chance| chance > 0);
        let rounded = Self {
            keep_at_it,
            try_once,
            has_far_leaps,
            most: (most * turn) as u16,
        };
        (rounded.close_boards(rules, solver) <= MOST_CLOSE_BOARDS).then_some(rounded)
    }

    /// Counts the trial boards on which the two quickest lanes are close without being equal.
    fn close_boards(&self, rules: &Rules, solver: &Solver) -> usize {
        let characters = Character::all().step_by(Character::COUNT / TRIAL_BOARDS);
        let mut count = 0;
        for (deal, character) in (0..).zip(characters) {
            let id = GameId {
                seed: 0,
                deal,
                game: deal,
            };
            let board = rules.board.unwrap_or_else(|| Board::deal(rules.ace, id));
            let is_close = lead_of_the_quickest_lane(&self.solve(rules, &board, character)) < CLOSE;
            if is_close
                && lead_of_the_quickest_lane(&solver.solve(rules, &board, character)) > TOLERANCE
            {
                count += 1;
            }
        }
        count
    }

    pub fn solve(&self, rules: &Rules, board: &Board, character: Character) -> Solution {
        // By lane: the turns left after a move of one card, of two and so on, wherever it really
        // ends.
        let mut ahead = [[0; LONGEST_LEAP]; LANES];
        let mut rows = [[[0; LANES]; 4]; POSITIONS];
        for (position, cards) in board.0[..=rules.ace].iter().enumerate().rev() {
            let pips = cards.map(|card| rules.pips(character, card.suit()));
            let classes = from_fn(|lane| usize::from(pips[lane]) * RANKS + cards[lane].rank());
            rows[position] = self.cross(classes, &ahead, rules.may_go_sideways(position));
            for (lane, ahead) in ahead.iter_mut().enumerate() {
                let best = rows[position][Solution::BEST][lane];
                ahead.rotate_right(1);
                if position == rules.ace {
                    ahead.fill(best);
                } else if rules.stops_leap(cards[lane], pips[lane]) {
                    ahead.fill(if rules.forbid_blocked_leap {
                        u16::MAX
                    } else {
                        best
                    });
                }
                ahead[0] = best;
            }
        }
        Solution {
            rows: rows
                .map(|row| row.map(|lanes| lanes.map(|turns| f64::from(turns) / f64::from(TURN)))),
        }
    }

    /// One row of a [`Solution`].
    fn cross(
        &self,
        classes: [usize; LANES],
        ahead: &[[u16; LONGEST_LEAP]; LANES],
        may_go_sideways: bool,
    ) -> [[u16; LANES]; 4] {
        let kept: [_; LANES] = from_fn(|lane| self.keep_at_it.read(classes[lane], &ahead[lane]));
        let forward: [u16; LANES] = from_fn(|lane| kept[lane][0] + ahead[lane][0] - kept[lane][2]);
        if !may_go_sideways {
            return [forward; 4];
        }
        let beside = |lane: usize, option: usize| Spot { lane, position: 0 }.beside(option).lane;
        let entering = |best: [u16; LANES], lane: usize| kept[lane][1].saturating_add(best[lane]);
        // No lane is more than two sidesteps away.
        let mut best = forward;
        for _ in 0..2 {
            best = from_fn(|lane| {
                [LEFT, RIGHT]
                    .map(|side| entering(best, beside(lane, side)))
                    .into_iter()
                    .fold(forward[lane], u16::min)
            });
        }

        // An option that is not the best is tried once and given up, if that is quicker. It never
        // ties with the best.
        let once: [_; LANES] = from_fn(|lane| self.try_once.read(classes[lane], &ahead[lane]));
        let mut row = [best; 4];
        for lane in 0..LANES {
            let either = |kept_up: u16, given_up: u16| kept_up.min(given_up.max(best[lane] + 1));
            for side in [LEFT, RIGHT] {
                let other = beside(lane, side);
                row[side][lane] = either(
                    entering(best, other),
                    after_a_try(best[other], best[lane], once[other][1]),
                );
            }
            let (instead, [stays, _, saved]) = (row[LEFT][lane].min(row[RIGHT][lane]), once[lane]);
            row[FORWARD][lane] = either(
                forward[lane],
                after_a_try(ahead[lane][0], instead, stays) - saved,
            );
        }
        row
    }
}

/// In turns, from the first card, over the next quickest lane.
fn lead_of_the_quickest_lane(solution: &Solution) -> f64 {
    let mut turns = solution.rows[0][Solution::BEST];
    turns.sort_by(f64::total_cmp);
    turns[1] - turns[0]
}

fn share(turns: u16, chance: u16) -> u16 {
    ((u32::from(turns) * u32::from(chance)) >> 16) as u16
}

/// A turn, and then what is left after it has `moved` the player or the player has `stayed`.
fn after_a_try(moved: u16, stayed: u16, stays: u16) -> u16 {
    TURN + (moved - share(moved, stays)) + share(stayed, stays)
}
