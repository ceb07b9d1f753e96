//! Picks the edition, and plays it as a report on it would.

use std::cmp::Ordering;

use super::search::{Search, overrides};
use crate::error::Result;
use crate::report::answer::Answer;
use crate::report::context::Context;
use crate::report::fix::Fix;
use crate::report::kind::{Effort, PlayerKind};
use crate::report::panel::{Fit, Training};
use crate::scenario::Scenario;

pub(crate) struct Edition {
    pub fixes: Vec<Fix>,
    /// The user's scenario with them.
    pub scenario: Scenario,
    pub training: Training,
    /// Casual and strong players, at the scenario's own size.
    pub kinds: [PlayerKind; 2],
    /// For both kinds, by number of players, the fewest first.
    pub answers: Vec<(usize, Vec<Answer>)>,
    pub tried: usize,
}

impl Edition {
    /// `None` if the rules have no fault, or no change brings them nearer.
    pub fn find(context: &Context<'_>) -> Result<Option<Self>> {
        let mut search = Search::new(context);
        let fixes = search.best()?;
        if fixes.is_empty() {
            return Ok(None);
        }
        let (panel, overrides) = (&context.panel, overrides(&fixes));
        let rules = context.rules().with_all(&overrides)?;
        let training = panel.train_fully(&rules)?;
        Ok(Some(Self {
            scenario: context.scenario.with_all(&overrides)?,
            kinds: [panel.casual(&rules, Effort::Closer)?, panel.strong(&rules, Effort::Closer, Fit::Retrained)?],
            answers: search.all_answers(&fixes)?,
            tried: search.tried.len(),
            training,
            fixes,
        }))
    }

    /// The worst answer to a topic, with its number of players; `None` if the question never arises.
    pub fn worst(&self, topic: &str) -> Option<(usize, &Answer)> {
        let worst = self.answers.iter().filter_map(|(size, answers)| Some((*size, worst_of(answers, topic)?)));
        worst.max_by(|(_, a), (_, b)| by_badness(a, b))
    }
}

pub(super) fn worst_of<'a>(answers: &'a [Answer], topic: &str) -> Option<&'a Answer> {
    answers.iter().filter(|answer| answer.check.topic == topic).max_by(|a, b| by_badness(a, b))
}

fn by_badness(a: &Answer, b: &Answer) -> Ordering {
    let open = |answer: &Answer| (!answer.is_cleared()).then(|| answer.status.clone());
    open(a).cmp(&open(b)).then(a.measured.size().total_cmp(&b.measured.size()))
}
