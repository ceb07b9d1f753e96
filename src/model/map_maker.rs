//! What the `map` command needs from a game whose maps are files.

use std::fmt;

use super::rule_file::RuleFile;
use super::rule_values::RuleValues;
use crate::document::Chart;
use crate::error::Result;
use crate::random::GameId;
use crate::stats::Estimate;

/// Draws, reads and edits a game's maps.
pub(crate) trait MapMaker: fmt::Debug + Sync {
    /// The goal that makes a map fair. Its metric compares groups of players, one for each start
    /// square.
    fn usual_goal(&self) -> &'static str;

    /// The text of the map that game `id` is played on, under `rules` that name no files.
    fn scatter(&self, rules: &RuleValues, id: GameId) -> Result<String>;

    fn layout(&self, file: &RuleFile, rules: &RuleValues) -> Result<MapLayout>;

    /// The text of `file` with each of `moves` made, and all else as it was.
    fn text_after(&self, file: &RuleFile, moves: &[ResourceMove]) -> Result<String>;

    /// A heat map of `file` with the win rate from each start square.
    fn picture(&self, file: &RuleFile, rules: &RuleValues, rates: &[Estimate]) -> Result<Chart>;
}

/// A square, by its column from the west and its row from the south, both counted from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct MapSpot {
    pub x: usize,
    pub y: usize,
}

pub(crate) struct MapLayout {
    /// The things that may be moved, each with what it is called.
    pub resources: Vec<(MapSpot, &'static str)>,
    /// The squares that have neither a thing nor scenery.
    pub free: Vec<MapSpot>,
    /// In the order of the groups of the usual goal's metric.
    pub starts: Vec<MapSpot>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct ResourceMove {
    pub thing: &'static str,
    pub from: MapSpot,
    pub to: MapSpot,
}

impl MapSpot {
    /// The square of the straight distance to `other`.
    pub fn distance_squared(self, other: Self) -> usize {
        self.x.abs_diff(other.x).pow(2) + self.y.abs_diff(other.y).pow(2)
    }
}
