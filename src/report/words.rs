//! Figures as they read in a sentence.

use crate::experiment::Change;
use crate::stats::{Estimate, Unit};
use crate::text::counted;

/// `28.1%`.
pub(crate) fn percent(rate: Estimate) -> String {
    amount(Unit::Rate, rate)
}

/// A share that needs no interval, such as a fair one: `25%`, `33.3%`.
pub(crate) fn round_percent(share: f64) -> String {
    round(Unit::Rate, share)
}

/// A number that needs no interval, such as a bar.
pub(crate) fn round(unit: Unit, value: f64) -> String {
    let is_whole = unit.bare(value, 1).ends_with(".0");
    spelled(unit, value, usize::from(!is_whole))
}

pub(crate) fn number(mean: Estimate) -> String {
    amount(Unit::Number, mean)
}

/// `131 rounds`.
pub(crate) fn rounds(mean: Estimate) -> String {
    counting(number(mean), " rounds")
}

/// Words that end in a number, with the plural `noun` after it, or its singular after 1. The noun has a space in front.
pub(crate) fn counting(amount: String, noun: &str) -> String {
    let is_one = amount.rsplit(' ').next() == Some("1");
    amount + if is_one { noun.trim_end_matches('s') } else { noun }
}

pub(crate) fn amount(unit: Unit, figure: Estimate) -> String {
    spelled(unit, figure.value, decimals(unit, &figure))
}

/// `between 5.8 and 6.2 percentage points`, with enough digits to tell the two apart.
pub(crate) fn between(unit: Unit, figure: Estimate) -> String {
    let decimals = unit.decimals(&figure).min(2);
    match [figure.low, figure.high].map(|bound| spelled(unit, bound, decimals)) {
        [low, high] if low == high => low,
        [low, high] => format!("between {} and {high}", without_unit(&low)),
    }
}

/// `VERB from 6.0 to 2.3 percentage points`, or `stays at …`. Each side reads as it does alone.
pub(crate) fn goes(verb: &str, change: &Change) -> String {
    match [change.before, change.after].map(|side| amount(change.unit, side)) {
        [before, after] if before == after => format!("stays at {after}"),
        [before, after] => format!("{verb} from {} to {after}", without_unit(&before)),
    }
}

pub(crate) fn without_unit(spelled: &str) -> &str {
    spelled.split(' ').next().unwrap_or_default()
}

/// Says "percentage points", since a game may have points of its own.
fn spelled(unit: Unit, value: f64, decimals: usize) -> String {
    unit.rounded(value, decimals).replace(" point", " percentage point")
}

/// What the interval supports, but no more than a reader wants.
fn decimals(unit: Unit, figure: &Estimate) -> usize {
    let shown = (figure.value * unit.scale()).abs();
    unit.decimals(figure).min(if shown >= 100.0 { 0 } else { 1 })
}

pub(crate) fn games(count: u64) -> String {
    counted(count, "game")
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map_or_else(String::new, |first| first.to_uppercase().chain(letters).collect())
}

/// What can be said of a difference, given the least size that matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trend {
    Up,
    Down,
    /// Too small to matter, if there is any.
    Level,
    /// More games are needed.
    Unclear,
}

impl Trend {
    pub fn of(difference: Estimate, least: f64) -> Self {
        match difference {
            _ if difference.low > 0.0 && difference.value >= least => Self::Up,
            _ if difference.high < 0.0 && difference.value <= -least => Self::Down,
            Estimate { low, high, .. } if difference.excludes(0.0) || (-least < low && high < least) => Self::Level,
            _ => Self::Unclear,
        }
    }
}

/// The heading of a section whose experiment was too small to answer its question.
pub(crate) const TOO_FEW: &str = "Too few games were played to tell.";

/// The same for games that support no conclusion.
pub(crate) fn unjudged(why: &str) -> String {
    format!("This cannot be judged: {why}.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_of_a_thing_is_singular() {
        let said = ["1", "1.0", "21", "falls from 2 to 1"].map(|amount| counting(amount.into(), " rounds"));
        assert_eq!(said, ["1 round", "1.0 rounds", "21 rounds", "falls from 2 to 1 round"]);
    }

    #[test]
    fn a_trend_needs_both_size_and_certainty() {
        let trend = |value: f64, margin: f64| Trend::of(Estimate::new(value, value - margin, value + margin), 1.0);
        assert_eq!([trend(2.0, 1.0), trend(-2.0, 1.0)], [Trend::Up, Trend::Down]);
        assert_eq!([trend(0.5, 0.1), trend(0.0, 0.5)], [Trend::Level; 2]);
        assert_eq!([trend(2.0, 3.0), trend(f64::NAN, 1.0)], [Trend::Unclear; 2]);
    }
}
