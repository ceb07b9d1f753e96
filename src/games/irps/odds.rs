//! The chances of a pool of dice, GM dice included, and how both engines turn a draw into a total.

use super::cards::{MAX_PIPS, RANKS};
use super::rules::{Favour, Rules};
use crate::games::prelude::*;

/// One GM die for each piece, and one for flair.
pub(super) const MAX_GM_DICE: usize = 4;

/// The odds of every seat that the GM favours alike.
pub(super) struct Odds {
    /// By the number of dice before the GM's: the chance of each total.
    totals: Vec<Vec<f64>>,
    /// Likewise: the chance of reaching each total.
    reaching: Vec<Vec<Chance>>,
    /// By dice and rank.
    successes: Vec<[f64; RANKS]>,
}

impl Odds {
    pub fn new(rules: &Rules, favour: Favour) -> Self {
        // A pool as large as the difficulty cannot fail, so retries stop adding dice there.
        let hardest = usize::from(rules.difficulty.into_iter().max().unwrap_or(1));
        let first_try =
            usize::from(rules.base_dice + rules.opening_dice.iter().max().unwrap_or(&0)) + MAX_PIPS;
        let most_dice = if rules.retry_dice == 0 {
            first_try
        } else {
            first_try.max(hardest - 1 + usize::from(rules.retry_dice))
        };

        let mut gm_alone = vec![0.0; 6 * MAX_GM_DICE + 1];
        for (sums, weight) in pools(vec![1.0]).zip(favour.dice_chances()) {
            gm_alone
                .iter_mut()
                .zip(sums)
                .for_each(|(total, chance)| *total += weight * chance);
        }
        let totals: Vec<Vec<f64>> = pools(gm_alone).take(most_dice + 1).collect();
        let tails: Vec<Vec<f64>> = totals.iter().map(|totals| tails(totals)).collect();
        let success = |tails: &Vec<f64>| {
            rules
                .difficulty
                .map(|need| tails.get(usize::from(need)).copied().unwrap_or(0.0))
        };
        Self {
            reaching: tails
                .iter()
                .map(|tails| tails.iter().copied().map(Chance::new).collect())
                .collect(),
            successes: tails.iter().map(success).collect(),
            totals,
        }
    }

    pub fn most_dice(&self) -> usize {
        self.totals.len() - 1
    }

    #[inline(always)]
    pub fn success(&self, dice: usize, rank: usize) -> f64 {
        self.successes[dice][rank]
    }

    /// The chance of a total in `range`, summed term by term so that a tiny one keeps its digits.
    pub fn chance_of(&self, dice: usize, range: std::ops::Range<usize>) -> f64 {
        self.totals[dice]
            .iter()
            .take(range.end)
            .skip(range.start)
            .fold(0.0, |sum, chance| sum + chance)
    }

    pub fn reaching(&self, dice: usize, total: usize) -> Chance {
        self.reaching[dice]
            .get(total)
            .copied()
            .unwrap_or(Chance::new(0.0))
    }

    /// The total that a uniform `draw` stands for; a lower draw is a higher total.
    #[inline(always)]
    pub fn total(&self, dice: usize, draw: u32) -> usize {
        self.reaching[dice].partition_point(|chance| chance.covers(draw)) - 1
    }
}

impl Favour {
    /// The chance of each number of GM dice.
    pub fn dice_chances(self) -> [f64; MAX_GM_DICE + 1] {
        let mut chances = [0.0; MAX_GM_DICE + 1];
        chances[0] = 1.0;
        for die in [self.attribute, self.attribute, self.attribute, self.flair] {
            for count in (1..=MAX_GM_DICE).rev() {
                chances[count] = chances[count] * (1.0 - die) + chances[count - 1] * die;
            }
            chances[0] *= 1.0 - die;
        }
        chances
    }
}

/// The chances of each total: of `start`, then with one die more each time.
pub(super) fn pools(start: Vec<f64>) -> impl Iterator<Item = Vec<f64>> {
    std::iter::successors(Some(start), |fewer| {
        // An empty sum is -0.0, which adding 0.0 turns into 0.0.
        let with_one_more = |total: usize| {
            fewer[total.saturating_sub(6)..total.min(fewer.len())]
                .iter()
                .sum::<f64>()
                / 6.0
                + 0.0
        };
        Some((0..fewer.len() + 6).map(with_one_more).collect())
    })
}

/// The chance of reaching each total: exactly 1 where nothing lower can come up.
fn tails(totals: &[f64]) -> Vec<f64> {
    let mut tails = totals.to_vec();
    for total in (1..tails.len()).rev() {
        tails[total - 1] = (tails[total - 1] + tails[total]).min(1.0);
    }
    let lowest = totals.iter().position(|&chance| chance > 0.0).unwrap_or(0);
    tails[..=lowest].fill(1.0);
    tails
}
