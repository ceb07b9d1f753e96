//! The checks that the report asks of any game. Each bar is our judgement of what players would
//! notice. No bar is set on the mean length, since a round can be a throw or a whole season.

use super::leader;
use crate::model::UNFINISHED as UNFINISHED_COLUMN;
use crate::report::choices::random_newcomer;
use crate::report::played::{ALL_OR_NONE_RATE, ONE_WINNER_RATE};
use crate::report::prelude::*;

/// It is a fault if more than this share of games ends without a single winner.
const MAX_TIE_RATE: f64 = 0.1;
/// It is a fault if one game in a hundred lasts over this many times as long as the median game,
/// and also at least [`LEAST_TAIL_ROUNDS`] longer.
const MAX_TAIL_TO_MEDIAN_RATIO: f64 = 3.0;
const LEAST_TAIL_ROUNDS: f64 = 10.0;
/// Where all win or lose together, it is a fault if strong players win less often than the first
/// of these, or casual players more often than the second.
const SHARED_WIN_RATES: [f64; 2] = [0.1, 0.9];
/// It is a fault if one who chooses at random wins over this much of a fair share among strong
/// players.
const MAX_SHARES_AT_RANDOM: f64 = 0.8;

pub(super) const TIES: NamedQuantity =
    NamedQuantity::rate("report.ties", "share of games without a single winner");
pub(super) const SHARED_WINS: NamedQuantity =
    NamedQuantity::rate("win_rate", "share of players who win");
const WINS_AT_RANDOM: NamedQuantity = NamedQuantity::rate(
    "report.wins_at_random",
    "share of wins by choosing at random",
);

const TOO_HARD_CHECK: Check = Check {
    topic: "too_hard",
    title: "Chance to win",
    question: "Do even strong players seldom win?",
    fault: "The game is too hard",
    area: BalanceArea::Danger,
    quantity: SHARED_WINS,
    goal: Goal::at_least,
    bar: |played| {
        (!played.has_rivals() && played.role == Role::Strong).then_some(SHARED_WIN_RATES[0])
    },
    words: |played, wins| format!("{} of games are won", played.value_in_words(wins)),
    needs: RequiredEndings::Endings,
    ..SEAT_FAIRNESS_CHECK
};

/// The checks that follow those on seats and factions.
pub(super) const OTHERS: &[Check] = &[
    Check {
        bar: |played| (favourite::CHECK.bar)(played).filter(|_| has_visible_set_up(played)),
        ..favourite::CHECK
    },
    Check {
        bar: |played| {
            let median = played.get("rounds.p50").value;
            let bar = (MAX_TAIL_TO_MEDIAN_RATIO * median).max(median + LEAST_TAIL_ROUNDS);
            (median > 0.0 && played.get(UNFINISHED.metric).value < 0.01).then_some(bar)
        },
        needs: RequiredEndings::Endings,
        ..LONG_TAIL_CHECK
    },
    leader::CHECK,
    Check {
        topic: "ties",
        title: "Ties",
        question: "Do many games end without a single winner?",
        fault: "Many games end in a tie",
        area: BalanceArea::Danger,
        quantity: TIES,
        bar: |played| (played.has_rivals() && !played.is_won_by_teams()).then_some(MAX_TIE_RATE),
        words: |played, ties| {
            format!(
                "{} of games have several winners or none",
                played.value_in_words(ties)
            )
        },
        needs: RequiredEndings::Endings,
        ..SEAT_FAIRNESS_CHECK
    },
    TOO_HARD_CHECK,
    Check {
        topic: "too_easy",
        question: "Do even casual players nearly always win?",
        fault: "The game is too easy",
        goal: Goal::at_most,
        bar: |played| {
            (!played.has_rivals() && played.role == Role::Casual).then_some(SHARED_WIN_RATES[1])
        },
        ..TOO_HARD_CHECK
    },
    Check {
        topic: "skill",
        title: "Skill",
        question: "Does a player who chooses at random keep up with strong ones?",
        fault: "Choices hardly matter",
        area: BalanceArea::Skill,
        quantity: WINS_AT_RANDOM,
        bar: |played| {
            // In a team, a strong partner would carry the player who chooses at random.
            let is_asked = played.role == Role::Strong && !played.is_won_by_teams();
            let bar = MAX_SHARES_AT_RANDOM * played.mean_win_rate();
            (is_asked && played.has_rivals() && has_decisions(played)).then_some(bar)
        },
        words: |played, wins| {
            format!(
                "one who chooses at random wins {} of games",
                played.value_in_words(wins)
            )
        },
        experiment: |lab, played| {
            let wins = random_newcomer(lab, played)?.win_rate;
            Ok(Some(played.with_figure(WINS_AT_RANDOM.metric, wins)))
        },
        command: |_, scenario| CommandLine::report(scenario),
        is_searchable: false,
        ..SEAT_FAIRNESS_CHECK
    },
];

pub(super) fn has_decisions(played: &PlayedTable) -> bool {
    !played.table.schema().vocabulary.decisions.is_empty()
}

/// Whether what is drawn before the first round is a set-up that players would see as one. It is
/// not in a game without rounds, or where a shuffled pile may fix the luck of the whole game.
pub(super) fn has_visible_set_up(played: &PlayedTable) -> bool {
    let file = played.table.game_file();
    let shuffles = file.is_some_and(|file| file.source.text.contains("shuffled("));
    played.get("rounds").value > 0.0 && !shuffles
}

pub(super) fn metrics(_: &Scenario, row_schema: &RowSchema) -> Vec<Metric> {
    let wins = row_schema.wins_by_seat();
    let can_share_wins = row_schema.known_fair_share().is_none();
    let one_winner = if can_share_wins {
        exactly_one(&wins)
    } else {
        wins.iter().cloned().sum()
    };
    let is_over = Signal::constant(1) - Signal::column(UNFINISHED_COLUMN);
    let mut rates = vec![(TIES.metric, is_over - one_winner.clone())];
    if can_share_wins {
        let mut all = Signal::constant(1);
        let mut none = Signal::constant(1);
        for won in wins {
            none = none * (Signal::constant(1) - won.clone());
            all = all * won;
        }
        rates.extend([
            (ONE_WINNER_RATE, one_winner),
            (ALL_OR_NONE_RATE, all + none),
        ]);
    }
    let metric =
        |(name, signal)| report_only_metric(name, Statistic::Rate(Ratio::per_game(signal)));
    rates.into_iter().map(metric).collect()
}
