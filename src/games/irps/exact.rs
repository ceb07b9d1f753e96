//! The exact expected turns of a lone player, from every card.
//!
//! A player never moves back, so the board is solved from the aces down, one row of four at a time.

use std::array::from_fn;

use super::board::{Board, LANES, POSITIONS, Spot};
use super::cards::{ACE, Card, Character, MAX_PIPS, RANKS, SUITS};
use super::odds::Odds;
use super::rules::Rules;
use super::schema::{FORWARD, LEFT, RIGHT};

/// Stands in for infinity, which a chance of 0 could not multiply.
const NEVER: f64 = 1e200;
/// No finite answer comes near this, and no chance is small enough to bring [`NEVER`] below it.
const ENDLESS: f64 = 1e100;
const LONGEST_LEAP: usize = POSITIONS - 1;
/// Most cards allow no longer a leap, and a fixed count keeps the loop over leaps free of branches.
const COMMON_LEAPS: usize = 6;

/// One number for each lane.
type Row = [f64; LANES];

/// One character's best play on one board, with no streak.
#[derive(Debug, Clone, Default)]
#[repr(align(64))]
pub(super) struct Solution {
    /// By position: the turns left after each option of `attempt`, then after the best of them.
    pub rows: [[Row; 4]; POSITIONS],
}

impl Solution {
    pub const BEST: usize = 3;

    #[inline(always)]
    pub fn turns(&self, from: Spot) -> f64 {
        self.after(from, Self::BEST)
    }

    #[inline(always)]
    pub fn after(&self, from: Spot, attempt: usize) -> f64 {
        self.rows[from.position][attempt][from.lane]
    }
}

/// What repeated attempts on a card come to, by pips and rank.
pub(super) struct Solver {
    ladders: Vec<[Ladder; RANKS]>,
}

struct Ladder {
    /// Forward attempts at streaks 0 to 3, then at longer streaks.
    first: Rungs,
    later: Vec<Rungs>,
    longest_leap: usize,
    first_success: f64,
    /// The expected sideways attempts until one succeeds, from a streak of 0 and of 1.
    sidesteps: [f64; 2],
}

/// Four forward attempts at successive streaks, side by side.
#[derive(Clone, Default)]
#[repr(align(32))]
struct Rungs {
    turns: [f64; 4],
    /// The chance of having to go on to the next streak.
    fail: [f64; 4],
    /// The chance of earning a move of one card, of two, and so on.
    moves: [[f64; 4]; LONGEST_LEAP],
}

impl Solver {
    pub fn new(rules: &Rules, odds: &Odds) -> Self {
        Self { ladders: (0..=MAX_PIPS).map(|pips| from_fn(|rank| Ladder::new(rules, odds, pips, rank))).collect() }
    }

    #[inline(always)]
    pub fn solve(&self, rules: &Rules, board: &Board, character: Character, solution: &mut Solution) {
        let pips: [u8; SUITS] = from_fn(|suit| character.pips(suit));
        // By lane: the turns left after a move that aims for each position, wherever it really ends.
        let mut landings = [[0.0; POSITIONS + LONGEST_LEAP]; LANES];
        for position in (0..=rules.ace).rev() {
            let cards = board.0[position];
            let row = Crossing {
                ladders: from_fn(|lane| &self.ladders[usize::from(pips[cards[lane].suit()])][cards[lane].rank()]),
                ahead: from_fn(|lane| landings[lane][position + 1..].first_chunk().expect("the lanes are padded")),
            };
            let solved = row.solve(rules.may_go_sideways(position));
            for (lane, card) in cards.into_iter().enumerate() {
                let turns = solved[Solution::BEST][lane];
                if position == rules.ace {
                    landings[lane][position..][..LONGEST_LEAP].fill(turns);
                } else if rules.stops_leap(card, pips[card.suit()]) {
                    landings[lane][position..][..LONGEST_LEAP].fill(if rules.forbid_blocked_leap {
                        NEVER
                    } else {
                        turns
                    });
                }
                landings[lane][position] = turns;
            }
            solution.rows[position] = from_fn(|option| from_fn(|lane| finite_or_infinite(solved[option][lane])));
        }
    }

    /// The expected turns of a player who stays in `lane` and takes every leap.
    pub fn straight(&self, rules: &Rules, board: &Board, character: Character, lane: usize) -> f64 {
        let mut turns = [0.0; POSITIONS + 1];
        for position in (0..=rules.ace).rev() {
            let spot = Spot { lane, position };
            let ladder = self.ladder(character, board.card(spot));
            let ahead: [f64; LONGEST_LEAP] =
                from_fn(|index| turns[rules.landing(board, character, spot, index + 1).unwrap_or(position + 1)]);
            let after = |next: f64, rungs: &Rungs| {
                let costs = rungs.costs(&ahead, f64::INFINITY, LONGEST_LEAP);
                (0..4).rev().fold(next, |next, rung| costs[rung] + rungs.fail[rung] * next)
            };
            turns[position] = after(ladder.later.iter().rev().fold(0.0, after), &ladder.first);
        }
        finite_or_infinite(turns[0])
    }

    /// The most cards that a roll on `card` can earn.
    pub fn longest_leap(&self, character: Character, card: Card) -> usize {
        self.ladder(character, card).longest_leap
    }

    fn ladder(&self, character: Character, card: Card) -> &Ladder {
        &self.ladders[usize::from(character.pips(card.suit()))][card.rank()]
    }
}

/// The four cards at one position, and what lies beyond each.
struct Crossing<'a> {
    ladders: [&'a Ladder; LANES],
    ahead: [&'a [f64; LONGEST_LEAP]; LANES],
}

impl Crossing<'_> {
    /// One row of a [`Solution`].
    ///
    /// A sideways attempt only gets likelier, so once begun it is kept up. A forward one may be worth
    /// dropping, since more dice can overshoot a good card. That is rare, and takes another pass.
    #[inline(always)]
    fn solve(&self, may_go_sideways: bool) -> [Row; 4] {
        let mut costs = [[0.0; 4]; LANES];
        for (lane, costs) in costs.iter_mut().enumerate() {
            let (ladder, ahead) = (self.ladders[lane], self.ahead[lane]);
            *costs = ladder.first.costs(ahead, ahead[0], ladder.longest_leap);
        }
        let mut forward = self.forward(&costs, [f64::INFINITY; LANES]);
        if !may_go_sideways {
            return [forward, [NEVER; LANES], [NEVER; LANES], forward];
        }
        loop {
            let best = self.best_of_ring(forward);
            let (left, right) = (self.sideways(best, LEFT), self.sideways(best, RIGHT));
            forward = self.forward(&costs, from_fn(|lane| lesser(left[lane], right[lane])));
            if (0..LANES).fold(true, |settled, lane| settled & (forward[lane] >= best[lane] * (1.0 - 1e-13))) {
                let mut row = [best; 4];
                (row[FORWARD], row[LEFT], row[RIGHT]) = (forward, left, right);
                return row;
            }
        }
    }

    /// The turns left after a forward attempt, if giving up after any failure leaves `instead`.
    #[inline(always)]
    fn forward(&self, costs: &[[f64; 4]; LANES], instead: Row) -> Row {
        let mut next = [0.0; LANES];
        if self.ladders.iter().fold(false, |any, ladder| any | !ladder.later.is_empty()) {
            next = from_fn(|lane| self.ladders[lane].after_four_failures(self.ahead[lane], instead[lane]));
        }
        for rung in (0..4).rev() {
            next = from_fn(|lane| {
                costs[lane][rung] + self.ladders[lane].first.fail[rung] * lesser(next[lane], instead[lane])
            });
        }
        next
    }

    /// No lane is more than two sidesteps away.
    #[inline(always)]
    fn best_of_ring(&self, mut best: Row) -> Row {
        for _ in 0..2 {
            let entering: Row = from_fn(|lane| self.ladders[lane].sidesteps[0] + best[lane]);
            best =
                from_fn(|lane| lesser(best[lane], lesser(entering[beside(lane, LEFT)], entering[beside(lane, RIGHT)])));
        }
        best
    }

    #[inline(always)]
    fn sideways(&self, best: Row, option: usize) -> Row {
        from_fn(|lane| {
            let (ladder, there) = (self.ladders[beside(lane, option)], best[beside(lane, option)]);
            1.0 + ladder.first_success * there
                + (1.0 - ladder.first_success) * lesser(ladder.sidesteps[1] + there, best[lane])
        })
    }
}

impl Rungs {
    /// Each attempt's own turn, and what is left if it moves on. A leap worse than `step` is declined.
    #[inline(always)]
    fn costs(&self, ahead: &[f64; LONGEST_LEAP], step: f64, longest_leap: usize) -> [f64; 4] {
        let mut costs = self.turns;
        let mut add = |leaps: std::ops::Range<usize>| {
            for leap in leaps {
                let left = lesser(ahead[leap], step);
                costs = from_fn(|rung| costs[rung] + self.moves[leap][rung] * left);
            }
        };
        add(0..COMMON_LEAPS);
        if longest_leap > COMMON_LEAPS {
            add(COMMON_LEAPS..LONGEST_LEAP);
        }
        costs
    }
}

impl Ladder {
    fn new(rules: &Rules, odds: &Odds, pips: usize, rank: usize) -> Self {
        let (first_dice, need) = (usize::from(rules.base_dice) + pips, usize::from(rules.difficulty[rank]));
        let dice = |streak: usize| first_dice + usize::from(rules.retry_dice) * streak;
        let failure = |streak: usize| odds.chance_of(dice(streak), 0..need);
        let steady_tries = lesser(1.0 / odds.success(first_dice, rank), NEVER);
        // The expected attempts after a first failure, for a player who keeps at it.
        let retries = match rules.retry_dice {
            0 => steady_tries,
            _ => {
                (1..)
                    .take_while(|&streak| dice(streak) < need)
                    .map(failure)
                    .fold((1.0, 1.0), |(tries, reach), fail| (tries + reach * fail, reach * fail))
                    .0
            }
        };
        let moves = |streak: usize| -> [f64; LONGEST_LEAP] {
            let longest = if rules.leaps { LONGEST_LEAP } else { 1 };
            from_fn(|index| match index + 1 {
                cards if cards < longest => odds.chance_of(dice(streak), cards * need..(cards + 1) * need),
                cards if cards == longest => odds.chance_of(dice(streak), cards * need..usize::MAX),
                _ => 0.0,
            })
        };

        // Each attempt as (turns, chance to go on, moves). One that repeats for ever is summed into the last.
        let mut attempts = vec![(1.0, failure(0), moves(0))];
        if rank == ACE {
            attempts.push((retries, 0.0, [0.0; LONGEST_LEAP]));
        } else if rules.retry_dice == 0 && rules.auto_advance == 0 {
            attempts.push((steady_tries, 0.0, moves(0).map(|chance| chance * steady_tries)));
        } else {
            while attempts[attempts.len() - 1].1 > 0.0 && attempts.len() != usize::from(rules.auto_advance) {
                attempts.push((1.0, failure(attempts.len()), moves(attempts.len())));
            }
            let (_, fail, moves) = attempts.last_mut().expect("there is a first attempt");
            moves[0] += std::mem::take(fail);
        }

        let mut rungs = vec![Rungs::default(); attempts.len().div_ceil(4)];
        for (streak, (turns, fail, moves)) in attempts.iter().enumerate() {
            let (rungs, rung) = (&mut rungs[streak / 4], streak % 4);
            (rungs.turns[rung], rungs.fail[rung]) = (*turns, *fail);
            rungs.moves.iter_mut().zip(moves).for_each(|(chances, chance)| chances[rung] = *chance);
        }
        Self {
            first: rungs.remove(0),
            later: rungs,
            longest_leap: (1..=LONGEST_LEAP)
                .rfind(|cards| attempts.iter().any(|(_, _, moves)| moves[cards - 1] > 0.0))
                .unwrap_or(0),
            first_success: odds.success(first_dice, rank),
            sidesteps: if rules.sideways_retry { [1.0 + failure(0) * retries, retries] } else { [steady_tries; 2] },
        }
    }

    #[inline(always)]
    fn after_four_failures(&self, ahead: &[f64; LONGEST_LEAP], instead: f64) -> f64 {
        let mut next = 0.0;
        for rungs in self.later.iter().rev() {
            let costs = rungs.costs(ahead, ahead[0], self.longest_leap);
            for rung in (0..4).rev() {
                next = costs[rung] + rungs.fail[rung] * lesser(next, instead);
            }
        }
        next
    }
}

#[inline(always)]
fn beside(lane: usize, option: usize) -> usize {
    Spot { lane, position: 0 }.beside(option).lane
}

/// One instruction, where `f64::min` takes three to mind the NaNs that cannot occur here.
#[inline(always)]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
fn finite_or_infinite(turns: f64) -> f64 {
    if turns < ENDLESS { turns } else { f64::INFINITY }
}
