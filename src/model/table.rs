//! A table as the engines receive it: a game, its rules, and who sits where.

use std::any::Any;
use std::sync::Arc;

use super::bot::Strategy;
use super::key::ListBy;
use super::rule_values::RuleValues;
use super::schema::Schema;
use super::simulation::Simulation;
use super::state::{DecisionPoint, Observation};
use crate::error::Result;
use crate::random::GameId;
use crate::script::{Expr, KEY_PREFIX, Script};
use crate::vector::Engine;

/// The most seats at a table. The engines keep a set of seats in the bits of one byte.
pub(crate) const MAX_PLAYERS: usize = 8;

#[derive(Clone)]
pub(crate) struct TableConfig {
    pub game: Arc<dyn AnyGame>,
    pub rules: RuleValues,
    pub players: Vec<Player>,
    /// If the game can fail in play, as a game file can: the scenario that the table was made from,
    /// for the command that replays the failure. Its type belongs to a higher layer.
    pub origin: Option<Arc<dyn Any + Send + Sync>>,
}

impl TableConfig {
    /// The names of the strategies at the table, each once, in seat order.
    pub fn strategy_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for player in &self.players {
            if !names.contains(&player.name.as_str()) {
                names.push(&player.name);
            }
        }
        names
    }

    /// A copy of the compiled strategy `script` for the player in `seat`, counted from 0, with each
    /// `rules.KEY` replaced by that seat's value of the rule.
    pub fn script_for_seat(&self, script: &Script, seat: usize) -> Script {
        script.seated(seat, self.players.len(), |key| {
            self.rules.seen_from(seat, key)
        })
    }

    /// Fails if a rule is set to a list by seat that has no entry for some player.
    pub fn check_lists_by_seat(&self) -> Result<()> {
        for key in &self.game.schema().keys {
            if key.list == Some(ListBy::Seat)
                && let Some(entries) = self.rules.value(&key.name).as_list()
            {
                self.rules
                    .check_seats(&key.name, entries.len(), self.players.len())?;
            }
        }
        Ok(())
    }

    /// Fails if a strategy reads `rules.KEY` as one number while that rule is set to a list with a
    /// number for each square of the board.
    pub fn check_keys_read(&self) -> Result<()> {
        for Player { name, policy } in &self.players {
            let Policy::Script { script, search } = policy else {
                continue;
            };
            let base = search.iter().map(|search| &search.base);
            for leaf in [script].into_iter().chain(base).flat_map(Script::leaves) {
                if let Expr::Key(key) = leaf
                    && self.rules.value(key).is_list()
                    && self
                        .game
                        .schema()
                        .key(key)
                        .is_some_and(|key| key.list == Some(ListBy::Square))
                {
                    let message = format!(
                        "`{name}` reads `{KEY_PREFIX}{key}` as one number, but it is a list by \
                         square"
                    );
                    return Err(self.rules.error_about_keys(&[key], message));
                }
            }
        }
        Ok(())
    }

    /// Whether any player uses play-outs, which makes games far slower.
    pub fn uses_play_outs(&self) -> bool {
        self.players.iter().any(Player::uses_play_outs)
    }
}

#[derive(Clone)]
pub(crate) struct Player {
    /// The strategy's name, as in `win_rate.NAME`.
    pub name: String,
    pub policy: Policy,
}

impl Player {
    pub fn uses_play_outs(&self) -> bool {
        matches!(
            self.policy,
            Policy::Script {
                search: Some(_),
                ..
            }
        )
    }
}

/// How one seat decides. A `Script` is a compiled strategy file, with this seat's parameter values.
#[derive(Clone)]
pub(crate) enum Policy {
    Script {
        script: Script,
        search: Option<PlayoutSearch>,
    },
    Rust(Arc<dyn Strategy>),
    /// A strategy file whose every decision a coach sees, and may overrule. Only the reference
    /// engine can play it.
    Coached {
        script: Script,
        coach: Arc<dyn Coach>,
    },
}

/// Our own code at a player's side, which counts its decisions or makes them while it learns.
pub(crate) trait Coach: Send + Sync {
    /// The option to take, given the `choice` of the player's rules. `None` stands for the
    /// decision's default.
    fn review(
        &self,
        seen: &dyn Observation,
        point: &DecisionPoint,
        id: GameId,
        choice: Option<usize>,
    ) -> Option<usize>;
}

impl Policy {
    /// Whether both policies are the same compiled strategy with the same parameter values. It is
    /// always false for a policy that uses play-outs or is written in Rust.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (
                Self::Script {
                    script: a,
                    search: None,
                },
                Self::Script {
                    script: b,
                    search: None,
                },
            ) => a == b,
            _ => false,
        }
    }
}

/// How a strategy estimates an option's chance to win: by playing the game out many times.
#[derive(Clone)]
pub(crate) struct PlayoutSearch {
    pub playouts: u32,
    /// The strategy that every seat plays in a play-out. It does not search itself.
    pub base: Script,
}

/// A [`Game`](super::Game) with its type erased, so that different games fit in one list. It has no
/// rule values yet: [`Self::prepare`] supplies them.
pub(crate) trait AnyGame: Send + Sync {
    fn schema(&self) -> &Arc<Schema>;

    /// Checks that the keys fit together, fills in those that follow from others, and returns
    /// warnings.
    fn check(&self, rules: &mut RuleValues, players: usize) -> Result<Vec<String>>;

    /// The name of another rule whose value in `rules` makes the game ignore the rule `key`, if
    /// any.
    fn overrider(&self, rules: &RuleValues, key: &str) -> Option<String>;

    /// Gets the table ready to play, with each player moved `rotation` seats on.
    fn prepare(
        &self,
        table: &TableConfig,
        rotation: usize,
        engine: Engine,
    ) -> Result<Box<dyn Simulation>>;
}
