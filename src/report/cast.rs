//! Decides which strategies stand for casual and for strong play, and trains the strong one.

use std::rc::Rc;

use super::definition::ReportDefinition;
use super::lab::{Lab, without_games_and_goals};
use super::played::SampleSize;
use crate::error::Result;
use crate::experiment::learn::{best_reply, seat_newcomers};
use crate::experiment::{LEAST_TRAINING_GAMES_PER_TABLE, Train};
use crate::model::{LEARNER, RANDOM_STRATEGY};
use crate::request::TrainRequest;
use crate::scenario::{Override, Scenario};
use crate::stats::Estimate;
use crate::study::{Course, Learned, train_once_by_self_play};

/// The share of its decisions that the learner makes at random when it stands for casual play. We
/// chose it by judgement: such a player knows the game, and still loses clearly to a careful one.
pub(super) const CASUAL_SLIPS: f64 = 0.15;
/// A learner that had fewer games than this is called too short.
const FEWEST_TRUSTED_LESSONS: u64 = 50_000;

/// The names of the strategies that stand for the two kinds of player.
#[derive(Clone)]
pub(crate) struct Cast {
    /// If it is the learner, it makes some of its decisions at random.
    pub casual: String,
    pub strong: String,
}

/// What the strong players have learned for one set of rules.
#[derive(Clone, Default)]
pub(crate) struct Trained {
    /// The values of a strategy's parameters.
    pub values: Vec<Override>,
    /// What the learner knows, if it is the strong player.
    pub learned: Option<Rc<Learned>>,
}

/// The result of a full training of the strong players.
#[derive(Clone, Default)]
pub(crate) struct StrongTraining {
    pub trained: Trained,
    /// How much win rate the best challenger found gains against the trained players. This is
    /// `None` if no training was possible, as in a solo game or when hardly a game has a winner.
    pub exploitability: Option<Estimate>,
    pub games: u64,
    pub is_too_short: bool,
}

impl Cast {
    /// The game's bundled players, or else the learner and the game's default strategy.
    pub fn usual(definition: &ReportDefinition, rules: &Scenario) -> Self {
        if let Some(players) = definition.players {
            return Self {
                casual: players.casual.into(),
                strong: players.strong.into(),
            };
        }
        let schema = rules.schema();
        let mut cast = Self {
            casual: schema.default_strategy.clone(),
            strong: schema.default_strategy.clone(),
        };
        if schema.has_learner() {
            cast.strong = LEARNER.into();
            if schema.lacks_strategies() {
                cast.casual = LEARNER.into();
            }
        }
        cast
    }

    /// The game's own strategy that gains most at a table of `learners`, if one clearly gains.
    pub(super) fn better_than_learner(lab: &Lab, learners: &Scenario) -> Result<Option<String>> {
        let mut own = learners.plain_bundled_players()?;
        own.retain(|player| player.name != RANDOM_STRATEGY);
        let games = lab.games_at(learners, SampleSize::Full)?;
        let table = learners.resolve()?.table;
        let mut newcomers = seat_newcomers(&table, &own, learners.seed, games, &lab.runner)?;
        newcomers.retain(|newcomer| newcomer.gain.low > 0.0);
        let best = newcomers
            .into_iter()
            .max_by(|a, b| a.gain.value.total_cmp(&b.gain.value));
        Ok(best.map(|best| best.name))
    }
}

impl Trained {
    /// `table` with its strong players trained.
    pub fn applied_to(&self, table: &Scenario) -> Result<Scenario> {
        match &self.learned {
            Some(learned) => table.with_learned(&learned.texts(table.schema())),
            None => table.with_all(&self.values),
        }
    }

    /// Trains the one strategy of `table` on from here, by self-play. It plays the games of a full
    /// training divided by `divisor`.
    pub(super) fn trained_on(&self, lab: &Lab, table: &Scenario, divisor: u64) -> Result<Self> {
        let strategy = &table.player_names()[0];
        let mut next = self.clone();
        if table.is_stand_in(strategy) {
            let mut course = Course::of(table, &lab.runner)?;
            course.games /= divisor;
            next.learned = Some(course.teach(self.learned.as_deref(), &lab.runner)?.into());
        } else {
            let start = self.applied_to(table)?;
            let games = lab.affordable_games(lab.training_games() / divisor, &[&start])?;
            next.values.extend(train_once_by_self_play(
                &start,
                strategy,
                games,
                &lab.runner,
            )?);
        }
        Ok(next)
    }
}

impl StrongTraining {
    /// Trains the one strategy of `table` as the `train` command does.
    pub(super) fn run(lab: &Lab, table: &Scenario) -> Result<Self> {
        let strategy = &table.player_names()[0];
        if table.is_stand_in(strategy) {
            return Self::of_learner(lab, table);
        }
        let budget = lab.affordable_games(lab.training_games(), &[table])?;
        let request = TrainRequest {
            strategy: table.name_or_path_of(strategy),
            budget: Some(budget.max(LEAST_TRAINING_GAMES_PER_TABLE).to_string()),
            ..TrainRequest::default()
        };
        let train = Train::prepare(
            &without_games_and_goals(table),
            &request,
            false,
            &lab.runner,
        )?;
        let is_too_short = train.is_too_short();
        let result = lab.unless_cancelled(train.measure(&lab.runner))?;
        Ok(Self {
            trained: Trained {
                values: result.overrides(),
                learned: None,
            },
            exploitability: Some(result.summary.metrics.get("exploitability")),
            games: result.summary.games,
            is_too_short,
        })
    }

    fn of_learner(lab: &Lab, table: &Scenario) -> Result<Self> {
        let learned = Rc::new(Course::of(table, &lab.runner)?.teach(None, &lab.runner)?);
        let trained = Trained {
            values: Vec::new(),
            learned: Some(learned.clone()),
        };
        let learners = trained.applied_to(table)?;
        let reply = [best_reply(&learners, &learned, &lab.runner)?];
        let games = lab.games_at(&learners, SampleSize::Full)?;
        let config = learners.resolve()?.table;
        let gain = seat_newcomers(&config, &reply, table.seed, games, &lab.runner)?[0].gain;
        Ok(Self {
            trained,
            exploitability: Some(gain.map(|gain| gain.max(0.0))),
            games: learned.games,
            is_too_short: learned.games < FEWEST_TRUSTED_LESSONS,
        })
    }
}
