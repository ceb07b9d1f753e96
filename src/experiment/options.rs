//! What `diff`, `sweep` and `tune` can be asked, beyond their scenarios.

use std::sync::Arc;

use super::{Adapt, Sampler};
use crate::games::{Layout, Metric};

#[derive(Clone, Default)]
pub(crate) struct Options {
    pub wanted: Wanted,
    /// Play until the headline rates are known to within this, whatever the scenario's `games`.
    pub precision: Option<f64>,
    pub adapt: Option<Adapt>,
    /// The metrics that a sweep prints and draws, in place of the usual ones.
    pub show: Vec<String>,
}

/// Which metrics to measure. Fewer are quicker to count, and have the same values.
#[derive(Clone, Default)]
pub(crate) enum Wanted {
    #[default]
    All,
    Own(Arc<Define>),
}

type Define = dyn Fn(&Layout) -> Vec<Metric> + Send + Sync;

impl Wanted {
    /// Those of these metrics and details that a table has.
    pub fn named<N: Into<String>>(names: impl IntoIterator<Item = N>) -> Self {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        Self::own(move |layout| {
            layout
                .metrics
                .iter()
                .chain(&layout.details)
                .filter(|metric| names.contains(&metric.name))
                .cloned()
                .collect()
        })
    }

    /// As [`Sampler::track_own`] takes them.
    pub fn own(define: impl Fn(&Layout) -> Vec<Metric> + Send + Sync + 'static) -> Self {
        Self::Own(Arc::new(define))
    }

    pub(super) fn track(&self, sampler: &mut Sampler) {
        match self {
            Self::All => sampler.track_all(),
            Self::Own(define) => sampler.track_own(define.as_ref()),
        }
    }
}
