//! Players who are trained again for each set of rules. Several trainings run apart, since each ends somewhere else.

use super::adapted::{Adapted, TRAININGS, deviating_seat};
use super::learner::{Ending, Learner};
use super::learning::Learning;
use crate::engine::{Runner, Scope};
use crate::error::Result;
use crate::scenario::{Adapt, Override, ParamRange, Scenario};
use crate::study::effort::nth_seed;
use crate::study::measure::Measure;

/// The games of one training, in multiples of those that measure its point.
pub(crate) const BUDGET: u64 = 3;

/// `scenario` must seat the strategy. What is learned starts from the values in the strategy's file, so that a scenario
/// which holds the learned ones gives the same result again.
pub(crate) fn learner(scenario: &Scenario, adapt: &Adapt) -> Result<Learner> {
    let from_set_values = learner_as_set(scenario, adapt)?;
    learner_as_set(&scenario.without_params(&from_set_values.keys()), adapt)
}

/// The same, starting from the scenario's values.
fn learner_as_set(scenario: &Scenario, adapt: &Adapt) -> Result<Learner> {
    let strategy = &adapt.strategy;
    let ranges = scenario.adapted_ranges(adapt)?;
    if ranges.is_empty() {
        return Err(scenario
            .nothing_to_train(strategy, |error, param| error.example("adapt", format!("{strategy}.{param}=VALUES"))));
    }
    let seat = deviating_seat(scenario, strategy, &Vec::from_iter(ranges.iter().map(|range| range.name.as_str())))?;
    Learner::new(scenario, seat, ranges, Measure::wins())
}

/// One training of `games` games, from the scenario's values.
pub(crate) fn train_on(scenario: &Scenario, strategy: &str, games: u64, runner: &Runner) -> Result<Vec<Override>> {
    let learner = learner_as_set(scenario, &Adapt { strategy: strategy.into(), values: None })?;
    let mut learning = Learning::new(&learner, None, &learner.start(), games, nth_seed(scenario.seed, "train on", 0));
    learning.run(runner, |_, _| {})?;
    Ok(learner.overrides(&learning.average()))
}

/// Each training goes on from its namesake in `neighbour`, or else from the learner's start.
pub(crate) fn retrain(
    learner: &Learner,
    neighbour: Option<&Adapted>,
    (games, seed): (u64, u64),
    runner: &Runner,
) -> Result<Adapted> {
    let train = |training: usize| {
        let earlier = neighbour.map_or(&[][..], |adapted| &adapted.trainings[training]);
        let seed = nth_seed(seed, "retrain", training as u64);
        train_once(learner, &start_from(learner, earlier), (games, seed), &runner.within(Scope::Training(training)))
    };
    let all: Vec<Ending> = runner.each(TRAININGS, train).into_iter().collect::<Result<_>>()?;
    let mut values: Vec<Vec<f64>> = all.iter().map(|ending| ending.values.clone()).collect();
    if let Some(rival) = rival_of_lucky_agreement(&all) {
        values[TRAININGS - 1] = vec![rival];
    }
    Ok(Adapted {
        changes: learner.overrides(&learner.mean(&values)),
        trainings: values.iter().map(|values| learner.overrides(values)).collect(),
        games: all.iter().map(|ending| ending.games).sum(),
    })
}

/// The learner's start, with the values of an `earlier` training where that had any.
fn start_from(learner: &Learner, earlier: &[Override]) -> Vec<f64> {
    let mut start = learner.start();
    for (key, value) in learner.keys().iter().zip(&mut start) {
        if let Some(known) = earlier.iter().find(|change| change.key() == key) {
            *value = known.param_number();
        }
    }
    start
}

fn train_once(learner: &Learner, start: &[f64], (games, seed): (u64, u64), runner: &Runner) -> Result<Ending> {
    if learner.ranges.iter().any(ParamRange::is_listed) {
        return learner.pick(start[0], (games, seed), runner);
    }
    let mut learning = Learning::new(learner, None, start, BUDGET * games, seed);
    learning.run(runner, |_, _| {})?;
    Ok(Ending { values: learning.average(), rival: None, games: learning.games() })
}

/// Trainings among a few listed values can all agree by luck, and the intervals would then leave the choice out. So if
/// most of them found it a close call, the last one's games are played with the rival.
fn rival_of_lucky_agreement(all: &[Ending]) -> Option<f64> {
    let agree = all.iter().all(|ending| ending.values == all[0].values);
    let rivals: Vec<f64> = all.iter().filter_map(|ending| ending.rival).collect();
    (agree && 2 * rivals.len() > all.len()).then(|| rivals[0])
}
