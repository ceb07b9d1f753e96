//! Rounds a report's figures. Maths libraries differ in the last digit, and the files must not.

use super::chart::{Chart, HeatMap, Plot};
use super::page::{Block, Section};
use super::table::Cell;
use crate::stats::{Estimate, Summary};

/// Significant digits of exact figures and of the summary's bounds. The summary's values are plain
/// quotients, the same on every machine, so they are not rounded.
const FINE: usize = 9;
/// Significant digits of simulated figures in tables and charts. Few digits also keep the files
/// small.
const COARSE: usize = 6;

impl Summary {
    pub fn rounded(mut self) -> Self {
        let metrics = self.metrics.0.iter_mut().map(|figure| &mut figure.estimate);
        for figure in metrics.chain(self.goals.iter_mut().map(|goal| &mut goal.estimate)) {
            for bound in [&mut figure.low, &mut figure.high]
                .into_iter()
                .filter(|bound| **bound != figure.value)
            {
                *bound = significant(*bound, FINE);
            }
        }
        self
    }
}

impl Section {
    pub fn rounded(mut self) -> Self {
        for block in &mut self.blocks {
            match block {
                Block::Table(table) | Block::Data(table) => {
                    table.rows.iter_mut().flatten().for_each(round_cell)
                }
                Block::Chart(chart) => figures(&mut chart.plot).into_iter().for_each(round),
                _ => {}
            }
        }
        self
    }
}

impl Chart {
    pub fn rounded(mut self) -> Self {
        figures(&mut self.plot).into_iter().for_each(round);
        self
    }
}

impl Estimate {
    pub(crate) fn rounded(mut self) -> Self {
        round(&mut self);
        self
    }
}

fn figures(plot: &mut Plot) -> Vec<&mut Estimate> {
    match plot {
        Plot::Bars { series, .. }
        | Plot::Ranking { series, .. }
        | Plot::Lines { series, .. }
        | Plot::Stack { series, .. } => series
            .iter_mut()
            .flat_map(|series| &mut series.values)
            .collect(),
        Plot::Histogram { values, .. } => values.iter_mut().collect(),
        Plot::Scatter(points) => points
            .iter_mut()
            .flat_map(|point| [&mut point.x, &mut point.y])
            .collect(),
        Plot::HeatMap(HeatMap { cells, .. }) => cells.iter_mut().flatten().collect(),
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
    *figure = figure.map(|number| significant(number, digits));
}

/// Goes through decimal text, which Rust writes and reads the same on every machine.
fn significant(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1)
        .parse()
        .unwrap_or(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_in_the_last_digit_disappears() {
        let third = 1.0_f64 / 3.0;
        assert_eq!(
            [third, third.next_up()].map(|number| significant(number, COARSE)),
            [0.333333; 2]
        );
        assert!(
            significant(f64::NAN, FINE).is_nan() && significant(f64::INFINITY, FINE).is_infinite()
        );
    }
}
