//! The questions that are asked of raptor. Every bar is our judgement of what players would notice.

use super::reach;
use super::terms::{
    DEATHS, NO_WINNER, ROLLS, RUSHER_WINS, WATCHING, careful, conceding, lone_rusher, rules_of,
};
use crate::games::raptor::row::{SPRING_POINTS, start_gap};
use crate::report::prelude::*;

/// A game that lasts more rounds than this on average is long.
const LONG_ROUNDS: f64 = 60.0;

const CAREFUL: Option<Excuse> = Some(Excuse {
    players: "players who wait for the best odds",
    table: careful,
});
const CONCEDING: Option<Excuse> = Some(Excuse {
    players: "players who concede once someone has passed",
    table: conceding,
});
const WALKOVERS: NamedQuantity =
    NamedQuantity::rate("walkover_rate", "share of games won by the last one left");

const DEADLY: Check = Check {
    topic: "deaths",
    question: "Are many players eaten?",
    fault: "The game is deadly",
    area: Area::Danger,
    quantity: DEATHS,
    bar: |_| Some(1.0 / 3.0),
    words: |played| format!("{} are eaten", played.says(DEATHS)),
    needs: Needs::Endings,
    excuse: CAREFUL,
    ..SEATS
};

const RUSHING: Check = Check {
    topic: "rushing",
    question: "Does ignoring the map beat exploring it?",
    fault: "Exploring does not pay",
    area: Area::Skill,
    quantity: RUSHER_WINS,
    bar: |played| {
        played
            .fair_shares(1.2)
            .filter(|_| played.role.judges_rules())
    },
    words: |played| {
        format!(
            "one who only rolls comes first in {} of games",
            played.says(RUSHER_WINS)
        )
    },
    experiment: |lab, played| lone_rusher(lab, played).map(Some),
    ..SEATS
};

pub(super) const ALL: &[Check] = &[
    SEATS,
    Check {
        topic: "start_squares",
        question: "Do some start squares win more than others?",
        fault: "The start square matters",
        area: Area::SetUp,
        quantity: NamedQuantity::gap("start_gap", "gap between start squares"),
        bar: |played| {
            played
                .sample()
                .quarters("start_gap")
                .and((SEATS.bar)(played))
        },
        words: |played| {
            let [best, worst] = played
                .sample()
                .quarters("start_gap")
                .unwrap_or([Estimate::UNDEFINED; 2])
                .map(percent);
            format!(
                "a player comes first in {best} of games from the best quarter of the squares, \
                 and in {worst} from the worst"
            )
        },
        ..SEATS
    },
    favourite::CHECK,
    Check {
        bar: |_| Some(LONG_ROUNDS),
        excuse: CONCEDING,
        ..LONG_GAME
    },
    Check {
        bar: |played| tail_bar(played, LONG_ROUNDS),
        excuse: CONCEDING,
        ..LONG_TAIL
    },
    Check {
        topic: "watching",
        question: "Do players spend long watching?",
        fault: "Players who are out have a long wait",
        quantity: WATCHING,
        bar: |played| played.has_rivals().then_some(20.0),
        words: |played| {
            format!(
                "the average player spends {} watching",
                played.says(WATCHING)
            )
        },
        excuse: CONCEDING,
        ..LONG_GAME
    },
    Check {
        topic: "rolls",
        question: "Do nearly all turns pass without a roll?",
        fault: "The track is rarely used",
        quantity: ROLLS,
        goal: Goal::at_least,
        bar: |_| Some(0.15),
        words: |played| format!("{} of turns have a roll", played.says(ROLLS)),
        ..LONG_GAME
    },
    DEADLY,
    Check {
        topic: "no_winner",
        question: "Do many games have no winner?",
        fault: "Some games have no winner",
        quantity: NO_WINNER,
        // A lone player's death is a game without a winner, which the check above already covers.
        bar: |played| played.has_rivals().then_some(0.05),
        words: |played| {
            format!(
                "{} of games end with nobody past the last square",
                played.says(NO_WINNER)
            )
        },
        ..DEADLY
    },
    Check {
        topic: "walkovers",
        question: "Are many games won with every rival eaten?",
        fault: "The winner often has nobody left to beat",
        quantity: WALKOVERS,
        bar: |played| played.has_rivals().then_some(0.2),
        words: |played| {
            format!(
                "{} of games are won after every rival was eaten",
                played.says(WALKOVERS)
            )
        },
        needs: Needs::SomeWinners,
        ..DEADLY
    },
    reach::CHECK,
    RUSHING,
    Check {
        topic: "exploring",
        question: "Is ignoring the map hopeless?",
        fault: "Exploring is forced on players",
        goal: Goal::at_least,
        bar: |played| {
            played
                .fair_shares(0.5)
                .filter(|_| played.role.judges_rules())
        },
        ..RUSHING
    },
];

pub(super) fn metrics(table: &Scenario, row_schema: &RowSchema) -> Vec<Metric> {
    let points = row_schema.seat_columns("points");
    let all_points = points.iter().copied().map(Signal::column).sum();
    let mut metrics = reach::metrics(table, &points);
    metrics.push(own_metric(
        "springs",
        Statistic::Rate(Ratio::new(Signal::column(SPRING_POINTS), all_points)),
    ));
    // The game itself has this metric only when it is played on map files.
    if let Ok(rules) = rules_of(table) {
        metrics.push(own_metric("start_gap", start_gap(&rules, 1)));
    }
    metrics
}
