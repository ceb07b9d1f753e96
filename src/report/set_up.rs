//! How much the set-up decides: many deals, each played many times.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::check::{Area, Check, Measured, Threshold};
use super::headline::Headline;
use super::kind::{Effort, Needs, PlayerKind, is_mixed};
use super::runner::ReportRunner;
use super::words::{percent, round_percent};
use crate::document::{Axis, Block, Chart, Plot};
use crate::error::Result;
use crate::model::MAX_PLAYERS;
use crate::stats::{Estimate, Rows, Unit, highest, mean_of};

/// The games of each deal. With few, the true favourite is often missed, and the interval of its chance is wide.
const REPEATS: RangeInclusive<u64> = 32..=128;
/// Within that range there are this many deals, which fill the kernels.
const DEALS: u64 = 256;
/// Fewer can agree by chance, and so say nothing of their spread.
const FEWEST_DEALS: usize = 16;
/// The set-up may take a player this far from a fair share towards a sure win: to a half, with four players.
const HEAD_START: f64 = 1.0 / 3.0;
const RANKS: [&str; MAX_PLAYERS] = ["favourite", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"];

/// By seat: its wins in the even repeats of a deal, and in the odd ones.
type Wins = [[u32; 2]; MAX_PLAYERS];

/// A game gives it a picture, with [`causes_chart`].
pub(crate) const FAVOURITE: Check = Check {
    topic: "set_up",
    asks: "Does the set-up's favourite win too often?",
    fault: "Much is decided at set-up",
    area: Area::SetUp,
    headline: Headline::new("favourite", "the favourite's share of wins", ""),
    needs: Needs::MostWon,
    measure: |runner, kind, metric| {
        if !kind.has_rivals() || is_mixed(&kind.table) {
            return Ok(None);
        }
        let (figure, fair) = (chances(runner, kind)?[0], kind.fair_share());
        let words = format!(
            "the player whom the set-up favours wins {} of games, where a fair share is {}",
            percent(figure),
            round_percent(fair)
        );
        let measured = Measured::of(kind, metric, Threshold::Above(fair + (1.0 - fair) * HEAD_START), words);
        Ok(Some(Measured { figure, unit: Unit::Rate, command: Some(runner.command.clone()), ..measured }))
    },
    excuse: None,
    picture: None,
};

/// Each advantage on the scale of the findings: how often its holder wins. `own` names the game's own, with its rate.
pub(crate) fn causes_chart(
    runner: &ReportRunner,
    kinds: &[&PlayerKind],
    (own, rate): (&str, fn(&PlayerKind) -> Estimate),
) -> Result<Chart> {
    let series = |kind: &&PlayerKind| {
        let seat = highest(kind.seat_rates());
        Ok(kind.series([seat, rate(kind), chances(runner, kind)?[0]]))
    };
    let series = kinds.iter().filter(|kind| !is_mixed(&kind.table)).map(series).collect::<Result<_>>()?;
    let plot = Plot::bars(["the best seat", own, "the best set-up, all told"], series);
    let (x, y) = (Axis::plain("a player who has"), Axis::rate("games won"));
    Ok(Chart::new("causes", "What is each advantage worth?", x, y, plot).marked(kinds[0].fair_mark()))
}

/// The method, and every rank's chance.
pub(crate) fn blocks(runner: &ReportRunner, kinds: &[&PlayerKind]) -> Result<[Block; 2]> {
    let text = "We dealt many set-ups and played each many times, with everyone playing alike. A favourite looks too strong \
                in the games that picked it, and too weak in others, since some picks are wrong. The interval reaches \
                from one measurement to the other.";
    let equal = kinds.iter().filter(|kind| !is_mixed(&kind.table));
    let series = equal.map(|kind| Ok(kind.series(chances(runner, kind)?))).collect::<Result<_>>()?;
    let plot = Plot::bars(&RANKS[..kinds[0].players()], series);
    let (x, y) = (Axis::plain("the players, by their prospects at set-up"), Axis::rate("games won"));
    let chart = Chart::new("favourite", "How often does the favourite win?", x, y, plot);
    Ok([Block::Text(text.into()), Block::Chart(chart.marked(kinds[0].fair_mark()))])
}

/// The chance of the favourite, of the second favourite and so on.
fn chances(runner: &ReportRunner, kind: &PlayerKind) -> Result<Vec<Estimate>> {
    if kind.lacks(Needs::MostWon).is_some() {
        return Ok(vec![Estimate::UNDEFINED; kind.players()]);
    }
    let effort = if kind.effort == Effort::Full { Effort::Sketch } else { kind.effort };
    let games = runner.affordable(runner.games(effort), &[&kind.table])?;
    let repeats = (games / DEALS / 2 * 2).clamp(*REPEATS.start(), *REPEATS.end());
    runner.favourites.get_or((kind.table.clone(), games), || {
        let row_schema = kind.outcome.sample().row_schema();
        let seats = (1..=kind.players()).filter_map(|seat| row_schema.metric(&format!("win_rate.seat{seat}")));
        let won: Vec<_> = seats.map(|metric| &metric.statistic.ratios()[0].count).collect();
        let add = |wins: &mut Wins, repeat: u64, rows: &Rows, row: usize| {
            wins.iter_mut().zip(&won).for_each(|(wins, won)| wins[repeat as usize % 2] += won.value(rows, row) as u32);
        };
        let deals = runner.base.repeat_deals(&kind.table, [(games / repeats).max(2), repeats], add)?;
        Ok(by_rank(&deals, kind.players(), repeats))
    })
}

/// Seats that are ranked by the games that measure them look too far apart, and seats that are ranked by other games too
/// close. Each interval holds both measurements. Its value is the first, less the part of the spread that is luck.
fn by_rank(deals: &[Wins], players: usize, repeats: u64) -> Vec<Estimate> {
    let chance = |wins: u32| f64::from(wins) / repeats as f64;
    let all_wins: u32 = deals.iter().flatten().flatten().sum();
    let average = chance(all_wins) / (deals.len() * players) as f64;
    let real_share = real_share_of_spread(deals, players);
    let least_margin = if deals.len() < FEWEST_DEALS { 1.0 } else { 0.0 };
    let mut by_rank = Vec::new();
    for rank in 0..players {
        let on_same = mean_of(deals.iter().map(|wins| chance(wins_on_same_games(&wins[..players], rank))));
        let on_other = mean_of(deals.iter().map(|wins| chance(wins_on_other_games(&wins[..players], rank))));
        let value = average + real_share * (on_same.value - average);
        let both = Estimate::spanning(value, [on_same, on_other]).map(|bound| bound.clamp(0.0, 1.0));
        by_rank.push(Unit::Rate.widen(both, least_margin));
    }
    by_rank
}

/// Those of the seat that has this rank over all the repeats.
fn wins_on_same_games(seats: &[[u32; 2]], rank: usize) -> u32 {
    let mut totals: Vec<u32> = seats.iter().map(|[even, odd]| even + odd).collect();
    totals.sort_by_key(|&total| Reverse(total));
    totals[rank]
}

/// Each half of the repeats ranks the seats for the other.
fn wins_on_other_games(seats: &[[u32; 2]], rank: usize) -> u32 {
    let mut wins = 0;
    for half in 0..2 {
        let mut ranked = seats.to_vec();
        ranked.sort_by_key(|wins| Reverse(wins[half]));
        wins += ranked[rank][1 - half];
    }
    wins
}

/// How much of the spread between the seats of a deal is not luck, from 0 to 1. Luck differs between the halves, so their
/// covariance is the variance of the true chances.
fn real_share_of_spread(deals: &[Wins], players: usize) -> f64 {
    let (mut covariance, mut variance) = (0.0, 0.0);
    for wins in deals {
        let average = |half: usize| f64::from(wins.iter().map(|seat| seat[half]).sum::<u32>()) / players as f64;
        for seat in &wins[..players] {
            let [even, odd] = [0, 1].map(|half| f64::from(seat[half]) - average(half));
            covariance += even * odd;
            variance += ((even + odd) / 2.0).powi(2);
        }
    }
    if covariance > 0.0 { (covariance / variance).min(1.0).sqrt() } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{GameId, Purpose};

    /// The chance of the first of two players, in per cent, by deal.
    type FirstSeat = fn(usize) -> usize;

    fn favourite(seed: u64, repeats: usize, chance: FirstSeat) -> Estimate {
        let mut dice = GameId { seed, deal: 0, game: 0 }.luck(Purpose::Play).stream();
        let deal = |index: usize| {
            let mut wins = Wins::default();
            (0..repeats).for_each(|repeat| wins[usize::from(dice.below(100) >= chance(index))][repeat % 2] += 1);
            wins
        };
        by_rank(&Vec::from_iter((0..256).map(deal)), 2, repeats as u64)[0]
    }

    #[test]
    fn the_favourite_s_chance_has_coverage_however_slight_its_edge() {
        let cases: [(FirstSeat, f64); 3] =
            [(|_| 50, 0.5), (|deal| [58, 42][deal % 2], 0.58), (|deal| [90, 30][deal % 2], 0.8)];
        for (chance, exact) in cases {
            for repeats in [*REPEATS.start(), *REPEATS.end()] {
                let found: Vec<Estimate> = (0..100).map(|seed| favourite(seed, repeats as usize, chance)).collect();
                let covering = found.iter().filter(|one| !one.excludes(exact)).count();
                let mean = found.iter().map(|one| one.value).sum::<f64>() / 100.0;
                assert!(covering >= 93 && (mean - exact).abs() < 0.02, "{exact}, {repeats}: {covering}, {mean}");
            }
        }
    }
}
