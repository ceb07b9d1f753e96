//! Plays a table for every combination of two varied rule settings, and draws the results as heat
//! maps.

use super::fix::with_rules_if_allowed;
use super::lab::Lab;
use super::played::PlayedTable;
use super::quantity::NamedQuantity;
use crate::document::{Axis, Chart, HeatMap, Plot};
use crate::error::Result;
use crate::scenario::Scenario;
use crate::stats::Estimate;

pub(crate) struct HeatGrid {
    pub rows: GridAxis,
    pub columns: GridAxis,
    /// The results for each combination of the two axes, stored row by row. An entry is `None` if
    /// the rules do not allow its combination.
    cells: Vec<Option<PlayedTable>>,
}

/// Keys of the rules, each with its new value.
pub(crate) type RuleChanges = Vec<(&'static str, i64)>;

pub(crate) struct GridAxis {
    label: &'static str,
    /// The label of each position along this axis of the heat map.
    pub steps: Vec<String>,
    /// For each position along this axis, the rule keys that it sets and their values.
    changes: Vec<RuleChanges>,
    /// The index of the position along this axis at which the scenario's rules are unchanged.
    pub current: usize,
}

impl GridAxis {
    /// Makes a heat map's axis with a position for each of `offsets`, where 0 stands for `table` as
    /// it is. A position is left out if the rules do not allow its changes, or if another has the
    /// same label.
    pub fn new(
        label: &'static str,
        table: &Scenario,
        offsets: &[i64],
        changes_at: impl Fn(i64) -> RuleChanges,
        name_of: impl Fn(&Scenario) -> String,
    ) -> Self {
        let mut axis = Self {
            label,
            steps: Vec::new(),
            changes: Vec::new(),
            current: 0,
        };
        for &offset in offsets {
            let Some(rules) = with_rules_if_allowed(table, changes_at(offset)) else {
                continue;
            };
            let step = name_of(&rules);
            if offset == 0 {
                axis.current = axis.steps.len();
            } else if step == name_of(table) || axis.steps.contains(&step) {
                continue;
            }
            axis.steps.push(step);
            axis.changes.push(changes_at(offset));
        }
        axis
    }
}

impl HeatGrid {
    pub fn play(
        lab: &Lab,
        players: &PlayedTable,
        rows: GridAxis,
        columns: GridAxis,
    ) -> Result<Self> {
        let mut cells = Vec::new();
        for row in &rows.changes {
            for column in &columns.changes {
                let table =
                    with_rules_if_allowed(&players.table, row.iter().chain(column).copied());
                cells.push(lab.play_variation_if_allowed(players, table)?);
            }
        }
        Ok(Self {
            rows,
            columns,
            cells,
        })
    }

    /// Returns `quantity` at one row and column of the grid. It is undefined if that combination
    /// was not played, or if many of its games hit the round limit.
    pub fn get(&self, quantity: NamedQuantity, row: usize, column: usize) -> Estimate {
        let cell = &self.cells[row * self.columns.steps.len() + column];
        cell.as_ref().map_or(Estimate::UNDEFINED, |cell| {
            cell.get_if_ended(quantity.metric)
        })
    }

    /// Draws `quantity` over the grid as a heat map. The chart's name is `prefix` followed by the
    /// quantity's metric.
    pub fn chart(&self, prefix: &str, title: &str, quantity: NamedQuantity) -> Chart {
        let value = Axis::new(quantity.caption(), quantity.unit);
        let mut map = HeatMap::new(
            self.rows.steps.clone(),
            self.columns.steps.clone(),
            value,
            |row, column| self.get(quantity, row, column),
        );
        map.outlined = Some((
            "the rules now".into(),
            vec![(self.rows.current, self.columns.current)],
        ));
        let name = format!("{prefix}_{}", quantity.metric);
        Chart::new(
            name,
            title,
            Axis::plain(self.columns.label),
            Axis::plain(self.rows.label),
            Plot::HeatMap(map),
        )
    }
}
