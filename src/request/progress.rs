//! The progress reports that a job sends to its caller's callback while it plays.

use std::sync::Arc;

use crate::stats::{Estimate, Figures};

/// A callback that receives a job's progress. The job's worker threads call it, one call at a time.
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
    /// The number of games that the job has played so far. The number never decreases.
    pub fn played(&self) -> u64 {
        self.played
    }

    /// An estimate of how many games the whole job will play, which is at least [`Self::played`].
    /// The estimate can rise while the job runs, and a search can end before reaching it.
    pub fn expected(&self) -> u64 {
        self.expected.max(self.played)
    }

    /// The estimates from the games played so far, each with its name. There are none until the
    /// first games are counted.
    ///
    /// For `run`, `compare`, `diff` and `report` the estimates are the result's metrics. For
    /// `sweep` they are the metrics of the latest combination of varied values. For `tune` they are
    /// the goals' figures for the best candidate, and for `train` the rate that the latest
    /// generation's best candidate achieves.
    pub fn estimates(&self) -> impl Iterator<Item = (&str, Estimate)> {
        self.estimates
            .iter()
            .map(|figure| (figure.name.as_str(), figure.estimate))
    }

    /// The varied values that [`Self::estimates`] belong to in a sweep or a search, such as
    /// `sight=1 odds.base=85`. It is empty for other jobs.
    pub fn subject(&self) -> &str {
        &self.subject
    }
}
