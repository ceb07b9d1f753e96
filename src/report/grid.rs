//! Heat maps of the headlines over two dials of the rules.

use super::guide::Headline;
use crate::document::{Axis, Block, Chart, Plot, Scale, Unit};
use crate::stats::Estimate;

pub(super) struct Grid {
    /// Starts the charts' names.
    pub name: &'static str,
    pub across: Dial,
    pub down: Dial,
}

pub(super) struct Dial {
    pub label: &'static str,
    pub steps: Vec<String>,
    /// The step that the scenario is at.
    pub now: usize,
}

impl Grid {
    /// `cell` takes a row and a column.
    pub fn chart(&self, title: &str, headline: Headline, unit: Unit, cell: impl Fn(usize, usize) -> Estimate) -> Block {
        let row = |row| (0..self.across.steps.len()).map(|column| cell(row, column)).collect();
        let plot = Plot::HeatMap {
            columns: self.across.steps.clone(),
            rows: self.down.steps.clone(),
            cells: (0..self.down.steps.len()).map(row).collect(),
            value: Axis::new(headline.caption(), unit),
            scale: Scale::Rising,
            outlined: Some(("the rules now".into(), vec![(self.down.now, self.across.now)])),
            symbols: Vec::new(),
        };
        let (x, y) = (Axis::plain(self.across.label), Axis::plain(self.down.label));
        Block::Chart(Chart::new(format!("{}_{}", self.name, headline.metric), title, x, y, plot))
    }
}
