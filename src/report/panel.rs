//! Seats casual and strong players under any rules, and asks them the checks.

use std::cell::OnceCell;
use std::rc::Rc;

use super::cast::{CASUAL_SLIPS, Cast, StrongTraining, Trained};
use super::check::{Answer, Check};
use super::definition::ReportDefinition;
use super::lab::{Lab, Memo, without_games_and_goals};
use super::played::{PlayedTable, RequiredEndings, Role, SampleSize};
use super::venue::Venue;
use crate::error::Result;
use crate::model::LEARNER;
use crate::scenario::{Goal, Scenario};
use crate::study::nth_seed;

/// A short retraining of the strong players, for changed rules, plays a full training's games
/// divided by this. We judge that enough, because it starts from parameters that are already good.
const SHORT_TRAINING_GAMES_DIVISOR: u64 = 16;
/// A training that starts from nothing, but whose players the page does not describe, plays a full
/// training's games divided by this.
const SIDE_TRAINING_GAMES_DIVISOR: u64 = 4;
/// How many further trainings show how much a figure depends on the luck of one.
const OTHER_TRAININGS: u64 = 2;
/// They are played only for a figure within this factor of its bar. In the built-in games,
/// trainings differ by under a fifth of a bar.
const NEAR_BAR_FACTOR: f64 = 1.5;
/// An interval is widened to this many standard deviations of the trainings' figures. It is more
/// than the usual two, because three figures give only a rough deviation.
const MARGIN_IN_TRAINING_DEVIATIONS: f64 = 2.5;

/// Supplies a report's two standard kinds of player, casual and strong, for any rules. It holds
/// what the strong players have learned, and the `Lab` that plays and caches their games.
pub(super) struct Panel {
    pub lab: Rc<Lab>,
    pub definition: Rc<ReportDefinition>,
    pub cast: Cast,
    /// The author's goals. A check is not asked if one of them takes its place.
    goals: Vec<Goal>,
    /// The rules that `usual` was trained for.
    usual_rules: Scenario,
    /// Retraining for changed rules starts from here.
    usual: Trained,
    /// The key is a table at which everyone plays the untrained strong strategy.
    trained: Memo<Scenario, Trained>,
    /// Strong players who were trained apart from these, with other seeds.
    others: OnceCell<Vec<Panel>>,
}

impl Panel {
    /// A panel whose strong players have yet to be trained for `rules`.
    pub fn new(lab: Lab, definition: ReportDefinition, rules: &Scenario) -> Self {
        Self {
            lab: Rc::new(lab),
            cast: Cast::usual(&definition, rules),
            definition: Rc::new(definition),
            goals: rules.goals.clone(),
            usual_rules: without_games_and_goals(rules),
            usual: Trained::default(),
            trained: Memo::new(),
            others: OnceCell::new(),
        }
    }

    /// Trains the strong players in full for the scenario's own `rules`. If they are the learner
    /// and one of the game's own strategies beats it, that one becomes the strong player.
    pub fn train_for_usual_rules(&mut self, rules: &Scenario) -> Result<StrongTraining> {
        let mut training = self.train_fully(rules)?;
        if training.trained.learned.is_some()
            && let learners = self.seat(Role::Strong, rules, &training.trained)?
            && let Some(better) = Cast::better_than_learner(&self.lab, &learners)?
        {
            self.cast.strong = better;
            training = self.train_fully(rules)?;
        }
        self.usual_rules = rules.clone();
        self.usual = training.trained.clone();
        Ok(training)
    }

    /// Trains the strong players as the `train` command does. From then on they use what they have
    /// learned whenever they play under `rules`.
    pub fn train_fully(&self, rules: &Scenario) -> Result<StrongTraining> {
        let untrained = self.untrained(rules)?;
        let mut training = StrongTraining::default();
        if self.can_train(rules, &untrained)? {
            training = StrongTraining::run(&self.lab, &untrained)?;
        }
        self.trained.set(untrained, training.trained.clone());
        Ok(training)
    }

    /// A panel of the same kinds of player, who were trained apart from these with `seed`.
    pub fn trained_apart(&self, seed: u64) -> Result<Self> {
        let mut untrained = self.untrained(&self.usual_rules)?;
        untrained.seed = seed;
        let mut usual = Trained::default();
        if self.can_train(&self.usual_rules, &untrained)? {
            usual = usual.trained_on(&self.lab, &untrained, SIDE_TRAINING_GAMES_DIVISOR)?;
        }
        let panel = Self {
            lab: self.lab.clone(),
            definition: self.definition.clone(),
            cast: self.cast.clone(),
            goals: self.goals.clone(),
            usual_rules: self.usual_rules.clone(),
            usual: usual.clone(),
            trained: Memo::new(),
            others: OnceCell::from(Vec::new()),
        };
        panel.trained.set(untrained, usual.clone());
        panel.trained.set(self.untrained(&self.usual_rules)?, usual);
        Ok(panel)
    }

    /// What the strong players know under `rules`. If they have not yet been trained for those,
    /// they first get a short training.
    pub fn trained_for(&self, rules: &Scenario) -> Result<Trained> {
        let untrained = self.untrained(rules)?;
        self.trained.get_or(untrained.clone(), || {
            if !self.can_train(rules, &untrained)? {
                return Ok(self.usual.clone());
            }
            self.usual
                .trained_on(&self.lab, &untrained, SHORT_TRAINING_GAMES_DIVISOR)
        })
    }

    /// Returns `rules` with casual or strong players in every seat, as `role` says, trained for
    /// those rules.
    pub fn scenario_for_role(&self, role: Role, rules: &Scenario) -> Result<Scenario> {
        if role == Role::Casual && self.cast.casual != LEARNER {
            return self.all_playing(rules, &self.cast.casual);
        }
        self.seat(role, rules, &self.trained_for(rules)?)
    }

    /// Returns `rules` with casual or strong players in every seat, who know what is `trained`.
    pub fn seat(&self, role: Role, rules: &Scenario, trained: &Trained) -> Result<Scenario> {
        match role {
            Role::Casual if self.cast.casual != LEARNER => {
                self.all_playing(rules, &self.cast.casual)
            }
            Role::Casual => {
                let learners = trained.applied_to(&self.untrained(rules)?)?;
                learners.with_set(&format!("{LEARNER}.slips"), CASUAL_SLIPS)
            }
            _ => trained.applied_to(&self.untrained(rules)?),
        }
    }

    pub fn play(&self, role: Role, rules: &Scenario, size: SampleSize) -> Result<PlayedTable> {
        self.lab
            .play(role, self.scenario_for_role(role, rules)?, size)
    }

    /// Plays `rules` with players who know only what they learned for the scenario's own rules.
    pub fn play_without_retraining(
        &self,
        role: Role,
        rules: &Scenario,
        size: SampleSize,
    ) -> Result<PlayedTable> {
        self.lab
            .play(role, self.seat(role, rules, &self.usual)?, size)
    }

    /// Answers, for `players`, each check that `is_asked` accepts and that no goal replaces.
    pub fn answer_checks(
        &self,
        players: &PlayedTable,
        venue: &Venue,
        is_asked: impl Fn(&Check) -> bool,
    ) -> Result<Vec<Answer>> {
        let mut answers = Vec::new();
        for check in self.definition.checks_of_rules().filter(is_asked) {
            if check.replacing_goal(&self.goals).is_none()
                && let Some(answer) = check.measure_and_judge(&self.lab, players)?
            {
                answers.push(Answer {
                    venue: venue.clone(),
                    ..answer
                });
            }
        }
        Ok(answers)
    }

    /// Answers every check for casual and then for strong players at `venue`. A gap that is unclear
    /// is measured again on more games, and a close call allows for the luck of the training.
    pub fn answer_surely(&self, venue: &Venue) -> Result<Vec<Answer>> {
        let mut answers = Vec::new();
        for role in [Role::Casual, Role::Strong] {
            let size = if venue.is_main {
                SampleSize::Large
            } else {
                SampleSize::Full
            };
            let players = self.play(role, &venue.rules, size)?;
            // A fault that no rule mends says nothing new at another table.
            let is_asked = |check: &Check| venue.is_main || check.remedy.is_none();
            for mut answer in self.answer_checks(&players, venue, is_asked)? {
                let mut players = players.clone();
                if answer.is_too_close_to_call() || answer.needs_more_games {
                    players = self.play(role, &venue.rules, SampleSize::Large)?;
                    answer = answer.asked_of(&self.lab, &players)?;
                }
                answers.push(self.with_spread_of_trainings(answer, &players)?);
            }
        }
        Ok(answers)
    }

    /// If trained players gave `answer` and its figure is near its bar: widens the interval by how
    /// much the figure differs between trainings, and judges it again.
    fn with_spread_of_trainings(&self, answer: Answer, players: &PlayedTable) -> Result<Answer> {
        let role = players.role;
        let is_near = (1.0 / NEAR_BAR_FACTOR..NEAR_BAR_FACTOR).contains(&answer.ratio_to_limit());
        let was_trained = self.usual.learned.is_some() || !self.usual.values.is_empty();
        let is_of_trained = was_trained && (role == Role::Strong || self.cast.casual == LEARNER);
        if !(is_near && is_of_trained && answer.is_judged() && answer.otherwise.is_none()) {
            return Ok(answer);
        }
        let mut figures = vec![answer.figure.value];
        for other in self.other_panels()? {
            let theirs = other.play(role, &answer.venue.rules, SampleSize::Large)?;
            figures.push(answer.asked_of(&self.lab, &theirs)?.figure.value);
        }
        let margin = MARGIN_IN_TRAINING_DEVIATIONS * standard_deviation(&figures);
        Ok(answer.widened(players, margin))
    }

    fn other_panels(&self) -> Result<&[Self]> {
        if let Some(others) = self.others.get() {
            return Ok(others);
        }
        let seeds = (0..OTHER_TRAININGS).map(|n| nth_seed(self.usual_rules.seed, "spread", n));
        let others = seeds
            .map(|seed| self.trained_apart(seed))
            .collect::<Result<_>>()?;
        Ok(self.others.get_or_init(|| others))
    }

    /// `rules` with the strong strategy in every seat, before any training.
    fn untrained(&self, rules: &Scenario) -> Result<Scenario> {
        let mut table = self.all_playing(rules, &self.cast.strong)?;
        if self.cast.strong == LEARNER {
            table = self.lab.with_scaled_lessons(&table.without_learned()?)?;
        }
        Ok(table)
    }

    /// Returns `rules` with `strategy` in every seat. If the seats are not alike, as when each has
    /// a fixed character, the players take each seat in turn.
    fn all_playing(&self, rules: &Scenario, strategy: &str) -> Result<Scenario> {
        let mut table = without_games_and_goals(rules)
            .without_seat_params()
            .all_playing(strategy)?;
        table.rotate |= (self.definition.seats_differ)(rules);
        Ok(table)
    }

    /// Whether the strong players can be trained under `rules`. The learner always can. Another
    /// strategy needs opponents, games that have winners, and parameters with ranges.
    fn can_train(&self, rules: &Scenario, untrained: &Scenario) -> Result<bool> {
        if untrained.is_stand_in(&self.cast.strong) {
            return Ok(true);
        }
        let ranges = untrained
            .ranges_of(&self.cast.strong, &[])
            .unwrap_or_default();
        if ranges.is_empty() {
            return Ok(false);
        }
        let casual = self.play(Role::Casual, rules, SampleSize::Eighth)?;
        Ok(casual.has_rivals() && casual.meets(RequiredEndings::SomeWinners))
    }
}

fn standard_deviation(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values
        .iter()
        .map(|value| (value - mean) * (value - mean))
        .sum();
    (squares / (count - 1.0)).sqrt()
}
