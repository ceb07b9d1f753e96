//! The types for what every job reports: named figures (a metric with its estimate), and a verdict
//! on each goal.

use std::sync::Arc;

use serde::Serialize;

use super::estimate::Estimate;
use super::unit::Unit;

/// The part of an outcome that all commands have.
#[derive(Debug, Clone, Default)]
pub(crate) struct Summary {
    /// The number of games that were played, which may differ from the number asked for.
    pub games: u64,
    /// True if the result lacks some games, because the job was cancelled or a shard is missing.
    pub is_partial: bool,
    pub metrics: Figures,
    pub goals: Vec<JudgedGoal>,
    pub warnings: Vec<String>,
    /// If the job was told to play until its intervals were narrow enough (`precision`), this is
    /// the largest margin of error among the figures that had to reach that precision.
    pub widest: Option<Margin>,
}

/// One figure's margin of error: the distance from its value to the farther end of its interval.
#[derive(Debug, Clone)]
pub(crate) struct Margin {
    /// Says in words which figure the margin of error belongs to, for use in a message.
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

/// How far a figure could move down or up if the games that were stopped at the round limit were
/// played to their end.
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

    /// How far unfinished games could move the difference of two figures, where `self` belongs to
    /// the first figure and `other` to the figure that is subtracted.
    pub fn for_difference(self, other: Self) -> Self {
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
    /// A description of what the metric measures. It is empty where no output shows descriptions.
    pub meaning: Arc<str>,
    pub unit: Unit,
    pub estimate: Estimate,
}

impl Figure {
    /// The figure that a goal was judged by, named by the goal's text.
    pub fn of_goal(judged: &JudgedGoal) -> Self {
        Self {
            name: judged.goal.clone(),
            meaning: Arc::default(),
            unit: judged.unit,
            estimate: judged.estimate,
        }
    }
}

/// A list of figures. In JSON it is an object that maps each name to its estimate.
#[derive(Debug, Clone, Default)]
pub(crate) struct Figures(pub Vec<Figure>);

impl Figures {
    pub fn find(&self, name: &str) -> Option<&Figure> {
        self.iter().find(|figure| figure.name == name)
    }

    /// The estimate of the figure called `name`, or an undefined estimate if there is no such
    /// figure.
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
    /// The measured value of the goal's metric. If the goal compares two metrics, this is their
    /// difference.
    pub estimate: Estimate,
    pub unit: Unit,
    pub leeway: Leeway,
    /// True if the verdict is unclear only because games that were stopped at the round limit could
    /// have ended either way. Playing more games would then not settle the verdict.
    pub hangs_on_unfinished: bool,
}

/// A judged goal as it is written in JSON.
#[derive(Serialize)]
struct JudgedGoalJson<'a> {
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
        JudgedGoalJson {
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
    /// No part of the interval meets the goal.
    Missed,
    /// The interval is partly inside and partly outside the goal, so more games are needed; or the
    /// verdict depends on how the games that were stopped at the round limit would have ended.
    Unclear,
}

impl Verdict {
    /// Judges whether `effect` is at least as large as `least`. The verdict is met if the estimate
    /// reaches `least` and is significantly above 0, after Bonferroni's correction for `among`
    /// tests. It is missed if no part of the interval is above `least`, and is otherwise unclear.
    pub(crate) fn of_effect(effect: Estimate, least: f64, among: usize) -> Self {
        if effect.value >= least && super::holm::is_significant(&effect, among) {
            Self::Met
        } else if effect.high <= least {
            Self::Missed
        } else {
            Self::Unclear
        }
    }

    /// The worst verdict among `goals`: missed is worse than unclear, and unclear worse than met.
    /// With no goals, the result is `Met`.
    pub(crate) fn of_all<'a>(goals: impl IntoIterator<Item = &'a JudgedGoal>) -> Self {
        goals
            .into_iter()
            .map(|goal| goal.verdict)
            .max_by_key(|verdict| verdict.severity())
            .unwrap_or(Self::Met)
    }

    /// A number to sort verdicts by: 0 for met, 1 for unclear and 2 for missed.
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
