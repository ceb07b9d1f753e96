//! The keys that a designer has told the searches to leave alone.

use super::definition::Scenario;
use crate::error::Result;

/// In the name of a group, this stands for any one part of a key, as in `cards.*.cost`.
const ANY_PART: &str = "*";

impl Scenario {
    /// A copy that also keeps the keys and groups `names`.
    pub fn with_kept(&self, names: &[String]) -> Result<Self> {
        let mut next = self.clone();
        for name in names {
            next.add_kept(name)
                .map_err(|error| error.in_argument("keep", name))?;
        }
        Ok(next)
    }

    pub(super) fn add_kept(&mut self, name: &str) -> Result<()> {
        let name = name.trim();
        self.check_key_or_group(name)?;
        if self.keep.iter().all(|kept| kept != name) {
            self.keep.push(name.into());
        }
        Ok(())
    }

    /// Fails unless `name` is a rule, one seat's entry of a rule, or a group of rules.
    pub fn check_key_or_group(&self, name: &str) -> Result<()> {
        let schema = self.schema();
        let is_group = schema.keys.iter().any(|key| is_in_group(&key.name, name));
        if is_group || schema.seat_entry(name).is_some() {
            return Ok(());
        }
        Err(self.unknown_key(name))
    }

    /// The entry of `keep` that a change of `key` would go against. A whole list by seat cannot
    /// change if one of its entries is kept.
    pub fn keeper_of(&self, key: &str) -> Option<&String> {
        self.keep.iter().find(|kept| {
            let entry = self.schema().seat_entry(kept);
            is_in_group(key, kept) || entry.is_some_and(|(list, _)| list.name == key)
        })
    }
}

/// Whether `key` is `group`, or starts with it and a dot.
pub(crate) fn is_in_group(key: &str, group: &str) -> bool {
    let mut key_parts = key.split('.');
    group.split('.').all(|wanted| {
        let part = key_parts.next();
        part == Some(wanted) || (part.is_some() && wanted == ANY_PART)
    })
}
