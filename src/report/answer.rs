//! A check's answer for one kind of player.

use std::collections::HashSet;

use super::check::{Check, Measured, Threshold};
use super::kind::{Needs, PlayerKind, Role};
use super::runner::ReportRunner;
use super::words;
use crate::error::Result;
use crate::stats::{Estimate, is_significant};

/// No report has more answers, so a fault that stands out among this many is luck in at most 1 report of 20.
pub(super) const MOST_ANSWERS: usize = 40;
/// An interval that reaches further than this share of its bar says little.
const WIDEST: f64 = 0.4;

#[derive(Clone)]
pub(crate) struct Answer {
    pub check: &'static Check,
    pub role: Role,
    pub measured: Measured,
    pub status: Status,
    /// The same for players with the check's other habit, if it came to that.
    pub otherwise: Option<Measured>,
}

/// From the best to the worst.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Clear,
    /// It is past the bar, but not for players with another habit.
    Chosen,
    /// It is no sure fault, but its interval reaches past the bar, and is narrow.
    Close,
    /// The same with a wide interval.
    TooFew,
    /// With the reason.
    Unjudged(String),
    Fault,
}

impl Check {
    pub(super) fn ask(&'static self, runner: &ReportRunner, kind: &PlayerKind) -> Result<Option<Answer>> {
        let Some((measured, status)) = self.judge(runner, kind)? else { return Ok(None) };
        let mut answer = Answer { check: self, role: kind.role, measured, status, otherwise: None };
        let may_excuse = matches!(answer.status, Status::Close | Status::TooFew | Status::Fault);
        if let Some(excuse) = self.excuse.as_ref().filter(|_| may_excuse && answer.measured.size() >= 1.0)
            && let Some(table) = (excuse.table)(&kind.table)
            && let Some((otherwise, status)) =
                self.judge(runner, &PlayerKind { name: excuse.name, ..runner.sketch(kind, table)? })?
        {
            answer.status = match status {
                Status::Unjudged(why) => Status::Unjudged(why),
                _ if otherwise.size() < 1.0 => Status::Chosen,
                _ => answer.status,
            };
            answer.otherwise = Some(otherwise);
        }
        Ok(Some(answer))
    }

    fn judge(&self, runner: &ReportRunner, kind: &PlayerKind) -> Result<Option<(Measured, Status)>> {
        let Some(measured) = (self.measure)(runner, kind, self.headline.metric)? else { return Ok(None) };
        let Measured { mut figure, unit, threshold, ref source, .. } = measured;
        if let Some(why) = kind.lacks(self.needs).or_else(|| source.lacks(self.needs)) {
            return Ok(Some((measured, Status::Unjudged(why))));
        }
        if self.needs != Needs::Nothing && unit.is_fraction() {
            // The few games that were stopped could have ended either way.
            figure = unit.widen(figure, source.get("unfinished_rate").value);
        }
        Ok(figure.value.is_finite().then(|| (measured, status(figure, threshold))))
    }
}

fn status(figure: Estimate, threshold: Threshold) -> Status {
    let excess = threshold.excess(figure);
    if threshold.times(figure.value) >= 1.0 && excess.value > 0.0 && is_significant(&excess, MOST_ANSWERS) {
        Status::Fault
    } else if threshold.clears(figure) {
        Status::Clear
    } else if figure.margin() <= WIDEST * threshold.bar() {
        Status::Close
    } else {
        Status::TooFew
    }
}

impl Answer {
    /// Whether a report would have no finding here, and no doubt about it.
    pub fn is_cleared(&self) -> bool {
        matches!(self.status, Status::Clear | Status::Chosen)
    }

    pub fn is_judged(&self) -> bool {
        !matches!(self.status, Status::Unjudged(_))
    }

    /// `6.1 percentage points`.
    pub fn figure(&self) -> String {
        self.check.headline.says(self.measured.unit, self.measured.figure)
    }

    /// `2.5 percentage points`.
    pub fn bar(&self) -> String {
        words::counting(words::round(self.measured.unit, self.measured.threshold.bar()), self.check.headline.counts)
    }

    /// Where the figure stands, to follow it in a sentence.
    pub fn standing(&self) -> String {
        let ([bad, good], bar) = (self.measured.threshold.sides(), self.bar());
        let bar = words::without_unit(&bar);
        match (&self.status, &self.otherwise) {
            (Status::Clear, _) => format!("{good} our bar of {bar}"),
            (Status::Chosen, Some(otherwise)) => {
                format!("{bad} our bar of {bar}, though not for {}", otherwise.source.name)
            }
            (Status::Fault, _) if self.measured.size() < 1.1 => format!("still just {bad} our bar of {bar}"),
            (Status::Fault | Status::Chosen, _) => format!("still {bad} our bar of {bar}"),
            (Status::Close, _) => format!("too close to our bar of {bar} to call"),
            (Status::TooFew, _) => format!("but too few games were played to set that against our bar of {bar}"),
            (Status::Unjudged(why), _) => format!("but that cannot be judged: {why}"),
        }
    }

    /// If it is past its bar only by the players' own choice, two sentences that say so.
    fn choice(&self) -> Option<String> {
        let otherwise = self.otherwise.as_ref().filter(|_| self.status == Status::Chosen)?;
        let figures = words::capitalised(&self.measured.among());
        Some(format!("{figures}. That is their own choice, and no fault of the game: {}.", otherwise.among()))
    }

    /// A sentence that starts with one of `words`: that for a fault, or that for none.
    pub fn heading(&self, [faulty, fine]: [&str; 2]) -> String {
        let figures = self.measured.among();
        match &self.status {
            Status::Fault => format!("{faulty}: {figures}."),
            Status::Clear => format!("{fine}: {figures}."),
            Status::Chosen => self.choice().unwrap_or_default(),
            Status::Close => format!("It is too close to call: {figures}."),
            Status::TooFew => format!("Too few games were played to judge {}.", self.check.headline.label),
            Status::Unjudged(why) => words::unjudged(why),
        }
    }
}

/// For each topic that is past its bar only by the players' own choice, the sentences of its first such answer.
pub(crate) fn choices<'a>(answers: impl Iterator<Item = &'a Answer>) -> Vec<String> {
    let mut topics = HashSet::new();
    let chosen = answers.filter(|answer| answer.status == Status::Chosen && topics.insert(answer.check.topic));
    chosen.filter_map(Answer::choice).collect()
}

/// The one with the worst status; the first of those that tie.
pub(super) fn worst<'a>(answers: impl IntoIterator<Item = &'a Answer>) -> Option<&'a Answer> {
    let is_worse = |a: &Status, b: &Status| a > b && std::mem::discriminant(a) != std::mem::discriminant(b);
    answers.into_iter().reduce(|worst, next| if is_worse(&next.status, &worst.status) { next } else { worst })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Z95;

    fn of(value: f64, error: f64, threshold: Threshold) -> Status {
        status(Estimate::new(value, value - Z95 * error, value + Z95 * error), threshold)
    }

    #[test]
    fn a_fault_is_significant_among_all_the_questions() {
        assert_eq!(
            [of(5.0, 2.0, Threshold::Gap(1.0)), of(5.0, 1.4, Threshold::Gap(1.0))],
            [Status::TooFew, Status::Fault]
        );
        assert_eq!(
            [of(9.0, 0.4, Threshold::Below(10.0)), of(9.0, 0.2, Threshold::Below(10.0))],
            [Status::Close, Status::Fault]
        );
    }

    #[test]
    fn a_figure_is_clear_only_if_its_whole_interval_is() {
        assert_eq!(
            [of(0.9, 0.01, Threshold::Gap(1.0)), of(0.9, 0.1, Threshold::Gap(1.0))],
            [Status::Clear, Status::Close]
        );
        assert_eq!(of(0.1, 1.0, Threshold::Above(1.0)), Status::TooFew);
    }
}
