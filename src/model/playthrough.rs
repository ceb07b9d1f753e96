//! One game step by step, for a person who watches it or takes a seat in it.

use serde::Deserialize;
use serde_json::Value as Json;

use super::state::DecisionPoint;
use super::story::Story;
use crate::random::GameId;

/// A person's part in a game that strategies began.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Takeover {
    /// From 0.
    pub seat: usize,
    /// How many decisions the strategies had made.
    pub after: usize,
    /// Seeds all that is still hidden then, so that having watched the game gives nothing away.
    pub luck: u32,
    /// The person's options so far, by name. `None` leaves one to the seat's strategy.
    pub choices: Vec<Option<String>>,
    /// After those, the seat's strategy finishes the game.
    #[serde(default)]
    pub has_left: bool,
}

pub(crate) struct Playthrough {
    pub id: GameId,
    pub takeover: Option<Takeover>,
    /// Its set-up shows hidden things, and its ending holds only if the game is over.
    pub story: Story,
    /// The option taken at each decision.
    pub options: Vec<usize>,
    /// The deal, and then each decision that made something happen.
    pub steps: Vec<Step>,
    pub stop: Stop,
}

pub(crate) struct Step {
    /// How many decisions have been made.
    pub decisions: usize,
    /// How many of the story's events have happened.
    pub events: usize,
    /// What the players can see. After the first step, only the members and items that have changed.
    pub scene: Json,
}

pub(crate) enum Stop {
    Over,
    /// The game is too long to follow further.
    Cut,
    /// The person must decide.
    Asked {
        point: DecisionPoint,
        options: Vec<OfferedOption>,
    },
}

pub(crate) struct OfferedOption {
    pub index: usize,
    /// What a strategy could read when weighing it: each feature's index and value.
    pub features: Vec<(usize, f64)>,
    /// What [`Game::option_details`](super::Game::option_details) adds for a person.
    pub details: Json,
}

/// A place in a playthrough to play out from.
#[derive(Clone, Copy)]
pub(crate) struct Branch {
    pub decisions: usize,
    /// Taken first, in place of the strategy's own choice.
    pub option: Option<usize>,
}
