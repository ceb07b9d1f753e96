//! Charts for tests.

use crate::document::{Axis, Chart, HeatMap, Mark, Plot, Point, Series, Unit};
use crate::stats::Estimate;

pub(crate) fn sample_estimate(value: f64, margin: f64) -> Estimate {
    Estimate::new(value, value - margin, value + margin)
}

fn numbered_labels(text: &str, count: usize) -> Vec<String> {
    (0..count).map(|index| format!("{text}{index}")).collect()
}

/// Builds a test chart of each kind of plot, and a heat map with symbols. Every title and label is
/// made from `text`. The data cycle through `values`. `point_count` is the number of categories or
/// points, and `series` is the number of data series.
pub(crate) fn each_kind(
    text: &str,
    values: &[f64],
    point_count: usize,
    series: usize,
) -> Vec<Chart> {
    let values = Vec::from_iter(
        values
            .iter()
            .copied()
            .cycle()
            .take(2 * point_count + series + 3),
    );
    let estimates = Vec::from_iter(
        values
            .iter()
            .map(|&value| sample_estimate(value, value.abs() / 20.0)),
    );
    let categories = numbered_labels(text, point_count);
    let mut all = Vec::new();
    for (index, name) in numbered_labels(text, series).into_iter().enumerate() {
        all.push(Series::new(
            name,
            estimates[index..index + point_count].to_vec(),
        ));
    }
    let mut points = Vec::new();
    for (index, label) in numbered_labels(text, point_count).into_iter().enumerate() {
        let y = estimates[index + index / 3 + 1];
        points.push(Point {
            label,
            x: estimates[index],
            y,
            on_frontier: index % 4 == 0,
        });
    }
    let x = Vec::from_iter((0..point_count).map(|index| index as f64));
    let rows = numbered_labels(text, series);
    let heat = HeatMap::new(rows, categories.clone(), Axis::rate(text), |row, column| {
        estimates[row + column]
    });
    let plots = [
        Plot::bars(&categories, all.clone()),
        Plot::ranking(categories.iter().zip(estimates.clone())),
        Plot::Lines {
            x: x.clone(),
            series: all.clone(),
        },
        Plot::Histogram {
            first: 0,
            width: 5,
            values: estimates[..point_count].to_vec(),
            tone: None,
        },
        Plot::Stack { x, series: all },
        Plot::Scatter(points),
        Plot::HeatMap(HeatMap {
            centre: Some(values[0]),
            ..heat.clone()
        }),
        Plot::HeatMap(with_symbols(heat, text)),
    ];
    let mut charts = Vec::new();
    for plot in plots {
        let unit = if let Plot::Ranking { .. } = plot {
            Unit::RateChange
        } else {
            Unit::Number
        };
        let mut chart = Chart::new(text, text, Axis::new(text, unit), Axis::rate(text), plot)
            .marked(Mark::Level {
                label: text.into(),
                value: values[0],
            })
            .marked(Mark::Band {
                label: text.into(),
                low: values[1],
                high: values[2],
            })
            .marked(Mark::At {
                label: text.into(),
                x: values[0],
            });
        // A single vertical reference line is labelled above the plot, and several are labelled in
        // the legend. Some samples get a second line, so that both cases are tested.
        if point_count.is_multiple_of(2) {
            chart.marks.push(Mark::At {
                label: text.into(),
                x: point_count as f64 / 2.0,
            });
        }
        charts.push(chart);
    }
    charts
}

/// Adds cell symbols and outlined cells to a test heat map. Some of their coordinates lie outside
/// the map on purpose. `outline` is the legend's label for the outlined cells.
pub(super) fn with_symbols(map: HeatMap, outline: &str) -> HeatMap {
    let outlined = Some((
        outline.into(),
        vec![(0, 0), (0, 1), (1, 0), (9, 1), (999, 0)],
    ));
    let symbols = (0..60)
        .map(|row| (row, row * 5 % 12, ['C', '<', 'W'][row % 3]))
        .collect();
    HeatMap {
        outlined,
        symbols,
        ..map
    }
}
