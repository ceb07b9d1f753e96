//! How much the set-up decides: many deals, each played many times.

use std::ops::RangeInclusive;

use super::check::{Area, Check, Measured, Threshold};
use super::headline::Headline;
use super::kind::{Effort, Needs, PlayerKind, is_mixed};
use super::runner::ReportRunner;
use super::words::{percent, round_percent};
use crate::document::{Axis, Block, Chart, Plot};
use crate::error::Result;
use crate::model::MAX_PLAYERS;
use crate::stats::{Estimate, Rows, Unit, extremes, mean_of};

/// The games of each deal. With few, the true favourite is often missed, and its chance comes out too low.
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
        let seat = extremes(kind.seat_rates().map(|rate| ((), rate))).map_or(Estimate::UNDEFINED, |[best, _]| best.1);
        Ok(kind.series([seat, rate(kind), chances(runner, kind)?[0]]))
    };
    let series = kinds.iter().filter(|kind| !is_mixed(&kind.table)).map(series).collect::<Result<_>>()?;
    let plot = Plot::bars(["the best seat", own, "the best set-up, all told"], series);
    let (x, y) = (Axis::plain("a player who has"), Axis::rate("games won"));
    Ok(Chart::new("causes", "What is each advantage worth?", x, y, plot).marked(kinds[0].fair_mark()))
}

/// The method, and every rank's chance.
pub(crate) fn blocks(runner: &ReportRunner, kinds: &[&PlayerKind]) -> Result<[Block; 2]> {
    let text = "We dealt many set-ups and played each many times, with everyone playing alike. Half of those games picked \
                the favourite and the other half measured its chance, so that a lucky streak cannot flatter it.";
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

/// Each half of the repeats ranks the seats for the other.
fn by_rank(deals: &[Wins], players: usize, repeats: u64) -> Vec<Estimate> {
    let chance = |wins: &Wins, rank: usize| {
        let held_out = |half: usize| {
            let mut seats = wins[..players].to_vec();
            seats.sort_by_key(|wins| std::cmp::Reverse(wins[half]));
            f64::from(seats[rank][1 - half])
        };
        (held_out(0) + held_out(1)) / repeats as f64
    };
    let least_margin = if deals.len() < FEWEST_DEALS { 1.0 } else { 0.0 };
    let of_rank = |rank| {
        let mean = mean_of(deals.iter().map(|wins| chance(wins, rank)));
        Unit::Rate.widen(mean.map(|bound| bound.clamp(0.0, 1.0)), least_margin)
    };
    (0..players).map(of_rank).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{GameId, Purpose};

    /// With two players; `chance` is the first seat's, in per cent, by deal.
    fn favourite(chance: impl Fn(usize) -> usize) -> f64 {
        let mut dice = GameId { seed: 1, deal: 0, game: 0 }.luck(Purpose::Play).stream();
        let deal = |index: usize| {
            let mut wins = Wins::default();
            (0..128).for_each(|repeat| wins[usize::from(dice.below(100) >= chance(index))][repeat % 2] += 1);
            wins
        };
        by_rank(&Vec::from_iter((0..2000).map(deal)), 2, 128)[0].value
    }

    #[test]
    fn pure_luck_has_no_favourite_and_a_true_one_is_found() {
        assert!((favourite(|_| 50) - 0.5).abs() < 0.005);
        assert!((favourite(|deal| if deal % 2 == 0 { 90 } else { 30 }) - 0.8).abs() < 0.005);
    }
}
