//! A change to the rules that the report tries.

use std::fmt::Display;

use super::headline::Headline;
use crate::error::Result;
use crate::present::set_flags;
use crate::scenario::{Override, Scenario};

#[derive(Clone)]
pub(crate) struct Fix {
    /// An instruction: `Play the last round out`.
    pub says: String,
    pub overrides: Vec<Override>,
}

/// What a finding's fixes are meant to move.
pub(crate) struct FixTarget {
    pub table: Scenario,
    pub headline: Headline,
    pub wants_less: bool,
    /// Those that follow from the finding itself. The game's definition adds the usual ones.
    pub fixes: Vec<Fix>,
}

impl Fix {
    pub fn new<'a>(says: impl Into<String>, values: impl IntoIterator<Item = (&'a str, impl Display)>) -> Self {
        let overrides = values.into_iter().map(|(key, value)| Override::new("set", key, value));
        Self { says: says.into(), overrides: overrides.collect::<Result<_>>().unwrap_or_default() }
    }

    /// `None` if the rules do not allow it, or are like that already.
    pub fn applied_to(&self, table: &Scenario) -> Option<Scenario> {
        let fixed = allowed(table.with_all(&self.overrides))?;
        self.overrides.iter().any(|change| fixed.value(change.key()) != table.value(change.key())).then_some(fixed)
    }

    pub fn flags(&self) -> String {
        set_flags(&self.overrides)
    }
}

/// `table` with these keys set in order, unless its rules do not allow that.
pub(crate) fn changed<'a>(
    table: &Scenario,
    values: impl IntoIterator<Item = (&'a str, impl Display)>,
) -> Option<Scenario> {
    allowed(values.into_iter().try_fold(table.clone(), |table, (key, value)| table.with_set(key, value)))
}

fn allowed(table: Result<Scenario>) -> Option<Scenario> {
    table.ok().filter(|table| table.resolve().is_ok())
}
