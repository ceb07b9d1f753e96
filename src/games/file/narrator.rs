//! Tells one game of a game file: its printed lines, its decisions and how it ended.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::fields::{Field, Holds};
use super::outline::Outline;
use super::question::Question;
use super::row::{Ending, FieldValue};
use crate::document::{Block, Column, Kind, Table};
use crate::error::{Error, Result};
use crate::model::{Story, members};
use crate::script::YES_NO;
use crate::text::{grouped, printable};

// The most that one game may print. No replay that a person reads comes near these limits, which
// end an endless loop of `print` within seconds.
const MAX_PRINTED_LINES: usize = 1_000_000;
const MAX_PRINTED_BYTES: usize = 64 << 20;

/// Whom a story is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Audience {
    /// Nobody reads it. The game is played only to find its error.
    Nobody,
    /// The designer, who sees everything.
    Designer,
    /// Someone who watches, and sees nothing private.
    Onlooker,
    /// The person in this seat, who sees what is private to it, and no other seat's choices.
    Seat(usize),
}

pub(super) struct Narrator<'a> {
    outline: &'a Outline,
    audience: Audience,
    pub story: Story,
    /// For each reader: the round and the text of a printed line that has not ended yet.
    open_lines: BTreeMap<Option<usize>, (u32, String)>,
    printed_lines: usize,
    printed_bytes: usize,
    /// The fields that are no facts, as they last printed, by seat and field.
    pub field_texts: BTreeMap<(usize, usize), String>,
}

impl<'a> Narrator<'a> {
    /// `seats` has the name of each seat's strategy.
    pub fn new(outline: &'a Outline, mut seats: Vec<String>, audience: Audience) -> Self {
        if let Audience::Seat(seat) = audience {
            seats[seat] = "you".into();
        }
        let mut table = Table::new(
            "players",
            "",
            ["seat", "strategy"].map(Column::named).into(),
        );
        for (seat, strategy) in (1_usize..).zip(&seats) {
            table.rows.push(vec![seat.into(), strategy.as_str().into()]);
        }
        let mut story = Story::new(seats, 0, Vec::new(), false);
        story.set_up = vec![Block::Table(table)];
        story.details = &[
            ("decision", Kind::Text),
            ("option", Kind::Text),
            ("line", Kind::Text),
        ];
        Self {
            outline,
            audience,
            story,
            open_lines: BTreeMap::new(),
            printed_lines: 0,
            printed_bytes: 0,
            field_texts: BTreeMap::new(),
        }
    }

    /// Takes the text of one `print`. `reader` is the one seat that may see it, if it is private.
    pub fn print(&mut self, text: &str, round: u32, reader: Option<usize>) -> Result<()> {
        self.printed_lines += text.matches('\n').count().max(1);
        self.printed_bytes += text.len();
        if self.printed_lines > MAX_PRINTED_LINES || self.printed_bytes > MAX_PRINTED_BYTES {
            let message = format!(
                "the game has printed too much: the limit is {} lines or {} MB",
                grouped(MAX_PRINTED_LINES as u64),
                MAX_PRINTED_BYTES >> 20
            );
            let help = "look for a loop that never ends, or count its passes with `rounds()`";
            return Err(Error::input(message).help(help));
        }
        if !self.sees(reader) {
            return Ok(());
        }
        for part in text.split_inclusive('\n') {
            let (last_round, line) = self.open_lines.entry(reader).or_default();
            *last_round = round;
            line.push_str(part);
            if part.ends_with('\n') {
                self.end_line(reader);
            }
        }
        Ok(())
    }

    /// Whether the audience sees something that is private to `owner`, or else is public.
    fn sees(&self, owner: Option<usize>) -> bool {
        match self.audience {
            Audience::Nobody => false,
            Audience::Designer => true,
            Audience::Onlooker => owner.is_none(),
            Audience::Seat(seat) => owner.is_none_or(|owner| owner == seat),
        }
    }

    fn end_line(&mut self, reader: Option<usize>) {
        let (round, line) = self.open_lines.remove(&reader).unwrap_or_default();
        let line = printable(&line.trim_end().replace('\t', " "));
        if line.is_empty() {
            return;
        }
        let (kind, text) = match reader {
            Some(_) => ("private_print", format!("alone sees: {line}")),
            None => ("print", line.clone()),
        };
        self.story
            .add_event(round, reader, kind, vec![("line", line.into())], text);
    }

    /// Tells the lines that have been started, so that what follows comes after them.
    pub fn end_lines(&mut self) {
        while let Some((&reader, _)) = self.open_lines.first_key_value() {
            self.end_line(reader);
        }
    }

    pub fn tell_decision(&mut self, question: &Question<'_, '_, '_>, chosen: usize) {
        let point = &question.point;
        if self.audience != Audience::Onlooker && !self.sees(Some(point.seat)) {
            return;
        }
        self.end_lines();
        let decision = self.outline.decisions[point.decision].name.as_str();
        let option = match question.offers.descriptions.get(chosen) {
            Some(description) => printable(description),
            None => YES_NO[chosen].into(),
        };
        let text = format!("decides {decision}: {option}");
        let details = vec![("decision", decision.into()), ("option", option.into())];
        self.story
            .add_event(point.round, point.seat, "decision", details, text);
    }

    /// `values` has every field of each seat in turn.
    pub fn tell_ending(&mut self, ending: Ending, values: &[FieldValue]) {
        self.end_lines();
        for seat in 0..self.story.seats.len() {
            let mut parts = Vec::new();
            for (index, field) in self.outline.facts() {
                match self.shown_value(seat, index, values) {
                    Json::String(word) => {
                        parts.push(format!("{} {}", field.name, printable(&word)))
                    }
                    value => parts.push(format!("{} {value}", field.name)),
                }
            }
            if !parts.is_empty() {
                let text = format!("ends with {}", parts.join(", "));
                self.story
                    .add_event(ending.rounds, seat, "end", Vec::new(), text);
            }
        }
        self.story.end(
            ending.rounds,
            members(ending.winners).collect(),
            ending.is_unfinished,
        );
    }

    pub fn tell_failure(&mut self, failure: Error) {
        self.end_lines();
        self.story.rounds = self.story.events.last().map_or(0, |event| event.round);
        self.story.ending = format!(
            "The game stops here with an error: {}.",
            printable(failure.message())
        );
        self.story.failure = Some(failure);
    }

    /// The fields of each seat that the audience may see.
    pub fn players(&self, values: &[FieldValue]) -> Json {
        let mut players = Vec::new();
        for seat in 0..self.story.seats.len() {
            let mut shown = serde_json::Map::new();
            for (index, field) in self.outline.fields.iter().enumerate() {
                let is_reported = !matches!(field.holds, Holds::Other)
                    || self.field_texts.contains_key(&(seat, index));
                if is_reported && self.sees(field.is_private().then_some(seat)) {
                    shown.insert(field.name.clone(), self.shown_value(seat, index, values));
                }
            }
            players.push(Json::Object(shown));
        }
        players.into()
    }

    fn shown_value(&self, seat: usize, index: usize, values: &[FieldValue]) -> Json {
        let Field { holds, .. } = &self.outline.fields[index];
        match (holds, values[seat * self.outline.fields.len() + index]) {
            (Holds::Other, _) => self.field_texts.get(&(seat, index)).cloned().into(),
            (_, FieldValue::None) => "none".into(),
            (_, FieldValue::Float(float)) if !float.is_finite() => float.to_string().into(),
            (_, FieldValue::Float(float)) => float.into(),
            (Holds::Number(_), FieldValue::Whole(whole)) => whole.into(),
            (Holds::Truth, FieldValue::Whole(truth)) => (truth != 0).into(),
            (Holds::Word(labels) | Holds::Member(labels), FieldValue::Whole(number)) => {
                labels.words[number as usize].as_str().into()
            }
        }
    }
}
