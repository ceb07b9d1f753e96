//! Asks each seat's strategy for its decisions, one at a time. It serves every game's reference
//! engine.

use std::sync::Arc;

use crate::error::Result;
use crate::model::{
    Coach, DecisionPoint, Observation, Player, Policy, RuleCounts, RustPlayer, TableConfig,
};
use crate::random::GameId;
use crate::script::{Common, Input, NO, Program, Script, YES};

/// The cache of one decision's features is searched from its start, so it is kept this short. A
/// choice among hundreds of options would otherwise take quadratic time.
const MAX_CACHED_FEATURES: usize = 128;

/// The strategy of each seat in one seating, ready to be asked.
pub(crate) struct Agents(pub(super) Vec<Agent>);

#[derive(Clone)]
pub(super) enum Agent {
    Script(Vec<Program>),
    Coached(Vec<Program>, Arc<dyn Coach>),
    Rust(RustPlayer),
}

impl Agent {
    pub fn of_script(table: &TableConfig, script: &Script, seat: usize) -> Self {
        Self::Script(table.script_for_seat(script, seat).bind())
    }
}

impl Agents {
    /// `players` must be in seat order.
    pub fn new(table: &TableConfig, players: &[Player]) -> Self {
        let mut agents = Vec::new();
        for (seat, player) in players.iter().enumerate() {
            agents.push(match &player.policy {
                Policy::Rust(strategy) => Agent::Rust(RustPlayer::new(
                    &player.name,
                    strategy.clone(),
                    table.game.schema().clone(),
                )),
                Policy::Script { script, .. } => Agent::of_script(table, script, seat),
                Policy::Coached { script, coach } => {
                    Agent::Coached(table.script_for_seat(script, seat).bind(), coach.clone())
                }
            });
        }
        Self(agents)
    }

    /// Counters, all 0, for how often each rule of each seat's strategy decides. Each kind of
    /// decision has one extra counter, for when no rule applies.
    pub fn zeroed_rule_counts(&self) -> RuleCounts {
        let zeros = |agent: &Agent| match agent {
            Agent::Script(programs) | Agent::Coached(programs, _) => programs
                .iter()
                .map(|program| vec![0; program.rules.len() + 1])
                .collect(),
            Agent::Rust(..) => Vec::new(),
        };
        self.0.iter().map(zeros).collect()
    }

    /// The option that the strategy of `point.seat` takes, or `None` if none of its rules applies.
    /// `win_chance` gives an option's chance to win, for a strategy that searches ahead.
    pub fn decide(
        &self,
        state: &impl Observation,
        id: GameId,
        point: &DecisionPoint,
        counts: Option<&mut RuleCounts>,
        win_chance: &mut impl FnMut(usize) -> f64,
    ) -> Result<Option<usize>> {
        let program = match &self.0[point.seat] {
            Agent::Script(programs) | Agent::Coached(programs, _) => &programs[point.decision],
            Agent::Rust(player) => return player.ask(state, self.0.len(), point, id).map(Some),
        };
        // The values that rules read from the state (features) are cached for this decision, since
        // many rules may read one feature and some features search the board. With two rules or
        // fewer, as in any yes/no decision, caching would cost more than it saves.
        let mut features: Vec<((usize, usize), f64)> = Vec::new();
        let mut feature =
            |asked: (usize, usize)| match features.iter().find(|(known, _)| *known == asked) {
                Some(&(_, value)) => value,
                None if program.rules.len() <= 2 || features.len() == MAX_CACHED_FEATURES => {
                    state.feature(asked.0, asked.1)
                }
                None => {
                    features
                        .push_mut((asked, state.feature(asked.0, asked.1)))
                        .1
                }
            };
        let mut read = |input, option| match input {
            Input::Feature(index) => feature((index, option)),
            Input::Random(place) => id.random(point.moment, place, option),
            Input::Temper => id.temper(point.seat),
            Input::Common(Common::Round) => point.round.into(),
            Input::Common(Common::WinChance) => win_chance(option),
            Input::Common(Common::WinChanceYes) => win_chance(YES),
            Input::Common(Common::WinChanceNo) => win_chance(NO),
            Input::Common(other) => unreachable!("binding replaces {other:?}"),
        };
        let choice = program.choose(
            &point.offered,
            |option| state.name_of_option(option),
            &mut read,
        );
        if let Some(counts) = counts {
            counts[point.seat][point.decision]
                [choice.map_or(program.rules.len(), |choice| choice.rule)] += 1;
        }
        let option = choice.map(|choice| choice.option);
        Ok(match &self.0[point.seat] {
            Agent::Coached(_, coach) => coach.review(state, point, id, option),
            _ => option,
        })
    }
}
