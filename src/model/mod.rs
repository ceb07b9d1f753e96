//! What a game is. A new game supplies a [`Schema`], and implements [`Game`] and [`State`].
//! A kernel, a solver and a board are optional.

mod bot;
mod cancel;
mod facts;
mod fields;
mod game;
mod key;
mod map_maker;
mod players_for_any_game;
mod playthrough;
mod registry;
mod row_schema;
mod rule_file;
mod rule_value;
mod rule_values;
mod rulebook;
mod schema;
mod sheet_cell;
mod simulation;
mod state;
mod story;
mod table;
mod usual_range;
mod wording;

pub(crate) use crate::vector::members;
pub(crate) use bot::RustPlayer;
pub use bot::{Decision, Strategy, View};
pub use cancel::CancelToken;
pub(crate) use cancel::unless_cancelled;
pub(crate) use facts::{Fact, PlayerRow};
pub(crate) use fields::Fields;
pub(crate) use game::{Game, Kernel, KernelWork, NoKernelReason, SolveFn};
pub(crate) use key::{DefaultOrigin, Domain, Key, ListBy, Loss, MAX_ROUNDS};
pub(crate) use map_maker::{MapLayout, MapMaker, MapSpot, ResourceMove};
pub(crate) use players_for_any_game::{
    LEARNER, LEARNER_PARAMS, RANDOM_STRATEGY, SEARCHER, SEARCHER_SEARCH, learning_strategies,
    random_rule, random_strategy, strategy_file_text,
};
pub(crate) use playthrough::{
    BranchPoint, OfferedOption, Playthrough, PlaythroughStep, StopReason, Takeover,
};
pub(crate) use registry::{GameFile, NamedFile, ReadBeside, Registry};
pub(crate) use row_schema::{
    Estimates, Metric, ROUNDS, RowColumn, RowSchema, Seating, SetUpColumn, UNFINISHED, WINNER,
    write_ending,
};
pub(crate) use rule_file::{FileKind, ParsedFile, RuleFile};
pub(crate) use rule_value::{Float, RuleValue};
pub(crate) use rule_values::{GivenValue, RuleValues};
pub(crate) use rulebook::Rulebook;
pub(crate) use schema::{MetricKind, PostWinPhase, Schema, bundled};
pub(crate) use sheet_cell::KeyCell;
pub(crate) use simulation::{ExactOdds, GameBatch, Remark, RuleCounts, Simulation, SizedRemark};
pub(crate) use state::{
    DecisionPoint, Observation, State, decision_id, decision_ids, no_such_seat,
};
pub(crate) use story::{EventDetails, PackedEvents, Story, StoryEvent};
pub(crate) use table::{AnyGame, Coach, MAX_PLAYERS, Player, PlayoutSearch, Policy, TableConfig};
pub(crate) use usual_range::{UsualRange, without_rounding_error};
pub(crate) use wording::{SeatsSubject, Wording, count_with_noun, in_words, percent};
