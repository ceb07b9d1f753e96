//! A goal says what a designer wants of a metric. This file parses goals and judges estimates by
//! them.

use super::syntax::{parse_number, typo_hint};
use crate::error::{Error, Place, Result, Source};
use crate::model::RuleValues;
use crate::script::KEY_PREFIX;
use crate::stats::{Estimate, JudgedGoal, Leeway, Unit, Verdict};

const GOAL_SYNTAX_HELP: &str =
    "write `seat_gap < 0.02`, `death_rate in 0.3..0.4` or `win_rate.cautious > win_rate.rusher`";
const OPERATORS: [&str; 6] = ["<=", ">=", "≤", "≥", "<", ">"];

/// A designer's target: bounds on `metric`, or on the difference `metric - minus`. The metrics'
/// names are not checked until a job starts.
#[derive(Debug, Clone)]
pub(crate) struct Goal {
    pub text: String,
    pub place: Place,
    pub metric: String,
    pub minus: Option<String>,
    /// The goal's lower bound, or minus infinity if it has none.
    pub low: f64,
    /// The goal's upper bound, or infinity if it has none.
    pub high: f64,
    /// Whether a value that lies exactly on a bound misses the goal.
    pub strict: bool,
}

impl Goal {
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_at(text, Place::whole(&Source::argument("goal", text)))
    }

    /// A goal that no value of `metric` meets. It has a test for habits, which passes over the
    /// goals that are met already, always look at that metric.
    pub fn never_met(metric: &str) -> Self {
        Self {
            metric: metric.into(),
            low: f64::INFINITY,
            strict: true,
            ..Self::unbounded(metric)
        }
    }

    #[cfg(feature = "report")]
    pub fn at_most(metric: &str, high: f64) -> Self {
        Self {
            metric: metric.into(),
            high,
            ..Self::unbounded(&format!("{metric} <= {high}"))
        }
    }

    #[cfg(feature = "report")]
    pub fn at_least(metric: &str, low: f64) -> Self {
        Self {
            metric: metric.into(),
            low,
            ..Self::unbounded(&format!("{metric} >= {low}"))
        }
    }

    /// Judges `estimate` against the goal. `leeway` is how far unfinished games could move the
    /// estimate, and "met" becomes "unclear" if such a move could break the goal.
    pub fn verdict(&self, estimate: &Estimate, leeway: Leeway) -> Verdict {
        match self.verdict_of_interval(estimate) {
            Verdict::Met if self.verdict_of_interval(&leeway.widen(estimate)) != Verdict::Met => {
                Verdict::Unclear
            }
            verdict => verdict,
        }
    }

    /// The verdict on `judged` if its confidence interval were `width` times as wide. A `width`
    /// below 0.01 counts as 0.01, because multiplying an infinite end by zero would give NaN.
    pub fn verdict_at_width(&self, judged: &JudgedGoal, width: f64) -> Verdict {
        let mut estimate = judged.estimate;
        if !estimate.exact {
            let value = estimate.value;
            estimate = estimate.map(|end| value + width.max(0.01) * (end - value));
        }
        self.verdict(&estimate, judged.leeway)
    }

    /// Judges this goal as one of `questions` simultaneous tests. The verdict is "missed" only if
    /// the estimate is significantly past the bound after Bonferroni's correction.
    #[cfg(feature = "report")]
    pub fn verdict_among(&self, estimate: &Estimate, questions: usize) -> Verdict {
        let nearest_allowed = estimate.value.min(self.high).max(self.low);
        let excess = estimate.rescaled(1.0, -nearest_allowed);
        match self.verdict_of_interval(estimate) {
            Verdict::Missed if !crate::stats::is_significant(&excess, questions) => {
                Verdict::Unclear
            }
            verdict => verdict,
        }
    }

    fn verdict_of_interval(&self, estimate: &Estimate) -> Verdict {
        // If an end of the confidence interval is NaN, treat the interval as unbounded at that end.
        let low = estimate.low.max(f64::NEG_INFINITY);
        let high = estimate.high.min(f64::INFINITY);
        if self.is_high_enough(low) && self.is_low_enough(high) {
            Verdict::Met
        } else if self.is_high_enough(high) && self.is_low_enough(low) {
            Verdict::Unclear
        } else {
            Verdict::Missed
        }
    }

    fn is_high_enough(&self, value: f64) -> bool {
        self.low == f64::NEG_INFINITY || value > self.low || (value == self.low && !self.strict)
    }

    fn is_low_enough(&self, value: f64) -> bool {
        self.high == f64::INFINITY || value < self.high || (value == self.high && !self.strict)
    }

    /// Judges an estimate of the goal's metric, or of the difference of its two metrics. `unit` is
    /// the metric's unit. `leeway_of` says how far unfinished games could move a named metric.
    pub fn judge(
        &self,
        estimate: Estimate,
        mut unit: Unit,
        leeway_of: impl Fn(&str) -> Leeway,
    ) -> JudgedGoal {
        let mut leeway = leeway_of(&self.metric);
        if let Some(minus) = &self.minus {
            unit = unit.difference_unit();
            leeway = leeway.for_difference(leeway_of(minus));
        }
        let verdict = self.verdict(&estimate, leeway);
        let hangs_on_unfinished = verdict != self.verdict_of_interval(&estimate);
        JudgedGoal {
            goal: self.text.clone(),
            verdict,
            estimate,
            unit,
            leeway,
            hangs_on_unfinished,
        }
    }

    /// Says how far `value` is beyond its nearer bound. The result is negative within the goal.
    pub fn distance_past_bound(&self, value: f64) -> f64 {
        (self.low - value).max(value - self.high).min(f64::INFINITY)
    }

    /// The one or two names in the goal. Each is a metric, or a rule as in `rules.lives`.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        [&self.metric].into_iter().chain(&self.minus)
    }

    /// The names in the goal that games have to measure.
    pub fn metrics(&self) -> impl Iterator<Item = &String> {
        self.names().filter(|name| !name.starts_with(KEY_PREFIX))
    }

    /// Whether the goal reads nothing but rules, so that it can be judged without playing.
    pub fn is_on_rules(&self) -> bool {
        self.metrics().next().is_none()
    }

    /// Whether `rules` meet this goal, which reads nothing but rules.
    pub fn is_met_by(&self, rules: &RuleValues) -> bool {
        let read = |name: &str| rules.number_for_goal(&name[KEY_PREFIX.len()..]);
        let value = read(&self.metric) - self.minus.as_deref().map_or(0.0, read);
        self.verdict_of_interval(&Estimate::exact(value)) == Verdict::Met
    }

    /// Finds where the goal's text names `metric`, for an error about that name.
    pub fn place_of(&self, metric: &str) -> Place {
        let start = self.text.find(metric).unwrap_or(0);
        self.place.within(&self.text, start..start + metric.len())
    }

    pub(super) fn parse_at(text: &str, place: Place) -> Result<Self> {
        let text = text.trim();
        let mut goal = Self {
            place,
            ..Self::unbounded(text)
        };
        if let Some((metric, range)) = text.rsplit_once(" in ")
            && let Some((low, high)) = range.split_once("..")
        {
            if high.starts_with('.') {
                return Err(goal.error("a range has two dots"));
            }
            goal.metric = metric.trim().into();
            goal.low = goal.number(low)?;
            goal.high = goal.number(high)?;
            if goal.low > goal.high {
                return Err(goal.error("the range ends below its start"));
            }
            return Ok(goal);
        }
        // Look first for an operator with spaces around it, since a strategy's name may contain
        // `<`.
        let Some((left, operator, right)) =
            split_comparison(text, " ").or_else(|| split_comparison(text, ""))
        else {
            return Err(goal.error("a goal needs `<`, `<=`, `>`, `>=` or `in A..B`"));
        };
        let (metric, bound) = match (is_metric(left), is_metric(right)) {
            _ if split_comparison(right, " ").is_some() => {
                return Err(goal.error("a goal makes one comparison"));
            }
            _ if left.is_empty() || right.is_empty() => {
                return Err(goal.error(&format!("`{operator}` needs something on each side")));
            }
            (true, true) if left == right => {
                return Err(goal.error("the goal compares a metric with itself"));
            }
            (true, true) => {
                goal.minus = Some(right.into());
                (left, 0.0)
            }
            (true, false) => (left, goal.number(right)?),
            (false, true) if right.contains(['<', '>']) && !right.contains("_rate.") => {
                return Err(goal.error("a goal makes one comparison"));
            }
            (false, true) => (right, goal.number(left)?),
            (false, false) => return Err(goal.error("the goal names no metric")),
        };
        goal.metric = metric.into();
        goal.strict = matches!(operator, "<" | ">");
        // Both `metric < 3` and `3 > metric` set an upper bound.
        if operator.starts_with(['<', '≤']) == is_metric(left) {
            goal.high = bound;
        } else {
            goal.low = bound;
        }
        Ok(goal)
    }

    /// A goal with no metric and no bounds yet, for the caller to fill in. Errors will quote `text`
    /// as the `goal` argument.
    fn unbounded(text: &str) -> Self {
        Self {
            text: text.into(),
            place: Place::whole(&Source::argument("goal", text)),
            metric: String::new(),
            minus: None,
            low: f64::NEG_INFINITY,
            high: f64::INFINITY,
            strict: false,
        }
    }

    fn number(&self, text: &str) -> Result<f64> {
        parse_number(text).ok_or_else(|| self.error(&format!("`{}` is not a number", text.trim())))
    }

    fn error(&self, message: &str) -> Error {
        Error::input(message)
            .at(&self.place)
            .help(typo_hint(&self.text).unwrap_or(GOAL_SYNTAX_HELP))
    }
}

fn is_metric(side: &str) -> bool {
    side.starts_with(char::is_alphabetic) && split_comparison(side, " ").is_none()
}

/// Splits `text` into left operand, operator and right operand, at the first comparison operator
/// that has the string `gap` (a space, or nothing) before and after it.
fn split_comparison<'a>(text: &'a str, gap: &str) -> Option<(&'a str, &'static str, &'a str)> {
    let mut splits = Vec::new();
    for operator in OPERATORS {
        if let Some((left, right)) = text.split_once(&format!("{gap}{operator}{gap}")) {
            splits.push((left, operator, right));
        }
    }
    let (left, operator, right) = splits.into_iter().min_by_key(|(left, ..)| left.len())?;
    Some((left.trim(), operator, right.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verdict_takes_the_whole_interval() {
        use Verdict::{Met, Missed, Unclear};
        for (goal, low, high, verdict) in [
            ("a < 2%", 0.0, 0.019, Met),
            ("a<0.02", 0.01, 0.02, Unclear),
            ("a < 25", 25.0, 25.0, Missed),
            ("a <= 25", 25.0, 25.0, Met),
            ("0.3 < a", 0.1, 0.2, Missed),
            ("a in 30%..0.4", 0.3, 0.4, Met),
            ("a in 0.3..0.4", 0.2, 0.5, Unclear),
            ("a in 0.3..0.4", 0.41, 0.5, Missed),
            ("a > b", 0.01, 0.02, Met),
            ("a <= 25", 30.0, f64::NAN, Missed),
            ("a <= 25", 20.0, f64::INFINITY, Unclear),
            ("a > 1", f64::NAN, f64::NAN, Unclear),
        ] {
            assert_eq!(
                Goal::parse(goal)
                    .unwrap()
                    .verdict_of_interval(&Estimate::new(low, low, high)),
                verdict,
                "{goal}"
            );
        }
        let odd = Goal::parse("win_rate.<b> >= win_rate.all in").unwrap();
        assert_eq!(
            (odd.metric.as_str(), odd.minus.as_deref()),
            ("win_rate.<b>", Some("win_rate.all in"))
        );
    }
}
