//! The checks and charts that any game can have.

use super::check::{BalanceArea, Check};
use super::played::{PlayedTable, RequiredEndings};
use super::quantity::{LENGTH, NamedQuantity, SEAT_GAP, UNFINISHED};
use super::words::percent;
use crate::document::{Axis, Chart, Mark, Plot, Series};
use crate::model::Metric;
use crate::present::CommandLine;
use crate::scenario::{Goal, Scenario};
use crate::stats::{Estimate, Signal, Statistic, Unit, highest_and_lowest};
use crate::study::without_duplicates;

/// It is a fault if the best and the worst seat's win rates differ by more than this fraction of a
/// fair share of wins (1/N for N players). We judge that players would notice such a gap.
const NOTICEABLE_SEAT_GAP: f64 = 0.1;
/// It is a fault if the win rates of the user's best and worst player differ by more than this
/// fraction of a fair share of wins (1/N for N players). Those players are meant to differ
/// somewhat, so the limit is generous.
const NOTICEABLE_PLAYER_GAP: f64 = 0.4;
/// The limit on the 99th percentile of game length is this many times the limit on the mean length.
/// We chose the value by judgement.
const P99_TO_MEAN_LENGTH_LIMIT_RATIO: f64 = 1.5;
/// It is a fault if more than this share of games is stopped unfinished at `max_rounds`.
const MAX_UNFINISHED_RATE: f64 = 0.01;

pub(crate) const SEAT_FAIRNESS_CHECK: Check = Check {
    topic: "seats",
    title: "Fair seats",
    question: "Does one seat win more than another?",
    fault: "The seats are not equal",
    area: BalanceArea::Seats,
    quantity: SEAT_GAP,
    goal: Goal::at_most,
    bar: |played| played.fair_share_times(NOTICEABLE_SEAT_GAP),
    words: |played, _| {
        best_and_worst(
            (1..)
                .map(|seat| format!("seat {seat}"))
                .zip(played.seat_rates()),
        )
    },
    needs: RequiredEndings::MostWon,
    experiment: |_, played| Ok(Some(played.clone())),
    command: run_command,
    excuse: None,
    is_searchable: true,
    remedy: None,
};

/// The check that the mean game is not too long. A game that uses it must replace the field `bar`
/// with its own limit, in rounds.
pub(crate) const LONG_GAME_CHECK: Check = Check {
    topic: "length",
    title: "Length",
    question: "Is the game long?",
    fault: "The game is long",
    area: BalanceArea::Length,
    quantity: LENGTH,
    words: |played, _| format!("a game lasts {} on average", played.value_in_words(LENGTH)),
    needs: RequiredEndings::SomeWinners,
    ..SEAT_FAIRNESS_CHECK
};

/// The check that the longest 1% of games are not too long. A game that uses it must replace the
/// field `bar` with its own limit, computed by [`tail_bar`].
pub(crate) const LONG_TAIL_CHECK: Check = Check {
    topic: "tail",
    title: "Long games",
    question: "Do some games drag on?",
    fault: "Some games drag on",
    quantity: P99_LENGTH,
    words: |played, _| {
        format!(
            "one game in a hundred lasts over {}",
            played.value_in_words(P99_LENGTH)
        )
    },
    ..LONG_GAME_CHECK
};

const P99_LENGTH: NamedQuantity = NamedQuantity {
    metric: "rounds.p99",
    name: "length that one game in a hundred exceeds",
    unit: Unit::Whole,
    ..LENGTH
};

pub(super) const ENDLESS_GAMES_CHECK: Check = Check {
    topic: "unfinished",
    title: "Endless games",
    question: "Do some games never end?",
    fault: "Games can fail to end",
    quantity: UNFINISHED,
    bar: |_| Some(MAX_UNFINISHED_RATE),
    words: |played, _| {
        let round = played.table.integer("max_rounds");
        format!(
            "{} are still going after round {round}",
            played.value_in_words(UNFINISHED)
        )
    },
    needs: RequiredEndings::Nothing,
    ..LONG_GAME_CHECK
};

/// The check that the user's players are evenly matched. It is the only check played with them in
/// the seats that the user gave them. Every other check moves players who differ through all the
/// seats, or makes them equal.
pub(super) const UNEVEN_TABLE_CHECK: Check = Check {
    topic: "table",
    title: "Even players",
    question: "Are the players at your table unevenly matched?",
    fault: "The table is unevenly matched",
    area: BalanceArea::SetUp,
    quantity: NamedQuantity::gap("seat_gap", "gap between the best and the worst player"),
    bar: |played| played.fair_share_times(NOTICEABLE_PLAYER_GAP),
    words: |played, _| best_and_worst(player_rates(played)),
    experiment: |_, played| Ok(with_player_gap(played)),
    ..SEAT_FAIRNESS_CHECK
};

/// Gives the limit on the 99th percentile of game length, from `length_bar`, the limit on the mean.
/// Returns `None` if 1% of games or more hit the round limit: the percentile is then unknown, and
/// the check on endless games reports the problem.
pub(crate) fn tail_bar(played: &PlayedTable, length_bar: f64) -> Option<f64> {
    (played.get(UNFINISHED.metric).value < 0.01)
        .then_some(P99_TO_MEAN_LENGTH_LIMIT_RATIO * length_bar)
}

/// Writes the `run` command that reproduces `played`. If a goal in the user's scenario names a
/// strategy that is not seated in `played`, the command would fail, so it is given a harmless goal
/// instead.
pub(crate) fn run_command(played: &PlayedTable, scenario: &Scenario) -> CommandLine {
    let command = CommandLine::run(&played.table, &[], played.games());
    for name in scenario.player_names() {
        let mut metrics = scenario.goals.iter().flat_map(|goal| goal.metrics());
        if !played.table.player_names().contains(name)
            && metrics.any(|metric| metric.ends_with(&format!(".{name}")))
        {
            return command.with_goal("unfinished_rate < 0.01");
        }
    }
    command
}

/// Makes a chart of the share of games won, where `x` names what the plot's bars stand for.
pub(crate) fn wins_chart(name: &str, title: &str, x: &str, plot: Plot) -> Chart {
    Chart::new(name, title, Axis::plain(x), Axis::rate("games won"), plot)
}

pub(crate) fn seats_chart(kinds: &[&PlayedTable]) -> Chart {
    let series = kinds
        .iter()
        .map(|kind| kind.series(kind.seat_rates()))
        .collect();
    let plot = Plot::bars(1..=kinds[0].players(), series);
    wins_chart("seats", "Which seat wins?", "seat, in order of play", plot)
        .marked(kinds[0].fair_mark())
}

pub(crate) fn length_chart(played: &PlayedTable) -> Chart {
    crate::present::length_chart(&played.sample(), Some(played.role.tone()))
}

pub(crate) fn length_heading(played: &PlayedTable) -> String {
    format!(
        "Among {}, a game lasts {} on average; eight in ten last from {} to {}.",
        played.name,
        played.value_in_words(LENGTH),
        P99_LENGTH.format_without_noun(played.get("rounds.p10")),
        P99_LENGTH.format_without_noun(played.get("rounds.p90"))
    )
}

pub(super) fn best_and_worst(win_rates: impl IntoIterator<Item = (String, Estimate)>) -> String {
    let Some([(best, most), (worst, least)]) = highest_and_lowest(win_rates) else {
        return String::new();
    };
    format!(
        "{best} wins {} of games and {worst} wins {}",
        percent(most),
        percent(least)
    )
}

/// Lists a label and a win rate for each player. If the players rotate through the seats, there is
/// one entry for each strategy instead.
fn player_rates(played: &PlayedTable) -> Vec<(String, Estimate)> {
    let names = played.table.player_names();
    if played.table.rotate {
        let names = without_duplicates(names.to_vec()).into_iter();
        return names
            .map(|name| (format!("`{name}`"), played.get(&format!("win_rate.{name}"))))
            .collect();
    }
    let seats = (1..)
        .zip(names)
        .map(|(seat, name)| format!("seat {seat} (`{name}`)"));
    seats.zip(played.seat_rates()).collect()
}

/// Returns `played` with its figure `seat_gap` holding the gap in win rate between the best and the
/// worst player. If the players rotate through the seats, that is the gap between their strategies.
fn with_player_gap(played: &PlayedTable) -> Option<PlayedTable> {
    if !played.table.rotate {
        return Some(played.clone());
    }
    let [(_, most), (_, least)] = highest_and_lowest(player_rates(played))?;
    Some(played.with_figure("seat_gap", most.minus_conservative(&least)))
}

/// Defines a metric that only the report counts.
pub(crate) fn report_only_metric(name: &str, statistic: Statistic) -> Metric {
    Metric::undescribed("report", name.into(), statistic)
}

/// A formula that is 1 if exactly one of `truths` is, where each is 0 or 1.
pub(crate) fn exactly_one(truths: &[Signal]) -> Signal {
    let mut none = Signal::constant(1);
    let mut one = Signal::constant(0);
    for truth in truths {
        let is_false = Signal::constant(1) - truth.clone();
        one = one * is_false.clone() + none.clone() * truth.clone();
        none = none * is_false;
    }
    one
}

/// Draws the wins of the first and the last seat against a fair share, at each size of table.
pub(crate) fn seats_by_size_chart(tables: &[PlayedTable]) -> Chart {
    let first = tables.iter().map(|played| fair_shares_won(played, 1));
    let last = tables
        .iter()
        .map(|played| fair_shares_won(played, played.players()));
    let plot = Plot::Lines {
        x: tables
            .iter()
            .map(|played| played.players() as f64)
            .collect(),
        series: vec![
            Series::new("first seat", first),
            Series::new("last seat", last),
        ],
    };
    let x = Axis::new("players", Unit::Whole);
    let y = Axis::rate("wins, against a fair share");
    let title = "Does the order matter more with more players?";
    Chart::new("seats_by_players", title, x, y, plot).marked(Mark::fair(1.0))
}

fn fair_shares_won(played: &PlayedTable, seat: usize) -> Estimate {
    played
        .get_if_ended(&format!("win_rate.seat{seat}"))
        .rescaled(1.0 / played.fair_share(), 0.0)
}
