//! What a designer wants of a metric.

use super::syntax::{likely_cause, parse_number};
use crate::error::{Error, Place, Result, Source};
use crate::stats::{Estimate, JudgedGoal, Leeway, Unit, Verdict};

const FORMS: &str = "write `seat_gap < 0.02`, `death_rate in 0.3..0.4` or `win_rate.cautious > win_rate.rusher`";
const OPERATORS: [&str; 6] = ["<=", ">=", "≤", "≥", "<", ">"];

/// Bounds on `metric`, or on `metric` less `minus`. The names are checked when a job starts.
#[derive(Debug, Clone)]
pub(crate) struct Goal {
    pub text: String,
    pub place: Place,
    pub metric: String,
    pub minus: Option<String>,
    /// Minus infinity if there is none.
    pub low: f64,
    /// Infinity if there is none.
    pub high: f64,
    /// Whether a value on a bound misses the goal.
    pub strict: bool,
}

impl Goal {
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_at(text, Place::whole(&Source::argument("goal", text)))
    }

    /// It is met only if it would also hold anywhere within `leeway`.
    pub fn verdict(&self, estimate: &Estimate, leeway: Leeway) -> Verdict {
        match self.verdict_of(estimate) {
            Verdict::Met if self.verdict_of(&leeway.widen(estimate)) != Verdict::Met => Verdict::Unclear,
            verdict => verdict,
        }
    }

    fn verdict_of(&self, estimate: &Estimate) -> Verdict {
        let in_order = |a: f64, b: f64| if self.strict { a < b } else { a <= b };
        let above_low = |value: f64| self.low == f64::NEG_INFINITY || in_order(self.low, value);
        let below_high = |value: f64| self.high == f64::INFINITY || in_order(value, self.high);
        // An undefined end of the interval could be anywhere on its side.
        let (low, high) = (estimate.low.max(f64::NEG_INFINITY), estimate.high.min(f64::INFINITY));
        if above_low(low) && below_high(high) {
            Verdict::Met
        } else if !above_low(high) || !below_high(low) {
            Verdict::Missed
        } else {
            Verdict::Unclear
        }
    }

    /// Judges its metric, or the difference of its two. `unit` is that of the metric, and `leeway` gives each one's.
    pub fn judge(&self, estimate: Estimate, unit: Unit, leeway: impl Fn(&str) -> Leeway) -> JudgedGoal {
        let (unit, leeway) = match &self.minus {
            Some(minus) => (unit.change(), leeway(&self.metric).less(leeway(minus))),
            None => (unit, leeway(&self.metric)),
        };
        let verdict = self.verdict(&estimate, leeway);
        let hangs_on_unfinished = verdict != self.verdict_of(&estimate);
        JudgedGoal { goal: self.text.clone(), verdict, estimate, unit, leeway, hangs_on_unfinished }
    }

    /// How far `value` is beyond its nearer bound; negative within the goal.
    pub fn overshoot(&self, value: f64) -> f64 {
        (self.low - value).max(value - self.high).min(f64::INFINITY)
    }

    pub fn metrics(&self) -> impl Iterator<Item = &String> {
        [&self.metric].into_iter().chain(&self.minus)
    }

    /// Where the goal names `metric`, for an error about it.
    pub fn place_of(&self, metric: &str) -> Place {
        let start = self.text.find(metric).unwrap_or(0);
        self.place.within(&self.text, start..start + metric.len())
    }

    pub(super) fn parse_at(text: &str, place: Place) -> Result<Self> {
        let text = text.trim();
        let bad = |message: &str| Error::input(message).at(&place).help(likely_cause(text).unwrap_or(FORMS));
        let number = |text: &str| parse_number(text).ok_or_else(|| bad(&format!("`{}` is not a number", text.trim())));
        let goal = |metric: &str, minus: Option<&str>, low: f64, high: f64, strict: bool| {
            let (metric, minus) = (metric.trim().into(), minus.map(String::from));
            Ok(Self { text: text.into(), place: place.clone(), metric, minus, low, high, strict })
        };
        let range = text.rsplit_once(" in ").and_then(|(metric, range)| Some((metric, range.split_once("..")?)));
        if let Some((metric, (low, high))) = range {
            if high.starts_with('.') {
                return Err(bad("a range has two dots"));
            }
            let (low, high) = (number(low)?, number(high)?);
            if low > high {
                return Err(bad("the range ends below its start"));
            }
            return goal(metric, None, low, high, false);
        }
        // An operator between spaces comes first, since a strategy's name may hold a `<`.
        let split = comparison(text, " ").or_else(|| comparison(text, ""));
        let (left, operator, right) = split.ok_or_else(|| bad("a goal needs `<`, `<=`, `>`, `>=` or `in A..B`"))?;
        let (is_upper, strict) = (operator.starts_with(['<', '≤']), matches!(operator, "<" | ">"));
        let is_metric = |side: &str| side.starts_with(char::is_alphabetic) && comparison(side, " ").is_none();
        let (metric, minus, bound, is_upper) = match (is_metric(left), is_metric(right)) {
            _ if comparison(right, " ").is_some() => return Err(bad("a goal makes one comparison")),
            _ if left.is_empty() || right.is_empty() => {
                return Err(bad(&format!("`{operator}` needs something on each side")));
            }
            (true, true) if left == right => return Err(bad("the goal compares a metric with itself")),
            (true, true) => (left, Some(right), 0.0, is_upper),
            (true, false) => (left, None, number(right)?, is_upper),
            (false, true) if right.contains(['<', '>']) && !right.contains("_rate.") => {
                return Err(bad("a goal makes one comparison"));
            }
            (false, true) => (right, None, number(left)?, !is_upper),
            (false, false) => return Err(bad("the goal names no metric")),
        };
        let (low, high) = if is_upper { (f64::NEG_INFINITY, bound) } else { (bound, f64::INFINITY) };
        goal(metric, minus, low, high, strict)
    }
}

/// Splits `text` at the first operator that has `gap` on both sides.
fn comparison<'a>(text: &'a str, gap: &str) -> Option<(&'a str, &'static str, &'a str)> {
    let split = |operator| {
        let (left, right) = text.split_once(&format!("{gap}{operator}{gap}"))?;
        Some((left, operator, right))
    };
    let (left, operator, right) = OPERATORS.into_iter().filter_map(split).min_by_key(|(left, ..)| left.len())?;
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
            assert_eq!(Goal::parse(goal).unwrap().verdict_of(&Estimate::new(low, low, high)), verdict, "{goal}");
        }
        let odd = Goal::parse("win_rate.<b> >= win_rate.all in").unwrap();
        assert_eq!((odd.metric.as_str(), odd.minus.as_deref()), ("win_rate.<b>", Some("win_rate.all in")));
    }
}
