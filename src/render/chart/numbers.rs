//! The numbers behind a chart, as a table.

use std::collections::{HashMap, HashSet};
use std::iter::once;

use super::ticks::is_drawable;
use crate::document::{Axis, Cell, Chart, Column, HeatMap, Plot, Point, Series, Table};
use crate::stats::Estimate;

/// A row for each bar, point or cell, or for each place along the axis that several series share.
pub(crate) fn table_for_programs(chart: &Chart) -> Table {
    let (columns, rows) = match &chart.plot {
        Plot::Bars { categories, series } => by_series(named(&chart.x), texts(categories), &chart.y, series),
        Plot::Ranking { categories, values } => {
            by_series(named(&chart.y), texts(categories), &chart.x, &[Series::new("", values.iter().copied())])
        }
        Plot::Lines { x, series } | Plot::Stack { x, series } => {
            let are_whole = !chart.x.unit.is_fraction() && x.iter().all(|x| x.fract() == 0.0 && x.abs() < 1e15);
            let places = x.iter().map(|&x| if are_whole { Cell::Integer(x as i64) } else { Cell::Number(x) });
            by_series(Column { kind: chart.x.kind, ..named(&chart.x) }, places, &chart.y, series)
        }
        Plot::Histogram { first, width, values, .. } => histogram(chart, i64::from(*first), i64::from(*width), values),
        Plot::Scatter(points) => scatter(chart, points),
        Plot::HeatMap(map) => heat_map(chart, map),
    };
    Table::new(&chart.name, "", columns).with_rows(rows)
}

/// The same, but a heat map keeps its rows and columns.
pub(crate) fn table_for_people(chart: &Chart) -> Table {
    let Plot::HeatMap(HeatMap { columns, rows, cells, value, .. }) = &chart.plot else {
        return table_for_programs(chart);
    };
    let headings = columns.iter().map(|name| Column::estimate(name, name, value.unit));
    let row = |(name, cells): (Cell, &Vec<Estimate>)| once(name).chain(cells.iter().copied().map(Cell::from)).collect();
    let title = format!("{}. Columns: {}", value.label, chart.x.label);
    let table = Table::new(&chart.name, title, once(named(&chart.y)).chain(headings).collect());
    table.with_rows(texts(rows).zip(cells).map(row))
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
        Plot::HeatMap(map) => {
            !map.cells.iter().flatten().any(|cell| is_drawable(cell.value) || !map.symbols.is_empty())
        }
    }
}

/// A value that is missing is undefined.
pub(super) fn at(values: &[Estimate], index: usize) -> Estimate {
    values.get(index).copied().unwrap_or(Estimate::UNDEFINED)
}

type Contents = (Vec<Column>, Vec<Vec<Cell>>);

fn by_series(first: Column, places: impl Iterator<Item = Cell>, values: &Axis, series: &[Series]) -> Contents {
    let column = |one: &Series| match series {
        [_] => measured(values),
        _ => Column::estimate(field_name(&one.name), &one.name, values.unit),
    };
    let row = |(index, place)| once(place).chain(series.iter().map(|one| at(&one.values, index).into())).collect();
    (once(first).chain(series.iter().map(column)).collect(), places.enumerate().map(row).collect())
}

fn histogram(chart: &Chart, first: i64, width: i64, values: &[Estimate]) -> Contents {
    let up_to = (width > 1).then(|| Column::plain("up_to", "up to"));
    let row = |(&value, index): (&Estimate, i64)| {
        let start = first + index * width;
        let end = (width > 1).then_some(Cell::Integer(start + width - 1));
        once(Cell::Integer(start)).chain(end).chain([value.into()]).collect()
    };
    (
        once(named(&chart.x)).chain(up_to).chain([measured(&chart.y)]).collect(),
        values.iter().zip(0..).map(row).collect(),
    )
}

fn heat_map(chart: &Chart, map: &HeatMap) -> Contents {
    let outlined = map.outlined.as_ref().map(|(_, places)| HashSet::<_>::from_iter(places));
    let symbols: HashMap<_, _> = map.symbols.iter().map(|&(row, column, symbol)| ((row, column), symbol)).collect();
    let mut columns = vec![named(&chart.y), named(&chart.x), measured(&map.value)];
    columns.extend(map.outlined.iter().map(|(meaning, _)| Column::plain(field_name(meaning), meaning)));
    columns.extend((!symbols.is_empty()).then(|| Column::plain("symbol", "Symbol")));
    let row = |place @ (row, column): (usize, usize)| {
        let mut cells = vec![map.rows[row].clone().into(), map.columns[column].clone().into()];
        cells.push(map.cells[row][column].into());
        cells.extend(outlined.iter().map(|places| Cell::from(places.contains(&place))));
        let symbol = symbols.get(&place).map_or(Cell::Empty, |symbol| symbol.to_string().into());
        cells.extend((!symbols.is_empty()).then_some(symbol));
        cells
    };
    (columns, map.places().map(row).collect())
}

fn scatter(chart: &Chart, points: &[Point]) -> Contents {
    let (label, on_frontier) = (Column::plain("label", "Point"), Column::plain("on_frontier", "On the frontier"));
    let row =
        |point: &Point| vec![point.label.as_str().into(), point.x.into(), point.y.into(), point.on_frontier.into()];
    (vec![label, measured(&chart.x), measured(&chart.y), on_frontier], points.iter().map(row).collect())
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
