//! A strategy at one table, with the parameters that training may set.

use crate::error::Result;
use crate::model::{Aftermath, Player, Policy, TableConfig};
use crate::scenario::{Override, ParamRange, Scenario};
use crate::script::{Expr, Program, Script};
use crate::study::measure::{Measure, WIN_RATE};

/// A value for each of [`Learner::ranges`].
pub(crate) type ParamValues = Vec<f64>;

#[derive(Clone)]
pub(crate) struct Learner {
    /// The table, which seats the strategy.
    pub scenario: Scenario,
    pub strategy: String,
    /// The rate that the strategy tries to improve.
    pub aim: Measure,
    /// The parameters that are trained.
    pub ranges: Vec<ParamRange>,
    /// Parameters that cannot change the aim under these rules. Only noise would move them, so
    /// they keep their values.
    pub held: Vec<ParamRange>,
    /// A fixed table to find the best reply to. If there is none, the strategy plays itself.
    pub rivals: Option<TableConfig>,
    /// The seat where other values are tried, before seats rotate.
    pub(super) seat: usize,
    /// The scenario's table, with the values from before training.
    untrained: TableConfig,
}

impl Learner {
    /// A learner for each of `scenarios`, whose `seat` holds the same strategy file. All train the
    /// same parameters: those of `ranges` that matter at any of the tables.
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
            // A listed parameter must take one of its values, whether it matters or not.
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

    /// The nearest value that training may give a parameter.
    pub(super) fn nearest(&self, range: &ParamRange, value: f64) -> f64 {
        range.nearest(value, self.value_before(range).clamp(range.low, range.high))
    }

    /// For each parameter, the allowed value nearest to its mean in `all`, which is not empty.
    pub(super) fn mean(&self, all: &[ParamValues]) -> ParamValues {
        let mut mean = Vec::new();
        for (param, range) in self.ranges.iter().enumerate() {
            let sum: f64 = all.iter().map(|values| values[param]).sum();
            mean.push(self.nearest(range, sum / all.len() as f64));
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

    /// The table that new values are tried at: the rivals, or else the scenario's table where all
    /// who play the strategy have `values`.
    pub fn opponents(&self, values: &[f64]) -> Result<TableConfig> {
        match &self.rivals {
            Some(rivals) => Ok(rivals.clone()),
            None => Ok(self
                .scenario
                .with_all(&self.overrides(values))?
                .resolve()?
                .table),
        }
    }

    /// One player of the strategy, with `values`.
    pub fn player(&self, values: &[f64]) -> Player {
        let mut player = self.untrained.players[self.seat].clone();
        if let Policy::Script { script, .. } = &mut player.policy {
            for (range, &value) in self.ranges.iter().zip(values) {
                script.params[range.index].value = value;
            }
        }
        player
    }

    /// The part of the game that comes after the win, if the aim is to win and so cannot judge it.
    pub fn aftermath(&self) -> Option<&Aftermath> {
        self.scenario
            .schema()
            .aftermath
            .as_ref()
            .filter(|_| self.aims_to_win())
    }

    /// For each decision, how a player with `values` decides it in the aftermath.
    pub fn aftermath_programs(&self, aftermath: &Aftermath, values: &[f64]) -> Vec<Program> {
        let script = self
            .untrained
            .seated(script_of(&self.player(values)), self.seat);
        script.with_feature(aftermath.feature, 1.0).bind()
    }

    /// The trained parameters that the strategy also reads in the aftermath.
    pub fn read_in_aftermath(&self, aftermath: &Aftermath) -> Vec<&ParamRange> {
        let seated = self.untrained.seated(self.script(), self.seat);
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

    /// The script as a player in `seat` follows it, while its decisions can still change the aim.
    fn script_before_aftermath(&self, seat: usize) -> Script {
        let mut script = self.untrained.seated(self.script(), seat);
        let Some(aftermath) = self.aftermath() else {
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
        Policy::Rust(_) => unreachable!("only a strategy file has ranges"),
    }
}
