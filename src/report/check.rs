//! A question about a game, how it is measured, and the bar past which the answer is a fault.

use super::fix::Fix;
use super::headline::Headline;
use super::kind::{Needs, PlayerKind};
use super::runner::ReportRunner;
use crate::document::Chart;
use crate::error::Result;
use crate::scenario::Scenario;
use crate::stats::{Estimate, Unit};

/// However far past its bar a figure is, it counts as no more than this many times.
const LARGEST: f64 = 1000.0;

pub(crate) struct Check {
    pub topic: &'static str,
    pub asks: &'static str,
    /// What is wrong, to start the finding's sentence.
    pub fault: &'static str,
    pub area: Area,
    pub headline: Headline,
    pub needs: Needs,
    /// `None` where the question does not arise. It takes the headline's metric.
    pub measure: fn(&ReportRunner, &PlayerKind, &str) -> Result<Option<Measured>>,
    pub excuse: Option<Excuse>,
    /// Draws the finding's chart, with the kind whose fault it reports first. The default is the figure and its bar.
    pub picture: Option<Picture>,
}

type Picture = fn(&ReportRunner, &[&PlayerKind]) -> Result<Chart>;

/// A line of the verdict at a glance.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Area {
    Seats,
    SetUp,
    Length,
    Danger,
    Skill,
}

/// Another habit that the rules allow. If players with it stay within the bar, the rules are not at fault.
pub(crate) struct Excuse {
    /// `players who wait for the best odds`.
    pub name: &'static str,
    pub table: fn(&Scenario) -> Option<Scenario>,
}

#[derive(Clone)]
pub(crate) struct Measured {
    pub figure: Estimate,
    pub unit: Unit,
    pub threshold: Threshold,
    /// The figures in words, to follow "among these players,".
    pub words: String,
    /// The table that gave them.
    pub source: PlayerKind,
    /// The command that gives those figures; `None` if a run of that table does.
    pub command: Option<String>,
    /// The fixes that follow from the figures themselves. The game's definition adds the usual ones.
    pub fixes: Vec<Fix>,
}

/// When a figure is a fault.
#[derive(Clone, Copy)]
pub(crate) enum Threshold {
    /// It is surely not 0, and at least this.
    Gap(f64),
    /// It is surely above this.
    Above(f64),
    /// It is surely below this.
    Below(f64),
}

impl Measured {
    pub fn of(source: &PlayerKind, metric: &str, threshold: Threshold, words: String) -> Self {
        let (figure, unit, source) = (source.get(metric), source.unit(metric), source.clone());
        Self { figure, unit, threshold, words, source, command: None, fixes: Vec::new() }
    }

    /// `among casual players, seat 1 wins …`.
    pub fn among(&self) -> String {
        format!("among {}, {}", self.source.name, self.words)
    }

    /// How many times its bar the figure is, which puts all questions on one scale.
    pub fn size(&self) -> f64 {
        self.threshold.times(self.figure.value)
    }

    /// The same with its interval.
    pub fn size_estimate(&self) -> Estimate {
        let [a, b] = [self.figure.low, self.figure.high].map(|end| self.threshold.times(end));
        Estimate::new(self.size(), a.min(b), a.max(b))
    }
}

impl Threshold {
    pub fn bar(self) -> f64 {
        let (Self::Gap(bar) | Self::Above(bar) | Self::Below(bar)) = self;
        bar
    }

    /// The word for the bad side of the bar, and that for the good side.
    pub fn sides(self) -> [&'static str; 2] {
        if matches!(self, Self::Below(_)) { ["under", "over"] } else { ["over", "under"] }
    }

    pub fn times(self, value: f64) -> f64 {
        match self {
            Self::Gap(bar) | Self::Above(bar) => value / bar,
            Self::Below(bar) => bar / value.max(0.0),
        }
        .clamp(0.0, LARGEST)
    }

    /// What must be surely above 0 for a fault.
    pub(super) fn excess(self, figure: Estimate) -> Estimate {
        match self {
            Self::Gap(_) => figure,
            Self::Above(bar) => figure.rescaled(1.0, -bar),
            Self::Below(bar) => figure.rescaled(1.0, -bar).negated(),
        }
    }

    /// Whether the whole interval lies on the good side.
    pub(super) fn clears(self, figure: Estimate) -> bool {
        match self {
            Self::Gap(bar) | Self::Above(bar) => figure.high <= bar,
            Self::Below(bar) => figure.low >= bar,
        }
    }
}
