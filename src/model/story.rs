//! One game, told event by event.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use crate::document::{Block, Cell, Kind};
use crate::error::Error;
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
    /// The error in play that ended a game file's game after these events.
    pub failure: Option<Error>,
    /// The distinct event descriptions so far, by their texts. Equal events share one description
    /// to save memory, since a game can have millions of events.
    deeds: HashMap<Arc<str>, Arc<EventDescription>>,
}

pub(crate) struct StoryEvent {
    /// The round of the event, or 0 for an event of the set-up.
    pub round: u32,
    /// The seat, from 0, that the event is about. A line that a game file prints has none.
    pub seat: Option<usize>,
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

impl StoryEvent {
    pub fn seat_cell(&self) -> Cell {
        seat_cell(self.seat)
    }
}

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
    heads: Vec<(u32, Option<usize>, &'static str)>,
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
                [round.into(), seat_cell(seat), kind.into()]
                    .into_iter()
                    .chain(cells_from_json_list(details))
            })
    }
}

/// A seat as a table shows it, counted from 1.
fn seat_cell(seat: Option<usize>) -> Cell {
    seat.map_or(Cell::Empty, |seat| (seat + 1).into())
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

    /// Adds an event. `text` is the words that follow the player's name, or the whole sentence if
    /// the event has no `seat`.
    pub fn add_event(
        &mut self,
        round: u32,
        seat: impl Into<Option<usize>>,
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
        let seat = seat.into();
        self.events.push(StoryEvent { round, seat, deed });
    }

    pub fn sentence(&self, event: &StoryEvent) -> String {
        match event.seat {
            Some(seat) => format!("{} {}", self.player_name(seat), event.deed.text),
            None => event.deed.text.to_string(),
        }
    }

    /// Starts the account of one game with its length and winners. Its events are added afterwards.
    pub fn new(seats: Vec<String>, rounds: u32, winners: Vec<usize>, is_unfinished: bool) -> Self {
        let mut story = Self {
            seats,
            ..Self::default()
        };
        story.end(rounds, winners, is_unfinished);
        story
    }

    /// Sets the game's length and winners, and words its ending.
    pub fn end(&mut self, rounds: u32, winners: Vec<usize>, is_unfinished: bool) {
        let names: Vec<String> = winners.iter().map(|&seat| self.player_name(seat)).collect();
        // A game file need not count rounds.
        let when = match rounds {
            0 => String::new(),
            _ => format!(" in round {rounds}"),
        };
        self.ending = if !names.is_empty() {
            format!("Won{when} by {}.", names.join(" and "))
        } else if is_unfinished {
            format!(
                "Unfinished: nobody had won after {}.",
                counted(rounds.into(), "round")
            )
        } else {
            format!("The game ended{when}, and nobody won.")
        };
        self.rounds = rounds;
        self.winners = winners;
        self.is_unfinished = is_unfinished;
    }
}
