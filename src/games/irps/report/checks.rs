//! The questions that are asked of irps. Every bar is our judgement of what players would notice.

use super::characters;
use super::terms::{CHARACTER_GAP, COMEBACKS, DUELS};
use crate::games::irps::row::COUNTS;
use crate::model::ROUNDS;
use crate::report::prelude::*;

/// A game that lasts more rounds than this on average is long.
const LONG_ROUNDS: f64 = 40.0;
/// Players would notice a gap between characters of this many fair shares. The bar for seats is
/// lower, since a player meets the same seat far more often than the same character.
const NOTICEABLE_CHARACTER_GAP: f64 = 0.2;
/// We accept this share of games stalling.
const MOST_STALLS: f64 = 0.005;

const STALLS: NamedQuantity = NamedQuantity::rate("stall_rate", "share of games that stall");
const DUELS_PER_ROUND: NamedQuantity =
    NamedQuantity::count("duels_per_round", "fighting in a round", "duel");
const WINS_WITHOUT_CHOICES: NamedQuantity =
    NamedQuantity::rate("win_rate.straight", "share of wins without making a choice");

const RUNAWAY: Check = Check {
    topic: "runaway",
    question: "Is the game over once someone reaches an ace?",
    fault: "The ace is no contest",
    area: Area::Danger,
    quantity: COMEBACKS,
    goal: Goal::at_least,
    bar: |played| played.has_rivals().then_some(0.1),
    words: |played| {
        format!(
            "the first to reach an ace is overtaken in {} of games",
            played.says(COMEBACKS)
        )
    },
    ..SEATS
};

pub(super) const ALL: &[Check] = &[
    SEATS,
    Check {
        topic: "characters",
        question: "Does one kind of character win more than another?",
        fault: "The draw is not fair",
        area: Area::SetUp,
        quantity: CHARACTER_GAP,
        bar: |played| {
            // A fixed character stays with its strategy, so mixed players would confound the two.
            let can_compare =
                !is_mixed(&played.table) && characters::best_and_worst(played).is_some();
            played
                .fair_shares(NOTICEABLE_CHARACTER_GAP)
                .filter(|_| can_compare)
        },
        words: |played| characters::best_and_worst(played).unwrap_or_default(),
        ..SEATS
    },
    favourite::CHECK,
    Check {
        bar: |_| Some(LONG_ROUNDS),
        ..LONG_GAME
    },
    Check {
        bar: |played| tail_bar(played, LONG_ROUNDS),
        ..LONG_TAIL
    },
    Check {
        topic: "stalls",
        question: "Do some games stall in duels?",
        fault: "Some games stall",
        quantity: STALLS,
        bar: |played| played.has_rivals().then_some(MOST_STALLS),
        words: stall_words,
        command: |played, _| {
            let condition = format!("duels > {}", most_duels(played.players()));
            CommandLine::share_of(&played.table.with_games(played.games()), &condition)
        },
        ..LONG_GAME
    },
    RUNAWAY,
    Check {
        topic: "finale",
        question: "Does the first to reach an ace usually lose?",
        fault: "The race to the aces counts for little",
        goal: Goal::at_most,
        bar: |played| played.has_rivals().then_some(0.5),
        ..RUNAWAY
    },
    Check {
        topic: "duels",
        question: "Is there more than a duel a round?",
        fault: "Duels take over the game",
        area: Area::Danger,
        quantity: DUELS_PER_ROUND,
        bar: |played| played.has_rivals().then_some(1.0),
        words: |played| {
            format!(
                "a game has {} in {}",
                played.says(DUELS),
                played.says(LENGTH)
            )
        },
        ..LONG_GAME
    },
    Check {
        topic: "skill",
        question: "Does a player who makes no choices keep up with strong ones?",
        fault: "Choices hardly matter",
        area: Area::Skill,
        quantity: WINS_WITHOUT_CHOICES,
        bar: |played| {
            // In a team, a strong partner would carry the player who makes no choices.
            let has_partner = played.fair_share() * played.players() as f64 > 1.5;
            played
                .fair_shares(0.8)
                .filter(|_| played.role == Role::Strong && !has_partner)
        },
        words: |played| {
            format!(
                "one who makes no choices wins {} of games",
                played.says(WINS_WITHOUT_CHOICES)
            )
        },
        experiment: |lab, played| lab.match_up("straight", played).map(Some),
        ..SEATS
    },
];

pub(super) fn metrics(_: &Scenario, row_schema: &RowSchema) -> Vec<Metric> {
    let most = most_duels(row_schema.seats.len());
    let has_stalled = Signal::capped(COUNTS, most + 1) - Signal::capped(COUNTS, most);
    let duels_per_round = Ratio::new(Signal::column(COUNTS), Signal::column(ROUNDS));
    vec![
        own_metric(STALLS.metric, Statistic::Rate(Ratio::per_game(has_stalled))),
        own_metric(DUELS_PER_ROUND.metric, Statistic::Mean(duels_per_round)),
    ]
}

/// A game with more duels than this has stalled. For four players it is 40, which is four times the
/// usual number, and it grows with the number of pairs of players.
fn most_duels(players: usize) -> u32 {
    (players * (players - 1) * 10 / 3).max(20) as u32
}

fn stall_words(played: &Played) -> String {
    let mut words = format!(
        "{} of games have over {} duels",
        played.says(STALLS),
        most_duels(played.players())
    );
    if played.table.value("duel.on_aces") == true && played.get(STALLS.metric).value > MOST_STALLS {
        words += ", as players knock each other off an ace and lose their retry dice";
    }
    words
}
