//! Who sits at the table, and which other strategies the scenario knows.

use std::path::Path;
use std::sync::Arc;

use super::definition::{NamedStrategy, Scenario, Step, StrategySource};
use super::loader::bundled_strategies;
use super::node::Node;
use super::strategy::StrategyFile;
use super::syntax::seat_number;
use crate::error::{Error, Place, Result, Source};
use crate::model::{MAX_PLAYERS, Player, RuleValue, Strategy};

impl Scenario {
    /// What a user types for the strategy called `name`.
    pub fn name_or_path_of(&self, name: &str) -> String {
        self.strategies.get(name).map_or(name, |named| &named.name_or_path).into()
    }

    /// Whether `name` is a bundled strategy, or one that was ever brought to this scenario.
    pub fn knows_strategy(&self, name: &str) -> bool {
        self.strategies.contains_key(name) || self.schema().strategy(name).is_some()
    }

    /// The name of the strategy that the user typed as `path`.
    pub fn name_of_path(&self, path: &str) -> Option<&str> {
        self.strategies.values().find(|named| named.name_or_path == path).map(|named| named.name.as_str())
    }

    /// Seats these names or files; `A*4` repeats one. The parameters of whoever leaves are kept for its return.
    pub fn with_players(&self, players: &[impl AsRef<str>]) -> Result<Self> {
        let mut next = self.clone();
        next.seat(&players.iter().map(|player| (player.as_ref(), None)).collect::<Vec<_>>(), Path::new(""))?;
        next.steps.push(Step::Players(players.iter().map(|player| player.as_ref().into()).collect()));
        Ok(next)
    }

    /// The same table, with `strategy` in every seat.
    pub fn all_playing(&self, strategy: &str) -> Result<Self> {
        self.with_players(&vec![strategy; self.seats.len()])
    }

    /// The same table, with `newcomer` in the first seat and `rivals` in the others, and rotating.
    pub fn match_up(&self, newcomer: &str, rivals: &str) -> Result<Self> {
        let players: Vec<&str> = (0..self.seats.len()).map(|seat| if seat == 0 { newcomer } else { rivals }).collect();
        Ok(Self { rotate: true, ..self.with_players(&players)? })
    }

    /// The names of the bundled strategies that do not search.
    pub fn plain_bundled_strategies(&self) -> Result<Vec<String>> {
        let files = bundled_strategies(self.schema())?;
        Ok(files.iter().filter(|file| !file.searches()).map(|file| file.name.clone()).collect())
    }

    /// The same as players, whatever the scenario has under their names.
    pub fn plain_bundled_players(&self) -> Result<Vec<Player>> {
        let files = bundled_strategies(self.schema())?.into_iter().filter(|file| !file.searches());
        files.map(|file| Ok(Player { name: file.name.clone(), policy: file.policy([])? })).collect()
    }

    /// Makes a strategy known without seating it, so that its parameters can be set. Also returns its name.
    pub fn with_strategy(&self, name_or_path: &str) -> Result<(Self, String)> {
        let named = self.find_typed(name_or_path, Path::new(""))?;
        let name = named.name.clone();
        Ok((self.with_guest(named)?, name))
    }

    /// The same for a name that the program chose. If the user has a file of that name, it is that file.
    pub fn with_strategy_named(&self, name: &str) -> Result<Self> {
        self.with_guest(self.find(name, Path::new(""))?)
    }

    /// Makes the strategy that `text` describes known as `name`, without seating it.
    pub fn with_strategy_text(&self, name: &str, text: String) -> Result<Self> {
        let file = StrategyFile::parse(&self.loader.games, self.schema(), name, Source::new(name, text), None)?;
        self.with_guest(NamedStrategy::guest(name, StrategySource::File(file)))
    }

    /// Makes a strategy in Rust known as `name`, without seating it.
    pub fn with_rust(&self, name: &str, strategy: Arc<dyn Strategy>) -> Result<Self> {
        self.with_guest(NamedStrategy::guest(name, StrategySource::Rust(strategy)))
    }

    /// The strategies at the table and the guests, in the order of their names.
    pub(super) fn present(&self) -> impl Iterator<Item = &NamedStrategy> {
        self.strategies.values().filter(|named| named.is_guest || self.seats.contains(&named.name))
    }

    /// A number of players, a list, or names with commas between them.
    pub(super) fn set_players(&mut self, node: &Node, directory: &Path) -> Result<()> {
        let mut players = Vec::new();
        match node.scalar() {
            RuleValue::Integer(_) | RuleValue::Float(_) => {
                let count = node.integer_in("players", 1..=MAX_PLAYERS)?;
                self.reseat(self.seats.iter().cycle().take(count).cloned().collect());
                return Ok(());
            }
            RuleValue::Text(list) if !self.loader.has(&directory.join(list)) => {
                let mut start = 0;
                for name in list.split(',').take(MAX_PLAYERS + 1) {
                    players.push((name.trim(), Some(node.place.within(list, start..start + name.len()))));
                    start += name.len() + 1;
                }
            }
            _ => {
                for item in node.items() {
                    let mismatch = |_| item.mismatch("players", "names or files of strategies");
                    players.push((item.text("players").map_err(mismatch)?, Some(item.place.clone())));
                }
            }
        }
        self.seat(&players, directory).map_err(|error| error.at(&node.place))
    }

    pub(super) fn seat(&mut self, players: &[(&str, Option<Place>)], directory: &Path) -> Result<()> {
        let wrong_count =
            |count: &str| Error::input(format!("a table has 1 to {MAX_PLAYERS} players, but this one has {count}"));
        let mut table: Vec<NamedStrategy> = Vec::new();
        for (text, place) in players {
            let (name_or_path, count) = self.repeats(text).map_err(|error| error.at(place))?;
            // A name without a place was chosen by the program, and means the file of that name if there is one.
            let find = if place.is_some() { Self::find_typed } else { Self::find };
            let named = find(self, name_or_path, directory).map_err(|error| error.at(place))?;
            check_namesakes(&named, &table).map_err(|error| error.at(place))?;
            if count > MAX_PLAYERS - table.len() {
                return Err(wrong_count("more").at(place));
            }
            table.extend(std::iter::repeat_n(named, count));
        }
        if table.is_empty() {
            return Err(wrong_count("none"));
        }
        self.reseat(table.iter().map(|named| named.name.clone()).collect());
        self.strategies.extend(table.into_iter().map(|named| (named.name.clone(), named)));
        self.claim_params();
        Ok(())
    }

    pub(super) fn reseat(&mut self, names: Vec<String>) {
        self.let_params_idle();
        self.seats = names;
    }

    /// Splits `A*4`.
    fn repeats<'a>(&self, text: &'a str) -> Result<(&'a str, usize)> {
        let error = || Error::input(format!("expected a count from 1 to {MAX_PLAYERS} after `*`"));
        match text.rsplit_once('*').filter(|(_, count)| !count.contains('.') && !self.strategies.contains_key(text)) {
            None => Ok((text, 1)),
            Some((name, count)) if let Ok(count @ 1..) = count.trim().parse() => Ok((name.trim_end(), count)),
            Some(_) => Err(error().help("write `NAME*4`")),
        }
    }

    /// A bundled name means the bundled strategy, even once a file of that name has been typed as a path.
    fn find_typed(&self, name_or_path: &str, directory: &Path) -> Result<NamedStrategy> {
        let is_bundled = self.schema().strategy(name_or_path).is_some();
        match self.strategies.get(name_or_path) {
            Some(named) if is_bundled && named.name_or_path != name_or_path => self.read(name_or_path, directory),
            _ => self.find(name_or_path, directory),
        }
    }

    fn find(&self, name_or_path: &str, directory: &Path) -> Result<NamedStrategy> {
        match self.strategies.get(name_or_path) {
            Some(named) => Ok(named.clone()),
            None if name_or_path.is_empty() => Err(Error::input("a strategy's name is missing")),
            None => self.read(name_or_path, directory),
        }
    }

    fn read(&self, name_or_path: &str, directory: &Path) -> Result<NamedStrategy> {
        let others: Vec<&str> = self.strategies.keys().map(String::as_str).collect();
        let file = self.loader.strategy(self.schema(), name_or_path, directory, &others)?;
        self.check_name(&file.name)?;
        let (name, is_guest) = (file.name.clone(), self.strategies.get(&file.name).is_some_and(|named| named.is_guest));
        Ok(NamedStrategy { name, source: StrategySource::File(file), name_or_path: name_or_path.into(), is_guest })
    }

    /// A guest takes the place of a bundled strategy of its name, unless that one is a guest too.
    pub(super) fn with_guest(&self, guest: NamedStrategy) -> Result<Self> {
        self.check_name(&guest.name)?;
        let is_bundled = |named: &NamedStrategy| named.file().is_some_and(|file| file.is_bundled(self.schema()));
        check_namesakes(&guest, self.present().filter(|named| named.is_guest || !is_bundled(named)))?;
        let mut next = self.clone();
        next.strategies.insert(guest.name.clone(), NamedStrategy { is_guest: true, ..guest });
        next.claim_params();
        Ok(next)
    }

    /// A name goes into `NAME.PARAM` and `win_rate.NAME`, which must not mean something else already.
    pub(super) fn check_name(&self, name: &str) -> Result<()> {
        let metric = format!("win_rate.{name}.");
        let starts = self.schema().metrics.iter().map(|kind| kind.pattern.trim_end_matches(char::is_uppercase));
        let mut families = starts.filter(|start| start.ends_with('.') && *start != "win_rate.");
        let clash = if name.trim().is_empty() {
            return Err(Error::input("a strategy needs a name"));
        } else if seat_number(name).is_some() {
            format!("the metric `win_rate.{name}`")
        } else if self.is_rule_group(name) {
            format!("the keys that start with `{name}.`")
        } else if let Some(family) = families.find(|family| metric.starts_with(family)) {
            format!("the metrics that start with `{family}`")
        } else {
            return Ok(());
        };
        Err(Error::input(format!("a strategy named `{name}` would clash with {clash}")).help("rename it"))
    }
}

fn check_namesakes<'a>(named: &NamedStrategy, others: impl IntoIterator<Item = &'a NamedStrategy>) -> Result<()> {
    let is_namesake = |other: &&NamedStrategy| other.name == named.name && !other.is_same(named);
    let Some(other) = others.into_iter().find(is_namesake) else { return Ok(()) };
    let origins = [other, named].map(|named| named.file().map_or("a strategy in Rust", |file| &file.source.name));
    let error = Error::input(format!("two different strategies are named `{}`: {}", named.name, origins.join(" and ")));
    Err(error.help("a strategy's name is its file's name, so rename one of them"))
}
