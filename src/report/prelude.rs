//! What a game's checks and sections are written with, in one import.

pub(crate) use super::answer::{Status, choices};
pub(crate) use super::assemble::{GameReport, GameSection};
pub(crate) use super::check::{Area, Check, Excuse, Measured, Threshold};
pub(crate) use super::claims::{Claim, Notes, Ruling};
pub(crate) use super::common::{LONG_GAME, LONG_TAIL, NOTICEABLE_SEAT_GAP, SEATS, long_game, long_tail, seats_chart};
pub(crate) use super::context::Context;
pub(crate) use super::definition::ReportDefinition;
pub(crate) use super::fix::{Fix, changed, resized};
pub(crate) use super::headline::{Headline, LENGTH, SEAT_GAP, UNFINISHED};
pub(crate) use super::heat_grid::{GridAxis, HeatGrid};
pub(crate) use super::kind::{Effort, Needs, PlayerKind, Role, is_mixed};
pub(crate) use super::overview::length_heading;
pub(crate) use super::panel::EXPERT;
pub(crate) use super::runner::{ReportRunner, Workload};
pub(crate) use super::words::*;
pub(crate) use super::{matchups, set_up};
pub(crate) use crate::document::{Axis, Block, Cell, Chart, Column, Mark, Plot, Point, Section, Series, Table, Tone};
pub(crate) use crate::error::Result;
pub(crate) use crate::experiment::{Change, Standings};
pub(crate) use crate::model::RuleValue;
pub(crate) use crate::model::{MAX_PLAYERS, Metric, RowSchema};
pub(crate) use crate::present::{CommandLine, length_chart};
pub(crate) use crate::scenario::Scenario;
pub(crate) use crate::stats::{Estimate, Ratio, Rows, Signal, Statistic, Unit, extremes, highest, mean_of, share_of};
pub(crate) use crate::text::counted;
