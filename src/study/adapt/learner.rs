//! A strategy at one table, with the parameters that training may set.

use crate::error::Result;
use crate::model::{Player, Policy, PostWinPhase, TableConfig};
use crate::scenario::{Override, ParamRange, Scenario};
use crate::script::{Expr, Program, Script};
use crate::study::measure::{Measure, WIN_RATE};

/// A value for each parameter that is being trained, in the order of [`Learner::ranges`].
pub(crate) type ParamValues = Vec<f64>;

#[derive(Clone)]
pub(crate) struct Learner {
    /// The scenario of the table that training plays at. At least one seat plays `strategy`.
    pub scenario: Scenario,
    pub strategy: String,
    /// The metric that training optimises for the strategy's player, such as its win rate.
    pub aim: Measure,
    /// The parameters that are trained.
    pub ranges: Vec<ParamRange>,
    /// Parameters that have a range but are not trained, because under these rules they cannot
    /// affect the metric being optimised. Training would only move them at random.
    pub held: Vec<ParamRange>,
    /// Fixed opponents that the strategy is trained to beat. If `None`, it is trained by self-play.
    pub rivals: Option<TableConfig>,
    /// The seat of the one player who tries out candidate parameter values, before seats rotate.
    pub(super) seat: usize,
    /// The scenario's players and rules, with the parameter values from before training.
    untrained: TableConfig,
}

impl Learner {
    /// Builds a learner for each of `scenarios`, which must all have the same strategy file in
    /// `seat`. All the learners train the same parameters: those of `ranges` that can affect the
    /// metric `aim` at any of the tables.
    pub fn at_tables(
        scenarios: &[Scenario],
        seat: usize,
        ranges: &[ParamRange],
        aim: &Measure,
    ) -> Result<Vec<Self>> {
        let mut learners = Vec::new();
        let mut scripts = Vec::new();
        for scenario in scenarios {
            let learner = Self {
                scenario: scenario.clone(),
                strategy: scenario.player_names()[seat].clone(),
                aim: aim.clone(),
                ranges: Vec::new(),
                held: Vec::new(),
                rivals: None,
                seat,
                untrained: scenario.resolve()?.table,
            };
            scripts
                .extend((0..learner.players()).map(|seat| learner.script_before_aftermath(seat)));
            learners.push(learner);
        }
        let read: Vec<&Expr> = scripts.iter().flat_map(Script::leaves).collect();
        for learner in &mut learners {
            // Train the parameters that the strategy reads, and hold the others fixed. A parameter
            // with a list of allowed values is always trained, since it must end on one of them.
            (learner.ranges, learner.held) = ranges
                .iter()
                .cloned()
                .partition(|range| range.is_listed() || read.contains(&&Expr::Param(range.index)));
        }
        Ok(learners)
    }

    pub fn players(&self) -> usize {
        self.untrained.players.len()
    }

    /// The value that the scenario gives a parameter, which may be outside its range.
    pub fn value_before(&self, range: &ParamRange) -> f64 {
        self.script().params[range.index].value
    }

    pub fn values_before(&self) -> ParamValues {
        self.ranges
            .iter()
            .map(|range| self.value_before(range))
            .collect()
    }

    /// A warning for each parameter whose value before training is outside its range.
    pub fn range_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for range in self.ranges.iter().filter(|range| !range.is_listed()) {
            let before = self.value_before(range);
            let start = before.clamp(range.low, range.high);
            if start != before {
                warnings.push(format!(
                    "`{}` is {before}, outside its range of {}, so training starts from {start}",
                    self.key(range),
                    range.text
                ));
            }
        }
        warnings
    }

    /// Rounds `value` to the nearest value that training may give the parameter of `range`.
    pub(super) fn round_to_allowed(&self, range: &ParamRange, value: f64) -> f64 {
        range.round_to_allowed(value, self.value_before(range).clamp(range.low, range.high))
    }

    /// Averages the sets of parameter values in `all`, which must not be empty, and rounds each
    /// average to the nearest value that its parameter allows.
    pub(super) fn mean(&self, all: &[ParamValues]) -> ParamValues {
        let mut mean = Vec::new();
        for (param, range) in self.ranges.iter().enumerate() {
            let sum: f64 = all.iter().map(|values| values[param]).sum();
            mean.push(self.round_to_allowed(range, sum / all.len() as f64));
        }
        mean
    }

    /// The key that sets a parameter, such as `expert.nerve`.
    pub fn key(&self, range: &ParamRange) -> String {
        format!("{}.{}", self.strategy, range.name)
    }

    /// The keys of the parameters that are trained.
    pub fn keys(&self) -> Vec<String> {
        self.ranges.iter().map(|range| self.key(range)).collect()
    }

    pub fn overrides(&self, values: &[f64]) -> Vec<Override> {
        let mut overrides = Vec::new();
        for (range, &value) in self.ranges.iter().zip(values) {
            let change = Override::new("set", &self.key(range), range.text_of(value));
            overrides.push(change.expect("a number is a value"));
        }
        overrides
    }

    /// The table at which one player tries candidate parameter values. It is `self.rivals` if that
    /// is set. Otherwise it is the scenario's table, where every player of the strategy uses
    /// `values`.
    pub fn trial_table(&self, values: &[f64]) -> Result<TableConfig> {
        match &self.rivals {
            Some(rivals) => Ok(rivals.clone()),
            None => Ok(self
                .scenario
                .with_all(&self.overrides(values))?
                .resolve()?
                .table),
        }
    }

    /// A player who follows the strategy, with its trained parameters set to `values`.
    pub fn player(&self, values: &[f64]) -> Player {
        let mut player = self.untrained.players[self.seat].clone();
        if let Policy::Script { script, .. } = &mut player.policy {
            for (range, &value) in self.ranges.iter().zip(values) {
                script.params[range.index].value = value;
            }
        }
        player
    }

    /// The game's aftermath: the play that goes on after the winner is known. Training for the win
    /// rate cannot judge decisions made there. `None` if there is none, or another metric is
    /// trained.
    pub fn post_win_phase(&self) -> Option<&PostWinPhase> {
        self.scenario
            .schema()
            .aftermath
            .as_ref()
            .filter(|_| self.aims_to_win())
    }

    /// The program for each of the game's decisions that a player with the parameter `values`
    /// follows in the aftermath, which is the play that goes on after the winner is known.
    pub fn aftermath_programs(&self, aftermath: &PostWinPhase, values: &[f64]) -> Vec<Program> {
        let script = self
            .untrained
            .script_for_seat(script_of(&self.player(values)), self.seat);
        script.with_feature(aftermath.feature, 1.0).bind()
    }

    /// The trained parameters that the strategy also reads in the aftermath, which is the play that
    /// goes on after the winner is known.
    pub fn read_in_aftermath(&self, aftermath: &PostWinPhase) -> Vec<&ParamRange> {
        let seated = self.untrained.script_for_seat(self.script(), self.seat);
        let mut script = seated.with_feature(aftermath.feature, 1.0);
        let programs = aftermath
            .decisions
            .iter()
            .map(|&decision| script.programs[decision].clone());
        script.programs = programs.collect();
        let read = script.leaves();
        self.ranges
            .iter()
            .filter(|range| read.contains(&&Expr::Param(range.index)))
            .collect()
    }

    pub(super) fn aims_to_win(&self) -> bool {
        self.aim.name == WIN_RATE
    }

    /// The strategy's script for a player in `seat`. When training for the win rate, it leaves out
    /// whatever applies only after the winner is known, since that cannot affect who wins.
    fn script_before_aftermath(&self, seat: usize) -> Script {
        let mut script = self.untrained.script_for_seat(self.script(), seat);
        let Some(aftermath) = self.post_win_phase() else {
            return script;
        };
        for &decision in aftermath.own_decisions.iter() {
            script.programs[decision] = Program::default();
        }
        script.with_feature(aftermath.feature, 0.0)
    }

    fn script(&self) -> &Script {
        script_of(&self.untrained.players[self.seat])
    }
}

fn script_of(player: &Player) -> &Script {
    match &player.policy {
        Policy::Script { script, .. } => script,
        _ => unreachable!("only a strategy file has ranges"),
    }
}
