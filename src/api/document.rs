//! What was found.

use crate::document::{self, Figure, Verdict};
use crate::error::{Error, Result};
use crate::render::{self, Format};

/// The result of a [`Job`](crate::Job).
#[derive(Debug, Clone)]
pub struct Document(pub(super) document::Document);

/// A figure with its 95% interval. A rate is a fraction; what is undefined is NaN.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The figure itself.
    pub value: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end, which is not finite if the games do not bound it.
    pub high: f64,
    /// Whether the figure was computed rather than simulated.
    pub exact: bool,
}

impl Document {
    /// One metric, such as `rounds` or `win_rate.seat1`. The error suggests the nearest name.
    pub fn metric(&self, name: &str) -> Result<Estimate> {
        let names = self.metrics().map(|(name, _)| name);
        self.0
            .metric(name)
            .map(estimate)
            .ok_or_else(|| Error::input(format!("the result has no metric `{name}`")).suggest(name, names))
    }

    /// Every metric, with its name.
    pub fn metrics(&self) -> impl Iterator<Item = (&str, Estimate)> {
        self.0.metrics.iter().map(|figure| (figure.name.as_str(), estimate(figure)))
    }

    /// Each goal as it was written, with its verdict.
    pub fn goals(&self) -> impl Iterator<Item = (&str, Verdict)> {
        self.0.goals.iter().map(|goal| (goal.goal.as_str(), goal.verdict))
    }

    /// The games really played.
    pub fn games(&self) -> u64 {
        self.0.games
    }

    /// What the command would print on standard error, such as that some games did not finish.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.0.warnings.iter().map(String::as_str)
    }

    /// The text that the command prints with this `--format`.
    pub fn render(&self, format: Format) -> Result<String> {
        render::text(&self.0, format, None)
    }
}

fn estimate(Figure { estimate, .. }: &Figure) -> Estimate {
    Estimate { value: estimate.value, low: estimate.low, high: estimate.high, exact: estimate.exact }
}
