//! A scenario's rules in words, and how it differs from another.

use std::collections::BTreeSet;

use super::definition::Scenario;
use crate::document::Section;
use crate::model::Key;

/// One difference, as a sentence for each side.
pub(crate) struct SaidChange {
    pub key: String,
    pub before: String,
    pub after: String,
}

impl Scenario {
    pub fn rulebook(&self) -> Vec<Section> {
        self.schema().write_rulebook(&self.rules, self.most_seats(&self.across))
    }

    /// In the schema's order, for tables of up to `seats` players. A key that makes no difference there is left out.
    pub fn rule_changes(&self, earlier: &Self, seats: usize) -> Vec<SaidChange> {
        let change = |key: &Key| {
            let [from, to] = [earlier, self].map(|scenario| scenario.rules.value(&key.name));
            let [before, after] = [earlier, self].map(|scenario| key.sentence(&scenario.rules, seats));
            let is_overridden = [earlier, self].iter().all(|scenario| scenario.overrider(&key.name).is_some());
            (from != to && before != after && !is_overridden).then(|| SaidChange {
                key: key.name.clone(),
                before,
                after,
            })
        };
        self.schema().keys.iter().filter_map(change).collect()
    }

    /// Who plays, and with which parameters.
    pub fn player_changes(&self, earlier: &Self) -> Vec<SaidChange> {
        let [before, after] = [earlier, self].map(|scenario| format!("The table is {}.", scenario.table_summary()));
        let table = SaidChange { key: "players".into(), before, after };
        let keys: BTreeSet<&str> = earlier.changed_params().chain(self.changed_params()).map(|(key, _)| key).collect();
        let param = |key: &str| {
            let say = |scenario: &Self| Some(format!("`{key}` is {}.", scenario.param_value(key)?));
            Some(SaidChange { key: key.into(), before: say(earlier).unwrap_or_default(), after: say(self)? })
        };
        [table].into_iter().chain(keys.into_iter().filter_map(param)).filter(|said| said.before != said.after).collect()
    }
}
