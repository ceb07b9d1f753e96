//! The checks that any game can have.

use super::check::{Area, Check, Measured, Threshold};
use super::headline::{Headline, LENGTH, SEAT_GAP, UNFINISHED};
use super::kind::{Needs, PlayerKind};
use super::runner::ReportRunner;
use super::words::percent;
use crate::document::{Axis, Chart, Plot};
use crate::error::Result;
use crate::stats::extremes;
use crate::study::totals::distinct;

/// The least gap between seats, or places to start from, that players would notice, as a share of a fair share of the wins.
pub(crate) const NOTICEABLE_SEAT_GAP: f64 = 0.1;
/// Likewise between the user's own players, who are meant to differ somewhat.
const NOTICEABLE_PLAYER_GAP: f64 = 0.4;
/// One game in a hundred may be this many times as long as a long game.
const TAIL: f64 = 1.5;

pub(super) const ENDLESS: Check = Check {
    topic: "unfinished",
    asks: "Do some games never end?",
    fault: "Games can fail to end",
    area: Area::Length,
    headline: UNFINISHED,
    needs: Needs::Nothing,
    measure: |_, kind, metric| {
        let (rate, round) = (percent(kind.get(metric)), kind.table.integer("max_rounds"));
        let words = format!("{rate} are still going after round {round}");
        Ok(Some(Measured::of(kind, metric, Threshold::Above(0.01), words)))
    },
    excuse: None,
    picture: None,
};

pub(crate) const SEATS: Check = Check {
    topic: "seats",
    asks: "Does one seat win more than another?",
    fault: "The seats are not equal",
    area: Area::Seats,
    headline: SEAT_GAP,
    needs: Needs::MostWon,
    measure: |_, kind, metric| {
        let seats = extremes((1..).zip(kind.seat_rates())).filter(|_| kind.has_rivals());
        Ok(seats.map(|[(best, most), (worst, least)]| {
            let words = format!("seat {best} wins {} of games and seat {worst} wins {}", percent(most), percent(least));
            Measured::of(kind, metric, Threshold::Gap(NOTICEABLE_SEAT_GAP * kind.fair_share()), words)
        }))
    },
    excuse: None,
    picture: Some(seats_chart),
};

/// The only check of the players as they are seated. The others rotate players who differ, or make them equal.
pub(super) const UNEVEN_TABLE: Check = Check {
    topic: "table",
    asks: "Are the players at your table unevenly matched?",
    fault: "The table is unevenly matched",
    area: Area::SetUp,
    headline: Headline::new("seat_gap", "the gap between the best and the worst player", ""),
    needs: Needs::MostWon,
    measure: |_, seated, metric| Ok(uneven_table(seated, metric).filter(|_| seated.has_rivals())),
    excuse: None,
    picture: None,
};

/// A game gives it a `measure`, with [`long_game`].
pub(crate) const LONG_GAME: Check = Check {
    topic: "length",
    asks: "Is the game long?",
    fault: "The game is long",
    area: Area::Length,
    headline: LENGTH,
    needs: Needs::SomeWinners,
    ..ENDLESS
};

/// Likewise, with [`long_tail`].
pub(crate) const LONG_TAIL: Check = Check {
    topic: "tail",
    asks: "Do some games drag on?",
    fault: "Some games drag on",
    headline: Headline::new("rounds.p99", "the length that one game in a hundred exceeds", " rounds"),
    ..LONG_GAME
};

/// A game of more than `rounds` is long.
pub(crate) fn long_game(kind: &PlayerKind, rounds: f64) -> Result<Option<Measured>> {
    let words = format!("a game lasts {} on average", LENGTH.of(kind));
    Ok(Some(Measured::of(kind, LENGTH.metric, Threshold::Above(rounds), words)))
}

pub(crate) fn long_tail(kind: &PlayerKind, rounds: f64) -> Result<Option<Measured>> {
    let words = format!("one game in a hundred lasts over {}", LONG_TAIL.headline.of(kind));
    // If that game was stopped, its length is only the limit, and the question about endless games covers it.
    let is_known = kind.get(UNFINISHED.metric).value < 0.01;
    Ok(is_known.then(|| Measured::of(kind, LONG_TAIL.headline.metric, Threshold::Above(TAIL * rounds), words)))
}

pub(crate) fn seats_chart(_: &ReportRunner, kinds: &[&PlayerKind]) -> Result<Chart> {
    let plot = Plot::bars(1..=kinds[0].players(), kinds.iter().map(|kind| kind.series(kind.seat_rates())).collect());
    let (x, y) = (Axis::plain("seat, in order of play"), Axis::rate("games won"));
    Ok(Chart::new("seats", "Which seat wins?", x, y, plot).marked(kinds[0].fair_mark()))
}

fn uneven_table(seated: &PlayerKind, metric: &str) -> Option<Measured> {
    let names = seated.table.player_names();
    let [(best, most), (worst, least)] = if seated.table.rotate {
        let wins = |name| (format!("`{name}`"), seated.get(&format!("win_rate.{name}")));
        extremes(distinct(names.to_vec()).into_iter().map(wins))?
    } else {
        extremes((1..).zip(names).map(|(seat, name)| format!("seat {seat} (`{name}`)")).zip(seated.seat_rates()))?
    };
    let words = format!("{best} wins {} of games and {worst} wins {}", percent(most), percent(least));
    let measured = Measured::of(seated, metric, Threshold::Gap(NOTICEABLE_PLAYER_GAP * seated.fair_share()), words);
    Some(if seated.table.rotate { Measured { figure: most.less_at_worst(&least), ..measured } } else { measured })
}
