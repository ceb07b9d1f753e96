//! Figures as JSON, for a document's `metrics` and `extra`.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Figure;
use crate::stats::Estimate;

/// `{"value", "low", "high", "exact"}`, with null for what is undefined or infinite.
pub(crate) fn estimate_json(estimate: &Estimate) -> Value {
    json!({"value": estimate.value, "low": estimate.low, "high": estimate.high, "exact": estimate.exact})
}

/// An object of estimates, by name.
pub(crate) fn figures_json<'a>(figures: impl IntoIterator<Item = &'a Figure>) -> Value {
    figures.into_iter().map(|figure| (figure.name.clone(), estimate_json(&figure.estimate))).collect()
}

/// A list of objects that are made one at a time, as they are written.
#[derive(Clone)]
pub(crate) struct Listing {
    pub name: &'static str,
    len: usize,
    item: Arc<dyn Fn(usize) -> Value + Send + Sync>,
}

impl Listing {
    pub fn new(name: &'static str, len: usize, item: impl Fn(usize) -> Value + Send + Sync + 'static) -> Self {
        Self { name, len, item: Arc::new(item) }
    }

    pub fn items(&self) -> impl Iterator<Item = Value> {
        (0..self.len).map(self.item.as_ref())
    }
}

impl std::fmt::Debug for Listing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.len, self.name)
    }
}
