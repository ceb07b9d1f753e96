//! The numbers behind a chart, as a table.

use std::collections::{HashMap, HashSet};

use super::ticks::is_drawable;
use crate::document::{Axis, Cell, Chart, Column, Plot, Point, Series, Table};
use crate::stats::Estimate;

/// A row for each bar, point or cell, or for each place along the axis that several series share.
pub(in crate::render) fn table_for_programs(chart: &Chart) -> Table {
    let (columns, rows) = match &chart.plot {
        Plot::Bars { categories, series } => by_series(named(&chart.x), texts(categories), &chart.y, series),
        Plot::Ranking { categories, values } => {
            by_series(named(&chart.y), texts(categories), &chart.x, &[Series::new("", values.iter().copied())])
        }
        Plot::Lines { x, series } | Plot::Stack { x, series } => {
            let are_whole = !chart.x.unit.is_fraction() && x.iter().all(|x| x.fract() == 0.0 && x.abs() < 1e15);
            let places = x.iter().map(|&x| if are_whole { Cell::Integer(x as i64) } else { Cell::Number(x) });
            by_series(named(&chart.x), places, &chart.y, series)
        }
        Plot::Histogram { first, width, values } => histogram(chart, i64::from(*first), i64::from(*width), values),
        Plot::Scatter(points) => scatter(chart, points),
        Plot::HeatMap { columns, rows, cells, value, outlined, symbols, .. } => {
            let places = || (0..rows.len()).flat_map(|row| (0..columns.len()).map(move |column| (row, column)));
            let mut headings = vec![named(&chart.y), named(&chart.x), measured(value)];
            let row = |(row, column): (usize, usize)| {
                vec![rows[row].as_str().into(), columns[column].as_str().into(), cell(cells, row, column).into()]
            };
            let mut table: Vec<Vec<Cell>> = places().map(row).collect();
            if let Some((meaning, cells)) = outlined {
                let cells: HashSet<_> = cells.iter().collect();
                headings.push(Column::plain(field_name(meaning), meaning));
                table.iter_mut().zip(places()).for_each(|(row, place)| row.push(cells.contains(&place).into()));
            }
            if !symbols.is_empty() {
                let symbols: HashMap<_, _> =
                    symbols.iter().map(|&(row, column, symbol)| ((row, column), symbol)).collect();
                let symbol = |place| symbols.get(&place).map_or(Cell::Empty, |symbol| symbol.to_string().into());
                headings.push(Column::plain("symbol", "Symbol"));
                table.iter_mut().zip(places()).for_each(|(row, place)| row.push(symbol(place)));
            }
            (headings, table)
        }
    };
    Table::new(&chart.name, "", columns).with_rows(rows)
}

/// The same, but a heat map keeps its rows and columns.
pub(in crate::render) fn table_for_people(chart: &Chart) -> Table {
    let Plot::HeatMap { columns, rows, cells, value, .. } = &chart.plot else { return table_for_programs(chart) };
    let headings = columns.iter().map(|name| Column::estimate(name, name, value.unit));
    let row = |(row, name): (usize, Cell)| {
        [name].into_iter().chain((0..columns.len()).map(|column| cell(cells, row, column).into())).collect()
    };
    let title = format!("{}. Columns: {}", value.label, chart.x.label);
    Table::new(&chart.name, title, [named(&chart.y)].into_iter().chain(headings).collect())
        .with_rows(texts(rows).enumerate().map(row))
}

/// Whether there is nothing to draw.
pub(super) fn is_blank(plot: &Plot) -> bool {
    let any = |values: &[Estimate], count: usize| values.iter().take(count).any(|estimate| is_drawable(estimate.value));
    match plot {
        Plot::Bars { categories, series } => !series.iter().any(|one| any(&one.values, categories.len())),
        Plot::Ranking { categories, values } => !any(values, categories.len()),
        Plot::Lines { x, series } | Plot::Stack { x, series } => !series.iter().any(|one| any(&one.values, x.len())),
        Plot::Histogram { values, .. } => !any(values, values.len()),
        Plot::Scatter(points) => !points.iter().any(|point| is_drawable(point.x.value) && is_drawable(point.y.value)),
        Plot::HeatMap { columns, rows, cells, symbols, .. } => {
            let has_values = cells.iter().take(rows.len()).any(|row| any(row, columns.len()));
            rows.is_empty() || columns.is_empty() || (symbols.is_empty() && !has_values)
        }
    }
}

/// A value that is missing is undefined.
pub(super) fn at(values: &[Estimate], index: usize) -> Estimate {
    values.get(index).copied().unwrap_or(Estimate::UNDEFINED)
}

pub(super) fn cell(cells: &[Vec<Estimate>], row: usize, column: usize) -> Estimate {
    cells.get(row).map_or(Estimate::UNDEFINED, |row| at(row, column))
}

type Contents = (Vec<Column>, Vec<Vec<Cell>>);

fn by_series(first: Column, places: impl Iterator<Item = Cell>, values: &Axis, series: &[Series]) -> Contents {
    let column = |one: &Series| match series {
        [_] => measured(values),
        _ => Column::estimate(field_name(&one.name), &one.name, values.unit),
    };
    let row =
        |(index, place)| [place].into_iter().chain(series.iter().map(|one| at(&one.values, index).into())).collect();
    ([first].into_iter().chain(series.iter().map(column)).collect(), places.enumerate().map(row).collect())
}

fn histogram(chart: &Chart, first: i64, width: i64, values: &[Estimate]) -> Contents {
    let mut columns = vec![named(&chart.x), measured(&chart.y)];
    let mut rows: Vec<Vec<Cell>> = Vec::new();
    for (value, index) in values.iter().zip(0..) {
        let start = first + index * width;
        let end = (width > 1).then_some(Cell::Integer(start + width - 1));
        rows.push([Cell::Integer(start)].into_iter().chain(end).chain([Cell::Estimate(*value)]).collect());
    }
    if width > 1 {
        columns.insert(1, Column::plain("up_to", "up to"));
    }
    (columns, rows)
}

fn scatter(chart: &Chart, points: &[Point]) -> Contents {
    let columns = [
        Column::plain("label", "Point"),
        measured(&chart.x),
        measured(&chart.y),
        Column::plain("on_frontier", "On the frontier"),
    ];
    let row =
        |point: &Point| vec![point.label.as_str().into(), point.x.into(), point.y.into(), point.on_frontier.into()];
    (columns.into(), points.iter().map(row).collect())
}

fn texts(names: &[String]) -> impl Iterator<Item = Cell> {
    names.iter().map(|name| name.as_str().into())
}

fn named(axis: &Axis) -> Column {
    Column::exact(field_name(&axis.label), &axis.label, axis.unit)
}

fn measured(axis: &Axis) -> Column {
    Column { has_interval: true, ..named(axis) }
}

/// `Win rate` becomes `win_rate`.
fn field_name(label: &str) -> String {
    let words = label.split(|c: char| !c.is_alphanumeric() && !".-".contains(c)).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_").to_lowercase();
    if name.is_empty() { "name".into() } else { name }
}
