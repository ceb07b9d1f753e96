//! One game, told event by event.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use crate::document::{Block, Cell, Kind};
use crate::text::counted;

#[derive(Default)]
pub(crate) struct Story {
    /// The strategy in each seat.
    pub seats: Vec<String>,
    /// The board and the players as they were dealt, for people to read.
    pub set_up: Vec<Block>,
    /// The board at the start of the game, for machine-readable output: a JSON object, or null.
    pub dealt_board: Json,
    /// What each seat was dealt, for programs, as JSON objects. It is empty if nothing is dealt.
    pub dealt_players: Vec<Json>,
    /// The name and data type of each extra field that an event may have, in the order of the
    /// columns of the event log.
    pub details: &'static [(&'static str, Kind)],
    pub events: Vec<StoryEvent>,
    /// Who won, in a sentence.
    pub ending: String,
    pub rounds: u32,
    /// The seats that won, counted from 0.
    pub winners: Vec<usize>,
    pub is_unfinished: bool,
    /// The distinct event descriptions so far, by their texts. Equal events share one description
    /// to save memory, since a game can have millions of events.
    deeds: HashMap<Arc<str>, Arc<EventDescription>>,
}

pub(crate) struct StoryEvent {
    /// The round of the event, or 0 for an event of the set-up.
    pub round: u32,
    pub seat: usize,
    pub deed: Arc<EventDescription>,
}

/// What happened in an event, apart from who did it and when.
#[derive(PartialEq)]
pub(crate) struct EventDescription {
    pub kind: &'static str,
    /// A value for each of [`Story::details`], as the text of a JSON list, which saves memory.
    details: Box<str>,
    /// The words that follow the player's name in the event's sentence.
    pub text: Arc<str>,
}

pub(crate) type EventDetails = Vec<(&'static str, Json)>;

impl EventDescription {
    pub fn details(&self) -> Vec<Cell> {
        cells_from_json_list(&self.details)
    }

    pub fn values(&self) -> Vec<Json> {
        values(&self.details)
    }
}

/// A story's events without their texts, packed into two allocations to pass between threads.
/// Threads that free each other's many small allocations wait for the allocator's locks.
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "only the command line logs events")
)]
pub(crate) struct PackedEvents {
    pub details: &'static [(&'static str, Kind)],
    /// Each event's round, seat and kind of event, in the order of the events.
    heads: Vec<(u32, usize, &'static str)>,
    /// The extra fields of the events, as one JSON list on a line for each event.
    lines: String,
}

impl PackedEvents {
    pub fn of(story: &Story) -> Self {
        let heads = story
            .events
            .iter()
            .map(|event| (event.round, event.seat, event.deed.kind))
            .collect();
        let lines = story
            .events
            .iter()
            .flat_map(|event| [&event.deed.details, "\n"])
            .collect();
        Self {
            details: story.details,
            heads,
            lines,
        }
    }

    pub fn count(&self) -> usize {
        self.heads.len()
    }

    /// The rows of the event log: each event's round, seat (counted from 1), kind and extra fields.
    #[cfg(feature = "cli")]
    pub fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = Cell>> {
        self.heads
            .iter()
            .zip(self.lines.lines())
            .map(|(&(round, seat, kind), details)| {
                [round.into(), (seat + 1).into(), kind.into()]
                    .into_iter()
                    .chain(cells_from_json_list(details))
            })
    }
}

fn cells_from_json_list(list: &str) -> Vec<Cell> {
    values(list).iter().map(Cell::of_json).collect()
}

fn values(list: &str) -> Vec<Json> {
    serde_json::from_str(list).expect("it was written as a list")
}

impl Story {
    pub fn player_name(&self, seat: usize) -> String {
        format!("seat {} ({})", seat + 1, self.seats[seat])
    }

    /// Adds an event. `text` is the words that follow the player's name.
    pub fn add_event(
        &mut self,
        round: u32,
        seat: usize,
        kind: &'static str,
        details: EventDetails,
        text: String,
    ) {
        let mut values = Vec::new();
        for (column, _) in self.details {
            values.push(
                details
                    .iter()
                    .find(|(name, _)| name == column)
                    .map(|(_, value)| value),
            );
        }
        let details = json!(values).to_string().as_str().into();
        let deed = Arc::new(EventDescription {
            kind,
            details,
            text: text.into(),
        });
        let known = self
            .deeds
            .entry(deed.text.clone())
            .or_insert_with(|| deed.clone());
        let deed = if *known == deed { known.clone() } else { deed };
        self.events.push(StoryEvent { round, seat, deed });
    }

    pub fn sentence(&self, event: &StoryEvent) -> String {
        format!("{} {}", self.player_name(event.seat), event.deed.text)
    }

    /// Starts the account of one game with its length and winners. Its events are added afterwards.
    pub fn new(seats: Vec<String>, rounds: u32, winners: Vec<usize>, is_unfinished: bool) -> Self {
        let mut story = Self {
            seats,
            rounds,
            winners,
            is_unfinished,
            ..Self::default()
        };
        let winners: Vec<String> = story
            .winners
            .iter()
            .map(|&seat| story.player_name(seat))
            .collect();
        story.ending = if !winners.is_empty() {
            format!("Won in round {rounds} by {}.", winners.join(" and "))
        } else if is_unfinished {
            format!(
                "Unfinished: nobody had won after {}.",
                counted(rounds.into(), "round")
            )
        } else {
            format!("The game ended in round {rounds}, and nobody won.")
        };
        story
    }
}
