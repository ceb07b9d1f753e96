//! What an observer hears while a job plays.

use std::sync::Arc;

use crate::stats::{Estimate, Figures};

/// It is called from the job's threads, one call at a time.
pub(crate) type Observer = Arc<dyn Fn(&Progress) + Send + Sync>;

/// How far a job is, and what its games show so far. Cloning it is cheap.
#[derive(Debug, Clone, Default)]
pub struct Progress {
    pub(crate) played: u64,
    pub(crate) expected: u64,
    pub(crate) subject: Arc<str>,
    pub(crate) estimates: Arc<Figures>,
}

impl Progress {
    /// The games played so far. It never falls.
    pub fn played(&self) -> u64 {
        self.played
    }

    /// About how many games the whole job takes, and at least [`Self::played`]. It can rise, and a
    /// search can end early.
    pub fn expected(&self) -> u64 {
        self.expected.max(self.played)
    }

    /// The estimates so far, by name; none until the first games are counted.
    ///
    /// For a run, a comparison, a diff and a report they are the metrics of the result. For a sweep
    /// they are those of the latest point, for a search its goals at the best candidate, and for a
    /// training the rate of the latest generation's best candidate.
    pub fn estimates(&self) -> impl Iterator<Item = (&str, Estimate)> {
        self.estimates
            .iter()
            .map(|figure| (figure.name.as_str(), figure.estimate))
    }

    /// The point or the candidate that the estimates are for, such as `sight=1 odds.base=85`;
    /// otherwise empty.
    pub fn subject(&self) -> &str {
        &self.subject
    }
}
