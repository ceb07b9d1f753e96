//! The traits that a game implements.

use fearless_simd::Level;
use serde_json::Value as Json;

use super::cancel::CancelToken;
use super::facts::Fact;
use super::row_schema::{Estimates, RowSchema, Seating, SetUpColumn};
use super::rule_values::RuleValues;
use super::simulation::{ExactOdds, GameBatch, SizedRemark};
use super::state::State;
use super::story::Story;
use crate::document::Section;
use crate::error::Result;
use crate::random::GameId;
use crate::script::Program;
use crate::stats::{Midgame, Rows};

/// A game with its rules checked, for one number of players.
pub(crate) trait Game: Sized + Send + Sync + 'static {
    /// What a game that is loaded at run time needs beside its rules, such as its compiled file.
    /// For a built-in game it is `()`.
    type Definition: Send + Sync;

    /// The function that computes exact odds for the `solve` command, if the game has one.
    const SOLVER: Option<SolveFn<Self>> = None;

    type Event;

    /// One game on the reference engine, which plays it step by step as the rulebook tells it.
    type State<'a>: State<Event = Self::Event>;

    /// Checks that the rules fit together. Each value is already within its key's range.
    fn new(
        definition: &Self::Definition,
        rules: &RuleValues,
        players: usize,
        warnings: &mut Vec<String>,
    ) -> Result<Self>;

    /// Sets up the game that `id` identifies, and stops it at its first decision.
    fn deal(&self, id: GameId) -> Self::State<'_>;

    /// The columns of a game's row, and the metrics that follow from them.
    fn row_schema(&self, seating: Seating) -> RowSchema;

    /// Fills in a finished game's row.
    fn write_row(state: &Self::State<'_>, rows: &mut Rows, row: usize);

    /// The game's own facts about a player, in addition to the facts that every game has.
    fn facts(&self, row_schema: &RowSchema) -> Vec<Fact>;

    /// Describes a played game in words for `replay`, by adding events to `story`. `dealt` is the
    /// state before the first decision. Add any set-up events first, and then exactly one story
    /// event for each of `events`.
    fn tell(dealt: &Self::State<'_>, events: &[Self::Event], story: &mut Story);

    /// Checks that the rules fit together, by default by calling [`Self::new`]. A game may override
    /// this to be quicker, or to fill in the rules that it derives from other rules.
    fn check(
        definition: &Self::Definition,
        rules: &mut RuleValues,
        players: usize,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        Self::new(definition, rules, players, warnings).map(drop)
    }

    /// The name of another rule whose value in `rules` makes the game ignore the rule `key`, if
    /// any.
    fn overrider(_rules: &RuleValues, _key: &str) -> Option<String> {
        None
    }

    /// Called when the players rotate by `seats` seats. Moves any settings that follow a player
    /// rather than a seat, such as fixed characters, by the same number of seats.
    fn rotate(&mut self, _seats: usize) {}

    /// The columns in which a log describes the set-up of each game.
    fn set_up_columns(&self) -> Vec<SetUpColumn> {
        Vec::new()
    }

    /// The visible state of the game as JSON, apart from the facts about each seat, for the browser
    /// interface to draw. `viewer` is the seat of the person who is playing, if there is one.
    fn scene(_state: &Self::State<'_>, _viewer: Option<usize>) -> Json {
        Json::Null
    }

    /// Extra JSON about an offered option, beyond what strategies can read, for the browser
    /// interface to show to a person who is playing.
    fn option_details(_state: &Self::State<'_>, _option: usize) -> Json {
        Json::Null
    }

    /// Builds the game's kernel for these rules. `seats` holds each seat's compiled strategy.
    ///
    /// A game may decline any table, such as one with a house rule that only its [`State`] knows.
    /// The reference engine then plays that table.
    fn kernel(&self, _seats: &[Vec<Program>]) -> Result<Box<dyn Kernel<Self>>, NoKernelReason> {
        Err(NoKernelReason("it has no kernel".into()))
    }

    /// Tables and charts specific to this game, which the `run` command adds to its output.
    fn sections(&self, _row_schema: &RowSchema, _estimates: &dyn Estimates) -> Vec<Section> {
        Vec::new()
    }

    /// Sentences about the results that are specific to this game, which the `run` command prints.
    fn remarks(_estimates: &dyn Estimates) -> Vec<SizedRemark> {
        Vec::new()
    }
}

/// Why no kernel plays a table, as a clause that follows "because".
pub(crate) struct NoKernelReason(pub String);

/// A function that computes a game's exact odds. If the odds depend on the deal, it solves the deal
/// that the `GameId` identifies.
pub(crate) type SolveFn<G> = fn(&G, GameId, &CancelToken) -> Result<ExactOdds>;

/// A fast engine, which plays many games side by side. It must settle each event with the same
/// random number as the game's [`State`] does.
pub(crate) trait Kernel<G: Game>: Send + Sync {
    fn play(
        &self,
        game: &G,
        level: Level,
        work: KernelWork<'_, G::State<'_>>,
        cancel: &CancelToken,
    ) -> Result<()>;
}

/// Where a kernel's games come from, and where their results go.
pub(crate) enum KernelWork<'a, S> {
    /// Whole games, each of which leaves a row.
    Run {
        games: &'a GameBatch,
        rows: &'a mut Rows,
    },
    /// Games to play to the end from the states `games`, adding up each seat's wins in `wins`. If
    /// `seat` is set, only that seat's count has to be right.
    PlayOut {
        games: &'a [S],
        seat: Option<usize>,
        wins: &'a mut [usize],
    },
}

impl<S> KernelWork<'_, S> {
    /// If the caller wants a snapshot of each player's features after a given round: the games to
    /// play, and the buffer for those snapshots.
    pub fn midgame(&mut self) -> Option<(&GameBatch, &mut Midgame)> {
        match self {
            Self::Run { games, rows } => Some((games, rows.midgame.as_mut()?)),
            Self::PlayOut { .. } => None,
        }
    }

    /// The one seat whose wins the caller needs, if it needs no other result of the games.
    pub fn only_wins_of(&self) -> Option<usize> {
        match self {
            Self::Run { rows, .. } => rows.only_wins_of,
            Self::PlayOut { seat, .. } => *seat,
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Run { games, .. } => games.len(),
            Self::PlayOut { games, .. } => games.len(),
        }
    }
}
