//! Re-exports the items that the report's page and each game's checks and chapters use, so that
//! they need only one import.

pub(crate) use super::chapter::{Chapter, ChapterPlan, ClaimRuling, Draft, GameReport, chapter};
pub(crate) use super::check::{
    AlternativePlayStyle, Answer, BalanceArea, Check, excuse_paragraphs, worst,
};
pub(crate) use super::common::*;
pub(crate) use super::definition::{BundledPlayers, ReportDefinition};
pub(crate) use super::fix::{Fix, with_player_count, with_rules_if_allowed};
pub(crate) use super::heat_grid::{GridAxis, HeatGrid, RuleChanges};
pub(crate) use super::lab::{Lab, Workload};
pub(crate) use super::played::{
    PlayedTable, RequiredEndings, Role, SampleSize, has_mixed_strategies,
};
pub(crate) use super::quantity::*;
pub(crate) use super::survey::Survey;
pub(crate) use super::words::*;
pub(crate) use super::{favourite, matchups};
pub(crate) use crate::document::{
    Axis, Block, Cell, Chart, Column, Mark, Plot, Point, Section, Series, Table, Tone,
};
pub(crate) use crate::error::Result;
pub(crate) use crate::experiment::Standings;
pub(crate) use crate::model::{MAX_PLAYERS, Metric, PlayerRow, RowSchema, RuleValue};
pub(crate) use crate::present::CommandLine;
pub(crate) use crate::scenario::{Goal, Scenario};
pub(crate) use crate::stats::{
    Estimate, Ratio, Signal, Statistic, Unit, Verdict, estimate_of_highest, highest_and_lowest,
    mean_of, share_of,
};
pub(crate) use crate::text::{counted, listed, listed_names};
