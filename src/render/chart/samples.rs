//! Charts for tests.

use crate::document::{Axis, Chart, HeatMap, Mark, Plot, Point, Series, Unit};
use crate::stats::Estimate;

pub(crate) fn about(value: f64, margin: f64) -> Estimate {
    Estimate::new(value, value - margin, value + margin)
}

/// One chart of each kind and a map, with `text` wherever text goes and with `values` over and over.
pub(crate) fn each_kind(text: &str, values: &[f64], places: usize, series: usize) -> Vec<Chart> {
    let labels = |count: usize| (0..count).map(|index| format!("{text}{index}")).collect::<Vec<_>>();
    let value = |index: usize| values[index % values.len()];
    let estimate = |index: usize| about(value(index), value(index).abs() / 20.0);
    let row = |shift: usize| (shift..shift + places).map(estimate).collect::<Vec<_>>();
    let all: Vec<_> = labels(series).into_iter().zip(0..).map(|(name, shift)| Series::new(name, row(shift))).collect();
    let x: Vec<f64> = (0..places).map(|index| index as f64).collect();
    let point = |(label, at)| Point { label, x: estimate(at), y: estimate(at + at / 3 + 1), on_frontier: at % 4 == 0 };
    let heat = HeatMap::new(labels(series), labels(places), Axis::rate(text), |row, column| estimate(row + column));
    let plots = [
        Plot::Bars { categories: labels(places), series: all.clone() },
        Plot::Ranking { categories: labels(places), values: row(0) },
        Plot::Lines { x: x.clone(), series: all.clone() },
        Plot::Histogram { first: 0, width: 5, values: row(0), tone: None },
        Plot::Stack { x, series: all },
        Plot::Scatter(labels(places).into_iter().zip(0..).map(point).collect()),
        Plot::HeatMap(HeatMap { centre: Some(value(0)), ..heat.clone() }),
        Plot::HeatMap(with_symbols(heat, text)),
    ];
    let chart = |plot| {
        let unit = if let Plot::Ranking { .. } = plot { Unit::RateChange } else { Unit::Number };
        Chart::new(text, text, Axis::new(text, unit), Axis::rate(text), plot)
            .marked(Mark::Level { label: text.into(), value: value(0) })
            .marked(Mark::Band { label: text.into(), low: value(1), high: value(2) })
            .marked(Mark::At { label: text.into(), x: value(0) })
            .marked(Mark::At { label: text.into(), x: places as f64 / 2.0 })
    };
    plots.into_iter().map(chart).collect()
}

/// Adds symbols and an outline, of which some lie off the map.
pub(super) fn with_symbols(map: HeatMap, outline: &str) -> HeatMap {
    let outlined = Some((outline.into(), vec![(0, 0), (0, 1), (1, 0), (9, 1), (999, 0)]));
    let symbols = (0..60).map(|row| (row, row * 5 % 12, ['C', '<', 'W'][row % 3])).collect();
    HeatMap { outlined, symbols, ..map }
}
