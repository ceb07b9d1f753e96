//! The proposed edition is the smallest set of fixes found that clears every fault of the rules, or
//! else the nearest miss.

use super::answer::Answer;
use super::edition_search::EditionSearch;
use super::fix::{Fix, all_overrides};
use super::panel::{Panel, StrongTraining};
use super::played::{Played, Role, SampleSize};
use super::survey::Survey;
use crate::error::Result;
use crate::scenario::Scenario;

pub(super) struct Edition {
    pub fixes: Vec<Fix>,
    /// The user's scenario with the fixes applied.
    pub scenario: Scenario,
    pub training: StrongTraining,
    pub casual: Played,
    pub strong: Played,
    /// The numbers of players at which the edition was judged, in rising order.
    pub sizes: Vec<usize>,
    /// The answers to every check at each of those sizes, for casual and for strong players.
    pub answers: Vec<Answer>,
    pub editions_tried: usize,
}

impl Edition {
    /// Searches for the edition, and then plays it as a report on it would. Returns `None` if the
    /// rules have no fault, or if no fix helps.
    pub fn find(panel: &Panel<'_>, survey: &Survey) -> Result<Option<Self>> {
        let mut search = EditionSearch::new(panel, survey)?;
        let fixes = search.best_fixes()?;
        if fixes.is_empty() {
            return Ok(None);
        }
        let overrides = all_overrides(&fixes);
        let rules = survey.rules().with_all(&overrides)?;
        let training = panel.train_fully(&rules)?;
        Ok(Some(Self {
            scenario: survey.scenario.with_all(&overrides)?,
            casual: panel.play(Role::Casual, &rules, SampleSize::Large)?,
            strong: panel.play(Role::Strong, &rules, SampleSize::Large)?,
            answers: search.answers_at_every_size(&fixes)?,
            editions_tried: search.tried.len(),
            sizes: search.sizes,
            training,
            fixes,
        }))
    }
}
