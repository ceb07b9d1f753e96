//! A change to the rules that the report tries.

use std::fmt::Display;

use crate::error::Result;
use crate::model::{Key, Origin, RuleValue};
use crate::present::set_flags;
use crate::scenario::{Override, Scenario};

/// Of the scenario's own changes to the rules, this many are each tried undone.
const MOST_UNDONE: usize = 8;

#[derive(Clone)]
pub(crate) struct Fix {
    /// An instruction: `Play the last round out`.
    pub says: String,
    pub overrides: Vec<Override>,
    /// The part of the game that it takes away, if any, as a sentence. Such a fix is a last resort.
    pub loss: Option<&'static str>,
}

impl Fix {
    /// A wrong key or value is no error: the fix then applies to no table. A test below catches that in the games' own.
    pub fn new<'a>(says: impl Into<String>, values: impl IntoIterator<Item = (&'a str, impl Display)>) -> Self {
        let overrides = values.into_iter().map(|(key, value)| Override::new("set", key, value));
        Self { says: says.into(), overrides: overrides.collect::<Result<_>>().unwrap_or_default(), loss: None }
    }

    pub fn losing(self, loss: &'static str) -> Self {
        Self { loss: Some(loss), ..self }
    }

    /// `None` if the rules do not allow it, or are like that already.
    pub fn applied_to(&self, table: &Scenario) -> Option<Scenario> {
        let fixed = allowed(table.with_all(&self.overrides))?;
        self.overrides.iter().any(|change| fixed.value(change.key()) != table.value(change.key())).then_some(fixed)
    }

    pub fn flags(&self) -> String {
        set_flags(&self.overrides)
    }

    pub fn shares_a_key(&self, other: &Self) -> bool {
        self.overrides.iter().any(|own| other.overrides.iter().any(|change| change.key() == own.key()))
    }
}

/// Those of `fixes` that change `table`, each once.
pub(super) fn usable(fixes: impl IntoIterator<Item = Fix>, table: &Scenario) -> Vec<Fix> {
    let mut usable: Vec<Fix> = Vec::new();
    for fix in fixes {
        if usable.iter().all(|other| other.flags() != fix.flags()) && fix.applied_to(table).is_some() {
            usable.push(fix);
        }
    }
    usable
}

/// Each of the scenario's changes to the rules, taken back: one of them may be the cause of a fault.
pub(super) fn undoings(table: &Scenario, side_keys: &[&str]) -> Result<Vec<Fix>> {
    let as_written = table.unchanged()?;
    let undo = |key: &Key| {
        let (usual, name) = (as_written.value(&key.name), key.name.as_str());
        let back = if key.origin == Origin::Rule { "as the rules have it" } else { "to its usual value" };
        let fix = Fix::new(format!("Put `{name}` back {back}"), [(name, usual.to_argument())]);
        let is_authored = usual.is_unset() && table.value(name).is_list();
        let fix =
            if is_authored { fix.losing("What you laid out yourself gives way to a random set-up.") } else { fix };
        (table.value(name) != usual).then_some(fix)
    };
    // Changing the sides would change what the figures mean.
    let keys = table.schema().keys.iter().filter(|key| !side_keys.contains(&key.name.as_str()));
    Ok(keys.filter_map(undo).take(MOST_UNDONE).collect())
}

/// `table` with these keys set in order, unless its rules do not allow that.
pub(crate) fn changed<'a>(
    table: &Scenario,
    values: impl IntoIterator<Item = (&'a str, impl Display)>,
) -> Option<Scenario> {
    allowed(values.into_iter().try_fold(table.clone(), |table, (key, value)| table.with_set(key, value)))
}

/// `table` for another number of players, if its rules allow that. New seats get nothing special.
pub(crate) fn resized(table: &Scenario, players: usize) -> Option<Scenario> {
    let mut overrides = vec![("players", players.to_string())];
    for key in &table.schema().keys {
        if let (RuleValue::List(mut by_seat), Some(usual)) = (table.value(&key.name), key.new_seat_entry()) {
            by_seat.resize(players.max(by_seat.len()), usual);
            overrides.push((&key.name, RuleValue::List(by_seat).to_string()));
        }
    }
    changed(&table.without_seat_params(), overrides)
}

fn allowed(table: Result<Scenario>) -> Option<Scenario> {
    table.ok().filter(|table| table.resolve().is_ok())
}

#[cfg(test)]
mod tests {
    use crate::games::{GAMES, load};

    #[test]
    fn every_fix_of_a_game_changes_its_rules_as_written() {
        for (entry, report) in GAMES.iter().filter_map(|entry| Some((entry, entry.report?))) {
            let (table, definition) = (load(&entry.game.schema().name).unwrap(), report.definition);
            let fixes =
                Vec::from_iter(definition.all_checks().flat_map(|check| (definition.fixes)(check.topic, &table)));
            assert!(!fixes.is_empty(), "{table:?}");
            for fix in fixes {
                assert!(fix.applied_to(&table).is_some(), "{table:?}: {} ({})", fix.says, fix.flags());
            }
        }
    }
}
