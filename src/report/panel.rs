//! The casual and the strong players, for any rules and any size of table.

use super::answer::Answer;
use super::definition::ReportDefinition;
use super::kind::{Effort, Needs, PlayerKind, Role};
use super::runner::{Memo, ReportRunner, table_alone};
use crate::error::Result;
use crate::experiment::{LEAST_BUDGET, Train};
use crate::request::Options;
use crate::scenario::{Override, Scenario};
use crate::stats::Estimate;
use crate::study::adapt::train_on;

/// The strongest bundled strategy that does not search. Strong players are this one, trained.
pub(crate) const EXPERT: &str = "expert";
/// A short training has the games of a full one, divided by this.
const SHORTER: u64 = 16;

pub(crate) struct Panel<'a> {
    pub runner: &'a ReportRunner,
    pub definition: &'static ReportDefinition,
    /// For the rules in hand.
    pub training: Training,
    /// By the table of untrained experts.
    retrained: Memo<Scenario, Vec<Override>>,
}

#[derive(Default)]
pub(crate) struct Training {
    pub values: Vec<Override>,
    /// `None` if nobody could be trained: without rivals, or without games that end.
    pub exploitability: Option<Estimate>,
    pub games: u64,
    pub is_too_short: bool,
}

/// How closely strong players fit other rules than those in hand.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fit {
    /// They keep their values.
    Unchanged,
    /// They get a short training from there.
    Retrained,
}

impl<'a> Panel<'a> {
    pub fn new(runner: &'a ReportRunner, definition: &'static ReportDefinition, rules: &Scenario) -> Result<Self> {
        let mut panel = Self { runner, definition, training: Training::default(), retrained: Memo::new() };
        panel.training = panel.train_fully(rules)?;
        Ok(panel)
    }

    /// Trains as `train` does, and so as a report on `rules` would. [`Fit::Retrained`] then gives these values there.
    pub fn train_fully(&self, rules: &Scenario) -> Result<Training> {
        let (table, runner) = (self.all_playing(rules, EXPERT)?, &self.runner.base);
        let mut training = Training::default();
        if self.can_train(rules, &table)? {
            let budget = self.runner.affordable(self.runner.training_games(), &[&table])?.max(LEAST_BUDGET);
            let options = Options { budget: Some(budget), ..Options::default() };
            let train = Train::prepare(&table_alone(&table), &table.name_or_path_of(EXPERT), &[], &options, runner)?;
            let is_too_short = train.is_too_short();
            let trained = self.runner.finished(train.measure(runner))?;
            let exploitability = Some(trained.summary.metrics.get("exploitability"));
            training =
                Training { values: trained.overrides(), exploitability, games: trained.summary.games, is_too_short };
        }
        self.retrained.set(table, training.values.clone());
        Ok(training)
    }

    pub fn casual(&self, rules: &Scenario, effort: Effort) -> Result<PlayerKind> {
        self.runner.run(Role::Casual, self.all_playing(rules, self.definition.casual.0)?, effort)
    }

    pub fn strong(&self, rules: &Scenario, effort: Effort, fit: Fit) -> Result<PlayerKind> {
        let untrained = self.all_playing(rules, EXPERT)?;
        let table = untrained.with_all(&self.training.values)?;
        let retrain = || match self.can_train(rules, &untrained)? {
            true => {
                let games = self.runner.affordable(self.runner.training_games() / SHORTER, &[&table])?;
                Ok([self.training.values.clone(), train_on(&table, EXPERT, games, &self.runner.base)?].concat())
            }
            false => Ok(self.training.values.clone()),
        };
        let table = match fit {
            Fit::Unchanged => table.clone(),
            Fit::Retrained => untrained.with_all(&self.retrained.get_or(untrained.clone(), retrain)?)?,
        };
        self.runner.run(Role::Strong, table, effort)
    }

    /// The answers to those checks whose topic `is_asked`.
    pub fn survey(&self, kind: &PlayerKind, is_asked: impl Fn(&str) -> bool) -> Result<Vec<Answer>> {
        let checks = self.definition.checks_of_rules().filter(|check| is_asked(check.topic));
        checks.filter_map(|check| check.ask(self.runner, kind).transpose()).collect()
    }

    /// Players who bring something of their own take each seat in turn.
    fn all_playing(&self, rules: &Scenario, strategy: &str) -> Result<Scenario> {
        let mut table = rules.without_seat_params().all_playing(strategy)?;
        table.rotate |= (self.definition.seats_differ)(rules);
        Ok(table)
    }

    /// Wins must tell better play from worse. And the user may have a strategy of that name, with nothing to train.
    fn can_train(&self, rules: &Scenario, experts: &Scenario) -> Result<bool> {
        let casual = self.casual(rules, Effort::Glance)?;
        let has_ranges = experts.ranges_of(EXPERT, &[]).is_ok_and(|ranges| !ranges.is_empty());
        Ok(has_ranges && casual.has_rivals() && casual.lacks(Needs::SomeWinners).is_none())
    }
}
