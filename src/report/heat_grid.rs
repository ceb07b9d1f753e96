//! Heat maps of the headlines as two things in the rules change.

use super::headline::Headline;
use crate::document::{Axis, Block, Chart, HeatMap, Plot};
use crate::stats::{Estimate, Unit};

pub(crate) struct HeatGrid {
    /// Starts the charts' names.
    pub name: &'static str,
    pub across: GridAxis,
    pub down: GridAxis,
    /// The metrics that count harm to a player.
    pub harms: &'static [&'static str],
}

pub(crate) struct GridAxis {
    pub label: &'static str,
    pub steps: Vec<String>,
    /// The step that the scenario is at.
    pub now: usize,
}

impl HeatGrid {
    /// `cell` takes a row and a column.
    pub fn chart(&self, title: &str, headline: Headline, unit: Unit, cell: impl Fn(usize, usize) -> Estimate) -> Block {
        let (rows, columns) = (self.down.steps.clone(), self.across.steps.clone());
        let mut map = HeatMap::new(rows, columns, Axis::new(headline.caption(), unit), cell);
        map.is_harm = self.harms.contains(&headline.metric);
        map.outlined = Some(("the rules now".into(), vec![(self.down.now, self.across.now)]));
        let (x, y) = (Axis::plain(self.across.label), Axis::plain(self.down.label));
        Block::Chart(Chart::new(format!("{}_{}", self.name, headline.metric), title, x, y, Plot::HeatMap(map)))
    }
}
