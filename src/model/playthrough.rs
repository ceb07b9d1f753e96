//! One game step by step, for a person who watches it or takes a seat in it.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::state::DecisionPoint;
use super::story::Story;
use crate::random::GameId;

/// A person's part in a game: the seat that they took over from a strategy, and their choices.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Takeover {
    /// The seat that the person took, from 0.
    pub seat: usize,
    /// How many decisions had been made when the person took the seat.
    pub after: usize,
    /// The seed from which everything still hidden is redrawn when the person takes the seat, so
    /// that having watched the game before gives them no advantage.
    pub luck: u32,
    /// The options that the person has chosen, by name. `None` leaves a choice to the strategy.
    pub choices: Vec<Option<String>>,
    /// The person has left, so after `choices` the seat's strategy finishes the game.
    #[serde(default)]
    pub has_left: bool,
}

pub(crate) struct Playthrough {
    pub id: GameId,
    pub takeover: Option<Takeover>,
    /// The game told in words. Its `set_up` reveals things that are hidden from the players, and
    /// its `ending` is valid only if the game is over.
    pub story: Story,
    /// The option taken at each decision.
    pub options: Vec<usize>,
    /// A step for the deal, and then one for each decision that led to an event.
    pub steps: Vec<PlaythroughStep>,
    pub stop: StopReason,
}

#[derive(Serialize)]
pub(crate) struct PlaythroughStep {
    /// How many decisions have been made.
    pub decisions: usize,
    /// How many events of the playthrough's `story` have happened by this step.
    pub events: usize,
    /// What the players can see. After the first step, it holds only what has changed.
    pub scene: Json,
}

/// Why a playthrough goes no further.
pub(crate) enum StopReason {
    Over,
    /// The game is too long to follow further.
    Cut,
    /// The game is waiting for a decision by the person who took over a seat.
    Asked {
        point: DecisionPoint,
        options: Vec<OfferedOption>,
    },
}

pub(crate) struct OfferedOption {
    pub index: usize,
    /// The name by which a person chooses it. No two options of one decision share it.
    pub name: String,
    /// The index and value of each feature that a strategy could read about the option.
    pub features: Vec<(usize, f64)>,
    /// What [`Game::option_details`](super::Game::option_details) adds for a person.
    pub details: Json,
}

/// A point in a playthrough from which games are played out.
#[derive(Clone, Copy)]
pub(crate) struct BranchPoint {
    /// How many of the playthrough's decisions have been made when the play-outs begin.
    pub decisions: usize,
    /// If set, the option to take at the next decision, instead of the strategy's own choice.
    pub option: Option<usize>,
}
