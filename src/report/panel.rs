//! Seats casual and strong players under any rules, and trains the strong ones for those rules.

use super::check::Answer;
use super::definition::ReportDefinition;
use super::lab::{Lab, Memo, table_alone};
use super::played::{Needs, Played, Role, SampleSize};
use crate::error::Result;
use crate::experiment::{LEAST_BUDGET, Train};
use crate::request::TrainRequest;
use crate::scenario::{Override, Scenario};
use crate::stats::Estimate;
use crate::study::train_on;

/// Strong players are this bundled strategy, trained. It is the strongest that does not search.
pub(crate) const EXPERT: &str = "expert";
/// A full training has this many times the games of a short one. We judge that a short training
/// needs no more, because it starts from values that are already good.
const FULL_TO_SHORT: u64 = 16;

/// The casual and the strong players of a report, with the lab that plays their games.
pub(super) struct Panel {
    pub lab: Lab,
    pub definition: &'static ReportDefinition,
    /// The strong players' values under the scenario's own rules. Short trainings start from them.
    pub usual_values: Vec<Override>,
    /// Maps a table of untrained experts to the values that they were trained to.
    trained_values: Memo<Scenario, Vec<Override>>,
}

/// The result of a full training of the strong players.
#[derive(Default)]
pub(crate) struct StrongTraining {
    pub values: Vec<Override>,
    /// This is `None` if nobody could be trained, for want of rivals or of games with a winner.
    pub exploitability: Option<Estimate>,
    pub games: u64,
    pub is_too_short: bool,
}

impl Panel {
    pub fn new(lab: Lab, definition: &'static ReportDefinition) -> Self {
        Self {
            lab,
            definition,
            usual_values: Vec::new(),
            trained_values: Memo::new(),
        }
    }

    /// Trains the strong players as the `train` command does. From then on they use the trained
    /// values whenever they play under `rules`.
    pub fn train_fully(&self, rules: &Scenario) -> Result<StrongTraining> {
        let lab = &self.lab;
        let experts = self.all_playing(rules, EXPERT)?;
        let mut training = StrongTraining::default();
        if self.can_train(rules, &experts)? {
            let budget = lab
                .affordable(lab.training_games(), &[&experts])?
                .max(LEAST_BUDGET);
            let strategy = experts.name_or_path_of(EXPERT);
            let request = TrainRequest {
                strategy,
                budget: Some(budget.to_string()),
                ..TrainRequest::default()
            };
            let train = Train::prepare(&table_alone(&experts), &request, false, &lab.runner)?;
            training.is_too_short = train.is_too_short();
            let trained = lab.unless_cancelled(train.measure(&lab.runner))?;
            training.values = trained.overrides();
            training.exploitability = Some(trained.summary.metrics.get("exploitability"));
            training.games = trained.summary.games;
        }
        self.trained_values.set(experts, training.values.clone());
        Ok(training)
    }

    /// Seats casual or strong players. Strong players who are new to `rules` get a short training.
    pub fn table(&self, role: Role, rules: &Scenario) -> Result<Scenario> {
        if role == Role::Casual {
            return self.all_playing(rules, self.definition.casual);
        }
        let experts = self.all_playing(rules, EXPERT)?;
        let values = self.trained_values.get_or(experts.clone(), || {
            let mut values = self.usual_values.clone();
            if self.can_train(rules, &experts)? {
                let start = experts.with_all(&values)?;
                let games = self
                    .lab
                    .affordable(self.lab.training_games() / FULL_TO_SHORT, &[&start])?;
                values.extend(train_on(&start, EXPERT, games, &self.lab.runner)?);
            }
            Ok(values)
        })?;
        experts.with_all(&values)
    }

    pub fn play(&self, role: Role, rules: &Scenario, size: SampleSize) -> Result<Played> {
        self.lab.play(role, self.table(role, rules)?, size)
    }

    /// Plays strong players who keep the values that they have under the scenario's own rules.
    pub fn play_without_retraining(&self, rules: &Scenario, size: SampleSize) -> Result<Played> {
        let table = self
            .all_playing(rules, EXPERT)?
            .with_all(&self.usual_values)?;
        self.lab.play(Role::Strong, table, size)
    }

    /// Asks these players each check whose topic `is_asked`.
    pub fn ask(&self, players: &Played, is_asked: impl Fn(&str) -> bool) -> Result<Vec<Answer>> {
        let mut answers = Vec::new();
        for check in self
            .definition
            .checks_of_rules()
            .filter(|check| is_asked(check.topic))
        {
            answers.extend(check.ask(&self.lab, players)?);
        }
        Ok(answers)
    }

    /// Seats `strategy` everywhere. If the rules give the seats different things, the players take
    /// each seat in turn.
    fn all_playing(&self, rules: &Scenario, strategy: &str) -> Result<Scenario> {
        let mut table = rules.without_seat_params().all_playing(strategy)?;
        table.rotate |= (self.definition.seats_differ)(rules);
        Ok(table)
    }

    /// Training needs wins that tell better play from worse, and parameters to set. The user's own
    /// strategy may have the name `expert` and no such parameters.
    fn can_train(&self, rules: &Scenario, experts: &Scenario) -> Result<bool> {
        let casual = self.play(Role::Casual, rules, SampleSize::Eighth)?;
        let has_ranges = experts
            .ranges_of(EXPERT, &[])
            .is_ok_and(|ranges| !ranges.is_empty());
        Ok(has_ranges && casual.has_rivals() && casual.meets(Needs::SomeWinners))
    }
}
