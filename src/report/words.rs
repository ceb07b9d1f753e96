//! Writes numbers and stock phrases as they read in a sentence.

use crate::stats::{Estimate, Unit};
use crate::text::counted;

/// The heading of a section whose experiment was too small to answer its question.
pub(crate) const TOO_FEW_GAMES_HEADING: &str = "Too few games were played to tell.";

/// Writes the heading for a section that can draw no conclusion. `why` is a clause that gives the
/// reason, such as that no game had a winner.
pub(crate) fn cannot_judge_heading(why: &str) -> String {
    format!("This cannot be judged: {why}.")
}

/// Writes a rate, such as `28.1%`.
pub(crate) fn percent(rate: Estimate) -> String {
    format_to_precision(Unit::Rate, rate)
}

/// Writes a rate that has no interval, such as `25%` or `33.3%`.
pub(crate) fn exact_percent(rate: f64) -> String {
    percent(Estimate::exact(rate))
}

/// Writes a rate to the nearest whole per cent.
pub(crate) fn whole_percent(rate: f64) -> String {
    Unit::Rate.format_rounded(rate, 0)
}

/// Writes a mean, such as `18.1`.
pub(crate) fn number(mean: Estimate) -> String {
    format_to_precision(Unit::Number, mean)
}

/// Writes a figure with the decimals that its interval supports, and one decimal at most.
pub(super) fn format_to_precision(unit: Unit, figure: Estimate) -> String {
    let is_large = (figure.value * unit.display_factor()).abs() >= 100.0;
    let is_whole = figure.exact && unit.format_without_suffix(figure.value, 1).ends_with(".0");
    let most_decimals = if is_large || is_whole { 0 } else { 1 };
    with_decimals(
        unit,
        figure.value,
        unit.decimals_to_show(&figure).min(most_decimals),
    )
}

/// Writes `value` with this many decimals. A rate gets its `%` sign, and any other number gets no
/// unit, so that the caller can add a noun.
pub(super) fn with_decimals(unit: Unit, value: f64, decimals: usize) -> String {
    if unit == Unit::Rate {
        unit.format_rounded(value, decimals)
    } else {
        unit.format_without_suffix(value, decimals)
    }
}

/// Puts a noun after a written number: `1 round`, `1.0 rounds`. An empty noun adds nothing.
pub(crate) fn with_noun(number: &str, noun: &str) -> String {
    match number {
        _ if noun.is_empty() => number.into(),
        "1" => format!("1 {noun}"),
        _ => format!("{number} {noun}s"),
    }
}

pub(crate) fn games(count: u64) -> String {
    counted(count, "game")
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}
