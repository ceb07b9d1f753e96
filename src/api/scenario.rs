//! What to play.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::error::Result;
use crate::games::Strategy;
use crate::scenario::{self, Goal, parse_games};

/// A game with its rules, players and goals.
///
/// A rule's value is checked when it is set. Other keys with a dot, the metrics in goals, and how everything
/// fits together are checked when a [`Job`](crate::Job) starts.
#[derive(Clone)]
pub struct Scenario(pub(super) scenario::Scenario);

impl Scenario {
    /// Loads `irps`, `raptor`, a scenario file, or the JSON result of an earlier run.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self> {
        scenario::Scenario::load(name_or_path).map(Self)
    }

    /// Sets anything that `--set` does, such as `difficulty.ace` or `greedy.margin`. The value is
    /// read as TOML, and a bare word as a string.
    pub fn set(self, key: &str, value: impl fmt::Display) -> Result<Self> {
        self.0.with_set(key, &value.to_string()).map(Self)
    }

    /// Makes a strategy in Rust known as `name`, for [`Scenario::players`] to seat.
    pub fn strategy(self, name: &str, strategy: impl Strategy + 'static) -> Result<Self> {
        self.0.with_rust(name, Arc::new(strategy)).map(Self)
    }

    /// Seats strategies by name or file; `"greedy*3"` fills three seats.
    pub fn players(self, players: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        self.0.with_players(&players.into_iter().collect::<Vec<_>>()).map(Self)
    }

    /// Sets how many games a run plays, from 1 to 10^12.
    pub fn games(mut self, games: u64) -> Result<Self> {
        self.0.games = Some(parse_games(&games.to_string())?);
        Ok(self)
    }

    /// Adds a goal, such as `seat_gap < 0.02`.
    pub fn goal(mut self, goal: &str) -> Result<Self> {
        self.0.goals.push(Goal::parse(goal)?);
        Ok(self)
    }

    /// Sets the seed, which is otherwise the file's, or 1.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.seed = seed;
        self
    }

    /// Sets whether each deal is played with the strategies in every seat.
    #[must_use]
    pub fn rotate(mut self, rotate: bool) -> Self {
        self.0.rotate = rotate;
        self
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Scenario").field(&self.0.schema().name).field(&self.0.summary()).finish()
    }
}
