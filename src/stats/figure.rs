//! What every job finds: named figures, and verdicts on goals.

use serde::Serialize;

use super::estimate::Estimate;
use super::unit::Unit;
use crate::error::Result;

/// The part of an outcome that all commands have.
#[derive(Debug, Clone, Default)]
pub(crate) struct Summary {
    /// The games really played.
    pub games: u64,
    /// The job was cancelled, or a shard is missing.
    pub is_partial: bool,
    pub metrics: Figures,
    pub goals: Vec<JudgedGoal>,
    pub warnings: Vec<String>,
}

/// A metric's value in one result.
#[derive(Debug, Clone)]
pub(crate) struct Figure {
    pub name: String,
    /// Empty if no table explains it.
    pub meaning: &'static str,
    pub unit: Unit,
    pub estimate: Estimate,
}

/// In JSON, an object of estimates by name.
#[derive(Debug, Clone, Default)]
pub(crate) struct Figures(pub Vec<Figure>);

impl Figures {
    pub fn find(&self, name: &str) -> Option<&Figure> {
        self.iter().find(|figure| figure.name == name)
    }

    /// Undefined if there is no such figure.
    pub fn get(&self, name: &str) -> Estimate {
        self.find(name).map_or(Estimate::UNDEFINED, |figure| figure.estimate)
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Figure> {
        self.0.iter()
    }
}

impl FromIterator<Figure> for Figures {
    fn from_iter<I: IntoIterator<Item = Figure>>(figures: I) -> Self {
        Self(Vec::from_iter(figures))
    }
}

impl Serialize for Figures {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|figure| (&figure.name, figure.estimate)))
    }
}

#[derive(Debug, Clone)]
pub(crate) struct JudgedGoal {
    pub goal: String,
    pub verdict: Verdict,
    /// What was measured: the goal's metric, or the difference of its two.
    pub estimate: Estimate,
    pub unit: Unit,
}

/// How a goal fared, judged from the whole interval.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The whole interval meets the goal.
    Met,
    /// No part of the interval does.
    Missed,
    /// More games are needed to tell.
    Unclear,
}

impl Verdict {
    /// The worst of them; met if there are none.
    pub(crate) fn of_all(verdicts: impl IntoIterator<Item = Self>) -> Self {
        verdicts.into_iter().max_by_key(|verdict| verdict.severity()).unwrap_or(Self::Met)
    }

    pub(crate) fn severity(self) -> u8 {
        match self {
            Self::Met => 0,
            Self::Unclear => 1,
            Self::Missed => 2,
        }
    }

    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Met => "met",
            Self::Missed => "missed",
            Self::Unclear => "unclear",
        }
    }
}
