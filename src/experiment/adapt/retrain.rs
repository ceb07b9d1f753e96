//! Players who are trained again for each set of rules. Several trainings run apart, since each ends somewhere else.

use super::adapted::{Adapted, deviating_seat};
use crate::engine::{Runner, TallySource};
use crate::error::Result;
use crate::experiment::effort::nth_seed;
use crate::experiment::measure::Measure;
use crate::experiment::train::{Learner, Learning, PARTS_PER_LEARNING};
use crate::scenario::{MAX_POINTS, Override, Scenario};

/// With fewer, Student's interval for their spread is far wider than that spread.
pub(crate) const TRAININGS: usize = 5;
/// The games of one training, in multiples of those that measure its point.
pub(super) const BUDGET: u64 = 3;

/// `scenario` must seat `strategy`.
pub(super) fn learner(scenario: &Scenario, strategy: &str) -> Result<Learner> {
    let ranges = scenario.ranges_of(strategy, &[])?;
    if ranges.is_empty() {
        return Err(scenario
            .nothing_to_train(strategy, |error, param| error.example("adapt", format!("{strategy}.{param}=VALUES"))));
    }
    let seat = deviating_seat(scenario, strategy, &Vec::from_iter(ranges.iter().map(|range| range.name.as_str())))?;
    Learner::new(scenario, seat, ranges, Measure::wins())
}

/// One training of `games` games, from the scenario's values.
pub(crate) fn train_on(scenario: &Scenario, strategy: &str, games: u64, runner: &Runner) -> Result<Vec<Override>> {
    let learner = learner(scenario, strategy)?;
    let mut learning = Learning::new(&learner, None, &learner.start(), games, nth_seed(scenario.seed, "train on", 0));
    learning.run(runner, 0, |_, _| {})?;
    Ok(learner.overrides(&learning.average()))
}

/// Each training goes on from its namesake in `neighbour`, or else from the scenario's values. `stage` tells these from the
/// job's other trainings in a checkpoint.
pub(super) fn retrain(
    learner: &Learner,
    neighbour: Option<&Adapted>,
    (games, seed): (u64, u64),
    (source, stage): (&dyn TallySource, usize),
) -> Result<Adapted> {
    let train = |training: usize| {
        let earlier = neighbour.and_then(|adapted| adapted.trainings.get(training)).map_or(&[][..], Vec::as_slice);
        let mut start = learner.start();
        for (range, value) in learner.ranges.iter().zip(&mut start) {
            let known = earlier.iter().find(|change| change.key() == learner.key(range));
            *value = known.map(Override::value).and_then(|value| value.as_f64()).unwrap_or(*value);
        }
        let mut learning =
            Learning::new(learner, None, &start, BUDGET * games, nth_seed(seed, "retrain", training as u64));
        // The games that measure each training at each point are the parts before these.
        learning.run(
            source,
            TRAININGS * MAX_POINTS + (stage * TRAININGS + training) * PARTS_PER_LEARNING,
            |_, _| {},
        )?;
        Ok((learning.average(), learning.games()))
    };
    let count = if learner.ranges.is_empty() { 1 } else { TRAININGS };
    let (values, games): (Vec<Vec<f64>>, Vec<u64>) =
        source.runner().each(count, train).into_iter().collect::<Result<_>>()?;
    Ok(Adapted {
        changes: learner.overrides(&learner.mean(&values)),
        gain: None,
        trainings: values.iter().map(|values| learner.overrides(values)).collect(),
        games: games.iter().sum(),
    })
}
