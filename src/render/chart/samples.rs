//! Charts for tests.

use crate::document::{Axis, Chart, HeatMap, Mark, Plot, Point, Series, Unit};
use crate::stats::Estimate;

pub(crate) fn about(value: f64, margin: f64) -> Estimate {
    Estimate::new(value, value - margin, value + margin)
}

fn labels(text: &str, count: usize) -> Vec<String> {
    (0..count).map(|index| format!("{text}{index}")).collect()
}

/// One chart of each kind and a map, with `text` wherever text goes. Their data cycle through
/// `values`, for this many `places` and `series`.
pub(crate) fn each_kind(text: &str, values: &[f64], places: usize, series: usize) -> Vec<Chart> {
    let values = Vec::from_iter(values.iter().copied().cycle().take(2 * places + series + 3));
    let estimates = Vec::from_iter(values.iter().map(|&value| about(value, value.abs() / 20.0)));
    let categories = labels(text, places);
    let mut all = Vec::new();
    for (index, name) in labels(text, series).into_iter().enumerate() {
        all.push(Series::new(name, estimates[index..index + places].to_vec()));
    }
    let mut points = Vec::new();
    for (index, label) in labels(text, places).into_iter().enumerate() {
        let y = estimates[index + index / 3 + 1];
        points.push(Point {
            label,
            x: estimates[index],
            y,
            on_frontier: index % 4 == 0,
        });
    }
    let x = Vec::from_iter((0..places).map(|index| index as f64));
    let rows = labels(text, series);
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
            values: estimates[..places].to_vec(),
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
        // A lone vertical guide is named in another way than several are, so both must occur.
        if places.is_multiple_of(2) {
            chart.marks.push(Mark::At {
                label: text.into(),
                x: places as f64 / 2.0,
            });
        }
        charts.push(chart);
    }
    charts
}

/// Adds symbols and an outline, of which some lie off the map.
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
