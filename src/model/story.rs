//! One game, told event by event.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use crate::document::{Block, Cell, Kind};
use crate::text::counted;

pub(crate) struct Story {
    /// The strategy in each seat.
    pub seats: Vec<String>,
    /// The board and the players, as dealt.
    pub set_up: Vec<Block>,
    /// The same for programs, as an object. Under `players` it has one for each seat.
    pub set_up_data: Json,
    /// The details that the events may have, in the order of their columns.
    pub details: &'static [(&'static str, Kind)],
    pub events: Vec<StoryEvent>,
    /// Who won, in a sentence.
    pub ending: String,
    pub rounds: u32,
    /// Seats, from 0.
    pub winners: Vec<usize>,
    pub is_unfinished: bool,
    /// By their texts. A long game has millions of events, and most are alike.
    deeds: HashMap<Arc<str>, Arc<Deed>>,
}

pub(crate) struct StoryEvent {
    /// 0 for the set-up.
    pub round: u32,
    pub seat: usize,
    pub deed: Arc<Deed>,
}

/// What a player did, whoever it was and whenever.
#[derive(PartialEq)]
pub(crate) struct Deed {
    pub kind: &'static str,
    /// By [`Story::details`], as a JSON list, which is several times smaller than cells.
    details: Box<str>,
    /// It follows the player's name.
    pub text: Arc<str>,
}

pub(crate) type Details = Vec<(&'static str, Json)>;

impl Deed {
    pub fn details(&self) -> Vec<Cell> {
        cells(&self.details)
    }

    pub fn values(&self) -> Vec<Json> {
        values(&self.details)
    }
}

/// A story's events without their texts, in two allocations. Threads that free each other's many small ones wait for
/// the allocator's locks, and are slower together than one alone.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line logs events"))]
pub(crate) struct PackedEvents {
    pub details: &'static [(&'static str, Kind)],
    /// Each event's round, seat and kind.
    heads: Vec<(u32, usize, &'static str)>,
    /// A line for each event's details.
    lines: String,
}

impl PackedEvents {
    pub fn of(story: &Story) -> Self {
        let heads = story.events.iter().map(|event| (event.round, event.seat, event.deed.kind)).collect();
        let lines = story.events.iter().flat_map(|event| [&event.deed.details, "\n"]).collect();
        Self { details: story.details, heads, lines }
    }

    pub fn count(&self) -> usize {
        self.heads.len()
    }

    /// Each event's round, its seat from 1, its kind and its details.
    #[cfg(feature = "cli")]
    pub fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = Cell>> {
        self.heads.iter().zip(self.lines.lines()).map(|(&(round, seat, kind), details)| {
            [round.into(), (seat + 1).into(), kind.into()].into_iter().chain(cells(details))
        })
    }
}

fn cells(list: &str) -> Vec<Cell> {
    values(list).iter().map(Cell::of_json).collect()
}

fn values(list: &str) -> Vec<Json> {
    serde_json::from_str(list).expect("it was written as a list")
}

impl Story {
    pub fn who(&self, seat: usize) -> String {
        format!("seat {} ({})", seat + 1, self.seats[seat])
    }

    /// `text` follows the player's name.
    pub fn tell(&mut self, round: u32, seat: usize, kind: &'static str, details: Details, text: String) {
        let value = |name| details.iter().find(|(own, _)| *own == name).map(|(_, value)| value);
        let details =
            json!(Vec::from_iter(self.details.iter().map(|&(name, _)| value(name)))).to_string().as_str().into();
        let deed = Arc::new(Deed { kind, details, text: text.into() });
        let known = self.deeds.entry(deed.text.clone()).or_insert_with(|| deed.clone());
        self.events.push(StoryEvent { round, seat, deed: if *known == deed { known.clone() } else { deed } });
    }

    pub fn sentence(&self, event: &StoryEvent) -> String {
        format!("{} {}", self.who(event.seat), event.deed.text)
    }

    /// A story with its outcome and no events yet.
    pub fn new(seats: Vec<String>, rounds: u32, winners: Vec<usize>, is_unfinished: bool) -> Self {
        let (set_up, events, ending, deeds) = Default::default();
        let players = (1..).zip(&seats).map(|(seat, name): (u32, _)| json!({"seat": seat, "strategy": name}));
        let set_up_data = json!({"players": Json::from_iter(players)});
        let story =
            Self { seats, set_up, set_up_data, details: &[], events, ending, rounds, winners, is_unfinished, deeds };
        let ending = match &story.winners.iter().map(|&seat| story.who(seat)).collect::<Vec<_>>()[..] {
            [] => format!("Unfinished: nobody had won after {}.", counted(rounds.into(), "round")),
            winners => format!("Won in round {rounds} by {}.", winners.join(" and ")),
        };
        Self { ending, ..story }
    }
}
