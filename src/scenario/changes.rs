//! A scenario's rules in words, and how it differs from another scenario.

use std::collections::BTreeSet;

use super::definition::{PLAYERS, Scenario};
use crate::document::Section;
use crate::model::{GameFile, Rulebook, Schema};
use crate::text::listed_names;

/// The most keys that a sentence lists as new or gone. A sheet can add hundreds.
const MOST_LISTED_KEYS: usize = 8;

/// One difference between two scenarios, with a sentence for the old value and one for the new.
pub(crate) struct DescribedChange {
    pub key: String,
    pub before: String,
    pub after: String,
}

impl Scenario {
    pub fn rulebook(&self) -> Vec<Section> {
        let schema = self.schema();
        Rulebook::write(
            &schema.keys,
            &self.rules,
            self.most_seats(&self.across),
            &schema.rulebook,
        )
    }

    /// The rules that differ from those of `earlier`, in the schema's order. A key that makes no
    /// difference at tables of up to `seats` players is left out.
    pub fn rule_changes(&self, earlier: &Self, seats: usize) -> Vec<DescribedChange> {
        let mut changes = self.game_file_changes(earlier);
        for key in &self.schema().keys {
            let name = &key.name;
            let Some(earlier_key) = earlier.schema().key(name) else {
                continue;
            };
            let is_overridden =
                earlier.overriding_rule(name).is_some() && self.overriding_rule(name).is_some();
            if earlier.rules.value(name) != self.rules.value(name) && !is_overridden {
                let before = earlier_key.rulebook_sentence(&earlier.rules, seats);
                changes.push(DescribedChange {
                    key: name.clone(),
                    before,
                    after: key.rulebook_sentence(&self.rules, seats),
                });
            }
        }
        changes.retain(|change| change.before != change.after);
        changes
    }

    /// If both games come from files: which of the files differ, and which keys only one has.
    fn game_file_changes(&self, earlier: &Self) -> Vec<DescribedChange> {
        let (Some(old), Some(new)) = (earlier.game_file(), self.game_file()) else {
            return Vec::new();
        };
        let mut changes = edited_files(old, new);
        if let Some(added) = keys_missing_from(earlier.schema(), self.schema()) {
            changes.push(DescribedChange {
                key: "new keys".into(),
                before: String::new(),
                after: format!("It adds {added}."),
            });
        }
        if let Some(removed) = keys_missing_from(self.schema(), earlier.schema()) {
            changes.push(DescribedChange {
                key: "removed keys".into(),
                before: String::new(),
                after: format!("It no longer has {removed}."),
            });
        }
        changes
    }

    /// Lists how this scenario's players and their parameters differ from those of the `earlier`
    /// scenario, with a sentence for each old and each new value.
    pub fn player_changes(&self, earlier: &Self) -> Vec<DescribedChange> {
        let [before, after] =
            [earlier, self].map(|scenario| format!("The table is {}.", scenario.players_summary()));
        let mut changes = vec![DescribedChange {
            key: PLAYERS.into(),
            before,
            after,
        }];
        let params = earlier
            .changed_params()
            .into_iter()
            .chain(self.changed_params());
        for key in BTreeSet::from_iter(params.map(|(key, _)| key)) {
            if let Some(after) = self.param_sentence(&key) {
                let before = earlier.param_sentence(&key).unwrap_or_default();
                changes.push(DescribedChange { key, before, after });
            }
        }
        changes.retain(|change| change.before != change.after);
        changes
    }

    fn param_sentence(&self, key: &str) -> Option<String> {
        Some(format!("`{key}` is {}.", self.param_value(key)?))
    }
}

/// A change for the game file if its text differs, and for each file that it names that is new or
/// differs.
fn edited_files(old: &GameFile, new: &GameFile) -> Vec<DescribedChange> {
    let mut changes = Vec::new();
    if let Some(line) = first_different_line(&old.source.text, &new.source.text) {
        let [old, new] = [old, new].map(|file| &file.source.name);
        changes.push(DescribedChange {
            key: "game".into(),
            before: format!("The rules are those of `{old}`."),
            after: format!("The rules are those of `{new}`, which first differs at line {line}."),
        });
    }
    for file in &new.named {
        let path = &file.path;
        let after = match old.named.iter().find(|earlier| earlier.path == *path) {
            None => format!("It reads `{path}`."),
            Some(earlier) => match first_different_line(&earlier.source.text, &file.source.text) {
                Some(line) => format!("Its `{path}` first differs at line {line}."),
                None => continue,
            },
        };
        changes.push(DescribedChange {
            key: path.clone(),
            before: String::new(),
            after,
        });
    }
    changes
}

/// The number, from 1, of the first line in which two texts differ.
fn first_different_line(old: &str, new: &str) -> Option<usize> {
    let pairs = old.lines().zip(new.lines());
    let same_lines = pairs.take_while(|(old, new)| old == new).count();
    (!old.lines().eq(new.lines())).then_some(same_lines + 1)
}

/// Names the keys that `having` has and `lacking` does not, as in "the keys `a` and `b`".
fn keys_missing_from(lacking: &Schema, having: &Schema) -> Option<String> {
    let mut names = Vec::new();
    for key in &having.keys {
        if lacking.key(&key.name).is_none() {
            names.push(&key.name);
        }
    }
    match names.len() {
        0 => None,
        1 => Some(format!("the key `{}`", names[0])),
        2..=MOST_LISTED_KEYS => Some(format!("the keys {}", listed_names(names, "and"))),
        count => Some(format!(
            "{count} keys, such as {}",
            listed_names(&names[..MOST_LISTED_KEYS], "and")
        )),
    }
}
