//! Who sits at the table, and which other strategies the scenario knows.

use std::path::Path;
use std::sync::Arc;

use super::node::{Data, Node};
use super::{Scenario, StrategyFile};
use crate::error::{Error, Place, Result, Source};
use crate::games::{MAX_PLAYERS, Strategy};

#[derive(Clone)]
pub(super) struct Known {
    pub brain: Brain,
    /// What names it on a command line: its name, or its path as typed.
    pub argument: String,
    /// It counts as present even without a seat.
    pub is_guest: bool,
}

#[derive(Clone)]
pub(super) enum Brain {
    File(Arc<StrategyFile>),
    Rust(Arc<dyn Strategy>),
}

impl Known {
    pub fn file(&self) -> Option<&Arc<StrategyFile>> {
        match &self.brain {
            Brain::File(file) => Some(file),
            Brain::Rust(_) => None,
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        match (&self.brain, &other.brain) {
            (Brain::File(a), Brain::File(b)) => a.is_same(b),
            (Brain::Rust(a), Brain::Rust(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    fn origin(&self) -> &str {
        self.file().map_or("a strategy in Rust", |file| &file.source.name)
    }
}

impl Scenario {
    /// The strategy of each seat.
    pub fn player_names(&self) -> &[String] {
        &self.seats
    }

    /// What a user types for the strategy called `name`.
    pub fn argument_for(&self, name: &str) -> String {
        self.known.get(name).map_or(name, |known| &known.argument).into()
    }

    /// Seats these names or files; `A*4` repeats one. Parameters set for whoever leaves are kept, idle.
    pub fn with_players(&self, players: &[impl AsRef<str>]) -> Result<Self> {
        let mut next = self.clone();
        next.seat(&players.iter().map(|player| (player.as_ref(), None)).collect::<Vec<_>>(), Path::new(""))?;
        Ok(next)
    }

    /// Makes a strategy known without seating it, so that its parameters can be set. Also returns its name.
    pub fn with_strategy(&self, name_or_path: &str) -> Result<(Self, String)> {
        let (name, known) = self.find_typed(name_or_path, Path::new(""))?;
        Ok((self.with_guest(&name, known)?, name))
    }

    /// The same for a name that is not the user's choice, and so stands for any file of that name.
    pub fn with_strategy_named(&self, name: &str) -> Result<Self> {
        self.with_guest(name, self.find(name, Path::new(""))?.1)
    }

    /// Makes the strategy that `text` describes known as `name`, without seating it.
    pub fn with_strategy_text(&self, name: &str, text: String) -> Result<Self> {
        let file = Arc::new(StrategyFile::parse(self.schema(), name, Source::new(name, text), None)?);
        self.with_guest(name, Known { brain: Brain::File(file), argument: name.into(), is_guest: true })
    }

    /// Makes a strategy in Rust known as `name`, without seating it.
    pub fn with_rust(&self, name: &str, strategy: Arc<dyn Strategy>) -> Result<Self> {
        self.with_guest(name, Known { brain: Brain::Rust(strategy), argument: name.into(), is_guest: true })
    }

    /// The strategies at the table and the guests, by name.
    pub(super) fn present(&self) -> impl Iterator<Item = (&String, &Known)> {
        self.known.iter().filter(|(name, known)| known.is_guest || self.seats.contains(name))
    }

    /// A number of players, a list, or names with commas between them.
    pub(super) fn set_players(&mut self, node: &Node, directory: &Path) -> Result<()> {
        let mut players = Vec::new();
        match &node.data {
            Data::Integer(_) | Data::Number(_) => {
                let count = node.integer_in("players", 1, MAX_PLAYERS as i64)? as usize;
                self.let_params_idle();
                self.seats = self.seats.iter().cycle().take(count).cloned().collect();
                return Ok(());
            }
            Data::Text(list) if !self.shelf.has(&directory.join(list)) => {
                let mut start = 0;
                for name in list.split(',').take(MAX_PLAYERS + 1) {
                    players.push((name.trim(), Some(node.place.within(list, start..start + name.len()))));
                    start += name.len() + 1;
                }
            }
            _ => {
                for item in node.items() {
                    let name =
                        item.text("players").map_err(|_| item.mismatch("players", "names or files of strategies"))?;
                    players.push((name, Some(item.place.clone())));
                }
            }
        }
        let players: Vec<_> = players.iter().map(|(name, place)| (*name, place.as_ref())).collect();
        self.seat(&players, directory).map_err(|error| error.at(&node.place))
    }

    pub(super) fn seat(&mut self, players: &[(&str, Option<&Place>)], directory: &Path) -> Result<()> {
        let wrong_count =
            |count: &str| Error::input(format!("a table has 1 to {MAX_PLAYERS} players, but this one has {count}"));
        let mut table: Vec<(String, Known)> = Vec::new();
        for &(text, place) in players {
            let (name_or_path, count) = self.repeats(text).map_err(|error| error.at(place))?;
            // Only what a user wrote has a place.
            let find = if place.is_some() { Self::find_typed } else { Self::find };
            let (name, known) = find(self, name_or_path, directory).map_err(|error| error.at(place))?;
            if let Some((_, other)) = table.iter().find(|(other, seated)| *other == name && !seated.is_same(&known)) {
                return Err(namesakes(&name, other, &known).at(place));
            }
            if count > MAX_PLAYERS - table.len() {
                return Err(wrong_count("more").at(place));
            }
            table.extend(std::iter::repeat_n((name, known), count));
        }
        if table.is_empty() {
            return Err(wrong_count("none"));
        }
        self.let_params_idle();
        self.seats = table.iter().map(|(name, _)| name.clone()).collect();
        self.known.extend(table);
        Ok(())
    }

    /// Splits `A*4`.
    fn repeats<'a>(&self, text: &'a str) -> Result<(&'a str, usize)> {
        match text.rsplit_once('*').filter(|(_, count)| !count.contains('.') && !self.known.contains_key(text)) {
            None => Ok((text, 1)),
            Some((name, count)) => {
                match count.trim().parse() {
                    Ok(count @ 1..) => Ok((name.trim_end(), count)),
                    _ => Err(Error::input(format!("expected a count from 1 to {MAX_PLAYERS} after `*`"))
                        .help("write `NAME*4`")),
                }
            }
        }
    }

    /// A bundled name means the bundled strategy, even once a file of that name has been typed as a path.
    fn find_typed(&self, name_or_path: &str, directory: &Path) -> Result<(String, Known)> {
        let is_bundled = self.schema().strategies.iter().any(|(name, _)| *name == name_or_path);
        match self.known.get(name_or_path) {
            Some(known) if is_bundled && known.argument != name_or_path => self.read(name_or_path, directory),
            _ => self.find(name_or_path, directory),
        }
    }

    fn find(&self, name_or_path: &str, directory: &Path) -> Result<(String, Known)> {
        match self.known.get(name_or_path) {
            Some(known) => Ok((name_or_path.into(), known.clone())),
            None if name_or_path.is_empty() => Err(Error::input("a strategy's name is missing")),
            None => self.read(name_or_path, directory),
        }
    }

    fn read(&self, name_or_path: &str, directory: &Path) -> Result<(String, Known)> {
        let file =
            self.shelf.strategy(self.schema(), name_or_path, directory, self.known.keys().map(String::as_str))?;
        self.check_name(&file.name)?;
        let (name, is_guest) = (file.name.clone(), self.known.get(&file.name).is_some_and(|known| known.is_guest));
        Ok((name, Known { brain: Brain::File(file), argument: name_or_path.into(), is_guest }))
    }

    /// A guest takes the place of a bundled strategy of its name, unless that one was asked for too.
    pub(super) fn with_guest(&self, name: &str, guest: Known) -> Result<Self> {
        self.check_name(name)?;
        let gives_way =
            |known: &Known| !known.is_guest && known.file().is_some_and(|file| file.is_bundled(self.schema()));
        if let Some((_, other)) =
            self.present().find(|(other, known)| *other == name && !known.is_same(&guest) && !gives_way(known))
        {
            return Err(namesakes(name, other, &guest));
        }
        let mut next = self.clone();
        next.known.insert(name.into(), Known { is_guest: true, ..guest });
        Ok(next)
    }

    /// A name goes into `NAME.PARAM` and `win_rate.NAME`, which must not mean something else already.
    pub(super) fn check_name(&self, name: &str) -> Result<()> {
        let metric = format!("win_rate.{name}.");
        let families = self.schema().metrics.iter().map(|(metric, _)| metric.trim_end_matches(char::is_uppercase));
        let clash = if name.trim().is_empty() {
            return Err(Error::input("a strategy needs a name"));
        } else if super::params::seat_number(name).is_some() {
            format!("the metric `win_rate.{name}`")
        } else if self.is_rule_group(name) {
            format!("the keys that start with `{name}.`")
        } else if let Some(family) = families
            .filter(|family| *family != "win_rate.")
            .find(|family| family.ends_with('.') && metric.starts_with(family))
        {
            format!("the metrics that start with `{family}`")
        } else {
            return Ok(());
        };
        Err(Error::input(format!("a strategy named `{name}` would clash with {clash}")).help("rename it"))
    }
}

fn namesakes(name: &str, first: &Known, second: &Known) -> Error {
    Error::input(format!("two different strategies are named `{name}`: {} and {}", first.origin(), second.origin()))
        .help("a strategy's name is its file's name, so rename one of them")
}
