//! The names that a game file gives, as keys, metrics and strategies spell them.

use super::sheet::key_word;
use crate::error::{Error, Place, Result};
use crate::script::is_in_name;

/// The names that scenarios use for every game, beside those of the facts and metrics.
const COMMON_KEYS: [&str; 10] = [
    "max_rounds",
    "game",
    "about",
    "games",
    "seed",
    "rotate",
    "goals",
    "adapt",
    "across",
    "params",
];
const COMMON_FACTS: [&str; 6] = ["seat", "strategy", "won", "temper", "players", "unfinished"];
const COMMON_METRICS: [&str; 4] = ["rounds", "win_rate", "unfinished_rate", "seat_gap"];

/// `text` as a strategy file names it: in lower case, with `_` for spaces and for any other
/// character that a name cannot have. A name cannot start with a digit, so that gets a `_` first.
pub(super) fn strategy_word(text: &str) -> String {
    let word = key_word(text).replace(|c| !is_in_name(c), "_");
    if word.is_empty() || word.starts_with(|c: char| c.is_ascii_digit()) {
        format!("_{word}")
    } else {
        word
    }
}

/// Fails if a key called `name` would hide a name that every game has.
pub(super) fn check_key_name(name: &str, place: &Place) -> Result<()> {
    if name == "max_rounds" {
        let error = hiding_error(name, "key", place);
        return Err(error.help("give it another name; `rounds(10)` ends a loop after ten rounds"));
    }
    if COMMON_KEYS.contains(&name) {
        return Err(hiding_error(name, "key", place));
    }
    check_fact_name(name, place)
}

/// Fails if a fact or a metric called `name` would hide one that every game has.
pub(super) fn check_fact_name(name: &str, place: &Place) -> Result<()> {
    if COMMON_FACTS.contains(&name) {
        Err(hiding_error(name, "fact", place))
    } else if COMMON_METRICS.contains(&name) {
        Err(hiding_error(name, "metric", place))
    } else if name == "max_rounds" {
        Err(hiding_error(name, "key", place))
    } else {
        Ok(())
    }
}

fn hiding_error(name: &str, noun: &str, place: &Place) -> Error {
    Error::input(format!(
        "every game has a {noun} `{name}`, which this would hide"
    ))
    .at(place)
    .help("give it another name")
}
