//! Draws one metric of a sweep: as a curve if one key moves, and as a heat map if two do.

use super::parts::goal_mark;
use super::tables::key_column;
use crate::document::{Axis, Chart, HeatMap, Mark, Plot, Series};
use crate::experiment::SweepResult;
use crate::scenario::Vary;
use crate::stats::{Estimate, Figure};
use crate::study::{CellKey, Cells};

/// A chart has about so many colours that are easy to tell apart.
const MOST_CURVES: usize = 6;

/// `None` unless one or two of the varied keys have several values.
pub(super) fn sweep_chart(sweep: &SweepResult, metric: &Figure) -> Option<Chart> {
    let moving: Vec<&Vary> = sweep
        .cells
        .study
        .axes
        .grid
        .keys
        .iter()
        .filter(|key| key.len() > 1)
        .collect();
    match moving[..] {
        [key] => Some(curves(sweep, metric, key)),
        [rising, running] => Some(heat_map(&sweep.cells, metric, rising, running)),
        _ => None,
    }
}

/// A line for each table, or bars if the key's values are not numbers. Of very many tables, only
/// the worst is drawn. The key's present value and the metric's goals are marked.
fn curves(
    SweepResult {
        cells, scenario, ..
    }: &SweepResult,
    Figure { name, unit, .. }: &Figure,
    key: &Vary,
) -> Chart {
    let study = &cells.study;
    let mut subject = key.key().to_owned();
    let mut tables = 0..study.tables.len();
    if tables.len() > MOST_CURVES {
        tables = cells.worst_table()..cells.worst_table() + 1;
        subject += &at_worst_table(cells);
    }
    let mut series = Vec::new();
    for table in tables {
        let label = if study.has_several_tables() {
            study.table_label(table)
        } else {
            name.clone()
        };
        series.push(Series::new(
            label,
            (0..key.len()).map(|point| value_at(cells, table, point, name)),
        ));
    }
    let mut marks = Vec::new();
    let numbers: Option<Vec<f64>> = (0..key.len())
        .map(|index| key.get(index).value().as_f64())
        .collect();
    if let Some((numbers, now)) = numbers.as_ref().zip(scenario.effective_value(key).as_f64())
        && numbers.iter().any(|&x| x <= now)
        && numbers.iter().any(|&x| x >= now)
    {
        marks.push(Mark::At {
            label: "now".into(),
            x: now,
        });
    }
    let goals = scenario
        .goals
        .iter()
        .filter(|goal| goal.metric == *name && goal.minus.is_none());
    marks.extend(goals.map(goal_mark));
    let plot = match numbers {
        Some(x) => Plot::Lines { x, series },
        None => Plot::Bars {
            categories: labels(key),
            series,
        },
    };
    let title = format!("How does {name} move with {subject}?");
    let x = Axis {
        kind: key_column(scenario, key).kind,
        ..Axis::plain(key.key())
    };
    Chart {
        marks,
        ..Chart::new(name, title, x, Axis::new(name, *unit), plot)
    }
}

/// The worst table's values. The first key rises up the page, and the second runs across it.
fn heat_map(
    cells: &Cells,
    Figure { name, unit, .. }: &Figure,
    rising: &Vary,
    running: &Vary,
) -> Chart {
    let table = cells.worst_table();
    let point_at = |row: usize, column: usize| (rising.len() - 1 - row) * running.len() + column;
    let rows = labels(rising).into_iter().rev().collect();
    let mut map = HeatMap::new(
        rows,
        labels(running),
        Axis::new(name, *unit),
        |row, column| value_at(cells, table, point_at(row, column), name),
    );
    if !cells.study.cell_goals().is_empty() {
        let meaning = if cells.study.has_several_tables() {
            "meets every goal at every table"
        } else {
            "meets every goal"
        };
        let met = map
            .places()
            .filter(|&(row, column)| cells.meets_goals_everywhere(point_at(row, column)));
        map.outlined = Some((meaning.into(), met.collect()));
    }
    let title = format!(
        "How does {name} move with {} and {}{}?",
        rising.key(),
        running.key(),
        at_worst_table(cells)
    );
    Chart::new(
        name,
        title,
        Axis::plain(running.key()),
        Axis::plain(rising.key()),
        Plot::HeatMap(map),
    )
}

/// `, at players=3`, or nothing for a sweep of one table.
fn at_worst_table(cells: &Cells) -> String {
    let study = &cells.study;
    if study.has_several_tables() {
        format!(", at {}", study.table_label(cells.worst_table()))
    } else {
        String::new()
    }
}

/// Undefined at a point that was skipped or not played.
fn value_at(cells: &Cells, table: usize, point: usize, metric: &str) -> Estimate {
    let cell = cells.find(CellKey {
        point,
        ..CellKey::at_table(table)
    });
    cell.map_or(Estimate::UNDEFINED, |cell| cell.get(metric))
}

fn labels(key: &Vary) -> Vec<String> {
    (0..key.len())
        .map(|index| key.get(index).value_text().to_owned())
        .collect()
}
