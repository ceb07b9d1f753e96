//! What to find out.

use super::{Document, Scenario};
use crate::error::Result;
use crate::experiment::{self, Run, RunOptions, Runner};
use crate::games::Stop;
use crate::vector::Engine;

/// A question about a [`Scenario`], as the command of the same name asks it.
#[derive(Debug, Clone)]
#[must_use = "a job does nothing until it is executed"]
pub struct Job {
    scenario: Scenario,
    question: Question,
    threads: Option<usize>,
    engine: Engine,
}

#[derive(Debug, Clone, Copy)]
enum Question {
    Run,
    Replay(u64),
    Solve(u64),
}

impl Job {
    /// What happens at this table?
    pub fn run(scenario: &Scenario) -> Self {
        Self::new(scenario, Question::Run)
    }

    /// What happened in this game of the run, counted from 0?
    pub fn replay(scenario: &Scenario, game: u64) -> Self {
        Self::new(scenario, Question::Replay(game))
    }

    /// What are the exact odds? Where they depend on the deal, they are for that of `game`.
    pub fn solve(scenario: &Scenario, game: u64) -> Self {
        Self::new(scenario, Question::Solve(game))
    }

    /// Plays a run on 1 to 1,024 threads, instead of one for each core. The result is the same.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Plays a run or a replay on this engine. The result is the same; an engine that cannot serve is an error.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Checks the scenario, then answers the question.
    pub fn execute(&self) -> Result<Document> {
        let scenario = &self.scenario.0;
        let document = match self.question {
            Question::Run => {
                let runner = Runner::new(self.threads, self.engine, Stop::default(), None)?;
                Run::prepare(scenario, RunOptions::default(), &runner)?.play(&runner, None)
            }
            Question::Replay(game) => experiment::replay(scenario, game, self.engine, &Stop::default()),
            Question::Solve(game) => experiment::solve(scenario, game),
        };
        document.map(Document)
    }

    fn new(scenario: &Scenario, question: Question) -> Self {
        Self { scenario: scenario.clone(), question, threads: None, engine: Engine::Auto }
    }
}
