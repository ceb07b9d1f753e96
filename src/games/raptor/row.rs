//! The row that a game of raptor leaves, and the metrics and tables that follow from it.

use super::play::{Counts, Explorer, Fate};
use super::rules::Rules;
use super::schema::SCHEMA;
use crate::document::{Axis, Block, Chart, Column, Plot, Scale, Section, Series, Table, Unit};
use crate::games::layout::Seating;
use crate::games::{Figures, Layout, LogColumn, ROUNDS, UNFINISHED, WINNER};
use crate::stats::{Breakdown, Estimate, Example, Ratio, Rows, Signal, Statistic};

/// 0 if nobody passed.
pub(super) const FIRST_PASS_ROUND: usize = 3;
pub(super) const WALKOVER: usize = 4;
pub(super) const ROLLS: usize = 5;
pub(super) const SPRING_POINTS: usize = 6;
pub(super) const SITE_POINTS: usize = 7;
const PER_GAME: [&str; 5] = ["first_pass_round", "walkover", "rolls", "spring_points", "site_points"];

/// The columns that each seat has.
#[derive(Clone, Copy)]
pub(super) enum Seat {
    Fate,
    Place,
    Square,
    Points,
    /// The turns that it took, which is also the round of its last one.
    Turns,
    StartX,
    StartY,
}

impl Seat {
    #[inline(always)]
    pub fn of(self, seat: usize) -> usize {
        SITE_POINTS + 1 + 7 * seat + self as usize
    }
}

#[inline(always)]
pub(super) fn write(explorers: &[Explorer], counts: Counts, rounds: u32, rows: &mut Rows, row: usize) {
    let winner = explorers.iter().position(|explorer| explorer.place == 1);
    // Seats move in order, so this orders the moments at which players left.
    let left_at = |seat: usize| (explorers[seat].last_round, seat);
    let was_eaten_before =
        |seat: usize, winner: usize| explorers[seat].fate == Fate::Eaten && left_at(seat) < left_at(winner);
    let is_walkover =
        winner.is_some_and(|winner| (0..explorers.len()).all(|seat| seat == winner || was_eaten_before(seat, winner)));
    rows.set(ROUNDS, row, rounds);
    rows.set(WINNER, row, winner.map_or(0, |seat| seat as u32 + 1));
    rows.set(UNFINISHED, row, explorers.iter().any(|explorer| explorer.fate == Fate::Playing).into());
    rows.set(FIRST_PASS_ROUND, row, winner.map_or(0, |seat| explorers[seat].last_round));
    rows.set(WALKOVER, row, is_walkover.into());
    rows.set(ROLLS, row, counts.rolls);
    rows.set(SPRING_POINTS, row, counts.spring_points);
    rows.set(SITE_POINTS, row, counts.site_points);
    for (seat, explorer) in explorers.iter().enumerate() {
        let mut set = |column: Seat, value: u32| rows.set(column.of(seat), row, value);
        set(Seat::Fate, explorer.fate as u32);
        set(Seat::Place, explorer.place);
        set(Seat::Square, explorer.square);
        set(Seat::Points, explorer.points);
        set(Seat::Turns, if explorer.fate == Fate::Playing { rounds } else { explorer.last_round });
        set(Seat::StartX, u32::from(explorer.start.x) + 1);
        set(Seat::StartY, u32::from(explorer.start.y) + 1);
    }
}

pub(super) fn layout(rules: &Rules, seating: Seating) -> Layout {
    let mut per_seat = vec![LogColumn::words("fate", ["playing", "passed", "eaten", "conceded"])];
    per_seat.extend(["place", "square", "points", "turns", "start_x", "start_y"].map(LogColumn::number));
    let mut layout =
        Layout::new(seating, SCHEMA.metrics, &PER_GAME, &per_seat, |seat| Signal::is(Seat::Place.of(seat), 1));
    let seats = || 0..rules.players;
    let ends = |fate: Fate| move |seat| Signal::is(Seat::Fate.of(seat), fate as u32);
    let turns = |seat| Signal::column(Seat::Turns.of(seat));
    let no_winner = Signal::is(WINNER, 0) * Signal::is(UNFINISHED, 0);

    for (family, heading, fate) in [
        ("death_rate", "eaten", Fate::Eaten),
        ("pass_rate", "passes", Fate::Passed),
        ("concede_rate", "concedes", Fate::Conceded),
    ] {
        layout.add(family, Statistic::Rate(Ratio::per_player(seats(), ends(fate))));
        layout.add_family(family, heading, ends(fate));
    }
    layout.add("points", Statistic::Mean(Ratio::per_player(seats(), |seat| Signal::column(Seat::Points.of(seat)))));
    layout.add("rounds_out", Statistic::Mean(Ratio::per_player(seats(), |seat| Signal::column(ROUNDS) - turns(seat))));
    layout.add("no_winner_rate", Statistic::Rate(Ratio::per_game(no_winner.clone())));
    layout.add(
        "first_pass_round",
        Statistic::Mean(Ratio::new(Signal::column(FIRST_PASS_ROUND), Signal::capped(WINNER, 1))),
    );
    layout.add("roll_rate", Statistic::Rate(Ratio::new(Signal::column(ROLLS), seats().map(turns).sum())));
    layout.add("walkover_rate", Statistic::Rate(Ratio::per_game(Signal::column(WALKOVER))));
    layout.add_places(|seat| Seat::Place.of(seat));
    layout.examples.push(Example { name: "no winner", signal: no_winner, lowest: false });

    let square = |seat| Signal::column(Seat::Square.of(seat));
    let points = |seat| {
        Signal::capped(Seat::Points.of(seat), points_shown(rules)) * Signal::constant(rules.track.squares as usize)
    };
    layout.breakdowns = vec![
        Breakdown {
            name: "deaths_by_square",
            cells: seats().map(|seat| ends(Fate::Eaten)(seat) * square(seat)).collect(),
        },
        Breakdown {
            name: "deaths",
            cells: seats().map(|seat| ends(Fate::Eaten)(seat) * (points(seat) + square(seat))).collect(),
        },
    ];
    layout
}

/// Tables stop at this many points: more are impossible, or change nothing.
fn points_shown(rules: &Rules) -> u32 {
    rules.track.top_points.min(rules.most_points())
}

/// A heat map over the track's squares and the points held, most points at the top.
pub(super) fn track_chart(
    name: &str,
    title: &str,
    value: Axis,
    size: [u32; 2],
    cell: impl Fn(u32, u32) -> Estimate,
) -> Chart {
    let [squares, top] = size;
    let plot = Plot::HeatMap {
        columns: (1..=squares).map(|square| square.to_string()).collect(),
        rows: (0..=top)
            .rev()
            .map(|points| if points == top { format!("{top}+") } else { points.to_string() })
            .collect(),
        cells: (0..=top).rev().map(|points| (1..=squares).map(|square| cell(square, points)).collect()).collect(),
        value,
        scale: Scale::Rising,
        outlined: None,
        symbols: Vec::new(),
    };
    Chart::new(name, title, Axis::plain("square of the track"), Axis::plain("points held"), plot)
}

pub(super) fn sections(rules: &Rules, figures: &dyn Figures) -> Vec<Section> {
    let (squares, top) = (rules.track.squares, points_shown(rules));
    let on_square = |square: u32| figures.cell("deaths_by_square", square);
    let holding = |square: u32, points: u32| figures.cell("deaths", points * squares + square);
    let rate = || Column::estimate("death_rate", "players eaten there", Unit::Rate);
    let eaten = || Axis::new("players eaten there", Unit::Rate);

    let by_square = Table::new("deaths_by_square", "", vec![Column::plain("square", "square"), rate()])
        .with_rows((1..=squares).map(|square| vec![square.into(), on_square(square).into()]));
    let cells = (1..=squares).flat_map(|square| (0..=top).map(move |points| (square, points)));
    let by_points =
        Table::new("deaths", "", vec![Column::plain("square", "square"), Column::plain("points", "points"), rate()])
            .with_rows(
                cells.map(|(square, points)| vec![square.into(), points.into(), holding(square, points).into()]),
            );
    let bars = Plot::Bars {
        categories: (1..=squares).map(|square| square.to_string()).collect(),
        series: vec![Series::new("eaten", (1..=squares).map(on_square))],
    };
    let seen =
        |square, points| Some(holding(square, points)).filter(|rate| rate.value > 0.0).unwrap_or(Estimate::UNDEFINED);
    let blocks = vec![
        Block::Table(by_square),
        Block::Data(by_points),
        Block::Chart(Chart::new(
            "eaten_by_square",
            "On which squares are players eaten?",
            Axis::plain("square of the track"),
            eaten(),
            bars,
        )),
        Block::Chart(track_chart(
            "eaten_by_points",
            "How many points do the eaten hold?",
            eaten(),
            [squares, top],
            seen,
        )),
    ];
    vec![Section::new("Deaths", blocks)]
}

pub(super) fn remarks(figures: &dyn Figures) -> Vec<(&'static str, String)> {
    let rates = ["death_rate", "pass_rate", "no_winner_rate"].map(|name| figures.get(name));
    let [eaten, passed, no_winner] = rates.map(|rate| Unit::Rate.value(&rate));
    let text = format!("{eaten} of players are eaten and {passed} pass; {no_winner} of games have no winner.");
    rates[0].value.is_finite().then_some(("deaths", text)).into_iter().collect()
}
