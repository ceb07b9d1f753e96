//! Seats casual and strong players under any rules, and trains the strong ones for those rules.

use super::check::Answer;
use super::definition::ReportDefinition;
use super::lab::{Lab, Memo, without_games_and_goals};
use super::played::{PlayedTable, RequiredEndings, Role, SampleSize};
use crate::error::Result;
use crate::experiment::{LEAST_TRAINING_GAMES_PER_TABLE, Train};
use crate::request::TrainRequest;
use crate::scenario::{Override, Scenario};
use crate::stats::Estimate;
use crate::study::train_once_by_self_play;

/// The name of the built-in strategy that the report trains to get its "strong players". It is the
/// strongest strategy that does not search ahead.
pub(crate) const EXPERT: &str = "expert";
/// A short retraining of the strong players, for changed rules, plays a full training's games
/// divided by this. We judge that enough, because it starts from parameters that are already good.
const SHORT_TRAINING_GAMES_DIVISOR: u64 = 16;

/// Supplies a report's two standard kinds of player, casual and strong, for any rules. It holds the
/// strong players' trained parameters, and the `Lab` that plays and caches their games.
pub(super) struct Panel {
    pub lab: Lab,
    pub definition: &'static ReportDefinition,
    /// The strong players' parameters as trained for the scenario's own rules. Retraining for
    /// changed rules starts from these values.
    pub usual_values: Vec<Override>,
    /// Caches trained parameters. The key is a table at which everyone plays the untrained `expert`
    /// strategy.
    trained_values: Memo<Scenario, Vec<Override>>,
}

/// The result of a full training of the strong players.
#[derive(Default)]
pub(crate) struct StrongTraining {
    pub values: Vec<Override>,
    /// How much win rate the best challenger found gains against the trained players. This is
    /// `None` if no training was possible, as in a solo game or when hardly a game has a winner.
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
                .affordable_games(lab.training_games(), &[&experts])?
                .max(LEAST_TRAINING_GAMES_PER_TABLE);
            let strategy = experts.name_or_path_of(EXPERT);
            let request = TrainRequest {
                strategy,
                budget: Some(budget.to_string()),
                ..TrainRequest::default()
            };
            let train = Train::prepare(
                &without_games_and_goals(&experts),
                &request,
                false,
                &lab.runner,
            )?;
            training.is_too_short = train.is_too_short();
            let trained = lab.unless_cancelled(train.measure(&lab.runner))?;
            training.values = trained.overrides();
            training.exploitability = Some(trained.summary.metrics.get("exploitability"));
            training.games = trained.summary.games;
        }
        self.trained_values.set(experts, training.values.clone());
        Ok(training)
    }

    /// Returns `rules` with casual or strong players in every seat, as `role` says. Strong players
    /// who have not yet been trained for `rules` first get a short training.
    pub fn scenario_for_role(&self, role: Role, rules: &Scenario) -> Result<Scenario> {
        if role == Role::Casual {
            return self.all_playing(rules, self.definition.casual);
        }
        let experts = self.all_playing(rules, EXPERT)?;
        let values = self.trained_values.get_or(experts.clone(), || {
            let mut values = self.usual_values.clone();
            if self.can_train(rules, &experts)? {
                let start = experts.with_all(&values)?;
                let games = self.lab.affordable_games(
                    self.lab.training_games() / SHORT_TRAINING_GAMES_DIVISOR,
                    &[&start],
                )?;
                values.extend(train_once_by_self_play(
                    &start,
                    EXPERT,
                    games,
                    &self.lab.runner,
                )?);
            }
            Ok(values)
        })?;
        experts.with_all(&values)
    }

    pub fn play(&self, role: Role, rules: &Scenario, size: SampleSize) -> Result<PlayedTable> {
        self.lab
            .play(role, self.scenario_for_role(role, rules)?, size)
    }

    /// Plays `rules` with strong players who keep the parameters that were trained for the
    /// scenario's original rules.
    pub fn play_without_retraining(
        &self,
        rules: &Scenario,
        size: SampleSize,
    ) -> Result<PlayedTable> {
        let table = self
            .all_playing(rules, EXPERT)?
            .with_all(&self.usual_values)?;
        self.lab.play(Role::Strong, table, size)
    }

    /// Answers, for `players`, each check whose name `is_asked` accepts.
    pub fn answer_checks(
        &self,
        players: &PlayedTable,
        is_asked: impl Fn(&str) -> bool,
    ) -> Result<Vec<Answer>> {
        let mut answers = Vec::new();
        for check in self
            .definition
            .checks_of_rules()
            .filter(|check| is_asked(check.topic))
        {
            answers.extend(check.measure_and_judge(&self.lab, players)?);
        }
        Ok(answers)
    }

    /// Returns `rules` with `strategy` in every seat. If the seats are not alike, as when each has
    /// a fixed character, the players take each seat in turn.
    fn all_playing(&self, rules: &Scenario, strategy: &str) -> Result<Scenario> {
        let mut table = rules.without_seat_params().all_playing(strategy)?;
        table.rotate |= (self.definition.seats_differ)(rules);
        Ok(table)
    }

    /// Whether the strong players can be trained under `rules`. That needs opponents, games that
    /// have winners, and parameters with ranges. A user's own strategy named `expert` may have no
    /// such parameters.
    fn can_train(&self, rules: &Scenario, experts: &Scenario) -> Result<bool> {
        let casual = self.play(Role::Casual, rules, SampleSize::Eighth)?;
        let has_ranges = experts
            .ranges_of(EXPERT, &[])
            .is_ok_and(|ranges| !ranges.is_empty());
        Ok(has_ranges && casual.has_rivals() && casual.meets(RequiredEndings::SomeWinners))
    }
}
