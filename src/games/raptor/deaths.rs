//! Where on the track players are eaten, as tables and charts.

use super::row::points_shown;
use super::rules::Rules;
use crate::document::Tone;
use crate::games::prelude::*;

const EATEN_THERE: &str = "players eaten there";

pub(super) fn section(rules: &Rules, estimates: &dyn Estimates) -> Section {
    let rate = Column::rate("death_rate", EATEN_THERE);
    let by_square = Table::new(
        "deaths_by_square",
        "",
        vec![Column::named("square"), rate.clone()],
    )
    .with_rows(
        (1..=rules.track.squares)
            .map(|square| vec![square.into(), eaten_on(estimates, square).into()]),
    );
    let eaten = |square, points| eaten_with(rules, estimates, square, points).into();
    let by_points = track_table(
        "deaths",
        rate,
        [rules.track.squares, points_shown(rules)],
        eaten,
    );
    let tables = [Block::Table(by_square), Block::Data(by_points)];
    Section::new(
        "Deaths",
        tables
            .into_iter()
            .chain(death_charts(rules, estimates).map(Block::Chart))
            .collect(),
    )
}

pub(super) fn remarks(estimates: &dyn Estimates) -> Vec<SizedRemark> {
    let rates = ["death_rate", "pass_rate", "no_winner_rate"].map(|name| estimates.get(name));
    let [eaten, passed, no_winner] = rates.map(|rate| Unit::Rate.format_value(&rate));
    let text = format!(
        "{eaten} of players are eaten and {passed} pass; {no_winner} of games have no winner."
    );
    rates[0]
        .value
        .is_finite()
        .then_some((0.0, ("deaths", text)))
        .into_iter()
        .collect()
}

/// The share of all players who are eaten on this square.
pub(super) fn eaten_on(estimates: &dyn Estimates, square: u32) -> Estimate {
    estimates.share_in_group("deaths_by_square", square)
}

fn eaten_with(rules: &Rules, estimates: &dyn Estimates, square: u32, points: u32) -> Estimate {
    estimates.share_in_group("deaths", points * rules.track.squares + square)
}

pub(super) fn death_charts(rules: &Rules, estimates: &dyn Estimates) -> [Chart; 2] {
    let (squares, eaten) = (rules.track.squares, Axis::rate(EATEN_THERE));
    let by_square = Series::new(
        "eaten",
        (1..=squares).map(|square| eaten_on(estimates, square)),
    )
    .toned(Tone::Harm);
    let bars = Plot::bars(1..=squares, vec![by_square]);
    let seen = |square, points| match eaten_with(rules, estimates, square, points) {
        rate if rate.value > 0.0 => rate,
        _ => Estimate::UNDEFINED,
    };
    let (x, rows) = (
        Axis::plain("square of the track"),
        rows_by_points([squares, points_shown(rules)], seen),
    );
    [
        Chart::new(
            "eaten_by_square",
            "On which squares are players eaten?",
            x,
            eaten.clone(),
            bars,
        ),
        track_heat_map(
            "eaten_by_points",
            "How many points do the eaten hold?",
            eaten,
            rows,
        )
        .of_harm(),
    ]
}

/// A row for each square and each number of points up to `top`.
pub(super) fn track_table(
    name: &str,
    value: Column,
    [squares, top]: [u32; 2],
    cell: impl Fn(u32, u32) -> Cell,
) -> Table {
    let row = |square: u32, points: u32| vec![square.into(), points.into(), cell(square, points)];
    let rows = (1..=squares).flat_map(|square| (0..=top).map(move |points| row(square, points)));
    Table::new(
        name,
        "",
        vec![Column::named("square"), Column::named("points"), value],
    )
    .with_rows(rows)
}

/// For [`track_heat_map`]: a labelled row for each number of points up to `top`, the most first.
pub(super) fn rows_by_points(
    [squares, top]: [u32; 2],
    cell: impl Fn(u32, u32) -> Estimate,
) -> Vec<(String, Vec<Estimate>)> {
    let label = |points: u32| {
        if points == top {
            format!("{top}+")
        } else {
            points.to_string()
        }
    };
    (0..=top)
        .rev()
        .map(|points| {
            (
                label(points),
                (1..=squares).map(|square| cell(square, points)).collect(),
            )
        })
        .collect()
}

/// The track's squares run across, and the points held run down.
pub(super) fn track_heat_map(
    name: &str,
    title: &str,
    value: Axis,
    rows: Vec<(String, Vec<Estimate>)>,
) -> Chart {
    let columns = (1..=rows[0].1.len())
        .map(|square| square.to_string())
        .collect();
    let labels = rows.iter().map(|(label, _)| label.clone()).collect();
    let plot = Plot::HeatMap(HeatMap::new(labels, columns, value, |row, column| {
        rows[row].1[column]
    }));
    Chart::new(
        name,
        title,
        Axis::plain("square of the track"),
        Axis::plain("points held"),
        plot,
    )
}
