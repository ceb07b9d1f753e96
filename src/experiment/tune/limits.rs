//! What rules a candidate out before it has played: goals on the rules, and keys that are kept.

use crate::error::Result;
use crate::model::{RuleValue, RuleValues};
use crate::scenario::{Goal, Scenario};

pub(super) struct RuleLimits {
    goals: Vec<Goal>,
    /// For each table, the kept keys with their values. A kept key may follow from one that varies,
    /// as a card's difficulty follows from an offset.
    kept_by_table: Vec<Vec<(String, RuleValue)>>,
}

impl RuleLimits {
    /// The game's own goals on its rules count only if the search `has_usual_ranges`, and then only
    /// those that the scenario has not given up already.
    pub fn new(scenario: &Scenario, has_usual_ranges: bool) -> Result<Self> {
        let mut rules_by_table = Vec::new();
        for table in scenario.table_scenarios()? {
            rules_by_table.push(table.rules_in_play()?);
        }
        let mut goals = scenario.goals.clone();
        goals.retain(Goal::is_on_rules);
        let schema = scenario.schema();
        for text in schema.rule_goals.iter().filter(|_| has_usual_ranges) {
            let goal = Goal::parse(text)?;
            if rules_by_table.iter().all(|rules| goal.is_met_by(rules)) {
                goals.push(goal);
            }
        }

        let mut derived = Vec::from_iter(schema.keys.iter().map(|key| &key.name));
        derived.retain(|key| scenario.keeper_of(key).is_some() && scenario.value(key).is_unset());
        let mut kept_by_table = Vec::new();
        for rules in &rules_by_table {
            let values = derived
                .iter()
                .map(|&key| (key.clone(), rules.value(key).clone()));
            kept_by_table.push(values.collect());
        }
        Ok(Self {
            goals,
            kept_by_table,
        })
    }

    /// Whether the table with this index may be played by `rules`.
    pub fn allow(&self, table: usize, rules: &RuleValues) -> bool {
        let mut kept = self.kept_by_table[table].iter();
        kept.all(|(key, value)| rules.value(key) == value)
            && self.goals.iter().all(|goal| goal.is_met_by(rules))
    }
}
