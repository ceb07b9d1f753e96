//! `solve raptor`: the exact chance to pass, where the deaths fall, and a table of rushers.

use super::exact::{Run, Rushers};
use super::row::track_chart;
use super::rules::Rules;
use crate::document::{Axis, Block, Cell, Column, Document, Figure, Section, Table, Unit};
use crate::stats::Estimate;

/// A grid with more squares than this is too wide to print.
const WIDEST_GRID: u32 = 12;

pub(super) fn document(rules: &Rules) -> Document {
    let track = &rules.track;
    let figure = |name: String, meaning: &str, unit, value| Figure {
        name,
        meaning: meaning.into(),
        unit,
        estimate: Estimate::exact(value),
    };
    let from_the_start = (0..=track.top_points).map(|points| {
        let meaning = "the chance to pass from square 1, holding that many points";
        figure(format!("pass_chance.points{points}"), meaning, Unit::Rate, track.pass_chance(1, points))
    });

    let rushers = Rushers::new(rules);
    let win_rate = |(seat, &rate): (usize, &f64)| {
        figure(format!("win_rate.seat{}", seat + 1), "games won by that seat", Unit::Rate, rate)
    };
    let mut rushing: Vec<Figure> = rushers.win_rates.iter().enumerate().map(win_rate).collect();
    let seat_gap = rushers.win_rates[0] - rushers.win_rates[rules.players - 1];
    rushing.extend([
        figure("seat_gap".into(), "the first seat's win rate less the last's", Unit::Gap, seat_gap),
        figure("no_winner_rate".into(), "games that end with nobody passed", Unit::Rate, rushers.no_winner_rate),
        figure("death_rate".into(), "players eaten", Unit::Rate, rushers.death_rate),
        figure("pass_rate".into(), "players who pass, first or not", Unit::Rate, rushers.pass_rate),
        figure("unfinished_rate".into(), "games stopped at `max_rounds`", Unit::Rate, rushers.unfinished_rate),
        figure("rounds".into(), "the mean length of a game", Unit::Number, rushers.rounds),
    ]);

    let runs: Vec<Run> = (0..=track.top_points).map(|points| Run::new(rules, points, u32::MAX)).collect();
    let passing =
        Grid { name: "pass_chance", label: "chance to pass", question: "What is the chance to pass from here?" };
    let dying = Grid { name: "death_chance", label: "players eaten there", question: "Where do the deaths fall?" };
    let sections = vec![
        Section::new(
            "The chance to pass by rolling from here on",
            passing.blocks(rules, |square, points| track.pass_chance(square, points)),
        ),
        Section::new(
            "Where a player who rolls from square 1 is eaten",
            dying.blocks(rules, |square, points| runs[points as usize].deaths_by_square[square as usize - 1]),
        ),
        Section::new(
            "A table of rushers, who roll every turn and gather nothing",
            vec![Block::Table(Table::of_figures("rushers", &rushing))],
        ),
    ];
    let subtitle = format!("Exact odds for {} squares and a table of {}", track.squares, rules.players);
    Document { subtitle, metrics: from_the_start.chain(rushing).collect(), sections, ..Document::default() }
}

/// One value for each square and number of points.
struct Grid {
    name: &'static str,
    label: &'static str,
    question: &'static str,
}

impl Grid {
    fn blocks(&self, rules: &Rules, value: impl Fn(u32, u32) -> f64) -> Vec<Block> {
        let (squares, top) = (rules.track.squares, rules.track.top_points);
        let columns = vec![
            Column::plain("square", "square"),
            Column::plain("points", "points"),
            Column::exact(self.name, self.label, Unit::Rate),
        ];
        let cells = (1..=squares).flat_map(|square| (0..=top).map(move |points| (square, points)));
        let long = Table::new(self.name, "", columns)
            .with_rows(cells.map(|(square, points)| vec![square.into(), points.into(), value(square, points).into()]));
        let chart = track_chart(
            &format!("{}_map", self.name),
            self.question,
            Axis::new(self.label, Unit::Rate),
            [squares, top],
            |square, points| Estimate::exact(value(square, points)),
        );

        let shown: Vec<u32> = (1..=squares).step_by(squares.div_ceil(WIDEST_GRID) as usize).collect();
        let row = |points: u32| shown.iter().map(|&square| value(square, points)).collect::<Vec<f64>>();
        let changes = (0..=top).filter(|&points| points == 0 || row(points) != row(points - 1));
        let mut columns = vec![Column::plain("points", "points")];
        columns.extend(
            shown.iter().map(|square| Column::exact(format!("square{square}"), square.to_string(), Unit::Rate)),
        );
        let wide =
            Table::new(format!("{}_grid", self.name), "By the least points held (down) and square (across)", columns)
                .with_rows(changes.map(|points| {
                    [points.into()].into_iter().chain(row(points).into_iter().map(Cell::from)).collect()
                }));
        vec![Block::Table(wide), Block::Data(long), Block::Chart(chart)]
    }
}
