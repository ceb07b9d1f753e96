//! The combinations of a sweep's values.

use crate::error::{Error, Result};
use crate::scenario::{MAX_POINTS, Override, Scenario, Vary};

/// Points are numbered with the last key moving fastest.
#[derive(Debug, Clone)]
pub(crate) struct Grid {
    pub keys: Vec<Vary>,
}

impl Grid {
    pub(super) fn new(scenario: &Scenario, keys: Vec<Vary>) -> Result<Self> {
        let points: f64 = keys.iter().map(|key| key.len() as f64).product();
        if points > MAX_POINTS as f64 {
            let error = Error::input(format!("these are {points} points, and the limit for a sweep is 100,000"));
            return Err(error.help("take larger steps, or let `tune` search them"));
        }
        check_keys(scenario, &keys).map(|()| Self { keys })
    }

    pub fn len(&self) -> usize {
        self.keys.iter().map(Vary::len).product()
    }

    /// For each key, which of its values the point has.
    pub fn coordinates(&self, mut point: usize) -> Vec<usize> {
        let mut coordinates = vec![0; self.keys.len()];
        for (coordinate, key) in coordinates.iter_mut().zip(&self.keys).rev() {
            (*coordinate, point) = (point % key.len(), point / key.len());
        }
        coordinates
    }

    pub fn settings(&self, point: usize) -> Vec<Override> {
        self.keys.iter().zip(self.coordinates(point)).map(|(key, index)| key.get(index)).collect()
    }
}

/// Checks that each key comes once, and that each value is in its key's own range.
pub(in crate::experiment) fn check_keys(scenario: &Scenario, keys: &[Vary]) -> Result<()> {
    for (index, key) in keys.iter().enumerate() {
        if keys[..index].iter().any(|earlier| earlier.key() == key.key()) {
            let error = Error::input(format!("`{}` is varied twice", key.key()));
            return Err(error.help("list all its values in one `--vary`, such as `1..3,10`"));
        }
        key.landmarks().try_for_each(|value| scenario.with(&value).map(drop))?;
    }
    Ok(())
}
