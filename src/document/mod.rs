//! A result as people and programs get it: tables, charts and findings, as plain data for the
//! renderers.

mod answer;
mod chart;
mod lazy;
mod page;
mod rounding;
mod table;

pub(crate) use crate::stats::Unit;
pub(crate) use answer::AnswerFile;
pub(crate) use chart::{Axis, Chart, HeatMap, Mark, Plot, Point, Series, Tone};
pub(crate) use lazy::Lazy;
pub(crate) use page::{
    Block, Card, Document, Finding, Grade, InputFile, Listing, MainTable, Rating, Section,
};
pub(crate) use table::{Cell, Column, Kind, Table};
