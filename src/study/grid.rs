//! The combinations of a sweep's values.

use crate::error::{Error, Result};
use crate::scenario::{Override, Scenario, Vary};

/// Points are numbered with the last key moving fastest.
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

    /// The earlier point that is one value away, in the last key that is not at its first value.
    pub fn neighbour(&self, point: usize) -> Option<usize> {
        let mut stride = 1;
        for key in self.keys.iter().rev() {
            if !(point / stride).is_multiple_of(key.len()) {
                return Some(point - stride);
            }
            stride *= key.len();
        }
        None
    }

    /// Each key's value at `point`.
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

/// Checks that each key comes once, and that each value is in its key's own range.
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
        for value in key.landmarks() {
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
