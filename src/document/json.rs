//! Figures as JSON, for a document's `metrics` and `extra`.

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
