//! Runs `train`, and checks the trained values at each table. The checks use the scenario's own
//! seed, whose deals training never saw, so selection does not bias their figures.

use std::iter;

use super::problem::{Train, table_with_trained_values};
use super::search::{LEARNING_CURVE_GAMES_DIVISOR, LEARNING_CURVE_POINTS, TrainingProgress};
use crate::engine::{Design, Part, Runner};
use crate::error::Result;
use crate::model::{Estimates, Player, unless_cancelled};
use crate::scenario::{Override, Scenario};
use crate::stats::{Estimate, Leeway, Summary};
use crate::study::{Effort, Learner, ParamValues, WantedMetrics};

pub(crate) struct Trained {
    pub train: Train,
    /// Each goal's result at the table where that goal fares worst, and the metrics of table
    /// `shown`.
    pub summary: Summary,
    pub learned: TrainingProgress,
    /// For each table, how the trained values hold up against challengers.
    pub checks: Vec<TableCheck>,
    /// The index of the table that the result shows in detail: the one that fares worst against the
    /// goals. Without goals, it is where the trained values are most exploitable or gain least.
    pub shown: usize,
}

/// How the trained values hold up at one table, when one seat is given to a challenger.
pub(crate) struct TableCheck {
    /// The games that each challenger plays.
    pub games: u64,
    /// The parameter values that a separate training found to do best against the trained table. It
    /// is `None` if the strategy was trained against fixed rivals, or if the job was cancelled
    /// first.
    pub reply: Option<ParamValues>,
    /// The metric being trained (such as the win rate) for one of the table's regular players.
    /// Challengers' gains are measured from this baseline.
    pub own_share: Estimate,
    /// The players who each took one seat at the table, highest gain first. The list is empty if
    /// the job was cancelled before they played.
    pub challengers: Vec<Challenger>,
    /// The learning curve: a few generation numbers, each with how much a player who uses that
    /// generation's parameter values gains over this table's regular players.
    pub curve: Vec<(usize, Estimate)>,
}

pub(crate) struct Challenger {
    pub name: String,
    pub kind: ChallengerKind,
    /// The challenger's value of the metric being trained, such as its win rate.
    pub rate: Estimate,
    /// How much better the challenger's `rate` is than that of one of the table's regular players.
    pub gain: Estimate,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ChallengerKind {
    BestReply,
    Untrained,
    Bundled,
}

impl Train {
    /// Trains the strategy's parameters, and tests the result against challengers. If the job is
    /// cancelled, returns the parameter values reached so far.
    pub fn measure(mut self, runner: &Runner) -> Result<Trained> {
        let games_before = runner.usage().games;
        runner.announce_games(self.budget);
        let mut learned = TrainingProgress {
            values: self.learner().values_before(),
            path: Vec::new(),
        };
        unless_cancelled(self.learn(&mut learned, runner))?;

        let mut checks = Vec::new();
        for learner in &self.learners {
            let mut check = TableCheck {
                games: self.games - self.games % learner.players() as u64,
                reply: None,
                own_share: Estimate::UNDEFINED,
                challengers: Vec::new(),
                curve: Vec::new(),
            };
            unless_cancelled(check.play(&self, learner, &learned, runner))?;
            let summary = self.play_trained_table(learner, &learned.values, &check, runner)?;
            self.tables.summaries.push(summary);
            checks.push(check);
        }

        let has_goals = !self.tables.study.baseline().goals.is_empty();
        let shown = if has_goals {
            self.tables.worst_table()
        } else {
            self.weakest_table(&checks)
        };
        let summary = Summary {
            games: runner.usage().games - games_before,
            metrics: self.tables.summaries[shown].metrics.clone(),
            ..self.tables.summary()
        };
        runner.publish(|| (String::new(), summary.metrics.clone()));
        Ok(Trained {
            train: self,
            summary,
            learned,
            checks,
            shown,
        })
    }

    /// The headline figure of a training at one table. Against fixed rivals, it is how much the
    /// trained strategy gains over a rival. In self-play it is the exploitability: how much the
    /// best challenger gains over a trained player.
    pub fn gain_or_exploitability(&self, check: &TableCheck) -> Estimate {
        let gain = match self.rival() {
            Some(_) => check
                .challenger(ChallengerKind::BestReply)
                .map(|reply| reply.gain),
            // Exploitability is never below 0, since a challenger could copy the trained values and
            // gain exactly nothing.
            None => check
                .challengers
                .first()
                .map(|best| best.gain.map(|gain| gain.max(0.0))),
        };
        gain.unwrap_or(Estimate::UNDEFINED)
    }

    /// The index of the table where training did worst: where the trained strategy gains least over
    /// fixed rivals or, in self-play, where a challenger gains most.
    fn weakest_table(&self, checks: &[TableCheck]) -> usize {
        let sign = if self.rival().is_some() { -1.0 } else { 1.0 };
        let mut weakest = 0;
        for (table, check) in checks.iter().enumerate() {
            if sign * self.gain_or_exploitability(check).value
                > sign * self.gain_or_exploitability(&checks[weakest]).value
            {
                weakest = table;
            }
        }
        weakest
    }

    /// Plays `learner`'s table with the trained `values`, as `run` would, and returns its metrics
    /// and the verdicts on the goals.
    fn play_trained_table(
        &self,
        learner: &Learner,
        values: &[f64],
        check: &TableCheck,
        runner: &Runner,
    ) -> Result<Summary> {
        let goals = &self.tables.study.baseline().goals;
        let rotate = self.scenario.rotate || self.rival().is_some();
        let mut design = Design::new(
            [&table_with_trained_values(learner, values)?],
            self.scenario.seed,
            rotate,
            runner.engine,
        )?;
        WantedMetrics::All.track(&mut design);
        design.track_goals(goals);
        let (tally, totals) = Effort::Games(check.games).play_part(
            runner,
            Part::of(&design),
            |_| Vec::new(),
            None,
        )?;
        let sample = design.sample(&tally, 0);

        let mut warnings = self.warnings.clone();
        if self.is_too_short() {
            let budget = self.budget;
            warnings.push(format!(
                "{budget} games are too few to find strong play, or to show how strong it is"
            ));
        }
        let mut summary = totals.summary(warnings);
        let strength = self.gain_or_exploitability_figure(self.gain_or_exploitability(check));
        for goal in goals {
            summary
                .goals
                .push(if goal.metric == strength.name && goal.minus.is_none() {
                    goal.judge(strength.estimate, strength.unit, |_| Leeway::default())
                } else {
                    sample.judge(goal)
                });
        }
        summary.metrics = sample.figures();
        summary.metrics.0.insert(0, strength);
        Ok(summary)
    }
}

impl Trained {
    pub fn overrides(&self) -> Vec<Override> {
        self.train.learner().overrides(&self.learned.values)
    }

    /// The scenario's own table, full of the trained strategy.
    pub fn scenario(&self) -> Result<Scenario> {
        self.train
            .scenario
            .all_playing(&self.train.learner().strategy)?
            .with_all(&self.overrides())
    }
}

impl TableCheck {
    pub fn challenger(&self, kind: ChallengerKind) -> Option<&Challenger> {
        self.challengers
            .iter()
            .find(|challenger| challenger.kind == kind)
    }

    /// Plays the best reply, the other challengers and the learning curve at `learner`'s table.
    /// Each result is stored in `self` as it comes, so that a cancelled job keeps the finished
    /// ones.
    fn play(
        &mut self,
        train: &Train,
        learner: &Learner,
        learned: &TrainingProgress,
        runner: &Runner,
    ) -> Result<()> {
        runner.cancel.check()?;
        if train.rival().is_none() {
            self.reply = Some(train.train_best_reply(learner, &learned.values, runner)?);
        }
        let table = learner.trial_table(&learned.values)?;
        let metric = learner.aim.metric();

        let reply = match &self.reply {
            Some(reply) => Player {
                name: "a separate best reply".into(),
                ..learner.player(reply)
            },
            None => Player {
                name: "the trained strategy".into(),
                ..learner.player(&learned.values)
            },
        };
        let untrained = Player {
            name: "the untrained strategy".into(),
            ..learner.player(&learner.values_before())
        };
        // Gains are measured from the first newcomer, who is one of the table's own players.
        let mut players = vec![table.players[0].clone(), reply, untrained.clone()];
        players.extend(
            train
                .bundled
                .iter()
                .filter(|bundled| !bundled.policy.is_same(&untrained.policy))
                .cloned(),
        );
        let kinds = [ChallengerKind::BestReply, ChallengerKind::Untrained]
            .into_iter()
            .chain(iter::repeat(ChallengerKind::Bundled));
        let design = learner.newcomer_design(&table, &players, train.scenario.seed, runner)?;
        let tally = runner.tally(&design, self.games, None)?;
        self.own_share = design.sample(&tally, 0).get(&metric);
        for (kind, (player, sample)) in
            kinds.zip(players.into_iter().zip(design.samples(&tally)).skip(1))
        {
            let gain = learner.aim.as_improvement(sample.change(&metric));
            self.challengers.push(Challenger {
                name: player.name,
                kind,
                rate: sample.get(&metric),
                gain,
            });
        }
        self.challengers
            .sort_by(|a, b| b.gain.value.total_cmp(&a.gain.value));

        let last = learned.path.len() - 1;
        let mut generations: Vec<usize> = (0..LEARNING_CURVE_POINTS)
            .map(|point| point * last / (LEARNING_CURVE_POINTS - 1))
            .collect();
        generations.dedup();
        let mut players = vec![table.players[0].clone()];
        players.extend(
            generations
                .iter()
                .map(|&generation| learner.player(&learned.path[generation])),
        );
        let design = learner.newcomer_design(&table, &players, train.scenario.seed, runner)?;
        let tally = runner.tally(
            &design,
            design.games_in(design.deals_for(self.games) / LEARNING_CURVE_GAMES_DIVISOR),
            None,
        )?;
        let gains = design
            .samples(&tally)
            .skip(1)
            .map(|sample| learner.aim.as_improvement(sample.change(&metric)));
        self.curve = generations.into_iter().zip(gains).collect();
        Ok(())
    }
}
