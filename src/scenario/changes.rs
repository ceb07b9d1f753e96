//! A scenario's rules in words, and how it differs from another scenario.

use std::collections::BTreeSet;

use super::definition::{PLAYERS, Scenario};
use crate::document::Section;
use crate::model::Rulebook;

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
        let mut changes = Vec::new();
        for key in &self.schema().keys {
            let name = &key.name;
            let is_overridden =
                earlier.overriding_rule(name).is_some() && self.overriding_rule(name).is_some();
            if earlier.rules.value(name) != self.rules.value(name) && !is_overridden {
                let before = key.rulebook_sentence(&earlier.rules, seats);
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
