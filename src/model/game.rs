//! The traits that a game implements.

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

    /// Sets up the game with this number, and stops it at its first decision.
    fn deal(&self, id: GameId) -> Self::State<'_>;

    /// The columns of a game's row, and the metrics that follow from them.
    fn row_schema(&self, seating: Seating) -> RowSchema;

    /// Fills in a finished game's row.
    fn write_row(state: &Self::State<'_>, rows: &mut Rows, row: usize);

    /// What can be asked about a player, beyond the facts of every game.
    fn facts(&self, row_schema: &RowSchema) -> Vec<Fact>;

    /// Puts a game into words for `replay`. `dealt` is the game before its first decision. The
    /// story must get any events of the set-up first, and then exactly one for each of `events`.
    fn tell(dealt: &Self::State<'_>, events: &[Self::Event], story: &mut Story);

    /// Makes the checks of [`Self::new`]. A game may override this to be quicker, or to fill in
    /// the keys that follow from other keys.
    fn check(
        definition: &Self::Definition,
        rules: &mut RuleValues,
        players: usize,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        Self::new(definition, rules, players, warnings).map(drop)
    }

    /// The key that makes `key` count for nothing under these rules, if there is one.
    fn overrider(_rules: &RuleValues, _key: &str) -> Option<String> {
        None
    }

    /// Moves what belongs to the players and not to their seats, such as fixed characters, this
    /// many seats on.
    fn rotate(&mut self, _seats: usize) {}

    /// The columns in which a log describes the set-up of each game.
    fn set_up_columns(&self) -> Vec<SetUpColumn> {
        Vec::new()
    }

    /// What every player can see, beyond the facts about each seat, for the game's own page to
    /// draw. `viewer` is the seat of the person who is playing, if there is one.
    fn scene(_state: &Self::State<'_>, _viewer: Option<usize>) -> Json {
        Json::Null
    }

    /// What the game's own page tells a person about an offered option, beyond its features.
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

/// Works out exact odds. If they depend on the deal, they are those of the deal of the given game.
pub(crate) type SolveFn<G> = fn(&G, GameId, &CancelToken) -> Result<ExactOdds>;

/// A fast engine, which plays many games side by side. It must settle each event with the same
/// random number as the game's [`State`] does.
pub(crate) trait Kernel<G: Game>: Send + Sync {
    fn play(
        &self,
        game: &G,
        level: Level,
        work: Work<'_, G::State<'_>>,
        cancel: &CancelToken,
    ) -> Result<()>;
}

/// Where a kernel's games come from, and where their results go.
pub(crate) enum Work<'a, S> {
    /// Whole games, each of which leaves a row.
    Run {
        games: &'a Games,
        rows: &'a mut Rows,
    },
    /// Play-outs from these states. `wins` counts the wins of each seat. If `seat` is set, only
    /// the count of that seat has to be right.
    PlayOut {
        games: &'a [S],
        seat: Option<usize>,
        wins: &'a mut [usize],
    },
}

impl<S> Work<'_, S> {
    /// The games, and where to record their features after some round, if that is wanted.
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
