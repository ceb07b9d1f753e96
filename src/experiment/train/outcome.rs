//! Confirms what was learned on fresh games.

use super::budget::{CURVE_DIVISOR, CURVE_POINTS};
use super::problem::Train;
use super::search::Learned;
use crate::engine::{Design, Part, Runner};
use crate::error::Result;
use crate::model::{Estimates, Player, unless_cancelled};
use crate::scenario::{Goal, Override, Scenario};
use crate::stats::{Estimate, Figure, Leeway, Summary};
use crate::study::adapt::learner::Values;
use crate::study::effort::{Effort, Wanted};

pub(crate) struct Trained {
    pub train: Train,
    /// The final table's metrics, after `exploitability` or `gain`.
    pub summary: Summary,
    pub learned: Learned,
    /// The aim of one of the table's own players.
    pub own_share: Estimate,
    /// Best first; none if the job was cancelled before they played.
    pub challengers: Vec<Challenger>,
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
        runner.announce_games(self.budget);
        let mut trained = Trained {
            learned: Learned { values: self.learner.start(), path: Vec::new(), reply: None },
            train: self,
            summary: Summary::default(),
            own_share: Estimate::UNDEFINED,
            challengers: Vec::new(),
            curve: Vec::new(),
        };
        unless_cancelled(trained.train.learn(&mut trained.learned, runner).and_then(|()| trained.confirm(runner)))?;
        trained.sum_up(runner)?;
        runner.publish(|| (String::new(), trained.summary.metrics.clone()));
        trained.summary.games = runner.usage().games - start;
        Ok(trained)
    }
}

impl Trained {
    pub fn overrides(&self) -> Vec<Override> {
        self.train.learner.overrides(&self.learned.values)
    }

    /// A table of the trained strategy.
    pub fn scenario(&self) -> Result<Scenario> {
        self.train.learner.scenario.with_all(&self.overrides())
    }

    pub fn challenger(&self, kind: ChallengerKind) -> Option<&Challenger> {
        self.challengers.iter().find(|challenger| challenger.kind == kind)
    }

    /// On the scenario's own seed, which no choice was made on.
    fn confirm(&mut self, runner: &Runner) -> Result<()> {
        let (train, learner, metric) = (&self.train, &self.train.learner, self.train.learner.aim.metric());
        let table = train.table_to_beat(&self.learned.values)?;
        let named = |name: &str, values: &Values| Player { name: name.into(), ..learner.player(values) };
        let reply = self.learned.reply.as_ref().map_or_else(
            || named("the trained strategy", &self.learned.values),
            |reply| named("a separate best reply", reply),
        );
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
            (0..CURVE_POINTS).map(|point| point * (self.learned.path.len() - 1) / (CURVE_POINTS - 1)).collect();
        generations.dedup();
        let earlier = generations.iter().map(|&generation| learner.player(&self.learned.path[generation]));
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
        let mut design =
            Design::new([&train.final_table(&self.learned.values)?], train.scenario.seed, rotate, runner.engine)?;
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
        let metrics = [Figure { name: name.into(), meaning: meaning.into(), unit, estimate }]
            .into_iter()
            .chain(sample.figures().0)
            .collect();
        let mut warnings = train.warnings.clone();
        if train.is_too_short() {
            warnings
                .push(format!("{} games are too few to find strong play, or to show how strong it is", train.budget));
        }
        self.summary = Summary { metrics, goals: train.goals.iter().map(judge).collect(), ..totals.summary(warnings) };
        Ok(())
    }
}
