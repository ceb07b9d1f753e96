//! A table as the engines receive it: a game, its rules, and who sits where.

use std::sync::Arc;

use super::bot::Strategy;
use super::key::ListBy;
use super::rule_values::RuleValues;
use super::schema::Schema;
use super::simulation::Simulation;
use crate::error::{Error, Place, Result, Source};
use crate::script::{Expr, KEY_PREFIX, Script};
use crate::vector::Engine;

/// The most seats at a table. The engines keep a set of seats in the bits of one byte.
pub(crate) const MAX_PLAYERS: usize = 8;

#[derive(Clone)]
pub(crate) struct TableConfig {
    pub game: Arc<dyn AnyGame>,
    pub rules: RuleValues,
    pub players: Vec<Player>,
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

    /// If the game was loaded from a game file: that file, and then each sheet and strategy that it
    /// names. A built-in game has none.
    fn files(&self) -> &[Arc<Source>] {
        &[]
    }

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

/// The games that a scenario can name. The `api` module passes this list in, so that the modules
/// below it need not refer to any particular game.
#[derive(Clone, Default)]
pub(crate) struct Registry {
    built_in: Arc<[Arc<dyn AnyGame>]>,
    /// It is `None` if the program was built without the cargo feature `python`.
    load_file: Option<LoadGameFile>,
}

/// Makes a game of a game file's text.
pub(crate) type LoadGameFile = fn(&Arc<Source>, ReadBeside<'_>) -> Result<Arc<dyn AnyGame>>;

/// Reads a sheet or a strategy, given its path relative to the game file and the place in the game
/// file that names it.
pub(crate) type ReadBeside<'a> = &'a mut dyn FnMut(&str, &Place) -> Result<Arc<Source>>;

impl Registry {
    pub fn new(built_in: Vec<Arc<dyn AnyGame>>, load_file: Option<LoadGameFile>) -> Self {
        Self {
            built_in: built_in.into(),
            load_file,
        }
    }

    /// Makes a game of the game file `source`.
    pub fn load_file(
        &self,
        source: &Arc<Source>,
        read: ReadBeside<'_>,
    ) -> Result<Arc<dyn AnyGame>> {
        let Some(load_file) = self.load_file else {
            let message = format!(
                "`{}` is a game file, and this build of evenodds cannot compile one",
                source.name
            );
            return Err(Error::input(message).help("turn on its cargo feature `python`"));
        };
        load_file(source, read)
    }

    /// The built-in game called `name`.
    pub fn find(&self, name: &str) -> Result<&Arc<dyn AnyGame>> {
        self.built_in
            .iter()
            .find(|game| game.schema().name == name)
            .ok_or_else(|| {
                let names = self.schemas().map(|schema| &schema.name);
                Error::input(format!("there is no game `{name}`")).suggest(name, names)
            })
    }

    pub fn schemas(&self) -> impl Iterator<Item = &Arc<Schema>> {
        self.built_in.iter().map(|game| game.schema())
    }
}
