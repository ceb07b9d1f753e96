//! The checks that the report asks of the game raptor. Each check's bar (the limit past which its
//! figure is a fault) is our judgement of what players would notice.

use super::terms::{
    DEATHS, NO_WINNER, ROLL_RATE, ROUNDS_SPENT_WATCHING, RUSHER_WINS, play_one_rusher_among,
    with_cautious_players, with_concession_rule,
};
use super::{reach, single_maps};
use crate::games::raptor::row::SPRING_POINTS;
use crate::report::prelude::*;

/// The report calls the game too long if it lasts more rounds than this on average.
const MAX_MEAN_ROUNDS: f64 = 60.0;

const CAREFUL_PLAY_EXCUSE: Option<AlternativePlayStyle> = Some(AlternativePlayStyle {
    players: "players who wait for the best odds",
    table: with_cautious_players,
});
const CONCEDING_PLAY_STYLE: Option<AlternativePlayStyle> = Some(AlternativePlayStyle {
    players: "players who concede once someone has passed",
    table: with_concession_rule,
});
const WALKOVERS: NamedQuantity =
    NamedQuantity::rate("walkover_rate", "share of games won by the last one left");

const DEATH_RATE_CHECK: Check = Check {
    topic: "deaths",
    title: "Deaths",
    question: "Are many players eaten?",
    fault: "The game is deadly",
    area: BalanceArea::Danger,
    quantity: DEATHS,
    bar: |_| Some(1.0 / 3.0),
    words: |played, _| format!("{} are eaten", played.value_in_words(DEATHS)),
    needs: RequiredEndings::Endings,
    excuse: CAREFUL_PLAY_EXCUSE,
    ..SEAT_FAIRNESS_CHECK
};

const RUSHING_PAYS_CHECK: Check = Check {
    topic: "rushing",
    title: "Exploring",
    question: "Does ignoring the map beat exploring it?",
    fault: "Exploring does not pay",
    area: BalanceArea::Skill,
    quantity: RUSHER_WINS,
    bar: |played| {
        played
            .fair_share_times(1.2)
            .filter(|_| played.role.faults_count_against_rules())
    },
    words: |played, _| {
        format!(
            "one who only rolls comes first in {} of games",
            played.value_in_words(RUSHER_WINS)
        )
    },
    experiment: |lab, played| play_one_rusher_among(lab, played).map(Some),
    ..SEAT_FAIRNESS_CHECK
};

pub(super) const ALL: &[Check] = &[
    SEAT_FAIRNESS_CHECK,
    single_maps::CHECK,
    favourite::CHECK,
    Check {
        bar: |_| Some(MAX_MEAN_ROUNDS),
        excuse: CONCEDING_PLAY_STYLE,
        ..LONG_GAME_CHECK
    },
    Check {
        bar: |played| tail_bar(played, MAX_MEAN_ROUNDS),
        excuse: CONCEDING_PLAY_STYLE,
        ..LONG_TAIL_CHECK
    },
    Check {
        topic: "watching",
        title: "Waiting",
        question: "Do players spend long watching?",
        fault: "Players who are out have a long wait",
        quantity: ROUNDS_SPENT_WATCHING,
        bar: |played| played.has_rivals().then_some(20.0),
        words: |played, _| {
            format!(
                "the average player spends {} watching",
                played.value_in_words(ROUNDS_SPENT_WATCHING)
            )
        },
        excuse: CONCEDING_PLAY_STYLE,
        ..LONG_GAME_CHECK
    },
    Check {
        topic: "rolls",
        title: "Rolls",
        question: "Do nearly all turns pass without a roll?",
        fault: "The track is rarely used",
        quantity: ROLL_RATE,
        goal: Goal::at_least,
        bar: |_| Some(0.15),
        words: |played, _| format!("{} of turns have a roll", played.value_in_words(ROLL_RATE)),
        ..LONG_GAME_CHECK
    },
    DEATH_RATE_CHECK,
    Check {
        topic: "no_winner",
        title: "Games without a winner",
        question: "Do many games have no winner?",
        fault: "Some games have no winner",
        quantity: NO_WINNER,
        // This check is skipped in a solo game. There, a game without a winner means that the
        // player was eaten, which the check on deaths already covers.
        bar: |played| played.has_rivals().then_some(0.05),
        words: |played, _| {
            format!(
                "{} of games end with nobody past the last square",
                played.value_in_words(NO_WINNER)
            )
        },
        ..DEATH_RATE_CHECK
    },
    Check {
        topic: "walkovers",
        title: "Walkovers",
        question: "Are many games won with every rival eaten?",
        fault: "The winner often has nobody left to beat",
        quantity: WALKOVERS,
        bar: |played| played.has_rivals().then_some(0.2),
        words: |played, _| {
            format!(
                "{} of games are won after every rival was eaten",
                played.value_in_words(WALKOVERS)
            )
        },
        needs: RequiredEndings::SomeWinners,
        ..DEATH_RATE_CHECK
    },
    reach::CHECK,
    RUSHING_PAYS_CHECK,
    Check {
        topic: "exploring",
        title: "Exploring",
        question: "Is ignoring the map hopeless?",
        fault: "Exploring is forced on players",
        goal: Goal::at_least,
        bar: |played| {
            played
                .fair_share_times(0.5)
                .filter(|_| played.role.faults_count_against_rules())
        },
        ..RUSHING_PAYS_CHECK
    },
];

pub(super) fn metrics(table: &Scenario, row_schema: &RowSchema) -> Vec<Metric> {
    let points = row_schema.seat_columns("points");
    let all_points = points.iter().copied().map(Signal::column).sum();
    let mut metrics = reach::metrics(table, &points);
    metrics.push(report_only_metric(
        "springs",
        Statistic::Rate(Ratio::new(Signal::column(SPRING_POINTS), all_points)),
    ));
    metrics
}
