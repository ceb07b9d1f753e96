//! Estimates how often a deal's favourite, the seat that its set-up makes likeliest to win, does
//! win. It needs deals that were each played many times with new dice.

use std::cmp::Reverse;

use super::estimate::Estimate;
use super::textbook::mean_of;
use super::unit::Unit;

/// With fewer deals than this, their results could agree by chance, so a win chance gets the whole
/// interval from 0 to 1. We chose the number by judgement.
const MIN_DEALS_FOR_INTERVAL: usize = 16;

/// Each seat's wins in one deal that was played many times: first in the even-numbered repeats,
/// then in the odd-numbered ones.
pub(crate) type DealWins<const SEATS: usize> = [[u32; 2]; SEATS];

/// Estimates the chance to win of a deal's likeliest winner, of its second likeliest and so on,
/// averaged over the deals.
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
    let least_margin = if deals.len() < MIN_DEALS_FOR_INTERVAL {
        1.0
    } else {
        0.0
    };
    let mut chances = Vec::new();
    for rank in 0..players {
        let on_same = mean_of(
            deals
                .iter()
                .map(|wins| wins_at_rank_in_sample(&wins[..players], rank) / repeats),
        );
        let on_other = mean_of(
            deals
                .iter()
                .map(|wins| wins_at_rank_cross_validated(&wins[..players], rank) / repeats),
        );
        let value = average + real_share * (on_same.value - average);
        let both =
            Estimate::covering_both(value, [on_same, on_other]).map(|bound| bound.clamp(0.0, 1.0));
        chances.push(Unit::Rate.widen(both, least_margin));
    }
    chances
}

/// Ranks the seats by their wins in all the repeats of one deal, and returns the wins of the seat
/// at `rank`, where 0 is the seat with the most.
fn wins_at_rank_in_sample(seats: &[[u32; 2]], rank: usize) -> f64 {
    let mut totals: Vec<u32> = seats.iter().map(|[even, odd]| even + odd).collect();
    totals.sort_by_key(|&total| Reverse(total));
    totals[rank].into()
}

/// Ranks the seats by their wins in one half of a deal's repeats, and counts the wins of the seat
/// at `rank` in the other half. Returns the sum of doing so both ways round.
fn wins_at_rank_cross_validated(seats: &[[u32; 2]], rank: usize) -> f64 {
    let mut wins = 0;
    for half in 0..2 {
        let mut ranked = seats.to_vec();
        ranked.sort_by_key(|wins| Reverse(wins[half]));
        wins += ranked[rank][1 - half];
    }
    wins.into()
}

/// The standard deviation of the seats' true win chances within a deal, as a share (0 to 1) of that
/// of their measured chances. The even and the odd repeats have independent luck, so their
/// covariance estimates the variance of the true chances.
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

    /// Simulates 256 two-player deals, and estimates the win chance of a deal's likelier winner.
    /// Player 1 wins `chances[0]` per cent of the time in even deals and `chances[1]` in odd ones.
    fn simulate_favourite_win_chance(seed: u64, repeats: usize, chances: [usize; 2]) -> Estimate {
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
                    .map(|seed| simulate_favourite_win_chance(seed, repeats, chances))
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
