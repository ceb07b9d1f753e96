//! What differs between the cells of a study, and the key that names one cell.

use super::grid::Grid;
use super::measure::NEWCOMER;
use crate::error::Result;
use crate::model::TableConfig;
use crate::scenario::{Override, Scenario};

/// The ways in which a study's cells differ. A study has one cell for each combination of its axes.
/// The tables to play are one more axis, which the `across` field of the versions lists.
pub(crate) struct Axes {
    /// The scenarios to compare; there is at least one. The first is the baseline, whose number of
    /// games, seed, seat rotation and goals apply to all the versions.
    pub versions: Vec<Scenario>,
    /// Every combination of the values of the keys that a sweep varies. Each combination is called
    /// a point. If no key is varied, the grid has one point.
    pub grid: Grid,
    pub match_ups: Option<MatchUps>,
    /// If the last version plays several maps in turn, each map also gets figures of its own.
    pub by_map: bool,
}

/// The strategies that `compare` sets against each other. Each strategy in `newcomers` takes every
/// seat in turn, while one strategy from `rivals` fills all the other seats.
pub(crate) struct MatchUps {
    pub newcomers: Vec<String>,
    pub rivals: Vec<String>,
}

/// A cell's position on each axis, from 0. An axis that the study lacks has only position 0.
///
/// Cells that differ only in `version` or `rival` form a *group*. A group's games are counted
/// together, deal by deal, so that the differences between its cells are paired.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CellKey {
    pub table: usize,
    pub point: usize,
    pub newcomer: usize,
    pub version: usize,
    pub rival: usize,
}

impl Axes {
    /// The axes of a study that plays just this scenario, with one cell at each of its tables.
    pub fn of(scenario: &Scenario) -> Self {
        Self::of_versions(vec![scenario.clone()])
    }

    pub fn of_versions(versions: Vec<Scenario>) -> Self {
        Self {
            versions,
            grid: Grid::default(),
            match_ups: None,
            by_map: false,
        }
    }

    pub fn varies_keys(&self) -> bool {
        !self.grid.keys.is_empty()
    }

    pub(super) fn newcomer_count(&self) -> usize {
        self.match_ups
            .as_ref()
            .map_or(1, |match_ups| match_ups.newcomers.len())
    }

    /// How many rival strategies each newcomer (the strategy under test) plays against. It is 1 if
    /// the study has no match-ups, or if the game has only one player.
    pub(super) fn rival_count(&self, version: &Scenario) -> usize {
        match &self.match_ups {
            Some(match_ups) if version.player_names().len() > 1 => match_ups.rivals.len(),
            _ => 1,
        }
    }

    /// The scenario of a cell. `version` is the cell's version, which already has the values of the
    /// cell's table. `table_values` are those values.
    pub(super) fn scenario_at(
        &self,
        version: &Scenario,
        table_values: &[Override],
        key: CellKey,
    ) -> Result<Scenario> {
        let mut overrides = self.grid.overrides(key.point);
        // A varied list by seat, such as `head_start`, would wipe out a table's value for one seat,
        // such as `head_start.seat1`. The value for one seat has to win, so it is set again.
        let for_one_seat = table_values
            .iter()
            .filter(|value| version.schema().seat_entry(value.key()).is_some());
        overrides.extend(for_one_seat.cloned());
        let scenario = version.with_all(&overrides)?;
        match &self.match_ups {
            Some(MatchUps { newcomers, rivals }) => {
                scenario.match_up(&newcomers[key.newcomer], &rivals[key.rival])
            }
            None => Ok(scenario),
        }
    }

    /// Checks a cell's scenario and returns its table, ready to play. In a match-up, the strategy
    /// under test in seat 1 is renamed to `NEWCOMER`, so that its figures stay apart from those of
    /// opponents who play the same strategy.
    pub(super) fn config_of(&self, scenario: &Scenario) -> Result<TableConfig> {
        let mut config = scenario.resolve()?.table;
        if self.match_ups.is_some() {
            config.players[0].name = NEWCOMER.into();
        }
        Ok(config)
    }
}

impl CellKey {
    pub fn at_table(table: usize) -> Self {
        Self {
            table,
            ..Self::default()
        }
    }
}
