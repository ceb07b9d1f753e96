//! The commands that can be split into shards, as one kind of thing.

use serde::{Deserialize, Serialize};

use super::{Adapt, Compare, CompareOptions, Diff, Options, Run, RunOptions, Runner, Source, Sweep};
use crate::document::Document;
use crate::error::{Error, Result};
use crate::scenario::{Scenario, Vary};

/// A command's own arguments, as they were typed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Question {
    Run { explain: bool },
    Compare { strategies: Vec<String>, against: Option<String>, by: String },
    Diff {},
    Sweep { vary: Vec<String>, show: Vec<String> },
}

pub(crate) struct Job {
    pub question: Question,
    /// Two for `diff`, and otherwise one.
    pub scenarios: Vec<Scenario>,
    pub precision: Option<f64>,
    pub adapt: Option<Adapt>,
}

/// A job whose input has all been checked.
pub(crate) enum Prepared {
    Run(Box<Run>),
    Compare(Box<Compare>),
    Diff(Box<Diff>),
    Sweep(Box<Sweep>),
}

impl Job {
    pub fn new(question: Question, scenarios: Vec<Scenario>) -> Self {
        Self { question, scenarios, precision: None, adapt: None }
    }

    pub fn prepare(&self, runner: &Runner) -> Result<Prepared> {
        let precision = self.precision;
        let options = Options { precision, adapt: self.adapt.clone(), ..Options::default() };
        Ok(match (self.question.clone(), &self.scenarios[..]) {
            (Question::Run { explain }, [scenario]) => {
                Prepared::Run(Run::prepare(scenario, RunOptions { precision, explain }, runner)?.into())
            }
            (Question::Compare { strategies, against, by }, [scenario]) => {
                let options = CompareOptions { strategies, against, by: vec![by], precision };
                Prepared::Compare(Compare::prepare(scenario, options, runner)?.into())
            }
            (Question::Diff {}, [first, second]) => {
                Prepared::Diff(Diff::prepare(first, std::slice::from_ref(second), options, runner)?.into())
            }
            (Question::Sweep { vary, show }, [scenario]) => {
                let keys = vary.iter().map(|text| Vary::parse(text)).collect::<Result<_>>()?;
                Prepared::Sweep(Sweep::prepare(scenario, keys, Options { show, ..options }, runner)?.into())
            }
            _ => return Err(Error::input("the job has the wrong number of scenarios")),
        })
    }
}

impl Prepared {
    pub fn answer(&self, source: &dyn Source) -> Result<Document> {
        Ok(match self {
            Self::Run(run) => run.play(source, None)?,
            Self::Compare(compare) => compare.document(&compare.measure(source)?),
            Self::Diff(diff) => diff.document(&diff.measure(source)?),
            Self::Sweep(sweep) => sweep.document(sweep.measure(source)?),
        })
    }

    /// Takes from `source` all that [`Self::answer`] would, and makes nothing of it.
    pub(super) fn count(&self, source: &dyn Source) -> Result<()> {
        match self {
            Self::Run(run) => run.count(source, None).map(drop),
            Self::Compare(compare) => compare.measure(source).map(drop),
            Self::Diff(diff) => diff.measure(source).map(drop),
            Self::Sweep(sweep) => sweep.measure(source).map(drop),
        }
    }
}
