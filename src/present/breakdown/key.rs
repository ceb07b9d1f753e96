//! Formats the values that a breakdown groups players by, as labels for people and as the cells of
//! result grids.

use crate::document::{Cell, Column, Kind};
use crate::experiment::breakdown::{BrokenDown, TableGroups};
use crate::script::Values;
use crate::stats::Bins;

/// The name of the column that gives the number of players in each group.
pub(super) const PLAYERS_COLUMN: &str = "players";
/// An `f64` holds every whole number below this exactly. Larger values are written with an
/// exponent.
const EXPONENT_NOTATION_THRESHOLD: f64 = 1e15;

/// One of the facts or expressions that the players of one table are grouped by.
pub(super) struct GroupedBy<'a> {
    pub text: &'a str,
    /// The name of this quantity's column in the results: `text`, with `by_` before it if another
    /// column already has that name.
    pub column: String,
    pub values: &'a Values,
    bins: Option<Bins>,
    /// The distinct values (or bin numbers) of this quantity among the groups, in rising order,
    /// without NaN.
    pub seen: Vec<f64>,
}

impl<'a> GroupedBy<'a> {
    pub fn keys_of(found: &'a BrokenDown, table: &'a TableGroups) -> Vec<Self> {
        let mut keys = Vec::new();
        for (index, key) in table.by.iter().enumerate() {
            let mut seen: Vec<f64> = table.groups.iter().map(|group| group.keys[index]).collect();
            seen.retain(|value| !value.is_nan());
            seen.sort_by(f64::total_cmp);
            seen.dedup();
            let text = &key.text;
            let is_taken = text == PLAYERS_COLUMN || found.summary.metrics.find(text).is_some();
            let column = if is_taken {
                format!("by_{text}")
            } else {
                text.clone()
            };
            keys.push(Self {
                text,
                column,
                values: &key.values,
                bins: found.bins[index],
                seen,
            });
        }
        keys
    }

    pub fn label(&self, value: f64) -> String {
        match (self.values, self.bins) {
            _ if value.is_nan() => "undefined".into(),
            (Values::Words(words), _) if words[value as usize].is_empty() => "(empty)".into(),
            (Values::Words(words), _) => words[value as usize].clone(),
            (Values::Truths, _) => if value == 0.0 { "no" } else { "yes" }.into(),
            _ if value.is_infinite() => if value > 0.0 { "infinite" } else { "-infinite" }.into(),
            (_, Some(bins)) => bin_label(bins, value),
            _ if value.abs() >= EXPONENT_NOTATION_THRESHOLD => format!("{value:e}"),
            _ => value.to_string(),
        }
    }

    /// The label of each value in `seen`.
    pub fn labels(&self) -> Vec<String> {
        self.seen.iter().map(|&value| self.label(value)).collect()
    }

    /// A phrase which says that this quantity has `value`, such as "`seat` is 2".
    pub fn describe_having_value(&self, value: f64) -> String {
        match self.values {
            Values::Truths => format!("`{}` is {}", self.text, value != 0.0),
            _ => format!("`{}` is {}", self.text, self.label(value)),
        }
    }

    /// The columns that this quantity takes in machine-readable output. `values` are its values in
    /// all the groups, and decide the column's type. A quantity with bins also has a column for
    /// each end of the bin.
    pub fn columns(&self, mut values: impl Iterator<Item = f64>) -> Vec<Column> {
        let kind = match self.values {
            Values::Truths => Kind::Bool,
            Values::Words(_) => Kind::Text,
            Values::Numbers if self.bins.is_some() => Kind::Text,
            Values::Numbers if values.all(|value| value.is_nan() || is_whole(value)) => {
                Kind::Integer
            }
            Values::Numbers => Kind::Number,
        };
        let mut columns = vec![Column::of_kind(&self.column, kind)];
        if self.bins.is_some() {
            columns.push(Column::of_kind(
                &format!("{}_from", self.column),
                Kind::Number,
            ));
            columns.push(Column::of_kind(
                &format!("{}_below", self.column),
                Kind::Number,
            ));
        }
        columns
    }

    /// The entries that a group with this `value` has in machine-readable output, one for each of
    /// [`Self::columns`].
    pub fn cells(&self, value: f64) -> Vec<Cell> {
        if let Some(bins) = self.bins {
            let [from, below] = if value.is_finite() {
                bins.bounds(value).map(number_cell)
            } else {
                [Cell::Empty, Cell::Empty]
            };
            return vec![self.label(value).into(), from, below];
        }
        vec![match self.values {
            _ if value.is_nan() => Cell::Empty,
            Values::Truths => (value != 0.0).into(),
            Values::Words(_) => self.label(value).into(),
            Values::Numbers => number_cell(value),
        }]
    }

    /// Where each value in `seen` lies on an axis of numbers; a bin lies at its middle. Returns
    /// `None` if the values are not numbers, or are too large for an axis.
    pub fn axis_positions(&self) -> Option<Vec<f64>> {
        let positions: Vec<f64> = self
            .seen
            .iter()
            .map(|&value| self.bins.map_or(value, |bins| bins.midpoint(value)))
            .collect();
        let fit_an_axis = positions
            .iter()
            .all(|position| position.abs() < EXPONENT_NOTATION_THRESHOLD);
        (*self.values == Values::Numbers && fit_an_axis).then_some(positions)
    }

    /// Whether `value` is a bin that has no lower or no upper end.
    pub fn is_open_bin(&self, value: f64) -> bool {
        self.bins
            .is_some_and(|bins| bins.bounds(value).iter().any(|end| end.is_infinite()))
    }
}

fn bin_label(bins: Bins, bin: f64) -> String {
    match bins.bounds(bin) {
        [f64::NEG_INFINITY, next] => format!("under {next}"),
        [start, f64::INFINITY] => format!("{start} or more"),
        [start, next] if !bins.are_whole => format!("{start} to {next}"),
        [start, next] if next - start == 1.0 => start.to_string(),
        [start, next] => format!("{start} to {}", next - 1.0),
    }
}

fn number_cell(value: f64) -> Cell {
    if is_whole(value) {
        Cell::Integer(value as i64)
    } else {
        Cell::Number(value)
    }
}

fn is_whole(value: f64) -> bool {
    value.fract() == 0.0 && value.abs() < EXPONENT_NOTATION_THRESHOLD
}
