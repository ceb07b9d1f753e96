//! Trains players again for one set of rules, before those rules are measured.
//!
//! Several independent trainings are run, since each ends at different parameter values. Each has
//! two stages: a warm-up that starts from the strategy file's values, and a main stage that starts
//! from the warm-up's result.

use std::slice;

use super::adapted::{Adapted, INDEPENDENT_TRAININGS};
use super::learner::{Learner, ParamValues};
use super::learning::Learning;
use super::listed::{TrainingResult, most_games_to_train_listed, train_listed_param};
use super::tryout::SeededGames;
use crate::engine::{Runner, Scope};
use crate::error::{Error, Result};
use crate::scenario::{Adapt, Override, ParamRange, Scenario};
use crate::study::effort::nth_seed;
use crate::study::measure::Measure;

/// Each stage (warm-up or main) of each training plays this many times the games that will measure
/// the trained players. We chose it by judgement: five trainings of two stages already cost 30
/// times as much as the measurement.
pub(super) const TRAINING_STAGE_GAMES_MULTIPLE: u64 = 3;

impl Adapt {
    /// An upper bound on the games that the independent trainings together play in one of their two
    /// stages (warm-up or main), when the trained players are to be measured over `games` games.
    pub fn most_games_per_training_stage(&self, games: u64) -> u64 {
        let each = match &self.values {
            Some(values) => most_games_to_train_listed(values.len(), games),
            None => TRAINING_STAGE_GAMES_MULTIPLE * games,
        };
        INDEPENDENT_TRAININGS as u64 * each
    }

    /// An upper bound on the games of retraining one table's players from scratch, with a warm-up
    /// and a main stage. The warm-up is needed when no similar table's trained values are at hand.
    pub fn most_games_with_warm_up(&self, games: u64) -> u64 {
        2 * self.most_games_per_training_stage(games)
    }
}

/// Trains the scenario's players for a measurement of `games` games. It returns `None` if nobody
/// at the table adapts.
///
/// `neighbour` holds the parameter values that the players learned under similar rules, and
/// training starts from those. If there is none, a warm-up stage runs first, so that the first
/// table of a sweep is as well trained as the later ones.
pub(crate) fn retrain_players(
    scenario: &Scenario,
    games: u64,
    neighbour: Option<&Adapted>,
    runner: &Runner,
) -> Result<Option<Adapted>> {
    let Some(adapt) = scenario.seated_adapt() else {
        return Ok(None);
    };
    let learner = adapting_learner(scenario, adapt)?;
    let runner = runner.quiet();
    let mut warm_up = None;
    if neighbour.is_none() {
        let measurement = SeededGames {
            games,
            seed: nth_seed(scenario.seed, "warm-up", games),
        };
        warm_up = Some(train_stage(
            &learner,
            None,
            measurement,
            &runner.within(Scope::WarmUp),
        )?);
    }
    let earlier = neighbour.or(warm_up.as_ref());
    let measurement = SeededGames {
        games,
        seed: nth_seed(scenario.seed, "adapt", games),
    };
    let mut adapted = train_stage(&learner, earlier, measurement, &runner.within(Scope::Adapt))?;
    adapted.games += warm_up.map_or(0, |warm_up| warm_up.games);
    Ok(Some(adapted))
}

/// Trains `strategy` once by self-play, in `games` games, from the scenario's values.
pub(crate) fn train_once_by_self_play(
    scenario: &Scenario,
    strategy: &str,
    games: u64,
    runner: &Runner,
) -> Result<Vec<Override>> {
    let learner = learner_from_scenario_values(
        scenario,
        &Adapt {
            strategy: strategy.into(),
            values: None,
        },
    )?;
    let budget = SeededGames {
        games,
        seed: nth_seed(scenario.seed, "train on", 0),
    };
    let ending = evolve(&learner, &learner.values_before(), budget, &runner.quiet())?;
    Ok(learner.overrides(&ending.values))
}

/// Builds the learner for the strategy that `adapt` names. Training starts from the values in the
/// strategy's file and ignores the scenario's overrides of them, so that a scenario saved with its
/// learned values reproduces the same result.
pub(super) fn adapting_learner(scenario: &Scenario, adapt: &Adapt) -> Result<Learner> {
    let trained_keys = learner_from_scenario_values(scenario, adapt)?.keys();
    learner_from_scenario_values(&scenario.without_params(&trained_keys), adapt)
}

fn learner_from_scenario_values(scenario: &Scenario, adapt: &Adapt) -> Result<Learner> {
    let strategy = &adapt.strategy;
    let ranges = scenario.adapted_ranges(adapt)?;
    if ranges.is_empty() {
        return Err(scenario.nothing_to_train(strategy, |error, param| {
            error.example("adapt", format!("{strategy}.{param}=VALUES"))
        }));
    }
    let seat = first_seat_without_own_params(scenario, strategy, &ranges)?;
    Ok(Learner::at_tables(slice::from_ref(scenario), seat, &ranges, &Measure::wins())?.remove(0))
}

/// The first seat that plays `strategy` and has no value of its own for a trained parameter.
fn first_seat_without_own_params(
    scenario: &Scenario,
    strategy: &str,
    ranges: &[ParamRange],
) -> Result<usize> {
    let seat_keys = scenario.seat_params();
    for (seat, name) in scenario.player_names().iter().enumerate() {
        let mut keys = ranges
            .iter()
            .map(|range| format!("seat{}.{}", seat + 1, range.name));
        if name == strategy && !keys.any(|key| seat_keys.contains(&key.as_str())) {
            return Ok(seat);
        }
    }
    let (key, help) = match ranges {
        [only] => (
            format!("{strategy}.{}", only.name),
            format!("leave out one `seatN.{}`", only.name),
        ),
        _ => (
            strategy.into(),
            "leave one seat without any `seatN.PARAM` for a parameter that is trained".into(),
        ),
    };
    let message = format!("nobody can adapt `{key}`: each seat that plays it has its own value");
    Err(Error::input(message).help(help))
}

/// Runs one stage (warm-up or main) of each of the independent trainings. Training number N starts
/// from the values that training N of `earlier` ended with, or else from the untrained values.
fn train_stage(
    learner: &Learner,
    earlier: Option<&Adapted>,
    measurement: SeededGames,
    runner: &Runner,
) -> Result<Adapted> {
    let endings = runner.each(INDEPENDENT_TRAININGS, |training| {
        let mut start = learner.values_before();
        for change in earlier
            .iter()
            .flat_map(|earlier| &earlier.trainings[training])
        {
            if let Some(param) = learner.keys().iter().position(|key| key == change.key()) {
                start[param] = change.param_number();
            }
        }
        let own = measurement.for_substep("retrain", training, measurement.games);
        let runner = runner.within(Scope::Training(training));
        if learner.ranges.iter().any(ParamRange::is_listed) {
            train_listed_param(learner, start[0], own, &runner)
        } else {
            evolve(
                learner,
                &start,
                SeededGames {
                    games: TRAINING_STAGE_GAMES_MULTIPLE * own.games,
                    ..own
                },
                &runner,
            )
        }
    });
    let endings: Vec<TrainingResult> = endings.into_iter().collect::<Result<_>>()?;
    let mut values: Vec<ParamValues> = endings.iter().map(|ending| ending.values.clone()).collect();

    // When a parameter has only a few listed values, all trainings can pick the same one by luck,
    // and the intervals would then hide the uncertainty of that choice. So if they agree but most
    // had a close runner-up, the last training takes a runner-up's value.
    let close_seconds: Vec<f64> = endings
        .iter()
        .filter_map(|ending| ending.close_second)
        .collect();
    if 2 * close_seconds.len() > INDEPENDENT_TRAININGS && values.iter().all(|own| *own == values[0])
    {
        values[INDEPENDENT_TRAININGS - 1] = vec![close_seconds[0]];
    }
    Ok(Adapted {
        changes: learner.overrides(&learner.mean(&values)),
        trainings: values
            .iter()
            .map(|values| learner.overrides(values))
            .collect(),
        games: endings.iter().map(|ending| ending.games).sum(),
    })
}

fn evolve(
    learner: &Learner,
    start: &[f64],
    budget: SeededGames,
    runner: &Runner,
) -> Result<TrainingResult> {
    let mut learning = Learning::new(slice::from_ref(learner), start);
    let games = learning.run(budget, runner)?;
    Ok(TrainingResult {
        values: learning.average(),
        close_second: None,
        games,
    })
}
