//! The stages that lead to a training's answer, and to the attack on it.

use std::ops::RangeInclusive;

use super::budget::Stage;
use super::problem::Train;
use crate::engine::Runner;
use crate::error::Result;
use crate::model::{Estimates, TableConfig};
use crate::stats::Figures;
use crate::study::adapt::learner::Values;
use crate::study::adapt::learning::Learning;
use crate::study::grid::overrides_text;

/// If two values give the same results in this many games, they play alike.
const GAMES_TO_TELL_APART: RangeInclusive<u64> = 500..=2000;
/// As it is, down and up.
const ROUNDINGS: usize = 3;

pub(crate) struct Learned {
    /// By the learner's ranges.
    pub values: Values,
    /// The values at the start, and after each generation.
    pub path: Vec<Values>,
    /// The separate best reply to stable play.
    pub reply: Option<Values>,
}

impl Train {
    /// Goes on from `learned`, which holds what there is so far if the job is cancelled.
    pub(super) fn learn(&self, learned: &mut Learned, runner: &Runner) -> Result<()> {
        let learner = &self.learner;
        let mut learning = self.learning(Stage::Learn, self.rivals.as_ref(), &learned.values);
        let played = learning.run(runner, |mean, best| {
            let figure = learner.aim.figure(&learner.strategy, best);
            runner.publish(|| (overrides_text(&learner.overrides(mean)), Figures(vec![figure])));
        });
        if learning.path.len() > 1 {
            learned.values = learning.average();
        }
        learned.path.clone_from(&learning.path);
        played?;

        let race = |learning: &Learning<'_>, table: &TableConfig, holder: &Values, stage| {
            learning.race(table, holder.clone(), self.games_for(stage), self.seed_for(stage), runner)
        };
        let winner = race(&learning, &self.table_to_beat(&learned.values)?, &learned.values, Stage::Race)?;
        // Values that beat the average are more stable than it only if they also hold their own table.
        if self.rivals.is_some()
            || winner != learned.values
                && race(&learning, &learner.table(&winner)?, &winner, Stage::ReturnRace)? == winner
        {
            learned.values = winner;
        }
        learned.values = self.rounded(learned.values.clone(), &self.table_to_beat(&learned.values)?, runner)?;

        if self.rivals.is_none() {
            let table = learner.table(&learned.values)?;
            let mut attack = self.learning(Stage::Attack, Some(&table), &learned.values);
            attack.run(runner, |_, _| {})?;
            learned.reply = Some(race(&attack, &table, &attack.average(), Stage::AttackRace)?);
        }
        Ok(())
    }

    fn learning<'a>(&'a self, stage: Stage, rivals: Option<&'a TableConfig>, start: &[f64]) -> Learning<'a> {
        Learning::new(&self.learner, rivals, start, self.games_for(stage), self.seed_for(stage))
    }

    /// A parameter that was whole, between whole ends, becomes whole again if that changes no game.
    fn rounded(&self, mut values: Values, table: &TableConfig, runner: &Runner) -> Result<Values> {
        let (learner, is_whole) = (&self.learner, |value: f64| value.fract() == 0.0);
        let wanted = |&index: &usize| {
            let range = &learner.ranges[index];
            [range.low, range.high, learner.value_before(range)].into_iter().all(is_whole)
                && !is_whole(values[index])
                && range.step.is_none()
        };
        let indexes: Vec<usize> = (0..values.len()).filter(wanted).collect();
        let games = (self.games_for(Stage::Round) / ROUNDINGS as u64 / indexes.len().max(1) as u64)
            .min(*GAMES_TO_TELL_APART.end());
        for index in indexes.into_iter().filter(|_| GAMES_TO_TELL_APART.contains(&games)) {
            let options: [f64; ROUNDINGS] = [values[index], values[index].floor() + 0.0, values[index].ceil() + 0.0];
            let players =
                options.map(|value| learner.player(&[&values[..index], &[value], &values[index + 1..]].concat()));
            let mut design = learner.design(table, &players, self.seed_for(Stage::Round), runner.engine)?;
            design.only_wins_of = None;
            design.track("rounds")?;
            let tally = runner.tally(&design, games - games % learner.players() as u64, None)?;
            let results =
                |variant| ["rounds", &learner.aim.metric()].map(|name| design.sample(&tally, variant).get(name).value);
            values[index] = options[[1, 2].into_iter().find(|&whole| results(whole) == results(0)).unwrap_or(0)];
        }
        Ok(values)
    }
}
