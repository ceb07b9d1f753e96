//! The checks and charts that any game can have.

use super::check::{Area, Check};
use super::played::{Needs, Played};
use super::quantity::{LENGTH, NamedQuantity, SEAT_GAP, UNFINISHED};
use super::words::percent;
use crate::document::{Axis, Chart, Plot};
use crate::model::Metric;
use crate::present::CommandLine;
use crate::scenario::{Goal, Scenario};
use crate::stats::{Estimate, Statistic, Unit, extremes};
use crate::study::distinct;

/// Players would notice a gap between seats of this many fair shares of the wins, in our judgement.
const NOTICEABLE_SEAT_GAP: f64 = 0.1;
/// The user's own players are meant to differ somewhat, so we allow a gap of this many fair shares
/// between them.
const NOTICEABLE_PLAYER_GAP: f64 = 0.4;
/// One game in a hundred may last this many times the bar for a game's length, in our judgement.
const TAIL_FACTOR: f64 = 1.5;
/// We accept this share of games reaching `max_rounds`.
const MOST_UNFINISHED: f64 = 0.01;

pub(crate) const SEATS: Check = Check {
    topic: "seats",
    question: "Does one seat win more than another?",
    fault: "The seats are not equal",
    area: Area::Seats,
    quantity: SEAT_GAP,
    goal: Goal::at_most,
    bar: |played| played.fair_shares(NOTICEABLE_SEAT_GAP),
    words: |played| {
        best_and_worst(
            (1..)
                .map(|seat| format!("seat {seat}"))
                .zip(played.seat_rates()),
        )
    },
    needs: Needs::MostWon,
    experiment: |_, played| Ok(Some(played.clone())),
    command: run_command,
    excuse: None,
};

/// A game that uses this check gives it its own `bar`, in rounds.
pub(crate) const LONG_GAME: Check = Check {
    topic: "length",
    question: "Is the game long?",
    fault: "The game is long",
    area: Area::Length,
    quantity: LENGTH,
    words: |played| format!("a game lasts {} on average", played.says(LENGTH)),
    needs: Needs::SomeWinners,
    ..SEATS
};

/// A game that uses this check gives it its own `bar`, with [`tail_bar`].
pub(crate) const LONG_TAIL: Check = Check {
    topic: "tail",
    question: "Do some games drag on?",
    fault: "Some games drag on",
    quantity: TAIL,
    words: |played| format!("one game in a hundred lasts over {}", played.says(TAIL)),
    ..LONG_GAME
};

const TAIL: NamedQuantity = NamedQuantity {
    metric: "rounds.p99",
    name: "length that one game in a hundred exceeds",
    unit: Unit::Whole,
    ..LENGTH
};

pub(super) const ENDLESS: Check = Check {
    topic: "unfinished",
    question: "Do some games never end?",
    fault: "Games can fail to end",
    quantity: UNFINISHED,
    bar: |_| Some(MOST_UNFINISHED),
    words: |played| {
        let round = played.table.integer("max_rounds");
        format!(
            "{} are still going after round {round}",
            played.says(UNFINISHED)
        )
    },
    needs: Needs::Nothing,
    ..LONG_GAME
};

/// This is the only check of the user's players in their own seats. Every other check moves players
/// who differ through all the seats, or makes them equal.
pub(super) const UNEVEN_TABLE: Check = Check {
    topic: "table",
    question: "Are the players at your table unevenly matched?",
    fault: "The table is unevenly matched",
    area: Area::SetUp,
    quantity: NamedQuantity::gap("seat_gap", "gap between the best and the worst player"),
    bar: |played| played.fair_shares(NOTICEABLE_PLAYER_GAP),
    words: |played| best_and_worst(player_rates(played)),
    experiment: |_, played| Ok(with_player_gap(played)),
    ..SEATS
};

/// Gives the bar for the longest games, from the bar for the average game. If one game in a hundred
/// was stopped, its length is unknown, and the check on endless games covers that.
pub(crate) fn tail_bar(played: &Played, length_bar: f64) -> Option<f64> {
    (played.get(UNFINISHED.metric).value < 0.01).then_some(TAIL_FACTOR * length_bar)
}

/// Writes the command that plays a table again. A goal of the user's scenario about a strategy that
/// this table does not seat would make the command fail, so a harmless goal then takes its place.
pub(crate) fn run_command(played: &Played, scenario: &Scenario) -> CommandLine {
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

pub(crate) fn seats_chart(kinds: &[&Played]) -> Chart {
    let series = kinds
        .iter()
        .map(|kind| kind.series(kind.seat_rates()))
        .collect();
    let plot = Plot::bars(1..=kinds[0].players(), series);
    wins_chart("seats", "Which seat wins?", "seat, in order of play", plot)
        .marked(kinds[0].fair_mark())
}

pub(crate) fn length_chart(played: &Played) -> Chart {
    crate::present::length_chart(&played.sample(), Some(played.role.tone()))
}

pub(crate) fn length_heading(played: &Played) -> String {
    format!(
        "Among {}, a game lasts {} on average; eight in ten last from {} to {}.",
        played.name,
        played.says(LENGTH),
        TAIL.bare(played.get("rounds.p10")),
        TAIL.bare(played.get("rounds.p90"))
    )
}

fn best_and_worst(win_rates: impl IntoIterator<Item = (String, Estimate)>) -> String {
    let Some([(best, most), (worst, least)]) = extremes(win_rates) else {
        return String::new();
    };
    format!(
        "{best} wins {} of games and {worst} wins {}",
        percent(most),
        percent(least)
    )
}

/// Names each player, with its share of wins. Players who rotate are told apart by strategy.
fn player_rates(played: &Played) -> Vec<(String, Estimate)> {
    let names = played.table.player_names();
    if played.table.rotate {
        let names = distinct(names.to_vec()).into_iter();
        return names
            .map(|name| (format!("`{name}`"), played.get(&format!("win_rate.{name}"))))
            .collect();
    }
    let seats = (1..)
        .zip(names)
        .map(|(seat, name)| format!("seat {seat} (`{name}`)"));
    seats.zip(played.seat_rates()).collect()
}

/// If the players rotate, the gap between their strategies takes the place of the gap between
/// seats.
fn with_player_gap(played: &Played) -> Option<Played> {
    if !played.table.rotate {
        return Some(played.clone());
    }
    let [(_, most), (_, least)] = extremes(player_rates(played))?;
    Some(played.with_figure("seat_gap", most.less_at_worst(&least)))
}

/// Defines a metric that only the report counts.
pub(crate) fn own_metric(name: &str, statistic: Statistic) -> Metric {
    Metric::detail("report", name.into(), statistic)
}
