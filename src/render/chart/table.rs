//! The numbers behind a chart, as a table.

use std::collections::HashSet;

use super::values::estimate_at;
use crate::document::{Axis, Cell, Chart, Column, HeatMap, Plot, Point, Series, Table};

/// The chart's data as a grid for CSV and JSON. The grid has a row for each category, x value,
/// histogram bin, scatter point or heat map cell. Each data series is a column.
pub(crate) fn table_for_programs(chart: &Chart) -> Table {
    let mut table = Table::new(&chart.name, "", Vec::new());
    match &chart.plot {
        Plot::Bars { categories, series } | Plot::Ranking { categories, series } => {
            let (name_axis, value_axis) = chart.bar_axes();
            add_category_column(&mut table, name_axis, categories);
            add_series_columns(&mut table, value_axis, series);
        }
        Plot::Lines { x, series } | Plot::Stack { x, series } => {
            add_x_column(&mut table, &chart.x, x);
            add_series_columns(&mut table, &chart.y, series);
        }
        Plot::Histogram {
            first,
            width,
            values,
            ..
        } => {
            let width = i64::from(*width);
            let starts = (0..values.len() as i64).map(|bin| i64::from(*first) + bin * width);
            add_column(
                &mut table,
                column_without_interval(&chart.x),
                starts.clone().map(Cell::Integer),
            );
            if width > 1 {
                let ends = starts.map(|start| Cell::Integer(start + width - 1));
                add_column(&mut table, Column::plain("up_to", "up to"), ends);
            }
            add_column(
                &mut table,
                estimate_column(&chart.y),
                values.iter().copied(),
            );
        }
        Plot::Scatter(points) => fill_from_scatter_points(&mut table, chart, points),
        Plot::HeatMap(map) => fill_from_heat_map(&mut table, chart, map),
    }
    table
}

/// The chart's data as a grid for people to read. It is the same as [`table_for_programs`], except
/// that a heat map keeps its own rows and columns, and does not get a row for each cell.
pub(crate) fn table_for_people(chart: &Chart) -> Table {
    let Plot::HeatMap(map) = &chart.plot else {
        return table_for_programs(chart);
    };
    let title = format!("{}. Columns: {}", map.value.label, chart.x.label);
    let mut table = Table::new(&chart.name, title, Vec::new());
    add_category_column(&mut table, &chart.y, &map.rows);
    for (index, name) in map.columns.iter().enumerate() {
        let column = Column::estimate(name, name, map.value.unit);
        add_column(&mut table, column, map.cells.iter().map(|row| row[index]));
    }
    table
}

/// Appends a column to the right of the grid `table`. If the grid has no rows yet, a row is created
/// for each of `cells`.
fn add_column(table: &mut Table, column: Column, cells: impl Iterator<Item = impl Into<Cell>>) {
    table.columns.push(column);
    for (row, cell) in cells.enumerate() {
        if row == table.rows.len() {
            table.rows.push(Vec::new());
        }
        table.rows[row].push(cell.into());
    }
}

fn add_category_column(table: &mut Table, axis: &Axis, names: &[String]) {
    add_column(
        table,
        column_without_interval(axis),
        names.iter().map(String::as_str),
    );
}

fn add_x_column(table: &mut Table, axis: &Axis, places: &[f64]) {
    let column = Column {
        kind: axis.kind,
        ..column_without_interval(axis)
    };
    // An `f64` holds every whole number below 1e15 exactly.
    if !axis.unit.is_fraction() && places.iter().all(|x| x.fract() == 0.0 && x.abs() < 1e15) {
        add_column(
            table,
            column,
            places.iter().map(|&x| Cell::Integer(x as i64)),
        );
    } else {
        add_column(table, column, places.iter().map(|&x| Cell::Number(x)));
    }
}

/// Appends a column for each data series. If there is only one series, its column is named after
/// `axis`, the axis of measured values.
fn add_series_columns(table: &mut Table, axis: &Axis, series: &[Series]) {
    for one in series {
        let column = match series {
            [_] => estimate_column(axis),
            _ => Column::estimate(field_name(&one.name), &one.name, axis.unit),
        };
        add_column(
            table,
            column,
            (0..table.rows.len()).map(|row| estimate_at(one, row)),
        );
    }
}

fn fill_from_scatter_points(table: &mut Table, chart: &Chart, points: &[Point]) {
    table.columns = vec![
        Column::plain("label", "Point"),
        estimate_column(&chart.x),
        estimate_column(&chart.y),
        Column::plain("on_frontier", "On the frontier"),
    ];
    for Point {
        label,
        x,
        y,
        on_frontier,
    } in points.iter().cloned()
    {
        table
            .rows
            .push(vec![label.into(), x.into(), y.into(), on_frontier.into()]);
    }
}

fn fill_from_heat_map(table: &mut Table, chart: &Chart, map: &HeatMap) {
    table.columns = vec![
        column_without_interval(&chart.y),
        column_without_interval(&chart.x),
        estimate_column(&map.value),
    ];
    for (row, column) in map.places() {
        let row_name = map.rows[row].as_str();
        let column_name = map.columns[column].as_str();
        table.rows.push(vec![
            row_name.into(),
            column_name.into(),
            map.cells[row][column].into(),
        ]);
    }
    if let Some((meaning, cells)) = &map.outlined {
        let outlined: HashSet<_> = cells.iter().collect();
        let flags = map.places().map(|place| outlined.contains(&place));
        add_column(table, Column::plain(field_name(meaning), meaning), flags);
    }
    if !map.symbols.is_empty() {
        let symbols = map.symbols_by_place();
        let cells = map.places().map(|place| {
            symbols
                .get(&place)
                .map_or(Cell::Empty, |symbol| symbol.to_string().into())
        });
        add_column(table, Column::plain("symbol", "Symbol"), cells);
    }
}

fn column_without_interval(axis: &Axis) -> Column {
    Column::exact(field_name(&axis.label), &axis.label, axis.unit)
}

fn estimate_column(axis: &Axis) -> Column {
    Column {
        has_interval: true,
        ..column_without_interval(axis)
    }
}

/// Turns a label into a machine-readable column name: `Win rate` becomes `win_rate`.
fn field_name(label: &str) -> String {
    let words = label.split(|c: char| !c.is_alphanumeric() && !".-".contains(c));
    let name = Vec::from_iter(words.filter(|word| !word.is_empty()))
        .join("_")
        .to_lowercase();
    if name.is_empty() { "name".into() } else { name }
}
