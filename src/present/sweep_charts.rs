//! Draws one metric of a sweep: as curves if one key is varied, and as a heat map if two are.

use super::parts::goal_mark;
use super::tables::key_column;
use crate::document::{Axis, Chart, HeatMap, Mark, Plot, Series};
use crate::experiment::SweepResult;
use crate::scenario::Vary;
use crate::stats::{Estimate, Figure};
use crate::study::{CellKey, Cells};

/// The most tables that each get a curve in one chart. Only about this many colours are easy to
/// tell apart.
const MOST_CURVES: usize = 6;

/// A chart of `metric` against the varied keys. `None` unless exactly one or two of those keys have
/// more than one value.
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
        [key] => Some(one_key_chart(sweep, metric, key)),
        [rising, running] => Some(heat_map(&sweep.cells, metric, rising, running)),
        _ => None,
    }
}

/// Charts a metric against one varied key, with a line for each table, or bars if the key's values
/// are not numbers. With more than `MOST_CURVES` tables, only the one that fares worst against the
/// goals is drawn. Marks show the scenario's own value of the key, and the goals.
fn one_key_chart(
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
        subject += &worst_table_title_suffix(cells);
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
            categories: value_labels(key),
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

/// A heat map of one metric over two varied keys, at the table that fares worst against the goals.
/// The key `rising` is on the vertical axis, and `running` is on the horizontal axis.
fn heat_map(
    cells: &Cells,
    Figure { name, unit, .. }: &Figure,
    rising: &Vary,
    running: &Vary,
) -> Chart {
    let table = cells.worst_table();
    let point_at = |row: usize, column: usize| (rising.len() - 1 - row) * running.len() + column;
    let rows = value_labels(rising).into_iter().rev().collect();
    let mut map = HeatMap::new(
        rows,
        value_labels(running),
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
        worst_table_title_suffix(cells)
    );
    Chart::new(
        name,
        title,
        Axis::plain(running.key()),
        Axis::plain(rising.key()),
        Plot::HeatMap(map),
    )
}

/// The end of a chart's title that names the table which fares worst against the goals, such as
/// `, at players=3`. It is empty for a sweep of one table.
fn worst_table_title_suffix(cells: &Cells) -> String {
    let study = &cells.study;
    if study.has_several_tables() {
        format!(", at {}", study.table_label(cells.worst_table()))
    } else {
        String::new()
    }
}

/// The estimate of `metric` for one table and one combination of the varied values. It is undefined
/// if that combination was skipped or not played.
fn value_at(cells: &Cells, table: usize, point: usize, metric: &str) -> Estimate {
    let cell = cells.find(CellKey {
        point,
        ..CellKey::at_table(table)
    });
    cell.map_or(Estimate::UNDEFINED, |cell| cell.get(metric))
}

fn value_labels(key: &Vary) -> Vec<String> {
    (0..key.len())
        .map(|index| key.get(index).value_text().to_owned())
        .collect()
}
