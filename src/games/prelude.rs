//! What a game's folder builds on, in one import.

pub(super) use crate::document::{
    Axis, Block, Cell, Chart, Column, HeatMap, Kind, Mark, Plot, Section, Series, Table,
};
pub(super) use crate::error::{Error, Phrase, Place, Result, Source};
pub(super) use crate::model::SizedRemark;
pub(super) use crate::model::*;
pub(super) use crate::random::{Chance, GameId, Luck, Purpose, Stream};
pub(super) use crate::script::{
    DecisionKind, NO, OptionSet, Program, TOLERANCE, Values, Vocabulary, YES, YES_NO, features,
};
pub(super) use crate::stats::{
    BestAndWorstQuarters, Estimate, ExampleGameQuery, Figure, Figures, Ratio, Rows, Signal,
    SignalGroups, Statistic, Unit,
};
pub(super) use crate::text::strings;
