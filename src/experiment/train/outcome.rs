//! Learns, attacks the answer, and confirms both on fresh games.

use super::learner::Values;
use super::learning::Learning;
use super::problem::Train;
use crate::engine::{Design, Part, Runner};
use crate::error::Result;
use crate::experiment::effort::{Effort, Wanted, nth_seed};
use crate::experiment::grid::overrides_text;
use crate::model::{Estimates, Player, TableConfig, unless_cancelled};
use crate::scenario::{Goal, Override, Scenario};
use crate::stats::{Estimate, Figure, Figures, Leeway, Summary};

/// How many generations the learning curve has a point for, at most, and what their games are divided by.
const CURVE_POINTS: usize = 8;
const CURVE_DIVISOR: u64 = 5;
/// If two values give the same results in this many games, they play alike.
const GAMES_TO_TELL_APART: std::ops::RangeInclusive<u64> = 500..=2000;
/// With a budget below this, a training of several parameters stops far from strong play.
const SHORT_BUDGET: u64 = 200_000;

pub(crate) struct Trained {
    pub train: Train,
    /// The final table's metrics, after `exploitability` or `gain`.
    pub summary: Summary,
    /// By the learner's ranges.
    pub values: Values,
    /// The values at the start, and after each generation.
    pub path: Vec<Values>,
    /// The aim of one of the table's own players.
    pub own_share: Estimate,
    /// Best first; none if the job was cancelled before they played.
    pub challengers: Vec<Challenger>,
    /// The separate best reply to stable play.
    pub reply: Option<Values>,
    /// Some generations, with the gain of one player who has their values at the final table.
    pub curve: Vec<(usize, Estimate)>,
}

pub(crate) struct Challenger {
    pub name: String,
    pub kind: ChallengerKind,
    pub rate: Estimate,
    /// Over the table's own share.
    pub gain: Estimate,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ChallengerKind {
    BestReply,
    Untrained,
    Bundled,
}

impl Train {
    /// If it is cancelled it returns the values so far.
    pub fn measure(self, runner: &Runner) -> Result<Trained> {
        let start = runner.usage().games;
        runner.expect(self.budget);
        let (values, path, metrics) = (self.learner.start(), Vec::new(), Summary::default());
        let (own_share, challengers, curve) = (Estimate::UNDEFINED, Vec::new(), Vec::new());
        let mut trained =
            Trained { train: self, summary: metrics, values, path, own_share, challengers, reply: None, curve };
        unless_cancelled(trained.learn(runner).and_then(|()| trained.confirm(runner)))?;
        trained.sum_up(runner)?;
        runner.publish(|| (String::new(), trained.summary.metrics.clone()));
        trained.summary.games = runner.usage().games - start;
        Ok(trained)
    }

    /// What the budget leaves after the games that round, confirm and sum up the answer.
    fn games_to_learn(&self) -> u64 {
        let tables = self.bundled.len() as u64 + 4;
        self.budget.saturating_sub(
            tables * self.games + (CURVE_POINTS as u64 + 1) * (self.games / CURVE_DIVISOR) + self.games / 2,
        )
    }

    fn seed(&self, number: u64) -> u64 {
        nth_seed(self.scenario.seed, "train", number)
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
        let games = (self.games / 6 / indexes.len().max(1) as u64).min(*GAMES_TO_TELL_APART.end());
        for index in indexes.into_iter().filter(|_| GAMES_TO_TELL_APART.contains(&games)) {
            let options = [values[index], values[index].floor() + 0.0, values[index].ceil() + 0.0];
            let players =
                options.map(|value| learner.player(&[&values[..index], &[value], &values[index + 1..]].concat()));
            let mut design = learner.design(table, &players, self.seed(0), runner.engine)?;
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

impl Trained {
    pub fn overrides(&self) -> Vec<Override> {
        self.train.learner.overrides(&self.values)
    }

    /// A table of the trained strategy.
    pub fn scenario(&self) -> Result<Scenario> {
        self.train.learner.scenario.with_all(&self.overrides())
    }

    pub fn challenger(&self, kind: ChallengerKind) -> Option<&Challenger> {
        self.challengers.iter().find(|challenger| challenger.kind == kind)
    }

    fn learn(&mut self, runner: &Runner) -> Result<()> {
        let (train, learner) = (&self.train, &self.train.learner);
        let share = |percent: u64| train.games_to_learn() / 100 * percent;
        let budget = share(if train.rivals.is_some() { 75 } else { 52 });
        let mut learning = Learning::new(learner, train.rivals.as_ref(), &self.values, budget, train.seed(1));
        let played = learning.run(runner, 0, |mean, best| {
            let figure = learner.aim.figure(&learner.strategy, best);
            runner.publish(|| (overrides_text(&learner.overrides(mean)), Figures(vec![figure])));
        });
        if learning.path.len() > 1 {
            self.values = learning.average();
        }
        self.path.clone_from(&learning.path);
        played?;
        if let Some(rivals) = &train.rivals {
            let best = learning.race(rivals, self.values.clone(), share(25), train.seed(2), runner)?;
            return train.rounded(best, rivals, runner).map(|values| self.values = values);
        }

        // Values that beat the average are more stable than it only if they also hold their own table.
        let race = |holder: &Values, seed| {
            learning.race(&learner.table(holder)?, holder.clone(), share(6), train.seed(seed), runner)
        };
        let rival = race(&self.values, 2)?;
        if rival != self.values && race(&rival, 3)? == rival {
            self.values = rival;
        }
        self.values = train.rounded(self.values.clone(), &learner.table(&self.values)?, runner)?;

        let table = learner.table(&self.values)?;
        let mut attack = Learning::new(learner, Some(&table), &self.values, share(29), train.seed(4));
        attack.run(runner, 0, |_, _| {})?;
        self.reply = Some(attack.race(&table, attack.average(), share(7), train.seed(5), runner)?);
        Ok(())
    }

    /// On the scenario's own seed, which no choice was made on.
    fn confirm(&mut self, runner: &Runner) -> Result<()> {
        let (train, learner, metric) = (&self.train, &self.train.learner, self.train.learner.aim.metric());
        let table = train.rivals.clone().map_or_else(|| learner.table(&self.values), Ok)?;
        let named = |name: &str, values: &Values| Player { name: name.into(), ..learner.player(values) };
        let reply = self
            .reply
            .as_ref()
            .map_or_else(|| named("the trained strategy", &self.values), |reply| named("a separate best reply", reply));
        let mut players = vec![table.players[0].clone(), reply, named("the untrained strategy", &learner.start())];
        players.extend(
            train
                .bundled
                .iter()
                .filter(|bundled| !bundled.policy.is_same(&players[2].policy))
                .cloned()
                .collect::<Vec<_>>(),
        );
        let design = learner.design(&table, &players, train.scenario.seed, runner.engine)?;
        let tally = runner.tally(&design, train.games, None)?;
        self.own_share = design.sample(&tally, 0).get(&metric);
        for (index, (player, sample)) in players.into_iter().zip(design.samples(&tally)).skip(1).enumerate() {
            let kind = [ChallengerKind::BestReply, ChallengerKind::Untrained]
                .get(index)
                .copied()
                .unwrap_or(ChallengerKind::Bundled);
            let (rate, gain) = (sample.get(&metric), learner.aim.gain(sample.change(&metric)));
            self.challengers.push(Challenger { name: player.name, kind, rate, gain });
        }
        self.challengers.sort_by(|a, b| b.gain.value.total_cmp(&a.gain.value));

        let mut generations: Vec<usize> =
            (0..CURVE_POINTS).map(|point| point * (self.path.len() - 1) / (CURVE_POINTS - 1)).collect();
        generations.dedup();
        let earlier = generations.iter().map(|&generation| learner.player(&self.path[generation]));
        let players: Vec<Player> = [table.players[0].clone()].into_iter().chain(earlier).collect();
        let design = learner.design(&table, &players, train.scenario.seed, runner.engine)?;
        let tally = runner.tally(&design, design.games_in(design.deals_for(train.games) / CURVE_DIVISOR), None)?;
        let gains = design.samples(&tally).skip(1).map(|sample| learner.aim.gain(sample.change(&metric)));
        self.curve = generations.into_iter().zip(gains).collect();
        Ok(())
    }

    /// Plays the final table as `run` would, and judges the goals.
    fn sum_up(&mut self, runner: &Runner) -> Result<()> {
        let (train, (name, unit)) = (&self.train, self.train.verdict_metric());
        let rotate = train.scenario.rotate || train.rivals.is_some();
        let mut design = Design::new([&train.final_table(&self.values)?], train.scenario.seed, rotate, runner.engine)?;
        Wanted::All.track(&mut design);
        design.track_goals(&train.goals);
        let (tally, totals) = Effort::Games(train.games).spend(runner, Part::of(&design), |_| Vec::new(), None)?;
        let sample = design.sample(&tally, 0);

        let (meaning, estimate) = match (&train.rivals, self.challenger(ChallengerKind::BestReply)) {
            (Some(_), reply) => {
                ("what the trained values gain over the table's own share", reply.map(|reply| reply.gain))
            }
            (None, _) => (
                "at least this is gained by the best challenger, over the table's own share",
                // A copy of the table's own strategy gains exactly nothing.
                self.challengers.first().map(|best| best.gain.map(|gain| gain.max(0.0))),
            ),
        };
        let estimate = estimate.unwrap_or(Estimate::UNDEFINED);
        let judge = |goal: &Goal| match goal.metric == name && goal.minus.is_none() {
            true => goal.judge(estimate, unit, |_| Leeway::default()),
            false => sample.judge(goal),
        };
        let metrics =
            [Figure { name: name.into(), meaning, unit, estimate }].into_iter().chain(sample.figures().0).collect();
        let mut warnings = train.warnings.clone();
        if train.budget < SHORT_BUDGET && !train.learner.ranges.is_empty() {
            warnings
                .push(format!("{} games are too few to find strong play, or to show how strong it is", train.budget));
        }
        self.summary = Summary { metrics, goals: train.goals.iter().map(judge).collect(), ..totals.summary(warnings) };
        Ok(())
    }
}
