//! Estimates how often the favourite of a deal wins, from deals that were each played many times.

use std::cmp::Reverse;

use super::estimate::Estimate;
use super::textbook::mean_of;
use super::unit::Unit;

/// Fewer deals than this can agree by chance, in our judgement, so they get the widest interval.
const FEWEST_DEALS: usize = 16;

/// Holds each seat's wins in the even repeats of one deal, and its wins in the odd repeats.
pub(crate) type DealWins<const SEATS: usize> = [[u32; 2]; SEATS];

/// Returns the chance of the favourite, of the second favourite and so on.
///
/// Seats that are ranked by the same games that measure them look too far apart, and seats that are
/// ranked by other games look too close. Each interval holds both measurements. Its value is the
/// first measurement, less the part of the spread that is luck.
pub(crate) fn chances_by_rank<const SEATS: usize>(
    deals: &[DealWins<SEATS>],
    players: usize,
    repeats: u64,
) -> Vec<Estimate> {
    let repeats = repeats as f64;
    let all_wins: u32 = deals.iter().flatten().flatten().sum();
    let average = f64::from(all_wins) / repeats / (deals.len() * players) as f64;
    let real_share = real_share_of_spread(deals, players);
    let least_margin = if deals.len() < FEWEST_DEALS { 1.0 } else { 0.0 };
    let mut chances = Vec::new();
    for rank in 0..players {
        let on_same = mean_of(
            deals
                .iter()
                .map(|wins| wins_on_same_games(&wins[..players], rank) / repeats),
        );
        let on_other = mean_of(
            deals
                .iter()
                .map(|wins| wins_on_other_games(&wins[..players], rank) / repeats),
        );
        let value = average + real_share * (on_same.value - average);
        let both =
            Estimate::spanning(value, [on_same, on_other]).map(|bound| bound.clamp(0.0, 1.0));
        chances.push(Unit::Rate.widen(both, least_margin));
    }
    chances
}

/// Counts the wins of the seat that has this rank over all the repeats.
fn wins_on_same_games(seats: &[[u32; 2]], rank: usize) -> f64 {
    let mut totals: Vec<u32> = seats.iter().map(|[even, odd]| even + odd).collect();
    totals.sort_by_key(|&total| Reverse(total));
    totals[rank].into()
}

/// Counts, in each half of the repeats, the wins of the seat that has this rank in the other half.
fn wins_on_other_games(seats: &[[u32; 2]], rank: usize) -> f64 {
    let mut wins = 0;
    for half in 0..2 {
        let mut ranked = seats.to_vec();
        ranked.sort_by_key(|wins| Reverse(wins[half]));
        wins += ranked[rank][1 - half];
    }
    wins.into()
}

/// Estimates how much of the spread between a deal's seats is not luck, from 0 to 1. The two halves
/// of the repeats have different luck, so their covariance is the variance of the true chances.
fn real_share_of_spread<const SEATS: usize>(deals: &[DealWins<SEATS>], players: usize) -> f64 {
    let mut covariance = 0.0;
    let mut variance = 0.0;
    for wins in deals {
        let totals = [0, 1].map(|half| wins.iter().map(|seat| f64::from(seat[half])).sum::<f64>());
        for seat in &wins[..players] {
            let [even, odd] =
                [0, 1].map(|half| f64::from(seat[half]) - totals[half] / players as f64);
            covariance += even * odd;
            variance += ((even + odd) / 2.0).powi(2);
        }
    }
    if covariance > 0.0 {
        (covariance / variance).min(1.0).sqrt()
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{GameId, Purpose};

    /// The first of two players wins with these chances, in per cent, in even and in odd deals.
    fn favourite(seed: u64, repeats: usize, chances: [usize; 2]) -> Estimate {
        let mut dice = GameId {
            seed,
            deal: 0,
            game: 0,
        }
        .luck(Purpose::Play)
        .stream();
        let mut deals = vec![DealWins::<2>::default(); 256];
        for (deal, wins) in deals.iter_mut().enumerate() {
            for repeat in 0..repeats {
                let winner = usize::from(dice.below(100) >= chances[deal % 2]);
                wins[winner][repeat % 2] += 1;
            }
        }
        chances_by_rank(&deals, 2, repeats as u64)[0]
    }

    #[test]
    fn the_favourite_s_chance_has_coverage_however_slight_its_edge() {
        for (chances, exact) in [([50, 50], 0.5), ([58, 42], 0.58), ([90, 30], 0.8)] {
            for repeats in [32, 128] {
                let found: Vec<Estimate> = (0..100)
                    .map(|seed| favourite(seed, repeats, chances))
                    .collect();
                let covering = found.iter().filter(|one| !one.excludes(exact)).count();
                let mean = found.iter().map(|one| one.value).sum::<f64>() / 100.0;
                assert!(
                    covering >= 93 && (mean - exact).abs() < 0.02,
                    "{exact}, {repeats}: {covering}, {mean}"
                );
            }
        }
    }
}
