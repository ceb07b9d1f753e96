//! A fix is a change to the rules that the report tries against a fault.

use std::fmt::Display;

use crate::error::Result;
use crate::model::{DefaultOrigin, RuleValue};
use crate::present::set_flags;
use crate::scenario::{Override, Scenario};

/// The report tries undoing each of the user's own rule changes as a fix, but at most this many of
/// them, to bound the time.
const MAX_RULE_CHANGES_TO_UNDO: usize = 8;

#[derive(Clone)]
pub(crate) struct Fix {
    /// The fix as an instruction to the designer, starting in lower case, such as `play the last
    /// round out`.
    pub says: String,
    /// The text of `says` without backticks, for use as a label in a chart.
    pub chart_label: String,
    pub overrides: Vec<Override>,
    /// If the fix removes part of the game, a sentence that says what is lost. Such a fix is a last
    /// resort.
    pub loss: Option<&'static str>,
}

impl Fix {
    /// Makes a fix that sets each rule key in `values`. A wrong key or value is not an error here:
    /// `applied_to` then returns `None` for every table.
    pub fn new<'a>(
        says: impl Into<String>,
        values: impl IntoIterator<Item = (&'a str, impl Display)>,
    ) -> Self {
        let says = says.into();
        let overrides: Result<_> = values
            .into_iter()
            .map(|(key, value)| Override::new("set", key, value))
            .collect();
        Self {
            chart_label: says.clone(),
            says,
            overrides: overrides.unwrap_or_default(),
            loss: None,
        }
    }

    /// Makes a fix that sets just one key.
    pub fn set(says: impl Into<String>, key: &str, value: impl Display) -> Self {
        Self::new(says, [(key, value)])
    }

    /// Makes a fix that says no more than the key and its new value.
    pub fn of_override(change: &Override) -> Self {
        let key = change.key();
        let value = change.value_text();
        Self {
            chart_label: format!("{key}={value}"),
            ..Self::set(format!("set `{key}` to {value}"), key, value)
        }
    }

    pub fn with_loss(self, loss: &'static str) -> Self {
        Self {
            loss: Some(loss),
            ..self
        }
    }

    /// Gives `table` with the fix, or `None` if the rules forbid the fix or it changes nothing.
    pub fn applied_to(&self, table: &Scenario) -> Option<Scenario> {
        let fixed = keep_if_valid(table.with_all(&self.overrides))?;
        self.overrides
            .iter()
            .any(|change| fixed.value(change.key()) != table.value(change.key()))
            .then_some(fixed)
    }

    pub fn flags(&self) -> String {
        set_flags(&self.overrides)
    }

    /// Whether the fix leaves alone all that the author of `scenario` keeps, and meets the goals on
    /// its rules.
    pub fn obeys(&self, scenario: &Scenario) -> bool {
        let mut keys = self.overrides.iter().map(Override::key);
        let rules = scenario
            .with_all(&self.overrides)
            .and_then(|fixed| fixed.rules_in_play());
        let mut on_rules = scenario.goals.iter().filter(|goal| goal.is_on_rules());
        keys.all(|key| scenario.keeper_of(key).is_none())
            && rules.is_ok_and(|rules| on_rules.all(|goal| goal.is_met_by(&rules)))
    }
}

/// Makes one fix for each rule that the user's scenario changed, which restores that rule, since
/// the change may be the cause of a fault. The keys in `team_keys` are left alone, because other
/// teams would change what the win rates mean.
pub(super) fn fixes_undoing_user_changes(table: &Scenario, team_keys: &[&str]) -> Result<Vec<Fix>> {
    let as_written = table.with_game_defaults()?;
    let mut fixes = Vec::new();
    for key in &table.schema().keys {
        let name = key.name.as_str();
        let usual = as_written.value(name);
        if table.value(name) == usual || team_keys.contains(&name) {
            continue;
        }
        let back = if key.origin == DefaultOrigin::Rule {
            "as the rules have it"
        } else {
            "to its usual value"
        };
        let mut fix = Fix::set(
            format!("put `{name}` back {back}"),
            name,
            usual.to_argument(),
        );
        fix.chart_label = format!("put {name} back {back}");
        if usual.is_unset() && table.value(name).is_list() {
            fix = fix.with_loss("What you laid out yourself gives way to a random set-up.");
        }
        fixes.push(fix);
    }
    fixes.truncate(MAX_RULE_CHANGES_TO_UNDO);
    Ok(fixes)
}

/// Returns `table` with each rule key in `values` set, in order, or `None` if the game does not
/// allow the result.
pub(crate) fn with_rules_if_allowed<'a>(
    table: &Scenario,
    values: impl IntoIterator<Item = (&'a str, impl Display)>,
) -> Option<Scenario> {
    keep_if_valid(
        values
            .into_iter()
            .try_fold(table.clone(), |table, (key, value)| {
                table.with_set(key, value)
            }),
    )
}

/// Returns `table` with this number of players. In a rule that lists a value for each seat, new
/// seats get the default. Returns `None` if the rules do not allow that number.
pub(crate) fn with_player_count(table: &Scenario, players: usize) -> Option<Scenario> {
    let mut values = vec![("players", RuleValue::from(players))];
    for key in &table.schema().keys {
        if let RuleValue::List(mut by_seat) = table.value(&key.name)
            && let Some(usual) = key.new_seat_entry()
        {
            by_seat.resize(players.max(by_seat.len()), usual);
            values.push((&key.name, RuleValue::List(by_seat)));
        }
    }
    with_rules_if_allowed(&table.without_seat_params(), values)
}

fn keep_if_valid(table: Result<Scenario>) -> Option<Scenario> {
    table.ok().filter(|table| table.resolve().is_ok())
}
