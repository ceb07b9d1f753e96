//! The checks that the report asks of the game irps. Each check's bar (the limit past which its
//! figure is a fault) is our judgement of what players would notice.

use super::characters;
use super::terms::{CHARACTER_GAP, COMEBACKS, DUELS, LOTS};
use crate::games::irps::row::COUNTS;
use crate::model::{ROUNDS, UNFINISHED as UNFINISHED_COLUMN};
use crate::report::prelude::*;

/// The report calls the game too long if it lasts more rounds than this on average.
const MAX_MEAN_ROUNDS: f64 = 40.0;
/// It is a fault if the best and the worst character's win rates differ by more than this fraction
/// of a fair share of wins (1/N for N players). The limit for seats is lower, since a player meets
/// the same seat far more often than the same character.
const NOTICEABLE_CHARACTER_GAP: f64 = 0.2;
/// It is a fault if more than this share of games stall, which means that they have more duels than
/// `duel_count_of_a_stall` gives.
const MAX_STALL_RATE: f64 = 0.005;

const STALLS: NamedQuantity = NamedQuantity::rate("stall_rate", "share of games that stall");
const DUELS_PER_ROUND: NamedQuantity =
    NamedQuantity::count("duels_per_round", "fighting in a round", "duel");
const WINS_WITHOUT_CHOICES: NamedQuantity =
    NamedQuantity::rate("win_rate.straight", "share of wins without making a choice");

const RUNAWAY_LEADER_CHECK: Check = Check {
    topic: "runaway",
    title: "Comebacks",
    question: "Is the game over once someone reaches an ace?",
    fault: "The ace is no contest",
    area: BalanceArea::Danger,
    quantity: COMEBACKS,
    goal: Goal::at_least,
    bar: |played| played.has_rivals().then_some(0.1),
    words: |played, _| {
        format!(
            "the first to reach an ace is overtaken in {} of games",
            played.value_in_words(COMEBACKS)
        )
    },
    ..SEAT_FAIRNESS_CHECK
};

pub(super) const ALL: &[Check] = &[
    SEAT_FAIRNESS_CHECK,
    Check {
        topic: "characters",
        title: "Fair characters",
        question: "Does one kind of character win more than another?",
        fault: "The draw is not fair",
        area: BalanceArea::SetUp,
        quantity: CHARACTER_GAP,
        bar: |played| {
            // A fixed character stays with its strategy. So if the players' strategies differ, a
            // character's effect cannot be told from its strategy's effect.
            let can_compare = !has_mixed_strategies(&played.table)
                && characters::best_and_worst(played).is_some();
            played
                .fair_share_times(NOTICEABLE_CHARACTER_GAP)
                .filter(|_| can_compare)
        },
        words: |played, _| characters::best_and_worst(played).unwrap_or_default(),
        ..SEAT_FAIRNESS_CHECK
    },
    favourite::CHECK,
    Check {
        bar: |_| Some(MAX_MEAN_ROUNDS),
        ..LONG_GAME_CHECK
    },
    Check {
        bar: |played| tail_bar(played, MAX_MEAN_ROUNDS),
        ..LONG_TAIL_CHECK
    },
    Check {
        topic: "stalls",
        title: "Stalls",
        question: "Do some games stall in duels?",
        fault: "Some games stall",
        quantity: STALLS,
        bar: |played| played.has_rivals().then_some(MAX_STALL_RATE),
        words: |played, _| stall_words(played),
        command: |played, _| {
            let condition = format!("duels > {}", duel_count_of_a_stall(played.players()));
            CommandLine::share_of(&played.table.with_games(played.games()), &condition)
        },
        ..LONG_GAME_CHECK
    },
    RUNAWAY_LEADER_CHECK,
    Check {
        topic: "finale",
        title: "Comebacks",
        question: "Does the first to reach an ace usually lose?",
        fault: "The race to the aces counts for little",
        goal: Goal::at_most,
        bar: |played| played.has_rivals().then_some(0.5),
        ..RUNAWAY_LEADER_CHECK
    },
    Check {
        topic: "duels",
        title: "Duels",
        question: "Is there more than a duel a round?",
        fault: "Duels take over the game",
        area: BalanceArea::Danger,
        quantity: DUELS_PER_ROUND,
        bar: |played| played.has_rivals().then_some(1.0),
        words: |played, _| {
            format!(
                "a game has {} in {}",
                played.value_in_words(DUELS),
                played.value_in_words(LENGTH)
            )
        },
        ..LONG_GAME_CHECK
    },
    Check {
        topic: "skill",
        title: "Skill",
        question: "Does a player who makes no choices keep up with strong ones?",
        fault: "Choices hardly matter",
        area: BalanceArea::Skill,
        quantity: WINS_WITHOUT_CHOICES,
        bar: |played| {
            // In a team, a strong partner would carry the player who makes no choices.
            let has_partner = played.fair_share() * played.players() as f64 > 1.5;
            played
                .fair_share_times(0.8)
                .filter(|_| played.role == Role::Strong && !has_partner)
        },
        words: |played, _| {
            format!(
                "one who makes no choices wins {} of games",
                played.value_in_words(WINS_WITHOUT_CHOICES)
            )
        },
        experiment: |lab, played| lab.match_up("straight", played).map(Some),
        ..SEAT_FAIRNESS_CHECK
    },
];

pub(super) fn metrics(table: &Scenario, row_schema: &RowSchema) -> Vec<Metric> {
    let most = duel_count_of_a_stall(row_schema.seats.len());
    let has_stalled = Signal::capped(COUNTS, most + 1) - Signal::capped(COUNTS, most);
    let duels_per_round = Ratio::new(Signal::column(COUNTS), Signal::column(ROUNDS));
    vec![
        report_only_metric(STALLS.metric, Statistic::Rate(Ratio::per_game(has_stalled))),
        report_only_metric(DUELS_PER_ROUND.metric, Statistic::Mean(duels_per_round)),
        report_only_metric(
            LOTS.metric,
            Statistic::Rate(Ratio::per_game(is_settled_by_lot(table, row_schema))),
        ),
    ]
}

/// A formula that is 1 if several rivals finished in the last round, and so drew lots for the win.
fn is_settled_by_lot(table: &Scenario, row_schema: &RowSchema) -> Signal {
    let has_teams = table.value("teams").as_str() != Some("none");
    let plays_round_out = table.value("finish").as_str() == Some("round");
    let rules = table
        .rules_in_play()
        .ok()
        .filter(|_| plays_round_out && !has_teams);
    let Some(rules) = rules else {
        return Signal::constant(0);
    };
    // The ace comes after the lane's other cards, and a player who has finished is one beyond it.
    let beyond_ace = rules.integer::<u32>("path_length") + 2;
    let positions = row_schema.seat_columns("position").into_iter();
    let finished =
        Vec::from_iter(positions.map(|column| Signal::column_equals(column, beyond_ace)));
    Signal::constant(1) - Signal::column(UNFINISHED_COLUMN) - exactly_one(&finished)
}

/// Returns the number of duels above which a game counts as stalled. For four players it is 40,
/// four times the usual number of duels, and it grows with the number of pairs of players.
fn duel_count_of_a_stall(players: usize) -> u32 {
    (players * (players - 1) * 10 / 3).max(20) as u32
}

fn stall_words(played: &PlayedTable) -> String {
    let mut words = format!(
        "{} of games have over {} duels",
        played.value_in_words(STALLS),
        duel_count_of_a_stall(played.players())
    );
    if played.table.value("duel.on_aces") == true
        && played.get(STALLS.metric).value > MAX_STALL_RATE
    {
        words += ", as players knock each other off an ace and lose their retry dice";
    }
    words
}
