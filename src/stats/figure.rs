//! Every job finds named figures and verdicts on its goals. This file has the types for those.

use std::sync::Arc;

use serde::Serialize;

use super::estimate::Estimate;
use super::unit::Unit;

/// The part of an outcome that all commands have.
#[derive(Debug, Clone, Default)]
pub(crate) struct Summary {
    /// The number of games that were really played.
    pub games: u64,
    /// The job was cancelled, or a shard is missing.
    pub is_partial: bool,
    pub metrics: Figures,
    pub goals: Vec<JudgedGoal>,
    pub warnings: Vec<String>,
    /// If the job played to a precision, this is the widest of the intervals that it watched.
    pub widest: Option<Margin>,
}

/// How far one figure's interval reaches from the figure's value.
#[derive(Debug, Clone)]
pub(crate) struct Margin {
    /// Names the figure in words, for a message.
    pub of: String,
    pub size: f64,
}

impl Margin {
    pub fn new(of: String, estimate: Estimate) -> Self {
        Self {
            of,
            size: estimate.margin(),
        }
    }

    pub fn widest(margins: impl IntoIterator<Item = Self>) -> Option<Self> {
        margins
            .into_iter()
            .filter(|margin| !margin.size.is_nan())
            .max_by(|a, b| a.size.total_cmp(&b.size))
    }
}

/// How far a figure could move, each way, if the unfinished games were played out.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Leeway {
    pub down: f64,
    pub up: f64,
}

impl Leeway {
    pub fn mean(all: impl Iterator<Item = Self>) -> Self {
        let mut sum = Self::default();
        let mut count = 0.0;
        for leeway in all {
            sum.down += leeway.down;
            sum.up += leeway.up;
            count += 1.0;
        }
        Self {
            down: sum.down / count,
            up: sum.up / count,
        }
    }

    /// Gives the leeway of this figure less another figure.
    pub fn less(self, other: Self) -> Self {
        Self {
            down: self.down + other.up,
            up: self.up + other.down,
        }
    }

    pub fn widen(self, estimate: &Estimate) -> Estimate {
        Estimate::new(
            estimate.value,
            estimate.low - self.down,
            estimate.high + self.up,
        )
    }
}

/// A metric's value in one result.
#[derive(Debug, Clone)]
pub(crate) struct Figure {
    pub name: String,
    /// Says what the metric measures. It is empty if no table shows it.
    pub meaning: Arc<str>,
    pub unit: Unit,
    pub estimate: Estimate,
}

/// A list of figures. In JSON it is an object that maps each name to its estimate.
#[derive(Debug, Clone, Default)]
pub(crate) struct Figures(pub Vec<Figure>);

impl Figures {
    pub fn find(&self, name: &str) -> Option<&Figure> {
        self.iter().find(|figure| figure.name == name)
    }

    /// The estimate is undefined if there is no figure of that name.
    pub fn get(&self, name: &str) -> Estimate {
        self.find(name)
            .map_or(Estimate::UNDEFINED, |figure| figure.estimate)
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
    pub leeway: Leeway,
    /// The verdict is unclear only because of the leeway, so more games would not help.
    pub hangs_on_unfinished: bool,
}

/// A judged goal as it is written in JSON.
#[derive(Serialize)]
struct GoalFields<'a> {
    goal: &'a str,
    verdict: &'static str,
    value: f64,
    low: f64,
    high: f64,
}

impl Serialize for JudgedGoal {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Estimate {
            value, low, high, ..
        } = self.estimate;
        GoalFields {
            goal: &self.goal,
            verdict: self.verdict.word(),
            value,
            low,
            high,
        }
        .serialize(serializer)
    }
}

/// How a goal fared, judged from the whole interval.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The whole interval meets the goal.
    Met,
    /// No part of the interval does.
    Missed,
    /// More games are needed to tell, or it depends on how the unfinished games would have ended.
    Unclear,
}

impl Verdict {
    /// Judges whether there is an effect of at least the size `least`. It is met if the estimate is
    /// that large and is surely above 0, allowing for `among` such questions. It is missed if the
    /// whole interval is smaller.
    pub(crate) fn of_effect(effect: Estimate, least: f64, among: usize) -> Self {
        if effect.value >= least && super::holm::is_significant(&effect, among) {
            Self::Met
        } else if effect.high <= least {
            Self::Missed
        } else {
            Self::Unclear
        }
    }

    /// Gives the worst verdict among `goals`. If there are no goals, it is met.
    pub(crate) fn of_all<'a>(goals: impl IntoIterator<Item = &'a JudgedGoal>) -> Self {
        goals
            .into_iter()
            .map(|goal| goal.verdict)
            .max_by_key(|verdict| verdict.severity())
            .unwrap_or(Self::Met)
    }

    /// Orders verdicts from the best to the worst.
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
