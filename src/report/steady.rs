//! Rounds a report's figures. Maths libraries differ in the last digit, and the files must not.

use crate::document::{Block, Cell, Document, Plot};
use crate::stats::Estimate;

/// For the main table's intervals, whose values are plain quotients and stay as `run` gives them.
const FINE: usize = 9;
/// For tables and charts, which this also keeps small.
const COARSE: usize = 6;

pub(super) fn rounded(mut document: Document) -> Document {
    let metrics = document.metrics.iter_mut().map(|figure| &mut figure.estimate);
    for figure in metrics.chain(document.goals.iter_mut().map(|goal| &mut goal.estimate)) {
        for bound in [&mut figure.low, &mut figure.high].into_iter().filter(|bound| **bound != figure.value) {
            *bound = significant(*bound, FINE);
        }
    }
    for block in document.sections.iter_mut().flat_map(|section| &mut section.blocks) {
        match block {
            Block::Table(table) | Block::Data(table) => table.rows.iter_mut().flatten().for_each(round_cell),
            Block::Chart(chart) => figures(&mut chart.plot).into_iter().for_each(round),
            _ => {}
        }
    }
    document
}

fn figures(plot: &mut Plot) -> Vec<&mut Estimate> {
    match plot {
        Plot::Bars { series, .. } | Plot::Lines { series, .. } | Plot::Stack { series, .. } => {
            series.iter_mut().flat_map(|series| &mut series.values).collect()
        }
        Plot::Ranking { values, .. } | Plot::Histogram { values, .. } => values.iter_mut().collect(),
        Plot::Scatter(points) => points.iter_mut().flat_map(|point| [&mut point.x, &mut point.y]).collect(),
        Plot::HeatMap { cells, .. } => cells.iter_mut().flatten().collect(),
    }
}

fn round_cell(cell: &mut Cell) {
    match cell {
        Cell::Estimate(figure) | Cell::Measure(figure, _) => round(figure),
        Cell::Number(number) => *number = significant(*number, FINE),
        _ => {}
    }
}

fn round(figure: &mut Estimate) {
    let digits = if figure.exact { FINE } else { COARSE };
    [figure.value, figure.low, figure.high] = [figure.value, figure.low, figure.high].map(|x| significant(x, digits));
}

/// Goes through decimal text, which Rust writes and reads the same on every machine.
fn significant(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_in_the_last_digit_disappears() {
        let third = 1.0_f64 / 3.0;
        assert_eq!([third, third.next_up()].map(|number| significant(number, COARSE)), [0.333333; 2]);
        assert!(significant(f64::NAN, FINE).is_nan() && significant(f64::INFINITY, FINE).is_infinite());
    }
}
