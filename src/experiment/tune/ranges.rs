//! Decides which keys `tune` may change, and within which values.

use crate::error::{Error, Result};
use crate::model::{DefaultOrigin, MAX_ROUNDS};
use crate::scenario::{Scenario, Setting, Vary, is_in_group};

/// The keys that a search varies.
pub(super) struct VariedKeys {
    pub keys: Vec<Vary>,
    /// Whether any of them got its usual range, because the user gave it none.
    pub has_usual_ranges: bool,
}

impl VariedKeys {
    /// Each of `asked` is `KEY=VALUES`, or the name of a key or a group to search in its usual
    /// range. If there are none, every key is searched that is the designer's to choose.
    pub fn new(scenario: &Scenario, asked: &[String]) -> Result<Self> {
        let mut keys = Vec::new();
        let mut groups = Vec::new();
        for text in asked {
            if text.contains('=') {
                keys.push(Vary::parse_for_search(text)?);
            } else {
                groups.push(text.trim());
            }
        }
        for key in &keys {
            check_is_not_kept(scenario, key.key(), key)?;
        }
        if asked.is_empty() {
            keys = designers_keys(scenario, scenario.most_seats(&scenario.across))?;
            if keys.is_empty() {
                let error = Error::input("`tune` has no key left to change");
                return Err(error.help("keep fewer keys, or give a key and its values to `vary`"));
            }
        }
        for &group in &groups {
            for range in usual_ranges_of_group(scenario, group)? {
                if keys.iter().all(|given| given.key() != range.key()) {
                    keys.push(range);
                }
            }
        }
        Ok(Self {
            keys,
            has_usual_ranges: asked.is_empty() || !groups.is_empty(),
        })
    }
}

/// Every key that is the designer's to choose, in its usual range, for tables of up to `seats`.
pub(crate) fn designers_keys(scenario: &Scenario, seats: usize) -> Result<Vec<Vary>> {
    usual_ranges(scenario, seats, is_designers_choice)
}

/// The GM's keys are our guesses at how people will run the game, and `max_rounds` only stops the
/// simulation. Neither is a rule that a designer would print.
fn is_designers_choice(setting: &Setting<'_>) -> bool {
    setting.key.origin != DefaultOrigin::Gm && setting.name != MAX_ROUNDS
}

fn usual_ranges_of_group(scenario: &Scenario, group: &str) -> Result<Vec<Vary>> {
    scenario.check_key_or_group(group).map_err(|error| {
        if group == "players" || scenario.is_param_key(group) {
            no_usual_range_error(group)
        } else {
            error.in_argument("vary", group)
        }
    })?;
    let seats = scenario.most_seats(&scenario.across);
    let ranges = usual_ranges(scenario, seats, |setting| is_in_group(&setting.name, group))?;
    if ranges.is_empty() {
        check_is_not_kept(scenario, group, group)?;
        return Err(no_usual_range_error(group));
    }
    Ok(ranges)
}

fn no_usual_range_error(name: &str) -> Error {
    Error::input(format!("`{name}` has no usual values to try here"))
        .in_argument("vary", name)
        .help("give its values, as in `KEY=18..30`")
}

/// The usual range of each wanted setting that has one, unless it is kept or the game ignores it.
fn usual_ranges(
    scenario: &Scenario,
    seats: usize,
    is_wanted: impl Fn(&Setting<'_>) -> bool,
) -> Result<Vec<Vary>> {
    let seats = Vec::from_iter(1..=seats);
    let mut ranges = Vec::new();
    for setting in scenario.settings(&seats)? {
        let is_free = scenario.keeper_of(&setting.name).is_none()
            && scenario.overriding_rule(&setting.name).is_none();
        if is_free && is_wanted(&setting) {
            ranges.extend(setting.usual_values()?);
        }
    }
    Ok(ranges)
}

/// `typed` is the argument that asks for `key` to vary.
fn check_is_not_kept(scenario: &Scenario, key: &str, typed: impl std::fmt::Display) -> Result<()> {
    let Some(kept) = scenario.keeper_of(key) else {
        return Ok(());
    };
    Err(
        Error::input(format!("`{key}` cannot both vary and be kept"))
            .in_argument("vary", typed)
            .help(format!("take `{kept}` out of `keep`, or vary another key")),
    )
}
