//! A table as the engines receive it: a game, its rules, and who sits where.

use std::sync::Arc;

use super::bot::Strategy;
use super::rule_values::{RuleValues, Value};
use super::schema::{ListBy, Schema};
use super::simulation::Simulation;
use crate::error::{Error, Result};
use crate::script::{Expr, KEY_PREFIX, Script};
use crate::vector::Engine;

pub(crate) const MAX_PLAYERS: usize = 8;

#[derive(Clone)]
pub(crate) struct TableConfig {
    pub game: &'static dyn AnyGame,
    pub rules: RuleValues,
    pub players: Vec<Player>,
}

impl TableConfig {
    /// The names at the table, each once, in seat order.
    pub fn strategy_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for player in &self.players {
            if !names.contains(&player.name.as_str()) {
                names.push(&player.name);
            }
        }
        names
    }

    /// `script` as the player in `seat`, from 0, reads it.
    pub fn seated(&self, script: &Script, seat: usize) -> Script {
        script.seated(seat, self.players.len(), |key| self.rules.seen_from(seat, key))
    }

    /// Refuses a strategy that reads one number from a key which has one for each square.
    pub fn check_keys_read(&self) -> Result<()> {
        let is_by_square = |key: &str| {
            matches!(self.rules.given(key), Some(Value::Numbers(_)))
                && self.game.schema().key(key).is_some_and(|key| key.list == Some(ListBy::Square))
        };
        for Player { name, policy } in &self.players {
            let Policy::Script { script, search } = policy else { continue };
            for leaf in [script].into_iter().chain(search.iter().map(|search| &search.base)).flat_map(Script::leaves) {
                if let Expr::Key(key) = *leaf
                    && is_by_square(key)
                {
                    let message =
                        format!("`{name}` reads `{KEY_PREFIX}{key}` as one number, but it is a list by square");
                    return Err(self.rules.conflict(&[key], message));
                }
            }
        }
        Ok(())
    }

    /// Whether any player uses play-outs, which makes games far slower.
    pub fn searches(&self) -> bool {
        self.players.iter().any(Player::searches)
    }
}

#[derive(Clone)]
pub(crate) struct Player {
    /// The strategy's name, as in `win_rate.NAME`.
    pub name: String,
    pub policy: Policy,
}

impl Player {
    pub fn searches(&self) -> bool {
        matches!(self.policy, Policy::Script { search: Some(_), .. })
    }
}

/// How one seat decides. A script holds this seat's values of its parameters.
#[derive(Clone)]
pub(crate) enum Policy {
    Script { script: Script, search: Option<Search> },
    Rust(Arc<dyn Strategy>),
}

impl Policy {
    /// Whether both are the same rules with the same values, and neither searches.
    pub fn is_same(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Script { script: a, search: None }, Self::Script { script: b, search: None }) if a == b)
    }
}

#[derive(Clone)]
pub(crate) struct Search {
    pub playouts: u32,
    /// What every seat plays in a play-out. It does not search.
    pub base: Script,
}

/// A [`Game`](super::Game) before it has rules, as the registry holds it.
pub(crate) trait AnyGame: Sync {
    fn schema(&self) -> &'static Schema;

    /// Checks that the keys fit together, fills in those that others set, and returns warnings.
    fn check(&self, rules: &mut RuleValues, players: usize) -> Result<Vec<String>>;

    fn overrider(&self, rules: &RuleValues, key: &str) -> Option<&'static str>;

    /// Gets ready to play, with each player moved `rotation` seats on.
    fn prepare(&self, table: &TableConfig, rotation: usize, engine: Engine) -> Result<Box<dyn Simulation>>;
}

/// The games that there are. It is handed down from the API, so that no layer below names one.
#[derive(Clone, Copy)]
pub(crate) struct Registry(pub fn() -> Vec<&'static dyn AnyGame>);

impl Registry {
    pub fn find(self, name: &str) -> Result<&'static dyn AnyGame> {
        let unknown =
            || Error::input(format!("there is no game `{name}`")).suggest(name, self.schemas().map(|game| game.name));
        self.0().into_iter().find(|game| game.schema().name == name).ok_or_else(unknown)
    }

    pub fn schemas(self) -> impl Iterator<Item = &'static Schema> {
        self.0().into_iter().map(AnyGame::schema)
    }
}
