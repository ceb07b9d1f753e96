//! Heat maps of the headlines as two things in the rules change.

use super::context::Context;
use super::headline::Headline;
use super::kind::PlayerKind;
use crate::document::{Axis, Block, Chart, HeatMap, Plot};
use crate::error::Result;
use crate::scenario::Scenario;
use crate::stats::{Estimate, Unit};

pub(crate) struct HeatGrid {
    /// Starts the charts' names.
    name: &'static str,
    pub across: GridAxis,
    pub down: GridAxis,
    /// The metrics that count harm to a player.
    harms: &'static [&'static str],
    /// Row by row; `None` where the rules do not allow the combination.
    cells: Vec<Option<PlayerKind>>,
}

pub(crate) struct GridAxis {
    pub label: &'static str,
    pub steps: Vec<String>,
    /// The step that the scenario is at.
    pub now: usize,
}

impl HeatGrid {
    /// Plays the focus players at each `table`, which takes a row and a column.
    pub fn play(
        context: &Context<'_>,
        name: &'static str,
        [down, across]: [GridAxis; 2],
        harms: &'static [&'static str],
        table: impl Fn(usize, usize) -> Option<Scenario>,
    ) -> Result<Self> {
        let places = (0..down.steps.len()).flat_map(|row| (0..across.steps.len()).map(move |column| (row, column)));
        let play =
            |(row, column)| table(row, column).map(|table| context.runner.sketch(&context.focus, table)).transpose();
        let cells = places.map(play).collect::<Result<_>>()?;
        Ok(Self { name, across, down, harms, cells })
    }

    /// Undefined if the cell was not played, or many of its games were stopped.
    pub fn get(&self, metric: &str, row: usize, column: usize) -> Estimate {
        let cell = &self.cells[row * self.across.steps.len() + column];
        cell.as_ref().map_or(Estimate::UNDEFINED, |kind| kind.get_if_ended(metric))
    }

    pub fn chart(&self, title: &str, headline: Headline, unit: Unit) -> Block {
        let cell = |row, column| self.get(headline.metric, row, column);
        let (rows, columns) = (self.down.steps.clone(), self.across.steps.clone());
        let mut map = HeatMap::new(rows, columns, Axis::new(headline.caption(), unit), cell);
        map.is_harm = self.harms.contains(&headline.metric);
        map.outlined = Some(("the rules now".into(), vec![(self.down.now, self.across.now)]));
        let (x, y) = (Axis::plain(self.across.label), Axis::plain(self.down.label));
        Block::Chart(Chart::new(format!("{}_{}", self.name, headline.metric), title, x, y, Plot::HeatMap(map)))
    }
}
