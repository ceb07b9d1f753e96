//! Named values that keep their order.

use serde::{Serialize, Serializer};

/// A list of `(name, value)` pairs that is serialised as a JSON object, keeping their order.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Fields<T>(pub Vec<(String, T)>);

impl<N: Into<String>, T> FromIterator<(N, T)> for Fields<T> {
    fn from_iter<I: IntoIterator<Item = (N, T)>>(fields: I) -> Self {
        Self(
            fields
                .into_iter()
                .map(|(name, value)| (name.into(), value))
                .collect(),
        )
    }
}

impl<T: Serialize> Serialize for Fields<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}
