//! The exact expected turns of a lone player, from every card.
//!
//! A player never moves back, so the board is solved from the aces down, one row of four at a time.
//! Only additions, products and minima are used, so every instruction set gives the same bits.

use std::array::from_fn;
use std::hint::black_box;

use fearless_simd::prelude::{Select, SimdBase, SimdCombine, SimdMask, SimdSplit};
use fearless_simd::{Level, Simd, f64x4, mask64x4};

use super::board::{Board, LANES, POSITIONS, Spot};
use super::cards::{Card, Character, MAX_PIPS, RANKS, SUITS};
use super::odds::Odds;
use super::retry_table::{LONGEST_LEAP, NEVER, Plans, RetryTable};
use super::rules::Rules;
use super::schema::{FORWARD, LEFT, RIGHT};
use crate::vector::{apart, with_simd};

/// No finite answer comes near this, and no chance is small enough to bring [`NEVER`] below it.
const ENDLESS: f64 = 1e100;
/// Most cards allow no longer a leap, and a fixed count keeps the loop over leaps free of branches.
const COMMON_LEAPS: usize = 6;

/// One number for each lane.
type Row<S> = f64x4<S>;

/// One character's best play on one board, with no streak.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Solution {
    /// By position: the turns left after each option of `attempt`, then after the best of them.
    pub rows: [[[f64; LANES]; 4]; POSITIONS],
}

impl Solution {
    pub const BEST: usize = 3;

    pub fn turns(&self, from: Spot) -> f64 {
        self.after(from, Self::BEST)
    }

    pub fn after(&self, from: Spot, attempt: usize) -> f64 {
        self.rows[from.position][attempt][from.lane]
    }
}

pub(super) struct Solver {
    /// By pips, then rank.
    retry_tables: Vec<RetryTable>,
}

/// One character's way down a board.
struct Descent<'a, S: Simd> {
    solver: &'a Solver,
    pips: [u8; SUITS],
    /// The turns left after a move of one card, of two and so on, wherever it really ends.
    ahead: [Row<S>; LONGEST_LEAP],
}

impl Solver {
    pub fn new(rules: &Rules, odds: &Odds) -> Self {
        let with_pips = |pips| (0..RANKS).map(move |rank| RetryTable::new(rules, odds, pips, rank));
        Self {
            retry_tables: (0..=MAX_PIPS).flat_map(with_pips).collect(),
        }
    }

    pub fn solve(&self, rules: &Rules, board: &Board, character: Character) -> Solution {
        let mut solution = Solution::default();
        with_simd!(Level::new(), simd => {
            let mut descent = self.descend(simd, rules, character);
            for position in (0..=rules.ace).rev() {
                descent.solve_row(rules, position, board.0[position], &mut solution);
            }
        });
        solution
    }

    #[inline(always)]
    fn descend<S: Simd>(&self, simd: S, rules: &Rules, character: Character) -> Descent<'_, S> {
        Descent {
            solver: self,
            pips: from_fn(|suit| rules.pips(character, suit)),
            ahead: [Row::splat(simd, 0.0); LONGEST_LEAP],
        }
    }

    /// The expected turns of a player who stays in its lane and takes every leap.
    pub fn straight(&self, rules: &Rules, board: &Board, character: Character, from: Spot) -> f64 {
        let mut turns = [0.0; POSITIONS + 1];
        for position in (0..=rules.ace).rev() {
            let spot = from.at(position);
            let card = board.card(spot);
            let landing = |cards| {
                rules
                    .landing(board, character, spot, cards)
                    .unwrap_or(position + 1)
            };
            let after_move = from_fn(|index| turns[landing(index + 1)]);
            turns[position] = self
                .retry_table(rules.pips(character, card.suit()), card)
                .turns(&after_move);
        }
        if turns[from.position] < ENDLESS {
            turns[from.position]
        } else {
            f64::INFINITY
        }
    }

    #[inline(always)]
    pub fn retry_table(&self, pips: u8, card: Card) -> &RetryTable {
        &self.retry_tables[usize::from(pips) * RANKS + card.rank()]
    }
}

impl<S: Simd> Descent<'_, S> {
    /// Positions must come in order, from the aces down.
    #[inline(always)]
    fn solve_row(
        &mut self,
        rules: &Rules,
        position: usize,
        cards: [Card; LANES],
        solution: &mut Solution,
    ) {
        let simd = self.ahead[0].simd;
        let (mut retry_tables, mut stops) = ([&self.solver.retry_tables[0]; LANES], 0);
        for (lane, card) in cards.into_iter().enumerate() {
            retry_tables[lane] = self.solver.retry_table(self.pips[card.suit()], card);
            stops |= u64::from(rules.stops_leap(card, self.pips[card.suit()])) << lane;
        }
        let solved =
            Crossing::new(retry_tables, &self.ahead).solve(rules.may_go_sideways(position));
        for (stored, turns) in solution.rows[position].iter_mut().zip(solved) {
            turns
                .simd_lt(ENDLESS)
                .select(turns, Row::splat(simd, f64::INFINITY))
                .store_array(stored);
        }

        let (turns, is_ace) = (solved[Solution::BEST], position == rules.ace);
        let stops = mask64x4::from_bitmask(simd, if is_ace { u64::MAX } else { stops });
        let when_stopped = if rules.forbid_blocked_leap && !is_ace {
            Row::splat(simd, NEVER)
        } else {
            turns
        };
        for leap in (1..LONGEST_LEAP).rev() {
            self.ahead[leap] = stops.select(when_stopped, self.ahead[leap - 1]);
        }
        self.ahead[0] = turns;
    }
}

/// The four cards at one position, and what lies beyond each.
struct Crossing<'a, S: Simd> {
    retry_tables: [&'a RetryTable; LANES],
    ahead: &'a [Row<S>; LONGEST_LEAP],
    has_later_plans: bool,
    /// By plan: its turns plus what is left if it moves on, and its chance of not doing so.
    costs: [Row<S>; 4],
    fails: [Row<S>; 4],
}

impl<'a, S: Simd> Crossing<'a, S> {
    #[inline(always)]
    fn new(retry_tables: [&'a RetryTable; LANES], ahead: &'a [Row<S>; LONGEST_LEAP]) -> Self {
        let simd = ahead[0].simd;
        let plans = retry_tables.map(|retry_table| &retry_table.first);
        let mut costs = by_lane(simd, plans.map(|plans| &plans.turns));
        add_moves(&mut costs, plans, ahead, 0..COMMON_LEAPS);
        if retry_tables.iter().fold(0, |longest, retry_table| {
            retry_table.longest_leap.max(longest)
        }) > COMMON_LEAPS
        {
            add_moves(&mut costs, plans, ahead, COMMON_LEAPS..LONGEST_LEAP);
        }
        Self {
            retry_tables,
            ahead,
            has_later_plans: retry_tables.iter().fold(false, |any, retry_table| {
                any | !retry_table.later.is_empty()
            }),
            costs: transposed(costs),
            fails: transposed(by_lane(simd, plans.map(|plans| &plans.fail))),
        }
    }

    /// One row of a [`Solution`].
    ///
    /// A sideways attempt only gets likelier, so once begun it is kept up. A forward one may be
    /// worth dropping, since more dice can overshoot a good card. That is rare, and takes another
    /// pass.
    #[inline(always)]
    fn solve(&self, may_go_sideways: bool) -> [Row<S>; 4] {
        let never = Row::splat(self.ahead[0].simd, NEVER);
        let mut forward = self.forward(never);
        if !may_go_sideways {
            return [forward, never, never, forward];
        }
        let [success, failure, tries, retries] = transposed(by_lane(
            never.simd,
            self.retry_tables.map(|retry_table| &retry_table.sideways),
        ));
        loop {
            // No lane is more than two sidesteps away.
            let mut best = forward;
            for _ in 0..2 {
                best = best.min(on_the_left(tries + best).min(on_the_right(tries + best)));
            }
            let (arriving, retrying) = (success * best + 1.0, retries + best);
            let left =
                on_the_left(arriving) + on_the_left(failure) * on_the_left(retrying).min(best);
            let right =
                on_the_right(arriving) + on_the_right(failure) * on_the_right(retrying).min(best);
            forward = self.forward(left.min(right));
            if forward.simd_ge(best * (1.0 - 1e-13)).all_true() {
                let mut row = [best; 4];
                (row[FORWARD], row[LEFT], row[RIGHT]) = (forward, left, right);
                return row;
            }
        }
    }

    /// The turns left after a forward attempt, if giving up after any failure leaves `instead`.
    #[inline(always)]
    fn forward(&self, instead: Row<S>) -> Row<S> {
        let best = best_plan(self.costs, self.fails, instead);
        if self.has_later_plans {
            best.min(best_later_plan(self.retry_tables, self.ahead, instead))
        } else {
            best
        }
    }
}

#[inline(always)]
fn best_plan<S: Simd>([a, b, c, d]: [Row<S>; 4], fails: [Row<S>; 4], instead: Row<S>) -> Row<S> {
    (a + fails[0] * instead)
        .min(b + fails[1] * instead)
        .min((c + fails[2] * instead).min(d + fails[3] * instead))
}

/// Only rules without an early free step have plans of more than four attempts.
#[inline(always)]
fn best_later_plan<S: Simd>(
    retry_tables: [&RetryTable; LANES],
    ahead: &[Row<S>; LONGEST_LEAP],
    instead: Row<S>,
) -> Row<S> {
    apart(
        instead.simd,
        #[inline(always)]
        || {
            let mut best = Row::splat(instead.simd, f64::INFINITY);
            for later in 0..retry_tables
                .iter()
                .fold(0, |most, retry_table| retry_table.later.len().max(most))
            {
                let plans = retry_tables
                    .map(|retry_table| retry_table.later.get(later).unwrap_or(&retry_table.first));
                let mut costs = by_lane(instead.simd, plans.map(|plans| &plans.turns));
                add_moves(&mut costs, plans, ahead, 0..LONGEST_LEAP);
                let fails = by_lane(instead.simd, plans.map(|plans| &plans.fail));
                best = best.min(best_plan(transposed(costs), transposed(fails), instead));
            }
            best
        },
    )
}

/// Adds, by lane and then plan, what is left after these leaps. One that is worse than a step is
/// declined.
#[inline(always)]
fn add_moves<S: Simd>(
    costs: &mut [f64x4<S>; LANES],
    plans: [&Plans; LANES],
    ahead: &[Row<S>; LONGEST_LEAP],
    leaps: std::ops::Range<usize>,
) {
    let (simd, mut lefts) = (ahead[0].simd, [[0.0; LANES]; LONGEST_LEAP]);
    for leap in leaps.clone() {
        ahead[leap].min(ahead[0]).store_array(&mut lefts[leap]);
    }
    // Spreading a number across a register is quicker from memory than from another register.
    let lefts = black_box(&lefts);
    for leap in leaps {
        for lane in 0..LANES {
            costs[lane] +=
                f64x4::load_array_ref(simd, &plans[lane].moves[leap]) * lefts[leap][lane];
        }
    }
}

#[inline(always)]
fn by_lane<S: Simd>(simd: S, [a, b, c, d]: [&[f64; 4]; LANES]) -> [f64x4<S>; LANES] {
    [
        f64x4::load_array_ref(simd, a),
        f64x4::load_array_ref(simd, b),
        f64x4::load_array_ref(simd, c),
        f64x4::load_array_ref(simd, d),
    ]
}

#[inline(always)]
fn transposed<S: Simd>([a, b, c, d]: [f64x4<S>; 4]) -> [f64x4<S>; 4] {
    let ((a0, a1), (b0, b1), (c0, c1), (d0, d1)) = (a.split(), b.split(), c.split(), d.split());
    [
        a0.zip_low(b0).combine(c0.zip_low(d0)),
        a0.zip_high(b0).combine(c0.zip_high(d0)),
        a1.zip_low(b1).combine(c1.zip_low(d1)),
        a1.zip_high(b1).combine(c1.zip_high(d1)),
    ]
}

#[inline(always)]
fn on_the_left<S: Simd>(row: Row<S>) -> Row<S> {
    row.rotate_elements_right::<1>()
}

#[inline(always)]
fn on_the_right<S: Simd>(row: Row<S>) -> Row<S> {
    row.rotate_elements_left::<1>()
}
