//! The chance that some dice reach a total.

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::text::grouped;

/// The highest total that several dice may be able to reach. The work grows with its square, and at
/// this size it takes under a millisecond.
const MAX_HIGHEST_TOTAL: i64 = 1_000;

/// Remembers, for each number of dice and of sides, the chance of each total or more.
#[derive(Default)]
pub(super) struct Chances(BTreeMap<(i64, i64), Vec<f64>>);

impl Chances {
    pub fn at_least(&mut self, dice: i64, total: i64, sides: i64) -> Result<f64> {
        if dice < 0 {
            return Err(Error::input(format!("cannot roll {dice} dice")));
        }
        if sides < 1 {
            return Err(Error::input(format!("a die cannot have {sides} sides")));
        }
        let highest = dice.saturating_mul(sides);
        if total <= dice {
            return Ok(1.0);
        }
        if total > highest {
            return Ok(0.0);
        }
        if dice == 1 {
            return Ok((sides - total + 1) as f64 / sides as f64);
        }
        if highest > MAX_HIGHEST_TOTAL {
            return Err(Error::input(format!(
                "`chance` takes dice that total at most {}, and {dice} dice of {sides} sides can \
                 roll more",
                grouped(MAX_HIGHEST_TOTAL as u64)
            )));
        }
        let chances = self.0.entry((dice, sides));
        Ok(
            chances.or_insert_with(|| chances_by_total(dice as usize, sides as usize))
                [total as usize],
        )
    }
}

/// Counts the ways to roll each total. The counts are exact up to 2^53, and within the limit above
/// they stay below 1e160.
fn chances_by_total(dice: usize, sides: usize) -> Vec<f64> {
    let mut ways = vec![1.0];
    for _ in 0..dice {
        let mut with_another_die = vec![0.0; ways.len() + sides];
        for (total, count) in ways.iter().enumerate() {
            for sum in &mut with_another_die[total + 1..=total + sides] {
                *sum += count;
            }
        }
        ways = with_another_die;
    }
    for total in (1..ways.len()).rev() {
        ways[total - 1] += ways[total];
    }
    ways.iter().map(|count| count / ways[0]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chances_are_those_of_counting_every_roll() {
        let mut chances = Chances::default();
        for (dice, sides) in [(0, 6), (1, 20), (2, 6), (3, 1), (4, 7), (5, 6)] {
            let rolls = i64::pow(sides, dice);
            let total_of = |roll: i64| {
                (0..dice)
                    .map(|die| roll / sides.pow(die) % sides + 1)
                    .sum::<i64>()
            };
            for total in -1..=32 {
                let hits = (0..rolls).filter(|&roll| total_of(roll) >= total).count();
                let found = chances.at_least(dice.into(), total, sides).unwrap();
                assert_eq!(
                    found,
                    hits as f64 / rolls as f64,
                    "{dice}d{sides} for {total}"
                );
            }
        }
    }

    #[test]
    fn the_most_dice_keep_their_precision() {
        let mut chances = Chances::default();
        let all_sixes = chances.at_least(166, 996, 6).unwrap();
        assert!((all_sixes * 6f64.powi(166) - 1.0).abs() < 1e-12);
        assert!(chances.at_least(167, 600, 6).is_err());
    }
}
