//! What differs between the cells of a study, and the key that names one cell.

use super::grid::Grid;
use super::measure::NEWCOMER;
use crate::error::Result;
use crate::model::TableConfig;
use crate::scenario::Scenario;

/// A study has a cell for each combination of its axes. The tables are an axis too: the versions
/// name them, in their `across`.
pub(crate) struct Axes {
    /// At least one. The first is the baseline, and gives the games, seed, rotation and goals.
    pub versions: Vec<Scenario>,
    /// The varied keys. Without any, the grid has one point.
    pub grid: Grid,
    pub match_ups: Option<MatchUps>,
    /// If the last version plays several maps in turn, each map also gets figures of its own.
    pub by_map: bool,
}

/// Each newcomer takes every seat in turn, while one of the rivals fills the other seats.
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
    /// The scenario alone, at each of its tables.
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

    /// A player who is alone at the table meets no rival, and so has one cell.
    pub(super) fn rival_count(&self, version: &Scenario) -> usize {
        match &self.match_ups {
            Some(match_ups) if version.player_names().len() > 1 => match_ups.rivals.len(),
            _ => 1,
        }
    }

    /// The scenario of a cell. `version` is the cell's version, already set to the cell's table.
    pub(super) fn scenario_at(&self, version: &Scenario, key: CellKey) -> Result<Scenario> {
        let scenario = version.with_all(&self.grid.overrides(key.point))?;
        match &self.match_ups {
            Some(MatchUps { newcomers, rivals }) => {
                scenario.match_up(&newcomers[key.newcomer], &rivals[key.rival])
            }
            None => Ok(scenario),
        }
    }

    /// Checks a cell's scenario. A newcomer gets a name of its own, so that its figures stay apart
    /// from those of rivals who play the same strategy.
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
