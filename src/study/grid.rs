//! The combinations of a sweep's values.

use crate::error::{Error, Result};
use crate::scenario::{Override, Scenario, Vary};

/// Every combination of the values of the keys that a sweep varies. A combination is called a
/// point. Points are numbered from 0, with the last key's value changing fastest.
#[derive(Debug, Clone, Default)]
pub(crate) struct Grid {
    pub keys: Vec<Vary>,
}

impl Grid {
    pub fn new(scenario: &Scenario, keys: Vec<Vary>) -> Result<Self> {
        check_keys(scenario, &keys).map(|()| Self { keys })
    }

    pub fn len(&self) -> usize {
        self.keys.iter().map(Vary::len).product()
    }

    /// An earlier point of the grid that differs from `point` by one step in one key. The key is
    /// the last one that is not at its first value. `None` for point 0.
    pub fn earlier_neighbour(&self, point: usize) -> Option<usize> {
        let mut stride = 1;
        for key in self.keys.iter().rev() {
            if !(point / stride).is_multiple_of(key.len()) {
                return Some(point - stride);
            }
            stride *= key.len();
        }
        None
    }

    /// The `KEY=VALUE` of each varied key in the combination that has the number `point`.
    pub fn overrides(&self, point: usize) -> Vec<Override> {
        let mut stride = self.len();
        let mut overrides = Vec::new();
        for key in &self.keys {
            stride /= key.len();
            overrides.push(key.get(point / stride % key.len()));
        }
        overrides
    }
}

/// Refuses a key that is varied twice, or that is given a value outside the range that it allows.
pub(crate) fn check_keys(scenario: &Scenario, keys: &[Vary]) -> Result<()> {
    for (index, key) in keys.iter().enumerate() {
        if keys[..index]
            .iter()
            .any(|earlier| earlier.key() == key.key())
        {
            let error = Error::input(format!("`{}` is varied twice", key.key()));
            return Err(error
                .help("list all its values together")
                .example("vary", format!("{}=1..3,10", key.key())));
        }
        for value in key.values_to_validate() {
            scenario.with(&value)?;
        }
    }
    Ok(())
}

/// The overrides as they are typed, such as `a=1 b=2`.
pub(crate) fn overrides_text(overrides: &[Override]) -> String {
    overrides
        .iter()
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(" ")
}
