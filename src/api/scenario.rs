//! The public `Scenario` type: loading a game with its rules, players and goals, and changing them.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::error::Result;
use crate::games::REGISTRY;
use crate::model::Strategy;
use crate::scenario::{self, Goal, Loader, Override, parse_games, read_memory};

/// A game with its rules, players and goals.
///
/// A rule's value is checked when it is set. Other dotted keys, such as a strategy's parameters,
/// the metrics in goals, and whether all the settings fit together are checked when a
/// [`Job`](crate::Job) starts. Two scenarios are equal if they play the same games and have the
/// same goals, however they were written.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Scenario(pub(super) scenario::Scenario);

impl Scenario {
    /// Loads a game by its name, such as `irps` or `raptor`, a game file such as
    /// `farkle.py`, a scenario file, or the JSON result of an earlier run. A game file needs the
    /// cargo feature `python`.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self> {
        scenario::Scenario::load(name_or_path, Loader::on_disk(&REGISTRY)).map(Self)
    }

    /// Like [`Self::load`], but the only files are `files`, each a path and its contents. Neither
    /// this scenario nor a job made from it ever reads the disk: a game file's sheets, and the
    /// strategies and maps of later calls, are found among these files too.
    ///
    /// ```
    /// use evenodds::{Job, Scenario};
    ///
    /// let bot = "game = 'raptor'\n[decide]\naction = 'explore'\nroll = 'round > 5'";
    /// let map = "*...........\n".repeat(20);
    /// let scenario = Scenario::from_memory("raptor", [("late.toml", bot), ("coast.txt", &map)])?
    ///     .players(["late.toml", "rusher"])?
    ///     .set("map.files", "coast.txt")?;
    /// assert!(Job::run(&scenario.games(100)?).execute()?.metric("points")?.value > 0.0);
    /// # Ok::<(), evenodds::Error>(())
    /// ```
    pub fn from_memory(
        name_or_path: &str,
        files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    ) -> Result<Self> {
        let files = files
            .into_iter()
            .map(|(path, bytes)| read_memory(path.as_ref(), bytes.as_ref()));
        let loader = Loader::in_memory(&REGISTRY, files.collect::<Result<Vec<_>>>()?);
        scenario::Scenario::load(name_or_path, loader).map(Self)
    }

    /// Sets one key: a rule such as `difficulty.ace`, a strategy's parameter such as
    /// `greedy.margin`, or the number of `players`. The value is read as TOML, and a bare word as a
    /// string.
    pub fn set(self, key: &str, value: impl fmt::Display) -> Result<Self> {
        self.0.with_set(key, value).map(Self)
    }

    /// Registers a strategy that is written in Rust under `name`, so that [`Scenario::players`] can
    /// give it a seat.
    pub fn strategy(self, name: &str, strategy: impl Strategy + 'static) -> Result<Self> {
        self.0.with_rust(name, Arc::new(strategy)).map(Self)
    }

    /// Seats strategies by name or file; `"greedy*3"` fills three seats.
    pub fn players(self, players: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        self.0
            .with_players(&players.into_iter().collect::<Vec<_>>())
            .map(Self)
    }

    /// Sets how many games to play, from 1 to 10^12. A job that plays several tables, such as a
    /// sweep or a comparison, plays this many for each combination of values or each pairing.
    pub fn games(mut self, games: u64) -> Result<Self> {
        self.0.games = Some(parse_games(&games.to_string())?);
        Ok(self)
    }

    /// Adds a goal, such as `seat_gap < 0.02`.
    pub fn goal(mut self, goal: &str) -> Result<Self> {
        self.0.goals.push(Goal::parse(goal)?);
        Ok(self)
    }

    /// Sets the random seed. The default is the seed in the scenario file, or 1 if the file has
    /// none.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.seed = seed;
        self
    }

    /// Sets whether seats rotate. If they do, each deal is played several times, with the
    /// strategies moved one seat on each time.
    #[must_use]
    pub fn rotate(mut self, rotate: bool) -> Self {
        self.0.rotate = rotate;
        self
    }

    /// Returns a copy of the scenario with `players` seated and then each `KEY=VALUE` of `changes`
    /// applied. `argument` is the option name, such as `set`, that errors in `changes` mention.
    pub(crate) fn with_overrides(
        &self,
        players: Option<&str>,
        argument: &str,
        changes: &[String],
    ) -> Result<Self> {
        let changes = changes.iter().map(|text| Override::parse(argument, text));
        let all: Vec<Override> = players
            .map(Override::players)
            .into_iter()
            .chain(changes)
            .collect::<Result<_>>()?;
        self.0.with_typed(&all).map(Self)
    }

    /// Loads the game `name`, with its default rules, from the registry `games`. Tests use this for
    /// games that are not built into the program.
    #[cfg(test)]
    pub(crate) fn of_game(name: &str, games: &crate::model::Registry) -> Result<Self> {
        scenario::Scenario::load(name, Loader::in_memory(games, [])).map(Self)
    }

    pub(crate) fn game(&self) -> &str {
        &self.0.schema().name
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Scenario")
            .field(&self.0.game_name())
            .field(&self.0.summary())
            .finish()
    }
}
