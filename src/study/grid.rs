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

    /// The earlier point that is one value away, in the last key that has moved.
    pub fn neighbour(&self, point: usize) -> Option<usize> {
        let strides =
            self.keys.iter().rev().scan(1, |stride, key| Some(std::mem::replace(stride, *stride * key.len())));
        point.checked_sub(strides.filter(|&stride| point.is_multiple_of(stride) && stride < self.len()).last()?)
    }

    pub fn overrides(&self, point: usize) -> Vec<Override> {
        let mut stride = self.len();
        let value = |key: &Vary| {
            stride /= key.len();
            key.get(point / stride % key.len())
        };
        self.keys.iter().map(value).collect()
    }
}

/// Checks that each key comes once, and that each value is in its key's own range.
pub(crate) fn check_keys(scenario: &Scenario, keys: &[Vary]) -> Result<()> {
    for (index, key) in keys.iter().enumerate() {
        if keys[..index].iter().any(|earlier| earlier.key() == key.key()) {
            let error = Error::input(format!("`{}` is varied twice", key.key()));
            return Err(error.help("list all its values together").example("vary", format!("{}=1..3,10", key.key())));
        }
        key.landmarks().try_for_each(|value| scenario.with(&value).map(drop))?;
    }
    Ok(())
}

/// `a=1 b=2`.
pub(crate) fn overrides_text(overrides: &[Override]) -> String {
    overrides.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}
