//! What a game is. A new one implements [`Game`] and [`State`]; a kernel, a solver and a board are optional.

mod bot;
mod cancel;
mod facts;
mod game;
mod key;
mod playthrough;
mod row_schema;
mod rule_file;
mod rule_value;
mod rule_values;
mod rulebook;
mod schema;
mod simulation;
mod state;
mod story;
mod table;
mod wording;

pub(crate) use crate::vector::members;
pub(crate) use bot::RustPlayer;
pub use bot::{Decision, Strategy, View};
pub use cancel::CancelToken;
pub(crate) use cancel::unless_cancelled;
pub(crate) use facts::{Fact, PlayerRow};
pub(crate) use game::{Declined, Game, Kernel, Solver, Work};
pub(crate) use key::{Domain, Key, ListBy, Origin};
pub(crate) use playthrough::{Branch, OfferedOption, Playthrough, Step, Stop, Takeover};
pub(crate) use row_schema::{
    Estimates, Metric, ROUNDS, RowColumn, RowSchema, Seating, SetUpColumn, UNFINISHED, WINNER, write_ending,
};
pub(crate) use rule_file::{FileKind, Reading, RuleFile};
pub(crate) use rule_value::{Float, RuleValue};
pub(crate) use rule_values::{GivenValue, RuleValues};
pub(crate) use rulebook::Rulebook;
pub(crate) use schema::{Aftermath, MetricKind, Schema, bundled};
pub(crate) use simulation::{ExactOdds, Games, Remark, RuleCounts, Simulation};
pub(crate) use state::{DecisionPoint, Observation, State, moment, moments};
pub(crate) use story::{Details, PackedEvents, Story, StoryEvent};
pub(crate) use table::{AnyGame, MAX_PLAYERS, Player, Policy, Registry, Search, TableConfig};
pub(crate) use wording::{Seats, Wording, in_words, percent, spelled};
