//! The exact odds of a track: the chance to pass, where the deaths fall, and a table of rushers.

use super::deaths::{rows_by_points, track_heat_map, track_table};
use super::exact::{deaths_by_square, rusher_figures};
use super::rules::Rules;
use crate::games::prelude::*;
use crate::text::counted;

/// A grid with more squares than this is too wide to print.
const WIDEST_GRID: u32 = 12;

pub(super) fn exact_odds(rules: &Rules, cancel: &CancelToken) -> Result<ExactOdds> {
    let track = &rules.track;
    let passes = |square, points| track.pass_chance(square, track.with_full_lives(points));
    let from_the_start = (0..=track.top_points).map(|points| {
        let meaning = "the chance to pass from square 1, holding that many points";
        let (name, estimate) = (
            format!("pass_chance.points{points}"),
            Estimate::exact(passes(1, points)),
        );
        Figure {
            name,
            meaning: meaning.into(),
            unit: Unit::Rate,
            estimate,
        }
    });
    let rushing = rusher_figures(rules, cancel)?;
    let mut deaths = Vec::new();
    for points in 0..=track.top_points {
        cancel.check()?;
        deaths.push(deaths_by_square(track, points));
    }
    let dies = |square: u32, points: u32| deaths[points as usize][square as usize - 1];
    let passing = blocks(
        rules,
        "pass_chance",
        "chance to pass",
        "What is the chance to pass from here?",
        passes,
    );
    let dying = blocks(
        rules,
        "death_chance",
        "players eaten there",
        "Where do the deaths fall?",
        dies,
    );
    let rushers = Block::Table(Table::of_figures("rushers", rushing.iter()));
    let sections = vec![
        Section::new("The chance to pass by rolling from here on", passing),
        Section::new("Where a player who rolls from square 1 is eaten", dying),
        Section::new(
            "A table of rushers, who roll every turn and gather nothing",
            vec![rushers],
        ),
    ];
    let subject = format!(
        "Exact odds for {} and a table of {}",
        counted(track.squares.into(), "square"),
        rules.players
    );
    Ok(ExactOdds {
        metrics: from_the_start.chain(rushing.0).collect(),
        subject: Some(subject),
        sections,
    })
}

/// A rate for each square and number of points: as a grid for people, a long table for programs,
/// and a chart.
fn blocks(
    rules: &Rules,
    name: &str,
    label: &str,
    question: &str,
    value: impl Fn(u32, u32) -> f64,
) -> Vec<Block> {
    let size @ [squares, top] = [rules.track.squares, rules.track.top_points];
    let column = Column::exact(name, label, Unit::Rate);
    let long = track_table(name, column, size, |square, points| {
        value(square, points).into()
    });
    let rows = rows_by_points(size, |square, points| {
        Estimate::exact(value(square, points))
    });
    let chart = track_heat_map(&format!("{name}_map"), question, Axis::rate(label), rows);

    let shown = || (1..=squares).step_by(squares.div_ceil(WIDEST_GRID) as usize);
    let values = |points: u32| {
        shown()
            .map(|square| Cell::from(value(square, points)))
            .collect::<Vec<_>>()
    };
    let changes = (0..=top).filter(|&points| points == 0 || values(points) != values(points - 1));
    let mut columns = vec![Column::named("points")];
    columns
        .extend(shown().map(|square| {
            Column::exact(format!("square{square}"), square.to_string(), Unit::Rate)
        }));
    let grid = Table::new(
        format!("{name}_grid"),
        "By the least points held (down) and square (across)",
        columns,
    )
    .with_rows(changes.map(|points| [vec![points.into()], values(points)].concat()));
    vec![Block::Table(grid), Block::Data(long), Block::Chart(chart)]
}
