//! What a game's sections are written with, in one import.

pub(crate) use super::assemble::GameReport;
pub(crate) use super::claims::{Claim, Ruling};
pub(crate) use super::context::{Context, EXPERT, is_mixed};
pub(crate) use super::definition::ReportDefinition;
pub(crate) use super::fix::{Fix, FixTarget, changed};
pub(crate) use super::headline::{Headline, LENGTH, NOTICEABLE, SEAT_GAP, UNFINISHED, relative_size, yardstick};
pub(crate) use super::heat_grid::{GridAxis, HeatGrid};
pub(crate) use super::matchups;
pub(crate) use super::overview::{NOTICEABLE_SEAT_GAP, length_heading, seat_heading, seat_rates};
pub(crate) use super::questions::{Answer, Check, Notes, Question, Threshold};
pub(crate) use super::runner::PlayerKind;
pub(crate) use super::words::*;
pub(crate) use crate::document::{
    Axis, Block, Cell, Chart, Column, HeatMap, Mark, Plot, Point, Section, Series, Table,
};
pub(crate) use crate::error::Result;
pub(crate) use crate::experiment::{Change, Difference, Side, Standings};
pub(crate) use crate::model::{Estimates, MAX_PLAYERS};
pub(crate) use crate::present::{CommandLine, length_chart};
pub(crate) use crate::scenario::{Scenario, Vary, toml_text};
pub(crate) use crate::stats::{Estimate, GroupSums, Rows, Unit, jackknife, mean_of, share_of};
pub(crate) use crate::text::counted;
