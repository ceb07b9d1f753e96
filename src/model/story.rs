//! One game, told event by event.

use crate::document::{Block, Cell};

pub(crate) struct Story {
    /// The strategy in each seat.
    pub seats: Vec<String>,
    /// The board and the players, as dealt.
    pub set_up: Vec<Block>,
    /// The names that the events' details may have, in the order of their columns.
    pub details: &'static [&'static str],
    pub events: Vec<StoryEvent>,
    /// Who won, in a sentence.
    pub ending: String,
    pub rounds: u32,
    /// Seats, from 0.
    pub winners: Vec<usize>,
    pub is_unfinished: bool,
}

pub(crate) struct StoryEvent {
    /// 0 for the set-up.
    pub round: u32,
    pub seat: usize,
    pub kind: &'static str,
    pub details: Details,
    /// A sentence that starts with the player's name.
    pub text: String,
}

pub(crate) type Details = Vec<(&'static str, Cell)>;

impl Story {
    pub fn who(&self, seat: usize) -> String {
        format!("seat {} ({})", seat + 1, self.seats[seat])
    }

    /// `text` follows the player's name.
    pub fn tell(&mut self, round: u32, seat: usize, kind: &'static str, details: Details, text: String) {
        self.events.push(StoryEvent { round, seat, kind, details, text: format!("{} {text}", self.who(seat)) });
    }

    /// A story with its outcome and no events yet.
    pub fn new(seats: Vec<String>, rounds: u32, winners: Vec<usize>, is_unfinished: bool) -> Self {
        let (set_up, events, ending) = Default::default();
        let story = Self { seats, set_up, details: &[], events, ending, rounds, winners, is_unfinished };
        let ending = match &story.winners.iter().map(|&seat| story.who(seat)).collect::<Vec<_>>()[..] {
            [] => format!("Unfinished: nobody had won after {rounds} rounds."),
            winners => format!("Won in round {rounds} by {}.", winners.join(" and ")),
        };
        Self { ending, ..story }
    }
}
