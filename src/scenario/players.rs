//! Who sits at the table, and which other strategies the scenario knows.

use std::path::Path;
use std::sync::Arc;

use super::definition::{Edit, NamedStrategy, PLAYERS, Scenario, StrategySource};
use super::loader::bundled_strategies;
use super::node::Node;
use super::strategy::StrategyFile;
use super::syntax::seat_number;
use crate::error::{Error, Place, Result, Source};
use crate::model::{MAX_PLAYERS, Player, RuleValue, Strategy};

/// One item of a list of players: a name or a path, perhaps with a count, as in `greedy*3`.
struct PlayerItem<'a> {
    text: &'a str,
    /// Where the item stands in the user's input, for errors. It is `None` if the program chose it.
    place: Option<Place>,
}

/// Whether the user or the program supplied a strategy's name. If the user's file has the name of a
/// bundled strategy, then that name from the user means the bundled one, and from the program it
/// means the file that is already loaded.
#[derive(Clone, Copy, PartialEq)]
enum NamedBy {
    User,
    Program,
}

impl Scenario {
    /// What a user types for the strategy called `name`.
    pub fn name_or_path_of(&self, name: &str) -> String {
        self.strategies
            .get(name)
            .map_or(name, |named| &named.name_or_path)
            .into()
    }

    /// Whether `name` is a bundled strategy, or one that has been loaded into this scenario.
    pub fn knows_strategy(&self, name: &str) -> bool {
        self.strategies.contains_key(name) || self.schema().bundled_strategy_text(name).is_some()
    }

    /// Returns a copy with `players` in the seats. Each is a strategy's name or path, and `A*4`
    /// fills four seats. A strategy that loses its seat keeps its parameters for when it returns.
    pub fn with_players(&self, players: &[impl AsRef<str>]) -> Result<Self> {
        let mut next = self.clone();
        next.seat_by_name(players)?;
        next.history.edits.push(Edit::Players(
            players
                .iter()
                .map(|player| player.as_ref().into())
                .collect(),
        ));
        Ok(next)
    }

    /// The scenario with `strategy` in every seat.
    pub fn all_playing(&self, strategy: &str) -> Result<Self> {
        self.with_players(&vec![strategy; self.seats.len()])
    }

    /// Returns a copy with the strategy `newcomer` in seat 1 and `rivals` in every other seat. Seat
    /// rotation is on, so that `newcomer` plays each deal from every seat.
    pub fn match_up(&self, newcomer: &str, rivals: &str) -> Result<Self> {
        let mut players = vec![rivals; self.seats.len()];
        players[0] = newcomer;
        Ok(Self {
            rotate: true,
            ..self.with_players(&players)?
        })
    }

    /// The names of the game's bundled strategies that need neither play-outs nor training.
    pub fn plain_bundled_strategies(&self) -> Result<Vec<String>> {
        Ok(self
            .plain_bundled_players()?
            .into_iter()
            .map(|player| player.name)
            .collect())
    }

    /// A player for each of [`Self::plain_bundled_strategies`], with its default parameters.
    pub fn plain_bundled_players(&self) -> Result<Vec<Player>> {
        let mut players = Vec::new();
        for file in bundled_strategies(self.schema())? {
            if !file.uses_play_outs() && !self.schema().is_stand_in(&file.name) {
                players.push(Player {
                    name: file.name.clone(),
                    policy: file.policy([])?,
                });
            }
        }
        Ok(players)
    }

    /// Loads a strategy that the user named, without seating it, so that its parameters can be set.
    /// Returns the new scenario and the strategy's name.
    pub fn with_strategy(&self, name_or_path: &str) -> Result<(Self, String)> {
        let named = self.find_strategy(name_or_path, Path::new(""), NamedBy::User)?;
        let name = named.name.clone();
        Ok((self.with_guest(named)?, name))
    }

    /// Loads a strategy that the program chose, without seating it. If the user has already loaded
    /// a file called `name`, that file is used instead of the bundled strategy.
    pub fn with_strategy_named(&self, name: &str) -> Result<Self> {
        self.with_guest(self.find_strategy(name, Path::new(""), NamedBy::Program)?)
    }

    /// Parses `text` as a strategy file, and adds the strategy as `name` without seating it.
    pub fn with_strategy_text(&self, name: &str, text: String) -> Result<Self> {
        let file = StrategyFile::parse(
            &self.loader.games,
            self.schema(),
            name,
            Source::new(name, text),
            None,
        )?;
        self.with_guest(NamedStrategy::guest(name, StrategySource::File(file)))
    }

    /// Adds a strategy written in Rust under `name`, without seating it.
    pub fn with_rust(&self, name: &str, strategy: Arc<dyn Strategy>) -> Result<Self> {
        self.with_guest(NamedStrategy::guest(name, StrategySource::Rust(strategy)))
    }

    /// The strategies that have a seat, or were added without one (`is_guest`), sorted by name.
    pub(super) fn strategies_in_use(&self) -> impl Iterator<Item = &NamedStrategy> {
        self.strategies
            .values()
            .filter(|named| named.is_guest || self.seats.contains(&named.name))
    }

    /// Sets the players from `node`: a number of players, a list of strategies, or one string with
    /// commas between the strategies.
    pub(super) fn set_players(&mut self, node: &Node, directory: &Path) -> Result<()> {
        let mut items = Vec::new();
        match node.as_scalar() {
            RuleValue::Integer(_) | RuleValue::Float(_) => {
                let count = node.integer_in(PLAYERS, 1..=MAX_PLAYERS)?;
                self.set_seats(self.seats.iter().cycle().take(count).cloned().collect());
                return Ok(());
            }
            RuleValue::Text(list) if !self.loader.has_file(&directory.join(list)) => {
                let mut start = 0;
                // Stop one name past the limit on players, which is enough to raise the error for
                // too many.
                for name in list.split(',').take(MAX_PLAYERS + 1) {
                    let place = node.place.within(list, start..start + name.len());
                    items.push(PlayerItem {
                        text: name.trim(),
                        place: Some(place),
                    });
                    start += name.len() + 1;
                }
            }
            _ => {
                for item in node.items() {
                    let text = item.as_scalar().as_str();
                    let text = text.ok_or_else(|| {
                        item.wrong_type_error(PLAYERS, "names or files of strategies")
                    })?;
                    items.push(PlayerItem {
                        text,
                        place: Some(item.place.clone()),
                    });
                }
            }
        }
        self.seat(&items, directory)
            .map_err(|error| error.at(&node.place))
    }

    /// Seats `players`, whose names come from the program and so have no source position for
    /// errors.
    pub(super) fn seat_by_name(&mut self, players: &[impl AsRef<str>]) -> Result<()> {
        let items = players.iter().map(|player| PlayerItem {
            text: player.as_ref(),
            place: None,
        });
        self.seat(&Vec::from_iter(items), Path::new(""))
    }

    fn seat(&mut self, items: &[PlayerItem<'_>], directory: &Path) -> Result<()> {
        let mut seated = Vec::new();
        for item in items {
            self.add_players(item, directory, &mut seated)
                .map_err(|error| error.at(&item.place))?;
        }
        if seated.is_empty() {
            return Err(wrong_player_count("none"));
        }
        self.set_seats(seated.iter().map(|named| named.name.clone()).collect());
        self.strategies
            .extend(seated.into_iter().map(|named| (named.name.clone(), named)));
        self.move_rule_overrides_to_params();
        Ok(())
    }

    /// Adds the strategy that `item` names to `seated`, once for each seat that it takes.
    fn add_players(
        &self,
        item: &PlayerItem<'_>,
        directory: &Path,
        seated: &mut Vec<NamedStrategy>,
    ) -> Result<()> {
        let (name_or_path, count) = self.split_seat_count(item.text)?;
        let named_by = if item.place.is_some() {
            NamedBy::User
        } else {
            NamedBy::Program
        };
        let named = self.find_strategy(name_or_path, directory, named_by)?;
        check_name_is_unique(&named, seated.iter())?;
        if count > MAX_PLAYERS - seated.len() {
            return Err(wrong_player_count("more"));
        }
        seated.extend(std::iter::repeat_n(named, count));
        Ok(())
    }

    /// Fails if the game is not for as many players as have a seat.
    pub(super) fn check_player_count(&self) -> Result<()> {
        let schema = self.schema();
        let count = self.seats.len();
        if schema.player_counts.contains(&count) {
            return Ok(());
        }
        let allowed = schema.player_counts_text();
        let game = self.game_name();
        let message = format!("{game} is for {allowed}, but this table has {count}");
        Err(Error::input(message).help("`game(fewest=…, most=…)` in the file sets the limits"))
    }

    /// A warning for each seated strategy whose file says that it plays another game. A game file
    /// takes such a strategy if its rules fit, since two versions of one game have different names.
    /// A name that one of the game file's own strategies gives is taken for the game's.
    pub(super) fn other_games_strategy_warnings(&self) -> Vec<String> {
        let schema = self.schema();
        let mut warnings = Vec::new();
        for file in self.present_files() {
            if file.game == schema.name || !self.seats.contains(&file.name) {
                continue;
            }
            let own_strategies = bundled_strategies(schema).unwrap_or_default();
            if own_strategies.iter().all(|own| own.game != file.game) {
                warnings.push(format!(
                    "`{}` says `game = \"{}\"`, and is used for {}",
                    file.name,
                    file.game,
                    self.game_name()
                ));
            }
        }
        warnings
    }

    /// The strategy `named`, compiled for this scenario's game. It may have been loaded for another
    /// version of the game, whose decisions and features are numbered differently.
    pub(super) fn for_own_game(&self, named: &NamedStrategy) -> Result<NamedStrategy> {
        let schema = self.schema();
        let Some(file) = named.file().filter(|file| !file.is_compiled_for(schema)) else {
            return Ok(named.clone());
        };
        let own = if file.came_with_its_game {
            self.loader
                .strategy(schema, &file.name, Path::new(""), &[])?
        } else {
            file.compiled_for(&self.loader.games, schema)?
        };
        Ok(NamedStrategy {
            source: StrategySource::File(own),
            ..named.clone()
        })
    }

    pub(super) fn set_seats(&mut self, names: Vec<String>) {
        self.allow_params_to_go_unused();
        self.seats = names;
    }

    /// Splits `A*4` into `A` and 4. A star in a file's name is not a count.
    fn split_seat_count<'a>(&self, text: &'a str) -> Result<(&'a str, usize)> {
        match text.rsplit_once('*') {
            Some((name, count)) if !count.contains('.') && !self.strategies.contains_key(text) => {
                if let Ok(count @ 1..) = count.trim().parse() {
                    return Ok((name.trim_end(), count));
                }
                let error = Error::input(format!(
                    "expected a count from 1 to {MAX_PLAYERS} after `*`"
                ));
                Err(error.help("write `NAME*4`"))
            }
            _ => Ok((text, 1)),
        }
    }

    /// Finds a strategy among those already loaded, or else loads a bundled one or a file.
    fn find_strategy(
        &self,
        name_or_path: &str,
        directory: &Path,
        named_by: NamedBy,
    ) -> Result<NamedStrategy> {
        let must_be_bundled = named_by == NamedBy::User
            && self.schema().bundled_strategy_text(name_or_path).is_some();
        if let Some(named) = self.strategies.get(name_or_path)
            && (!must_be_bundled || named.name_or_path == name_or_path)
        {
            return Ok(named.clone());
        }
        if name_or_path.is_empty() {
            return Err(Error::input("a strategy's name is missing"));
        }
        let known: Vec<&str> = self.strategies.keys().map(String::as_str).collect();
        let file = self
            .loader
            .strategy(self.schema(), name_or_path, directory, &known)?;
        self.check_name(&file.name)?;
        Ok(NamedStrategy {
            name: file.name.clone(),
            name_or_path: name_or_path.into(),
            is_guest: self
                .strategies
                .get(&file.name)
                .is_some_and(|named| named.is_guest),
            source: StrategySource::File(file),
        })
    }

    /// Returns a copy with the strategy `guest` added without a seat. A different strategy of the
    /// same name is an error, except that a seated bundled one not marked `is_guest` is replaced.
    pub(super) fn with_guest(&self, guest: NamedStrategy) -> Result<Self> {
        self.check_name(&guest.name)?;
        let staying = self.strategies_in_use().filter(|named| {
            named.is_guest
                || named
                    .file()
                    .is_none_or(|file| !file.is_bundled(self.schema()))
        });
        check_name_is_unique(&guest, staying)?;
        let mut next = self.clone();
        next.strategies.insert(
            guest.name.clone(),
            NamedStrategy {
                is_guest: true,
                ..guest
            },
        );
        next.move_rule_overrides_to_params();
        Ok(next)
    }

    /// Refuses a strategy's name if `NAME.PARAM` or `win_rate.NAME` would mean something else
    /// already.
    pub(super) fn check_name(&self, name: &str) -> Result<()> {
        if name.trim().is_empty() {
            return Err(Error::input("a strategy needs a name"));
        }
        // A metric pattern such as `win_rate.shape.SHAPE` reserves every metric name that starts
        // with `win_rate.shape.`, so a strategy cannot be called `shape`.
        let prefixes = self
            .schema()
            .metrics
            .iter()
            .map(|kind| kind.pattern.trim_end_matches(char::is_uppercase));
        let mut taken = prefixes.filter(|prefix| prefix.ends_with('.') && *prefix != "win_rate.");
        let clash = if seat_number(name).is_some() {
            format!("the metric `win_rate.{name}`")
        } else if self.is_rule_key_prefix(name) {
            format!("the keys that start with `{name}.`")
        } else if let Some(prefix) =
            taken.find(|prefix| format!("win_rate.{name}.").starts_with(prefix))
        {
            format!("the metrics that start with `{prefix}`")
        } else {
            return Ok(());
        };
        Err(Error::input(format!(
            "a strategy named `{name}` would clash with {clash}"
        ))
        .help("rename it"))
    }
}

fn wrong_player_count(count: &str) -> Error {
    Error::input(format!(
        "a table has 1 to {MAX_PLAYERS} players, but this one has {count}"
    ))
}

/// Refuses `named` if one of `others` is a different strategy with the same name.
fn check_name_is_unique<'a>(
    named: &NamedStrategy,
    mut others: impl Iterator<Item = &'a NamedStrategy>,
) -> Result<()> {
    let Some(other) = others.find(|other| other.name == named.name && !other.is_same(named)) else {
        return Ok(());
    };
    let origins = [other, named].map(|named| {
        named
            .file()
            .map_or("a strategy in Rust", |file| &file.source.name)
    });
    let error = Error::input(format!(
        "two different strategies are named `{}`: {}",
        named.name,
        origins.join(" and ")
    ));
    Err(error.help("a strategy's name is its file's name, so rename one of them"))
}
