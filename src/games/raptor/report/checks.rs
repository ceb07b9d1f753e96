//! The questions that are asked of raptor, and their bars.

use super::terms::{DEATHS, NO_WINNER, ROLLS, WATCHING, careful, conceding, lone_rusher, rules_of};
use super::{pace, reach, start};
use crate::games::raptor::row::{SPRING_POINTS, start_gap};
use crate::report::prelude::*;

/// A game of more rounds than this is long.
const LONG: f64 = 60.0;

const CAREFUL: Option<Excuse> = Some(Excuse { name: "players who wait for the best odds", table: careful });
const CONCEDING: Option<Excuse> =
    Some(Excuse { name: "players who concede once someone has passed", table: conceding });
const RUSHER_WINS: Headline = Headline::new("win_rate.rusher", "the share of first places without exploring", "");

const DEADLY: Check = Check {
    topic: "deaths",
    asks: "Are many players eaten?",
    fault: "The game is deadly",
    area: Area::Danger,
    headline: DEATHS,
    needs: Needs::Endings,
    measure: |_, kind, metric| {
        Ok(Some(Measured::of(kind, metric, Threshold::Above(1.0 / 3.0), format!("{} are eaten", DEATHS.of(kind)))))
    },
    excuse: CAREFUL,
    picture: None,
};

const RUSHING: Check = Check {
    topic: "rushing",
    asks: "Does ignoring the map beat exploring it?",
    fault: "Exploring does not pay",
    area: Area::Skill,
    headline: RUSHER_WINS,
    measure: |runner, kind, _| rusher(runner, kind, Threshold::Above(1.2 * kind.fair_share())),
    picture: None,
    ..SEATS
};

pub(super) const ALL: &[Check] = &[
    SEATS,
    Check {
        topic: "start_squares",
        asks: "Do some start squares win more than others?",
        fault: "The start square matters",
        area: Area::SetUp,
        headline: Headline::new("start_gap", "the gap between start squares", ""),
        measure: |_, kind, metric| Ok(start_squares(kind, metric)),
        picture: Some(start::first_map_chart),
        ..SEATS
    },
    Check { picture: Some(start::causes_chart), ..set_up::FAVOURITE },
    Check { measure: |_, kind, _| long_game(kind, LONG), excuse: CONCEDING, picture: Some(pace::fates), ..LONG_GAME },
    Check { measure: |_, kind, _| long_tail(kind, LONG), excuse: CONCEDING, ..LONG_TAIL },
    Check {
        topic: "watching",
        asks: "Do players spend long watching?",
        fault: "Players who are out have a long wait",
        headline: WATCHING,
        measure: |_, kind, metric| {
            let words = format!("the average player spends {} watching", WATCHING.of(kind));
            Ok(kind.has_rivals().then(|| Measured::of(kind, metric, Threshold::Above(20.0), words)))
        },
        excuse: CONCEDING,
        ..LONG_GAME
    },
    Check {
        topic: "rolls",
        asks: "Do nearly all turns pass without a roll?",
        fault: "The track is rarely used",
        headline: ROLLS,
        measure: |_, kind, metric| {
            Ok(Some(Measured::of(
                kind,
                metric,
                Threshold::Below(0.15),
                format!("{} of turns have a roll", ROLLS.of(kind)),
            )))
        },
        ..LONG_GAME
    },
    DEADLY,
    Check {
        topic: "no_winner",
        asks: "Do many games have no winner?",
        fault: "Some games have no winner",
        headline: NO_WINNER,
        measure: |_, kind, metric| Ok(of_games(kind, metric, 0.05, "end with nobody past the last square")),
        ..DEADLY
    },
    Check {
        topic: "walkovers",
        asks: "Are many games won with every rival eaten?",
        fault: "The winner often has nobody left to beat",
        headline: Headline::new("walkover_rate", "the share of games won by the last one left", ""),
        needs: Needs::SomeWinners,
        measure: |_, kind, metric| Ok(of_games(kind, metric, 0.2, "are won after every rival was eaten")),
        ..DEADLY
    },
    Check {
        topic: "thresholds",
        asks: "Is a threshold out of nearly every player's reach?",
        fault: "A threshold is out of reach",
        headline: Headline::new("reach", "the share of players who can get the best odds", ""),
        needs: Needs::SomeWinners,
        measure: reach::measure,
        excuse: None,
        picture: Some(reach::chart),
        ..DEADLY
    },
    RUSHING,
    Check {
        topic: "exploring",
        asks: "Is ignoring the map hopeless?",
        fault: "Exploring is forced on players",
        measure: |runner, kind, _| rusher(runner, kind, Threshold::Below(0.5 * kind.fair_share())),
        ..RUSHING
    },
];

pub(super) fn metrics(table: &Scenario, row_schema: &RowSchema) -> Vec<Metric> {
    let points = row_schema.seat_columns("points");
    let springs = Ratio::new(Signal::column(SPRING_POINTS), points.iter().copied().map(Signal::column).sum());
    let mut metrics = vec![Metric::detail("springs", "springs".into(), Statistic::Rate(springs))];
    // The game has this metric only on map files.
    metrics.extend(rules_of(table).map(|rules| Metric::detail("start_gap", "start_gap".into(), start_gap(&rules, 1))));
    metrics.into_iter().chain(reach::metrics(table, &points)).collect()
}

fn start_squares(kind: &PlayerKind, metric: &str) -> Option<Measured> {
    let [best, worst] = kind.outcome.sample().quarters(metric).filter(|_| kind.has_rivals())?.map(percent);
    let words = format!(
        "a player comes first in {best} of games from the best quarter of the squares, and in {worst} from the worst"
    );
    Some(Measured::of(kind, metric, Threshold::Gap(NOTICEABLE_SEAT_GAP * kind.fair_share()), words))
}

/// A lone player's death is the same thing as a game without a winner, so these need rivals.
fn of_games(kind: &PlayerKind, metric: &str, bar: f64, what: &str) -> Option<Measured> {
    let words = format!("{} of games {what}", percent(kind.get(metric)));
    kind.has_rivals().then(|| Measured::of(kind, metric, Threshold::Above(bar), words))
}

fn rusher(runner: &ReportRunner, kind: &PlayerKind, threshold: Threshold) -> Result<Option<Measured>> {
    if !kind.has_rivals() || !kind.role.judges_rules() {
        return Ok(None);
    }
    let (table, [_, figure]) = lone_rusher(runner, kind)?;
    let words = format!("one who only rolls comes first in {} of games", percent(figure));
    Ok(Some(Measured { figure, ..Measured::of(&table, RUSHER_WINS.metric, threshold, words) }))
}
