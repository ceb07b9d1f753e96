//! What repeated attempts on one card come to, for the exact solver.

use std::array::from_fn;

use super::board::POSITIONS;
use super::cards::ACE;
use super::odds::Odds;
use super::rules::Rules;

/// Stands in for infinity, which a chance of 0 could not multiply.
pub(super) const NEVER: f64 = 1e200;
pub(super) const LONGEST_LEAP: usize = POSITIONS - 1;

/// For one rank and one number of pips.
pub(super) struct RetryTable {
    /// Up to one to four forward attempts, then up to more. The last plan never gives up.
    pub first: Plans,
    pub later: Vec<Plans>,
    /// The most cards that a roll can earn.
    pub longest_leap: usize,
    /// The chances that a first sideways attempt succeeds and fails; then the expected attempts
    /// until one succeeds, from a streak of 0 and of 1.
    pub sideways: [f64; 4],
}

/// Four plans side by side: to attempt the card up to some number of times in a row.
#[derive(Clone, Default)]
#[repr(align(32))]
pub(super) struct Plans {
    /// The expected attempts.
    pub turns: [f64; 4],
    /// The chance of still standing on the card after them.
    pub fail: [f64; 4],
    /// The chance of having earned a move of one card, of two, and so on.
    pub moves: [[f64; 4]; LONGEST_LEAP],
}

impl RetryTable {
    pub fn new(rules: &Rules, odds: &Odds, pips: usize, rank: usize) -> Self {
        let (first_dice, need) = (
            usize::from(rules.base_dice) + pips,
            usize::from(rules.difficulty[rank]),
        );
        let dice = |streak: usize| first_dice + usize::from(rules.retry_dice) * streak;
        // The smaller of the two chances is the more exact. A sum just short of 1 would let a
        // player slip past an unbeatable card, and the solver would chase that gain for ever.
        let failure = |streak: usize| match odds.success(dice(streak), rank) {
            success if success < 0.5 => 1.0 - success,
            _ => odds.chance_of(dice(streak), 0..need),
        };
        let steady_tries = (1.0 / odds.success(first_dice, rank)).min(NEVER);
        // The expected attempts after a first failure, for a player who keeps at it.
        let retries = if rules.retry_dice == 0 {
            steady_tries
        } else {
            let failures = (1..).take_while(|&streak| dice(streak) < need).map(failure);
            failures
                .fold((1.0, 1.0), |(tries, reach), fail| {
                    (tries + reach * fail, reach * fail)
                })
                .0
        };
        let moves = |streak: usize| -> [f64; LONGEST_LEAP] {
            let longest = if rules.leaps { LONGEST_LEAP } else { 1 };
            from_fn(|index| match index + 1 {
                cards if cards < longest => {
                    odds.chance_of(dice(streak), cards * need..(cards + 1) * need)
                }
                cards if cards == longest => odds.chance_of(dice(streak), cards * need..usize::MAX),
                _ => 0.0,
            })
        };

        // Each attempt as (turns, chance to go on, moves). One that repeats for ever is summed into
        // the last.
        let mut attempts = vec![(1.0, failure(0), moves(0))];
        if rank == ACE {
            attempts.push((retries, 0.0, [0.0; LONGEST_LEAP]));
        } else if rules.retry_dice == 0 && rules.auto_advance == 0 {
            attempts.push((
                steady_tries,
                0.0,
                moves(0).map(|chance| chance * steady_tries),
            ));
        } else {
            while attempts[attempts.len() - 1].1 > 0.0
                && attempts.len() != usize::from(rules.auto_advance)
            {
                attempts.push((1.0, failure(attempts.len()), moves(attempts.len())));
            }
            let (_, fail, moves) = attempts.last_mut().expect("there is a first attempt");
            moves[0] += std::mem::take(fail);
        }

        let mut plans = vec![Plans::default(); attempts.len().div_ceil(4)];
        let (mut turns, mut fail, mut earned) = (0.0, 1.0, [0.0; LONGEST_LEAP]);
        for count in 0..4 * plans.len() {
            if let Some((own_turns, own_fail, moves)) = attempts.get(count) {
                earned
                    .iter_mut()
                    .zip(moves)
                    .for_each(|(earned, chance)| *earned += fail * chance);
                (turns, fail) = (turns + fail * own_turns, fail * own_fail);
            }
            let (plans, plan) = (&mut plans[count / 4], count % 4);
            (plans.turns[plan], plans.fail[plan]) = (turns, fail);
            plans
                .moves
                .iter_mut()
                .zip(earned)
                .for_each(|(chances, chance)| chances[plan] = chance);
        }
        let success = odds.success(first_dice, rank);
        let sidesteps = if rules.sideways_retry {
            [1.0 + failure(0) * retries, retries]
        } else {
            [steady_tries; 2]
        };
        let can_earn = |cards: &usize| attempts.iter().any(|(_, _, moves)| moves[cards - 1] > 0.0);
        Self {
            first: plans.remove(0),
            later: plans,
            longest_leap: (1..=LONGEST_LEAP).rfind(can_earn).unwrap_or(0),
            sideways: [success, 1.0 - success, sidesteps[0], sidesteps[1]],
        }
    }

    /// The expected turns of a player who keeps attempting, given the turns left after each move.
    pub fn turns(&self, after_move: &[f64; LONGEST_LEAP]) -> f64 {
        let plans = self.later.last().unwrap_or(&self.first);
        plans.turns[3]
            + plans
                .moves
                .iter()
                .zip(after_move)
                .map(|(chances, left)| chances[3] * left)
                .sum::<f64>()
    }
}
