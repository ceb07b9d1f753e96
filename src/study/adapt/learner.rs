//! A strategy whose values may change, and the games that try other values for one of its players.

use crate::engine::{Design, Part, Runner, Scope};
use crate::error::Result;
use crate::model::{Aftermath, Estimates, Player, Policy, TableConfig};
use crate::scenario::{Override, ParamRange, Scenario};
use crate::script::{Expr, Program, Script};
use crate::stats::Estimate;
use crate::study::measure::{Measure, NEWCOMER, WIN_RATE};
use crate::vector::Engine;

/// By [`Learner::ranges`].
pub(crate) type Values = Vec<f64>;

/// Where one training ended.
pub(crate) struct Ending {
    pub values: Values,
    /// Among listed values: another at which it could well have ended.
    pub rival: Option<f64>,
    pub games: u64,
}

/// The games that some candidates each play.
pub(crate) struct Trial {
    pub seed: u64,
    /// At most.
    pub games: u64,
    /// Without one, they play every rotation of the table.
    pub rotation: Option<usize>,
}

pub struct Learner {
    /// It seats the strategy.
    pub scenario: Scenario,
    pub strategy: String,
    pub aim: Measure,
    pub ranges: Vec<ParamRange>,
    /// Those that cannot change the aim under these rules. Only noise would move them, so they keep their values.
    pub held: Vec<ParamRange>,
    /// The scenario's own.
    table: TableConfig,
    /// Where other values are tried. Seats rotate from there.
    seat: usize,
}

impl Learner {
    /// `seat` holds the strategy, which is a file.
    pub fn new(scenario: &Scenario, seat: usize, ranges: Vec<ParamRange>, aim: Measure) -> Result<Self> {
        let (table, strategy) = (scenario.resolve()?.table, scenario.player_names()[seat].clone());
        let mut learner = Self { scenario: scenario.clone(), strategy, aim, ranges, held: Vec::new(), table, seat };
        let scripts: Vec<Script> = (0..learner.players()).map(|seat| learner.while_it_matters(seat)).collect();
        let leaves: Vec<&Expr> = scripts.iter().flat_map(Script::leaves).collect();
        // A listed parameter must take one of its values, whether that matters or not.
        let is_learned = |range: &ParamRange| range.is_listed() || leaves.contains(&&Expr::Param(range.index));
        (learner.ranges, learner.held) = learner.ranges.into_iter().partition(is_learned);
        Ok(learner)
    }

    /// What the scenario gives a parameter, which may be outside its range.
    pub fn value_before(&self, range: &ParamRange) -> f64 {
        script_of(&self.table.players[self.seat]).params[range.index].value
    }

    pub fn start(&self) -> Values {
        self.ranges.iter().map(|range| self.value_before(range)).collect()
    }

    /// A warning for each parameter whose value from before is outside its range.
    pub fn starts_outside(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for range in self.ranges.iter().filter(|range| !range.is_listed()) {
            let before = self.value_before(range);
            let start = before.clamp(range.low, range.high);
            if start != before {
                let (key, text) = (self.key(range), &range.text);
                warnings
                    .push(format!("`{key}` is {before}, outside its range of {text}, so training starts from {start}"));
            }
        }
        warnings
    }

    /// The nearest value that training may give a parameter.
    pub fn nearest(&self, range: &ParamRange, value: f64) -> f64 {
        range.nearest(value, self.value_before(range).clamp(range.low, range.high))
    }

    /// Of one or more.
    pub fn mean(&self, all: &[Values]) -> Values {
        let mean = |index: usize| all.iter().map(|values| values[index]).sum::<f64>() / all.len() as f64;
        self.ranges.iter().enumerate().map(|(index, range)| self.nearest(range, mean(index))).collect()
    }

    pub fn key(&self, range: &ParamRange) -> String {
        format!("{}.{}", self.strategy, range.name)
    }

    /// Those of the parameters that are learned.
    pub fn keys(&self) -> Vec<String> {
        self.ranges.iter().map(|range| self.key(range)).collect()
    }

    pub fn overrides(&self, values: &[f64]) -> Vec<Override> {
        let set = |(range, &value): (&ParamRange, &f64)| {
            Override::new("set", &self.key(range), range.text_of(value)).expect("a number is a value")
        };
        self.ranges.iter().zip(values).map(set).collect()
    }

    /// The part of the game that the aim cannot judge, if there is one.
    pub fn aftermath(&self) -> Option<&Aftermath> {
        self.scenario.schema().aftermath.as_ref().filter(|_| self.aims_to_win())
    }

    /// The programs with these values in the aftermath, by decision.
    pub fn afterwards(&self, aftermath: &Aftermath, values: &[f64]) -> Vec<Program> {
        self.table.seated(script_of(&self.player(values)), self.seat).with_feature(aftermath.feature, 1.0).bind()
    }

    /// The trained parameters that those programs read too.
    pub fn read_afterwards(&self, aftermath: &Aftermath) -> Vec<&ParamRange> {
        let mut script = self
            .table
            .seated(script_of(&self.table.players[self.seat]), self.seat)
            .with_feature(aftermath.feature, 1.0);
        script.programs = aftermath.decisions.iter().map(|&decision| script.programs[decision].clone()).collect();
        let leaves = script.leaves();
        self.ranges.iter().filter(|range| leaves.contains(&&Expr::Param(range.index))).collect()
    }

    pub fn players(&self) -> usize {
        self.table.players.len()
    }

    /// The scenario's table, where all who play the strategy have these values.
    pub fn table(&self, values: &[f64]) -> Result<TableConfig> {
        Ok(self.scenario.with_all(&self.overrides(values))?.resolve()?.table)
    }

    pub fn player(&self, values: &[f64]) -> Player {
        let mut player = self.table.players[self.seat].clone();
        if let Policy::Script { script, .. } = &mut player.policy {
            self.ranges.iter().zip(values).for_each(|(range, &value)| script.params[range.index].value = value);
        }
        player
    }

    /// A variant for each of `newcomers` at `table`, with the seats rotated.
    pub fn design(&self, table: &TableConfig, newcomers: &[Player], seed: u64, engine: Engine) -> Result<Design> {
        let tables: Vec<TableConfig> = newcomers.iter().map(|newcomer| self.with_newcomer(table, newcomer)).collect();
        self.aimed(Design::new(&tables, seed, true, engine)?, 0)
    }

    /// The aim of one player with each of `candidates` at `table`, all in the same games.
    pub fn try_out(
        &self,
        table: &TableConfig,
        candidates: &[Values],
        Trial { seed, games, rotation }: Trial,
        runner: &Runner,
    ) -> Result<Vec<Estimate>> {
        let play = |index: usize| {
            let (newcomer, engine) = (self.player(&candidates[index]), runner.engine);
            let mut design = match rotation {
                Some(rotation) => self.aimed(
                    Design::of_seating(&self.with_newcomer(table, &newcomer), rotation, seed, engine)?,
                    rotation,
                )?,
                None => self.design(table, &[newcomer], seed, engine)?,
            };
            design.side_by_side = candidates.len();
            let (part, mut tally) = (Part::of(&design), design.empty_tally());
            runner.within(Scope::Candidate(index)).count(part, games / design.games_per_deal(), &mut tally, None)?;
            Ok(design.sample(&tally, 0).get(&self.aim.metric()))
        };
        runner.each(candidates.len(), play).into_iter().collect()
    }

    fn with_newcomer(&self, table: &TableConfig, newcomer: &Player) -> TableConfig {
        let mut table = table.clone();
        table.players[self.seat] = Player { name: NEWCOMER.into(), ..newcomer.clone() };
        table
    }

    /// Has `design` give the newcomer's aim and nothing else, which lets its games end sooner.
    fn aimed(&self, mut design: Design, rotation: usize) -> Result<Design> {
        design.only_wins_of = self.aims_to_win().then_some((self.seat + rotation) % self.players());
        design.track(&self.aim.metric()).map(|()| design)
    }

    fn aims_to_win(&self) -> bool {
        self.aim.name == WIN_RATE
    }

    /// The script as it reads from `seat` for as long as the aim is open.
    fn while_it_matters(&self, seat: usize) -> Script {
        let mut script = self.table.seated(script_of(&self.table.players[self.seat]), seat);
        let Some(aftermath) = self.aftermath() else { return script };
        aftermath.own_decisions.iter().for_each(|&decision| script.programs[decision] = Program::default());
        script.with_feature(aftermath.feature, 0.0)
    }
}

fn script_of(player: &Player) -> &Script {
    match &player.policy {
        Policy::Script { script, .. } => script,
        Policy::Rust(_) => unreachable!("only a file has ranges"),
    }
}
