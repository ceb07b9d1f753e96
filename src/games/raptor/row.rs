//! The row that a game of raptor leaves, and the metrics that follow from it.

use super::explorer::{Counts, Explorer, Fate};
use super::rules::{Maps, Rules};
use crate::games::prelude::*;

/// 0 if nobody passed.
pub(super) const FIRST_PASS_ROUND: usize = 3;
pub(super) const WALKOVER: usize = 4;
pub(super) const ROLLS: usize = 5;
pub(super) const SPRING_POINTS: usize = 6;
pub(super) const SITE_POINTS: usize = 7;
const PER_GAME: [&str; 5] = [
    "first_pass_round",
    "walkover",
    "rolls",
    "spring_points",
    "site_points",
];

/// The columns that each seat has.
#[derive(Clone, Copy)]
pub(super) enum SeatColumn {
    Fate,
    Place,
    Square,
    Points,
    /// The turns that it took, which is also the round of its last one.
    Turns,
    StartX,
    StartY,
}

impl SeatColumn {
    #[inline(always)]
    pub fn of(self, seat: usize) -> usize {
        SITE_POINTS + 1 + 7 * seat + self as usize
    }
}

#[inline(always)]
pub(super) fn write(
    explorers: &[Explorer],
    counts: Counts,
    rounds: u32,
    rows: &mut Rows,
    row: usize,
) {
    let winner = explorers.iter().position(|explorer| explorer.place == 1);
    // Seats move in order, so this orders the moments at which players left.
    let left_at = |seat: usize| (explorers[seat].last_round, seat);
    let was_eaten_before = |seat: usize, winner: usize| {
        explorers[seat].fate == Fate::Eaten && left_at(seat) < left_at(winner)
    };
    let is_walkover = winner.is_some_and(|winner| {
        (0..explorers.len()).all(|seat| seat == winner || was_eaten_before(seat, winner))
    });
    let winners = winner.map_or(0, |seat| 1 << seat);
    write_ending(
        rows,
        row,
        rounds,
        winners,
        explorers
            .iter()
            .any(|explorer| explorer.fate == Fate::Playing),
    );
    rows.set(FIRST_PASS_ROUND, row, counts.first_pass_round);
    rows.set(WALKOVER, row, is_walkover.into());
    rows.set(
        ROLLS,
        row,
        explorers.iter().map(|explorer| explorer.rolls).sum(),
    );
    rows.set(SPRING_POINTS, row, counts.spring_points);
    rows.set(SITE_POINTS, row, counts.site_points);
    for (seat, explorer) in explorers.iter().enumerate() {
        for (column, value) in [
            (SeatColumn::Fate, explorer.fate as u32),
            (SeatColumn::Place, explorer.place),
            (SeatColumn::Square, explorer.square),
            (SeatColumn::Points, explorer.points),
            (
                SeatColumn::Turns,
                if explorer.fate == Fate::Playing {
                    rounds
                } else {
                    explorer.last_round
                },
            ),
        ] {
            rows.set(column.of(seat), row, value);
        }
        for (column, start) in [
            (SeatColumn::StartX, explorer.start.x),
            (SeatColumn::StartY, explorer.start.y),
        ] {
            if rows.is_wanted(column.of(seat)) {
                rows.set(column.of(seat), row, u32::from(start) + 1);
            }
        }
    }
}

pub(super) fn row_schema(rules: &Rules, seating: Seating) -> RowSchema {
    let mut per_seat = vec![RowColumn::words("fate", Fate::NAMES)];
    per_seat.extend(
        ["place", "square", "points", "turns", "start_x", "start_y"].map(RowColumn::number),
    );
    let won = |seat| Signal::column_equals(SeatColumn::Place.of(seat), 1);
    let mut row_schema = RowSchema::new(seating, &PER_GAME, &per_seat, won);
    let seats = || 0..rules.players;
    let ends =
        |fate: Fate| move |seat| Signal::column_equals(SeatColumn::Fate.of(seat), fate as u32);
    let read = |column: SeatColumn| move |seat| Signal::column(column.of(seat));
    let (turns, square) = (read(SeatColumn::Turns), read(SeatColumn::Square));
    let rounds_out = |seat| Signal::column(ROUNDS) - turns(seat);
    let first_pass_round = Ratio::new(Signal::column(FIRST_PASS_ROUND), Signal::capped(WINNER, 1));
    let no_winner = Signal::column_equals(WINNER, 0) * Signal::column_equals(UNFINISHED, 0);

    for (family, heading, fate) in [
        ("death_rate", "eaten", Fate::Eaten),
        ("pass_rate", "passes", Fate::Passed),
        ("concede_rate", "concedes", Fate::Conceded),
    ] {
        row_schema.add(
            family,
            Statistic::Rate(Ratio::per_player(seats(), ends(fate))),
        );
        row_schema.add_family(family, heading, ends(fate));
    }
    row_schema.add(
        "points",
        Statistic::Mean(Ratio::per_player(seats(), read(SeatColumn::Points))),
    );
    row_schema.add(
        "rounds_out",
        Statistic::Mean(Ratio::per_player(seats(), rounds_out)),
    );
    row_schema.add(
        "no_winner_rate",
        Statistic::Rate(Ratio::per_game(no_winner.clone())),
    );
    row_schema.add("first_pass_round", Statistic::Mean(first_pass_round));
    row_schema.add(
        "roll_rate",
        Statistic::Rate(Ratio::new(Signal::column(ROLLS), seats().map(turns).sum())),
    );
    row_schema.add(
        "walkover_rate",
        Statistic::Rate(Ratio::per_game(Signal::column(WALKOVER))),
    );
    if let Maps::Files(maps) = &rules.maps {
        row_schema.add("start_gap", start_gap(rules, maps.len()));
    }
    row_schema.add_places(|seat| SeatColumn::Place.of(seat));
    row_schema.examples.push(ExampleGameQuery {
        name: "no winner",
        signal: no_winner,
        lowest: false,
    });

    // A cell of `deaths` is the points times the length of the track, plus the square.
    let (eaten, length) = (
        ends(Fate::Eaten),
        Signal::constant(rules.track.squares as usize),
    );
    let cell = |seat| {
        Signal::capped(SeatColumn::Points.of(seat), points_shown(rules)) * length.clone()
            + square(seat)
    };
    row_schema.groupings = vec![
        SignalGroups::new(
            "deaths_by_square",
            seats().map(|seat| eaten(seat) * square(seat)),
        ),
        SignalGroups::new("deaths", seats().map(|seat| eaten(seat) * cell(seat))),
    ];
    row_schema
}

/// The best quarter of the start squares against the worst, on each of `maps` maps that take turns.
fn start_gap(rules: &Rules, maps: usize) -> Statistic {
    let [columns, rows] = rules.start;
    let from_zero =
        |column: SeatColumn, seat| Signal::column(column.of(seat)) - Signal::constant(1);
    let start = |seat| {
        from_zero(SeatColumn::StartX, seat)
            + from_zero(SeatColumn::StartY, seat) * Signal::constant(columns)
    };
    let players = (0..rules.players).map(|seat| {
        (
            start(seat),
            Signal::column_equals(SeatColumn::Place.of(seat), 1),
        )
    });
    Statistic::QuarterGap(BestAndWorstQuarters::new(players, columns * rows, maps))
}

/// Tables stop at this many points: more are impossible, or change nothing.
pub(super) fn points_shown(rules: &Rules) -> u32 {
    rules.track.top_points.min(rules.most_points)
}
