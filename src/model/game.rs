//! What a game's folder implements.

use fearless_simd::Level;
use serde_json::Value as Json;

use super::cancel::CancelToken;
use super::facts::Fact;
use super::row_schema::{Estimates, RowSchema, Seating, SetUpColumn};
use super::rule_values::RuleValues;
use super::simulation::{ExactOdds, Games, Remark};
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

    /// Works out the exact odds, for `solve`.
    const SOLVER: Option<Solver<Self>> = None;

    type Event;

    /// The reference engine: one game, played as the rulebook tells it.
    type State<'a>: State<Event = Self::Event>;

    /// Each value is in its key's range already. This checks that they fit together.
    fn new(
        definition: &Self::Definition,
        rules: &RuleValues,
        players: usize,
        warnings: &mut Vec<String>,
    ) -> Result<Self>;

    fn deal(&self, id: GameId) -> Self::State<'_>;

    /// The columns of a game's row, and the metrics that follow from them.
    fn row_schema(&self, seating: Seating) -> RowSchema;

    /// Fills in a finished game's row.
    fn write_row(state: &Self::State<'_>, rows: &mut Rows, row: usize);

    /// What can be asked about a player, beyond the facts of every game.
    fn facts(&self, row_schema: &RowSchema) -> Vec<Fact>;

    /// Puts a game into words for `replay`. `dealt` is the game before its first decision. It tells each
    /// event once, after any of the set-up.
    fn tell(dealt: &Self::State<'_>, events: &[Self::Event], story: &mut Story);

    /// The checks of [`Self::new`]. A game may override it to be quicker, or to fill in keys that others set.
    fn check(
        definition: &Self::Definition,
        rules: &mut RuleValues,
        players: usize,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        Self::new(definition, rules, players, warnings).map(drop)
    }

    /// The key that makes `key` count for nothing under these rules, if any does.
    fn overrider(_rules: &RuleValues, _key: &str) -> Option<String> {
        None
    }

    /// Moves whatever belongs to the players, and not to their seats, this many seats on.
    fn rotate(&mut self, _seats: usize) {}

    /// What a log says of each deal.
    fn set_up_columns(&self) -> Vec<SetUpColumn> {
        Vec::new()
    }

    /// What all can see beyond the players' facts, for the game's own page to draw. `viewer` is a person's seat.
    fn scene(_state: &Self::State<'_>, _viewer: Option<usize>) -> Json {
        Json::Null
    }

    /// What the game's own page tells a person about an option of the open decision, beyond its features.
    fn option_details(_state: &Self::State<'_>, _option: usize) -> Json {
        Json::Null
    }

    /// A fast engine for these rules and these seats' programs.
    ///
    /// A game may decline any table, such as one with a house rule that only its [`State`] knows.
    /// The reference engine then plays that table.
    fn kernel(&self, _seats: &[Vec<Program>]) -> Result<Box<dyn Kernel<Self>>, Declined> {
        Err(Declined("it has no kernel".into()))
    }

    /// The game's own tables and charts for `run`.
    fn sections(&self, _row_schema: &RowSchema, _estimates: &dyn Estimates) -> Vec<Section> {
        Vec::new()
    }

    /// The game's own findings for `run`.
    fn remarks(_estimates: &dyn Estimates) -> Vec<Remark> {
        Vec::new()
    }
}

/// Why no kernel plays a table, as a clause that follows "because".
pub(crate) struct Declined(pub String);

/// Where the odds depend on the deal, it solves the deal of this game.
pub(crate) type Solver<G> = fn(&G, GameId, &CancelToken) -> Result<ExactOdds>;

/// Plays many games side by side. It must settle each event with the random number that the game's [`State`] uses.
pub(crate) trait Kernel<G: Game>: Send + Sync {
    fn play(&self, game: &G, level: Level, work: Work<'_, G::State<'_>>, cancel: &CancelToken) -> Result<()>;
}

/// Where a kernel's games come from, and where their results go.
pub(crate) enum Work<'a, S> {
    Run { games: &'a Games, rows: &'a mut Rows },
    // The play-outs of one decision. `wins` counts each seat's, but with a `seat`, only its count need be whole.
    PlayOut { games: &'a [S], seat: Option<usize>, wins: &'a mut [usize] },
}

impl<S> Work<'_, S> {
    /// Where to note how the games stand after some round, if that is wanted.
    pub fn midgame(&mut self) -> Option<(&Games, &mut Midgame)> {
        match self {
            Self::Run { games, rows } => Some((games, rows.midgame.as_mut()?)),
            Self::PlayOut { .. } => None,
        }
    }

    /// The seat whose wins are all that is wanted, if there is one.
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
