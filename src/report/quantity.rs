//! The quantities that a report talks about, and the words for their values and their changes.

use super::words::{format_to_precision, with_decimals, with_noun};
use crate::stats::{Estimate, Unit};

pub(crate) const LENGTH: NamedQuantity =
    NamedQuantity::count("rounds", "length of a game", "round");
pub(crate) const SEAT_GAP: NamedQuantity = NamedQuantity::gap("seat_gap", "gap between seats");
pub(crate) const UNFINISHED: NamedQuantity =
    NamedQuantity::rate("unfinished_rate", "share of games that never end");

/// The page mentions a side effect only if it changes a figure by at least this fraction of the
/// figure's earlier value. We judge that players would not notice less.
const NOTICEABLE_RELATIVE_CHANGE: f64 = 0.1;

/// A metric, together with the plain words and the unit that the page uses for it.
#[derive(Clone, Copy)]
pub(crate) struct NamedQuantity {
    pub metric: &'static str,
    /// The article that goes before the quantity's name in a sentence, with its trailing space,
    /// such as `the `. It may be empty.
    pub article: &'static str,
    pub name: &'static str,
    pub unit: Unit,
    /// The singular noun for what is counted, such as `round`. It is empty for a rate or a gap.
    pub noun: &'static str,
}

impl NamedQuantity {
    pub const fn count(metric: &'static str, name: &'static str, noun: &'static str) -> Self {
        Self {
            metric,
            article: "the ",
            name,
            unit: Unit::Number,
            noun,
        }
    }

    pub const fn rate(metric: &'static str, name: &'static str) -> Self {
        Self {
            unit: Unit::Rate,
            ..Self::count(metric, name, "")
        }
    }

    pub const fn gap(metric: &'static str, name: &'static str) -> Self {
        Self {
            unit: Unit::Gap,
            ..Self::rate(metric, name)
        }
    }

    /// Names the quantity in a sentence: `the length of a game`.
    pub fn label(&self) -> String {
        format!("{}{}", self.article, self.name)
    }

    /// Names the quantity in a table or on an axis: `length of a game, in rounds`.
    pub fn caption(&self) -> String {
        if self.noun.is_empty() {
            self.name.into()
        } else {
            format!("{}, in {}s", self.name, self.noun)
        }
    }

    /// Writes a value without its noun, for a sentence that has the noun elsewhere: `131`, `6.1`.
    pub fn format_without_noun(&self, figure: Estimate) -> String {
        format_to_precision(self.unit, figure)
    }

    /// Writes a value for a sentence: `131 rounds`, `6.1 percentage points`.
    pub fn in_full(&self, figure: Estimate) -> String {
        with_noun(&self.format_without_noun(figure), self.full_noun())
    }

    /// Writes a value for a table: `131 rounds`, `6.1 points`.
    pub fn in_brief(&self, figure: Estimate) -> String {
        with_noun(
            &self.format_without_noun(figure),
            if self.unit == Unit::Gap {
                "point"
            } else {
                self.noun
            },
        )
    }

    /// Writes an interval with enough digits to tell its ends apart: `between 5.8 and 6.2 rounds`.
    pub fn format_interval(&self, figure: Estimate) -> String {
        let decimals = self.unit.decimals_to_show(&figure).min(2);
        let low = with_decimals(self.unit, figure.low, decimals);
        let high = with_decimals(self.unit, figure.high, decimals);
        let end = with_noun(&high, self.full_noun());
        if low == high {
            end
        } else {
            format!("between {low} and {end}")
        }
    }

    /// Describes a change of value, such as `falls from 131 to 70 rounds` when `verb` is "falls",
    /// or `stays at 70 rounds` if both values round to the same text.
    pub fn describe_change(&self, verb: &str, before: Estimate, after: Estimate) -> String {
        if self.format_without_noun(before) == self.format_without_noun(after) {
            return format!("stays at {}", self.in_full(after));
        }
        format!(
            "{verb} from {} to {}",
            self.format_without_noun(before),
            self.in_full(after)
        )
    }

    /// Returns the noun that follows a value in a sentence. For a gap in win rates it is
    /// "percentage point" in full, because a game may have points of its own.
    fn full_noun(&self) -> &'static str {
        if self.unit == Unit::Gap {
            "percentage point"
        } else {
            self.noun
        }
    }
}

/// How one quantity differs between two tables.
#[derive(Clone, Copy)]
pub(crate) struct QuantityChange {
    pub quantity: NamedQuantity,
    pub before: Estimate,
    pub after: Estimate,
    pub change: Estimate,
}

impl QuantityChange {
    /// Writes a clause such as `the length of a game falls from 131 to 70 rounds`.
    pub fn clause(&self) -> String {
        let verb = if self.change.value < 0.0 {
            "falls"
        } else {
            "rises"
        };
        format!(
            "{} {}",
            self.quantity.label(),
            self.quantity.describe_change(verb, self.before, self.after)
        )
    }

    /// Returns the absolute change divided by the earlier value. The divisor is at least 0.1 for a
    /// rate and at least 1 for a count, so that a small change to a tiny figure does not look
    /// large.
    pub fn relative_size(&self) -> Estimate {
        let floor = if self.quantity.unit.is_fraction() {
            0.1
        } else {
            1.0
        };
        let size = if self.change.value < 0.0 {
            self.change.negated()
        } else {
            self.change
        };
        size.rescaled(1.0 / self.before.value.abs().max(floor), 0.0)
    }

    pub fn is_noticeable(&self) -> bool {
        self.relative_size().value >= NOTICEABLE_RELATIVE_CHANGE
    }
}
